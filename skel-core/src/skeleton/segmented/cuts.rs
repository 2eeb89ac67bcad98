//! Checking offsets, and cutting their segments into tiles.

use std::ops::Range;
use std::slice;

use skel_kernel::{Element, Unsigned, storage};
use skel_runtime::Result;
use skel_runtime::fault::{self, Cause};
use skel_runtime::op::{Footprint, Op, OpKind, Operand, Operands, SEGMENT_RUN, Segmented, Tiles};
use skel_runtime::plan::{Action, Pass, Runner};
use skel_runtime::storage::{Extent, Storage};

use crate::chain::{Source, in_scalars, stored_at, written};

/// The steps of a tile on a device, where a block holds its items. Their number changes no result.
const STEPS_ON_DEVICE: usize = 4 * SEGMENT_RUN;

/// On the CPU a thread has so many tiles, within these bounds on their steps.
const TILES_PER_THREAD: usize = 16;
const STEPS_ON_HOST: [usize; 2] = [8 * SEGMENT_RUN, 64 * SEGMENT_RUN];

/// Checked offsets, which are stored, and their tiles.
pub(super) struct Cuts<'a, O> {
    offsets: &'a O,
    pub(super) tiles: Tiles,
    cuts: Storage,
    /// Whether the host has the cuts, so that each strip of a pass needs only its own items.
    is_known: bool,
}

/// What some tiles have.
pub(super) struct Share {
    /// The segments that start there.
    pub(super) segments: Range<usize>,
    pub(super) items: Range<usize>,
}

impl<'a, O: Source<Item: Unsigned>> Cuts<'a, O> {
    /// There are `len` items, which the segments `must_cover` or not. The passes use about so many `bytes`.
    pub(super) fn new(
        offsets: &'a O,
        len: usize,
        must_cover: bool,
        bytes: usize,
        runner: Runner<'_>,
    ) -> Result<Self> {
        let segments = offsets.extent().items() - 1;
        let work = len.saturating_add(segments);
        let steps = runner.host_threads.map_or(STEPS_ON_DEVICE, |threads| {
            (work / (threads * TILES_PER_THREAD)).clamp(STEPS_ON_HOST[0], STEPS_ON_HOST[1])
                / SEGMENT_RUN
                * SEGMENT_RUN
        });
        let count = work.div_ceil(steps) + 1;
        let this = Self {
            offsets,
            tiles: Tiles {
                len,
                segments,
                steps,
            },
            cuts: storage::vacant::<usize>(Extent::column(2 * count)),
            is_known: false,
        };
        let (kind, each) = (
            OpKind::Segmented(this.tiles, Segmented::Cut { must_cover }),
            (segments + 1).div_ceil(count),
        );
        runner.run(&Pass {
            op: Op::new::<Self>(kind, Extent::column(count), &|tiles, operands| {
                this.name_offsets(0..segments + 1, operands);
                operands.named(
                    "cuts",
                    Operand::Writes(&this.cuts, 2 * tiles.start..2 * tiles.end),
                );
            }),
            grain: 1,
            calls_per_item: each.div_ceil(8),
            // SAFETY: the executor has made the operands ready, and these cuts ours.
            action: Action::Each(&|tiles, mode| unsafe {
                let offsets = slice::from_raw_parts(stored_at(offsets), segments + 1);
                let own = (tiles.start * each).saturating_sub(1).min(segments)
                    ..offsets.len().min(tiles.end * each);
                in_scalars(
                    mode,
                    #[inline(always)]
                    || check(&offsets[own], len),
                );
                for (offset, end) in [(offsets[0], 0), (offsets[segments], len)] {
                    if must_cover && offset.skel_widen() != end && offset.skel_widen() <= len {
                        fault::raise(
                            Cause::UncoveredItems,
                            fault::here(),
                            offset.skel_widen() as u64,
                            len as u64,
                        );
                    }
                }
                for tile in tiles {
                    this.cuts
                        .host::<[usize; 2]>()
                        .add(tile)
                        .write(cut(offsets, tile * steps));
                }
            }),
        })?;
        // With no output, no later read would report a fault.
        let has_output = if must_cover { len > 0 } else { segments > 0 };
        let is_known =
            (runner.divides(bytes) || !has_output) && written::<usize>(&this.cuts)?.is_some();
        Ok(Self { is_known, ..this })
    }

    pub(super) fn extent(&self) -> Extent {
        Extent::column(self.cuts.all().len() / 2 - 1)
    }

    pub(super) fn slots(&self, tiles: &Range<usize>) -> Range<usize> {
        let each = self.tiles.steps / SEGMENT_RUN;
        tiles.start * each..tiles.end * each
    }

    /// # Safety
    /// The host has the cuts at both ends of these tiles.
    pub(super) unsafe fn share(&self, tiles: &Range<usize>) -> Share {
        // SAFETY: by the caller's promise.
        let [first, last] = [tiles.start, tiles.end]
            .map(|tile| unsafe { *self.cuts.host::<[usize; 2]>().add(tile) });
        Share {
            segments: first[0]..last[0],
            items: first[1]..last[1],
        }
    }

    /// As much as the plan knows of the tiles' share.
    pub(super) fn bound(&self, tiles: &Range<usize>) -> Share {
        match self.is_known {
            // SAFETY: the host has all cuts.
            true => unsafe { self.share(tiles) },
            false => Share {
                segments: 0..self.tiles.segments,
                items: 0..self.tiles.len,
            },
        }
    }

    /// The operand for an output, of which these tiles overwrite `part`.
    pub(super) fn writes<'s>(
        &self,
        output: &'s Storage,
        tiles: &Range<usize>,
        part: Range<usize>,
    ) -> Operand<'s> {
        match self.is_known {
            true => Operand::Writes(output, part),
            false => Operand::scattered(output, tiles),
        }
    }

    fn name_offsets(&self, wanted: Range<usize>, operands: &mut Operands<'_>) {
        let node = self.offsets.describe(Footprint::among(wanted), operands);
        operands.name_chain("offsets", O::Item::TYPE, node);
    }

    /// Names the cuts and the offsets that these tiles need.
    pub(super) fn describe(&self, tiles: &Range<usize>, operands: &mut Operands<'_>) {
        let segments = self.bound(tiles).segments;
        self.name_offsets(segments.start.saturating_sub(1)..segments.end + 1, operands);
        let own = Footprint::among(2 * tiles.start..2 * tiles.end + 2);
        operands.named("cuts", Operand::Reads(&self.cuts, own));
    }

    /// # Safety
    /// The offsets for which the result is called are current on the host.
    #[inline(always)]
    pub(super) unsafe fn offsets(&self) -> impl Fn(usize) -> usize + use<'a, O> {
        let offsets = stored_at(self.offsets);
        // SAFETY: by the caller's promise.
        move |segment| unsafe { offsets.add(segment).read().skel_widen() }
    }
}

/// Faults if the offsets fall, or pass `len`.
#[inline(always)]
fn check<O: Unsigned>(offsets: &[O], len: usize) {
    let pairs =
        || (offsets.iter().zip(&offsets[1..])).map(|(a, b)| [a.skel_widen(), b.skel_widen()]);
    let falls = pairs().fold(false, |falls, [a, b]| falls | (a > b));
    if falls || offsets[offsets.len() - 1].skel_widen() > len {
        if let Some(offset) = offsets
            .iter()
            .map(|it| it.skel_widen())
            .find(|&it| it > len)
        {
            fault::raise(
                Cause::OverrunningOffset,
                fault::here(),
                offset as u64,
                len as u64,
            );
        }
        let [a, b] = pairs().find(|[a, b]| a > b).expect("they fall");
        fault::raise(Cause::FallingOffset, fault::here(), a as u64, b as u64);
    }
}

/// The first segment that starts at or after a step, and the first item of the first run that does.
/// The offsets may be wrong.
fn cut<O: Unsigned>(offsets: &[O], step: usize) -> [usize; 2] {
    let offset = |segment: usize| offsets[segment].skel_widen();
    let (mut least, mut most) = (0, offsets.len() - 1);
    while least < most {
        let middle = least.midpoint(most);
        match offset(middle).saturating_add(middle) < step {
            true => least = middle + 1,
            false => most = middle,
        }
    }
    let next_run = |before: usize| {
        offset(before) + (step - offset(before) - before).next_multiple_of(SEGMENT_RUN)
    };
    [
        least,
        offset(least).min(least.checked_sub(1).map_or(usize::MAX, next_run)),
    ]
}
