//! Iterators, as a number of rounds and the item at each position.

use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Expr, ExprMethodCall, ExprRange, Pat, RangeLimits, Result};

use super::statement::is_mutable;
use super::{Reader, Slice, Term};
use crate::names;
use crate::parallel::classes::{Class, INTEGER};
use crate::parallel::refusal::{quoted, refuse};
use crate::parallel::tree::{Kind, Node};
use crate::parse::bare;

pub(super) struct Sequence {
    pub(super) count: Node,
    pub(super) item: Item,
}

pub(super) enum Item {
    Position,
    /// A value of a range with this start.
    Number(Node, Class),
    /// An item of a slice, which is copied unless it is borrowed mutably.
    Element {
        slice: Slice,
        is_exclusive: bool,
    },
    /// A slice every `step` items. If it is not `exact`, the last may be shorter.
    Chunk {
        slice: Slice,
        step: Node,
        len: Node,
        is_exact: bool,
    },
    Pair(Box<[Item; 2]>),
    /// The item at the position `left operator position`.
    Moved(Box<Item>, Node, &'static str),
}

pub(super) struct Range {
    pub(super) start: Node,
    pub(super) end: Node,
    pub(super) class: Class,
    pub(super) is_inclusive: bool,
}

impl Reader<'_> {
    pub(super) fn range(&mut self, range: &ExprRange) -> Result<Range> {
        let (Some(start), Some(end)) = (&range.start, &range.end) else {
            return refuse(range, "its range has no end");
        };
        let class = self.nest.classes.fresh(INTEGER);
        Ok(Range {
            start: self.value_of(start, class)?,
            end: self.value_of(end, class)?,
            class,
            is_inclusive: matches!(range.limits, RangeLimits::Closed(_)),
        })
    }

    pub(super) fn numbers(&mut self, range: Range) -> Result<Sequence> {
        let Range {
            class,
            is_inclusive,
            ..
        } = range;
        let (start, end) = (
            self.fixed((range.start, class))?,
            self.fixed((range.end, class))?,
        );
        let span = start.span;
        Ok(Sequence {
            count: Node::new(
                Kind::Distance {
                    class,
                    is_inclusive,
                },
                [start.clone(), end],
                span,
            ),
            item: Item::Number(start, class),
        })
    }

    pub(super) fn sequence(&mut self, expr: &Expr) -> Result<Sequence> {
        match bare(expr) {
            Expr::Range(range) => self.range(range).and_then(|range| self.numbers(range)),
            Expr::MethodCall(call) => self.adapted(call),
            Expr::Reference(to) => self.elements(&to.expr, to.mutability.is_some()),
            Expr::Path(_) | Expr::Field(_) => {
                let is_parameter = |path: crate::parallel::path::Path| {
                    path.is_variable() && self.variables.is_exclusive(&path.root)
                };
                self.elements(
                    expr,
                    self.own(expr).is_some() || self.outer(expr).is_some_and(is_parameter),
                )
            }
            _ => refuse(
                expr,
                format!("the attribute does not know the iterator {}", quoted(expr)),
            ),
        }
    }

    fn flat_slice(&mut self, expr: &Expr) -> Result<Slice> {
        let slice = self.slice(expr)?;
        self.set_rank(slice.array, 1, expr).map(|()| slice)
    }

    fn elements(&mut self, expr: &Expr, is_exclusive: bool) -> Result<Sequence> {
        let slice = self.flat_slice(expr)?;
        Ok(Sequence {
            count: slice.len.clone(),
            item: Item::Element {
                slice,
                is_exclusive,
            },
        })
    }

    fn size(&mut self, expr: &Expr) -> Result<Node> {
        let size = self.value_of(expr, Class::USIZE)?;
        self.fixed((size, Class::USIZE))
    }

    fn adapted(&mut self, call: &ExprMethodCall) -> Result<Sequence> {
        let (name, receiver, span) = (call.method.to_string(), &*call.receiver, call.method.span());
        let moved = |item, left, operator| Item::Moved(Box::new(item), left, operator);
        let (count, item) = match (name.as_str(), call.args.first(), call.args.len()) {
            ("iter" | "iter_mut", _, 0) => return self.elements(receiver, name == "iter_mut"),
            ("into_iter" | "copied" | "cloned", _, 0) => return self.sequence(receiver),
            (
                "chunks" | "chunks_mut" | "chunks_exact" | "chunks_exact_mut" | "windows",
                Some(size),
                1,
            ) => {
                let (slice, len) = (self.flat_slice(receiver)?, self.size(size)?);
                let (all, one, mut step) = (slice.len.clone(), Node::usize(1, span), len.clone());
                let count = if name == "windows" {
                    // The quotient faults where `windows(0)` panics.
                    step = one.clone();
                    all.with("+", len.clone().with("/", len.clone()))
                        .with("saturating_sub", len.clone())
                } else {
                    all.with(
                        if name.contains("exact") {
                            "/"
                        } else {
                            "div_ceil"
                        },
                        len.clone(),
                    )
                };
                let is_exact = !names::among("chunks chunks_mut", &call.method);
                (
                    count,
                    Item::Chunk {
                        slice,
                        step,
                        len,
                        is_exact,
                    },
                )
            }
            ("enumerate", _, 0) => {
                let Sequence { count, item } = self.sequence(receiver)?;
                (count, Item::Pair([Item::Position, item].into()))
            }
            ("rev", _, 0) => {
                let Sequence { count, item } = self.sequence(receiver)?;
                let count = self.fixed((count, Class::USIZE))?;
                (
                    count.clone(),
                    moved(item, count.with("-", Node::usize(1, span)), "-"),
                )
            }
            ("zip", Some(other), 1) => {
                let (a, b) = (self.sequence(receiver)?, self.sequence(other)?);
                (
                    a.count.with("min", b.count),
                    Item::Pair([a.item, b.item].into()),
                )
            }
            ("skip" | "take" | "step_by", Some(size), 1) => {
                let (Sequence { count, item }, size) = (self.sequence(receiver)?, self.size(size)?);
                match name.as_str() {
                    "skip" => (
                        count.with("saturating_sub", size.clone()),
                        moved(item, size, "+"),
                    ),
                    "take" => (count.with("min", size), item),
                    _ => (count.with("div_ceil", size.clone()), moved(item, size, "*")),
                }
            }
            _ => {
                return refuse(
                    &call.method,
                    format!("the attribute does not know the iterator `{name}`"),
                );
            }
        };
        Ok(Sequence { count, item })
    }

    /// Binds the names of a loop's pattern to the item at a position.
    pub(super) fn bind_item(&mut self, pattern: &Pat, item: &Item, position: Node) -> Result<()> {
        let span = pattern.span();
        let term = match (pattern, item) {
            (Pat::Wild(_), _) => return Ok(()),
            (Pat::Paren(inner), _) => return self.bind_item(&inner.pat, item, position),
            (_, Item::Moved(item, left, operator)) => {
                return self.bind_item(pattern, item, left.clone().with(operator, position));
            }
            (Pat::Tuple(parts), Item::Pair(items)) if parts.elems.len() == 2 => {
                self.bind_item(&parts.elems[0], &items[0], position.clone())?;
                return self.bind_item(&parts.elems[1], &items[1], position);
            }
            (_, Item::Pair(_)) => {
                return refuse(
                    pattern,
                    format!("it does not take the pair {} apart", quoted(pattern)),
                );
            }
            (_, Item::Position) => {
                Term::Value(self.declare((position, Class::USIZE), is_mutable(pattern)))
            }
            (_, Item::Number(start, class)) => {
                let value = Node::new(Kind::Offset(*class), [start.clone(), position], span);
                Term::Value(self.declare((value, *class), is_mutable(pattern)))
            }
            (
                Pat::Ident(_),
                Item::Element {
                    slice,
                    is_exclusive: true,
                },
            ) => Term::Item(slice.array, vec![slice.at(position)]),
            (_, Item::Element { slice, .. }) => {
                let mut read = Node::new(Kind::Read(slice.array), [slice.at(position)], span);
                read.source = Some(pattern.to_token_stream().into());
                Term::Value(self.declare(
                    (read, self.nest.arrays[slice.array].class),
                    is_mutable(pattern),
                ))
            }
            (
                _,
                Item::Chunk {
                    slice,
                    step,
                    len,
                    is_exact,
                },
            ) => {
                let (start, mut len) = (step.clone().with("*", position), len.clone());
                if !is_exact {
                    len = Node::new(
                        Kind::ChunkLen,
                        [len, slice.len.clone().with("-", start.clone())],
                        span,
                    );
                }
                Term::Slice(Slice {
                    array: slice.array,
                    offset: Some(self.fixed((slice.at(start), Class::USIZE))?),
                    len: self.fixed((len, Class::USIZE))?,
                })
            }
        };
        self.name(pattern, term)
    }
}
