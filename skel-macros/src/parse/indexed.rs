//! Iterators whose items follow from their numbers. They can be reversed, zipped and stepped through.

use std::rc::Rc;

use proc_macro2::{Span, TokenStream};
use syn::{Error, Result};

use super::iteration::start_of;
use super::iterator::{Iter, Source};
use super::range::Range;
use super::term::Step;
use super::{Parser, Term};
use crate::names::code;
use crate::tree::{Kind, Node, Target};

/// Items numbered from 0 to `last`, or none if `any` is false. Their count could overflow.
#[derive(Clone)]
pub(super) struct Indexed {
    pub(super) any: Node,
    pub(super) last: Node,
    pub(super) item: Step,
}

impl Indexed {
    /// The names by which templates know it.
    pub(super) fn terms(&self) -> Vec<(&'static str, Term)> {
        let (any, last) = (self.any.clone().into(), self.last.clone().into());
        vec![
            ("any", any),
            ("last", last),
            ("item", Term::Step(self.item.clone())),
        ]
    }
}

/// How the adaptors after an iterator ask for its items.
#[derive(Clone, Copy, Default)]
struct Pull {
    is_back: bool,
    /// Whether they drop some on the way to those that they give.
    drops: bool,
}

impl Pull {
    /// How an adaptor that is asked in this way asks what it adapts.
    fn through(self, adaptor: &str) -> Self {
        let drops = match adaptor {
            "map" => false,
            "step_by" => true,
            "skip" => self.drops || !self.is_back,
            "take" | "zip" => self.drops || self.is_back,
            _ => self.drops,
        };
        let is_back = self.is_back != (adaptor == "rev");
        Self { is_back, drops }
    }
}

/// A step that expands a template, in which its argument is `number`.
fn step(template: TokenStream, terms: Vec<(&'static str, Term)>, span: Span) -> Step {
    Rc::new(move |this, number, inside| {
        let number = match number {
            Term::Node(
                counter @ Node {
                    kind: Kind::Local(_),
                    ..
                },
            ) => counter.into(),
            other => this.settle(other, inside),
        };
        let terms = [&terms[..], &[("number", number)]].concat();
        this.expand(template.clone(), &terms, span, inside)
    })
}

impl Parser {
    pub(super) fn indexed(&mut self, items: &Iter, before: &mut Vec<Node>) -> Result<Indexed> {
        self.pulled(items, Pull::default(), before)
    }

    fn pulled(&mut self, items: &Iter, pull: Pull, before: &mut Vec<Node>) -> Result<Indexed> {
        let span = items.span;
        let (name, mut terms) = match &items.source {
            Source::Range(range) => return self.indexed_range(range, before),
            Source::Items(items) => return Ok(self.indexed_items(items.clone(), before)),
            Source::Resumable { state, front, .. } => (
                "resumed",
                [state.terms(), vec![("a", front.clone().into())]].concat(),
            ),
            Source::Adapted {
                name,
                inner,
                arguments,
            } => {
                let mut terms =
                    Vec::from_iter(["a", "b"].into_iter().zip(arguments.iter().cloned()));
                if let Some(inner) = inner {
                    terms.extend(self.pulled(inner, pull.through(name), before)?.terms());
                }
                (*name, terms)
            }
        };
        match (name, &terms[..]) {
            ("map", [(_, closure), ..]) => super::iterator::allow_skipping(closure),
            ("zip", [(_, Term::Iterator(other)), ..]) => {
                let other = self.pulled(other, pull.through(name), before)?.terms();
                terms.extend(
                    ["other_any", "other_last", "other"]
                        .into_iter()
                        .zip(other.into_iter().map(|it| it.1)),
                );
            }
            _ => {}
        }
        let Some([bounds, item]) = templates(name, span) else {
            let message = format!(
                "a kernel cannot reverse, cycle or measure what `{name}` gives, nor zip two such iterators; write a `for` loop"
            );
            return Err(Error::new(span, message));
        };
        let Term::Tuple(bounds, _) = self.expand(bounds, &terms, span, before)? else {
            unreachable!("the bounds are a pair")
        };
        let mut bounds = bounds
            .into_iter()
            .map(|bound| self.node(bound).map(|it| self.steady(it, before)));
        let mut next = || bounds.next().expect("the bounds are a pair");
        let (any, last) = (next()?, next()?);
        let item = match name {
            "map" if pull.drops => self.catching_up(terms, pull.is_back, span, before),
            // At their end these compute items that no number reaches.
            "skip" | "step_by" if !pull.is_back && items.has("map") => {
                let message = format!(
                    "Rust runs the closure of `map` for the items that `{name}` drops, and here a kernel cannot; put `{name}` before `map`"
                );
                Rc::new(move |_: &mut Self, _, _: &mut _| Err(Error::new(span, &message)))
            }
            _ => step(item, terms, span),
        };
        Ok(Indexed { any, last, item })
    }

    /// The item of a `map` that runs its closure for the dropped items too, as that may fault.
    fn catching_up(
        &mut self,
        mut terms: Vec<(&'static str, Term)>,
        is_back: bool,
        span: Span,
        before: &mut Vec<Node>,
    ) -> Step {
        if let Term::Closure(closure) = terms[0].1.clone().target() {
            self.tie_calls(&closure);
        }
        let zero = self.number(0, span);
        terms.push(("done", self.keep_mutable("done", zero, before).into()));
        let from = is_back.then(|| code!(span => last -));
        let template = code!(span =>
            while done < #from number { let _ = a(item(#from done)); done += 1; }
            done = done.saturating_add(1);
            a(item(number))
        );
        step(template, terms, span)
    }

    fn indexed_range(&mut self, range: &Range, before: &mut Vec<Node>) -> Result<Indexed> {
        let (span, start) = (range.span, start_of(range)?);
        let first = start.clone();
        let item: Step = Rc::new(move |this, number, _| {
            let (wide, number) = (this.widen(first.clone()), this.node(number)?);
            let sum = this.method(wide, "wrapping_add", Some(number));
            Ok(
                Kind::Cast(sum.into(), Target::Like(first.local()), this.slot())
                    .at(span)
                    .into(),
            )
        });
        let Some(end) = range.end.clone() else {
            let last = self.number(usize::MAX, span);
            return Ok(Indexed {
                any: Kind::Bool(true).at(span),
                last: self.keep("last", last, before),
                item,
            });
        };
        let any = self.operator(
            if range.is_closed { "Le" } else { "Lt" },
            vec![start.clone(), end.clone()],
            span,
        );
        let any = self.keep("any", any, before);
        let (start, end) = (self.widen(start), self.widen(end));
        let mut last = self.method(end, "wrapping_sub", Some(start));
        if !range.is_closed {
            let one = self.number(1, span);
            last = self.method(last, "wrapping_sub", Some(one));
        }
        Ok(Indexed {
            any,
            last: self.keep("last", last, before),
            item,
        })
    }

    /// An integer, sign-extended to a `usize`.
    fn widen(&mut self, value: Node) -> Node {
        let span = value.span;
        Kind::Cast(value.into(), Target::Usize, self.slot()).at(span)
    }

    /// The items of the array or the slice in a local.
    fn indexed_items(&mut self, items: Node, before: &mut Vec<Node>) -> Indexed {
        let span = items.span;
        let (len, zero, one) = (
            self.method(items.clone(), "skel_len", None),
            self.number(0, span),
            self.number(1, span),
        );
        let len = self.keep("len", len, before);
        let (any, last) = (
            self.method(zero, "skel_below", Some(len.clone())),
            self.method(len, "wrapping_sub", Some(one)),
        );
        let item: Step = Rc::new(move |this, number, _| {
            let place = Kind::Index(items.clone().into(), this.node(number)?.into(), None).at(span);
            Ok(Kind::Part(items.local(), place.into()).at(span).into())
        });
        Indexed {
            any,
            last: self.keep("last", last, before),
            item,
        }
    }
}

/// How an adaptor changes `any` and `last`, and its item. A source has only its arguments.
fn templates(name: &str, span: Span) -> Option<[TokenStream; 2]> {
    let (same, mutable) = (
        code!(span => (any, last)),
        name.ends_with("_mut").then(|| code!(span => mut)),
    );
    Some(match name.trim_end_matches("_mut") {
        "copied" => [same, code!(span => *item(number))],
        "map" => [same, code!(span => a(item(number)))],
        "rev" => [same, code!(span => item(last - number))],
        "enumerate" => [same, code!(span => (number, item(number)))],
        "zip" => [
            code!(span => (any && other_any, last.min(other_last))),
            code!(span => (item(number), other(number))),
        ],
        "skip" | "resumed" => [
            code!(span => (any && a <= last, last.wrapping_sub(a))),
            code!(span => item(a + number)),
        ],
        "take" => [
            code!(span => (any && a > 0, last.min(a.wrapping_sub(1)))),
            code!(span => item(number)),
        ],
        "step_by" => [
            code!(span => (any, last / a)),
            code!(span => item(a * number)),
        ],
        "cycle" => [
            code!(span => (any, literal!(usize::MAX))),
            code!(span => item(number % last.saturating_add(1))),
        ],
        "once" => [code!(span => (true, 0_usize)), code!(span => a)],
        "repeat" => [
            code!(span => (true, literal!(usize::MAX))),
            code!(span => a),
        ],
        "windows" => [
            code!(span => (b <= a.skel_len(), a.skel_len().wrapping_sub(b))),
            code!(span => &a[number..number + b]),
        ],
        "chunks" => [
            code!(span => (a.skel_len() > 0, a.skel_len().wrapping_sub(1) / b)),
            code!(span => let start = number * b; &#mutable a[start..start + b.min(a.skel_len() - start)]),
        ],
        "chunks_exact" => [
            code!(span => (b <= a.skel_len(), (a.skel_len() / b).wrapping_sub(1))),
            code!(span => let start = number * b; &#mutable a[start..start + b]),
        ],
        _ => return None,
    })
}
