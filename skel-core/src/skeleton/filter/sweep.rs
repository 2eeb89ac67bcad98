//! A filter as one pass over memory, for the CPU backends.
//!
//! Threads take batches in order, and move the items that stay together in a buffer in their own
//! cache. A batch's place is known once all before it are done. No thread waits for that: it leaves
//! its buffer to the thread that finds the place.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use skel_kernel::{Element, Kernel, storage};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, Op};
use skel_runtime::plan::{Action, Executor, Mode, Pass};
use skel_runtime::storage::{Extent, Storage, prefer_huge_pages};

use super::compact::keep;
use super::{WORD, mark};
use crate::chain::{Reader, Source, TypedOperands};

/// A batch repays its turn at the lock, and stays in the cache.
const BATCH_BYTES: usize = 256 << 10;

/// The items that are marked and then moved, while they are in the nearest cache.
const RUN: usize = 32 * WORD;

/// The batches that are done, and the output.
struct Queue<T> {
    output: AtomicPtr<T>,
    state: Mutex<State<T>>,
}

struct State<T> {
    /// How many batches have their places, and how many items those keep.
    placed: usize,
    len: usize,
    waiting: BTreeMap<usize, Vec<T>>,
    spare: Vec<Vec<T>>,
}

impl<T: Copy> Queue<T> {
    /// Takes a batch's items, and writes all whose places are now known. Gives a buffer back.
    ///
    /// # Safety
    /// The output has space for the items of all batches, and each comes once.
    unsafe fn hand_in(&self, batch: usize, items: Vec<T>) -> Vec<T> {
        let lock = || self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let mut state = lock();
        state.waiting.insert(batch, items);
        loop {
            let (next, start) = (state.placed, state.len);
            let Some(items) = state.waiting.remove(&next) else {
                return state.spare.pop().unwrap_or_default();
            };
            (state.placed, state.len) = (next + 1, start + items.len());
            drop(state);
            // SAFETY: these places are this batch's alone.
            unsafe {
                let to = self.output.load(Ordering::Relaxed).add(start);
                to.copy_from_nonoverlapping(items.as_ptr(), items.len());
            }
            state = lock();
            state.spare.push(items);
        }
    }
}

/// The items that stay. `None` if the backend is not the host's own, or if the host will not lend
/// addresses for all the items. Only those that are written take memory.
pub(super) fn filter<T: Element, S: Source<Item = T>, K: Kernel<T, Output = bool>>(
    source: &S,
    predicate: &K,
    backend: &dyn Executor,
) -> Result<Option<Storage>> {
    let len = source.extent().items();
    let Some(threads) = backend.resources().own_threads() else {
        return Ok(None);
    };
    let mut output = Vec::<T>::new();
    if output.try_reserve_exact(len).is_err() {
        return Ok(None);
    }
    prefer_huge_pages(output.as_mut_ptr(), len);
    let (first, kept) = (output.as_mut_ptr(), Cell::new(0));
    backend.execute(&|runner| {
        source.earlier(runner)?;
        let queue = Queue {
            output: AtomicPtr::new(first),
            state: Mutex::new(State {
                placed: 0,
                len: 0,
                waiting: BTreeMap::new(),
                spare: Vec::new(),
            }),
        };
        let next = AtomicUsize::new(0);
        let size = (BATCH_BYTES / size_of::<T>()).min(len / (16 * threads));
        let size = size.max(source.grain()).max(1).next_multiple_of(WORD);
        runner.run(&Pass {
            // Each item of the pass takes whichever batch is next.
            op: Op::on_host(Extent::column(len.div_ceil(size)), &|_, operands| {
                operands.input(source, Footprint::among(0..len));
                operands.named_kernel("keeps", predicate, &[T::KIND]);
            }),
            grain: 1,
            calls_per_item: size,
            // SAFETY: the executor has made the operands ready, and each batch is taken once.
            action: Action::Each(&|turns, mode| unsafe {
                Reader::with(source, mode, |reader| {
                    let mut buffer = Vec::new();
                    for _ in turns {
                        let batch = next.fetch_add(1, Ordering::Relaxed);
                        let items = batch * size..len.min((batch + 1) * size);
                        sift(reader, predicate, items, mode, &mut buffer);
                        buffer = queue.hand_in(batch, buffer);
                    }
                });
            }),
        })?;
        kept.set(
            queue
                .state
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner)
                .len,
        );
        Ok(())
    })?;
    let kept = kept.get();
    // SAFETY: all batches have been written, end to end.
    unsafe { output.set_len(kept) };
    output.shrink_to_fit();
    Ok(Some(storage::from_vec(output, Extent::column(kept))))
}

/// Makes `buffer` those of `items` that stay.
///
/// # Safety
/// The operands are current, and the CPU supports the mode.
unsafe fn sift<T: Element, S: Source<Item = T>, K: Kernel<T, Output = bool>>(
    reader: &mut Reader<'_, S>,
    predicate: &K,
    items: Range<usize>,
    mode: Mode,
    buffer: &mut Vec<T>,
) {
    let (mut masks, step) = ([0; RUN / WORD], RUN.min(Reader::<S>::CAPACITY));
    buffer.clear();
    buffer.reserve(items.len());
    for start in items.clone().step_by(step) {
        let len = step.min(items.end - start);
        // SAFETY: by the caller's promise. The run fits in the reader, and in the rest of the buffer.
        unsafe {
            let run = reader.run(start..start + len, items.end);
            let masks = &mut masks[..len.div_ceil(WORD)];
            mark::run(predicate, run, len, mode, masks.as_mut_ptr());
            let to = buffer.as_mut_ptr().add(buffer.len());
            buffer.set_len(buffer.len() + keep(masks, run, mode, to));
        }
    }
}
