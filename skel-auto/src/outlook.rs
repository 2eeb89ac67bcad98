//! The work that a process has done, and what that is worth starting.
//!
//! What only informs a choice must be a small share of the work. What could take the work over,
//! as a device could, may cost as much as it would have saved.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How many times its cost the work must be, before anything is done that may gain nothing.
pub(crate) const PATIENCE: f64 = 10.0;

/// The assumed seconds to calibrate a device, which are mostly those of its compiler.
const CALIBRATING_A_DEVICE: f64 = 2.0;

/// How far `auto` has started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    /// It has read the history, and chooses among the host's backends.
    Hosts,
    /// It has opened the devices, and uses those that the history knows.
    Known,
    /// It has calibrated the other devices too.
    All,
}

/// A time that threads share. A race may lose an addition, which only delays a start.
#[derive(Default)]
pub(crate) struct Seconds(AtomicU64);

impl Seconds {
    pub(crate) fn get(&self) -> f64 {
        f64::from_bits(self.0.load(Relaxed))
    }

    pub(crate) fn set(&self, seconds: f64) {
        self.0.store(seconds.to_bits(), Relaxed);
    }

    pub(crate) fn add(&self, seconds: f64) {
        self.set(self.get() + seconds);
    }
}

/// What a call, or each of its steps, offers the devices that are not yet in use.
#[derive(Clone, Copy, Default)]
pub(crate) struct Prospect {
    /// Its predicted time without them.
    pub(crate) seconds: f64,
    /// The share of that which the best device in the history would save.
    pub(crate) gain: f64,
    /// The seconds to get a program onto that device.
    pub(crate) building: f64,
}

#[derive(Default)]
pub(crate) struct Outlook {
    /// The time that calls have taken.
    pub(crate) work: Seconds,
    /// The part of that which devices in the history would have saved.
    savings: Seconds,
}

impl Outlook {
    /// The stage that the work repays, once it includes these `steps`. To open the devices takes
    /// `opening` seconds.
    pub(crate) fn repays(&self, prospect: Prospect, steps: usize, opening: f64) -> Option<Stage> {
        let seconds = prospect.seconds * steps as f64;
        if self.work.get() + seconds >= CALIBRATING_A_DEVICE.max(PATIENCE * opening) {
            return Some(Stage::All);
        }
        let savings = self.savings.get() + prospect.gain * seconds;
        (prospect.gain > 0.0 && savings >= opening + prospect.building).then_some(Stage::Known)
    }

    /// Notes that a call has taken so many `seconds`.
    pub(crate) fn note(&self, prospect: Prospect, seconds: f64) {
        self.work.add(seconds);
        self.savings.add(prospect.gain * seconds);
    }
}
