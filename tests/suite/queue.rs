//! Calls that overlap with the device's work, and with each other.

use std::sync::{Barrier, Mutex};
use std::thread;

use skel::prelude::*;

use crate::support::{is_small, on_cluster};

#[test]
fn a_captured_slice_may_change_as_soon_as_its_call_returns() -> skel::Result<()> {
    // Together the tables go round the pinned memory three times.
    let rounds = if is_small() { 3 } else { 60 };
    let (mut table, mut total) = (vec![0_u32; 100_003], Vector::filled(2, 0));
    for round in 1..=rounds {
        (table[0], table[100_002]) = (round, 2 * round);
        let ends = generate(2, kernel!(|i: usize| table[i * 100_002]));
        total.update_with(ends, kernel!(|total: u32, end: u32| total + end))?;
    }
    let sum = rounds * (rounds + 1) / 2;
    assert_eq!(total.as_slice()?, [sum, 2 * sum]);
    Ok(())
}

mod device {
    use skel::prelude::*;

    #[test]
    #[ignore = "skipped: needs a device"]
    fn copies_larger_than_the_pinned_memory_arrive_whole() -> skel::Result<()> {
        for len in [131_071, 131_072, 262_144, 262_145, 1_400_003] {
            let mut x: Vector<u64> = (0..len).collect();
            // The kernel touches few items, but all between them travel.
            let step = (len - 1) as usize;
            x.slice_mut(..)
                .step_by(step)
                .update(kernel!(|x: u64| x + 7))?;
            let expected = (0..len).map(|i| if i % (len - 1) == 0 { i + 7 } else { i });
            let (items, report) = skel::profile(|| x.into_vec());
            assert!(items?.into_iter().eq(expected), "{len} items");
            assert_eq!(report.bytes_to_host(), 8 * len);
        }
        Ok(())
    }
}

mod one_process {
    use super::*;

    #[test]
    #[ignore = "skipped: needs a backend that is no cluster"]
    fn eight_threads_share_a_backend_and_its_containers() -> skel::Result<()> {
        assert!(!on_cluster());
        let (len, rounds) = if is_small() { (50, 3) } else { (3000, 25) };
        let from_host: Vector<u64> = (0..len).collect();
        let from_device = from_host.map(kernel!(|x: u64| 2 * x)).collect()?;
        let (total, barrier) = (Mutex::new(Vector::filled(len as usize, 0)), Barrier::new(8));
        let add = kernel!(|a: u64, b: u64| a + b);
        let work = |thread: u64| -> skel::Result<()> {
            barrier.wait();
            for round in 0..rounds {
                let own = vec![thread * 1000 + round];
                let mix = kernel!(|a: u64, b: u64| a + b + own[0]);
                let mixed = from_host.zip(&from_device).map(mix).collect()?;
                total.lock().unwrap().update_with(&mixed, add)?;
                assert_eq!(mixed.sum()?, 3 * len * (len - 1) / 2 + len * own[0]);
                assert_eq!((mixed[7], from_device[9]), (21 + own[0], 18));
            }
            Ok(())
        };
        thread::scope(|scope| {
            let threads: Vec<_> = (0..8).map(|i| scope.spawn(move || work(i))).collect();
            threads
                .into_iter()
                .try_for_each(|thread| thread.join().unwrap())
        })?;
        let offsets = 28_000 * rounds + 8 * rounds * (rounds - 1) / 2;
        let expected: Vec<u64> = (0..len).map(|i| 8 * rounds * 3 * i + offsets).collect();
        assert_eq!(total.into_inner().unwrap().into_vec()?, expected);
        Ok(())
    }
}
