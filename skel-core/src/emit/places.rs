//! Fields, and checked indexing.

use super::body::Body;
use super::types::field_name;
use super::value::{Nature, Place, Space, Value, View};
use crate::Element;
use crate::fault::{Cause, Site};
use crate::ir::{Expr, Kind, Op, Type};

/// The bytes of an array that a thread can hope to keep in registers.
const LARGEST_IN_REGISTERS: usize = 256;

const MOST_CHOICES: usize = 4;

impl Place {
    pub(super) fn field(&self, name: &str) -> Self {
        let Type::Record { fields, .. } = self.ty else {
            unreachable!("{:?} has no fields", self.ty)
        };
        let field = fields
            .iter()
            .find(|field| field.name == name)
            .expect("rustc has found the field");
        Self {
            code: format!("{}.{}", self.code, field_name(name)),
            ty: field.ty,
            borrowed: false,
            ..*self
        }
    }

    /// The numbers of an index or a shape.
    pub(super) fn coordinates(&self) -> Vec<Self> {
        match self.ty {
            Type::Record { fields, .. } => {
                fields.iter().map(|field| self.field(field.name)).collect()
            }
            _ => vec![self.clone()],
        }
    }

    fn array(&self) -> (&'static Type, usize) {
        let Type::Array(item, len) = self.ty else {
            unreachable!("{:?} is not an array", self.ty)
        };
        (item, *len)
    }

    pub(super) fn len(&self) -> usize {
        self.array().1
    }

    pub(super) fn item(&self, index: &str) -> Self {
        Self {
            code: format!("{}.items[{index}]", self.code),
            ty: self.array().0,
            borrowed: false,
            ..*self
        }
    }
}

impl Body<'_> {
    /// `expr` as something to index, take a field of or borrow. What is not a place
    /// in Rust gets a copy, as the borrower may write to it. Constants are read in place.
    pub(super) fn base(&mut self, expr: &Expr) -> Option<Value> {
        Some(match self.lower(expr)? {
            Value::Place(place) if !expr.is_place() && !place.borrowed => {
                self.variable("", place.ty, Some(&place.code)).into()
            }
            other => other,
        })
    }

    /// An array or a slice, as a slice.
    pub(super) fn items(&mut self, sequence: Value) -> View {
        let array = match sequence {
            Value::View(view) => return view,
            Value::Place(array) => array,
        };
        let (ty, len) = array.array();
        let pointer = match array.is_empty() {
            true => format!("(({})0)", self.module.pointer_type(ty, array.space)),
            false => format!("{}.items", array.code),
        };
        View {
            kind: Kind::Slice(ty),
            space: array.space,
            pointer,
            parts: vec![format!("(u64){len}")],
        }
    }

    fn check_below(&mut self, cause: Cause, site: Site, index: &str, len: &str) {
        self.check(&format!("{index} >= {len}"), cause, site, [index, len]);
    }

    /// The place `base[index]`, or perhaps a copy if it `is_read`.
    ///
    /// An array stays in a GPU's registers only if each index into it is a constant. So a loop
    /// over a small one is unrolled, and an item of a tiny one is chosen by comparisons.
    pub(super) fn index(
        &mut self,
        base: &Expr,
        index: &Expr,
        site: Site,
        is_read: bool,
    ) -> Option<Place> {
        let base = self.base(base)?;
        let varies_in = match *index {
            Expr::Local(local) if self.bound_within[local] > 0 => self.bound_within[local],
            _ => self.loops.len(),
        };
        let index = self.element(index)?;
        if let Value::Place(array) = &base
            && array.space == Space::Private
            && index.nature != Nature::Literal
        {
            if let Some(unroll) = self.loops[..varies_in].last_mut() {
                *unroll |= array.ty.size() <= LARGEST_IN_REGISTERS;
            }
            if is_read
                && (1..=MOST_CHOICES).contains(&array.len())
                && matches!(array.array().0, Type::Scalar(_))
            {
                self.check_below(
                    Cause::Index,
                    site,
                    &index.code,
                    &format!("(u64){}", array.len()),
                );
                let choice = |k: usize| {
                    format!(
                        "{} == {k} ? {} : ",
                        index.code,
                        array.item(&k.to_string()).code
                    )
                };
                let choices = String::from_iter((1..array.len()).map(choice));
                return Some(self.temporary(array.array().0, &(choices + &array.item("0").code)));
            }
        }
        let base = self.items(base);
        let (items, index) = match base.kind {
            Kind::Window(..) => return self.read_window(&base, index, site),
            Kind::Tensor(_) => {
                let mut number = String::from("0");
                let causes = [Cause::Layer, Cause::Row, Cause::Column];
                for ((index, len), cause) in index.coordinates().iter().zip(&base.parts).zip(causes)
                {
                    self.check_below(cause, site, &index.code, len);
                    number = format!("({number}) * {len} + {}", index.code);
                }
                (base, self.temporary(u64::TYPE, &number))
            }
            Kind::Matrix(_) => {
                let (row, col) = (self.row(&base, &index.field("0"), site), index.field("1"));
                self.check_below(Cause::Column, site, &col.code, &row.parts[0]);
                (row, col)
            }
            _ => {
                self.check_below(Cause::Index, site, &index.code, &base.parts[0]);
                (base, index)
            }
        };
        Some(items.item(&index.code))
    }

    pub(super) fn row(&mut self, matrix: &View, row: &Place, site: Site) -> View {
        let [rows, cols] = &matrix.parts[..] else {
            unreachable!("{matrix:?} is not a matrix")
        };
        self.check_below(Cause::Row, site, &row.code, rows);
        self.run(matrix, &format!("{} * {cols}", row.code), cols)
    }

    /// `len` items of a view from `start`, unchecked.
    fn run(&mut self, view: &View, start: &str, len: &str) -> View {
        let (ty, pointer) = (view.kind.item(), self.name(""));
        let declared = self.module.pointer_type(ty, view.space);
        self.declare(&declared, &pointer);
        self.line(format!("{pointer} = {} + {start};", view.pointer));
        let len = self.temporary(u64::TYPE, len).code;
        View {
            kind: Kind::Slice(ty),
            space: view.space,
            pointer,
            parts: vec![len],
        }
    }

    pub(super) fn slice(
        &mut self,
        base: &Expr,
        start: Option<&Expr>,
        end: Option<&Expr>,
        site: Site,
    ) -> Option<Value> {
        let base = self.base(base)?;
        let items = self.items(base);
        if start.is_none() && end.is_none() {
            return Some(Value::View(items));
        }
        let len = &items.parts[0];
        let start = start.map_or(Some("(u64)0".into()), |start| {
            Some(self.element(start)?.code)
        })?;
        let end = end.map_or(Some(len.clone()), |end| Some(self.element(end)?.code))?;
        self.check(
            &format!("{start} > {end}"),
            Cause::ReversedRange,
            site,
            [&start, &end],
        );
        self.check(&format!("{end} > {len}"), Cause::Range, site, [&end, len]);
        Some(Value::View(self.run(
            &items,
            &start,
            &format!("{end} - {start}"),
        )))
    }

    /// `w.position()`, or the `shape()` of a window or a tensor.
    pub(super) fn geometry(&mut self, op: Op, view: &View) -> Value {
        let numbers: Vec<_> = match (op, view.kind) {
            (Op::Position, _) => view.axes().into_iter().map(|along| along.centre).collect(),
            (_, Kind::Window(..)) => {
                let axes = view.axes().into_iter();
                axes.map(|along| along.axis.field("len").code).collect()
            }
            _ => view.parts.clone(),
        };
        super::chain::index(self, numbers)
    }
}
