//! A nest, and its source.

use std::fmt::{self, Display, Write};

/// The items of a chunk. Every index into one is less.
pub const CHUNK: usize = 256;

/// An index or a bound.
#[derive(Clone)]
pub enum Index {
    Constant(usize),
    /// `n`, `m` or `p`.
    Size(usize),
    /// The variable of the loop with this number.
    Variable(usize),
    Binary(Box<Index>, char, Box<Index>),
    /// One of four, chosen by a value.
    Computed(Box<Value>),
}

#[derive(Clone)]
pub enum Place {
    /// Of `x`, `a`, `b`, `c` or the four bins `h`.
    Item(usize, Index),
    /// An array's item that a loop has from `iter_mut`, or an item of its chunk from `chunks_mut`.
    Lent(usize, usize, Option<Index>),
    Private(usize),
    Total(usize),
}

#[derive(Clone)]
pub enum Value {
    Constant(i32),
    Read(Place),
    Variable(usize),
    Binary(Box<Value>, Operator, Box<Value>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Multiply,
    Min,
    Max,
    Xor,
    Or,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Range,
    Inclusive,
    Reversed,
    Stepped,
    /// Over the items, or the chunks, of an array.
    Items(usize),
    Chunks(usize),
}

pub enum Condition {
    Below(Index, Index),
    Odd(Value),
}

pub enum Statement {
    For {
        id: usize,
        form: Form,
        start: Index,
        end: Index,
        body: Vec<Statement>,
    },
    Let(usize, Value),
    Assign(Place, Value),
    /// `place = place operator value`.
    Update(Place, Operator, Value),
    If(Condition, Vec<Statement>),
    Continue,
    Break,
}

const ARRAYS: [char; 5] = ['x', 'a', 'b', 'c', 'h'];

impl Index {
    pub fn with(self, operator: char, other: Self) -> Self {
        Self::Binary(self.into(), operator, other.into())
    }
}

impl Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(value) => write!(f, "{value}"),
            Self::Size(size) => f.write_char(['n', 'm', 'p'][*size]),
            Self::Variable(id) => write!(f, "i{id}"),
            Self::Binary(a, operator, b) => write!(f, "({a} {operator} {b})"),
            Self::Computed(value) => write!(f, "(({value} & 3) as usize)"),
        }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Item(array, index) => write!(f, "{}[{index}]", ARRAYS[*array]),
            Self::Lent(_, id, None) => write!(f, "(*lent{id})"),
            Self::Lent(_, id, Some(index)) => write!(f, "lent{id}[{index}]"),
            Self::Private(number) => write!(f, "v{number}"),
            Self::Total(number) => write!(f, "t{number}"),
        }
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(value) => write!(f, "{value}_i32"),
            Self::Read(place) => place.fmt(f),
            Self::Variable(id) => write!(f, "(i{id} as i32)"),
            Self::Binary(a, operator, b) => match operator {
                Operator::Add => write!(f, "{a}.wrapping_add({b})"),
                Operator::Multiply => write!(f, "{a}.wrapping_mul({b})"),
                Operator::Min => write!(f, "{a}.min({b})"),
                Operator::Max => write!(f, "{a}.max({b})"),
                Operator::Xor => write!(f, "({a} ^ {b})"),
                Operator::Or => write!(f, "({a} | {b})"),
            },
        }
    }
}

impl Statement {
    pub fn write(&self, to: &mut String) {
        let (head, body) = match self {
            Self::For {
                id,
                form,
                start,
                end,
                body,
            } => {
                let lent = |array: usize, items: &str| {
                    format!(
                        "for (i{id}, lent{id}) in {}.{items}.enumerate().take({end}).skip({start})",
                        ARRAYS[array]
                    )
                };
                let head = match *form {
                    Form::Range => format!("for i{id} in {start}..{end}"),
                    Form::Inclusive => format!("for i{id} in {start}..={end}"),
                    Form::Reversed => format!("for i{id} in ({start}..{end}).rev()"),
                    Form::Stepped => format!("for i{id} in ({start}..{end}).step_by(2)"),
                    Form::Items(array) => lent(array, "iter_mut()"),
                    Form::Chunks(array) => lent(array, &format!("chunks_mut({CHUNK})")),
                };
                (head, body)
            }
            Self::If(Condition::Below(a, b), body) => (format!("if {a} < {b}"), body),
            Self::If(Condition::Odd(value), body) => (format!("if {value} & 1 == 1"), body),
            Self::Let(number, value) => {
                return writeln!(to, "let mut v{number} = {value};").expect("a string has space");
            }
            Self::Assign(place, value) => {
                return writeln!(to, "{place} = {value};").expect("a string has space");
            }
            Self::Update(place, Operator::Xor, value) => {
                return writeln!(to, "{place} ^= {value};").expect("a string has space");
            }
            Self::Update(place, operator, value) => {
                let new = Value::Binary(
                    Value::Read(place.clone()).into(),
                    *operator,
                    value.clone().into(),
                );
                return writeln!(to, "{place} = {new};").expect("a string has space");
            }
            Self::Continue => return to.push_str("continue;\n"),
            Self::Break => return to.push_str("break;\n"),
        };
        _ = writeln!(to, "{head} {{");
        body.iter().for_each(|it| it.write(to));
        to.push_str("}\n");
    }
}
