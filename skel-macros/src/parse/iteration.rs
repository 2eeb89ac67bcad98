//! `for` loops, as loops over a counter.
//!
//! The counter is declared inside the block that `break` leaves. Lanes that have
//! left never see it again, so it stays one scalar however the lanes diverge.

use std::rc::Rc;

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{Error, ExprForLoop, Result};

use super::iterator::{Iter, Source};
use super::range::Range;
use super::term::Step;
use super::{Parser, Term, block, require, sequence};
use crate::tree::{Kind, Label, Node, Operator, Role, Target};

impl Parser {
    pub(super) fn for_loop(&mut self, repeat: &ExprForLoop) -> Result<Node> {
        let (leave, span, mut statements) = (self.label(), repeat.expr.span(), Vec::new());
        let items = self.base(&repeat.expr, &mut statements)?;
        let (context, repeat) = (self.context(), repeat.clone());
        let body: Step = Rc::new(move |this, item, inside| {
            this.enter(context.clone(), |this| {
                this.bind(&repeat.pat, None, item, inside)?;
                this.loop_body(repeat.label.as_ref(), leave, &repeat.body)
                    .map(Term::Node)
            })
        });
        let items = match items {
            Term::Range(range) => Iter::new(Source::Range(*range), span),
            other => self.iterator(other, span, &mut statements)?,
        };
        self.drive(items, body, leave, &mut statements)?;
        statements.push(Node::unit(span));
        Ok(block(leave, sequence(statements, span)))
    }

    /// Adds the loops that run `body` for each item. They may end by leaving `leave`.
    fn drive(
        &mut self,
        items: Iter,
        body: Step,
        leave: Label,
        before: &mut Vec<Node>,
    ) -> Result<()> {
        let span = items.span;
        if let Source::Range(range) = items.source {
            return self.count_through(range, &body, leave, before);
        }
        if !items.is_counted() {
            return self.push_items(items, body, before);
        }
        let items = self.indexed(&items, before)?;
        before.push(require(items.any, leave));
        let zero = self.number(0, span);
        let counter = self.counter(zero, before);
        let round: Step = Rc::new(move |this, number, inside| {
            let item = (items.item)(this, number, inside)?;
            body(this, item, inside)
        });
        let test = self.method(counter.clone(), "skel_below", Some(items.last));
        before.push(self.counting(counter, [None, Some(require(test, leave))], &round, span)?);
        Ok(())
    }

    /// The counter has the range's own type.
    fn count_through(
        &mut self,
        range: Range,
        body: &Step,
        leave: Label,
        before: &mut Vec<Node>,
    ) -> Result<()> {
        let span = range.span;
        let counter = self.counter(start_of(&range)?, before);
        let mut tests = [None, None];
        if let Some(end) = range.end {
            let end = self.keep("end", end, before);
            let mut test = |name| {
                require(
                    self.operator(name, vec![counter.clone(), end.clone()], span),
                    leave,
                )
            };
            tests[usize::from(range.is_closed)] = Some(test("Lt"));
            before.extend(range.is_closed.then(|| test("Le")));
        }
        before.push(self.counting(counter, tests, body, span)?);
        Ok(())
    }

    fn counter(&mut self, start: Node, before: &mut Vec<Node>) -> Node {
        let counter = self.keep_mutable("counter", start, before);
        self.locals[counter.local()].role = Role::Counter;
        counter
    }

    /// A loop with a test before or after its body.
    fn counting(
        &mut self,
        counter: Node,
        [first, last]: [Option<Node>; 2],
        body: &Step,
        span: Span,
    ) -> Result<Node> {
        let mut inside = Vec::from_iter(first);
        self.loops += 1;
        let round = body(self, counter.clone().into(), &mut inside)?;
        self.loops -= 1;
        inside.push(self.node(round)?);
        inside.extend(last);
        let (one, operator) = (
            self.number(1, span),
            Operator::named("Add").expect("the operator exists"),
        );
        let one = Kind::Cast(one.into(), Target::Like(counter.local()), self.slot()).at(span);
        inside.push(self.value_first(operator, counter, one, None).at(span));
        Ok(Kind::Loop(sequence(inside, span).into()).at(span))
    }
}

pub(super) fn start_of(range: &Range) -> Result<Node> {
    match &range.start {
        Some(Node {
            kind: Kind::Literal(tokens, _),
            span,
        }) if tokens.to_string().starts_with('\'') => Err(Error::new(
            *span,
            "a kernel counts only through integers; write `b'a'..=b'z'`, and convert each with `as char`",
        )),
        Some(start) => Ok(start.clone()),
        None => Err(Error::new(
            range.span,
            "a range needs a start to be counted through",
        )),
    }
}
