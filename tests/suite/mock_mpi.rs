//! Which threads call MPI. `tests/mock-mpi` aborts at a call that the provided level forbids.
#![cfg(feature = "mpi")]

use std::process::Command;
use std::{env, thread};

use skel::ErrorKind::Unavailable;
use skel::prelude::*;
use skel_multi::mpi;

use crate::support::{assert_error, is_child};

/// Two ranks on this machine.
const FLAGS: &str = "--allow-run-as-root --oversubscribe --bind-to none --timeout 120 -n 2 \
    --mca pml ob1 --mca btl self,vader --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo \
    --mca mpi_yield_when_idle 1";

/// Runs the calling test again as a job. Gives whether that succeeded, and what it printed.
fn job(variables: &[(&str, &str)]) -> (bool, String) {
    let mock = env::var("SKEL_MOCK_MPI").expect("`use_mock_mpi` builds the mock");
    let output = Command::new("mpirun")
        .args(FLAGS.split_whitespace())
        .args(["-x", &format!("LD_PRELOAD={mock}")])
        .arg(env::current_exe().unwrap())
        .args(["--exact", "--ignored", "--nocapture", "--test-threads=2"])
        .arg(thread::current().name().unwrap())
        .env("SKEL_TEST_CHILD", "1")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(!printed.contains("may not call"), "{printed}");
    (output.status.success(), printed)
}

/// In the job's ranks, runs `check`. Outside it, expects them to pass and to finalise MPI.
fn on_ranks(variables: &[(&str, &str)], check: impl FnOnce()) {
    if is_child() {
        return check();
    }
    let (has_succeeded, printed) = job(variables);
    let finalised = printed.matches("mock MPI: finalised").count();
    assert!(has_succeeded && finalised == 2, "{printed}");
}

fn start() -> skel::Result<Backend> {
    "mpi:sequential".parse()
}

fn sum(backend: &Backend) -> u64 {
    backend.install(|| Vector::filled(10_000, 2).sum()).unwrap()
}

fn on_another_thread<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    thread::scope(|scope| scope.spawn(work).join().unwrap())
}

#[test]
#[ignore = "skipped: needs Open MPI and its mock"]
fn the_thread_that_initialised_finalises_though_the_first_caller_has_ended() {
    on_ranks(&[], || {
        let backend = on_another_thread(start).unwrap();
        assert_eq!(on_another_thread(|| sum(&backend)), 20_000);
    });
}

#[test]
#[ignore = "skipped: needs Open MPI and its mock"]
fn a_library_that_provides_too_little_is_an_error() {
    on_ranks(&[("SKEL_MOCK_MPI_LEVEL", "funneled")], || {
        let words = ["MPI_THREAD_FUNNELED", "start MPI in the program"];
        assert_error(start(), Unavailable, &words);
    });
}

#[test]
#[ignore = "skipped: needs Open MPI and its mock"]
fn a_program_s_own_low_level_allows_only_its_thread() {
    on_ranks(&[], || {
        let universe = mpi::initialize().unwrap();
        let words = ["MPI_THREAD_SINGLE", "ask for MPI_THREAD_SERIALIZED"];
        assert_error(on_another_thread(start), Unavailable, &words);
        let backend = start().unwrap();
        assert_eq!(sum(&backend), 20_000);
        assert_eq!(on_another_thread(|| backend.ranks()), 2);
        drop(universe);
        assert_error(start(), Unavailable, &["finalised"]);
    });
}

#[test]
#[ignore = "skipped: needs Open MPI and its mock"]
fn a_later_call_from_a_thread_that_may_not_call_ends_the_job() {
    if is_child() {
        let _universe = mpi::initialize_with_threading(mpi::Threading::Funneled);
        let backend = start().unwrap();
        on_another_thread(|| sum(&backend));
        return;
    }
    let (has_succeeded, printed) = job(&[]);
    let has_said_why = printed.contains("skel: MPI provides only MPI_THREAD_FUNNELED");
    assert!(!has_succeeded && has_said_why, "{printed}");
}

#[test]
#[cfg(feature = "opencl")]
#[ignore = "skipped: needs Open MPI, PoCL and their mocks"]
fn ranks_take_a_loose_device_only_by_its_number() {
    if is_child() {
        match "mpi:opencl".parse::<Backend>() {
            Ok(backend) => println!("[{}]", backend.description().contains("subnormals")),
            Err(error) => println!("{error}"),
        }
        let named: Backend = "mpi:opencl:0".parse().unwrap();
        return assert!(named.description().contains("subnormals"));
    }
    let mock = env::var("SKEL_MOCK_OPENCL").expect("`use_mock_opencl` builds the mock");
    for (devices, expected) in [
        ("gpu no-subnormals,gpu", "[false]"),
        ("gpu no-subnormals,gpu c-1.1", "as in mpi:opencl:0"),
    ] {
        let (has_succeeded, printed) = job(&[
            ("OPENCL_DYLIB_PATH", &mock),
            ("POCL_DEVICES", "pthread pthread"),
            ("SKEL_MOCK_DEVICES", devices),
        ]);
        let ranks = printed.matches(expected).count();
        assert!(has_succeeded && ranks == 2, "{printed}");
    }
}
