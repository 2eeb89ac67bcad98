//! Sorts, keys and segments, against plain loops.

mod calls;
mod device;
mod keys;
mod segments;
mod sorts;

use crate::dice::Dice;
use crate::support::{is_small, on_cpu};

/// The most items of a random case: enough for several levels, tiles and chunks on this backend.
fn most_items() -> usize {
    match (is_small(), on_cpu()) {
        (true, _) => 3000,
        (false, false) => 20_000,
        (false, true) => 50_000,
    }
}

/// Numbers below `limit`: even, mostly one number, all one number, or rising.
fn numbers(dice: &mut Dice, len: usize, limit: usize) -> Vec<usize> {
    let (kind, favourite) = (dice.below(5), dice.below(limit));
    let number = |item: usize| match kind {
        0 if dice.below(4) > 0 => favourite,
        1 => favourite,
        2 => item * limit / len,
        _ => dice.below(limit),
    };
    (0..len).map(number).collect()
}

/// A segment's total, as the manual groups it.
fn in_runs(initial: f32, items: &[f32]) -> f32 {
    let (first, rest) = items.split_at(items.len().min(256));
    let total = |run: &[f32]| run[1..].iter().fold(run[0], |sum, x| sum + x);
    let first = first.iter().fold(initial, |sum, x| sum + x);
    rest.chunks(256).fold(first, |sum, run| sum + total(run))
}

/// Checks a fault's text, and that it names this call: its first line, or the next.
macro_rules! assert_fault_here {
    ($result:expr, $text:expr) => {{
        let error = $result.unwrap_err();
        let names = |line| error.to_string().contains(&format!("{}:{line}:", file!()));
        assert!(names(line!()) || names(line!() + 1), "{error}");
        $crate::support::assert_error(Err::<(), _>(error), skel::ErrorKind::Fault, &[$text]);
    }};
}
use assert_fault_here;
