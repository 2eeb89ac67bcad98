//! Running code on a stack that is large enough, whichever thread it is on.

/// Any thread has this much stack to spare, so small calls do not ask how much is left.
const NEGLIGIBLE: usize = 32 << 10;

/// For frames whose size depends on no type: a pass's scratch, a driver, or unwinding.
const MARGIN: usize = 256 << 10;

/// How often a chain is moved on its way from a terminal call to its passes, at most. Without the
/// optimiser each move has a place of its own.
const MOVES: usize = 64;

/// Runs `work`, whose values take up to `bytes` of stack, on a new stack if this one has too little
/// left.
#[inline]
pub fn with_stack<R>(bytes: usize, work: impl FnOnce() -> R) -> R {
    /// Keeps the frame of `work` out of the frame that decides whether to grow the stack.
    #[inline(never)]
    fn apart<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    if bytes <= NEGLIGIBLE || stacker::remaining_stack().is_some_and(|left| left > bytes + MARGIN) {
        return apart(work);
    }
    // The second margin lets a nested call that asks for the same bytes stay on this stack.
    stacker::grow(bytes + 2 * MARGIN, || apart(work))
}

/// Runs `work`, which moves a `T` about. If that is small, this is a plain call.
#[inline(always)]
pub fn moving<T, R>(work: impl FnOnce() -> R) -> R {
    match const { MOVES * size_of::<T>() <= 4 * NEGLIGIBLE } {
        true => work(),
        false => with_stack(MOVES * size_of::<T>(), work),
    }
}
