//! The program for a pass: the parts that its template names, and the template.

use std::fmt::Write;
use std::num::NonZeroUsize;

use super::module::Module;
use super::operands::{Operands, Passing};
use super::value::{Form, Space};
use crate::driver::DeviceInfo;
use crate::fault::{Cause, Site};
use crate::ir::{Assumption, Kind};
use crate::plan::{Description, Part, Pass, Sizes};
use crate::profile::Call;
use crate::{Error, ErrorKind, Result};

/// The most private memory that CUDA gives a thread. OpenCL promises nothing, so its GPUs get the same.
const MOST_PRIVATE: usize = 512 << 10;

/// How many items a template keeps or passes, at most.
const TEMPLATE_ITEMS: usize = 12;

pub(crate) struct Program {
    pub(crate) source: String,
    /// How each operand is passed.
    pub(crate) passing: Vec<Passing>,
    /// What each fault number means, from 1.
    pub(crate) sites: Vec<(Cause, Site)>,
    /// The program is right only while these hold.
    pub(crate) assumptions: Vec<Assumption>,
    /// How many items a thread takes at once.
    pub(crate) pack: usize,
    /// The lines of its kernels' code, and whether they have a loop.
    pub(crate) lines: usize,
    pub(crate) has_loops: bool,
    /// The bytes of the spilled operands, but for tables' items.
    pub(crate) spilled: usize,
    /// What the buffer of constants holds, if the program has one.
    pub(crate) constants: Vec<u8>,
    /// The most threads whose private memory a group can hold.
    pub(crate) largest_group: NonZeroUsize,
}

pub(crate) fn program(
    pass: &Pass<'_>,
    Description { template, parts }: Description,
    device: &DeviceInfo,
) -> Result<Program> {
    let refusal = |reason: String| {
        let (device, call) = (&device.name, Call::location());
        let message = format!("{device} cannot run this kernel: {reason} (in the call at {call})");
        Error::new(ErrorKind::Unsupported, message)
    };
    Sizes::of(pass).check()?;
    let mut module = Module::default();
    let (mut operands, spilled) = Operands::of(pass, device.dialect).map_err(refusal)?;
    let passing = operands.0.iter().map(|operand| operand.2).collect();
    let (macros, mut defines) = (operands.macros(&mut module), String::new());
    for part in parts {
        // Each part gets its own operands, as a chain that never returns leaves some unread.
        let own = Operands(operands.0.drain(..part.operands()).collect());
        write_part(&mut module, &mut defines, part, own);
    }
    assert!(operands.0.is_empty(), "a description takes all operands");

    let refuse = |reason| Err(refusal(reason));
    if let Some(name) = module.recursive {
        return refuse(format!("`{name}` calls itself; write it as a loop"));
    }
    if module.uses_f64 && !device.has_f64 {
        return refuse("it uses `f64`, which the device lacks".into());
    }
    let private = (module.private.bytes()).saturating_add(TEMPLATE_ITEMS * module.largest_item);
    let limit = device.group_stack.unwrap_or(MOST_PRIVATE);
    if private > limit {
        let (private, limit) = (private.div_ceil(1 << 10), limit >> 10);
        return refuse(format!(
            "its variables and their copies take {private} KiB in each thread, and the limit is \
             {limit} KiB; keep large data in a `Vector` or a `Matrix`"
        ));
    }
    let threads = device
        .group_stack
        .and_then(|stack| stack.checked_div(private));
    let macros = macros.source(!module.constants.buffer.is_empty());
    let source = module.source(
        device.dialect,
        &[include_str!("templates/launch.cl"), "\n", &macros, &defines].concat(),
    ) + template;
    Ok(Program {
        source,
        passing,
        pack: module.packing.len(),
        lines: module.text.lines().count(),
        has_loops: module.loops,
        sites: module.sites,
        spilled,
        constants: module.constants.buffer,
        largest_group: threads
            .and_then(|threads| NonZeroUsize::new(1 << threads.ilog2()))
            .unwrap_or(NonZeroUsize::MAX),
        assumptions: module.assumptions,
    })
}

fn write_part(module: &mut Module, defines: &mut String, part: Part, mut operands: Operands) {
    let mut define = |name: &str, value: &str| _ = writeln!(defines, "#define {name} {value}");
    match part {
        Part::Operand(name) => {
            let (n, ty, passing) = operands.0[0];
            define(&format!("{name}_TYPE"), &module.type_name(ty));
            define(name, &operands.value().code);
            if let Passing::Items | Passing::SpilledSpan(_) = passing {
                define(
                    &format!("{name}_AT(i)"),
                    &format!("operand{n}[(i) - span{n}.first]"),
                );
            }
        }
        Part::Chain(name, ty, node) => module.write_entry(name, "u64 i", ty, |body| {
            operands.node(body, &node, "i")?.pop()
        }),
        Part::Kernel {
            name,
            kernel,
            parameters,
            result,
        } => {
            let mut declared = Vec::new();
            let receive = |(n, kind)| {
                module.largest_item = module.largest_item.max(Kind::item(kind).size());
                let form = match kind {
                    Kind::Element(ty) => Form::Copy(ty),
                    Kind::Reference(ty) => Form::Pointer(ty, Space::Private),
                    kind => Form::View(kind, Space::Output),
                };
                module.receive(form, &format!("argument{n}"), &mut declared)
            };
            let arguments = parameters.into_iter().enumerate().map(receive).collect();
            module.write_entry(name, &declared.join(", "), result, |body| {
                operands.apply(body, &kernel, arguments)
            });
        }
        Part::Packs(name, ty, node) => {
            module.write_packs(name, ty, |body| operands.node(body, &node, "i")?.pop());
            define("PACK", &module.packing.len().to_string());
        }
        Part::Tiled(name, ty, node) => {
            for (name, value) in
                module.write_tiled(name, ty, |body| operands.node(body, &node, "i")?.pop())
            {
                define(name, &value);
            }
        }
        Part::Target(name, ty, target) => module.write_target(name, ty, &target, operands),
        Part::Type(name, ty) => define(name, &module.type_name(ty)),
        Part::Number(name, value) => define(name, &value.to_string()),
        Part::Fault(name, cause, site) => define(name, &module.site(cause, site).to_string()),
    }
}
