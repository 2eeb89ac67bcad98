//! The program for a pass: its chain as one function, and its skeleton's template.

use std::collections::VecDeque;
use std::fmt::Write;

use super::body::Body;
use super::module::Module;
use super::value::{Nature, Place, Space, Value, View};
use crate::device::DeviceInfo;
use crate::fault::{Cause, Site};
use crate::ir::{Function, Kind, Type};
use crate::plan::{ACCUMULATORS, Action, Description, LEAF, Node, Operand, Pass, RUN};
use crate::{Element, Error, ErrorKind, Result};

/// How many partial results of a reduction one thread joins. A power of two, so it does not change the tree.
pub(crate) const FAN_IN: usize = 16;

/// OpenCL promises room for 1024 bytes of arguments. Values get half, and buffers the rest.
const VALUE_BUDGET: usize = 512;

pub(crate) struct Program {
    pub(crate) source: String,
    pub(crate) entries: &'static [&'static str],
    /// How each operand is passed.
    pub(crate) passing: Vec<Passing>,
    /// What each fault number means, from 1.
    pub(crate) sites: Vec<(Cause, Site)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Passing {
    /// A buffer and a `Span`.
    Items,
    Value,
    /// A value in a buffer of its own.
    Spilled,
    /// A value of size zero.
    Nothing,
}

/// The operands that nodes have yet to take: each one's number, type and passing.
struct Operands(VecDeque<(usize, &'static Type, Passing)>);

pub(crate) fn program(pass: &Pass<'_>, device: &DeviceInfo) -> Result<Program> {
    let mut module = Module::default();
    let mut operands = Operands::of(pass);
    let passing = operands.0.iter().map(|operand| operand.2).collect();
    let item = pass.output.ty();
    let name = module.type_name(item);
    let mut defines = operands.macros(&mut module) + &format!("#define ITEM {name}\n");
    let index = |name| Value::from(Place::number(name));

    let (entries, template): (&[_], _) = match (pass.describe)() {
        Description::Store(node) => {
            chain(&mut module, "item", "u64 i", item, |body| {
                operands.node(body, &node)?.pop()
            });
            (&["store"], include_str!("templates/store.cl"))
        }
        Description::Reduce(node, operator) => {
            chain(&mut module, "item", "u64 i", item, |body| {
                operands.node(body, &node)?.pop()
            });
            // A chain that never returns leaves operands unread.
            operands.0.drain(..operands.0.len() - 1 - operator.captures);
            let commutative = matches!(
                pass.action,
                Action::Reduce {
                    commutative: true,
                    ..
                }
            );
            _ = writeln!(defines, "#define INITIAL {}", operands.value().code);
            for (name, value) in [
                ("COMMUTATIVE", commutative.into()),
                ("LEAF", LEAF),
                ("ACCUMULATORS", ACCUMULATORS),
                ("RUN", RUN),
                ("FAN_IN", FAN_IN),
            ] {
                _ = writeln!(defines, "#define {name} {value}");
            }
            let pair = ["left", "right"].map(|side| Place::new(side, item, Nature::Fixed).into());
            chain(
                &mut module,
                "combine",
                "ITEM left, ITEM right",
                item,
                |body| operands.apply(body, &operator, pair.into()),
            );
            (&["begin", "join"], include_str!("templates/reduce.cl"))
        }
        Description::Unfold(kernel) => {
            let state = Place::new("(*state)", operands.next().1, Nature::Variable);
            _ = writeln!(defines, "#define STATE {}", module.type_name(state.ty));
            let arguments = vec![state.into(), index("i"), index("t")];
            chain(
                &mut module,
                "advance",
                "STATE* state, u64 i, u64 t",
                item,
                |body| operands.apply(body, &kernel, arguments),
            );
            (&["unfold"], include_str!("templates/unfold.cl"))
        }
    };
    let refuse = |reason: String| {
        Err(Error::new(
            ErrorKind::Unsupported,
            format!("{} cannot run this kernel: {reason}", device.name),
        ))
    };
    if let Some(name) = module.recursive {
        return refuse(format!("`{name}` calls itself; write it as a loop"));
    }
    if module.uses_f64 && !device.has_f64 {
        return refuse("it uses `f64`, which the device lacks".into());
    }
    let source = module.source(
        device.dialect,
        &[include_str!("templates/launch.cl"), "\n", &defines].concat(),
    ) + template;
    Ok(Program {
        source,
        entries,
        passing,
        sites: module.sites,
    })
}

/// Emits a function that takes `parameters` and all operands.
fn chain(
    module: &mut Module,
    name: &str,
    parameters: &str,
    result: &'static Type,
    compute: impl FnOnce(&mut Body<'_>) -> Option<Value>,
) {
    let none = Function::describe(|_| {});
    let mut body = Body::new(module, &none, None);
    let value = compute(&mut body).map(Value::place);
    let (statements, _) = body.finish(value.as_ref(), Some(result));
    module.write_function(
        false,
        name,
        &format!("Fault* fault, {parameters} PARAMETERS"),
        Some(result),
        &statements,
    );
}

impl Operands {
    fn of(pass: &Pass<'_>) -> Self {
        let (mut operands, mut used) = (VecDeque::new(), 0);
        (pass.operands)(&mut |operand| {
            let (ty, passing) = match operand {
                Operand::Items(storage, _) => (storage.ty(), Passing::Items),
                Operand::Value(ty, _) if ty.size() == 0 => (ty, Passing::Nothing),
                Operand::Value(ty, _) if ty.size() > 8 && used + ty.size() > VALUE_BUDGET => {
                    (ty, Passing::Spilled)
                }
                Operand::Value(ty, _) => {
                    used += ty.size();
                    (ty, Passing::Value)
                }
            };
            operands.push_back((operands.len(), ty, passing));
        });
        Self(operands)
    }

    /// The lists that templates splice in.
    fn macros(&self, module: &mut Module) -> String {
        let (mut parameters, mut arguments, mut inherit) =
            (String::new(), String::new(), String::new());
        for &(n, ty, passing) in self
            .0
            .iter()
            .filter(|operand| operand.2 != Passing::Nothing)
        {
            let ty = module.type_name(ty);
            _ = write!(arguments, ", operand{n}");
            _ = match passing {
                Passing::Value => write!(parameters, ", {ty} operand{n}"),
                _ => write!(parameters, ", GLOBAL {ty}* operand{n}"),
            };
            if passing == Passing::Items {
                _ = write!(parameters, ", Span span{n}");
                _ = write!(arguments, ", span{n}");
                _ = write!(inherit, " || inherit(faults, slot, span{n})");
            }
        }
        format!(
            "#define PARAMETERS {parameters}\n#define ARGUMENTS {arguments}\n#define INHERIT{inherit}\n"
        )
    }

    fn next(&mut self) -> (usize, &'static Type, Passing) {
        self.0
            .pop_front()
            .expect("a description takes as many operands as its pass has")
    }

    fn value(&mut self) -> Place {
        match self.next() {
            (n, ty, Passing::Spilled) => {
                Place::read_only(format!("(*operand{n})"), ty, Space::Global)
            }
            (n, ty, _) => Place::new(format!("operand{n}"), ty, Nature::Fixed),
        }
    }

    /// The next operand, as a capture or a table of this kind.
    fn whole(&mut self, kind: Kind) -> Value {
        let sizes: &[_] = match kind {
            Kind::Slice(_) => &["rows"],
            Kind::Matrix(_) => &["rows", "cols"],
            _ => return self.value().into(),
        };
        let n = self.next().0;
        let parts = sizes.iter().map(|size| format!("span{n}.{size}")).collect();
        Value::View(View {
            kind,
            space: Space::Global,
            pointer: format!("operand{n}"),
            parts,
        })
    }

    /// Item `i` of a node, as the arguments of a kernel.
    fn node(&mut self, body: &mut Body<'_>, node: &Node) -> Option<Vec<Value>> {
        let value = match node {
            Node::Load => {
                let (n, ty, _) = self.next();
                body.temporary(ty, &format!("operand{n}[i - span{n}.first]"))
                    .into()
            }
            Node::Index => match self.value() {
                shape if shape.ty == u64::TYPE => Place::number("i").into(),
                shape => {
                    let cols = shape.field("1").code;
                    tuple(
                        body,
                        shape.ty,
                        ["/", "%"]
                            .map(|op| Place::number(format!("i {op} {cols}")).into())
                            .into(),
                    )
                }
            },
            Node::Zip(ty, inputs) => {
                let items = inputs
                    .iter()
                    .map(|input| self.node(body, input)?.pop())
                    .collect::<Option<_>>()?;
                tuple(body, ty, items)
            }
            Node::WithTable(input, kind) => {
                return Some(vec![self.node(body, input)?.pop()?, self.whole(*kind)]);
            }
            Node::Window(rank) => self.window(body, *rank),
            Node::Apply(input, kernel) => {
                let arguments = self.node(body, input)?;
                self.apply(body, kernel, arguments)?
            }
        };
        Some(vec![value])
    }

    fn window(&mut self, body: &mut Body<'_>, rank: usize) -> Value {
        let ((n, ty, _), grid, fills) = (self.next(), self.value(), self.value());
        let [top, left] = ["rows", "cols"].map(|axis| grid.field(axis).field("margin").code);
        let width = format!("({} - 2 * {left})", grid.field("cols").field("len").code);
        let centre = match rank {
            1 => ["0".into(), format!("i + {left}")],
            _ => [
                format!("i / {width} + {top}"),
                format!("i % {width} + {left}"),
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
    fn apply(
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
