//! The command as a user runs it.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use hound::{SampleFormat, WavReader};
use skel::Backend;
use skel_sonar::scenario::Scenario;
use skel_sonar::wav::WavFile;
use tempfile::{TempDir, tempdir};

use crate::signal::power;
use crate::{parse, simulate};

const SMALL: &str = "sample_rate = 8000\nduration = 0.05
    array.line = { count = 3, spacing = 0.5 }
    noise = { wind_speed = 5, shipping = 0.5 }
    [[source]]
    position = [30, 40, 0]
    tones = [{ frequency = 1000, level = 130 }]
    band = { low = 200, high = 900, level = 130 }";

fn with_scenario(text: &str) -> TempDir {
    let directory = tempdir().unwrap();
    fs::write(directory.path().join("a.toml"), text).unwrap();
    directory
}

fn run(directory: &Path, arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_skel-sonar"));
    let command = command.current_dir(directory).arg("simulate");
    command.args(arguments).output().unwrap()
}

fn report(output: Output) -> String {
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn names(directory: &Path) -> Vec<String> {
    let entries = fs::read_dir(directory).unwrap();
    (entries.map(|entry| entry.unwrap().file_name().into_string().unwrap())).collect()
}

#[test]
fn it_writes_the_signals_and_reports_each_stage() {
    let directory = with_scenario(SMALL);
    let report = report(run(directory.path(), &["a.toml", "--block", "150"]));
    let backend = Backend::current().unwrap();
    assert!(
        report.contains(&format!("backend    {backend}\n")),
        "{report}"
    );
    for stage in ["noisegen", "waveforms", "edatacalc", "output", "total"] {
        let line = report.lines().find(|line| line.starts_with(stage));
        assert!(line.unwrap().ends_with("x real time"), "{report}");
    }

    let out = directory.path().join("sonar-out");
    assert_eq!(names(&out), ["signals.wav"]);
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
    let arguments = ["a.toml", "--backend", "sequential", "--out", "x/y"];
    assert!(report(run(directory.path(), &arguments)).contains("backend    sequential"));
    assert_eq!(names(&directory.path().join("x/y")), ["signals.wav"]);
}

#[test]
fn a_mistake_is_one_line_and_writes_nothing() {
    let directory = with_scenario(SMALL);
    fs::write(
        directory.path().join("b.toml"),
        SMALL.replace("0.05", "nan"),
    )
    .unwrap();
    for (arguments, message) in [
        (&["b.toml"][..], "b.toml:2: duration: must be"),
        (&["c.toml"], "cannot read c.toml: "),
        (&["."], "cannot read .: "),
        (&["--block", "0"], "--block: must be"),
        (&["--backend", "abacus"], "abacus"),
        (
            &["a.toml", "--out", "b.toml"],
            "cannot create the directory",
        ),
    ] {
        let output = run(directory.path(), arguments);
        let error = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{error}");
        assert!(
            error.starts_with("error: ") && error.contains(message),
            "{error}"
        );
        assert_eq!(error.lines().count(), 1, "{error}");
        assert_eq!(names(directory.path()).len(), 2);
    }
}

#[test]
fn an_unfinished_file_leaves_the_earlier_one() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("signals.wav");
    fs::write(&path, "earlier").unwrap();

    let mut wav = WavFile::create(&path, 2, 8000).unwrap();
    wav.write(&[0.5; 100_000]).unwrap();
    let second = WavFile::create(&path, 2, 8000).err().unwrap();
    assert!(second.to_string().ends_with("another run is writing it"));
    drop(wav);

    assert_eq!(fs::read(&path).unwrap(), b"earlier");
    assert_eq!(names(directory.path()), ["signals.wav"]);
}

#[test]
fn the_built_in_scenario_runs_and_is_the_one_in_the_help() {
    assert_eq!(parse(Scenario::BUILT_IN).samples, 5 * 44_100);
    let start = Scenario::BUILT_IN.replace("duration = 5.0", "duration = 0.002");
    for channel in simulate(&start) {
        assert!((0.01..0.3).contains(&power(&channel).sqrt()));
    }
    let help = report(run(Path::new("."), &["--help"]));
    assert!(help.contains(Scenario::BUILT_IN.trim_end()), "{help}");
}
