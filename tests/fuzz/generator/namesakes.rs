//! Expressions whose meaning follows from types alone: the fixtures' own methods and operators,
//! under names that are built in for numbers, and generic code.

use crate::types::{I32, I64, MODE, PAIR, TURN, Type, U8};
use crate::writer::Writer;

impl Writer {
    pub fn namesake(&mut self, ty: Type, depth: usize) -> String {
        let enumeration = self.dice.pick(&[MODE, TURN, TURN]);
        // `$` stands for an operand, whose type follows in the list.
        let forms: &[(&str, &[Type])] = match ty {
            Type::Bool => &[
                ("$ == $", &[enumeration; 2]),
                ("$ != $", &[enumeration; 2]),
                ("$ < $", &[enumeration; 2]),
                ("$ <= $", &[enumeration; 2]),
                ("$ > $", &[enumeration; 2]),
                ("&$ >= &$", &[enumeration; 2]),
                ("$ == $", &[PAIR; 2]),
                ("$ != $", &[PAIR; 2]),
                ("$.is_empty()", &[PAIR]),
            ],
            PAIR => &[
                ("$.abs()", &[PAIR]),
                ("(&$).min($)", &[PAIR; 2]),
                ("Pair::min($, $)", &[PAIR; 2]),
                ("$.sqrt()", &[PAIR]),
                ("Pair::sqrt(&$)", &[PAIR]),
                ("Pair::from($)", &[I64]),
                ("Pair::default() + $", &[PAIR]),
                ("-$", &[PAIR]),
                ("$ / $", &[PAIR, I64]),
            ],
            TURN => &[
                ("$ + $", &[TURN; 2]),
                ("!$", &[TURN]),
                ("larger($, $)", &[TURN; 2]),
                ("$.sin()", &[PAIR]),
            ],
            Type::Float(_) if self.has_generic => &[("generic($, $, $)", &[ty, ty, U8])],
            Type::Float(_) => &[
                ("#::from($)", &[U8]),
                ("larger($, $)", &[ty; 2]),
                ("#::abs($)", &[ty]),
            ],
            _ => &[
                ("$.len() as #", &[PAIR]),
                ("larger($, $)", &[ty; 2]),
                ("$ as #", &[enumeration]),
                ("#::from($)", &[Type::Bool]),
                ("#::max($, $)", &[ty; 2]),
                ("narrow::<#>($ & 127)", &[I32]),
            ],
        };
        let (form, operands) = self.dice.pick(forms);
        self.fill(&form.replace('#', &ty.to_string()), operands, depth)
    }

    /// `form`, with an expression of each type for its `$`s.
    pub fn fill(&mut self, form: &str, operands: &[Type], depth: usize) -> String {
        let mut pieces = form.split('$');
        let mut code = String::from(pieces.next().unwrap_or_default());
        // A comparison borrows a place while the other side runs, so each operand is a copy.
        for (piece, &operand) in pieces.zip(operands) {
            code += &format!("({{ {} }}){piece}", self.expression(operand, depth));
        }
        code
    }

    /// Items for the top of a kernel, which hide those of the fixtures.
    pub fn hiding_items(&mut self) -> String {
        let items = [
            "const STEP: i32 = -9;\n",
            "use crate::fixtures::retreat as advance;\n",
        ];
        items.into_iter().filter(|_| self.dice.one_in(4)).collect()
    }
}
