//! The events of a profile, and their totals.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::panic::Location;
use std::path::Path;
use std::time::Duration;

use super::{Choice, Event, EventKind, Loop, LoopKey, trace};

/// Events beyond this many count only in the totals, so a long run takes bounded memory.
const MOST_EVENTS: usize = 250_000;

/// What the calls inside [`profile`](super::profile) did.
///
/// It prints as a table, with a row for each line of the program and kind of event.
#[derive(Clone, Debug, Default)]
pub struct Report {
    events: Vec<Event>,
    pub(super) rows: HashMap<Row, Total>,
    choices: Vec<Choice>,
    /// Where the choice for a location, a chain and a winner is among the `choices`.
    places: BTreeMap<(&'static Location<'static>, u64, &'static str), usize>,
    /// In the order of their keys.
    loops: Vec<Loop>,
}

pub(super) type Row = (&'static Location<'static>, EventKind, &'static str);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Total {
    pub(super) count: u64,
    pub(super) bytes: u64,
    pub(super) time: Duration,
}

impl Total {
    fn add(&mut self, other: Self) {
        self.count += other.count;
        self.bytes = self.bytes.saturating_add(other.bytes);
        self.time += other.time;
    }
}

impl Report {
    pub(super) fn add(&mut self, event: Event) {
        let row = (event.location, event.kind, event.backend);
        self.rows.entry(row).or_default().add(Total {
            count: 1,
            bytes: event.bytes,
            time: event.duration,
        });
        if self.events.len() < MOST_EVENTS {
            self.events.push(event);
        }
    }

    pub(super) fn note(&mut self, choice: &Choice) {
        let key = (choice.location, choice.chain, choice.backend);
        let place = *self.places.entry(key).or_insert(self.choices.len());
        match self.choices.get_mut(place) {
            Some(earlier) => *earlier = choice.clone(),
            None => self.choices.push(choice.clone()),
        }
    }

    pub(super) fn note_loop(&mut self, key: LoopKey) {
        match self.loops.binary_search_by_key(&key, |it| it.key) {
            Ok(place) => self.loops[place].runs += 1,
            Err(place) => self.loops.insert(place, Loop { key, runs: 1 }),
        }
    }

    fn total(&self, kind: EventKind) -> Total {
        let mut sum = Total::default();
        let rows = self.rows.iter().filter(|(row, _)| row.1 == kind);
        rows.for_each(|(_, &total)| sum.add(total));
        sum
    }

    /// The passes over data that ran. A fused chain is one, on every backend.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// let (_, report) = skel::profile(|| Vector::filled(1000, 1).sum());
    /// assert_eq!(report.launches(), 1);
    /// ```
    pub fn launches(&self) -> u64 {
        self.total(EventKind::Launch).count
    }

    /// The device programs that were compiled. Those from the disk cache do not count.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// let (_, report) = skel::profile(|| Vector::filled(1000, 1).sum());
    /// println!("{} programs compiled", report.compilations());
    /// ```
    pub fn compilations(&self) -> u64 {
        self.total(EventKind::Compile).count
    }

    /// The bytes of containers and captured slices that were copied to a device.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// let (_, report) = skel::profile(|| Vector::filled(1000, 1).sum());
    /// println!("{} bytes uploaded", report.bytes_to_device());
    /// ```
    pub fn bytes_to_device(&self) -> u64 {
        self.total(EventKind::Upload).bytes
    }

    /// The bytes of containers and of reductions' results that were copied from a device.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// let (_, report) = skel::profile(|| Vector::filled(1000, 1).sum());
    /// println!("{} bytes downloaded", report.bytes_to_host());
    /// ```
    pub fn bytes_to_host(&self) -> u64 {
        self.total(EventKind::Download).bytes
    }

    /// The bytes that this rank has sent to others.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// let (_, report) = skel::profile(|| Vector::filled(1000, 1).sum());
    /// println!("{} bytes sent", report.bytes_exchanged());
    /// ```
    pub fn bytes_exchanged(&self) -> u64 {
        self.total(EventKind::Exchange).bytes
    }

    /// The time of all launches, without the copies and compilations that they needed.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// let (_, report) = skel::profile(|| Vector::filled(1000, 1).sum());
    /// println!("{:?} in kernels", report.kernel_time());
    /// ```
    pub fn kernel_time(&self) -> Duration {
        self.total(EventKind::Launch).time
    }

    /// The time that devices spent on copies, in both directions.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// let (_, report) = skel::profile(|| Vector::filled(1000, 1).sum());
    /// println!("{:?} in copies", report.transfer_time());
    /// ```
    pub fn transfer_time(&self) -> Duration {
        self.total(EventKind::Upload).time + self.total(EventKind::Download).time
    }

    /// The time that it took to compile device programs, or to load them from the disk cache.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// let (_, report) = skel::profile(|| Vector::filled(1000, 1).sum());
    /// println!("{:?} in the compiler", report.compile_time());
    /// ```
    pub fn compile_time(&self) -> Duration {
        self.total(EventKind::Compile).time + self.total(EventKind::CacheHit).time
    }

    /// The first 250,000 events, in order. The totals and the table cover all.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// let (_, report) = skel::profile(|| Vector::filled(1000, 1).sum());
    /// for event in report.events() {
    ///     println!("{}: {:?}", event.kind(), event.duration());
    /// }
    /// ```
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Why the `auto` backend ran calls where it did. For each line of the program, there
    /// is the latest choice of each backend that has won there.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let auto: Backend = "auto".parse()?;
    /// let (_, report) = skel::profile(|| auto.install(|| Vector::filled(1000, 1).sum()));
    /// report.choices().iter().for_each(|choice| println!("{choice}"));
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    /// What became of the loops of functions with `#[skel::parallel]`, in the order of the source.
    /// A loop is there once for each outcome and reason that it had.
    ///
    /// ```
    /// # #[skel::parallel]
    /// # fn double(x: &mut [u32]) {
    /// #     for x in x.iter_mut() {
    /// #         *x *= 2;
    /// #     }
    /// # }
    /// let ((), report) = skel::profile(|| double(&mut [1, 2, 3]));
    /// report.loops().iter().for_each(|each| println!("{each}"));
    /// ```
    pub fn loops(&self) -> &[Loop] {
        &self.loops
    }

    /// Writes the [`events`](Self::events) in Chrome's JSON trace format, which Perfetto reads.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// let (_, report) = skel::profile(|| Vector::filled(1000, 1).sum());
    /// let path = std::env::temp_dir().join(format!("trace-{}.json", std::process::id()));
    /// report.save_trace(&path)?;
    /// # std::fs::remove_file(path)?;
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn save_trace(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let mut file = BufWriter::new(File::create(path)?);
        trace::write(&mut file, &self.events)?;
        file.flush()
    }
}
