//! The programs of one queue. Each is compiled once.

use std::any::TypeId;
use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use once_cell::sync::OnceCell;
use skel_codegen::{Passing, Program, Variant};
use skel_runtime::Result;
use skel_runtime::analysis::Analysis;
use skel_runtime::driver::faults::Sites;
use skel_runtime::driver::{Buffer, DeviceInfo, Ticket};
use skel_runtime::ir::Assumption;
use skel_runtime::op::Op;
use skel_runtime::plan::Pass;
use skel_runtime::profile::{Clock, Span};
use skel_runtime::storage::Memory;

use crate::Device;
use crate::arguments::{Arguments, Header, indices, upload};
use crate::compile::build;
use crate::driver::with_blocks_within;
use crate::pace::Pace;
use crate::pool::Pool;
use crate::schedule::{Launch, Schedule};

pub(crate) struct Compiled<D: Device> {
    pub(crate) program: D::Program,
    pub(crate) passing: Vec<Passing>,
    pub(crate) spilled: usize,
    pub(crate) constants: Option<Arc<dyn Buffer>>,
    largest_block: NonZeroUsize,
    pub(crate) is_narrow: bool,
    pub(crate) sites: Sites,
    pub(crate) pace: Pace,
    assumptions: Vec<Assumption>,
}

/// The place for a program, which may be empty.
pub(crate) type Entry<D> = Arc<OnceCell<Compiled<D>>>;

/// An operation's programs.
struct Variants<D: Device> {
    entries: HashMap<Variant, Entry<D>>,
    specialised: usize,
}

/// By each operation's key.
pub(crate) struct Programs<D: Device>(Mutex<HashMap<TypeId, Variants<D>>>);

impl<D: Device> Programs<D> {
    pub(crate) fn new() -> Self {
        Self(Mutex::default())
    }

    fn with_variants<R>(&self, op: &Op<'_>, work: impl FnOnce(&mut Variants<D>) -> R) -> R {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        work(all.entry(op.key).or_insert_with(|| Variants {
            entries: HashMap::new(),
            specialised: 0,
        }))
    }

    /// The entry for a schedule's program, unless that would be one specialised program too many.
    /// A program with an assumption that no longer holds is replaced.
    pub(crate) fn entry(&self, op: &Op<'_>, schedule: &Schedule) -> Option<Entry<D>> {
        let variant = &schedule.template.variant;
        let mut entry = self.with_variants(op, |variants| {
            if let Some(entry) = variants.entries.get(variant) {
                return Some(entry.clone());
            }
            if schedule.is_specialised && variants.specialised == schedule.most_specialised {
                return None;
            }
            variants.specialised += usize::from(schedule.is_specialised);
            Some(variants.entries.entry(variant.clone()).or_default().clone())
        })?;
        // An assumption runs the user's code, so the lock is not held.
        if (entry.get()).is_some_and(|it| !it.assumptions.iter().all(Assumption::holds)) {
            entry = Arc::default();
            self.with_variants(op, |it| it.entries.insert(variant.clone(), entry.clone()));
        }
        Some(entry)
    }
}

/// It is an error if the device cannot run the pass.
pub(crate) fn generate(
    pass: &Pass<'_>,
    schedule: &Schedule,
    device: &DeviceInfo,
) -> Result<Program> {
    pass.sizes()?;
    let graph = schedule.extend(&pass.op, |op| op.graph());
    skel_codegen::program(&graph, &schedule.template, device)
}

impl<D: Device> Compiled<D> {
    /// The program's constants are uploaded to `memory`.
    pub(crate) fn new(
        pass: &Pass<'_>,
        schedule: &Schedule,
        (device, pool): (&D, &Pool<D>),
        memory: &dyn Memory,
    ) -> Result<Self> {
        let span = Span::begin(Clock::Host);
        let generated = generate(pass, schedule, device.info())?;
        let (source, entries) = (&generated.source, schedule.template.entries);
        let (program, kind) = pool.retrying(|| build(device, source, entries))?;
        if let Some(span) = span {
            span.record(kind, Some(memory.name()), &|| source.len());
        }
        Ok(Self {
            program,
            passing: generated.passing,
            spilled: generated.spilled,
            constants: upload(memory, &generated.constants)?,
            largest_block: generated.largest_block,
            is_narrow: schedule.template.variant.is_narrow,
            sites: generated.sites.into(),
            pace: Pace::new(Analysis::of(&pass.op.graph()).code),
            assumptions: generated.assumptions,
        })
    }

    /// A list for a launch, with no argument yet.
    pub(crate) fn arguments<'a>(&self) -> Arguments<'a> {
        Arguments::new(self.spilled, self.is_narrow)
    }

    /// For these of a launch's items. The ledger of faults is locked.
    pub(crate) fn header(
        &self,
        launch: &Launch,
        items: &Range<usize>,
        ticket: Option<&Ticket>,
        rest: &Arguments<'_>,
    ) -> Result<Header> {
        let index = |items: usize| indices(&[items / launch.mapping.unit()], self.is_narrow);
        let words = [ticket.map_or(Ok(0), Ticket::slot)?, rest.can_inherit.into()];
        let [slot, may_inherit] = words.map(|word| word.to_ne_bytes().into());
        Ok(Header {
            grid: launch.mapping.grid(items.len(), self.largest_block.get()),
            values: [slot, may_inherit, index(items.start), index(items.len())],
        })
    }

    /// Runs `launch` with blocks whose private memory the device can hold.
    pub(crate) fn in_blocks<R>(&self, launch: impl FnOnce() -> R) -> R {
        with_blocks_within(self.largest_block, launch)
    }
}
