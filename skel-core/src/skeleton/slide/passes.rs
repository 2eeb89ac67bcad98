//! The passes of a slide, after van Herk, and Gil and Werman.
//!
//! A line is cut into sections of one item less than a window. A window is then a suffix of the
//! section where it starts, joined with a prefix of the next. One fold from the right gives all
//! suffixes of a section and one from the left all prefixes, so a result takes three calls.
//!
//! It departs from their algorithm in two ways:
//!
//! - Long sections would leave few threads, and outgrow the cache. So a wide window keeps short
//!   sections, and has a *middle* of whole ones between its suffix and its prefix. The middles are
//!   a slide over the sections' totals.
//! - Far beyond its ends, a line only repeats an item or a period. A window that reaches so far
//!   is cut short, and the repeats that it lost join a total that lies in every middle.
//!
//! The operator only ever joins neighbouring runs of one window.

use skel_kernel::{Edge, Element, Kernel, storage};
use skel_runtime::Result;
use skel_runtime::plan::Runner;
use skel_runtime::storage::{Extent, Storage};

use super::padded::Padded;
use super::repeats::Repeats;
use super::totals::Totals;
use super::windows::Windows;
use crate::chain::Load;
use crate::skeleton::lines::{Along, Lines};

/// The sections of a wide window are as long as the line, within these bounds.
const SHORTEST_SECTION: usize = 16;
const LONGEST_SECTION: usize = 256;

/// Which windows a slide has along each line.
#[derive(Clone, Copy)]
pub(super) struct Sections {
    pub(super) outputs: usize,
    /// The index at which the first window, and so the first section, starts.
    pub(super) first: isize,
    /// From the first item of a window to its last. It is not zero.
    pub(super) span: usize,
    pub(super) section: usize,
    /// How many items each window has lost at each end, all of them repeats.
    lost: usize,
}

fn wide_section(len: usize) -> usize {
    len.clamp(SHORTEST_SECTION, LONGEST_SECTION)
}

impl Sections {
    /// Windows over a line of `len` items, of which the first starts `before` items ahead of
    /// the line and the last ends as far behind it.
    fn new(len: usize, before: usize, span: usize, lost: usize) -> Self {
        Self {
            outputs: len - (span - 2 * before),
            first: -(before as isize),
            span,
            section: match wide_section(len) {
                section if span >= 2 * section => section,
                _ => span,
            },
            lost,
        }
    }

    /// The sections in which windows start.
    fn sections(self) -> usize {
        self.outputs.div_ceil(self.section)
    }

    /// How many sections a middle has.
    fn middle(self) -> usize {
        self.span / self.section - 1
    }

    pub(super) fn start_of(self, section: usize) -> isize {
        self.first.wrapping_add_unsigned(section * self.section)
    }
}

/// Fills `output`, which is not empty. `span` is not zero, and is even unless the edge is `Valid`.
pub(super) fn slide<T: Element>(
    input: Padded<'_, T>,
    span: usize,
    operator: &impl Kernel<(T, T), Output = T>,
    output: &Storage,
    runner: Runner<'_>,
) -> Result<()> {
    let len = input.lines.len;
    let layout = if let Edge::Valid = input.edge {
        Sections::new(len, 0, span, 0)
    } else {
        // At this radius all middles share a section that starts before the line and one that
        // starts after it, and a period from the first lies among the sections that have totals.
        let (radius, ample) = (span / 2, len + 2 * wide_section(len));
        let period = input.period().unwrap_or(1);
        let lost = radius.saturating_sub(ample) / period * period;
        Sections::new(len, radius - lost, 2 * (radius - lost), lost)
    };
    run(input, layout, operator, output, runner)
}

fn run<T: Element>(
    input: Padded<'_, T>,
    layout: Sections,
    operator: &impl Kernel<(T, T), Output = T>,
    output: &Storage,
    runner: Runner<'_>,
) -> Result<()> {
    let middles = match layout.middle() {
        0 => None,
        _ => Some(middles(input, layout, operator, runner)?),
    };
    Windows::new(input, layout, middles.as_ref(), operator, runner).run(output, runner)
}

/// Computes the middles, with a row for each section and a column for each line.
fn middles<T: Element>(
    input: Padded<'_, T>,
    layout: Sections,
    operator: &impl Kernel<(T, T), Output = T>,
    runner: Runner<'_>,
) -> Result<Storage> {
    let (sections, middle, count) = (layout.sections(), layout.middle(), input.lines.count);
    // Section 0 is in no middle, so row 0 is for section 1.
    let totals = storage::vacant::<T>(Extent::of((sections + middle - 1, count))?);
    Totals::new(input, layout, totals.extent().rows(), operator).run(&totals, runner)?;
    if layout.lost > 0 {
        let repeat = |section, period, times| {
            let repeats = Repeats {
                input,
                layout,
                section,
                period,
                times,
                operator,
            };
            repeats.run(&totals, runner)
        };
        // These are the first and the last section that all middles share.
        if let Some(period) = input.period() {
            repeat(sections, period, 2 * layout.lost / period)?;
        } else {
            repeat(sections, 1, layout.lost)?;
            repeat(middle, 1, layout.lost)?;
        }
    }
    if middle == 1 {
        return Ok(totals);
    }
    let middles = storage::vacant::<T>(Extent::of((sections, count))?);
    let lines = Lines::new(totals.extent(), Along::Cols, |_, len| len);
    let (totals, edge) = (Load::<T, _, _>::new(&totals, ()), Edge::Valid);
    let layout = Sections::new(lines.len, 0, middle - 1, 0);
    let totals = Padded::new(&totals, lines, &edge);
    run(totals, layout, operator, &middles, runner)?;
    Ok(middles)
}
