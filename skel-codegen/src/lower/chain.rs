//! The statements that compute one item of a chain.

use skel_runtime::ir::{Kind, Type};
use skel_runtime::op::{Call, Node, NodeId};

use super::body::Body;
use super::operands::Operands;
use super::position::{Given, Position};
use super::value::{Place, Value};
use crate::tree::{Expr, Operator, Statement, Unary};

impl Operands<'_> {
    /// A node's item, as the arguments of a kernel.
    pub(super) fn node(
        &self,
        body: &mut Body<'_>,
        node: NodeId,
        position: &Position,
    ) -> Option<Vec<Value>> {
        let value = match (position.given(node), self.graph.node(node)) {
            (Some(Given::Item(item)), _) => item.clone().into(),
            (Some(Given::Cell(cell, _)), _) => {
                (body.temporary(self.graph.item_of(node), cell.clone().unary(Unary::Deref))).into()
            }
            (_, &Node::Load { items }) => self.load(body, items, position.i.clone()).into(),
            (_, &Node::Index(geometry)) => {
                let indices = self.coordinates(body, geometry, position).into_iter();
                body.index_of(indices.map(|it| self.width.widen(it)).collect())
            }
            (_, &Node::View { input, placement }) => {
                let place = self.place_in(body, placement, position);
                return self.node(body, input, &position.moved_to(place));
            }
            (_, Node::Zip { tuple, inputs }) => {
                let item = |&input| self.node(body, input, position)?.pop();
                let items = inputs.iter().map(item).collect::<Option<_>>()?;
                body.tuple(tuple, items)
            }
            (
                _,
                &Node::Pairs {
                    tuple,
                    rows,
                    cols,
                    geometry,
                },
            ) => {
                let indices = self.coordinates(body, geometry, position);
                let item = |(input, i)| self.node(body, input, &position.moved_to(i))?.pop();
                let items = [rows, cols].into_iter().zip(indices).map(item);
                let items = items.collect::<Option<_>>()?;
                body.tuple(tuple, items)
            }
            (
                _,
                &Node::Concatenation {
                    first,
                    second,
                    geometry,
                },
            ) => {
                let i = self.coordinates(body, geometry, position).remove(0);
                let (middle, mut join) =
                    (self.width.index(self.value(geometry.operand).expr), None);
                let [then, otherwise] = [(first, i.clone()), (second, i.clone() - middle.clone())]
                    .map(|(input, i)| {
                        let reach = |body: &mut Body<'_>| {
                            let item = self.node(body, input, &position.moved_to(i))?.pop()?;
                            body.reach(&mut join, item.place());
                            Some(())
                        };
                        body.nested(reach).0
                    });
                body.push(Statement::If(
                    i.binary(Operator::Lt, middle),
                    then,
                    otherwise,
                ));
                join?.into()
            }
            (_, &Node::WithTable { input, table, kind }) => {
                let item = self.node(body, input, position)?.pop()?;
                return Some(vec![item, self.whole(table, kind)]);
            }
            (_, Node::Window(window)) => Value::View(self.window(body, window, position)),
            (_, Node::Apply { input, kernel, .. }) => {
                let arguments = self.node(body, *input, position)?;
                self.apply(body, kernel, arguments)?
            }
        };
        Some(vec![value])
    }

    pub(super) fn apply(
        &self,
        body: &mut Body<'_>,
        call: &Call,
        arguments: Vec<Value>,
    ) -> Option<Value> {
        let kinds = (call.function.describe)().inputs.into_iter();
        let captures = call.captures.clone().zip(kinds.flat_map(Kind::operands));
        let captures = captures.map(|(operand, kind)| self.whole(operand, kind));
        body.call_kernel(call.function, captures.collect(), arguments)
    }
}

impl Body<'_> {
    /// A `usize`, or a tuple of them.
    pub(super) fn index_of(&mut self, numbers: Vec<Expr>) -> Value {
        let mut numbers = Vec::from_iter(numbers.into_iter().map(|it| Place::number(it).into()));
        match numbers.len() {
            1 => numbers.remove(0),
            rank => self.tuple(Type::index(rank), numbers),
        }
    }

    pub(super) fn tuple(&mut self, ty: &'static Type, fields: Vec<Value>) -> Value {
        let tuple = self.variable(None, ty, None);
        for (index, field) in fields.into_iter().enumerate() {
            self.assign(&tuple.field(&index.to_string()), &field.place());
        }
        tuple.into()
    }
}

/// An item's number, from each coordinate and the length of its axis.
pub(super) fn flatten(axes: impl IntoIterator<Item = (Expr, Expr)>) -> Expr {
    let mut axes = axes.into_iter();
    let (first, _) = axes.next().expect("a shape has an axis");
    axes.fold(first, |outer, (coordinate, len)| outer * len + coordinate)
}
