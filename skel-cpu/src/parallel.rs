//! Lane code on rayon's threads.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::time::{Duration, Instant};

use skel_kernel::lanes;
use skel_runtime::plan::{Action, Executor, Mode, Pass, Reduce};
use skel_runtime::profile::Call;
use skel_runtime::stack::with_stack;
use skel_runtime::{Result, fault};

use crate::shares::Shares;

/// Chunks for each thread, so that uneven items and busy cores even out.
const CHUNKS_PER_THREAD: usize = 16;

/// This many kernel calls are worth sharing among threads, however cheap the kernel is.
const CERTAINLY_LARGE: usize = 1 << 17;

/// Less work than this is done before another thread could wake.
const WORTH_SHARING: Duration = Duration::from_micros(30);

/// Lane code, on the calling thread and the threads of the current rayon pool.
pub struct Rayon;

impl Executor for Rayon {
    fn description(&self) -> String {
        let threads = rayon::current_num_threads();
        match lanes::wanted() {
            true => format!("{} lanes on {threads} threads", lanes::instructions()),
            false => format!("scalar code on {threads} threads"),
        }
    }

    fn host_threads(&self) -> Option<usize> {
        Some(rayon::current_num_threads())
    }

    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        crate::pass::on_host(pass, items.clone(), true, |mode, stack| {
            if items.len() <= pass.grain {
                return crate::pass::run_here(pass, items, mode);
            }
            // A power of two, so that each chunk of a reduction is a node of its tree.
            let size = (items.len() / (rayon::current_num_threads() * CHUNKS_PER_THREAD))
                .max(pass.grain)
                .next_power_of_two();
            let calls = items.len().saturating_mul(pass.calls_per_item);
            let chunks = Chunks {
                items,
                size,
                calls,
                stack,
            };
            match pass.action {
                Action::Each(code) => chunks.run(&|run| code(chunks.items(run), mode)),
                Action::Reduce(reduce) => chunks.reduce(reduce, mode),
            }
        })
    }
}

/// A range of items, cut into chunks.
struct Chunks {
    items: Range<usize>,
    size: usize,
    /// About how many kernel calls all the chunks make.
    calls: usize,
    /// The bytes of stack that the pass's code needs.
    stack: usize,
}

/// Runs consecutive chunks.
type Code<'a> = &'a (dyn Fn(Range<usize>) + Sync);

impl Chunks {
    fn count(&self) -> usize {
        self.items.len().div_ceil(self.size)
    }

    fn items(&self, chunks: Range<usize>) -> Range<usize> {
        let item = |chunk| self.items.end.min(self.items.start + chunk * self.size);
        item(chunks.start)..item(chunks.end)
    }

    /// A kernel's cost is unknown, so a job of few calls times its first chunk.
    fn run(&self, code: Code<'_>) -> Result<()> {
        if self.calls >= CERTAINLY_LARGE {
            return self.share(0, code);
        }
        let start = Instant::now();
        fault::catch(|| code(0..1))?;
        match self.count() {
            1 => Ok(()),
            count if start.elapsed() * (count as u32 - 1) >= WORTH_SHARING => self.share(1, code),
            count => fault::catch(|| code(1..count)),
        }
    }

    /// Threads take the chunks from `first` on, one at a time.
    fn share(&self, first: usize, code: Code<'_>) -> Result<()> {
        let threads = rayon::current_num_threads().min(self.count() - first);
        let (shares, failure) = (Shares::new(first..self.count(), threads), OnceLock::new());
        let work = || {
            for chunk in shares.take().take_while(|_| failure.get().is_none()) {
                if let Err(fault) = fault::caught(|| code(chunk..chunk + 1)) {
                    _ = failure.set(fault);
                }
            }
        };
        crate::workers::work_together(threads, &|| with_stack(self.stack, work));
        (failure.into_inner()).map_or(Ok(()), |fault| Err(fault.in_call(Call::location())))
    }

    /// Each chunk gives a partial result. They join as neighbours, level by level.
    fn reduce(&self, reduce: Reduce<'_>, mode: Mode) -> Result<()> {
        let (count, size) = (self.count(), reduce.output.item_size());
        let mut partials = Vec::<u8>::with_capacity(count * size);
        let first = AtomicPtr::new(partials.as_mut_ptr());
        let partial = |chunk: usize| first.load(Ordering::Relaxed).wrapping_add(chunk * size);
        let subtree = reduce.subtree;
        self.run(&|chunks| {
            chunks.for_each(|chunk| subtree(self.items(chunk..chunk + 1), mode, partial(chunk)));
        })?;
        fault::catch(|| {
            for gap in (0..count.next_power_of_two().ilog2()).map(|level| 1 << level) {
                for left in (0..count - gap).step_by(2 * gap) {
                    (reduce.join)(partial(left), partial(left + gap));
                }
            }
            // SAFETY: the first partial result is now the whole, and the output holds one item.
            unsafe { partial(0).copy_to_nonoverlapping(reduce.output.host(), size) };
        })
    }
}
