//! From the IR to typed statements.
//!
//! Each operation gets a temporary of its type, which fixes the order of evaluation and rules out
//! C's integer promotions. Where a method gives `None`, control never gets past what it lowered.

mod body;
mod calls;
mod chain;
mod comparison;
mod constants;
mod enums;
mod expression;
mod inlining;
mod memory;
mod operands;
mod operations;
mod packs;
mod places;
mod position;
mod private;
mod tiles;
mod value;
mod wide;
mod window;

use std::any::TypeId;
use std::collections::HashMap;
use std::rc::Rc;

use body::{Body, Origin};
use constants::Constants;
pub(crate) use operands::Operands;
use position::Width;
use private::Private;
use skel_runtime::fault::{Cause, Site};
use skel_runtime::ir::{Assumption, Function, Type};
use value::{Form, Value};

use crate::simplify::simplify;
use crate::tree::{self, CType, FunctionId, Name, Statement, Unit};

/// A unit, with what is known of it so far.
pub(crate) struct Module {
    pub(crate) unit: Unit,
    pub(crate) constants: Constants,
    /// `None` while the function is being lowered.
    instances: HashMap<Instance, Option<Defined>>,
    /// A fault's number is its index here, plus one.
    pub(crate) sites: Vec<(Cause, Site)>,
    pub(crate) assumptions: Vec<Assumption>,
    /// A function that calls itself, which no device can run.
    pub(crate) recursive: Option<&'static str>,
    /// What the functions that the template calls take, if it calls each once.
    pub(crate) private: Private,
    /// The largest value that the template passes or gets.
    pub(crate) largest_item: usize,
    /// Whether any check is left.
    pub(crate) can_fault: bool,
    /// The bytes of shared memory for staged items.
    pub(crate) pool: usize,
    /// Further types that the template knows by name.
    pub(crate) type_macros: Vec<(String, CType)>,
    /// Each phase's type, and the names of its functions.
    pub(crate) phases: Vec<(&'static Type, [String; 3])>,
    width: Width,
}

/// A function, how it gets its inputs, and where it is called if it tracks that.
type Instance = (TypeId, Vec<Form>, Option<Site>);

/// What a caller must know of a function.
#[derive(Clone, Copy)]
struct Defined {
    id: FunctionId,
    /// `None` if it never returns.
    result: Option<&'static Type>,
    private: Private,
}

impl Module {
    pub(crate) fn new(is_narrow: bool) -> Self {
        Self {
            unit: Unit::default(),
            constants: Constants::default(),
            instances: HashMap::new(),
            sites: Vec::new(),
            assumptions: Vec::new(),
            recursive: None,
            private: Private::default(),
            largest_item: 0,
            can_fault: false,
            pool: 0,
            type_macros: Vec::new(),
            phases: Vec::new(),
            width: Width::new(is_narrow),
        }
    }

    pub(crate) fn site(&mut self, cause: Cause, site: Site) -> usize {
        let known = self.sites.iter().position(|known| *known == (cause, site));
        1 + known.unwrap_or_else(|| {
            self.sites.push((cause, site));
            self.sites.len() - 1
        })
    }

    /// Lowers a kernel as a skeleton would call it.
    pub(crate) fn define_alone(&mut self, kernel: Function) {
        let forms = Vec::from_iter(
            Form::inputs(&kernel).map(|(kind, is_capture)| Form::typical(kind, is_capture)),
        );
        self.define(kernel.into(), &forms, None);
    }

    /// Lowers `function` for inputs in these forms.
    fn define(&mut self, function: Rc<Function>, forms: &[Form], caller: Option<Site>) -> Defined {
        self.assumptions.extend_from_slice(&function.assumptions);
        let mut body = Body::new(self, Origin::of(function.clone(), caller));
        let mut forms = forms.iter().copied();
        for (input, &kind) in function.inputs.iter().enumerate() {
            body.locals[input] = Some(body.receive_input(kind, function.locals[input], &mut forms));
        }
        let value = body.value(function.body).map(Value::place);
        let result = value.as_ref().map(|value| value.ty);
        body.end(value, result);
        let (mut lowered, private) =
            body.into_function(Name::Rust(function.name), returned(result));
        lowered.is_cold |= function.cold;
        Defined {
            id: self.add(lowered),
            result,
            private,
        }
    }

    /// Lowers a function for a template to call. `compute` declares its parameters.
    fn define_for_template(
        &mut self,
        name: String,
        result: &'static Type,
        compute: impl FnOnce(&mut Body<'_>) -> Option<Value>,
    ) -> FunctionId {
        let mut body = Body::new(self, Origin::default());
        let value = compute(&mut body).map(Value::place);
        body.end(value, Some(result));
        let (lowered, private) = body.into_function(Name::Template(name), returned(Some(result)));
        self.private.call(private);
        self.largest_item = self.largest_item.max(result.size());
        self.add(lowered)
    }

    fn add(&mut self, mut function: tree::Function) -> FunctionId {
        simplify(&mut function);
        Statement::walk(&mut function.body, &mut |statement| {
            self.can_fault |= matches!(statement, Statement::Check { .. });
        });
        self.unit.functions.push(function);
        self.unit.functions.len() - 1
    }
}

fn returned(ty: Option<&'static Type>) -> Option<CType> {
    ty.filter(|ty| ty.size() > 0).map(CType::Value)
}
