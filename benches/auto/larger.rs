//! Predicting the time at 30 times the largest size that has been measured.

use std::time::Instant;

use skel::Backend;
use skel_auto::Settings;

use crate::programs;
use crate::timing::is_wanted;
use crate::training::{start, tune};

const FACTOR: usize = 30;

/// The larger of the two measured sizes has containers of so many bytes, and the smaller of half.
const BYTES: usize = 160 << 20;

/// The programs whose work grows as their containers do and is done in seconds, with an item's bytes.
const PROGRAMS: [(&str, usize); 9] = [
    ("wave", 8),
    ("Black-Scholes", 16),
    ("dot", 8),
    ("saxpy", 8),
    ("sum", 4),
    ("scan", 8),
    ("Sobel", 8),
    ("water", 48),
    ("bicg, dense", 8),
];

pub fn run() {
    let host = "rayon".parse::<Backend>().or("sequential".parse()).unwrap();
    let auto = start(&vec![("host", host.executor())], Settings::default()).1;
    println!("On {host}, at {FACTOR} times the largest size that was measured\n");
    println!(
        "| Program | Predicted ms | Measured ms | Error | Held-out error |\n|---|---:|---:|---:|---:|"
    );
    let mut errors = Vec::new();
    for (name, item) in PROGRAMS {
        let program = programs::all()
            .into_iter()
            .find(|program| program.name == name)
            .unwrap();
        let size = if is_wanted() { BYTES / item } else { 1000 };
        [size / 2, size]
            .into_iter()
            .for_each(|size| tune(&program, size, &auto));
        let (auto, host) = (auto.clone(), host.clone());
        let report = program.visit(size, move |steps| {
            skel::profile(|| auto.install(|| steps(1))).1
        });
        let choice = &report.choices()[0];
        let prediction = choice.at_size(FACTOR * choice.items()).predictions()[0].clone();

        let mut times = program.visit(FACTOR * size, move |steps| {
            [(); 5].map(|()| {
                let start = Instant::now();
                host.install(|| steps(1));
                start.elapsed().as_secs_f64()
            })
        });
        times.sort_by(f64::total_cmp);
        let [predicted, measured] =
            [prediction.total().as_secs_f64(), times[2]].map(|time| time * 1e3);
        let error = 100.0 * (predicted / measured - 1.0);
        let held_out = 100.0 * prediction.held_out_error().unwrap_or(f64::NAN);
        println!("| {name} | {predicted:.0} | {measured:.0} | {error:+.1}% | {held_out:.1}% |");
        errors.push(error.abs());
    }
    errors.sort_by(f64::total_cmp);
    println!("\nThe median error is {:.1}%.", errors[errors.len() / 2]);
}
