//! A hydrophone array simulator built on skel.
