//! Sharing a pass's items among threads.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::time::{Duration, Instant};

use skel_runtime::plan::{Action, Mode, Pass, Reduce};
use skel_runtime::profile::Call;
use skel_runtime::stack::with_stack;
use skel_runtime::{Result, fault};

use crate::shares::Shares;
use crate::trial::{self, Standing};

/// Chunks for each thread, so that uneven items and busy cores even out.
const CHUNKS_PER_THREAD: usize = 16;

/// This many kernel calls are worth sharing among threads, however cheap the kernel is.
const CERTAINLY_LARGE: usize = 1 << 17;

/// Less work than this is done before another thread could wake.
const WORTH_SHARING: Duration = Duration::from_micros(30);

/// A range of a pass's items, cut into chunks.
pub(crate) struct Chunks {
    items: Range<usize>,
    size: usize,
    grain: usize,
    /// About how many kernel calls all the chunks make.
    calls: usize,
    mode: Mode,
    /// The bytes of stack that the pass's code needs.
    stack: usize,
    /// The pass's code, if its modes may be tried against each other.
    contest: Option<trial::Key>,
}

/// How some chunks run. A trial takes one chunk.
#[derive(Clone, Copy)]
enum Turn {
    In(Mode),
    Trial(&'static Standing),
}

/// Runs consecutive chunks.
type Code<'a> = &'a (dyn Fn(Range<usize>, Turn) + Sync);

impl Chunks {
    /// Runs `items`, whose operands are ready.
    pub(crate) fn run(
        pass: &Pass<'_>,
        items: Range<usize>,
        mode: Mode,
        stack: usize,
    ) -> Result<()> {
        let chunks = Self {
            // A power of two, so that each chunk of a reduction is a node of its tree.
            size: (items.len() / (rayon::current_num_threads() * CHUNKS_PER_THREAD))
                .max(pass.grain)
                .next_power_of_two(),
            grain: pass.grain,
            calls: items.len().saturating_mul(pass.calls_per_item),
            items,
            mode,
            stack,
            contest: trial::Key::of(&pass.op, mode),
        };
        match pass.action {
            Action::Each(code) => chunks.each(code),
            Action::Reduce(reduce) => chunks.reduce(reduce),
        }
    }

    fn count(&self) -> usize {
        self.items.len().div_ceil(self.size)
    }

    fn items(&self, chunks: Range<usize>) -> Range<usize> {
        let item = |chunk| self.items.end.min(self.items.start + chunk * self.size);
        item(chunks.start)..item(chunks.end)
    }

    /// A kernel's cost is unknown, so a job of few calls times its first chunk.
    fn start(&self, code: Code<'_>) -> Result<()> {
        if self.calls >= CERTAINLY_LARGE {
            return self.share(0, code);
        }
        let here = |chunks| fault::catch(|| code(chunks, Turn::In(self.mode)));
        let start = Instant::now();
        here(0..1)?;
        match self.count() {
            1 => Ok(()),
            count if start.elapsed() * (count as u32 - 1) >= WORTH_SHARING => self.share(1, code),
            count => here(1..count),
        }
    }

    /// Threads take the chunks from `first` on, one at a time.
    fn share(&self, first: usize, code: Code<'_>) -> Result<()> {
        let threads = rayon::current_num_threads().min(self.count() - first);
        let (shares, failure) = (Shares::new(first..self.count(), threads), OnceLock::new());
        let standing = self.contest.map(Standing::of);
        let turn = |chunk: usize| match standing {
            Some(it) if it.is_due(&self.items(chunk..chunk + 1), self.grain) => Turn::Trial(it),
            Some(it) => Turn::In(it.mode()),
            None => Turn::In(self.mode),
        };
        let work = || {
            for chunk in shares.take().take_while(|_| failure.get().is_none()) {
                if let Err(fault) = fault::caught(|| code(chunk..chunk + 1, turn(chunk))) {
                    _ = failure.set(fault);
                }
            }
        };
        crate::workers::work_together(threads, &|| with_stack(self.stack, work));
        (failure.into_inner()).map_or(Ok(()), |fault| Err(fault.in_call(Call::location())))
    }

    fn each(&self, code: &(dyn Fn(Range<usize>, Mode) + Sync)) -> Result<()> {
        self.start(&|chunks, turn| match turn {
            Turn::In(mode) => code(self.items(chunks), mode),
            Turn::Trial(standing) => {
                standing.hold_trial(self.items(chunks), self.grain, |items, mode| {
                    timed(|| code(items, mode))
                })
            }
        })
    }

    /// Each chunk gives a partial result. They join as neighbours, level by level.
    fn reduce(&self, reduce: Reduce<'_>) -> Result<()> {
        let (count, size) = (self.count(), reduce.output.item_size());
        let mut partials = Vec::<u8>::with_capacity(count * size);
        let first = AtomicPtr::new(partials.as_mut_ptr());
        let partial = |chunk: usize| first.load(Ordering::Relaxed).wrapping_add(chunk * size);
        let Reduce { subtree, join, .. } = reduce;
        self.start(&|chunks, turn| {
            for chunk in chunks {
                let (items, to) = (self.items(chunk..chunk + 1), partial(chunk));
                match turn {
                    Turn::In(mode) => subtree(items, mode, to),
                    Turn::Trial(standing) => {
                        // Its pieces are nodes of the tree too. Each joins those that it completes.
                        let mut nodes = Vec::<u8>::with_capacity(trial::MOST_OPEN * size);
                        let (nodes, mut open) = (nodes.as_mut_ptr(), 0);
                        let node = |depth: usize| {
                            if depth == 0 {
                                to
                            } else {
                                nodes.wrapping_add(depth * size)
                            }
                        };
                        standing.hold_trial(items.clone(), self.grain, |piece, mode| {
                            let time = timed(|| subtree(piece.clone(), mode, node(open)));
                            while open >= (piece.end - items.start).count_ones() as usize {
                                join(node(open - 1), node(open));
                                open -= 1;
                            }
                            open += 1;
                            time
                        });
                    }
                }
            }
        })?;
        fault::catch(|| {
            for gap in (0..count.next_power_of_two().ilog2()).map(|level| 1 << level) {
                for left in (0..count - gap).step_by(2 * gap) {
                    join(partial(left), partial(left + gap));
                }
            }
            // SAFETY: the first partial result is now the whole, and the output holds one item.
            unsafe { partial(0).copy_to_nonoverlapping(reduce.output.host(), size) };
        })
    }
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use skel_kernel::storage;
    use skel_runtime::op::{LEAF, OpKind};
    use skel_runtime::storage::Extent;

    use super::*;

    #[test]
    fn the_pieces_of_trials_join_as_the_tree_does() -> Result<()> {
        type Node = [usize; 2];
        let (len, scalar_pieces) = (5 * 64 * LEAF + 7, AtomicUsize::new(0));
        let subtree = |items: Range<usize>, mode, to: *mut u8| {
            scalar_pieces.fetch_add(usize::from(mode == Mode::Scalar), Ordering::Relaxed);
            // A piece must be long enough to be timed.
            std::thread::sleep(Duration::from_micros(10));
            // SAFETY: the place holds a partial result.
            unsafe { to.cast::<Node>().write_unaligned([items.start, items.end]) };
        };
        // SAFETY: both places hold partial results.
        let join = |left: *mut u8, right: *const u8| unsafe {
            let [start, middle] = left.cast::<Node>().read_unaligned();
            let [next, end] = right.cast::<Node>().read_unaligned();
            let width = middle - start;
            assert!(next == middle && width.is_power_of_two() && start.is_multiple_of(2 * width));
            assert!(end - middle == width || end == len);
            left.cast::<Node>().write_unaligned([start, end]);
        };
        let output = &storage::vacant::<Node>(Extent::column(1));
        output.reserve_on_host()?;
        let chunks = Chunks {
            items: 0..len,
            size: 64 * LEAF,
            grain: LEAF,
            calls: len,
            mode: Mode::Lanes,
            stack: 0,
            contest: Some(trial::Key::new(
                std::any::TypeId::of::<Node>(),
                &OpKind::Map,
            )),
        };
        let (subtree, join) = (&subtree, &join);
        chunks.reduce(Reduce {
            output,
            subtree,
            join,
        })?;
        // SAFETY: the reduction has written its result.
        assert_eq!(unsafe { output.host::<Node>().read() }, [0, len]);
        assert!(scalar_pieces.into_inner() > 0);
        Ok(())
    }
}
