//! The backends that this build has, and those that have started.

use std::sync::{Mutex, PoisonError};

use skel_core::plan::Executor;

use crate::{Error, ErrorKind, Result};

/// A backend. It lasts as long as the process, as containers may hold its memory.
pub(super) struct Started {
    pub(super) name: &'static str,
    pub(super) executor: Box<dyn Executor>,
}

/// A kind of backend. Its name is also that of its Cargo feature.
struct Family {
    name: &'static str,
    has_devices: bool,
    /// `None` if the feature is off.
    driver: Option<Driver>,
}

struct Driver {
    count: fn() -> Result<usize>,
    /// Takes the device's index and the backend's name.
    open: fn(usize, &str) -> Result<Box<dyn Executor>>,
}

macro_rules! family {
    ($name:literal, $has_devices:literal, $count:expr, $open:expr) => {
        Family {
            name: $name,
            has_devices: $has_devices,
            #[cfg(feature = $name)]
            driver: Some(Driver {
                count: $count,
                open: $open,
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
            open: |_, _| Ok(Box::new(skel_cpu::Sequential)),
        }),
    },
    family!("rayon", false, || Ok(1), |_, _| Ok(Box::new(
        skel_cpu::Rayon
    ))),
    family!("opencl", true, skel_opencl::count, |index, name| on_device(
        skel_opencl::open(index)?,
        name
    )),
    family!("cuda", true, skel_cuda::count, |index, name| on_device(
        skel_cuda::open(index)?,
        name
    )),
];

#[cfg(any(feature = "opencl", feature = "cuda"))]
fn on_device(device: impl skel_core::device::Device, name: &str) -> Result<Box<dyn Executor>> {
    let name = String::leak(name.into());
    Ok(Box::new(skel_core::device::DeviceExecutor::new(
        device, name,
    )?))
}

impl Family {
    fn backend_name(&self, index: usize) -> String {
        if self.has_devices {
            format!("{}:{index}", self.name)
        } else {
            self.name.into()
        }
    }

    fn start(&self, index: usize) -> Result<&'static Started> {
        static STARTED: Mutex<Vec<&Started>> = Mutex::new(Vec::new());
        let Some(driver) = &self.driver else {
            let message = format!(
                "the {0} backend is not compiled in: enable the Cargo feature `{0}`",
                self.name
            );
            return Err(Error::new(ErrorKind::Unavailable, message));
        };
        let name = self.backend_name(index);
        let mut started = STARTED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = started.iter().find(|known| known.name == name) {
            return Ok(known);
        }
        let backend = Box::leak(Box::new(Started {
            executor: (driver.open)(index, &name)?,
            name: name.leak(),
        }));
        started.push(backend);
        Ok(backend)
    }

    /// With no devices, the attempt to start the first gives the reason.
    fn survey(&self) -> impl Iterator<Item = (String, Result<&'static Started>)> {
        let driver = self.driver.as_ref();
        let count = driver.and_then(|driver| (driver.count)().ok()).unwrap_or(0);
        (0..count.max(1)).map(move |index| match count {
            0 => (self.name.into(), self.start(index)),
            _ => (self.backend_name(index), self.start(index)),
        })
    }

    fn all(&self) -> impl Iterator<Item = &'static Started> {
        self.survey().filter_map(|(_, outcome)| outcome.ok())
    }
}

pub(super) fn survey() -> impl Iterator<Item = (String, Result<&'static Started>)> {
    FAMILIES.iter().flat_map(Family::survey)
}

pub(super) fn all() -> impl Iterator<Item = &'static Started> {
    FAMILIES.iter().flat_map(Family::all)
}

pub(super) fn preferred() -> &'static Started {
    FAMILIES
        .iter()
        .rev()
        .flat_map(Family::all)
        .next()
        .expect("the sequential backend always starts")
}

pub(super) fn by_name(name: &str) -> Result<&'static Started> {
    let (family, index) = name
        .trim()
        .split_once(':')
        .map_or((name.trim(), None), |(family, index)| (family, Some(index)));
    let family = FAMILIES
        .iter()
        .find(|known| known.name.eq_ignore_ascii_case(family));
    match (family, index.map(str::parse)) {
        (Some(family), None) => family.start(0),
        (Some(family), Some(Ok(index))) if family.has_devices => family.start(index),
        _ => {
            let message = format!(
                "unknown backend `{name}`: the names are sequential, rayon, opencl[:N], cuda[:N] and auto"
            );
            Err(Error::new(ErrorKind::UnknownBackend, message))
        }
    }
}
