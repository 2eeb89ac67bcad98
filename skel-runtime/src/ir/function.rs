//! A function's tree with the facts that complete it.

use std::any::TypeId;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::tree::{Expr, Intrinsic};
use super::types::Type;
use crate::fault::{Message, Site};

/// The type of a parameter or a capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Element(&'static Type),
    Reference(&'static Type),
    Slice(&'static Type),
    Matrix(&'static Type),
    Tensor(&'static Type),
    Window(&'static WindowType),
    /// A captured struct that holds tables, or the captures of a captured kernel. Each member that
    /// is no bundle itself is one operand. A closure is a bundle with no members.
    Bundle(Members),
}

/// Gives the names and the kinds of a bundle's members.
#[derive(Clone, Copy)]
pub struct Members(pub fn() -> Vec<(&'static str, Kind)>);

impl PartialEq for Members {
    fn eq(&self, other: &Self) -> bool {
        self.0() == other.0()
    }
}

impl Eq for Members {}

impl Hash for Members {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0().hash(state);
    }
}

impl fmt::Debug for Members {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0().fmt(f)
    }
}

impl Kind {
    /// The element type that a value of this kind is, refers to or holds.
    pub fn item(self) -> &'static Type {
        match self {
            Self::Element(ty)
            | Self::Reference(ty)
            | Self::Slice(ty)
            | Self::Matrix(ty)
            | Self::Tensor(ty)
            | Self::Window(&WindowType { item: ty, .. }) => ty,
            Self::Bundle(_) => Type::UNIT,
        }
    }

    /// The kind of each operand of a capture of this kind.
    pub fn operands(self) -> Vec<Self> {
        match self {
            Self::Bundle(members) => members.0().iter().flat_map(|it| it.1.operands()).collect(),
            other => vec![other],
        }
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
    /// A scalar's bits, as this type of the same width; or a record's scalars, as this type that has
    /// the same ones in the same order.
    Transmute(&'static Type),
    /// An `as` cast to this type.
    Convert(&'static Type),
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
    /// A variant of this type, by its number. A struct has one.
    Variant(&'static Type, usize),
    Callee(Callee),
    /// A callee that is a captured kernel, and the local that has its captures.
    Kernel(FunctionRef, usize),
    /// In place of the site of an index: the function that a type has for `Index`.
    Indexer(Callee, Site),
    /// What a fault with arguments says.
    Message(Message),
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
    /// Whether the function takes a closure or returns a slice, which no dialect's can.
    pub is_inlined: bool,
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
