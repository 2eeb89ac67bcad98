//! Halos and streaming, which need memory apart from the host's.

use skel::ErrorKind::{Fault, OutOfMemory};
use skel::prelude::*;
use skel_multi::with_halo_depth;

use super::{corners, everything, splitter, unsplit};
use crate::support::{assert_error, assert_same_bits, on_cluster, small_device};

/// How often rows travel in 24 more steps of a stencil, and their bytes.
fn halo_traffic(
    shape: (usize, usize),
    edge: Edge<f32>,
    depth: usize,
) -> skel::Result<(usize, u64)> {
    let mut grid = generate(shape, kernel!(|row: usize, _: usize| row as f32)).collect()?;
    let mut traffic = |steps| {
        let steps = || {
            grid.iterate(steps, |grid| {
                grid.stencil((1, 1), (edge, Edge::Clamp), corners((1, 1)))
            })
        };
        let (outcome, report) = skel::profile(|| with_halo_depth(depth, steps));
        let kind = if on_cluster() {
            skel::EventKind::Exchange
        } else {
            skel::EventKind::Upload
        };
        let copies = report.events().iter().filter(|event| event.kind() == kind);
        outcome.map(|()| {
            (
                copies.clone().count(),
                copies.map(skel::Event::bytes).sum::<u64>(),
            )
        })
    };
    traffic(26)?;
    let (short, long) = (traffic(26)?, traffic(50)?);
    Ok((long.0 - short.0, long.1 - short.1))
}

#[test]
#[ignore = "skipped: needs a device, a team of devices or several ranks"]
fn only_halos_travel_and_deep_ones_less_often() -> skel::Result<()> {
    let backend = splitter();
    // These grids are too small to be timed, so the strips stay as they are.
    backend.install(|| {
        for edge in [Edge::Clamp, Edge::Wrap] {
            let (count, bytes) = halo_traffic((640, 10), edge, 1)?;
            let rows = bytes / 24 / 40;
            assert!(
                (1..=4).contains(&rows) && bytes == rows * 24 * 40,
                "{bytes} bytes under {edge:?}"
            );
            assert_eq!(halo_traffic((1280, 10), edge, 1)?, (count, bytes));
            assert_eq!(halo_traffic((640, 20), edge, 1)?, (count, 2 * bytes));
            // A device gets a deep halo that wraps in two copies.
            let (deep, most) = (
                halo_traffic((640, 10), edge, 4)?,
                count / if edge == Edge::Wrap { 2 } else { 4 },
            );
            assert!(
                (1..=most).contains(&deep.0) && deep.1 == bytes,
                "{deep:?} under {edge:?}"
            );
        }
        Ok(())
    })
}

#[test]
#[ignore = "skipped: needs a device"]
fn strips_of_unequal_heights_share_the_budget() -> skel::Result<()> {
    let (backend, _turn) = small_device();
    let wide = Matrix::filled((12, 13_000), 1_u32);
    let next = backend.install(|| wide.map(kernel!(|x: u32| x + 1)).collect())?;
    assert!(next.as_slice()?.iter().all(|&x| x == 2));
    Ok(())
}

#[test]
#[ignore = "skipped: needs a device"]
fn a_grid_four_times_the_budget_streams_through_the_device() -> skel::Result<()> {
    let (backend, _turn) = small_device();
    for down in [Edge::Mirror, Edge::Wrap] {
        let run = || everything((1031, 1024), (2, 1), (down, Edge::Wrap));
        let (streamed, report) = skel::profile(|| backend.install(run));
        assert_same_bits(&streamed?, &unsplit(run)?, down);
        assert!(report.bytes_to_device() > 6 * (4 << 20), "{report}");
    }
    Ok(())
}

#[test]
#[ignore = "skipped: needs a device"]
fn two_parts_of_one_container_stream_as_a_chain() -> skel::Result<()> {
    let (backend, _turn) = small_device();
    let x = Vector::from(Vec::from_iter(0..1_u32 << 19));
    let (both, report) = skel::profile(|| backend.install(|| x.chain(x.rev()).collect_vec()));
    assert!(both?.into_iter().eq((0..1 << 19).chain((0..1 << 19).rev())));
    // Nothing was left to the host.
    assert_eq!(report.bytes_to_host(), 4 << 20, "{report}");
    Ok(())
}

#[test]
#[ignore = "skipped: needs a device"]
fn a_streamed_pass_reports_a_fault_and_a_table_that_cannot_fit() -> skel::Result<()> {
    let (backend, _turn) = small_device();
    backend.install(|| {
        let (table, mut x) = (
            Vector::filled(300_000, 1_u32),
            Vector::filled(1 << 20, 7_u32),
        );
        let too_large = x.update(kernel!(|x: u32| table[x as usize]));
        assert_error(
            too_large,
            OutOfMemory,
            &["tables", "1200000 bytes", "1048576"],
        );
        let team: Backend = format!("sequential+{backend}").parse()?;
        let too_large = team.install(|| x.update(kernel!(|x: u32| table[x as usize])));
        assert_error(too_large, OutOfMemory, &["tables"]);
        let table = Vector::filled(100_000, 2_u32);
        x.update(kernel!(|x: u32| x + table[x as usize]))?;
        assert_eq!(x.sum()?, 9 << 20);

        let divide = generate(1 << 20, kernel!(|i: usize| 7 / (i as u32 ^ 600_000)));
        assert_error(divide.collect_into(&mut x), Fault, &["division by zero"]);
        assert_error(x.as_slice(), Fault, &["division by zero"]);
        generate(1 << 20, kernel!(|_i: usize| 1)).collect_into(&mut x)?;
        assert_eq!(x.sum()?, 1 << 20);
        backend.wait()
    })
}
