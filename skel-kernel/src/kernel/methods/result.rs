//! The methods of `Result`. The macros expand those that take a closure.

// These functions are what std's methods mean, so they cannot call those.
#![allow(clippy::manual_ok_err, clippy::redundant_pattern_matching)]

use skel_macros::built_in_methods;
use skel_runtime::fault::here;

use super::option::same;
use crate::kernel::{Ownable, fail};
use crate::{Element, kernel_fn};

type Owned<T> = <T as Ownable>::SkelOwned;

built_in_methods! {
    pub trait RunResult<T, E>: Into<Result<T, E>>;

    #[on(impl<T, E> Result<T, E>)]
    pub trait ResultMethods<T: Ownable, E: Ownable>: Sized {
        fn is_ok(&self) -> bool = is_ok<Owned<T>, Owned<E>>;
        fn is_err(&self) -> bool = is_err<Owned<T>, Owned<E>>;
        fn as_ref(&self) -> Result<&T, &E> = same<Result<Owned<T>, Owned<E>>>;
        fn ok(self) -> Option<T> = ok<Owned<T>, Owned<E>>;
        fn err(self) -> Option<E> = err<Owned<T>, Owned<E>>;
        fn unwrap(self) -> T = unwrap<Owned<T>, Owned<E>> {
            self.__run_expect("`unwrap` of an `Err`")
        }
        fn expect(self, message: &'static str) -> T = _ {
            let Ok(value) = self.into() else { fail(message, here()) };
            value
        }
        fn unwrap_err(self) -> E = unwrap_err<Owned<T>, Owned<E>> {
            let Err(error) = self.into() else { fail("`unwrap_err` of an `Ok`", here()) };
            error
        }
        fn unwrap_or(self, default: T) -> T = unwrap_or<Owned<T>, Owned<E>>;
        fn unwrap_or_default(self) -> T where T: Element + Default = unwrap_or_default<T, Owned<E>>;
        fn and<U: Ownable>(self, other: Result<U, E>) -> Result<U, E> = and<Owned<T>, Owned<U>, Owned<E>>;
        fn or<F: Ownable>(self, other: Result<T, F>) -> Result<T, F> = or<Owned<T>, Owned<E>, Owned<F>>;
    }

    /// What the expansions of `?`, `map` and their kin are made of.
    pub trait ResultProtocol<T: Ownable, E: Ownable>: RunResult<T, E> {
        fn skel_option(self) -> Option<T> = ok<Owned<T>, Owned<E>> { self.into().ok() }
        fn skel_copy(self) -> Result<T, E> = same<Result<Owned<T>, Owned<E>>> { self.into() }
        fn skel_failure<U: Ownable, F: SameError<E>>(self) -> Result<U, F> = F::Failure<T, U> {
            Err(F::same(self.__run_unwrap_err()))
        }
        fn skel_success(self, value: T) -> Result<T, E> = success<Owned<T>, Owned<E>>;
        fn skel_holds(self, _number: usize) -> bool = holds<Owned<T>, Owned<E>> { self.into().is_ok() }
        fn skel_nth(self, _number: usize) -> T = nth<Owned<T>, Owned<E>> { self.__run_unwrap() }
        fn skel_mapped<U: Ownable>(self, results: [U; 1]) -> Result<U, E> = mapped<Owned<T>, Owned<U>, Owned<E>>;
    }

    pub trait ResultOfReference<T: Ownable, E: Ownable>: Sized {
        fn copied(self) -> Result<T, E> = same<Result<Owned<T>, Owned<E>>>;
        fn cloned(self) -> Result<T, E> = same<Result<Owned<T>, Owned<E>>>;
    }
}

#[diagnostic::on_unimplemented(
    message = "a kernel's `?` cannot convert an error of type `{E}` to `{Self}`",
    note = "convert it first, as in `result.map_err(|error| Other::from(error))?`"
)]
pub trait SameError<E> {
    /// The marker of `skel_failure`.
    type Failure<T: Ownable, U: Ownable>;

    fn same(error: E) -> Self;
}

#[diagnostic::do_not_recommend]
impl<E: Ownable> SameError<E> for E {
    type Failure<T: Ownable, U: Ownable> = failure<Owned<T>, Owned<U>, Owned<E>>;

    #[inline(always)]
    fn same(error: E) -> E {
        error
    }
}

impl<T, E> RunResult<T, E> for Result<T, E> {}
impl<T: Ownable, E: Ownable> ResultMethods<T, E> for Result<T, E> {}
impl<T: Ownable, E: Ownable> ResultProtocol<T, E> for Result<T, E> {}
impl<T: Ownable, E: Ownable> ResultOfReference<T, E> for Result<&T, E> {}

#[kernel_fn]
pub fn is_ok<T, E>(result: Result<T, E>) -> bool {
    matches!(result, Ok(_))
}

#[kernel_fn]
pub fn is_err<T, E>(result: Result<T, E>) -> bool {
    !is_ok(result)
}

#[kernel_fn]
pub fn ok<T, E>(result: Result<T, E>) -> Option<T> {
    match result {
        Ok(value) => Some(value),
        Err(_) => None,
    }
}

#[kernel_fn]
pub fn err<T, E>(result: Result<T, E>) -> Option<E> {
    match result {
        Ok(_) => None,
        Err(error) => Some(error),
    }
}

#[kernel_fn]
#[track_caller]
pub fn unwrap<T, E>(result: Result<T, E>) -> T {
    let Ok(value) = result else {
        panic!("`unwrap` of an `Err`")
    };
    value
}

#[kernel_fn]
#[track_caller]
pub fn unwrap_err<T, E>(result: Result<T, E>) -> E {
    let Err(error) = result else {
        panic!("`unwrap_err` of an `Ok`")
    };
    error
}

#[kernel_fn]
pub fn unwrap_or<T, E>(result: Result<T, E>, default: T) -> T {
    ok(result).unwrap_or(default)
}

#[kernel_fn]
pub fn unwrap_or_default<T: Default, E>(result: Result<T, E>) -> T {
    unwrap_or(result, T::default())
}

#[kernel_fn]
pub fn and<T, U, E>(result: Result<T, E>, other: Result<U, E>) -> Result<U, E> {
    match result {
        Ok(_) => other,
        Err(error) => Err(error),
    }
}

#[kernel_fn]
pub fn or<T, E, F>(result: Result<T, E>, other: Result<T, F>) -> Result<T, F> {
    match result {
        Ok(value) => Ok(value),
        Err(_) => other,
    }
}

#[kernel_fn]
pub fn failure<T, U: Element, E>(result: Result<T, E>) -> Result<U, E> {
    and(result, Ok(U::SKEL_SAMPLE))
}

#[kernel_fn]
pub fn success<T, E>(_: Result<T, E>, value: T) -> Result<T, E> {
    Ok(value)
}

#[kernel_fn]
pub fn holds<T, E>(result: Result<T, E>, _: usize) -> bool {
    is_ok(result)
}

#[kernel_fn]
pub fn nth<T: Element, E>(result: Result<T, E>, _: usize) -> T {
    unwrap_or(result, T::SKEL_SAMPLE)
}

#[kernel_fn]
pub fn mapped<T, U: Copy, E>(result: Result<T, E>, results: [U; 1]) -> Result<U, E> {
    and(result, Ok(results[0]))
}
