//! The backends that this build has, and those that have started.

use std::sync::{Mutex, PoisonError};

use skel_multi::World;
use skel_runtime::plan::Executor;

use crate::{Error, ErrorKind, Result};

/// A backend. It lasts as long as the process, as containers may hold its memory.
pub(super) struct Started {
    pub(super) name: &'static str,
    pub(super) executor: Box<dyn Executor>,
    /// The ranks that share its calls, if it is a cluster.
    pub(super) world: Option<&'static World>,
}

/// A kind of backend. Its name is also that of its Cargo feature.
pub(super) struct Family {
    pub(super) name: &'static str,
    pub(super) has_devices: bool,
    /// `None` if the feature is off.
    driver: Option<Driver>,
}

struct Driver {
    count: fn() -> Result<usize>,
    open: Open,
    /// Whether the device with this index gives the same bits as the other backends.
    is_exact: fn(usize) -> bool,
    /// Whether the device runs every kernel, and is more than a second driver for the host's CPU.
    is_general: fn(usize) -> bool,
}

/// Takes the device's index, its budget and the backend's name.
type Open = fn(usize, Option<usize>, &str) -> Result<Box<dyn Executor>>;

macro_rules! family {
    ($name:literal, $has_devices:literal, $count:expr, $open:expr) => {
        family!($name, $has_devices, $count, $open, |_| true, |_| true)
    };
    ($name:literal, $has_devices:literal, $count:expr, $open:expr, $exact:expr, $general:expr) => {
        Family {
            name: $name,
            has_devices: $has_devices,
            #[cfg(feature = $name)]
            driver: Some(Driver {
                count: $count,
                open: $open,
                is_exact: $exact,
                is_general: $general,
            }),
            #[cfg(not(feature = $name))]
            driver: None,
        }
    };
}

/// From the least preferred to the most.
static FAMILIES: [Family; 4] = [
    Family {
        name: "sequential",
        has_devices: false,
        driver: Some(Driver {
            count: || Ok(1),
            open: |_, _, _| Ok(Box::new(skel_cpu::Sequential)),
            is_exact: |_| true,
            is_general: |_| true,
        }),
    },
    family!("rayon", false, || Ok(1), |_, _, _| Ok(Box::new(
        skel_cpu::Rayon
    ))),
    family!(
        "opencl",
        true,
        skel_opencl::count,
        |index, budget, name| { on_device(skel_opencl::open, index, budget, name) },
        skel_opencl::is_exact,
        skel_opencl::is_general
    ),
    family!("cuda", true, skel_cuda::count, |index, budget, name| {
        on_device(skel_cuda::open, index, budget, name)
    }),
];

#[cfg(any(feature = "opencl", feature = "cuda"))]
fn on_device<D: skel_gpu::Device>(
    open: fn(usize) -> Result<D>,
    index: usize,
    budget: Option<usize>,
    name: &str,
) -> Result<Box<dyn Executor>> {
    let name = String::leak(name.into());
    let backend = skel_gpu::DeviceBackend::new(move || open(index), name, budget, host());
    Ok(Box::new(backend?))
}

static STARTED: Mutex<Vec<&Started>> = Mutex::new(Vec::new());

#[cfg(feature = "mpi")]
pub(super) fn started(name: &str) -> Option<&'static Started> {
    let started = STARTED.lock().unwrap_or_else(PoisonError::into_inner);
    started.iter().copied().find(|known| known.name == name)
}

/// The backend of this name. `open` takes the name, and starts no other backend.
pub(super) fn start_once(
    name: String,
    world: Option<&'static World>,
    open: impl FnOnce(&str) -> Result<Box<dyn Executor>>,
) -> Result<&'static Started> {
    let mut started = STARTED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = started.iter().find(|known| known.name == name) {
        return Ok(known);
    }
    let backend = Box::leak(Box::new(Started {
        executor: open(&name)?,
        name: name.leak(),
        world,
    }));
    started.push(backend);
    Ok(backend)
}

pub(super) fn not_compiled_in(feature: &str) -> Error {
    let message =
        format!("the {feature} backend is not compiled in: enable the Cargo feature `{feature}`");
    Error::new(ErrorKind::Unavailable, message)
}

impl Family {
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        FAMILIES
            .iter()
            .find(|known| known.name.eq_ignore_ascii_case(name))
    }

    pub(super) fn backend_name(&self, index: Option<usize>, budget: Option<usize>) -> String {
        let index = index
            .filter(|_| self.has_devices)
            .map(|index| format!(":{index}"));
        let budget = budget.map(|bytes| {
            let power = (bytes.trailing_zeros() as usize / 10).min(3);
            format!("@{}{}", bytes >> (10 * power), ["", "K", "M", "G"][power])
        });
        [
            self.name,
            &index.unwrap_or_default(),
            &budget.unwrap_or_default(),
        ]
        .concat()
    }

    fn count(&self) -> usize {
        let driver = self.driver.as_ref();
        driver.and_then(|driver| (driver.count)().ok()).unwrap_or(0)
    }

    /// The devices that skel may choose without being given their numbers.
    fn exact(&self) -> impl Iterator<Item = usize> {
        (0..self.count()).filter(|&index| self.driver.iter().all(|it| (it.is_exact)(index)))
    }

    /// The device whose turn it is. With no devices it gives 0, as starting that reports why.
    #[cfg(feature = "mpi")]
    pub(super) fn in_turn(&self, turn: usize) -> Result<usize> {
        match (&Vec::from_iter(self.exact())[..], self.count()) {
            (_, 0) => Ok(0),
            ([], _) => {
                let name = self.name;
                let message = format!(
                    "no {name} device gives the same bits as the other backends: \
                     to use one all the same, give its number, as in mpi:{name}:0"
                );
                Err(Error::new(ErrorKind::Unavailable, message))
            }
            (exact, _) => Ok(exact[turn % exact.len()]),
        }
    }

    /// The first device that starts, of those on which any program gives its usual results.
    fn default(&self) -> Option<&'static Started> {
        let is_general = self.driver.as_ref()?.is_general;
        let mut suited = self.exact().filter(|&index| is_general(index));
        suited.find_map(|index| self.start(index, None).ok())
    }

    pub(super) fn start(&self, index: usize, budget: Option<usize>) -> Result<&'static Started> {
        let driver = self
            .driver
            .as_ref()
            .ok_or_else(|| not_compiled_in(self.name))?;
        start_once(self.backend_name(Some(index), budget), None, |name| {
            (driver.open)(index, budget, name)
        })
    }

    /// Tries to start each device. With no devices, the attempt to start the first reports why.
    fn survey(&self) -> impl Iterator<Item = (String, Result<&'static Started>)> {
        let count = self.count();
        (0..count.max(1)).map(move |index| match count {
            0 => (self.name.into(), self.start(index, None)),
            _ => (
                self.backend_name(Some(index), None),
                self.start(index, None),
            ),
        })
    }

    fn all(&self) -> impl Iterator<Item = &'static Started> {
        self.survey().filter_map(|(_, outcome)| outcome.ok())
    }
}

pub(super) fn survey() -> impl Iterator<Item = (String, Result<&'static Started>)> {
    FAMILIES.iter().flat_map(Family::survey)
}

/// Starts the backends of the families that are `wanted`.
pub(super) fn all_where(
    wanted: impl Fn(&&Family) -> bool,
) -> impl Iterator<Item = &'static Started> {
    FAMILIES.iter().filter(wanted).flat_map(Family::all)
}

pub(super) fn preferred() -> &'static Started {
    FAMILIES
        .iter()
        .rev()
        .find_map(Family::default)
        .expect("the sequential backend always starts")
}

/// The most capable backend that runs on the host.
pub(super) fn host() -> &'static dyn Executor {
    #[cfg(feature = "rayon")]
    return &skel_cpu::Rayon;
    #[cfg(not(feature = "rayon"))]
    return &skel_cpu::Sequential;
}
