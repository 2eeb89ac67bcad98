//! The small tree that a body is parsed into.

mod node;

use proc_macro2::{Ident, Span, TokenStream};
use syn::{ExprPath, Member, Type};

pub type Local = usize;
pub type Label = usize;
/// A type that rustc infers in the typed copy.
pub type Slot = usize;

pub struct Body {
    /// Captures come first, then parameters.
    pub locals: Vec<Variable>,
    /// The `const` and `use` items among the statements.
    pub items: Vec<syn::Item>,
    /// Whether a `use` among them stood in an inner block.
    pub has_inner_use: bool,
    /// The names of captures and parameters, which no item may hide.
    pub outer_names: Vec<Ident>,
    /// The names that refutable patterns bind, unless they are those of constants.
    pub pattern_names: Vec<Ident>,
    pub root: Node,
}

pub struct Variable {
    pub name: String,
    pub mutable: bool,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Capture,
    /// A parameter that is an element.
    Element,
    /// A parameter that is a reference, a window or a matrix.
    Handle {
        mutable: bool,
    },
    Let,
}

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    pub span: Span,
}

type Child = Box<Node>;

#[derive(Clone)]
pub enum Kind {
    Bool(bool),
    /// A literal, or a constant that follows from types.
    Literal(TokenStream, Slot),
    /// A value that the host computes, which may fail: `T::zero()`, or a constant that the path
    /// `from` converts.
    Evaluated {
        tokens: TokenStream,
        from: Option<ExprPath>,
        slot: Slot,
    },
    /// A named constant, or a part of one.
    Constant(TokenStream),
    Local(Local),
    Field(Child, Member),
    Index(Child, Child),
    Slice(Child, Option<Child>, Option<Child>),
    Deref(Child),
    Borrow {
        mutable: bool,
        place: Child,
        /// The `iter` or `iter_mut` that this borrow stands for. The place is then a whole slice.
        method: Option<Ident>,
    },
    /// What a pattern binds for a place within a local.
    Part(Local, Child),
    Operator {
        operator: Operator,
        callee: Slot,
        operands: Vec<Node>,
    },
    /// A compound assignment, which computes its value first.
    Update {
        operator: Operator,
        callee: Slot,
        place: Child,
        value: Child,
        /// The slot that gets rustc's order of the two sides, where the order matters.
        order: Option<Slot>,
    },
    Method {
        name: Ident,
        /// Whether the user wrote the call, so that rustc's method lookup says what it means.
        written: bool,
        generics: TokenStream,
        callee: Slot,
        receiver: Child,
        arguments: Vec<Node>,
    },
    Call {
        path: ExprPath,
        callee: Slot,
        result: Slot,
        /// The slot that gets the function that the path names, unless that is a number's method.
        naming: Option<Slot>,
        arguments: Vec<Node>,
    },
    Cast(Child, Target, Slot),
    /// A struct, or with no path a tuple.
    Record {
        path: Option<TokenStream>,
        /// Whether it was written as a call.
        called: bool,
        slot: Slot,
        fields: Vec<(Member, Node)>,
        rest: Option<Child>,
    },
    Array(Slot, Vec<Node>),
    Repeat(Slot, Child, TokenStream),
    /// `reuse` is for the macro's own locals, which must not move their value.
    Let {
        local: Local,
        ty: Option<Box<Type>>,
        value: Child,
        reuse: bool,
    },
    Declare {
        local: Local,
        ty: Option<Box<Type>>,
        slot: Slot,
    },
    Assign(Child, Child),
    /// Its value is that of the last node, or `()`.
    Sequence(Vec<Node>),
    Block(Label, Child),
    Loop(Child),
    If(Child, Child, Child),
    Break(Label, Child),
    Fault(String),
}

#[derive(Clone)]
pub enum Target {
    /// The user's `as`.
    Written(Box<Type>),
    Usize,
    Like(Local),
    /// `path(value)`, or if `fallible` `path(value).unwrap()`. `source` gets the value's type.
    From {
        path: ExprPath,
        fallible: bool,
        source: Slot,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub struct Operator {
    /// Its name in `skel_kernel::lanes::op`, and mostly that of its trait.
    pub name: &'static str,
    pub symbol: &'static str,
}

impl Operator {
    const ALL: [(&'static str, &'static str); 18] = [
        ("Add", "+"),
        ("Sub", "-"),
        ("Mul", "*"),
        ("Div", "/"),
        ("Rem", "%"),
        ("BitAnd", "&"),
        ("BitOr", "|"),
        ("BitXor", "^"),
        ("Shl", "<<"),
        ("Shr", ">>"),
        ("Eq", "=="),
        ("NotNe", "!="),
        ("Lt", "<"),
        ("Le", "<="),
        ("Gt", ">"),
        ("Ge", ">="),
        ("Neg", "-"),
        ("Not", "!"),
    ];

    fn find(test: impl Fn(&Self) -> bool) -> Option<Self> {
        Self::ALL
            .into_iter()
            .map(|(name, symbol)| Self { name, symbol })
            .find(test)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::find(|operator| operator.name == name)
    }

    pub fn binary(symbol: &str) -> Option<Self> {
        Self::find(|operator| operator.symbol == symbol)
    }

    pub fn compares(self) -> bool {
        matches!(self.name, "Eq" | "NotNe" | "Lt" | "Le" | "Gt" | "Ge")
    }

    pub fn divides(self) -> bool {
        matches!(self.name, "Div" | "Rem")
    }
}

impl Kind {
    pub fn at(self, span: Span) -> Node {
        Node { kind: self, span }
    }
}
