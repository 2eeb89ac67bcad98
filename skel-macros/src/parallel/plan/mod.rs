//! Turns a nest into launches, and into the tests that must pass before them.
//!
//! A *stage* is some statements with the loops around them, and runs as one map or reduction. Its
//! *axes* are the loops on which its written indices depend. Its other loops run in order inside
//! the kernel, so each item sees its updates in the order in which they were written. A body that is
//! no stage is split into several, as in loop distribution. If a round writes a whole row, the nest
//! becomes an update of `rows` instead.

mod accesses;
mod product;
mod rows;
mod split;
mod stage;

use syn::{Error, Result};

pub use self::product::{Accumulation, Product, Start};
pub use self::rows::Rows;
pub use self::stage::{Stage, Stream};
use super::affine::{Condition, Poly};
use super::tree::{ArrayId, Kind, LoopId, Nest, Node, Target};

const MOST_STAGES: usize = 12;

/// A test before the launch.
#[derive(Clone, PartialEq)]
pub enum Check {
    HasRounds(LoopId),
    /// The loop, which has so many rounds, takes up enough of its axis.
    Fills(LoopId, Poly),
    Holds(Condition),
    /// The indices are equal only in the same round of these loops, or never if there are none.
    Apart {
        indices: [Poly; 2],
        loops: Vec<LoopId>,
        reason: String,
    },
    SuitsAsBins(ArrayId, Vec<LoopId>),
}

pub enum Launches {
    Stages(Vec<Stage>),
    Rows(Rows),
}

pub struct Plan {
    pub nest: Nest,
    pub launches: Launches,
    pub checks: Vec<Check>,
    /// Whether a test may well find a dependence, so that the inner loops need launches of their own.
    pub is_doubtful: bool,
}

/// A loop around a stage, and the `let`s before it.
#[derive(Clone)]
struct Level {
    lets: Vec<Node>,
    id: LoopId,
}

/// Stages, and what all of them need.
#[derive(Default)]
struct Stages {
    stages: Vec<Stage>,
    checks: Vec<Check>,
    is_doubtful: bool,
}

pub fn plan(nest: Nest) -> Result<Plan> {
    nest.check_totals()?;
    let root = nest.statements.last().expect("a nest ends with its loop");
    if nest.bounds(0).is_none() {
        return Err(Error::new(
            root.span,
            "its bounds are not sums and products of integers from outside it",
        ));
    }
    if !root.any(&|kind| matches!(kind, Kind::Write(..) | Kind::Reduce(..))) {
        return Err(Error::new(root.span, "it changes nothing"));
    }
    let is_scattered = |it: &Node| matches!(it.kind, Kind::Write(..)) && nest.index(it).is_none();
    let mut plan = match root.find(&is_scattered) {
        Some(_) => rows::plan(&nest).or_else(|_| in_stages(nest.clone())),
        None => in_stages(nest.clone()).or_else(|error| rows::plan(&nest).map_err(|_| error)),
    }?;
    let mut distinct = Vec::new();
    for check in std::mem::take(&mut plan.checks) {
        if !distinct.contains(&check) {
            distinct.push(check);
        }
    }
    // The tests of dependence take longest, and their reasons hold only for indices within bounds.
    distinct.sort_by_key(|check| {
        (
            !matches!(check, Check::HasRounds(_)),
            matches!(check, Check::Apart { .. }),
        )
    });
    // A call's type is noted in the loop as written, where an inner loop could no longer read it.
    let is_doubtful =
        plan.is_doubtful && plan.nest.loops.len() > 1 && plan.nest.functions.is_empty();
    Ok(Plan {
        checks: distinct,
        is_doubtful,
        ..plan
    })
}

fn in_stages(mut nest: Nest) -> Result<Plan> {
    (0..nest.arrays.len()).try_for_each(|array| nest.find_updates(array))?;
    let Stages {
        stages,
        mut checks,
        is_doubtful,
    } = split::stages(&nest, &[], &nest.statements)?;
    if stages.len() > MOST_STAGES {
        return Err(Error::new(
            nest.sources[0].1,
            "it would take too many launches",
        ));
    }
    for total in &nest.totals {
        if let Target::Item(item) = &total.target {
            let index = nest.index(item).expect("the item of a total is affine");
            checks.extend(index.conditions.into_iter().map(Check::Holds));
        }
    }
    Ok(Plan {
        nest,
        launches: Launches::Stages(stages),
        checks,
        is_doubtful,
    })
}

impl Nest {
    /// What a loop's axis needs to stand for the loop.
    fn check_loop(&self, id: LoopId, checks: &mut Vec<Check>) {
        let [start, end] = self.bounds(id).expect("the loop has been found affine");
        checks.push(Check::HasRounds(id));
        checks.extend(
            start
                .conditions
                .into_iter()
                .chain(end.conditions)
                .map(Check::Holds),
        );
    }
}
