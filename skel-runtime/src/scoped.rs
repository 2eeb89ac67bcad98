//! Giving a thread-local a value for a while.

use std::cell::Cell;
use std::marker::PhantomData;
use std::thread::LocalKey;

/// Puts a thread-local's earlier value back when it is dropped, also by a panic.
#[must_use]
pub struct Scoped<T: Copy + 'static> {
    key: &'static LocalKey<Cell<T>>,
    outer: T,
    on_this_thread: PhantomData<*const ()>,
}

impl<T: Copy> Scoped<T> {
    #[inline]
    pub fn set(key: &'static LocalKey<Cell<T>>, value: T) -> Self {
        Self {
            key,
            outer: key.replace(value),
            on_this_thread: PhantomData,
        }
    }
}

impl<T: Copy> Drop for Scoped<T> {
    #[inline]
    fn drop(&mut self) {
        self.key.set(self.outer);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_puts_the_outer_value_back() {
        thread_local! {
            static NUMBER: Cell<u8> = const { Cell::new(0) };
        }
        let outer = Scoped::set(&NUMBER, 1);
        let outcome = std::panic::catch_unwind(|| {
            let _inner = Scoped::set(&NUMBER, 2);
            std::panic::resume_unwind(Box::new(()))
        });
        assert_eq!((outcome.is_err(), NUMBER.get()), (true, 1));
        drop(outer);
        assert_eq!(NUMBER.get(), 0);
    }
}
