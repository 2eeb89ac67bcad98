//! Faults: what a kernel does in place of a panic.

use std::cell::Cell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe, Location};

use crate::profile::Call;
use crate::{Error, ErrorKind, Result};

/// Where an expression stands in the user's source.
pub type Site = &'static Location<'static>;

/// The site of this call. The macros give the call the span of the user's expression.
#[track_caller]
#[inline(always)]
pub const fn here() -> Site {
    Location::caller()
}

/// What went wrong. Some causes come with two numbers, such as an index and a length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Index,
    Layer,
    Row,
    Column,
    Range,
    ReversedRange,
    Offset,
    Bin,
    FallingOffset,
    OverrunningOffset,
    UncoveredItems,
    Disorder,
    DivisionByZero,
    DivisionOverflow,
    Message(&'static str),
    Formatted(Message),
}

/// Makes the text of an `assert!` or the like from the bits of two arguments.
#[derive(Clone, Copy)]
pub struct Message(pub fn([u64; 2]) -> String);

impl PartialEq for Message {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::fn_addr_eq(self.0, other.0)
    }
}

impl Eq for Message {}

impl fmt::Debug for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Message").finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub cause: Cause,
    pub site: Site,
    pub numbers: [u64; 2],
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b] = self.numbers;
        match self.cause {
            Cause::Index => write!(f, "index {a} is out of bounds for length {b}"),
            Cause::Layer => write!(f, "layer {a} is out of bounds for {b} layers"),
            Cause::Row => write!(f, "row {a} is out of bounds for {b} rows"),
            Cause::Column => write!(f, "column {a} is out of bounds for {b} columns"),
            Cause::Range => write!(f, "range end {a} is out of bounds for length {b}"),
            Cause::ReversedRange => write!(f, "range starts at {a} but ends at {b}"),
            Cause::Offset => write!(f, "window offset {} is past the radius {b}", a as i64),
            Cause::Bin => write!(f, "bin {a} is out of range for {b} bins"),
            Cause::FallingOffset => write!(f, "the offsets fall from {a} to {b}"),
            Cause::OverrunningOffset => write!(f, "offset {a} is beyond the {b} items"),
            Cause::UncoveredItems => {
                write!(
                    f,
                    "a scan's offsets must run from 0 to {b}, but end or begin with {a}"
                )
            }
            Cause::Disorder => f.write_str("the comparison is not a total order"),
            Cause::DivisionByZero => f.write_str("division by zero"),
            Cause::DivisionOverflow => f.write_str("division of the least integer by -1"),
            Cause::Message(message) => f.write_str(message),
            Cause::Formatted(message) => f.write_str(&message.0(self.numbers)),
        }
    }
}

/// The file of those kernels of skel's own that check a call's arguments.
const CHECKS_OF_CALLS: &str = "checked_place.rs";

impl Fault {
    /// The error of the terminal call at `call`. skel's own checks stand nowhere in the user's
    /// source, and are reported there.
    pub fn in_call(self, call: Site) -> Error {
        use Cause::{Bin, Disorder, FallingOffset, OverrunningOffset, UncoveredItems};
        let is_own = matches!(
            self.cause,
            Bin | FallingOffset | OverrunningOffset | UncoveredItems | Disorder
        ) || self.site.file().ends_with(CHECKS_OF_CALLS);
        let message = match is_own {
            true => format!("fault in the call at {call}: {self}"),
            false => format!("kernel fault at {}: {self}", self.site),
        };
        Error::new(ErrorKind::Fault, message)
    }
}

thread_local! {
    /// Whether [`catch`] is waiting further up this thread's stack.
    static CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Ends the running kernel. Called as plain Rust, or where nothing can unwind, it panics.
#[inline(always)]
pub fn raise(cause: Cause, site: Site, a: u64, b: u64) -> ! {
    let numbers = [a, b];
    unwind(Fault {
        cause,
        site,
        numbers,
    })
}

#[cold]
#[inline(never)]
fn unwind(fault: Fault) -> ! {
    if cfg!(panic = "unwind") && CATCHING.get() {
        // Unlike `panic!`, this runs no hook and so prints nothing.
        panic::resume_unwind(Box::new(fault));
    }
    panic!("{fault} at {}", fault.site)
}

/// Faults unless `index < len`.
#[inline(always)]
pub fn check_below(cause: Cause, site: Site, index: usize, len: usize) {
    if index >= len {
        raise(cause, site, index as u64, len as u64);
    }
}

/// Faults unless `start..end` lies within `0..len`.
#[inline(always)]
pub fn check_range(site: Site, start: usize, end: usize, len: usize) {
    if start > end {
        raise(Cause::ReversedRange, site, start as u64, end as u64);
    }
    if end > len {
        raise(Cause::Range, site, end as u64, len as u64);
    }
}

/// Runs CPU code and returns its fault as an error. Other panics pass through.
pub fn catch(run: impl FnOnce()) -> Result<()> {
    caught(run).map_err(|fault| fault.in_call(Call::location()))
}

/// The same for a thread that helps with another's call.
pub fn caught(run: impl FnOnce()) -> Result<(), Fault> {
    let outer = CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(run));
    CATCHING.set(outer);
    outcome.map_err(|payload| match payload.downcast::<Fault>() {
        Ok(fault) => *fault,
        Err(other) => panic::resume_unwind(other),
    })
}
