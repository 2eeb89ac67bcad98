//! Starting and ending MPI, and which threads may call it.
//!
//! MPI must be finalised by the thread that initialised it, which it calls its *main* thread. The
//! first thread to name an `mpi:` backend may end long before the process, so skel starts a thread
//! to do both.

use std::ffi::c_int;
use std::sync::{Barrier, OnceLock, mpsc};
use std::{mem, thread};

use mpi::{Threading, environment, ffi};
use skel_runtime::{Error, ErrorKind, Result};

use crate::World;

/// The exiting thread meets MPI's main thread here, before and after that finalises.
static EXIT: Barrier = Barrier::new(2);

/// The threads that may call MPI, one at a time.
#[derive(Clone, Copy)]
pub(super) struct Callers {
    provided: Threading,
    is_started_by_skel: bool,
}

fn unavailable(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unavailable, message)
}

impl Callers {
    /// An error unless this thread may call MPI.
    pub(super) fn check(self) -> Result<()> {
        if self.provided >= Threading::Serialized || is_main_thread() {
            return Ok(());
        }
        let remedy = match self.is_started_by_skel {
            true => {
                "start MPI in the program, and make all calls of an mpi: backend on that thread"
            }
            false => "make all calls of an mpi: backend there, or ask for MPI_THREAD_SERIALIZED",
        };
        let level = format!("{:?}", self.provided).to_uppercase();
        Err(unavailable(format!(
            "MPI provides only MPI_THREAD_{level}, so only the thread that started it may call it: {remedy}"
        )))
    }
}

fn is_main_thread() -> bool {
    let mut is_main: c_int = 0;
    // SAFETY: MPI is initialised, and any thread may ask this at any level.
    unsafe { ffi::MPI_Is_thread_main(&raw mut is_main) };
    is_main != 0
}

/// Starts MPI, unless the program has.
pub(super) fn initialise() -> Result<Callers> {
    static CALLERS: OnceLock<Result<Callers>> = OnceLock::new();
    if environment::is_finalized() {
        return Err(unavailable(
            "MPI has been finalised, and cannot start again",
        ));
    }
    let start = || {
        let is_started_by_skel = !environment::is_initialized() && start_main_thread()?;
        Ok(Callers {
            provided: environment::threading_support(),
            is_started_by_skel,
        })
    };
    CALLERS.get_or_init(start).clone()
}

/// Starts MPI's main thread, and says whether that thread initialised MPI.
fn start_main_thread() -> Result<bool> {
    let (sender, receiver) = mpsc::channel();
    let main = move || {
        let universe = mpi::initialize_with_threading(Threading::Serialized);
        let has_started = universe.map(mem::forget).is_some();
        _ = sender.send(has_started);
        if has_started {
            EXIT.wait();
            // SAFETY: this thread initialised MPI, and the last other one to use it is waiting.
            unsafe { ffi::MPI_Finalize() };
            EXIT.wait();
        }
    };
    let spawned = thread::Builder::new().name("skel mpi".into()).spawn(main);
    spawned.map_err(|error| unavailable(format!("MPI's thread could not start: {error}")))?;
    let has_started = (receiver.recv()).map_err(|_| unavailable("MPI could not start"))?;
    if has_started {
        finalise_at_exit();
    }
    Ok(has_started)
}

extern "C" fn finalise() {
    if !environment::is_finalized() {
        World::leave();
        EXIT.wait();
        EXIT.wait();
    }
}

/// A rank that fails exits at once, which makes the launcher end the others.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn finalise_at_exit() {
    extern "C" fn handler(status: c_int, _: usize) {
        if status == 0 {
            finalise();
        }
    }
    // SAFETY: this is the signature of glibc's `on_exit`, whose second argument is only passed on.
    unsafe extern "C" {
        safe fn on_exit(handler: extern "C" fn(c_int, usize), argument: usize) -> c_int;
    }
    on_exit(handler, 0);
}

/// With no way to learn the status, a rank that fails ends the job when the others next meet.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn finalise_at_exit() {
    skel_runtime::files::at_exit(finalise);
}
