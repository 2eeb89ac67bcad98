//! What schedules ask of the driver: how many programs, launches and graphs.

use skel::prelude::*;

use super::{BROKEN, StandIn};
use crate::folds::addition;
use crate::support::{assert_error, assert_same_bits, floats};

/// With this lag a tile looks back over three warps of tiles.
#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn prefixes_that_are_held_back_change_no_bits() {
    StandIn::run(
        &[
            ("SKEL_STAND_IN_LAG", "70"),
            ("SKEL_STAND_IN_ORDER", "reverse"),
        ],
        |driver| {
            let x = Vector::from(floats(800_000, 95));
            let all = || -> skel::Result<_> {
                let doubles = x.map(kernel!(|x: f32| x as f64 / 3.0));
                Ok((
                    x.scan(0.5, addition()).collect_vec()?,
                    doubles
                        .scan_exclusive(0.5, kernel!(|a: f64, b: f64| a + b))
                        .collect_vec()?,
                    x.filter(kernel!(|x: f32| x > 0.0)).collect_vec()?,
                ))
            };
            let (expected, got) = ("sequential".parse::<Backend>()?.install(all)?, all()?);
            assert_same_bits(&got.0, &expected.0, "floats");
            assert!(got.1 == expected.1 && got.2 == expected.2);
            // Each clears its board, and then makes one pass.
            assert_eq!(driver.calls(c"launch"), 3 * 2);
            Ok(())
        },
    );
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_chain_gets_eight_programs_for_its_radii_and_then_one_for_all() {
    StandIn::run(&[], |driver| {
        let x = Matrix::filled((100, 100), 1_u8);
        for radius in (1..=12).chain(1..=12) {
            assert_eq!(
                x.stencil((0, radius), Edge::Wrap, kernel!(|w: Window2<u8>| w[(0, 1)]))
                    .collect()?,
                x
            );
        }
        assert_eq!(driver.calls(c"compile"), 9);
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn stencils_fuse_and_take_four_steps_a_launch() {
    StandIn::run(&[], |driver| {
        let mut x = Matrix::filled((100, 100), 1_u32);
        let next = kernel!(|w: Window2<u32>| w[(0, 1)] + w[(1, 0)]);
        let twice = x
            .stencil((1, 1), Edge::Clamp, next)
            .stencil((1, 1), Edge::Clamp, next);
        assert_eq!(twice.collect()?[(50, 50)], 4);
        assert_eq!(driver.calls(c"launch"), 1);
        x.iterate(20, |x| x.stencil((1, 1), Edge::Wrap, next))?;
        assert_eq!((x[(0, 99)], driver.calls(c"launch")), (1 << 20, 1 + 5));
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_long_iteration_is_a_graph_that_is_freed_even_if_it_fails() {
    StandIn::run(&[], |driver| {
        let (mut x, step) = (Vector::filled(50, 0_u32), kernel!(|x: u32| x + 1));
        x.iterate(1000, |x| x.map(step))?;
        assert_eq!(x.as_slice()?, [1000; 50]);
        assert_eq!(driver.calls(c"kernel"), 1000);
        assert!(driver.calls(c"launch") + driver.calls(c"graph") < 50);

        driver.fail(c"graph", 3, 1, BROKEN);
        assert_error(
            x.iterate(1000, |x| x.map(step)),
            skel::ErrorKind::Device,
            &["launch"],
        );
        assert_error(x.as_slice(), skel::ErrorKind::Device, &["launch"]);
        assert_eq!(driver.held(c"graph"), 0);
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_small_result_and_its_faults_arrive_through_pinned_memory() {
    StandIn::run(&[], |driver| {
        let (x, table) = (Vector::filled(50, 1_usize), vec![0, 2_u32]);
        assert_eq!(x.map(kernel!(|i: usize| table[i])).sum()?, 100);
        assert_eq!(
            (driver.calls(c"download"), driver.calls(c"pageable")),
            (2, 0)
        );
        Ok(())
    });
}
