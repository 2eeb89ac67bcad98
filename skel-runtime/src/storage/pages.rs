//! Huge pages for large arrays.

/// A smaller array may hold no whole huge page.
const WORTH_HUGE_PAGES: usize = 4 << 20;

/// Asks Linux to back memory that has not been touched yet with huge pages. Those take far fewer faults
/// to fill, and scattered reads miss the TLB less often. It is only advice, so a refusal is no error.
#[inline]
pub fn prefer_huge_pages<T>(first: *mut T, len: usize) {
    let bytes = len * size_of::<T>();
    if bytes >= WORTH_HUGE_PAGES {
        advise(first.cast(), bytes);
    }
}

#[cfg(all(target_os = "linux", not(miri)))]
fn advise(first: *mut u8, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let before = first.align_offset(HUGE_PAGE);
    let whole = (bytes - before) / HUGE_PAGE * HUGE_PAGE;
    // SAFETY: the advice changes no byte.
    unsafe {
        libc::madvise(
            first.wrapping_add(before).cast(),
            whole,
            libc::MADV_HUGEPAGE,
        )
    };
}

#[cfg(not(all(target_os = "linux", not(miri))))]
fn advise(_: *mut u8, _: usize) {}
