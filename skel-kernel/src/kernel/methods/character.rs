//! The methods of `char`, and the ASCII methods that `u8` has too.

use skel_macros::built_in_methods;

use super::unicode::{self, Property};
use crate::{Element, kernel_fn};

built_in_methods! {
    pub trait RunChar: Into<char>;

    #[on(u8)]
    #[on(char)]
    pub trait LetterMethods: Element {
        fn is_ascii(&self) -> bool = is_between<Self, 0, 0x7f>;
        fn is_ascii_uppercase(&self) -> bool = is_between<Self, b'A', b'Z'>;
        fn is_ascii_lowercase(&self) -> bool = is_between<Self, b'a', b'z'>;
        fn is_ascii_digit(&self) -> bool = is_between<Self, b'0', b'9'>;
        fn is_ascii_graphic(&self) -> bool = is_between<Self, b'!', b'~'>;
        fn is_ascii_alphabetic(&self) -> bool = is_ascii_alphabetic<Self>;
        fn is_ascii_alphanumeric(&self) -> bool = is_below_radix<Self, 36>;
        fn is_ascii_hexdigit(&self) -> bool = is_below_radix<Self, 16>;
        fn is_ascii_punctuation(&self) -> bool = is_ascii_punctuation<Self>;
        fn is_ascii_whitespace(&self) -> bool = is_ascii_whitespace<Self>;
        fn is_ascii_control(&self) -> bool = is_ascii_control<Self>;
        fn to_ascii_uppercase(&self) -> Self = switch_case<Self, b'a', b'z'>;
        fn to_ascii_lowercase(&self) -> Self = switch_case<Self, b'A', b'Z'>;
        fn make_ascii_uppercase(&mut self) = switch_in_place<Self, b'a', b'z'>;
        fn make_ascii_lowercase(&mut self) = switch_in_place<Self, b'A', b'Z'>;
        fn eq_ignore_ascii_case(&self, other: &Self) -> bool = eq_ignore_ascii_case<Self>;
    }

    pub trait CharMethods: Sized {
        fn from_u32(code: u32) -> Option<char> = from_u32;
        fn from_digit(digit: u32, radix: u32) -> Option<char> = from_digit;
        fn to_digit(self, radix: u32) -> Option<u32> = to_digit { to_digit(self.into(), radix) }
        fn is_digit(self, radix: u32) -> bool = is_digit { is_digit(self.into(), radix) }
        fn len_utf8(self) -> usize = len_utf8;
        fn len_utf16(self) -> usize = len_utf16;
        fn is_alphabetic(self) -> bool = Property<unicode::Alphabetic>;
        fn is_alphanumeric(self) -> bool = Property<unicode::Alphanumeric>;
        fn is_numeric(self) -> bool = Property<unicode::Numeric>;
        fn is_lowercase(self) -> bool = Property<unicode::Lowercase>;
        fn is_uppercase(self) -> bool = Property<unicode::Uppercase>;
        fn is_whitespace(self) -> bool = Property<unicode::Whitespace>;
        fn is_control(self) -> bool = Property<unicode::Control>;
    }
}

impl RunChar for char {}
impl LetterMethods for u8 {}
impl LetterMethods for char {}
impl CharMethods for char {}

#[kernel_fn]
pub fn is_between<T: Element, const FIRST: u8, const LAST: u8>(letter: T) -> bool {
    letter.skel_cast::<u32>().wrapping_sub(FIRST as u32) <= (LAST - FIRST) as u32
}

/// The letter's value as a digit. It is at least 36 for any that is none.
#[kernel_fn]
fn digit<T: Element>(letter: T) -> u32 {
    match letter.skel_cast::<u32>() {
        code @ 0x30..=0x39 => code - 0x30,
        code => (code | 0x20).wrapping_sub(0x61).min(26) + 10,
    }
}

#[kernel_fn]
pub fn is_below_radix<T: Element, const RADIX: u32>(letter: T) -> bool {
    digit(letter) < RADIX
}

#[kernel_fn]
pub fn is_ascii_alphabetic<T: Element>(letter: T) -> bool {
    matches!(digit(letter), 10..36)
}

#[kernel_fn]
pub fn is_ascii_punctuation<T: Element>(letter: T) -> bool {
    is_between::<T, b'!', b'~'>(letter) & (digit(letter) >= 36)
}

#[kernel_fn]
pub fn is_ascii_whitespace<T: Element>(letter: T) -> bool {
    matches!(letter.skel_cast::<u32>(), 0x09 | 0x0a | 0x0c | 0x0d | 0x20)
}

#[kernel_fn]
pub fn is_ascii_control<T: Element>(letter: T) -> bool {
    matches!(letter.skel_cast::<u32>(), ..0x20 | 0x7f)
}

/// Gives the letters from `FIRST` to `LAST` their other case.
#[kernel_fn]
pub fn switch_case<T: Element, const FIRST: u8, const LAST: u8>(letter: T) -> T {
    let bit = (is_between::<T, FIRST, LAST>(letter) as u32) << 5;
    (letter.skel_cast::<u32>() ^ bit).skel_cast::<T>()
}

#[kernel_fn]
pub fn switch_in_place<T: Element, const FIRST: u8, const LAST: u8>(letter: &mut T) {
    *letter = switch_case::<T, FIRST, LAST>(*letter);
}

#[kernel_fn]
pub fn eq_ignore_ascii_case<T: Element>(a: T, b: T) -> bool {
    switch_case::<T, b'A', b'Z'>(a).skel_is(switch_case::<T, b'A', b'Z'>(b))
}

#[kernel_fn]
pub fn from_u32(code: u32) -> Option<char> {
    match code {
        0xd800..=0xdfff | 0x11_0000.. => None,
        _ => Some(code.skel_cast::<char>()),
    }
}

#[kernel_fn]
#[track_caller]
pub fn from_digit(digit: u32, radix: u32) -> Option<char> {
    assert!(radix <= 36, "`from_digit` with a radix above 36");
    let zero = if digit < 10 { b'0' } else { b'a' - 10 };
    (digit < radix).then_some(zero.wrapping_add(digit as u8) as char)
}

#[kernel_fn]
#[track_caller]
pub fn is_digit(letter: char, radix: u32) -> bool {
    assert!(
        matches!(radix, 2..=36),
        "a digit's radix is not from 2 to 36"
    );
    digit(letter) < radix
}

#[kernel_fn]
#[track_caller]
pub fn to_digit(letter: char, radix: u32) -> Option<u32> {
    is_digit(letter, radix).then_some(digit(letter))
}

#[kernel_fn]
pub fn len_utf8(letter: char) -> usize {
    (letter > '\x7f') as usize + (letter > '\u{7ff}') as usize + len_utf16(letter)
}

#[kernel_fn]
pub fn len_utf16(letter: char) -> usize {
    1 + (letter > '\u{ffff}') as usize
}
