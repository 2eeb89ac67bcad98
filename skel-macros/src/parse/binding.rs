//! Where patterns stand: in `let`, and in `match`, which is a chain of `if`s.

use syn::spanned::Spanned;
use syn::{Expr, Pat, PatIdent, Result, Type};

use super::pattern::{Case, is_rest};
use super::{Parser, Term, and, branch, or, refuse, sequence};
use crate::names::code;
use crate::tree::{Kind, Node, Role};

type Binder = fn(&mut Parser, &Pat, Term, &mut Vec<Node>) -> Result<()>;

/// The name, if that is all there is to a pattern.
pub(super) fn simple_name(pattern: &Pat) -> Option<&PatIdent> {
    match pattern {
        Pat::Ident(name) if name.by_ref.is_none() && name.subpat.is_none() => Some(name),
        Pat::Paren(inner) => simple_name(&inner.pat),
        _ => None,
    }
}

impl Parser {
    /// Binds a pattern that always matches.
    pub(super) fn bind(
        &mut self,
        pattern: &Pat,
        ty: Option<&Type>,
        value: Term,
        statements: &mut Vec<Node>,
    ) -> Result<()> {
        match (simple_name(pattern), ty, value) {
            (_, None, value) if self.template.is_some() => self.pass(pattern, value, statements),
            (Some(name), _, Term::Node(value)) => {
                let local = self.bind_name(name, Role::Let);
                statements.push(self.initialise(local, ty, value, false).at(name.span()));
                Ok(())
            }
            (_, Some(ty), value) => {
                let value = self.with_type(value, ty, statements)?;
                self.pass(pattern, value, statements)
            }
            (_, None, value) => self.take_apart(pattern, value, Self::bind_untyped, statements),
        }
    }

    fn bind_untyped(
        &mut self,
        pattern: &Pat,
        value: Term,
        statements: &mut Vec<Node>,
    ) -> Result<()> {
        self.bind(pattern, None, value, statements)
    }

    /// The same for a closure's parameter or in a template, where a name may stand for another's local.
    pub(super) fn pass(
        &mut self,
        pattern: &Pat,
        value: Term,
        statements: &mut Vec<Node>,
    ) -> Result<()> {
        match (simple_name(pattern), &value) {
            (Some(name), Term::Node(node)) if name.mutability.is_none() && self.is_steady(node) => {
                self.name(&name.ident, value);
                Ok(())
            }
            _ => self.take_apart(pattern, value, Self::pass, statements),
        }
    }

    /// `bind_part` binds each part of a tuple, which then need never be built.
    fn take_apart(
        &mut self,
        pattern: &Pat,
        value: Term,
        bind_part: Binder,
        statements: &mut Vec<Node>,
    ) -> Result<()> {
        match (simple_name(pattern), pattern, value) {
            (Some(name), _, value) => self.bind_term(name, value, statements),
            (_, Pat::Tuple(patterns), Term::Tuple(parts, _))
                if patterns.elems.len() == parts.len()
                    && !patterns.elems.iter().any(|it| matches!(it, Pat::Rest(_))) =>
            {
                (patterns.elems.iter().zip(parts))
                    .try_for_each(|(pattern, part)| bind_part(self, pattern, part, statements))
            }
            (_, _, value) => {
                let whole = self.scrutinee(value, statements);
                // The pattern may be what gives an array its length.
                if let (Pat::Slice(items), Some(typed)) = (pattern, self.typed(&whole))
                    && !items.elems.iter().any(is_rest)
                {
                    let (span, blanks) = (
                        pattern.span(),
                        items.elems.iter().map(|_| syn::Token![_](pattern.span())),
                    );
                    statements.push(
                        Kind::Proof(code!(span => let [#(#blanks),*] = #typed;), Vec::new())
                            .at(span),
                    );
                }
                let case = self.only_case(pattern, whole, false)?;
                self.bind_case(&case, statements)
            }
        }
    }

    fn bind_term(
        &mut self,
        name: &PatIdent,
        value: Term,
        statements: &mut Vec<Node>,
    ) -> Result<()> {
        let mutable = name.mutability.is_some();
        let term = match value {
            Term::Range(range) => self.keep_range(*range, mutable, statements),
            Term::Iterator(items) if mutable && self.template.is_none() => {
                Term::Iterator(self.resumable(*items, statements)?.into())
            }
            Term::Closure(ref closure) => {
                self.tie_calls(closure);
                value
            }
            Term::Node(_) | Term::Tuple(..) | Term::Ref(_) | Term::Maybe(..)
                if mutable || matches!(value, Term::Node(_)) =>
            {
                let value = self.node(value)?;
                let (local, reuse) = (
                    self.bind_name(name, Role::Let),
                    matches!(value.kind, Kind::Local(_)),
                );
                statements.push(self.initialise(local, None, value, reuse).at(name.span()));
                return Ok(());
            }
            other => self.settle(other, statements),
        };
        self.name(&name.ident, term);
        Ok(())
    }

    /// Settles a term, and gives it the type that the user wrote.
    pub(super) fn with_type(
        &mut self,
        value: Term,
        ty: &Type,
        statements: &mut Vec<Node>,
    ) -> Result<Term> {
        match value {
            Term::Node(value) => Ok(self.keep_as("whole", Some(ty), value, statements).into()),
            other => self.annotate(other, ty, statements),
        }
    }

    fn scrutinee(&mut self, value: Term, statements: &mut Vec<Node>) -> Term {
        match value {
            Term::Node(value) if !self.is_steady(&value) => {
                self.keep("whole", value, statements).into()
            }
            other => self.settle(other, statements),
        }
    }

    /// Binds a pattern that may fail. `guard` makes a statement that diverges if its test does not
    /// hold.
    pub(super) fn bind_or(
        &mut self,
        pattern: &Pat,
        value: Term,
        guard: impl FnOnce(Node) -> Node,
        statements: &mut Vec<Node>,
    ) -> Result<()> {
        let whole = self.scrutinee(value, statements);
        let case = self.only_case(pattern, whole, true)?;
        statements.push(guard(
            case.test
                .clone()
                .unwrap_or(Kind::Bool(true).at(pattern.span())),
        ));
        self.bind_case(&case, statements)
    }

    /// `let pattern;`
    pub(super) fn declare(
        &mut self,
        pattern: &Pat,
        ty: Option<&Type>,
        statements: &mut Vec<Node>,
    ) -> Result<()> {
        match (simple_name(pattern), pattern, ty) {
            (Some(name), ..) => {
                let (local, ty) = (self.bind_name(name, Role::Let), ty.cloned().map(Box::new));
                statements.push(
                    Kind::Declare {
                        local,
                        ty,
                        slot: self.slot(),
                    }
                    .at(name.span()),
                );
                Ok(())
            }
            (_, Pat::Tuple(parts), None) => parts
                .elems
                .iter()
                .try_for_each(|part| self.declare(part, None, statements)),
            (_, Pat::Tuple(parts), Some(Type::Tuple(types))) => parts
                .elems
                .iter()
                .zip(&types.elems)
                .try_for_each(|(part, ty)| self.declare(part, Some(ty), statements)),
            _ => refuse(
                pattern,
                "in a kernel, a `let` with no value takes a name or a tuple of names",
            ),
        }
    }

    pub(super) fn choice(&mut self, choice: &syn::ExprMatch) -> Result<Node> {
        let (span, mut statements) = (choice.span(), Vec::new());
        let value = self.term(&choice.expr, &mut statements)?;
        let whole = self.scrutinee(value, &mut statements);
        let mut arms = Vec::new();
        for arm in &choice.arms {
            for case in self.cases_of(&arm.pat, whole.clone(), true)? {
                let guard = arm
                    .guard
                    .as_ref()
                    .map(|guard| self.under(&case, &guard.1))
                    .transpose()?;
                arms.push((
                    case.test.iter().cloned().chain(guard).reduce(and),
                    self.under(&case, &arm.body)?,
                ));
            }
        }
        // rustc checks that the arms are exhaustive, so the last needs no test.
        let Some((_, last)) = arms.pop() else {
            return refuse(choice, "a `match` in a kernel needs an arm");
        };
        let chain = |rest, (test, body): (Option<Node>, Node)| {
            branch(test.unwrap_or(Kind::Bool(true).at(span)), body, rest)
        };
        statements.push(arms.into_iter().rev().fold(last, chain));
        Ok(sequence(statements, span))
    }

    /// `expr`, with a case's names bound.
    fn under(&mut self, case: &Case, expr: &Expr) -> Result<Node> {
        self.scoped(|this| {
            let mut statements = Vec::new();
            this.bind_case(case, &mut statements)?;
            statements.push(this.expression(expr)?);
            Ok(sequence(statements, expr.span()))
        })
    }

    fn bind_case(&mut self, case: &Case, statements: &mut Vec<Node>) -> Result<()> {
        (case.bindings.iter())
            .try_for_each(|(name, value)| self.bind_term(name, value.clone(), statements))
    }

    /// Outside a `match`, each name chooses its value among the alternatives.
    fn only_case(&mut self, pattern: &Pat, whole: Term, refutable: bool) -> Result<Case> {
        let mut cases = self.cases_of(pattern, whole, refutable)?;
        let mut all = cases.pop().expect("a pattern has a case");
        for case in cases.into_iter().rev() {
            let test = case.test.unwrap_or(Kind::Bool(true).at(pattern.span()));
            for (name, value) in &mut all.bindings {
                let Some(own) = case.bindings.iter().find(|own| own.0.ident == name.ident) else {
                    return refuse(name, "each alternative must bind this name");
                };
                *value = branch(
                    test.clone(),
                    self.node(own.1.clone())?,
                    self.node(value.clone())?,
                )
                .into();
            }
            all.test = all.test.map(|others| or(test, others));
        }
        Ok(all)
    }
}
