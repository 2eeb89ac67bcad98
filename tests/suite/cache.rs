//! Device programs on disk: the cache, and the dump of their sources.

use std::fs;
use std::path::{Path, PathBuf};

use skel::prelude::*;
use tempfile::TempDir;

use crate::support::{in_child, is_child};

/// In the child, runs one program and prints how it came by it. Says whether there is more to do.
fn is_parent() -> bool {
    if is_child() {
        let squares = || generate(4, kernel!(|i: usize| i * i + 12345)).collect();
        let (squares, report) = skel::profile(squares);
        assert_eq!(
            squares.unwrap().as_slice().unwrap(),
            [12345, 12346, 12349, 12354]
        );
        println!("compiled {}.", report.compilations());
    }
    !is_child()
}

/// Whether a new process with these variables compiles its program.
fn compiles(variables: &[(&str, &str)]) -> bool {
    let printed = in_child(variables);
    assert_ne!(
        printed.contains("compiled 1."),
        printed.contains("compiled 0."),
        "{printed}"
    );
    printed.contains("compiled 1.")
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
}

/// A folder that nobody else can write to, whatever the umask.
fn private_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    #[cfg(unix)]
    set_mode(folder.path(), 0o700);
    folder
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).unwrap();
    files.map(|file| file.unwrap().path()).collect()
}

mod device {
    use super::*;

    #[test]
    #[ignore = "skipped: needs a device"]
    fn a_second_process_compiles_nothing_unless_the_entry_is_damaged() {
        if !is_parent() {
            return;
        }
        let folder = private_folder();
        let variables = [("SKEL_CACHE", folder.path().to_str().unwrap())];
        let name = std::thread::current().name().unwrap().to_owned();
        let racers = std::thread::scope(|scope| {
            let racer = || std::thread::Builder::new().name(name.clone());
            let racers = [(); 3].map(|()| racer().spawn_scoped(scope, || compiles(&variables)));
            racers.map(|racer| racer.unwrap().join().unwrap())
        });
        assert!(racers.contains(&true));
        assert!(!compiles(&variables));

        let [entry] = &files(folder.path())[..] else {
            panic!("one program makes one file")
        };
        let mut contents = fs::read(entry).unwrap();
        *contents.last_mut().unwrap() ^= 1;
        fs::write(entry, contents).unwrap();
        assert!(compiles(&variables));
        assert!(!compiles(&variables), "the entry is mended");
    }

    #[test]
    #[ignore = "skipped: needs a device"]
    #[cfg(target_os = "linux")]
    fn the_cache_is_in_the_home_folder_unless_that_is_unusable_or_it_is_off() {
        if !is_parent() {
            return;
        }
        let folder = private_folder();
        let (home, file) = (folder.path().join("home"), folder.path().join("file"));
        let compiles = |home: &Path, cache| {
            compiles(&[
                ("HOME", home.to_str().unwrap()),
                ("XDG_CACHE_HOME", ""),
                ("SKEL_CACHE", cache),
                // PoCL cannot start without a folder of its own.
                ("POCL_CACHE_DIR", folder.path().to_str().unwrap()),
            ])
        };
        assert!(compiles(&home, ""));
        assert_eq!(files(&home.join(".cache/skel/programs")).len(), 1);
        assert!(compiles(&home, "off"));
        // Not even root can make a folder inside a file.
        fs::write(&file, "").unwrap();
        assert!(compiles(&file, ""));
    }

    #[test]
    #[ignore = "skipped: needs a device"]
    #[cfg(unix)]
    fn a_folder_that_others_can_write_to_costs_a_compilation() {
        if !is_parent() {
            return;
        }
        let folder = private_folder();
        let variables = [("SKEL_CACHE", folder.path().to_str().unwrap())];
        assert!(compiles(&variables));
        set_mode(folder.path(), 0o777);
        assert!(compiles(&variables));
        set_mode(folder.path(), 0o755);
        assert!(!compiles(&variables));
    }

    #[test]
    #[ignore = "skipped: needs a device"]
    fn sources_are_dumped_where_the_variable_says() {
        if !is_parent() {
            return;
        }
        let folder = private_folder();
        let dump = folder.path().join("new/sources");
        in_child(&[("SKEL_DUMP", dump.to_str().unwrap())]);
        let [source] = &files(&dump)[..] else {
            panic!("one program makes one file")
        };
        let is_cuda = Backend::current().unwrap().to_string().starts_with("cuda");
        assert_eq!(
            source.extension().unwrap(),
            if is_cuda { "cu" } else { "cl" }
        );
        assert!(fs::read_to_string(source).unwrap().contains("12345"));

        let printed = in_child(&[("SKEL_DUMP", source.to_str().unwrap())]);
        assert!(printed.contains("SKEL_DUMP: could not write"), "{printed}");
    }
}
