//! What a run prints.

use std::fmt::Display;
use std::time::{Duration, Instant};

use skel::Backend;

use crate::beamformer::{Bearing, Plan, Sources, Track, Transient, level};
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

    pub fn notes(&mut self, notes: &[String]) {
        self.head
            .extend(notes.iter().map(|note| line("note", note)));
    }

    pub fn channels(&mut self, faults: impl Iterator<Item = String>) {
        self.head.extend(faults.map(|fault| line("channel", fault)));
    }

    pub fn bearings(&mut self, plan: &Plan, sources: &Sources) {
        let Sources {
            tracks,
            transients,
            unlisted,
        } = sources;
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
        } else if tracks.iter().any(|track| track.line.is_some())
            || transients.iter().any(|t| t.bearing.line.is_some())
        {
            self.bearings += &line(
                "note",
                "where the channels that are left form a line, both bearings are given",
            );
        }
        if tracks.is_empty() && transients.is_empty() {
            self.bearings += &line("bearing", "none found");
        }
        let found = tracks
            .iter()
            .map(describe_track)
            .chain(transients.iter().map(describe_transient));
        self.bearings
            .extend(found.map(|source| line("bearing", source)));
        for (count, what) in [
            (unlisted.0, "shorter tracks"),
            (unlisted.1, "fainter transients"),
        ] {
            if count > 0 {
                self.bearings += &line("note", format_args!("{what} that are not listed: {count}"));
            }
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

fn describe_track(track: &Track) -> String {
    let both = |degrees| {
        sides(Bearing {
            degrees,
            line: track.line,
        })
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

fn describe_transient(transient: &Transient) -> String {
    let Transient {
        bearing,
        start,
        end,
        power,
        ..
    } = *transient;
    format!(
        "{}, {:5.1} dB: a transient from {start:.3} s to {end:.3} s",
        sides(bearing),
        level(power)
    )
}

fn sides(bearing: Bearing) -> String {
    let shown = |degrees: f64| format!("{:5.1}°", (10.0 * degrees).round() % 3600.0 / 10.0);
    match bearing.image() {
        Some(image) => format!("{} or {}", shown(bearing.degrees), shown(image)),
        None => shown(bearing.degrees),
    }
}

fn line(label: &str, text: impl Display) -> String {
    format!("{label:<10} {text}\n")
}
