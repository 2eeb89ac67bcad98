//! Moving a gang's items between memory and its cells.
//!
//! The contract of lane code holds, and the places are valid. Each way to move is a function of its
//! own, as those with sixteen pointers would leave the others no registers.
#![allow(unsafe_op_in_unsafe_fn)]

use num_complex::Complex;
use skel_kernel::lanes::{LANES, Lanes, Strands, with_simd};

use super::Real;

/// Where a gang's items lie. Distances count real numbers.
#[derive(Clone, Copy)]
pub(super) struct Places<T> {
    pub(super) first: *mut T,
    pub(super) lanes: usize,
    /// From lane to lane, from cell to cell, and from a real part to its imaginary part.
    pub(super) across: isize,
    pub(super) along: isize,
    pub(super) part: isize,
}

impl<T: Real> Places<T> {
    #[inline(always)]
    pub(super) fn cell(self, t: usize) -> *mut T {
        self.first.wrapping_offset(t as isize * self.along)
    }

    /// Spare lanes repeat the last.
    #[inline(always)]
    fn strands(self) -> Strands<T> {
        let mut firsts = [self.first.cast_const(); LANES];
        for (lane, first) in firsts.iter_mut().enumerate() {
            *first = first.wrapping_offset(lane.min(self.lanes - 1) as isize * self.across);
        }
        Strands(firsts)
    }
}

/// Cells whose parts may be swapped.
#[derive(Clone, Copy)]
pub(super) struct Parts<W> {
    re: *mut W,
    im: *mut W,
}

impl<W: Copy> Parts<W> {
    #[inline(always)]
    pub(super) unsafe fn new(cells: *const Complex<W>, swaps: bool) -> Self {
        let first = cells.cast::<W>().cast_mut();
        Self {
            re: first.add(usize::from(swaps)),
            im: first.add(usize::from(!swaps)),
        }
    }

    #[inline(always)]
    pub(super) unsafe fn get(self, cell: usize) -> [W; 2] {
        [*self.re.add(2 * cell), *self.im.add(2 * cell)]
    }

    #[inline(always)]
    pub(super) unsafe fn set(self, cell: u16, [re, im]: [W; 2]) {
        *self.re.add(2 * usize::from(cell)) = re;
        *self.im.add(2 * usize::from(cell)) = im;
    }
}

/// The parts of sixteen complex numbers that lie side by side.
#[inline(always)]
unsafe fn read_parts<T: Real>(from: *const T) -> [Lanes<T>; 2] {
    std::mem::transmute_copy(&Lanes::<[T; 2]>::read_all(from.cast()))
}

#[inline(always)]
unsafe fn reversed<T: Real>(lanes: Lanes<T>) -> Lanes<T> {
    Lanes::each(
        #[inline(always)]
        |lane| lanes.lane(LANES - 1 - lane),
    )
}

/// Fills the cells from number `first` on with what `read` gives for each. It must be
/// `#[inline(always)]`.
#[inline(always)]
unsafe fn fill<T: Real>(
    parts: Parts<Lanes<T>>,
    order: &[u16],
    first: usize,
    read: impl Fn(usize) -> [Lanes<T>; 2] + Copy,
) {
    with_simd(
        #[inline(always)]
        move || {
            let (parts, read) = (parts, read);
            for (t, &cell) in order.iter().enumerate().skip(first) {
                parts.set(cell, read(t));
            }
        },
    );
}

/// Runs `work`, which must be `#[inline(always)]`, for each number below `len`.
#[inline(always)]
unsafe fn repeat(len: usize, work: impl Fn(usize) + Copy) {
    with_simd(
        #[inline(always)]
        move || {
            let work = work;
            for number in 0..len {
                work(number);
            }
        },
    );
}

pub(super) unsafe fn load<T: Real>(from: Places<T>, parts: Parts<Lanes<T>>, order: &[u16]) {
    match (from.lanes, from.across, from.part) {
        (LANES, 2, 1) => fill(
            parts,
            order,
            0,
            #[inline(always)]
            move |t| read_parts(from.cell(t)),
        ),
        (LANES, -2, 1) => fill(
            parts,
            order,
            0,
            #[inline(always)]
            move |t| {
                let [re, im] = read_parts(from.cell(t).sub(2 * (LANES - 1)));
                [reversed(re), reversed(im)]
            },
        ),
        (LANES, 1, part) => fill(
            parts,
            order,
            0,
            #[inline(always)]
            move |t| {
                [
                    Lanes::read_all(from.cell(t)),
                    Lanes::read_all(from.cell(t).offset(part)),
                ]
            },
        ),
        (_, _, part) => {
            let firsts = from.strands().0;
            let pairs = if (from.along, part) == (2, 1) {
                order.len() / 2
            } else {
                0
            };
            repeat(
                pairs,
                #[inline(always)]
                move |pair| {
                    let [a, b, c, d] = Strands(firsts).quad(4 * pair);
                    parts.set(order[2 * pair], [a, b]);
                    parts.set(order[2 * pair + 1], [c, d]);
                },
            );
            fill(
                parts,
                order,
                2 * pairs,
                #[inline(always)]
                move |t| {
                    let at = t as isize * from.along;
                    let re = Lanes::gather(
                        #[inline(always)]
                        |lane| firsts[lane].offset(at),
                    );
                    [
                        re,
                        Lanes::gather(
                            #[inline(always)]
                            |lane| firsts[lane].offset(at + part),
                        ),
                    ]
                },
            );
        }
    }
}

pub(super) unsafe fn store<T: Real>(parts: Parts<Lanes<T>>, to: Places<T>, len: usize) {
    match (to.lanes, to.across, to.part) {
        (LANES, 2, 1) => repeat(
            len,
            #[inline(always)]
            move |t| {
                let items: Lanes<[T; 2]> = std::mem::transmute_copy(&parts.get(t));
                items.write(to.cell(t).cast(), LANES);
            },
        ),
        (LANES, 1, part) => repeat(
            len,
            #[inline(always)]
            move |t| {
                let [re, im] = parts.get(t);
                im.write(to.cell(t).offset(part), LANES);
                re.write(to.cell(t), LANES);
            },
        ),
        (lanes, _, part) => {
            // A spare lane may hold anything, so it must not be stored.
            let pairs = if (lanes, to.along, part) == (LANES, 2, 1) {
                len / 2
            } else {
                0
            };
            let firsts = to.strands().0;
            repeat(
                pairs,
                #[inline(always)]
                move |pair| {
                    let ([a, b], [c, d]) = (parts.get(2 * pair), parts.get(2 * pair + 1));
                    Strands(firsts).set_quad(4 * pair, [a, b, c, d]);
                },
            );
            for t in 2 * pairs..len {
                for (lane, first) in firsts[..lanes].iter().enumerate() {
                    let place = first.cast_mut().offset(t as isize * to.along);
                    *place.offset(part) = (*parts.im.add(2 * t)).lane(lane);
                    *place = (*parts.re.add(2 * t)).lane(lane);
                }
            }
        }
    }
}
