//! Lending work to the threads of a rayon pool.
//!
//! A rayon scope would wait until each of its jobs had been picked up, however busy the pool, and
//! would meanwhile run unrelated tasks under this thread's backend and profile. Here the caller
//! waits only for helpers that have begun.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

/// A helper's last chunk often ends sooner than a thread could sleep and wake.
const WORTH_SPINNING: Duration = Duration::from_micros(50);

type Work<'a> = &'a (dyn Fn() + Sync);

struct Workers {
    /// Helpers hold the read lock while they work. `None` turns latecomers away.
    work: RwLock<Option<Work<'static>>>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl Workers {
    fn help(&self) {
        if let Some(work) = &*self.work.read().unwrap_or_else(PoisonError::into_inner)
            && let Err(payload) = panic::catch_unwind(AssertUnwindSafe(work))
        {
            *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(payload);
        }
    }
}

/// Takes the work back from the helpers when it is dropped, also if the caller unwinds.
struct Loan(Arc<Workers>);

impl Drop for Loan {
    fn drop(&mut self) {
        let (work, start) = (&self.0.work, Instant::now());
        while start.elapsed() < WORTH_SPINNING {
            if let Ok(mut work) = work.try_write() {
                return *work = None;
            }
            std::hint::spin_loop();
        }
        *work.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

/// Runs `work` on this thread, and on up to `threads - 1` others that are free before it returns
/// here.
pub(crate) fn work_together(threads: usize, work: Work<'_>) {
    // SAFETY: the loan is dropped before this function returns, after which no thread can reach
    // `work`.
    let lent = unsafe { std::mem::transmute::<Work<'_>, Work<'static>>(work) };
    let workers = Arc::new(Workers {
        work: RwLock::new(Some(lent)),
        panic: Mutex::new(None),
    });
    let loan = Loan(workers.clone());
    for _ in 1..threads {
        let workers = workers.clone();
        rayon::spawn(move || workers.help());
    }
    work();
    drop(loan);
    if let Some(payload) = workers
        .panic
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .take()
    {
        panic::resume_unwind(payload);
    }
}
