//! Unicode's properties of a `char`. Lanes ask std, and a device gets a table of std's answers.

use std::marker::PhantomData;
use std::sync::LazyLock;

use skel_runtime::fault::{Site, here};
use skel_runtime::ir::{Callee, Expr, FunctionRef};

use crate::kernel::{Builder, Marker, Slot};
use crate::kernel_fn;
use crate::lanes::{Argument, ByValue, Call, Lanes, Mask};

pub trait Test: 'static {
    fn holds(code: u32) -> bool;

    /// The codes at which the answer changes. It starts as no.
    fn changes() -> &'static [u32];
}

macro_rules! tests {
    ($($name:ident $method:ident),*) => {$(
        pub struct $name;

        impl Test for $name {
            #[inline]
            fn holds(code: u32) -> bool {
                char::from_u32(code).is_some_and(char::$method)
            }

            fn changes() -> &'static [u32] {
                static CHANGES: LazyLock<Vec<u32>> = LazyLock::new(|| find_changes($name::holds));
                &CHANGES
            }
        }
    )*};
}

tests!(
    Alphabetic is_alphabetic, Alphanumeric is_alphanumeric, Numeric is_numeric, Lowercase is_lowercase,
    Uppercase is_uppercase, Whitespace is_whitespace, Control is_control
);

fn find_changes(holds: fn(u32) -> bool) -> Vec<u32> {
    let mut last = false;
    let changes = |&code: &u32| std::mem::replace(&mut last, holds(code)) != last;
    (0..=char::MAX.into()).filter(changes).collect()
}

#[kernel_fn]
fn look_up(changes: &[u32], letter: char) -> bool {
    changes.partition_point(|&code| code <= letter as u32) & 1 == 1
}

pub struct Property<T>(PhantomData<T>);

impl<T: Test> Marker for Property<T> {
    type Receiver = ByValue;

    fn callee() -> Callee {
        const BODY: &Expr = &Expr::Call {
            callee: 1,
            site: 0,
            receiver: None,
            arguments: &[Expr::Constant(2), Expr::Local(0)],
        };
        let describe = || {
            Builder::build(&|function| {
                function.parameter(Slot::<char>::NEW);
                function.define("has_property", false, &["letter"], BODY);
                function.site(here());
                function.callee(Slot::<look_up>::NEW);
                function.constant(T::changes());
            })
        };
        Callee::Function(FunctionRef {
            id: typeid::of::<Self>(),
            describe,
        })
    }
}

impl<T: Test, A: Argument<char>> Call<(A,), Lanes<bool>> for Property<T> {
    #[inline(always)]
    unsafe fn call((letter,): (A,), _: Mask, _: Site) -> Lanes<bool> {
        // SAFETY: the contract of lane code is passed on.
        unsafe {
            let codes = letter.value().primitive();
            Lanes::each(|lane| T::holds(codes.lane(lane)))
        }
    }
}
