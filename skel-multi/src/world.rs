//! The processes that run one program together.

use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use skel_runtime::Result;
use skel_runtime::storage::Storage;

use super::link::Link;
use super::traffic::Traffic;
use super::turn::{Failure, Occasion, Turn};

pub struct World {
    link: Box<dyn Link>,
    /// The seconds of an exchange of few bytes. It is equal on all ranks.
    latency: f64,
    held_back: Mutex<Option<Failure>>,
}

static WORLD: OnceLock<World> = OnceLock::new();

impl World {
    /// Starts the process's world, unless it has one.
    pub fn start(link: impl FnOnce() -> Box<dyn Link>) -> &'static Self {
        WORLD.get_or_init(|| {
            Storage::gather_with(|storage| {
                let world = WORLD.get().expect("only a world spreads a storage");
                world.gather(storage, world.ranks())
            });
            let (link, held_back) = (link(), Mutex::default());
            let mut world = Self {
                link,
                latency: 0.0,
                held_back,
            };
            let mut least = f64::INFINITY;
            for _ in 0..8 {
                let start = Instant::now();
                _ = world.turn().agree(Occasion::Start, 0);
                least = least.min(start.elapsed().as_secs_f64());
            }
            // An exchange is an agreement and then a message.
            let latency = world
                .turn()
                .agree(Occasion::Start, (2.0 * least).to_bits())
                .1;
            world.latency = f64::from_bits(latency);
            world
        })
    }

    pub fn rank(&self) -> usize {
        self.link.rank()
    }

    pub fn ranks(&self) -> usize {
        self.link.ranks()
    }

    pub(super) fn latency(&self) -> f64 {
        self.latency
    }

    pub(super) fn turn(&self) -> Turn<'_> {
        Turn::take(&*self.link, &self.held_back)
    }

    /// Waits until all ranks are exiting, if the process has a world. If a rank is doing something
    /// else, this ends the job.
    pub fn leave() {
        if let Some(world) = WORLD.get() {
            _ = world.turn().agree(Occasion::Exit, 0);
        }
    }

    /// Gives an error on all ranks if `outcome` is an error on any.
    pub fn all<T>(&self, outcome: Result<T>) -> Result<T> {
        let mut turn = self.turn();
        turn.attempt(|| outcome.as_ref().map(drop).map_err(Clone::clone));
        turn.agree(Occasion::Start, 0).0.and(outcome)
    }

    /// Brings all items to the first rank, which then calls `read`. The others get `None`.
    /// All ranks call this.
    pub fn gather_on_first<T>(
        &self,
        storage: &Storage,
        read: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        self.gather(storage, 1)?;
        let (mut turn, mut items) = (self.turn(), None);
        // Only the first rank can know of a fault that has spoiled the container on all.
        if self.rank() == 0 {
            turn.attempt(|| read().map(|all| items = Some(all)));
        }
        turn.agree(Occasion::Exchange(0), 0).0.map(|()| items)
    }

    /// Sends each of the first `ranks` ranks the items that it lacks.
    pub(super) fn gather(&self, storage: &Storage, ranks: usize) -> Result<()> {
        let (mut turn, mut traffic) = (self.turn(), Traffic::new(self.ranks()));
        for rank in 0..ranks {
            traffic.need(rank, storage, storage.all());
        }
        // SAFETY: the storage is borrowed until the end, and nothing happens meanwhile.
        unsafe { traffic.exchange(&mut turn, |_, _| ()) }
    }
}
