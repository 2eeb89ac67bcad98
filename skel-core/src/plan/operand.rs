//! What a pass reads and writes.

use std::ops::Range;

use crate::Element;
use crate::container::Storage;
use crate::ir::Type;

pub type Visit<'a> = &'a mut dyn FnMut(Operand<'_>);

/// Something that a range of a pass's items uses.
pub enum Operand<'a> {
    /// They read these items, a few at a time.
    Reads(&'a Storage, Footprint),
    /// A kernel may read any item.
    Table(&'a Storage),
    /// They overwrite all of these items.
    Writes(&'a Storage, Range<usize>),
    /// They write among these items, which must be current beforehand.
    Changes(&'a Storage, Range<usize>),
    /// An element, valid while the visit lasts.
    Value(&'static Type, *const u8),
}

impl<'a> Operand<'a> {
    pub(crate) fn value<T: Element>(value: &'a T) -> Self {
        Self::Value(T::TYPE, std::ptr::from_ref(value).cast())
    }

    /// An output that a whole pass overwrites, but of which `items` write parts that no
    /// range describes. Strips run in order, and each but the first keeps the rest.
    pub(crate) fn scattered(output: &'a Storage, items: &Range<usize>) -> Self {
        match items.start {
            0 => Self::Writes(output, output.all()),
            _ => Self::Changes(output, output.all()),
        }
    }

    pub fn storage(&self) -> Option<&'a Storage> {
        match *self {
            Self::Reads(storage, _)
            | Self::Table(storage)
            | Self::Writes(storage, _)
            | Self::Changes(storage, _) => Some(storage),
            Self::Value(..) => None,
        }
    }

    /// The items that must be current beforehand.
    pub fn needed(&self) -> Option<(&'a Storage, Range<usize>)> {
        match self {
            Self::Reads(storage, Footprint { items, .. }) | Self::Changes(storage, items) => {
                Some((storage, items.clone()))
            }
            Self::Table(storage) => Some((storage, storage.all())),
            Self::Writes(..) | Self::Value(..) => None,
        }
    }

    /// The parts of [`needed`](Self::needed) that `items` of a pass over `len` items really read.
    /// They are fewer if a window wraps round the ends.
    pub fn needed_by(
        &self,
        items: &Range<usize>,
        len: usize,
    ) -> Option<(&'a Storage, [Range<usize>; 2])> {
        let (storage, hull) = self.needed()?;
        if let Self::Reads(
            _,
            Footprint {
                halo: Some(halo), ..
            },
        ) = *self
            && hull == (0..len)
            && storage.all() == hull
            && halo < (len - items.len()) / 2
        {
            let (start, end) = (
                (items.start + len - halo) % len,
                (items.end + halo - 1) % len + 1,
            );
            return Some((
                storage,
                if start < end {
                    [start..end, 0..0]
                } else {
                    [0..end, start..len]
                },
            ));
        }
        Some((storage, [hull, 0..0]))
    }

    /// The items that are stale elsewhere afterwards.
    pub fn written(&self) -> Option<(&'a Storage, Range<usize>)> {
        match self {
            Self::Writes(storage, items) | Self::Changes(storage, items) => {
                Some((storage, items.clone()))
            }
            _ => None,
        }
    }
}

/// The items of one stage of a chain that a range of the pass's items needs.
#[derive(Clone, Debug)]
pub struct Footprint {
    /// A range that holds them all.
    pub items: Range<usize>,
    /// If the stage has as many items as the pass, how far from `i` the items can lie
    /// that item `i` needs, counted round the ends. `None` if there is no such bound.
    pub halo: Option<usize>,
}

impl Footprint {
    /// Item `i` needs item `i`.
    pub(crate) fn point(items: Range<usize>) -> Self {
        Self {
            items,
            halo: Some(0),
        }
    }

    /// Any item may need any of these.
    pub(crate) fn among(items: Range<usize>) -> Self {
        Self { items, halo: None }
    }
}
