//! Internal to skel-rs: the CUDA device.
