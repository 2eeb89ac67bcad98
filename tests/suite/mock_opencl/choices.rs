//! Which devices skel takes of its own accord.

use skel::ErrorKind;
use skel::prelude::*;

use super::on_mock;
use crate::support::{assert_error, is_child};

const HOST: &str = if cfg!(feature = "rayon") {
    "rayon"
} else {
    "sequential"
};

/// Runs the calling test again with these devices, and with no backend named.
fn with_devices(devices: &str) -> String {
    let drivers = Vec::from_iter(devices.split(',').map(|_| "pthread")).join(" ");
    on_mock(&[
        ("SKEL_MOCK_DEVICES", devices),
        ("POCL_DEVICES", &drivers),
        ("SKEL_BACKEND", ""),
    ])
}

#[test]
#[ignore = "skipped: needs PoCL and the OpenCL mock"]
fn the_default_is_a_gpu_that_runs_everything_with_the_same_bits_or_else_the_host() {
    if is_child() {
        return println!("[{}]", Backend::current().unwrap());
    }
    for (devices, expected) in [
        ("gpu", "opencl:0"),
        ("cpu,accelerator", "opencl:0"),
        ("gpu c-1.1,gpu no-fma,gpu", "opencl:2"),
        ("", HOST),
        ("cpu gpu accelerator", HOST),
        ("gpu c-1.1", HOST),
        ("gpu no-f64", HOST),
        ("accelerator embedded", HOST),
        ("gpu no-subnormals,cpu", HOST),
        ("gpu loose-division", HOST),
        ("gpu no-fma", HOST),
        ("gpu no-nearest", HOST),
        ("gpu no-infinities", HOST),
    ] {
        let printed = with_devices(devices);
        assert!(
            printed.contains(&format!("[{expected}]")),
            "{devices}: {printed}"
        );
    }
}

#[test]
#[ignore = "skipped: needs PoCL and the OpenCL mock"]
fn naming_a_device_without_opencl_c_1_2_is_an_error() {
    if !is_child() {
        return drop(with_devices("gpu c-1.1,cpu"));
    }
    for name in ["opencl", "opencl:0", "opencl:0+opencl:1"] {
        let words = ["has OpenCL C 1.1", "needs OpenCL C 1.2"];
        assert_error(name.parse::<Backend>(), ErrorKind::Unavailable, &words);
    }
    let names = Vec::from_iter(Backend::available().iter().map(Backend::to_string));
    assert!(
        names.ends_with(&[HOST.into(), "opencl:1".into()]),
        "{names:?}"
    );
}

#[test]
#[ignore = "skipped: needs PoCL and the OpenCL mock"]
fn a_loose_device_runs_only_when_it_is_named() -> skel::Result<()> {
    if !is_child() {
        with_devices("gpu no-subnormals");
        return Ok(());
    }
    let auto: Backend = "auto".parse()?;
    let (sum, report) = skel::profile(|| auto.install(|| Vector::filled(3, 2_u64).sum()));
    let (name, reason) = report.choices()[0].skipped().next().unwrap();
    assert_eq!((sum?, name), (6, "opencl:0"));
    assert!(reason.contains("flushes f32 subnormals"), "{reason}");
    assert!(!auto.description().contains("opencl"));

    let named: Backend = "opencl:0".parse()?;
    assert!(named.description().contains("flushes f32 subnormals"));
    assert_eq!(named.install(|| Vector::filled(3, 2_u64).sum())?, 6);
    Ok(())
}
