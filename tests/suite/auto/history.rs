//! The history file, from one process to the next.

use std::path::Path;
use std::{fs, thread};

use skel::auto::Basis;
use skel::prelude::*;

use crate::support::{in_child, is_child};

const FILE: &str = "skel-history.txt";

/// Prints what the first of a few calls rested on.
fn child() {
    let x = Vector::filled(100, 123_456_789_u64);
    let secret = 987_654_321;
    let call = || x.map(kernel!(|x: u64| x ^ secret)).max();
    let (greatest, report) = skel::profile(call);
    assert_eq!(greatest.unwrap(), Some(123_456_789 ^ 987_654_321));
    let predictions = report.choices()[0].predictions();
    println!(
        "known: {}",
        predictions.iter().any(|it| it.basis() == Basis::History)
    );
    (0..10).for_each(|_| assert!(call().is_ok()));
}

/// Whether the child's kernel was in the history. It sees no devices, which are slow to calibrate.
fn run(variable: &str, value: &Path) -> bool {
    let printed = in_child(&[
        ("SKEL_BACKEND", "auto"),
        ("SKEL_HISTORY", ""),
        ("SKEL_STAND_IN_DEVICES", "0"),
        ("CUDA_VISIBLE_DEVICES", ""),
        ("OCL_ICD_VENDORS", "/nowhere/"),
        (variable, value.to_str().unwrap()),
    ]);
    printed.contains("known: true")
}

fn parent(check: impl FnOnce(&Path)) {
    if is_child() {
        child();
    } else {
        check(tempfile::tempdir().unwrap().path());
    }
}

#[test]
fn a_later_process_knows_the_kernel_and_does_not_calibrate_again() {
    parent(|folder| {
        let read = || fs::read_to_string(folder.join(FILE)).unwrap();
        let rates =
            |text: &str| String::from_iter(text.lines().filter(|line| line.starts_with("rates")));
        assert!(!run("SKEL_HISTORY", folder));
        let first = read();
        assert!(run("SKEL_HISTORY", folder));
        assert!(!rates(&first).is_empty() && rates(&first) == rates(&read()));
        assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
        for private in ["123456789", "987654321", "secret", ".rs"] {
            assert!(!first.contains(private), "{first}");
        }
    });
}

#[test]
#[cfg(target_os = "linux")]
fn it_lies_in_the_cache_folder_unless_it_is_off() {
    parent(|folder| {
        assert!(!run("XDG_CACHE_HOME", folder));
        assert!(folder.join("skel").join(FILE).exists());
        assert!(!run("SKEL_HISTORY", "OFF".as_ref()) && !Path::new("OFF").exists());
    });
}

#[test]
fn damage_a_folder_that_takes_no_files_and_a_crowd_break_no_run() {
    parent(|folder| {
        fs::write(folder.join(FILE), b"\xff\0 not a history").unwrap();
        let test = thread::current().name().unwrap().to_owned();
        thread::scope(|scope| {
            for _ in 0..3 {
                let named = thread::Builder::new().name(test.clone());
                named
                    .spawn_scoped(scope, || run("SKEL_HISTORY", folder))
                    .unwrap();
            }
        });
        assert!(run("SKEL_HISTORY", folder));
        assert!(!run(
            "SKEL_HISTORY",
            &folder.join(FILE).join("below a file")
        ));
    });
}
