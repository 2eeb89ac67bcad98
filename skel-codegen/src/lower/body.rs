//! One function while it is lowered: its variables and its statements.

use std::rc::Rc;

use skel_runtime::fault::{Cause, Site};
use skel_runtime::ir::{self, Callee, Fact, Type};

use super::Module;
use super::private::{Private, Temporaries};
use super::value::{Nature, Place, Value};
use crate::tree::{
    CType, Expr, Function, Label, Name, Statement, Unary, Variable, VariableId, is_large,
};

/// The kernel or `#[kernel_fn]` that statements come from. A function for a template has none.
#[derive(Clone, Debug, Default)]
pub(super) struct Origin {
    function: Option<Rc<ir::Function>>,
    caller: Option<Site>,
}

impl Origin {
    pub(super) fn of(function: Rc<ir::Function>, caller: Option<Site>) -> Self {
        let function = Some(function);
        Self { function, caller }
    }

    pub(super) fn fact(&self, fact: usize) -> &Fact {
        &self
            .function
            .as_ref()
            .expect("only a function has facts")
            .facts[fact]
    }

    /// The names of the locals.
    pub(super) fn locals(&self) -> &'static [&'static str] {
        self.function
            .as_ref()
            .map_or(&[], |function| function.locals)
    }

    pub(super) fn site(&self, fact: usize) -> Site {
        match (self.fact(fact), self.caller) {
            (Fact::Site(site), _) => site,
            (Fact::Caller, Some(site)) => site,
            (other, _) => unreachable!("{other:?} is not a site"),
        }
    }

    pub(super) fn callee(&self, fact: usize) -> Callee {
        match self.fact(fact) {
            Fact::Callee(callee) => *callee,
            other => unreachable!("{other:?} is not a callee"),
        }
    }

    pub(super) fn ty(&self, fact: usize) -> &'static Type {
        self.variant(fact).0
    }

    /// A type, and the number of one of its variants.
    pub(super) fn variant(&self, fact: usize) -> (&'static Type, usize) {
        match self.fact(fact) {
            Fact::Type(ty) => (ty, 0),
            Fact::Variant(ty, variant) => (ty, *variant),
            other => unreachable!("{other:?} is not a type"),
        }
    }
}

pub(super) struct Body<'a> {
    pub(super) module: &'a mut Module,
    pub(super) origin: Origin,
    pub(super) locals: Vec<Option<Value>>,
    /// The open blocks, innermost last: each one's label in the IR, its end, and its value.
    pub(super) blocks: Vec<(usize, Label, Join)>,
    /// How many blocks have been opened.
    pub(super) labels: usize,
    /// For each open loop, whether it should be unrolled.
    pub(super) loops: Vec<bool>,
    /// How many loops were open when each local was bound.
    pub(super) bound_within: Vec<usize>,
    pub(super) private: Private,
    pub(super) temporaries: Temporaries,
    pub(super) reads_constants: bool,
    variables: Vec<Variable>,
    parameters: Vec<VariableId>,
    statements: Vec<Statement>,
    faults: bool,
}

/// Where the arms of an `if`, or the exits of a block, leave their value. It is `None` until
/// control gets there.
pub(super) type Join = Option<Place>;

impl<'a> Body<'a> {
    pub(super) fn new(module: &'a mut Module, origin: Origin) -> Self {
        Self {
            module,
            locals: vec![None; origin.locals().len()],
            blocks: Vec::new(),
            labels: 0,
            loops: Vec::new(),
            bound_within: vec![0; origin.locals().len()],
            origin,
            private: Private::default(),
            temporaries: Temporaries::default(),
            reads_constants: false,
            variables: Vec::new(),
            parameters: Vec::new(),
            statements: Vec::new(),
            faults: false,
        }
    }

    /// Returns `value`. After a fault, or with no value, any one of the type `result` will do.
    pub(super) fn end(&mut self, value: Option<Place>, result: Option<&'static Type>) {
        let needs_stand_in = self.faults || value.is_none();
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            self.private.add(value.ty);
            self.push(Statement::Return(value.expr));
        }
        if self.faults {
            self.push(Statement::Label(Label::Faulted));
        }
        if let Some(ty) = result.filter(|ty| ty.size() > 0 && needs_stand_in) {
            let nothing = self.variable((!is_large(ty)).then_some("nothing"), ty, None);
            self.push(Statement::Return(nothing.expr));
        }
    }

    pub(super) fn into_function(self, name: Name, result: Option<CType>) -> (Function, Private) {
        // The operands include the buffer of constants.
        let takes_operands = matches!(name, Name::Template(_));
        let function = Function {
            name,
            is_cold: self.private.has_large,
            takes_fault: self.faults || takes_operands,
            takes_constants: self.reads_constants && !takes_operands,
            parameters: self.parameters,
            result,
            variables: self.variables,
            body: self.statements,
        };
        (function, self.private)
    }

    pub(super) fn push(&mut self, statement: Statement) {
        self.statements.push(statement);
    }

    /// The statements that `inside` adds.
    pub(super) fn nested<R>(&mut self, inside: impl FnOnce(&mut Self) -> R) -> (Vec<Statement>, R) {
        let outer = std::mem::take(&mut self.statements);
        let result = inside(self);
        (std::mem::replace(&mut self.statements, outer), result)
    }

    pub(super) fn push_if(&mut self, condition: Expr, then: impl FnOnce(&mut Self)) {
        let then = self.nested(then).0;
        self.push(Statement::If(condition, then, Vec::new()));
    }

    pub(super) fn declare_id(&mut self, name: Option<&str>, ty: CType, zero: bool) -> VariableId {
        self.variables.push(Variable {
            name: name.map(String::from),
            ty,
            is_zeroed: zero,
        });
        self.variables.len() - 1
    }

    pub(super) fn declare(&mut self, name: Option<&str>, ty: CType) -> Expr {
        Expr::Variable(self.declare_id(name, ty, false))
    }

    pub(super) fn parameter(&mut self, name: &str, ty: CType) -> Expr {
        let id = self.declare_id(Some(name), ty, false);
        self.parameters.push(id);
        Expr::Variable(id)
    }

    /// A variable that is set to `value` here. A small one is otherwise zero when the function starts.
    pub(super) fn variable(
        &mut self,
        name: Option<&str>,
        ty: &'static Type,
        value: Option<Expr>,
    ) -> Place {
        if ty.size() == 0 {
            return Place::new(Expr::Empty, ty, Nature::Variable);
        }
        let is_reusable = name.is_none() && is_large(ty);
        let reused = is_reusable.then(|| self.temporaries.reuse(ty)).flatten();
        let variable = reused.unwrap_or_else(|| {
            self.private.add(ty);
            let is_zeroed = value.is_none() && !is_large(ty);
            Expr::Variable(self.declare_id(name, CType::Value(ty), is_zeroed))
        });
        if let Some(value) = value {
            self.push(Statement::Assign(variable.clone(), value));
        }
        let place = Place::new(variable, ty, Nature::Variable);
        if is_reusable {
            self.temporaries.live.push(place.clone());
        }
        place
    }

    pub(super) fn temporary(&mut self, ty: &'static Type, value: Expr) -> Place {
        self.variable(None, ty, Some(value)).fixed()
    }

    /// What `place` holds now, safe from later assignments.
    pub(super) fn read(&mut self, place: Place) -> Place {
        match place.nature {
            Nature::Variable => self.temporary(place.ty, place.expr),
            Nature::Fixed | Nature::Literal => Place {
                borrowed: false,
                ..place
            },
        }
    }

    pub(super) fn assign(&mut self, to: &Place, from: &Place) {
        if !to.is_empty() {
            self.push(Statement::Assign(to.expr.clone(), from.expr.clone()));
        }
    }

    /// Control reaches the join with `value`.
    pub(super) fn reach(&mut self, join: &mut Join, value: Place) {
        let to = join.get_or_insert_with(|| {
            self.private.add(value.ty);
            let variable = self.declare(None, CType::Value(value.ty));
            Place::new(variable, value.ty, Nature::Fixed)
        });
        self.assign(to, &value);
    }

    /// Leaves the function with a fault if `condition` holds.
    pub(super) fn check(&mut self, condition: Expr, cause: Cause, site: Site, [a, b]: [Expr; 2]) {
        if !condition.is_false() {
            let number = Expr::number(self.module.site(cause, site));
            self.fail_if(condition, [number, a, b]);
        }
    }

    pub(super) fn fail_if(&mut self, condition: Expr, report: [Expr; 3]) {
        self.faults = true;
        self.push(Statement::Check { condition, report });
    }

    /// Follows a call that can fault.
    pub(super) fn propagate(&mut self) {
        self.faults = true;
        self.push_if(fault_site(), |body| {
            body.push(Statement::Goto(Label::Faulted));
        });
    }
}

/// It is zero until the thread faults.
pub(super) fn fault_site() -> Expr {
    Expr::Member(Box::new(Expr::Fault.unary(Unary::Deref)), "site")
}
