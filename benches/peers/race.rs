//! Contenders on the CPU, each timed by its quickest call.

use std::cell::RefCell;
use std::convert::Infallible;
use std::time::Duration;

use crate::cpp::{Build, with_bound_threads};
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
pub fn race_all(contenders: &mut [Contender<'_>]) -> Vec<f64> {
    let Ok(turns) = take_turns(if is_wanted() { ROUNDS } else { 1 }, contenders);
    let least = |turns: Vec<f64>| turns.into_iter().fold(f64::NAN, f64::min);
    turns.into_iter().map(least).collect()
}

/// The same, for a fixed number of contenders.
pub fn race<const N: usize>(mut contenders: [Contender<'_>; N]) -> [f64; N] {
    let seconds = race_all(&mut contenders);
    std::array::from_fn(|k| seconds[k])
}

/// The seconds of skel, of rayon and of the fastest peer, which may be rayon.
#[derive(Clone, Copy, Default)]
pub struct Times {
    pub skel: f64,
    pub rayon: f64,
    pub fastest: f64,
    pub fastest_name: &'static str,
}

/// `native` is a contender once for each of the builds.
pub fn race_peers(
    skel: Contender<'_>,
    rayon: Contender<'_>,
    builds: &[Build],
    native: &mut dyn FnMut(),
) -> Times {
    assert!(!builds.is_empty(), "no build has the native peer");
    let native = &RefCell::new(native);
    let mut contenders = vec![skel, rayon];
    for build in builds {
        let mut call = move || _ = build.run(&mut **native.borrow_mut());
        contenders.push(Box::new(move || with_bound_threads(|| turn(&mut call))));
    }
    let seconds = race_all(&mut contenders);
    let names = std::iter::once("rayon").chain(builds.iter().map(|build| build.name()));
    let peers = names.zip(seconds[1..].iter().copied());
    let (fastest_name, fastest) = peers.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    Times {
        skel: seconds[0],
        rayon: seconds[1],
        fastest,
        fastest_name,
    }
}
