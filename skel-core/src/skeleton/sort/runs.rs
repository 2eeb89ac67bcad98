//! Where a merge sort keeps its sorted runs.

use std::ops::Range;

use skel_kernel::{Element, storage};
use skel_runtime::op::{Footprint, Operand, Operands};
use skel_runtime::storage::{Extent, Storage};

/// `len` items in runs of `run`, which is a whole number of tiles. Runs lie in two storages in turn:
/// the evens and the odds. A *position* counts the items of all runs in order.
#[derive(Clone, Copy)]
pub(super) struct Runs {
    pub(super) len: usize,
    pub(super) tile: usize,
    pub(super) run: usize,
}

impl Runs {
    pub(super) fn tiles(self) -> usize {
        self.len.div_ceil(self.tile)
    }

    pub(super) fn start(self, tile: usize) -> usize {
        self.len.min(tile * self.tile)
    }

    /// The runs once they are merged in pairs.
    pub(super) fn merged(self) -> Self {
        Self {
            run: 2 * self.run,
            ..self
        }
    }

    /// The runs that the first items of the tiles make.
    pub(super) fn samples(self) -> Self {
        Self {
            len: self.tiles(),
            tile: 1,
            run: self.run / self.tile,
        }
    }

    /// How many of the evens and of the odds lie before a position.
    fn before(self, position: usize) -> [usize; 2] {
        let (pairs, rest) = (position / (2 * self.run), position % (2 * self.run));
        let evens = pairs * self.run + rest.min(self.run);
        [evens, position - evens]
    }

    /// Where a tile lies on the host.
    pub(super) fn address<T>(self, halves: [&Storage; 2], tile: usize) -> *mut T {
        let (position, half) = (self.start(tile), self.start(tile) / self.run % 2);
        halves[half]
            .host::<T>()
            .wrapping_add(self.before(position)[half])
    }

    /// The least and the most evens that can lie before a tile once the runs are merged. `near` has
    /// that number for the samples, which is right to within a tile.
    pub(super) fn window(self, tile: usize, near: Option<usize>) -> [usize; 2] {
        let position = self.start(tile);
        let base = position / (2 * self.run) * self.run;
        let [evens, odds] = self.before(self.len).map(|len| len.min(base + self.run));
        let [least, most] = [
            base.max(position.saturating_sub(odds)),
            evens.min(position - base),
        ];
        near.map_or([least, most], |near| {
            [near.saturating_sub(1), near + 1].map(|tiles| (tiles * self.tile).clamp(least, most))
        })
    }

    /// Names what a merge needs between the starts of the tiles `first` and `last`.
    pub(super) fn read(
        self,
        [evens, odds]: [&Storage; 2],
        ends: [usize; 2],
        near: Option<&[usize]>,
        operands: &mut Operands<'_>,
    ) {
        let [first, last] = ends.map(|tile| self.window(tile, near.map(|near| near[tile])));
        let of_odds = self.start(ends[0]) - first[1]..self.start(ends[1]) - last[0];
        operands.named(
            "evens",
            Operand::Reads(evens, Footprint::among(first[0]..last[1])),
        );
        operands.named("odds", Operand::Reads(odds, Footprint::among(of_odds)));
    }

    pub(super) fn write(
        self,
        [evens, odds]: [&Storage; 2],
        tiles: &Range<usize>,
        operands: &mut Operands<'_>,
    ) {
        let [from, to] = [tiles.start, tiles.end].map(|tile| self.before(self.start(tile)));
        operands.named("new_evens", Operand::Writes(evens, from[0]..to[0]));
        operands.named("new_odds", Operand::Writes(odds, from[1]..to[1]));
    }

    pub(super) fn vacant<T: Element>(self) -> [Storage; 2] {
        self.before(self.len)
            .map(|len| storage::vacant::<T>(Extent::column(len)))
    }

    /// # Safety
    /// There is space for all items from `first` on, for as long as the storages are in use.
    pub(super) unsafe fn within<T: Element>(self, first: *mut T) -> [Storage; 2] {
        let [evens, odds] = self.before(self.len);
        // SAFETY: by the caller's promise.
        unsafe {
            [
                storage::borrow(first, evens),
                storage::borrow(first.wrapping_add(evens), odds),
            ]
        }
    }
}
