//! The methods that end an iterator.

use proc_macro2::TokenStream;
use syn::{ExprMethodCall, Result};

use super::iterator::{Iter, Source};
use super::vocabulary::BORROWING_TERMINALS;
use super::{ALLOCATES, Parser, Term, refuse};
use crate::names::{self, code};
use crate::tree::Node;

impl Parser {
    pub(super) fn iterator_method(
        &mut self,
        items: Iter,
        call: &ExprMethodCall,
        statements: &mut Vec<Node>,
    ) -> Result<Term> {
        let (span, name) = (call.method.span(), call.method.to_string());
        if let Some(adapted) = self.adaptor(items.clone(), call, statements)? {
            return Ok(Term::Iterator(adapted.into()));
        }
        match (name.as_str(), &items.source) {
            ("next", Source::Resumable { state, front, .. }) => {
                let template = code!(span =>
                    let holds = any;
                    let mut found;
                    if holds {
                        found = item(front);
                        any = front < last;
                        front = front.wrapping_add(1);
                    }
                    maybe!(holds, found)
                );
                let terms = [state.terms(), vec![("front", front.clone().into())]].concat();
                return self.expand(template, &terms, span, statements);
            }
            ("peek", Source::Resumable { state, front, .. }) => {
                let template = code!(span => let holds = any; let mut found; if holds { found = item(front); } maybe!(holds, &found));
                let terms = [state.terms(), vec![("front", front.clone().into())]].concat();
                return self.expand(template, &terms, span, statements);
            }
            ("len" | "count", _) if name == "len" || items.is_indexed() => {
                let terms = self.indexed(&items, statements)?.terms();
                return self.expand(
                    code!(span => if any { last + 1 } else { 0 }),
                    &terms,
                    span,
                    statements,
                );
            }
            ("remainder", _) => {
                if let Some(remainder) = self.remainder(&items, statements)? {
                    return Ok(remainder);
                }
            }
            ("by_ref", _) => {
                return self.spend(&call.receiver).map(|()| items.lent());
            }
            _ => {}
        }
        let Some(template) = template(call, items.is_indexed()) else {
            return match name.as_str() {
                "collect" | "unzip" | "partition" => refuse(
                    &call.method,
                    format!("{ALLOCATES}, as `std::array::from_fn` makes"),
                ),
                _ => refuse(
                    &call.method,
                    "a kernel does not know this method of iterators; write a `for` loop",
                ),
            };
        };
        if names::among(BORROWING_TERMINALS, &call.method) {
            self.spend(&call.receiver)?;
        }
        let arguments = self.settled_arguments(call, statements)?;
        self.expand_method(
            template,
            Term::Iterator(items.into()),
            arguments,
            span,
            statements,
        )
    }

    /// `remainder()` of what `chunks_exact` gives, however far that has run.
    pub(super) fn remainder(
        &mut self,
        items: &Iter,
        statements: &mut Vec<Node>,
    ) -> Result<Option<Term>> {
        let span = items.span;
        match &items.source {
            Source::Resumable { whole, .. } => self.remainder(whole, statements),
            Source::Adapted {
                name: "chunks_exact",
                arguments,
                ..
            } => {
                let terms = Vec::from_iter(["a", "b"].into_iter().zip(arguments.clone()));
                self.expand(
                    code!(span => &a[a.skel_len() / b * b..]),
                    &terms,
                    span,
                    statements,
                )
                .map(Some)
            }
            _ => Ok(None),
        }
    }
}

fn template(call: &ExprMethodCall, is_indexed: bool) -> Option<TokenStream> {
    let (span, name) = (call.method.span(), call.method.to_string());
    let total = |empty, infer, operator| {
        let ty = call.turbofish.iter().map(|list| &list.args);
        code!(span =>
            let mut total #(: #ty)* = literal!(__skel::#empty());
            for item in it {
                let term = owned!(item);
                proof!(same_type, total, term);
                proof!(#infer, total, item);
                total = total #operator term;
            }
            total
        )
    };
    // `round` sets `found` and `seen`. Lanes set and test a `u32` more quickly than a `bool`.
    let search = |round| {
        code!(span =>
            let mut seen = 0_u32;
            let mut found;
            for item in it { #round }
            let holds = seen != 0;
            maybe!(holds, found)
        )
    };
    let best_by = |beats| {
        search(code!(span =>
            proof!(same_type, found, item);
            if seen == 0 || #beats { found = item; }
            seen = 1;
        ))
    };
    let best_by_key = |key, beats| {
        let search = search(code!(span =>
            let key = owned!(#key);
            proof!(is_ordered, key);
            if seen == 0 || #beats { best = key; found = item; }
            seen = 1;
        ));
        code!(span => let mut best; #search)
    };
    let position = |pairs| {
        code!(span =>
            let mut found = !0_usize;
            for (number, item) in #pairs { if f(item) { found = number; break; } }
            let holds = found != !0_usize;
            maybe!(holds, found)
        )
    };
    let (is_less, is_no_less) = (
        code!(span => key.skel_below(best)),
        code!(span => !key.skel_below(best)),
    );
    Some(match (name.as_str(), call.args.len()) {
        ("for_each", 1) => code!(span => for item in it { f(item); }),
        ("sum", 0) => total(
            code!(span => empty_sum),
            code!(span => adds),
            code!(span => +),
        ),
        ("product", 0) => total(
            code!(span => empty_product),
            code!(span => multiplies),
            code!(span => *),
        ),
        ("count", 0) => code!(span => let mut count = 0_usize; for _ in it { count += 1; } count),
        ("fold", 2) => {
            code!(span => let mut total = a; for item in it { total = f(total, item); } total)
        }
        ("try_fold", 2) => code!(span => 'fold: {
            let mut total = a;
            let mut like;
            for item in it {
                let step = f(total, item);
                proof!(same_type, like, step);
                let __skel::Some(value) = step.skel_option() else { break 'fold step };
                total = value;
            }
            like.skel_success(total)
        }),
        ("rfold", 2) => code!(span => it.rev().fold(a, f)),
        ("reduce", 1) => search(
            code!(span => if seen == 0 { found = item; } else { found = f(found, item); } seen = 1;),
        ),
        ("any", 1) => {
            code!(span => 'any: { for item in it { if f(item) { break 'any true; } } false })
        }
        ("all", 1) => {
            code!(span => 'all: { for item in it { if !f(item) { break 'all false; } } true })
        }
        ("next", 0) => search(code!(span => found = item; seen = 1; break;)),
        ("next_back", 0) => code!(span => it.rev().next()),
        ("nth", 1) => code!(span => it.skip(a).next()),
        ("last", 0) if is_indexed => code!(span => it.rev().next()),
        ("last", 0) => search(code!(span => found = item; seen = 1;)),
        ("find", 1) => code!(span => it.filter(f).next()),
        ("rfind", 1) => code!(span => it.rev().filter(f).next()),
        ("find_map", 1) => code!(span => it.filter_map(f).next()),
        ("position", 1) => position(code!(span => it.enumerate())),
        ("rposition", 1) => position(code!(span => it.enumerate().rev())),
        ("min", 0) => best_by_key(code!(span => item), is_less),
        ("max", 0) => best_by_key(code!(span => item), is_no_less),
        ("min_by_key", 1) => best_by_key(code!(span => f(&item)), is_less),
        ("max_by_key", 1) => best_by_key(code!(span => f(&item)), is_no_less),
        ("min_by", 1) => best_by(code!(span => f(&found, &item).skel_is(__skel::Greater))),
        ("max_by", 1) => best_by(code!(span => !f(&found, &item).skel_is(__skel::Greater))),
        _ => return None,
    })
}
