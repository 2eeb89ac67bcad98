//! The slices and containers of a nest, and the places that its indices name.

use std::marker::PhantomData;
use std::ptr;

use skel_kernel::kernel::{CaptureTable, Captured, Captures};
use skel_kernel::{Element, Shape, storage};
use skel_runtime::Result;
use skel_runtime::fault::{self, Cause};
use skel_runtime::op::Operand;
use skel_runtime::storage::{Extent, Storage};

use super::{Axis, Form, Int, Primitive};
use crate::chain::{Load, Setup};
use crate::layout::Layout;
use crate::sealed::Sealed;
use crate::skeleton::Selected;
use crate::{Container, Skeleton, ViewMut};

/// What a nest can index with an `S`, or with one `usize` after another.
#[diagnostic::on_unimplemented(
    message = "a parallel loop cannot index or iterate over `{Self}` in this way",
    label = "this keeps the loop as written",
    note = "it takes slices, arrays, `Vec`s and containers of numbers or of `bool`, and arrays of arrays as in `a[i][j]`"
)]
pub trait Items<S> {
    type Item: Primitive;

    fn shared(&self) -> Array<Self::Item, S>;
}

#[diagnostic::on_unimplemented(
    message = "a parallel loop cannot write to `{Self}` in this way",
    label = "this keeps the loop as written",
    note = "it takes slices, arrays, `Vec`s and containers of numbers or of `bool`, and arrays of arrays as in `a[i][j]`"
)]
pub trait ItemsMut<S>: Items<S> {
    fn exclusive(&mut self) -> Array<Self::Item, S>;
}

macro_rules! slices {
    ($([$($generics:tt)*] $item:ty, $shape:ty, |$len:ident| $lens:expr;)*) => {$(
        impl<T: Primitive, $($generics)*> Items<$shape> for [$item] {
            type Item = T;

            #[inline(always)]
            fn shared(&self) -> Array<T, $shape> {
                let $len = self.len();
                Array { first: self.as_ptr().cast_mut().cast(), storage: ptr::null(), shape: $lens, len: $len }
            }
        }

        impl<T: Primitive, $($generics)*> ItemsMut<$shape> for [$item] {
            #[inline(always)]
            fn exclusive(&mut self) -> Array<T, $shape> {
                let shared = Items::<$shape>::shared(self);
                Array { first: self.as_mut_ptr().cast(), ..shared }
            }
        }
    )*};
}

slices! {
    [] T, usize, |len| len;
    [const N: usize] [T; N], (usize, usize), |len| (len, N);
    [const M: usize, const N: usize] [[T; N]; M], (usize, usize, usize), |len| (len, M, N);
}

macro_rules! pointers {
    ($([$($generics:tt)*] $pointer:ty => $target:ty $(, $exclusive:ident)?;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<S, $($generics)*> Items<S> for $pointer where $target: Items<S> {
            type Item = <$target as Items<S>>::Item;

            #[inline(always)]
            fn shared(&self) -> Array<Self::Item, S> {
                <$target>::shared(self)
            }
        }

        pointers!(@exclusive [$($generics)*] $pointer => $target $(, $exclusive)?);
    )*};
    (@exclusive $generics:tt $pointer:ty => $target:ty) => {};
    (@exclusive [$($generics:tt)*] $pointer:ty => $target:ty, $exclusive:ident) => {
        #[diagnostic::do_not_recommend]
        impl<S, $($generics)*> ItemsMut<S> for $pointer where $target: ItemsMut<S> {
            #[inline(always)]
            fn $exclusive(&mut self) -> Array<Self::Item, S> {
                <$target>::exclusive(self)
            }
        }
    };
}

pointers! {
    [T, const N: usize] [T; N] => [T], exclusive;
    [T] Vec<T> => [T], exclusive;
    [A: ?Sized] &mut A => A, exclusive;
    [A: ?Sized] Box<A> => A, exclusive;
    [A: ?Sized] &A => A;
    [A: ?Sized] std::rc::Rc<A> => A;
    [A: ?Sized] std::sync::Arc<A> => A;
}

impl<T: Primitive, S: Shape> Items<S> for Container<T, S> {
    type Item = T;

    #[inline(always)]
    fn shared(&self) -> Array<T, S> {
        Array {
            first: ptr::null_mut(),
            storage: self.storage(),
            shape: self.shape(),
            len: self.len(),
        }
    }
}

impl<T: Primitive, S: Shape> ItemsMut<S> for Container<T, S> {
    #[inline(always)]
    fn exclusive(&mut self) -> Array<T, S> {
        self.shared()
    }
}

/// A slice, or a container if it has a storage. It costs nothing to make.
#[derive(Clone, Copy)]
pub struct Array<T, S> {
    first: *mut T,
    storage: *const Storage,
    shape: S,
    /// What its method `len` gives.
    pub len: usize,
}

impl<T: Primitive, S: Shape> Array<T, S> {
    pub(super) const EMPTY: Self = Self {
        first: ptr::dangling_mut(),
        storage: ptr::null(),
        shape: S::EMPTY,
        len: 0,
    };

    #[inline(always)]
    pub fn axis(self, axis: usize) -> usize {
        self.shape.axes()[axis]
    }

    #[inline(always)]
    pub fn example(self) -> T {
        T::default()
    }

    #[inline(always)]
    pub fn is_container(self) -> bool {
        !self.storage.is_null()
    }

    /// Whether a loop of so many rounds gains from a launch if this array is its bins.
    pub fn suits_as_bins(self, rounds: Int) -> bool {
        crate::terminal::chunk_for_bins::<T>(rounds.bits(), self.shape.axes().iter().product())
            .is_some()
    }

    /// # Safety
    /// The array outlives the result, and is used only through it meanwhile.
    pub unsafe fn open<'a>(self) -> Result<Opened<'a, T, S>> {
        let extent = Extent::of(self.shape)?;
        // SAFETY: by the caller's promise.
        Ok(Opened::new(match unsafe { self.storage.as_ref() } {
            Some(storage) => Base::Container(storage),
            // SAFETY: as above.
            None => Base::Own(
                unsafe { storage::borrow(self.first, extent.items()) }.with_extent(extent),
            ),
        }))
    }
}

pub(super) enum Base<'a> {
    Container(&'a Storage),
    Own(Storage),
}

/// An array that passes can use. A slice stays on the device from one stage to the next.
pub struct Opened<'a, T, S>(Base<'a>, PhantomData<(T, S)>);

impl<'a, T: Element, S: Shape> Opened<'a, T, S> {
    pub(super) fn new(base: Base<'a>) -> Self {
        Self(base, PhantomData)
    }

    pub(super) fn storage(&self) -> &Storage {
        match &self.0 {
            Base::Container(storage) => storage,
            Base::Own(storage) => storage,
        }
    }

    /// The item that `index` names in each round of some loops.
    pub fn places<D: Shape>(&self, index: Form<'_>, loops: &[Axis]) -> Places<'_, T, D> {
        let (mut lens, mut strides) = ([1; 3], [0; 3]);
        for (k, &axis) in loops.iter().enumerate() {
            (lens[k], strides[k]) = (axis.len.bits(), index.coefficient(axis).bits());
        }
        Places::new(
            self.storage(),
            Layout::new(index.first().bits(), lens, strides),
        )
    }

    /// All items, in order.
    pub fn whole(&self) -> Places<'_, T, S> {
        Places::new(self.storage(), Layout::whole(self.storage().extent()))
    }

    /// A row for each round of a loop that holds all these indices, if the rows do not overlap.
    /// The indices have one coefficient for that loop.
    pub fn rows(&self, indices: &[Form<'_>], axis: Axis) -> Option<Places<'_, T, (usize, usize)>> {
        let stride = indices.first()?.coefficient(axis);
        let ranges = indices.iter().map(|index| index.range());
        let [least, most] = ranges.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        let len = most - least + Int::new(1) - (axis.len - Int::new(1)) * stride;
        let fits = least.0? >= 0 && most.bits() < self.storage().all().len();
        (fits && (1..=stride.0?).contains(&len.0?)).then(|| {
            let (lens, strides) = ([axis.len.bits(), len.bits(), 1], [stride.bits(), 1, 1]);
            Places::new(self.storage(), Layout::new(least.bits(), lens, strides))
        })
    }

    /// Brings what the nest has written to a slice back to the host.
    pub fn close(&self) -> Result<()> {
        match &self.0 {
            Base::Own(storage) => storage.read_on_host(storage.all()),
            Base::Container(_) => Ok(()),
        }
    }
}

impl<T: Element, S: Shape> Captured for Opened<'_, T, S> {}

impl<T: Element, S: Shape> CaptureTable for Opened<'_, T, S> {
    type View = S::Table<T>;

    #[inline(always)]
    unsafe fn __capture(&self, captures: &mut Captures<'_>) -> S::Table<T> {
        let storage = self.storage();
        if let Some(visit) = &mut captures.0 {
            visit(Operand::Table(storage));
            return S::EMPTY.table(&[]);
        }
        if storage.read_on_host(storage.all()).is_err() {
            let cause = Cause::Message("a captured container cannot be read");
            fault::raise(cause, fault::here(), 0, 0);
        }
        // SAFETY: the items are current on the host, and the view does not outlive the kernel.
        let items = unsafe { std::slice::from_raw_parts(storage.host(), storage.all().len()) };
        storage.extent().shape::<S>().table(items)
    }
}

/// Items of an array, in the shape `D` of some loops.
#[derive(Clone, Copy)]
pub struct Places<'a, T, D> {
    pub(super) storage: &'a Storage,
    pub(super) layout: Layout,
    contents: PhantomData<(T, D)>,
}

impl<'a, T: Element, D: Shape> Places<'a, T, D> {
    pub(super) fn new(storage: &'a Storage, layout: Layout) -> Self {
        Self {
            storage,
            layout,
            contents: PhantomData,
        }
    }

    /// Where the first row starts, and the distance between rows.
    pub fn spacing(self) -> (usize, usize) {
        (self.layout.place_at([0; 3]), self.layout.stride(0))
    }

    pub fn view_mut(self) -> ViewMut<'a, T, D> {
        ViewMut::of_storage(self.storage, self.layout)
    }

    pub(super) fn source(self) -> Selected<Load<T, &'a Storage, ()>, D> {
        Selected::new(Load::new(self.storage, ()), self.layout)
    }
}

impl<T, D> Sealed for Places<'_, T, D> {}

impl<'a, T: Element, D: Shape> Skeleton for Places<'a, T, D> {
    type Item = T;
    type Shape = D;
    type Source = Selected<Load<T, &'a Storage, ()>, D>;

    fn into_source(self, _: Setup<'_>) -> Result<Self::Source> {
        Ok(self.source())
    }
}
