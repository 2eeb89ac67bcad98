//! Reading and checking scenario files.

use std::fs;

use approx::assert_abs_diff_eq;
use skel_sonar::geometry::Vec3;
use skel_sonar::scenario::Scenario;
use skel_sonar::simulator::Simulator;

use crate::parse;

const GOOD: &str = "\
sample_rate = 8000
duration = 2
[array]
circle = { count = 4, radius = 2 }
[noise]
wind_speed = 5
shipping = 0.5
[[source]]
position = [100, 0, 0]
velocity = [0, 5, 0]
tones = [{ frequency = 1000, level = 150 }]
band = { low = 500, high = 3000, level = 140 }
";
const CIRCLE: &str = "circle = { count = 4, radius = 2 }";

fn changed(old: &str, new: &str) -> String {
    assert!(GOOD.contains(old), "{old}");
    GOOD.replacen(old, new, 1)
}

#[track_caller]
fn assert_refused(old: &str, new: &str, message: &str) {
    let error = Scenario::parse("a.toml", &changed(old, new)).unwrap_err();
    let error = error.to_string();
    assert!(error.starts_with(message), "{error}");
    assert_eq!(error.lines().count(), 1, "{error}");
}

#[test]
fn defaults_and_units() {
    let scenario = parse(GOOD);
    assert_eq!((scenario.sound_speed, scenario.seed), (1500.0, 0));
    assert_eq!(scenario.samples, 16_000);
    assert_eq!(scenario.platform, Default::default());
    assert_abs_diff_eq!(
        scenario.sources[0].band.unwrap().pressure,
        10.0,
        epsilon = 1e-12
    );
}

#[test]
fn arrays_are_laid_out_and_turned_by_the_heading() {
    let assert_at = |array: &str, heading: u32, wanted: &[[f64; 3]]| {
        let text = changed(CIRCLE, &format!("{array}\n[platform]\nheading = {heading}"));
        let hydrophones = parse(&text).hydrophones;
        assert_eq!(hydrophones.len(), wanted.len());
        for (&found, &[x, y, z]) in hydrophones.iter().zip(wanted) {
            assert!((found - Vec3::new(x, y, z)).length() < 1e-12, "{found:?}");
        }
    };
    let (north, east) = ([2.0, 0.0, 0.0], [0.0, 2.0, 0.0]);
    let (south, west) = ([-2.0, 0.0, 0.0], [0.0, -2.0, 0.0]);
    assert_at(CIRCLE, 0, &[north, east, south, west]);
    assert_at(CIRCLE, 90, &[east, south, west, north]);
    assert_at("line = { count = 2, spacing = 4 }", 0, &[south, north]);
    assert_at("line = { count = 2, spacing = 4 }", 270, &[east, west]);
    assert_at("positions = [[1, 2, 3]]", 90, &[[-2.0, 1.0, 3.0]]);
}

#[test]
fn other_spellings_mean_the_same() {
    for (old, new) in [
        ("8000", "8e3"),
        ("8000", "+8_000"),
        ("8000", "0x1F40"),
        ("duration = 2", "duration = 2.0"),
        ("count = 4", "count = 4.0"),
        ("[100, 0, 0]", "[1_00.0, -0, 0e0,]"),
        ("[noise]", "[propagation]\nabsorption = false\n[noise]"),
    ] {
        assert_eq!(parse(&changed(old, new)), parse(GOOD), "{new}");
    }
}

#[test]
fn files_as_editors_save_them_mean_the_same() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a.toml");
    let read = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        Scenario::read(&path).unwrap()
    };
    let windows = format!("\u{feff}{}", GOOD.replace('\n', "\r\n"));
    let utf16 = |unit: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(unit).collect();
    let latin1 = [b"# dB re 1 \xB5Pa\n", GOOD.as_bytes()].concat();
    let (little, big) = (utf16(u16::to_le_bytes), utf16(u16::to_be_bytes));
    for bytes in [little, big, latin1, windows.into_bytes()] {
        assert_eq!(read(&bytes), read(GOOD.as_bytes()));
    }
}

#[test]
fn the_files_of_the_first_release_open_whole() {
    let built_in = parse(include_str!("released/built-in.toml"));
    let tones: Vec<usize> = built_in
        .sources
        .iter()
        .map(|source| source.tones.len())
        .collect();
    assert_eq!((built_in.hydrophones.len(), tones), (48, vec![1, 2, 1]));
    let first_source = Scenario {
        sources: built_in.sources[..1].to_vec(),
        ..built_in
    };
    assert_eq!(parse(include_str!("released/manual.toml")), first_source);

    let all = parse(include_str!("released/every-key.toml"));
    assert_eq!(
        (all.samples, all.sound_speed, all.seed),
        (48_000, 1480.0, u64::MAX)
    );
    assert_eq!(
        (
            all.platform.position.y,
            all.platform.velocity.x,
            all.heading
        ),
        (-2.0, 0.5, 90.0)
    );
    assert_eq!(
        all.sea.map(|sea| (sea.wind_speed, sea.shipping)),
        Some((7.0, 1.0))
    );
    assert!(all.propagation.absorption && all.propagation.surface_reflection);
    assert!((all.hydrophones[1] - Vec3::new(0.0, 10.0, 2.0)).length() < 1e-12);
    let [first, second] = &all.sources[..] else {
        panic!("{:?}", all.sources)
    };
    assert_eq!(
        (first.band.unwrap().high, first.tones[0].frequency),
        (900.0, 50.0)
    );
    assert_eq!((second.motion.position.y, second.tones.len()), (100.0, 0));
}

#[test]
fn a_file_past_the_limit_is_refused_before_it_is_parsed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (size, message) in [
        (4 << 20, "not TOML"),
        ((4 << 20) + 1, "may be at most 4 MiB"),
    ] {
        fs::write(&file, format!("=\n#{}", " ".repeat(size - 3))).unwrap();
        let error = Scenario::read(file.path()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn bad_values_are_refused_by_line_and_key() {
    let rate = "a.toml:1: sample_rate: must be a whole number from 1000 to 1000000, not";
    for bad in ["44.1", "0", "-8000", "nan", "1e30", "\"8000\"", "[8000]"] {
        assert_refused("8000", bad, rate);
    }
    for bad in ["nan", "inf", "0", "-1", "true"] {
        let message = format!("a.toml:2: duration: must be a number above 0, not {bad}");
        assert_refused("duration = 2", &format!("duration = {bad}"), &message);
    }
    for (old, new, message) in [
        (
            "= 2\n",
            "= 1e-9\n",
            ":2: duration: must be at least one sample",
        ),
        (
            "= 2\n",
            "= 2\nseed = -1\n",
            ":3: seed: must be a whole number",
        ),
        (
            "= 2\n",
            "= 2\nsound_speed = 1.5\n",
            ":3: sound_speed: must be",
        ),
        (
            "0.5",
            "2",
            ":7: noise.shipping: must be a number from 0 to 1",
        ),
        ("100, 0", "100, nan", ":9: source[1].position[2]: must be"),
        (
            "100, 0",
            "100",
            ":9: source[1].position: must be a list of 3",
        ),
        (
            "100, 0",
            "100, 0, 0",
            ":9: source[1].position: must be a list",
        ),
        ("150", "1e9", ":11: source[1].tones[1].level: must be"),
        ("500", "3500", ":12: source[1].band.low: must be a number"),
        ("500", "3000", ":12: source[1].band.high: must be at least"),
        (
            "[[source]]",
            "[source]",
            ":8: source: must be a list, not a table",
        ),
        ("0.5", "0,5", ":7: not TOML: "),
    ] {
        assert_refused(old, new, &format!("a.toml{message}"));
    }
}

#[test]
fn a_pasted_no_break_space_is_shown() {
    let error = Scenario::parse("a.toml", &changed("= 8000", "=\u{a0}8000")).unwrap_err();
    assert!(error.to_string().ends_with(r"in `sample_rate =\u{a0}8000`"));
}

#[test]
fn missing_and_unknown_keys_are_refused() {
    assert_refused("duration = 2\n", "", "a.toml: missing field `duration`");
    assert_refused(
        ", level = 140",
        "",
        "a.toml:12: source[1].band: missing field `level`",
    );
    assert_refused(
        "wind_speed",
        "wind",
        "a.toml:6: noise.wind: unknown field `wind`, expected `wind_speed` or `shipping`",
    );
}

#[test]
fn an_array_has_one_form_and_a_sane_count() {
    let one = "a.toml:3: array: must have exactly one of circle, line, positions and file";
    assert_refused(CIRCLE, "", one);
    assert_refused(CIRCLE, &format!("{CIRCLE}\npositions = [[0, 0, 0]]"), one);
    let count = "a.toml:4: array.circle.count: must be a whole number from 1 to 4096";
    assert_refused("count = 4", "count = 0", count);
    assert_refused("count = 4", "count = 4000000000000", count);
    let empty = "a.toml:4: array.positions: must be a list of 1 to 4096 positions, not 0";
    assert_refused(CIRCLE, "positions = []", empty);
}

#[test]
fn a_file_that_cannot_be_read_is_named_with_its_key() {
    assert_refused(
        CIRCLE,
        "file = 'absent.csv'",
        "a.toml:4: array.file: cannot read absent.csv: ",
    );
    assert_refused(
        CIRCLE,
        "file = ''",
        "a.toml:4: array.file: must be a file's name",
    );
    assert_refused(
        CIRCLE,
        "file = 3",
        "a.toml:4: array.file: invalid type: integer `3`, expected a string",
    );
    assert_refused(
        "band",
        "wav = { file = 'absent.wav', level = 100 }\nband",
        "a.toml:12: source[1].wav.file: cannot read absent.wav: ",
    );
}

#[test]
fn a_reflecting_surface_keeps_everything_under_water() {
    let reflecting = "[propagation]\nsurface_reflection = true";
    assert_refused(
        "velocity = [0, 5, 0]\ntones = [{ frequency = 1000, level = 150 }]\nband",
        &format!("velocity = [0, 0, -1]\n{reflecting}\n#"),
        "a.toml:9: source[1].position: with surface_reflection, the source must stay under \
         water (z at least 0), but has z = -2.000 at 2.000 s",
    );
    assert_refused(
        CIRCLE,
        &format!(
            "positions = [[0, 0, 0], [0, 0, -3]]\n[platform]\nposition = [0, 0, 2]\n{reflecting}"
        ),
        "a.toml:5: platform: with surface_reflection, hydrophone 2 must stay under water",
    );
}

#[test]
fn nyquist_counts_the_doppler_of_both_ends() {
    // The factor is (1500 + 100) / (1500 − 300), so 3000 Hz is heard at 4000.
    let closing = |frequency: u32| {
        format!(
            "sample_rate = 8000\nduration = 1\narray.positions = [[0, 0, 0]]
            platform.velocity = [100, 0, 0]
            [[source]]
            position = [900, 0, 0]
            velocity = [-300, 0, 0]
            tones = [{{ frequency = {frequency}, level = 150 }}]"
        )
    };
    assert_eq!(parse(&closing(2999)).sources[0].tones[0].frequency, 2999.0);
    let error = Scenario::parse("a.toml", &closing(3001)).unwrap_err();
    assert!(error.to_string().contains("factor of 1.3333), not 3001"));

    assert_refused(
        "3000",
        "4100",
        "a.toml:12: source[1].band.high: must be below",
    );
    // A source that leaves is heard lower than it sounds.
    parse(&changed("[0, 5, 0]", "[100, 0, 0]").replace("3000", "4100"));
}

#[test]
fn impossible_motion_is_refused() {
    let fast = "velocity: the speed must be at most 1485.0 m/s";
    assert_refused(
        "0, 5, 0",
        "900, 1200, 0",
        &format!("a.toml:10: source[1].{fast}"),
    );
    let platform = "[platform]\nvelocity = [0, 0, 2000]\n[noise]";
    assert_refused("[noise]", platform, &format!("a.toml:6: platform.{fast}"));
    assert_refused(
        "0, 5, 0",
        "-98, 0, 0",
        "a.toml:9: source[1].position: the source must stay at least 1 m from every \
         hydrophone, but passes 0.000 m from hydrophone 1 at 1.000 s",
    );
    // The run ends before this one arrives.
    parse(&changed("0, 5, 0", "-48, 0, 0"));
}

#[test]
fn the_output_must_fit_a_wav_file() {
    // 4 channels of 4 bytes at 8 kHz fill 2³² bytes in 33554.432 s.
    let too_long = "a.toml:2: duration: must be at most 33554.43 s for 4 channels at 8000 Hz";
    assert_refused("duration = 2", "duration = 33554.44", too_long);
    assert_refused("duration = 2", "duration = 1e300", too_long);
    parse(&changed("duration = 2", "duration = 33554.43"));
}

#[test]
fn absurd_buffers_are_refused_before_they_are_made() {
    let refusal = |text: &str, block| {
        let error = Simulator::new(&parse(text), block).err();
        error.unwrap().to_string()
    };
    let long = changed("duration = 2", "duration = 30000");
    assert!(refusal(&long, 1 << 30).starts_with("--block: must be from 1 to"));
    assert!(refusal(GOOD, 0).starts_with("--block: must be from 1 to"));
    let vast = changed(CIRCLE, "line = { count = 4000, spacing = 1e5 }");
    assert!(refusal(&vast, 4096).starts_with("test.toml: source.band: "));
}
