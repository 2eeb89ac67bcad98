//! How a function uses each of its variables.

use crate::tree::{Expr, Function, Statement, Unary};

#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    pub(super) reads: usize,
    /// The assignments to the whole. A parameter starts with one.
    pub(super) writes: usize,
    /// Whether it can change otherwise: in part, or through a pointer.
    pub(super) is_mutable: bool,
}

impl Uses {
    pub(super) fn of(function: &mut Function) -> Vec<Self> {
        let mut all = vec![Self::default(); function.variables.len()];
        (function.parameters.iter()).for_each(|&parameter| all[parameter].writes = 1);
        Statement::walk(&mut function.body, &mut |statement| {
            let mut is_whole = false;
            match statement {
                Statement::Assign(Expr::Variable(whole), _) => {
                    all[*whole].writes += 1;
                    is_whole = true;
                }
                Statement::Assign(part, _) => change(&mut all, part),
                Statement::For(counter, ..) => all[*counter].is_mutable = true,
                _ => {}
            }
            for expression in statement.expressions().into_iter().skip(is_whole.into()) {
                expression.walk(&mut |expression| match expression {
                    Expr::Variable(variable) => all[*variable].reads += 1,
                    Expr::Unary(Unary::Address, place) | Expr::Items(place) => {
                        change(&mut all, place);
                    }
                    _ => {}
                });
            }
        });
        all
    }

    /// Whether each read follows its one assignment, and gets that value.
    pub(super) fn is_fixed(self) -> bool {
        self.writes == 1 && !self.is_mutable
    }
}

fn change(all: &mut [Uses], place: &Expr) {
    if let Some(variable) = place.root() {
        all[variable].is_mutable = true;
    }
}
