//! Runs the generated nests of loops with `#[skel::parallel]` and without, and holds what became of
//! each loop to the dependences that the generator's oracle has traced.

use std::collections::BTreeMap;

use skel::{Backend, LoopOutcome, Report};

type Function = fn([usize; 3], &[i32], &mut [i32], &mut [i32], &mut [i32]) -> ([i32; 3], [i32; 4]);

/// How many runs of a loop had under two rounds, independent ones, and a dependence.
type Verdict = [u64; 3];

pub struct Nest {
    seed: u64,
    parallel: Function,
    plain: Function,
    /// Sizes, and the verdict on each loop at those.
    traced: [([usize; 3], &'static [Verdict]); 2],
}

#[allow(warnings, clippy::all)]
mod generated {
    use super::Nest;

    include!(concat!(env!("OUT_DIR"), "/nests.rs"));
}

/// Sizes at which rows have whole gangs, and inner loops become products.
const LARGE: [usize; 3] = [19, 23, 20];

/// Runs both functions, and gives the profile.
fn compare(nest: &Nest, sizes: [usize; 3], arrays: &[Vec<i32>; 4], backend: &Backend) -> Report {
    let run = |function: Function| {
        let [x, mut a, mut b, mut c] = arrays.clone();
        (function(sizes, &x, &mut a, &mut b, &mut c), a, b, c)
    };
    let (results, report) = skel::profile(|| backend.install(|| run(nest.parallel)));
    assert!(
        results == run(nest.plain),
        "nest {} differs on {backend} at {sizes:?}\n{report}",
        nest.seed
    );
    report
}

/// Checks that no run with a dependence was parallel, and gives the outermost loop's entry.
fn check<'a>(nest: &Nest, verdicts: &[Verdict], report: &'a Report) -> &'a skel::Loop {
    let mut lines = BTreeMap::<u32, Vec<_>>::new();
    for it in report.loops() {
        lines.entry(it.location().line()).or_default().push(it);
    }
    // A loop that is never reached may have no entry, so the lines come from the source.
    let source = include_str!(concat!(env!("OUT_DIR"), "/nests.rs"))
        .lines()
        .zip(1..);
    let first = report.loops()[0].location().line();
    let loops = source
        .skip(first as usize - 1)
        .filter(|line| line.0.starts_with("for "));
    for (&[trivial, independent, dependent], (_, line)) in verdicts.iter().zip(loops) {
        let entries = lines.get(&line).map_or(&[][..], Vec::as_slice);
        let parallel = entries
            .iter()
            .filter(|it| it.outcome() == LoopOutcome::Parallel);
        let (kinds, runs) = (
            parallel.clone().count(),
            parallel.map(|it| it.runs()).sum::<u64>(),
        );
        let is_safe =
            dependent == 0 || runs == 0 || (kinds < entries.len() && runs <= trivial + independent);
        assert!(
            is_safe,
            "in nest {}, the loop at line {line} has a dependence\n{report}",
            nest.seed
        );
    }
    &report.loops()[0]
}

#[test]
fn nests_give_what_they_give_without_the_attribute() {
    let item = |array: usize, index: usize| ((index * 7919 + array * 131) % 251) as i32 - 100;
    let arrays = [0, 1, 2, 3].map(|array| (0..1 << 17).map(|index| item(array, index)).collect());
    let mut tally = BTreeMap::<String, u64>::new();
    for nest in generated::NESTS {
        let mut outcomes = Vec::new();
        for backend in Backend::available() {
            compare(nest, LARGE, &arrays, &backend);
            for (sizes, verdicts) in nest.traced {
                let report = compare(nest, sizes, &arrays, &backend);
                let outermost = check(nest, verdicts, &report);
                outcomes.push((outermost.outcome(), outermost.reason().to_owned()));
            }
        }
        assert!(
            outcomes.chunks(2).all(|it| it == &outcomes[..2]),
            "nest {} depends on the backend",
            nest.seed
        );
        let kind = nest.traced[0].1[0]
            .iter()
            .position(|&runs| runs > 0)
            .expect("the nest runs");
        let kind = ["trivial", "independent", "dependent"][kind];
        *tally
            .entry(format!("{kind}, {}", outcomes[0].0))
            .or_default() += 1;
        if kind == "independent" && outcomes[0].0 == LoopOutcome::AsWritten {
            println!("missed: nest {}: {}", nest.seed, outcomes[0].1);
        }
    }
    tally
        .iter()
        .for_each(|(kind, nests)| println!("outermost loops: {kind}: {nests}"));
}
