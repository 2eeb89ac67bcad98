//! The command as a user runs it.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use approx::abs_diff_eq;
use hound::{SampleFormat, WavReader};
use skel::Backend;
use skel_sonar::scenario::Scenario;
use tempfile::{TempDir, tempdir};

use crate::signal::power;
use crate::wav::float_file;
use crate::{parse, simulate};

pub const OUTPUTS: [&str; 3] = ["beams.csv", "bearings.png", "signals.wav"];

pub const SMALL: &str = "sample_rate = 8000\nduration = 0.05
    array.line = { count = 3, spacing = 0.5 }
    noise = { wind_speed = 5, shipping = 0.5 }
    [[source]]
    position = [30, 40, 0]
    tones = [{ frequency = 1000, level = 130 }]
    band = { low = 200, high = 900, level = 130 }";

pub fn with_scenario(text: &str) -> TempDir {
    let directory = tempdir().unwrap();
    fs::write(directory.path().join("a.toml"), text).unwrap();
    directory
}

/// The variable moves it, for tests that run away from where they were built.
pub fn program() -> String {
    std::env::var("CARGO_BIN_EXE_skel-sonar").unwrap_or(env!("CARGO_BIN_EXE_skel-sonar").into())
}

/// `arguments` are separated by spaces.
pub fn run(directory: &Path, arguments: &str) -> Output {
    let mut command = Command::new(program());
    let command = command.current_dir(directory).args(arguments.split(' '));
    command.output().unwrap()
}

#[track_caller]
pub fn assert_fails(output: Output, status: i32, message: &str) {
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(status), "{error}");
    assert!(
        error.starts_with("error: ") && error.contains(message),
        "{error}"
    );
    assert_eq!(error.lines().count(), 1, "{error}");
}

pub fn report(output: Output) -> String {
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

pub fn names(directory: &Path) -> Vec<String> {
    let entries = fs::read_dir(directory).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = names.collect();
    names.sort();
    names
}

#[test]
fn it_writes_the_signals_and_reports_each_stage() {
    let directory = with_scenario(SMALL);
    let report = report(run(directory.path(), "simulate a.toml --block 150"));
    let backend = Backend::current().unwrap();
    assert!(
        report.contains(&format!("backend    {backend}\n")),
        "{report}"
    );
    for stage in [
        "noisegen",
        "waveforms",
        "edatacalc",
        "beamform",
        "output",
        "total",
    ] {
        let line = report.lines().find(|line| line.starts_with(stage));
        assert!(line.unwrap().ends_with("x real time"), "{report}");
    }

    let out = directory.path().join("sonar-out");
    assert_eq!(names(&out), OUTPUTS);
    let mut wav = WavReader::open(out.join("signals.wav")).unwrap();
    let spec = wav.spec();
    assert_eq!((spec.channels, spec.sample_rate), (3, 8000));
    assert_eq!(spec.sample_format, SampleFormat::Float);
    let written: Vec<f32> = wav.samples().map(Result::unwrap).collect();
    let channels = simulate(SMALL);
    let wanted = (0..400).flat_map(|row| channels.iter().map(move |c| c[row] as f32));
    assert!(written.into_iter().eq(wanted));
}

#[test]
fn the_backend_and_the_directory_can_be_chosen() {
    let directory = with_scenario(SMALL);
    let arguments = "simulate a.toml --backend sequential --out x/y";
    assert!(report(run(directory.path(), arguments)).contains("backend    sequential"));
    assert_eq!(names(&directory.path().join("x/y")), OUTPUTS);
}

#[test]
fn a_line_array_gives_both_bearings_and_its_recording_gives_the_same() {
    let text = SMALL.replace("line = { count = 3, spacing = 0.5 }", "file = 'array.csv'");
    let directory = with_scenario(&text.replace("0.05", "0.2"));
    let here = directory.path();
    fs::write(
        here.join("array.csv"),
        "x;y\n-0,75;0\n-0,25;0\n0,25;0\n0,75;0\n",
    )
    .unwrap();
    // The array's file is found beside the scenario, from anywhere.
    fs::create_dir(here.join("elsewhere")).unwrap();
    let simulated = report(run(
        &here.join("elsewhere"),
        "simulate ../a.toml --out ../a",
    ));
    let recorded = report(run(
        here,
        "beamform a/signals.wav --array array.csv --out b",
    ));

    for report in [&simulated, &recorded] {
        assert!(
            report.contains("cannot tell port from starboard"),
            "{report}"
        );
        let found: Vec<&str> = report
            .lines()
            .filter_map(|line| line.strip_prefix("bearing"))
            .collect();
        assert_eq!(found.len(), 1, "{report}");
        let sides = found[0]
            .split('°')
            .map(|side| side.replace("or", "").trim().parse::<f64>());
        // The source is at (30, 40).
        for (side, wanted) in sides.zip([53.13, 306.87]) {
            assert!(
                abs_diff_eq!(side.unwrap(), wanted, epsilon = 1.0),
                "{report}"
            );
        }
    }
    assert_eq!(names(&here.join("b")), OUTPUTS[..2]);
    let beams = |out: &str| fs::read_to_string(here.join(out).join("beams.csv")).unwrap();
    assert!(beams("a") == beams("b"));

    let narrow = report(run(
        here,
        "beamform a/signals.wav --array array.csv --band 500:1500 --sound-speed 1000",
    ));
    assert!(narrow.contains("500 to 1500 Hz"), "{narrow}");
    // Slower sound makes the same delays seem nearer the beam: cos θ = 0.6 / 1.5.
    assert!(narrow.contains("bearing     66."), "{narrow}");
}

#[test]
fn a_mistake_is_one_line_and_writes_nothing() {
    let directory = with_scenario(SMALL);
    let write = |name: &str, bytes: &[u8]| fs::write(directory.path().join(name), bytes).unwrap();
    write("b.toml", SMALL.replace("0.05", "nan").as_bytes());
    write("2.csv", b"0,0\n1,0\n");
    write("3.csv", b"0,0\n1,0\n0,1\n");
    write("upright.csv", b"0,0,0\n0,0,1\n");
    let mut values = vec![0.5; 200];
    write("a.wav", &float_file(8000, 2, &values));
    write("cut.wav", &float_file(8000, 2, &values)[..500]);
    write("short.wav", &float_file(8000, 2, &values[..8]));
    values[199] = f64::NAN;
    write("nan.wav", &float_file(8000, 2, &values));
    let before = names(directory.path());

    let beamform = |rest: &str| format!("beamform a.wav --array 2.csv {rest}");
    for (arguments, message) in [
        ("simulate b.toml", "b.toml:2: duration: must be"),
        ("simulate c.toml", "cannot read c.toml: "),
        ("simulate .", "cannot read .: "),
        ("simulate --block 0", "--block: must be"),
        ("simulate --backend abacus", "abacus"),
        (
            "simulate a.toml --out b.toml",
            "cannot create the directory",
        ),
        (
            "beamform a.wav --array 3.csv",
            "a.wav: must have a channel for each hydrophone of 3.csv, which has 3, not 2",
        ),
        (
            "beamform a.wav --array upright.csv",
            "two hydrophones that differ in x or y",
        ),
        ("beamform cut.wav --array 2.csv", "cut.wav: it is truncated"),
        (
            "beamform short.wav --array 2.csv",
            "at least 16 samples with this array, not 4",
        ),
        (
            "beamform nan.wav --array 2.csv",
            "nan.wav: sample 100 of channel 2: must be a number",
        ),
        ("beamform 2.csv --array 2.csv", "cannot read 2.csv: "),
        (&beamform("--band 900:100"), "--band: must be LOW:HIGH"),
        (
            &beamform("--band 100:4001"),
            "--band: HIGH must be at most 4000 Hz",
        ),
        (
            &beamform("--band 510:520"),
            "--band: must hold a multiple of 125.00 Hz",
        ),
        (
            &beamform("--sound-speed nan"),
            "--sound-speed: must be from 100 to 10000",
        ),
    ] {
        assert_fails(run(directory.path(), arguments), 1, message);
        assert_eq!(names(directory.path()), before);
    }
}

#[test]
fn the_built_in_scenario_runs_and_is_the_one_in_the_help() {
    assert_eq!(parse(Scenario::BUILT_IN).samples, 5 * 44_100);
    let start = Scenario::BUILT_IN.replace("duration = 5.0", "duration = 0.002");
    for channel in simulate(&start) {
        assert!((0.01..0.3).contains(&power(&channel).sqrt()));
    }
    let help = report(run(Path::new("."), "simulate --help"));
    assert!(help.contains(Scenario::BUILT_IN.trim_end()), "{help}");
}
