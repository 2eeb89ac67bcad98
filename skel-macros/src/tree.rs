//! The small tree that a body is parsed into.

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
    /// What the host computes, and may fail to: `T::zero()`, or with the path `T::from` a constant
    /// that is converted.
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
        /// The `iter` or `iter_mut` that it stands for. The place is then a whole slice.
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
        /// It gets the order that rustc takes, where that matters.
        order: Option<Slot>,
    },
    Method {
        name: Ident,
        /// Whether the user wrote it, so that rustc's method lookup says what it means.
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
        /// It gets the function that the path names, unless that is a number's method.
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
    /// Its name in `skel_core::lanes::op`, and mostly that of its trait.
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

impl Node {
    pub fn unit(span: Span) -> Self {
        Kind::Sequence(Vec::new()).at(span)
    }

    /// In the order in which they are computed.
    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Bool(_)
            | Kind::Literal(..)
            | Kind::Evaluated { .. }
            | Kind::Constant(_)
            | Kind::Local(_)
            | Kind::Declare { .. }
            | Kind::Fault(_) => Vec::new(),
            Kind::Field(only, _)
            | Kind::Deref(only)
            | Kind::Borrow { place: only, .. }
            | Kind::Part(_, only)
            | Kind::Cast(only, ..)
            | Kind::Repeat(_, only, _)
            | Kind::Let { value: only, .. }
            | Kind::Block(_, only)
            | Kind::Loop(only)
            | Kind::Break(_, only) => vec![only],
            Kind::Index(first, second)
            | Kind::Assign(second, first)
            | Kind::Update {
                value: first,
                place: second,
                ..
            } => vec![first, second],
            Kind::Slice(base, start, end) => [Some(base), start.as_ref(), end.as_ref()]
                .into_iter()
                .flatten()
                .map(Box::as_ref)
                .collect(),
            Kind::Operator { operands: all, .. }
            | Kind::Call { arguments: all, .. }
            | Kind::Array(_, all)
            | Kind::Sequence(all) => all.iter().collect(),
            Kind::Method {
                receiver,
                arguments,
                ..
            } => [&**receiver].into_iter().chain(arguments).collect(),
            Kind::Record { fields, rest, .. } => fields
                .iter()
                .map(|field| &field.1)
                .chain(rest.as_deref())
                .collect(),
            Kind::If(condition, then, otherwise) => vec![condition, then, otherwise],
        }
    }

    /// Visits this node and all below it.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        self.children()
            .into_iter()
            .for_each(|child| child.walk(visit));
    }

    pub fn any(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |node| found = found || test(node));
        found
    }

    /// Whether it can break to a block around it.
    pub fn escapes(&self) -> bool {
        let (mut own, mut escapes) = (Vec::new(), false);
        self.walk(&mut |node| match node.kind {
            Kind::Block(label, _) => own.push(label),
            Kind::Break(label, _) => escapes |= !own.contains(&label),
            _ => {}
        });
        escapes
    }

    /// Whether control never gets past it.
    pub fn diverges(&self) -> bool {
        match &self.kind {
            Kind::Break(..) | Kind::Fault(_) | Kind::Loop(_) => true,
            Kind::Block(..) => false,
            Kind::If(condition, then, otherwise) => {
                condition.diverges() || (then.diverges() && otherwise.diverges())
            }
            _ => self.children().into_iter().any(Self::diverges),
        }
    }

    /// Whether its value is plainly `()`.
    pub fn is_unit(&self) -> bool {
        match &self.kind {
            Kind::Sequence(nodes) => nodes.last().is_none_or(Self::is_unit),
            Kind::If(_, then, otherwise) => then.is_unit() || otherwise.is_unit(),
            kind => matches!(
                kind,
                Kind::Let { .. } | Kind::Declare { .. } | Kind::Assign(..) | Kind::Update { .. }
            ),
        }
    }

    /// Whether its value may be a reference. Branches, fields, items and operators give elements.
    pub fn may_refer(&self) -> bool {
        match &self.kind {
            Kind::Sequence(nodes) => nodes.last().is_some_and(Self::may_refer),
            Kind::Method { name, .. } => name == "row",
            Kind::Call { path, .. } => crate::names::last(&path.path) == "row",
            kind => matches!(
                kind,
                Kind::Constant(_)
                    | Kind::Local(_)
                    | Kind::Deref(_)
                    | Kind::Borrow { .. }
                    | Kind::Part(..)
            ),
        }
    }

    /// What is left of a place without its fields, indices and derefs.
    pub fn root(&self) -> &Self {
        match &self.kind {
            Kind::Field(base, _)
            | Kind::Index(base, _)
            | Kind::Slice(base, ..)
            | Kind::Deref(base) => base.root(),
            _ => self,
        }
    }

    pub fn slots(&self) -> Vec<Slot> {
        match self.kind {
            Kind::Call {
                callee,
                result,
                naming,
                ..
            } => [callee, result].into_iter().chain(naming).collect(),
            Kind::Update { callee, order, .. } => [callee].into_iter().chain(order).collect(),
            Kind::Cast(_, Target::From { source, .. }, slot) => vec![slot, source],
            Kind::Literal(_, slot)
            | Kind::Evaluated { slot, .. }
            | Kind::Operator { callee: slot, .. }
            | Kind::Method { callee: slot, .. }
            | Kind::Cast(.., slot)
            | Kind::Record { slot, .. }
            | Kind::Array(slot, _)
            | Kind::Repeat(slot, ..)
            | Kind::Declare { slot, .. } => vec![slot],
            _ => Vec::new(),
        }
    }
}
