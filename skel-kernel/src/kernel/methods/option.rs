//! The methods of `Option`. The macros expand those that take a closure.

// These functions are what std's methods mean, so they cannot call those.
#![allow(
    clippy::manual_unwrap_or,
    clippy::redundant_pattern_matching,
    clippy::mem_replace_option_with_none,
    clippy::mem_replace_option_with_some
)]

use std::borrow::BorrowMut;

use skel_macros::built_in_methods;
use skel_runtime::fault::here;

use crate::kernel::{Ownable, fail};
use crate::{Element, kernel_fn};

built_in_methods! {
    pub trait RunOption<T>: Into<Option<T>> + BorrowMut<Option<T>>;

    #[on(impl<T> Option<T>)]
    pub trait OptionMethods<T: Ownable>: Sized {
        fn is_some(&self) -> bool = is_some<T::SkelOwned>;
        fn is_none(&self) -> bool = is_none<T::SkelOwned>;
        fn as_ref(&self) -> Option<&T> = same<Option<T::SkelOwned>>;
        fn unwrap(self) -> T = unwrap<T::SkelOwned> {
            self.__run_expect("`unwrap` of `None`")
        }
        fn expect(self, message: &'static str) -> T = _ {
            let Some(value) = self.into() else { fail(message, here()) };
            value
        }
        fn unwrap_or(self, default: T) -> T = unwrap_or<T::SkelOwned>;
        fn unwrap_or_default(self) -> T where T: Element + Default = unwrap_or_default<T>;
        fn ok_or<E: Ownable>(self, error: E) -> Result<T, E> = ok_or<T::SkelOwned, E::SkelOwned>;
        fn and<U: Ownable>(self, other: Option<U>) -> Option<U> = and<T::SkelOwned, U::SkelOwned>;
        fn or(self, other: Option<T>) -> Option<T> = or<T::SkelOwned>;
        fn xor(self, other: Option<T>) -> Option<T> = xor<T::SkelOwned>;
        fn zip<U: Ownable>(self, other: Option<U>) -> Option<(T, U)> = zip<T::SkelOwned, U::SkelOwned> { self.into().zip(other) }
        fn take(&mut self) -> Option<T> = take<T::SkelOwned> { self.borrow_mut().take() }
        fn replace(&mut self, value: T) -> Option<T> = replace<T::SkelOwned>;
    }

    /// What the expansions of `?`, `map` and their kin are made of.
    pub trait OptionProtocol<T: Ownable>: RunOption<T> {
        fn skel_option(self) -> Option<T> = same<Option<T::SkelOwned>> { self.into() }
        fn skel_copy(self) -> Option<T> = same<Option<T::SkelOwned>> { self.into() }
        fn skel_failure<U: Ownable>(self) -> Option<U> = failure<T::SkelOwned, U::SkelOwned> { None }
        fn skel_success(self, value: T) -> Option<T> = success<T::SkelOwned>;
        fn skel_len(self) -> usize = len<T::SkelOwned> { self.into().is_some().into() }
        fn skel_holds(self, _number: usize) -> bool = holds<T::SkelOwned> { self.into().is_some() }
        fn skel_nth(self, _number: usize) -> T = nth<T::SkelOwned> { self.__run_unwrap() }
        fn skel_mapped<U: Ownable>(self, results: [U; 1]) -> Option<U> = mapped<T::SkelOwned, U::SkelOwned>;
    }

    pub trait OptionOfReference<T: Ownable>: Sized {
        fn copied(self) -> Option<T> = same<Option<T::SkelOwned>>;
        fn cloned(self) -> Option<T> = same<Option<T::SkelOwned>>;
    }

    pub trait NestedOption<T: Ownable>: Sized {
        fn flatten(self) -> Option<T> = flatten<T::SkelOwned>;
    }

    pub trait OptionOfPair<A: Ownable, B: Ownable>: Sized {
        fn unzip(self) -> (Option<A>, Option<B>) = unzip<A::SkelOwned, B::SkelOwned>;
    }

    pub trait BoolMethods: Sized {
        fn then_some<T: Ownable>(self, value: T) -> Option<T> = then_some<T::SkelOwned>;
    }
}

impl<T> RunOption<T> for Option<T> {}
impl<T: Ownable> OptionMethods<T> for Option<T> {}
impl<T: Ownable> OptionProtocol<T> for Option<T> {}
impl<T: Ownable> OptionOfReference<T> for Option<&T> {}
impl<T: Ownable> NestedOption<T> for Option<Option<T>> {}
impl<A: Ownable, B: Ownable> OptionOfPair<A, B> for Option<(A, B)> {}
impl BoolMethods for bool {}

#[kernel_fn]
pub fn same<T>(value: T) -> T {
    value
}

#[kernel_fn]
pub fn is_some<T>(option: Option<T>) -> bool {
    matches!(option, Some(_))
}

#[kernel_fn]
pub fn is_none<T>(option: Option<T>) -> bool {
    !is_some(option)
}

#[kernel_fn]
#[track_caller]
pub fn unwrap<T>(option: Option<T>) -> T {
    let Some(value) = option else {
        panic!("`unwrap` of `None`")
    };
    value
}

#[kernel_fn]
pub fn unwrap_or<T>(option: Option<T>, default: T) -> T {
    match option {
        Some(value) => value,
        None => default,
    }
}

#[kernel_fn]
pub fn unwrap_or_default<T: Default>(option: Option<T>) -> T {
    unwrap_or(option, T::default())
}

#[kernel_fn]
pub fn ok_or<T, E>(option: Option<T>, error: E) -> Result<T, E> {
    match option {
        Some(value) => Ok(value),
        None => Err(error),
    }
}

#[kernel_fn]
pub fn and<T, U>(option: Option<T>, other: Option<U>) -> Option<U> {
    if is_some(option) { other } else { None }
}

#[kernel_fn]
pub fn or<T: Copy>(option: Option<T>, other: Option<T>) -> Option<T> {
    if is_some(option) { option } else { other }
}

#[kernel_fn]
pub fn xor<T: Copy>(option: Option<T>, other: Option<T>) -> Option<T> {
    if is_some(option) == is_some(other) {
        None
    } else {
        or(option, other)
    }
}

#[kernel_fn]
pub fn zip<T, U>(option: Option<T>, other: Option<U>) -> Option<(T, U)> {
    match (option, other) {
        (Some(a), Some(b)) => Some((a, b)),
        _ => None,
    }
}

#[kernel_fn]
pub fn take<T: Copy>(option: &mut Option<T>) -> Option<T> {
    std::mem::replace(option, None)
}

#[kernel_fn]
pub fn replace<T: Copy>(option: &mut Option<T>, value: T) -> Option<T> {
    std::mem::replace(option, Some(value))
}

#[kernel_fn]
pub fn flatten<T>(option: Option<Option<T>>) -> Option<T> {
    unwrap_or(option, None)
}

#[kernel_fn]
pub fn unzip<A, B>(option: Option<(A, B)>) -> (Option<A>, Option<B>) {
    match option {
        Some((a, b)) => (Some(a), Some(b)),
        None => (None, None),
    }
}

#[kernel_fn]
pub fn then_some<T>(condition: bool, value: T) -> Option<T> {
    if condition { Some(value) } else { None }
}

#[kernel_fn]
pub fn failure<T, U>(_: Option<T>) -> Option<U> {
    None
}

#[kernel_fn]
pub fn success<T>(_: Option<T>, value: T) -> Option<T> {
    Some(value)
}

#[kernel_fn]
pub fn holds<T>(option: Option<T>, _: usize) -> bool {
    is_some(option)
}

#[kernel_fn]
pub fn nth<T: Element>(option: Option<T>, _: usize) -> T {
    unwrap_or(option, T::SKEL_SAMPLE)
}

#[kernel_fn]
pub fn mapped<T, U: Copy>(option: Option<T>, results: [U; 1]) -> Option<U> {
    then_some(is_some(option), results[0])
}

#[kernel_fn]
pub fn len<T>(option: Option<T>) -> usize {
    option.is_some() as usize
}
