//! Ranks that all run one program, and share each pass.

use std::ops::Range;
use std::time::Instant;

use skel_runtime::Result;
use skel_runtime::op::Operand;
use skel_runtime::plan::{Advance, Executor, Pass, Plan, Resources};
use skel_runtime::storage::{Ranges, Storage};
use skel_runtime::strips::{Partials, cut, run_timed};

use super::deep::{self, Members};
use super::link::Transfer;
use super::traffic::{Claims, Traffic, share_all};
use super::turn::{Occasion, Turn};
use super::world::World;
use super::{Part, part};

/// The interior is computed in so many pieces, between which messages make progress.
const PIECES: usize = 4;

pub struct Cluster {
    world: &'static World,
    local: &'static dyn Executor,
    /// For passes that have no device code.
    host: &'static dyn Executor,
    /// The fewest threads that any rank has, as all ranks must shape their plans alike.
    host_threads: Option<usize>,
}

/// How the ranks' parts make up a pass.
#[derive(Clone, Copy, PartialEq)]
enum Sharing {
    /// All ranks run the same items.
    Alike,
    /// Each rank runs a strip.
    Strips,
    /// Each rank runs rows of a step of `iterate`. The ranks learn of failures at the next
    /// exchange, unless this pass is the last.
    Step { is_last: bool },
}

impl Cluster {
    /// All ranks call this.
    pub fn new(
        world: &'static World,
        local: &'static dyn Executor,
        host: &'static dyn Executor,
    ) -> Self {
        let threads = local.host_threads().unwrap_or(0) as u64;
        let fewest = !world.turn().agree(Occasion::Start, !threads).1 as usize;
        let host_threads = Some(fewest).filter(|&threads| threads > 0);
        Self {
            world,
            local,
            host,
            host_threads,
        }
    }

    fn backend(&self, pass: &Pass<'_>) -> &'static dyn Executor {
        if pass.op.has_schedule() {
            self.local
        } else {
            self.host
        }
    }

    /// The rows of `items` that need nothing from other ranks, if that is most of them.
    fn interior(&self, pass: &Pass<'_>, items: &Range<usize>) -> Range<usize> {
        let (cols, rank) = (pass.op.extent.cols(), self.world.rank());
        let trims = (0..usize::BITS)
            .map(|power| cols << power)
            .take_while(|trim| 4 * trim <= items.len());
        let mut interiors = trims.map(|trim| items.start + trim..items.end - trim);
        let is_held = |interior: &Range<usize>| {
            let mut is_held = true;
            pass.needs(interior.clone(), |storage, items| {
                is_held &= storage.is_held_by(rank, &items);
            });
            is_held
        };
        interiors.find(is_held).unwrap_or(0..0)
    }

    /// Runs a pass other than a reduction, agrees on its outcome, and notes who holds its outputs.
    fn share(
        &self,
        turn: &mut Turn<'_>,
        pass: &Pass<'_>,
        parts: &[Part],
        sharing: Sharing,
    ) -> Result<()> {
        let holders = holders_after(pass, parts);
        let wrote = self.run_own_part(turn, pass, parts, sharing)?;
        if sharing == (Sharing::Step { is_last: false }) {
            turn.hold_back();
        } else {
            let spoil = |error: &_, any_wrote| match any_wrote {
                0 => pass.fail(error),
                _ => pass.spoil(error),
            };
            turn.agree_or(Occasion::Pass(pass.all().len()), wrote.into(), spoil)
                .0?;
        }
        for (storage, holders) in holders {
            storage.set_holders(holders, self.world.rank());
        }
        Ok(())
    }

    /// Exchanges halos and runs this rank's part, whose failure stays in `turn`. A step computes
    /// its interior while the halos travel. Says whether any output has changed.
    fn run_own_part(
        &self,
        turn: &mut Turn<'_>,
        pass: &Pass<'_>,
        parts: &[Part],
        sharing: Sharing,
    ) -> Result<bool> {
        let (backend, own) = (self.backend(pass), &parts[self.world.rank()]);
        // SAFETY: the items are rows of this pass.
        let run = |items| unsafe { run_timed(backend, pass, items) };
        let (mut left, mut wrote) = (Ranges::default(), false);
        own.iter().for_each(|items| left.insert(items.clone()));
        let early = |turn: &mut Turn<'_>, transfer: &mut dyn Transfer| {
            let (Some(first), Sharing::Step { .. }) = (own.first(), sharing) else {
                return;
            };
            let (interior, cols) = (self.interior(pass, first), pass.op.extent.cols());
            let piece = interior
                .len()
                .div_ceil(PIECES)
                .next_multiple_of(cols)
                .max(1);
            for start in interior.clone().step_by(piece) {
                wrote |= turn.attempt(|| run(start..interior.end.min(start + piece)));
                transfer.poll();
            }
            left.remove(interior);
        };
        // SAFETY: the storages are the pass's. A step writes none that it reads, its interior
        // reads only what this rank holds, and `attempt` catches panics.
        unsafe { needs(pass, parts).exchange(turn, early)? };
        for items in left.iter() {
            if let (Some(device), Sharing::Strips) = (backend.device(), sharing) {
                wrote |= turn.attempt(|| {
                    device
                        .prepare_launch(pass, items.clone())
                        .map(|()| pass.discard_outputs())
                });
            }
            wrote |= turn.attempt(|| run(items));
        }
        Ok(wrote)
    }

    fn reduce(
        &self,
        turn: &mut Turn<'_>,
        pass: &Pass<'_>,
        parts: &[Part],
        partials: &Partials<'_>,
    ) -> Result<()> {
        // SAFETY: the storages are the pass's, and nothing happens meanwhile.
        unsafe { needs(pass, parts).exchange(turn, |_, _| ())? };
        for strip in &parts[self.world.rank()] {
            turn.attempt(|| partials.run(self.backend(pass), strip));
        }
        let strips = parts
            .iter()
            .enumerate()
            .flat_map(|(rank, part)| part.iter().map(move |strip| (rank, strip)));
        share_all(
            turn,
            strips.flat_map(|(rank, strip)| partials.of(strip).map(move |node| (rank, node))),
        )?;
        partials.join()?;
        pass.outputs(pass.all(), |output, all| {
            output.set_holders(vec![Ranges::of(all)], 0)
        });
        Ok(())
    }
}

/// What the ranks must have to run their parts.
fn needs(pass: &Pass<'_>, parts: &[Part]) -> Traffic {
    let mut traffic = Traffic::new(parts.len());
    for (rank, part) in parts.iter().enumerate() {
        for items in part {
            pass.needs(items.clone(), |storage, items| {
                traffic.need(rank, storage, items)
            });
        }
    }
    traffic
}

/// Each output of a pass, with the items that each rank will hold when all have run their parts.
fn holders_after<'a>(pass: &'a Pass<'_>, parts: &[Part]) -> Vec<(&'a Storage, Vec<Ranges>)> {
    let mut writes = Claims::new(parts.len());
    for (rank, part) in parts.iter().enumerate() {
        for items in part {
            pass.outputs(items.clone(), |storage, items| {
                writes.add(rank, storage, items)
            });
        }
    }
    Vec::from_iter(writes.storages.into_iter().map(|(storage, written)| {
        // SAFETY: a pass's outputs outlive it.
        let storage = unsafe { &*storage };
        let all = Vec::from_iter(written.iter().flat_map(Ranges::iter));
        let mut holders = storage.holders(parts.len());
        for (held, written) in holders.iter_mut().zip(&written) {
            all.iter().for_each(|items| held.remove(items.clone()));
            written.iter().for_each(|items| held.insert(items));
        }
        (storage, holders)
    }))
}

/// Completes the tables on every rank, so that no thread that binds one starts to gather it.
fn with_tables(pass: &Pass<'_>, turn: &mut Turn<'_>) -> Result<()> {
    let ranks = turn.link.ranks();
    let mut traffic = Traffic::new(ranks);
    pass.op.visit(pass.all(), &mut |operand| {
        if let Operand::Table(table) = operand {
            (0..ranks).for_each(|rank| traffic.need(rank, table, table.all()));
        }
    });
    // SAFETY: the storages are the pass's, and nothing happens meanwhile.
    unsafe { traffic.exchange(turn, |_, _| ()) }
}

impl Executor for Cluster {
    /// Every rank runs all of a pass that cannot be split.
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        let turn = &mut self.world.turn();
        with_tables(pass, turn)?;
        let strips = (items == pass.all())
            .then(|| cut(pass, 0..pass.op.extent.rows(), &self.shares()))
            .flatten();
        let Some(strips) = strips else {
            return self.share(
                turn,
                pass,
                &vec![part(&items); self.world.ranks()],
                Sharing::Alike,
            );
        };
        let parts = Vec::from_iter(strips.iter().map(part));
        match Partials::new(pass, &strips) {
            Some(partials) => self.reduce(turn, pass, &parts, &partials),
            None => self.share(turn, pass, &parts, Sharing::Strips),
        }
    }

    fn repeat(&self, step: Plan<'_>, steps: usize, advance: Advance<'_>) -> Option<Result<()>> {
        deep::repeat(self, step, steps, advance)
    }

    fn resources(&self) -> Resources {
        Resources {
            host_threads: self.host_threads,
            budget: Some(0),
            shares: self.world.ranks(),
        }
    }

    fn description(&self) -> String {
        let (rank, ranks) = (self.world.rank(), self.world.ranks());
        format!("rank {rank} of {ranks}: {}", self.local.description())
    }

    fn has_f64(&self) -> bool {
        self.local.has_f64()
    }

    fn wait(&self) -> Result<()> {
        let mut turn = self.world.turn();
        turn.attempt(|| self.local.wait());
        turn.agree(Occasion::Wait, 0).0
    }
}

impl Members for Cluster {
    fn shares(&self) -> Vec<f64> {
        vec![1.0 / self.world.ranks() as f64; self.world.ranks()]
    }

    fn latency(&self) -> f64 {
        self.world.latency()
    }

    fn elapsed(&self, start: Instant) -> Result<f64> {
        self.local.device().map(|device| device.drain());
        // The bits of floats that are not negative sort as the floats do.
        let (outcome, most) = self
            .world
            .turn()
            .agree(Occasion::Timing, start.elapsed().as_secs_f64().to_bits());
        outcome.map(|()| f64::from_bits(most))
    }

    fn run_parts(&self, pass: &Pass<'_>, parts: &[Part], is_last: bool) -> Result<()> {
        let turn = &mut self.world.turn();
        with_tables(pass, turn)?;
        self.share(turn, pass, parts, Sharing::Step { is_last })
    }
}
