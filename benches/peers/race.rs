//! Contenders on the CPU, each timed by its quickest call.

use std::convert::Infallible;
use std::time::Duration;

use crate::turns::{is_wanted, quickest, take_turns};

const ROUNDS: usize = 5;
const TURN: Duration = Duration::from_millis(100);

type Seconds = Result<f64, Infallible>;
pub type Contender<'a> = Box<dyn FnMut() -> Seconds + 'a>;

fn turn(call: &mut impl FnMut()) -> Seconds {
    quickest(if is_wanted() { TURN } else { Duration::ZERO }, || {
        call();
        Ok(())
    })
}

/// Calls from the main thread, as a program would.
pub fn direct<'a>(mut call: impl FnMut() + 'a) -> Contender<'a> {
    Box::new(move || turn(&mut call))
}

/// Calls from inside rayon's pool, which spares a rayon loop the hand-off to it.
pub fn in_pool<'a>(mut call: impl FnMut() + Send + 'a) -> Contender<'a> {
    Box::new(move || rayon::scope(|_| turn(&mut call)))
}

/// The seconds of each contender's quickest call.
pub fn race<const N: usize>(mut contenders: [Contender<'_>; N]) -> [f64; N] {
    let Ok(turns) = take_turns(if is_wanted() { ROUNDS } else { 1 }, &mut contenders);
    std::array::from_fn(|k| turns[k].iter().copied().fold(f64::NAN, f64::min))
}
