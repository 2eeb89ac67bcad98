//! `char`, and the ASCII methods of `u8`.

#![allow(
    clippy::manual_is_ascii_check,
    reason = "kernels must take these forms too"
)]

use skel::prelude::*;

use super::agree;

fn letters() -> impl Iterator<Item = char> {
    ('\0'..='\u{17f}').chain("ǅΩж٣\u{7ff}\u{800}\u{2003}中\u{ffff}𝒜🦀\u{10ffff}".chars())
}

macro_rules! ascii {
    ($ty:ty, $values:expr) => {
        agree!(
            $values,
            |c: $ty| [
                c.is_ascii(),
                c.is_ascii_alphabetic(),
                c.is_ascii_uppercase(),
                c.is_ascii_lowercase(),
                c.is_ascii_alphanumeric(),
                c.is_ascii_digit()
            ],
            |c: $ty| [
                c.is_ascii_hexdigit(),
                c.is_ascii_punctuation(),
                c.is_ascii_graphic(),
                c.is_ascii_whitespace(),
                c.is_ascii_control()
            ],
            |mut c: $ty| {
                let cases = (
                    c.to_ascii_uppercase(),
                    c.to_ascii_lowercase(),
                    c.eq_ignore_ascii_case(&(b'k' as $ty)),
                );
                c.make_ascii_uppercase();
                (cases, c)
            },
        )
    };
}

#[test]
fn ascii_methods() {
    ascii!(char, letters());
    ascii!(u8, 0..=u8::MAX);
}

#[test]
fn characters_are_compared_converted_and_classified() {
    agree!(
        letters(),
        |c: char| (
            matches!(c, 'a'..='f' | '🦀'),
            c > 'Z',
            ('0'..='9').contains(&c),
            c as u8,
            u32::from(c),
            c.len_utf8(),
            c.len_utf16()
        ),
        |c: char| (
            c.to_digit(10),
            c.to_digit(36),
            c.is_digit(c as u32 % 35 + 2),
            char::from_digit(c as u32, 20),
            char::from_u32(c as u32 * 151),
            char::from(c as u8)
        ),
        |c: char| [
            c.is_alphabetic(),
            c.is_alphanumeric(),
            c.is_numeric(),
            c.is_lowercase(),
            c.is_uppercase(),
            c.is_whitespace(),
            c.is_control()
        ],
    );
}
