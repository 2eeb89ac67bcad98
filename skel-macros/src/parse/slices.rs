//! The methods of slices that take a closure, or that give an iterator, a slice or a `&mut`.

use proc_macro2::{Span, TokenStream};
use syn::{Expr, ExprMethodCall, Result};

use super::iterator::{Iter, Source};
use super::macros::fault_name;
use super::vocabulary::RUNS;
use super::{Parser, Term, bare};
use crate::names::{self, code};
use crate::tree::{Kind, Node};

/// Those that change the slice, and whose names do not end in `_mut`.
const CHANGING: &str = "copy_within fill_with sort_by sort_unstable_by sort_by_key sort_unstable_by_key \
    select_nth_unstable select_nth_unstable_by";

enum Expansion {
    Items,
    Runs(&'static str),
    Split,
    Template(TokenStream),
}

impl Parser {
    pub(super) fn is_slice_method(&self, call: &ExprMethodCall) -> bool {
        self.expansion(call).is_some()
    }

    pub(super) fn slice_method(
        &mut self,
        receiver: Node,
        call: &ExprMethodCall,
        statements: &mut Vec<Node>,
    ) -> Result<Term> {
        let (span, name) = (call.method.span(), call.method.to_string());
        let mutable = name.contains("_mut") || names::among(CHANGING, &call.method);
        if mutable {
            self.check_writable(&receiver)?;
        }
        // An array has methods of these two names itself, which no other can hide.
        let is_proved = self.template.is_none() && !name.starts_with("as_");
        let (place, method) = (
            Kind::Slice(receiver.into(), None, None).at(span).into(),
            is_proved.then(|| (call.method.clone(), call.args.len())),
        );
        let items = self.keep(
            "items",
            Kind::Borrow {
                mutable,
                place,
                method,
            }
            .at(span),
            statements,
        );
        let mut arguments = self.settled_arguments(call, statements)?;
        let mut terms = vec![("it", Term::Node(items.clone()))];
        if let Some(Term::Range(range)) = arguments.first().cloned() {
            let [start, end] = self.bounds(*range);
            let (start, end) = (
                start.unwrap_or_else(|| self.number(0, span)),
                end.unwrap_or_else(|| self.method(items.clone(), "skel_len", None)),
            );
            terms.extend([
                ("start", self.keep("start", start, statements).into()),
                ("end", self.keep("end", end, statements).into()),
            ]);
        }
        let iterator = match self.expansion(call).expect("it is a slice's method") {
            Expansion::Items => Iter::new(Source::Items(items), span),
            Expansion::Split => {
                Iter::made_by("split", vec![items.into(), arguments.remove(0)], span)
            }
            Expansion::Runs(name) => {
                let fault = fault_name(span);
                let check = code!(span => let len: usize = a; if len == 0 { #fault("windows or chunks of length zero") } len);
                let len = self.expand(check, &[("a", arguments.remove(0))], span, statements)?;
                Iter::made_by(name, vec![items.into(), len], span)
            }
            Expansion::Template(template) => {
                terms.extend(arguments.last().cloned().map(|last| ("f", last)));
                terms.extend(["a", "b"].into_iter().zip(arguments));
                return self.expand(template, &terms, span, statements);
            }
        };
        Ok(Term::Iterator(iterator.into()))
    }

    fn expansion(&self, call: &ExprMethodCall) -> Option<Expansion> {
        let (span, name, count) = (call.method.span(), call.method.to_string(), call.args.len());
        if call.args.last().is_some_and(|last| self.is_closure(last)) {
            if name == "split" {
                return Some(Expansion::Split);
            }
            return with_closure(&name, count, span).map(Expansion::Template);
        }
        if let Some(name) = RUNS.split(' ').find(|run| *run == name && count == 1) {
            return Some(Expansion::Runs(name));
        }
        let has_range = call.args.first().is_some_and(|first| self.is_range(first));
        let m = name.contains("_mut").then(|| code!(span => mut));
        let (any, last) = (
            code!(span => let any = it.skel_len() > 0;),
            code!(span => let last = it.skel_len().wrapping_sub(1);),
        );
        Some(Expansion::Template(
            match (name.replace("_mut", "").as_str(), count, m.is_some()) {
                ("iter", 0, _) => return Some(Expansion::Items),
                ("as_slice", 0, _) => code!(span => it),
                ("get", 1, _) if has_range => {
                    code!(span => let fits = start <= end && end <= it.skel_len(); maybe!(fits, &#m it[start..end]))
                }
                ("get", 1, true) => {
                    code!(span => let at: usize = a; let fits = at < it.skel_len(); maybe!(fits, &mut it[at]))
                }
                ("first", 0, true) => code!(span => #any maybe!(any, &mut it[0])),
                ("last", 0, true) => code!(span => #any #last maybe!(any, &mut it[last])),
                ("split_at", 1, _) => code!(span => (&#m it[..a], &#m it[a..])),
                ("split_at_checked", 1, _) => {
                    code!(span => let at: usize = a; let fits = at <= it.skel_len(); maybe!(fits, (&#m it[..at], &#m it[at..])))
                }
                ("split_first", 0, _) => code!(span => #any maybe!(any, (&#m it[0], &#m it[1..]))),
                ("split_last", 0, _) => {
                    code!(span => #any #last maybe!(any, (&#m it[last], &#m it[..last])))
                }
                ("select_nth_unstable", 1, false) => {
                    code!(span => it.sort_unstable(); let item = &mut it[a]; (&mut it[..a], item, &mut it[a + 1..]))
                }
                ("copy_within", 2, false) if has_range => code!(span =>
                    let (to, count): (usize, usize) = (b, it[start..end].skel_len());
                    it[to..to.saturating_add(count)].skel_len();
                    for step in 0..count {
                        let offset = if to <= start { step } else { count - 1 - step };
                        it[to + offset] = it[start + offset];
                    }
                ),
                _ => return None,
            },
        ))
    }

    /// Whether `expr` is a range, its name, or a clone of that.
    pub(super) fn is_range(&self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::Range(_) => true,
            Expr::MethodCall(call) => call.method == "clone" && self.is_range(&call.receiver),
            name => self
                .binding(name)
                .is_some_and(|bound| matches!(bound.term, Term::Range(_))),
        }
    }
}

/// Scalar code takes the same steps, in `skel_kernel::kernel::methods::slice::sorting`.
fn with_closure(name: &str, count: usize, span: Span) -> Option<TokenStream> {
    let sort = |is_less| {
        code!(span => for end in 1..it.skel_len() {
            for at in (0..end).rev() {
                let (later, earlier) = (&it[at + 1], &it[at]);
                if !#is_less { break; }
                it.swap(at, at + 1);
            }
        })
    };
    let by = sort(code!(span => f(later, earlier).skel_is(__skel::Less)));
    let key = |item| code!(span => { let key = owned!(f(#item)); proof!(is_ordered, key); key });
    let (later, earlier, item) = (
        key(code!(span => later)),
        key(code!(span => earlier)),
        key(code!(span => item)),
    );
    Some(match (name, count) {
        ("fill_with", 1) => code!(span => for at in 0..it.skel_len() { it[at] = f(); }),
        ("sort_by" | "sort_unstable_by", 1) => by,
        ("sort_by_key" | "sort_unstable_by_key", 1) => {
            sort(code!(span => (#later).skel_below(#earlier)))
        }
        ("select_nth_unstable_by", 2) => {
            code!(span => #by let item = &mut it[a]; (&mut it[..a], item, &mut it[a + 1..]))
        }
        ("is_sorted_by", 1) => code!(span => (1..it.skel_len()).all(|at| f(&it[at - 1], &it[at]))),
        ("partition_point", 1) => code!(span =>
            let (mut start, mut len) = (0_usize, it.skel_len());
            while len > 0 {
                let half = len / 2;
                if f(&it[start + half]) { start += len - half; }
                len = half;
            }
            start
        ),
        ("binary_search_by", 1) => code!(span =>
            let end = it.partition_point(|item| !f(item).skel_is(__skel::Greater));
            if end > 0 && f(&it[end - 1]).skel_is(__skel::Equal) { __skel::Ok(end - 1) } else { __skel::Err(end) }
        ),
        ("binary_search_by_key", 2) => {
            code!(span => it.binary_search_by(|item| (#item).skel_cmp(owned!(a))))
        }
        _ => return None,
    })
}
