//! Branches, blocks and loops, and the assignments that tell a loop's counter.

use std::mem;

use super::Walk;
use crate::analysis::cost::{Cost, Loop, Rounds};
use crate::analysis::formula::Formula;
use crate::analysis::rounds::LoopFacts;
use crate::analysis::value::{Known, Value};
use crate::ir::{Expr, Kind};

fn breaks(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::Break(..) | Expr::Sequence([Expr::Break(..), ..])
    )
}

impl Walk<'_> {
    /// `step` is what the assignment adds, if that is known.
    pub(super) fn assign(&mut self, place: &Expr, step: Option<Formula>) {
        match *place {
            Expr::Local(local) => self.change(local, step),
            Expr::Field(whole, _) | Expr::Payload(whole, ..) => self.assign(whole, None),
            Expr::Index(..) | Expr::Deref(_) => {
                self.compute(0.0);
                self.cost.once.writes += self.chance;
            }
            _ => {}
        }
    }

    /// Inside a loop the local keeps its value, so that a later comparison shows its start.
    fn change(&mut self, local: usize, step: Option<Formula>) {
        match self.loops.last_mut() {
            Some(facts) => facts.changes.push((local, step)),
            None => self.forget(local),
        }
    }

    fn forget(&mut self, local: usize) {
        if let Some(value) = &mut self.locals[local] {
            value.known = Known::Nothing;
        }
    }

    pub(super) fn block(&mut self, label: usize, inside: &Expr) -> Option<Value> {
        self.blocks.push((label, None));
        let last = self.value(inside);
        let (_, exit) = self.blocks.pop().expect("the block is open");
        exit.map(Value::unknown).or(last)
    }

    pub(super) fn leave(&mut self, label: usize, kind: Kind) {
        let block = self.blocks.iter().rposition(|block| block.0 == label);
        let block = block.expect("a break is inside its block");
        self.blocks[block].1 = Some(kind);
        if let Some(facts) = self.loops.last_mut() {
            facts.exits += usize::from(block < facts.outer_blocks);
        }
    }

    pub(super) fn branch(&mut self, condition: &Expr, sides: [&Expr; 2]) -> Option<Value> {
        let test = self.value(condition)?;
        if let Some(holds) = self.function.known_condition(condition) {
            let other = self.unexecuted(|walk| walk.value(sides[usize::from(holds)]));
            return self.value(sides[usize::from(!holds)]).or(other);
        }
        if let (Known::Test(test), Some(facts)) = (test.known, self.loops.last_mut())
            && sides.into_iter().any(breaks)
        {
            facts.exit_on(test);
        }
        self.compute(0.0);
        self.cost.once.branches += self.chance;
        let chance = self.chance;
        self.chance /= 2.0;
        let [then, otherwise] = sides.map(|side| self.value(side));
        self.chance = chance;
        Some(Value::unknown(then.or(otherwise)?.kind))
    }

    /// One walk finds the counter. Another counts the work, knowing which locals change.
    pub(super) fn repeat(&mut self, body: &Expr) {
        let mut rounds = None;
        if !mem::replace(&mut self.is_scouting, true) {
            let (frame, code) = (self.frame, self.code);
            rounds = self.round(body).0.rounds();
            (self.frame, self.code, self.is_scouting) = (frame, code, false);
        }
        let (facts, body) = self.round(body);
        (facts.changes.iter()).for_each(|change| self.change(change.0, None));
        self.code.has_loops |= !rounds.as_ref().is_some_and(Rounds::is_single);
        self.cost.add_loop(Loop {
            chance: self.chance,
            rounds,
            body,
        });
    }

    fn round(&mut self, body: &Expr) -> (LoopFacts, Cost) {
        let outside = mem::take(&mut self.cost);
        let chance = mem::replace(&mut self.chance, 1.0);
        self.loops.push(LoopFacts::inside(self.blocks.len()));
        self.value(body);
        let facts = self.loops.pop().expect("the loop is open");
        (facts.changes.iter()).for_each(|change| self.forget(change.0));
        self.chance = chance;
        (facts, mem::replace(&mut self.cost, outside))
    }
}
