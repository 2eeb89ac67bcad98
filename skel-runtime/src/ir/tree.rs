//! The shape of a function's body.

/// An index into the function's facts.
type Fact = usize;
/// An index into the function's locals. Captures come first, then parameters.
type Local = usize;
type Label = usize;
type Child = &'static Expr;

/// Patterns, `match`, `for`, `while`, `continue` and `return` are all spelled with these.
#[derive(Debug)]
pub enum Expr {
    Constant(Fact),
    Local(Local),
    Field(Child, &'static str),
    /// Whether a place holds a variant. For an enum with no fields, the fact is a constant.
    Is(Child, Fact),
    /// A field of the variant that a place is known to hold.
    Payload(Child, Fact, &'static str),
    /// A sequence, an index and the site.
    Index(Child, Child, Fact),
    /// A sequence, the start and end of a range of it, and the site.
    Slice(Child, Option<Child>, Option<Child>, Fact),
    Deref(Child),
    Borrow(Child),
    /// A place within a local: borrowed if the local is a reference, else copied.
    Part(Local, Child),
    /// A function, a method or an operator. A receiver is a place.
    Call {
        callee: Fact,
        site: Fact,
        receiver: Option<Child>,
        arguments: &'static [Expr],
    },
    /// A closure that is an argument: its parameters with their types, and its body.
    Closure(&'static [(Local, Fact)], Child),
    /// A call of the closure in a local, and the type of its result.
    Apply(Local, &'static [Expr], Fact),
    /// A compound assignment. The value is computed first.
    Update {
        callee: Fact,
        site: Fact,
        place: Child,
        value: Child,
    },
    /// An `as` cast to a type.
    Convert(Child, Fact),
    /// A struct, a variant or a tuple: its type, its fields, and where the other fields come from.
    Record(Fact, &'static [(&'static str, Expr)], Option<Child>),
    Array(Fact, &'static [Expr]),
    Repeat(Fact, Child),
    Let(Local, Child),
    /// A local of this type that is assigned later.
    Declare(Local, Fact),
    /// A place and its new value. The value is computed first.
    Assign(Child, Child),
    /// Its value is that of the last expression, or `()`.
    Sequence(&'static [Expr]),
    /// What a `Break` leaves.
    Block(Label, Child),
    Loop(Child),
    If(Child, Child, Child),
    Break(Label, Child),
    /// A failed check: its message and site.
    Fault(&'static str, Fact),
    /// The same with two numbers: the message, the site, and the bits of each number.
    Report(Fact, Fact, Child, Child),
}

impl Expr {
    pub fn is_place(&self) -> bool {
        matches!(
            self,
            Self::Constant(_)
                | Self::Local(_)
                | Self::Field(..)
                | Self::Payload(..)
                | Self::Index(..)
                | Self::Slice(..)
                | Self::Deref(_)
        )
    }
}

/// An operation that every backend implements itself. All other built-in
/// methods are written with these, in the kernel language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
    Neg,
    Not,
    Eq,
    Lt,
    Le,
    Gt,
    Ge,
    Min,
    Max,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    RoundTiesEven,
    Copysign,
    MulAdd,
    CountOnes,
    LeadingZeros,
    Len,
    Row,
    Rows,
    Cols,
    Shape,
    Position,
}
