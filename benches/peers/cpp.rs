//! Building and loading the C++ peers in `cpp/`.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use libloading::Library;

use crate::particles::Body;
use crate::water::Cell;

const FILES: [&str; 4] = ["arithmetic", "grids", "sonar", "streams"];

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/cpp");
    let built = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let objects = FILES.map(|name| {
        let object = built.join(name).with_extension("o");
        let source = sources.join(name).with_extension("cpp");
        let flags = ["-Ofast", "-march=native", "-std=c++17", "-fPIC", "-c"];
        compile(&flags, &[source], &object);
        object
    });
    // Linking with `-Ofast` would make the whole process flush subnormals, skel too.
    let library = built.join("peers.so");
    compile(&["-shared"], &objects, &library);
    // SAFETY: the library has no initialisers but OpenMP's.
    unsafe { Library::new(&library) }.expect("the C++ peers load")
});

fn compile(flags: &[&str], inputs: &[std::path::PathBuf], output: &Path) {
    let mut command = Command::new("g++");
    command.arg("-fopenmp").args(flags).args(inputs);
    let status = command.arg("-o").arg(output).status();
    let status = status.expect("the C++ peers need g++ with OpenMP");
    assert!(status.success(), "{command:?} failed");
}

macro_rules! functions {
    ($(fn $name:ident($($parameter:ident: $ty:ty),*);)*) => {$(
        /// # Safety
        /// Each pointer leads to as many items as the C++ function of this name reads or writes.
        #[allow(clippy::too_many_arguments)]
        pub unsafe fn $name($($parameter: $ty),*) {
            static FUNCTION: LazyLock<unsafe extern "C" fn($($ty),*)> = LazyLock::new(|| {
                // SAFETY: this is the function's signature, and the library is never unloaded.
                *unsafe { LIBRARY.get(stringify!($name).as_bytes()) }.expect("the peer exists")
            });
            // SAFETY: by the caller's promise.
            unsafe { FUNCTION($($parameter),*) }
        }
    )*};
}

functions! {
    fn wave(n: usize, x: *const f32, out: *mut f32);
    fn mandelbrot(side: usize, limit: u32, out: *mut u32);
    fn black_scholes(n: usize, spot: *const f32, strike: *const f32, years: *const f32, out: *mut f32);
    fn monte_carlo(n: usize, darts: u32, seed: u64, out: *mut u32);
    fn potential(n: usize, x: *const f32, y: *const f32, z: *const f32, q: *const f32, out: *mut f32);
    fn nbody(n: usize, bodies: *const Body, out: *mut Body);

    fn saxpy(n: usize, a: f32, x: *const f32, y: *mut f32);
    fn sum(n: usize, x: *const f32, out: *mut f32);
    fn dot(n: usize, x: *const f32, y: *const f32, out: *mut f32);
    fn scan(n: usize, x: *const u32, out: *mut u32);

    fn sobel(side: usize, image: *const f32, out: *mut f32);
    fn shallow_water(side: usize, cells: *const Cell, out: *mut Cell);

    fn delay(shape: *const [usize; 4], x: *const f32, y: *const f32, sources: *const [f32; 2], tables: *const f32, out: *mut f32);
    fn noisegen(channels: usize, samples: usize, first: usize, seed: u64, filter: *const f64, delays: *mut f64, out: *mut f32);
    fn edatacalc(shape: *const [usize; 4], speed: f64, period: f64, hydrophones: *const f64, sources: *const f64, tables: *const f32, out: *mut f32);
}
