//! Kernels of PolyBench's kind as plain loops: without `#[skel::parallel]`, with it, and by hand with rayon.
//!
//! `cargo bench --bench loops` prints the tables of docs/loops.md; words after `--` choose kernels.
//! `cargo test --bench loops` only compares the results, at small sizes.

mod by_hand;
mod plain;
#[path = "../targets/mod.rs"]
mod targets;
#[path = "../turns.rs"]
mod turns;

use std::collections::BTreeSet;
use std::hint::black_box;
use std::time::{Duration, Instant};

use plain::{parallel, serial};
use skel::{Backend, EventKind};
use targets::Target::AtLeast;

const ROUNDS: usize = 7;
const TURN: Duration = Duration::from_millis(60);

type Kernel = fn(usize, &mut [Vec<f64>]);
type Contender<'a> = &'a dyn Fn(usize, &mut [Vec<f64>]);

struct Case {
    name: &'static str,
    n: usize,
    /// The power of `n` that each array's length is.
    ranks: &'static [u32],
    serial: Kernel,
    parallel: Kernel,
    /// None if the kernel must stay serial.
    rayon: Option<Kernel>,
}

macro_rules! cases {
    ($($name:ident $n:literal $ranks:tt $($module:ident)?,)*) => {[$(Case {
        name: stringify!($name),
        n: $n,
        ranks: &$ranks,
        serial: serial::$name,
        parallel: parallel::$name,
        rayon: { let _rayon: Option<Kernel> = None; $(let _rayon: Option<Kernel> = Some($module::$name);)? _rayon },
    }),*]};
}

const CASES: [Case; 21] = cases! {
    gemm 600 [2, 2, 2] by_hand,
    two_mm 500 [2, 2, 2, 2, 2] by_hand,
    syrk 600 [2, 2] by_hand,
    syr2k 600 [2, 2, 2] by_hand,
    doitgen 100 [3, 2, 3] by_hand,
    covariance 600 [2, 2, 1] by_hand,
    correlation 600 [2, 2, 1, 1] by_hand,
    atax 2000 [2, 1, 1, 1] by_hand,
    bicg 2000 [2, 1, 1, 1, 1] by_hand,
    mvt 2000 [2, 1, 1, 1, 1] by_hand,
    gesummv 1300 [2, 2, 1, 1] by_hand,
    jacobi_1d 100_000 [1, 1] by_hand,
    jacobi_2d 1000 [2, 2] by_hand,
    heat_3d 100 [3, 3] by_hand,
    fdtd_2d 1000 [2, 2, 2] by_hand,
    conv_1d 500_000 [1, 1] by_hand,
    conv_2d 1000 [2, 2] by_hand,
    lu 700 [2] by_hand,
    seidel_2d 500 [2],
    trisolv 2000 [2, 1, 1],
    floyd_warshall 300 [2],
};

fn inputs(n: usize, ranks: &[u32]) -> Vec<Vec<f64>> {
    let item = |array: usize, i: usize| ((i * 7919 + array * 131) % 1009) as f64 / 1009.0;
    let array = |(array, &rank)| (0..n.pow(rank)).map(|i| item(array, i)).collect();
    ranks.iter().enumerate().map(array).collect()
}

/// The attribute gives the bits of the serial loop, and rayon's results are close to those.
fn check(case: &Case, n: usize) {
    let after = |kernel: Kernel| {
        let mut arrays = inputs(n, case.ranks);
        kernel(n, &mut arrays);
        arrays.concat()
    };
    let expected = after(case.serial);
    assert!(after(case.parallel) == expected, "{} differs", case.name);
    let is_close = |(a, b): (f64, &f64)| (a - b).abs() <= 1e-9 * (1.0 + b.abs());
    let rayon = case.rayon.map(after).unwrap_or_default();
    assert!(
        rayon.into_iter().zip(&expected).all(is_close),
        "{} differs with rayon",
        case.name
    );
}

/// The least seconds of each kernel, which starts from the same inputs each time.
fn race(case: &Case, kernels: &[Contender<'_>]) -> skel::Result<Vec<f64>> {
    let fresh = inputs(case.n, case.ranks);
    let arrays = std::cell::RefCell::new(fresh.clone());
    let turn = |kernel: Contender<'_>| {
        let (mut arrays, mut best) = (arrays.borrow_mut(), f64::MAX);
        turns::quickest(TURN, || {
            arrays.clone_from(&fresh);
            let start = Instant::now();
            kernel(black_box(case.n), &mut arrays);
            best = best.min(start.elapsed().as_secs_f64());
            skel::Result::Ok(())
        })?;
        Ok(best)
    };
    let mut contenders = Vec::from_iter(kernels.iter().map(|kernel| || turn(kernel)));
    let times: skel::Result<_> = turns::take_turns(ROUNDS, &mut contenders);
    Ok(times?
        .into_iter()
        .map(|turns| turns.into_iter().fold(f64::MAX, f64::min))
        .collect())
}

/// The backends of the launches that `auto` makes, once it has seen the kernel.
fn choice(case: &Case, auto: &Backend) -> String {
    let mut arrays = inputs(case.n, case.ranks);
    let ((), report) = skel::profile(|| auto.install(|| (case.parallel)(case.n, &mut arrays)));
    let mut times = std::collections::BTreeMap::<_, Duration>::new();
    for launch in report
        .events()
        .iter()
        .filter(|it| it.kind() == EventKind::Launch)
    {
        *times.entry(launch.backend()).or_default() += launch.duration();
    }
    // A profile launches short loops too, which take next to none of the time.
    let chief = BTreeSet::from_iter(
        times
            .into_iter()
            .filter(|it| it.1 * 10 > report.kernel_time())
            .map(|it| it.0),
    );
    if chief.is_empty() {
        "no launch".into()
    } else {
        Vec::from_iter(chief).join(", ")
    }
}

fn table(cases: &[&Case]) -> skel::Result<()> {
    let (auto, mut ratios, mut worst) = ("auto".parse::<Backend>()?, Vec::new(), f64::MAX);
    println!(
        "| Kernel | n | Serial, ms | rayon, ms | Attribute, ms | Against serial | Against rayon | `auto`, ms | It chose |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|---|");
    for case in cases {
        check(case, case.n);
        let on_auto = |n, arrays: &mut [Vec<f64>]| auto.install(|| (case.parallel)(n, arrays));
        let rayon = case.rayon.unwrap_or(|_, _| ());
        let times = race(case, &[&case.serial, &rayon, &case.parallel, &on_auto])?;
        let [serial, rayon, parallel, on_auto] = [0, 1, 2, 3].map(|k| times[k] * 1e3);
        let (mut by_hand, mut ratio) = (String::new(), String::new());
        if case.rayon.is_some() {
            (by_hand, ratio) = (format!("{rayon:.2}"), format!("{:.2}×", rayon / parallel));
            ratios.push(rayon / parallel);
        }
        worst = worst.min(serial / parallel);
        println!(
            "| {} | {} | {serial:.2} | {by_hand} | {parallel:.2} | {:.2}× | {ratio} | {on_auto:.2} | {} |",
            case.name.replace('_', "-"),
            case.n,
            serial / parallel,
            choice(case, &auto)
        );
    }
    let mean = (ratios.iter().map(|it| it.ln()).sum::<f64>() / ratios.len() as f64).exp();
    targets::begin();
    targets::figure("Geometric mean against rayon", mean, "×", AtLeast(1.5));
    targets::figure("Least against serial", worst, "×", AtLeast(0.95));
    println!();
    Ok(())
}

/// `y[i] += a * x[i]`, on both sides of the length from which it launches.
fn short_loops() -> skel::Result<()> {
    println!("| Rounds | Serial, ns | Attribute, ns |\n|--:|--:|--:|");
    for n in [4, 64, 1024, 170_000, 180_000, 1_000_000] {
        let repeats = 1 + 100_000 / n;
        let case = Case {
            name: "axpy",
            n,
            ranks: &[1, 1],
            serial: serial::axpy,
            parallel: parallel::axpy,
            rayon: None,
        };
        let repeated = |kernel: Kernel| {
            move |n, arrays: &mut [Vec<f64>]| {
                (0..repeats).for_each(|_| black_box(kernel)(n, arrays))
            }
        };
        let times = race(&case, &[&repeated(case.serial), &repeated(case.parallel)])?;
        let [serial, parallel] = [0, 1].map(|k| times[k] * 1e9 / repeats as f64);
        println!("| {n} | {serial:.1} | {parallel:.1} |");
    }
    Ok(())
}

fn main() -> skel::Result<()> {
    if !turns::is_wanted() {
        for case in &CASES {
            let n = match case.ranks[0] {
                1 => 20_000,
                2 => 70,
                _ => 20,
            };
            skel::profile(|| check(case, n));
        }
        return Ok(());
    }
    let words = Vec::from_iter(
        std::env::args()
            .skip(1)
            .filter(|word| !word.starts_with('-')),
    );
    let is_chosen = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));
    let cases = Vec::from_iter(CASES.iter().filter(|case| is_chosen(case.name)));
    println!("{}\n", Backend::current()?.description());
    if !cases.is_empty() {
        table(&cases)?;
    }
    if is_chosen("short") {
        short_loops()
    } else {
        Ok(())
    }
}
