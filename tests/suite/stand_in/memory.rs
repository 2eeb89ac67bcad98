//! A device whose memory is small, or is taken by other processes.

use skel::prelude::*;

use super::StandIn;
use crate::support::{assert_same_bits, floats};

/// The table of faults that each queue has.
const TABLE: usize = 96 << 10;

/// Changes items in place by a table, and sums them. Gives the bytes that went to the device.
fn work(len: usize) -> skel::Result<u64> {
    let (start, table) = (floats(len, 3), Vector::from(floats(5000, 4)));
    let step = kernel!(|x: f32| x + table[x.to_bits() as usize % 5000]);
    let mut x = Vector::from(start.clone());
    let (sum, report) = skel::profile(|| x.update(step).and_then(|()| x.sum()));
    let expected = Vec::from_iter(start.iter().map(|x| x + table[x.to_bits() as usize % 5000]));
    assert_same_bits(x.as_slice()?, &expected, len);
    let sequential: Backend = "sequential".parse()?;
    let expected = sequential.install(|| Vector::from(expected).sum())?;
    assert_same_bits(&[sum?], &[expected], len);
    Ok(report.bytes_to_device())
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_device_that_fills_up_streams_and_recovers() {
    StandIn::run(&[("SKEL_STAND_IN_MEMORY", "2000000")], |_| {
        let x = Vector::filled(100_000, 7);
        let copy = || x.map(kernel!(|x: i32| x + 1)).collect();
        let mut copies = vec![copy()?, copy()?, copy()?];
        let (streamed, report) = skel::profile(copy);
        assert_eq!((report.bytes_to_host(), streamed?[0]), (400_000, 8));
        assert_eq!((x[99_999], copies[0][99_999]), (7, 8));
        copies.clear();
        let (resident, report) = skel::profile(copy);
        assert_eq!((report.bytes_to_host(), resident?[0]), (0, 8));
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_pass_of_any_size_streams_through_what_other_processes_leave() {
    StandIn::run(&[], |driver| {
        Backend::current()?;
        // There is room for no more queues, then for one, and then for all three.
        driver.squeeze(0, TABLE);
        assert_eq!((work(3)?, work(100_000)?), (0, 0));
        for (queues, spare) in [(2, 60_000), (4, 45_000), (4, 300_000)] {
            driver.squeeze(0, queues * TABLE + spare);
            for len in [100_000, 300_007] {
                assert!(
                    work(len)? >= 2 * 4 * len as u64,
                    "{spare} bytes, {len} items"
                );
            }
        }
        driver.squeeze(0, 0);
        assert_eq!((work(3)?, work(100_000)?), (0, 0));
        driver.squeeze(0, usize::MAX);
        assert_eq!(
            work(100_000)?,
            420_000,
            "the items stay on the device again"
        );
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn other_processes_may_take_memory_at_any_launch() {
    StandIn::run(&[("SKEL_BACKEND", "cuda@1M")], |driver| {
        work(250_000)?;
        let launches = driver.calls(c"launch");
        assert!(launches >= 16, "{launches}");
        for launch in 0..launches {
            driver.squeeze(launch, 4 * TABLE + [70_000, 0][launch as usize % 2]);
            work(250_000)?;
        }
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_member_of_a_team_streams_through_what_is_left() {
    let team = [
        ("SKEL_BACKEND", "cuda:0+cuda:1"),
        ("SKEL_STAND_IN_DEVICES", "2"),
    ];
    StandIn::run(&team, |driver| {
        Backend::current()?;
        driver.squeeze(0, 4 * TABLE + 200_000);
        assert!(work(300_007)? >= 4 * 300_007);
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn containers_beyond_the_largest_buffer_stream_alone_and_in_a_team() {
    StandIn::run(&[("SKEL_STAND_IN_LARGEST", "200000")], |_| {
        // Both of its passes bring all items, or about half of them.
        assert!(work(300_007)? >= 8 * 300_007);
        let team: Backend = "sequential+cuda".parse()?;
        assert!(team.install(|| work(300_007))? >= 4 * 290_000);
        Ok(())
    });
}
