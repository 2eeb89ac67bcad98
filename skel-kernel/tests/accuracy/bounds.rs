//! The promised error bounds. The ignored tests measure the figures of `docs/math.md`.

use std::array::from_fn;
use std::f64::consts::FRAC_PI_2;
use std::{env, thread};

use crate::functions::{FUNCTIONS, Function, is_special};
use crate::reference::nearest_to_axes;
use crate::sampler::{Format, Sampler};
use crate::ulps;

/// A fixed number of threads, so that every machine draws the same sample.
const PARTS: u64 = 8;
const BLOCK: usize = 512;

/// The greatest error of a function over some arguments.
struct Worst {
    function: &'static Function,
    format: Format,
    error: f64,
    arguments: (f64, f64),
}

impl Worst {
    fn over(
        function: &'static Function,
        format: Format,
        arguments: impl Iterator<Item = (f64, f64)>,
    ) -> Worst {
        let (error, arguments) = arguments
            .map(|(x, y)| (function.error(format, x, y), (x, y)))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap();
        Worst {
            function,
            format,
            error,
            arguments,
        }
    }

    fn of_sample(function: &'static Function, format: Format, count: usize) -> Worst {
        Worst::in_parts(|part| {
            let mut sampler = Sampler::new(format, part);
            let arguments = (0..count / PARTS as usize).map(|_| (function.sample)(&mut sampler));
            Worst::over(function, format, arguments)
        })
    }

    fn in_parts(measure: impl Fn(u64) -> Worst + Sync) -> Worst {
        thread::scope(|scope| {
            let measure = &measure;
            let threads: Vec<_> = (0..PARTS)
                .map(|part| scope.spawn(move || measure(part)))
                .collect();
            let parts = threads.into_iter().map(|thread| thread.join().unwrap());
            parts.max_by(|a, b| a.error.total_cmp(&b.error)).unwrap()
        })
    }
}

/// The argument of the greatest error in a block of consecutive `f32`s, and in their negatives.
fn worst_in_block(function: &Function, block: u32) -> [f32; 2] {
    let exact = |x: f32| (function.std)(x.into(), 1.0);
    let peak = function.peak() as f32;
    let worst = |arguments: [f32; BLOCK], expected: [f64; BLOCK]| {
        let mut results = arguments;
        (function.single_each)(&mut results);
        let errors: [f64; BLOCK] = from_fn(|i| {
            let error = ulps::single(results[i], expected[i]);
            if results[i].abs() > peak {
                f64::INFINITY
            } else {
                error
            }
        });
        // Errors are not negative, so their bits are in order.
        let greatest = errors.iter().map(|error| error.to_bits()).max();
        arguments[errors
            .iter()
            .position(|error| Some(error.to_bits()) == greatest)
            .unwrap()]
    };
    let positives = from_fn(|i| f32::from_bits(block * BLOCK as u32 + i as u32));
    let negatives = positives.map(|x| -x);
    let expected = positives.map(exact);
    let mirrored = match function.parity() {
        Some(parity) => expected.map(|y| parity * y),
        None => negatives.map(exact),
    };
    [worst(positives, expected), worst(negatives, mirrored)]
}

/// The functions that the variable `FUNCTIONS` names, with spaces between them, or else all.
fn chosen() -> impl Iterator<Item = &'static Function> {
    let Ok(names) = env::var("FUNCTIONS") else {
        return Vec::from_iter(&FUNCTIONS).into_iter();
    };
    let find = |name| FUNCTIONS.iter().find(|f| f.name == name).expect(name);
    Vec::from_iter(names.split_whitespace().map(find)).into_iter()
}

/// Prints every result, then fails if any is over its bound.
fn assert_within_bounds(results: impl Iterator<Item = Worst>) {
    let mut over = Vec::new();
    for Worst {
        function,
        format,
        error,
        arguments,
    } in results
    {
        println!(
            "{format:?} {:6} {error:.4} ULP at {arguments:?}",
            function.name
        );
        if error > function.bound {
            over.push((format, function.name));
        }
    }
    assert!(over.is_empty(), "over the bound: {over:?}");
}

#[test]
fn f32_sample() {
    assert_within_bounds(
        FUNCTIONS
            .iter()
            .map(|f| Worst::of_sample(f, Format::F32, 100_000)),
    );
}

#[test]
fn f64_sample() {
    assert_within_bounds(
        FUNCTIONS
            .iter()
            .map(|f| Worst::of_sample(f, Format::F64, 10_000)),
    );
}

/// In each binade, the floats nearest to a multiple of π/2 lose the most bits in reduction.
#[test]
fn angles_nearest_to_an_axis() {
    let circular = FUNCTIONS
        .iter()
        .filter(|f| matches!(f.name, "sin" | "cos" | "tan"));
    assert_within_bounds(circular.flat_map(|function| {
        [Format::F32, Format::F64].map(|format| {
            let first = (1..500).map(|n| f64::from(n) * FRAC_PI_2);
            let angles = first.chain(nearest_to_axes(format));
            Worst::over(function, format, angles.map(|x| (x, 1.0)))
        })
    }));
}

/// Keeps the `f64` reference honest, by an implementation that shares nothing with it.
#[test]
fn the_reference_agrees_with_std() {
    for function in &FUNCTIONS {
        let mut sampler = Sampler::new(Format::F64, 0);
        for _ in 0..500 {
            let (x, y) = (function.sample)(&mut sampler);
            let expected = (function.std)(x, y);
            if !(is_special(x) || is_special(y) || expected.is_nan()) {
                let error = ulps::double(expected, (function.exact)(x, y));
                assert!(error < 3.0, "{}({x:e}, {y:e}): {error}", function.name);
            }
        }
    }
}

#[test]
#[ignore = "takes minutes in a release build"]
fn every_f32() {
    let unary = chosen().filter(|f| f.unary);
    assert_within_bounds(unary.map(|function| {
        Worst::in_parts(|part| {
            let blocks = (0..(1 << 31) / BLOCK as u32)
                .skip(part as usize)
                .step_by(PARTS as usize);
            let suspects = blocks.flat_map(|block| worst_in_block(function, block));
            Worst::over(function, Format::F32, suspects.map(|x| (x.into(), 1.0)))
        })
    }));
}

#[test]
#[ignore = "takes minutes in a release build"]
fn dense_sample() {
    let binary = chosen().filter(|f| !f.unary);
    let single = binary.map(|f| Worst::of_sample(f, Format::F32, 200_000_000));
    let double = chosen().map(|f| Worst::of_sample(f, Format::F64, 10_000_000));
    assert_within_bounds(single.chain(double));
}
