//! Kernels as Rust programmers first write them. Each must equal the same closure without `kernel!`.

#![allow(
    clippy::manual_is_multiple_of,
    clippy::unnecessary_fold,
    reason = "kernels must take these forms too"
)]
use skel::prelude::*;

macro_rules! same {
    ($items:expr, $($closure:tt)*) => {{
        let items = $items;
        let got = view(&items).map(kernel!($($closure)*)).collect_vec().unwrap();
        assert_eq!(got, items.into_iter().map($($closure)*).collect::<Vec<_>>());
    }};
}

#[test]
fn iterators_and_closures() {
    let (centres, taps) = (vec![[0.0_f32, 0.0], [5.0, 5.0]], vec![1.0_f32, 2.0, 3.0]);
    same!([[1.0, 1.0], [4.0, 6.0]], |p: [f32; 2]| {
        let distance = |c: &[f32; 2]| {
            c.iter()
                .zip(&p)
                .map(|(a, b)| (a - b) * (a - b))
                .sum::<f32>()
        };
        centres
            .iter()
            .map(distance)
            .enumerate()
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap()
            .0
    });
    same!([0, 7, 12], |n: u32| (1..=n)
        .filter(|d| n % d == 0)
        .fold(0, |sum, d| sum + d));
    same!([1.0, 2.5], |x: f32| {
        let mut sum = 0.0;
        for tap in &taps {
            sum += tap * x;
        }
        (
            sum,
            taps.iter().position(|&tap| tap > x),
            taps.windows(2).all(|w| w[0] + x > w[1]),
        )
    });
    same!([1, 2], |x: usize| std::array::from_fn::<_, 4, _>(|k| k * x)
        .map(|y| y + 1));
    same!([0, 1], |from: usize| {
        let span = from..from + 2;
        (
            span.contains(&2),
            taps[span].iter().copied().fold(0.0, f32::max),
        )
    });
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Element)]
enum Cell {
    Wall,
    Fluid(f32),
    Inlet { speed: f32, open: bool },
}

#[kernel_fn]
fn root(b: f32, c: f32) -> Option<f32> {
    let d = Some(b * b - c).filter(|&d| d >= 0.0)?;
    Some(-b - d.sqrt())
}

#[test]
fn options_and_enums_with_data() {
    same!([3.0, 0.5], |b: f32| root(b, 1.0).map_or(0.0, |t| t * 2.0));
    same!([Some(1.5), None], |x: Option<f64>| x.unwrap_or(0.0));
    same!([-1, 7, 300], |x: i32| (
        u8::try_from(x).ok(),
        (x as u32).checked_sub(8)
    ));
    same!(
        [
            Cell::Wall,
            Cell::Fluid(2.0),
            Cell::Inlet {
                speed: 1.0,
                open: true
            }
        ],
        |cell: Cell| match cell {
            Cell::Inlet { speed, open: true } => Cell::Fluid(speed),
            other if other > Cell::Wall => Cell::Wall,
            other => other,
        }
    );
}

#[test]
fn methods_of_std() {
    same!([[3, 1, 2]], |mut v: [u8; 3]| {
        v.sort_unstable();
        v.swap(0, 2);
        (
            v,
            v.get(3).copied(),
            v.contains(&2),
            i16::from_le_bytes([v[0], v[1]]),
        )
    });
    same!(['a', '7'], |c: char| (
        c.is_ascii_alphabetic(),
        c.to_ascii_uppercase(),
        c as u32
    ));
    same!([5, u64::MAX], |x: u64| (
        x.ilog2(),
        x.isqrt(),
        ((x as u128 * 3) >> 64) as u64
    ));
    same!([(1, 2)], |(mut a, mut b): (u8, u8)| {
        debug_assert!(a < b, "{a} is not below {b}");
        std::mem::swap(&mut a, &mut b);
        let wide: f32 = a.into();
        (wide, a.cmp(&b))
    });
}

#[kernel_fn]
trait Model: Element {
    fn slope(&self, y: f64) -> f64;
    fn euler(&self, y: f64, h: f64) -> f64 {
        y + h * self.slope(y)
    }
}

#[derive(Clone, Copy, Element)]
struct Decay(f64);

#[kernel_fn]
impl Model for Decay {
    fn slope(&self, y: f64) -> f64 {
        -self.0 * y
    }
}

fn step<M: Model>(model: M, y: &mut Vector<f64>) -> skel::Result<()> {
    y.update(kernel!(|y: f64| model.euler(y, 0.5)))
}

fn twice(f: impl Kernel<f64, Output = f64>, y: &mut Vector<f64>) -> skel::Result<()> {
    y.update(kernel!(|y: f64| f(f(y))))
}

#[kernel_fn]
fn square(x: f64) -> f64 {
    x * x
}

/// A struct that holds tables is no element, but a kernel may capture it and call its methods.
#[derive(Capture)]
struct Curve {
    knots: Vector<f64>,
    gain: f64,
}

#[kernel_fn]
impl Curve {
    fn at(&self, x: f64) -> f64 {
        self.gain * self.knots[x as usize]
    }
}

#[kernel_fn]
fn corner(m: &Matrix<f64>) -> f64 {
    m[(0, 0)]
}

#[test]
fn abstraction() -> skel::Result<()> {
    let mut y = Vector::from([4.0, 2.0]);
    step(Decay(1.0), &mut y)?;
    twice(kernel!(|y: f64| y + 0.5), &mut y)?;
    assert_eq!(y.map(kernel!(square)).reduce(0.0, kernel!(f64::max))?, 9.0);

    let curve = Curve {
        knots: Vector::from([0.0, 0.0, 1.0, 5.0]),
        gain: 2.0,
    };
    let m = Matrix::filled((1, 1), 0.5);
    assert_eq!(
        y.map(kernel!(|y: f64| curve.at(y) + corner(&m)))
            .collect_vec()?,
        [10.5, 2.5]
    );
    Ok(())
}
