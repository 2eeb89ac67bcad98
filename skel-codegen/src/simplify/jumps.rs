//! Turns `goto` into `break`, `continue` or nothing where that means the same.

use std::mem::take;

use crate::tree::{Label, Statement, Unary};

/// The labels that control can get to without a `goto`.
#[derive(Clone, Copy, Default)]
struct Exits<'a> {
    by_ending: &'a [Label],
    by_break: &'a [Label],
    by_continue: &'a [Label],
}

pub(super) fn structure(body: &mut Vec<Statement>) {
    drop_unused_labels(body);
    replace_jumps(body, Exits::default());
    drop_unused_labels(body);
    flatten(body);
}

/// The labels that `statements` start with, and whether they are all.
fn labels<'a>(statements: impl Iterator<Item = &'a Statement>) -> (Vec<Label>, bool) {
    let mut labels = Vec::new();
    for statement in statements {
        match statement {
            Statement::Label(label) => labels.push(*label),
            _ => return (labels, false),
        }
    }
    (labels, true)
}

fn replace_jumps(block: &mut Vec<Statement>, exits: Exits<'_>) {
    for at in (0..block.len()).rev() {
        let (mut next, is_last) = labels(block[at + 1..].iter());
        if is_last {
            next.extend(exits.by_ending);
        }
        match &mut block[at] {
            Statement::Goto(label) if next.contains(label) => _ = block.remove(at),
            Statement::Goto(label) if exits.by_break.contains(label) => {
                block[at] = Statement::Break;
            }
            Statement::Goto(label) if exits.by_continue.contains(label) => {
                block[at] = Statement::Continue;
            }
            Statement::If(_, then, otherwise) => {
                let by_ending = &next;
                replace_jumps(then, Exits { by_ending, ..exits });
                replace_jumps(otherwise, Exits { by_ending, ..exits });
            }
            Statement::Loop { body, .. } => {
                let inner = Exits {
                    by_ending: &[],
                    by_break: &next,
                    by_continue: &labels(body.iter().rev()).0,
                };
                replace_jumps(body, inner);
            }
            _ => {}
        }
    }
}

fn drop_unused_labels(body: &mut Vec<Statement>) {
    fn keep(block: &mut Vec<Statement>, used: &[Label]) {
        block.retain(|it| !matches!(it, Statement::Label(label) if !used.contains(label)));
        let inner = block.iter_mut().flat_map(Statement::blocks);
        inner.for_each(|block| keep(block, used));
    }
    let mut used = vec![Label::Faulted];
    Statement::walk(body, &mut |statement| {
        if let Statement::Goto(label) = statement {
            used.push(*label);
        }
    });
    keep(body, &used);
}

fn ends_in_jump(block: &[Statement]) -> bool {
    use Statement::{Break, Continue, Goto};
    matches!(block.last(), Some(Break | Continue | Goto(_)))
}

/// Where one arm of an `if` jumps away, the other follows the `if`.
fn flatten(block: &mut Vec<Statement>) {
    for mut statement in take(block) {
        statement.blocks().into_iter().for_each(flatten);
        let Statement::If(mut condition, mut then, mut otherwise) = statement else {
            block.push(statement);
            continue;
        };
        if then.is_empty() || (ends_in_jump(&otherwise) && !ends_in_jump(&then)) {
            (condition, then, otherwise) = (condition.unary(Unary::Not), otherwise, then);
        }
        let following = match ends_in_jump(&then) {
            true => take(&mut otherwise),
            false => Vec::new(),
        };
        block.push(Statement::If(condition, then, otherwise));
        block.extend(following);
    }
}
