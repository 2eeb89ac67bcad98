//! Recording what calls cost, and where in the program they are.

mod call;
mod choice;
mod columns;
mod event;
mod log;
mod loops;
mod process;
mod recorder;
mod report;
mod table;
mod trace;

pub use call::Call;
pub use choice::{Basis, Choice, Prediction, Terms};
pub use event::{Event, EventKind};
pub use log::Timer;
pub use loops::{Loop, LoopKey, LoopOutcome};
pub use process::outlast_drivers;
pub use recorder::{
    Clock, Span, attach, attach_time, is_in_profile, is_on, may_be_on, record_choice, record_loop,
    wants_timer,
};
pub use report::Report;

/// Runs `work`, and reports what skel did for this thread meanwhile.
///
/// It then waits for the launches and copies that `work` queued, to learn their
/// times. Profiles may nest, and the outer one includes the inner.
///
/// ```
/// use skel::prelude::*;
///
/// let x = Vector::filled(100, 1.0_f32);
/// let (sum, report) = skel::profile(|| x.map(kernel!(|x: f32| 2.0 * x)).sum());
/// assert_eq!((sum?, report.launches()), (200.0, 1));
/// println!("{report}");
/// # Ok::<(), skel::Error>(())
/// ```
pub fn profile<R>(work: impl FnOnce() -> R) -> (R, Report) {
    let session = recorder::Session::begin();
    let result = work();
    (result, session.end())
}
