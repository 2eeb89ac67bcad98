//! A translation unit: the types, constants and functions emitted so far.

use std::any::TypeId;
use std::collections::HashMap;
use std::fmt::Write;

use super::body::{Body, Finished};
use super::constants::{BUFFER_PARAMETER, Constants};
use super::packs::Packing;
use super::private::{Private, is_large};
use super::value::{Form, Nature, Place, Space, Value, View};
use crate::driver::Dialect;
use crate::fault::{Cause, Site};
use crate::ir::{Assumption, Function, Kind, Type};

#[derive(Default)]
pub(super) struct Module {
    /// The types, and the functions. Each definition follows those that it uses.
    pub(super) typedefs: String,
    pub(super) text: String,
    pub(super) types: HashMap<&'static Type, String>,
    pub(super) constants: Constants,
    /// `None` while the function is being emitted.
    pub(super) instances: HashMap<Instance, Option<Defined>>,
    /// A fault's number is its index here, plus one.
    pub(super) sites: Vec<(Cause, Site)>,
    pub(super) assumptions: Vec<Assumption>,
    pub(super) uses_f64: bool,
    /// A function that calls itself, which no device can run.
    pub(super) recursive: Option<&'static str>,
    /// Whether any function has a loop.
    pub(super) loops: bool,
    pub(super) packing: Packing,
    /// What the functions that the template calls take, if it calls each once.
    pub(super) private: Private,
    /// The largest value that the template passes or gets.
    pub(super) largest_item: usize,
    functions: usize,
}

/// A function, how it gets its inputs, and where it is called if it tracks that.
pub(super) type Instance = (TypeId, Vec<Form>, Option<Site>);

/// A C function.
#[derive(Clone)]
pub(super) struct Defined {
    pub(super) name: String,
    /// Whether it is never inlined.
    pub(super) cold: bool,
    /// `None` if it never returns.
    pub(super) result: Option<&'static Type>,
    /// Whether it takes a `Fault*` first.
    pub(super) faults: bool,
    /// Whether it takes the buffer of constants last.
    pub(super) reads_constants: bool,
    pub(super) private: Private,
}

/// `name` in the letters that C allows. Distinct names stay distinct.
pub(super) fn identifier(name: &str) -> String {
    let spell = |c: char| {
        if c.is_ascii_alphanumeric() || c == '_' {
            c.to_string()
        } else {
            format!("_u{:x}_", c as u32)
        }
    };
    name.trim_start_matches("r#").chars().map(spell).collect()
}

impl Module {
    /// The whole text, with `declarations` ahead of the definitions.
    pub(super) fn source(&self, dialect: Dialect, declarations: &str) -> String {
        let preamble = match dialect {
            Dialect::Cuda => include_str!("templates/cuda.cl"),
            Dialect::OpenCl => include_str!("templates/opencl.cl"),
        };
        [
            preamble,
            include_str!("templates/common.cl"),
            declarations,
            &self.typedefs,
            &self.constants.source(),
            &self.text,
        ]
        .concat()
    }

    pub(super) fn site(&mut self, cause: Cause, site: Site) -> usize {
        let known = self.sites.iter().position(|known| *known == (cause, site));
        1 + known.unwrap_or_else(|| {
            self.sites.push((cause, site));
            self.sites.len() - 1
        })
    }

    /// Emits `function` for inputs in these forms.
    pub(super) fn define(
        &mut self,
        function: &Function,
        forms: &[Form],
        caller: Option<Site>,
    ) -> Defined {
        self.assumptions.extend_from_slice(&function.assumptions);
        let mut parameters = Vec::new();
        let mut body = Body::new(self, function, caller);
        for (input, form) in forms.iter().enumerate() {
            let name = body.name(function.locals[input]);
            let mut value = body.module.receive(*form, &name, &mut parameters);
            if let Form::Copy(ty) = form {
                body.private.add(ty);
            }
            if let Value::Place(place) = &mut value {
                place.borrowed = matches!(function.inputs[input], Kind::Reference(_));
            }
            body.locals[input] = Some(value);
        }
        let result = body.value(function.body).map(Value::place);
        let Finished {
            statements,
            faults,
            reads_constants,
            private,
        } = body.finish(result.as_ref(), None);
        let cold = function.cold || private.has_large;
        if reads_constants {
            parameters.push(BUFFER_PARAMETER.into());
        }
        if faults {
            parameters.insert(0, "Fault* fault".into());
        }
        self.functions += 1;
        let name = format!("f{}_{}", self.functions, identifier(function.name));
        let result = result.map(|result| result.ty);
        self.write_function(cold, &name, &parameters.join(", "), result, &statements);
        Defined {
            name,
            result,
            faults,
            cold,
            reads_constants,
            private,
        }
    }

    /// Emits a function for a template to call, which takes `parameters` and all operands.
    pub(super) fn write_entry(
        &mut self,
        name: &str,
        parameters: &str,
        result: &'static Type,
        compute: impl FnOnce(&mut Body<'_>) -> Option<Value>,
    ) {
        let none = Function::describe(|_| {});
        let mut body = Body::new(self, &none, None);
        let value = compute(&mut body).map(Value::place);
        let Finished {
            statements,
            private,
            ..
        } = body.finish(value.as_ref(), Some(result));
        self.private.call(private);
        self.largest_item = self.largest_item.max(result.size());
        let gained = self.packing.take_parameters();
        let parameters = format!("Fault* fault, {parameters}{gained} PARAMETERS");
        self.write_function(
            private.has_large,
            name,
            &parameters,
            Some(result),
            &statements,
        );
    }

    fn write_function(
        &mut self,
        cold: bool,
        name: &str,
        parameters: &str,
        result: Option<&'static Type>,
        statements: &str,
    ) {
        let result = result
            .filter(|ty| ty.size() > 0)
            .map_or("void".into(), |ty| self.type_name(ty));
        let qualifier = if cold { "COLD" } else { "FUNCTION" };
        let parameters = if parameters.is_empty() {
            "void"
        } else {
            parameters
        };
        _ = write!(
            self.text,
            "\n{qualifier} {result} {name}({parameters}) {{\n{statements}}}\n"
        );
    }

    /// Declares the C parameters of one input, and gives its value.
    pub(super) fn receive(
        &mut self,
        form: Form,
        name: &str,
        parameters: &mut Vec<String>,
    ) -> Value {
        match form {
            Form::Copy(ty) => {
                if ty.size() > 0 {
                    parameters.push(format!("{} {name}", self.type_name(ty)));
                }
                Place::new(name, ty, Nature::Variable).into()
            }
            Form::Pointer(ty, space) => {
                parameters.push(format!("{} {name}", self.pointer_type(ty, space)));
                Place {
                    space,
                    ..Place::new(format!("(*{name})"), ty, Nature::Variable)
                }
                .into()
            }
            Form::View(kind, space) => {
                parameters.push(format!("{} {name}", self.pointer_type(kind.item(), space)));
                let mut parts = Vec::new();
                for (part, ty) in View::parts(kind) {
                    let declared = match is_large(ty) {
                        true => self.pointer_type(ty, Space::Global),
                        false => self.type_name(ty),
                    };
                    parameters.push(format!("{declared} {name}_{part}"));
                    parts.push(format!("{name}_{part}"));
                }
                Value::View(View {
                    kind,
                    space,
                    pointer: name.into(),
                    parts,
                })
            }
        }
    }
}
