//! skel on CUDA, beside hand-written kernels and beside CUB or Thrust. See docs/gpus.md.

mod compare;
mod hand;
mod nbody;
#[path = "../peers/scene.rs"]
mod scene;
mod sonar;
mod streams;
#[allow(dead_code)]
#[path = "../turns.rs"]
mod turns;

use std::collections::HashMap;
use std::error::Error;
use std::process::{Command, ExitCode, Stdio};

use compare::{Bench, Times};
use skel::Backend;

const USAGE: &str = "usage: gpu [--small] [--libraries PROGRAM] [KERNEL...]";

/// A kernel's name, how to run it, and how many arrays it streams if it should keep up with a copy.
type Case = (&'static str, fn(&Bench) -> skel::Result<Times>, Option<f64>);

const CASES: [Case; 8] = [
    ("copy", streams::copy, Some(2.0)),
    ("saxpy", streams::saxpy, Some(3.0)),
    ("reduce", streams::reduce, Some(1.0)),
    ("scan", streams::scan, None),
    ("stencil", streams::stencil, None),
    ("nbody", nbody::nbody, None),
    ("noisegen", sonar::noisegen, None),
    ("edatacalc", sonar::edatacalc, None),
];

/// The seconds that the program of `cuda/libraries.cu` prints, by kernel.
fn library_times(program: &str, len: usize) -> Result<HashMap<String, f64>, Box<dyn Error>> {
    let output = Command::new(program)
        .arg(len.to_string())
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

fn print_table(results: &[(Case, Times)], libraries: &HashMap<String, f64>) {
    let millis = |seconds: Option<f64>| match seconds.filter(|seconds| seconds.is_finite()) {
        Some(seconds) => format!("{:.4}", 1e3 * seconds),
        None => "–".into(),
    };
    let by_hand = results
        .iter()
        .find(|(case, _)| case.0 == "copy")
        .map(|(_, times)| times[1]);
    let copy = by_hand
        .into_iter()
        .chain(libraries.get("copy").copied())
        .reduce(f64::min);
    println!(
        "\n| Kernel | skel, ms | By hand, ms | CUB or Thrust, ms | Against its target | Met |"
    );
    println!("|---|--:|--:|--:|---|---|");
    for &((name, _, arrays), [ours, theirs]) in results {
        let (figure, is_met) = match arrays.zip(copy) {
            Some((arrays, copy)) => {
                let share = 100.0 * arrays / ours / (2.0 / copy);
                (
                    format!("{share:.0}% of a copy's bandwidth; at least 90%"),
                    share >= 90.0,
                )
            }
            None => {
                let share = 100.0 * ours / theirs;
                (
                    format!("{share:.0}% of the time by hand; at most 108%"),
                    share <= 108.0,
                )
            }
        };
        let verdict = match (ours.is_nan(), is_met) {
            (true, _) => "results agree; not timed | –".into(),
            (false, true) => format!("{figure} | yes"),
            (false, false) => format!("{figure} | no"),
        };
        let times = [Some(ours), Some(theirs), libraries.get(name).copied()].map(millis);
        println!("| {name} | {} | {verdict} |", times.join(" | "));
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let (mut is_small, mut libraries, mut names) = (false, None, Vec::new());
    let mut words = std::env::args().skip(1);
    while let Some(word) = words.next() {
        match word.as_str() {
            "--bench" => {}
            "--small" => is_small = true,
            "--libraries" => libraries = Some(words.next().ok_or(USAGE)?),
            name if CASES.iter().any(|case| case.0 == name) => names.push(word),
            _ => {
                let kernels = CASES.map(|case| case.0).join(", ");
                return Err(format!("unexpected `{word}`\n{USAGE}\nkernels: {kernels}").into());
            }
        }
    }
    let backend: Backend = "cuda:0".parse()?;
    let device = skel_cuda::open(0)?;
    let (bench, mut results) = (Bench { device, is_small }, Vec::new());
    for case in CASES {
        if names.is_empty() || names.iter().any(|name| name == case.0) {
            eprintln!("Running {}", case.0);
            results.push((case, backend.install(|| case.1(&bench))?));
        }
    }
    let libraries = libraries.map(|program| library_times(&program, streams::len(&bench)));
    let libraries = libraries.transpose()?.unwrap_or_default();
    println!("{}", backend.description());
    print_table(&results, &libraries);
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run() else {
        return ExitCode::SUCCESS;
    };
    eprintln!("gpu: {error}");
    ExitCode::FAILURE
}
