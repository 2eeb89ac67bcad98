//! Rotating, counting and reversing bits.

use super::Integer;
use crate::kernel_fn;

#[kernel_fn]
pub fn rotate_left<T: Integer>(x: T, count: u32) -> T {
    let bits = x.skel_unsigned();
    T::skel_from_unsigned(bits << count as usize | bits >> count.wrapping_neg() as usize)
}

#[kernel_fn]
pub fn rotate_right<T: Integer>(x: T, count: u32) -> T {
    rotate_left(x, count.wrapping_neg())
}

#[kernel_fn]
pub fn count_zeros<T: Integer>(x: T) -> u32 {
    (!x).count_ones()
}

#[kernel_fn]
pub fn leading_ones<T: Integer>(x: T) -> u32 {
    (!x).leading_zeros()
}

#[kernel_fn]
pub fn trailing_zeros<T: Integer>(x: T) -> u32 {
    (!x & (x - T::ONE)).count_ones()
}

#[kernel_fn]
pub fn trailing_ones<T: Integer>(x: T) -> u32 {
    trailing_zeros(!x)
}

/// Swaps the halves, then the halves of each half, down to runs of `GROUP` bits.
#[kernel_fn]
fn reverse_groups<T: Integer, const GROUP: usize>(x: T) -> T {
    let mut bits = x.skel_unsigned();
    let mut low = <T::Unsigned>::MAX;
    let mut width = T::BITS as usize / 2;
    while width >= GROUP {
        low = low ^ low << width;
        bits = (bits >> width & low) | (bits & low) << width;
        width /= 2;
    }
    T::skel_from_unsigned(bits)
}

#[kernel_fn]
pub fn reverse_bits<T: Integer>(x: T) -> T {
    reverse_groups::<T, 1>(x)
}

#[kernel_fn]
pub fn swap_bytes<T: Integer>(x: T) -> T {
    reverse_groups::<T, 8>(x)
}
