//! Every `as` between scalars, and `From`.

use skel::prelude::*;

use super::{agree, float_values, integer_values};
use crate::support::is_small;

/// Integers at the ends of each type, and where rounding to a float ties or could happen twice.
fn edges() -> impl Iterator<Item = i128> {
    let powers = [7, 8, 15, 16, 24, 25, 31, 32, 53, 54, 62, 63, 64].into_iter();
    let near = |power: u32| {
        let tie = 1 << power.saturating_sub(24);
        [-1, 0, 1, 3, tie, tie + 1, -tie, -tie / 2 - 1].map(|offset| (1_i128 << power) + offset)
    };
    // Oclgrind converts an `i64` to `f32` by way of `f64`, and so rounds twice.
    let is_testable = |&edge: &i128| !is_small() || edge as f64 as i128 == edge;
    let edges = powers.flat_map(near).filter(is_testable);
    edges.flat_map(|edge| [edge, -edge])
}

macro_rules! table {
    ($values:ident: $($ty:ident)*) => {$(
        #[test]
        fn $ty() {
            agree!($values!($ty), |x: $ty| (
                (x as i8, x as i16, x as i32, x as i64, x as isize),
                (x as u8, x as u16, x as u32, x as u64, x as usize),
                (x as f32, x as f64),
            ));
        }
    )*};
}

macro_rules! integers {
    ($ty:ty) => {
        edges().map(|edge| edge as $ty).chain(integer_values!($ty))
    };
}

macro_rules! floats {
    ($ty:ty) => {
        edges()
            .map(|edge| edge as $ty)
            .flat_map(|edge| [edge.next_down(), edge, edge.next_up()])
            .chain(float_values!($ty))
            .chain([1e-40, 7.1e-46, 3.402_823_5e38])
    };
}

table!(integers: i8 i16 i32 i64 isize u8 u16 u32 u64 usize);
table!(floats: f32 f64);

#[test]
fn bool_and_from() {
    agree!(
        0..=u8::MAX,
        |x: u8| {
            let odd = x & 1 == 1;
            let signed = (odd as i8, odd as i16, odd as i32, odd as i64, odd as isize);
            (
                signed,
                (odd as u8, odd as u16, odd as u32, odd as u64, odd as usize),
            )
        },
        |x: u8| (
            f64::from(x),
            i64::from(x as i8),
            usize::from(x),
            u8::from(x > 9),
            f32::from(x > 9),
            f64::from(x as f32 / 3.0)
        ),
    );
}
