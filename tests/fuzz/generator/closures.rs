//! Closures. While one is alive, the variables around it can only be read.

use std::mem::{replace, take};

use crate::types::Type;
use crate::writer::{Access, Writer};

impl Writer {
    /// While `write` runs, no variable that is now in scope can be changed.
    pub fn reading<R>(&mut self, write: impl FnOnce(&mut Self) -> R) -> R {
        let before = Vec::from_iter(self.variables.iter().map(|variable| variable.access));
        for variable in self
            .variables
            .iter_mut()
            .filter(|it| it.access == Access::Write)
        {
            variable.access = Access::Read;
        }
        let written = self.scoped(write);
        for (variable, access) in self.variables.iter_mut().zip(before) {
            variable.access = access;
        }
        written
    }

    /// The same, and it writes no statement.
    pub fn purely<R>(&mut self, write: impl FnOnce(&mut Self) -> R) -> R {
        let before = replace(&mut self.is_pure, true);
        let written = self.reading(write);
        self.is_pure = before;
        written
    }

    /// Declares a variable for each `$` in the patterns, and gives the list of parameters.
    pub fn parameters(&mut self, patterns: &[(&str, Type)]) -> String {
        let parameter = |&(pattern, ty): &(&str, Type)| {
            let name = self.fresh("p");
            self.declare(&name, ty, Access::Read).uniform = false;
            pattern.replace('$', &name).replace('#', &ty.to_string())
        };
        Vec::from_iter(patterns.iter().map(parameter)).join(", ")
    }

    /// A closure that changes nothing.
    pub fn closure(&mut self, patterns: &[(&str, Type)], result: Type, depth: usize) -> String {
        self.purely(|this| {
            format!(
                "|{}| {}",
                this.parameters(patterns),
                this.expression(result, depth.max(1))
            )
        })
    }

    /// One that may change `trace` and return early, unless it stands beside another such.
    pub fn busy_closure(
        &mut self,
        patterns: &[(&str, Type)],
        result: Type,
        depth: usize,
    ) -> String {
        if self.is_pure {
            return self.closure(patterns, result, depth);
        }
        let returned = self.literal(result);
        let (exits, returned) = (take(&mut self.exits), replace(&mut self.returned, returned));
        let code = self.reading(|this| {
            format!(
                "|{}| {}",
                this.parameters(patterns),
                this.block(Some(result), depth)
            )
        });
        (self.exits, self.returned) = (exits, returned);
        code
    }

    /// A block that calls a closure twice, or gives it to a function.
    pub fn named_closure(&mut self, depth: usize) -> String {
        let (ty, name) = (self.any_type(), self.fresh("closure"));
        let closure = self.busy_closure(&[("$: #", ty)], ty, depth);
        let argument = self.purely(|this| this.expression(ty, 1));
        let call = match self.dice.one_in(2) {
            true => format!("twice({name}, {argument})"),
            false => format!("{{ let first = {name}({argument}); {name}(first) }}"),
        };
        format!(
            "{{\nlet mut {name} = {closure};\nlet result = {call};\n{}}}",
            Self::observe_all("result", ty)
        )
    }
}
