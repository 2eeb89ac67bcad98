//! The pass that gives a slide's results. The schedules group the items as this code does.

use std::ops::Range;

use skel_kernel::lanes::is_light;
use skel_kernel::window::Axis;
use skel_kernel::{Edge, Element, Kernel};
use skel_runtime::Result;
use skel_runtime::op::{self, Footprint, Op, Operand, Operands};
use skel_runtime::plan::{Action, Mode, Pass, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::padded::{Items, Padded};
use super::passes::Sections;
use crate::chain::in_scalars;
use crate::skeleton::lines::{Along, Lines};

/// Memory streams best in long runs, so segments grow within these bounds while there are enough
/// for the lanes of all threads. Their length has no bearing on the results.
const SEGMENT_BOUNDS: (usize, usize) = (256, 4096);
const SEGMENTS: usize = 1024;

/// Along rows a device gives a block a segment, and a thread each of its sections.
const SECTIONS_IN_BLOCK: usize = 256;

/// Tells the program for windows with a middle from that for those without.
struct WithMiddles;

/// An item of the pass is a segment of whole sections.
pub(super) struct Windows<'a, T, K> {
    pub(super) input: Padded<'a, T>,
    pub(super) layout: Sections,
    /// The lines of the output.
    pub(super) lines: Lines,
    middles: Option<&'a Storage>,
    pub(super) operator: &'a K,
}

impl<'a, T: Element, K: Kernel<(T, T), Output = T>> Windows<'a, T, K> {
    pub(super) fn new(
        input: Padded<'a, T>,
        layout: Sections,
        middles: Option<&'a Storage>,
        operator: &'a K,
        runner: Runner<'_>,
    ) -> Self {
        let (least, most) = SEGMENT_BOUNDS;
        let wanted = (input.lines.count * layout.outputs / SEGMENTS).clamp(least, most);
        // With an odd number of sections, fewer segments start in the same set of the cache.
        let mut sections = wanted.div_ceil(layout.section) | 1;
        if runner.device.is_some() && input.lines.strides().1 == 1 {
            sections = most.div_ceil(layout.section).min(SECTIONS_IN_BLOCK);
        }
        let segment = sections * layout.section;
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
        let (lines, layout) = (self.lines, self.layout);
        let kind = self.input.kind(op::Slide::Windows {
            output: lines.describe(),
            first: layout.first,
            span: layout.span,
            section: layout.section,
            sections: lines.segment.div_ceil(layout.section),
        });
        let extent = Extent::of((lines.segments(), lines.count))?;
        let describe = |items, operands: &mut Operands<'_>| self.describe(items, output, operands);
        runner.run(&Pass {
            op: match self.middles {
                Some(_) => Op::new::<(Self, WithMiddles)>(kind, extent, &describe),
                None => Op::new::<Self>(kind, extent, &describe),
            },
            grain: lines.grain(runner),
            calls_per_item: 3 * lines.segment.max(self.layout.section),
            // SAFETY: the executor has made the operands ready, and segments share no output.
            action: Action::Each(&|items, mode| unsafe {
                match mode {
                    _ if !is_light::<T>() => self.in_scalars(items, mode, output.host()),
                    Mode::Lanes if lines.has_wide_bands() => self.in_bands(items, output.host()),
                    Mode::Lanes => self.in_bundles(items, output.host()),
                    _ => self.in_scalars(items, mode, output.host()),
                }
            }),
        })
    }

    fn describe(&self, items: Range<usize>, output: &Storage, operands: &mut Operands<'_>) {
        let (lines, layout) = (self.lines, self.layout);
        let rows = lines.rows(items.clone());
        let rows = match (lines.along, self.input.edge) {
            (Along::Rows, _) => rows,
            (_, Edge::Valid) => rows.start..rows.end + layout.span,
            (_, edge) => Axis::new(lines.len, layout.span / 2, edge).reach(rows),
        };
        self.input.describe(rows, self.operator, operands);
        operands.named("output", Operand::scattered(output, &items));
        if let Some(middles) = self.middles {
            operands.named(
                "middles",
                Operand::Reads(middles, Footprint::among(middles.all())),
            );
        }
    }

    /// Where the middle lies for the section at `position` of a line. Later lines' middles follow.
    #[inline(always)]
    pub(super) fn middle(&self, line: usize, position: usize) -> Option<*const T> {
        let middles = self.middles?.host::<T>().cast_const();
        Some(middles.wrapping_add(position / self.layout.section * self.lines.count + line))
    }

    #[inline(always)]
    pub(super) fn has_middles(&self) -> bool {
        self.middles.is_some()
    }

    /// The indices between the middle and the last item of the window at `position`, which
    /// starts a section.
    #[inline(always)]
    pub(super) fn after_middle(&self, position: usize) -> Range<isize> {
        let last = self.last_index(position);
        last - (self.layout.span % self.layout.section) as isize..last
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
        let (items, section) = (self.input.on_host(), self.layout.section);
        // SAFETY: by the caller's promise.
        unsafe {
            in_scalars(
                mode,
                #[inline(always)]
                || {
                    let env = self.operator.bind();
                    for band in self.lines.bands(segments, usize::MAX) {
                        for line in band.lines {
                            for start in band.positions.clone().step_by(section) {
                                self.section(&items, &env, (line, start), output);
                            }
                        }
                    }
                },
            );
        }
    }

    /// Computes one section's results. The suffixes wait in the output for their prefixes.
    ///
    /// # Safety
    /// As for [`Self::in_scalars`], for the one section at `start`.
    #[inline(always)]
    unsafe fn section(
        &self,
        items: &Items<'_, T>,
        env: &K::Env,
        (line, start): (usize, usize),
        output: *mut T,
    ) {
        let join = |a, b| self.operator.one(env, (a, b));
        let (section, step) = (self.layout.section, self.lines.strides().1);
        let len = section.min(self.lines.len - start);
        let (first, last) = (self.first_index(start), self.last_index(start));
        // SAFETY: the items lie in the section's windows, and it has `len` outputs.
        unsafe {
            let results = output.add(self.lines.item(line, start));
            let mut total = *items.at(line, first + section as isize - 1);
            for k in (0..section).rev() {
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
