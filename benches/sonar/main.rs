//! Noisegen and Edatacalc in every decomposition on every backend, beside the same
//! algorithms in plain Rust. docs/sonar-benchmark.md describes it.

#[cfg_attr(not(any(feature = "cuda", feature = "opencl")), allow(unused))]
mod by_hand;
mod cases;
mod contenders;
#[allow(dead_code)]
#[path = "../hand/mod.rs"]
mod hand;
#[allow(dead_code)]
mod layout;
mod plain_edatacalc;
mod plain_noisegen;
mod plots;
mod record;
mod table;
mod targets;
mod timing;
#[allow(dead_code)]
#[path = "../turns.rs"]
mod turns;

use std::collections::hash_map::{Entry, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use cases::{Case, Effort, Sweep};
use clap::{Parser, ValueEnum};
use record::{Record, Run};
use skel::Backend;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Times the sonar kernels, and writes run.csv, table.md and a plot for each sweep.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench sonar --")]
struct Options {
    /// The sweeps to run [default: all]
    sweeps: Vec<Sweep>,

    /// Fewer sizes and fewer repeats
    #[arg(long)]
    quick: bool,

    /// The sources of the base case, and so of each sweep but their own [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    sources: Option<u16>,

    /// A backend to time; may be repeated [default: all that start]
    #[arg(long, value_name = "NAME")]
    backend: Vec<String>,

    /// Time nothing: make the table and the plots of an earlier run, beside its file
    #[arg(long, value_name = "RUN.csv")]
    report: Option<PathBuf>,

    /// In place of the sweeps, check the whole simulator's time, memory and bearings
    #[arg(long)]
    targets: bool,

    /// `cargo bench` passes this. Without it, as under `cargo test`, the sizes are tiny.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let outcome = match &options.report {
        Some(path) => report(path),
        None if options.targets => targets::check(&folder.join("sonar-targets")),
        None if options.bench => measure(&options, &folder.with_file_name("sonar-bench")),
        None => measure(&options, &folder.join("sonar-bench")),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn measure(options: &Options, folder: &Path) -> Result<()> {
    let effort = match (options.bench, options.quick) {
        (false, _) => Effort::Smoke,
        (true, true) => Effort::Quick,
        (true, false) => Effort::Full,
    };
    let backends = match &options.backend[..] {
        [] => Backend::available(),
        names => names
            .iter()
            .map(|name| name.parse())
            .collect::<skel::Result<_>>()?,
    };
    let is_chosen = |sweep: &&Sweep| options.sweeps.is_empty() || options.sweeps.contains(sweep);

    let (mut run, mut base) = (Run::new(&backends), Case::base(effort));
    base.sources = options.sources.map_or(base.sources, usize::from);
    run.notes.push(format!("The base case: {base}"));
    // The base case is in every sweep.
    let mut known = HashMap::new();
    for &sweep in Sweep::value_variants().iter().filter(is_chosen) {
        for &kernel in sweep.kernels() {
            for (value, case) in sweep.cases(base, effort) {
                let timings = match known.entry((kernel, case)) {
                    Entry::Occupied(timed) => timed.into_mut(),
                    Entry::Vacant(place) => {
                        eprintln!("{kernel}: {case}");
                        let contenders = contenders::all(kernel, case, &backends)?;
                        place.insert(timing::race(contenders, effort)?)
                    }
                };
                let record = |timing| Record {
                    sweep,
                    value,
                    kernel,
                    timing,
                };
                run.records.extend(timings.iter().cloned().map(record));
            }
        }
    }
    fs::create_dir_all(folder)?;
    let path = folder.join("run.csv");
    run.save(&path)?;
    report(&path)
}

fn report(path: &Path) -> Result<()> {
    let run = Run::load(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let table = table::markdown(&run);
    fs::write(path.with_file_name("table.md"), &table)?;
    for &sweep in Sweep::value_variants()
        .iter()
        .filter(|&&sweep| sweep != Sweep::Base)
    {
        plots::draw(&run, sweep, &path.with_file_name(format!("{sweep}.png")))?;
    }
    println!(
        "{table}\nThe table and the plots are beside {}.",
        path.display()
    );
    Ok(())
}
