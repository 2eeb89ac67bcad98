//! The small tree that a body is parsed into.

mod borrows;
mod node;

pub use borrows::{Borrows, Refers};
use proc_macro2::{Ident, Span, TokenStream};
use syn::{ExprPath, Member, Type};

pub type Local = usize;
pub type Label = usize;
/// A type that rustc infers in the typed copy.
pub type Slot = usize;

pub struct Body {
    /// Captures come first, then parameters.
    pub locals: Vec<Variable>,
    /// The `const`, `fn` and `use` items among the statements.
    pub items: Vec<syn::Item>,
    /// Whether a `use` among them stood in an inner block.
    pub has_inner_use: bool,
    /// The names of captures and parameters, which no item may hide.
    pub outer_names: Vec<Ident>,
    /// The names that refutable patterns bind, unless they are those of constants.
    pub pattern_names: Vec<Ident>,
    pub borrows: Borrows,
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
    /// A parameter that is a closure, with so many of its own.
    Closure(usize),
    Let,
    /// The integer that counts the rounds of a `for` loop.
    Counter,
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
    /// Whether a place holds the variant, or the struct, that `path` names. The slot gets its type.
    Is {
        place: Child,
        path: syn::Path,
        whole: Slot,
    },
    /// A field of the variant that a place is known to hold.
    Payload {
        place: Child,
        path: syn::Path,
        member: Member,
        whole: Slot,
        field: Slot,
    },
    /// The slot says whether the user wrote the index, and gets how its base is indexed.
    Index(Child, Child, Option<Slot>),
    Slice(Child, Option<Child>, Option<Child>),
    Deref(Child),
    Borrow {
        mutable: bool,
        place: Child,
        /// The method of slices that this borrow stands for, and how many arguments it has. The
        /// place is then a whole slice.
        method: Option<(Ident, usize)>,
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
        /// Whether the typed copy demands that it leave its receiver as it is.
        only_reads: bool,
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
        /// The capture that has what the path names, which may be a kernel.
        captured: Option<Local>,
        arguments: Vec<Node>,
    },
    /// A closure that is an argument: its parameters with their types, its body, and the type of the
    /// function pointer that stands for it in the typed copy.
    Closure(Vec<(Local, Slot)>, Child, Slot),
    /// A call of a parameter that is a closure, and the type of its result.
    Apply(Local, Vec<Node>, Slot),
    Cast(Child, Target, Slot),
    /// An argument that is a capture, and the capture that has its owner.
    Lent(Local, Child),
    /// A value with a copy in the place of each reference.
    Owned(Child),
    /// A value whose type follows from its use, and so needs a slot.
    Seen(Slot, Child),
    /// Statements for the typed copy alone, and the slots that they name.
    Proof(TokenStream, Vec<Slot>),
    /// The proof that a method of a local, which the parser has expanded, is std's.
    Lookup {
        receiver: Local,
        name: Ident,
        arguments: usize,
    },
    /// A struct or a variant, or with no path a tuple.
    Record {
        path: Option<syn::Path>,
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
    /// A fault with two arguments. `text` is a closure that makes the message of them.
    Report {
        text: TokenStream,
        arguments: Vec<Node>,
        slots: [Slot; 2],
    },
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
