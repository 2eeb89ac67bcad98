//! Rayon pools whose threads all have one backend.

use std::ptr;
use std::sync::{Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};
use skel_runtime::scoped::Scoped;

use super::registry::Started;
use super::{Backend, INSTALLED, OF_POOL};

impl Backend {
    /// Runs `work` in a rayon pool whose threads all have this backend. So the backend holds in
    /// `par_iter`, `join`, `scope` and `spawn` within `work`, and for no task outside `work`.
    ///
    /// The pool has as many threads as the caller's, and is kept for later calls. As in rayon's own
    /// `install`, `work` itself runs on one of them: a [`profile`](crate::profile()) or a
    /// [`wait`](Self::wait) belongs inside `work`. Use this too, and not
    /// [`install`](Self::install), to give one rayon task another backend if that task waits for
    /// further tasks, as its thread runs other tasks meanwhile.
    ///
    /// ```
    /// use rayon::prelude::*;
    /// use skel::prelude::*;
    ///
    /// let sequential: Backend = "sequential".parse()?;
    /// let sums: skel::Result<Vec<usize>> = sequential.par_install(|| {
    ///     let sum = |len| {
    ///         assert_eq!(Backend::current()?, sequential);
    ///         generate(len, kernel!(|i: usize| i)).sum()
    ///     };
    ///     (1..5_usize).into_par_iter().map(sum).collect()
    /// });
    /// assert_eq!(sums?, [0, 1, 3, 6]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    ///
    /// # Panics
    /// If the system cannot start the pool's threads.
    pub fn par_install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        // A thread of another pool runs that pool's tasks while it waits here, and one of this
        // pool runs `work`. Neither is meant for a backend that the caller has installed.
        let _hidden = Scoped::set(&INSTALLED, None);
        pool(self.0, rayon::current_num_threads()).install(work)
    }
}

fn pool(backend: &'static Started, threads: usize) -> &'static ThreadPool {
    static POOLS: Mutex<Vec<(&Started, &ThreadPool)>> = Mutex::new(Vec::new());
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    let known = (pools.iter())
        .find(|(owner, pool)| ptr::eq(*owner, backend) && pool.current_num_threads() == threads);
    if let Some((_, pool)) = known {
        return pool;
    }
    let pool = ThreadPoolBuilder::new()
        .num_threads(threads)
        .thread_name(move |index| format!("skel {} {index}", backend.name))
        .start_handler(move |_| OF_POOL.set(Some(backend)))
        .build();
    let pool = Box::leak(Box::new(pool.expect("a pool's threads could not start")));
    pools.push((backend, pool));
    pool
}
