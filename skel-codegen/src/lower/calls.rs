//! Calls of functions, and the parameters that receive them.

use skel_runtime::fault::Site;
use skel_runtime::ir::{self, Callee, Fact, Function, FunctionRef, Intrinsic, Kind};

use super::Defined;
use super::body::Body;
use super::value::{Form, Nature, Place, Value, View};
use crate::tree::{CType, Expr, Space, Statement, Unary, is_large};

impl Body<'_> {
    pub(super) fn call(
        &mut self,
        callee: Callee,
        site: Site,
        receiver: Option<&ir::Expr>,
        arguments: &[ir::Expr],
    ) -> Option<Value> {
        let mut values = Vec::new();
        if let Some(receiver) = receiver {
            let by_value = match callee {
                Callee::Intrinsic(intrinsic) => intrinsic != Intrinsic::Len,
                Callee::Transmute(_) | Callee::Convert(_) => true,
                Callee::Assign(_) => false,
                Callee::Function(function) => {
                    matches!((function.describe)().inputs[0], Kind::Element(_))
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
            Callee::Intrinsic(intrinsic) => Some(self.intrinsic(intrinsic, site, arguments)),
            Callee::Transmute(ty) => Some(self.transmute(arguments[0].clone().place(), ty).into()),
            Callee::Convert(ty) => Some(self.convert(arguments[0].clone().place(), ty).into()),
            Callee::Assign(intrinsic) => {
                let place = arguments[0].clone().place();
                let value = self.intrinsic(intrinsic, site, arguments).place();
                self.assign(&place, &value);
                Some(Place::unit().into())
            }
            Callee::Function(function) => self.call_function(function, Some(site), arguments),
        }
    }

    /// Several parameters take a tuple apart, and one parameter takes several arguments as a tuple.
    pub(super) fn call_kernel(
        &mut self,
        kernel: FunctionRef,
        mut captures: Vec<Value>,
        arguments: Vec<Value>,
    ) -> Option<Value> {
        match ((kernel.describe)().parameters(), &arguments[..]) {
            ([whole], [_, _, ..]) => captures.push(self.tuple(whole.item(), arguments)),
            (parts @ [_, _, ..], [Value::Place(whole)]) => {
                captures.extend((0..parts.len()).map(|it| whole.field(&it.to_string()).into()));
            }
            _ => captures.extend(arguments),
        }
        self.call_function(kernel, None, captures)
    }

    /// A kernel gets its captures and then its arguments, and is called from no site.
    fn call_function(
        &mut self,
        FunctionRef { id, describe }: FunctionRef,
        site: Option<Site>,
        arguments: Vec<Value>,
    ) -> Option<Value> {
        let function = describe();
        if function.is_inlined {
            return self.inline(function, site, arguments);
        }
        let (forms, arguments) = self.pass(&function, arguments);
        let tracks = function.facts.iter().any(|it| matches!(it, Fact::Caller));
        let instance = (id, forms, site.filter(|_| tracks));
        let defined = match self.module.instances.get(&instance) {
            Some(Some(defined)) => *defined,
            Some(None) => {
                self.module.recursive = Some(function.name);
                return None;
            }
            None => {
                self.module.instances.insert(instance.clone(), None);
                let defined = self.module.define(function.into(), &instance.1, instance.2);
                self.module.instances.insert(instance, Some(defined));
                defined
            }
        };
        self.push_call(defined, arguments)
    }

    /// The forms of a function's inputs, and their C arguments.
    fn pass(&mut self, function: &Function, inputs: Vec<Value>) -> (Vec<Form>, Vec<Expr>) {
        let (mut forms, mut arguments) = (Vec::new(), Vec::new());
        let inputs = inputs.into_iter().flat_map(Value::operands);
        for ((kind, is_capture), value) in Form::inputs(function).zip(inputs) {
            forms.push(match Form::of(kind, is_capture, Space::Private) {
                Form::Copy(ty) => {
                    arguments.extend((ty.size() > 0).then(|| value.place().expr));
                    Form::Copy(ty)
                }
                Form::Pointer(ty, _) => {
                    let mut place = value.place();
                    if place.nature == Nature::Literal {
                        place = self.temporary(ty, place.expr);
                    }
                    arguments.push(place.expr.unary(Unary::Address));
                    Form::Pointer(ty, place.space)
                }
                Form::View(kind, ..) => {
                    let view = value.items();
                    arguments.push(view.pointer);
                    arguments.extend(view.parts);
                    Form::View(kind, view.space, view.reach)
                }
            });
        }
        (forms, arguments)
    }

    /// Declares the C parameters of one of a function's inputs, and gives its value.
    pub(super) fn receive_input(
        &mut self,
        kind: Kind,
        name: &str,
        forms: &mut impl Iterator<Item = Form>,
    ) -> Value {
        if let Kind::Bundle(members) = kind {
            let member = |(member, kind)| {
                (
                    member,
                    self.receive_input(kind, &format!("{name}_{member}"), forms),
                )
            };
            return Value::Bundle(members.0().into_iter().map(member).collect());
        }
        let form = forms.next().expect("each operand has a form");
        if let Form::Copy(ty) = form {
            self.private.add(ty);
        }
        let mut value = self.receive(form, name);
        if let Value::Place(place) = &mut value {
            place.borrowed = matches!(kind, Kind::Reference(_));
        }
        value
    }

    /// Declares the C parameters of one operand, and gives its value.
    pub(super) fn receive(&mut self, form: Form, name: &str) -> Value {
        match form {
            Form::Copy(ty) if ty.size() == 0 => Place::new(Expr::Empty, ty, Nature::Fixed).into(),
            Form::Copy(ty) => {
                Place::new(self.parameter(name, CType::Value(ty)), ty, Nature::Variable).into()
            }
            Form::Pointer(ty, space) => {
                let pointer = self.parameter(name, CType::Pointer(ty, space));
                let place = Place::new(pointer.unary(Unary::Deref), ty, Nature::Variable);
                Place { space, ..place }.into()
            }
            Form::View(kind, space, reach) => {
                let pointer = self.parameter(name, CType::Pointer(kind.item(), space));
                let parts = View::parts(kind, space, reach, self.module.width);
                let parts = parts.into_iter().map(|(part, ty)| {
                    let ty = match is_large(ty) {
                        true => CType::Pointer(ty, Space::Global),
                        false => CType::Value(ty),
                    };
                    self.parameter(&format!("{name}_{part}"), ty)
                });
                Value::View(View {
                    kind,
                    space,
                    reach,
                    pointer,
                    parts: parts.collect(),
                })
            }
        }
    }

    fn push_call(&mut self, defined: Defined, arguments: Vec<Expr>) -> Option<Value> {
        let callee = &self.module.unit.functions[defined.id];
        self.reads_constants |= callee.takes_constants;
        if !callee.takes_fault {
            return self.push_bare_call(defined, None, arguments);
        }
        if !callee.is_cold {
            let result = self.push_bare_call(defined, Some(Expr::Fault), arguments);
            self.propagate();
            return result;
        }
        // Once its address left the function, the thread's own fault could not stay in registers.
        let own = self.declare(Some("own"), CType::Fault);
        let report = ["site", "a", "b"].map(|name| Expr::Member(Box::new(own.clone()), name));
        self.push(Statement::Assign(
            own.clone(),
            Expr::Fault.unary(Unary::Deref),
        ));
        let result = self.push_bare_call(defined, Some(own.unary(Unary::Address)), arguments);
        self.fail_if(report[0].clone(), report);
        result
    }

    fn push_bare_call(
        &mut self,
        defined: Defined,
        fault: Option<Expr>,
        arguments: Vec<Expr>,
    ) -> Option<Value> {
        self.private.call(defined.private);
        let call = Expr::Call(defined.id, fault.into_iter().chain(arguments).collect());
        let result = match defined.result {
            Some(ty) if ty.size() > 0 => Some(self.temporary(ty, call)),
            result => {
                self.push(Statement::Call(call));
                result.map(|ty| Place::new(Expr::Empty, ty, Nature::Fixed))
            }
        };
        result.map(Value::Place)
    }
}
