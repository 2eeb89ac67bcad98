//! The whole simulator against its targets, on the backend that `SKEL_BACKEND` names.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use skel::Backend;
use skel_sonar::beamformer::{Beamformer, Plan, level, turn};
use skel_sonar::geometry::Vec3;
use skel_sonar::scenario::Scenario;
use skel_sonar::simulator::Simulator;
use skel_sonar::{command, noise};

use crate::Result;

const BLOCK: usize = 4096;
const FAINT_BANDS: [(u32, u32); 3] = [(500, 4000), (1000, 2000), (8000, 9000)];

pub fn check(folder: &Path) -> Result<()> {
    let backend = Backend::current()?;
    println!("{backend}: {}", backend.description());
    let built_in = Scenario::parse("built-in", Scenario::BUILT_IN)?;
    let longer = Scenario {
        samples: 10 * built_in.samples,
        ..built_in.clone()
    };
    let [short, long] = [(&built_in, "short"), (&longer, "long")]
        .map(|(scenario, name)| (scenario, folder.join(name)));
    let array = folder.join("array.csv");
    let rows: String = (built_in
        .array()
        .iter()
        .map(|h| format!("{},{},{}\n", h.x, h.y, h.z)))
    .collect();
    fs::create_dir_all(folder)?;
    fs::write(&array, rows)?;
    let simulate =
        |(scenario, out): &(&Scenario, PathBuf)| cost(|| command::simulate(scenario, BLOCK, out));
    let beamform = |(_, out): &(&Scenario, PathBuf)| {
        let options = command::Beamform {
            recording: &out.join("signals.wav"),
            array: &array,
            channels: None,
            sound_speed: None,
            band: None,
            listen: Some("37"),
        };
        cost(|| command::beamform(&options, out))
    };
    let costs = [
        ("simulate", simulate(&short)?, simulate(&long)?),
        ("beamform --listen", beamform(&short)?, beamform(&long)?),
    ];
    fs::remove_dir_all(folder)?;

    let mut missed = false;
    let mut judge = |what: &str, figure: f64, most: f64| {
        let verdict = if figure <= most { "met" } else { "MISSED" };
        missed |= verdict != "met";
        println!("{what:<62} {figure:7.2}  at most {most:<4} {verdict}");
    };
    judge("Seconds for the built-in scenario", costs[0].1.seconds, 5.0);
    for (name, short, long) in costs {
        let Some(((time, memory), (longer_time, longer_memory))) = short.process.zip(long.process)
        else {
            println!("CPU time and peak memory are measured only on Linux.");
            break;
        };
        judge(
            &format!("{name}, ten times as long: its CPU time"),
            longer_time / time,
            11.0,
        );
        judge(
            &format!("Its peak memory, over the shorter run's {memory:.1} MiB"),
            longer_memory / memory,
            1.1,
        );
    }

    let (error, surplus) = bearing_errors(&built_in)?;
    judge(
        "Degrees off, at worst, for a built-in source in any look",
        error,
        1.0,
    );
    judge(
        "Bearings found there that are no source",
        surplus as f64,
        0.0,
    );
    for (low, high) in FAINT_BANDS {
        let error = bearing_errors(&faint(&built_in, low, high)?)?.0;
        judge(
            &format!("Degrees off for {low} to {high} Hz, 10 dB under the noise"),
            error,
            2.0,
        );
    }
    if missed {
        Err("a target was missed".into())
    } else {
        Ok(())
    }
}

/// Of a command, files and all.
struct Cost {
    seconds: f64,
    /// Its CPU time in clock ticks, which other work on the machine hardly changes, and the
    /// process's peak MiB so far.
    process: Option<(f64, f64)>,
}

fn cost(command: impl FnOnce() -> skel_sonar::error::Result<String>) -> Result<Cost> {
    let (start, before) = (Instant::now(), cpu_ticks());
    command()?;
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kibibytes = line.and_then(|line| line.trim().strip_suffix(" kB")?.parse::<f64>().ok());
    let ticks = cpu_ticks()
        .zip(before)
        .map(|(after, before)| after - before);
    Ok(Cost {
        seconds: start.elapsed().as_secs_f64(),
        process: ticks.zip(kibibytes.map(|peak| peak / 1024.0)),
    })
}

/// `utime` and `stime` are the 12th and 13th fields after the program's name.
fn cpu_ticks() -> Option<f64> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    let fields = stat.rsplit_once(')')?.1.split_whitespace();
    fields
        .skip(11)
        .take(2)
        .map(|field| field.parse::<f64>().ok())
        .sum()
}

/// The farthest that any source is from a found bearing, and how many more were found.
fn bearing_errors(scenario: &Scenario) -> Result<(f64, usize)> {
    let mut simulator = Simulator::new(scenario, BLOCK)?;
    let mut beamformer = Beamformer::new(&Plan::for_scenario(scenario, None)?)?;
    let (mut worst, mut surplus) = (0.0_f64, 0);
    while let Some(block) = simulator.next_block()? {
        let mut values = block.as_slice()?;
        while let Some(look) = beamformer.next_look(&mut values)? {
            for source in &scenario.sources {
                let truth = scenario.bearing(source, Vec3::default(), look.time);
                let errors = look
                    .bearings
                    .iter()
                    .map(|found| turn(truth, found.degrees).abs());
                worst = worst.max(errors.fold(180.0, f64::min));
            }
            surplus += look.bearings.len().saturating_sub(scenario.sources.len());
        }
    }
    Ok((worst, surplus))
}

/// The built-in array and sea, with one faint band 1 km away in place of its sources.
fn faint(built_in: &Scenario, low: u32, high: u32) -> Result<Scenario> {
    let sea = built_in.sea.ok_or("the built-in scenario has no noise")?;
    let noise: f64 = (low..high)
        .map(|hertz| noise::density(sea, f64::from(hertz) + 0.5))
        .sum();
    let surroundings = Scenario::BUILT_IN
        .split("[[source]]")
        .next()
        .unwrap_or_default();
    let text = format!(
        "{surroundings}[[source]]\nposition = [-600, -800, 50]
        band = {{ low = {low}, high = {high}, level = {} }}",
        level(noise) - 10.0 + 60.0
    );
    Ok(Scenario::parse("faint", &text)?)
}
