//! A function's tree with the facts that complete it.

use std::any::TypeId;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::tree::{Expr, Intrinsic};
use super::types::Type;
use crate::fault::Site;

/// The type of a parameter or a capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Element(&'static Type),
    Reference(&'static Type),
    Slice(&'static Type),
    Matrix(&'static Type),
    Tensor(&'static Type),
    Window(&'static WindowType),
}

impl Kind {
    /// The element type that a value of this kind is, refers to or holds.
    pub fn item(self) -> &'static Type {
        let (Self::Element(ty)
        | Self::Reference(ty)
        | Self::Slice(ty)
        | Self::Matrix(ty)
        | Self::Tensor(ty)
        | Self::Window(&WindowType { item: ty, .. })) = self;
        ty
    }
}

/// The type of a stencil's window. Its item and its rank identify it.
pub struct WindowType {
    pub item: &'static Type,
    pub rank: usize,
    /// What a window knows of each axis: a record with a `len`, a `radius` and a `margin`.
    pub axis: &'static Type,
    /// The function of an axis and an index that applies the edge's rule.
    pub locate: fn() -> Callee,
}

impl PartialEq for WindowType {
    fn eq(&self, other: &Self) -> bool {
        (self.item, self.rank) == (other.item, other.rank)
    }
}

impl Eq for WindowType {}

impl Hash for WindowType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.item, self.rank).hash(state);
    }
}

impl fmt::Debug for WindowType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}, {}", self.item, self.rank)
    }
}

/// A kernel or a `#[kernel_fn]`, which is described on demand.
#[derive(Clone, Copy, Debug)]
pub struct FunctionRef {
    pub id: TypeId,
    pub describe: fn() -> Function,
}

/// What a call means.
#[derive(Clone, Copy, Debug)]
pub enum Callee {
    Intrinsic(Intrinsic),
    /// The compound assignment of an operator, such as `+=`.
    Assign(Intrinsic),
    /// A scalar's bits, as this type of the same width.
    Transmute(&'static Type),
    Function(FunctionRef),
}

/// A value that is known when the program is generated.
#[derive(Debug, PartialEq, Eq, Hash, Clone)]
pub struct Constant {
    pub kind: Kind,
    pub bytes: Vec<u8>,
}

/// A hand-written comparison of enums.
#[derive(Debug)]
pub struct TruthTable {
    pub rows: Vec<Constant>,
    pub columns: Vec<Constant>,
    /// A slice of `bool`, row by row.
    pub results: Constant,
}

/// A test of whether user code that the host ran for a description still gives what it gave then.
#[derive(Clone)]
pub struct Assumption(pub Arc<dyn Fn() -> bool + Send + Sync>);

impl Assumption {
    pub fn holds(&self) -> bool {
        self.0()
    }
}

impl fmt::Debug for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Assumption").finish_non_exhaustive()
    }
}

/// One thing that rustc knows and a macro cannot.
#[derive(Debug)]
pub enum Fact {
    Type(&'static Type),
    Constant(Constant),
    Callee(Callee),
    /// A callee that is a table.
    Table(TruthTable),
    /// A fault in place of a constant or a callee that cannot be had.
    Fault(&'static str, Site),
    Site(Site),
    /// The site of the call, in a `#[track_caller]` function.
    Caller,
}

/// A kernel or a `#[kernel_fn]`.
#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub cold: bool,
    pub captures: usize,
    /// The captures, then the parameters.
    pub inputs: Vec<Kind>,
    pub locals: &'static [&'static str],
    pub facts: Vec<Fact>,
    pub assumptions: Vec<Assumption>,
    pub body: &'static Expr,
}

impl Function {
    pub fn parameters(&self) -> &[Kind] {
        &self.inputs[self.captures..]
    }

    /// The value of a condition, if it is a constant.
    pub fn known_condition(&self, condition: &Expr) -> Option<bool> {
        match *condition {
            Expr::Constant(fact) => match &self.facts[fact] {
                Fact::Constant(known) => Some(known.bytes != [0]),
                _ => None,
            },
            _ => None,
        }
    }
}
