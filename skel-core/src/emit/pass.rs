//! The program for a pass: the parts that its template names, and the template.

use std::fmt::Write;

use super::module::Module;
use super::operands::{Operands, Passing};
use super::value::{Form, Space};
use crate::driver::DeviceInfo;
use crate::fault::{Cause, Site};
use crate::ir::Kind;
use crate::plan::{Description, Part, Pass};
use crate::{Error, ErrorKind, Result};

pub(crate) struct Program {
    pub(crate) source: String,
    /// How each operand is passed.
    pub(crate) passing: Vec<Passing>,
    /// What each fault number means, from 1.
    pub(crate) sites: Vec<(Cause, Site)>,
    /// How many items a thread takes at once.
    pub(crate) pack: usize,
    /// The lines of its kernels' code, and whether they have a loop.
    pub(crate) lines: usize,
    pub(crate) has_loops: bool,
}

pub(crate) fn program(
    pass: &Pass<'_>,
    Description { template, parts }: Description,
    device: &DeviceInfo,
) -> Result<Program> {
    let mut module = Module::default();
    let mut operands = Operands::of(pass);
    let passing = operands.0.iter().map(|operand| operand.2).collect();
    let mut defines = operands.macros(&mut module);
    for part in parts {
        // Each part gets its own operands, as a chain that never returns leaves some unread.
        let own = Operands(operands.0.drain(..part.operands()).collect());
        write_part(&mut module, &mut defines, part, own);
    }
    assert!(operands.0.is_empty(), "a description takes all operands");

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
        passing,
        pack: module.packing.len(),
        lines: module.text.lines().count(),
        has_loops: module.loops,
        sites: module.sites,
    })
}

fn write_part(module: &mut Module, defines: &mut String, part: Part, mut operands: Operands) {
    let mut define = |name: &str, value: &str| _ = writeln!(defines, "#define {name} {value}");
    match part {
        Part::Operand(name) => {
            let (n, ty, passing) = operands.0[0];
            define(&format!("{name}_TYPE"), &module.type_name(ty));
            define(name, &operands.value().code);
            if passing == Passing::Items {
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
