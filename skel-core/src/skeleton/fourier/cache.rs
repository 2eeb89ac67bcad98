//! The plans that were used last.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use skel_runtime::Result;

use super::plan::{Plan, Problem};
use super::transformable::Real;

pub(super) const MOST_PLANS: usize = 32;

/// The tables of the plans may have so many bytes together, but for those of the latest few: a
/// convolution takes turns between two plans, and one in two dimensions between four.
const MOST_BYTES: usize = 256 << 20;
const ALWAYS_KEPT: usize = 4;

struct Entry {
    problem: Problem,
    bytes: usize,
    plan: Arc<dyn Any + Send + Sync>,
}

/// The latest comes first.
static ENTRIES: Mutex<Vec<Entry>> = Mutex::new(Vec::new());

pub(super) fn plan<T: Real>(problem: Problem) -> Result<Arc<Plan<T>>> {
    let lock = || ENTRIES.lock().unwrap_or_else(PoisonError::into_inner);
    let find = |entries: &mut [Entry]| {
        let is_it = |it: &Entry| it.problem == problem && it.plan.is::<Plan<T>>();
        let place = entries.iter().position(is_it)?;
        entries[..=place].rotate_right(1);
        entries[0].plan.clone().downcast().ok()
    };
    if let Some(plan) = find(&mut lock()) {
        return Ok(plan);
    }
    // Planning may take long, and dropping a plan may call a driver, so neither holds the lock.
    let plan = Arc::new(Plan::new(problem)?);
    let mut entries = lock();
    if let Some(earlier) = find(&mut entries) {
        return Ok(earlier);
    }
    let entry = Entry {
        problem,
        bytes: plan.bytes(),
        plan: plan.clone(),
    };
    entries.insert(0, entry);
    let mut bytes = 0;
    let fitting = entries.iter().take_while(|it| {
        bytes += it.bytes;
        bytes <= MOST_BYTES
    });
    let kept = (fitting.count().clamp(ALWAYS_KEPT, MOST_PLANS)).min(entries.len());
    let old = entries.split_off(kept);
    drop((entries, old));
    Ok(plan)
}
