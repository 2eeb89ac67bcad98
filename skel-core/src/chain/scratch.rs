//! Working memory for CPU code.

use std::mem::MaybeUninit;

use skel_kernel::lanes::Aligned;

/// What fits on the stack, and in the fastest cache beside the data.
pub(crate) const SCRATCH_BYTES: usize = 16 * 1024;

/// Lends `work` uninitialised scratch for `len` values, on the stack if they are few.
#[inline(always)]
pub(crate) fn with_scratch<T, R>(len: usize, work: impl FnOnce(*mut T) -> R) -> R {
    let mut small = MaybeUninit::<Aligned<[u8; SCRATCH_BYTES]>>::uninit();
    let mut large = Vec::<T>::new();
    let fits = len <= SCRATCH_BYTES / size_of::<T>().max(1)
        && align_of::<T>() <= align_of::<Aligned<u8>>();
    work(if fits {
        small.as_mut_ptr().cast()
    } else {
        // Like `small`, this scratch starts on a cache line, so that no vector straddles two.
        let line = align_of::<Aligned<u8>>();
        large.reserve_exact(len + line.div_ceil(size_of::<T>().max(1)));
        large.as_mut_ptr().map_addr(|at| at.next_multiple_of(line))
    })
}
