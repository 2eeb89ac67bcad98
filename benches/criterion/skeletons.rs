//! Each skeleton by itself on the current backend, to compare one commit with another.
#![allow(missing_docs)]

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use skel::prelude::*;

/// The sides of a matrix that is next to nothing, one that fits the cache, and one that does not.
const SIDES: [usize; 3] = [4, 256, 4096];

struct Data {
    x: Vector<f32>,
    y: Vector<f32>,
    grid: Matrix<f32>,
    next: Matrix<f32>,
    line: Vector<f32>,
}

impl Data {
    fn new(side: usize) -> skel::Result<Self> {
        let noise = kernel!(|i: usize| skel::random::Rng::new(1, i as u64).uniform_f32());
        let x = generate(side * side, noise).collect()?;
        let grid = x.reshape((side, side)).collect()?;
        Ok(Self {
            y: x.clone(),
            x,
            next: grid.clone(),
            grid,
            line: Vector::filled(side, 0.0),
        })
    }
}

type Call = fn(&mut Data) -> skel::Result<()>;

fn add() -> impl Kernel<(f32, f32), Output = f32> {
    kernel!(|a: f32, b: f32| a + b)
}

fn keep<T>(result: T) {
    black_box(result);
}

const CALLS: [(&str, Call); 12] = [
    ("map", |d| {
        d.x.map(kernel!(|x: f32| 2.0 * x)).collect_into(&mut d.y)
    }),
    ("sum", |d| d.x.sum().map(keep)),
    ("reduce", |d| d.x.reduce(0.0, add()).map(keep)),
    ("sum_rows", |d| d.grid.sum_rows().collect_into(&mut d.line)),
    ("sum_cols", |d| d.grid.sum_cols().collect_into(&mut d.line)),
    ("pairs", |d| {
        let products = d
            .grid
            .row(0)
            .pairs(d.grid.row(1))
            .map(kernel!(|a: f32, b: f32| a * b));
        products.sum_rows().collect_into(&mut d.line)
    }),
    ("scan", |d| d.x.scan(0.0, add()).collect_into(&mut d.y)),
    ("filter", |d| {
        d.x.filter(kernel!(|x: f32| x < 0.5)).collect().map(keep)
    }),
    ("histogram", |d| {
        d.x.histogram(256, kernel!(|x: f32| (x * 256.0) as usize))
            .map(keep)
    }),
    ("stencil", |d| {
        let cross = kernel!(|w: Window2<f32>| w[(-1, 0)] + w[(1, 0)] + w[(0, -1)] + w[(0, 1)]);
        d.grid
            .stencil((1, 1), Edge::Clamp, cross)
            .collect_into(&mut d.next)
    }),
    ("slide", |d| {
        d.x.slide(20, Edge::Clamp, add()).collect_into(&mut d.y)
    }),
    ("transpose", |d| {
        d.grid.transpose().collect_into(&mut d.next)
    }),
];

fn skeletons(criterion: &mut Criterion) {
    let backend = Backend::current().unwrap();
    let mut sizes = SIDES.map(|side| Data::new(side).unwrap());
    for (name, call) in CALLS {
        let mut group = criterion.benchmark_group(name);
        for data in &mut sizes {
            let items = data.x.len();
            group.throughput(Throughput::Elements(items as u64));
            group.bench_function(BenchmarkId::from_parameter(items), |bencher| {
                bencher.iter(|| call(data).and_then(|()| backend.wait()).unwrap());
            });
        }
        group.finish();
    }
}

criterion_group!(benches, skeletons);
criterion_main!(benches);
