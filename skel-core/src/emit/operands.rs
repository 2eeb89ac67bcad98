//! How a pass's operands reach its device code.
//!
//! A launch has little room for arguments. What does not fit is *spilled*: it lies in one buffer,
//! which is filled for each launch, and a macro gives it the name that its argument would have had.

use std::collections::VecDeque;
use std::fmt::Write;

use super::constants::BUFFER_PARAMETER;
use super::module::Module;
use super::private::is_large;
use super::value::{Nature, Place, Space, Value, View};
use crate::driver::Dialect;
use crate::ir::{Kind, Type};
use crate::plan::{Operand, Pass};

/// An argument takes a multiple of this, at most. So does a pointer, and whatever is spilled.
const WORD: usize = 8;
const SPAN: usize = 5 * WORD;

/// `LAUNCH`, a reduction's two buffers, and those for spilled operands and for constants.
const RESERVED: usize = 4 * WORD + 2 * (WORD + SPAN) + 2 * WORD;

/// An offset is that in the buffer of spilled operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Passing {
    /// A buffer and a `Span`.
    Items,
    /// A buffer, whose `Span` is at this offset.
    SpilledSpan(usize),
    /// A table whose `Span` is at this offset, and whose items are at the offset in `first`.
    SpilledTable(usize),
    Value,
    SpilledValue(usize),
    /// A value of size zero.
    Nothing,
}

/// The operands that nodes have yet to take: each one's number, type and passing.
pub(super) struct Operands(pub(super) VecDeque<(usize, &'static Type, Passing)>);

/// The lists that templates splice in, and the macros for spilled operands.
#[derive(Default)]
pub(super) struct Macros {
    parameters: String,
    arguments: String,
    inherit: String,
    spilled: String,
}

impl Macros {
    pub(super) fn source(mut self, has_constants: bool) -> String {
        if !self.spilled.is_empty() {
            self.parameters += ", GLOBAL const u8* spilled";
            self.arguments += ", spilled";
        }
        if has_constants {
            _ = write!(self.parameters, ", {BUFFER_PARAMETER}");
            self.arguments += ", large_constants";
        }
        format!(
            "#define PARAMETERS {}\n#define ARGUMENTS {}\n#define INHERIT{}\n{}",
            self.parameters, self.arguments, self.inherit, self.spilled
        )
    }
}

impl Operands {
    /// Also gives the bytes that are spilled, but for tables' items. Only a table can do without
    /// an argument, so it is an error if there are too many other containers.
    pub(super) fn of(pass: &Pass<'_>, dialect: Dialect) -> Result<(Self, usize), String> {
        // What OpenCL 1.2 and CUDA promise.
        let budget = match dialect {
            Dialect::OpenCl => 1024 - RESERVED,
            Dialect::Cuda => 4096 - RESERVED,
        };
        let (mut all, mut wanted, mut containers) = (Vec::new(), 0, 0);
        (pass.operands)(pass.all(), &mut |operand| match operand {
            Operand::Kernel(_) => {}
            Operand::Value(ty, _) => {
                if !is_large(ty) {
                    wanted += ty.size().next_multiple_of(WORD);
                }
                all.push((ty, None));
            }
            items => {
                let is_table = matches!(items, Operand::Table(_));
                wanted += WORD + SPAN;
                containers += usize::from(!is_table);
                let ty = items.storage().expect("it is no value").ty();
                all.push((ty, Some(is_table)));
            }
        });
        let (fits, most) = (wanted <= budget, budget / WORD);
        let mut tables = most.checked_sub(containers).ok_or_else(|| {
            format!("its chain has {containers} inputs and outputs, and the limit is {most}")
        })?;
        let mut spilled = 0;
        let mut spill = |bytes: usize| {
            let offset = spilled;
            spilled += bytes.next_multiple_of(WORD);
            offset
        };
        let mut passing = |ty: &Type, is_table| match is_table {
            None if ty.size() == 0 => Passing::Nothing,
            None if fits && !is_large(ty) => Passing::Value,
            None => Passing::SpilledValue(spill(ty.size())),
            Some(_) if fits => Passing::Items,
            Some(true) if tables == 0 => Passing::SpilledTable(spill(SPAN)),
            Some(is_table) => {
                tables -= usize::from(is_table);
                Passing::SpilledSpan(spill(SPAN))
            }
        };
        let operands = (all.into_iter().enumerate())
            .map(|(n, (ty, is_table))| (n, ty, passing(ty, is_table)))
            .collect();
        Ok((Self(operands), spilled))
    }

    pub(super) fn macros(&self, module: &mut Module) -> Macros {
        let mut macros = Macros::default();
        for &(n, ty, passing) in self.0.iter().filter(|it| it.2 != Passing::Nothing) {
            let (ty, operand, span) = (
                module.type_name(ty),
                format!("operand{n}"),
                format!("span{n}"),
            );
            let mut argument = |ty: &str, name: &str| {
                _ = write!(macros.parameters, ", {ty} {name}");
                _ = write!(macros.arguments, ", {name}");
            };
            let mut spilled = |name: &str, read: &str, ty: &str, offset: String| {
                let code = format!("({read}(GLOBAL const {ty}*)(spilled + {offset}))");
                _ = writeln!(macros.spilled, "#define {name} {code}");
            };
            match passing {
                Passing::Nothing => {}
                Passing::Value => argument(&ty, &operand),
                Passing::SpilledValue(offset) => spilled(&operand, "*", &ty, offset.to_string()),
                Passing::SpilledTable(offset) => {
                    spilled(&span, "*", "Span", offset.to_string());
                    spilled(&operand, "", &ty, format!("{span}.first"));
                }
                Passing::Items | Passing::SpilledSpan(_) => {
                    argument(&format!("GLOBAL {ty}*"), &operand);
                    match passing {
                        Passing::SpilledSpan(at) => spilled(&span, "*", "Span", at.to_string()),
                        _ => argument("Span", &span),
                    }
                    _ = write!(macros.inherit, " || inherit(faults, slot, {span})");
                }
            }
        }
        macros
    }

    pub(super) fn next(&mut self) -> (usize, &'static Type, Passing) {
        self.0
            .pop_front()
            .expect("a description takes as many operands as its pass has")
    }

    pub(super) fn value(&mut self) -> Place {
        match self.next() {
            (n, ty, Passing::SpilledValue(_)) => {
                Place::read_only(format!("operand{n}"), ty, Space::Global)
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
