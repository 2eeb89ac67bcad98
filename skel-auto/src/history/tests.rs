use std::{fs, thread};

use super::file::{MOST_POINTS, NAME};
use super::*;

/// This file's checksums were computed by other code. Every later release must read all of it.
const VERSION_1: &str = include_str!("version-1.txt");

fn add(history: &mut History, chain: u64, bytes: f64, seconds: f64) {
    history.add(
        (7, Subject::Chain(chain)),
        Work::copy(bytes),
        seconds,
        |work| work.bytes,
    );
}

fn of_chain(chain: u64) -> History {
    let mut history = History::default();
    add(&mut history, chain, 100.0, 0.5);
    history
}

#[test]
fn version_1_opens_whole() {
    let history = format::read(VERSION_1).unwrap();
    let rates = Rates {
        launch: 1.5e-5,
        single: 2e-11,
        double: 4e-11,
        serial: 1e-9,
        byte: 5e-11,
    };
    assert_eq!(history.rates(0xab), Some(rates));
    let seconds = |subject| Vec::from_iter(history.points(0xab, subject).map(Point::seconds));
    assert_eq!(seconds(Subject::Upload), [2e-4]);
    assert_eq!(seconds(Subject::Download), [3e-4]);
    assert_eq!(seconds(Subject::Compile), [1.25]);
    assert_eq!(seconds(Subject::Load), [4e-3]);
    assert_eq!(seconds(Subject::Chain(0xc0ffee)), [2e-3, 0.2]);
    let work = history
        .points(0xab, Subject::Chain(0xc0ffee))
        .next()
        .unwrap()
        .work;
    let expected = Work {
        passes: 1.0,
        calls: 1000.0,
        single: 9000.5,
        double: 2000.0,
        branches: 500.0,
        reads: 3000.0,
        writes: 1001.0,
        bytes: 8000.0,
        serial: 15.5,
    };
    assert_eq!(work, expected);
    assert_eq!(format::read(&format::write(&history)), Some(history));
}

#[test]
fn the_time_to_open_the_devices_is_kept_and_is_no_device_s() {
    let mut history = format::read(VERSION_1).unwrap();
    assert_eq!(history.opening(), None);
    history.add_opening(0.25);
    let read = format::read(&format::write(&history)).unwrap();
    assert_eq!((read.opening(), read.devices()), (Some(0.25), vec![0xab]));
}

#[test]
fn an_editor_s_changes_do_no_harm() {
    let edited = format!("\u{feff}{}\n\n", VERSION_1.replace('\n', " \r\n"));
    assert_eq!(format::read(&edited), format::read(VERSION_1));
}

#[test]
fn damage_anywhere_costs_only_the_lines_that_it_touches() {
    let whole = format::read(VERSION_1).unwrap();
    let check = |text: &str, least: usize| {
        let read = format::read(text).unwrap();
        assert!(
            read.points
                .iter()
                .all(|(key, point)| whole.points[key] == *point),
            "{text}"
        );
        assert!(read.rates.is_empty() || read.rates == whole.rates, "{text}");
        assert!(read.points.len() + read.rates.len() >= least, "{text}");
    };
    for at in 0..VERSION_1.len() {
        let (before, after) = (&VERSION_1[..at], &VERSION_1[at + 1..]);
        check(before, before.matches('\n').count().saturating_sub(1));
        check(&format!("{before}2{after}"), whole.points.len() - 1);
    }
}

#[test]
fn numbers_that_no_measurement_gives_are_refused() {
    for bad in [f64::NAN, f64::INFINITY, -1.0, 0.0] {
        let text = format::line("rates ab 1", [1.0, 1.0, bad, 1.0, 1.0])
            + &format::line("upload ab 1", [1.0; 9].into_iter().chain([bad]))
            + &format::line("upload ab 1", [1.0; 9]);
        assert_eq!(format::read(&text), Some(History::default()));
    }
}

#[test]
fn a_point_is_the_median_of_its_last_five_samples_at_its_own_size() {
    let mut history = History::default();
    for seconds in [0.001, 0.001, 0.001, 0.002, 0.009, 0.003, 0.003] {
        add(&mut history, 1, 64.0, seconds);
    }
    add(&mut history, 1, 96.0, 0.006);
    let points = Vec::from_iter(history.points(7, Subject::Chain(1)));
    assert_eq!(points.len(), 1);
    assert_eq!(points[0].samples[..], [0.002, 0.009, 0.003, 0.003, 0.004]);
    assert_eq!(points[0].seconds(), 0.003);
}

#[test]
fn writers_at_the_same_time_lose_nothing_and_clear_a_killed_one_s_draft() {
    let folder = tempfile::tempdir().unwrap();
    let file = HistoryFile::inside(folder.path().into());
    fs::write(folder.path().join("skel-history.draft-1"), &VERSION_1[..50]).unwrap();
    fs::write(folder.path().join("notes.txt"), "a user's own").unwrap();
    thread::scope(|scope| {
        for chain in 0..8 {
            let file = &file;
            scope.spawn(move || file.add(&of_chain(chain)).unwrap());
        }
    });
    assert_eq!(file.read().unwrap().points.len(), 8);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

/// Drafts are not cleared where a folder cannot be locked, and anywhere a link may appear after
/// they are cleared.
#[test]
#[cfg(unix)]
fn a_draft_is_not_written_through_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let [notes, draft] = ["notes.txt", "draft"].map(|name| folder.path().join(name));
    fs::write(&notes, "a user's own").unwrap();
    std::os::unix::fs::symlink(&notes, &draft).unwrap();
    file::write_anew(&draft, "news").unwrap();
    assert_eq!(fs::read_to_string(notes).unwrap(), "a user's own");
    assert_eq!(fs::read_to_string(draft).unwrap(), "news");
}

#[test]
fn a_later_release_s_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (
        folder.path().join(NAME),
        format::line("skel history 2", []) + "news",
    );
    fs::write(&path, &text).unwrap();
    assert!(
        HistoryFile::inside(folder.path().into())
            .add(&of_chain(1))
            .is_err()
    );
    assert_eq!(fs::read_to_string(path).unwrap(), text);
}

#[test]
fn a_full_file_forgets_the_oldest_kernels_but_no_calibration() {
    let folder = tempfile::tempdir().unwrap();
    let file = HistoryFile::inside(folder.path().into());
    let mut history = format::read(VERSION_1).unwrap();
    (0..MOST_POINTS as u64).for_each(|chain| add(&mut history, chain, 100.0, 0.5));
    file.add(&history).unwrap();
    let kept = file.read().unwrap();
    assert_eq!(
        (kept.chains(7).count(), kept.chains(0xab).count()),
        (MOST_POINTS, 0)
    );
    assert!(kept.rates(0xab).is_some() && kept.points(0xab, Subject::Upload).count() == 1);
}
