//! Internal to skel-rs: the kernel macros.
