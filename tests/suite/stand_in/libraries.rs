//! The choice among several NVRTCs.

use std::{env, fs};

use skel::ErrorKind::Unavailable;
use skel::prelude::*;

use super::StandIn;
use crate::support::{assert_error, is_child};

const OLD_DRIVER: (&str, &str) = ("SKEL_STAND_IN_VERSION", "12040");
const OLD_DEVICE: (&str, &str) = ("SKEL_STAND_IN_ARCHITECTURE", "70");

/// Puts an NVRTC 12 on the path beside 13, and expects a program to be compiled by `release`.
fn compiles_with(release: &str, variables: &[(&str, &str)]) {
    let (folder, path) = (
        tempfile::tempdir().unwrap(),
        env::var("LD_LIBRARY_PATH").unwrap(),
    );
    if !is_child() {
        let mut files = env::split_paths(&path).map(|folder| folder.join("libnvrtc.so.13"));
        let stand_in = files.find(|file| file.exists()).unwrap();
        fs::copy(stand_in, folder.path().join("libnvrtc.so.12")).unwrap();
    }
    let path = format!("{}:{path}", folder.path().display());
    StandIn::run(&[variables, &[("LD_LIBRARY_PATH", &path)]].concat(), |_| {
        let device = Backend::current()?.executor().device().unwrap();
        let compiler = &device.info().compiler;
        assert!(compiler.starts_with(release), "{compiler}");
        assert_eq!(Vector::from(vec![3, 4]).sum()?, 7);
        Ok(())
    });
}

/// With NVRTC 13 alone.
fn advises_12(variable: (&str, &str), problem: &str) {
    StandIn::run(&[variable], |_| {
        let words = [
            "NVRTC 13.0",
            problem,
            "install the latest NVRTC 12",
            "-cu12",
        ];
        assert_error(Backend::current(), Unavailable, &words);
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn the_newest_nvrtc_that_suits_is_taken() {
    compiles_with("NVRTC 13.0", &[]);
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn an_old_driver_asks_for_nvrtc_12() {
    advises_12(OLD_DRIVER, "newer than the driver's CUDA 12.4");
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn an_old_driver_gets_nvrtc_12() {
    compiles_with("NVRTC 12.0", &[OLD_DRIVER]);
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn an_old_device_asks_for_nvrtc_12() {
    advises_12(OLD_DEVICE, "cannot compile for sm_70");
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn an_old_device_gets_nvrtc_12() {
    compiles_with("NVRTC 12.0", &[OLD_DEVICE]);
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_driver_before_12_is_refused() {
    StandIn::run(&[("SKEL_STAND_IN_VERSION", "11080")], |_| {
        assert_error(
            Backend::current(),
            Unavailable,
            &["only CUDA 11.8", "install"],
        );
        Ok(())
    });
}
