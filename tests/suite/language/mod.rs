//! The kernel language.
