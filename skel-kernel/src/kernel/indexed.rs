//! A type whose `Index` has `#[kernel_fn]`. Lanes and devices get a copy of the item, so a kernel
//! cannot write through it: scalar code indexes by an [`At`], for which there is no `IndexMut`.

use std::marker::PhantomData;

use skel_runtime::fault::Site;
use skel_runtime::ir::Fact;

use super::{At, Marker, never};
use crate::Element;
use crate::lanes::{Address, Call, Held, Index, Lanes, Mask, Ref};

pub trait Indexed {
    type Index: Element;
    type Item: Element;
    type Marker: Marker;
}

/// What the typed copy indexes in the place of a `T`.
pub struct IndexedView<T>(PhantomData<T>);

impl<T: Indexed> std::ops::Index<T::Index> for IndexedView<T> {
    type Output = T::Item;

    fn index(&self, _: T::Index) -> &T::Item {
        never()
    }
}

/// How a type is indexed: `()` if that is built in.
pub trait Indexer {
    fn fact(site: Option<Site>) -> Fact;
}

impl Indexer for () {
    fn fact(site: Option<Site>) -> Fact {
        site.map_or(Fact::Caller, Fact::Site)
    }
}

impl<T: Indexed> Indexer for IndexedView<T> {
    fn fact(site: Option<Site>) -> Fact {
        Fact::Indexer(
            T::Marker::callee(),
            site.unwrap_or(skel_runtime::fault::here()),
        )
    }
}

/// Scalar code's part, which needs no bounds.
pub trait CheckIndexed<I> {
    #[inline(always)]
    fn __check(&self, index: I, site: Site) -> At<I> {
        At(index, site)
    }
}

macro_rules! places {
    ($([$($generics:tt)*] $place:ty),*) => {$(
        impl<T: Indexed, $($generics)*> Index<T::Index> for $place
        where
            Self: crate::lanes::Place,
            T::Marker: Call<(Self, Lanes<T::Index>), Lanes<T::Item>>,
        {
            type Same = Lanes<T::Item>;
            type Each = Lanes<T::Item>;

            #[inline(always)]
            unsafe fn same(self, index: T::Index, mask: Mask, site: Site) -> Self::Same {
                // SAFETY: the contract of lane code is passed on.
                unsafe { self.each(Lanes::splat(&index), mask, site) }
            }

            #[inline(always)]
            unsafe fn each(self, index: Lanes<T::Index>, mask: Mask, site: Site) -> Self::Each {
                // SAFETY: the contract of lane code is passed on.
                unsafe { T::Marker::call((self, index), mask, site) }
            }
        }
    )*};
}

places!([A: Address] Ref<T, A>, [] Held<T>);
