//! Which line of the user's program this thread is working for.

use std::cell::Cell;
use std::marker::PhantomData;
use std::panic::Location;

#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) location: &'static Location<'static>,
    pub(super) backend: &'static str,
}

thread_local! {
    static ORIGIN: Cell<Option<Origin>> = const { Cell::new(None) };
}

/// While it lives, this thread's events have the location of whoever made it.
#[must_use]
pub struct Call {
    outer: Option<Origin>,
    on_this_thread: PhantomData<*const ()>,
}

impl Call {
    /// A terminal call, whose passes run on `backend`.
    #[inline]
    #[track_caller]
    pub fn enter(backend: &'static str) -> Self {
        let location = Location::caller();
        Self {
            outer: ORIGIN.replace(Some(Origin { location, backend })),
            on_this_thread: PhantomData,
        }
    }

    /// The present call, while it has handed its passes to `backend`.
    #[inline]
    pub fn hand_to(backend: &'static str) -> Self {
        let location = Origin::current().location;
        Self {
            outer: ORIGIN.replace(Some(Origin { location, backend })),
            on_this_thread: PhantomData,
        }
    }

    /// Where the present call stands in the user's program.
    pub fn location() -> &'static Location<'static> {
        Origin::current().location
    }

    /// A read on the host. Inside a terminal call, the read belongs to that call.
    #[track_caller]
    pub(crate) fn read() -> Option<Self> {
        match ORIGIN.get() {
            Some(_) => None,
            None => Some(Self::enter("host")),
        }
    }
}

impl Drop for Call {
    #[inline]
    fn drop(&mut self) {
        ORIGIN.set(self.outer);
    }
}

impl Origin {
    /// Only code that calls an executor directly is outside any call.
    pub(super) fn current() -> Self {
        ORIGIN.get().unwrap_or(Self {
            location: Location::caller(),
            backend: "unknown",
        })
    }
}
