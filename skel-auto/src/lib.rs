//! Internal to skel-rs: the backend that chooses among the others. See `docs/auto.md`.
#![allow(missing_docs)]

// Generated code names `::skel`.
extern crate skel_kernel as skel;

mod backend;
mod calibrate;
mod candidate;
mod chooser;
mod effort;
mod features;
mod history;
mod measure;
mod model;
mod outlook;
mod reuse;
mod survey;
mod tune;
mod work;

pub use backend::{Auto, Named, Open, Settings};
pub use history::{History, HistoryFile};
pub use tune::while_tuning;
