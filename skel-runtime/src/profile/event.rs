//! One thing that skel did.

use std::fmt;
use std::panic::Location;
use std::time::{Duration, Instant};

/// One launch, compilation or transfer in a [`Report`](super::Report).
#[derive(Clone, Debug)]
pub struct Event {
    pub(super) kind: EventKind,
    pub(super) location: &'static Location<'static>,
    pub(super) backend: &'static str,
    pub(super) bytes: u64,
    pub(super) track: Track,
    /// When the host began the work, or queued it.
    pub(super) start: Instant,
    pub(super) duration: Duration,
}

/// What an [`Event`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// A pass over data. A device may run it as several kernels.
    Launch,
    /// The compilation of a device program.
    Compile,
    /// A device program came from the disk cache, and needed no compilation.
    CacheHit,
    /// A copy from the host to a device.
    Upload,
    /// A copy from a device to the host.
    Download,
    /// Messages between ranks.
    Exchange,
}

/// Something that does one thing at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Track {
    Thread(usize),
    Device(&'static str),
}

impl Event {
    /// What happened.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// let (_, report) = skel::profile(|| Vector::filled(1000, 1).sum());
    /// assert!(report.events().iter().any(|it| it.kind() == skel::EventKind::Launch));
    /// ```
    pub fn kind(&self) -> EventKind {
        self.kind
    }

    /// The terminal call or the host read that caused it.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// let (_, report) = skel::profile(|| Vector::filled(1000, 1).sum());
    /// assert_eq!(report.events()[0].location().file(), file!());
    /// ```
    pub fn location(&self) -> &'static Location<'static> {
        self.location
    }

    /// The backend's name, such as `rayon` or `cuda:0`.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// let (_, report) = skel::profile(|| Vector::filled(1000, 1).sum());
    /// println!("on {}", report.events()[0].backend());
    /// ```
    pub fn backend(&self) -> &str {
        self.backend
    }

    /// The size of a copy or of a program's source. For a launch, the size of the
    /// items that it may read, plus that of those that it may write.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// let (_, report) = skel::profile(|| Vector::filled(1000, 1).sum());
    /// assert!(report.events().iter().any(|it| it.bytes() >= 4000));
    /// ```
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// How long it took. A device times its own launches and copies, so their time
    /// in its queue does not count.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// let (_, report) = skel::profile(|| Vector::filled(1000, 1).sum());
    /// let longest = report.events().iter().max_by_key(|it| it.duration());
    /// println!("{longest:?}");
    /// ```
    pub fn duration(&self) -> Duration {
        self.duration
    }
}

impl fmt::Display for EventKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Launch => "launch",
            Self::Compile => "compile",
            Self::CacheHit => "cache hit",
            Self::Upload => "upload",
            Self::Download => "download",
            Self::Exchange => "exchange",
        })
    }
}
