//! What the files hold, and that they appear whole or not at all.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use approx::{abs_diff_eq, assert_abs_diff_eq};
use skel_sonar::inputs::Inputs;
use skel_sonar::output::Part;
use tempfile::{TempDir, tempdir};

use crate::command::{OUTPUTS, SMALL, names, report, run, with_scenario};

#[test]
fn the_table_and_the_picture_show_the_source_where_it_is() {
    // 1 Pa from 120°, for three looks of 16 frames of 256 samples.
    let directory = with_scenario(
        "sample_rate = 8000\nduration = 0.784\narray.circle = { count = 5, radius = 0.4 }
        [[source]]
        position = [-500, 866.025, 0]
        tones = [{ frequency = 1500, level = 180 }]",
    );
    report(run(directory.path(), "simulate a.toml --out ."));

    let text = fs::read_to_string(directory.path().join("beams.csv")).unwrap();
    let mut lines = text.lines();
    assert_eq!(lines.next(), Some("time_s,bearing_deg,level_db"));
    let rows: Vec<Vec<f64>> = lines
        .map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect())
        .collect();
    assert_eq!(rows.len(), 3 * 360);
    for (look, time) in rows.chunks(360).zip([0.136, 0.392, 0.648]) {
        assert!(
            look.iter()
                .zip(0..)
                .all(|(row, beam)| row[..2] == [time, f64::from(beam)])
        );
        assert!(look.iter().all(|row| row[2] <= look[120][2]));
        assert!(
            abs_diff_eq!(look[120][2], 120.0, epsilon = 0.05),
            "{:?}",
            look[120]
        );
    }

    // Along a row of the map, the top colour and the red track lie a third of the way across.
    let file = BufReader::new(File::open(directory.path().join("bearings.png")).unwrap());
    let mut png = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; png.output_buffer_size().unwrap()];
    let width = png.next_frame(&mut bytes).unwrap().width as usize;
    let is_red = |pixel: &[u8; 3]| pixel[0] > 240 && pixel[1] < 80;
    let is_grey = |pixel: &[u8; 3]| pixel[0] == pixel[1] && pixel[1] == pixel[2];
    let mut rows = bytes.as_chunks::<3>().0.chunks(width).skip(200);
    let row = rows.find(|row| row.iter().any(is_red)).unwrap();
    let map = row.split(is_grey).max_by_key(|run| run.len()).unwrap();
    let bearing = |x: usize| 360.0 * x as f64 / map.len() as f64;
    assert_abs_diff_eq!(
        bearing(map.iter().position(is_red).unwrap()),
        120.0,
        epsilon = 1.0
    );
    let is_yellow = |pixel: &[u8; 3]| pixel[0] > 200 && pixel[1] > 200;
    let edges = [
        map.iter().position(is_yellow),
        map.iter().rposition(is_yellow),
    ];
    let [left, right] = edges.map(|x| bearing(x.unwrap()));
    // So small an array has its half-power points 26° to each side.
    assert!(
        right - left < 60.0 && (0.5 * (left + right) - 120.0).abs() < 1.0,
        "{left} {right}"
    );
}

#[test]
fn what_cannot_be_beamformed_is_still_simulated() {
    for (array, duration, reason) in [
        (
            "positions = [[0, 0, 0]]",
            0.1,
            "two hydrophones that differ",
        ),
        (
            "line = { count = 2, spacing = 1 }",
            0.001,
            "at least 16 samples",
        ),
    ] {
        let directory = with_scenario(&format!(
            "sample_rate = 1000\nduration = {duration}\narray.{array}"
        ));
        let report = report(run(directory.path(), "simulate a.toml"));
        assert!(
            report.contains("none found: ") && report.contains(reason),
            "{report}"
        );
        assert_eq!(names(&directory.path().join("sonar-out")), OUTPUTS);
    }
}

#[test]
fn two_runs_cannot_share_a_file() {
    let directory = tempdir().unwrap();
    let _first = Part::claim(directory.path(), "a", &Inputs::default()).unwrap();
    let second = Part::claim(directory.path(), "a", &Inputs::default())
        .err()
        .unwrap();
    assert!(second.to_string().ends_with("another run is writing it"));
    assert_eq!(names(directory.path()), ["a.part"]);
}

#[cfg(unix)]
mod stopped {
    use std::io::Write;
    use std::os::unix::fs::symlink;
    use std::process::{Child, Command, Stdio};
    use std::thread;
    use std::time::Duration;

    use super::*;
    use crate::command::{assert_fails, program};
    use crate::wav::float_file;

    fn after_an_earlier_run(scenario: &str) -> TempDir {
        let directory = with_scenario(scenario);
        fs::create_dir(directory.path().join("sonar-out")).unwrap();
        for name in OUTPUTS {
            fs::write(directory.path().join("sonar-out").join(name), name).unwrap();
        }
        directory
    }

    fn assert_untouched(directory: &Path) {
        let out = directory.join("sonar-out");
        assert_eq!(names(&out), OUTPUTS);
        for name in OUTPUTS {
            assert_eq!(fs::read_to_string(out.join(name)).unwrap(), name);
        }
    }

    /// A limit on the size of files fails a write as a full disk does. Device compilers write
    /// files too, so this runs on the CPU.
    #[test]
    fn a_full_disk_leaves_the_earlier_files() {
        let directory = after_an_earlier_run(SMALL);
        // In blocks of 512 bytes: too few for any file, and then for the last alone.
        for (blocks, failed) in [(1, "signals.wav"), (20, "bearings.png")] {
            let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\"");
            let mut shell = Command::new("sh");
            shell.args([
                "-c",
                &script,
                &program(),
                "simulate",
                "a.toml",
                "--backend",
                "sequential",
            ]);
            let output = shell.current_dir(&directory).output().unwrap();
            assert_fails(output, 1, &format!("cannot write sonar-out/{failed}: "));
            assert_untouched(directory.path());
        }
    }

    #[test]
    fn no_output_replaces_an_input_by_any_path_or_link() {
        let directory = with_scenario(&format!(
            "{SMALL}\nwav = {{ file = 'signals.wav', level = 120 }}"
        ));
        let path = |name: &str| directory.path().join(name);
        let recording = float_file(8000, 2, &(0..200).map(f64::from).collect::<Vec<_>>());
        let files = [
            ("signals.wav", &recording[..]),
            ("beams.csv", b"0,0\n1,0"),
            ("other", b"other"),
        ];
        for (name, bytes) in files {
            fs::write(path(name), bytes).unwrap();
        }
        for folder in ["hard", "soft", "stray", "own"] {
            fs::create_dir(path(folder)).unwrap();
        }
        symlink(".", path("here")).unwrap();
        fs::hard_link(path("signals.wav"), path("hard/beams.csv.part")).unwrap();
        symlink("../signals.wav", path("soft/beam.wav")).unwrap();
        symlink("../other", path("stray/beams.csv.part")).unwrap();
        fs::write(path("own/beams.csv"), SMALL).unwrap();

        let beamform = |rest: &str| format!("beamform signals.wav --array beams.csv {rest}");
        for (arguments, message) in [
            ("simulate a.toml --out .", "it is the input signals.wav"),
            (
                "simulate a.toml --out new/..",
                "it is the input signals.wav",
            ),
            (
                "simulate own/beams.csv --out own",
                "it is the input own/beams.csv",
            ),
            (&beamform("--out here"), "it is the input beams.csv"),
            (&beamform("--out hard"), "it is the input signals.wav"),
            (
                &beamform("--out soft --listen 0"),
                "it is the input signals.wav",
            ),
            (&beamform("--out stray"), "it is not a plain file"),
        ] {
            assert_fails(run(directory.path(), arguments), 1, message);
            assert!(
                files
                    .iter()
                    .all(|(name, bytes)| fs::read(path(name)).unwrap() == *bytes)
            );
        }
    }

    /// The run waits for its scenario, from a pipe that stays open until the run has ended.
    #[test]
    fn ctrl_c_ends_a_run_in_the_middle_of_a_step() {
        let mut command = Command::new(program());
        command
            .args(["simulate", "/dev/stdin"])
            .stdin(Stdio::piped());
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        // This is more than a pipe holds, so the run has started to read once it is written.
        pipe.write_all(&vec![b' '; 2 << 20]).unwrap();
        interrupt(&child);
        assert_fails(child.wait_with_output().unwrap(), 130, "interrupted");
    }

    fn interrupt(child: &Child) {
        let kill = format!("kill -INT {}", child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
    }

    #[test]
    fn ctrl_c_leaves_the_earlier_files() {
        let directory = after_an_earlier_run(&SMALL.replace("0.05", "3600"));
        let mut command = Command::new(program());
        command.args(["simulate", "a.toml"]).current_dir(&directory);
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let part = directory.path().join("sonar-out/bearings.png.part");
        while !part.exists() && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(10));
        }

        interrupt(&child);
        let mut output = child.wait_with_output().unwrap();
        // PoCL's compiler prints a line of its own if the signal comes while it works.
        let printed = String::from_utf8_lossy(&output.stderr);
        output.stderr = printed.replace("1 error generated.\n", "").into();
        assert_fails(output, 130, "interrupted");
        assert_untouched(directory.path());
    }
}
