//! The statements of one C function, as they are written.
//!
//! All variables are declared at the top. C++ forbids a jump past a declaration,
//! and clang routes a jump out of a variable's scope through clean-up code, which
//! can turn a loop into a shape that LLVM 15, and so PoCL 3, miscompiles.

use super::module::{Module, identifier};
use super::private::{Private, Temporaries, is_large};
use super::types::zero;
use super::value::{Nature, Place, Value};
use crate::fault::{Cause, Site};
use crate::ir::{Callee, Fact, Function, Type};

pub(super) struct Body<'a> {
    pub(super) module: &'a mut Module,
    pub(super) function: &'a Function,
    pub(super) locals: Vec<Option<Value>>,
    /// The open blocks, innermost last.
    pub(super) blocks: Vec<(usize, Join)>,
    /// For each open loop, whether it should be unrolled.
    pub(super) loops: Vec<bool>,
    /// How many loops were open when each local was bound.
    pub(super) bound_within: Vec<usize>,
    pub(super) private: Private,
    pub(super) temporaries: Temporaries,
    pub(super) reads_constants: bool,
    caller: Option<Site>,
    declarations: String,
    statements: String,
    depth: usize,
    names: usize,
    faults: bool,
}

/// The body of a function, and what its callers must know.
pub(super) struct Finished {
    pub(super) statements: String,
    pub(super) faults: bool,
    pub(super) reads_constants: bool,
    pub(super) private: Private,
}

/// Where the branches of an `if`, or the exits of a block, leave their value.
pub(super) struct Join {
    pub(super) name: String,
    /// `None` until control reaches the join.
    ty: Option<&'static Type>,
}

impl<'a> Body<'a> {
    pub(super) fn new(
        module: &'a mut Module,
        function: &'a Function,
        caller: Option<Site>,
    ) -> Self {
        let locals = vec![None; function.locals.len()];
        Self {
            module,
            function,
            locals,
            blocks: Vec::new(),
            loops: Vec::new(),
            bound_within: vec![0; function.locals.len()],
            private: Private::default(),
            temporaries: Temporaries::default(),
            reads_constants: false,
            caller,
            declarations: String::new(),
            statements: String::new(),
            depth: 1,
            names: 0,
            faults: false,
        }
    }

    /// The body of a function that calls no kernel.
    pub(super) fn statements(module: &mut Module, write: impl FnOnce(&mut Body<'_>)) -> String {
        let none = Function::describe(|_| {});
        let mut body = Body::new(module, &none, None);
        write(&mut body);
        body.finish(None, None).statements
    }

    /// The statements, ending in the return of `result`.
    /// `returns` is the function's type if that may not be the result's.
    pub(super) fn finish(
        mut self,
        result: Option<&Place>,
        returns: Option<&'static Type>,
    ) -> Finished {
        let result = result.filter(|result| !result.is_empty());
        if let Some(result) = result {
            self.private.add(result.ty);
            self.line(format!("return {};", result.code));
        }
        if self.faults {
            self.statements += "faulted:;\n";
        }
        if let Some(ty) = returns
            .or(result.map(|result| result.ty))
            .filter(|ty| ty.size() > 0 && (self.faults || result.is_none()))
        {
            let nothing = self.variable(if is_large(ty) { "" } else { "nothing" }, ty, None);
            self.line(format!("return {};", nothing.code));
        }
        Finished {
            statements: self.declarations + &self.statements,
            faults: self.faults,
            reads_constants: self.reads_constants,
            private: self.private,
        }
    }

    pub(super) fn line(&mut self, text: impl AsRef<str>) {
        self.statements += &format!("{}{}\n", "    ".repeat(self.depth), text.as_ref());
    }

    pub(super) fn declare(&mut self, ty: &str, declarator: &str) {
        self.declarations += &format!("    {ty} {declarator};\n");
    }

    /// Writes `head { .. }`.
    pub(super) fn braces<R>(&mut self, head: &str, inside: impl FnOnce(&mut Self) -> R) -> R {
        self.line(format!("{head} {{").trim_start());
        self.depth += 1;
        let result = inside(self);
        self.depth -= 1;
        self.line("}");
        result
    }

    /// Writes a loop. A compiler unrolls it only if it knows the number of rounds.
    pub(super) fn repeat<R>(&mut self, inside: impl FnOnce(&mut Self) -> R) {
        let start = self.statements.len();
        self.loops.push(false);
        self.braces("for (;;)", inside);
        if self.loops.pop() == Some(true) {
            self.statements
                .insert_str(start + 4 * self.depth, "UNROLL ");
        }
    }

    /// A name that nothing else has: a temporary's if `stem` is empty.
    pub(super) fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        match stem {
            "" => format!("t{}", self.names),
            _ => format!("v{}_{}", self.names, identifier(stem)),
        }
    }

    /// A variable that is set to `value` here. A small one is otherwise zero when the function starts.
    pub(super) fn variable(&mut self, stem: &str, ty: &'static Type, value: Option<&str>) -> Place {
        if ty.size() == 0 {
            return Place::new(self.name(stem), ty, Nature::Variable);
        }
        let is_reusable = stem.is_empty() && is_large(ty);
        let reused = is_reusable.then(|| self.temporaries.reuse(ty)).flatten();
        let name = reused.unwrap_or_else(|| {
            let (name, declared) = (self.name(stem), self.module.type_name(ty));
            match value.is_some() || is_large(ty) {
                true => self.declare(&declared, &name),
                false => self.declare(&declared, &format!("{name} = {}", zero(ty))),
            }
            self.private.add(ty);
            name
        });
        if let Some(value) = value {
            self.line(format!("{name} = {value};"));
        }
        let place = Place::new(name, ty, Nature::Variable);
        if is_reusable {
            self.temporaries.live.push(place.clone());
        }
        place
    }

    pub(super) fn temporary(&mut self, ty: &'static Type, value: &str) -> Place {
        self.variable("", ty, Some(value)).fixed()
    }

    /// What `place` holds now, safe from later assignments.
    pub(super) fn read(&mut self, place: Place) -> Place {
        match place.nature {
            Nature::Variable => self.temporary(place.ty, &place.code),
            Nature::Fixed | Nature::Literal => Place {
                borrowed: false,
                ..place
            },
        }
    }

    pub(super) fn assign(&mut self, to: &Place, from: &Place) {
        if !to.is_empty() {
            self.line(format!("{} = {};", to.code, from.code));
        }
    }

    pub(super) fn open_join(&mut self) -> Join {
        Join {
            name: self.name(""),
            ty: None,
        }
    }

    /// Control reaches the join with `value`.
    pub(super) fn reach(&mut self, join: &mut Join, value: Place) {
        join.ty = Some(value.ty);
        self.assign(&Place::new(&join.name, value.ty, Nature::Variable), &value);
    }

    pub(super) fn close_join(&mut self, join: Join) -> Option<Value> {
        let ty = join.ty?;
        if ty.size() > 0 {
            let declared = self.module.type_name(ty);
            self.private.add(ty);
            self.declare(&declared, &join.name);
        }
        Some(Place::new(join.name, ty, Nature::Fixed).into())
    }

    /// Leaves the function with a fault if `condition` holds.
    pub(super) fn check(&mut self, condition: &str, cause: Cause, site: Site, [a, b]: [&str; 2]) {
        let number = self.module.site(cause, site);
        self.faults = true;
        self.line(format!(
            "if ({condition}) {{ fail(fault, {number}, {a}, {b}); goto faulted; }}"
        ));
    }

    /// Follows a call that can fault.
    pub(super) fn propagate(&mut self) {
        self.faults = true;
        self.line("if (fault->site) goto faulted;");
    }

    pub(super) fn site(&self, fact: usize) -> Site {
        match (&self.function.facts[fact], self.caller) {
            (Fact::Site(site), _) => site,
            (Fact::Caller, Some(site)) => site,
            (other, _) => unreachable!("{other:?} is not a site"),
        }
    }

    pub(super) fn callee(&self, fact: usize) -> Callee {
        match &self.function.facts[fact] {
            Fact::Callee(callee) => *callee,
            other => unreachable!("{other:?} is not a callee"),
        }
    }

    pub(super) fn ty(&self, fact: usize) -> &'static Type {
        match &self.function.facts[fact] {
            Fact::Type(ty) => ty,
            other => unreachable!("{other:?} is not a type"),
        }
    }
}
