//! The rows of the first table.

use crate::compare::Row;
use crate::{
    arithmetic, bytes, delay, diffusion, filters, gathers, images, motion, orders, particles,
    reductions, small, sonar, streams, water, windows,
};

const IN_CACHE: usize = 1 << 20;
pub const BEYOND_CACHE: usize = 1 << 26;

pub struct Case {
    pub name: &'static str,
    pub run: Row,
    pub size: usize,
    /// The size at which a test checks the results.
    pub checked_size: usize,
    /// The least speeds that are wanted, against rayon and against the fastest peer.
    pub targets: [f64; 2],
    /// What it must read and write, if it should keep up with a copy.
    pub bytes: Option<usize>,
}

fn case(name: &'static str, run: Row, size: usize) -> Case {
    Case {
        name,
        run,
        size,
        checked_size: 131,
        targets: [0.95, 0.8],
        bytes: None,
    }
}

impl Case {
    fn checked_at(mut self, size: usize) -> Self {
        self.checked_size = size;
        self
    }

    fn times_rayon(mut self, ratio: f64) -> Self {
        self.targets[0] = ratio;
        self
    }

    fn level_with_fastest(mut self) -> Self {
        self.targets[1] = 1.0;
        self
    }

    fn streams(mut self, arrays: usize) -> Self {
        self.bytes = Some(arrays * BEYOND_CACHE * size_of::<f32>());
        self
    }
}

#[rustfmt::skip]
pub fn cases() -> Vec<Case> {
    vec![
        case("`sin(x) * exp(-0.3 * x)`, 2²⁰", arithmetic::wave, IN_CACHE).times_rayon(6.0),
        case("`ln(1 + exp(x))` of `f64`, 2¹⁸", arithmetic::softplus, 1 << 18),
        case("Black-Scholes, 2²⁰", arithmetic::black_scholes, IN_CACHE),
        case("Mandelbrot, 512²", arithmetic::mandelbrot, 512).times_rayon(6.0),
        case("Monte Carlo, 2¹⁴ × 256", arithmetic::monte_carlo, 1 << 14),
        case("Walks of `normal_f32`, 2¹² × 256", motion::walks, 1 << 12),
        case("All-pairs potential, 4096", particles::potential, 4096).times_rayon(6.0).level_with_fastest(),
        case("N-body over structs, 4096", particles::nbody, 4096).level_with_fastest(),
        case("Nearest point by `pairs`, 3001", particles::nearest, 3001),
        case("`update` of structs of 7 floats, 100,003", particles::fall, 100_003),
        case("Oscillators by `unfold`, 1001 × 500", motion::oscillators, 1001),
        case("Delay and cubic, 2205 × 96 × 10", delay::delay, 2205),
        case("Noisegen, 2205 × 96", sonar::noisegen, 2205).times_rayon(4.0),
        case("Edatacalc, 2205 × 96 × 10", sonar::edatacalc, 2205).times_rayon(3.0).level_with_fastest(),
        case("Table look-up by `map_array`, 2²⁰", gathers::interpolate, IN_CACHE),
        case("Binary search in 4096, 2¹⁸", gathers::bisect, 1 << 18),
        case("Sparse rows of 32, 2²¹ entries", gathers::sparse, 1 << 21).checked_at(2100),
        case("`[u8; 3]` to grey, 1920 × 1080", bytes::grey, 1920 * 1080),
        case("Saturating sum of bytes, 2²²", bytes::saturating_sum, 1 << 22),
        case("Histogram of bytes, 2²²", bytes::histogram, 1 << 22),
        case("Cubic of `f64`, 100 calls of 1001", small::cubic, 1001),
        case("Dot product, 100 calls of 4099", small::dot, 4099),
        case("Dot product, 2²⁰", streams::dot, IN_CACHE).times_rayon(6.0),
        case("Dot product, 2²⁶", streams::dot, BEYOND_CACHE),
        case("Saxpy, 2²⁰", streams::saxpy, IN_CACHE),
        case("Saxpy, 2²⁶", streams::saxpy, BEYOND_CACHE).streams(3),
        case("Sum, 2²⁰", streams::sum, IN_CACHE),
        case("Sum, 2²⁶", streams::sum, BEYOND_CACHE).streams(1),
        case("Argmax, 2²²", reductions::argmax, 1 << 22).checked_at(5000),
        case("Sums of rows of 64, 2²⁰", reductions::sum_rows, IN_CACHE).checked_at(2100),
        case("Sums of columns of `f64`, 1001²", reductions::sum_cols, 1001),
        case("Sums of segments of about 16, 2²⁰", reductions::sum_segments, IN_CACHE),
        case("Scan, 2²⁰", streams::scan, IN_CACHE),
        case("Scan, 2²⁶", streams::scan, BEYOND_CACHE),
        case("`filter` of half, 2²²", filters::keep, 1 << 22),
        case("`filter.map.sum`, 2²²", filters::sum_of_squares, 1 << 22),
        case("Transpose, 2000²", orders::transpose, 2000).checked_at(80),
        case("Sort of `u32`, 2²⁰", orders::sort, IN_CACHE),
        case("FIR filter of 15 taps, 1,000,003", windows::fir, 1_000_003),
        case("Sliding maximum of 63, 2²⁰", windows::sliding_max, IN_CACHE).checked_at(2100),
        case("Blur of bytes, 1001²", bytes::blur, 1001),
        case("Sobel, 1024²", images::sobel, 1024),
        case("Sobel, 8192²", images::sobel, 8192).streams(2),
        case("Five-point stencil, 255²", diffusion::five_point, 255),
        case("`iterate`, 16 five-point steps, 2048²", diffusion::iterate, 2048).checked_at(35),
        case("Seven-point stencil of `f64`, 127³", diffusion::seven_point, 127).checked_at(19),
        case("Shallow water, 256²", water::step, 256),
        case("Shallow water, 3072²", water::step, 3072),
    ]
}
