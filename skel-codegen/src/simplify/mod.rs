//! Makes a function fit to read, without changing what it computes.
//!
//! `lower` gives each operation a temporary and spells all control flow with `goto`, which is
//! easy to get right. A device's compiler would do as well with that, but a reader would not.

mod checks;
mod jumps;
mod ranges;
mod temporaries;
mod uses;

use crate::tree::{Expr, Function, Label, Name, Statement};

pub(crate) fn simplify(function: &mut Function) {
    jumps::structure(&mut function.body);
    temporaries::fold(function);
    checks::drop_needless(function);
    drop_needless_exit(function);
}

/// A function that cannot fault needs no way out for one.
fn drop_needless_exit(function: &mut Function) {
    let exit = |it: &Statement| matches!(it, Statement::Label(Label::Faulted));
    let (at, mut faults) = (function.body.iter().position(exit), false);
    Statement::walk(&mut function.body, &mut |it| {
        faults |= matches!(
            it,
            Statement::Check { .. } | Statement::Goto(Label::Faulted)
        );
        // A callee's fault needs no jump where the function ends anyway.
        for expr in it.expressions() {
            expr.walk(&mut |part| faults |= matches!(part, Expr::Fault));
        }
    });
    if let Some(at) = at.filter(|_| !faults) {
        function.body.truncate(at);
        function.takes_fault = matches!(function.name, Name::Template(_));
    }
}
