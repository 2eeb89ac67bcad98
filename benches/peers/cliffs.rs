//! The second table: plain calls that are easily slow, each beside a yardstick in the same run.

use Yardstick::{Memcpy, Rayon, ScalarCode};

use crate::compare::{Row, visit};
use crate::race::race_all;
use crate::{
    bytes, copy, diffusion, filters, gathers, motion, orders, particles, reductions, report, scalar,
};

const ITEMS: usize = 1 << 24;

#[derive(Clone, Copy)]
enum Yardstick {
    /// The same call with lanes off, on as many threads.
    ScalarCode,
    /// A copy of the input, whose items have so many bytes.
    Memcpy(usize),
    Rayon,
}

pub struct Cliff {
    name: &'static str,
    /// Its size is a number of items.
    pub row: Row,
    is_scalar: bool,
    /// Each has the most that skel's time may be, in multiples of its own.
    limits: &'static [(Yardstick, f64)],
}

const fn cliff(name: &'static str, row: Row, limits: &'static [(Yardstick, f64)]) -> Cliff {
    Cliff {
        name,
        row,
        is_scalar: false,
        limits,
    }
}

#[rustfmt::skip]
pub const ALL: [Cliff; 11] = [
    cliff("`[u8; 3]` to grey", bytes::grey, &[(ScalarCode, 1.3), (Memcpy(3), 1.3)]),
    cliff("`update` of structs of 7 floats", particles::fall, &[(ScalarCode, 1.3), (Memcpy(28), 1.3)]),
    cliff("Sparse rows of 32", gathers::sparse, &[(ScalarCode, 1.3)]),
    cliff("`normal_f32`, one from each stream", |n| motion::walks_of(n, 1), &[(ScalarCode, 0.5)]),
    cliff("`normal_f32`, 256 from each stream", |n| motion::walks(n / 256), &[(ScalarCode, 0.5)]),
    cliff("Transpose", |n| orders::transpose(n.isqrt()), &[(Memcpy(4), 4.0)]),
    cliff("Argmax by `enumerate().reduce`", reductions::argmax, &[(Memcpy(4), 1.2)]),
    cliff("`filter` of half", filters::keep, &[(Memcpy(4), 2.0)]),
    cliff("`filter.map.sum`", filters::sum_of_squares, &[(Rayon, 1.0)]),
    cliff("Five-point stencil in scalar code", |n| diffusion::five_point(n.isqrt()), &[(Memcpy(4), 3.0)]).in_scalar_code(),
    cliff("Sums of rows of 64", reductions::sum_rows, &[(Memcpy(4), 1.0)]),
];

impl Cliff {
    const fn in_scalar_code(mut self) -> Self {
        self.is_scalar = true;
        self
    }
}

/// The seconds of skel, and then of each yardstick.
fn measure(index: usize, items: usize) -> skel::Result<Vec<f64>> {
    let Cliff {
        row,
        is_scalar,
        limits,
        ..
    } = ALL[index];
    visit(row, items, move |lanes, rayon| {
        let scalar = || scalar::contender(index, items);
        let mut contenders = vec![if is_scalar { scalar() } else { lanes }];
        let mut rayon = Some(rayon);
        contenders.extend(limits.iter().map(|(yardstick, _)| match yardstick {
            ScalarCode => scalar(),
            Memcpy(bytes) => copy::contender(bytes * items),
            Rayon => rayon.take().expect("rayon is named once"),
        }));
        race_all(&mut contenders)
    })
}

pub fn check() -> skel::Result<()> {
    (0..ALL.len()).try_for_each(|index| measure(index, 1024).map(drop))
}

pub fn table(wanted: &impl Fn(&str) -> bool) -> skel::Result<()> {
    let is_wanted = |(_, cliff): &(_, &Cliff)| wanted(&format!("Cliffs: {}", cliff.name));
    for (place, (index, cliff)) in ALL.iter().enumerate().filter(is_wanted).enumerate() {
        if place == 0 {
            report::begin_cliffs();
        }
        let seconds = measure(index, ITEMS)?;
        for (&(yardstick, limit), &theirs) in cliff.limits.iter().zip(&seconds[1..]) {
            let yardstick = match yardstick {
                ScalarCode => "Scalar code",
                Memcpy(_) => "A copy",
                Rayon => "Rayon",
            };
            report::cliff(cliff.name, seconds[0], yardstick, theirs, limit);
        }
    }
    Ok(())
}
