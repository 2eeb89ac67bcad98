//! One Lax-Wendroff step of the shallow-water equations: a stencil over structs.

use rayon::prelude::*;
use skel::prelude::*;

use crate::compare::{Numbers, Times, compare};
use crate::cpp;

const GRAVITY: f64 = 9.8;
/// The time step over the width of a cell.
const COURANT: f64 = 0.02;

/// The depth, and the momenta along the two axes.
#[derive(Clone, Copy, Default, Element)]
#[repr(C)]
pub struct Cell {
    h: f64,
    m: f64,
    n: f64,
}

impl Numbers for Cell {
    fn numbers(self) -> impl Iterator<Item = f64> {
        [self.h, self.m, self.n].into_iter()
    }
}

/// Rayon runs these too, as plain Rust.
#[kernel_fn]
impl Cell {
    /// With the axes swapped.
    fn turned(self) -> Cell {
        Cell {
            m: self.n,
            n: self.m,
            ..self
        }
    }

    fn plus(self, factor: f64, other: Cell) -> Cell {
        Cell {
            h: self.h + factor * other.h,
            m: self.m + factor * other.m,
            n: self.n + factor * other.n,
        }
    }

    fn flux(self) -> Cell {
        let speed = self.m / self.h;
        Cell {
            h: self.m,
            m: self.m * speed + 0.5 * GRAVITY * self.h * self.h,
            n: self.n * speed,
        }
    }

    /// The flux through the face between two cells, half a step on.
    fn through(self, next: Cell) -> Cell {
        let middle = self.plus(0.5, next.plus(-1.0, self));
        let change = next.flux().plus(-1.0, self.flux());
        middle.plus(-0.5 * COURANT, change).flux()
    }

    fn outflow(self, before: Cell, after: Cell) -> Cell {
        self.through(after).plus(-1.0, before.through(self))
    }

    fn step(self, up: Cell, down: Cell, left: Cell, right: Cell) -> Cell {
        let across = self.turned().outflow(left.turned(), right.turned());
        self.plus(-COURANT, self.outflow(up, down))
            .plus(-COURANT, across.turned())
    }
}

pub fn step(side: usize) -> skel::Result<Times> {
    let swell = |i: usize| {
        let (sin, cos) = (0.01 * i as f64).sin_cos();
        let (h, m, n) = (1.0 + 0.1 * sin, 0.05 * cos, 0.02 * sin);
        Cell { h, m, n }
    };
    let water = Matrix::from_vec((side, side), (0..side * side).map(swell).collect())?;
    let cells = water.as_slice()?;
    let step = kernel!(|w: Window2<Cell>| {
        w[(0, 0)].step(w[(-1, 0)], w[(1, 0)], w[(0, -1)], w[(0, 1)])
    });
    compare(
        Matrix::filled((side, side), Cell::default()),
        1e-12,
        |out| water.stencil((1, 1), Edge::Clamp, step).collect_into(out),
        |out| {
            let row = |r: usize| &cells[r.min(side - 1) * side..][..side];
            out.par_chunks_mut(side).enumerate().for_each(|(r, out)| {
                step_row([r.saturating_sub(1), r, r + 1].map(row), out);
            });
        },
        // SAFETY: both arrays have `side` squared cells, whose layout C++ shares.
        |out| unsafe { cpp::shallow_water(side, cells.as_ptr(), out.as_mut_ptr()) },
    )
}

fn step_row([above, level, below]: [&[Cell]; 3], out: &mut [Cell]) {
    let around = level.windows(3).zip(&above[1..]).zip(&below[1..]);
    for (out, ((level, &up), &down)) in out[1..].iter_mut().zip(around) {
        *out = level[1].step(up, down, level[0], level[2]);
    }
    let last = out.len() - 1;
    for [left, col, right] in [[0, 0, 1], [last - 1, last, last]] {
        out[col] = level[col].step(above[col], below[col], level[left], level[right]);
    }
}
