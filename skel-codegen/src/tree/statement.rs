//! Statements.

use super::{Expr, VariableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Label {
    /// The end of one of the function's blocks.
    End(usize),
    /// Where the function returns after a fault.
    Faulted,
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Assign(Expr, Expr),
    Call(Expr),
    If(Expr, Vec<Self>, Vec<Self>),
    /// A compiler unrolls it only if it knows the number of rounds.
    Loop {
        unroll: bool,
        body: Vec<Self>,
    },
    /// A variable counts up to a number.
    For(VariableId, usize, Vec<Self>),
    Break,
    Continue,
    Goto(Label),
    Label(Label),
    /// Leaves the function with a fault if the condition holds. The report is a site and two numbers.
    Check {
        condition: Expr,
        report: [Expr; 3],
    },
    Return(Expr),
}

impl Statement {
    /// The expressions that it evaluates itself, once and before any effect.
    pub(crate) fn expressions(&mut self) -> Vec<&mut Expr> {
        match self {
            Self::Assign(place, value) => vec![place, value],
            Self::Call(value) | Self::If(value, ..) | Self::Return(value) => vec![value],
            Self::Check { condition, report } => [condition].into_iter().chain(report).collect(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn blocks(&mut self) -> Vec<&mut Vec<Self>> {
        match self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::Loop { body, .. } | Self::For(_, _, body) => vec![body],
            _ => Vec::new(),
        }
    }

    /// Visits each of `statements`, and then those inside it.
    pub(crate) fn walk(statements: &mut [Self], visit: &mut impl FnMut(&mut Self)) {
        for statement in statements {
            visit(statement);
            for block in statement.blocks() {
                Self::walk(block, visit);
            }
        }
    }
}
