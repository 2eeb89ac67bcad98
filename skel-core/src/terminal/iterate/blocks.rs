//! Several steps of `iterate` in one sweep through memory, on the CPU.
//!
//! Item `i` of a step needs the items within a *halo* of `i` from the step before. So each
//! step of a block can follow the last at that distance, while their items are in the cache.
//! The same distance keeps it from overwriting what is still needed, two steps back.
//!
//! The items are cut into strips. Each step stays a halo further from the ends of its strip,
//! so strips need nothing from each other. A second pass fills the seams between them, of which
//! one lies round the ends. Nothing is computed twice.

use std::ops::Range;

use super::previous::with_detour;
use crate::container::{Extent, Storage};
use crate::lanes::LANES;
use crate::output::Put;
use crate::plan::{Action, Footprint, Mode, Operand, Pass, Runner, Shaping};
use crate::skeleton::{Source, compute};
use crate::{Element, Error, ErrorKind, Result};

/// The bytes of both containers that one thread works on at a time.
const CACHE: usize = 1 << 20;

/// A container of fewer bytes stays in the cache as it is.
const SMALLEST: usize = 1 << 18;

/// The fewest bytes that one step writes before the next has its turn.
const TILE: usize = 1 << 14;

/// Further steps save too little traffic to matter.
const MOST_STEPS: usize = 16;

const STRIPS_PER_THREAD: usize = 4;

/// Computes a range of the items of a step, counted from 1.
type Step<'a> = &'a mut dyn FnMut(usize, Range<usize>);

pub(super) struct Blocks {
    len: usize,
    strips: usize,
    steps: usize,
    halo: usize,
    tile: usize,
}

impl Blocks {
    /// A block of at most `limit` steps, if the chain is one pass that reads `previous` only nearby.
    pub(super) fn plan(
        source: &impl Source,
        previous: &Storage,
        limit: usize,
        threads: Option<usize>,
    ) -> Option<Self> {
        let (len, size) = (previous.extent().items(), previous.item_size());
        let threads = threads.filter(|_| limit > 1 && len * size >= SMALLEST)?;
        let refuse = |_: &Pass<'_>| Err(Error::new(ErrorKind::Unsupported, "an earlier pass"));
        source
            .earlier(Runner::new(
                &refuse,
                Shaping {
                    host_threads: Some(threads),
                    room: None,
                },
            ))
            .ok()?;
        let mut halo = Some(0);
        source.operands(Footprint::point(0..len), &mut |operand| match operand {
            Operand::Reads(storage, footprint) if std::ptr::eq(storage, previous) => {
                halo = halo.zip(footprint.halo).map(|(a, b)| b.max(a));
            }
            Operand::Table(storage) if std::ptr::eq(storage, previous) => halo = None,
            _ => {}
        });
        let halo = halo?.checked_next_multiple_of(LANES)?;
        let steps = |strips: usize| {
            let in_cache = CACHE / 2 / size / halo.max(1);
            // The seams at the two ends of a strip must not reach each other.
            let in_strip = (len / strips).saturating_sub(LANES) / halo.max(1) / 2;
            limit
                .min(MOST_STEPS)
                .min(in_cache)
                .min(in_strip.saturating_sub(1))
        };
        let strips = [threads * STRIPS_PER_THREAD, threads].into_iter();
        let strips = strips.rev().max_by_key(|&strips| steps(strips))?;
        (steps(strips) > 1).then(|| Self {
            len,
            strips,
            steps: steps(strips),
            halo,
            tile: (TILE / size).next_multiple_of(LANES).max(LANES),
        })
    }

    pub(super) fn steps(&self) -> usize {
        self.steps
    }

    /// Odd steps write the second storage, and even ones the first.
    pub(super) fn run<S: Source<Item: Element>>(
        &self,
        source: &S,
        [first, second]: [&Storage; 2],
        runner: Runner<'_>,
    ) -> Result<()> {
        source.earlier(runner)?;
        let pass = |schedule: fn(&Self, Range<usize>, Step<'_>)| {
            // SAFETY: the executor has made the operands ready. The schedules compute an item
            // only when those within its halo are at the step before, and stay so meanwhile.
            let code = |strips: Range<usize>, mode: Mode| unsafe {
                let items = [first.host::<S::Item>(), second.host()];
                let bind = |step: usize| with_detour(first, items[step % 2], || source.bind(mode));
                let start = |strip| match self.len / self.strips * strip {
                    0 => 0,
                    _ if strip == self.strips => self.len,
                    about => about + items[0].unaligned(about),
                };
                for strip in strips {
                    let mut bound: Vec<_> = (0..self.steps).map(bind).collect();
                    schedule(self, start(strip)..start(strip + 1), &mut |step, range| {
                        let to = items[step % 2].add(range.start);
                        compute(source, &mut bound[step - 1], range, mode, to);
                    });
                }
            };
            runner.run(&Pass {
                extent: Extent::column(self.strips),
                grain: 1,
                calls_per_item: self.len / self.strips * self.steps,
                operands: &|_, visit| {
                    source.operands(Footprint::among(0..self.len), visit);
                    visit(Operand::Changes(first, first.all()));
                    visit(Operand::Writes(second, second.all()));
                },
                action: Action::Each(&code),
                device: None,
            })
        };
        pass(Self::strip)?;
        match self.halo {
            0 => Ok(()),
            _ => pass(Self::seam),
        }
    }

    /// Computes a strip, in tiles that are aligned as its end is.
    fn strip(&self, Range { start, end }: Range<usize>, compute: Step<'_>) {
        for left in (0..(end - start).div_ceil(self.tile)).rev() {
            for step in 1..=self.steps {
                let lag = step * self.halo;
                let to = (end - left * self.tile).saturating_sub(lag);
                let from = to.saturating_sub(self.tile).max(start + lag);
                if from < to {
                    compute(step, from..to);
                }
            }
        }
    }

    /// Computes the seam at the start of a strip.
    fn seam(&self, Range { start, .. }: Range<usize>, compute: Step<'_>) {
        let before = if start == 0 { self.len } else { start };
        for step in 1..=self.steps {
            compute(step, before - step * self.halo..before);
            compute(step, start..start + step * self.halo);
        }
    }
}
