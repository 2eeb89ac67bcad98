//! The rows of a matrix whose item type has been erased, and copies of them that have no gaps.

use std::alloc;
use std::ops::Range;

use skel_kernel::lanes::{LANES, Lanes, prefetch, with_simd};
use skel_kernel::{Element, storage};
use skel_runtime::Result;
use skel_runtime::plan::Runner;
use skel_runtime::storage::{Extent, Storage};

use super::Along;
use crate::chain::{Load, gangs, store};
use crate::layout::Layout;
use crate::output::Placed;
use crate::skeleton::Selected;

/// A copy prefetches so many items further along the rows.
const AHEAD: usize = 16;

/// A matrix in a storage.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) storage: &'a Storage,
    pub(super) layout: Layout,
}

impl<'a> Place<'a> {
    pub(super) fn whole(storage: &'a Storage) -> Self {
        let layout = Layout::whole(storage.extent());
        Self { storage, layout }
    }

    /// Whether the rows have gaps, and neighbouring ones fill them, as a matrix's columns do.
    pub(super) fn has_gangs(&self) -> bool {
        let [first, next] = [0, 1].map(|row| self.layout.place_at([row, 0, 0]));
        self.layout.rows().is_none() && next == first.wrapping_add(1)
    }

    pub(super) fn shape(&self) -> (usize, usize) {
        self.layout.extent().shape()
    }
}

pub(super) struct Rows<'a> {
    pub(super) place: Place<'a>,
    /// Copies from the first place to the second.
    pub(super) store: fn(Place<'_>, Place<'_>, Runner<'_>) -> Result<()>,
    item: alloc::Layout,
    vacant: fn(Extent) -> Storage,
    /// For single rows, and for gangs of them.
    exchanges: [unsafe fn(&Band<'_>, Range<usize>, bool); 2],
}

impl<'a> Rows<'a> {
    pub(super) fn of<T: Element>(matrix: &Placed<'a, (usize, usize)>, along: Along) -> Self {
        let (storage, layout) = matrix.parts();
        let layout = if along == Along::Rows {
            layout
        } else {
            layout.transposed()
        };
        Self {
            place: Place { storage, layout },
            store: copy::<T>,
            item: alloc::Layout::new::<T>(),
            vacant: storage::vacant::<T>,
            exchanges: [exchange::<T>, exchange_gangs::<T>],
        }
    }

    /// `None` if the rows have no gaps.
    pub(super) fn room_for_a_copy(&self) -> Option<Storage> {
        let layout = self.place.layout;
        layout
            .rows()
            .is_none()
            .then(|| (self.vacant)(layout.extent()))
    }
}

fn copy<T: Element>(from: Place<'_>, to: Place<'_>, runner: Runner<'_>) -> Result<()> {
    // A pass can be cut into strips only if it writes in order.
    let turned = |layout: Layout| {
        if to.layout.is_ascending() {
            layout
        } else {
            layout.transposed()
        }
    };
    let items = Selected::<_, (usize, usize)>::new(
        Load::<T, _, _>::new(from.storage, ()),
        turned(from.layout),
    );
    store(
        &items,
        &Placed::<(usize, usize)>::new(to.storage, turned(to.layout), false),
        runner,
    )
}

/// Some rows on the host, each with its items side by side: where they lie, or in a buffer.
pub(super) struct Band<'a> {
    rows: &'a Rows<'a>,
    place: Place<'a>,
    /// It has no capacity if the rows have no gaps.
    buffer: Vec<u8>,
    first: *mut u8,
    /// In bytes.
    stride: usize,
    cols: usize,
    /// Whether each of its rows stands for a gang of rows, and so consists of `Lanes`.
    in_lanes: bool,
}

impl<'a> Band<'a> {
    pub(super) fn new(rows: &'a Rows<'a>, place: Place<'a>, height: usize, in_lanes: bool) -> Self {
        let (item, cols, mut buffer) = (rows.item, place.shape().1, Vec::<u8>::new());
        let align = item.align().max(64);
        let stride = match place.layout.rows() {
            Some((_, stride)) => stride.wrapping_mul(item.size()),
            None => {
                // Rows that lay a power of two apart would share their sets of the cache.
                let (height, stride) = match in_lanes {
                    true => (height.div_ceil(LANES), (cols | 1) * LANES * item.size()),
                    false => (height, (cols | 16) * item.size()),
                };
                buffer.reserve_exact(height * stride + align);
                stride
            }
        };
        let first = buffer
            .as_mut_ptr()
            .map_addr(|at| at.next_multiple_of(align));
        Self {
            rows,
            place,
            buffer,
            first,
            stride,
            cols,
            in_lanes,
        }
    }

    /// # Safety
    /// The rows are current on the host, are the caller's, and are no more than the band's height.
    pub(super) unsafe fn fetch(&mut self, rows: Range<usize>) {
        match self.place.layout.rows() {
            Some((offset, stride)) => {
                let place = offset.wrapping_add(rows.start.wrapping_mul(stride));
                self.first = self
                    .place
                    .storage
                    .host::<u8>()
                    .wrapping_add(place * self.rows.item.size());
            }
            // SAFETY: the caller's promise is passed on.
            None => unsafe { self.rows.exchanges[usize::from(self.in_lanes)](self, rows, false) },
        }
    }

    /// # Safety
    /// These are the rows that were fetched last.
    pub(super) unsafe fn put_back(&mut self, rows: Range<usize>) {
        if self.buffer.capacity() > 0 {
            // SAFETY: the caller's promise is passed on.
            unsafe { self.rows.exchanges[usize::from(self.in_lanes)](self, rows, true) }
        }
    }

    /// Where the band has a row, and its length.
    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> (*mut u8, usize) {
        (
            self.first.wrapping_add(row.wrapping_mul(self.stride)),
            self.cols,
        )
    }
}

/// Copies rows into a band's buffer, or back.
///
/// # Safety
/// As for [`Band::fetch`], and the items are `T`s.
unsafe fn exchange<T>(band: &Band<'_>, rows: Range<usize>, is_back: bool) {
    let (items, layout) = (band.place.storage.host::<T>(), band.place.layout);
    let (buffer, stride) = (band.first.cast::<T>(), band.stride / size_of::<T>().max(1));
    let [first, down, across] =
        [[0, 0], [1, 0], [0, 1]].map(|[row, col]| layout.place_at([rows.start + row, col, 0]));
    let [down, across] = [down, across].map(|place| place.wrapping_sub(first));
    for col in 0..band.cols {
        let top = items.wrapping_add(first.wrapping_add(col.wrapping_mul(across)));
        // Each row of the matrix lies in another page, where the hardware does not look ahead.
        prefetch(top.wrapping_add(across.wrapping_mul(AHEAD)), rows.len());
        for row in 0..rows.len() {
            let own = top.wrapping_add(row.wrapping_mul(down));
            // SAFETY: both places are the caller's.
            unsafe {
                let copy = buffer.add(row * stride + col);
                if is_back {
                    own.write(copy.read())
                } else {
                    copy.write(own.read())
                }
            }
        }
    }
}

/// As [`exchange`], for a band in lanes. Spare lanes repeat the last row.
///
/// # Safety
/// As for [`exchange`]. The place [has gangs](Place::has_gangs), and the contract of lane code holds.
unsafe fn exchange_gangs<T: Element>(band: &Band<'_>, rows: Range<usize>, is_back: bool) {
    let (items, layout) = (band.place.storage.host::<T>(), band.place.layout);
    let top = |col| items.wrapping_add(layout.place_at([rows.start, col, 0]));
    // SAFETY: both places are the caller's.
    unsafe {
        with_simd(
            #[inline(always)]
            || {
                for col in 0..band.cols {
                    prefetch(top(col + AHEAD), rows.len() + LANES - 1);
                    for gang in gangs(0..rows.len()) {
                        let copy = band.row(gang.start / LANES).0.cast::<Lanes<T>>().add(col);
                        if is_back {
                            copy.read().write(top(col).add(gang.start), gang.count);
                        } else if gang.count == LANES {
                            copy.write(Lanes::read_all(top(col).add(gang.start)));
                        } else {
                            copy.write(Lanes::read(top(col), gang));
                        }
                    }
                }
            },
        );
    }
}
