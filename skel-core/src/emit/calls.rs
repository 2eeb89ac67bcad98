//! Calls of functions.

use super::body::Body;
use super::module::Defined;
use super::value::{Form, Nature, Place, Space, Value};
use crate::fault::Site;
use crate::ir::{Callee, Expr, Fact, Function, Kind, Op};

impl Body<'_> {
    pub(super) fn call(
        &mut self,
        callee: Callee,
        site: Site,
        receiver: Option<&Expr>,
        arguments: &[Expr],
    ) -> Option<Value> {
        let mut values = Vec::new();
        if let Some(receiver) = receiver {
            let by_value = match callee {
                Callee::Op(op) => op != Op::Len,
                Callee::Transmute(_) => true,
                Callee::Assign(_) => false,
                Callee::Function(_, describe) => {
                    matches!(Function::describe(describe).inputs[0], Kind::Element(_))
                }
            };
            values.push(match self.base(receiver)? {
                Value::Place(place) if by_value => self.read(place).into(),
                other => other,
            });
        }
        for argument in arguments {
            values.push(self.value(argument)?);
        }
        self.invoke(callee, site, values)
    }

    pub(super) fn invoke(
        &mut self,
        callee: Callee,
        site: Site,
        arguments: Vec<Value>,
    ) -> Option<Value> {
        match callee {
            Callee::Op(op) => Some(self.operation(op, site, arguments)),
            Callee::Transmute(ty) => Some(self.transmute(arguments[0].clone().place(), ty).into()),
            Callee::Assign(op) => {
                let place = arguments[0].clone().place();
                let value = self.operation(op, site, arguments).place();
                self.assign(&place, &value);
                Some(Place::unit().into())
            }
            Callee::Function(id, describe) => {
                let function = Function::describe(describe);
                let (forms, arguments) = self.pass(&function, arguments);
                let caller = function
                    .facts
                    .iter()
                    .any(|fact| matches!(fact, Fact::Caller))
                    .then_some(site);
                let instance = (id, forms, caller);
                let defined = match self.module.instances.get(&instance) {
                    Some(Some(defined)) => defined.clone(),
                    Some(None) => {
                        self.module.recursive = Some(function.name);
                        return None;
                    }
                    None => {
                        self.module.instances.insert(instance.clone(), None);
                        let defined = self.module.define(&function, &instance.1, caller);
                        self.module
                            .instances
                            .insert(instance, Some(defined.clone()));
                        defined
                    }
                };
                self.write_call(&defined, arguments)
            }
        }
    }

    /// Calls a kernel with its captures and then its arguments.
    pub(super) fn apply(&mut self, kernel: &Function, inputs: Vec<Value>) -> Option<Value> {
        let (forms, arguments) = self.pass(kernel, inputs);
        let defined = self.module.define(kernel, &forms, None);
        self.write_call(&defined, arguments)
    }

    /// The forms of a function's inputs, and their C arguments.
    fn pass(&mut self, function: &Function, inputs: Vec<Value>) -> (Vec<Form>, Vec<String>) {
        let (mut forms, mut arguments) = (Vec::new(), Vec::new());
        for (input, value) in inputs.into_iter().enumerate() {
            forms.push(match Form::of(function, input, Space::Private) {
                form @ Form::Copy(_) => {
                    arguments.extend(
                        Some(value.place())
                            .filter(|place| !place.is_empty())
                            .map(|place| place.code),
                    );
                    form
                }
                Form::Pointer(ty, _) => {
                    let mut place = value.place();
                    if place.nature == Nature::Literal {
                        place = self.temporary(ty, &place.code);
                    }
                    arguments.push(format!("&{}", place.code));
                    Form::Pointer(ty, place.space)
                }
                Form::View(kind, _) => {
                    let view = self.items(value);
                    arguments.push(view.pointer);
                    arguments.extend(view.parts);
                    Form::View(kind, view.space)
                }
            });
        }
        (forms, arguments)
    }

    fn write_call(&mut self, defined: &Defined, arguments: Vec<String>) -> Option<Value> {
        let result = match (defined.faults, defined.cold) {
            (false, _) => return self.write_bare_call(defined, None, arguments),
            (true, false) => self.write_bare_call(defined, Some("fault"), arguments),
            // Once its address left the function, the thread's own fault could not stay in registers.
            (true, true) => self.braces("", |body| {
                body.line("Fault own = {0};");
                let result = body.write_bare_call(defined, Some("&own"), arguments);
                body.line("if (own.site) *fault = own;");
                result
            }),
        };
        self.propagate();
        result
    }

    fn write_bare_call(
        &mut self,
        defined: &Defined,
        fault: Option<&str>,
        mut arguments: Vec<String>,
    ) -> Option<Value> {
        arguments.splice(..0, fault.map(String::from));
        if defined.reads_constants {
            self.reads_constants = true;
            arguments.push("large_constants".into());
        }
        self.private.call(defined.private);
        let call = format!("{}({})", defined.name, arguments.join(", "));
        let result = match defined.result {
            Some(ty) if ty.size() > 0 => Some(self.temporary(ty, &call)),
            result => {
                self.line(format!("{call};"));
                result.map(|ty| Place::new("", ty, Nature::Fixed))
            }
        };
        result.map(Value::Place)
    }
}
