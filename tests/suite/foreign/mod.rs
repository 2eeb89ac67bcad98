//! Kernels that use other crates.
