//! The ends of a sweep: reading a gang's items into its cells, and writing them back.
//!
//! Every `unsafe` function here shares the contract of [`Wide`]. The sides hold the sweep's lines,
//! and the items that are written are the caller's.
#![allow(unsafe_op_in_unsafe_fn)]

use std::ops::Range;

use num_complex::Complex;
use skel_runtime::op::fourier::{Form, Mirror, Sweep};
use skel_runtime::plan::Mode;

use super::butterflies::{split, times};
use super::moves::Places;
use super::{Real, Side, Table, Wide};

/// The items of a gang. Cell `t` of the first lane has item `index + t * step` of `line`.
#[derive(Clone, Copy)]
pub(super) struct Items {
    pub(super) line: usize,
    pub(super) index: usize,
    pub(super) lanes: usize,
    /// From one lane's item to the next lane's. If it is 0, the lanes have neighbouring lines.
    pub(super) apart: usize,
    pub(super) step: usize,
    /// The number of cells.
    pub(super) len: usize,
}

impl Items {
    #[inline(always)]
    fn index(self, cell: usize) -> usize {
        self.index + cell * self.step
    }

    /// The number of cells whose first lane's item lies before `end`.
    #[inline(always)]
    fn before(self, end: usize) -> usize {
        match self.index(self.len - 1) < end {
            true => self.len,
            false => end.saturating_sub(self.index).div_ceil(self.step),
        }
    }

    /// The cells whose items are all among these.
    #[inline(always)]
    fn within(self, items: Range<usize>) -> Range<usize> {
        let start = if self.index >= items.start {
            0
        } else {
            self.before(items.start)
        };
        let end = self.before(items.end.saturating_sub((self.lanes - 1) * self.apart));
        start..end.max(start)
    }

    /// Where the items lie, from this cell's on.
    #[inline(always)]
    fn places<T: Real>(self, side: Side<T>, cell: usize) -> Places<T> {
        Places {
            first: side.item(self.line, self.index(cell)),
            lanes: self.lanes,
            across: if self.apart == 0 {
                side.across
            } else {
                self.apart as isize * side.along
            },
            along: self.step as isize * side.along,
            part: side.part,
        }
    }
}

/// The same lines backwards from their item `end`.
fn mirrored<T: Real>(side: Side<T>, end: usize) -> Side<T> {
    Side {
        first: side.item(0, end),
        along: -side.along,
        ..side
    }
}

pub(super) struct Cells<'a, T, W> {
    /// If the sweep splits or joins, as many cells follow for the items' mirror images.
    pub(super) first: *mut Complex<W>,
    pub(super) order: &'a [u16],
    pub(super) sweep: &'a Sweep,
    pub(super) table: Table<T>,
    pub(super) mode: Mode,
}

impl<T: Real, W: Wide<T>> Cells<'_, T, W> {
    pub(super) unsafe fn read(&self, side: Side<T>, items: Items) {
        let Sweep { read, mirror, .. } = *self.sweep;
        let (order, some) = (&self.order[..items.len], items.before(read.count));
        let load = |side, cells: Range<usize>, to, swaps| {
            W::load(
                items.places(side, cells.start),
                to,
                &order[cells],
                swaps,
                self.mode,
            );
        };
        let plain = items.within(0..read.count);
        if (mirror, read.weights, plain.len()) == (Mirror::None, None, items.len)
            && read.form != Form::Real
        {
            return load(side, plain, self.first, read.swaps);
        }

        let zero = W::zeroed();
        let regular = match mirror {
            Mirror::None => {
                load(side, plain.clone(), self.first, false);
                if read.form == Form::Real {
                    self.each(
                        plain.clone(),
                        #[inline(always)]
                        |_, cell| (*cell).im = zero,
                    );
                }
                [plain, 0..0]
            }
            Mirror::Conjugate => {
                let middle = read.count / 2 + 1;
                let (low, high) = (items.within(1..middle), items.within(middle..read.count));
                load(side, low.clone(), self.first, false);
                load(mirrored(side, read.count), high.clone(), self.first, false);
                self.each(
                    high.clone(),
                    #[inline(always)]
                    |_, cell| (*cell).im = (*cell).im.negated(),
                );
                [low, high]
            }
            Mirror::Split { twists } | Mirror::Join { twists } => {
                let end = read.count.min(self.sweep.input_len());
                let (inner, images) = (items.within(1..end), self.order.len());
                load(side, inner.clone(), self.first, false);
                load(
                    mirrored(side, end),
                    inner.clone(),
                    self.first.add(images),
                    false,
                );
                self.each(
                    inner.clone(),
                    #[inline(always)]
                    |t, cell| {
                        let twist = self.table.get(twists + items.index(t), items.apart > 0);
                        *cell = split(*cell, *cell.add(images), twist);
                    },
                );
                [inner, 0..0]
            }
        };
        let [low, high] = regular;
        let high = high.start.max(low.end)..high.end.max(low.end);
        for t in (0..low.start)
            .chain(low.end..high.start)
            .chain(high.end..some)
        {
            self.read_by_lanes(side, items, t);
        }
        if read.swaps || read.weights.is_some() {
            self.each(
                0..some,
                #[inline(always)]
                |t, cell| self.adjust(cell, read.swaps, read.weights, items, t),
            );
        }
        self.each(
            some..items.len,
            #[inline(always)]
            |_, cell| *cell = Complex::new(zero, zero),
        );
    }

    /// Visits the cells of these items. `visit` must be `#[inline(always)]`.
    #[inline(always)]
    unsafe fn each(&self, items: Range<usize>, visit: impl Fn(usize, *mut Complex<W>)) {
        W::enter(
            self.mode,
            #[inline(always)]
            || {
                for t in items {
                    visit(t, self.first.add(usize::from(self.order[t])));
                }
            },
        );
    }

    /// Swaps and weighs item `t`, as an `End` says.
    #[inline(always)]
    unsafe fn adjust(
        &self,
        cell: *mut Complex<W>,
        swaps: bool,
        weights: Option<usize>,
        items: Items,
        t: usize,
    ) {
        let parts = cell.cast::<W>();
        let item = Complex::new(
            *parts.add(usize::from(swaps)),
            *parts.add(usize::from(!swaps)),
        );
        *cell = match weights {
            Some(first) => times(
                item,
                self.table.get(first + items.index(t), items.apart > 0),
            ),
            None => item,
        };
    }

    /// For a cell whose lanes may follow different rules.
    unsafe fn read_by_lanes(&self, side: Side<T>, items: Items, t: usize) {
        let cell = self.first.add(usize::from(self.order[t]));
        *cell = Complex::new(W::zeroed(), W::zeroed());
        T::enter(
            self.mode,
            #[inline(always)]
            || {
                for lane in 0..items.lanes {
                    let line = items.line + if items.apart == 0 { lane } else { 0 };
                    let item = self.item(side.from(line), items.index(t) + lane * items.apart);
                    *cell.cast::<T>().add(lane) = item.re;
                    *cell.cast::<T>().add(W::LANES + lane) = item.im;
                }
            },
        );
    }

    /// An item of the first line, as `Mirror` defines it.
    #[inline(always)]
    unsafe fn item(&self, side: Side<T>, i: usize) -> Complex<T> {
        let Sweep { read, mirror, .. } = *self.sweep;
        let real = |index| Complex::new(*side.item(0, index), T::zero());
        let at = |index| Complex::new(*side.item(0, index), *side.item(0, index).offset(side.part));
        let (a, image, twists) = match mirror {
            _ if i >= read.count => return Complex::new(T::zero(), T::zero()),
            Mirror::None if read.form == Form::Real => return real(i),
            Mirror::Conjugate if i == 0 => return real(0),
            Mirror::Conjugate if 2 * i > read.count => return at(read.count - i).conj(),
            Mirror::None | Mirror::Conjugate => return at(i),
            Mirror::Split { twists } if i == 0 || i == read.count - 1 => (at(0), at(0), twists),
            Mirror::Split { twists } => (at(i), at(read.count - 1 - i), twists),
            Mirror::Join { twists } if i == 0 => (real(0), real(read.count), twists),
            Mirror::Join { twists } => (at(i), at(read.count - i), twists),
        };
        split(a, image, self.table.get(twists + i, false))
    }

    pub(super) unsafe fn write(&self, side: Side<T>, items: Items) {
        let Sweep { write, scale, .. } = *self.sweep;
        let (full, some) = (items.within(0..write.count).end, items.before(write.count));
        let mut swaps = write.swaps;
        if write.weights.is_some() || scale != 1.0 {
            W::enter(
                self.mode,
                #[inline(always)]
                || {
                    let factor = W::splat(T::nearest(scale));
                    for t in 0..some {
                        let cell = self.first.add(t);
                        self.adjust(cell, write.swaps, write.weights, items, t);
                        *cell = Complex::new((*cell).re.times(factor), (*cell).im.times(factor));
                    }
                },
            );
            swaps = false;
        }
        W::store(self.first, items.places(side, 0), full, swaps, self.mode);
        for t in full..some {
            let lanes = (write.count - items.index(t)).div_ceil(items.apart);
            let places = Items { lanes, ..items }.places(side, t);
            W::store(self.first.add(t), places, 1, swaps, self.mode);
        }
    }
}
