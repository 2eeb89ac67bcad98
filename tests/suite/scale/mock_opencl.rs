//! PoCL with 1 GiB, of which one buffer may take a quarter.

use skel::prelude::*;

use crate::support::in_process_with;

#[test]
#[ignore = "skipped: needs PoCL"]
fn members_of_a_team_stream_strips_beyond_their_largest_buffer() {
    let variables = [
        ("POCL_MEMORY_LIMIT", "1"),
        ("POCL_DEVICES", "pthread pthread"),
        ("SKEL_BACKEND", "opencl:0+opencl:1"),
    ];
    in_process_with(&variables, || {
        let member: Backend = "opencl:0".parse().unwrap();
        let largest = member.executor().device().unwrap().info().largest_buffer;
        assert_eq!(largest, 256 << 20);
        let len = 2 * (largest as usize / 8 + 1000);
        let (x, report) = skel::profile(|| generate(len, kernel!(|i: usize| 3 * i)).collect());
        assert_eq!(report.bytes_to_host(), 8 * len as u64);
        let x = x.unwrap();
        assert!((0..len).rev().step_by(1009).all(|i| x[i] == 3 * i));
    });
}
