//! The link between ranks, on MPI.

mod threads;

use std::ffi::c_int;
use std::io::{self, Write};
use std::mem::MaybeUninit;
use std::process;
use std::sync::OnceLock;

use mpi::collective::SystemOperation;
use mpi::ffi::{self, MPI_Request};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{AsRaw, Communicator, CommunicatorCollectives, Equivalence};
use skel_runtime::Result;
use threads::Callers;

use crate::{Link, Message, Transfer, World};

/// MPI counts bytes in 31 bits.
const LARGEST_MESSAGE: usize = 1 << 30;

struct Mpi {
    all: SimpleCommunicator,
    callers: Callers,
    /// The rank and the number of ranks are kept, as any thread may ask for them at any time.
    rank: usize,
    ranks: usize,
}

// SAFETY: a link is used by one thread at a time, and checks that MPI allows calls from it.
unsafe impl Send for Mpi {}
// SAFETY: as for `Send`.
unsafe impl Sync for Mpi {}

/// Starts MPI, unless the program has. Gives the world, and this rank's number on its machine.
pub fn start_mpi() -> Result<(&'static World, usize)> {
    static STARTED: OnceLock<(&World, usize)> = OnceLock::new();
    let callers = threads::initialise()?;
    callers.check()?;
    Ok(*STARTED.get_or_init(|| {
        // A communicator of its own keeps skel's messages apart from the program's.
        let all = SimpleCommunicator::world().duplicate();
        let local = all.split_shared(all.rank()).rank() as usize;
        let link = Mpi {
            rank: all.rank() as usize,
            ranks: all.size() as usize,
            all,
            callers,
        };
        (World::start(|| Box::new(link)), local)
    }))
}

impl Mpi {
    /// The other ranks cannot be told of an error without MPI, so a wrong thread ends the job.
    fn communicator(&self) -> &SimpleCommunicator {
        if let Err(error) = self.callers.check() {
            _ = writeln!(io::stderr(), "skel: {error}");
            process::exit(1);
        }
        &self.all
    }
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
        self.rank
    }

    fn ranks(&self) -> usize {
        self.ranks
    }

    fn greatest(&self, numbers: &mut [u64]) {
        let own = numbers.to_vec();
        self.communicator()
            .all_reduce_into(&own[..], numbers, SystemOperation::max());
    }

    /// Calls MPI directly: the `mpi` crate's calls take slices, which items with padding cannot be.
    unsafe fn start(&self, sends: &[Message], receives: &[Message]) -> Box<dyn Transfer> {
        let (byte, link, mut requests) = (
            u8::equivalent_datatype().as_raw(),
            self.communicator().as_raw(),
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
                // SAFETY: the caller answers for the bytes. MPI writes the request, or ends the
                // job.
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
        self.communicator().abort(1)
    }
}
