//! `#[skel::parallel]`, against the same functions without it.

#![allow(
    clippy::needless_range_loop,
    clippy::assign_op_pattern,
    clippy::manual_memcpy
)]
#![allow(clippy::ptr_arg, clippy::unnecessary_cast)]

mod api;
mod faults;
mod forms;
mod products;
mod reductions;
mod refusals;
mod types;
mod unseen;

use skel::{LoopOutcome, Report};

/// Defines a function with the attribute, and the same without it as `name::plain`.
macro_rules! twice {
    ($(fn $name:ident $parameters:tt $(-> $result:ty)? { $($body:tt)* })*) => {$(
        #[skel::parallel]
        fn $name $parameters $(-> $result)? { $($body)* }

        mod $name {
            #[allow(unused_imports)]
            use super::*;

            pub fn plain $parameters $(-> $result)? { $($body)* }
        }
    )*};
}
use twice;

/// Calls both forms of a function, each on its own copy of some variables. It compares those and the
/// results, and then the outcomes of the loops.
macro_rules! compare {
    ($name:ident $arguments:tt, [$($output:ident),*], $outcomes:expr) => {{
        let expected = {
            $(let mut $output = $output.clone();)*
            ($name::plain $arguments, $($output),*)
        };
        $(let mut $output = $output.clone();)*
        let (result, report) = skel::profile(|| $name $arguments);
        assert!((result, $($output),*) == expected, "the results differ\n{report}");
        assert_eq!($crate::loops::outcomes(&report), $outcomes, "\n{report}");
        report
    }};
}
use compare;

/// A letter for each loop: parallel, split, in a kernel or as written.
fn outcomes(report: &Report) -> String {
    let letter = |it: &skel::Loop| match it.outcome() {
        LoopOutcome::Parallel => 'P',
        LoopOutcome::Split => 'S',
        LoopOutcome::InKernel => 'K',
        _ => 'W',
    };
    report.loops().iter().map(letter).collect()
}

fn has_reason(report: &Report, words: &str) -> bool {
    let plain = |text: &str| text.replace(char::is_whitespace, "");
    (report.loops().iter()).any(|it| plain(it.reason()).contains(&plain(words)))
}

fn integers(len: usize) -> Vec<i32> {
    (0..len).map(|i| (i * 7919 % 201) as i32 - 100).collect()
}

/// Their sums round, so another order of additions shows.
fn floats(len: usize) -> Vec<f32> {
    integers(len).iter().map(|&x| x as f32 / 7.0).collect()
}
