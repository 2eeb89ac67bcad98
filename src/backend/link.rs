//! The link between ranks, on MPI.

use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::sync::OnceLock;

use mpi::Threading;
use mpi::collective::SystemOperation;
use mpi::ffi::{self, MPI_Request};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{AsRaw, Communicator, CommunicatorCollectives, Equivalence};
use skel_core::split::{Link, Message, Transfer, World};

/// MPI counts bytes in 31 bits.
const LARGEST_MESSAGE: usize = 1 << 30;

struct Mpi(SimpleCommunicator);

// SAFETY: MPI is initialised for calls from any thread, one at a time, and a link is used so.
unsafe impl Send for Mpi {}
// SAFETY: as for `Send`.
unsafe impl Sync for Mpi {}

/// Starts MPI, unless the program has. Gives the world, and this rank's number on its machine.
pub(super) fn start() -> (&'static World, usize) {
    static STARTED: OnceLock<(&World, usize)> = OnceLock::new();
    *STARTED.get_or_init(|| {
        if let Some((universe, _)) = mpi::initialize_with_threading(Threading::Serialized) {
            std::mem::forget(universe);
            finalise_at_exit();
        }
        // A communicator of its own keeps skel's messages apart from the program's.
        let all = SimpleCommunicator::world().duplicate();
        let local = all.split_shared(all.rank()).rank() as usize;
        (World::start(|| Box::new(Mpi(all))), local)
    })
}

extern "C" fn finalise() {
    World::leave();
    // SAFETY: MPI is initialised, and this is its last use.
    unsafe { ffi::MPI_Finalize() };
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
    skel_core::files::at_exit(finalise);
}

struct Requests(Vec<MPI_Request>);

impl Transfer for Requests {
    fn poll(&mut self) {
        let (count, mut done) = (self.0.len() as c_int, 0);
        // SAFETY: the requests are this transfer's.
        unsafe {
            ffi::MPI_Testall(
                count,
                self.0.as_mut_ptr(),
                &raw mut done,
                ffi::RSMPI_STATUSES_IGNORE,
            )
        };
    }

    fn wait(mut self: Box<Self>) {
        // SAFETY: the requests are this transfer's.
        unsafe {
            ffi::MPI_Waitall(
                self.0.len() as c_int,
                self.0.as_mut_ptr(),
                ffi::RSMPI_STATUSES_IGNORE,
            )
        };
    }
}

impl Link for Mpi {
    fn rank(&self) -> usize {
        self.0.rank() as usize
    }

    fn ranks(&self) -> usize {
        self.0.size() as usize
    }

    fn greatest(&self, numbers: &mut [u64]) {
        let own = numbers.to_vec();
        self.0
            .all_reduce_into(&own[..], numbers, SystemOperation::max());
    }

    /// The crate's own calls take slices, which items with padding cannot be.
    unsafe fn start(&self, sends: &[Message], receives: &[Message]) -> Box<dyn Transfer> {
        let (byte, link, mut requests) = (
            u8::equivalent_datatype().as_raw(),
            self.0.as_raw(),
            Vec::new(),
        );
        let all = receives
            .iter()
            .map(|it| (it, false))
            .chain(sends.iter().map(|it| (it, true)));
        for (&Message { peer, start, bytes }, is_sent) in all {
            for offset in (0..bytes).step_by(LARGEST_MESSAGE) {
                let (count, peer) = (LARGEST_MESSAGE.min(bytes - offset) as c_int, peer as c_int);
                let mut request = MaybeUninit::uninit();
                // SAFETY: the caller vouches for the bytes. MPI writes the request, or ends the job.
                requests.push(unsafe {
                    let (start, to) = (start.add(offset).cast(), request.as_mut_ptr());
                    match is_sent {
                        true => ffi::MPI_Isend(start, count, byte, peer, 0, link, to),
                        false => ffi::MPI_Irecv(start, count, byte, peer, 0, link, to),
                    };
                    request.assume_init()
                });
            }
        }
        Box::new(Requests(requests))
    }

    fn abort(&self) -> ! {
        self.0.abort(1)
    }
}
