//! `shallow_water` with no output, and calls on irregular data, on up to four single-threaded ranks.
//!
//! `cargo bench --bench ranks --features mpi` starts itself under Open MPI's `mpirun`.

#[path = "../examples/shallow_water.rs"]
#[allow(dead_code, reason = "only its steps are used here")]
mod shallow_water;
mod targets;

use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use skel::prelude::*;
use targets::Target::{AtLeast, AtMost};

const SIZE: &str = "SKEL_BENCH_SIZE";
const CALL: &str = "SKEL_BENCH_CALL";
const STEPS: usize = 20;

/// These get `size²` random numbers.
const IRREGULAR: [&str; 4] = [
    "sort",
    "sum_by_key",
    "sum_by_key, many bins",
    "histogram, many bins",
];

fn irregular(call: &str, x: &mut Vector<u32>) -> skel::Result<()> {
    let bins = if call.ends_with("many bins") {
        x.len() / 16
    } else {
        1000
    };
    let bin_of = kernel!(|x: u32| x as usize % bins);
    match call.split(',').next() {
        Some("sort") => x.sort(),
        Some("histogram") => x.histogram(bins, bin_of).map(drop),
        _ => x
            .map(kernel!(|x: u32| (bin_of(x), x as f32)))
            .sum_by_key(bins)
            .map(drop),
    }
}

/// Prints the seconds of a step, the rank's peak memory in KiB, and the bytes that it sends in a step.
fn rank(size: usize) -> skel::Result<()> {
    if let Ok(call) = env::var(CALL) {
        let random = kernel!(|item: usize| skel::random::Rng::new(1, item as u64).next_u32());
        let mut x = generate(size * size, random).collect()?;
        return measure(1, || irregular(&call, &mut x));
    }
    let mut tank = shallow_water::hump(size)?;
    shallow_water::advance(&mut tank, 2, 0.02)?;
    measure(STEPS, || shallow_water::advance(&mut tank, STEPS, 0.02))
}

fn measure(steps: usize, work: impl FnOnce() -> skel::Result<()>) -> skel::Result<()> {
    let start = Instant::now();
    let (outcome, report) = skel::profile(work);
    outcome?;
    Backend::current()?.wait()?;
    let seconds = start.elapsed().as_secs_f64() / steps as f64;
    let status = fs::read_to_string("/proc/self/status").expect("this is Linux");
    let peak = status
        .split("VmHWM:")
        .nth(1)
        .and_then(|rest| rest.split_whitespace().next());
    println!(
        "{seconds} {} {}",
        peak.unwrap(),
        report.bytes_exchanged() / steps as u64
    );
    Ok(())
}

/// The greatest of each figure among the ranks. With no ranks, it is a plain process on rayon.
fn job(ranks: usize, size: usize, call: Option<&str>) -> [f64; 3] {
    let own = env::current_exe().unwrap();
    let mut command = Command::new(if ranks == 0 {
        own.as_os_str()
    } else {
        "mpirun".as_ref()
    });
    if ranks > 0 {
        command.args([
            "--allow-run-as-root",
            "--oversubscribe",
            "--bind-to",
            "none",
            "-n",
        ]);
        command.arg(ranks.to_string()).arg(&own);
    }
    let variables = [
        (
            "SKEL_BACKEND",
            if ranks == 0 { "rayon" } else { "mpi:rayon" },
        ),
        ("RAYON_NUM_THREADS", "1"),
        ("OMPI_MCA_pml", "ob1"),
        ("OMPI_MCA_btl", "self,vader"),
        ("OMPI_MCA_oob_tcp_if_include", "lo"),
        (SIZE, &size.to_string()),
    ];
    let output = command
        .envs(variables)
        .envs(call.map(|call| (CALL, call)))
        .output()
        .expect("Open MPI is installed");
    assert!(output.status.success(), "{output:?}");
    let numbers = String::from_utf8_lossy(&output.stdout);
    let numbers = Vec::from_iter(
        numbers
            .split_whitespace()
            .map(|word| word.parse::<f64>().unwrap()),
    );
    std::array::from_fn(|k| {
        numbers
            .iter()
            .skip(k)
            .step_by(3)
            .copied()
            .fold(0.0, f64::max)
    })
}

fn main() -> skel::Result<()> {
    if let Ok(size) = env::var(SIZE) {
        return rank(size.parse().unwrap());
    }
    let (size, turns) = if env::args().any(|word| word == "--bench") {
        (4096, 3)
    } else {
        (64, 1)
    };
    let jobs = [(0, size), (1, size), (2, size), (4, size), (4, size / 2)];
    let mut least = [[f64::INFINITY; 3]; 5];
    for _ in 0..turns {
        for (least, (ranks, size)) in least.iter_mut().zip(jobs) {
            let figures = job(ranks, size, None);
            *least = std::array::from_fn(|k| least[k].min(figures[k]));
        }
    }
    println!(
        "| Ranks | Grid | ms a step | Speed-up | MiB on a rank | Share | Bytes a rank sends a step |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|");
    for ([seconds, memory, bytes], (ranks, own)) in least.into_iter().zip(jobs) {
        let name = if ranks == 0 {
            "`rayon`".into()
        } else {
            ranks.to_string()
        };
        let [speed_up, share] = match own == size {
            true => [
                format!("{:.2}×", least[1][0] / seconds),
                format!("{:.0}%", 100.0 * memory / least[1][1]),
            ],
            false => Default::default(),
        };
        let (time, memory) = (seconds * 1e3, memory / 1024.0);
        println!("| {name} | {own}² | {time:.1} | {speed_up} | {memory:.0} | {share} | {bytes} |");
    }
    let [_, one, two, four, _] = least;
    targets::begin();
    targets::figure("Speed-up on two ranks", one[0] / two[0], "×", AtLeast(1.7));
    let share = 100.0 * four[1] / one[1];
    targets::figure("Share of the memory on four", share, "%", AtMost(40.0));
    println!("\n| Call | ms on 1 rank | On 2 | MiB on 1 rank | On each of 2 | On each of 4 |");
    println!("|---|--:|--:|--:|--:|--:|");
    for call in IRREGULAR {
        let [one, two, four] = [1, 2, 4].map(|ranks| {
            let figures = (0..turns).map(|_| job(ranks, 2 * size, Some(call)));
            figures.fold([f64::INFINITY; 2], |least, own| {
                [least[0].min(own[0] * 1e3), least[1].min(own[1] / 1024.0)]
            })
        });
        println!(
            "| {call} | {:.0} | {:.0} | {:.0} | {:.0} | {:.0} |",
            one[0], two[0], one[1], two[1], four[1]
        );
    }
    Ok(())
}
