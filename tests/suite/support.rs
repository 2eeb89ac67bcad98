//! What the tests share.

use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use skel::prelude::*;
use skel::random::Rng;

/// Whether the device is a slow simulator, so that tests should keep to small sizes.
pub fn is_small() -> bool {
    std::env::var_os("SKEL_TEST_SMALL").is_some()
}

pub fn is_device(backend: &Backend) -> bool {
    backend.device_memory().is_some()
}

pub fn on_device() -> bool {
    is_device(&Backend::current().unwrap())
}

pub fn on_cpu() -> bool {
    ["sequential", "rayon"].contains(&&*Backend::current().unwrap().to_string())
}

/// Enough items for the schedules that fill a device, and for blocks that meet no edge.
pub fn large() -> usize {
    let backend = Backend::current().unwrap();
    let device = backend.executor().device();
    let filling = device.map_or(0, |device| 2048 * device.info().multiprocessors);
    filling.max(if is_small() { 4200 } else { 40_000 })
}

/// Its ranks must make the same calls in the same order, so tests keep to one thread and one process.
pub fn on_cluster() -> bool {
    std::env::var("SKEL_BACKEND").is_ok_and(|name| name.starts_with("mpi:"))
}

/// Whether the backend runs every pass in strips.
pub fn splits() -> bool {
    on_cluster() || Backend::current().unwrap().to_string().contains('+')
}

/// Whether the backend is made of others, so that a test cannot know where a pass runs.
pub fn is_mixed() -> bool {
    !on_cpu() && !on_device()
}

/// A device copies these bytes to itself and to the host, and a CPU backend none.
#[track_caller]
pub fn assert_copied(report: &skel::Report, bytes: (u64, u64)) {
    let copied = (report.bytes_to_device(), report.bytes_to_host());
    if !is_mixed() {
        assert_eq!(copied, if on_device() { bytes } else { (0, 0) });
    }
}

/// The device under test, with the least budget. Tests take turns, as each needs all of that.
pub fn small_device() -> (Backend, MutexGuard<'static, ()>) {
    static TURN: Mutex<()> = Mutex::new(());
    let name = Backend::current().unwrap().to_string();
    let name = name.split('@').next().unwrap_or_default();
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    (format!("{name}@1M").parse().unwrap(), turn)
}

/// Runs `work` on this thread's backend, in a rayon pool of its own.
pub fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let backend = Backend::current().unwrap();
    pool.unwrap().install(|| backend.install(work))
}

/// Sizes on both sides of a group of lanes, a device's block, a reduction's
/// accumulators, leaf and stages, and a thread's chunk; then a large prime.
pub fn sizes() -> Vec<usize> {
    let (boundaries, prime): (&[usize], _) = match is_small() {
        true => (&[1, 16, 64, 128, 256, 4096], 8209),
        false => (
            &[
                1, 16, 32, 64, 128, 256, 512, 1024, 4096, 8192, 12288, 65536, 131072,
            ],
            1_000_003,
        ),
    };
    boundaries
        .iter()
        .flat_map(|&size| [size - 1, size, size + 1])
        .chain([prime])
        .collect()
}

/// Floats of mixed signs and magnitudes, whose sum depends on its order.
pub fn floats(len: usize, seed: u64) -> Vec<f32> {
    let mut state = Rng::new(seed, 0).next_u32() | 1;
    let mut next = || {
        state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        (state as i32 >> 8) as f32 / (1 << (8 + state % 13)) as f32
    };
    (0..len).map(|_| next()).collect()
}

#[track_caller]
pub fn assert_same_bits(actual: &[f32], expected: &[f32], what: impl std::fmt::Debug) {
    assert_eq!(actual.len(), expected.len(), "lengths for {what:?}");
    if let Some(i) = (0..actual.len()).find(|&i| actual[i].to_bits() != expected[i].to_bits()) {
        panic!(
            "item {i} for {what:?} is {}, not {}",
            actual[i], expected[i]
        );
    }
}

#[track_caller]
pub fn assert_error<T>(result: skel::Result<T>, kind: skel::ErrorKind, words: &[&str]) {
    let Err(error) = result else {
        panic!("expected an error of kind {kind:?}")
    };
    assert_eq!(error.kind(), kind, "{error}");
    for word in words {
        assert!(
            error.to_string().contains(word),
            "`{word}` is not in: {error}"
        );
    }
}

const CHILD: &str = "SKEL_TEST_CHILD";

/// Whether this process was started by [`in_child`].
pub fn is_child() -> bool {
    std::env::var_os(CHILD).is_some()
}

/// Runs the calling test again in a process with these variables, and there runs `check`.
pub fn in_process_with(variables: &[(&str, &str)], check: impl FnOnce()) {
    if is_child() {
        check();
    } else {
        in_child(variables);
    }
}

/// Runs the calling test again in a process with these variables, and gives what it printed.
pub fn in_child(variables: &[(&str, &str)]) -> String {
    let thread = std::thread::current();
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args([
        "--exact",
        thread.name().unwrap(),
        "--include-ignored",
        "--nocapture",
        "--test-threads=2",
    ]);
    let output = child
        .env(CHILD, "1")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(
        printed.contains("ok. 1 passed") && !printed.contains("panicked"),
        "{printed}"
    );
    printed
}
