//! Puts temporaries' values where they are used.

use std::collections::HashMap;
use std::mem::{replace, take};

use skel_runtime::ir::{Scalar, Type};

use super::uses::Uses;
use crate::tree::{
    CType, Expr, Function, Operator, Statement, Unary, Variable, VariableId, is_large,
};

/// An expression with more parts than this outgrows a line.
const MOST_PARTS: usize = 16;

struct Folder {
    variables: Vec<Variable>,
    uses: Vec<Uses>,
    /// The temporaries that only copy what never changes.
    copies: HashMap<VariableId, Expr>,
}

pub(super) fn fold(function: &mut Function) {
    let mut folder = Folder {
        uses: Uses::of(function),
        variables: function.variables.clone(),
        copies: HashMap::new(),
    };
    folder.forward_copies(&mut function.body);
    folder.uses = Uses::of(function);
    folder.fold_neighbours(&mut function.body);
}

impl Folder {
    /// Large temporaries stay, as a device's compiler would make copies of its own in their place.
    fn is_small_temporary(&self, variable: VariableId) -> bool {
        let Variable { name, ty, .. } = &self.variables[variable];
        name.is_none() && !matches!(ty, CType::Value(ty) if is_large(ty))
    }

    /// The temporary that a statement sets once and for all, and its value.
    fn definition<'s>(&self, statement: &'s Statement) -> Option<(VariableId, &'s Expr)> {
        let Statement::Assign(Expr::Variable(id), value) = statement else {
            return None;
        };
        (self.is_small_temporary(*id) && self.uses[*id].is_fixed()).then_some((*id, value))
    }

    fn never_changes(&self, value: &Expr) -> bool {
        match value {
            Expr::Integer(..) | Expr::Float(..) | Expr::Span(..) => true,
            Expr::Variable(variable) => self.uses[*variable].is_fixed(),
            Expr::Field(whole, _) => self.never_changes(whole),
            Expr::Item(parts) => {
                matches!(parts[1], Expr::Integer(..)) && self.never_changes(&parts[0])
            }
            _ => false,
        }
    }

    fn forward_copies(&mut self, block: &mut Vec<Statement>) {
        for mut statement in take(block) {
            for expression in statement.expressions() {
                substitute(expression, &|variable| self.copies.get(&variable));
            }
            (statement.blocks().into_iter()).for_each(|block| self.forward_copies(block));
            match self.definition(&statement) {
                Some((copy, value)) if self.never_changes(value) => {
                    self.copies.insert(copy, value.clone());
                }
                _ => block.push(statement),
            }
        }
    }

    /// A value moves only into the next statement, so nothing can change in between.
    fn fold_neighbours(&mut self, block: &mut Vec<Statement>) {
        for mut statement in take(block) {
            (statement.blocks().into_iter()).for_each(|block| self.fold_neighbours(block));
            self.choose_by_expression(&mut statement);
            while let Some((temporary, value)) = block.last().and_then(|it| self.definition(it))
                && self.uses[temporary].reads == 1
                && absorb(&mut statement, temporary, value)
            {
                block.pop();
            }
            if !self.assign_in_arms(block.last_mut(), &statement) {
                block.push(statement);
            }
        }
    }

    /// If `copy` only moves on what the arms of `branch` end in setting, they do so themselves.
    fn assign_in_arms(&mut self, branch: Option<&mut Statement>, copy: &Statement) -> bool {
        let (Some(branch), &Statement::Assign(Expr::Variable(to), Expr::Variable(from))) =
            (branch, copy)
        else {
            return false;
        };
        let (mut places, uses) = (last_assigned(branch), self.uses[from]);
        places.retain(|place| **place == Expr::Variable(from));
        let is_only_moved = uses.reads == 1 && uses.writes == places.len() && !uses.is_mutable;
        if !is_only_moved || places.is_empty() || !self.is_small_temporary(from) {
            return false;
        }
        self.uses[to].writes += places.len() - 1;
        (places.into_iter()).for_each(|place| *place = Expr::Variable(to));
        true
    }

    /// An `if` whose arms each set one scalar becomes `?:`, `&&` or `||`.
    fn choose_by_expression(&mut self, statement: &mut Statement) {
        let Statement::If(condition, then, otherwise) = statement else {
            return;
        };
        if let ([Statement::Assign(to, a)], [Statement::Assign(same, b)]) =
            (&mut then[..], &mut otherwise[..])
            && to == same
            && let Expr::Variable(variable) = *to
            && let CType::Value(Type::Scalar(_)) = self.variables[variable].ty
            && !is_call(a)
            && !is_call(b)
            && parts(a) + parts(b) < MOST_PARTS
        {
            let value = match [condition, a, b].map(|part| replace(part, Expr::Empty)) {
                [first, second, Expr::Integer(Scalar::Bool, 0)] => {
                    first.binary(Operator::And, second)
                }
                [first, Expr::Integer(Scalar::Bool, 1), second] => {
                    first.binary(Operator::Or, second)
                }
                [condition, a, b] => condition.select(a, b),
            };
            self.uses[variable].writes -= 1;
            *statement = Statement::Assign(Expr::Variable(variable), value);
        }
    }
}

/// The places that are assigned last, on the paths through a statement that end so.
fn last_assigned(statement: &mut Statement) -> Vec<&mut Expr> {
    match statement {
        Statement::Assign(place, _) => vec![place],
        Statement::If(_, then, otherwise) => {
            let ends = [then.last_mut(), otherwise.last_mut()];
            ends.into_iter().flatten().flat_map(last_assigned).collect()
        }
        _ => Vec::new(),
    }
}

/// Puts `value` in the place of a temporary, if the statement reads that and may do so.
fn absorb(statement: &mut Statement, temporary: VariableId, value: &Expr) -> bool {
    let read = Expr::Variable(temporary);
    // C does not order a call's effects against the rest of an expression.
    if let Statement::Assign(Expr::Variable(_), whole)
    | Statement::If(whole, ..)
    | Statement::Return(whole) = statement
        && *whole == read
    {
        *whole = value.clone();
        return true;
    }
    for expression in statement.expressions() {
        if any(expression, |part| *part == read) && !is_call(value) {
            let mut folded = expression.clone();
            substitute(&mut folded, &|it| (it == temporary).then_some(value));
            if parts(&mut folded) <= MOST_PARTS && !any(&mut folded, invites_contraction) {
                *expression = folded;
                return true;
            }
        }
    }
    false
}

fn substitute<'a>(expression: &mut Expr, value_of: &impl Fn(VariableId) -> Option<&'a Expr>) {
    expression.walk(&mut |part| {
        *part = match replace(part, Expr::Empty) {
            Expr::Variable(id) => value_of(id).cloned().unwrap_or(Expr::Variable(id)),
            // These may now cancel out.
            Expr::Convert { from, to, value } => value.convert(from, to),
            Expr::Unary(operator, value) => value.unary(operator),
            other => other,
        };
    });
}

/// C may fuse a product and a sum within one expression. Contraction is turned off, but the bits
/// should not hang on each driver's heeding that.
fn invites_contraction(expression: &Expr) -> bool {
    fn is_product(term: &Expr) -> bool {
        match term {
            Expr::Unary(Unary::Neg, term) => is_product(term),
            term => matches!(term, Expr::Binary(Operator::FloatMul, _)),
        }
    }
    matches!(expression, Expr::Binary(Operator::Add | Operator::Sub, terms) if terms.iter().any(is_product))
}

/// A call is always a whole expression.
fn is_call(value: &Expr) -> bool {
    matches!(value, Expr::Call(..))
}

fn any(expression: &mut Expr, test: impl Fn(&Expr) -> bool) -> bool {
    let mut found = false;
    expression.walk(&mut |part| found |= test(part));
    found
}

fn parts(expression: &mut Expr) -> usize {
    let mut parts = 0;
    expression.walk(&mut |_| parts += 1);
    parts
}
