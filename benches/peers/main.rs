//! skel beside careful rayon, C++ with OpenMP, and ISPC. See docs/performance.md.
//!
//! `cargo bench --bench peers -- sobel sum` runs the rows whose names contain either word. The word
//! `kernels` selects the first table, and `cliff` the second.
//! `cargo test --bench peers` only checks the results, at small sizes and on the current backend.

mod allocator;
mod arithmetic;
mod axes;
mod bytes;
mod cases;
mod chains;
mod chart;
mod cliffs;
mod compare;
mod copy;
mod cpp;
mod delay;
mod diffusion;
mod filters;
mod gathers;
mod images;
mod inputs;
mod irregular;
#[path = "../sonar/layout.rs"]
mod layout;
mod loops;
mod motion;
mod orders;
mod overhead;
mod particles;
mod programs;
mod race;
mod reductions;
mod report;
mod scalar;
mod scene;
mod small;
mod sonar;
mod streams;
#[path = "../targets/mod.rs"]
mod targets;
#[path = "../turns.rs"]
mod turns;
mod water;
mod windows;

use std::path::Path;

use cases::{BEYOND_CACHE, Case, cases};
use compare::Times;
use targets::Target::{AtLeast, AtMost};

fn check_results() -> skel::Result<()> {
    const SMALL: usize = 128;
    let check = |case: Case| Ok((case.name, (case.run)(case.checked_size)?));
    let rows = cases()
        .into_iter()
        .map(check)
        .collect::<skel::Result<_>>()?;
    draw(rows, "peers-check.png");
    cliffs::check()?;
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
    if let Some((cliff, size)) = scalar::request() {
        return scalar::serve(cliffs::ALL[cliff].row, size);
    }
    if !turns::is_wanted() {
        return check_results();
    }
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    let wanted = |name: &str| {
        let matches = |word: &String| name.to_lowercase().contains(&word.to_lowercase());
        words.is_empty() || words.iter().any(matches)
    };
    let rayon = "rayon".parse::<skel::Backend>()?;
    println!("skel runs {}.", rayon.description());
    rayon.install(|| {
        let results = kernels(&wanted)?;
        cliffs::table(&wanted)?;
        targets::begin();
        summary(&results);
        others(&wanted)?;
        irregular_data(&wanted)?;
        if results.len() == cases().len() {
            let rows = results.iter().map(|(case, times)| (case.name, *times));
            draw(rows.collect(), "speed.png");
        }
        Ok(())
    })
}

fn draw(rows: Vec<(&str, Times)>, file: &str) {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file);
    chart::draw(rows, &path).expect("the chart can be written");
    println!("\nThe chart is {}.", path.display());
}

fn kernels(wanted: &impl Fn(&str) -> bool) -> skel::Result<Vec<(Case, Times)>> {
    let run = |case: Case| {
        let times = (case.run)(case.size)?;
        report::kernel(case.name, times, case.targets);
        Ok((case, times))
    };
    let mut chosen = cases();
    chosen.retain(|case| wanted(&format!("Kernels: {}", case.name)));
    if !chosen.is_empty() {
        report::begin_kernels();
    }
    chosen.into_iter().map(run).collect()
}

fn summary(results: &[(Case, Times)]) {
    if !results.is_empty() {
        let logarithms = results.iter().map(|(_, it)| (it.fastest / it.skel).ln());
        let mean = (logarithms.sum::<f64>() / results.len() as f64).exp();
        let lack = cpp::toolchain::ispc().map_or(" but ISPC", |_| "");
        let rows = results.len();
        let name = format!("Against the fastest peer{lack}, geometric mean of {rows} rows");
        targets::figure(&name, mean, "×", AtLeast(1.15));
    }
    let copy = std::cell::LazyCell::new(|| copy::bandwidth(BEYOND_CACHE * size_of::<f32>()));
    for (case, times) in results {
        if let Some(bytes) = case.bytes {
            let name = format!("{}: share of a copy's {:.0} GB/s", case.name, *copy / 1e9);
            let share = bytes as f64 / times.skel / *copy;
            targets::figure(&name, 100.0 * share, "%", AtLeast(85.0));
        }
    }
}

fn others(wanted: &impl Fn(&str) -> bool) -> skel::Result<()> {
    let name = "Fused blur, dilate, subtract, 4096²: share of separate calls' time";
    if wanted(name) {
        targets::figure(name, 100.0 * chains::fusion(4096)?, "%", AtMost(60.0));
    }
    let name = "`iterate`, 100 five-point steps, 4096²: share of separate calls' time";
    if wanted(name) {
        targets::figure(name, 100.0 * chains::iterate(4096)?, "%", AtMost(60.0));
    }
    let name = "Sliding sum, 2²²: time at width 255 over that at width 15";
    if wanted(name) {
        targets::figure(name, chains::sliding_sum(1 << 22)?, "×", AtMost(1.3));
    }
    for (name, run) in axes::ROWS {
        let name = format!("{name}, 4096²: against rayon");
        if wanted(&name) {
            targets::figure(&name, run(4096)?, "×", AtLeast(0.95));
        }
    }
    let name = "Overhead of a 16-item `collect_into`";
    if wanted(name) {
        let (seconds, allocations) = overhead::small_call()?;
        targets::figure(name, 1e9 * seconds, " ns", AtMost(200.0));
        targets::figure("Its allocations", allocations as f64, "", AtMost(0.0));
    }
    Ok(())
}

fn irregular_data(wanted: &impl Fn(&str) -> bool) -> skel::Result<()> {
    for (name, run, target) in irregular::ROWS {
        let name = format!("Irregular: {name}, 2²³: against rayon");
        if wanted(&name) {
            let [skel, rayon] = run(1 << 23)?;
            targets::figure(&name, rayon / skel, "×", AtLeast(target));
        }
    }
    for (name, run) in programs::ROWS {
        for (data, is_skewed) in [("even", false), ("skewed", true)] {
            let name = format!("Irregular: {name}, 2²⁰, {data}: against rayon");
            if wanted(&name) {
                let [skel, rayon] = run(1 << 20, is_skewed)?;
                targets::figure(&name, rayon / skel, "×", AtLeast(1.0));
            }
        }
    }
    let names = ["`sort`", "`sort_by`"].map(|call| format!("Irregular: scratch of {call}, 2²³"));
    if names.iter().any(|name| wanted(name)) {
        for (name, copies) in names.iter().zip(overhead::sort_scratch(1 << 23)?) {
            targets::figure(name, copies, " copies", AtMost(1.1));
        }
    }
    for (name, run) in irregular::GROWING {
        let name = format!("Irregular: {name}: time for 2·10⁸ items over that for 2·10⁷");
        if wanted(&name) {
            targets::figure(&name, irregular::growth(run, 20_000_000), "×", AtMost(12.0));
        }
    }
    Ok(())
}
