//! Calls of methods: which of them the parser expands, and the others.

use quote::ToTokens;
use syn::{ExprMethodCall, Result};

use super::captures::PASS;
use super::{ALLOCATES, Parser, Term, capture_number, conversion, refuse};
use crate::names;
use crate::tree::{Kind, Node};

/// Methods whose result's type follows from its use.
const INFERRED: &str = "into try_into first_chunk last_chunk skel_failure";

impl Parser {
    pub(super) fn method_call(
        &mut self,
        call: &ExprMethodCall,
        statements: &mut Vec<Node>,
    ) -> Result<Term> {
        let span = call.method.span();
        if let Some((path, argument)) = conversion::unwrapped(call) {
            return self.unwrapped(call, path, argument).map(Term::Node);
        }
        if let (true, Some(owner)) = (call.method == PASS, capture_number(&call.receiver)) {
            return Ok(Kind::Lent(owner, self.expression(&call.args[0])?.into())
                .at(span)
                .into());
        }
        if names::among("to_vec to_string to_owned", &call.method) {
            return refuse(&call.method, ALLOCATES);
        }
        if let (true, Some(Term::Iterator(items))) = (
            call.method == "remainder",
            self.binding(&call.receiver).map(|it| it.term.clone()),
        ) && let Some(remainder) = self.remainder(&items, statements)?
        {
            return Ok(remainder);
        }

        // What comes before an expanded receiver may hold what its result refers to.
        let mut own = Vec::new();
        let receiver = self.term(&call.receiver, &mut own)?.target();
        let is_ordinary =
            !self.is_combinator(call) && !self.is_slice_method(call) && call.method != "into_iter";
        let receiver = match receiver {
            Term::Node(node) if is_ordinary => {
                return self.ordinary(super::after(own, node), call).map(Term::Node);
            }
            other => other,
        };
        statements.extend(own);
        let expanded = match &receiver {
            Term::Range(range) => self.range_method(range, call, statements)?,
            Term::Maybe(holds, value) => self.maybe_method(holds, value, call, statements)?,
            _ => None,
        };
        match (expanded, receiver) {
            (Some(term), _) => Ok(term),
            (_, items)
                if matches!(items, Term::Range(_) | Term::Iterator(_))
                    || call.method == "into_iter" =>
            {
                let items = self.iterator(items, span, statements)?;
                self.iterator_method(items, call, statements)
            }
            (_, receiver) if self.is_combinator(call) => {
                self.combinator(receiver, call, statements)
            }
            (_, Term::Node(items)) => self.slice_method(items, call, statements),
            (_, receiver) => {
                let receiver = self.node(receiver)?;
                self.ordinary(receiver, call).map(Term::Node)
            }
        }
    }

    /// A call of a method that has a twin.
    fn ordinary(&mut self, receiver: Node, call: &ExprMethodCall) -> Result<Node> {
        let (name, span) = (call.method.clone(), call.method.span());
        let is_outside = |local| {
            self.skippable
                .is_some_and(|first_local| local < first_local)
        };
        let node = Kind::Method {
            name,
            only_reads: matches!(receiver.root().kind, Kind::Local(local) if is_outside(local)),
            written: self.template.is_none(),
            generics: call.turbofish.to_token_stream(),
            callee: self.slot(),
            receiver: receiver.into(),
            arguments: self.arguments(&call.args)?,
        };
        Ok(match names::among(INFERRED, &call.method) {
            true => Kind::Seen(self.slot(), node.at(span).into()).at(span),
            false => node.at(span),
        })
    }
}
