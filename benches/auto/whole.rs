//! Whole programs, from the start of their process to its exit, on `auto` and on each fixed backend.

use std::convert::Infallible;
use std::env;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use skel::prelude::*;

use crate::compare::host;
use crate::targets::{self, Target::AtMost};
use crate::turns::{is_wanted, take_turns};

/// Makes this process one of the programs. It holds the program's number, its units, and `run` or `tune`.
const VARIABLE: &str = "SKEL_BENCH_WHOLE";

/// The seconds that a program is sized to take on the host, and how often each contender runs it.
const LENGTHS: [(f64, usize); 3] = [(0.01, 31), (0.1, 7), (0.5, 3)];

/// A backend that takes so many times as long as the host in the shortest runs is not timed further.
const HOPELESS: f64 = 2.0;

/// Its time grows in proportion to its units.
type Program = fn(usize) -> skel::Result<()>;

const PROGRAMS: [(&str, Program); 6] = [
    ("One call", one_call),
    ("Calls of 10⁵ items", |units| calls(100_000, units)),
    ("Calls of 1,000 items", |units| calls(1000, 50 * units)),
    ("Calls of 16 items", |units| calls(16, 200 * units)),
    ("`iterate`", diffuse),
    ("Sorts, scans and sums by key", irregular),
];

fn one_call(units: usize) -> skel::Result<()> {
    let wave = kernel!(|i: usize| (1e-6 * i as f32).sin());
    black_box(generate(100_000 * units, wave).sum()?);
    Ok(())
}

fn calls(len: usize, count: usize) -> skel::Result<()> {
    let mut x = Vector::filled(len, 0.5_f32);
    for _ in 0..count {
        x.update(kernel!(|x: f32| (x + 1.0).sin()))?;
        black_box(x.sum()?);
    }
    Ok(())
}

fn diffuse(steps: usize) -> skel::Result<()> {
    let mut heat = Matrix::filled((256, 256), 1.0_f32);
    let mean = kernel!(|w: Window2<f32>| 0.25 * (w[(-1, 0)] + w[(1, 0)] + w[(0, -1)] + w[(0, 1)]));
    heat.iterate(steps, |heat| heat.stencil((1, 1), Edge::Clamp, mean))?;
    black_box(heat.as_slice()?);
    Ok(())
}

fn irregular(rounds: usize) -> skel::Result<()> {
    let hash = kernel!(|i: usize| (i as u32).wrapping_mul(0x9e37_79b9));
    let mut x = generate(20_000, hash).collect()?;
    for _ in 0..rounds {
        let add = kernel!(|a: u32, b: u32| a.wrapping_add(b));
        x = x.sorted().scan(0, add).collect()?;
        black_box(x.map(kernel!(|x: u32| (x >> 24, 1_u32))).sum_by_key(256)?);
    }
    black_box(x.as_slice()?);
    Ok(())
}

/// Runs the program that this process was started for, if any, and says whether there was one.
pub fn run_as_program() -> bool {
    let Ok(words) = env::var(VARIABLE) else {
        return false;
    };
    let words = Vec::from_iter(words.split(' '));
    let [program, units] = [words[0], words[1]].map(|word| word.parse::<usize>().unwrap());
    let run = || PROGRAMS[program].1(units);
    match words[2] {
        "tune" => skel::auto::tune(run).unwrap(),
        _ => run().unwrap(),
    }
    true
}

fn least(times: impl IntoIterator<Item = f64>) -> f64 {
    times.into_iter().fold(f64::INFINITY, f64::min)
}

#[derive(Clone, Copy)]
struct Process {
    program: usize,
    units: usize,
}

impl Process {
    /// The program at the size that takes so many `seconds` on the host.
    fn lasting(mut self, seconds: f64) -> Self {
        let host = host().to_string();
        for _ in 0..if is_wanted() { 8 } else { 0 } {
            let taken = self.quickest(&host, (0.1 / seconds).ceil() as usize);
            self.units = (self.units as f64 * seconds / taken).ceil() as usize;
            if (taken / seconds - 1.0).abs() < 0.15 {
                break;
            }
        }
        self
    }

    fn quickest(self, backend: &str, runs: usize) -> f64 {
        least((0..runs).map(|_| self.time(backend, "off".as_ref(), "run")))
    }

    fn time(self, backend: &str, history: &Path, mode: &str) -> f64 {
        let mut command = Command::new(env::current_exe().unwrap());
        command.env(VARIABLE, format!("{} {} {mode}", self.program, self.units));
        command.env("SKEL_BACKEND", backend);
        command.env("SKEL_HISTORY", history);
        let start = Instant::now();
        assert!(command.status().unwrap().success(), "{command:?} failed");
        start.elapsed().as_secs_f64()
    }

    /// The quickest run on each of `fixed`, on `auto` with no history, and on `auto` with `history`.
    fn race(self, fixed: &[String], history: &Path, rounds: usize) -> Vec<f64> {
        let contender = |index: usize| {
            move || {
                let empty = tempfile::tempdir().unwrap();
                let backend = fixed.get(index).map_or("auto", String::as_str);
                let folder = [empty.path(), history][usize::from(index > fixed.len())];
                Ok::<_, Infallible>(self.time(backend, folder, "run"))
            }
        };
        let mut contenders = Vec::from_iter((0..fixed.len() + 2).map(contender));
        let Ok(turns) = take_turns(if is_wanted() { rounds } else { 1 }, &mut contenders);
        turns.into_iter().map(least).collect()
    }
}

pub fn run() {
    println!("Whole programs: the least time on `auto` over that on the best fixed backend\n");
    println!(
        "| Program | Best fixed backend | ms | No history | Tuned |\n|---|---|---:|---:|---:|"
    );
    let history = tempfile::tempdir().unwrap();
    let mut worst = 0.0_f64;
    let lengths = &LENGTHS[..if is_wanted() { LENGTHS.len() } else { 1 }];
    for (program, (name, _)) in PROGRAMS.iter().enumerate() {
        let mut process = Process { program, units: 1 }.lasting(LENGTHS[0].0);
        process.time("auto", history.path(), "tune");
        let mut fixed = Vec::from_iter(Backend::available().iter().map(Backend::to_string));
        let limit = HOPELESS * process.quickest(&host().to_string(), 3);
        fixed.retain(|it| *it == host().to_string() || process.quickest(it, 3) < limit);
        for &(seconds, rounds) in lengths {
            process = process.lasting(seconds);
            let times = process.race(&fixed, history.path(), rounds);
            let (backend, best) = (fixed.iter().zip(&times))
                .min_by(|a, b| a.1.total_cmp(b.1))
                .unwrap();
            let [first, later] = [0, 1].map(|auto| times[fixed.len() + auto] / best);
            worst = worst.max(first).max(later);
            let ms = 1e3 * best;
            println!("| {name} | {backend} | {ms:.1} | {first:.2}× | {later:.2}× |");
        }
    }
    targets::begin();
    targets::figure("The worst", worst, "×", AtMost(1.15));
    println!();
}
