//! Variables and their parts.

use crate::types::{I32, Type, USIZE};
use crate::writer::{Access, Writer};

pub struct Place {
    pub code: String,
    pub ty: Type,
    /// The variable that it is a part of.
    pub root: usize,
}

impl Writer {
    /// A place whose type passes `test`, with a liking for recent variables.
    pub fn place(&mut self, access: Access, test: &dyn Fn(Type) -> bool) -> Option<Place> {
        let usable = |&at: &usize| {
            let variable = &self.variables[at];
            variable.access >= access
                && (variable.uniform || !self.uniform)
                && variable.ty.holds(test)
                && self.variables[at + 1..]
                    .iter()
                    .all(|later| later.name != variable.name)
        };
        let roots: Vec<_> = (0..self.variables.len()).filter(usable).collect();
        if roots.is_empty() {
            return None;
        }
        let root = self.dice.pick(&roots).max(self.dice.pick(&roots));
        let variable = self.variables[root].clone();
        let (mut code, mut ty) = (variable.name, variable.ty);
        if variable.reference && (test(ty) || self.dice.one_in(4)) {
            code = format!("(*{code})");
        }
        while !test(ty) {
            if let Some(item) = ty.item() {
                let index = self.limited(root, Access::Read, |this| this.index(&code, ty));
                (code, ty) = (format!("{code}[{index}]"), item);
            } else {
                let mut fields = ty.fields();
                fields.retain(|field| field.1.holds(test));
                let (name, field) = self.dice.pick(&fields);
                (code, ty) = (format!("{code}.{name}"), field);
            }
        }
        Some(Place { code, ty, root })
    }

    pub fn element_place(&mut self, access: Access) -> Option<Place> {
        match self.dice.one_in(4) {
            true => self.place(access, &|ty| !matches!(ty, Type::Slice(_))),
            false => self.place(access, &Type::is_scalar),
        }
    }

    /// An index within bounds. No slice in a variable is empty.
    fn index(&mut self, base: &str, ty: Type) -> String {
        let (least, len) = match ty {
            Type::Array(_, len) => (len, len.to_string()),
            _ => (1, format!("{base}.len()")),
        };
        if self.dice.one_in(4) || !self.spend() {
            return self.dice.below(least).to_string();
        }
        // Another side of the statement may read or step the same counter.
        if self.dice.one_in(4)
            && let Some(counter) = self.place(Access::Write, &|ty| ty == I32)
        {
            return format!("advance(&mut {}) as usize % {len}", counter.code);
        }
        format!("{} % {len}", self.expression(USIZE, 1))
    }
}
