//! A whole program: the operands of an operation, and then a template that names them.

use std::fmt::Write;
use std::num::NonZeroUsize;

use skel_runtime::driver::{DeviceInfo, Dialect};
use skel_runtime::fault::{self, Cause, Site};
use skel_runtime::ir::{Assumption, Function};
use skel_runtime::op::{Graph, Named, Role};
use skel_runtime::profile::Call;
use skel_runtime::{Error, ErrorKind, Result};

use crate::lower::{Module, Operands};
use crate::passing::{self, Passing};
use crate::print::{self, Types};
use crate::tree::CType;
use crate::{Loading, Size, Template};

/// The most private memory that CUDA gives a thread. OpenCL promises nothing, so its GPUs get the same.
const MOST_PRIVATE: usize = 512 << 10;

/// How many items a template keeps or passes, at most.
const TEMPLATE_ITEMS: usize = 12;

pub struct Program {
    pub source: String,
    /// How each operand is passed.
    pub passing: Vec<Passing>,
    /// What each fault number means, from 1. It is empty if the program cannot fault.
    pub sites: Vec<(Cause, Site)>,
    /// The program is right only while these hold.
    pub assumptions: Vec<Assumption>,
    /// The bytes of the spilled operands, but for tables' items.
    pub spilled: usize,
    /// What the buffer of constants holds, if the program has one.
    pub constants: Vec<u8>,
    /// The most threads whose private memory a block can hold. If the variant has a block, it is
    /// their exact number.
    pub largest_block: NonZeroUsize,
}

/// A kernel and its callees, for people to read.
pub fn listing(dialect: Dialect, kernel: Function) -> String {
    let mut module = Module::new(false);
    module.define_alone(kernel);
    print::preamble(dialect) + &print::definitions(&module.unit, &mut Types::default())
}

/// It is an error if the device cannot run the operation.
pub fn program(graph: &Graph, template: &Template, device: &DeviceInfo) -> Result<Program> {
    let refusal = |reason: String| {
        let (device, call) = (&device.name, Call::location());
        let message = format!("{device} cannot run this kernel: {reason} (in the call at {call})");
        Error::new(ErrorKind::Unsupported, message)
    };
    let variant = &template.variant;
    let (passing, spilled) = passing::choose(&graph.operands, device.dialect).map_err(refusal)?;
    let mut module = Module::new(variant.is_narrow);
    Operands::new(graph, &passing, variant).define_all(&mut module);

    let mut types = Types::default();
    let has_constants = !module.constants.buffer.is_empty();
    let text = [
        &print::preamble(device.dialect),
        include_str!("print/launch.cl"),
        "\n",
        &passing::macros(&graph.operands, &passing, has_constants, &mut types),
        &names(graph, template, &mut module, &mut types),
        &print::definitions(&module.unit, &mut types),
        template.text,
    ]
    .concat();

    let refuse = |reason| Err(refusal(reason));
    if let Some(name) = module.recursive {
        return refuse(format!("`{name}` calls itself; write it as a loop"));
    }
    if types.uses_f64 && !device.has_f64 {
        return refuse("it uses `f64`, which the device lacks".into());
    }
    let private = (module.private.bytes()).saturating_add(TEMPLATE_ITEMS * module.largest_item);
    let limit = device.block_stack.unwrap_or(MOST_PRIVATE);
    if private > limit {
        let (private, limit) = (private.div_ceil(1 << 10), limit >> 10);
        return refuse(format!(
            "its variables and their copies take {private} KiB in each thread, and the limit is \
             {limit} KiB; keep large data in a `Vector` or a `Matrix`"
        ));
    }
    let threads = (device.block_stack).and_then(|stack| stack.checked_div(private));
    let threads = threads.into_iter().chain(variant.block).min();
    let largest_block = (threads.and_then(|threads| NonZeroUsize::new(1 << threads.ilog2())))
        .unwrap_or(NonZeroUsize::MAX);
    let can_fault = module.can_fault || !template.faults.is_empty();
    let settings = [
        ("IS_NARROW", usize::from(variant.is_narrow)),
        ("CAN_FAULT", can_fault.into()),
        ("ENDS_AT_FAULT", (!variant.has_barriers).into()),
    ];
    let block = variant.block.map(|_| ("BLOCK_SIZE", largest_block.get()));
    let define = |(name, value)| format!("#define {name} {value}\n");
    Ok(Program {
        source: settings
            .into_iter()
            .chain(block)
            .map(define)
            .collect::<String>()
            + &text,
        passing,
        sites: if can_fault { module.sites } else { Vec::new() },
        assumptions: module.assumptions,
        spilled,
        constants: module.constants.buffer,
        largest_block,
    })
}

/// The macros that [`Template`] lists.
fn names(graph: &Graph, template: &Template, module: &mut Module, types: &mut Types) -> String {
    let (mut text, variant) = (String::new(), &template.variant);
    let mut define = |name: &str, value: &str| _ = writeln!(text, "#define {name} {value}");
    for (name, named) in &graph.names {
        let (ty, name) = (graph.ty(name), name.to_uppercase());
        if ty.size() > 0 {
            define(&format!("{name}_TYPE"), &types.name(CType::Value(ty)));
        }
        match *named {
            Named::Operand(n) if graph.operands[n].role == Role::Value => {
                define(&name, &format!("operand{n}"));
            }
            Named::Operand(n) => {
                let item = format!("operand{n}[(i) - span{n}.first]");
                define(&format!("{name}_AT(i)"), &item);
            }
            Named::Chain(..) => {
                if let Loading::Packs { len, .. } = variant.loading {
                    define(&format!("{name}_PACK"), &types.name(CType::Pack(ty, len)));
                }
            }
            _ => {}
        }
    }
    for (name, ty) in &module.type_macros {
        define(&name.to_uppercase(), &types.name(*ty));
    }
    define(
        "CELL(row, col)",
        if variant.has_cells { ", row, col" } else { "" },
    );
    let size = |size| match size {
        Size::Known(value) => value.to_string(),
        Size::Operand(n) => format!("((idx)operand{n})"),
    };
    match &variant.loading {
        Loading::Items | Loading::Pairs(_) => {}
        Loading::Packs { len, tile } => {
            define("PACK", &len.to_string());
            tile.inspect(|_| define("POOL", &module.pool.to_string()));
        }
        Loading::Tiles(tiling) => {
            let mut list = String::new();
            for (phase, (ty, functions)) in tiling.phases.iter().zip(&module.phases) {
                let (ty, functions) = (types.name(CType::Value(ty)), functions.join(", "));
                let sizes = Vec::from_iter(phase.sizes.iter().copied().map(size)).join(", ");
                _ = write!(list, "\\\n    X({ty}, {functions}, {sizes}) ");
            }
            define("PHASES(X)", &list);
        }
    }
    for &(name, value) in &variant.sizes {
        define(name, &size(value));
        if let Size::Operand(n) = value {
            define(
                &format!("OVER_{name}(n)"),
                &format!("divide(n, operand{n})"),
            );
        }
    }
    for &(name, cause) in template.faults {
        define(name, &module.site(cause, fault::here()).to_string());
    }
    text
}
