//! A thread's open profiles, and the work that it is in the middle of.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::call::Origin;
use super::event::Track;
use super::log::{Entry, Log};
use super::{Choice, Event, EventKind, LoopKey, Report, Timer, process};

struct Recorder {
    thread: usize,
    /// One for each open profile, from the outermost.
    logs: Vec<Log>,
    /// One for each live span, from the outermost.
    open: Vec<Open>,
}

struct Open {
    clock: Clock,
    began: Instant,
    /// The host's time in the spans inside this one.
    nested: Duration,
    first_queued: Option<Instant>,
    timers: Vec<Arc<dyn Timer>>,
}

static THREADS: AtomicUsize = AtomicUsize::new(1);

/// The open profiles of all threads. That of the process counts until it is known to be off.
pub(super) static OPEN_PROFILES: AtomicUsize = AtomicUsize::new(1);

thread_local! {
    /// The number of logs. Unlike the recorder, it needs no setting up.
    static PROFILES: Cell<usize> = const { Cell::new(0) };
    static RECORDER: RefCell<Recorder> = RefCell::new(Recorder {
        thread: THREADS.fetch_add(1, Ordering::Relaxed),
        logs: Vec::new(),
        open: Vec::new(),
    });
}

impl Recorder {
    fn add(&mut self, to: &dyn Fn(&mut Log)) {
        self.logs.iter_mut().for_each(to);
        process::add(to);
    }
}

/// Adds a choice of backend to the open profiles.
pub fn record_choice(choice: &Choice) {
    with(|recorder| {
        recorder.add(&|log| log.note(choice));
        Some(())
    });
}

/// Whether any profile covers this thread.
#[inline]
pub fn is_on() -> bool {
    PROFILES.get() != 0 || process::is_on()
}

/// Adds what became of a loop to the open profiles.
pub fn record_loop(key: LoopKey) {
    with(|recorder| {
        recorder.add(&|log| log.note_loop(key));
        Some(())
    });
}

/// A test that costs one load, and is true whenever [`is_on`] is.
#[inline(always)]
pub fn may_be_on() -> bool {
    OPEN_PROFILES.load(Ordering::Relaxed) != 0
}

/// Whether this thread is inside [`profile`](super::profile).
pub fn is_in_profile() -> bool {
    PROFILES.get() != 0
}

/// Runs `work` on this thread's recorder. `None` once the thread is ending.
fn with<R>(work: impl FnOnce(&mut Recorder) -> Option<R>) -> Option<R> {
    RECORDER
        .try_with(|cell| work(&mut cell.borrow_mut()))
        .ok()?
}

/// One call of [`profile`](super::profile).
pub(super) struct Session(PhantomData<*const ()>);

impl Session {
    pub(super) fn begin() -> Self {
        PROFILES.set(PROFILES.get() + 1);
        OPEN_PROFILES.fetch_add(1, Ordering::Relaxed);
        _ = RECORDER.try_with(|cell| cell.borrow_mut().logs.push(Log::default()));
        Self(PhantomData)
    }

    pub(super) fn end(self) -> Report {
        let log = with(|recorder| recorder.logs.last_mut().map(std::mem::take));
        log.unwrap_or_default().finish()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        PROFILES.set(PROFILES.get() - 1);
        OPEN_PROFILES.fetch_sub(1, Ordering::Relaxed);
        with(|recorder| recorder.logs.pop());
    }
}

/// Who times a span.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    Host,
    /// The driver, which calls [`attach`] for each command.
    Device,
}

/// An interval of a thread's work. Its time does not count towards the span around it,
/// and counts nowhere if it is dropped with no [`record`](Self::record).
pub struct Span(PhantomData<*const ()>);

impl Span {
    /// `None` if nobody is profiling.
    #[inline]
    pub fn begin(clock: Clock) -> Option<Self> {
        if is_on() { Self::open(clock) } else { None }
    }

    #[cold]
    fn open(clock: Clock) -> Option<Self> {
        with(|recorder| {
            recorder.open.push(Open {
                clock,
                began: Instant::now(),
                nested: Duration::ZERO,
                first_queued: None,
                timers: Vec::new(),
            });
            Some(Self(PhantomData))
        })
    }

    /// Ends the span as an event of `backend`, or else of the terminal call's backend.
    /// The time spent in `bytes` is no part of the event.
    #[cold]
    pub fn record(self, kind: EventKind, backend: Option<&'static str>, bytes: &dyn Fn() -> usize) {
        let (ended, bytes, origin) = (Instant::now(), bytes() as u64, Origin::current());
        let backend = backend.unwrap_or(origin.backend);
        with(|recorder| {
            let open = recorder.open.last_mut()?;
            let start = open.first_queued.unwrap_or(open.began + open.nested);
            let (track, duration) = match open.clock {
                Clock::Host => (Track::Thread(recorder.thread), ended - start),
                Clock::Device => (Track::Device(backend), Duration::ZERO),
            };
            let event = Event {
                kind,
                location: origin.location,
                backend,
                bytes,
                track,
                start,
                duration,
            };
            let timers = std::mem::take(&mut open.timers);
            let entry = Entry { event, timers };
            recorder.add(&|log| log.push(entry.clone()));
            Some(())
        });
    }
}

impl Drop for Span {
    #[cold]
    fn drop(&mut self) {
        with(|recorder| {
            let spent = recorder.open.pop()?.began.elapsed();
            recorder.open.last_mut().map(|outer| outer.nested += spent)
        });
    }
}

/// Whether a driver should time the command that it is about to queue.
pub fn wants_timer() -> bool {
    is_on() && with(|recorder| Some(recorder.open.last()?.clock)) == Some(Clock::Device)
}

/// Adds a command's time to this thread's current event, if [`wants_timer`].
pub fn attach(timer: impl Timer + 'static) {
    with(|recorder| {
        let open = recorder.open.last_mut()?;
        open.first_queued.get_or_insert_with(Instant::now);
        open.timers.push(Arc::new(timer));
        Some(())
    });
}

/// Adds time that the host has spent on a part of this thread's current event, if [`wants_timer`].
pub fn attach_time(time: Duration) {
    struct Known(Duration);
    impl Timer for Known {
        fn is_done(&self) -> bool {
            true
        }

        fn duration(&self) -> Option<Duration> {
            Some(self.0)
        }
    }
    if wants_timer() {
        attach(Known(time));
    }
}
