//! Choosing where skeletons run.

pub(crate) mod automatic;
mod name;
#[cfg(feature = "rayon")]
mod pool;
mod registry;

use std::cell::Cell;
use std::env::{self, VarError};
use std::fmt;
use std::ops::Deref;
use std::str::FromStr;
use std::sync::OnceLock;

use registry::Started;
use skel_core::terminal::storage_of;
use skel_multi::World;
use skel_runtime::plan::Executor;
use skel_runtime::profile::Call;
use skel_runtime::scoped::Scoped;

use crate::{Container, Element, Error, ErrorKind, Result, Shape};

const VARIABLE: &str = "SKEL_BACKEND";

/// A place where skeletons run: `sequential`, `rayon`, `opencl[:N]` or `cuda[:N]`; or
/// [`auto`](crate::auto), which chooses among those for each call. Devices join
/// as in `cuda:0+cuda:1` or `rayon+opencl`, take a budget of memory as in `cuda@2G`, and run on
/// each rank of a cluster as in `mpi:cuda`.
///
/// Parsing a name starts that backend, or gives an error that says what to
/// install or enable. It never falls back to another. A backend starts once in a
/// process, and is cheap to clone.
///
/// ```
/// use skel::prelude::*;
///
/// let x = Vector::from(vec![1, 2, 3]);
/// let sequential: Backend = "sequential".parse()?;
/// assert_eq!(sequential.install(|| x.sum())?, 6);
/// # Ok::<(), skel::Error>(())
/// ```
#[derive(Clone)]
pub struct Backend(&'static Started);

thread_local! {
    static INSTALLED: Cell<Option<&'static Started>> = const { Cell::new(None) };
    /// The backend of this thread's rayon pool, if `par_install` made the pool.
    static OF_POOL: Cell<Option<&'static Started>> = const { Cell::new(None) };
}

impl Backend {
    /// The backend that this thread's calls use: the one installed here, else the
    /// one that the variable `SKEL_BACKEND` names, else the first of CUDA, OpenCL,
    /// rayon and sequential that is compiled in and starts. An OpenCL device counts only if
    /// it is a GPU or an accelerator, has `f64`, and gives the same bits as the other backends.
    ///
    /// The variable is read once, and counts as unset if it is empty.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// println!("running on {}", Backend::current()?);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[inline]
    pub fn current() -> Result<Self> {
        static DEFAULT: OnceLock<Result<Backend>> = OnceLock::new();
        INSTALLED.get().or_else(|| OF_POOL.get()).map_or_else(
            || DEFAULT.get_or_init(default).clone(),
            |started| Ok(Self(started)),
        )
    }

    /// Every backend that starts on this machine, with one for each device. Those made of others
    /// are not listed.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let names = Vec::from_iter(Backend::available().iter().map(Backend::to_string));
    /// assert!(names.iter().any(|name| name == "sequential"));
    /// ```
    pub fn available() -> Vec<Self> {
        registry::all_where(|_| true).map(Self).collect()
    }

    /// Tries to start every backend, and gives each one's name with the outcome. A kind
    /// of backend that has no devices, or is not compiled in, appears once with the reason.
    ///
    /// ```
    /// for (name, outcome) in skel::Backend::survey() {
    ///     match outcome {
    ///         Ok(backend) => println!("{name}: {}", backend.description()),
    ///         Err(reason) => println!("{name} cannot start: {reason}"),
    ///     }
    /// }
    /// ```
    pub fn survey() -> Vec<(String, Result<Self>)> {
        let outcomes = registry::survey();
        outcomes
            .map(|(name, started)| (name, started.map(Self)))
            .collect()
    }

    /// The device's memory in bytes, or `None` if the backend has no device or several.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let backend: Backend = "sequential".parse()?;
    /// assert_eq!(backend.device_memory(), None);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn device_memory(&self) -> Option<u64> {
        self.0.executor.device().map(|device| device.info().memory)
    }

    /// Whether kernels may compute in `f64`. Only some OpenCL devices cannot.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let backend: Backend = "sequential".parse()?;
    /// assert!(backend.has_f64());
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn has_f64(&self) -> bool {
        self.0.executor.has_f64()
    }

    /// The hardware, for people to read. For a device, that is its name, its memory,
    /// whether it has `f64`, and where it departs from IEEE 754 so that its bits can differ.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// println!("{}", Backend::current()?.description());
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn description(&self) -> String {
        self.0.executor.description()
    }

    /// This process's number among those that share the backend's calls. It is 0 except on `mpi:`
    /// backends.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let backend = Backend::current()?;
    /// if backend.rank() == 0 {
    ///     println!("only one process prints this");
    /// }
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn rank(&self) -> usize {
        self.0.world.map_or(0, World::rank)
    }

    /// How many processes share the backend's calls.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let backend: Backend = "sequential".parse()?;
    /// assert_eq!(backend.ranks(), 1);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn ranks(&self) -> usize {
        self.0.world.map_or(1, World::ranks)
    }

    /// Runs `work` with this as the calling thread's backend. Other threads keep theirs,
    /// so work that hands calls to rayon, as `par_iter` does, needs `par_install`.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let backend: Backend = "sequential".parse()?;
    /// assert_eq!(backend.install(|| Vector::filled(3, 2).sum())?, 6);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn install<R>(&self, work: impl FnOnce() -> R) -> R {
        let _installed = Scoped::set(&INSTALLED, Some(self.0));
        work()
    }

    /// Waits until the backend has finished all that it was given.
    ///
    /// # Errors
    /// If a kernel that this thread launched has faulted, or one of its commands has failed, and
    /// no read has reported that.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let start = std::time::Instant::now();
    /// let _copy = Vector::filled(1000, 1.0_f32).rev().collect()?;
    /// Backend::current()?.wait()?;
    /// println!("{:?}", start.elapsed());
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn wait(&self) -> Result<()> {
        self.0.executor.wait()
    }

    #[doc(hidden)]
    pub fn from_executor(name: &'static str, executor: impl Executor + 'static) -> Self {
        let executor = Box::new(executor);
        Self(Box::leak(Box::new(Started {
            name,
            executor,
            world: None,
        })))
    }

    #[doc(hidden)]
    pub fn executor(&self) -> &'static dyn Executor {
        &*self.0.executor
    }
}

/// The current backend's executor, for one terminal call. A profile gives that call's
/// events the location of the caller, so a terminal call has `#[track_caller]` too.
#[track_caller]
pub(crate) fn executor() -> Result<impl Deref<Target = dyn Executor>> {
    struct Calling {
        executor: &'static dyn Executor,
        _call: Call,
    }
    impl Deref for Calling {
        type Target = dyn Executor;

        #[inline]
        fn deref(&self) -> &Self::Target {
            self.executor
        }
    }
    let Backend(started) = Backend::current()?;
    Ok(Calling {
        executor: &*started.executor,
        _call: Call::enter(started.name),
    })
}

/// A container's items on rank 0 of the current backend, and `None` on any other rank.
///
/// All ranks must call it. Unlike [`as_slice`](Container::as_slice), it leaves the other ranks
/// with just their own rows, so it suits writing a result once.
///
/// ```
/// use skel::prelude::*;
///
/// let squares = generate(3, kernel!(|i: usize| i * i)).collect()?;
/// if let Some(items) = skel::gather(&squares)? {
///     assert_eq!(items, [0, 1, 4]);
/// }
/// # Ok::<(), skel::Error>(())
/// ```
#[track_caller]
pub fn gather<T: Element, S: Shape>(container: &Container<T, S>) -> Result<Option<&[T]>> {
    let _call = executor()?;
    match Backend::current()?.0.world {
        Some(world) => world.gather_on_first(storage_of(container), || container.as_slice()),
        None => container.as_slice().map(Some),
    }
}

fn default() -> Result<Backend> {
    let named = match env::var(VARIABLE) {
        Ok(name) if !name.trim().is_empty() => name.parse(),
        Err(VarError::NotUnicode(name)) => Err(Error::new(
            ErrorKind::UnknownBackend,
            format!("{} is not a backend", name.display()),
        )),
        _ => return Ok(Backend(registry::preferred())),
    };
    named.map_err(|error| Error::new(error.kind(), format!("{VARIABLE}: {error}")))
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        if name.trim().eq_ignore_ascii_case(automatic::NAME) {
            return Ok(automatic::get().0.clone());
        }
        name::start(name).map(Self)
    }
}

/// The name that parses to this backend, such as `rayon` or `cuda:0`.
impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name)
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Backend").field(&self.0.name).finish()
    }
}

impl PartialEq for Backend {
    fn eq(&self, other: &Self) -> bool {
        self.0.name == other.0.name
    }
}

impl Eq for Backend {}
