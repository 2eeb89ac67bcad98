//! skel on CUDA, beside hand-written kernels and beside CUB, Thrust, cuBLAS or cuFFT. See docs/gpus.md.

mod compare;
mod fourier;
#[path = "../hand/mod.rs"]
mod hand;
mod irregular;
#[path = "../sonar/layout.rs"]
mod layout;
mod maps;
mod nbody;
mod products;
mod reductions;
mod scans;
#[allow(dead_code)]
#[path = "../peers/scene.rs"]
mod scene;
mod sonar;
mod stencils;
#[allow(dead_code)]
#[path = "../turns.rs"]
mod turns;

use std::collections::HashMap;
use std::error::Error;
use std::process::{Command, ExitCode, Stdio};

use compare::{Bench, Mode, Times};
use skel::Backend;

const USAGE: &str = "usage: gpu [--small | --marked] [--libraries PROGRAM] [KERNEL...]";

/// A kernel's name, how to run it, and the bytes that it moves for each of [`Bench::len`] items if it
/// should keep up with a copy.
type Case = (&'static str, fn(&Bench) -> skel::Result<Times>, Option<f64>);

/// These compare whole kernels, whose peers use fused multiply-adds or split a chain of them, so their
/// counts say nothing of a schedule.
const NO_SCHEDULES: [&str; 4] = ["matvec", "nbody", "noisegen", "edatacalc"];

/// The last row, which has no hand-written peer.
const SIMULATOR: &str = "simulator";

/// The most telling come first, as a run may be cut short.
const CASES: &[Case] = &[
    ("copy", maps::copy, Some(8.0)),
    ("five-points", stencils::five_points, Some(8.0)),
    ("sum", reductions::sum, Some(4.0)),
    ("scan", scans::scan, None),
    ("saxpy", maps::saxpy, Some(12.0)),
    ("iterate", stencils::iterate, None),
    ("long-rows", reductions::long_rows, Some(4.0)),
    ("columns", reductions::columns, Some(4.0)),
    ("filter", scans::filter, None),
    ("pairs", reductions::pairs, None),
    ("matmul", products::matmul, None),
    ("fft", fourier::fft, None),
    ("transpose", maps::transpose, None),
    ("chain", stencils::chain, None),
    ("histogram", reductions::histogram, None),
    ("add-row", maps::add_row, Some(8.0)),
    ("wave", maps::wave, Some(8.0)),
    ("gray", maps::gray, Some(4.0)),
    ("bodies", maps::bodies, Some(7.0)),
    ("convolve", stencils::convolve, None),
    ("seven-points", stencils::seven_points, None),
    ("fir", stencils::fir, None),
    ("fold", reductions::fold, Some(4.0)),
    ("fold-rows", reductions::fold_rows, Some(4.0)),
    ("rows-of-64", reductions::rows_of_64, Some(4.0)),
    ("rows-of-3", reductions::rows_of_3, Some(4.0)),
    ("few-rows", reductions::few_rows, Some(4.0)),
    ("few-columns", reductions::few_columns, Some(4.0)),
    ("slide", scans::slide, None),
    ("slide-cols", scans::slide_cols, None),
    ("sort", irregular::sort, None),
    ("sort-by", irregular::sort_by, None),
    ("sum-by-key", irregular::sum_by_key, None),
    ("segments", irregular::segments, None),
    ("scatter", irregular::scatter, None),
    ("expand", scans::expand, None),
    ("scan-rows", scans::scan_rows, None),
    ("scan-cols", scans::scan_cols, None),
    ("matvec", products::matvec, Some(4.0)),
    ("nbody", nbody::nbody, None),
    ("noisegen", sonar::noisegen, None),
    ("edatacalc", sonar::edatacalc, None),
];

/// The seconds that the program of `cuda/libraries.cu` prints, by kernel.
fn library_times(program: &str, side: usize) -> Result<HashMap<String, f64>, Box<dyn Error>> {
    let output = Command::new(program)
        .arg(side.to_string())
        .stderr(Stdio::inherit())
        .output();
    let output = output.map_err(|error| format!("cannot run {program}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{program} failed: {}", output.status).into());
    }
    let time = |line: &str| {
        let (name, seconds) = line.split_once(' ').ok_or("a line has no time")?;
        Ok((name.to_owned(), seconds.parse()?))
    };
    String::from_utf8(output.stdout)?
        .lines()
        .map(time)
        .collect()
}

/// Prints a case's row. `copy` is the seconds of the fastest other copy, if one has run.
fn print_row(
    (name, _, bytes): Case,
    [ours, theirs]: Times,
    library: Option<f64>,
    copy: Option<f64>,
) {
    let millis = |seconds: Option<f64>| match seconds.filter(|seconds| seconds.is_finite()) {
        Some(seconds) => format!("{:.4}", 1e3 * seconds),
        None => "–".into(),
    };
    let (figure, is_met) = match bytes.zip(copy) {
        Some((bytes, copy)) => {
            let share = 100.0 * bytes / ours / (8.0 / copy);
            (
                format!("{share:.0}% of a copy's bandwidth; at least 90%"),
                share >= 90.0,
            )
        }
        None => {
            let share = 100.0 * ours / library.map_or(theirs, |library| library.min(theirs));
            (
                format!("{share:.0}% of the faster peer's time; at most 108%"),
                share <= 108.0,
            )
        }
    };
    let verdict = match (ours.is_nan(), is_met) {
        (true, _) => "results agree; not timed | –".into(),
        (false, true) => format!("{figure} | yes"),
        (false, false) => format!("{figure} | no"),
    };
    let times = [Some(ours), Some(theirs), library].map(millis);
    println!("| {name} | {} | {verdict} |", times.join(" | "));
}

fn run() -> Result<(), Box<dyn Error>> {
    let (mut mode, mut libraries, mut names) = (Mode::Timed, None, Vec::new());
    let mut words = std::env::args().skip(1);
    while let Some(word) = words.next() {
        match word.as_str() {
            "--bench" => {}
            "--small" => mode = Mode::Small,
            "--marked" => mode = Mode::Marked,
            "--libraries" => libraries = Some(words.next().ok_or(USAGE)?),
            name if name == SIMULATOR || CASES.iter().any(|case| case.0 == name) => {
                names.push(word)
            }
            _ => {
                let kernels = Vec::from_iter(CASES.iter().map(|case| case.0)).join(", ");
                return Err(format!(
                    "unexpected `{word}`\n{USAGE}\nkernels: {kernels}, {SIMULATOR}"
                )
                .into());
            }
        }
    }
    let backend: Backend = "cuda:0".parse()?;
    let device = std::rc::Rc::new(skel_cuda::open(0)?);
    let (bench, mut copy) = (Bench { device, mode }, None);
    let libraries = libraries.map(|program| library_times(&program, bench.side()));
    let libraries = libraries.transpose()?.unwrap_or_default();
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|it| it == name);
    println!("{}\n", backend.description());
    println!(
        "| Kernel | skel, ms | By hand, ms | NVIDIA's library, ms | Against its target | Met |"
    );
    println!("|---|--:|--:|--:|---|---|");
    for &case in CASES.iter().filter(|case| is_wanted(case.0)) {
        if mode == Mode::Marked {
            if NO_SCHEDULES.contains(&case.0) {
                continue;
            }
            println!("case {}", case.0);
        }
        let (times, library) = (
            backend.install(|| case.1(&bench))?,
            libraries.get(case.0).copied(),
        );
        if case.0 == "copy" {
            copy = library.into_iter().chain([times[1]]).reduce(f64::min);
        }
        print_row(case, times, library, copy);
    }
    if is_wanted(SIMULATOR) && mode != Mode::Marked {
        let cores: Backend = "rayon".parse()?;
        let [gpu, cpu] = sonar::simulator(&bench, [&backend, &cores])?;
        let verdict = match mode {
            Mode::Timed => format!(
                "{:.1} | – | – | {:.1} times as fast as {}",
                1e3 * gpu,
                cpu / gpu,
                cores.description()
            ),
            _ => "– | – | – | it runs; not timed".into(),
        };
        println!("| {SIMULATOR} | {verdict} | – |");
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run() else {
        return ExitCode::SUCCESS;
    };
    eprintln!("gpu: {error}");
    ExitCode::FAILURE
}
