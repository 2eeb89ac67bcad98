//! Finding simulated sources again.

use skel_sonar::beamformer::{Look, Plan, turn};
use skel_sonar::scenario::Scenario;

use crate::beams::looks;
use crate::noise::{MODERATE, formula};
use crate::signal::decibels;
use crate::tones::{Point, emission};
use crate::{parse, simulate};

fn listen(text: &str, band: Option<(f64, f64)>) -> Vec<Look> {
    let (scenario, channels) = (parse(text), simulate(text));
    let rows = (0..scenario.samples).flat_map(|row| channels.iter().map(move |c| c[row] as f32));
    looks(
        &Plan::for_scenario(&scenario, band).unwrap(),
        &rows.collect::<Vec<_>>(),
        usize::MAX,
    )
}

/// There must be no other bearing either. `wanted` runs clockwise from the bow.
#[track_caller]
fn assert_found(look: &Look, wanted: &[f64], within: f64) {
    let mut found: Vec<f64> = look
        .bearings
        .iter()
        .map(|bearing| bearing.degrees)
        .collect();
    found.sort_by(f64::total_cmp);
    println!("{found:.2?} for {wanted:.2?}");
    assert_eq!(found.len(), wanted.len());
    assert!(
        found
            .iter()
            .zip(wanted)
            .all(|(&a, &b)| turn(a, b).abs() < within)
    );
}

/// A short start, in the band that its sources share. The benchmark's `targets` runs the whole.
#[test]
fn the_built_in_sources_are_found_within_a_degree() {
    let text = Scenario::BUILT_IN.replace("duration = 5.0", "duration = 0.06");
    let look = listen(&text, Some((1000.0, 3500.0))).remove(0);
    let sources: [(Point, Point); 3] = [
        ([800.0, 600.0, 20.0], [-5.0, 3.0, 0.0]),
        ([-300.0, 60.0, 2.0], [0.0, -20.0, 0.0]),
        ([200.0, -1200.0, 80.0], [0.0; 3]),
    ];
    let platform = [2.0 * look.time, 0.0, 50.0];
    let wanted = sources.map(|(start, velocity)| {
        let sent = emission((start, velocity), platform, look.time, 1500.0).0;
        let [x, y] = [0, 1].map(|k| start[k] + velocity[k] * sent - platform[k]);
        y.atan2(x).to_degrees().rem_euclid(360.0)
    });
    assert_found(&look, &wanted, 1.0);
}

fn in_noise(count: u32, sources: &str) -> String {
    format!(
        "sample_rate = 8000\nduration = 0.272\nplatform.heading = 70
        array.circle = {{ count = {count}, radius = 1.5 }}
        noise = {{ wind_speed = 5, shipping = 0.5 }}
        source = [{sources}]"
    )
}

/// A source 1 km away, at `bearing` from the bow of [`in_noise`].
fn source(bearing: f64, sound: &str) -> String {
    let (east, north) = (70.0 + bearing).to_radians().sin_cos();
    format!(
        "{{ position = [{}, {}, 0], {sound} }},",
        1000.0 * north,
        1000.0 * east
    )
}

/// The beamformer is not told the band, and most of the noise lies outside it.
#[test]
fn a_band_10_db_under_the_noise_is_found_within_two_degrees() {
    let noise: f64 = (2000..3500)
        .map(|hertz| formula(MODERATE, f64::from(hertz) + 0.5))
        .sum();
    let level = decibels(noise) - 10.0 + 60.0;
    let band = format!("band = {{ low = 2000, high = 3500, level = {level} }}");
    assert_found(
        &listen(&in_noise(16, &source(217.4, &band)), None)[0],
        &[217.4],
        2.0,
    );
}

#[test]
fn noise_alone_has_no_bearing() {
    for count in [3, 8] {
        assert_found(&listen(&in_noise(count, ""), None)[0], &[], 0.0);
    }
}

/// The tone's sidelobes are 30 dB above the bands, one of which hides under the other.
#[test]
fn sidelobes_are_not_sources_and_do_not_hide_them() {
    let sources = [
        source(0.4, "tones = [{ frequency = 1111, level = 190 }]"),
        source(100.0, "band = { low = 1500, high = 3500, level = 152 }"),
        source(130.0, "band = { low = 1500, high = 3500, level = 148 }"),
    ];
    assert_found(
        &listen(&in_noise(16, &sources.concat()), None)[0],
        &[0.4, 100.0, 130.0],
        1.0,
    );
}

/// Neither is the level plane wave that the beams assume.
#[test]
fn a_steep_source_and_a_near_one_have_one_bearing_each() {
    for position in ["[0, 200, 120]", "[0, 8, 0]"] {
        let text = format!(
            "sample_rate = 8000\nduration = 0.15\narray.circle = {{ count = 16, radius = 1.5 }}
            [[source]]
            position = {position}
            band = {{ low = 500, high = 3500, level = 150 }}"
        );
        assert_found(&listen(&text, None)[0], &[90.0], 1.0);
    }
}

/// The bins are 31.25 Hz apart. Steered for the nearest, this tone would be 4° off.
#[test]
fn a_low_tone_between_bins_has_its_bearing_on_a_line() {
    let text = "sample_rate = 8000\nduration = 0.15\narray.line = { count = 8, spacing = 0.5 }
        [[source]]
        position = [800, 600, 0]
        tones = [{ frequency = 295, level = 170 }]";
    assert_found(&listen(text, Some((0.0, 600.0)))[0], &[36.87], 1.0);
}
