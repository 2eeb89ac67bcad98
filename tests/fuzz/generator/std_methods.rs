//! Methods of std, derived comparisons, stored references and a trait's methods.

use crate::types::{CHOICES, F32, I32, I64, PAIR, Type, U8, U32, USIZE};
use crate::writer::{Access, OWN_MATH, Writer};

impl Writer {
    pub fn std_method(&mut self, ty: Type, depth: usize) -> String {
        let choice = self.dice.pick(&CHOICES);
        let compared = self.dice.pick(&[
            choice,
            choice,
            Type::Tuple(&[I32, F32]),
            Type::Array(&I32, 3),
        ]);
        let float = format!("$.{OWN_MATH}{}()", self.dice.word("ln_1p cbrt"));
        let forms: &[(&str, &[Type])] = match ty {
            Type::Bool => &[
                ("$ == $", &[compared; 2]),
                ("$ != $", &[compared; 2]),
                ("$ < $", &[compared; 2]),
                ("$ >= $", &[compared; 2]),
                (
                    "$.partial_cmp(&$).is_some_and(|order| order.is_le())",
                    &[compared; 2],
                ),
                ("($..=$).contains(&$)", &[I32; 3]),
                ("table.contains(&$)", &[I32]),
                ("($ as char).is_ascii_alphanumeric()", &[U8]),
                ("$.overflowing_mul($).1", &[I64; 2]),
            ],
            Type::Float(_) => &[
                ("$.midpoint($)", &[ty; 2]),
                ("$.next_up()", &[ty]),
                ("(($ as i128) << 61) as #", &[I64]),
                ("{ let wide: # = $.into(); wide }", &[U8]),
                (&float, &[ty]),
            ],
            _ => &[
                (
                    "(($ as u128).wrapping_mul($ as u128) >> ($ & 127)) as #",
                    &[I64, I64, U32],
                ),
                (
                    "((($ as i128) << 40) % ($ as i128 & 0x7f_ffff_ffff | 1)) as #",
                    &[I64; 2],
                ),
                ("<#>::from_be_bytes($.to_le_bytes())", &[ty]),
                ("$.max(1).ilog2() as #", &[ty]),
                ("$.max(0).isqrt()", &[ty]),
                ("$.cmp(&$) as #", &[ty; 2]),
                ("std::cmp::min(($, 1), ($, 0)).0", &[ty; 2]),
                ("($ as char).to_digit(16).unwrap_or(99) as #", &[U8]),
                (
                    "{ let pair = ($, $); let mut chosen = &pair.0; if $ { chosen = &pair.1; } *chosen }",
                    &[ty, ty, Type::Bool],
                ),
                ("heavier($, $) as #", &[PAIR, Type::Token]),
            ],
        };
        let (form, operands) = self.dice.pick(forms);
        self.fill(&form.replace('#', &ty.to_string()), operands, depth)
    }

    /// A statement that moves the items of a small array.
    pub fn slice_statement(&mut self) -> String {
        let Some(place) = self.place(Access::Write, &|ty| matches!(ty, Type::Array(_, ..5))) else {
            return String::new();
        };
        let item = place.ty.item().expect("an array has items");
        let call = self.limited(place.root, Access::None, |this| {
            let (at, key) = (this.small(USIZE, 1), this.integer_type());
            match (this.dice.below(7), item) {
                (0, Type::Integer(_)) => "items.sort_unstable()".into(),
                (0 | 1, _) => format!("items.sort_by_key({})", this.closure(&[("&$", item)], key, 1)),
                (2, _) => format!("items.swap(1, {at})"),
                (3, _) => format!("items.rotate_left({at})"),
                (4, _) => format!("items[{at}..].fill({})", this.expression(item, 1)),
                (5, _) => format!("if let Some(item) = items.get_mut(3 * {at}) {{ let _ = std::mem::replace(item, {}); }}", this.expression(item, 1)),
                _ => "items.reverse()".into(),
            }
        });
        format!("{{ let items = &mut {}; {call}; }}", place.code)
    }
}
