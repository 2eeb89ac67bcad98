//! Fetching the next block's lines while the stages, which touch only cells, run on this one.

use skel_kernel::lanes::prefetch;

/// Pieces of memory that lie evenly apart. Each is as large as a cell of lane code.
#[derive(Clone, Copy)]
pub(super) struct Pieces {
    pub(super) first: *const u8,
    pub(super) apart: isize,
    pub(super) count: usize,
}

impl Pieces {
    pub(super) const NONE: Self = Self {
        first: std::ptr::null(),
        apart: 0,
        count: 0,
    };
}

/// What has not been asked for, of the next block's input and of its output.
#[derive(Clone, Copy)]
pub(in super::super) struct Ahead(pub(super) [Pieces; 2]);

impl Ahead {
    pub const NOTHING: Self = Self([Pieces::NONE; 2]);

    /// Asks for one more piece of each, which is a `C`. Asking too fast makes the first stages
    /// wait for memory, and leaves it idle during the last.
    #[inline(always)]
    pub(super) fn fetch<C>(&mut self) {
        for pieces in &mut self.0 {
            if pieces.count > 0 {
                prefetch(pieces.first.cast::<C>(), 1);
                pieces.first = pieces.first.wrapping_offset(pieces.apart);
                pieces.count -= 1;
            }
        }
    }
}
