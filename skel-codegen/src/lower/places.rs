//! Checked indexing and slicing.

use skel_runtime::fault::{Cause, Site};
use skel_runtime::ir::{self, Intrinsic, Kind, Scalar, Type};

use super::body::Body;
use super::chain::flatten;
use super::value::{Nature, Place, Value, View};
use super::window::Part;
use crate::tree::{CType, Expr, Operator, Space, Statement};

/// The bytes of an array that a thread can hope to keep in registers.
const LARGEST_IN_REGISTERS: usize = 256;

const MOST_CHOICES: usize = 4;

/// Loops over a window of up to so many items are unrolled, so that its offsets are constants.
const LARGEST_UNROLLED: usize = 256;

impl Body<'_> {
    /// `expr` as something to index, take a field of or borrow. What is not a place
    /// in Rust gets a copy, as the borrower may write to it. Constants are read in place.
    pub(super) fn base(&mut self, expr: &ir::Expr) -> Option<Value> {
        Some(match self.lower(expr)? {
            Value::Place(place) if !expr.is_place() && !place.borrowed => {
                self.variable(None, place.ty, Some(place.expr)).into()
            }
            other => other,
        })
    }

    fn check_below(&mut self, cause: Cause, site: Site, index: &Expr, len: &Expr) {
        let is_beyond = index.clone().binary(Operator::Ge, len.clone());
        self.check(is_beyond, cause, site, [index.clone(), len.clone()]);
    }

    /// The place `base[index]`, or perhaps a copy if it `is_read`.
    ///
    /// An array stays in a GPU's registers only if each index into it is a constant. So a loop
    /// over a small one is unrolled, and an item of a tiny one is chosen by comparisons.
    pub(super) fn index(
        &mut self,
        base: &ir::Expr,
        index: &ir::Expr,
        site: Site,
        is_read: bool,
    ) -> Option<Place> {
        let base = self.base(base)?;
        let varies_in = match *index {
            ir::Expr::Local(local) if self.bound_within[local] > 0 => self.bound_within[local],
            _ => self.loops.len(),
        };
        if let Value::View(View { reach, .. }) = base
            && let (Some(radius), true) = (reach.radius, reach.is_inside)
            && radius.iter().map(|it| 2 * it + 1).product::<usize>() <= LARGEST_UNROLLED
        {
            self.unroll_loops_of(index);
        }
        let index = self.element(index)?;
        let array = match base {
            Value::Place(array) if !array.is_empty() => array,
            other => return self.index_view(other.items(), index, site),
        };
        let (len, item) = (array.len(), array.item(index.expr.clone()));
        self.check_below(Cause::Index, site, &index.expr, &Place::length(len));
        if array.space == Space::Private && index.nature != Nature::Literal {
            if let Some(unroll) = self.loops[..varies_in].last_mut() {
                *unroll |= array.ty.size() <= LARGEST_IN_REGISTERS;
            }
            if is_read && len <= MOST_CHOICES && matches!(item.ty, Type::Scalar(_)) {
                let choice = (1..len).rfold(array.at(0).expr, |others, k| {
                    let is_it = index.expr.clone().binary(Operator::Eq, Expr::number(k));
                    is_it.select(array.at(k).expr, others)
                });
                return Some(self.temporary(item.ty, choice));
            }
        }
        Some(item)
    }

    /// Marks the loops that bind the locals of which `index` is made.
    fn unroll_loops_of(&mut self, index: &ir::Expr) {
        match *index {
            ir::Expr::Local(local) => {
                let depth = self.bound_within[local].min(self.loops.len());
                self.loops[..depth]
                    .last_mut()
                    .into_iter()
                    .for_each(|unroll| *unroll = true);
            }
            ir::Expr::Convert(value, _) => self.unroll_loops_of(value),
            ir::Expr::Record(_, fields, _) => {
                fields.iter().for_each(|it| self.unroll_loops_of(&it.1))
            }
            ir::Expr::Call {
                receiver,
                arguments,
                ..
            } => {
                (receiver.into_iter().chain(arguments)).for_each(|it| self.unroll_loops_of(it));
            }
            _ => {}
        }
    }

    fn index_view(&mut self, view: View, index: Place, site: Site) -> Option<Place> {
        match view.kind {
            Kind::Window(..) => self.read_window(&view, index, site),
            Kind::Tensor(_) => {
                let indices = index.coordinates().into_iter().map(|index| index.expr);
                let axes = Vec::from_iter(indices.zip(view.parts.clone()));
                let causes = [Cause::Layer, Cause::Row, Cause::Column];
                for ((index, len), cause) in axes.iter().zip(causes) {
                    self.check_below(cause, site, index, len);
                }
                Some(view.item(self.temporary(Type::U64, flatten(axes)).expr))
            }
            Kind::Matrix(_) => {
                let row = self.row(&view, index.field("0").expr, site);
                let col = index.field("1").expr;
                self.check_below(Cause::Column, site, &col, &row.parts[0]);
                Some(row.item(col))
            }
            _ => {
                self.check_below(Cause::Index, site, &index.expr, &view.parts[0]);
                Some(view.item(index.expr))
            }
        }
    }

    pub(super) fn row(&mut self, matrix: &View, row: Expr, site: Site) -> View {
        let [rows, cols] = &matrix.parts[..] else {
            unreachable!("{matrix:?} is not a matrix")
        };
        self.check_below(Cause::Row, site, &row, rows);
        self.run(matrix, row * cols.clone(), cols.clone())
    }

    /// `len` items of a view from `start`, unchecked.
    fn run(&mut self, view: &View, start: Expr, len: Expr) -> View {
        let ty = view.kind.item();
        let pointer = self.declare(None, CType::Pointer(ty, view.space));
        self.push(Statement::Assign(
            pointer.clone(),
            view.pointer.clone() + start,
        ));
        View::slice(ty, view.space, pointer, self.temporary(Type::U64, len).expr)
    }

    pub(super) fn slice(
        &mut self,
        base: &ir::Expr,
        start: Option<&ir::Expr>,
        end: Option<&ir::Expr>,
        site: Site,
    ) -> Option<Value> {
        let items = self.base(base)?.items();
        if start.is_none() && end.is_none() {
            return Some(Value::View(items));
        }
        let len = items.parts[0].clone();
        let start = start.map_or(Some(Place::length(0)), |it| Some(self.element(it)?.expr))?;
        let end = end.map_or(Some(len.clone()), |it| Some(self.element(it)?.expr))?;
        for (cause, a, b) in [
            (Cause::ReversedRange, &start, &end),
            (Cause::Range, &end, &len),
        ] {
            let is_beyond = a.clone().binary(Operator::Gt, b.clone());
            self.check(is_beyond, cause, site, [a.clone(), b.clone()]);
        }
        Some(Value::View(self.run(&items, start.clone(), end - start)))
    }

    /// `w.position()`, or the `shape()` of a window or a tensor.
    pub(super) fn geometry(&mut self, intrinsic: Intrinsic, view: &View) -> Value {
        let (axes, width) = (|| 0..view.window_type().rank, self.module.width);
        let centre = |k| width.unsign(view.part(Part::Centre(k)), Scalar::Unsigned(64));
        self.index_of(match (intrinsic, view.kind) {
            (Intrinsic::Position, _) => axes().map(centre).collect(),
            (_, Kind::Window(..)) => axes().map(|k| view.axis(k).field("len").expr).collect(),
            _ => view.parts.clone(),
        })
    }
}
