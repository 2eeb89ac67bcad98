//! A nest of loops, in the few constructs that the attribute understands.

use std::rc::Rc;

use proc_macro2::{Span, TokenStream};

use super::classes::{Class, Classes};
use super::path::Path;

pub type Local = usize;
pub type LoopId = usize;
pub type ArrayId = usize;

/// An operator that is associative and commutes. It prints as its function in skel-core.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Sum,
    Product,
    Min,
    Max,
    And,
    Or,
    Xor,
}

/// How a statement joins a value to a total. `is_negated` makes a sum's term a difference's.
#[derive(Clone, Copy, PartialEq)]
pub struct Join {
    pub operator: Operator,
    pub is_negated: bool,
}

/// What a node is. The comments name its children.
#[derive(Clone, PartialEq)]
pub enum Kind {
    /// Digits with no suffix, `true` or `false`.
    Literal(String, Class),
    Local(Local),
    /// A value from outside the nest.
    Scalar(usize),
    /// What `len` gives, or the length of an axis.
    Length(ArrayId, Option<usize>),
    /// The coordinates.
    Read(ArrayId),
    /// The value, then the coordinates. The operator is that of a compound assignment.
    Write(ArrayId, Option<String>),
    /// The value.
    Assign(Local, Option<String>),
    /// The value, for one of the nest's totals.
    Reduce(usize, Join),
    /// The value, then the coordinates of a bin.
    Bin(ArrayId, Join),
    Unary(String),
    /// The class is that of the left operand.
    Binary(String, Class),
    /// `as`, from one class to another.
    Cast(Class, Class),
    /// `From`, which also makes floats of `bool`s.
    Convert(Class, Class),
    /// A value whose type is written.
    Typed(Class),
    /// The receiver, whose class this is, and the arguments.
    Method(String, Class),
    Call(usize),
    /// The condition, and one or two blocks.
    If,
    /// The statements, of which the last may be the block's value.
    Block {
        has_value: bool,
    },
    /// A block that `Leave` can end. `break` and `continue` become these.
    Labelled(usize),
    Leave(usize),
    /// The value.
    Let(Local),
    /// The start, the end and the body.
    For(LoopId),
    /// The condition and the body.
    While,
    /// An index and a length. It gives the index, or faults.
    Below,
    /// The same for the end of a range, which may equal the length.
    AtMost,
    /// A chunk's size and the items that are left. It gives the lesser.
    ChunkLen,
    /// The start and the end of a range. It gives their number of values, as a `usize`.
    Distance {
        class: Class,
        is_inclusive: bool,
    },
    /// The start of a range and a `usize`. It gives the value so many places on.
    Offset(Class),
    /// The start and the end of a loop that is shorter than its axis, and the body.
    Mask(LoopId),
    /// A total of a matrix product.
    Total(usize),
}

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    pub children: Vec<Node>,
    pub span: Span,
    /// What the user wrote, for an access.
    pub source: Option<Rc<TokenStream>>,
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.children == other.children
    }
}

impl Node {
    pub fn new(kind: Kind, children: impl Into<Vec<Self>>, span: Span) -> Self {
        Self {
            kind,
            children: children.into(),
            span,
            source: None,
        }
    }

    pub fn block(statements: Vec<Self>, span: Span) -> Self {
        Self::new(Kind::Block { has_value: false }, statements, span)
    }

    pub fn usize(value: usize, span: Span) -> Self {
        Self::new(Kind::Literal(value.to_string(), Class::USIZE), [], span)
    }

    /// An operator on two `usize`s.
    pub fn with(self, operator: &str, other: Self) -> Self {
        let span = self.span;
        let kind = match operator.starts_with(char::is_alphabetic) {
            true => Kind::Method(operator.into(), Class::USIZE),
            false => Kind::Binary(operator.into(), Class::USIZE),
        };
        Self::new(kind, [self, other], span)
    }

    /// Visits the children first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        self.children.iter().for_each(|child| child.walk(visit));
        visit(self);
    }

    pub fn find(&self, test: &dyn Fn(&Self) -> bool) -> Option<&Self> {
        match test(self) {
            true => Some(self),
            false => self.children.iter().find_map(|child| child.find(test)),
        }
    }

    pub fn any(&self, test: &dyn Fn(&Kind) -> bool) -> bool {
        self.find(&|node| test(&node.kind)).is_some()
    }

    pub fn mentions(&self, local: Local) -> bool {
        self.any(&|kind| matches!(*kind, Kind::Local(it) | Kind::Assign(it, _) if it == local))
    }

    pub fn has_loops(&self) -> bool {
        self.any(&|kind| matches!(kind, Kind::For(_) | Kind::While))
    }

    /// The array and the coordinates, if this is an access.
    pub fn access(&self) -> Option<(ArrayId, &[Self])> {
        match self.kind {
            Kind::Read(array) => Some((array, &self.children)),
            Kind::Write(array, _) | Kind::Bin(array, _) => Some((array, &self.children[1..])),
            _ => None,
        }
    }
}

impl Kind {
    pub fn has_effect(&self) -> bool {
        matches!(
            self,
            Self::Write(..) | Self::Assign(..) | Self::Reduce(..) | Self::Bin(..) | Self::Leave(_)
        )
    }
}

/// Where a local gets its value.
#[derive(Clone)]
pub enum Origin {
    Loop(LoopId),
    Let(Node),
    Mutable,
}

#[derive(Clone)]
pub struct Loop {
    /// Its number among the nest's [`sources`](Nest::sources).
    pub source: usize,
    pub variable: Local,
    pub start: Node,
    pub end: Node,
    pub is_inclusive: bool,
}

#[derive(Clone)]
pub struct Array {
    pub path: Path,
    pub class: Class,
    /// Unknown if only its length is used.
    pub rank: Option<usize>,
    pub is_written: bool,
}

#[derive(Clone)]
pub struct Scalar {
    pub path: Path,
    pub class: Class,
    pub is_written: bool,
}

/// One call of a function.
#[derive(Clone)]
pub struct Function {
    pub call: *const syn::ExprCall,
    pub path: syn::ExprPath,
    /// Those of the arguments, and that of the result.
    pub classes: Vec<Class>,
}

/// A type that only rustc knows.
#[derive(Clone)]
pub enum Unnamed {
    Alias(syn::Type),
    /// That of a variable from outside that each round assigns before it reads it.
    Private(Path),
}

/// Where a reduction ends.
#[derive(Clone, PartialEq)]
pub enum Target {
    Scalar(usize),
    /// A `Read` of an item that is the same in all rounds.
    Item(Node),
}

#[derive(Clone)]
pub struct Total {
    pub target: Target,
    pub operator: Operator,
    pub class: Class,
}

#[derive(Clone, Default)]
pub struct Nest {
    /// The `let`s that the outermost loop's iterator needs, and that loop.
    pub statements: Vec<Node>,
    pub classes: Classes,
    pub locals: Vec<(Origin, Class)>,
    pub loops: Vec<Loop>,
    /// Each `for` that the user wrote. An unrolled one is no loop, and one inside that is several.
    pub sources: Vec<(*const syn::ExprForLoop, Span)>,
    pub arrays: Vec<Array>,
    pub scalars: Vec<Scalar>,
    pub functions: Vec<Function>,
    pub unnamed: Vec<(Unnamed, Class)>,
    pub totals: Vec<Total>,
    /// Whether it calls a float function whose bits may differ from std's.
    pub has_own_math: bool,
}

impl Nest {
    /// The number of the item with these coordinates, each of which is checked.
    pub fn flat(&self, array: ArrayId, coordinates: &[Node]) -> Node {
        let len = |axis, span| Node::new(Kind::Length(array, Some(axis)), [], span);
        let mut checked = coordinates.iter().enumerate().map(|(axis, it)| {
            let below = Node::new(Kind::Below, [it.clone(), len(axis, it.span)], it.span);
            (len(axis, it.span), below)
        });
        let first = checked.next().expect("an access has a coordinate").1;
        checked.fold(first, |flat, (len, next)| {
            flat.with("*", len).with("+", next)
        })
    }

    /// The value of a local that never changes.
    pub fn definition(&self, local: Local) -> Option<&Node> {
        match &self.locals[local].0 {
            Origin::Let(value) => Some(value),
            _ => None,
        }
    }
}
