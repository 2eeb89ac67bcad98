//! Backends that are made of others. The whole suite runs on them too, by `SKEL_BACKEND`.

mod device;
mod mock_opencl;

use std::time::{Duration, Instant};

use skel::ErrorKind::{Fault, UnknownBackend};
use skel::prelude::*;
use skel_multi::{Team, with_halo_depth};

use crate::dice::cases;
use crate::iterate::edge;
use crate::support::{
    assert_error, assert_same_bits, floats, is_small, on_cluster, on_device, splits,
};

/// The cluster under test, or a new team of the devices under test. A lone device is teamed with
/// the host, and so is the host. The shares of a team that other tests use could change at any time.
fn splitter() -> Backend {
    let current = Backend::current().unwrap();
    let names = match current.to_string() {
        _ if on_cluster() => return current,
        name if on_device() => format!("sequential+{name}"),
        names if splits() => names,
        _ => "sequential+sequential".into(),
    };
    let executor = |name: &str| name.parse::<Backend>().unwrap().executor();
    let team = Team::new(
        names.split('+').map(executor).collect(),
        executor("sequential"),
    );
    Backend::from_executor("team", team.unwrap())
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
    let add = kernel!(|a: f32, b: f32| a + b);
    let table = grid
        .flip(0)
        .scan_rows(0.0, add)
        .scan_cols(0.0, add)
        .collect()?;
    Ok([
        table.as_slice()?,
        grid.as_slice()?,
        states.as_slice()?,
        series.as_slice()?,
        &sums,
    ]
    .concat())
}

#[test]
fn any_split_gives_the_bits_of_the_whole() -> skel::Result<()> {
    let backend = splitter();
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
    let backend = splitter();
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

#[test]
fn a_fault_in_one_strip_is_an_error_everywhere_until_it_is_overwritten() -> skel::Result<()> {
    let backend = splitter();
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
    let backend = splitter();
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
            "desync" => _ = x.as_slice()?,
            _ => return Ok(()),
        }
    }
    while start.elapsed() < Duration::from_secs(60) {
        assert_eq!(x.sum()?, 4950);
    }
    Ok(())
}
