//! What a profile records, and how it is written out.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use skel::EventKind::{self, CacheHit, Compile, Download, Launch, Upload};
use skel::Report;
use skel::prelude::*;
use tinyjson::JsonValue;

use crate::support::{in_child, is_child, is_mixed, on_device};

fn triple() -> impl Kernel<i32, Output = i32> {
    kernel!(|x: i32| 3 * x)
}

/// Gives the line of its terminal call. Its host read is on the next.
fn triple_and_read() -> u32 {
    let x = Vector::filled(1000, 1);
    let (y, line) = (x.map(triple()).collect().unwrap(), line!());
    assert_eq!(y[999], 3);
    line
}

/// The kind, line and bytes of each launch and copy.
fn summary(report: &Report) -> Vec<(EventKind, u32, u64)> {
    let backend = Backend::current().unwrap().to_string();
    let events = report.events().iter().inspect(|event| {
        assert_eq!(event.location().file(), file!());
        assert_eq!(event.backend(), backend);
    });
    events
        .filter(|event| ![Compile, CacheHit].contains(&event.kind()))
        .map(|event| (event.kind(), event.location().line(), event.bytes()))
        .collect()
}

fn text(value: &JsonValue) -> &str {
    value.get::<String>().unwrap()
}

fn number(value: &JsonValue) -> f64 {
    *value.get().unwrap()
}

fn nanos(microseconds: &JsonValue) -> u128 {
    (number(microseconds) * 1e3).round() as u128
}

/// The slices of a trace, which must not overlap on any track.
fn slices(path: &Path) -> Vec<JsonValue> {
    let trace: JsonValue = std::fs::read_to_string(path).unwrap().parse().unwrap();
    let mut slices = trace["traceEvents"].get::<Vec<_>>().unwrap().clone();
    slices.retain(|event| text(&event["ph"]) == "X");
    let mut ends = HashMap::new();
    for slice in &slices {
        let (track, start) = (number(&slice["tid"]) as u64, nanos(&slice["ts"]));
        let end = ends.insert(track, start + nanos(&slice["dur"]));
        assert!(end.unwrap_or(0) <= start, "{slice:?}");
    }
    slices
}

#[test]
fn profiles_nest_and_survive_a_panic_and_keep_to_their_thread() {
    let (inner, outer) = skel::profile(|| {
        let unwind = || std::panic::resume_unwind(Box::new(triple_and_read()));
        assert!(std::panic::catch_unwind(|| skel::profile::<()>(unwind)).is_err());
        std::thread::spawn(triple_and_read).join().unwrap();
        skel::profile(triple_and_read).1
    });
    assert_eq!((inner.launches(), outer.launches()), (1, 2));
}

#[test]
fn a_long_profile_keeps_its_totals_and_its_first_events() -> skel::Result<()> {
    let (empty, sequential) = (Vector::<i32>::default(), "sequential".parse::<Backend>()?);
    let calls = || (0..250_003).try_for_each(|_| empty.collect().map(drop));
    let (outcome, report) = skel::profile(|| sequential.install(calls));
    assert_eq!(
        (report.launches(), report.events().len()),
        (250_003, 250_000)
    );
    assert!(report.to_string().ends_with("250000 of 250003 events"));
    outcome
}

mod single {
    use super::*;

    #[test]
    #[ignore = "skipped: needs one CPU backend or one device"]
    fn events_have_the_line_and_the_bytes_of_their_call() {
        assert!(!is_mixed());
        let (line, report) = skel::profile(triple_and_read);
        let mut expected = vec![(Launch, line, 8000)];
        if on_device() {
            expected = vec![
                (Upload, line, 4000),
                expected[0],
                (Download, line + 1, 4000),
            ];
        }
        assert_eq!(summary(&report), expected);

        let time = |kinds: &[EventKind]| -> Duration {
            let events = report.events().iter();
            let events = events.filter(|event| kinds.contains(&event.kind()));
            events.map(|event| event.duration()).sum()
        };
        assert_eq!(report.kernel_time(), time(&[Launch]));
        assert_eq!(report.transfer_time(), time(&[Upload, Download]));
        assert_eq!(report.compile_time(), time(&[Compile, CacheHit]));
        assert!(!report.kernel_time().is_zero());
        assert!(on_device() || report.transfer_time().is_zero());
    }

    #[test]
    #[ignore = "skipped: needs one CPU backend or one device"]
    fn a_call_inside_another_has_its_own_line() {
        assert!(!is_mixed());
        let (mut x, first) = (Vector::filled(10, 1), line!());
        let is_done = |_: &Vector<i32>, new: &Vector<i32>| Ok(new.sum()? == 90);
        let (steps, report) = skel::profile(|| x.iterate_until(5, |x| x.map(triple()), is_done));
        assert_eq!(steps.unwrap(), Some(2));
        let launches = summary(&report).into_iter().filter(|row| row.0 == Launch);
        let lines: Vec<u32> = launches.map(|row| row.1 - first).collect();
        assert_eq!(lines, [2, 1, 2, 1]);
    }

    #[test]
    #[ignore = "skipped: needs one CPU backend or one device"]
    fn the_table_and_the_trace_show_every_event() {
        assert!(!is_mixed());
        let ([line, _], report) = skel::profile(|| [triple_and_read(), triple_and_read()]);
        let (table, place) = (report.to_string(), format!("{}:{line}:", file!()));
        let row = table.lines().find(|row| row.contains("launch")).unwrap();
        let cells: Vec<&str> = row.split_whitespace().collect();
        assert!(cells[0].starts_with(&place), "{table}");
        assert_eq!(cells[3..5], ["2", "16000"], "{table}");

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("trace.json");
        report.save_trace(&path).unwrap();
        let slices = slices(&path);
        assert_eq!(slices.len(), report.events().len());
        for (slice, event) in slices.iter().zip(report.events()) {
            assert_eq!(
                text(&slice["name"]),
                format!("{} {}", event.kind(), event.location())
            );
            assert_eq!(number(&slice["args"]["bytes"]) as u64, event.bytes());
            assert_eq!(nanos(&slice["dur"]), event.duration().as_nanos());
        }
        assert!(report.save_trace(folder.path()).is_err());
    }

    #[test]
    #[ignore = "skipped: needs one CPU backend or one device"]
    fn the_variable_profiles_every_thread_of_an_unchanged_program() {
        assert!(!is_mixed());
        if is_child() {
            std::thread::spawn(triple_and_read).join().unwrap();
            // Nothing reads this, so it may still be queued when the process ends.
            return drop(Vector::filled(1000, 1).map(triple()).collect().unwrap());
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("trace.json");
        let printed = in_child(&[("SKEL_PROFILE", path.to_str().unwrap())]);
        assert_eq!(printed.matches(" launch ").count(), 2, "{printed}");
        let mut launches = slices(&path);
        launches.retain(|slice| text(&slice["cat"]) == "launch" && nanos(&slice["dur"]) > 0);
        assert_eq!(launches.len(), 2);

        let printed = in_child(&[("SKEL_PROFILE", folder.path().to_str().unwrap())]);
        assert!(
            printed.contains("SKEL_PROFILE: could not write"),
            "{printed}"
        );
        assert_eq!(printed.matches(" launch ").count(), 2, "{printed}");
    }
}
