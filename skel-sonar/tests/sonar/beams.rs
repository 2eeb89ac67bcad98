//! The beamformer's levels, on plane waves that are written down and not simulated.

use std::f64::consts::{PI, SQRT_2, TAU};

use approx::{abs_diff_eq, assert_abs_diff_eq};
use skel::Backend;
use skel_sonar::beamformer::{Beamformer, Bearing, Look, Plan, Signals, Tracks};
use skel_sonar::geometry::Vec3;

const RATE: u32 = 8000;
const SPACING: f64 = 0.11;
const COUNT: usize = 5;

pub fn looks(plan: &Plan, values: &[f32], piece: usize) -> Vec<Look> {
    let mut beamformer = Beamformer::new(plan).unwrap();
    let mut looks = Vec::new();
    for mut piece in values.chunks(piece) {
        while let Some(look) = beamformer.next_look(&mut piece).unwrap() {
            looks.push(look);
        }
    }
    assert_eq!(looks.len(), plan.looks());
    looks
}

/// A line athwartships, whose hydrophones are less than a sample apart.
fn plan(samples: usize, band: (f64, f64)) -> Plan {
    let array: Vec<Vec3> = (0..COUNT)
        .map(|k| Vec3::new(7.0, SPACING * k as f64, 3.0))
        .collect();
    let signals = Signals {
        array: &array,
        sound_speed: 1500.0,
        sample_rate: RATE,
        samples,
    };
    Plan::new(&signals, Some(band)).unwrap()
}

/// Tones of 1 Pa, each with its frequency and bearing.
fn waves(samples: usize, tones: &[(f64, f64)]) -> Vec<f32> {
    let value = |index: usize| {
        let (time, y) = (
            (index / COUNT) as f64 / f64::from(RATE),
            SPACING * (index % COUNT) as f64,
        );
        let wave = |&(frequency, bearing): &(f64, f64)| {
            SQRT_2 * (TAU * frequency * (time + y * bearing.to_radians().sin() / 1500.0)).sin()
        };
        tones.iter().map(wave).sum::<f64>() as f32
    };
    (0..samples * COUNT).map(value).collect()
}

#[test]
fn a_tone_gives_the_textbook_pattern_and_other_bands_give_nothing() {
    // 128 samples make one frame, which needs a pass of radix two; 1100 make seven of 256.
    for samples in [128, 1100] {
        let values = waves(samples, &[(3010.0, 25.3), (1000.0, 300.0)]);
        let look = looks(&plan(samples, (2700.0, 3300.0)), &values, 999).remove(0);
        for (&power, beam) in look.powers.iter().zip(0..) {
            let miss = f64::from(beam).to_radians().sin() - 25.3_f64.to_radians().sin();
            let (x, n) = (PI * 3010.0 / 1500.0 * SPACING * miss, COUNT as f64);
            let pattern = ((n * x).sin() / (n * x.sin())).powi(2);
            assert!(
                (f64::from(power) - pattern).abs() < 0.002,
                "{power} at {beam}°"
            );
        }
    }
}

#[test]
fn a_line_athwartships_confuses_ahead_with_astern() {
    let plan = plan(1100, (2700.0, 3300.0));
    let found = looks(&plan, &waves(1100, &[(3010.0, 25.3)]), 999)
        .remove(0)
        .bearings;
    assert_eq!(found.len(), 1, "{found:?}");
    assert!(
        abs_diff_eq!(found[0].degrees, 154.7, epsilon = 0.1),
        "{found:?}"
    );
    assert_abs_diff_eq!(found[0].image().unwrap(), 25.3, epsilon = 0.1);
}

#[test]
fn looks_depend_on_neither_the_pieces_nor_the_backend() {
    // A seam in this tone would spread into the band, which it is far outside.
    let (plan, values) = (plan(4500, (1000.0, 1300.0)), waves(4500, &[(3010.0, 40.0)]));
    let powers = |piece| {
        looks(&plan, &values, piece)
            .into_iter()
            .flat_map(|look| look.powers)
            .collect::<Vec<_>>()
    };
    let whole = powers(usize::MAX);
    assert_eq!(whole.len(), 3 * 360);
    assert!(whole.iter().all(|&power| power < 1e-9));
    let sequential: Backend = "sequential".parse().unwrap();
    assert!(sequential.install(|| powers(7)) == whole);
}

#[test]
fn tracks_cross_the_bow_bridge_gaps_and_ignore_chance() {
    let mut tracks = Tracks::new(5);
    let bearings: [&[f64]; 5] = [
        &[356.0, 90.0],
        &[91.0, 358.0],
        &[0.0, 200.0],
        &[2.0],
        &[4.0, 92.0],
    ];
    for (bearings, time) in bearings.into_iter().zip(0..) {
        tracks.add(&Look {
            time: f64::from(time),
            powers: vec![1.0; 360],
            bearings: bearings
                .iter()
                .map(|&degrees| Bearing::new(degrees, None))
                .collect(),
            ..Look::default()
        });
    }
    let tracks = tracks.finish().tracks;
    let summaries: Vec<_> = (tracks.iter())
        .map(|track| {
            [
                track.first.bearing,
                track.mean_bearing(),
                track.last.bearing,
                track.last.time,
            ]
        })
        .collect();
    assert_eq!(summaries, [[356.0, 0.0, 4.0, 4.0], [90.0, 91.0, 92.0, 4.0]]);
}
