//! The adaptors, which make one iterator of another.
//!
//! An adaptor that must see each item is a `for` over what it adapts, which hands its own items to
//! `emit`. So a whole chain becomes the nested loops that one would write by hand.

use std::rc::Rc;

use proc_macro2::{Span, TokenStream};
use syn::{Error, ExprMethodCall, Result};

use super::iterator::{Iter, Source, allow_skipping};
use super::term::Step;
use super::vocabulary::ADAPTORS;
use super::{Parser, Term};
use crate::names::{self, code};
use crate::tree::Node;

pub(super) const NO_COPY: &str =
    "a kernel cannot copy an iterator that is `mut`, or that has a `move` closure; make a new one";

const AFTER_THE_END: &str = "Rust may ask this iterator for an item after its end; put `skip` before `step_by`, or write a `for` loop";

impl Parser {
    /// What `IntoIterator` makes of a term.
    pub(super) fn iterator(
        &mut self,
        term: Term,
        span: Span,
        statements: &mut Vec<Node>,
    ) -> Result<Iter> {
        let source = match term {
            Term::Iterator(items) => return Ok(*items),
            Term::Range(range) => Source::Range(range.map(|end| self.steady(end, statements))),
            other => {
                let items = self.node(other)?;
                Source::Items(self.keep("items", items, statements))
            }
        };
        Ok(Iter::new(source, span))
    }

    /// Gives an iterator in a `let mut` the variables that `next` needs.
    pub(super) fn resumable(&mut self, whole: Iter, statements: &mut Vec<Node>) -> Result<Iter> {
        if whole.is_lent || !whole.is_indexed() {
            return Ok(whole);
        }
        let (span, mut state) = (whole.span, self.indexed(&whole, statements)?);
        let zero = self.number(0, span);
        state.any = self.keep_mutable("any", state.any, statements);
        let (front, whole) = (self.keep_mutable("front", zero, statements), whole.into());
        Ok(Iter::new(
            Source::Resumable {
                state,
                front,
                whole,
            },
            span,
        ))
    }

    pub(super) fn adaptor(
        &mut self,
        items: Iter,
        call: &ExprMethodCall,
        statements: &mut Vec<Node>,
    ) -> Result<Option<Iter>> {
        let span = call.method.span();
        let Some(&(name, _)) = ADAPTORS
            .iter()
            .find(|it| call.method == it.0 && call.args.len() == it.1)
        else {
            return Ok(None);
        };
        let arguments = self.settled_arguments(call, statements)?;
        self.adapt(items, name, arguments, span, statements)
            .map(Some)
    }

    pub(super) fn adapt(
        &mut self,
        items: Iter,
        name: &'static str,
        mut arguments: Vec<Term>,
        span: Span,
        statements: &mut Vec<Node>,
    ) -> Result<Iter> {
        match name {
            "rev" => return Ok(items.reversed(span)),
            "cloned" => return Ok(items.adapted("copied", arguments, span)),
            "clone" | "cycle" if items.has_state() => {
                return Err(Error::new(span, NO_COPY));
            }
            // std's `StepBy::nth` goes on after a first `None`, and these three may then give more.
            "skip" if items.has_after("step_by", "from_fn scan map_while") => {
                return Err(Error::new(span, AFTER_THE_END));
            }
            "peekable" => {
                items.parts().iter().for_each(allow_skipping);
                return Ok(items);
            }
            "clone" | "into_iter" | "fuse" => return Ok(items),
            "zip" | "chain" => {
                let other = self.iterator(arguments.remove(0), span, statements)?;
                arguments.push(Term::Iterator(other.into()));
            }
            "skip" | "take" | "step_by" => {
                let (fault, message) = (super::macros::fault_name(span), names::ZERO_STEP);
                let check =
                    (name == "step_by").then(|| code!(span => if count == 0 { #fault(#message) }));
                let template = code!(span => let count: usize = a; #check count);
                arguments =
                    vec![self.expand(template, &[("a", arguments.remove(0))], span, statements)?];
            }
            _ => {}
        }
        let skips = name == "zip" || (name == "take" && items.has("skip step_by"));
        let adapted = items.adapted(name, arguments, span);
        if skips {
            adapted.parts().iter().for_each(allow_skipping);
        }
        Ok(adapted)
    }

    /// Adds the loops of an adaptor that hands its items to `emit`.
    pub(super) fn push_items(
        &mut self,
        items: Iter,
        emit: Step,
        statements: &mut Vec<Node>,
    ) -> Result<()> {
        let (
            Source::Adapted {
                mut name,
                mut inner,
                arguments,
            },
            span,
        ) = (items.source, items.span)
        else {
            unreachable!("other iterators are counted")
        };
        let mut terms = vec![("emit", Term::Step(emit))];
        match (name, &mut inner, &arguments[..]) {
            ("zip", Some(pushed), [Term::Iterator(other)]) => {
                let mut other = other.clone();
                if !other.can_follow() && (pushed.can_follow() || !other.can_be_indexed()) {
                    std::mem::swap(pushed, &mut other);
                    name = "zip_second";
                }
                terms.extend(self.indexed(&other, statements)?.terms());
            }
            ("chain", ..) => {
                let slot = self.slot();
                terms.push((
                    "tie",
                    Term::Step(Rc::new(move |this, item, inside| {
                        Ok(this.tie(slot, item, span, inside))
                    })),
                ));
            }
            _ => {}
        }
        terms.extend(inner.map(|inner| ("it", Term::Iterator(inner))));
        terms.extend(["a", "b"].into_iter().zip(arguments));
        let done = self.expand(template(name, span), &terms, span, statements)?;
        statements.push(self.node(done)?);
        Ok(())
    }
}

fn template(name: &str, span: Span) -> TokenStream {
    let zipped = |pair| {
        code!(span => if any {
            let mut number = 0_usize;
            for own in it {
                emit(#pair);
                if number == last { break; }
                number += 1;
            }
        })
    };
    match name {
        "copied" => code!(span => for item in it { emit(*item); }),
        "map" => code!(span => for item in it { emit(a(item)); }),
        "inspect" => code!(span => for item in it { a(&item); emit(item); }),
        "filter" => code!(span => for item in it { if a(&item) { emit(item); } }),
        "filter_map" => {
            code!(span => for item in it { if let __skel::Some(value) = a(item) { emit(value); } })
        }
        "flat_map" => code!(span => for item in it { for part in a(item) { emit(part); } }),
        "flatten" => code!(span => for item in it { for part in item { emit(part); } }),
        "take_while" => code!(span => for item in it { if !a(&item) { break; } emit(item); }),
        "map_while" => {
            code!(span => for item in it { let __skel::Some(value) = a(item) else { break }; emit(value); })
        }
        "skip_while" => code!(span =>
            let mut skips = true;
            for item in it {
                skips = skips && a(&item);
                if !skips { emit(item); }
            }
        ),
        "scan" => code!(span =>
            let mut state = a;
            for item in it { let __skel::Some(value) = b(&mut state, item) else { break }; emit(value); }
        ),
        "enumerate" => {
            code!(span => let mut number = 0_usize; for item in it { emit((number, item)); number += 1; })
        }
        "skip" => {
            code!(span => let mut left = a; for item in it { if left > 0 { left -= 1; } else { emit(item); } })
        }
        "take" => code!(span => if a > 0 {
            let mut left = a;
            for item in it {
                emit(item);
                left -= 1;
                if left == 0 { break; }
            }
        }),
        "step_by" => code!(span =>
            let mut wait = 0_usize;
            for item in it { if wait > 0 { wait -= 1; } else { wait = a - 1; emit(item); } }
        ),
        "chain" => {
            code!(span => for item in it { emit(tie(item)); } for item in a { emit(tie(item)); })
        }
        "zip" => zipped(code!(span => (own, item(number)))),
        "zip_second" => zipped(code!(span => (item(number), own))),
        "successors" => {
            code!(span => let mut next = a; while let __skel::Some(item) = next { next = b(&item); emit(item); })
        }
        "split" => code!(span =>
            let (mut start, len) = (0_usize, a.skel_len());
            for end in 0..=len { if end == len || b(&a[end]) { emit(&a[start..end]); start = end + 1; } }
        ),
        "from_fn" => code!(span => while let __skel::Some(item) = a() { emit(item); }),
        _ => unreachable!("`{name}` is counted"),
    }
}
