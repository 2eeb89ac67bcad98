//! Finds where rustc has put the tag of an enum that has fields, while the program is compiled.
//!
//! The tag comes first, or lies in a *niche*: a scalar of one variant that has values to spare. A
//! scalar is the niche if copying it into a value of another variant changes the variant. The
//! compiler's evaluator refuses to read padding, so a wrong assumption here cannot pass unseen.

use std::mem::{MaybeUninit, discriminant};
use std::ptr;

use skel_runtime::ir::{Field, Scalar, Tag, Type};

use super::variants::{Variants, sample};

const UNKNOWN: &str =
    "skel cannot tell how this enum is laid out; give it a `repr`, such as `#[repr(u8)]`";

/// The offset of `field` in `whole`.
///
/// # Safety
/// The field is a part of the whole.
pub const unsafe fn offset_in<W, F>(whole: &W, field: &F) -> usize {
    // SAFETY: by the caller's promise.
    unsafe { ptr::from_ref(field).byte_offset_from(ptr::from_ref(whole)) as usize }
}

pub const fn tag<E: Variants>() -> Tag {
    let mut variant = 0;
    while variant < E::COUNT && E::COUNT > 1 {
        let payload = E::PAYLOADS[variant].ty;
        if starts_at_zero(payload.fields())
            && let Some(tag) = niche::<E>(variant, payload, 0)
        {
            return tag;
        }
        variant += 1;
    }
    // rustc may widen a tag, but its low byte then tells the variants apart.
    let (scalar, untagged) = match (E::REPR, E::COUNT) {
        (Some(scalar), _) => (scalar, None),
        (None, 1) => (Scalar::Unsigned(8), Some(0)),
        (None, ..=256) => (Scalar::Unsigned(8), None),
        (None, _) => (Scalar::Unsigned(16), None),
    };
    Tag {
        offset: 0,
        scalar,
        untagged,
    }
}

const fn starts_at_zero(fields: &[Field]) -> bool {
    match fields {
        [] => false,
        [first, rest @ ..] => (first.offset == 0 && first.ty.size() > 0) || starts_at_zero(rest),
    }
}

/// The tag, if it lies in the part of `variant` that has this type and offset.
const fn niche<E: Variants>(variant: usize, ty: &Type, offset: usize) -> Option<Tag> {
    let (offset, scalar) = match *ty {
        _ if ty.size() == 0 => return None,
        Type::Scalar(scalar) => (offset, scalar),
        Type::Enum(inner) if inner.variants.len() > 1 || inner.is_tagged(0) => {
            (offset + inner.tag.offset, inner.tag.scalar)
        }
        Type::Enum(inner) => return niche::<E>(variant, inner.variants[0].ty, offset),
        Type::Array(item, _) => return niche::<E>(variant, item, offset),
        Type::Record { mut fields, .. } => {
            while let [field, rest @ ..] = fields {
                if let Some(tag) = niche::<E>(variant, field.ty, offset + field.offset) {
                    return Some(tag);
                }
                fields = rest;
            }
            return None;
        }
    };
    let tag = Tag {
        offset,
        scalar: Scalar::Unsigned(scalar.bits()),
        untagged: Some(variant),
    };
    let other = MaybeUninit::new(*sample::<E>(&E::SAMPLES, (variant == 0) as usize));
    match becomes(other, variant, tag) {
        true => Some(tag),
        false => None,
    }
}

/// Whether `value` is of `variant`, once it has the bytes that a value of that variant has at `tag`.
const fn becomes<E: Variants>(mut value: MaybeUninit<E>, variant: usize, tag: Tag) -> bool {
    let samples = E::SAMPLES;
    let wanted = sample::<E>(&samples, variant);
    // SAFETY: this runs only in the compiler's evaluator, which checks each access. It reads no more
    // of `value` than the tag.
    unsafe {
        let (from, to) = (
            ptr::from_ref(wanted).cast::<u8>(),
            value.as_mut_ptr().cast::<u8>(),
        );
        ptr::copy_nonoverlapping(from.add(tag.offset), to.add(tag.offset), tag.size());
        let both = [discriminant(wanted), discriminant(value.assume_init_ref())];
        let (bytes, size, mut at) = (both.as_ptr().cast::<u8>(), size_of_val(&both[0]), 0);
        while at < size && *bytes.add(at) == *bytes.add(size + at) {
            at += 1;
        }
        at == size
    }
}

/// Each variant's tag. Lanes and devices build a value from zeros and its tag, so that is tried here.
pub const fn tags<E: Variants, const N: usize>(tag: Tag) -> [u64; N] {
    let (samples, mut tags, mut variant) = (E::SAMPLES, [0; N], 0);
    while variant < N {
        if !matches!(tag.untagged, Some(untagged) if untagged == variant) {
            assert!(
                becomes::<E>(MaybeUninit::zeroed(), variant, tag),
                "{}",
                UNKNOWN
            );
            // SAFETY: the sample is a value of the enum, and its variant has a tag.
            tags[variant] =
                unsafe { tag.read(ptr::from_ref(sample::<E>(&samples, variant)).cast()) };
        }
        variant += 1;
    }
    tags
}
