//! Choosing backends, and sharing them between threads.

use std::thread;

use skel::prelude::*;

use crate::support::{assert_same_bits, floats, in_process_with, is_device, on_cluster, sizes};

fn names() -> Vec<String> {
    Backend::available()
        .iter()
        .map(Backend::to_string)
        .collect()
}

#[test]
fn the_expected_backends_are_there_and_parse() {
    let expected = std::env::var("SKEL_TEST_BACKENDS").unwrap_or("sequential".into());
    assert!(
        expected
            .split(',')
            .all(|name| names().iter().any(|present| present == name)),
        "{:?}",
        names()
    );
    for backend in Backend::available() {
        assert_eq!(backend.to_string().parse::<Backend>().unwrap(), backend);
        assert!(!backend.description().is_empty());
    }
}

#[test]
fn each_backend_describes_itself_or_says_why_it_cannot_start() {
    let variables = [("SKEL_BACKEND", ""), ("SKEL_STAND_IN_DEVICES", "0")];
    for backend in Backend::available() {
        assert_eq!(backend.device_memory().is_some(), is_device(&backend));
        let sum = backend.install(|| Vector::filled(3, 0.5_f64).sum());
        assert_eq!(sum.is_ok(), backend.has_f64(), "{backend}");
        if let Some(bytes) = backend.device_memory() {
            let description = backend.description();
            assert!(
                description.contains(&format!("; {} MiB; ", bytes >> 20)),
                "{description}"
            );
        }
    }
    in_process_with(&variables, || {
        let mut families = Vec::new();
        for (name, outcome) in Backend::survey() {
            let text = |outcome: skel::Result<Backend>| outcome.map_err(|error| error.to_string());
            assert_eq!(text(outcome), text(name.parse()));
            families.extend(name.split(':').next().map(String::from));
        }
        families.dedup();
        assert_eq!(families, ["sequential", "rayon", "opencl", "cuda"]);
    });
}

/// `mock_opencl` has the cases with OpenCL devices.
#[test]
fn the_default_is_the_most_capable_backend() {
    let variables = [("SKEL_BACKEND", ""), ("OCL_ICD_VENDORS", "/nowhere/")];
    in_process_with(&variables, || {
        let best = ["cuda:0", "rayon", "sequential"]
            .into_iter()
            .find(|name| name.parse::<Backend>().is_ok());
        assert_eq!(Some(&*Backend::current().unwrap().to_string()), best);
    });
}

#[test]
#[cfg(all(feature = "rayon", target_arch = "x86_64", not(skel_portable_lanes)))]
fn the_build_and_the_variable_choose_between_lanes_and_scalar_code() {
    use crate::support::{in_child, is_child};

    if is_child() {
        return println!("[{}", "rayon".parse::<Backend>().unwrap().description());
    }
    let scalar = "scalar code";
    let avx2 = match is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        true => "AVX2 lanes",
        false => scalar,
    };
    let widest = match is_x86_feature_detected!("avx512vl") {
        true => "AVX-512 lanes",
        false => avx2,
    };
    let default = if cfg!(debug_assertions) {
        scalar
    } else {
        widest
    };
    for (value, code) in [
        ("on", widest),
        ("avx2", avx2),
        ("off", scalar),
        ("", default),
        ("1", default),
    ] {
        let printed = in_child(&[("SKEL_BACKEND", "rayon"), ("SKEL_LANES", value)]);
        assert!(
            printed.contains(&format!("[{code} on ")),
            "{value}: {printed}"
        );
        assert_eq!(printed.contains("ignoring SKEL_LANES"), value == "1");
    }
}

#[test]
fn install_nests_and_stays_on_its_thread() -> skel::Result<()> {
    let (outer, sequential) = (Backend::current()?, "sequential".parse::<Backend>()?);
    let not_send = std::rc::Rc::new(outer.clone());
    sequential.install(|| {
        assert_eq!(not_send.install(Backend::current)?, outer);
        assert_eq!(Backend::current()?, sequential);
        thread::spawn(Backend::current)
            .join()
            .unwrap()
            .map(|other| assert_eq!(other, outer))
    })?;
    assert_eq!(Backend::current()?, outer);
    Ok(())
}

#[test]
fn all_backends_give_the_same_bits() -> skel::Result<()> {
    for len in sizes().into_iter().filter(|&len| len < 10_000) {
        let x = Vector::from(floats(len, 9));
        let run = || {
            let waves = x
                .map(kernel!(|x: f32| x.sin() * (-0.001 * x.abs()).exp()))
                .collect()?;
            Ok([waves.to_vec()?, vec![waves.sum()?]].concat())
        };
        let results = Backend::available()
            .iter()
            .map(|backend| backend.install(run))
            .collect::<skel::Result<Vec<_>>>()?;
        for (result, name) in results.iter().zip(names()) {
            assert_same_bits(result, &results[0], (len, name));
        }
    }
    Ok(())
}

#[test]
fn a_container_is_made_used_and_dropped_on_different_threads() -> skel::Result<()> {
    let made = thread::spawn(|| generate(100, kernel!(|i: usize| i as u32)).collect())
        .join()
        .unwrap()?;
    let used = thread::spawn(move || made.sum().map(|sum| (sum, made)))
        .join()
        .unwrap()?;
    assert_eq!(used.0, 4950);
    thread::spawn(move || drop(used)).join().unwrap();
    Backend::current()?.wait()
}

#[test]
fn a_call_finishes_while_the_pool_s_other_threads_are_blocked() {
    let len = if crate::support::is_small() {
        200
    } else {
        140_000
    };
    let (pool, barrier) = (
        rayon::ThreadPoolBuilder::new()
            .num_threads(2)
            .build()
            .unwrap(),
        std::sync::Barrier::new(2),
    );
    let launches = pool.broadcast(|thread| {
        let count = || {
            generate(len, kernel!(|_i: usize| 1))
                .sum()
                .map(|sum: usize| assert_eq!(sum, len))
        };
        let (result, report) = skel::profile(|| if thread.index() == 0 { count() } else { Ok(()) });
        barrier.wait();
        result.map(|()| report.launches()).unwrap()
    });
    assert_eq!(launches, [1, 0]);
}

mod one_process {
    use rayon::prelude::*;

    use super::*;

    #[test]
    #[ignore = "skipped: needs a backend that is no cluster"]
    fn eight_threads_race_to_the_first_use() {
        assert!(!on_cluster());
        in_process_with(&[], || {
            let (barrier, x) = (std::sync::Barrier::new(8), Vector::filled(500, 2));
            let race = || {
                barrier.wait();
                (names(), x.map(kernel!(|x: i32| x * x)).sum().unwrap())
            };
            let results = thread::scope(|scope| {
                [(); 8]
                    .map(|()| scope.spawn(race))
                    .map(|thread| thread.join().unwrap())
            });
            assert_eq!(results, [(); 8].map(|()| (names(), 2000)));
        });
    }

    #[test]
    #[ignore = "skipped: needs a backend that is no cluster"]
    fn rayon_tasks_share_a_container() -> skel::Result<()> {
        assert!(!on_cluster());
        let len = if crate::support::is_small() {
            200
        } else {
            140_000
        };
        let x = generate(len, kernel!(|i: usize| i as u64)).collect()?;
        let sums = (0..8)
            .into_par_iter()
            .map(|k| Ok(x.map(kernel!(|x: u64| k * x)).sum()? + x[1]));
        let triangle = (len * (len - 1) / 2) as u64;
        assert_eq!(
            sums.collect::<skel::Result<Vec<_>>>()?,
            (0..8).map(|k| k * triangle + 1).collect::<Vec<_>>()
        );
        Ok(())
    }
}
