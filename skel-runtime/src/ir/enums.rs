//! The layout of an enum that has fields.

use super::types::{Field, Scalar, Type};

/// Where rustc keeps an enum's tag and each variant's fields. The variants overlap, so lanes and
/// devices move a value as a run of *words*.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Enum {
    pub name: &'static str,
    pub size: usize,
    /// Each is at offset 0, and is a record of the enum's size.
    pub variants: &'static [Field],
    pub tag: Tag,
    /// What the tag holds for each variant, as an unsigned number.
    pub tags: &'static [u64],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tag {
    pub offset: usize,
    pub scalar: Scalar,
    /// The variant in whose fields the tag lies, or the only variant. A value is of that variant
    /// if its tag is that of no other.
    pub untagged: Option<usize>,
}

impl Tag {
    pub const fn size(self) -> usize {
        self.scalar.bits() as usize / 8
    }

    /// # Safety
    /// `value` points to a value of the enum, which has several variants.
    #[inline(always)]
    pub const unsafe fn read(self, value: *const u8) -> u64 {
        // SAFETY: every variant initialises the tag.
        unsafe {
            let tag = value.add(self.offset);
            match self.size() {
                1 => tag.read() as u64,
                2 => tag.cast::<u16>().read_unaligned() as u64,
                4 => tag.cast::<u32>().read_unaligned() as u64,
                _ => tag.cast::<u64>().read_unaligned(),
            }
        }
    }
}

impl Enum {
    /// The bytes of a word: those of the largest scalar, so that none lies in two words.
    pub const fn word(&self) -> usize {
        let (mut word, mut variant) = (self.tag.size(), 0);
        while variant < self.variants.len() {
            let own = self.variants[variant].ty.largest_scalar();
            word = if own > word { own } else { word };
            variant += 1;
        }
        word
    }

    pub fn word_type(&self) -> &'static Type {
        match self.word() {
            1 => &Type::Scalar(Scalar::Unsigned(8)),
            2 => &Type::Scalar(Scalar::Unsigned(16)),
            4 => Type::U32,
            _ => Type::U64,
        }
    }

    #[inline(always)]
    pub const fn is_tagged(&self, variant: usize) -> bool {
        !matches!(self.tag.untagged, Some(untagged) if untagged == variant)
    }

    /// The number of a value's variant.
    ///
    /// # Safety
    /// `value` points to a value of the enum.
    #[inline(always)]
    pub unsafe fn variant(&self, value: *const u8) -> usize {
        let mut found = self.tag.untagged.unwrap_or(0);
        for variant in 0..self.variants.len() {
            // SAFETY: there is a tag, as this variant has one.
            if self.is_tagged(variant) && self.tags[variant] == unsafe { self.tag.read(value) } {
                found = variant;
            }
        }
        found
    }
}
