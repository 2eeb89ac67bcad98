//! PoCL has far more local memory than OpenCL promises, so the mock tells what each launch takes.

use skel::prelude::*;

use super::Mock;

const PROMISED: u64 = 32 << 10;

/// The most that a launch of a scan, a reduction and a stencil takes, with items of `N` words.
fn most_for_items<const N: usize>(mock: &Mock) -> skel::Result<[u64; 3]> {
    let x = Matrix::filled((8, 8), [1_u32; N]);
    let add = kernel!(|mut a: [u32; N], b: [u32; N]| {
        a[0] += b[0];
        a
    });
    assert_eq!(x.reshape(64).scan([0; N], add).collect()?[63][0], 64);
    let scan = mock.take_local();
    assert_eq!(x.reduce_commutative([0; N], add)?[0], 64);
    let reduction = mock.take_local();
    let corner = kernel!(|w: Window2<[u32; N]>| w[(2, 2)][0]);
    assert_eq!(x.stencil((2, 2), Edge::Clamp, corner).collect()?[(7, 7)], 1);
    Ok([scan, reduction, mock.take_local()])
}

/// What a stencil takes whose input is a chain, and large enough to get tiles.
fn fused_stencil(mock: &Mock) -> skel::Result<u64> {
    let x = Matrix::filled((1024, 512), 1_u32);
    let corner = kernel!(|w: Window2<[u32; 4]>| w[(2, 2)][0]);
    let wide = x.map(kernel!(|x: u32| [x; 4]));
    let corners = wide.stencil((2, 2), Edge::Clamp, corner).collect()?;
    assert_eq!(corners[(7, 7)], 1);
    Ok(mock.take_local())
}

#[test]
#[ignore = "skipped: needs PoCL and the OpenCL mock"]
fn launches_keep_to_the_promised_local_memory() {
    Mock::run("opencl", |mock| {
        // Those of 64 and 256 bytes are the largest that a reduction and a scan keep there.
        let small = most_for_items::<4>(mock)?;
        let middling = most_for_items::<16>(mock)?;
        let large = most_for_items::<64>(mock)?;
        let largest = most_for_items::<4096>(mock)?;
        let counts =
            generate(9, kernel!(|i: usize| i)).histogram(100_000, kernel!(|i: usize| i))?;
        assert_eq!(counts.as_slice()?[8..10], [1, 0]);
        let histogram = mock.take_local();

        let users = [fused_stencil(mock)?, middling[1], large[0], histogram];
        assert!(users.iter().all(|&bytes| bytes > 8 << 10), "{users:?}");
        let all = [&small[..], &middling, &large, &largest, &users].concat();
        assert!(all.iter().all(|&bytes| bytes <= PROMISED), "{all:?}");
        Ok(())
    });
}
