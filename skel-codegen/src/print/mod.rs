//! Writes a unit as text. A dialect is a preamble of macros, and the rest is common to both.

mod expression;
mod function;
mod literals;
mod names;
mod types;

use std::fmt::Write;

use function::FunctionPrinter;
use names::Names;
use skel_runtime::driver::Dialect;
use skel_runtime::ir::Kind;
pub(crate) use types::Types;

use crate::tree::{CType, Name, Unit};

/// The parameter of each function that reads the buffer of large constants.
pub(crate) const CONSTANTS_PARAMETER: &str = "GLOBAL const u8* large_constants";

pub(crate) fn preamble(dialect: Dialect) -> String {
    let own = match dialect {
        Dialect::Cuda => include_str!("cuda.cl"),
        Dialect::OpenCl => include_str!("opencl.cl"),
    };
    [own, include_str!("common.cl")].concat()
}

/// The types, the constants and the functions. `types` has those that other text names.
pub(crate) fn definitions(unit: &Unit, types: &mut Types) -> String {
    let mut taken = Names::default();
    let names = Vec::from_iter(unit.functions.iter().map(|function| match &function.name {
        Name::Rust(name) => taken.function(name),
        Name::Template(name) => name.clone(),
    }));
    let mut text = constants(unit, types);
    for id in 0..unit.functions.len() {
        text += &FunctionPrinter::new(unit, &names, types, id).print();
    }
    types.definitions().to_owned() + &text
}

/// One struct holds them all, as OpenCL promises only 8 variables in constant memory.
fn constants(unit: &Unit, types: &mut Types) -> String {
    if unit.constants.is_empty() {
        return String::new();
    }
    let (mut members, mut values) = (String::new(), String::new());
    for (number, constant) in unit.constants.iter().enumerate() {
        let (ty, bytes) = (constant.kind.item(), &constant.bytes);
        let (len, value) = match constant.kind {
            Kind::Slice(_) => (
                format!("[{}]", bytes.len() / ty.size()),
                literals::items(ty, bytes),
            ),
            _ => (String::new(), literals::initialiser(ty, bytes)),
        };
        let ty = types.name(CType::Value(ty));
        _ = writeln!(members, "    {ty} c{number}{len};");
        _ = writeln!(values, "    {value},");
    }
    format!(
        "\ntypedef struct {{\n{members}}} Constants;\n\nCONSTANT_DATA Constants constants = {{\n{values}}};\n"
    )
}
