//! The passes of a slide, after van Herk, and Gil and Werman.
//!
//! A line is cut into blocks of one item less than a window. A window is then a suffix of the
//! block where it starts, joined with a prefix of the next. One fold from the right gives all
//! suffixes of a block and one from the left all prefixes, so a result takes three calls.
//!
//! There are two departures:
//!
//! - Long blocks would leave few threads, and outgrow the cache. So a wide window keeps short
//!   blocks, and has a *middle* of whole ones between its suffix and its prefix. The middles are
//!   a slide over the blocks' totals.
//! - Far beyond its ends, a line only repeats an item or a period. A window that reaches so far
//!   is cut short, and the repeats that it lost join a total that lies in every middle.
//!
//! The operator only ever joins neighbouring runs of one window.

use super::padded::Padded;
use super::repeats::Repeats;
use super::totals::Totals;
use super::windows::Windows;
use crate::container::{Extent, Storage};
use crate::plan::Runner;
use crate::skeleton::lines::{Along, Lines};
use crate::skeleton::load::Load;
use crate::{Edge, Element, Kernel, Result};

/// The blocks of a wide window are as long as the line, within these bounds.
const SHORTEST_BLOCK: usize = 16;
const LONGEST_BLOCK: usize = 256;

/// Which windows a slide has along each line.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) outputs: usize,
    /// The index at which the first window, and so the first block, starts.
    pub(super) first: isize,
    /// From the first item of a window to its last. It is not zero.
    pub(super) span: usize,
    pub(super) block: usize,
    /// How many items each window has lost at each end, all of them repeats.
    lost: usize,
}

fn wide_block(len: usize) -> usize {
    len.clamp(SHORTEST_BLOCK, LONGEST_BLOCK)
}

impl Layout {
    /// Windows over a line of `len` items, of which the first starts `before` items ahead of
    /// the line and the last ends as far behind it.
    fn new(len: usize, before: usize, span: usize, lost: usize) -> Self {
        Self {
            outputs: len - (span - 2 * before),
            first: -(before as isize),
            span,
            block: match wide_block(len) {
                block if span >= 2 * block => block,
                _ => span,
            },
            lost,
        }
    }

    /// The blocks in which windows start.
    fn blocks(self) -> usize {
        self.outputs.div_ceil(self.block)
    }

    /// The blocks in a middle.
    fn middle(self) -> usize {
        self.span / self.block - 1
    }

    pub(super) fn start_of(self, block: usize) -> isize {
        self.first.wrapping_add_unsigned(block * self.block)
    }
}

/// Fills `output`, which is not empty. The radius is not zero, and twice it does not overflow.
pub(super) fn slide<T: Element>(
    input: Padded<'_, T>,
    radius: usize,
    operator: &impl Kernel<(T, T), Output = T>,
    output: &Storage,
    runner: Runner<'_>,
) -> Result<()> {
    let len = input.lines.len;
    let layout = if let Edge::Valid = input.edge {
        Layout::new(len, 0, 2 * radius, 0)
    } else {
        // At this radius all middles share a block that starts before the line and one that
        // starts after it, and a period from the first lies among the blocks that have totals.
        let ample = len + 2 * wide_block(len);
        let period = input.period().unwrap_or(1);
        let lost = radius.saturating_sub(ample) / period * period;
        Layout::new(len, radius - lost, 2 * (radius - lost), lost)
    };
    run(input, layout, operator, output, runner)
}

fn run<T: Element>(
    input: Padded<'_, T>,
    layout: Layout,
    operator: &impl Kernel<(T, T), Output = T>,
    output: &Storage,
    runner: Runner<'_>,
) -> Result<()> {
    let middles = match layout.middle() {
        0 => None,
        _ => Some(middles(input, layout, operator, runner)?),
    };
    Windows::new(input, layout, middles.as_ref(), operator).run(output, runner)
}

/// Gives a row for each block and a column for each line.
fn middles<T: Element>(
    input: Padded<'_, T>,
    layout: Layout,
    operator: &impl Kernel<(T, T), Output = T>,
    runner: Runner<'_>,
) -> Result<Storage> {
    let (blocks, middle, count) = (layout.blocks(), layout.middle(), input.lines.count);
    // Block 0 is in no middle, so row 0 is for block 1.
    let totals = Storage::vacant::<T>(Extent::of((blocks + middle - 1, count))?);
    Totals::new(input, layout, totals.extent().rows(), operator).run(&totals, runner)?;
    if layout.lost > 0 {
        let repeat = |block, period, times| {
            let repeats = Repeats {
                input,
                layout,
                block,
                period,
                times,
                operator,
            };
            repeats.run(&totals, runner)
        };
        // These are the first and the last block that all middles share.
        if let Some(period) = input.period() {
            repeat(blocks, period, 2 * layout.lost / period)?;
        } else {
            repeat(blocks, 1, layout.lost)?;
            repeat(middle, 1, layout.lost)?;
        }
    }
    if middle == 1 {
        return Ok(totals);
    }
    let middles = Storage::vacant::<T>(Extent::of((blocks, count))?);
    let lines = Lines::new(totals.extent(), Along::Cols, |_, len| len);
    let (totals, edge) = (Load::<T, _, _>::new(&totals, ()), Edge::Valid);
    let layout = Layout::new(lines.len, 0, middle - 1, 0);
    let totals = Padded::new(&totals, lines, &edge);
    run(totals, layout, operator, &middles, runner)?;
    Ok(middles)
}
