//! Faulty channels, several sources on few microphones, and transients.
//!
//! A case takes a seed and a number of looks, and gives its worst error in degrees.

use skel_sonar::beamformer::{Fault, turn};
use skel_sonar::geometry::Vec3;

use crate::room::{RATE, Room};

type Case = fn(u64, usize) -> f64;

/// One source, on four to eight microphones of which `spoil` ruins one.
fn with_fault(seed: u64, looks: usize, faults: &[Fault], spoil: fn(&mut Room, usize)) -> f64 {
    let mut room = Room::new(seed, 4 + seed as usize % 5, looks, 0.5);
    let sound = room.white();
    room.play(&sound);
    let channel = room.between(0.0, room.array.len() as f64) as usize;
    spoil(&mut room, channel);
    let (sources, blamed) = room.beamform();
    assert!(!blamed.is_empty(), "seed {seed}");
    assert!(
        blamed
            .iter()
            .all(|(c, fault)| *c == channel && faults.contains(fault)),
        "seed {seed}: {blamed:?}"
    );
    room.error(&sources)
}

fn hiss(room: &mut Room, channel: usize, decibels: f64) {
    let (noise, gain) = (room.white(), 10_f64.powf(decibels / 20.0));
    room.channels[channel]
        .iter_mut()
        .zip(noise)
        .for_each(|(x, hiss)| *x += gain * hiss);
}

fn hissing(seed: u64, looks: usize) -> f64 {
    with_fault(seed, looks, &[Fault::Noisy], |room, channel| {
        // The other channels are within 4 dB of one.
        let decibels = room.between(12.0, 34.0);
        hiss(room, channel, decibels);
    })
}

fn dead(seed: u64, looks: usize) -> f64 {
    with_fault(seed, looks, &[Fault::Dead], |room, channel| {
        room.channels[channel].fill(0.1);
        if room.between(0.0, 1.0) < 0.5 {
            hiss(room, channel, -20.0);
        }
    })
}

fn clipped(seed: u64, looks: usize) -> f64 {
    with_fault(seed, looks, &[Fault::Clipped], |room, channel| {
        let gain = room.between(1.5, 20.0);
        room.channels[channel]
            .iter_mut()
            .for_each(|x| *x = (gain * *x).clamp(-2.0, 2.0));
    })
}

fn three_on_four(seed: u64, looks: usize, sound: fn(&mut Room) -> Vec<f64>) -> f64 {
    let mut room = Room::new(seed, 4, looks, 0.1);
    for _ in 0..3 {
        let sound = sound(&mut room);
        room.play(&sound);
    }
    let (sources, blamed) = room.beamform();
    assert_eq!(blamed, [], "seed {seed}");
    room.error(&sources)
}

fn three_noises(seed: u64, looks: usize) -> f64 {
    three_on_four(seed, looks, Room::white)
}

fn three_talkers(seed: u64, looks: usize) -> f64 {
    three_on_four(seed, looks, Room::talk)
}

/// From 10 to 100 ms of a sound, at three times the RMS of the noise and of a steady source, if there is one.
fn transient(seed: u64, looks: usize, sound: fn(&mut Room) -> Vec<f64>) -> f64 {
    let mut room = Room::new(seed, 4 + seed as usize % 5, looks, 0.5);
    if seed % 2 == 1 {
        let steady: Vec<f64> = room.white().iter().map(|x| 0.5 * x).collect();
        room.play(&steady);
    }
    let start = room.between(0.02, room.duration() - 0.12);
    let end = start + room.between(0.01, 0.1);
    let gate = |(x, i): (f64, u32)| {
        if (start..end).contains(&(f64::from(i) / RATE)) {
            1.5 * x
        } else {
            0.0
        }
    };
    let sound: Vec<f64> = sound(&mut room).into_iter().zip(0..).map(gate).collect();
    room.play(&sound);

    let sources = room.beamform().0;
    for found in &sources.transients {
        let late = (found.start - start).abs().max((found.end - end).abs());
        assert!(late < 0.016, "seed {seed}: {found:?} for {start} to {end}");
    }
    assert_eq!(sources.transients.len(), 1, "seed {seed}");
    room.error(&sources)
}

fn click(seed: u64, looks: usize) -> f64 {
    transient(seed, looks, Room::white)
}

/// Low enough that one frequency fits only one bearing.
fn ping(seed: u64, looks: usize) -> f64 {
    transient(seed, looks, |room| {
        let frequency = room.between(500.0, 700.0);
        room.tone(frequency)
    })
}

/// By turns plain, with a hissing channel, with pops in one channel, and from all sides.
fn noise_alone(seed: u64, looks: usize) -> f64 {
    let mut room = Room::new(seed, 4 + seed as usize % 5, looks, 0.3);
    match seed % 4 {
        0 => {}
        1 => hiss(&mut room, 2, 20.0),
        2 => {
            for height in [5.0, 20.0, 500.0] {
                let sample = room.between(0.0, room.duration()) * RATE;
                room.channels[1][sample as usize] += height;
            }
        }
        _ => room.add_diffuse_noise(),
    }
    room.error(&room.beamform().0)
}

/// Seeds that are multiples of five have four microphones.
#[test]
fn a_faulty_channel_is_named_and_changes_no_bearing() {
    for case in [hissing as Case, dead, clipped] {
        assert!(case(5, 1) < 3.0);
    }
}

#[test]
fn four_microphones_tell_three_sources_apart() {
    assert!(three_noises(1, 1) < 3.0);
}

#[test]
fn a_transient_has_a_bearing_and_a_time() {
    assert!(click(10, 5) < 3.0);
}

#[test]
fn a_pop_in_one_channel_is_no_source() {
    assert_eq!(noise_alone(10, 2), 0.0);
}

#[test]
fn channels_that_are_left_in_a_line_give_both_bearings() {
    let mut room = Room::new(1, 3, 1, 0.1);
    room.array = vec![
        Vec3::default(),
        Vec3::new(0.1, 0.0, 0.0),
        Vec3::new(0.0, 0.1, 0.0),
    ];
    let sound = room.white();
    room.add_wave(&sound, Vec3::new(1.0, 0.0, 0.0).turned(290.0), 1.0);
    room.channels[2].fill(0.0);
    let tracks = room.beamform().0.tracks;
    assert_eq!(tracks.len(), 1, "{tracks:?}");
    assert!(
        turn(
            tracks[0].line.unwrap().mirror(tracks[0].mean_bearing()),
            290.0
        )
        .abs()
            < 1.0
    );
}

mod sweeps {
    use super::*;

    /// `SKEL_TEST_SEED` gives other rooms.
    fn sweep(name: &str, case: Case, count: u64, looks: usize) {
        let first = std::env::var("SKEL_TEST_SEED").map_or(0, |seed| seed.parse().unwrap());
        let errors: Vec<_> = (first..first + count)
            .map(|seed| (seed, case(seed, looks)))
            .collect();
        let worst = errors.iter().map(|&(_, error)| error).fold(0.0, f64::max);
        println!("{name}: at worst {worst:.2}° off in {count} rooms");
        let failed: Vec<_> = errors.iter().filter(|(_, error)| *error >= 3.0).collect();
        assert!(failed.is_empty(), "{name}: {failed:?}");
    }

    #[test]
    #[ignore = "skipped: needs an optimised build"]
    fn faulty_channels() {
        sweep("hissing", hissing, 20, 4);
        sweep("dead", dead, 20, 4);
        sweep("clipped", clipped, 20, 4);
    }

    #[test]
    #[ignore = "skipped: needs an optimised build"]
    fn several_sources() {
        sweep("three noises", three_noises, 20, 4);
        sweep("three talkers", three_talkers, 20, 12);
    }

    #[test]
    #[ignore = "skipped: needs an optimised build"]
    fn transients() {
        sweep("click", click, 20, 12);
        sweep("ping", ping, 20, 12);
    }

    #[test]
    #[ignore = "skipped: needs an optimised build"]
    fn noise() {
        sweep("noise alone", noise_alone, 100, 8);
    }
}
