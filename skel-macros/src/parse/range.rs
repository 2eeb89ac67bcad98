//! Ranges as values.

use proc_macro2::{Ident, Span};
use syn::spanned::Spanned;
use syn::{ExprMethodCall, ExprRange, RangeLimits, Result};

use super::{Parser, Term};
use crate::names::code;
use crate::tree::{Kind, Node};

#[derive(Clone)]
pub(super) struct Range {
    pub(super) start: Option<Node>,
    pub(super) end: Option<Node>,
    pub(super) is_closed: bool,
    pub(super) span: Span,
}

impl Range {
    pub(super) fn map(self, mut change: impl FnMut(Node) -> Node) -> Self {
        Self {
            start: self.start.map(&mut change),
            end: self.end.map(change),
            ..self
        }
    }

    pub(super) fn end_named(&self, name: &Ident) -> Option<Node> {
        match name.to_string().as_str() {
            "start" => self.start.clone(),
            "end" => self.end.clone(),
            _ => None,
        }
    }
}

impl Parser {
    pub(super) fn range(&mut self, range: &ExprRange) -> Result<Term> {
        let [start, end] = [&range.start, &range.end]
            .map(|end| end.as_ref().map(|end| self.expression(end)).transpose());
        Ok(Term::Range(Box::new(Range {
            start: start?,
            end: end?,
            is_closed: matches!(range.limits, RangeLimits::Closed(_)),
            span: range.span(),
        })))
    }

    /// Gives a range that gets a name ends of its own, and both one type.
    pub(super) fn keep_range(
        &mut self,
        range: Range,
        mutable: bool,
        statements: &mut Vec<Node>,
    ) -> Term {
        let span = range.span;
        let range = Term::Range(Box::new(range.map(|end| match mutable {
            true => self.keep_mutable("end", end, statements),
            false => self.steady(end, statements),
        })));
        let typed = self.typed(&range);
        statements.push(Kind::Proof(code!(span => let _ = #typed;), Vec::new()).at(span));
        range
    }

    /// The bounds of the slice that a range takes. They are `usize`s, and the end is excluded.
    pub(super) fn bounds(&mut self, range: Range) -> [Option<Node>; 2] {
        let Range {
            start,
            mut end,
            is_closed,
            span,
        } = range.map(|end| self.position(end));
        if is_closed {
            let one = self.number(1, span);
            end = end.map(|last| self.method(last, "saturating_add", Some(one)));
        }
        [start, end]
    }

    /// A method that a range has and an iterator has not.
    pub(super) fn range_method(
        &mut self,
        range: &Range,
        call: &ExprMethodCall,
        statements: &mut Vec<Node>,
    ) -> Result<Option<Term>> {
        let (span, name, mut it) = (
            call.method.span(),
            call.method.to_string(),
            Term::Range(range.clone().into()),
        );
        let before = if range.is_closed {
            code!(span => <=)
        } else {
            code!(span => <)
        };
        let is_named = self.binding(&call.receiver).is_some();
        let template = match (name.as_str(), call.args.len(), &range.start, &range.end) {
            ("clone", 0, ..) => code!(span => it),
            ("start", 0, ..) => code!(span => &it.start),
            ("end", 0, ..) => code!(span => &it.end),
            ("is_empty", 0, ..) => code!(span => !(it.start #before it.end)),
            ("contains", 1, Some(_), None) => code!(span => it.start <= *a),
            ("contains", 1, None, _) => code!(span => *a #before it.end),
            ("contains", 1, ..) => {
                code!(span => let value = *a; it.start <= value && value #before it.end)
            }
            ("next", 0, _, Some(_)) if is_named && !range.is_closed => code!(span =>
                let (holds, item) = (it.start < it.end, it.start);
                if holds { it.start += 1; }
                maybe!(holds, item)
            ),
            _ => return Ok(None),
        };
        if name != "next" {
            it = self.keep_range(range.clone(), false, statements);
        }
        let arguments = self.settled_arguments(call, statements)?;
        self.expand_method(template, it, arguments, span, statements)
            .map(Some)
    }
}
