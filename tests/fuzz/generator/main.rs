//! Writes random well-typed kernels, each beside the same closure as plain Rust.
//!
//! The kernels have the seeds from `SKEL_FUZZ_SEED` on, and there are
//! `SKEL_FUZZ_COUNT` of them. A kernel depends on nothing but its own seed.
//! So it is with the `SKEL_FUZZ_NESTS` nests of loops.

mod case;
mod chains;
mod closures;
mod control;
mod dice;
mod expression;
mod generic;
mod namesakes;
mod nests;
mod options;
mod place;
mod statement;
mod std_methods;
mod types;
mod writer;

use std::path::Path;
use std::{env, fs};

/// How many kernels make one test, and one device program.
const GROUP: usize = 10;

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).map_or(default, |text| {
        text.parse()
            .unwrap_or_else(|_| panic!("{name} must be a number"))
    })
}

fn main() {
    println!("cargo::rerun-if-changed=generator");
    let first = setting("SKEL_FUZZ_SEED", 0);
    let seeds: Vec<u64> = (first..first + setting("SKEL_FUZZ_COUNT", 100)).collect();
    let source: String = seeds.chunks(GROUP).map(case::group).collect();
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("kernels.rs"), source).expect("OUT_DIR is writable");
    let nests = nests::source(first..first + setting("SKEL_FUZZ_NESTS", 20));
    fs::write(Path::new(&folder).join("nests.rs"), nests).expect("OUT_DIR is writable");
}
