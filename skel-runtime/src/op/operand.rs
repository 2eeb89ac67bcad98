//! What a pass reads and writes.

use std::ops::Range;

use crate::ir::{FunctionRef, Type};
use crate::storage::Storage;

pub type Visit<'a> = &'a mut dyn FnMut(Operand<'_>);

/// Something that a range of a pass's items uses.
pub enum Operand<'a> {
    /// The range reads these items, a few at a time.
    Reads(&'a Storage, Footprint),
    /// A kernel may read any item.
    Table(&'a Storage),
    /// The range overwrites all of these items.
    Writes(&'a Storage, Range<usize>),
    /// The range writes among these items, which must be current beforehand.
    Changes(&'a Storage, Range<usize>),
    /// An element, valid while the visit lasts.
    Value(&'static Type, *const u8),
    /// The range runs this kernel. The kernel's captures are visited next.
    Kernel(FunctionRef),
}

impl<'a> Operand<'a> {
    /// An output that a whole pass overwrites, but of which `items` write parts that no range
    /// describes. Strips run in order, and each after the first keeps what the others wrote.
    pub fn scattered(output: &'a Storage, items: &Range<usize>) -> Self {
        match items.start {
            0 => Self::Writes(output, output.all()),
            _ => Self::Changes(output, output.all()),
        }
    }

    #[inline]
    pub fn storage(&self) -> Option<&'a Storage> {
        match *self {
            Self::Reads(storage, _)
            | Self::Table(storage)
            | Self::Writes(storage, _)
            | Self::Changes(storage, _) => Some(storage),
            Self::Value(..) | Self::Kernel(_) => None,
        }
    }

    /// The items that must be current beforehand.
    #[inline]
    pub fn needed(&self) -> Option<(&'a Storage, Range<usize>)> {
        match self {
            Self::Reads(storage, Footprint { items, .. }) | Self::Changes(storage, items) => {
                Some((storage, items.clone()))
            }
            Self::Table(storage) => Some((storage, storage.all())),
            Self::Writes(..) | Self::Value(..) | Self::Kernel(_) => None,
        }
    }

    /// The parts of [`needed`](Self::needed) that are really read. They are fewer if a
    /// window wraps round the ends.
    #[inline]
    pub fn needed_parts(&self) -> Option<(&'a Storage, [Range<usize>; 2])> {
        let (storage, hull) = self.needed()?;
        let len = storage.all().len() as isize;
        if let Self::Reads(
            _,
            Footprint {
                unclipped: Some(reach),
                ..
            },
        ) = self
            && hull == storage.all()
            && (reach.start < 0 || reach.end > len)
            && reach.end.saturating_sub(reach.start) < len
        {
            let [start, end] = [reach.start, reach.end].map(|at| at.rem_euclid(len) as usize);
            return Some((storage, [0..end, start..hull.end]));
        }
        Some((storage, [hull, 0..0]))
    }

    /// The items that are stale elsewhere afterwards.
    #[inline]
    pub fn written(&self) -> Option<(&'a Storage, Range<usize>)> {
        match self {
            Self::Writes(storage, items) | Self::Changes(storage, items) => {
                Some((storage, items.clone()))
            }
            _ => None,
        }
    }

    /// The items that need memory: those that are needed or written.
    pub fn used(&self) -> Option<(&'a Storage, Range<usize>)> {
        self.needed().or_else(|| self.written())
    }
}

/// The items of one skeleton in a chain that a range of the pass's items needs.
#[derive(Clone, Debug)]
pub struct Footprint {
    /// A range that holds all the needed items.
    pub items: Range<usize>,
    /// If the skeleton has as many items as the pass, how far from `i` the items can lie that item
    /// `i` needs, counted round the ends. `None` if there is no such bound.
    pub halo: Option<usize>,
    /// A range that holds all the needed items once it is wrapped round the ends. Unlike `halo`, it
    /// shows on which side they lie. `None` if there is no halo, and perhaps if there are no items.
    pub unclipped: Option<Range<isize>>,
}

impl Footprint {
    /// Item `i` needs item `i`.
    #[inline]
    pub fn point(items: Range<usize>) -> Self {
        Self {
            unclipped: Some(items.start as isize..items.end as isize),
            items,
            halo: Some(0),
        }
    }

    /// Any item of the pass may need any of `items`.
    #[inline]
    pub fn among(items: Range<usize>) -> Self {
        Self {
            items,
            halo: None,
            unclipped: None,
        }
    }
}
