//! The inputs, and the comparison of a group of kernels with plain Rust.

use skel::prelude::*;
use skel::random::Rng;

use crate::fixtures::{Input, Mode, Nest, Pair, Shared};

pub const TABLE: [i32; 6] = [3, -1, 0, i32::MAX, 18, -77];

/// Mostly small, so that comparisons go both ways.
fn integer(rng: &mut Rng) -> i64 {
    match rng.next_u32() % 8 {
        0 => rng.next_u64() as i64,
        1 => [i64::MIN, i64::MAX, i32::MIN.into(), i32::MAX.into()][rng.next_u32() as usize % 4],
        _ => i64::from(rng.next_u32() % 24) - 8,
    }
}

fn float(rng: &mut Rng) -> f32 {
    match rng.next_u32() % 8 {
        0 => [f32::NAN, f32::INFINITY, -0.0, 1e-40, -3e9][rng.next_u32() as usize % 5],
        1 => integer(rng) as f32,
        _ => rng.uniform_f32() * 24.0 - 8.0,
    }
}

fn input(stream: u64) -> Input {
    let rng = &mut Rng::new(1, stream);
    let nest = Nest {
        mode: [Mode::Off, Mode::Low, Mode::High][rng.next_u32() as usize % 3],
        weights: [float(rng), float(rng)],
        pair: Pair {
            tag: integer(rng) as u8,
            value: integer(rng),
        },
    };
    (nest, float(rng), integer(rng) as i32)
}

/// Groups of lanes that all differ, that are all alike and that have two kinds, and a tail.
pub fn inputs() -> Vec<Input> {
    let streams = (0..96)
        .chain((0..64).map(|at| at / 16))
        .chain((0..67).map(|at| at / 16 + at % 2));
    streams.map(input).collect()
}

/// Each kernel runs with each of these.
pub fn captures() -> [Shared; 3] {
    [(100, 2), (101, 7), (102, 0)].map(|(stream, count)| {
        let (nest, gain, _) = input(stream);
        Shared { nest, gain, count }
    })
}

/// The item of zipped kernels.
pub trait Traces: Element {
    fn list(self) -> Vec<u64>;
}

impl Traces for u64 {
    fn list(self) -> Vec<u64> {
        vec![self]
    }
}

impl<T: Traces> Traces for (T, u64) {
    fn list(self) -> Vec<u64> {
        [self.0.list(), vec![self.1]].concat()
    }
}

/// A kernel's name, and the same closure as plain Rust.
pub type Plain<'a> = (&'a str, &'a dyn Fn(Input) -> u64);

pub fn check<T: Traces>(run: impl Fn() -> skel::Result<Vec<T>>, plain: &[Plain<'_>]) {
    let backends = Backend::available();
    let names: Vec<_> = backends.iter().map(Backend::to_string).collect();
    for needed in std::env::var("SKEL_TEST_BACKENDS")
        .unwrap_or_default()
        .split_terminator(',')
    {
        assert!(
            needed.parse::<Backend>().is_ok(),
            "{needed} is not among {names:?}"
        );
    }
    let (inputs, mut differences) = (inputs(), Vec::new());
    let results = |(_, plain): &Plain<'_>| Vec::from_iter(inputs.iter().copied().map(plain));
    let expected = Vec::from_iter(plain.iter().map(results));
    for backend in backends {
        let items = backend
            .install(&run)
            .unwrap_or_else(|error| panic!("on {backend}: {error}"));
        let items = Vec::from_iter(items.into_iter().map(T::list));
        assert_eq!(items.len(), inputs.len());
        for (number, (name, _)) in plain.iter().enumerate() {
            if let Some(at) =
                (0..inputs.len()).find(|&at| items[at][number] != expected[number][at])
            {
                differences.push(format!("{name} on {backend}, item {at}: {:?}", inputs[at]));
            }
        }
    }
    assert!(
        differences.is_empty(),
        "these kernels of {}/kernels.rs differ from plain Rust:\n{}",
        env!("OUT_DIR"),
        differences.join("\n")
    );
}

/// Runs the kernels of these modules as one chain, and so as one device program.
macro_rules! compare {
    ($first:ident $(, $rest:ident)*) => {{
        use crate::compare::{TABLE, captures, check, inputs};
        let items = Vector::from(inputs());
        for shared in captures() {
            let run = || {
                items
                    .map($first::kernel(shared, &TABLE))
                    $(.zip(items.map($rest::kernel(shared, &TABLE))))*
                    .collect()?
                    .into_vec()
            };
            check(run, &[
                (stringify!($first), &$first::plain(shared, &TABLE)),
                $((stringify!($rest), &$rest::plain(shared, &TABLE)),)*
            ]);
        }
    }};
}
pub(crate) use compare;
