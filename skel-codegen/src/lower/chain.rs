//! The statements that compute one item of a chain.

use skel_runtime::ir::Type;
use skel_runtime::op::{Call, Node, NodeId};

use super::body::Body;
use super::operands::{Given, Operands, item_at};
use super::value::{Nature, Place, Value};
use crate::tree::Expr;

impl Operands<'_> {
    /// Item `i` of a node, as the arguments of a kernel.
    pub(super) fn node(
        &self,
        body: &mut Body<'_>,
        given: &Given,
        node: NodeId,
        i: Expr,
    ) -> Option<Vec<Value>> {
        let value = match *self.graph.node(node) {
            Node::Load { items } => match given.items.iter().find(|given| given.0 == items) {
                Some((_, item)) => Place::new(item.clone(), self.ty(items), Nature::Fixed).into(),
                None => body.temporary(self.ty(items), item_at(items, i)).into(),
            },
            Node::Index { shape } => {
                let lens = self.value(shape).coordinates().into_iter();
                body.index_of(split(i, lens.map(|len| len.expr).collect()))
            }
            Node::View {
                input,
                layout,
                rank,
            } => {
                let place = body.place_in(&self.value(layout), rank, i);
                return self.node(body, given, input, place);
            }
            Node::Zip { tuple, ref inputs } => {
                let item = |&input| self.node(body, given, input, i.clone())?.pop();
                let items = inputs.iter().map(item).collect::<Option<_>>()?;
                body.tuple(tuple, items)
            }
            Node::Pairs {
                tuple,
                rows,
                cols,
                width,
            } => {
                let (width, mut items) = (self.value(width).expr, Vec::new());
                for (input, index) in [(rows, i.clone() / width.clone()), (cols, i % width)] {
                    let index = body.temporary(Type::U64, index).expr;
                    items.push(self.node(body, given, input, index)?.pop()?);
                }
                body.tuple(tuple, items)
            }
            Node::WithTable { input, table, kind } => {
                let item = self.node(body, given, input, i)?.pop()?;
                return Some(vec![item, self.whole(table, kind)]);
            }
            Node::Window(_) => self.window(body, given, node, i),
            Node::Apply { input, ref kernel } => {
                let arguments = self.node(body, given, input, i)?;
                self.apply(body, kernel, arguments)?
            }
        };
        Some(vec![value])
    }

    /// Several parameters take a tuple apart, and one parameter takes several arguments as a tuple.
    pub(super) fn apply(
        &self,
        body: &mut Body<'_>,
        call: &Call,
        mut arguments: Vec<Value>,
    ) -> Option<Value> {
        let kernel = (call.function.describe)();
        match (kernel.parameters(), &arguments[..]) {
            ([whole], [_, _, ..]) => arguments = vec![body.tuple(whole.item(), arguments)],
            (parts @ [_, _, ..], [Value::Place(whole)]) => {
                let field = |index: usize| whole.field(&index.to_string()).into();
                arguments = (0..parts.len()).map(field).collect();
            }
            _ => {}
        }
        let captures = call.captures.clone().zip(&kernel.inputs);
        let captures = captures.map(|(operand, kind)| self.whole(operand, *kind));
        body.apply(&kernel, captures.chain(arguments).collect())
    }
}

impl Body<'_> {
    /// Where a layout of this rank has its item `i`.
    pub(super) fn place_in(&mut self, layout: &Place, rank: usize, i: Expr) -> Expr {
        let numbers = |name| (0..rank).map(move |axis| layout.field(name).at(axis).expr);
        let indices = split(i, numbers("lens").collect()).into_iter();
        let terms = indices.zip(numbers("strides")).map(|(a, b)| a * b);
        let place = terms.fold(layout.field("offset").expr, |sum, term| sum + term);
        self.temporary(Type::U64, place).expr
    }

    /// A `usize`, or a tuple of them.
    pub(super) fn index_of(&mut self, numbers: Vec<Expr>) -> Value {
        let mut numbers = Vec::from_iter(numbers.into_iter().map(|it| Place::number(it).into()));
        match numbers.len() {
            1 => numbers.remove(0),
            rank => self.tuple(Type::index(rank), numbers),
        }
    }

    fn tuple(&mut self, ty: &'static Type, fields: Vec<Value>) -> Value {
        let tuple = self.variable(None, ty, None);
        for (index, field) in fields.into_iter().enumerate() {
            self.assign(&tuple.field(&index.to_string()), &field.place());
        }
        tuple.into()
    }
}

/// The coordinates of item `i` in a shape with these lengths.
pub(super) fn split(i: Expr, lens: Vec<Expr>) -> Vec<Expr> {
    let (mut rest, mut coordinates) = (i, Vec::new());
    for len in lens.into_iter().skip(1).rev() {
        coordinates.insert(0, rest.clone() % len.clone());
        rest = rest / len;
    }
    coordinates.insert(0, rest);
    coordinates
}

/// The reverse of [`split`], from each coordinate and the length of its axis.
pub(super) fn flatten(axes: impl IntoIterator<Item = (Expr, Expr)>) -> Expr {
    let mut axes = axes.into_iter();
    let (first, _) = axes.next().expect("a shape has an axis");
    axes.fold(first, |outer, (coordinate, len)| outer * len + coordinate)
}
