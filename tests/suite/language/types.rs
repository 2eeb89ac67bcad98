//! Tuples, arrays, structs and enums.

use skel::prelude::*;

use super::{agree, numbers};

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(i16)]
pub enum Level {
    Low = -300,
    Middle = 1,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(C)]
pub struct Point<T> {
    pub x: T,
    pub y: T,
}

#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
struct Metres(f64, bool);

#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
struct Shape<T, const N: usize> {
    level: Level,
    corners: [Point<T>; N],
    size: Metres,
    extra: (u8, (u64, i16)),
}

fn shape(n: i32) -> Shape<i8, 3> {
    Shape {
        level: [Level::Low, Level::Middle, Level::High][n.rem_euclid(3) as usize],
        corners: [1, 2, 3].map(|y| Point { x: n as i8, y }),
        size: Metres(f64::from(n) / 3.0, n > 2),
        extra: (n as u8, (n as u64, -7)),
    }
}

#[test]
fn nested_and_generic_structs() {
    let fallback = shape(77);
    agree!(
        numbers().into_iter().map(shape),
        |mut s: Shape<i8, 3>| {
            let at = s.extra.0 as usize % 3;
            s.corners[at].y = s.corners[2 - at].x;
            s.extra.1.1 *= 2;
            s.size = Metres(s.size.0 * 2.0, !s.size.1);
            s
        },
        |s: Shape<i8, 3>| if s.size.1 {
            s
        } else {
            Shape {
                level: s.level,
                ..fallback
            }
        },
        |s: Shape<i8, 3>| Point {
            y: Point {
                x: s.size.0,
                y: 1.0
            },
            x: Point::<f64> { x: 2.0, y: 3.0 }
        },
    );
}

#[test]
fn enums() {
    agree!(
        numbers().into_iter().map(|n| shape(n).level),
        |level: Level| (level as i16, level as u8, level as i64, Level::High as u32),
        |level: Level| match level {
            Level::Low => Level::High,
            Level::Middle | Level::High => Level::Low,
        },
        |level: Level| (
            level == Level::Low,
            level != Level::High,
            matches!(level, Level::Middle)
        ),
    );
}

#[test]
#[allow(clippy::unneeded_struct_pattern)]
fn variants_may_have_braces_and_the_names_of_skel_s_hidden_items() {
    #[derive(Clone, Copy, Debug, PartialEq, Element)]
    #[repr(u8)]
    enum Name {
        Shared,
        Target,
        Part,
        Primitive,
    }
    let names = [Name::Shared, Name::Target, Name::Part, Name::Primitive];
    agree!(names, |name: Name| match name {
        Name::Target { .. } => Name::Part {},
        Name::Part {} => Name::Primitive,
        _ => Name::Target {},
    });
}

#[test]
fn arrays_and_tuples_are_values() {
    agree!(
        numbers(),
        |x: i32| {
            let mut grid = [[x; 3]; 2];
            let before = grid;
            grid[x as usize % 2][x as usize % 3] += 1;
            grid[x as usize / 2 % 2] = grid[1];
            (before, grid, grid.len() + grid[0].len())
        },
        |x: i32| ([x, 2, 3][x as usize % 3], (x, 0.5).1, (x,), ((), x), [x; 0]),
        |x: i32| {
            let (mut nothing, mut sum) = ([[x; 0]; 2], 1);
            nothing[x as usize % 2] = [];
            for item in nothing[1] {
                sum += item;
            }
            (sum, nothing, [(); 3][x as usize % 3])
        },
        |x: i32| {
            let mut counts = [0_u8; 40];
            for step in 0..x {
                counts[(step * x) as usize % 40] += 1;
            }
            counts
        },
    );
}

#[test]
fn tuples_and_arrays_of_scalars_compare() {
    agree!(
        numbers(),
        |x: i32| (x % 2, x > 3) == (1, true),
        |x: i32| [x % 3, x / 3] != [2, 1],
        |x: i32| (0.0 / x as f32, x, 7_u8) == (-0.0, x, 7),
    );
}
