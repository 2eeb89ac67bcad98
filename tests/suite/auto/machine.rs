//! Simulated backends, whose time passes on a clock of this thread's own.
//!
//! The items always lie in the host's memory. A device only pretends to copy them.

use std::any::TypeId;
use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use skel_runtime::driver::{Buffer, DeviceInfo, Dialect};
use skel_runtime::plan::{Accelerator, Action, Executor, Pass, Readiness};
use skel_runtime::storage::Memory;
use skel_runtime::{Error, ErrorKind, Result, fault};

thread_local! {
    static NOW: Cell<f64> = const { Cell::new(0.0) };
}

pub fn now() -> f64 {
    NOW.get()
}

pub fn spend(seconds: f64) {
    NOW.set(NOW.get() + seconds);
}

/// Gives the seconds of a pass. The outputs get their items if it calls its second argument.
pub type Pace = fn(&Pass<'_>, &dyn Fn()) -> f64;

#[derive(Clone, Copy)]
pub struct Link {
    pub latency: f64,
    pub bytes_per_second: f64,
}

/// The host, or a device.
pub struct Simulated {
    pace: Pace,
    link: Option<Link>,
    id: usize,
    pub info: DeviceInfo,
    /// The seconds that it takes to compile a program.
    pub compile: f64,
    compiled: Mutex<Vec<TypeId>>,
    /// Whether allocations fail.
    pub is_full: AtomicBool,
}

impl Simulated {
    pub fn new(name: &str, pace: Pace, link: Option<Link>) -> Self {
        // Real devices count from zero.
        static IDS: AtomicUsize = AtomicUsize::new(1 << 32);
        Self {
            pace,
            link,
            id: IDS.fetch_add(1, Ordering::Relaxed),
            info: DeviceInfo {
                name: name.into(),
                dialect: Dialect::Cuda,
                memory: 1 << 40,
                largest_buffer: 1 << 40,
                multiprocessors: 1,
                largest_block: 1,
                has_watchdog: false,
                compiler: String::new(),
                block_stack: None,
                has_f64: true,
                deviations: Vec::new(),
            },
            compile: 0.0,
            compiled: Default::default(),
            is_full: AtomicBool::new(false),
        }
    }

    fn make_ready(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        let mut ready = self.load_program(pass);
        pass.op.visit(items.clone(), &mut |operand| {
            if let (Some((storage, items)), Ok(())) = (operand.needed(), &ready) {
                ready = match self.link {
                    Some(_) => (storage.reserve_on_device(self, storage.all()))
                        .and_then(|_| storage.read_on_device(self, items))
                        .map(drop),
                    None => storage.read_on_host(items),
                };
            }
        });
        pass.outputs(items, |storage, _| {
            if self.link.is_some() && ready.is_ok() {
                ready = storage.reserve_on_device(self, storage.all()).map(drop);
            }
            if storage.host::<u8>().is_null() {
                storage.reserve_on_host().unwrap();
                let bytes = storage.all().len() * storage.item_size();
                // SAFETY: the host has just got room for the items.
                unsafe { storage.host::<u8>().write_bytes(0, bytes) };
            }
        });
        ready
    }
}

impl Buffer for Link {
    unsafe fn upload(&self, _: usize, _: *const u8, bytes: usize) -> Result<()> {
        spend(self.latency + bytes as f64 / self.bytes_per_second);
        Ok(())
    }

    unsafe fn download(&self, offset: usize, to: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: it touches no memory.
        unsafe { self.upload(offset, to, bytes) }
    }
}

impl Memory for Simulated {
    fn id(&self) -> usize {
        self.id
    }

    fn name(&self) -> &'static str {
        "device"
    }

    fn allocate(&self, _: usize) -> Result<Arc<dyn Buffer>> {
        match self.link.filter(|_| !self.is_full.load(Ordering::Relaxed)) {
            Some(link) => Ok(Arc::new(link)),
            None => Err(Error::new(ErrorKind::OutOfMemory, "the device is full")),
        }
    }
}

impl Accelerator for Simulated {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn readiness(&self, pass: &Pass<'_>) -> Result<Readiness> {
        let compiled = self.compiled.lock().unwrap();
        let is_loaded = self.compile == 0.0 || compiled.contains(&pass.op.key);
        Ok(if is_loaded {
            Readiness::Loaded
        } else {
            Readiness::Uncompiled
        })
    }

    fn load_program(&self, pass: &Pass<'_>) -> Result<()> {
        if self.readiness(pass)? != Readiness::Loaded {
            self.compiled.lock().unwrap().push(pass.op.key);
            spend(self.compile);
        }
        Ok(())
    }

    fn drain(&self) -> bool {
        true
    }
}

impl Executor for Simulated {
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        self.make_ready(pass, items.clone())?;
        let (start, mode) = (now(), skel_cpu::best_mode(true));
        let compute = || match pass.action {
            Action::Each(code) => code(items.clone(), mode),
            Action::Reduce(reduce) => (reduce.subtree)(items.clone(), mode, reduce.output.host()),
        };
        // CPU code reads captured containers on the host, which must cost a device nothing.
        fault::catch(|| NOW.set(start + (self.pace)(pass, &compute)))?;
        pass.outputs(items, |storage, written| match self.link {
            Some(_) => storage.wrote_on_device(self, written, None, None),
            None => storage.wrote_on_host(written),
        });
        Ok(())
    }

    fn description(&self) -> String {
        self.info.name.clone()
    }

    fn device(&self) -> Option<&dyn Accelerator> {
        self.link.map(|_| self as _)
    }
}
