//! Values have the types that rustc gives them in the bare closure.

use skel::prelude::*;

use super::{agree, numbers};

#[test]
#[expect(clippy::unnecessary_cast, clippy::needless_range_loop)]
fn literals_take_their_type_from_any_use() {
    agree!(
        numbers(),
        |x: i32| {
            let (mut sum, third) = (0.0, 1.0 / 3.0);
            sum += third;
            sum += x as f32;
            sum
        },
        |x: i32| (
            x as f64 * (0.1 + 0.2),
            (0.1 + 0.2) as f32,
            (1 << 31) as i64,
            3_000_000_000 as u64
        ),
        |x: i32| {
            let (high, mask) = (1 << (x & 63), !0 >> 1);
            let wide: u64 = high & mask;
            (wide, -128 / (x as i8 | 1).max(1))
        },
        |x: i32| {
            let mut items = [0; 3];
            for i in 0..3 {
                items[i] = (i + 1) as u8 * 50;
            }
            items[x as usize % 3]
        },
        |x: i32| {
            if x < 0 {
                return 200;
            }
            let value = match x {
                0 => 1,
                _ => loop {
                    if x > 3 {
                        break 255;
                    }
                    if x > 0 {
                        break x as u8;
                    }
                },
            };
            value / 2
        },
        |x: i32| (2.0 * (x as f32).sqrt()).floor() + (1.0 - x as f32).abs() + (2 * x).pow(2) as f32,
    );
}
