//! `Option`, `Result` and an enum with fields.

use crate::types::{F32, I32, I64, Type, U8, USIZE};
use crate::writer::Writer;

impl Writer {
    pub fn token(&mut self, depth: usize) -> String {
        match self.dice.below(4) {
            0 => format!("Token::Byte({})", self.expression(U8, depth)),
            1 => format!("Token::Real({})", self.expression(F32, depth)),
            2 => format!(
                "Token::Span {{ is_open: {}, value: {} }}",
                self.expression(Type::Bool, depth),
                self.expression(I64, depth)
            ),
            _ => "Token::End".into(),
        }
    }

    /// An `Option` of this type.
    pub fn option(&mut self, ty: Type, depth: usize) -> String {
        if depth == 0 || !self.spend() {
            let place = self.place(
                crate::writer::Access::Read,
                &|other| matches!(other, Type::Option(inner) if *inner == ty),
            );
            return place.map_or_else(
                || {
                    format!(
                        "{}.then_some({})",
                        self.condition(0),
                        self.expression(ty, 0)
                    )
                },
                |place| format!("({{ {} }})", place.code),
            );
        }
        let (depth, other) = (depth - 1, self.number_type());
        match (self.dice.below(11), ty) {
            (0, Type::Integer(_)) => {
                let method = self.dice.word("add sub mul div rem");
                format!(
                    "{}.checked_{method}({})",
                    self.expression(ty, depth),
                    self.expression(ty, depth)
                )
            }
            (1, Type::Integer(_)) => {
                let from = self.integer_type();
                format!("<{ty}>::try_from({}).ok()", self.expression(from, depth))
            }
            (2, _) => format!(
                "table.get({}).map({})",
                self.small(USIZE, 7),
                self.closure(&[("&$", I32)], ty, depth)
            ),
            (3, _) => format!(
                "{}.map({})",
                self.option(other, depth),
                self.busy_closure(&[("$", other)], ty, depth)
            ),
            (4, _) => format!(
                "{}.filter({})",
                self.option(ty, depth),
                self.closure(&[("&$", ty)], Type::Bool, depth)
            ),
            (5, _) => format!(
                "{}.{}({})",
                self.option(ty, depth),
                self.dice.word("or xor and"),
                self.option(ty, depth)
            ),
            (6, _) => self.purely(|this| {
                let first = this.option(other, depth);
                format!(
                    "(|| {{ let {} = {first}?; {} }})()",
                    this.parameters(&[("$", other)]),
                    this.option(ty, depth)
                )
            }),
            (7, _) => format!(
                "{}.ok_or(7_u8).and_then(|value| {}.then_some(value).ok_or(1)).ok()",
                self.option(ty, depth),
                self.purely(|this| this.condition(0))
            ),
            (8, _) => format!(
                "{}.then({})",
                self.condition(1),
                self.busy_closure(&[], ty, depth)
            ),
            _ => self.found(ty, depth),
        }
    }

    /// A value that comes out of an enum.
    pub fn unwrapped(&mut self, ty: Type, depth: usize) -> String {
        let inner = self.any_type();
        match self.dice.below(4) {
            0 => format!(
                "{}.unwrap_or({})",
                self.option(ty, depth + 1),
                self.expression(ty, 0)
            ),
            1 => format!(
                "{}.map_or({}, {})",
                self.option(inner, depth + 1),
                self.expression(ty, 0),
                self.closure(&[("$", inner)], ty, depth)
            ),
            _ => self.arms(depth, &mut |this| this.expression(ty, depth)),
        }
    }

    pub fn matching(&mut self, depth: usize) -> String {
        self.arms(depth, &mut |this| this.block(None, depth))
    }

    fn arms(&mut self, depth: usize, arm: &mut dyn FnMut(&mut Self) -> String) -> String {
        let inner = self.any_type();
        let (subject, pattern) = match self.dice.below(5) {
            0 => (self.expression(Type::Token, depth), ("Token::Real($)", F32)),
            1 => (
                self.expression(Type::Token, depth),
                ("Token::Span { value: $, is_open: true }", I64),
            ),
            2 => (
                self.option(Type::Token, depth + 1),
                ("Some(Token::Byte($ @ 2..))", U8),
            ),
            _ => (self.option(inner, depth + 1), ("Some($)", inner)),
        };
        let first = self.scoped(|this| format!("{} => {}", this.parameters(&[pattern]), arm(this)));
        format!(
            "match ({{ {subject} }}) {{\n{first},\n_ => {},\n}}",
            arm(self)
        )
    }
}
