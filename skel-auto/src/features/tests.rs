//! Counts that can be read off the kernels' sources.

use std::ops::Range;
use std::sync::Mutex;

use approx::assert_relative_eq;
use skel_core::skeleton::{Irregular, generate};
use skel_core::{Matrix, Skeleton, Vector, terminal};
use skel_kernel::{Edge, Element, Window2, kernel, kernel_fn};
use skel_runtime::Result;
use skel_runtime::plan::{Executor, Pass, Plan};

use crate::survey::{Survey, Surveyor};
use crate::work::Work;

/// Surveys a plan, and runs nothing.
struct Onlooker(Mutex<Option<Survey>>);

impl Executor for Onlooker {
    unsafe fn run(&self, _: &Pass<'_>, _: Range<usize>) -> Result<()> {
        unreachable!("it runs no plan")
    }

    fn execute(&self, plan: Plan<'_>) -> Result<()> {
        *self.0.lock().unwrap() = Surveyor::new(&[]).survey(plan, false);
        Ok(())
    }

    fn description(&self) -> String {
        String::new()
    }
}

/// The survey of the last plan of a terminal call.
fn survey_call<R>(call: impl FnOnce(&dyn Executor) -> Result<R>) -> Survey {
    let onlooker = Onlooker(Mutex::new(None));
    call(&onlooker).unwrap();
    onlooker.0.into_inner().unwrap().unwrap()
}

fn survey(chain: impl Skeleton) -> Survey {
    survey_call(|on| terminal::collect(chain, on))
}

#[test]
fn a_map_s_work_is_counted_by_kind() {
    let (x, a) = (Vector::filled(10, 1.0_f32), 2.0_f32);
    let axpy = kernel!(|x: f32, y: f32| if x > y { a * x + y } else { -y });
    let expected = Work {
        passes: 1.0,
        calls: 10.0,
        single: 25.0,
        double: 0.0,
        branches: 10.0,
        reads: 20.0,
        writes: 10.0,
        bytes: 120.0,
        serial: 6.5,
    };
    assert_eq!(survey(x.zip(&x).map(axpy)).work(), expected);
}

#[test]
fn precision_and_callees_count() {
    let work = survey(generate(1, kernel!(|i: usize| i as f64 * 3.0))).work();
    assert_eq!((work.single, work.double), (0.0, 2.0));
    let sine = survey(generate(1, kernel!(|i: usize| (i as f32).sin()))).work();
    assert!((15.0..80.0).contains(&sine.operations()), "{sine:?}");
}

#[derive(Clone, Copy, Element)]
#[repr(C)]
struct Options {
    gain: f32,
    taps: u16,
}

#[kernel_fn]
fn total(items: &[u32]) -> u32 {
    let mut total = 0;
    for item in items {
        total += *item;
    }
    total
}

#[test]
fn loops_are_multiplied_out() {
    let (table, matrix) = (Vector::filled(30, 1_u32), Matrix::filled((4, 7), 1_u32));
    let (n, options) = (12_usize, Options { gain: 1.0, taps: 9 });
    macro_rules! reads {
        (|$sum:ident| $($body:tt)*) => {
            survey(generate(1, kernel!(|_i: usize| { let mut $sum = 0_u32; $($body)* $sum }))).work().reads
        };
    }
    assert_eq!(
        reads!(|sum| for k in 2..n {
            sum += table[k];
        }),
        10.0
    );
    assert_eq!(
        reads!(|sum| for k in (0..=n).step_by(3) {
            sum += table[k];
        }),
        5.0
    );
    assert_eq!(
        reads!(|sum| for _ in 0..options.taps {
            sum += table[0];
        }),
        9.0
    );
    assert_eq!(reads!(|sum| sum += total(table);), 30.0);
    assert_eq!(reads!(|sum| sum += total(&table[5..n]);), 7.0);
    assert_eq!(
        reads!(|sum| for row in 0..matrix.rows() {
            sum += total(matrix.row(row));
        }),
        28.0
    );
    assert_eq!(
        reads!(|sum| let mut k = n; while k > 0 { k -= 2; sum += table[k]; }),
        6.0
    );
    // A loop that may end early, and one of which nothing is known.
    assert_eq!(
        reads!(|sum| for _ in 0..400 {
            sum += table[0];
            if sum > 7 {
                break;
            }
        }),
        80.0
    );
    assert_eq!(
        reads!(|sum| let mut k = n; while k > 0 { k /= 2; sum += table[k]; }),
        8.0
    );
}

#[test]
fn windows_and_tables_are_read() {
    let blur = kernel!(|w: Window2<u32>| {
        let mut sum = 0;
        for row in -1..=1 {
            for col in -2..=2 {
                sum += w[(row, col)];
            }
        }
        sum
    });
    let (image, x) = (Matrix::filled((2, 5), 1), Vector::filled(6, 1));
    assert_eq!(
        survey(image.stencil((1, 2), Edge::Clamp, blur))
            .work()
            .reads,
        150.0
    );
    let all = kernel!(|own: u32, all: &[u32]| own + total(all));
    assert_eq!(survey(x.map_array(&x, all)).work().reads, 42.0);
}

#[test]
fn a_chain_is_named_by_what_it_computes() {
    let (x, a) = (Vector::filled(3, 1), 5);
    let name = survey(x.map(kernel!(|x: i32| a * x + 1))).chain;
    let (y, b) = (Vector::filled(8, 2), 6);
    assert_eq!(name, survey(y.map(kernel!(|y: i32| b * y + 1))).chain);
    assert_ne!(name, survey(x.map(kernel!(|x: i32| a * x + 2))).chain);
    assert_ne!(name, survey(x.map(kernel!(|x: i32| a * x - 1))).chain);
}

/// Checks that `call` is one chain at 2¹² and 2²⁰ items, whose work is so many times as much for
/// each item at the second, and that a survey of the first predicts that.
#[track_caller]
fn assert_grows(factor: f64, call: impl Fn(&Vector<u32>) -> Survey) {
    let [small, large] = [1 << 12, 1 << 20].map(|len| call(&Vector::filled(len, 0)));
    assert_eq!((small.chain, large.items), (large.chain, 1 << 20));
    let [resized, small, large] = [small.resized(large.items), small, large].map(|it| it.work());
    for part in [|work: &Work| work.calls, |work: &Work| work.bytes] {
        let expected = 256.0 * factor * part(&small);
        assert_relative_eq!(part(&large), expected, max_relative = 0.1);
        assert_relative_eq!(part(&resized), expected, max_relative = 0.1);
    }
}

#[test]
fn only_a_sort_by_comparison_grows_faster_than_its_items() {
    let add = kernel!(|a: u32, b: u32| a + b);
    let compare = kernel!(|a: u32, b: u32| b.cmp(&a));
    assert_grows(20.0 / 12.0, |x| survey(x.sorted_by(compare)));
    assert_grows(1.0, |x| survey(x.sorted()));
    assert_grows(1.0, |x| survey(x.scan(0, add)));
    assert_grows(1.0, |x| survey(x.slide(9, Edge::Clamp, add)));
    assert_grows(1.0, |x| survey(x.sum_segments(x.slice(..x.len() / 16))));
    assert_grows(1.0, |x| {
        survey_call(|on| terminal::sum_by_key(x.zip(x), 256_usize, on))
    });
}

#[test]
fn a_scatter_is_one_chain_whose_work_follows_its_items() {
    let [small, large] = [1 << 16, 1 << 20].map(|len| {
        let (x, mut out) = (Vector::filled(len, 0_u32), Vector::filled(len, 0));
        survey_call(|on| terminal::scatter(&mut out, x.zip(&x), on))
    });
    assert_eq!(small.chain, large.chain);
    let growth = large.work().bytes / small.work().bytes;
    assert_relative_eq!(growth, 16.0, max_relative = 0.01);
}

#[test]
fn a_tile_that_is_mostly_empty_counts_only_its_items() {
    let (x, add) = (Vector::filled(10, 0_u32), kernel!(|a: u32, b: u32| a + b));
    for survey in [
        survey(x.scan(0, add)),
        survey(x.sorted()),
        survey(x.slide(1, Edge::Clamp, add)),
        survey(x.sum_segments(&x)),
    ] {
        assert!(survey.work().calls < 50.0, "{:?}", survey.work());
    }
}

#[test]
fn a_histogram_costs_more_once_its_bins_leave_the_cache() {
    let (x, bin) = (Vector::filled(1 << 20, 0), kernel!(|x: u32| x as usize));
    let bytes = |bins| (survey_call(|on| terminal::histogram(&x, bins, bin, on)).work()).bytes;
    assert!(bytes(1 << 16) > 1.5 * bytes(1 << 8));
}
