//! skel beside careful rayon and C++ with OpenMP. See docs/performance.md.
//!
//! `cargo bench --bench peers -- sobel sum` runs the rows whose names contain either word.
//! `cargo test --bench peers` only checks the results, at small sizes and on the current backend.

mod arithmetic;
mod axes;
mod chains;
mod compare;
mod cpp;
mod delay;
mod images;
mod irregular;
#[path = "../sonar/layout.rs"]
mod layout;
mod overhead;
mod particles;
mod programs;
mod race;
mod report;
mod scene;
mod sonar;
mod streams;
#[path = "../turns.rs"]
mod turns;
mod water;

use compare::Times;
use report::Target::{AtLeast, AtMost};

const IN_CACHE: usize = 1 << 20;
const BEYOND_CACHE: usize = 1 << 26;

/// A row of the first table.
struct Case {
    name: &'static str,
    run: fn(usize) -> skel::Result<Times>,
    size: usize,
    /// The least speeds that are wanted, against rayon and against C++.
    targets: [f64; 2],
    /// What it must read and write, if it should keep up with a copy.
    bytes: Option<usize>,
}

fn case(name: &'static str, run: fn(usize) -> skel::Result<Times>, size: usize) -> Case {
    Case {
        name,
        run,
        size,
        targets: [0.95, 0.8],
        bytes: None,
    }
}

impl Case {
    fn times_rayon(mut self, ratio: f64) -> Self {
        self.targets[0] = ratio;
        self
    }

    /// C++ approximates a root or a division in its inner loop, which skel rounds correctly.
    fn approximated(mut self) -> Self {
        self.targets[1] = 0.55;
        self
    }

    fn streams(mut self, arrays: usize) -> Self {
        self.bytes = Some(arrays * BEYOND_CACHE * size_of::<f32>());
        self
    }
}

fn cases() -> Vec<Case> {
    vec![
        case("`sin(x) * exp(-0.3 * x)`, 2²⁰", arithmetic::wave, IN_CACHE).times_rayon(6.0),
        case("Black-Scholes, 2²⁰", arithmetic::black_scholes, IN_CACHE).approximated(),
        case("Mandelbrot, 512²", arithmetic::mandelbrot, 512).times_rayon(6.0),
        case("Monte Carlo, 2¹⁴ × 256", arithmetic::monte_carlo, 1 << 14),
        case("All-pairs potential, 4096", particles::potential, 4096)
            .times_rayon(6.0)
            .approximated(),
        case("N-body over structs, 4096", particles::nbody, 4096).approximated(),
        case("Delay and cubic, 2205 × 96 × 10", delay::delay, 2205).approximated(),
        case("Noisegen, 2205 × 96", sonar::noisegen, 2205).times_rayon(4.0),
        case("Edatacalc, 2205 × 96 × 10", sonar::edatacalc, 2205).times_rayon(3.0),
        case("Dot product, 2²⁰", streams::dot, IN_CACHE).times_rayon(6.0),
        case("Dot product, 2²⁶", streams::dot, BEYOND_CACHE),
        case("Saxpy, 2²⁰", streams::saxpy, IN_CACHE),
        case("Saxpy, 2²⁶", streams::saxpy, BEYOND_CACHE).streams(3),
        case("Sum, 2²⁰", streams::sum, IN_CACHE),
        case("Sum, 2²⁶", streams::sum, BEYOND_CACHE).streams(1),
        case("Scan, 2²⁰", streams::scan, IN_CACHE),
        case("Scan, 2²⁶", streams::scan, BEYOND_CACHE),
        case("Sobel, 1024²", images::sobel, 1024).approximated(),
        case("Sobel, 8192²", images::sobel, 8192)
            .approximated()
            .streams(2),
        case("Shallow water, 256²", water::step, 256),
        case("Shallow water, 3072²", water::step, 3072),
    ]
}

fn check_results() -> skel::Result<()> {
    const SMALL: usize = 128;
    for case in cases() {
        (case.run)(SMALL)?;
    }
    chains::fusion(SMALL)?;
    chains::iterate(SMALL / 4)?;
    chains::sliding_sum(8 * SMALL)?;
    for (_, run) in axes::ROWS {
        run(SMALL)?;
    }
    for (_, run, _) in irregular::ROWS {
        run(8 * SMALL)?;
    }
    for (_, run) in programs::ROWS {
        run(4 * SMALL, true)?;
    }
    overhead::small_call()?;
    println!("All results agree on {}.", skel::Backend::current()?);
    Ok(())
}

fn main() -> skel::Result<()> {
    if !turns::is_wanted() {
        return check_results();
    }
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    let wanted = |name: &str| {
        let matches = |word: &String| name.to_lowercase().contains(&word.to_lowercase());
        words.is_empty() || words.iter().any(matches)
    };
    "rayon".parse::<skel::Backend>()?.install(|| {
        let results = kernels(&wanted)?;
        report::begin_others();
        summary(&results);
        others(&wanted)?;
        irregular_data(&wanted)
    })
}

fn kernels(wanted: &impl Fn(&str) -> bool) -> skel::Result<Vec<(Case, Times)>> {
    report::begin_kernels();
    let run = |case: Case| {
        let times = (case.run)(case.size)?;
        report::kernel(case.name, times, case.targets);
        Ok((case, times))
    };
    let chosen = cases().into_iter().filter(|case| wanted(case.name));
    chosen.map(run).collect()
}

fn summary(results: &[(Case, Times)]) {
    if !results.is_empty() {
        let logarithms = results.iter().map(|(_, [skel, _, cpp])| (cpp / skel).ln());
        let mean = (logarithms.sum::<f64>() / results.len() as f64).exp();
        let name = format!("Against C++, geometric mean of {} rows", results.len());
        report::other(&name, mean, "×", AtLeast(1.0));
    }
    let copy = std::cell::LazyCell::new(|| streams::copy_bandwidth(BEYOND_CACHE));
    for (case, [seconds, ..]) in results {
        if let Some(bytes) = case.bytes {
            let name = format!("{}: share of a copy's {:.0} GB/s", case.name, *copy / 1e9);
            let share = bytes as f64 / seconds / *copy;
            report::other(&name, 100.0 * share, "%", AtLeast(85.0));
        }
    }
}

fn others(wanted: &impl Fn(&str) -> bool) -> skel::Result<()> {
    let name = "Fused blur, dilate, subtract, 4096²: share of separate calls' time";
    if wanted(name) {
        report::other(name, 100.0 * chains::fusion(4096)?, "%", AtMost(60.0));
    }
    let name = "`iterate`, 100 five-point steps, 4096²: share of separate calls' time";
    if wanted(name) {
        report::other(name, 100.0 * chains::iterate(4096)?, "%", AtMost(60.0));
    }
    let name = "Sliding sum, 2²²: time at width 255 over that at width 15";
    if wanted(name) {
        report::other(name, chains::sliding_sum(1 << 22)?, "×", AtMost(1.3));
    }
    for (name, run) in axes::ROWS {
        let name = format!("{name}, 4096²: against rayon");
        if wanted(&name) {
            report::other(&name, run(4096)?, "×", AtLeast(0.95));
        }
    }
    let name = "Overhead of a 16-item `collect_into`";
    if wanted(name) {
        let (seconds, allocations) = overhead::small_call()?;
        report::other(name, 1e9 * seconds, " ns", AtMost(200.0));
        report::other("Its allocations", allocations as f64, "", AtMost(0.0));
    }
    Ok(())
}

fn irregular_data(wanted: &impl Fn(&str) -> bool) -> skel::Result<()> {
    for (name, run, target) in irregular::ROWS {
        let name = format!("Irregular: {name}, 2²³: against rayon");
        if wanted(&name) {
            let [skel, rayon] = run(1 << 23)?;
            report::other(&name, rayon / skel, "×", AtLeast(target));
        }
    }
    for (name, run) in programs::ROWS {
        for (data, is_skewed) in [("even", false), ("skewed", true)] {
            let name = format!("Irregular: {name}, 2²⁰, {data}: against rayon");
            if wanted(&name) {
                let [skel, rayon] = run(1 << 20, is_skewed)?;
                report::other(&name, rayon / skel, "×", AtLeast(1.0));
            }
        }
    }
    let names = ["`sort`", "`sort_by`"].map(|call| format!("Irregular: scratch of {call}, 2²³"));
    if names.iter().any(|name| wanted(name)) {
        for (name, copies) in names.iter().zip(overhead::sort_scratch(1 << 23)?) {
            report::other(name, copies, " copies", AtMost(1.1));
        }
    }
    for (name, run) in irregular::GROWING {
        let name = format!("Irregular: {name}: time for 2·10⁸ items over that for 2·10⁷");
        if wanted(&name) {
            report::other(&name, irregular::growth(run, 20_000_000), "×", AtMost(12.0));
        }
    }
    Ok(())
}
