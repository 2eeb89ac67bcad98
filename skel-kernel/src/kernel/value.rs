//! Everything that kernel code can hold: elements, references and views.

use skel_runtime::ir::{Kind, Type};

use crate::Element;
use crate::lanes::{Place, Shared, Slice};

/// A bound on `Element` brings these items into a user's scope, beside those of the user's own
/// traits. So the methods have a prefix, and any new item needs one.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot use a value of type `{Self}`",
    note = "it computes with numbers, `bool`, tuples, arrays, slices, and types with `#[derive(Element)]`"
)]
pub trait Value {
    const KIND: Kind;
    /// Whether the type is an enum, which allows only some values of its primitive.
    const IS_ENUM: bool = false;
    /// The type behind all references.
    type Target: ?Sized;
    /// Counts the references: `()` for none, `((),)` for one, and so on.
    type Depth: Depth;
    /// The value's place in lane code, when all lanes share it.
    type Shared: Place;
    /// What a pattern binds for a part of the value: a copy, or a reference.
    type Part<F: Element>;

    fn skel_share(&self) -> Self::Shared;

    /// # Safety
    /// `part` lies within what `self` is or refers to.
    unsafe fn skel_part<F: Element>(&self, _part: &F) -> Self::Part<F> {
        unreachable!("patterns cannot take this type apart")
    }

    /// The bytes of a constant.
    fn skel_bytes(&self) -> Vec<u8> {
        unreachable!("no constant has this type")
    }
}

pub trait Depth {}

impl Depth for () {}
impl<D: Depth> Depth for (D,) {}

/// Whether `V` is an integer, a float or a `bool`.
pub(crate) const fn is_number<V: Value>() -> bool {
    matches!(V::KIND, Kind::Element(Type::Scalar(_))) && !V::IS_ENUM
}

pub fn bytes_of<T: Element>(items: &[T]) -> Vec<u8> {
    // SAFETY: `T::TYPE` describes each item.
    let bytes = |item: &T| unsafe { T::TYPE.bytes(std::ptr::from_ref(item).cast()) };
    items.iter().flat_map(bytes).collect()
}

impl<T: Element> Value for [T] {
    const KIND: Kind = Kind::Slice(T::TYPE);
    type Target = Self;
    type Depth = ();
    type Shared = Slice<T, Shared>;
    type Part<F: Element> = F;

    #[inline(always)]
    fn skel_share(&self) -> Self::Shared {
        // SAFETY: only lane code calls this, so the CPU has the instructions.
        unsafe { Slice::shared(self) }
    }

    fn skel_bytes(&self) -> Vec<u8> {
        bytes_of(self)
    }
}

macro_rules! reference {
    ([$($mutable:tt)?] |$part:ident| $value:expr) => {
        impl<'a, V: Value + ?Sized> Value for &'a $($mutable)? V {
            const KIND: Kind = match V::KIND {
                Kind::Element(ty) => Kind::Reference(ty),
                other => other,
            };
            type Target = V::Target;
            type Depth = (V::Depth,);
            type Shared = V::Shared;
            type Part<F: Element> = &'a $($mutable)? F;

            #[inline(always)]
            fn skel_share(&self) -> V::Shared {
                V::skel_share(self)
            }

            #[inline(always)]
            unsafe fn skel_part<F: Element>(&self, $part: &F) -> Self::Part<F> {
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
