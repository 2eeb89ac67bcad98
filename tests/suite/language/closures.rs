//! Closures and functions inside a kernel.

use skel::prelude::*;

use super::{agree, numbers};

#[test]
fn closures_read_and_change_what_is_around_them() {
    let table = [3, 1, 4, 1, 5];
    agree!(
        numbers(),
        |x: i32| {
            let scale = |y: i32| y * x + table[2];
            let twice = |y| scale(scale(y));
            twice(1) + scale(2)
        },
        |x: i32| {
            let mut total = 0;
            let mut add = |y: i32| {
                if y < 0 {
                    return false;
                }
                total += y;
                true
            };
            let added = [add(x), add(x - 5), add(3)];
            (added, total)
        },
        |x: i32| {
            let order = |low: &mut i32, high: &mut i32| {
                if *low > *high {
                    std::mem::swap(low, high);
                }
            };
            let (mut a, mut b, mut c) = (x, 7, x * x % 11);
            order(&mut a, &mut b);
            order(&mut b, &mut c);
            (a, b, c)
        },
        |x: i32| {
            let split = |y: i32| -> (i32, i32) { (y / 3, y % 3) };
            let sum = |items: &[i32]| items.iter().sum::<i32>();
            let ((a, b), x) = (split(x), sum(&table[1..]));
            a + b + x + sum(&table)
        },
    );
}

#[test]
fn a_closure_sees_the_names_of_its_own_place() {
    agree!(numbers(), |x: i32| {
        let y = x + 1;
        let old = || y;
        let y = y * 100;
        let shadow = |y: i32| y + old();
        shadow(y) + y
    });
}

#[test]
fn a_move_closure_has_copies_of_its_own() {
    agree!(
        numbers(),
        |x: i32| {
            let mut state = x as u32;
            let mut next = move || {
                state = state.wrapping_mul(1_664_525).wrapping_add(1);
                state >> 8
            };
            state ^= 1;
            (next(), next(), state)
        },
        |x: i32| {
            let mut count = x;
            let mut tick = move |step: i32| {
                count += step;
                count
            };
            let by_copy: i32 = (0..3).map(tick).sum();
            let by_reference: i32 = (0..3).map(&mut tick).sum();
            (by_copy, by_reference, tick(0))
        },
    );
}

#[test]
fn all_calls_of_a_closure_have_one_type() {
    agree!(numbers(), |x: i32| {
        let shifted = |y| y << 7 >> 7;
        let one = || 1;
        let small: u8 = one();
        (shifted(x as u8), shifted(3), small, !one())
    });
}

#[test]
fn a_function_may_stand_inside_a_kernel() {
    agree!(numbers(), |x: i32| {
        fn gcd(a: u32, b: u32) -> u32 {
            let (mut a, mut b) = (a, b);
            while b != 0 {
                (a, b) = (b, a % b);
            }
            a
        }
        (1..5).map(|k| k * x.unsigned_abs()).fold(12, gcd)
    });
}

#[kernel_fn]
fn bisect(f: impl Fn(f32) -> f32, mut low: f32, mut high: f32) -> f32 {
    while high - low > 0.01 {
        let middle = 0.5 * (low + high);
        if f(middle) > 0.0 {
            high = middle
        } else {
            low = middle
        }
    }
    low
}

#[kernel_fn]
fn crossings<F>(f: &F, levels: &[f32]) -> f32
where
    F: Fn(f32) -> f32,
{
    levels
        .iter()
        .map(|level| bisect(|x| f(x) - level, 0.0, 9.0))
        .sum::<f32>()
        + bisect(f, -1.0, 0.0)
}

#[derive(Clone, Copy, Element)]
struct Digits(u32);

#[kernel_fn]
impl Digits {
    fn visit<T>(self, mut each: impl FnMut(&u32, usize) -> Option<T>) -> Option<T> {
        (0..4).find_map(|place| each(&(self.0 >> (2 * place) & 3), place))
    }
}

#[test]
fn a_function_takes_a_closure() {
    let levels = [1.0, 5.0];
    agree!(
        numbers(),
        |x: i32| {
            let parabola = |y: f32| y * y - x as f32;
            (
                bisect(parabola, 0.0, x as f32),
                crossings(&parabola, &levels),
                bisect(|y| y - levels[1], 0.0, 9.0),
            )
        },
        |x: i32| {
            let mut seen = [0_u8; 4];
            let found = Digits(x as u32 ^ 0x6c).visit(|&digit, place| {
                seen[digit as usize] += 1;
                if digit == 3 {
                    return Some(place);
                }
                None
            });
            (found, seen)
        },
    );
}

#[kernel_fn]
fn alternate(mut first: impl FnMut(i32) -> i32, mut second: impl FnMut(i32) -> i32, x: i32) -> i32 {
    let y = first(second(x));
    second(y)
}

#[test]
fn closures_and_other_arguments_share_a_variable() {
    agree!(numbers(), |x: i32| {
        let (steps, mut calls) = ([x % 7, x % 5], (0, 0));
        let add = |y: i32| {
            calls.0 += 1;
            y + steps[0]
        };
        let scale = |y: i32| {
            calls.1 += y & 3;
            y * steps[1] + steps.iter().sum::<i32>()
        };
        (alternate(add, scale, steps[1]), calls)
    });
}
