//! `--listen` and `--channels`, as a user runs them.

use std::fs;
use std::path::Path;

use approx::assert_abs_diff_eq;
use hound::WavReader;
use skel_sonar::geometry::Vec3;
use tempfile::{TempDir, tempdir};

use crate::command::{assert_fails, report, run};
use crate::room::{RATE, Room};
use crate::signal::{Spectrum, decibels, error_level};
use crate::wav::float_file;

const BEAMFORM: &str = "beamform a.wav --array a.csv --sound-speed 343";

/// Noise from 60° that is as loud as each channel's own, and that sound at the array's centre.
fn heard(microphones: usize) -> (Room, Vec<f64>) {
    let mut room = Room::new(7, microphones, 1, 1.0);
    let centre = skel_sonar::geometry::bounds(&room.array).0;
    room.array
        .iter_mut()
        .for_each(|place| *place = *place - centre);
    let sound = room.white();
    room.add_wave(&sound, Vec3::new(1.0, 0.0, 0.0).turned(60.0), 1.0);
    (room, sound)
}

fn save(room: &Room) -> TempDir {
    let directory = tempdir().unwrap();
    let rows: String = room
        .array
        .iter()
        .map(|p| format!("{},{}\n", p.x, p.y))
        .collect();
    fs::write(directory.path().join("a.csv"), rows).unwrap();
    let file = float_file(RATE as u32, room.channels.len() as u16, &room.values());
    fs::write(directory.path().join("a.wav"), file).unwrap();
    directory
}

fn listen(directory: &Path, options: &str) -> (Vec<f64>, String) {
    let report = report(run(directory, &format!("{BEAMFORM} --listen {options}")));
    let mut wav = WavReader::open(directory.join("sonar-out/beam.wav")).unwrap();
    assert_eq!(
        (wav.spec().channels, wav.spec().sample_rate),
        (1, RATE as u32)
    );
    (
        wav.samples::<f32>().map(|x| x.unwrap().into()).collect(),
        report,
    )
}

#[test]
fn the_beam_gains_ten_log_n_over_a_channel() {
    for microphones in [2, 9] {
        let (room, sound) = heard(microphones);
        let gain = -error_level(&listen(save(&room).path(), "60").0, &sound);
        println!("{gain:.2} dB from {microphones} microphones");
        assert_abs_diff_eq!(gain, decibels(microphones as f64), epsilon = 0.5);
    }
}

/// The recording ends between two frames.
#[test]
fn the_beam_is_the_sound_itself_from_end_to_end_in_its_band() {
    let mut room = Room::new(3, 2, 2, 0.0);
    room.array = vec![Vec3::new(0.2, 0.1, 0.0), Vec3::new(-0.2, -0.1, 0.0)];
    let length = room.channels[0].len() - 30;
    let fade =
        |(x, i): (f64, usize)| x * (i.min(length - i.min(length)).min(100) as f64 / 100.0).powi(2);
    let [low, high] = [400.0, 3000.0].map(|hertz| {
        room.tone(hertz)
            .into_iter()
            .zip(0..)
            .map(fade)
            .collect::<Vec<_>>()
    });
    for sound in [&low, &high] {
        room.add_wave(sound, Vec3::new(1.0, 0.0, 0.0).turned(330.0), 1.0);
    }
    room.channels
        .iter_mut()
        .for_each(|channel| channel.truncate(length));
    let directory = save(&room);

    let both: Vec<f64> = low
        .iter()
        .zip(&high)
        .map(|(a, b)| a + b)
        .take(length)
        .collect();
    assert!(error_level(&listen(directory.path(), "-30").0, &both) < -60.0);
    let beam = listen(directory.path(), "330 --band 2000:3900").0;
    assert!(error_level(&beam, &high[..length]) < -50.0);
    let spectrum = Spectrum::of(&[beam], RATE, 256);
    assert!(spectrum.density(350.0, 450.0) < 1e-6 * spectrum.density(2950.0, 3050.0));
}

#[test]
fn picked_channels_keep_their_numbers_and_a_hissing_one_is_not_heard() {
    let (mut room, sound) = heard(4);
    room.channels[0] = room.white().iter().map(|x| 45.0 * x).collect();
    let [a, b, c, d] = room.channels.clone().try_into().unwrap();
    room.channels = vec![vec![f64::NAN; a.len()], d, c, b, room.white(), a];
    let directory = save(&room);

    let (beam, report) = listen(directory.path(), "60 --channels 6,4-2");
    assert!(
        report.contains("channel    6 is noisy, up to 3"),
        "{report}"
    );
    let bearing = report
        .lines()
        .find_map(|line| line.strip_prefix("bearing")?.split('°').next());
    assert!(
        (bearing.unwrap().trim().parse::<f64>().unwrap() - 60.0).abs() < 1.0,
        "{report}"
    );
    assert_abs_diff_eq!(-error_level(&beam, &sound), decibels(3.0), epsilon = 0.5);

    fs::write(directory.path().join("b.csv"), "channel,x,y\n2,0,1\n1,0,0").unwrap();
    for (arguments, message) in [
        (
            BEAMFORM.to_owned(),
            "which has 4, not 6; pick them with --channels",
        ),
        (
            format!("{BEAMFORM} --channels 0-3"),
            "--channels: must be numbers from 1 to 6",
        ),
        (
            format!("{BEAMFORM} --channels 4-7"),
            "--channels: must be numbers from 1 to 6",
        ),
        (format!("{BEAMFORM} --channels 2-4"), "which has 4, not 3"),
        (
            format!("{BEAMFORM} --channels 2-4,3"),
            "must name channel 3 only once",
        ),
        (
            format!("{BEAMFORM} --channels 2,3,1,4"),
            "sample 1 of channel 1: must be a number",
        ),
        (
            format!("{BEAMFORM} --listen north"),
            "--listen: must be a bearing",
        ),
        (
            "beamform a.wav --array b.csv --channels 3,2".to_owned(),
            "give it in only one",
        ),
    ] {
        assert_fails(run(directory.path(), &arguments), 1, message);
    }
}
