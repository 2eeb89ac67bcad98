//! `for` loops, as loops over a counter.
//!
//! The counter is declared inside the block that `break` leaves. Lanes that have
//! left never see it again, so it stays one scalar however the lanes diverge.

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{Expr, ExprForLoop, ExprRange, RangeLimits, Result};

use super::{Parser, and, bare, block, branch, refuse, require, sequence};
use crate::tree::{Kind, Node, Operator, Target};

/// Items numbered from 0 to `last`, or none if `any` is false. Their count could overflow.
struct Iterator {
    any: Node,
    last: Node,
    item: Item,
}

/// How an item follows from its number.
enum Item {
    Number,
    /// This integer plus the item's number.
    After(Node),
    /// An item of this array or slice.
    Of(Node),
    Copied(Box<Item>),
    Pair(Box<Item>, Box<Item>),
    /// The item whose number is an operator applied to this value and the number.
    Renumbered(Box<Item>, &'static str, Node),
}

/// Whether `expr` is one of std's iterators. On anything else, an adaptor's name is a user's
/// method.
fn is_iterator(expr: &Expr) -> bool {
    let Expr::MethodCall(call) = bare(expr) else {
        return matches!(bare(expr), Expr::Range(_));
    };
    match (call.method.to_string().as_str(), call.args.len()) {
        ("iter" | "iter_mut" | "into_iter", 0) => true,
        ("copied" | "cloned" | "rev" | "enumerate", 0)
        | ("zip" | "step_by" | "skip" | "take", 1) => is_iterator(&call.receiver),
        _ => false,
    }
}

impl Parser {
    pub(super) fn for_loop(&mut self, repeat: &ExprForLoop) -> Result<Node> {
        let (leave, span) = (self.label(), repeat.expr.span());
        let (mut before, mut inside) = (Vec::new(), Vec::new());
        let (counter, item, last) = match bare(&repeat.expr) {
            Expr::Range(ExprRange {
                start: Some(start),
                end: Some(end),
                limits: RangeLimits::HalfOpen(_),
                ..
            }) => {
                let (start, end) = (self.expression(start)?, self.expression(end)?);
                let (counter, end) = (
                    self.keep("counter", start, &mut before),
                    self.keep("end", end, &mut before),
                );
                inside.push(require(
                    self.operator("Lt", vec![counter.clone(), end], span),
                    leave,
                ));
                (counter.clone(), counter, None)
            }
            other => {
                let Iterator { any, last, item } = self.iterator(other, &mut before)?;
                before.push(require(any, leave));
                let zero = self.number(0, span);
                let counter = self.keep("counter", zero, &mut before);
                (
                    counter.clone(),
                    self.item(&item, counter, &mut inside),
                    Some(last),
                )
            }
        };
        self.bind(&repeat.pat, None, item, &mut inside)?;
        inside.push(self.loop_body(repeat.label.as_ref(), leave, &repeat.body)?);
        if let Some(last) = last {
            inside.push(require(
                self.operator("Lt", vec![counter.clone(), last], span),
                leave,
            ));
        }
        let (one, operator) = (
            self.number(1, span),
            Operator::named("Add").expect("the operator exists"),
        );
        let one = Kind::Cast(one.into(), Target::Like(counter.local()), self.slot()).at(span);
        inside.push(self.value_first(operator, counter, one, None).at(span));
        before.push(Kind::Loop(sequence(inside, span).into()).at(span));
        Ok(block(leave, sequence(before, span)))
    }

    fn wrapping(&mut self, method: &str, a: Node, b: Node, statements: &mut Vec<Node>) -> Node {
        let value = self.method(a, method, Some(b));
        self.keep("number", value, statements)
    }

    /// An integer, sign-extended to a `usize`.
    fn widen(&mut self, value: Node) -> Node {
        let span = value.span;
        Kind::Cast(value.into(), Target::Usize, self.slot()).at(span)
    }

    fn iterator(&mut self, expr: &Expr, before: &mut Vec<Node>) -> Result<Iterator> {
        let span = expr.span();
        let call = match bare(expr) {
            Expr::Range(range) => return self.range(range, before),
            Expr::MethodCall(call) => call,
            other => return self.expression(other).map(|items| self.over(items, before)),
        };
        let name = call.method.to_string();
        let Iterator { any, last, item } = match (name.as_str(), call.args.len()) {
            ("iter" | "iter_mut", 0) => {
                let (mutable, items) = (name == "iter_mut", self.expression(&call.receiver)?);
                if mutable {
                    self.check_writable(&items)?;
                }
                let place = Kind::Slice(items.into(), None, None).at(span).into();
                let method = Some(call.method.clone());
                return Ok(self.over(
                    Kind::Borrow {
                        mutable,
                        place,
                        method,
                    }
                    .at(span),
                    before,
                ));
            }
            _ if is_iterator(expr) => self.iterator(&call.receiver, before)?,
            (
                "map" | "filter" | "chain" | "chunks" | "chunks_exact" | "windows" | "flat_map"
                | "cycle",
                _,
            ) => {
                let message = "a kernel's `for` knows `rev`, `step_by`, `skip`, `take`, `enumerate`, `zip` and `copied`; do this in the loop's body";
                return refuse(&call.method, message);
            }
            _ => return self.expression(expr).map(|items| self.over(items, before)),
        };
        let item = Box::new(item);
        Ok(match name.as_str() {
            "into_iter" => Iterator {
                any,
                last,
                item: *item,
            },
            "copied" | "cloned" => Iterator {
                any,
                last,
                item: Item::Copied(item),
            },
            "rev" => Iterator {
                any,
                item: Item::Renumbered(item, "Sub", last.clone()),
                last,
            },
            "enumerate" => Iterator {
                any,
                last,
                item: Item::Pair(Item::Number.into(), item),
            },
            "zip" => {
                let other = self.iterator(&call.args[0], before)?;
                let last = self.wrapping("min", last, other.last, before);
                Iterator {
                    any: and(any, other.any),
                    last,
                    item: Item::Pair(item, other.item.into()),
                }
            }
            _ => {
                let count = self.expression(&call.args[0])?;
                let count = self.position(count);
                let count = self.keep("count", count, before);
                self.counted(
                    &name,
                    Iterator {
                        any,
                        last,
                        item: *item,
                    },
                    count,
                    call.method.span(),
                    before,
                )
            }
        })
    }

    /// `step_by`, `skip` or `take`.
    fn counted(
        &mut self,
        name: &str,
        inner: Iterator,
        count: Node,
        span: Span,
        before: &mut Vec<Node>,
    ) -> Iterator {
        let Iterator { any, last, item } = inner;
        if name == "skip" {
            let any = and(
                any,
                self.operator("Le", vec![count.clone(), last.clone()], span),
            );
            let last = self.wrapping("wrapping_sub", last, count.clone(), before);
            return Iterator {
                any,
                last,
                item: Item::Renumbered(item.into(), "Add", count),
            };
        }
        let (zero, one) = (self.number(0, span), self.number(1, span));
        let positive = self.operator("Gt", vec![count.clone(), zero], span);
        if name == "take" {
            let limit = self.wrapping("wrapping_sub", count, one, before);
            return Iterator {
                any: and(any, positive),
                last: self.wrapping("min", last, limit, before),
                item,
            };
        }
        before.push(branch(
            positive,
            Node::unit(span),
            Kind::Fault(crate::names::ZERO_STEP.into()).at(span),
        ));
        let last = self.operator("Div", vec![last, count.clone()], span);
        Iterator {
            any,
            last: self.keep("last", last, before),
            item: Item::Renumbered(item.into(), "Mul", count),
        }
    }

    fn range(&mut self, range: &ExprRange, before: &mut Vec<Node>) -> Result<Iterator> {
        let span = range.span();
        let Some(start) = &range.start else {
            return refuse(range, "a range in a `for` needs a start");
        };
        let start = self.expression(start)?;
        let start = self.keep("start", start, before);
        let item = Item::After(start.clone());
        let Some(end) = &range.end else {
            return Ok(Iterator {
                any: Kind::Bool(true).at(span),
                last: self.number(usize::MAX, span),
                item,
            });
        };
        let end = self.expression(end)?;
        let end = self.keep("end", end, before);
        let closed = matches!(range.limits, RangeLimits::Closed(_));
        let any = self.operator(
            if closed { "Le" } else { "Lt" },
            vec![start.clone(), end.clone()],
            span,
        );
        let any = self.keep("any", any, before);
        let (start, end) = (self.widen(start), self.widen(end));
        let mut last = self.wrapping("wrapping_sub", end, start, before);
        if !closed {
            let one = self.number(1, span);
            last = self.wrapping("wrapping_sub", last, one, before);
        }
        Ok(Iterator { any, last, item })
    }

    /// The items of an array or a slice.
    fn over(&mut self, items: Node, before: &mut Vec<Node>) -> Iterator {
        let (span, items) = (items.span, self.keep("items", items, before));
        let (len, zero, one) = (
            self.method(items.clone(), "skel_len", None),
            self.number(0, span),
            self.number(1, span),
        );
        let len = self.keep("len", len, before);
        let any = self.operator("Lt", vec![zero, len.clone()], span);
        Iterator {
            any,
            last: self.wrapping("wrapping_sub", len, one, before),
            item: Item::Of(items),
        }
    }

    fn item(&mut self, item: &Item, number: Node, inside: &mut Vec<Node>) -> Node {
        let span = number.span;
        let kind = match item {
            Item::Number => return number,
            Item::After(start) => {
                let wide = self.widen(start.clone());
                Kind::Cast(
                    self.method(wide, "wrapping_add", Some(number)).into(),
                    Target::Like(start.local()),
                    self.slot(),
                )
            }
            Item::Of(items) => Kind::Part(
                items.local(),
                Kind::Index(items.clone().into(), number.into())
                    .at(span)
                    .into(),
            ),
            Item::Copied(inner) => Kind::Deref(self.item(inner, number, inside).into()),
            Item::Pair(first, second) => {
                let pair = vec![
                    self.item(first, number.clone(), inside),
                    self.item(second, number, inside),
                ];
                return self.record(None, pair, span);
            }
            Item::Renumbered(inner, operator, value) => {
                let number = self.operator(operator, vec![value.clone(), number], span);
                let number = self.keep("number", number, inside);
                return self.item(inner, number, inside);
            }
        };
        kind.at(span)
    }
}
