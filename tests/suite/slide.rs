//! Sliding windows, against a plain loop over each window.

use skel::ErrorKind;
use skel::prelude::*;

use crate::folds::{addition, cols_of, lengths, odd_groups, rows_of, shapes, words};
use crate::support::{assert_error, assert_same_bits, floats, is_small};

fn edges<T>(constant: T) -> [Edge<T>; 6] {
    use Edge::*;
    [Clamp, Wrap, Mirror, Reflect, Constant(constant), Valid]
}

/// The line with `radius` items beyond each end, unless its edge is `Valid`.
fn padded<T: Copy>(line: &[T], radius: usize, edge: Edge<T>) -> Vec<T> {
    let (len, back) = (line.len() as isize, line.iter().rev().copied());
    let period: Vec<_> = match edge {
        Edge::Mirror => [
            line.to_vec(),
            back.skip(1).take(line.len().saturating_sub(2)).collect(),
        ]
        .concat(),
        Edge::Reflect => [line.to_vec(), back.collect()].concat(),
        _ => line.to_vec(),
    };
    let item = |i: isize| match edge {
        Edge::Constant(constant) if !(0..len).contains(&i) => constant,
        Edge::Clamp => line[i.clamp(0, len - 1) as usize],
        _ => period[i.rem_euclid(period.len() as isize) as usize],
    };
    let reach = if matches!(edge, Edge::Valid) || len == 0 {
        0
    } else {
        radius as isize
    };
    (-reach..len + reach).map(item).collect()
}

/// The window's items as digits, the oldest first. So their order shows.
fn hash(window: &[u32]) -> u64 {
    let push = |hash: u64, &x| hash.wrapping_mul(31).wrapping_add(u64::from(x));
    window.iter().fold(0, push)
}

fn push() -> impl Kernel<(u64, u32), Output = u64> {
    kernel!(|hash: u64, x: u32| hash.wrapping_mul(31).wrapping_add(x as u64))
}

fn pop(radius: usize) -> impl Kernel<(u64, u32), Output = u64> {
    let oldest = 31_u64.wrapping_pow(2 * radius as u32);
    kernel!(move |hash: u64, x: u32| hash.wrapping_sub(oldest.wrapping_mul(x as u64)))
}

fn hashes(line: &[u32], radius: usize, edge: Edge<u32>) -> Vec<u64> {
    padded(line, radius, edge)
        .windows(2 * radius + 1)
        .map(hash)
        .collect()
}

/// Each edge and each radius in turn, as all pairs for every shape would take long.
fn settings<T: Copy>(case: usize, constant: T) -> [(usize, Edge<T>); 2] {
    let radii = [0, 1, 7, 2, if is_small() { 9 } else { 20 }];
    [0, 3].map(|shift| {
        (
            radii[(case + shift) % 5],
            edges(constant)[(case + shift) % 6],
        )
    })
}

fn slide_shapes() -> Vec<(usize, usize)> {
    match is_small() {
        true => shapes(&[0, 1, 5], &[1, 17, 273], 40),
        false => shapes(
            &[0, 1, 2, 5, 16, 19],
            &[0, 1, 3, 15, 40, 64, 65, 272, 273, 700, 4200],
            40,
        ),
    }
}

/// Checks a slide along rows and one down columns, given what each line should become.
fn check_lines<T: Element, U: Element + PartialEq + std::fmt::Debug>(
    input: &Matrix<T>,
    [across, down]: [Matrix<U>; 2],
    expected: impl Fn(&[T]) -> Vec<U>,
    what: impl std::fmt::Debug,
) -> skel::Result<()> {
    let (items, shape) = (input.as_slice()?, input.shape());
    let all = |lines: Vec<Vec<T>>| lines.iter().map(|line| expected(line)).collect::<Vec<_>>();
    let rows = rows_of(across.as_slice()?, across.shape());
    assert!(
        rows == all(rows_of(items, shape)),
        "rows of {shape:?}, {what:?}"
    );
    let cols = cols_of(down.as_slice()?, down.shape());
    assert!(
        cols == all(cols_of(items, shape)),
        "columns of {shape:?}, {what:?}"
    );
    Ok(())
}

#[test]
fn a_window_slides_over_a_vector() -> skel::Result<()> {
    for (case, len) in lengths(41)
        .into_iter()
        .filter(|&len| len < 10_000)
        .enumerate()
    {
        let x = Vector::from(words(len, 42));
        for (radius, edge) in settings(case, 77) {
            let actual = x.slide(radius, edge, 0, push(), pop(radius)).collect()?;
            let expected = hashes(x.as_slice()?, radius, edge);
            assert!(actual.as_slice()? == expected, "{len}, {radius}, {edge:?}");
        }
    }
    Ok(())
}

fn check_hashes(shape: (usize, usize), radius: usize, edge: Edge<u32>) -> skel::Result<()> {
    let m = Matrix::from_vec(shape, words(shape.0 * shape.1, 43))?;
    let across = m
        .slide_rows(radius, edge, 0, push(), pop(radius))
        .collect()?;
    let down = m
        .slide_cols(radius, edge, 0, push(), pop(radius))
        .collect()?;
    check_lines(
        &m,
        [across, down],
        |line| hashes(line, radius, edge),
        (radius, edge),
    )
}

#[test]
fn a_window_slides_along_either_axis() -> skel::Result<()> {
    for (case, shape) in slide_shapes().into_iter().enumerate() {
        for (radius, edge) in settings(case, 77) {
            check_hashes(shape, radius, edge)?;
        }
    }
    Ok(())
}

#[test]
fn a_radius_may_exceed_the_lines() -> skel::Result<()> {
    for shape in [(1, 17), (2, 5), (3, 16), (17, 7)] {
        for edge in edges(77) {
            check_hashes(shape, 19, edge)?;
        }
    }
    Ok(())
}

/// The steps of docs/reductions.md, for a small matrix.
fn slid(line: &[f64], radius: usize, edge: Edge<f64>) -> Vec<f64> {
    let (items, width) = (padded(line, radius, edge), 2 * radius + 1);
    let (segment, mut total) = (odd_groups((8 * width).max(256)), 0.0);
    let step = |(i, window): (usize, &[f64])| {
        total = match i % segment {
            0 => window.iter().fold(0.25, |total, x| total + x),
            _ => total - items[i - 1] + window[width - 1],
        };
        total
    };
    items.windows(width).enumerate().map(step).collect()
}

#[test]
fn floats_take_the_documented_steps() -> skel::Result<()> {
    let (add, remove) = (
        kernel!(|a: f64, x: f64| a + x),
        kernel!(|a: f64, x: f64| a - x),
    );
    for (case, shape) in slide_shapes().into_iter().enumerate() {
        let thirds = floats(shape.0 * shape.1, 44)
            .into_iter()
            .map(|x| f64::from(x) / 3.0);
        let m = Matrix::from_vec(shape, thirds.collect())?;
        let [(radius, edge), _] = settings(case, 0.1);
        let across = m.slide_rows(radius, edge, 0.25, add, remove).collect()?;
        let down = m.slide_cols(radius, edge, 0.25, add, remove).collect()?;
        check_lines(
            &m,
            [across, down],
            |line| slid(line, radius, edge),
            (radius, edge),
        )?;
    }
    Ok(())
}

#[test]
fn a_large_input_has_longer_segments() -> skel::Result<()> {
    if is_small() {
        return Ok(());
    }
    // A window that removes nothing counts the steps since it started afresh.
    let (count, keep) = (kernel!(|n: u16, _x: u8| n + 1), kernel!(|n: u16, _x: u8| n));
    let x = Vector::filled(8192 * 280, 0);
    let counts = x.slide(0, Edge::Clamp, 0, count, keep).collect()?;
    let expected = (1..=odd_groups(280) as u16).cycle().take(x.len());
    assert!(counts.as_slice()?.iter().copied().eq(expected));
    Ok(())
}

#[test]
fn two_slides_make_a_box_filter() -> skel::Result<()> {
    let image = generate(
        (21, 34),
        kernel!(|row: usize, col: usize| (row * col % 7) as f32),
    );
    let subtract = kernel!(|a: f32, x: f32| a - x);
    let whole_box = kernel!(|w: Window2<f32>| {
        let mut sum = 0.0;
        for down in -5..=5 {
            for right in -5..=5 {
                sum += w[(down, right)];
            }
        }
        sum
    });
    let slid = (image.slide_rows(5, Edge::Mirror, 0.0, addition(), subtract)).slide_cols(
        5,
        Edge::Mirror,
        0.0,
        addition(),
        subtract,
    );
    let expected = image.stencil((5, 5), Edge::Mirror, whole_box).collect()?;
    assert_same_bits(slid.collect()?.as_slice()?, expected.as_slice()?, "the box");
    Ok(())
}

#[test]
fn faults_and_a_huge_radius_are_errors() {
    let (x, divide) = (
        Vector::from(vec![1, 1, 0, 1]),
        kernel!(|a: u32, x: u32| a / x),
    );
    let slide = |radius| {
        x.slide(radius, Edge::Clamp, 1, divide, divide)
            .collect()?
            .into_vec()
    };
    assert_error(slide(1), ErrorKind::Fault, &["division by zero"]);
    assert_error(
        slide(usize::MAX),
        ErrorKind::Shape,
        &["18446744073709551615", "limit"],
    );
}

#[test]
fn an_empty_matrix_may_have_lines_of_any_length() -> skel::Result<()> {
    let empty = Matrix::<f32>::from_vec((0, usize::MAX), vec![])?;
    let slid = empty.slide_rows(1 << 60, Edge::Clamp, 0.0, addition(), addition());
    assert_eq!(slid.collect()?.shape(), empty.shape());
    Ok(())
}
