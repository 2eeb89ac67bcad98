//! Traits, kernels that call kernels, and containers behind references.

use std::ops::Index;

use num_traits::Float;
use skel::prelude::*;

use super::{agree, numbers, run};

#[kernel_fn]
trait Source<T: Float> {
    const OFFSET: i32;

    fn start(level: T) -> Self;
    fn level(&self) -> T;
    fn feed(&mut self, samples: &[T]);

    fn doubled(self) -> T {
        self.level() + self.level()
    }

    fn log(&mut self, sample: T) -> T {
        self.feed(&[sample, T::from(Self::OFFSET).unwrap()]);
        self.doubled()
    }
}

#[derive(Clone, Copy, Element)]
struct Total<T>(T);

#[derive(Clone, Copy, Element)]
enum Peak {
    Silent,
    At(f32),
}

#[kernel_fn]
impl<T: Float + Element> Source<T> for Total<T> {
    const OFFSET: i32 = 1;

    fn start(level: T) -> Self {
        Self(level)
    }

    fn level(&self) -> T {
        self.0
    }

    fn feed(&mut self, samples: &[T]) {
        self.0 = samples.iter().fold(self.0, |sum, &sample| sum + sample);
    }
}

#[kernel_fn]
impl Source<f32> for Peak {
    const OFFSET: i32 = 4;

    fn start(_: f32) -> Self {
        Self::Silent
    }

    fn level(&self) -> f32 {
        if let Self::At(level) = self {
            *level
        } else {
            -1.0
        }
    }

    fn feed(&mut self, samples: &[f32]) {
        *self = Self::At(samples.iter().copied().fold(self.level(), f32::max));
    }

    fn doubled(self) -> f32 {
        100.0 * self.level()
    }
}

#[kernel_fn]
fn loudest(sources: &[impl Source<f32>]) -> f32 {
    sources
        .iter()
        .map(|source| source.level())
        .fold(0.0, f32::max)
}

fn through<S: Source<f32>>() {
    agree!(numbers(), |x: i32| {
        let mut source = S::start(0.5);
        let before = source.level();
        (
            before,
            source.log(x as f32),
            loudest(&[source, S::start(3.0)]),
        )
    });
}

#[test]
fn generic_code_calls_a_traits_methods() {
    through::<Total<f32>>();
    through::<Peak>();
    let logged = run(
        &[2.0, 9.0],
        kernel!(|x: f32| [Total(x).log(1.0), Peak::start(0.0).log(x)]),
    );
    assert_eq!(logged, [[8.0, 400.0], [22.0, 900.0]]);
}

#[kernel_fn]
trait Blend {
    fn blend(self, other: Self, weight: f32) -> Self;

    fn halfway(self, other: Self) -> Self {
        self.blend(other, 0.5)
    }
}

#[kernel_fn]
impl Blend for f32 {
    fn blend(self, other: f32, weight: f32) -> f32 {
        self + (other - self) * weight
    }
}

#[kernel_fn]
impl From<(f32, f32)> for Total<f32> {
    fn from((a, b): (f32, f32)) -> Self {
        Self(a + b)
    }
}

#[test]
fn numbers_gain_methods_and_convert() {
    agree!(numbers(), |x: i32| {
        let total: Total<f32> = (x as f32, 2.0).into();
        let wide: i64 = x.into();
        (
            [1.0_f32, 3.0]
                .iter()
                .map(|y| y.halfway(total.0))
                .sum::<f32>(),
            wide,
        )
    });
}

fn integrate(
    f: &impl Kernel<f32, Output = f32>,
    join: impl Kernel<(f32, f32), Output = f32>,
) -> impl Kernel<u32, Output = f32> {
    kernel!(move |n: u32| (0..n).map(|k| k as f32).map(f).fold(f(0.0), join))
}

#[test]
fn a_kernel_calls_the_kernels_that_it_captures() {
    let (table, gain) = (Vector::from([1.0_f32, 2.0, 4.0]), 10.0);
    let look_up = kernel!(|x: f32| table[x as usize]);
    let guarded = kernel!(|x: f32| if x < 3.0 { gain * look_up(x) } else { x });
    let sums = integrate(&guarded, kernel!(|a: f32, b: f32| a + b));
    assert_eq!(
        run(&[0, 2, 5].repeat(6), sums),
        [10.0, 40.0, 87.0].repeat(6)
    );
    assert_eq!(run(&[4], integrate(&guarded, kernel!(f32::max))), [40.0]);
}

#[kernel_fn]
fn laplacian(w: Window1<i32>) -> i32 {
    w[-1] - 2 * w[0] + w[1]
}

#[test]
fn a_function_is_a_kernel() -> skel::Result<()> {
    let x = Vector::from([1, 4, 9, -16]);
    assert_eq!(
        x.map(kernel!(i32::abs))
            .stencil(1, Edge::Constant(0), kernel!(laplacian))
            .collect_vec()?,
        [2, 2, 2, -23]
    );
    assert_eq!(run(&[0.7], kernel!(f32::sin)), [skel::math::sin(0.7_f32)]);
    assert_eq!(
        run(&[Total(1.5_f32)], kernel!(Total::<f32>::doubled)),
        [3.0]
    );
    Ok(())
}

#[derive(Capture)]
struct Layer<'a, T> {
    weights: Matrix<T>,
    bias: &'a [T],
}

#[derive(Capture)]
struct Network<'a> {
    layer: Layer<'a, f32>,
    #[capture(skip)]
    name: String,
    gains: Vector<f32>,
    order: Vec<usize>,
    limits: (f32, f32),
}

#[kernel_fn]
fn dot<T: Float + Element>(weights: &Matrix<T>, row: usize, input: &[T]) -> T {
    (0..weights.cols()).fold(T::zero(), |sum, col| {
        sum + weights[(row, col)] * weights.row(row)[0] * input[col]
    })
}

#[kernel_fn]
#[allow(clippy::ptr_arg)]
fn ends(vector: &Vector<f32>, list: &Vec<usize>) -> f32 {
    vector[vector.len() - 1] + vector[..1][0] + list[list.len() - 1] as f32
}

#[kernel_fn]
impl Network<'_> {
    fn output(&self, input: [f32; 2]) -> f32 {
        let mut sum = ends(&self.gains, &self.order);
        for (&row, gain) in self.order.iter().zip(&self.gains) {
            sum += gain * (dot(&self.layer.weights, row, &input) + self.layer.bias[row]);
        }
        sum.clamp(self.limits.0, self.limits.1) + self.gains.iter().count() as f32
    }
}

#[test]
fn functions_take_containers_and_structs_that_hold_them() -> skel::Result<()> {
    let bias = [0.5, -1.0];
    let mut network = Network {
        layer: Layer {
            weights: Matrix::from_vec((2, 2), vec![1.0, 2.0, 3.0, 4.0])?,
            bias: &bias,
        },
        name: "tiny".into(),
        gains: Vector::from([2.0, 3.0]),
        order: vec![1, 0],
        limits: (-50.0, 400.0),
    };
    assert_eq!((network.output([1.0, 0.0]), network.name.len()), (27.5, 4));
    for _ in 0..2 {
        network.gains.update(kernel!(|gain: f32| gain + 1.0))?;
        let (weights, gains, order) = (&network.layer.weights, &network.gains, vec![7]);
        agree!(
            numbers(),
            |x: i32| network.output([x as f32, 1.0]),
            |x: i32| network.output([1.0, 2.0])
                + dot(weights, x as usize & 1, &[1.0, 2.0])
                + ends(gains, &order),
        );
    }
    Ok(())
}

#[derive(Capture)]
struct Torus {
    cells: Vec<Axes>,
    width: i32,
}

#[derive(Clone, Copy, Debug, Element)]
struct Axes {
    x: f32,
    y: f32,
}

#[kernel_fn]
impl Index<(i32, i32)> for Torus {
    type Output = Axes;

    fn index(&self, (row, col): (i32, i32)) -> &Axes {
        &self.cells[(row.rem_euclid(2) * self.width + col.rem_euclid(self.width)) as usize]
    }
}

#[kernel_fn]
impl Index<usize> for Axes {
    type Output = f32;

    fn index(&self, axis: usize) -> &Self::Output {
        if axis == 0 { &self.x } else { &self.y }
    }
}

#[test]
fn a_type_has_an_index_of_its_own() {
    let cells = Vec::from_iter((0..6).map(|k| Axes {
        x: k as f32,
        y: -0.5 * k as f32,
    }));
    let torus = Torus { cells, width: 3 };
    agree!(numbers(), |x: i32| {
        let own = Axes {
            x: x as f32,
            y: 2.0,
        };
        (
            torus[(x, x / 2)],
            torus[(1, -1)].y,
            torus[(0, x)][x as usize & 1],
            own[0] + own[x as usize % 3],
        )
    });
}
