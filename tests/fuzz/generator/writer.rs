//! What is in scope while a body is written.
//!
//! Every body folds values into a `u64` called `trace`, and returns it.

use crate::dice::Dice;
use crate::types::{AGGREGATES, CHOICES, F32, F64, I32, INTEGERS, MODE, TURN, Type};

/// Stands before the name of a float method that plain Rust takes from `skel::math`.
pub const OWN_MATH: char = '§';

/// What the borrow checker allows.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Access {
    None,
    Read,
    Write,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    /// The type of what it refers to, if it is a reference.
    pub ty: Type,
    pub reference: bool,
    pub access: Access,
    /// Whether it started with the same value in all lanes.
    pub uniform: bool,
}

#[derive(Clone)]
pub struct Exit {
    pub label: String,
    pub is_loop: bool,
    pub value: Option<Type>,
}

pub struct Writer {
    pub dice: Dice,
    pub variables: Vec<Variable>,
    pub exits: Vec<Exit>,
    /// The parameters of `helper`, if it can be called: an element, and what it borrows mutably.
    pub helper: Option<(Type, Type)>,
    /// Whether `generic` can be called.
    pub has_generic: bool,
    /// Whether to use only what is the same in all lanes.
    pub uniform: bool,
    /// Whether to leave `trace` alone, as a closure must beside another.
    pub is_pure: bool,
    /// What a `return` gives.
    pub returned: String,
    /// How many more operations to write before winding up.
    pub fuel: usize,
    /// The scalars that this kernel favours, so that its variables meet.
    palette: [Type; 4],
    names: usize,
}

impl Writer {
    pub fn new(seed: u64) -> Self {
        let mut dice = Dice(seed);
        let [first, second] = [(); 2].map(|()| Type::Integer(dice.word(INTEGERS)));
        Self {
            palette: [I32, first, second, dice.pick(&[F32, F32, F64])],
            dice,
            variables: Vec::new(),
            exits: Vec::new(),
            helper: None,
            has_generic: false,
            uniform: false,
            is_pure: false,
            returned: "trace".into(),
            fuel: 0,
            names: 0,
        }
    }

    /// Uses up some fuel, if there is any.
    pub fn spend(&mut self) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        self.fuel > 0
    }

    pub fn integer_type(&mut self) -> Type {
        self.dice.pick(&self.palette[..3])
    }

    pub fn number_type(&mut self) -> Type {
        self.dice.pick(&self.palette)
    }

    pub fn any_type(&mut self) -> Type {
        match self.dice.below(10) {
            0 => self.dice.pick(&[Type::Bool, Type::Bool, MODE, TURN]),
            1..=3 => self.dice.pick(&AGGREGATES),
            4 => self.dice.pick(&CHOICES),
            _ => self.number_type(),
        }
    }

    pub fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// A name that often shadows another, and that C often reserves.
    pub fn name(&mut self) -> String {
        match self.dice.one_in(2) {
            true => self
                .dice
                .word("x y kernel local half int min len f32 default")
                .into(),
            false => self.fresh("v"),
        }
    }

    pub fn declare(&mut self, name: &str, ty: Type, access: Access) -> &mut Variable {
        self.variables.push(Variable {
            name: name.into(),
            ty,
            reference: false,
            access,
            uniform: self.uniform,
        });
        self.variables.last_mut().expect("it was just pushed")
    }

    pub fn scoped<R>(&mut self, write: impl FnOnce(&mut Self) -> R) -> R {
        let depth = self.variables.len();
        let written = write(self);
        self.variables.truncate(depth);
        written
    }

    /// While `write` runs, a variable is borrowed, and allows no more than `access`.
    pub fn limited<R>(
        &mut self,
        variable: usize,
        access: Access,
        write: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let before = self.variables[variable].access;
        if access < before {
            self.variables[variable].access = access;
        }
        let written = write(self);
        self.variables[variable].access = before;
        written
    }

    /// One time in `count`, `write` uses only what is the same in all lanes.
    pub fn sometimes_uniform<R>(&mut self, count: usize, write: impl FnOnce(&mut Self) -> R) -> R {
        let before = self.uniform;
        self.uniform |= self.dice.one_in(count);
        let written = write(self);
        self.uniform = before;
        written
    }
}
