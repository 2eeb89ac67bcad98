//! Matrix products on all cores, beside ndarray and OpenBLAS. See docs/products.md.

mod blas;
#[path = "../targets/mod.rs"]
mod targets;
#[path = "../turns.rs"]
mod turns;

use std::error::Error;
use std::time::Duration;

use blas::{Blas, Scalar};
use ndarray::linalg::{general_mat_mul, general_mat_vec_mul};
use ndarray::{ArrayView2, ArrayViewMut2, Axis};
use num_complex::Complex32;
use rayon::prelude::*;
use skel::Multipliable;
use skel::prelude::*;
use targets::Target::AtLeast;
use turns::{quickest, take_turns};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROUNDS: usize = 7;
const TURN: Duration = Duration::from_millis(60);

/// The rows, the depth and the columns, and whether each factor is a transposed view.
#[derive(Clone, Copy)]
struct Shape([usize; 3], [bool; 2]);

type Case = (
    &'static str,
    fn(Shape, Option<&Blas>) -> Result<Times>,
    Shape,
);

/// The seconds of skel, of ndarray and of OpenBLAS, if that is installed.
type Times = Vec<f64>;

const PLAIN: [bool; 2] = [false; 2];
const REAL: fn(Shape, Option<&Blas>) -> Result<Times> = race::<f32, _>;

/// The least speeds that are wanted in the first case.
const TARGETS: [(&str, f64); 2] = [("ndarray", 1.0), ("OpenBLAS", 0.8)];

const CASES: &[Case] = &[
    ("f32", REAL, Shape([1024; 3], PLAIN)),
    ("f32", REAL, Shape([2048; 3], PLAIN)),
    ("f32", REAL, Shape([1000; 3], PLAIN)),
    ("f32", REAL, Shape([256; 3], PLAIN)),
    ("f32", REAL, Shape([64; 3], PLAIN)),
    ("f32", REAL, Shape([1024; 3], [true, false])),
    ("f32", REAL, Shape([1024; 3], [false, true])),
    ("f64", race::<f64, _>, Shape([1024; 3], PLAIN)),
    ("Complex32", race::<Complex32, _>, Shape([512; 3], PLAIN)),
    ("f32", REAL, Shape([4096, 4096, 1], PLAIN)),
    ("f32", REAL, Shape([4096, 4096, 1], [true, false])),
    ("f32", REAL, Shape([1, 4096, 4096], PLAIN)),
    ("f32", REAL, Shape([4096, 4096, 8], PLAIN)),
    ("f32", REAL, Shape([8, 4096, 4096], PLAIN)),
    ("f32", REAL, Shape([2048, 8, 2048], PLAIN)),
    ("f32", REAL, Shape([32, 65536, 32], PLAIN)),
    ("f32", REAL, Shape([1 << 20, 3, 3], PLAIN)),
];

/// A factor with this shape, or one whose transpose has it.
fn factor<T: Scalar>((rows, cols): (usize, usize), is_transposed: bool) -> Result<Matrix<T>> {
    let number = |i: usize| (i.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f32 / 16_777_216.0;
    let item = |i| T::new(number(2 * i + rows), number(2 * i + rows + 1) - 0.5);
    let shape = if is_transposed {
        (cols, rows)
    } else {
        (rows, cols)
    };
    Ok(Matrix::from_vec(
        shape,
        (0..rows * cols).map(item).collect(),
    )?)
}

fn array<T: Scalar>(matrix: &Matrix<T>, is_transposed: bool) -> Result<ArrayView2<'_, T>> {
    let array = ArrayView2::from_shape(matrix.shape(), matrix.as_slice()?)?;
    Ok(if is_transposed {
        array.reversed_axes()
    } else {
        array
    })
}

/// ndarray has one thread, so each of rayon's gets a band of the longer side, unless the product is
/// too small for that to pay.
fn with_ndarray<T: Scalar>(
    a: ArrayView2<'_, T>,
    b: ArrayView2<'_, T>,
    mut c: ArrayViewMut2<'_, T>,
) {
    if c.ncols() > c.nrows() {
        return with_ndarray(b.t(), a.t(), c.reversed_axes());
    }
    let multiply = |(a, mut c): (ArrayView2<'_, T>, ArrayViewMut2<'_, T>)| match c.ncols() {
        1 if a.is_standard_layout() => {
            general_mat_vec_mul(T::one(), &a, &b.column(0), T::zero(), &mut c.column_mut(0));
        }
        _ => general_mat_mul(T::one(), &a, &b, T::zero(), &mut c),
    };
    if c.len() * a.ncols() < 1 << 20 {
        return multiply((a, c));
    }
    let band = c.nrows().div_ceil(rayon::current_num_threads());
    let bands = (a.axis_chunks_iter(Axis(0), band)).zip(c.axis_chunks_iter_mut(Axis(0), band));
    Vec::from_iter(bands).into_par_iter().for_each(multiply);
}

/// Checks the peers' results against skel's, and then times all.
fn race<T: Scalar + Multipliable<P>, P>(shape: Shape, blas: Option<&Blas>) -> Result<Times> {
    let Shape([rows, depth, cols], [left_turns, right_turns]) = shape;
    let (a, b) = (
        factor::<T>((rows, depth), left_turns)?,
        factor::<T>((depth, cols), right_turns)?,
    );
    let axes = |is_transposed| if is_transposed { (1, 0) } else { (0, 1) };
    let product = a
        .permute(axes(left_turns))
        .matmul(b.permute(axes(right_turns)));
    let (mut ours, arrays) = (
        product.collect()?,
        (array(&a, left_turns)?, array(&b, right_turns)?),
    );
    let mut theirs = [(); 2].map(|()| vec![T::zero(); rows * cols]);
    let [of_ndarray, of_blas] = &mut theirs;
    let mut calls: Vec<Box<dyn FnMut() -> Result<()>>> = vec![
        Box::new(|| Ok(product.collect_into(&mut ours)?)),
        Box::new(|| {
            let c = ArrayViewMut2::from_shape((rows, cols), of_ndarray)?;
            with_ndarray(arrays.0, arrays.1, c);
            Ok(())
        }),
    ];
    if let Some(blas) = blas {
        calls.push(Box::new(|| {
            blas.multiply(shape, [a.as_slice()?, b.as_slice()?], of_blas)
        }));
    }
    calls.iter_mut().try_for_each(|call| call())?;
    let rounds = if turns::is_wanted() { ROUNDS } else { 0 };
    let mut timed = Vec::from_iter(
        calls
            .into_iter()
            .map(|mut call| move || quickest(TURN, &mut call)),
    );
    let times = take_turns(rounds, &mut timed)?;
    drop(timed);
    for theirs in &theirs[..times.len() - 1] {
        let pairs = ours.as_slice()?.iter().zip(theirs);
        let error = pairs
            .map(|(&x, &y)| (x - y).norm() / x.norm().max(1.0))
            .fold(0.0, f64::max);
        if error > 1e-3 || theirs.iter().any(|y| y.norm().is_nan()) {
            return Err(format!("a peer's result differs from skel's by {error:e}").into());
        }
    }
    Ok(Vec::from_iter(
        times
            .into_iter()
            .map(|turns| turns.into_iter().fold(f64::NAN, f64::min)),
    ))
}

fn main() -> Result<()> {
    let (backend, blas) = ("rayon".parse::<Backend>()?, Blas::load());
    let wanted = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    println!("skel: {}", backend.description());
    match &blas {
        Ok(blas) => println!("{}\n", blas.description()?),
        Err(error) => println!("OpenBLAS is left out: {error}\n"),
    }
    println!("| Items | Rows × depth × columns | skel, ms | Against ndarray | Against OpenBLAS |");
    println!("|---|---|--:|--:|--:|");
    let mut first = Times::new();
    for (case, &(items, race, Shape(mut lens, transposed))) in CASES.iter().enumerate() {
        let view = match transposed {
            [true, _] => ", left transposed",
            [_, true] => ", right transposed",
            _ => "",
        };
        let name = format!("`{items}` | {} × {} × {}{view}", lens[0], lens[1], lens[2]);
        if !wanted.iter().all(|word| name.contains(word)) {
            continue;
        }
        if !turns::is_wanted() {
            lens = lens.map(|len| len.min(70));
        }
        let times = backend.install(|| race(Shape(lens, transposed), blas.as_ref().ok()))?;
        let speed = |peer| {
            times
                .get(peer)
                .map_or("–".into(), |it| format!("{:.2}×", it / times[0]))
        };
        match turns::is_wanted() {
            true => println!(
                "| {name} | {:.3} | {} | {} |",
                1e3 * times[0],
                speed(1),
                speed(2)
            ),
            false => println!("| {name} | results agree at a small size | – | – |"),
        }
        if case == 0 && turns::is_wanted() {
            first = times;
        }
    }
    if let [ours, peers @ ..] = &first[..] {
        targets::begin();
        for ((peer, least), theirs) in TARGETS.into_iter().zip(peers) {
            let name = format!("The first row, against {peer}");
            targets::figure(&name, theirs / ours, "×", AtLeast(least));
        }
    }
    Ok(())
}
