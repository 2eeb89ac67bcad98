//! Finding a loop's counter, from one walk through its body.

use super::cost::Rounds;
use super::formula::Formula;
use super::value::{Known, Value};
use crate::ir::Intrinsic;

/// What a walk has seen in a loop so far.
#[derive(Default)]
pub(super) struct LoopFacts {
    /// How many blocks of the function are open outside the loop.
    pub(super) outer_blocks: usize,
    /// How many `Break`s leave the loop.
    pub(super) exits: usize,
    /// Each local that is assigned, and what is added to it if that is known.
    pub(super) changes: Vec<(usize, Option<Formula>)>,
    tests: Vec<Test>,
}

/// A comparison of two known integers.
struct Test {
    sides: [(Formula, Option<usize>); 2],
    /// Whether the comparison includes equality, or comes after some of the loop's body.
    is_late: bool,
    /// Whether the comparison alone decides on a `Break`.
    is_exit: bool,
}

impl LoopFacts {
    pub(super) fn inside(outer_blocks: usize) -> Self {
        Self {
            outer_blocks,
            ..Self::default()
        }
    }

    /// Gives the test's number, if both sides are known.
    pub(super) fn compare(
        &mut self,
        op: Intrinsic,
        sides: [&Value; 2],
        is_first: bool,
    ) -> Option<usize> {
        let [Known::Integer(a, from_a), Known::Integer(b, from_b)] = sides.map(|side| &side.known)
        else {
            return None;
        };
        self.tests.push(Test {
            sides: [(a.clone(), *from_a), (b.clone(), *from_b)],
            is_late: !is_first || matches!(op, Intrinsic::Le | Intrinsic::Ge),
            is_exit: false,
        });
        Some(self.tests.len() - 1)
    }

    pub(super) fn exit_on(&mut self, test: usize) {
        if let Some(test) = self.tests.get_mut(test) {
            test.is_exit = true;
        }
    }

    fn step(&self, local: Option<usize>) -> Option<Formula> {
        let mut changes = self.changes.iter().filter(|change| Some(change.0) == local);
        changes
            .next()
            .filter(|_| changes.next().is_none())?
            .1
            .clone()
    }

    /// The loop's rounds, from the first comparison of a counter. One that ends the loop is
    /// preferred.
    pub(super) fn rounds(&self) -> Option<Rounds> {
        let exits = self.tests.iter().filter(|test| test.is_exit);
        exits.chain(&self.tests).find_map(|test| {
            let [a, b] = &test.sides;
            [(a, b), (b, a)].into_iter().find_map(|(counter, bound)| {
                Some(Rounds {
                    step: self.step(counter.1)?,
                    start: counter.0.clone(),
                    bound: bound.0.clone(),
                    least: u8::from(test.is_late).into(),
                    is_exact: test.is_exit && self.exits == 1,
                })
            })
        })
    }
}
