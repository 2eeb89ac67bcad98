//! Filters and histograms, against plain loops.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use skel::ErrorKind;
use skel::prelude::*;
use skel_runtime::plan::{Executor, Pass, Plan, Resources};

use crate::affine::{compose, composition};
use crate::folds::{affine, lengths, to_affine, words};
use crate::support::{assert_copied, assert_error, is_small, on_cluster};

#[test]
fn a_filter_keeps_the_order() -> skel::Result<()> {
    for len in lengths(30) {
        let items = words(len, 31);
        let x = Vector::from(items.clone());
        // None, few, half, nearly all and all.
        for share in [0, 1, 50, 99, 100] {
            let keeps = x.filter(kernel!(|x: u32| x % 100 < share));
            let kept = keeps.collect()?;
            let expected: Vec<_> = items.iter().copied().filter(|x| x % 100 < share).collect();
            assert_eq!(kept.as_slice()?, expected, "{len} at {share}%");
            let mut again = Vector::filled(expected.len(), 0);
            keeps.collect_into(&mut again)?;
            assert_eq!(again.as_slice()?, expected, "{len} at {share}%");
        }
        let kept = (x.map(to_affine())).filter(kernel!(|_a: u32, b: u32| b & 3 != 0));
        let expected: Vec<_> = items
            .into_iter()
            .map(affine)
            .filter(|f| f.1 & 3 != 0)
            .collect();
        assert_eq!(kept.collect()?.as_slice()?, expected, "{len}");
    }
    Ok(())
}

#[test]
fn count_any_and_all_agree_with_an_iterator_s() -> skel::Result<()> {
    for len in [0, 1, 17, 300, if is_small() { 4097 } else { 70_001 }] {
        let items = words(len, 32);
        let x = Vector::from(&items[..]);
        assert_eq!(x.count()?, len);
        let (least, greatest) = (items.iter().min(), items.iter().max());
        // None, all but one, and all.
        for limit in [least.unwrap_or(&0), greatest.unwrap_or(&0), &u32::MAX] {
            let (kernel, test) = (kernel!(|x: u32| x < *limit), |x: &u32| x < limit);
            let each = || items.iter();
            let kept = each().filter(|x| test(x)).count();
            assert_eq!(
                (x.filter(kernel).count()?, x.any(kernel)?, x.all(kernel)?),
                (kept, each().any(test), each().all(test)),
                "{len} below {limit}"
            );
        }
    }
    Ok(())
}

#[test]
fn reductions_take_only_what_a_filter_keeps() -> skel::Result<()> {
    for len in [0, 1, 300, if is_small() { 4097 } else { 9001 }] {
        let items = Vec::from_iter(words(len, 33).into_iter().map(|x| x % 1000));
        let x = Vector::from(&items[..]);
        for limit in [0, 1, 500, 1000] {
            // The map would fault on the items that are dropped.
            let kept = x.filter(kernel!(|x: u32| x < limit));
            let kept = kept.map(kernel!(|x: u32| 5000 / limit.saturating_sub(x)));
            let plain = || (items.iter().filter(|x| **x < limit)).map(|x| 5000 / (limit - x));
            assert_eq!(
                (kept.sum()?, kept.max()?, kept.count()?),
                (plain().sum(), plain().max(), plain().count()),
                "{len} below {limit}"
            );
            let odd = kept.filter_map(kernel!(|x: u32| (x & 1 == 1).then_some((x, x + 2))));
            let plain = plain().filter(|x| x & 1 == 1).map(|x| (x, x + 2));
            assert_eq!(
                odd.reduce((3, 4), composition())?,
                plain.fold((3, 4), compose)
            );
        }
    }
    Ok(())
}

/// Debug information holds such names. If each step multiplied them, a debug build could not link.
#[test]
fn the_type_of_a_long_fused_chain_has_a_short_name() -> skel::Result<()> {
    let x = Vector::from_iter(0..100_u32);
    let (not_threes, shift) = (kernel!(|x: u32| !x.is_multiple_of(3)), 7);
    let (raised, lowered) = (
        kernel!(|x: u32| x + shift),
        kernel!(|x: u32| x.checked_sub(20)),
    );
    let once = x.filter(not_threes).map(raised).filter_map(lowered);
    let twice = once.filter(not_threes).map(raised).filter_map(lowered);
    let name = std::any::type_name_of_val(&twice.map_or(0, raised));
    assert!(name.len() < 2 * std::any::type_name_of_val(&twice).len());

    let plain = |x: u32| (!x.is_multiple_of(3)).then(|| (x + shift).checked_sub(20))?;
    let expected = (0..100).filter_map(plain).filter_map(plain).max();
    assert_eq!(twice.max()?, expected);
    Ok(())
}

#[test]
fn the_least_of_a_filter_goes_into_a_container() -> skel::Result<()> {
    let (x, mut least) = (Vector::from(vec![7, i32::MAX, 3, 5]), Vector::filled(1, 0));
    let above = |limit: i32| x.filter(kernel!(move |x: i32| x > limit));
    for (limit, expected) in [(3, 5), (7, i32::MAX)] {
        above(limit).min_into(&mut least)?;
        assert_eq!(least.as_slice()?, [expected]);
    }
    assert_error(
        above(i32::MAX).min_into(&mut least),
        ErrorKind::Shape,
        &["has 0"],
    );
    Ok(())
}

#[test]
fn a_filter_feeds_a_chain() -> skel::Result<()> {
    let mut counters = Vector::from(vec![0, 10]);
    let count = kernel!(|n: &mut i32, _item: usize, _step: usize| {
        *n += 1;
        *n
    });
    let odd = counters
        .unfold(5, count)
        .filter(kernel!(|n: i32| n % 2 == 1));
    let (weights, large) = (
        Vector::from(vec![1, 10, 100, 1000]),
        kernel!(|n: i32| n > 3),
    );
    let products = odd
        .filter(large)
        .zip(&weights)
        .map(kernel!(|n: i32, w: i32| n * w));
    assert_eq!(products.collect()?.as_slice()?, [11, 130, 500, 15000]);
    assert_eq!(counters.as_slice()?, [5, 15], "an unfold runs once");

    let mut output = Vector::filled(4, 7);
    let outcome = weights.filter(large).collect_into(&mut output);
    assert_error(outcome, ErrorKind::Shape, &["3 and 4"]);
    assert_eq!(output.as_slice()?, [7; 4]);
    Ok(())
}

#[test]
fn only_a_filter_s_length_comes_back_from_a_device() -> skel::Result<()> {
    let multiples = generate(1000, kernel!(|i: usize| i)).filter(kernel!(|i: usize| i % 400 < 1));
    let (kept, report) = skel::profile(|| multiples.collect());
    assert_copied(&report, (0, 8));
    assert_eq!(kept?.as_slice()?, [0, 400, 800]);
    Ok(())
}

#[test]
fn a_fault_in_a_predicate_is_an_error() {
    let x = Vector::from(vec![1, 0, 2]);
    let outcome = x.filter(kernel!(|x: i32| 4 / x > 2)).collect();
    assert_error(outcome, ErrorKind::Fault, &["division by zero"]);
}

fn counted(x: &Vector<u32>, bins: usize, modulus: usize) -> skel::Result<Vec<u64>> {
    let bin_of = kernel!(|x: u32| x as usize % modulus);
    x.histogram(bins, bin_of)?.into_vec()
}

#[test]
fn a_histogram_counts_every_item() -> skel::Result<()> {
    let many = if is_small() { 1100 } else { 70_000 };
    for len in lengths(32) {
        let x = Vector::from(words(len, 33));
        for bins in [1, 7, 1024, many] {
            let mut expected = vec![0; bins];
            (x.as_slice()?.iter()).for_each(|&x| expected[x as usize % bins] += 1);
            assert!(counted(&x, bins, bins)? == expected, "{len} in {bins}");
        }
    }
    assert!(counted(&Vector::from(vec![]), 0, 1)?.is_empty());
    Ok(())
}

#[test]
fn a_bin_out_of_range_is_an_error() {
    for (len, bins) in [(1, 0), (1, 12), (3000, 12), (3000, 1500)] {
        let mut x = Vector::filled(len, 0);
        x.as_mut_slice().unwrap()[len / 2] = bins as u32;
        let message = format!("bin {bins} is out of range for {bins} bins");
        assert_error(counted(&x, bins, 5000), ErrorKind::Fault, &[&message]);
    }
    let x = Vector::filled(1, 0);
    assert_error(
        counted(&x, usize::MAX, 1),
        ErrorKind::Shape,
        &["too many items"],
    );
}

/// Claims three shares and takes them all, as a team's fastest member may.
struct Greedy(Backend);

impl Executor for Greedy {
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> skel::Result<()> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.0.executor().run(pass, items) }
    }

    fn resources(&self) -> Resources {
        Resources {
            budget: Some(0),
            shares: 3,
            ..Resources::default()
        }
    }

    fn description(&self) -> String {
        String::new()
    }
}

#[test]
fn a_backend_that_counts_several_tables_reports_a_fault_in_any() -> skel::Result<()> {
    let greedy = Backend::from_executor("greedy", Greedy(Backend::current()?));
    let mut x = Vector::from(Vec::from_iter((0..3003).map(|item| item % 7)));
    assert_eq!(greedy.install(|| counted(&x, 7, 5000))?, [429; 7]);
    for item in [0, 1500, 3002] {
        x[item] += 7;
        assert_error(
            greedy.install(|| counted(&x, 7, 5000)),
            ErrorKind::Fault,
            &["out of range for 7 bins"],
        );
        x[item] -= 7;
    }
    Ok(())
}

/// Runs its first plan on the host and the others on a backend, as `auto` may.
struct Moving {
    later: Backend,
    has_moved: AtomicBool,
}

impl Executor for Moving {
    unsafe fn run(&self, _: &Pass<'_>, _: Range<usize>) -> skel::Result<()> {
        unreachable!("it hands over whole plans")
    }

    fn execute(&self, plan: Plan<'_>) -> skel::Result<()> {
        match self.has_moved.swap(true, Ordering::Relaxed) {
            true => self.later.executor().execute(plan),
            false => "sequential".parse::<Backend>()?.executor().execute(plan),
        }
    }

    fn description(&self) -> String {
        String::new()
    }
}

#[test]
fn a_filter_may_be_marked_on_one_backend_and_moved_on_another() -> skel::Result<()> {
    if on_cluster() {
        return Ok(());
    }
    let moving = || {
        let (later, has_moved) = (Backend::current().unwrap(), AtomicBool::new(false));
        Backend::from_executor("moving", Moving { later, has_moved })
    };
    let squares = generate(500, kernel!(|i: usize| i * i));
    let slopes = squares.stencil(1, Edge::Clamp, kernel!(|w: Window1<usize>| w[1] - w[0]));
    let steep = moving().install(|| slopes.filter(kernel!(|x: usize| x > 990)).collect_vec())?;
    assert_eq!(steep, [991, 993, 995, 997]);

    let points = Vector::from(Vec::from_iter((0..40_u32).map(|i| (i, 2 * i))));
    let sums = (points.pairs(&points)).map(kernel!(|a: (u32, u32), b: (u32, u32)| a.0 + b.1));
    let large = sums.filter(kernel!(|x: u32| x > 115));
    assert_eq!(large.collect_vec()?, [116, 117]);
    assert_eq!(moving().install(|| large.collect_vec())?, [116, 117]);
    Ok(())
}
