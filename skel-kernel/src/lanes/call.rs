//! Calls of functions, methods and operators.

use std::marker::PhantomData;

use skel_runtime::fault::{self, Cause, Site};
use skel_runtime::ir::{Callee, Intrinsic, Scalar};

use super::{Address, Lanes, Local, Mask, Place, Ref, Sequence, Simd, Wide, arch, divide};
use crate::Element;
use crate::kernel::{Marker, NUMBERS_ONLY, Slot, Value, is_number};

/// A callee's lane code, for a tuple of arguments in these lane forms.
pub trait Call<Arguments, Output> {
    unsafe fn call(arguments: Arguments, mask: Mask, site: Site) -> Output;
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn call<M: Call<A, R>, A, R>(_: Slot<M>, arguments: A, mask: Mask, site: Site) -> R {
    M::call(arguments, mask, site)
}

/// An element, by value or by reference.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot pass this as a `{T}`",
    note = "an argument must have the type of its parameter, with no `Deref` in between"
)]
pub trait Argument<T>: Wide {
    type At: Address;

    unsafe fn bind(variable: *mut Self) -> Ref<T, Self::At>;
    unsafe fn value(self) -> Lanes<T>;
}

impl<T: Element> Argument<T> for Lanes<T> {
    type At = Local;

    #[inline(always)]
    unsafe fn bind(variable: *mut Self) -> Ref<T, Local> {
        Ref::local(variable)
    }

    #[inline(always)]
    unsafe fn value(self) -> Self {
        self
    }
}

impl<T: Element, A: Address> Argument<T> for Ref<T, A> {
    type At = A;

    #[inline(always)]
    unsafe fn bind(variable: *mut Self) -> Self {
        *variable
    }

    #[inline(always)]
    unsafe fn value(self) -> Lanes<T> {
        self.read()
    }
}

/// How a method takes its receiver.
pub trait Receiver {
    type Passed<P: Place>;

    unsafe fn pass<P: Place>(place: P) -> Self::Passed<P>;
}

/// `self` is copied before the arguments run, as they may change it.
pub struct ByValue;
pub struct ByReference;

impl Receiver for ByValue {
    type Passed<P: Place> = P::Value;

    #[inline(always)]
    unsafe fn pass<P: Place>(place: P) -> P::Value {
        place.read()
    }
}

impl Receiver for ByReference {
    type Passed<P: Place> = P;

    #[inline(always)]
    unsafe fn pass<P: Place>(place: P) -> P {
        place
    }
}

#[inline(always)]
pub unsafe fn receive<M: Marker, P: Place>(
    _: Slot<M>,
    place: P,
) -> <M::Receiver as Receiver>::Passed<P> {
    M::Receiver::pass(place)
}

/// The mask for a compound assignment that does not divide, where `spare` holds the lanes that
/// may be overwritten. A user's operator must not run in idle lanes.
#[inline(always)]
pub unsafe fn updating<M: Marker>(_: Slot<M>, mask: Mask, spare: Mask) -> Mask {
    if M::IS_BUILTIN { spare } else { mask }
}

/// The result of a comparison: a mask if it is built in, lanes if it is the user's.
pub trait Condition {
    unsafe fn mask(self) -> Mask;
}

impl Condition for Mask {
    #[inline(always)]
    unsafe fn mask(self) -> Mask {
        self
    }
}

impl Condition for Lanes<bool> {
    #[inline(always)]
    unsafe fn mask(self) -> Mask {
        Mask::from_bools(self)
    }
}

/// The operation `O` on operands of type `T`, or `T` and `U`.
pub struct Builtin<O, T, U = T>(PhantomData<(O, T, U)>);

/// The bits of a `T`, as a `U`.
pub struct Transmute<T, U>(PhantomData<(T, U)>);

impl<T, U: Element> Marker for Transmute<T, U> {
    type Receiver = ByValue;

    fn callee() -> Callee {
        Callee::Transmute(U::TYPE)
    }
}

impl<T, U, A: Argument<T>> Call<(A,), Lanes<U>> for Transmute<T, U> {
    #[inline(always)]
    unsafe fn call((a,): (A,), _: Mask, _: Site) -> Lanes<U> {
        a.value().cast()
    }
}

/// A `T` as a `U`.
pub struct Cast<T, U>(PhantomData<(T, U)>);

impl<T, U: Element> Marker for Cast<T, U> {
    type Receiver = ByValue;

    fn callee() -> Callee {
        Callee::Convert(U::TYPE)
    }
}

impl<T: Element, U: Element, A: Argument<T>> Call<(A,), Lanes<U>> for Cast<T, U> {
    #[inline(always)]
    unsafe fn call((a,): (A,), _: Mask, _: Site) -> Lanes<U> {
        super::convert(Slot::NEW, a.value())
    }
}

/// The compound assignment of the operator `O`.
pub struct Assign<O>(PhantomData<O>);

/// A type that stands for an [`Intrinsic`].
pub trait Operation: 'static {
    const CALLEE: Callee;
    type Receiver: Receiver;
}

impl<O: Operation, T: Value, U: Value> Marker for Builtin<O, T, U> {
    type Receiver = O::Receiver;
    const IS_BUILTIN: bool = true;
    const REFUSAL: Option<&'static str> = match O::CALLEE {
        Callee::Intrinsic(
            Intrinsic::Len
            | Intrinsic::Row
            | Intrinsic::Rows
            | Intrinsic::Cols
            | Intrinsic::Shape
            | Intrinsic::Position,
        ) => None,
        _ if is_number::<T>() && is_number::<U>() => None,
        _ => Some(NUMBERS_ONLY),
    };

    fn callee() -> Callee {
        O::CALLEE
    }
}

/// An operation of two operands whose result has the type of the first.
pub trait Binary: Operation {
    unsafe fn apply<P: Simd>(a: Lanes<P>, b: Lanes<P>, mask: Mask, site: Site) -> Lanes<P>;
}

impl<O: Binary> Operation for Assign<O> {
    const CALLEE: Callee = match O::CALLEE {
        Callee::Intrinsic(op) => Callee::Assign(op),
        other => other,
    };
    type Receiver = ByReference;
}

/// Only a shift's operands differ in type.
#[inline(always)]
unsafe fn binary<O: Binary, T: Element, U: Element>(
    a: Lanes<T>,
    b: Lanes<U>,
    mask: Mask,
    site: Site,
) -> Lanes<T> {
    O::apply(a.primitive(), arch::convert(b.primitive()), mask, site).cast()
}

impl<O: Binary, T: Element, U: Element, A: Address, B: Argument<U>> Call<(Ref<T, A>, B), Lanes<()>>
    for Builtin<Assign<O>, T, U>
{
    #[inline(always)]
    unsafe fn call((place, b): (Ref<T, A>, B), mask: Mask, site: Site) -> Lanes<()> {
        super::store(
            place,
            binary::<O, T, U>(place.read(), b.value(), mask, site),
            mask,
        );
        Lanes::zeroed()
    }
}

#[inline(always)]
unsafe fn check_division<P: Simd>(a: Lanes<P>, b: Lanes<P>, mask: Mask, site: Site) {
    if const { !matches!(P::SCALAR, Some(Scalar::Float(_))) }
        && mask.and(P::eq_lanes(b, P::splat(P::default()))).any()
    {
        fault::raise(Cause::DivisionByZero, site, 0, 0);
    }
    if const { matches!(P::SCALAR, Some(Scalar::Signed(_))) } {
        let least = P::eq_lanes(a, P::splat(P::from_u128(1 << (8 * size_of::<P>() - 1))));
        if mask
            .and(least)
            .and(P::eq_lanes(b, P::splat(P::from_i64(-1))))
            .any()
        {
            fault::raise(Cause::DivisionOverflow, site, 0, 0);
        }
    }
}

/// The types that stand for operations.
pub mod op {
    use super::*;

    macro_rules! declare {
        ($receiver:ident: $($name:ident)*) => {$(
            pub struct $name;

            impl Operation for $name {
                const CALLEE: Callee = Callee::Intrinsic(Intrinsic::$name);
                type Receiver = $receiver;
            }
        )*};
    }

    macro_rules! binary {
        ($($name:ident $lanes:path $(: $check:ident)?,)*) => {$(
            declare!(ByValue: $name);

            impl Binary for $name {
                #[inline(always)]
                unsafe fn apply<P: Simd>(a: Lanes<P>, b: Lanes<P>, _mask: Mask, _site: Site) -> Lanes<P> {
                    $($check(a, b, _mask, _site);)?
                    $lanes(a, b)
                }
            }

            impl<T: Element, U: Element, A: Argument<T>, B: Argument<U>> Call<(A, B), Lanes<T>>
                for Builtin<$name, T, U>
            {
                #[inline(always)]
                unsafe fn call((a, b): (A, B), mask: Mask, site: Site) -> Lanes<T> {
                    binary::<$name, T, U>(a.value(), b.value(), mask, site)
                }
            }
        )*};
    }

    binary! {
        Add Simd::add_lanes, Sub Simd::sub_lanes, Mul Simd::mul_lanes,
        Div divide::quotient: check_division, Rem divide::remainder: check_division,
        BitAnd Simd::and_lanes, BitOr Simd::or_lanes, BitXor Simd::xor_lanes,
        Shl Simd::shl_lanes, Shr Simd::shr_lanes,
        Min Simd::min_lanes, Max Simd::max_lanes, Copysign Simd::copysign_lanes,
    }

    /// Operations whose operands all have the type `T`, with the primitive `P`.
    macro_rules! same_typed {
        ($($name:ident($($operand:ident: $form:ident),*) -> $output:ty = $value:expr;)*) => {$(
            declare!(ByValue: $name);

            impl<T: Element, U: Element, $($form: Argument<T>),*> Call<($($form,)*), $output>
                for Builtin<$name, T, U>
            {
                #[inline(always)]
                unsafe fn call(($($operand,)*): ($($form,)*), _: Mask, _: Site) -> $output {
                    $(let $operand = $operand.value().primitive();)*
                    $value
                }
            }
        )*};
    }

    same_typed! {
        Neg(a: A) -> Lanes<T> = Simd::neg_lanes(a).cast();
        Not(a: A) -> Lanes<T> = Simd::not_lanes(a).cast();
        Abs(a: A) -> Lanes<T> = Simd::abs_lanes(a).cast();
        Sqrt(a: A) -> Lanes<T> = Simd::sqrt_lanes(a).cast();
        Floor(a: A) -> Lanes<T> = Simd::floor_lanes(a).cast();
        Ceil(a: A) -> Lanes<T> = Simd::ceil_lanes(a).cast();
        Trunc(a: A) -> Lanes<T> = Simd::trunc_lanes(a).cast();
        RoundTiesEven(a: A) -> Lanes<T> = Simd::round_lanes(a).cast();
        MulAdd(a: A, b: B, c: C) -> Lanes<T> = Simd::mul_add_lanes(a, b, c).cast();
        CountOnes(a: A) -> Lanes<u32> = arch::convert(Simd::ones_lanes(a));
        LeadingZeros(a: A) -> Lanes<u32> = arch::convert(Simd::leading_lanes(a));
    }

    declare!(ByValue: Eq Lt Le Gt Ge);

    /// `!(a != b)`. The macros write `a != b` as its negation.
    pub struct NotNe;

    impl Operation for NotNe {
        const CALLEE: Callee = Eq::CALLEE;
        type Receiver = ByValue;
    }

    declare!(ByReference: Len Row Rows Cols Shape Position);

    impl<T: Element, S: Sequence<T>> Call<(S,), Lanes<usize>> for Builtin<Len, T> {
        #[inline(always)]
        unsafe fn call((sequence,): (S,), _: Mask, _: Site) -> Lanes<usize> {
            crate::lanes::whole(sequence).len.cast()
        }
    }
}
