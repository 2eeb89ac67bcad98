//! How an operation's operands reach its device code.
//!
//! A launch has few bytes for arguments. What does not fit is *spilled*: it lies in one buffer,
//! which is filled for each launch, and a macro gives it the name that its argument would have had.

use std::fmt::Write;

use skel_runtime::driver::Dialect;
use skel_runtime::op::{Declaration, Role};

use crate::print::{CONSTANTS_PARAMETER, Types};
use crate::tree::{CType, is_large};

/// An argument takes a multiple of this, at most. So does a pointer, and whatever is spilled.
const WORD: usize = 8;
const SPAN: usize = 5 * WORD;

/// `LAUNCH`, a launch's own two buffers, and those for spilled operands and for constants.
const RESERVED: usize = 4 * WORD + 2 * (WORD + SPAN) + 2 * WORD;

/// An offset is that in the buffer of spilled operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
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

/// Also gives the bytes that are spilled, but for tables' items. Only a table can do without
/// an argument, so it is an error if there are too many other containers.
pub(crate) fn choose(
    operands: &[Declaration],
    dialect: Dialect,
) -> Result<(Vec<Passing>, usize), String> {
    // What OpenCL 1.2 and CUDA promise.
    let budget = match dialect {
        Dialect::OpenCl => 1024 - RESERVED,
        Dialect::Cuda => 4096 - RESERVED,
    };
    let bytes = |&Declaration { ty, role, .. }: &Declaration| match role {
        Role::Value if is_large(ty) => 0,
        Role::Value => ty.size().next_multiple_of(WORD),
        Role::Items | Role::Table => WORD + SPAN,
    };
    let fits = operands.iter().map(bytes).sum::<usize>() <= budget;
    let containers = operands.iter().filter(|it| it.role == Role::Items).count();
    let most = budget / WORD;
    let mut tables = most.checked_sub(containers).ok_or_else(|| {
        format!("its chain has {containers} inputs and outputs, and the limit is {most}")
    })?;
    let mut spilled = 0;
    let mut spill = |bytes: usize| {
        let offset = spilled;
        spilled += bytes.next_multiple_of(WORD);
        offset
    };
    let passing = |&Declaration { ty, role, .. }: &Declaration| match role {
        Role::Value if ty.size() == 0 => Passing::Nothing,
        Role::Value if fits && !is_large(ty) => Passing::Value,
        Role::Value => Passing::SpilledValue(spill(ty.size())),
        _ if fits => Passing::Items,
        Role::Table if tables == 0 => Passing::SpilledTable(spill(SPAN)),
        _ => {
            tables -= usize::from(role == Role::Table);
            Passing::SpilledSpan(spill(SPAN))
        }
    };
    Ok((operands.iter().map(passing).collect(), spilled))
}

/// The lists that templates splice in, and the macros for spilled operands.
pub(crate) fn macros(
    operands: &[Declaration],
    passing: &[Passing],
    has_constants: bool,
    types: &mut Types,
) -> String {
    let [mut parameters, mut arguments, mut inherit, mut macros] = [const { String::new() }; 4];
    let mut argument = |ty: &str, name: &str| {
        _ = write!(parameters, ", {ty} {name}");
        _ = write!(arguments, ", {name}");
    };
    let mut spilled = |name: &str, read: &str, ty: &str, offset: &dyn ToString| {
        let address = format!("(GLOBAL const {ty}*)(spilled + {})", offset.to_string());
        _ = writeln!(macros, "#define {name} ({read}{address})");
    };
    for (n, (declaration, &passing)) in operands.iter().zip(passing).enumerate() {
        if passing == Passing::Nothing {
            continue;
        }
        let ty = types.name(CType::Value(declaration.ty));
        let (operand, span) = (format!("operand{n}"), format!("span{n}"));
        match passing {
            Passing::Value | Passing::Nothing => argument(&ty, &operand),
            Passing::SpilledValue(offset) => spilled(&operand, "*", &ty, &offset),
            Passing::SpilledTable(offset) => {
                spilled(&span, "*", "Span", &offset);
                spilled(&operand, "", &ty, &format!("{span}.first"));
            }
            Passing::Items | Passing::SpilledSpan(_) => {
                argument(&format!("GLOBAL {ty}*"), &operand);
                match passing {
                    Passing::SpilledSpan(offset) => spilled(&span, "*", "Span", &offset),
                    _ => argument("Span", &span),
                }
                _ = write!(inherit, " || inherit(faults, slot, {span})");
            }
        }
    }
    if !macros.is_empty() {
        argument("GLOBAL const u8*", "spilled");
    }
    if has_constants {
        _ = write!(parameters, ", {CONSTANTS_PARAMETER}");
        arguments += ", large_constants";
    }
    format!(
        "#define PARAMETERS {parameters}\n#define ARGUMENTS {arguments}\n#define INHERIT{inherit}\n{macros}"
    )
}
