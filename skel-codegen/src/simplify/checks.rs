//! Drops the checks that cannot fail, such as those of a window's offsets within a known radius.
//!
//! A device's compiler would find many of them too. But a program with no check left needs no slot
//! for a fault, so the host need not read one, and the block's barriers carry no vote.

use std::mem::take;

use super::ranges::Ranges;
use crate::tree::{Expr, Function, Label, Statement, Unary};

/// Each loop is walked twice, so those within more loops than this are not narrowed.
const DEEPEST: usize = 4;

/// The ranges at the targets of the jumps so far. `None` stands for a point that is not reached.
#[derive(Default)]
struct Jumps<'a> {
    labels: Vec<(Label, Option<Ranges<'a>>)>,
    breaks: Option<Ranges<'a>>,
    continues: Option<Ranges<'a>>,
    depth: usize,
    /// Whether the ranges are final, so that checks may go.
    drops: bool,
}

pub(super) fn drop_needless(function: &mut Function) {
    let mut types = Vec::from_iter(function.variables.iter().map(|it| Some(it.ty)));
    let mut has_checks = false;
    Statement::walk(&mut function.body, &mut |statement| {
        has_checks |= matches!(statement, Statement::Check { .. });
        let mut borrowed = |part: &mut Expr| {
            if let Expr::Unary(Unary::Address, place) = part {
                place.root().inspect(|&variable| types[variable] = None);
            }
        };
        (statement.expressions().into_iter()).for_each(|it| it.walk(&mut borrowed));
    });
    if has_checks {
        let mut jumps = Jumps {
            drops: true,
            ..Jumps::default()
        };
        jumps.block(&mut function.body, Some(Ranges::new(&types)));
    }
}

impl<'a> Jumps<'a> {
    /// Gives the ranges at the block's end.
    fn block(
        &mut self,
        block: &mut Vec<Statement>,
        mut now: Option<Ranges<'a>>,
    ) -> Option<Ranges<'a>> {
        for mut statement in take(block) {
            if let (Statement::Check { condition, .. }, Some(ranges), true) =
                (&statement, &now, self.drops)
                && ranges.clone().given(condition, true).is_none()
            {
                continue;
            }
            now = self.statement(&mut statement, now);
            block.push(statement);
        }
        now
    }

    fn statement(
        &mut self,
        statement: &mut Statement,
        mut now: Option<Ranges<'a>>,
    ) -> Option<Ranges<'a>> {
        match statement {
            Statement::Assign(place, value) => now.as_mut()?.assign(place, value),
            Statement::Call(_) => {}
            Statement::Check { condition, .. } => return now?.given(condition, false),
            Statement::If(condition, then, otherwise) => {
                let arm = |holds| now.clone()?.given(condition, holds);
                return Ranges::join(
                    self.block(then, arm(true)),
                    self.block(otherwise, arm(false)),
                );
            }
            Statement::Loop { body, .. } => return self.repeat(body, now?),
            // Its body only fills an array.
            Statement::For(..) => {}
            Statement::Break => self.breaks = Ranges::join(self.breaks.take(), now.take()),
            Statement::Continue => self.continues = Ranges::join(self.continues.take(), now.take()),
            Statement::Goto(label) => self.labels.push((*label, now.take())),
            Statement::Label(label) => {
                let jumps = self.labels.extract_if(.., |jump| jump.0 == *label);
                return jumps.fold(now, |now, jump| Ranges::join(now, jump.1));
            }
            Statement::Return(_) => return None,
        }
        now
    }

    /// What a loop assigns is first taken to be anything, which one round then narrows.
    fn repeat(&mut self, body: &mut Vec<Statement>, entry: Ranges<'a>) -> Option<Ranges<'a>> {
        let mut start = entry.clone();
        Statement::walk(body, &mut |statement| {
            if let Statement::Assign(place, _) = statement {
                start.forget(place);
            }
        });
        let mut inner = Self {
            depth: self.depth + 1,
            ..Self::default()
        };
        let mut start = Some(start);
        if self.depth < DEEPEST {
            let end = inner.block(body, start);
            start = Ranges::join(Ranges::join(Some(entry), end), inner.continues.take());
            (inner.labels, inner.breaks) = (Vec::new(), None);
        }
        inner.drops = self.drops;
        inner.block(body, start);
        self.labels.append(&mut inner.labels);
        inner.breaks
    }
}
