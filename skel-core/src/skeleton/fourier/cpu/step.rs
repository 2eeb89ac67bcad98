//! A sweep on the CPU: how its groups fill gangs.

use std::ops::Range;

use num_complex::Complex;
use skel_kernel::lanes::Lanes;
use skel_runtime::op::fourier::{Mirror, Sweep, radices};
use skel_runtime::plan::Mode;

use super::butterflies::Stage;
use super::ends::{Cells, Items};
use super::{Ahead, Real, Side, Table, Wide};
use crate::chain::with_scratch;

/// The cells of a sweep that has no stages.
const COPIED: usize = 32;

/// Scalar code is faster than a gang with fewer lanes.
const LEAST_LANES: usize = 3;

pub(in super::super) struct Step<T> {
    pub sweep: Sweep,
    table: Table<T>,
    by_lines: bool,
    radices: Vec<usize>,
    /// The cell of each of a group's items. Their digits are reversed, so that stages work in place.
    order: Vec<u16>,
}

impl<T: Real> Step<T> {
    pub fn new(sweep: Sweep, table: Table<T>, by_lines: bool) -> Self {
        let radices = Vec::from_iter(radices(sweep.span));
        let mut order = match sweep.span {
            1 => (0..COPIED as u16).collect(),
            span => vec![0; span],
        };
        let mut done = 1;
        for &radix in &radices {
            for item in (0..done).rev() {
                let cell = order[item];
                for (q, place) in order[item * radix..][..radix].iter_mut().enumerate() {
                    *place = cell + (q * done) as u16;
                }
            }
            done *= radix;
        }
        Self {
            sweep,
            table,
            by_lines,
            radices,
            order,
        }
    }

    /// Runs these groups of the first `lines` lines.
    ///
    /// # Safety
    /// The first side holds the input, the groups' results on the second are the caller's, and the
    /// CPU supports the mode.
    pub unsafe fn run(
        &self,
        sides: [Side<T>; 2],
        lines: usize,
        groups: Range<usize>,
        ahead: &mut Ahead,
        mode: Mode,
    ) {
        let lanes = if self.by_lines {
            lines
        } else {
            self.sweep.neighbours()
        };
        // SAFETY: the caller's promise is passed on.
        unsafe {
            match mode == Mode::Lanes && lanes >= LEAST_LANES {
                true => self.run_in::<Lanes<T>>(sides, lines, groups, ahead, mode),
                false => self.run_in::<T>(sides, lines, groups, ahead, mode),
            }
        }
    }

    /// # Safety
    /// As for [`Self::run`], and the contract of [`Wide`] holds.
    unsafe fn run_in<W: Wide<T>>(
        &self,
        sides: [Side<T>; 2],
        lines: usize,
        groups: Range<usize>,
        ahead: &mut Ahead,
        mode: Mode,
    ) {
        let Sweep { done, span, .. } = self.sweep;
        let count = self.order.len();
        let has_images = matches!(
            self.sweep.mirror,
            Mirror::Split { .. } | Mirror::Join { .. }
        );
        with_scratch(count << u8::from(has_images), |first: *mut Complex<W>| {
            let cells = Cells {
                first,
                order: &self.order,
                sweep: &self.sweep,
                table: self.table,
                mode,
            };
            let apart = usize::from(!self.by_lines);
            // Runs a gang whose first lane has this line and this group.
            let mut run = |line: usize, group: usize, lanes: usize, len: usize| {
                let from = Items {
                    line,
                    index: group,
                    lanes,
                    apart,
                    step: if span > 1 {
                        self.sweep.groups()
                    } else {
                        W::LANES.pow(apart as u32)
                    },
                    len,
                };
                let k = group % done;
                let to = match span {
                    1 => from,
                    _ => Items {
                        index: (group - k) * span + k,
                        apart: if done == 1 { apart * span } else { apart },
                        step: done,
                        ..from
                    },
                };
                // SAFETY: the caller's promise is passed on, and the scratch holds the cells.
                unsafe {
                    cells.read(sides[0], from);
                    self.take_stages(first, k, ahead, mode);
                    cells.write(sides[1], to);
                }
            };
            match (self.by_lines, span) {
                (true, _) => {
                    let each = if span == 1 { count } else { 1 };
                    for group in groups.clone().step_by(each) {
                        let len = if span == 1 {
                            count.min(groups.end - group)
                        } else {
                            span
                        };
                        gangs(0..lines, W::LANES, |line, lanes| {
                            run(line, group, lanes, len)
                        });
                    }
                }
                (false, 1) => (0..lines).for_each(|line| {
                    let mut group = groups.start;
                    while let rest @ 1.. = groups.end - group {
                        let (lanes, len) = (rest.min(W::LANES), (rest / W::LANES).clamp(1, count));
                        run(line, group, lanes, len);
                        group += lanes * len;
                    }
                }),
                (false, _) => (0..lines).for_each(|line| {
                    let (mut start, period) = (groups.start, self.sweep.neighbours());
                    while start < groups.end {
                        let end = groups.end.min((start + 1).next_multiple_of(period));
                        gangs(start..end, W::LANES, |group, lanes| {
                            run(line, group, lanes, span)
                        });
                        start = end;
                    }
                }),
            }
        });
    }

    /// `k` is the remainder of the first lane's group.
    ///
    /// # Safety
    /// The contract of [`Wide`] holds, and the cells hold a gang's items.
    unsafe fn take_stages<W: Wide<T>>(
        &self,
        cells: *mut Complex<W>,
        k: usize,
        ahead: &mut Ahead,
        mode: Mode,
    ) {
        let mut stage = Stage {
            cells,
            span: self.sweep.span,
            joined: 1,
            earlier: self.sweep.done,
            k,
            table: self.table,
        };
        let varies = W::LANES > 1 && !self.by_lines && self.sweep.done > 1;
        for &radix in &self.radices {
            // SAFETY: the caller's promise is passed on.
            unsafe { stage.run(radix, varies, ahead, mode) };
            stage.joined *= radix;
        }
    }
}

/// Visits the first number of each gang, and how many it has. The last gang is full if it can be, and
/// then computes some results again.
fn gangs(numbers: Range<usize>, lanes: usize, mut visit: impl FnMut(usize, usize)) {
    let lanes = lanes.min(numbers.len());
    for first in numbers.clone().step_by(lanes.max(1)) {
        visit(first.min(numbers.end - lanes), lanes);
    }
}
