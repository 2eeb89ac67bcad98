//! The suite that runs on every backend. `SKEL_BACKEND` picks one, and each test
//! compares it bit for bit with plain Rust, so all backends agree with each other.

mod language;
mod support;
