//! Where patterns stand: in `let`, and in `match`, which is a chain of `if`s.

use syn::spanned::Spanned;
use syn::{Expr, Pat, PatIdent, Result, Type};

use super::pattern::Case;
use super::{Parser, and, branch, refuse, sequence};
use crate::tree::{Kind, Node, Role};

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
        value: Node,
        statements: &mut Vec<Node>,
    ) -> Result<()> {
        if let Some(name) = simple_name(pattern) {
            let local = self.bind_name(name, Role::Let);
            statements.push(self.initialise(local, ty, value, false).at(name.span()));
            return Ok(());
        }
        // Never building the tuple lets it hold references.
        if let (
            Pat::Tuple(parts),
            None,
            Kind::Record {
                path: None, fields, ..
            },
        ) = (pattern, ty, &value.kind)
            && parts.elems.len() == fields.len()
            && !parts.elems.iter().any(|part| matches!(part, Pat::Rest(_)))
        {
            return parts
                .elems
                .iter()
                .zip(fields)
                .try_for_each(|(part, field)| self.bind(part, None, field.1.clone(), statements));
        }
        let whole = self.keep_as("whole", ty, value, statements);
        let case = self.only_case(pattern, whole, false)?;
        self.bind_case(&case, statements);
        Ok(())
    }

    /// Binds a pattern that may fail. `guard` makes a statement that diverges if its test does not
    /// hold.
    pub(super) fn bind_or(
        &mut self,
        pattern: &Pat,
        value: Node,
        guard: impl FnOnce(Node) -> Node,
        statements: &mut Vec<Node>,
    ) -> Result<()> {
        let whole = self.keep("whole", value, statements);
        let case = self.only_case(pattern, whole, true)?;
        statements.push(guard(
            case.test
                .clone()
                .unwrap_or(Kind::Bool(true).at(pattern.span())),
        ));
        self.bind_case(&case, statements);
        Ok(())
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
        let (value, span, mut statements) =
            (self.expression(&choice.expr)?, choice.span(), Vec::new());
        let whole = self.keep("whole", value, &mut statements);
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
            this.bind_case(case, &mut statements);
            statements.push(this.expression(expr)?);
            Ok(sequence(statements, expr.span()))
        })
    }

    fn bind_case(&mut self, case: &Case, statements: &mut Vec<Node>) {
        for (name, value) in &case.bindings {
            let (local, reuse) = (
                self.bind_name(name, Role::Let),
                matches!(value.kind, Kind::Local(_)),
            );
            statements.push(
                self.initialise(local, None, value.clone(), reuse)
                    .at(name.span()),
            );
        }
    }

    fn only_case(&mut self, pattern: &Pat, whole: Node, refutable: bool) -> Result<Case> {
        match &self.cases_of(pattern, whole, refutable)?[..] {
            [case] => Ok(case.clone()),
            _ => refuse(
                pattern,
                "in a kernel, alternatives that bind names need a `match`",
            ),
        }
    }
}
