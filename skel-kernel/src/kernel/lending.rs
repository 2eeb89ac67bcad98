//! A captured container as the argument of a function.
//!
//! A kernel sees a `Matrix` as a `MatrixRef`, but a function may ask for a `&Matrix`. So such a
//! capture keeps its owner too, and `owner.__pass(view)` gives whichever the parameter wants.

use skel_runtime::ir::{Kind, Members};

use super::Value;
use super::nested::bundle;

/// The owner of a capture that is its own view.
#[derive(Clone, Copy)]
pub struct NoOwner;

pub struct Owner<C: 'static>(&'static C);

impl Value for NoOwner {
    bundle!(Vec::new);
}

impl<C> Value for Owner<C> {
    bundle!(Vec::new);
}

/// Method lookup finds this before the `__owner` of a slice.
pub trait VecOwner: Sized + 'static {
    /// # Safety
    /// The result does not outlive `self`.
    #[inline(always)]
    unsafe fn __owner(&self) -> Owner<Self> {
        // SAFETY: the caller's promise is passed on.
        unsafe { Owner::new(self) }
    }
}

impl<T: 'static> VecOwner for Vec<T> {}

impl NoOwner {
    #[inline(always)]
    pub fn __pass<V>(&self, view: V) -> V {
        view
    }
}

impl<C> Owner<C> {
    /// # Safety
    /// The result does not outlive `owner`.
    #[inline(always)]
    pub unsafe fn new(owner: &C) -> Self {
        // SAFETY: by the caller's promise.
        Self(unsafe { &*std::ptr::from_ref(owner) })
    }

    #[inline(always)]
    pub fn __pass<V, R: Lent<V, C, How>, How>(&self, view: V) -> R {
        R::lent(view, self.0)
    }
}

/// What a parameter can get of the view `V` of a `C`. `How` only keeps the implementations apart.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot pass this capture as a `{Self}`",
    note = "a `Vector` or a `Vec` passes as a slice, a `Matrix` as a `MatrixRef`, and each as a reference to itself"
)]
pub trait Lent<V, C, How> {
    fn lent(view: V, owner: &'static C) -> Self;
}

pub struct AsOwner;
pub struct AsView;
pub struct AsSlice;

#[diagnostic::do_not_recommend]
impl<V, C> Lent<V, C, AsOwner> for &C {
    #[inline(always)]
    fn lent(_: V, owner: &'static C) -> Self {
        owner
    }
}

#[diagnostic::do_not_recommend]
impl<V, C> Lent<V, C, AsView> for V {
    #[inline(always)]
    fn lent(view: V, _: &'static C) -> V {
        view
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T, C> Lent<&&'a [T], C, AsSlice> for &'a [T] {
    #[inline(always)]
    fn lent(view: &&'a [T], _: &'static C) -> Self {
        view
    }
}
