//! Backends that are made of others. The whole suite runs on them too, by `SKEL_BACKEND`.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use skel::ErrorKind::{Fault, OutOfMemory, UnknownBackend};
use skel::prelude::*;
use skel_core::split::{Team, with_halo_depth};

use crate::dice::cases;
use crate::iterate::edge;
use crate::support::{
    assert_error, assert_same_bits, floats, is_small, on_cluster, on_device, splits,
};

/// The cluster under test, or a new team of the devices under test. A lone device is teamed with
/// the host. The shares of a team that other tests use could change at any time.
fn splitter() -> Option<Backend> {
    let current = Backend::current().unwrap();
    let names = match current.to_string() {
        _ if on_cluster() => return Some(current),
        name if on_device() => format!("sequential+{name}"),
        names => Some(names).filter(|_| splits())?,
    };
    let executor = |name: &str| name.parse::<Backend>().unwrap().executor();
    let team = Team::new(
        names.split('+').map(executor).collect(),
        executor("sequential"),
    );
    Some(Backend::from_executor("team", team.unwrap()))
}

/// The device under test, with the least budget. Tests take turns, as each needs all of that.
fn small_device() -> Option<(Backend, MutexGuard<'static, ()>)> {
    static TURN: Mutex<()> = Mutex::new(());
    let name = Backend::current().unwrap().to_string();
    let name = name.split('@').next().unwrap_or_default();
    let turn = || TURN.lock().unwrap_or_else(PoisonError::into_inner);
    (on_device() && !is_small()).then(|| (format!("{name}@1M").parse().unwrap(), turn()))
}

fn unsplit<R>(work: impl FnOnce() -> R) -> R {
    "sequential".parse::<Backend>().unwrap().install(work)
}

fn corners((down, across): (usize, usize)) -> impl Kernel<Window2<f32>, Output = f32> + Copy {
    let (down, across) = (down as isize, across as isize);
    kernel!(move |w: Window2<f32>| {
        0.3 * w[(-down, -across)] + 0.2 * w[(down, across)] + 0.4 * w[(0, 0)]
            - 0.1 * w[(down, -across)]
    })
}

/// Every skeleton that splits, with results that depend on the order of their sums.
fn everything(
    shape: (usize, usize),
    radius: (usize, usize),
    edges: (Edge<f32>, Edge<f32>),
) -> skel::Result<Vec<f32>> {
    let table = Vector::from(floats(7, 1));
    let ramp = generate(
        shape,
        kernel!(|row: usize, col: usize| (row * 3 + col) as f32 * 0.01),
    );
    let noise = Matrix::from_vec(shape, floats(shape.0 * shape.1, 2))?;
    let mut grid = ramp
        .zip(&noise)
        .map(kernel!(|a: f32, b: f32| a + b))
        .collect()?;
    grid.iterate(4, |grid| grid.stencil(radius, edges, corners(radius)))?;
    let look_up = kernel!(|x: f32, table: &[f32]| x + table[x.to_bits() as usize % 7]);
    let mut states = grid.map_array(&table, look_up).sum_rows().collect()?;
    let decay = kernel!(|x: &mut f32, item: usize, step: usize| {
        *x = 0.5 * *x + item as f32;
        *x - step as f32
    });
    let series = states.unfold(shape.1, decay).collect()?;
    let ordered = grid.reduce(0.5, kernel!(|a: f32, b: f32| a + b))?;
    let sums = [grid.sum()?, series.sum()?, ordered];
    Ok([
        grid.as_slice()?,
        states.as_slice()?,
        series.as_slice()?,
        &sums,
    ]
    .concat())
}

#[test]
fn any_split_gives_the_bits_of_the_whole() -> skel::Result<()> {
    let Some(backend) = splitter() else {
        return Ok(());
    };
    let large = if is_small() { (90, 97) } else { (301, 167) };
    let shapes = [(1, 9), (2, 5), (3, 1), (7, 4), (41, 3), (3, 4200), large];
    for (shape, mut dice) in shapes.into_iter().zip(cases(90, 56)) {
        let (radius, edges) = (
            (1 + dice.below(2), dice.below(3)),
            (Edge::Wrap, edge(&mut dice)),
        );
        let run = || everything(shape, radius, edges);
        assert_same_bits(
            &backend.install(run)?,
            &unsplit(run)?,
            (shape, radius, edges),
        );
    }
    Ok(())
}

#[test]
fn deep_halos_give_the_bits_of_single_steps() -> skel::Result<()> {
    let Some(backend) = splitter() else {
        return Ok(());
    };
    for (case, mut dice) in (0..).zip(cases(91, 60)) {
        let (shape, radius) = (
            (1 + dice.below(90), 1 + dice.below(20)),
            (dice.below(3), dice.below(3)),
        );
        let down = if case % 3 == 0 {
            Edge::Wrap
        } else {
            edge(&mut dice)
        };
        let (edges, depth, steps) = (
            (down, edge(&mut dice)),
            1 + dice.below(6),
            3 + dice.below(12),
        );
        let run = || {
            let mut grid = Matrix::from_vec(shape, floats(shape.0 * shape.1, case))?;
            grid.iterate(steps, |grid| grid.stencil(radius, edges, corners(radius)))?;
            grid.iterate(steps, |grid| {
                (grid.stencil(radius, edges, corners(radius))).stencil(
                    (1, 1),
                    edges,
                    corners((1, 1)),
                )
            })?;
            grid.into_vec()
        };
        let split = with_halo_depth(depth, || backend.install(run))?;
        assert_same_bits(&split, &unsplit(run)?, (shape, radius, edges, depth, steps));
    }
    Ok(())
}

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
fn only_halos_travel_and_deep_ones_less_often() -> skel::Result<()> {
    let Some(backend) =
        splitter().filter(|backend| !is_small() && (backend.ranks() > 1 || !on_cluster()))
    else {
        return Ok(());
    };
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
fn a_fault_in_one_strip_is_an_error_everywhere_until_it_is_overwritten() -> skel::Result<()> {
    let Some(backend) = splitter() else {
        return Ok(());
    };
    backend.install(|| {
        for bad in [0, 99] {
            let mut x = Vector::filled(100, 1_usize);
            let divide = generate(100, kernel!(|i: usize| 1000 / (i ^ bad)));
            assert_error(divide.sum(), Fault, &["division by zero"]);
            _ = divide.collect_into(&mut x);
            assert_error(x.as_slice(), Fault, &["division by zero"]);
            assert_error(skel::gather(&x), Fault, &["division by zero"]);
            let neighbours = kernel!(|w: Window1<usize>| w[-1] + w[1]);
            assert_error(
                x.stencil(1, Edge::Wrap, neighbours).sum(),
                Fault,
                &["division by zero"],
            );

            // The fault comes in step 6, between two exchanges.
            generate(100, kernel!(|i: usize| if i == bad { 5 } else { 50 }))
                .collect_into(&mut x)?;
            assert_eq!(x.sum()?, 4955);
            let count_down = kernel!(|w: Window1<usize>| w[0] - w[0] / w[0]);
            let steps = || x.iterate(12, |x| x.stencil(1, Edge::Clamp, count_down));
            _ = with_halo_depth(5, steps);
            assert_error(x.as_slice(), Fault, &["division by zero"]);
        }
        _ = backend.wait();
        Ok(())
    })
}

#[test]
fn a_spoiled_container_can_be_overwritten_by_a_pass_that_is_cut_otherwise() -> skel::Result<()> {
    let Some(backend) = splitter() else {
        return Ok(());
    };
    let add = kernel!(|a: usize, b: usize| a + b);
    let divide = |a: usize| generate((20, 3), kernel!(move |row: usize, _: usize| 20 / (row ^ a)));
    // A slide runs in one piece.
    let (ones, faulty) = (
        Matrix::filled((20, 3), 1),
        kernel!(|a: usize, b: usize| a / (b - 1)),
    );
    backend.install(|| {
        for bad in [0, 19] {
            let mut x = Matrix::filled((20, 3), 0);
            _ = divide(bad).collect_into(&mut x);
            assert_error(x.as_slice(), Fault, &["division by zero"]);
            ones.slide_cols(1, Edge::Wrap, add).collect_into(&mut x)?;
            assert_eq!(x.as_slice()?, [3; 60]);

            _ = ones.slide_cols(1, Edge::Wrap, faulty).collect_into(&mut x);
            assert_error(x.as_slice(), Fault, &["division by zero"]);
            divide(32).collect_into(&mut x)?;
            assert_eq!(x.as_slice()?, [0; 60]);
        }
        _ = backend.wait();
        Ok(())
    })
}

#[test]
fn strips_of_unequal_heights_share_the_budget() -> skel::Result<()> {
    let Some((backend, _turn)) = small_device() else {
        return Ok(());
    };
    let wide = Matrix::filled((12, 13_000), 1_u32);
    let next = backend.install(|| wide.map(kernel!(|x: u32| x + 1)).collect())?;
    assert!(next.as_slice()?.iter().all(|&x| x == 2));
    Ok(())
}

#[test]
fn gather_gives_the_items_to_the_first_rank_alone() -> skel::Result<()> {
    let (backend, x) = (
        Backend::current()?,
        generate(50, kernel!(|i: usize| i)).collect()?,
    );
    let expected = Vec::from_iter(0..50);
    assert_eq!(
        skel::gather(&x)?,
        (backend.rank() == 0).then_some(&expected[..])
    );
    assert_eq!((x.sum()?, x.as_slice()?), (1225, &expected[..]));
    let ranks = std::env::var("OMPI_COMM_WORLD_SIZE").map_or(1, |size| size.parse().unwrap());
    assert_eq!(backend.ranks(), ranks);
    Ok(())
}

#[test]
fn a_grid_four_times_the_budget_streams_through_the_device() -> skel::Result<()> {
    let Some((backend, _turn)) = small_device() else {
        return Ok(());
    };
    for down in [Edge::Mirror, Edge::Wrap] {
        let run = || everything((1031, 1024), (2, 1), (down, Edge::Wrap));
        let (streamed, report) = skel::profile(|| backend.install(run));
        assert_same_bits(&streamed?, &unsplit(run)?, down);
        assert!(report.bytes_to_device() > 6 * (4 << 20), "{report}");
    }
    Ok(())
}

#[test]
fn a_streamed_pass_reports_a_fault_and_a_table_that_cannot_fit() -> skel::Result<()> {
    let Some((backend, _turn)) = small_device() else {
        return Ok(());
    };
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

#[test]
fn names_that_make_no_sense_say_why() {
    for (name, why) in [
        ("rayon+", "the names are"),
        ("rayon@1G", "the names are"),
        ("auto+cuda", "the names are"),
        ("rayon+sequential", "one CPU backend"),
        ("cuda+cuda:0", "each device once"),
        ("cuda@100", "at least 1M"),
        ("opencl@2X", "the unit K, M, G or T"),
        ("mpi", "followed by one backend"),
        ("mpi:auto", "followed by one backend"),
        ("mpi:rayon+cuda", "followed by one backend"),
    ] {
        assert_error(
            name.parse::<Backend>(),
            UnknownBackend,
            &[&format!("`{name}`"), why],
        );
    }
    let names = Vec::from_iter(Backend::available().iter().map(Backend::to_string));
    assert!(
        !names
            .iter()
            .any(|name| name.contains(['+', '@']) || name.contains("mpi"))
    );
    for name in names.iter().filter(|name| name.contains(':')) {
        let spelled: Backend = format!(" Sequential + {name} @ 1.5 GiB").parse().unwrap();
        assert_eq!(spelled.to_string(), format!("sequential+{name}@1536M"));
    }
}

/// `scripts/test` runs it with each way to end, and expects the whole job to fail soon.
#[test]
#[ignore = "ends the job"]
fn the_last_rank_ends_early() -> skel::Result<()> {
    let (backend, start) = (Backend::current()?, Instant::now());
    let x = generate(100, kernel!(|i: usize| i)).collect()?;
    if backend.rank() + 1 == backend.ranks() {
        match std::env::var("SKEL_TEST_ENDING").unwrap().as_str() {
            "panic" => panic!("on purpose"),
            "kill" => std::process::abort(),
            "astray" => _ = x.as_slice()?,
            _ => return Ok(()),
        }
    }
    while start.elapsed() < Duration::from_secs(60) {
        assert_eq!(x.sum()?, 4950);
    }
    Ok(())
}
