//! The statements that compute one item of a chain.

use super::body::Body;
use super::operands::Operands;
use super::value::{Place, Value};
use crate::Element;
use crate::ir::{Function, Type};
use crate::plan::Node;

impl Operands {
    /// Item `i` of a node, as the arguments of a kernel.
    pub(super) fn node(&mut self, body: &mut Body<'_>, node: &Node, i: &str) -> Option<Vec<Value>> {
        let value = match node {
            Node::Load => {
                let (n, ty, _) = self.next();
                body.load(n, ty, i).into()
            }
            Node::Index => {
                let shape = self.value().coordinates().into_iter();
                index(body, split(i, &Vec::from_iter(shape.map(|len| len.code))))
            }
            Node::View(input, rank) => {
                let place = body.place_in(&self.value(), *rank, i);
                return self.node(body, input, &place);
            }
            Node::Zip(ty, inputs) => {
                let items = inputs
                    .iter()
                    .map(|input| self.node(body, input, i)?.pop())
                    .collect::<Option<_>>()?;
                tuple(body, ty, items)
            }
            Node::Pairs(ty, inputs) => {
                let cols = self.value().code;
                let mut items = Vec::new();
                for (input, op) in inputs.iter().zip(["/", "%"]) {
                    let index = body.temporary(u64::TYPE, &format!("{i} {op} {cols}"));
                    items.push(self.node(body, input, &index.code)?.pop()?);
                }
                tuple(body, ty, items)
            }
            Node::WithTable(input, kind) => {
                return Some(vec![self.node(body, input, i)?.pop()?, self.whole(*kind)]);
            }
            Node::Window(rank) => self.window(body, *rank, i),
            Node::Apply(input, kernel) => {
                let arguments = self.node(body, input, i)?;
                self.apply(body, kernel, arguments)?
            }
        };
        Some(vec![value])
    }

    /// Several parameters take a tuple apart, and one parameter takes several arguments as a tuple.
    pub(super) fn apply(
        &mut self,
        body: &mut Body<'_>,
        kernel: &Function,
        mut arguments: Vec<Value>,
    ) -> Option<Value> {
        match (kernel.parameters(), &arguments[..]) {
            ([whole], [_, _, ..]) => arguments = vec![tuple(body, whole.item(), arguments)],
            (parts @ [_, _, ..], [Value::Place(whole)]) => {
                arguments = (0..parts.len())
                    .map(|index| whole.field(&index.to_string()).into())
                    .collect();
            }
            _ => {}
        }
        let captures = kernel.inputs[..kernel.captures]
            .iter()
            .map(|kind| self.whole(*kind));
        let inputs = captures.chain(arguments).collect();
        body.apply(kernel, inputs)
    }
}

impl Body<'_> {
    /// Where a layout of this rank has its item `i`.
    pub(super) fn place_in(&mut self, layout: &Place, rank: usize, i: &str) -> String {
        let numbers = |name| {
            (0..rank)
                .map(|k| layout.field(name).item(&k.to_string()).code)
                .collect()
        };
        let (lens, strides): (Vec<_>, Vec<_>) = (numbers("lens"), numbers("strides"));
        let mut place = layout.field("offset").code;
        for (index, stride) in split(i, &lens).iter().zip(strides) {
            place += &format!(" + {index} * {stride}");
        }
        self.temporary(u64::TYPE, &place).code
    }
}

/// The coordinates of item `i` in a shape with these lengths.
pub(super) fn split(i: &str, lens: &[String]) -> Vec<String> {
    let (mut rest, mut coordinates) = (i.to_owned(), Vec::new());
    for len in lens[1..].iter().rev() {
        coordinates.insert(0, format!("({rest} % {len})"));
        rest = format!("({rest} / {len})");
    }
    coordinates.insert(0, rest);
    coordinates
}

/// A `usize`, or a tuple of them.
pub(super) fn index(body: &mut Body<'_>, numbers: Vec<String>) -> Value {
    let mut numbers: Vec<_> = numbers
        .into_iter()
        .map(|code| Place::number(code).into())
        .collect();
    match numbers.len() {
        1 => numbers.remove(0),
        2 => tuple(body, <(usize, usize)>::TYPE, numbers),
        _ => tuple(body, <(usize, usize, usize)>::TYPE, numbers),
    }
}

fn tuple(body: &mut Body<'_>, ty: &'static Type, fields: Vec<Value>) -> Value {
    let tuple = body.variable("", ty, None);
    for (index, field) in fields.into_iter().enumerate() {
        body.assign(&tuple.field(&index.to_string()), &field.place());
    }
    tuple.into()
}
