//! The pass that gives a slide's results. `emit/templates/slide.cl` groups the items as its
//! CPU code does.

use std::ops::Range;

use super::padded::{Items, Padded};
use super::schedule::Layout;
use crate::container::{Extent, Storage};
use crate::lanes::is_light;
use crate::plan::{
    Action, Description, DeviceCode, Footprint, Mode, Operand, Part, Pass, Runner, Threads, Visit,
};
use crate::skeleton::in_scalars;
use crate::skeleton::lines::{Along, Lines};
use crate::window::Axis;
use crate::{Edge, Element, Kernel, Result};

/// Memory streams best in long runs, so segments grow within these bounds while there are
/// enough for the lanes of all threads. They have no bearing on the results.
const SEGMENT_BOUNDS: (usize, usize) = (256, 4096);
const SEGMENTS: usize = 1024;

/// Tells the program for windows with a middle from that for those without.
struct WithMiddles;

/// An item of the pass is a segment of whole blocks.
pub(super) struct Windows<'a, T, K> {
    pub(super) input: Padded<'a, T>,
    pub(super) layout: Layout,
    /// The lines of the output.
    pub(super) lines: Lines,
    middles: Option<&'a Storage>,
    pub(super) operator: &'a K,
}

impl<'a, T: Element, K: Kernel<(T, T), Output = T>> Windows<'a, T, K> {
    pub(super) fn new(
        input: Padded<'a, T>,
        layout: Layout,
        middles: Option<&'a Storage>,
        operator: &'a K,
    ) -> Self {
        let (least, most) = SEGMENT_BOUNDS;
        let wanted = (input.lines.count * layout.outputs / SEGMENTS).clamp(least, most);
        // With an odd number of blocks, fewer segments start in the same set of the cache.
        let segment = (wanted.div_ceil(layout.block) | 1) * layout.block;
        let lines = Lines {
            len: layout.outputs,
            segment: segment.min(layout.outputs),
            ..input.lines
        };
        Self {
            input,
            layout,
            lines,
            middles,
            operator,
        }
    }

    pub(super) fn run(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let (lines, describe) = (self.lines, || self.describe());
        let threads = Threads::PerItem(self.blocks_per_segment());
        runner.run(&Pass {
            extent: Extent::of((lines.segments(), lines.count))?,
            grain: lines.grain(runner),
            calls_per_item: 3 * lines.segment.max(self.layout.block),
            operands: &|items, visit| self.operands(items, output, visit),
            // SAFETY: the executor has made the operands ready, and segments share no output.
            action: Action::Each(&|items, mode| unsafe {
                match mode {
                    _ if !is_light::<T>() => self.in_scalars(items, mode, output.host()),
                    Mode::Lanes if lines.has_wide_bands() => self.in_bands(items, output.host()),
                    Mode::Lanes => self.in_bundles(items, output.host()),
                    _ => self.in_scalars(items, mode, output.host()),
                }
            }),
            device: match self.middles {
                Some(_) => DeviceCode::on::<(Self, WithMiddles)>(threads, &describe),
                None => DeviceCode::on::<Self>(threads, &describe),
            },
        })
    }

    fn blocks_per_segment(&self) -> usize {
        self.lines.segment.div_ceil(self.layout.block)
    }

    fn operands(&self, items: Range<usize>, output: &Storage, visit: Visit<'_>) {
        let (lines, layout) = (self.lines, self.layout);
        let rows = lines.rows(items.clone());
        let rows = match (lines.along, self.input.edge) {
            (Along::Rows, _) => rows,
            (_, Edge::Valid) => rows.start..rows.end + layout.span,
            (_, edge) => Axis::new(lines.len, layout.span / 2, edge).reach(rows),
        };
        self.input.operands(rows, self.operator, visit);
        visit(Operand::scattered(output, &items));
        visit(Operand::value(&layout.first));
        let (across, blocks) = (lines.strides().0, self.blocks_per_segment());
        for number in [layout.span, layout.block, blocks, lines.len, across] {
            visit(Operand::value(&number));
        }
        if let Some(middles) = self.middles {
            visit(Operand::Reads(middles, Footprint::among(middles.all())));
        }
    }

    fn describe(&self) -> Description {
        let template = concat!(
            include_str!("../../emit/templates/slide_lines.cl"),
            include_str!("../../emit/templates/slide.cl"),
        );
        let own = [
            "OUTPUT",
            "FIRST",
            "SPAN",
            "BLOCK",
            "BLOCKS",
            "LENGTH",
            "OUTPUT_ACROSS",
        ];
        let mut description = self.input.describe(self.operator, template, &own);
        let middles = self.middles.map(|_| Part::Operand("MIDDLES"));
        description.parts.extend(middles);
        description
    }

    /// Where the middle lies for the block at `position` of a line. Those of the next lines follow.
    #[inline(always)]
    pub(super) fn middle(&self, line: usize, position: usize) -> Option<*const T> {
        let middles = self.middles?.host::<T>().cast_const();
        Some(middles.wrapping_add(position / self.layout.block * self.lines.count + line))
    }

    #[inline(always)]
    pub(super) fn has_middles(&self) -> bool {
        self.middles.is_some()
    }

    /// The indices between the middle and the last item of the window at `position`, which
    /// starts a block.
    #[inline(always)]
    pub(super) fn after_middle(&self, position: usize) -> Range<isize> {
        let last = self.last_index(position);
        last - (self.layout.span % self.layout.block) as isize..last
    }

    /// Where the window of the output at `position` starts.
    #[inline(always)]
    pub(super) fn first_index(&self, position: usize) -> isize {
        self.layout.first + position as isize
    }

    #[inline(always)]
    pub(super) fn last_index(&self, position: usize) -> isize {
        self.first_index(position) + self.layout.span as isize
    }

    /// # Safety
    /// The operands are current, the CPU supports the mode, and the outputs of these segments are
    /// the caller's.
    #[inline(never)]
    pub(super) unsafe fn in_scalars(&self, segments: Range<usize>, mode: Mode, output: *mut T) {
        let (items, block) = (self.input.on_host(), self.layout.block);
        // SAFETY: by the caller's promise.
        unsafe {
            in_scalars(
                mode,
                #[inline(always)]
                || {
                    let env = self.operator.bind();
                    for band in self.lines.bands(segments, usize::MAX) {
                        for line in band.lines {
                            for start in band.positions.clone().step_by(block) {
                                self.block(&items, &env, (line, start), output);
                            }
                        }
                    }
                },
            );
        }
    }

    /// The suffixes wait in the output until their prefixes join them.
    ///
    /// # Safety
    /// As for [`Self::in_scalars`], for the one block at `start`.
    #[inline(always)]
    unsafe fn block(
        &self,
        items: &Items<'_, T>,
        env: &K::Env,
        (line, start): (usize, usize),
        output: *mut T,
    ) {
        let join = |a, b| self.operator.one(env, (a, b));
        let (block, step) = (self.layout.block, self.lines.strides().1);
        let len = block.min(self.lines.len - start);
        let (first, last) = (self.first_index(start), self.last_index(start));
        // SAFETY: the items lie in the block's windows, and it has `len` outputs.
        unsafe {
            let results = output.add(self.lines.item(line, start));
            let mut total = *items.at(line, first + block as isize - 1);
            for k in (0..block).rev() {
                if k < len {
                    results.add(k * step).write(total);
                }
                if k > 0 {
                    total = join(*items.at(line, first + k as isize - 1), total);
                }
            }
            total = match self.middle(line, start) {
                Some(at) => items.fold(line, self.after_middle(start).start..last + 1, *at, join),
                None => *items.at(line, last),
            };
            for k in 0..len {
                if k > 0 {
                    total = join(total, *items.at(line, last + k as isize));
                }
                let result = results.add(k * step);
                *result = join(*result, total);
            }
        }
    }
}
