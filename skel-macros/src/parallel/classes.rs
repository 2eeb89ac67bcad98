//! Which values of a nest have one type, if all are numbers or `bool`s.
//!
//! rustc checks the loop as written, so this need not. It finds a type for each class with which
//! the kernels compile, and which stands in for types that are not primitive.

/// Sets of primitive types.
pub const FLOAT: u8 = 1;
pub const SIGNED: u8 = 2;
pub const UNSIGNED: u8 = 4;
pub const BOOL: u8 = 8;
pub const INTEGER: u8 = SIGNED | UNSIGNED;
pub const NUMBER: u8 = INTEGER | FLOAT;
pub const ANY: u8 = NUMBER | BOOL;

const NAMES: [&str; 13] = [
    "usize", "bool", "f32", "f64", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64",
];

/// The first classes are those of the [`NAMES`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Class(usize);

impl Class {
    pub const USIZE: Self = Self(0);
    pub const BOOL: Self = Self(1);

    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().position(|it| *it == name).map(Self)
    }
}

/// A forest, in which each class has a parent and a root has the types that are still possible.
#[derive(Clone)]
pub struct Classes(Vec<(usize, u8)>);

impl Default for Classes {
    fn default() -> Self {
        let set = |name: &str| match name.as_bytes()[0] {
            b'f' => FLOAT,
            b'i' => SIGNED,
            b'u' => UNSIGNED,
            _ => BOOL,
        };
        Self(NAMES.into_iter().map(set).enumerate().collect())
    }
}

impl Classes {
    pub fn fresh(&mut self, set: u8) -> Class {
        self.0.push((self.0.len(), set));
        Class(self.0.len() - 1)
    }

    fn root(&self, Class(mut class): Class) -> usize {
        while self.0[class].0 != class {
            class = self.0[class].0;
        }
        class
    }

    pub fn are_same(&self, a: Class, b: Class) -> bool {
        self.root(a) == self.root(b)
    }

    pub fn may_be(&self, class: Class, set: u8) -> bool {
        self.0[self.root(class)].1 & set != 0
    }

    /// `None` if no type is left.
    pub fn narrow(&mut self, class: Class, set: u8) -> Option<()> {
        let root = self.root(class);
        self.may_be(class, set).then(|| self.0[root].1 &= set)
    }

    pub fn unify(&mut self, a: Class, b: Class) -> Option<()> {
        let (a, b) = (self.root(a), self.root(b));
        let (root, other) = (a.min(b), a.max(b));
        if other < NAMES.len() && other != root {
            return None;
        }
        self.narrow(Class(root), self.0[other].1)?;
        self.0[other].0 = root;
        Some(())
    }

    pub fn name(&self, class: Class) -> Option<&'static str> {
        NAMES.get(self.root(class)).copied()
    }

    pub fn stand_in(&self, class: Class) -> &'static str {
        let choices = [(SIGNED, "i64"), (FLOAT, "f64"), (UNSIGNED, "u64")];
        let first = choices.iter().find(|it| self.may_be(class, it.0));
        (self.name(class)).unwrap_or(first.map_or("bool", |it| it.1))
    }
}
