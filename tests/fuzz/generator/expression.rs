//! Expressions. None can fault or overflow, or show the bits of a NaN.

use crate::types::{F32, I32, I64, PAIR, TURN, Type, U32, USIZE};
use crate::writer::{Access, OWN_MATH, Writer};

impl Writer {
    /// It binds as tightly as a name does.
    pub fn expression(&mut self, ty: Type, depth: usize) -> String {
        if depth == 0 || self.dice.one_in(5) || !self.spend() {
            return self.leaf(ty);
        }
        let depth = depth - 1;
        let code = self.sometimes_uniform(8, |this| match (this.dice.below(13), ty) {
            (0..=2, _) if depth > 0 => this.control(ty, depth),
            (10, Type::Integer(_) | Type::Float(_)) => this.folded(ty, depth),
            (11, _) => this.unwrapped(ty, depth),
            (12, Type::Bool | Type::Integer(_) | Type::Float(_)) => this.std_method(ty, depth),
            (5, Type::Bool | Type::Integer(_) | Type::Float(_)) | (3..=6, PAIR | TURN) => {
                this.namesake(ty, depth)
            }
            (_, Type::Bool) => this.test(depth),
            (3, Type::Integer(_) | Type::Float(_)) => {
                let from = this.number_type();
                format!("{} as {ty}", this.expression(from, depth))
            }
            (4, Type::Integer(_)) => format!("{} as {ty}", this.call(depth)),
            (_, Type::Integer(name)) => this.integer(ty, name.starts_with('i'), depth),
            (_, Type::Float(_)) => this.float(ty, depth),
            (_, Type::Enum(..)) => this.control(ty, depth),
            _ => this.aggregate(ty, depth),
        });
        format!("({code})")
    }

    pub fn condition(&mut self, depth: usize) -> String {
        self.sometimes_uniform(5, |this| format!("({})", this.test(depth)))
    }

    /// A number from 0 to `mask`.
    pub fn small(&mut self, ty: Type, mask: u8) -> String {
        self.sometimes_uniform(4, |this| format!("({} & {mask})", this.expression(ty, 1)))
    }

    fn leaf(&mut self, ty: Type) -> String {
        if self.dice.one_in(6) {
            return self.literal(ty);
        }
        let is_number = matches!(ty, Type::Integer(_) | Type::Float(_));
        if !(is_number && self.dice.one_in(3))
            && let Some(place) = self.place(Access::Read, &|other| other == ty)
        {
            return place.code;
        }
        let converts = |from| match from {
            Type::Integer(_) | Type::Float(_) => is_number,
            Type::Bool | Type::Enum(..) => matches!(ty, Type::Integer(_)),
            _ => false,
        };
        match self.place(Access::Read, &converts) {
            Some(place) => format!("({} as {ty})", place.code),
            None if ty.is_scalar() => self.literal(ty),
            None => format!("({})", self.aggregate(ty, 0)),
        }
    }

    pub fn literal(&mut self, ty: Type) -> String {
        match ty {
            Type::Bool => self.dice.word("true false").into(),
            Type::Enum(name, variants) => format!("{name}::{}", self.dice.word(variants)),
            I32 if self.dice.one_in(6) => "STEP".into(),
            Type::Integer(_) if self.dice.one_in(6) => {
                format!("{ty}::{}", self.dice.word("MIN MAX"))
            }
            Type::Integer(_) => format!("{}{ty}", self.dice.word("0 1 2 3 5 7 31 100 127")),
            Type::Float(_) if self.dice.one_in(10) => {
                format!(
                    "{ty}::{}",
                    self.dice.word("MAX NAN NEG_INFINITY MIN_POSITIVE")
                )
            }
            Type::Float(_) => format!("({}{ty})", self.dice.word("0.0 -0.0 1.0 0.3 -2.5 7.0 3e9")),
            Type::Token => self
                .dice
                .word("Token::End Token::Byte(7) Token::Real(-0.0) Token::Real(2.5)")
                .into(),
            Type::Option(inner) if self.dice.one_in(3) => format!("None::<{inner}>"),
            Type::Option(inner) => format!("Some({})", self.literal(*inner)),
            Type::Array(item, len @ 5..) => format!("[{}; {len}]", self.literal(*item)),
            _ => {
                let parts: Vec<_> = ty
                    .parts()
                    .into_iter()
                    .map(|part| self.literal(part))
                    .collect();
                format!("({})", ty.assemble(&parts))
            }
        }
    }

    fn aggregate(&mut self, ty: Type, depth: usize) -> String {
        match ty {
            Type::Token => self.token(depth),
            Type::Option(inner) => self.option(*inner, depth),
            Type::Array(item, len @ ..5) if depth > 0 && self.dice.one_in(4) => {
                match self.dice.one_in(2) {
                    true => format!(
                        "std::array::from_fn::<_, {len}, _>({})",
                        self.closure(&[("$", USIZE)], *item, depth)
                    ),
                    false => format!(
                        "{}.map({})",
                        self.expression(ty, 0),
                        self.closure(&[("$", *item)], *item, depth)
                    ),
                }
            }
            Type::Array(item, len) if len > 4 || self.dice.one_in(3) => {
                format!("[{}; {len}]", self.expression(*item, depth))
            }
            PAIR if depth > 0 && self.dice.one_in(2) => {
                format!(
                    "{} + {}",
                    self.expression(ty, depth),
                    self.expression(ty, depth)
                )
            }
            Type::Struct(name, fields) if depth > 0 && self.dice.one_in(2) => {
                let (field, part) = self.dice.pick(fields);
                let value = self.expression(part, depth);
                format!(
                    "{name} {{ {field}: {value}, ..{} }}",
                    self.expression(ty, depth)
                )
            }
            _ => {
                let parts = ty.parts().into_iter();
                ty.assemble(
                    &parts
                        .map(|part| self.expression(part, depth))
                        .collect::<Vec<_>>(),
                )
            }
        }
    }

    fn test(&mut self, depth: usize) -> String {
        let (integer, number) = (self.integer_type(), self.number_type());
        match self.dice.below(12) {
            0..=2 if depth > 0 => {
                let (a, b) = (self.condition(depth - 1), self.condition(depth - 1));
                format!("{a} {} {b}", self.dice.word("&& || && || && || & | ^ == <"))
            }
            3 => format!("!{}", self.expression(Type::Bool, depth)),
            4 => format!("matches!({}, 1 | 3..=5)", self.small(integer, 7)),
            5 => {
                let (name, index) = (self.fresh("at"), self.small(USIZE, 15));
                format!("{{ let {name} = {index}; {name} < table.len() && table[{name}] > 0 }}")
            }
            6 => format!(
                "{}.{}()",
                self.expression(F32, depth),
                self.dice.word("is_nan is_finite")
            ),
            7 | 8 => format!("{} {} 0", self.small(integer, 1), self.dice.word("== !=")),
            _ => {
                let (a, b) = (
                    self.expression(number, depth),
                    self.expression(number, depth),
                );
                format!("{a} {} {b}", self.dice.word("< <= > >= != =="))
            }
        }
    }

    fn integer(&mut self, ty: Type, signed: bool, depth: usize) -> String {
        let a = self.expression(ty, depth);
        match self.dice.below(14) {
            0 | 1 => format!(
                "{a} {} {}",
                self.dice.word("& | ^ ^"),
                self.expression(ty, depth)
            ),
            2 => {
                let count = self.integer_type();
                format!("{a} {} {}", self.dice.word("<< >>"), self.small(count, 7))
            }
            3 => format!(
                "({a} & 7 | 8) {} {}",
                self.dice.word("+ - *"),
                self.small(ty, 7)
            ),
            4 => format!(
                "{a} {} {}",
                self.dice.word("/ %"),
                self.dice.word("2 3 7 10")
            ),
            5 => {
                let (divisor, value) = (self.fresh("by"), self.small(ty, 3));
                let divide = self.dice.word("/ %");
                format!(
                    "{{ let {divisor} = {value}; \
                     if {divisor} != 0 {{ {} {divide} {divisor} }} else {{ {a} }} }}",
                    self.leaf(ty)
                )
            }
            6 => {
                let method = self.dice.word("wrapping_shl wrapping_shr rotate_left");
                format!("{a}.{method}({})", self.expression(U32, depth))
            }
            7 if signed => format!(
                "{a}.{}()",
                self.dice.word("wrapping_neg wrapping_abs signum")
            ),
            7 => format!("!{a}"),
            8 => format!(
                "{a}.{}() as {ty}",
                self.dice.word("count_ones leading_zeros trailing_zeros")
            ),
            9 => {
                let method = self.dice.word("min max saturating_add saturating_sub");
                format!("{a}.{method}({})", self.expression(ty, depth))
            }
            _ => {
                let method = self.dice.word("wrapping_add wrapping_sub wrapping_mul");
                format!("{a}.{method}({})", self.expression(ty, depth))
            }
        }
    }

    fn float(&mut self, ty: Type, depth: usize) -> String {
        let a = self.expression(ty, depth);
        match self.dice.below(12) {
            0 => format!("-{a}"),
            1 | 2 => format!(
                "{a}.{}()",
                self.dice.word("abs sqrt floor ceil trunc round fract")
            ),
            3 => format!(
                "{a}.{OWN_MATH}{}({})",
                self.dice.word("min max"),
                self.expression(ty, depth)
            ),
            4 => format!(
                "{a}.mul_add({}, {})",
                self.expression(ty, depth),
                self.leaf(ty)
            ),
            5 if self.dice.one_in(3) => format!("{a}.{OWN_MATH}{}()", self.dice.word("exp ln sin")),
            _ => format!(
                "{a} {} {}",
                self.dice.word("+ - * / + - * %"),
                self.expression(ty, depth)
            ),
        }
    }

    /// A call that gives an integer, and that mostly writes to a place.
    fn call(&mut self, depth: usize) -> String {
        if let Some((element, borrowed)) = self.helper
            && let Some(place) = self.place(Access::Write, &|ty| ty == borrowed)
        {
            let value = self.limited(place.root, Access::None, |this| {
                this.sometimes_uniform(3, |this| this.expression(element, depth))
            });
            return format!("helper(&mut {}, {value}, &table[..])", place.code);
        }
        match self.place(Access::Write, &|ty| ty == I32 || ty == PAIR) {
            Some(place) if place.ty == PAIR => {
                let by = self.limited(place.root, Access::Read, |this| this.expression(I64, depth));
                format!("{}.bump({by})", place.code)
            }
            Some(place) => format!("advance(&mut {})", place.code),
            None => format!("{}.weight()", self.expression(PAIR, depth)),
        }
    }
}
