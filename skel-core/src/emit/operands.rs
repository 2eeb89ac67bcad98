//! How a pass's operands reach its device code.

use std::collections::VecDeque;
use std::fmt::Write;

use super::module::Module;
use super::value::{Nature, Place, Space, Value, View};
use crate::ir::{Kind, Type};
use crate::plan::{Operand, Pass};

/// OpenCL promises room for 1024 bytes of arguments. Values get half, and buffers the rest.
const VALUE_BUDGET: usize = 512;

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
pub(super) struct Operands(pub(super) VecDeque<(usize, &'static Type, Passing)>);

impl Operands {
    pub(super) fn of(pass: &Pass<'_>) -> Self {
        let (mut operands, mut used) = (VecDeque::new(), 0);
        (pass.operands)(pass.all(), &mut |operand| {
            let (ty, passing) = match operand {
                Operand::Value(ty, _) if ty.size() == 0 => (ty, Passing::Nothing),
                Operand::Value(ty, _) if ty.size() > 8 && used + ty.size() > VALUE_BUDGET => {
                    (ty, Passing::Spilled)
                }
                Operand::Value(ty, _) => {
                    used += ty.size();
                    (ty, Passing::Value)
                }
                items => (
                    items.storage().expect("it is no value").ty(),
                    Passing::Items,
                ),
            };
            operands.push_back((operands.len(), ty, passing));
        });
        Self(operands)
    }

    /// The lists that templates splice in.
    pub(super) fn macros(&self, module: &mut Module) -> String {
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

    pub(super) fn next(&mut self) -> (usize, &'static Type, Passing) {
        self.0
            .pop_front()
            .expect("a description takes as many operands as its pass has")
    }

    pub(super) fn value(&mut self) -> Place {
        match self.next() {
            (n, ty, Passing::Spilled) => {
                Place::read_only(format!("(*operand{n})"), ty, Space::Global)
            }
            (n, ty, _) => Place::new(format!("operand{n}"), ty, Nature::Fixed),
        }
    }

    /// The next operand, as a capture or a table of this kind.
    pub(super) fn whole(&mut self, kind: Kind) -> Value {
        let rank = match kind {
            Kind::Slice(_) => 1,
            Kind::Matrix(_) => 2,
            Kind::Tensor(_) => 3,
            _ => return self.value().into(),
        };
        let n = self.next().0;
        let parts = (0..rank).map(|k| format!("span{n}.len{k}")).collect();
        Value::View(View {
            kind,
            space: Space::Global,
            pointer: format!("operand{n}"),
            parts,
        })
    }
}
