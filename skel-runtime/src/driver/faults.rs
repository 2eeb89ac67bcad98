//! Faults of launches that nobody has waited for.
//!
//! Each launch that can fault, or that reads what such a launch wrote, gets a
//! slot in a table on the device. A launch copies its inputs' faults into its own
//! slot there, so a container need remember only the last launch that wrote it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, ThreadId};

use bytemuck::{Pod, Zeroable};

use super::{Buffer, Journal, Receipt};
use crate::fault::{Cause, Fault, Site};
use crate::profile::{Call, Clock, Span};
use crate::{Error, ErrorKind, Result};

/// When all slots are taken, the next launch waits for the earlier ones. Slot 0 stays clear.
const SLOTS: usize = 4096;

/// `Fault` in device code.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Record {
    site: u32,
    origin: u32,
    numbers: [u64; 2],
}

pub const TABLE_BYTES: usize = SLOTS * size_of::<Record>();

pub type Sites = Arc<[(Cause, Site)]>;

/// A device's table of faults.
pub struct FaultLog {
    table: Arc<dyn Buffer>,
    ledger: Mutex<Ledger>,
}

#[derive(Default)]
pub struct Ledger {
    /// The launches that hold slots 1, 2 and so on.
    open: Vec<Ticket>,
    /// Failures that `wait` has yet to report, unless a read does first.
    unreported: Vec<Arc<Failure>>,
    /// How many slots must be cleared before the next launch.
    dirty: usize,
}

struct Failure {
    error: Error,
    thread: ThreadId,
    reported: AtomicBool,
}

/// A launch whose outcome may not be known yet.
#[derive(Clone)]
pub struct Ticket(Arc<Launch>);

struct Launch {
    log: Arc<FaultLog>,
    slot: u32,
    sites: Sites,
    call: Site,
    thread: ThreadId,
    /// The receipt for the commands before the launch. If they are lost, a fault of the launch
    /// comes only from the garbage that they left.
    earlier: Option<Receipt>,
    outcome: OnceLock<Option<Arc<Failure>>>,
}

impl Failure {
    fn report(&self) -> Error {
        self.reported.store(true, Ordering::Relaxed);
        self.error.clone()
    }
}

impl Ticket {
    /// Waits for the launch if need be.
    pub fn outcome(&self) -> Result<()> {
        if self.0.outcome.get().is_none() {
            self.0.log.settle(&mut self.0.log.lock())?;
        }
        self.slot().map(drop)
    }

    /// The slot to consult, or 0 if the launch is known to have succeeded.
    /// It is valid while the ledger stays locked.
    pub fn slot(&self) -> Result<u32> {
        match self.0.outcome.get() {
            None => Ok(self.0.slot),
            Some(None) => Ok(0),
            Some(Some(failure)) => Err(failure.report()),
        }
    }
}

impl FaultLog {
    /// # Safety
    /// `table` has [`TABLE_BYTES`].
    pub unsafe fn new(table: Arc<dyn Buffer>) -> Result<Arc<Self>> {
        let log = Self {
            table,
            ledger: Mutex::default(),
        };
        log.clear(SLOTS)?;
        Ok(Arc::new(log))
    }

    fn clear(&self, slots: usize) -> Result<()> {
        let zeros = vec![0; slots * size_of::<Record>()];
        let receipt = self.table.journal().map(Journal::open);
        // SAFETY: the table has at least this many slots.
        unsafe { self.table.upload(0, zeros.as_ptr(), zeros.len())? };
        receipt.map_or(Ok(()), |receipt| receipt.close().settle().check())
    }

    fn lock(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Locks the ledger, with so many `slots` free. The lock is held until the launch is
    /// queued, so that no other thread settles the slot before it is used.
    pub fn begin(&self, slots: usize) -> Result<MutexGuard<'_, Ledger>> {
        let mut ledger = self.lock();
        if ledger.open.len() + slots >= SLOTS {
            self.settle(&mut ledger)?;
        }
        self.clean(&mut ledger)?;
        Ok(ledger)
    }

    fn clean(&self, ledger: &mut Ledger) -> Result<()> {
        if ledger.dirty > 0 {
            self.clear(ledger.dirty)?;
            ledger.dirty = 0;
        }
        Ok(())
    }

    pub fn issue(self: &Arc<Self>, ledger: &mut Ledger, sites: &Sites) -> Ticket {
        let ticket = Ticket(Arc::new(Launch {
            log: self.clone(),
            slot: ledger.open.len() as u32 + 1,
            sites: sites.clone(),
            call: Call::location(),
            thread: thread::current().id(),
            earlier: self.table.journal().map(|journal| journal.open().close()),
            outcome: OnceLock::new(),
        }));
        ledger.open.push(ticket.clone());
        ticket
    }

    /// Waits for all open launches, gives each its outcome and frees the slots.
    fn settle(&self, ledger: &mut Ledger) -> Result<()> {
        if ledger.open.is_empty() {
            return Ok(());
        }
        // The wait is no part of the launch or the copy that needs it.
        let _span = Span::begin(Clock::Host);
        let mut records = vec![Record::zeroed(); ledger.open.len() + 1];
        // SAFETY: the table has at least this many slots.
        unsafe {
            self.table
                .download(0, records.as_mut_ptr().cast(), size_of_val(&records[..]))?
        };
        if records.iter().any(|record| record.site != 0) {
            ledger.dirty = records.len();
        }
        ledger
            .unreported
            .retain(|failure| !failure.reported.load(Ordering::Relaxed));
        let mut failures: Vec<Option<Arc<Failure>>> = vec![None];
        for (Ticket(launch), record) in ledger.open.drain(..).zip(&records[1..]) {
            let inherited = failures.get(record.origin as usize).cloned().flatten();
            let failure = inherited.or_else(|| (record.site != 0).then(|| launch.failure(record)));
            if record.origin == launch.slot && ledger.unreported.len() < SLOTS {
                ledger.unreported.extend(failure.clone());
            }
            _ = launch.outcome.set(failure.clone());
            failures.push(failure);
        }
        // If this fails, the next launch tries again and reports that.
        _ = self.clean(ledger);
        Ok(())
    }

    /// Whether no launch has a fault that is still to be reported.
    pub fn is_clear(&self) -> bool {
        let mut ledger = self.lock();
        let is_reported = |failure: &Arc<Failure>| failure.reported.load(Ordering::Relaxed);
        self.settle(&mut ledger).is_ok()
            && ledger.unreported.iter().all(is_reported)
            && self.table.journal().is_none_or(|it| it.is_clear())
    }

    /// The first of this thread's failures that nothing has reported. Its other failures are
    /// dropped.
    pub fn take_unreported(&self) -> Result<()> {
        let lost = (self.table.journal()).map_or(Ok(()), |journal| journal.take_unreported());
        lost.and(self.take_unreported_fault())
    }

    fn take_unreported_fault(&self) -> Result<()> {
        let mut ledger = self.lock();
        self.settle(&mut ledger)?;
        let thread = thread::current().id();
        let own: Vec<_> = ledger
            .unreported
            .extract_if(.., |failure| failure.thread == thread)
            .collect();
        own.iter()
            .find(|failure| !failure.reported.load(Ordering::Relaxed))
            .map_or(Ok(()), |failure| Err(failure.report()))
    }
}

impl Launch {
    fn failure(&self, record: &Record) -> Arc<Failure> {
        let lost = self.earlier.as_ref().and_then(|it| it.settle().failure());
        let error = match (lost, self.sites.get(record.site as usize - 1)) {
            (Some(error), _) => error.clone(),
            (None, Some(&(cause, site))) => Fault {
                cause,
                site,
                numbers: record.numbers,
            }
            .in_call(self.call),
            (None, None) => Error::new(
                ErrorKind::Device,
                format!("the device reported the unknown fault {}", record.site),
            ),
        };
        Arc::new(Failure {
            error,
            thread: self.thread,
            // The journal reports lost commands itself.
            reported: AtomicBool::new(lost.is_some()),
        })
    }
}
