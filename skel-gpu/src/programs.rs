//! The programs of one queue. Each is compiled once.

use std::any::TypeId;
use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};

use once_cell::sync::OnceCell;
use skel_codegen::{Loading, Passing, Program, Template};
use skel_runtime::Result;
use skel_runtime::analysis::Analysis;
use skel_runtime::driver::faults::Sites;
use skel_runtime::driver::{Buffer, DeviceInfo};
use skel_runtime::ir::Assumption;
use skel_runtime::op::Op;
use skel_runtime::plan::Pass;
use skel_runtime::profile::{Clock, Span};
use skel_runtime::storage::Memory;

use crate::Device;
use crate::arguments::upload;
use crate::compile::build;
use crate::pace::Pace;
use crate::pool::Pool;
use crate::schedule::Schedule;

pub(crate) struct Compiled<D: Device> {
    pub(crate) program: D::Program,
    pub(crate) passing: Vec<Passing>,
    pub(crate) spilled: usize,
    pub(crate) constants: Option<Arc<dyn Buffer>>,
    pub(crate) largest_block: NonZeroUsize,
    pub(crate) sites: Sites,
    pub(crate) pace: Pace,
    assumptions: Vec<Assumption>,
}

/// An operation's key, and all that tells its templates apart.
type Key = (TypeId, &'static str, Loading, Vec<usize>);

/// The place for a program, which may be empty.
pub(crate) type Entry<D> = Arc<OnceCell<Compiled<D>>>;

pub(crate) struct Programs<D: Device>(Mutex<HashMap<Key, Entry<D>>>);

impl<D: Device> Programs<D> {
    pub(crate) fn new() -> Self {
        Self(Mutex::default())
    }

    /// The entry for this program. A program with an assumption that no longer holds is replaced.
    pub(crate) fn entry(&self, op: &Op<'_>, template: &Template) -> Entry<D> {
        let key = || {
            let constants = template.constants.iter().map(|constant| constant.1);
            (op.key, template.name, template.loading, constants.collect())
        };
        let programs = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut entry = programs().entry(key()).or_default().clone();
        // An assumption runs the user's code, so the lock is not held.
        if (entry.get()).is_some_and(|it| !it.assumptions.iter().all(Assumption::holds)) {
            entry = Arc::default();
            programs().insert(key(), entry.clone());
        }
        entry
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
    skel_codegen::program(&Analysis::of(&graph), &schedule.template, device)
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
            sites: generated.sites.into(),
            pace: Pace::new(Analysis::of(&pass.op.graph()).code),
            assumptions: generated.assumptions,
        })
    }
}
