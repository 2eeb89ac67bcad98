//! Reductions, against their tree written out plainly.

use skel::prelude::*;

use crate::folds::compose;
use crate::support::{assert_error, assert_same_bits, floats, is_small, on_cpu, on_device, sizes};

/// A binary tree that is aligned on powers of two.
fn tree(values: &[f32]) -> f32 {
    if let [only] = values {
        return *only;
    }
    let (left, right) = values.split_at(values.len().next_power_of_two() / 2);
    tree(left) + tree(right)
}

fn commutative_sum(items: &[f32]) -> f32 {
    let leaf = |items: &[f32]| {
        let mut totals = [0.0; 128];
        items
            .iter()
            .enumerate()
            .for_each(|(i, item)| totals[i % 128] += item);
        for half in [64, 32, 16, 8, 4, 2, 1] {
            (0..half).for_each(|i| totals[i] += totals[i + half]);
        }
        totals[0]
    };
    if items.is_empty() {
        0.0
    } else {
        tree(&items.chunks(4096).map(leaf).collect::<Vec<_>>())
    }
}

fn ordered_sum(initial: f32, items: &[f32]) -> f32 {
    let mut items = items.to_vec();
    let Some(first) = items.first_mut() else {
        return initial;
    };
    *first += initial;
    tree(
        &items
            .chunks(16)
            .map(|run| run[1..].iter().fold(run[0], |a, b| a + b))
            .collect::<Vec<_>>(),
    )
}

fn both_sums(items: &Vector<f32>) -> skel::Result<[f32; 2]> {
    Ok([
        items.sum()?,
        items.reduce(0.25, kernel!(|a: f32, b: f32| a + b))?,
    ])
}

#[test]
fn float_sums_follow_the_tree() -> skel::Result<()> {
    for len in sizes() {
        let items = floats(len, 4);
        let expected = [commutative_sum(&items), ordered_sum(0.25, &items)];
        assert_same_bits(&both_sums(&items.into())?, &expected, len);
    }
    Ok(())
}

#[test]
fn the_number_of_threads_changes_no_bit() -> skel::Result<()> {
    let items = floats(if is_small() { 9001 } else { 300_007 }, 5);
    let expected = [commutative_sum(&items), ordered_sum(0.25, &items)];
    let items = Vector::from(items);
    for threads in [1, 2, 3, 8] {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        assert_same_bits(&pool.install(|| both_sums(&items))?, &expected, threads);
    }
    Ok(())
}

#[test]
fn reduce_keeps_the_order_of_items() -> skel::Result<()> {
    for len in sizes().into_iter().filter(|&len| len < 100_000) {
        let maps = generate(len, kernel!(|i: usize| (2 * i as u32 + 3, i as u32)));
        let actual = maps.reduce(
            (7, 9),
            kernel!(|f: (u32, u32), g: (u32, u32)| compose(f, g)),
        )?;
        assert_eq!(
            actual,
            (0..len as u32)
                .map(|i| (2 * i + 3, i))
                .fold((7, 9), compose),
            "{len}"
        );
    }
    Ok(())
}

#[test]
fn an_operator_reads_its_captures() -> skel::Result<()> {
    let ranks = Vector::from(vec![2, 9, 4, 7]);
    let best = kernel!(|a: usize, b: usize| if ranks[b] > ranks[a] { b } else { a });
    assert_eq!(
        generate(5000, kernel!(|i: usize| i % 4)).reduce(0, best)?,
        1
    );
    Ok(())
}

#[test]
fn a_reduction_of_nothing_is_its_identity() -> skel::Result<()> {
    assert_eq!(Matrix::filled((0, 5), 1.0_f32).sum()?.to_bits(), 0);
    assert_eq!(
        Matrix::filled((5, 0), 1.0).reduce(-3.0, kernel!(|a: f32, b: f32| a + b))?,
        -3.0
    );
    Ok(())
}

#[test]
fn integer_sums_wrap() -> skel::Result<()> {
    assert_eq!(Vector::filled(1000, 7_u8).sum()?, (7000 % 256) as u8);
    Ok(())
}

mod device {
    use super::*;

    #[test]
    #[ignore = "skipped: needs a device"]
    fn a_device_joins_its_batches_in_the_tree() -> skel::Result<()> {
        assert!(on_device());
        let len = (2 << 24) + 3;
        let items = generate(len, kernel!(|i: usize| (i % 1001) as f32));
        let pattern: Vec<_> = (0..1001).map(|i| i as f32).collect();
        let expected = commutative_sum(&pattern.repeat(len / 1001 + 1)[..len]);
        assert_same_bits(&[items.sum()?], &[expected], len);

        let early_fault = generate(len, kernel!(|i: usize| 1 / (i ^ 5)));
        assert_error(
            early_fault.sum(),
            skel::ErrorKind::Fault,
            &["division by zero"],
        );
        Ok(())
    }
}

mod cpu {
    use super::*;

    #[test]
    #[ignore = "skipped: needs a CPU backend"]
    fn large_items_fit_on_a_thread_s_stack() -> skel::Result<()> {
        assert!(on_cpu());
        let one_hot = kernel!(|i: usize| {
            let mut bins = [0_u32; 4096];
            bins[i % 3] = 1;
            bins
        });
        let add = kernel!(|mut a: [u32; 2048], b: [u32; 2048]| {
            for i in 0..3 {
                a[i] += b[i];
            }
            a
        });
        let shorten = kernel!(|bins: [u32; 4096]| {
            let mut short = [0; 2048];
            for i in 0..3 {
                short[i] = bins[i];
            }
            short
        });
        let histogram = generate(20, one_hot).map(shorten).reduce([0; 2048], add)?;
        assert_eq!(histogram[..4], [7, 7, 6, 0]);
        Ok(())
    }
}

#[test]
fn the_first_greatest_item_has_its_own_index() -> skel::Result<()> {
    let first = kernel!(|a: (usize, u8), b: (usize, u8)| if b.1 > a.1 { b } else { a });
    let len = if is_small() { 4500 } else { 9001 };
    for at in [0, 255, 256, 1234, 4095, 4096 + 273, len - 1] {
        let mut items = Vec::from_iter((0..len).map(|i| (i % 200) as u8));
        (items[at], items[(at + 17).min(len - 1)]) = (255, 255);
        assert_eq!(view(&items).enumerate().reduce((0, 0), first)?, (at, 255));
    }
    Ok(())
}
