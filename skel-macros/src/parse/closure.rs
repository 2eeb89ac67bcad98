//! Closures inside a kernel. Each call is replaced by the closure's body.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use proc_macro2::Span;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Error, Expr, ExprClosure, Pat, Result, ReturnType};

use super::scope::mentions;
use super::template::Context;
use super::{Exit, ExitKind, Parser, Term, after, bare, block, refuse, sequence};
use crate::names::{self, code};
use crate::tree::{Kind, Node, Role, Slot};

#[derive(Clone)]
pub(super) struct Closure {
    syntax: ExprClosure,
    context: Context,
    /// Where its scope has the closure's own copies of mutable variables, as `move` makes them.
    state: Vec<usize>,
    /// The slots of its parameters and its result. All calls of a named closure have the same types.
    ties: OnceCell<Vec<Slot>>,
    is_called: Rc<Cell<bool>>,
    /// Whether std leaves it open for which items the closure is called.
    pub(super) may_be_skipped: Cell<bool>,
}

const SKIPPED: &str = "Rust leaves it open for which items this closure runs, so in a kernel it cannot change \
    a variable; do that in the body of a `for`";

impl Closure {
    pub(super) fn span(&self) -> Span {
        self.syntax.or1_token.span
    }

    pub(super) fn parameters(&self) -> usize {
        self.syntax.inputs.len()
    }

    pub(super) fn has_state(&self) -> bool {
        !self.state.is_empty()
    }
}

impl Parser {
    pub(super) fn closure(
        &mut self,
        syntax: &ExprClosure,
        statements: &mut Vec<Node>,
    ) -> Result<Term> {
        if syntax.asyncness.is_some() {
            return refuse(syntax, "a kernel cannot wait; write a plain closure");
        }
        let is_copied = |&at: &usize| {
            let bound = &self.scope[at];
            let is_mutable = match &bound.term {
                Term::Node(node) => !self.is_steady(node),
                Term::Range(range) => range
                    .start
                    .iter()
                    .chain(&range.end)
                    .any(|end| !self.is_steady(end)),
                other => other.has_state(),
            };
            syntax.capture.is_some()
                && is_mutable
                && self.scope[at + 1..]
                    .iter()
                    .all(|later| later.name != bound.name)
                && mentions(syntax.body.to_token_stream(), &bound.name) > 0
        };
        let closure = Closure {
            syntax: syntax.clone(),
            context: self.context(),
            state: (0..self.scope.len()).filter(is_copied).collect(),
            ties: OnceCell::new(),
            is_called: Rc::default(),
            may_be_skipped: Cell::new(false),
        };
        self.closures
            .push((closure.span(), closure.is_called.clone()));
        Ok(self.copy_closure(closure.into(), statements))
    }

    fn copy_closure(&mut self, closure: Rc<Closure>, statements: &mut Vec<Node>) -> Term {
        let mut copy = Rc::unwrap_or_clone(closure);
        for &at in &copy.state {
            let bound = &mut copy.context.scope[at];
            bound.term = match bound.term.clone() {
                Term::Node(variable) => self
                    .keep_mutable(&bound.name.to_string(), variable, statements)
                    .into(),
                Term::Range(range) => self.keep_range(*range, true, statements),
                other => self.copy_closures(other, statements),
            };
        }
        Term::Closure(copy.into())
    }

    /// Gives each closure in a term its own copy of its state.
    pub(super) fn copy_closures(&mut self, term: Term, statements: &mut Vec<Node>) -> Term {
        match term {
            Term::Closure(closure) => self.copy_closure(closure, statements),
            Term::Tuple(parts, span) => {
                let parts = parts
                    .into_iter()
                    .map(|part| self.copy_closures(part, statements));
                Term::Tuple(parts.collect(), span)
            }
            other => other,
        }
    }

    /// Binds a function's parameter that is a closure to a closure that calls it.
    pub(super) fn closure_parameter(&mut self, name: &syn::PatIdent, role: Role) -> Result<()> {
        let (span, local) = (
            name.ident.span(),
            self.local(&name.ident.to_string(), name.mutability.is_some(), role),
        );
        let count = if let Role::Closure(count) = role {
            count
        } else {
            0
        };
        let parameters =
            Vec::from_iter((0..count).map(|number| names::numbered("x", number, span)));
        let template = code!(span => |#(#parameters),*| apply!(it, #(#parameters),*));
        let closure = self.expand_method(
            template,
            Kind::Local(local).at(span).into(),
            Vec::new(),
            span,
            &mut Vec::new(),
        )?;
        self.closures.pop();
        self.name(&name.ident, closure);
        Ok(())
    }

    /// The arguments of a function or a method that is not expanded.
    pub(super) fn arguments<'a>(
        &mut self,
        exprs: impl IntoIterator<Item = &'a Expr>,
    ) -> Result<Vec<Node>> {
        let argument = |expr| match self.is_closure(expr) {
            true => self.closure_argument(expr),
            false => self.expression(expr),
        };
        exprs.into_iter().map(argument).collect()
    }

    fn closure_argument(&mut self, expr: &Expr) -> Result<Node> {
        let (span, mut copies, mut statements) = (expr.span(), Vec::new(), Vec::new());
        let (Term::Closure(closure), true) =
            (self.term(expr, &mut copies)?.target(), copies.is_empty())
        else {
            return refuse(
                expr,
                "a kernel cannot give a function its own copy of a mutable variable; drop the `move`, or pass `&mut` and the closure's name",
            );
        };
        let parameters = Vec::from_iter(
            (0..closure.parameters())
                .map(|_| (self.local("argument", false, Role::Let), self.slot())),
        );
        let arguments = parameters
            .iter()
            .map(|it| Kind::Local(it.0).at(span).into())
            .collect();
        self.loops += 1;
        let result = self.apply(Term::Closure(closure), arguments, span, &mut statements)?;
        self.loops -= 1;
        let body = after(statements, self.node(result)?);
        Ok(Kind::Closure(parameters, body.into(), self.slot()).at(span))
    }

    /// Prepares a closure that gets a name for several calls.
    pub(super) fn tie_calls<'a>(&mut self, closure: &'a Closure) -> &'a [Slot] {
        closure
            .ties
            .get_or_init(|| (0..=closure.parameters()).map(|_| self.slot()).collect())
    }

    /// Whether `expr` is a closure, its name, or a reference to either.
    pub(super) fn is_closure(&self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::Closure(_) => true,
            Expr::Reference(reference) => self.is_closure(&reference.expr),
            name => (self.binding(name))
                .is_some_and(|bound| matches!(bound.term.clone().target(), Term::Closure(_))),
        }
    }

    pub(super) fn apply(
        &mut self,
        callee: Term,
        mut arguments: Vec<Term>,
        span: Span,
        statements: &mut Vec<Node>,
    ) -> Result<Term> {
        let closure = match callee.target() {
            Term::Step(step) => return step(self, arguments.remove(0), statements),
            Term::Closure(closure) if closure.parameters() == arguments.len() => closure,
            Term::Closure(closure) => {
                let message = format!("this closure must have {} parameter(s)", arguments.len());
                return Err(Error::new(closure.span(), message));
            }
            _ => {
                return Err(Error::new(
                    span,
                    "a kernel cannot call this value; write a closure, or call a function by its name",
                ));
            }
        };
        closure.is_called.set(true);
        // What computes the arguments is no part of the closure.
        if closure.may_be_skipped.get() {
            arguments = self.settle_all(arguments, statements);
        }
        let (first_local, leave, mut context) =
            (self.locals.len(), self.label(), closure.context.clone());
        context.exits = vec![Exit {
            name: None,
            leave,
            kind: ExitKind::Function,
        }];
        let mut own = Vec::new();
        let outer = self.skippable;
        self.skippable = closure
            .may_be_skipped
            .get()
            .then_some(first_local)
            .or(outer);
        let mut result = self.enter(context, |this| this.inline(&closure, arguments, &mut own))?;
        self.skippable = outer;

        if closure.may_be_skipped.get() {
            result = self.settle(result, &mut own);
            let writes = self.writes(&sequence(own.clone(), span));
            if writes.first().is_some_and(|&local| local < first_local) {
                return Err(Error::new(closure.span(), SKIPPED));
            }
        }
        let returns =
            |node: &Node| node.any(|node| matches!(node.kind, Kind::Break(to, _) if to == leave));
        let is_apart = !matches!(result, Term::Node(_));
        if is_apart {
            result = self.settle(result, &mut own);
        }
        if own.iter().any(returns) || matches!(&result, Term::Node(node) if returns(node)) {
            result = block(leave, after(own, self.node(result)?)).into();
        } else {
            statements.extend(own);
        }
        if let ReturnType::Type(_, ty) = &closure.syntax.output {
            let value = self.node(result)?;
            result = self.keep_as("result", Some(ty), value, statements).into();
        }
        Ok(match closure.ties.get().and_then(|ties| ties.last()) {
            Some(&slot) => self.tie(slot, result, span, statements),
            None => result,
        })
    }

    fn inline(
        &mut self,
        closure: &Closure,
        arguments: Vec<Term>,
        statements: &mut Vec<Node>,
    ) -> Result<Term> {
        for (number, (parameter, mut argument)) in
            closure.syntax.inputs.iter().zip(arguments).enumerate()
        {
            let pattern = match parameter {
                Pat::Type(typed) => {
                    argument = self.with_type(argument, &typed.ty, statements)?;
                    &*typed.pat
                }
                pattern => pattern,
            };
            if let Some(ties) = closure.ties.get() {
                argument = self.tie(ties[number], argument, closure.span(), statements);
            }
            self.pass(pattern, argument, statements)?;
        }
        match bare(&closure.syntax.body) {
            Expr::Block(body) if body.label.is_none() => self.open_block(&body.block, statements),
            body => self.term(body, statements),
        }
    }
}
