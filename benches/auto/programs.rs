//! One step of each benchmark kernel and example. A size counts its innermost units of work:
//! items, pairs of particles, darts or scatterings.

use skel::prelude::*;
use skel::random::Rng;
use skel_sonar::decomposition::NoiseItem;
use skel_sonar::noise::Noisegen;

use crate::compare::{Steps, Times, offer, offer_steps, uniform, visit};
use crate::scene::{CHANNELS, SOURCES};
use crate::{arithmetic, delay, images, operations, particles, sonar, streams, water};

borrowed!(
    bicg = "../../examples/bicg.rs",
    edges = "../../examples/edges.rs",
    heat3d = "../../examples/heat3d.rs",
    mandelbrot = "../../examples/mandelbrot.rs",
    nbody = "../../examples/nbody.rs",
    photons = "../../examples/photons.rs",
    raytrace = "../../examples/raytrace.rs",
    shallow_water = "../../examples/shallow_water.rs"
);

#[derive(Clone, Copy)]
pub struct Program {
    /// Programs whose names agree up to a comma are so alike that they are held out together.
    pub name: &'static str,
    run: fn(usize) -> skel::Result<Times>,
}

impl Program {
    pub fn family(&self) -> &'static str {
        self.name.split(',').next().unwrap_or_default()
    }

    /// Hands `visitor` the program's steps, over new containers on the host.
    pub fn visit<R: 'static>(
        &self,
        size: usize,
        visitor: impl FnOnce(Steps<'_>) -> R + 'static,
    ) -> R {
        visit(|| (self.run)(size), visitor)
    }
}

pub fn all() -> Vec<Program> {
    [kernels(), operations()].concat()
}

/// The operations with passes of their own. Most of them read what an earlier pass has found.
pub fn operations() -> Vec<Program> {
    let program = |name, run| Program { name, run };
    vec![
        program("sort, by radix", operations::sort),
        program("sort, by comparison", operations::sort_by),
        program("by key, few sums", |n| operations::sum_by_key(n, 256)),
        program("by key, many sums", |n| operations::sum_by_key(n, n)),
        program("by key, scatter", operations::scatter),
        program("histogram, few bins", |n| operations::histogram(n, 256)),
        program("histogram, many bins", |n| operations::histogram(n, n)),
        program("segments, sums", operations::sum_segments),
        program("segments, scans", operations::scan_segments),
        program("reduce_runs", operations::reduce_runs),
        program("expand", operations::expand),
        program("lines, scan_rows", |n| operations::scan_rows(n.isqrt())),
        program("lines, scan_cols", |n| operations::scan_cols(n.isqrt())),
        program("slide", operations::slide),
    ]
}

/// The kernels of the benchmarks and the examples.
pub fn kernels() -> Vec<Program> {
    let program = |name, run| Program { name, run };
    vec![
        program("wave", arithmetic::wave),
        program("Black-Scholes", arithmetic::black_scholes),
        program("Mandelbrot", |n| arithmetic::mandelbrot(n.isqrt())),
        program("Monte Carlo", |n| arithmetic::monte_carlo(n.div_ceil(256))),
        program("particles, potential", |n| particles::potential(n.isqrt())),
        program("particles, f32", |n| particles::nbody(n.isqrt())),
        program("delay", |n| delay::delay(n.div_ceil(CHANNELS * SOURCES))),
        program("Noisegen", noisegen),
        program("Edatacalc", |n| {
            sonar::edatacalc(n.div_ceil(CHANNELS * SOURCES))
        }),
        program("dot", streams::dot),
        program("saxpy", streams::saxpy),
        program("sum", streams::sum),
        program("scan", streams::scan),
        program("Sobel", |n| images::sobel(n.isqrt())),
        program("water", |n| water::step(n.isqrt())),
        program("bicg, dense", |n| dense(n.isqrt())),
        program("bicg, sparse", |n| sparse(n.div_ceil(5).isqrt())),
        program("edges", |n| canny(n.isqrt())),
        program("heat3d", |n| heat((n as f64).cbrt().round() as usize)),
        program("Mandelbrot, example", |n| escape(n.isqrt())),
        program("particles, nbody", |n| stars(n.isqrt())),
        program("photons", |n| scatter(n.div_ceil(10))),
        program("raytrace", |n| render(n.isqrt())),
        program("water, shallow_water", |n| tank(n.isqrt())),
    ]
}

fn noisegen(size: usize) -> skel::Result<Times> {
    let scenario = crate::scene::scenario();
    let sea = scenario.sea.expect("the base case has noise");
    let mut noise = Noisegen::new(&scenario, sea, NoiseItem::Channel)?;
    offer(
        Matrix::filled((size.div_ceil(CHANNELS), CHANNELS), 0.0),
        |block| noise.fill(block),
    )
}

fn dense(n: usize) -> skel::Result<Times> {
    let (a, x) = (Matrix::filled((n, n), 0.5), Vector::filled(n, 1.0));
    offer(x.clone(), |y| bicg::Operator::apply(&a, &x, y))
}

fn sparse(side: usize) -> skel::Result<Times> {
    let (a, x) = (
        bicg::Csr::new(side * side, bicg::entries(side)),
        Vector::filled(side * side, 1.0),
    );
    offer(x.clone(), |y| a.multiply(&x, y))
}

fn canny(side: usize) -> skel::Result<Times> {
    let pixels = uniform(side * side, 1, 0.0, 255.0)
        .into_iter()
        .map(|grey| [grey as u8; 3]);
    let image = Matrix::from_vec((side, side), pixels.collect())?;
    let marks = (image.map(kernel!(|rgb: [u8; 3]| edges::grey(rgb))))
        .stencil(
            (2, 2),
            Edge::Mirror,
            kernel!(|w: Window2<f32>| edges::blur(w)),
        )
        .stencil(
            (1, 1),
            Edge::Mirror,
            kernel!(|w: Window2<f32>| edges::sobel(w)),
        )
        .stencil(
            (1, 1),
            Edge::Clamp,
            kernel!(|w: Window2<(f32, [i8; 2])>| edges::suppress(w)),
        );
    offer(Matrix::filled((side, side), edges::Mark::Flat), |out| {
        marks.collect_into(out)
    })
}

fn heat(side: usize) -> skel::Result<Times> {
    let (old, wall) = (Tensor::filled((side, side, side), 1.0), Edge::Constant(0.0));
    offer_steps(old.clone(), |heat, steps| {
        heat.iterate(steps, |heat| {
            let red = heat.stencil((1, 1, 1), wall, heat3d::relax(0, &old));
            red.stencil((1, 1, 1), wall, heat3d::relax(1, &old))
        })
    })
}

fn escape(side: usize) -> skel::Result<Times> {
    let escape = kernel!(
        |row: usize, col: usize| mandelbrot::escape_time(mandelbrot::point(row, col, side))
    );
    offer(Matrix::filled((side, side), 0), |out| {
        generate((side, side), escape).collect_into(out)
    })
}

fn stars(count: usize) -> skel::Result<Times> {
    let bodies = (0..count).map(|i| nbody::Body::random(Rng::new(1, i as u64), count));
    let mut pulls = Vector::filled(count, nbody::ZERO);
    offer(bodies.collect(), |bodies| nbody::step(bodies, &mut pulls))
}

fn scatter(count: usize) -> skel::Result<Times> {
    let photon = kernel!(|i: usize| photons::walk(Rng::new(1, i as u64)));
    offer(Vector::filled(count, 0.0), |out| {
        generate(count, photon).collect_into(out)
    })
}

fn render(side: usize) -> skel::Result<Times> {
    let scene = raytrace::scene();
    let camera = kernel!(|row: usize, col: usize| raytrace::pixel(&scene, row, col, side));
    offer(Matrix::filled((side, side), [0; 3]), |out| {
        generate((side, side), camera).collect_into(out)
    })
}

fn tank(side: usize) -> skel::Result<Times> {
    offer_steps(shallow_water::hump(side)?, |tank, steps| {
        shallow_water::advance(tank, steps, 0.02)
    })
}
