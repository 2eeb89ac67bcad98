//! Lane code on rayon's threads.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use skel_core::lanes::{self, LANES};
use skel_core::plan::{Action, CpuCode, Executor, Join, LEAF, Mode, Pass};
use skel_core::{Result, fault};

/// Chunks for each thread, so that uneven items and busy cores even out.
const CHUNKS_PER_THREAD: usize = 16;

/// Kernel calls that are worth sharing however cheap the kernel is.
const CERTAINLY_LARGE: usize = 1 << 17;

/// Less work than this is done before another thread could wake.
const WORTH_SHARING: Duration = Duration::from_micros(30);

/// Sixteen copies of larger items crowd the cache, and soon the stack.
const LARGEST_IN_LANES: usize = 2048;

/// Lane code, on the calling thread and the threads of the current rayon pool.
pub struct Rayon;

impl Executor for Rayon {
    fn description(&self) -> String {
        let lanes = if lanes::supported() {
            "SIMD lanes"
        } else {
            "scalar code"
        };
        format!("{lanes} on {} threads", rayon::current_num_threads())
    }

    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        crate::pass::on_host(pass, items.clone(), |output, item_size| {
            let mode = match lanes::supported() {
                true if item_size <= LARGEST_IN_LANES => Mode::Lanes,
                true => Mode::Scalar,
                false => Mode::Baseline,
            };
            let (grain, calls) = match pass.action {
                Action::Store => (LANES, items.len()),
                Action::Reduce { .. } => (LEAF, items.len()),
                Action::Unfold { .. } => (LANES, items.len() * pass.output.extent().rows()),
            };
            if items.len() <= grain {
                return fault::catch(|| (pass.cpu)(items, mode, output));
            }
            // A power of two, so that each chunk of a reduction is a node of its tree.
            let chunk = (items.len() / (rayon::current_num_threads() * CHUNKS_PER_THREAD))
                .max(grain)
                .next_power_of_two();
            let mut job = Job {
                code: pass.cpu,
                mode,
                items,
                chunk,
                output: AtomicPtr::new(output),
                stride: 0,
            };
            let Action::Reduce { join, .. } = pass.action else {
                return job.run(calls);
            };
            let mut partials = Vec::<u8>::with_capacity(job.chunks() * pass.output.item_size());
            (job.output, job.stride) = (
                AtomicPtr::new(partials.as_mut_ptr()),
                pass.output.item_size(),
            );
            job.run(calls)?;
            fault::catch(|| job.join_into(output, join))
        })
    }
}

/// A range of items, cut into chunks.
struct Job<'a> {
    code: CpuCode<'a>,
    mode: Mode,
    items: Range<usize>,
    chunk: usize,
    output: AtomicPtr<u8>,
    /// How far apart the chunks' results lie, in a reduction.
    stride: usize,
}

impl Job<'_> {
    fn chunks(&self) -> usize {
        self.items.len().div_ceil(self.chunk)
    }

    fn output(&self, chunk: usize) -> *mut u8 {
        self.output
            .load(Ordering::Relaxed)
            .wrapping_add(chunk * self.stride)
    }

    /// Runs consecutive chunks in one call.
    fn run_chunks(&self, chunks: Range<usize>) -> Result<()> {
        let item = |chunk| self.items.end.min(self.items.start + chunk * self.chunk);
        let items = item(chunks.start)..item(chunks.end);
        fault::catch(|| (self.code)(items, self.mode, self.output(chunks.start)))
    }

    /// A kernel's cost is unknown, so a job of few `calls` times its first chunk.
    fn run(&self, calls: usize) -> Result<()> {
        if calls >= CERTAINLY_LARGE {
            return self.share(0);
        }
        let start = Instant::now();
        self.run_chunks(0..1)?;
        if start.elapsed() * (self.chunks() as u32 - 1) >= WORTH_SHARING {
            return self.share(1);
        }
        if self.stride == 0 {
            return self.run_chunks(1..self.chunks());
        }
        (1..self.chunks()).try_for_each(|chunk| self.run_chunks(chunk..chunk + 1))
    }

    /// Threads take the chunks from `first` on, one at a time.
    fn share(&self, first: usize) -> Result<()> {
        let (next, failure) = (AtomicUsize::new(first), OnceLock::new());
        let work = || {
            while let chunk = next.fetch_add(1, Ordering::Relaxed)
                && chunk < self.chunks()
                && failure.get().is_none()
            {
                if let Err(error) = self.run_chunks(chunk..chunk + 1) {
                    _ = failure.set(error);
                }
            }
        };
        crate::team::work_together(
            rayon::current_num_threads().min(self.chunks() - first),
            &work,
        );
        failure.into_inner().map_or(Ok(()), Err)
    }

    /// Joins the chunks' results as neighbours, level by level.
    fn join_into(&self, result: *mut u8, join: Join<'_>) {
        for gap in (0..self.chunks().next_power_of_two().ilog2()).map(|level| 1 << level) {
            for left in (0..self.chunks() - gap).step_by(2 * gap) {
                join(self.output(left), self.output(left + gap));
            }
        }
        // SAFETY: the first partial result is now the whole, and `result` has room for one.
        unsafe { result.copy_from_nonoverlapping(self.output(0), self.stride) };
    }
}
