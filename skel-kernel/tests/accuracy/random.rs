//! The generator's sequence and its distributions.

use std::f64::consts::TAU;

use skel_kernel::random::{Rng, philox4x32};

const SEED: u64 = 0x0123_4567_89ab_cdef;
const STREAM: u64 = 0xfedc_ba98_7654_3210;
const DRAWS: usize = 100_000;
/// How many standard errors a statistic may stray.
const SIGMAS: f64 = 4.5;

type Draw = fn(&mut Rng) -> f64;

const UNIFORMS: [Draw; 2] = [|rng| rng.uniform_f32().into(), Rng::uniform_f64];
const NORMALS: [Draw; 2] = [|rng| rng.normal_f32().into(), Rng::normal_f64];

fn draws(mut rng: Rng, draw: Draw) -> Vec<f64> {
    (0..DRAWS).map(|_| draw(&mut rng)).collect()
}

#[track_caller]
fn assert_mean(values: impl Iterator<Item = f64>, expected: f64, variance: f64) {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), x| (count + 1.0, sum + x));
    let score = (sum / count - expected) / (variance / count).sqrt();
    assert!(
        score.abs() < SIGMAS,
        "{score} standard errors from {expected}"
    );
}

/// Checks two sequences of standard normals, and their squares, for correlation.
#[track_caller]
fn assert_uncorrelated(a: &[f64], b: &[f64]) {
    assert_mean(a.iter().zip(b).map(|(a, b)| a * b), 0.0, 1.0);
    let squares = a.iter().zip(b).map(|(a, b)| (a * a - 1.0) * (b * b - 1.0));
    assert_mean(squares, 0.0, 4.0);
}

#[test]
fn philox_gives_the_known_answers() {
    assert_eq!(
        philox4x32([0; 4], [0; 2]),
        [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]
    );
    assert_eq!(
        philox4x32([u32::MAX; 4], [u32::MAX; 2]),
        [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd]
    );
    assert_eq!(
        philox4x32(
            [0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344],
            [0xa4093822, 0x299f31d0]
        ),
        [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1]
    );
}

#[test]
fn words_are_the_blocks_in_order_across_carries() {
    for start in [0, u64::from(u32::MAX) - 1, u64::MAX - 1] {
        let mut rng = Rng::at(SEED, STREAM, start);
        for n in (0..4).map(|i| start.wrapping_add(i)) {
            let counter = [n as u32, (n >> 32) as u32, 0x7654_3210, 0xfedc_ba98];
            let block = philox4x32(counter, [0x89ab_cdef, 0x0123_4567]);
            assert_eq!([(); 4].map(|()| rng.next_u32()), block);
        }
    }
}

#[test]
fn mixed_draws_skip_no_word() {
    let (mut rng, mut words) = (Rng::new(SEED, STREAM), Rng::new(SEED, STREAM));
    let mut word = || u64::from(words.next_u32());
    for _ in 0..100 {
        assert_eq!(rng.uniform_f32(), (word() >> 8) as f32 / 2f32.powi(24));
        assert_eq!(rng.next_u64(), word() | (word() << 32));
        let bits = word() | (word() << 32);
        assert_eq!(rng.uniform_f64(), (bits >> 11) as f64 / 2f64.powi(53));
    }
}

#[test]
fn at_agrees_with_the_sequence() {
    for (draw, per_block) in UNIFORMS.into_iter().chain(NORMALS).zip([4, 2, 4, 2]) {
        let mut rng = Rng::new(SEED, STREAM);
        for block in 0..50 {
            let mut jumped = Rng::at(SEED, STREAM, block);
            assert_eq!(jumped, rng);
            for _ in 0..per_block {
                assert_eq!(draw(&mut jumped), draw(&mut rng));
            }
        }
    }
}

#[test]
fn bulk_normals_take_a_fresh_block_and_leave_the_rest() {
    let mut single = Rng::new(SEED, STREAM);
    let expected = [(); 12].map(|()| single.normal_f32());
    let mut rng = Rng::new(SEED, STREAM);
    assert_eq!(rng.normals_f32(), expected[..4]);
    assert_eq!(rng.normal_f32(), expected[4]);
    assert_eq!(rng.normals_f32(), expected[8..]);
    assert_eq!([(); 3].map(|()| rng.normal_f32()), expected[5..8]);
}

#[test]
fn a_normal_of_the_other_type_drops_the_spare() {
    let (mut rng, mut skipped) = (Rng::new(SEED, STREAM), Rng::new(SEED, STREAM));
    rng.normal_f32();
    skipped.next_u64();
    assert_eq!(rng.normal_f64(), skipped.normal_f64());
    skipped.normal_f64();
    assert_eq!(rng.normal_f32(), skipped.normal_f32());
}

#[test]
fn normals_follow_the_documented_formula() {
    let check = |pair: [f64; 2], u: f64, turn: f64, tolerance: f64| {
        let (radius, (sin, cos)) = ((-2.0 * u.ln()).sqrt(), (TAU * turn).sin_cos());
        let error = (pair[0] - radius * cos).hypot(pair[1] - radius * sin);
        assert!(
            error <= tolerance * radius,
            "{pair:?} at u = {u}, turn {turn}"
        );
    };
    let (mut rng, mut words) = (Rng::new(SEED, STREAM), Rng::new(SEED, STREAM));
    for _ in 0..DRAWS / 4 {
        let u = ((words.next_u32() >> 1) as f32 + 0.5) / 2f32.powi(31);
        let turn = f64::from(words.next_u32()) / 2f64.powi(32);
        check(
            [(); 2].map(|()| rng.normal_f32().into()),
            u.into(),
            turn,
            5e-7,
        );

        let u = ((words.next_u64() >> 12) as f64 + 0.5) / 2f64.powi(52);
        check(
            [(); 2].map(|()| rng.normal_f64()),
            u,
            words.uniform_f64(),
            2e-15,
        );
    }
}

#[test]
fn uniforms_have_the_right_range_and_moments() {
    for draw in UNIFORMS {
        let values = draws(Rng::new(SEED, 0), draw);
        assert!(values.iter().all(|x| (0.0..1.0).contains(x)));
        let moment = |k| 1.0 / f64::from(k + 1);
        for k in 1..=4 {
            let variance = moment(2 * k) - moment(k).powi(2);
            assert_mean(values.iter().map(|x| x.powi(k)), moment(k), variance);
        }
    }
}

#[test]
fn normals_have_the_right_moments_and_tails() {
    for draw in NORMALS {
        let values = draws(Rng::new(SEED, 0), draw);
        for (k, moment, variance) in [(1, 0.0, 1.0), (2, 1.0, 2.0), (3, 0.0, 15.0), (4, 3.0, 96.0)]
        {
            assert_mean(values.iter().map(|x| x.powi(k)), moment, variance);
        }
        for (limit, share) in [(1.0, 0.317_311), (2.0, 0.045_500), (3.0, 0.002_700)] {
            let beyond = values.iter().map(|x| f64::from(x.abs() > limit));
            assert_mean(beyond, share, share * (1.0 - share));
        }
    }
}

#[test]
fn draws_of_one_stream_are_uncorrelated() {
    for draw in NORMALS {
        let values = draws(Rng::new(0, 0), draw);
        for lag in 1..=8 {
            assert_uncorrelated(&values, &values[lag..]);
        }
    }
}

#[test]
fn neighbouring_streams_and_seeds_are_uncorrelated() {
    let draw = NORMALS[0];
    let values = draws(Rng::new(0, 0), draw);
    for (seed, stream) in [(0, 1), (1, 0), (0, 1 << 32), (1 << 32, 0)] {
        assert_uncorrelated(&values, &draws(Rng::new(seed, stream), draw));
    }
    let firsts: Vec<f64> = (0..DRAWS as u64)
        .map(|stream| draw(&mut Rng::new(0, stream)))
        .collect();
    assert_uncorrelated(&firsts, &firsts[1..]);
}
