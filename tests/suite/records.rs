//! Structs, tuples and arrays in containers, which lanes take apart and put together by shuffles.

use std::fmt::Debug;

use skel::prelude::*;

/// Each scalar of a record is different, and each changes by itself. So one that went to the wrong
/// field or lane, on the way in or out, would show.
fn check<T: Element + PartialEq + Debug>(
    make: impl Fn(u64) -> T,
    change: impl Kernel<T, Output = T>,
    plain: impl Fn(T) -> T,
) -> skel::Result<()> {
    for len in [16, 53] {
        let seeds = (1..=len + 2).map(|i: u64| i.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let mut expected = Vec::from_iter(seeds.map(&make));
        let mut items = Vector::from(&expected[..]);
        // The items at both ends must stay as they are.
        let inner = 1..=len as usize;
        items.slice_mut(inner.clone()).update(&change)?;
        expected[inner].iter_mut().for_each(|it| *it = plain(*it));
        assert_eq!(items.as_slice()?, expected);
    }
    Ok(())
}

/// Checks a closure as a kernel against itself as plain Rust.
macro_rules! check {
    ($make:expr, |$item:ident: $ty:ty| $body:expr) => {
        check($make, kernel!(|$item: $ty| $body), |$item: $ty| $body)?
    };
}

fn bytes<const N: usize>(seed: u64) -> [u8; N] {
    std::array::from_fn(|i| (seed >> 56) as u8 ^ (17 * i) as u8)
}

fn words<const N: usize>(seed: u64) -> [u32; N] {
    std::array::from_fn(|i| (seed >> i) as u32)
}

fn turned<T: Element, const N: usize>() -> impl Kernel<[T; N], Output = [T; N]> {
    kernel!(|items: [T; N]| {
        let mut turned = items;
        for i in 0..N {
            turned[i] = items[(i + 1) % N];
        }
        turned
    })
}

fn turn<T, const N: usize>(mut items: [T; N]) -> [T; N] {
    items.rotate_left(1);
    items
}

#[test]
fn arrays_keep_their_items_apart() -> skel::Result<()> {
    check(bytes::<2>, turned(), turn)?;
    check(bytes::<3>, turned(), turn)?;
    check(bytes::<7>, turned(), turn)?;
    check(words::<3>, turned(), turn)?;
    check(words::<7>, turned(), turn)
}

#[test]
fn fields_of_several_widths_keep_apart() -> skel::Result<()> {
    check!(|n| (n as i16, (n >> 20) as u8, n >> 63 == 1), |it: (
        i16,
        u8,
        bool
    )| (
        it.0 >> 1,
        it.1 ^ it.0 as u8,
        it.2 ^ (it.1 > 99)
    ));
    // These have padding.
    check!(|n| (n, (n >> 40) as f32), |it: (u64, f32)| (
        it.0.rotate_left(9) ^ it.1 as u64,
        it.1 + (it.0 >> 60) as f32
    ));
    check!(|n| (words::<4>(n), (n >> 50) as i8), |it: (
        [u32; 4],
        i8
    )| (
        [it.0[3], it.0[0], it.1 as u32, it.0[2]],
        it.0[1] as i8
    ));
    Ok(())
}
