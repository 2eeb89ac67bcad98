//! Iterator chains and ranges.

#![allow(
    clippy::double_ended_iterator_last,
    clippy::filter_map_bool_then,
    clippy::iter_nth,
    reason = "kernels must take these forms too"
)]

use std::iter;

use skel::prelude::*;

use super::{agree, numbers};

const DIGITS: [i32; 8] = [3, 1, 4, 1, 5, 9, 2, 6];

/// Compares chains of `i32`s that may use the item `$x`, a small count `$n` and the slice `$table`.
macro_rules! chains {
    (|$x:ident, $n:ident, $table:ident| $($chain:expr),* $(,)?) => {{
        let $table = DIGITS.to_vec();
        agree!(numbers(), $(|$x: i32| {
            let $n = $x.rem_euclid(5) as usize;
            let _ = $n;
            $chain.fold(7_i32, |all, item: i32| all.wrapping_mul(31).wrapping_add(item))
        }),*);
    }};
}

#[test]
fn adaptors_that_see_each_item() {
    chains!(
        |x, n, table| table
            .iter()
            .map(|d| d * x)
            .filter(|d| d % 3 != 0)
            .skip(n)
            .take(3),
        (0..x)
            .filter(|k| k % 2 == 1)
            .step_by(n + 1)
            .enumerate()
            .map(|(at, k)| at as i32 * k),
        table
            .iter()
            .copied()
            .take_while(|&d| d != x)
            .chain(x..x + 2)
            .skip_while(|&d| d < 4),
        table
            .iter()
            .filter_map(|&d| (d > x).then(|| d - x))
            .map_while(|d| (d != 3).then_some(d)),
        (0..n as i32).flat_map(|row| (0..=row).map(move |col| row * 10 + col)),
        table.iter().scan(x, |sum, &d| {
            *sum += d;
            (*sum < 20).then_some(*sum)
        }),
        [[x, 1], [2, x]]
            .into_iter()
            .flatten()
            .chain(iter::once(9))
            .chain(iter::repeat_n(x, n)),
        iter::successors(Some(x.abs() + 1), |&k| (k > 1).then_some(k / 2)),
    );
}

#[test]
fn adaptors_that_number_their_items() {
    chains!(
        |x, n, table| (x..20)
            .step_by(3)
            .rev()
            .skip(n)
            .zip(&table)
            .map(|(k, d)| k * d),
        table
            .iter()
            .map(|d| d + x)
            .enumerate()
            .rev()
            .map(|(at, d)| d << at),
        table
            .iter()
            .filter(|&&d| d > x)
            .chain(&table[..n])
            .rev()
            .copied(),
        table
            .iter()
            .filter(|&&d| d > x)
            .zip(1..)
            .map(|(d, k)| d * k),
        (x..)
            .zip(table.iter().filter(|&&d| d != 1))
            .map(|(k, d)| k - d),
        (0..x).zip(table[..n].iter().cycle()).map(|(k, &d)| k ^ d),
        iter::zip(&table[n..], table.iter().rev()).map(|(a, b)| a - b),
        table.windows(n + 1).map(|w| w[0] * w[n] + w.len() as i32),
        table
            .chunks(n + 1)
            .rev()
            .map(|c| c.iter().sum::<i32>() * c.len() as i32),
        table
            .chunks_exact(n + 2)
            .flat_map(|c| c.iter().skip(1))
            .copied(),
    );
}

#[test]
fn sums_counts_and_searches() {
    let table = DIGITS.to_vec();
    agree!(
        numbers(),
        |x: i32| {
            let sum: i64 = (0..=x as i64).sum();
            let product = table.iter().take(4).map(|d| d + x).product::<i32>();
            let empty = (0..x.min(0)).map(|k| k as f32).sum::<f32>();
            (
                sum,
                product,
                empty,
                (0..x).count(),
                table.iter().filter(|&&d| d < x).count(),
            )
        },
        |x: i32| {
            let mut tried = 0;
            let any = table.iter().any(|&d| {
                tried += 1;
                d == x
            });
            (
                any,
                tried,
                table.iter().all(|&d| d > x),
                (2..x).all(|d| x % d != 0),
            )
        },
        |x: i32| (
            table.iter().find(|&&d| d > x).copied(),
            table.iter().position(|&d| d == x),
            table.iter().rposition(|&d| d == x),
            table
                .iter()
                .find_map(|&d| x.checked_rem(d - 1).filter(|&rest| rest == 2)),
            (0..x).rfind(|k| k % 7 == 3),
        ),
        |x: i32| (
            (0..x).last(),
            table.iter().filter(|&&d| d < x).map(|d| d * 2).last(),
            table.iter().nth(x as usize).copied(),
            (0..x).reduce(|a, b| a * 2 % 1000 - b),
            table.iter().skip(x as usize).len(),
        ),
    );
}

#[test]
fn the_least_is_the_first_and_the_greatest_the_last() {
    let table = DIGITS.to_vec();
    agree!(
        numbers(),
        |x: i32| (
            (0..x).min(),
            table.iter().map(|d| (d % 3, d * x)).max(),
            *[2, 7, 1].iter().max().unwrap() + x
        ),
        |x: i32| {
            let pairs = || table.iter().enumerate();
            let least = pairs()
                .min_by_key(|(_, d)| (*d - x).abs())
                .map(|(at, _)| at);
            let (at, greatest) = pairs().max_by_key(|&(_, &d)| d.min(x)).unwrap();
            (least, at, *greatest)
        },
        |x: i32| {
            let values = [x as f32, 2.0, -0.0, 0.0, 2.0];
            let least = values.iter().enumerate().min_by(|a, b| a.1.total_cmp(b.1));
            let greatest = (0..5).max_by(|&a, &b| values[a].partial_cmp(&values[b]).unwrap());
            (
                least.map_or(9, |pair| pair.0),
                greatest,
                values.into_iter().reduce(f32::max),
            )
        },
    );
}

#[test]
fn loops_over_chains_may_jump_and_write() {
    let table = DIGITS.to_vec();
    agree!(
        numbers(),
        |x: i32| {
            let mut sum = 0;
            'rows: for (row, d) in table.iter().filter(|&&d| d != x).enumerate() {
                for k in (0..*d).chain(20..22).map(|k| k + x) {
                    match k % 9 {
                        0 => continue 'rows,
                        1 => continue,
                        2 if row > 4 => return -sum,
                        _ => sum += k,
                    }
                }
            }
            sum
        },
        |x: i32| {
            let mut own = DIGITS;
            own.iter_mut()
                .zip(&table)
                .filter(|pair| *pair.1 > x)
                .for_each(|(a, b)| *a += b * x);
            for (number, run) in own.chunks_mut(3).enumerate() {
                run[0] -= number as i32;
                run.reverse();
            }
            if let Some(last) = own.last_mut() {
                *last *= 2;
            }
            own
        },
    );
}

#[test]
fn iterators_and_ranges_have_names() {
    let table = DIGITS.to_vec();
    agree!(
        numbers(),
        |x: i32| {
            let mut items = table.iter().skip(x.rem_euclid(10) as usize);
            let first = items.next().copied();
            let mut odd = 0;
            while let Some(&d) = items.next() {
                odd += d;
                if d == 5 || items.next().is_none() {
                    break;
                }
            }
            let mut rest = items.peekable();
            (first, odd, rest.peek().map(|d| **d), rest.sum::<i32>())
        },
        |x: i32| {
            let large = table.iter().filter(|&&d| d > x);
            let mut runs = table.chunks_exact(3);
            let firsts: i32 = runs.by_ref().map(|run| run[0]).sum();
            (
                large.clone().count(),
                large.sum::<i32>(),
                firsts,
                runs.remainder().len(),
            )
        },
        |x: i32| {
            let (near, mut rest) = (-3..=x, 0..x.clamp(0, 8) as usize);
            let first = rest.next();
            let sum: i32 = table[rest.clone()].iter().sum();
            (
                near.contains(&0),
                near.is_empty(),
                *near.end(),
                first,
                rest.len(),
                rest.start,
                sum,
                (..x).contains(&3),
            )
        },
    );
}

#[test]
fn arrays_come_from_closures() {
    agree!(numbers(), |x: i32| {
        let mut calls = 0;
        let rows: [[i32; 2]; 3] = std::array::from_fn(|row| {
            calls += 1;
            [x, calls].map(|k| k * row as i32)
        });
        let [a, b] = std::array::from_fn(|k| x << k);
        (
            a + b,
            rows,
            rows.map(|[a, b]| (a + b) as f32).map(f32::abs),
            DIGITS.map(Some)[2],
        )
    });
}

#[test]
fn a_captured_range_is_asked_what_it_contains() {
    let (band, closed, empty) = (-1.5..4.0_f32, 3..=5, 2..2_u8);
    agree!(numbers(), |x: i32| (
        band.contains(&(x as f32)),
        closed.contains(&x),
        closed.end() + x,
        band.start,
        empty.is_empty(),
        closed.is_empty()
    ));
}
