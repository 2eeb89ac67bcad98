//! The statements that compute one item of a chain.

use super::body::Body;
use super::operands::Operands;
use super::value::{Place, Space, Value, View};
use crate::Element;
use crate::ir::{Function, Kind, Type};
use crate::plan::Node;

impl Operands {
    /// Item `i` of a node, as the arguments of a kernel.
    pub(super) fn node(&mut self, body: &mut Body<'_>, node: &Node, i: &str) -> Option<Vec<Value>> {
        let value = match node {
            Node::Load => {
                let (n, ty, _) = self.next();
                body.temporary(ty, &format!("operand{n}[{i} - span{n}.first]"))
                    .into()
            }
            Node::Index => match self.value() {
                shape if shape.ty == u64::TYPE => Place::number(i).into(),
                shape => {
                    let cols = shape.field("1").code;
                    tuple(
                        body,
                        shape.ty,
                        ["/", "%"]
                            .map(|op| Place::number(format!("{i} {op} {cols}")).into())
                            .into(),
                    )
                }
            },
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

    fn window(&mut self, body: &mut Body<'_>, rank: usize, i: &str) -> Value {
        let ((n, ty, _), grid, fills) = (self.next(), self.value(), self.value());
        let [top, left] = ["rows", "cols"].map(|axis| grid.field(axis).field("margin").code);
        let width = format!("({} - 2 * {left})", grid.field("cols").field("len").code);
        let centre = match rank {
            1 => ["0".into(), format!("{i} + {left}")],
            _ => [
                format!("{i} / {width} + {top}"),
                format!("{i} % {width} + {left}"),
            ],
        };
        let [row, col] = centre.map(|code| body.temporary(u64::TYPE, &code).code);
        let parts = vec![
            format!("span{n}.first"),
            grid.code,
            row,
            col,
            fills.item("0").code,
            fills.item("1").code,
        ];
        Value::View(View {
            kind: Kind::Window(ty),
            space: Space::Global,
            pointer: format!("operand{n}"),
            parts,
        })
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

fn tuple(body: &mut Body<'_>, ty: &'static Type, fields: Vec<Value>) -> Value {
    let tuple = body.variable("", ty, None);
    for (index, field) in fields.into_iter().enumerate() {
        body.assign(&tuple.field(&index.to_string()), &field.place());
    }
    tuple.into()
}
