//! Events in Chrome's JSON trace format.

use std::fmt::{self, Write as _};
use std::io::{self, Write};
use std::time::{Duration, Instant};

use super::Event;
use super::event::Track;

/// A device reports how long a command took. Its queue runs in order, so the command is
/// drawn from when it was queued or from the end of the one before, whichever is later.
pub(super) fn write(out: &mut dyn Write, events: &[Event]) -> io::Result<()> {
    let origin = events.iter().map(|event| event.start).min();
    let (origin, pid) = (origin.unwrap_or_else(Instant::now), std::process::id());
    write!(
        out,
        r#"{{"displayTimeUnit":"ns","traceEvents":[
{{"ph":"M","name":"process_name","pid":{pid},"args":{{"name":"skel"}}}}"#
    )?;
    // Each track, and when it is free again.
    let mut tracks: Vec<(Track, Duration)> = Vec::new();
    for event in events {
        let known = tracks.iter().position(|&(track, _)| track == event.track);
        let index = known.unwrap_or(tracks.len());
        let tid = index + 1;
        if known.is_none() {
            tracks.push((event.track, Duration::ZERO));
            let name = Text(match event.track {
                Track::Thread(number) => format!("thread {number}"),
                Track::Device(name) => name.to_owned(),
            });
            write!(
                out,
                r#",
{{"ph":"M","name":"thread_name","pid":{pid},"tid":{tid},"args":{{"name":{name}}}}}"#
            )?;
        }
        let start = (event.start - origin).max(tracks[index].1);
        tracks[index].1 = start + event.duration;
        let Event { kind, bytes, .. } = event;
        let name = Text(format!("{kind} {}", event.location));
        let backend = Text(event.backend.to_owned());
        let (ts, dur) = (Micros(start), Micros(event.duration));
        write!(
            out,
            r#",
{{"ph":"X","name":{name},"cat":"{kind}","pid":{pid},"tid":{tid},"ts":{ts},"dur":{dur},"args":{{"backend":{backend},"bytes":{bytes}}}}}"#
        )?;
    }
    writeln!(out, "\n]}}")
}

/// Exact to the nanosecond, so that neighbours never overlap by rounding.
struct Micros(Duration);

impl fmt::Display for Micros {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nanos = self.0.as_nanos();
        write!(f, "{}.{:03}", nanos / 1000, nanos % 1000)
    }
}

/// A JSON string.
struct Text(String);

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for character in self.0.chars() {
            match character {
                '"' | '\\' | ..' ' => write!(f, "\\u{:04x}", character as u32)?,
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_path_with_odd_characters_stays_one_string() {
        let text = super::Text("a\\b \"é\"\n".into());
        assert_eq!(text.to_string(), r#""a\u005cb \u0022é\u0022\u000a""#);
    }
}
