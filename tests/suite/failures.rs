//! Each failure is an error that names its cause, and loses nothing that it did not write.

use skel::ErrorKind::{Fault, OutOfMemory, Shape, Unavailable, UnknownBackend};
use skel::prelude::*;

use crate::support::{
    assert_error, in_process_with, is_mixed, is_small, on_cluster, on_cpu, on_device,
};

const LOOK_UP_LINE: u32 = line!() + 2;
fn look_up(table: &Vector<i32>) -> impl Kernel<usize, Output = i32> {
    kernel!(move |i: usize| table[i])
}

#[track_caller]
fn assert_bad_index<T>(result: skel::Result<T>) {
    assert_error(
        result,
        Fault,
        &[
            "index 3",
            "length 3",
            &format!("{}:{LOOK_UP_LINE}", file!()),
        ],
    );
}

#[test]
fn an_unknown_name_lists_the_known_ones() {
    for name in [
        "abacus",
        "",
        "rayon:1",
        "cuda:",
        "opencl:first",
        "opencl:-1",
    ] {
        assert_error(
            name.parse::<Backend>(),
            UnknownBackend,
            &[
                &format!("`{name}`"),
                "sequential, rayon, opencl[:N], cuda[:N] and auto",
            ],
        );
    }
}

#[test]
fn a_bad_variable_fails_the_call_and_does_not_fall_back() {
    in_process_with(&[("SKEL_BACKEND", "abacus")], || {
        let x = Vector::filled(3, 1);
        assert_error(x.sum(), UnknownBackend, &["SKEL_BACKEND", "abacus"]);
        assert_eq!(x.into_vec().unwrap(), [1; 3]);
    });
}

#[test]
fn a_missing_driver_says_what_to_install_or_enable() {
    // An empty list of vendors hides OpenCL, and an empty path the stand-in for CUDA.
    let hidden = [
        ("SKEL_BACKEND", ""),
        ("OCL_ICD_VENDORS", env!("CARGO_MANIFEST_DIR")),
        ("LD_LIBRARY_PATH", ""),
        ("CUDA_VISIBLE_DEVICES", ""),
    ];
    in_process_with(&hidden, || {
        for (name, enabled, driver) in [
            ("opencl", cfg!(feature = "opencl"), "OpenCL"),
            ("cuda", cfg!(feature = "cuda"), "CUDA"),
        ] {
            let advice = if enabled {
                [driver, "install"]
            } else {
                [name, "enable the Cargo feature"]
            };
            // Where a real device cannot be hidden, there is still none of this number.
            match name.parse::<Backend>() {
                Ok(_) => assert_error(
                    format!("{name}:99").parse::<Backend>(),
                    Unavailable,
                    &["99"],
                ),
                missing => assert_error(missing, Unavailable, &advice),
            }
        }
        assert_eq!(
            Vector::filled(3, 1).sum().unwrap(),
            3,
            "the default is a backend that starts"
        );
    });
}

#[test]
fn a_shape_mismatch_gives_both_shapes_and_writes_nothing() -> skel::Result<()> {
    let (wide, mut tall) = (Matrix::filled((2, 3), 1), Matrix::filled((3, 2), 2));
    assert_error(wide.zip(&tall).collect(), Shape, &["(2, 3)", "(3, 2)"]);
    assert_error(wide.collect_into(&mut tall), Shape, &["(2, 3)", "(3, 2)"]);
    assert_error(
        tall.update_with(&wide, kernel!(|a: i32, b: i32| a + b)),
        Shape,
        &["(2, 3)", "(3, 2)"],
    );
    assert_error(
        Matrix::from_vec((2, 3), vec![0; 5]),
        Shape,
        &["(2, 3)", "5"],
    );
    assert_error(
        generate((usize::MAX, 2), kernel!(|_r: usize, _c: usize| 0)).sum(),
        Shape,
        &["too many"],
    );
    assert_eq!(tall.as_slice()?, [2; 6]);
    Ok(())
}

#[test]
fn an_output_beyond_memory_is_an_error() -> skel::Result<()> {
    let mut states = Vector::from(vec![1, 2]);
    let step = kernel!(|n: &mut i32, _item: usize, _step: usize| *n);
    assert_error(
        states.unfold(1 << 52, step).collect(),
        OutOfMemory,
        &["out of memory", &(8_u64 << 52).to_string()],
    );
    assert_error(
        states.unfold(1 << 61, step).collect(),
        OutOfMemory,
        &["out of memory"],
    );
    assert_eq!(states.unfold(1, step).sum()?, 3);
    Ok(())
}

#[test]
fn a_bad_index_spoils_only_the_output_until_it_is_overwritten() -> skel::Result<()> {
    let table = Vector::from(vec![1, 2, 3]);
    let mut output = Vector::filled(4, 0);
    assert_bad_index(
        generate(4, look_up(&table))
            .collect_into(&mut output)
            .and_then(|()| output.to_vec()),
    );
    assert_bad_index(output.as_slice());
    assert_bad_index(output.as_mut_slice());
    assert_bad_index(output.sum());
    assert_bad_index(
        output
            .update(kernel!(|_x: i32| 0))
            .and_then(|()| output.to_vec()),
    );
    assert_eq!(table.as_slice()?, [1, 2, 3]);

    generate(4, kernel!(|i: usize| i as i32)).collect_into(&mut output)?;
    assert_eq!(output.as_slice()?, [0, 1, 2, 3]);
    Backend::current()?.wait()
}

#[test]
fn a_fault_reaches_whatever_is_computed_from_it() {
    let table = Vector::from(vec![1, 2, 3]);
    // This would never end on the unwritten item, if that were zero.
    let grow = kernel!(|mut x: i32| {
        while x < 100 {
            x *= 2;
        }
        x
    });
    let result = generate(4, look_up(&table)).collect().and_then(|bad| {
        let mut grown = bad.map(grow).collect()?;
        // More calls than a device has slots for faults.
        for _ in 0..if is_small() { 3 } else { 5000 } {
            grown.update(grow)?;
        }
        grown.into_vec()
    });
    assert_bad_index(result);
}

#[test]
fn a_fault_spoils_the_states_of_an_unfold() {
    let mut states = Vector::filled(40, [0, 1, 2]);
    let result = states
        .unfold(4, kernel!(|s: &mut [i32; 3], _item: usize, t: usize| s[t]))
        .sum();
    assert_error(result, Fault, &["index 3"]);
    assert_error(states.as_slice(), Fault, &["index 3"]);
}

#[test]
fn wait_reports_a_fault_once_and_only_to_its_thread() -> skel::Result<()> {
    let (backend, table) = (Backend::current()?, Vector::from(vec![1, 2, 3]));
    let launched = generate(4, look_up(&table)).collect().map(drop);
    assert!(launched.is_ok() == on_device() || is_mixed());
    std::thread::scope(|scope| scope.spawn(|| backend.wait()).join().unwrap())?;
    assert_bad_index(launched.and_then(|()| backend.wait()));
    backend.wait()
}

#[test]
fn a_fault_in_an_earlier_pass_spoils_the_output() {
    let (table, mut output) = (Vector::from(vec![1, 2, 3]), Vector::filled(4, 0));
    let centre = kernel!(|w: Window1<i32>| w[0]);
    let call = generate(4, look_up(&table))
        .stencil(0, Edge::Clamp, centre)
        .collect_into(&mut output);
    // A device knows of the fault by the second pass only if another thread has read from it.
    assert!(call.is_err() || !on_cpu());
    assert_bad_index(output.as_slice());
}

#[test]
fn a_fault_before_a_filter_spoils_the_output() {
    let table = Vector::from(vec![1, 2, 3]);
    let kept = || generate(4, look_up(&table)).filter(kernel!(|x: i32| x > 0));
    let (mut items, mut total) = (Vector::filled(4, 0), Vector::filled(1, 0));
    assert_bad_index(kept().collect_into(&mut items));
    assert_bad_index(items.as_slice());
    assert_bad_index(kept().rev().sum_into(&mut total));
    assert_bad_index(total.as_slice());
    let mut least = Vector::filled(1, 0);
    assert_bad_index(kept().min_into(&mut least));
    assert_bad_index(least.as_slice());

    // This needs no length, so it does not wait for a device.
    let mut fused = Vector::filled(1, 0);
    assert!(kept().sum_into(&mut fused).is_err() || !on_cpu());
    assert_bad_index(fused.as_slice());
}

#[test]
fn a_capture_that_changes_its_target_is_never_read_stale() {
    use std::sync::atomic::{AtomicUsize, Ordering};

    struct Alternating([Vector<i32>; 2], AtomicUsize);
    impl std::ops::Deref for Alternating {
        type Target = Vector<i32>;
        fn deref(&self) -> &Vector<i32> {
            &self.0[self.1.fetch_add(1, Ordering::Relaxed).min(1)]
        }
    }
    let mut spoilt = Vector::filled(4, 0);
    _ = generate(4, look_up(&Vector::filled(3, 1))).collect_into(&mut spoilt);
    let tables = Alternating([Vector::filled(4, 1), spoilt], AtomicUsize::new(0));
    assert_error(
        generate(4, kernel!(|i: usize| (*tables)[i])).sum(),
        Fault,
        &[],
    );
}

mod one_process {
    use super::*;

    #[test]
    #[ignore = "skipped: needs a backend that is no cluster"]
    fn a_fault_prints_nothing() {
        assert!(!on_cluster());
        in_process_with(&[], || {
            assert_bad_index(generate(4, look_up(&Vector::filled(3, 0))).sum())
        });
    }
}
