//! The history as text. `docs/history.md` describes the format.

use std::fmt::Write;
use std::hash::Hasher;

use fnv::FnvHasher;

use super::{History, MOST_SAMPLES, Point, Subject};
use crate::work::{Rates, Work};

const VERSION: u32 = 1;

const WORDS: [(&str, Subject); 5] = [
    ("upload", Subject::Upload),
    ("download", Subject::Download),
    ("compile", Subject::Compile),
    ("load", Subject::Load),
    ("open", Subject::Open),
];

fn checksum(text: &str) -> String {
    let mut hasher = FnvHasher::default();
    hasher.write(text.as_bytes());
    format!("{:08x}", hasher.finish() as u32)
}

pub(super) fn line(start: &str, numbers: impl IntoIterator<Item = f64>) -> String {
    let mut text = start.to_owned();
    for number in numbers {
        // Counts are exact, so that work stays in its octave. Times have digits to spare.
        _ = match number < 1.0 && number != 0.0 {
            true => write!(text, " {number:.4e}"),
            false => write!(text, " {number}"),
        };
    }
    format!("{text} {}\n", checksum(&text))
}

pub(super) fn write(history: &History) -> String {
    let mut text = line(&format!("skel history {VERSION}"), []);
    for (backend, (rates, stamp)) in &history.rates {
        text += &line(&format!("rates {backend:016x} {stamp}"), rates.numbers());
    }
    for (&(backend, subject, _), point) in &history.points {
        let subject = match subject {
            Subject::Chain(chain) => format!("{chain:016x}"),
            _ => String::from_iter(
                WORDS
                    .iter()
                    .filter(|word| word.1 == subject)
                    .map(|word| word.0),
            ),
        };
        let numbers = point
            .work
            .numbers()
            .into_iter()
            .chain(point.samples.iter().copied());
        text += &line(
            &format!("{subject} {backend:016x} {}", point.stamp),
            numbers,
        );
    }
    text
}

/// Reads all undamaged lines. Gives `None` if a later release wrote the text.
pub(super) fn read(text: &str) -> Option<History> {
    let mut history = History::default();
    for line in text.trim_start_matches('\u{feff}').lines() {
        let Some((line, sum)) = line.trim().rsplit_once(' ') else {
            continue;
        };
        match line.strip_prefix("skel history ") {
            _ if sum != checksum(line) => {}
            Some(version) if version != VERSION.to_string() => return None,
            Some(_) => {}
            None => _ = read_line(line, &mut history),
        }
    }
    Some(history)
}

fn read_line(line: &str, history: &mut History) -> Option<()> {
    let (mut words, hex) = (line.split(' '), |word| u64::from_str_radix(word, 16).ok());
    let (kind, backend, stamp) = (
        words.next()?,
        hex(words.next()?)?,
        words.next()?.parse().ok()?,
    );
    let number = |word: &str| {
        word.parse()
            .ok()
            .filter(|number| (0.0..1e100).contains(number))
    };
    let numbers: Vec<f64> = words.map(number).collect::<Option<_>>()?;
    let are_times = |times: &[f64]| times.iter().all(|&time| time > 1e-100);
    if kind == "rates" {
        let rates = Rates::from_numbers(numbers[..].try_into().ok()?);
        return are_times(&numbers).then(|| _ = history.rates.insert(backend, (rates, stamp)));
    }
    let word = WORDS.iter().find(|word| word.0 == kind);
    let subject = word.map(|word| word.1).or(hex(kind).map(Subject::Chain))?;
    let (work, samples) = numbers.split_first_chunk()?;
    let point = Point {
        work: Work::from_numbers(*work),
        samples: samples.into(),
        stamp,
    };
    ((1..=MOST_SAMPLES).contains(&samples.len()) && are_times(samples)).then(|| {
        _ = history
            .points
            .insert((backend, subject, point.work.octave()), point)
    })
}
