//! Several steps of `iterate` in one sweep through memory, on the CPU.
//!
//! Item `i` of a step needs the items within a *halo* of `i` from the step before. So each step of
//! a time tile can follow the step before at that distance, while their items are in the cache. The
//! same distance keeps a step from overwriting what is still needed, two steps back.
//!
//! The items are cut into shares. Each step stays a halo further from the ends of its share, so
//! shares need nothing from each other. A second pass fills the *seams* between the shares, one of
//! which wraps round the container's ends. Nothing is computed twice.

use std::ops::Range;

use skel_kernel::Element;
use skel_kernel::lanes::LANES;
use skel_runtime::op::{Footprint, Op, Operand, Operands};
use skel_runtime::plan::{Action, Mode, Pass, Resources, Runner};
use skel_runtime::storage::{Extent, Storage};
use skel_runtime::{Error, ErrorKind, Result};

use super::previous::with_redirect;
use crate::chain::{Put, Source, TypedOperands, compute};

/// The bytes of both containers that one thread works on at a time.
const CACHE: usize = 1 << 20;

/// A container of fewer bytes stays in the cache as it is.
const SMALLEST: usize = 1 << 18;

/// The fewest bytes that one step writes before the next has its turn.
const CHUNK: usize = 1 << 14;

/// Further steps save too little traffic to matter.
const MOST_STEPS: usize = 16;

const SHARES_PER_THREAD: usize = 4;

/// Computes a range of the items of a step, counted from 1.
type Step<'a> = &'a mut dyn FnMut(usize, Range<usize>);

pub(super) struct TimeTile {
    len: usize,
    shares: usize,
    steps: usize,
    halo: usize,
    chunk: usize,
}

impl TimeTile {
    /// A time tile of at most `limit` steps, if the chain is one pass that reads `previous` only
    /// nearby.
    pub(super) fn plan(
        source: &impl Source,
        previous: &Storage,
        limit: usize,
        threads: Option<usize>,
    ) -> Option<Self> {
        let (len, size) = (previous.extent().items(), previous.item_size());
        let threads = threads.filter(|_| limit > 1 && len * size >= SMALLEST)?;
        // If the chain has an earlier pass, this runner fails it, and there is no time tile.
        let refuse = |_: &Pass<'_>| Err(Error::new(ErrorKind::Unsupported, "an earlier pass"));
        source
            .earlier(Runner::new(
                &refuse,
                Resources {
                    host_threads: Some(threads),
                    ..Resources::default()
                },
            ))
            .ok()?;
        let mut halo = Some(0);
        let mut widen = |operand: Operand<'_>| match operand {
            Operand::Reads(storage, footprint) if std::ptr::eq(storage, previous) => {
                halo = halo.zip(footprint.halo).map(|(a, b)| b.max(a));
            }
            Operand::Table(storage) if std::ptr::eq(storage, previous) => halo = None,
            _ => {}
        };
        source.describe(
            Footprint::point(0..len),
            &mut Operands::visiting(&mut widen),
        );
        let halo = halo?.checked_next_multiple_of(LANES)?;
        let steps = |shares: usize| {
            let in_cache = CACHE / 2 / size / halo.max(1);
            // The seams at the two ends of a share must not reach each other.
            let in_share = (len / shares).saturating_sub(LANES) / halo.max(1) / 2;
            limit
                .min(MOST_STEPS)
                .min(in_cache)
                .min(in_share.saturating_sub(1))
        };
        let shares = [threads * SHARES_PER_THREAD, threads].into_iter();
        // Of two that allow as many steps, the one with more shares wins.
        let shares = shares.rev().max_by_key(|&shares| steps(shares))?;
        (steps(shares) > 1).then(|| Self {
            len,
            shares,
            steps: steps(shares),
            halo,
            chunk: (CHUNK / size).next_multiple_of(LANES).max(LANES),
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
        let pass = |order: fn(&Self, Range<usize>, Step<'_>)| {
            // SAFETY: the executor has made the operands ready. Both orders compute an item
            // only when those within its halo are at the step before, and stay so meanwhile.
            let code = |shares: Range<usize>, mode: Mode| unsafe {
                let items = [first.host::<S::Item>(), second.host()];
                let bind =
                    |step: usize| with_redirect(first, items[step % 2], || source.bind(mode));
                let start = |share| match self.len / self.shares * share {
                    0 => 0,
                    _ if share == self.shares => self.len,
                    about => about + items[0].unaligned(about),
                };
                for share in shares {
                    let mut bound: Vec<_> = (0..self.steps).map(bind).collect();
                    order(self, start(share)..start(share + 1), &mut |step, range| {
                        let to = items[step % 2].add(range.start);
                        compute(source, &mut bound[step - 1], range, mode, to);
                    });
                }
            };
            runner.run(&Pass {
                op: Op::on_host(Extent::column(self.shares), &|_, operands| {
                    operands.input(source, Footprint::among(0..self.len));
                    operands.add(Operand::Changes(first, first.all()));
                    operands.add(Operand::Writes(second, second.all()));
                }),
                grain: 1,
                calls_per_item: self.len / self.shares * self.steps,
                action: Action::Each(&code),
            })
        };
        pass(Self::share)?;
        match self.halo {
            0 => Ok(()),
            _ => pass(Self::seam),
        }
    }

    /// Computes a share, in chunks that have the alignment of the share's end.
    fn share(&self, Range { start, end }: Range<usize>, compute: Step<'_>) {
        for left in (0..(end - start).div_ceil(self.chunk)).rev() {
            for step in 1..=self.steps {
                let lag = step * self.halo;
                let to = (end - left * self.chunk).saturating_sub(lag);
                let from = to.saturating_sub(self.chunk).max(start + lag);
                if from < to {
                    compute(step, from..to);
                }
            }
        }
    }

    /// Computes the seam at the start of a share.
    fn seam(&self, Range { start, .. }: Range<usize>, compute: Step<'_>) {
        let before = if start == 0 { self.len } else { start };
        for step in 1..=self.steps {
            compute(step, before - step * self.halo..before);
            compute(step, start..start + step * self.halo);
        }
    }
}
