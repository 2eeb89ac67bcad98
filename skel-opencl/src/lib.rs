//! Internal to skel-rs: the OpenCL device.
