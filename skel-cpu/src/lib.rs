//! Internal to skel-rs: the sequential and rayon backends.
