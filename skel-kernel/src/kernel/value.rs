//! Everything that kernel code can hold: elements, references and views.

use skel_runtime::ir::{Kind, Type};

use super::Ownable;
use crate::Element;
use crate::lanes::{Address, Ref, Shared, Slice};

/// A bound on `Element` brings these items into a user's scope, beside those of the user's own
/// traits. So the methods have a prefix, and any new item needs one.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot use a value of type `{Self}`",
    note = "it computes with numbers, `bool`, `char`, tuples, arrays, slices, `Option`, `Result`, and types with `#[derive(Element)]`"
)]
pub trait Value {
    const KIND: Kind;
    /// Whether the type is an enum, which allows only some values of its primitive.
    const IS_ENUM: bool = false;
    /// Whether the type is a user's.
    const SKEL_IS_DERIVED: bool = false;
    /// The type behind all references.
    type Target: ?Sized;
    /// Counts the references: `()` for none, `((),)` for one, and so on.
    type Depth: Depth;
    /// The value's place in lane code, when all lanes share it.
    type Shared;
    type SkelFamily: Family;
    /// What a pattern binds for a part of the value: a copy, or a reference.
    type Part<'p, P: 'p>;

    fn skel_share(&self) -> Self::Shared;

    /// # Safety
    /// `part` lies within what `self` is or refers to, which lives for `'p`.
    unsafe fn skel_part<'p, P: Copy + 'p>(&self, _part: &P) -> Self::Part<'p, P> {
        unreachable!("patterns cannot take this type apart")
    }

    /// The bytes of a constant.
    fn skel_bytes(&self) -> Vec<u8> {
        unreachable!("no constant has this type")
    }
}

/// What a reference to a value is in lane code.
pub trait Family {
    type Place<V: Value, A: Address>;
    /// Where the items inside lie.
    type At<A: Address>: Address;
}

pub struct Elements;

/// Containers, views and the structs that hold them, which all lanes share.
pub struct Tables;

impl Family for Elements {
    type Place<V: Value, A: Address> = Ref<V, A>;
    type At<A: Address> = A;
}

impl Family for Tables {
    type Place<V: Value, A: Address> = V::Shared;
    type At<A: Address> = Shared;
}

/// The items of `Value` for a type that is no element and no reference.
#[doc(hidden)]
#[macro_export]
macro_rules! table_value {
    ($shared:ty) => {
        type Target = Self;
        type Depth = ();
        type Shared = $shared;
        type SkelFamily = $crate::kernel::Tables;
        type Part<'__p, __Part: '__p> = __Part;
    };
}

pub trait Depth {}

impl Depth for () {}
impl<D: Depth> Depth for (D,) {}

/// Whether `V` is an integer, a float, a `char` or a `bool`.
pub(crate) const fn is_number<V: Value>() -> bool {
    matches!(V::KIND, Kind::Element(ty) if matches!(ty, Type::Scalar(_)) || ty.is_wide())
        && !V::IS_ENUM
}

impl<T: Ownable> Value for [T] {
    const KIND: Kind = Kind::Slice(T::SkelOwned::TYPE);
    table_value!(Slice<T::SkelOwned, Shared>);

    #[inline(always)]
    fn skel_share(&self) -> Self::Shared {
        // SAFETY: only lane code calls this, so the CPU has the instructions.
        unsafe { Slice::shared(super::owned_items(self)) }
    }

    #[inline(always)]
    unsafe fn skel_part<'p, P: Copy + 'p>(&self, part: &P) -> Self::Part<'p, P> {
        *part
    }

    fn skel_bytes(&self) -> Vec<u8> {
        self.iter().flat_map(super::owned_bytes).collect()
    }
}

impl<T: Element> Value for Vec<T> {
    const KIND: Kind = <[T]>::KIND;
    type Target = [T];
    type Depth = ();
    type Shared = Slice<T, Shared>;
    type SkelFamily = Tables;
    type Part<'p, P: 'p> = P;

    #[inline(always)]
    fn skel_share(&self) -> Self::Shared {
        self.as_slice().skel_share()
    }
}

macro_rules! reference {
    ([$($mutable:tt)?] |$part:ident| $value:expr) => {
        impl<V: Value + ?Sized> Value for &$($mutable)? V {
            const KIND: Kind = match V::KIND {
                Kind::Element(ty) => Kind::Reference(ty),
                other => other,
            };
            type Target = V::Target;
            type Depth = (V::Depth,);
            type Shared = V::Shared;
            type SkelFamily = V::SkelFamily;
            type Part<'p, P: 'p> = &'p $($mutable)? P;

            #[inline(always)]
            fn skel_share(&self) -> V::Shared {
                V::skel_share(self)
            }

            #[inline(always)]
            unsafe fn skel_part<'p, P: Copy + 'p>(&self, $part: &P) -> Self::Part<'p, P> {
                $value
            }

            fn skel_bytes(&self) -> Vec<u8> {
                V::skel_bytes(self)
            }
        }
    };
}

reference!(
    [] | part | {
        // SAFETY: the part lies within the referent, and so lives as long.
        unsafe { &*std::ptr::from_ref(part) }
    }
);
reference!([mut] |_part| unreachable!("a `&mut` is never shared between lanes"));
