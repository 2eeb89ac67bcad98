//! Backends run any range of rows, and containers copy only the rows that are stale.
//! A backend that wraps others, through the internal interface, shows both.

use std::ops::Range;

use skel::prelude::*;
use skel_core::terminal::{collect, collect_into, histogram};
use skel_runtime::plan::{Executor, Pass};

use crate::folds::addition;
use crate::support::{assert_copied, floats};

/// Runs the rows before `split` on one backend, and the rest on another.
struct Strips {
    backends: [Backend; 2],
    split: usize,
}

impl Strips {
    fn both_ways(split: usize) -> [Self; 2] {
        let (current, sequential) = (
            Backend::current().unwrap(),
            "sequential".parse::<Backend>().unwrap(),
        );
        [[current.clone(), sequential.clone()], [sequential, current]]
            .map(|backends| Self { backends, split })
    }
}

impl Executor for Strips {
    fn description(&self) -> String {
        format!("{:?}", self.backends)
    }

    unsafe fn run(&self, pass: &Pass<'_>, _: Range<usize>) -> skel::Result<()> {
        let strips = [0..self.split, self.split..usize::MAX].map(|rows| pass.items(rows));
        for (backend, items) in self
            .backends
            .iter()
            .zip(strips)
            .filter(|strip| !strip.1.is_empty())
        {
            // SAFETY: the items are those of a strip of this pass.
            unsafe { backend.executor().run(pass, items)? };
        }
        Ok(())
    }
}

fn blur() -> impl Kernel<Window2<f32>, Output = f32> + Copy {
    kernel!(|w: Window2<f32>| 0.3 * w[(-1, 0)] + 0.5 * w[(0, 1)] + 0.2 * w[(1, 0)])
}

#[test]
fn strips_give_the_bits_of_the_whole() -> skel::Result<()> {
    let grid = Matrix::from_vec((9, 21), floats(9 * 21, 10))?;
    for edge in [
        Edge::Clamp,
        Edge::Wrap,
        Edge::Mirror,
        Edge::Reflect,
        Edge::Constant(1.0),
        Edge::Valid,
    ] {
        let ramp = generate(
            (9, 21),
            kernel!(|row: usize, col: usize| (row * 100 + col) as f32),
        );
        let chain =
            grid.zip(ramp)
                .map(kernel!(|a: f32, b: f32| a + b))
                .stencil((1, 1), edge, blur());
        let whole = chain.collect()?;
        for strips in [1, 4, 8].into_iter().flat_map(Strips::both_ways) {
            assert_eq!(
                collect(chain, &strips)?.as_slice()?,
                whole.as_slice()?,
                "{edge:?} at {}",
                strips.split
            );
        }
    }
    Ok(())
}

#[test]
fn an_unfold_splits_by_state() -> skel::Result<()> {
    let step = kernel!(|n: &mut usize, item: usize, step: usize| {
        *n += item;
        *n + step
    });
    for strips in Strips::both_ways(2) {
        let mut states = Vector::filled(3, 10);
        assert_eq!(
            collect(states.unfold(2, step), &strips)?.as_slice()?,
            [10, 11, 12, 11, 13, 15]
        );
        assert_eq!(states.as_slice()?, [10, 12, 14]);
    }
    Ok(())
}

/// Splits each pass after one row and after two.
fn check_split<S: Skeleton<Item = f32> + Copy>(chain: S) -> skel::Result<()> {
    let whole = chain.collect()?;
    for strips in [1, 2].into_iter().flat_map(Strips::both_ways) {
        let split = collect(chain, &strips)?;
        assert!(
            split.as_slice()? == whole.as_slice()?,
            "at {}",
            strips.split
        );
    }
    Ok(())
}

#[test]
fn lines_split_by_segment() -> skel::Result<()> {
    let subtraction = kernel!(|a: f32, b: f32| a - b);
    for shape in [(3, 20), (2, 1030), (1030, 2)] {
        let m = Matrix::from_vec(shape, floats(shape.0 * shape.1, 12))?;
        check_split(m.reduce_rows(0.5, addition()))?;
        check_split(m.reduce_cols(0.5, addition()))?;
        check_split(m.slide_rows(2, Edge::Wrap, addition()))?;
        check_split(m.slide_cols(2, Edge::Mirror, addition()))?;
        check_split(m.slide_cols(300, Edge::Mirror, addition()))?;
        check_split(m.slide_rows(1 << 40, Edge::Reflect, addition()))?;
    }
    let x = Vector::from(floats(20, 13));
    check_split(x.pairs(&x).map(subtraction).sum_rows())
}

#[test]
fn scans_filters_and_histograms_split() -> skel::Result<()> {
    let x = Vector::from(floats(700, 14));
    check_split(x.scan(0.5, addition()))?;
    check_split(x.scan_exclusive(0.5, addition()))?;
    check_split(x.filter(kernel!(|x: f32| x > 0.0)))?;
    let sign = kernel!(|x: f32| (x > 0.0) as usize);
    for strips in Strips::both_ways(9) {
        let split = histogram(&x, 2, sign, &strips)?;
        assert_eq!(split.as_slice()?, x.histogram(2, sign)?.as_slice()?);
    }
    Ok(())
}

#[test]
fn repeated_stencils_move_only_halos() -> skel::Result<()> {
    let [strips, _] = Strips::both_ways(40);
    let mut grids = [
        Matrix::from_vec((100, 10), floats(1000, 11))?,
        Matrix::filled((100, 10), 0.0),
    ];
    let mut step = || {
        let [from, to] = &mut grids;
        collect_into(from.stencil((1, 1), Edge::Clamp, blur()), to, &strips)?;
        grids.swap(0, 1);
        skel::Result::Ok(())
    };
    step()?;
    step()?;
    let (result, report) = skel::profile(step);
    assert_copied(&report, (40, 40));
    result
}
