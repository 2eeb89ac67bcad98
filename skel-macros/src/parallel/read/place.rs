//! Variables, items and slices.

use syn::spanned::Spanned;
use syn::{Expr, ExprRange, RangeLimits, Result, UnOp};

use super::{Reader, Slice, Term, not_primitive};
use crate::names;
use crate::parallel::classes::{ANY, Class};
use crate::parallel::path::Path;
use crate::parallel::refusal::{quoted, refuse};
use crate::parallel::tree::{Array, ArrayId, Kind, Local, Node, Scalar};
use crate::parse::bare;

pub(super) enum Place {
    Local(Local),
    Scalar(usize),
    Item(ArrayId, Vec<Node>),
}

/// Without any `*` and `&` before it.
fn target(expr: &Expr) -> &Expr {
    match bare(expr) {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => target(&unary.expr),
        Expr::Reference(to) => target(&to.expr),
        other => other,
    }
}

impl Slice {
    /// The coordinate of an item that is known to lie in the slice.
    pub(super) fn at(&self, index: Node) -> Node {
        match &self.offset {
            Some(offset) => offset.clone().with("+", index),
            None => index,
        }
    }
}

impl Reader<'_> {
    /// What a name of the nest stands for, if `expr` is one.
    pub(super) fn own(&self, expr: &Expr) -> Option<&Term> {
        match target(expr) {
            Expr::Path(path) => self.term(path.path.get_ident()?),
            _ => None,
        }
    }

    pub(super) fn outer(&self, expr: &Expr) -> Option<Path> {
        Path::of(expr, self.variables).filter(|path| self.term(&path.root).is_none())
    }

    pub(super) fn is_place(&self, expr: &Expr) -> bool {
        self.own(expr).is_some() || self.outer(expr).is_some()
    }

    pub(super) fn is_slice(&self, expr: &Expr) -> bool {
        matches!(self.own(expr), Some(Term::Slice(_)))
            || matches!(target(expr), Expr::Index(index) if matches!(bare(&index.index), Expr::Range(_)))
    }

    pub(super) fn place(&mut self, expr: &Expr) -> Result<Place> {
        match (self.own(expr), bare(expr)) {
            (Some(&Term::Value(local)), _) => Ok(Place::Local(local)),
            (Some(Term::Item(array, at)), _) => Ok(Place::Item(*array, at.clone())),
            (Some(Term::Slice(_)), _) => Err(not_primitive(expr.span())),
            (None, Expr::Index(index)) => self.item(index),
            (None, _) => {
                let path = self.outer(expr).ok_or_else(|| not_primitive(expr.span()))?;
                let known = self.nest.scalars.iter().position(|it| it.path.is(&path));
                Ok(Place::Scalar(known.unwrap_or_else(|| {
                    let class = self.nest.classes.fresh(ANY);
                    self.nest.scalars.push(Scalar {
                        path,
                        class,
                        is_written: false,
                    });
                    self.nest.scalars.len() - 1
                })))
            }
        }
    }

    /// `a[i]`, `a[(i, j)]` or `a[i][j]`.
    fn item(&mut self, index: &syn::ExprIndex) -> Result<Place> {
        if self.is_slice(&index.expr) {
            let slice = self.slice(&index.expr)?;
            self.set_rank(slice.array, 1, &index.expr)?;
            let own = self.value_of(&index.index, Class::USIZE)?;
            let checked = Node::new(Kind::Below, [own, slice.len.clone()], index.span());
            return Ok(Place::Item(slice.array, vec![slice.at(checked)]));
        }
        let (mut base, mut indices) = (&*index.expr, vec![&*index.index]);
        if let Expr::Tuple(tuple) = bare(&index.index) {
            indices = tuple.elems.iter().collect();
        } else {
            while let Expr::Index(outer) = bare(base) {
                indices.insert(0, &outer.index);
                base = &outer.expr;
            }
        }
        if !(1..=3).contains(&indices.len()) {
            return refuse(index, "an array has more than three axes");
        }
        let array = self.array(base, Some(indices.len()))?;
        let coordinates = indices.iter().map(|it| self.value_of(it, Class::USIZE));
        Ok(Place::Item(array, coordinates.collect::<Result<_>>()?))
    }

    pub(super) fn array(&mut self, expr: &Expr, rank: Option<usize>) -> Result<ArrayId> {
        let Some(path) = self.outer(expr) else {
            return refuse(
                expr,
                format!(
                    "{} is not an array from outside the loop, or a slice of one",
                    quoted(expr)
                ),
            );
        };
        let known = self.nest.arrays.iter().position(|it| it.path.is(&path));
        let array = known.unwrap_or_else(|| {
            let class = self.nest.classes.fresh(ANY);
            self.nest.arrays.push(Array {
                path,
                class,
                rank,
                is_written: false,
            });
            self.nest.arrays.len() - 1
        });
        rank.map_or(Ok(()), |rank| self.set_rank(array, rank, expr))?;
        Ok(array)
    }

    pub(super) fn set_rank(&mut self, array: ArrayId, rank: usize, expr: &Expr) -> Result<()> {
        match *self.nest.arrays[array].rank.get_or_insert(rank) == rank {
            true => Ok(()),
            false => refuse(expr, format!("it takes whole rows of {}", quoted(expr))),
        }
    }

    pub(super) fn slice(&mut self, expr: &Expr) -> Result<Slice> {
        if let Some(Term::Slice(slice)) = self.own(expr) {
            return Ok(slice.clone());
        }
        match bare(expr) {
            Expr::Reference(to) => return self.slice(&to.expr),
            Expr::Index(index) => {
                if let Expr::Range(range) = bare(&index.index) {
                    let whole = self.slice(&index.expr)?;
                    self.set_rank(whole.array, 1, &index.expr)?;
                    return self.part(whole, range);
                }
            }
            Expr::MethodCall(call) if names::among("iter iter_mut", &call.method) => {
                return refuse(call, "it asks an iterator for its length");
            }
            _ => {}
        }
        let array = self.array(expr, None)?;
        let len = Node::new(Kind::Length(array, None), [], expr.span());
        Ok(Slice {
            array,
            offset: None,
            len,
        })
    }

    fn part(&mut self, whole: Slice, range: &ExprRange) -> Result<Slice> {
        let span = range.span();
        let start = match &range.start {
            Some(start) => self.value_of(start, Class::USIZE)?,
            None => Node::usize(0, span),
        };
        let start = self.fixed((start, Class::USIZE))?;
        let mut end = whole.len.clone();
        if let Some(written) = &range.end {
            let mut own = self.value_of(written, Class::USIZE)?;
            if matches!(range.limits, RangeLimits::Closed(_)) {
                own = own.with("+", Node::usize(1, span));
            }
            end = self.fixed((Node::new(Kind::AtMost, [own, end], span), Class::USIZE))?;
        }
        let start = self.fixed((
            Node::new(Kind::AtMost, [start, end.clone()], span),
            Class::USIZE,
        ))?;
        Ok(Slice {
            array: whole.array,
            len: self.fixed((end.with("-", start.clone()), Class::USIZE))?,
            offset: Some(self.fixed((whole.at(start), Class::USIZE))?),
        })
    }
}
