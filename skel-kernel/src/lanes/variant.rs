//! Testing, reading and building structs and variants.

use super::words::by_size;
use super::{Address, Lanes, Local, Mask, Place, Ref, Simd};
use crate::Element;
use crate::element::{Found, Variants, layout};
use crate::kernel::{Ownable, Slot};

const fn tag_size<E: Element>() -> usize {
    match layout::<E>() {
        Some(layout) => layout.tag.size(),
        None => 1,
    }
}

/// The lanes in which an enum with fields is of this variant.
#[inline(always)]
pub(super) unsafe fn has_variant<E: Element>(fields: impl Address, variant: usize) -> Mask {
    let Some(layout) = (const { layout::<E>() }) else {
        return Mask::all();
    };
    let tag = fields.advance(layout.tag.offset);
    if layout.is_tagged(variant) {
        return by_size!(tag_size::<E>(), U => tag.holds::<U>(layout.tags[variant]));
    }
    let mut lanes = Mask::all();
    for other in 0..layout.tags.len() {
        if other != variant {
            lanes =
                lanes.without(by_size!(tag_size::<E>(), U => tag.holds::<U>(layout.tags[other])));
        }
    }
    lanes
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn is<T: Variants, A: Address>(place: Ref<T, A>, found: Found<T, 0>) -> Mask {
    if const { T::IS_ENUM } {
        let known = Lanes::splat(&T::SKEL_VARIANTS[found.variant]);
        return Simd::eq_lanes(place.read().primitive(), known.primitive());
    }
    has_variant::<T>(T::fields_at(place.0), found.variant)
}

/// A field of the variant that the active lanes hold.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn payload<T: Variants, A: Address, F: Ownable>(
    place: Ref<T, A>,
    found: Found<T, 1>,
    _: Slot<F>,
    mask: Mask,
) -> Ref<F::SkelOwned, T::At<A>> {
    // In ordinary memory, the field's bytes may hold nothing where an idle lane points.
    let whole = if const { layout::<T>().is_some() } {
        place.0.only(mask)
    } else {
        place.0
    };
    Ref::at(T::fields_at(whole).advance(found.offsets[0]))
}

/// A struct or a variant whose fields are about to be set.
#[inline(always)]
pub unsafe fn start<S: Ownable<SkelOwned = T>, T: Variants, const N: usize>(
    _: Slot<S>,
    found: Found<T, N>,
) -> Lanes<T> {
    let mut whole = Lanes::zeroed();
    if let Some(layout) = const { layout::<T>() }
        && layout.is_tagged(found.variant)
    {
        let tag = T::fields_at(Local(whole.bytes())).advance(layout.tag.offset);
        by_size!(tag_size::<T>(), U => tag.store(U::splat(layout.tags[found.variant] as U), Mask::all()));
    }
    whole
}

/// Sets field number `field` of those that were `found`.
#[inline(always)]
pub unsafe fn set_field<T: Variants, F: Element, const N: usize>(
    whole: *mut Lanes<T>,
    found: Found<T, N>,
    field: usize,
    value: Lanes<F>,
) {
    let (whole, offset) = (Local(whole.cast()), found.offsets[field]);
    if const { layout::<T>().is_some() } {
        T::fields_at(whole)
            .advance(offset)
            .store(value, Mask::all());
    } else {
        Ref::at(whole.advance(offset)).set(value);
    }
}
