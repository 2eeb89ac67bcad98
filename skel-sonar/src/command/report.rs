//! What a run prints.

use std::fmt::Display;
use std::time::{Duration, Instant};

use skel::Backend;

use crate::beamformer::{Line, Plan, Track, level};
use crate::error::Result;

/// Its sections may be filled in any order.
pub struct Report {
    subject: String,
    start: Instant,
    head: String,
    bearings: String,
    stages: Vec<(&'static str, Duration)>,
    files: String,
}

impl Report {
    /// Starts the clock. `kind` says what the file `subject` is.
    pub fn new(kind: &str, subject: String) -> Result<Self> {
        Ok(Self {
            start: Instant::now(),
            head: line(kind, &subject) + &line("backend", Backend::current()?),
            subject,
            bearings: String::new(),
            stages: Vec::new(),
            files: String::new(),
        })
    }

    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// A stage that the run did not need is left out.
    pub fn stage(&mut self, name: &'static str, time: Duration) {
        if !time.is_zero() {
            self.stages.push((name, time));
        }
    }

    pub fn wrote(&mut self, what: impl Display) {
        self.files += &line("wrote", what);
    }

    pub fn bearings(&mut self, plan: &Plan, tracks: &[Track]) {
        let (low, high) = plan.band();
        self.bearings = line("band", format_args!("{low:.0} to {high:.0} Hz"));
        if let Some(reason) = &plan.blindness {
            self.bearings += &line("bearing", format_args!("none found: {reason}"));
            return;
        }
        if let Some(array) = plan.line {
            let sides = match array.is_along_the_keel() {
                true => "port from starboard",
                false => "one of its sides from the other",
            };
            let note = format_args!("a line array cannot tell {sides}, so both bearings are given");
            self.bearings += &line("note", note);
        }
        if tracks.is_empty() {
            self.bearings += &line("bearing", "none found");
        }
        for track in tracks {
            self.bearings += &line("bearing", describe(track, plan.line));
        }
    }

    /// `duration` is that of the signals.
    pub fn finish(mut self, duration: f64) -> String {
        self.stage("total", self.start.elapsed());
        let stages = self.stages.iter().map(|(name, time)| {
            let (seconds, speed) = (time.as_secs_f64(), duration / time.as_secs_f64());
            line(
                name,
                format_args!("{seconds:7.3} s {speed:9.2} x real time"),
            )
        });
        self.head + &self.bearings + &stages.collect::<String>() + &self.files
    }
}

fn describe(track: &Track, array: Option<Line>) -> String {
    let degrees = |bearing: f64| format!("{:5.1}°", (10.0 * bearing).round() % 3600.0 / 10.0);
    let both = |bearing| match array {
        Some(array) => format!("{} or {}", degrees(bearing), degrees(array.mirror(bearing))),
        None => degrees(bearing),
    };
    format!(
        "{}, {:5.1} dB: from {} at {:.1} s to {} at {:.1} s",
        both(track.mean_bearing()),
        level(track.power()),
        both(track.first.bearing),
        track.first.time,
        both(track.last.bearing),
        track.last.time,
    )
}

fn line(label: &str, text: impl Display) -> String {
    format!("{label:<10} {text}\n")
}
