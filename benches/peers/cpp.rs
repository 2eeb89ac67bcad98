//! The native peers: C++ functions with OpenMP, and their twins in ISPC.
//!
//! Each build is a library, and a function has the same name in all that have it. A call goes to the
//! build whose [`Build::run`] surrounds it.

#[path = "toolchain.rs"]
pub mod toolchain;

use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use libloading::Library;

use crate::particles::Body;
use crate::water::Cell;

static LIBRARIES: LazyLock<Vec<(&str, Library)>> = LazyLock::new(|| {
    let load = |recipe: &toolchain::Recipe| {
        // SAFETY: the library has no initialisers but OpenMP's.
        let library = unsafe { Library::new(recipe.library()) };
        (recipe.name, library.expect("the native peers load"))
    };
    toolchain::recipes().iter().map(load).collect()
});

static CURRENT: AtomicUsize = AtomicUsize::new(0);
static WAS_MISSING: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy)]
pub struct Build(usize);

impl Build {
    pub fn all() -> impl Iterator<Item = Build> {
        (0..LIBRARIES.len()).map(Build)
    }

    pub fn name(self) -> &'static str {
        LIBRARIES[self.0].0
    }

    /// Whether this build has the functions that `calls` calls. Those that it lacks do nothing.
    pub fn run(self, calls: impl FnOnce()) -> bool {
        CURRENT.store(self.0, Relaxed);
        WAS_MISSING.store(false, Relaxed);
        calls();
        !WAS_MISSING.load(Relaxed)
    }
}

/// Runs `calls` with each of OpenMP's threads on a core of its own.
pub fn with_bound_threads<R>(calls: impl FnOnce() -> R) -> R {
    // SAFETY: the function takes no pointer.
    let bind = |is_bound| Build::all().any(|build| build.run(|| unsafe { bind_threads(is_bound) }));
    bind(true);
    let result = calls();
    bind(false);
    result
}

macro_rules! functions {
    ($(fn $name:ident($($parameter:ident: $ty:ty),*);)*) => {$(
        /// # Safety
        /// Each pointer leads to as many items as the C++ function of this name reads or writes.
        #[allow(clippy::too_many_arguments)]
        pub unsafe fn $name($($parameter: $ty),*) {
            type Function = unsafe extern "C" fn($($ty),*);
            static FUNCTIONS: LazyLock<Vec<Option<Function>>> = LazyLock::new(|| {
                // SAFETY: this is the function's signature, and no library is ever unloaded.
                let find = |library: &Library| Some(*unsafe { library.get(stringify!($name)) }.ok()?);
                LIBRARIES.iter().map(|(_, library)| find(library)).collect()
            });
            match FUNCTIONS[CURRENT.load(Relaxed)] {
                // SAFETY: by the caller's promise.
                Some(function) => unsafe { function($($parameter),*) },
                None => WAS_MISSING.store(true, Relaxed),
            }
        }
    )*};
}

functions! {
    fn bind_threads(is_bound: bool);

    fn wave(n: usize, x: *const f32, out: *mut f32);
    fn softplus(n: usize, x: *const f64, out: *mut f64);
    fn mandelbrot(side: usize, limit: u32, out: *mut u32);
    fn black_scholes(n: usize, spot: *const f32, strike: *const f32, years: *const f32, out: *mut f32);
    fn monte_carlo(n: usize, darts: u32, seed: u64, out: *mut u32);

    fn potential(n: usize, x: *const f32, y: *const f32, z: *const f32, q: *const f32, out: *mut f32);
    fn nbody(n: usize, bodies: *const Body, out: *mut Body);
    fn fall(n: usize, bodies: *mut Body);
    fn nearest(n: usize, points: *const [f32; 2], others: *const [f32; 2], out: *mut f32);

    fn walk(n: usize, steps: u32, seed: u64, out: *mut f32);
    fn oscillate(n: usize, steps: usize, stiffness: *const f32, out: *mut f32);

    fn grey(n: usize, rgb: *const [u8; 3], out: *mut u8);
    fn saturating_sum(n: usize, a: *const u8, b: *const u8, out: *mut u8);
    fn histogram(n: usize, x: *const u8, out: *mut u64);

    fn interpolate(n: usize, x: *const f32, table: *const f32, out: *mut f32);
    fn bisect(n: usize, x: *const f32, len: usize, table: *const f32, out: *mut u32);
    fn sparse(rows: usize, offsets: *const u32, cols: *const u32, values: *const f32, x: *const f32, out: *mut f32);

    fn small_cubic(n: usize, x: *const f64, out: *mut f64);
    fn small_dot(n: usize, x: *const f32, y: *const f32, out: *mut f32);

    fn argmax(n: usize, x: *const f32, out: *mut u32);
    fn sum_rows(rows: usize, cols: usize, x: *const f32, out: *mut f32);
    fn sum_cols(side: usize, x: *const f64, out: *mut f64);
    fn sum_segments(segments: usize, offsets: *const u32, x: *const f32, out: *mut f32);
    fn keep_positive(n: usize, x: *const f32, out: *mut f32);
    fn sum_positive_squares(n: usize, x: *const f32, out: *mut f32);

    fn transpose(side: usize, x: *const f32, out: *mut f32);
    fn radix_sort(n: usize, x: *const u32, scratch: *mut u32, out: *mut u32);

    fn fir(n: usize, x: *const f32, taps: *const f32, out: *mut f32);
    fn sliding_max(n: usize, x: *const f32, out: *mut f32);

    fn saxpy(n: usize, a: f32, x: *const f32, y: *mut f32);
    fn sum(n: usize, x: *const f32, out: *mut f32);
    fn dot(n: usize, x: *const f32, y: *const f32, out: *mut f32);
    fn scan(n: usize, x: *const u32, out: *mut u32);

    fn sobel(side: usize, image: *const f32, out: *mut f32);
    fn blur(side: usize, image: *const u8, out: *mut u8);
    fn five_point(side: usize, grid: *const f32, out: *mut f32);
    fn seven_point(side: usize, grid: *const f64, out: *mut f64);
    fn shallow_water(side: usize, cells: *const Cell, out: *mut Cell);

    fn delay(shape: *const [usize; 4], x: *const f32, y: *const f32, sources: *const [f32; 2], tables: *const f32, out: *mut f32);
    fn noisegen(channels: usize, samples: usize, first: usize, seed: u64, filter: *const f64, delays: *mut f64, out: *mut f32);
    fn edatacalc(shape: *const [usize; 4], speed: f64, period: f64, hydrophones: *const f64, sources: *const f64, tables: *const f32, out: *mut f32);
}
