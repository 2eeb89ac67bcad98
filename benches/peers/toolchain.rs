//! Compiling the peers in `cpp/` and `ispc/`, for the instructions that skel's lanes use.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const CPP_FLAGS: [&str; 4] = ["-fopenmp", "-Ofast", "-std=c++17", "-fPIC"];
const ISPC_FLAGS: [&str; 4] = ["-O3", "--opt=fast-math", "--pic", "--wno-perf"];

/// One way to make a library of peers.
pub struct Recipe {
    pub name: &'static str,
    machine: &'static [&'static str],
    /// With a target, the library is made of `ispc/`.
    ispc_target: Option<&'static str>,
}

/// The best width of vectors differs from kernel to kernel, so there is a recipe for each.
pub fn recipes() -> Vec<Recipe> {
    const NATIVE: &[&str] = &["-march=native"];
    const YMM: &[&str] = &["-march=native", "-mprefer-vector-width=256"];
    const ZMM: &[&str] = &["-march=native", "-mprefer-vector-width=512"];
    const AVX2: &[&str] = &["-march=x86-64-v3", "-mtune=native"];
    let recipe = |name, machine, ispc_target| Recipe {
        name,
        machine,
        ispc_target,
    };
    let lanes = "rayon".parse::<skel::Backend>();
    let mut recipes = match lanes.map(|rayon| rayon.description()) {
        Ok(lanes) if lanes.starts_with("AVX-512") => vec![
            recipe("C++, 256 bits", YMM, None),
            recipe("C++, 512 bits", ZMM, None),
            recipe("ISPC, 16 lanes", NATIVE, Some("avx512skx-i32x16")),
            recipe("ISPC, 32 lanes", NATIVE, Some("avx512skx-i16x32")),
        ],
        Ok(lanes) if lanes.starts_with("AVX2") => vec![
            recipe("C++", AVX2, None),
            recipe("ISPC, 8 lanes", AVX2, Some("avx2-i32x8")),
            recipe("ISPC, 16 lanes", AVX2, Some("avx2-i32x16")),
        ],
        _ => vec![
            recipe("C++", NATIVE, None),
            recipe("ISPC", NATIVE, Some("host")),
        ],
    };
    if ispc().is_none() {
        eprintln!("The ISPC peers are left out. `scripts/test peers` installs their compiler.");
        recipes.retain(|recipe| recipe.ispc_target.is_none());
    }
    recipes
}

/// The compiler on the path, or else the one that `scripts/test` installs.
pub fn ispc() -> Option<PathBuf> {
    let home = env::home_dir().unwrap_or_default();
    let cache = env::var_os("XDG_CACHE_HOME").map_or(home.join(".cache"), PathBuf::from);
    let places = ["ispc".into(), cache.join("skel/ispc/bin/ispc")];
    (places.into_iter()).find(|ispc| Command::new(ispc).arg("--version").output().is_ok())
}

/// What the command printed.
fn run(command: &mut Command) -> Vec<u8> {
    let output = command.output().expect("the peers need g++ with OpenMP");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed:\n{errors}");
    output.stdout
}

impl Recipe {
    /// The library's path. It is compiled again only if a source, a compiler or the CPU differs.
    pub fn library(&self) -> PathBuf {
        let built = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let library = built.join(format!("peers-{:016x}.so", self.fingerprint()));
        if !library.exists() {
            let scratch = tempfile::tempdir_in(built).expect("there is a folder for objects");
            let linked = scratch.path().join("peers.so");
            let sources = self.sources().into_iter();
            let objects = sources.filter_map(|source| self.compile(&source, scratch.path()));
            // Linking with `-Ofast` would make the whole process flush subnormals, skel too.
            let mut link = Command::new("g++");
            link.args(["-fopenmp", "-shared", "-o"]).arg(&linked);
            // For 32 lanes, ISPC 1.17 puts the same helper into every object.
            link.arg("-Wl,--allow-multiple-definition");
            run(link.args(objects));
            fs::rename(linked, &library).expect("the library moves");
        }
        library
    }

    fn sources(&self) -> Vec<PathBuf> {
        let peers = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers");
        let files = fs::read_dir(peers.join(self.ispc_target.map_or("cpp", |_| "ispc")));
        let files = files.expect("the peers have sources").flatten();
        let mut sources = Vec::from_iter(files.map(|file| file.path()));
        sources.sort();
        sources
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (CPP_FLAGS, ISPC_FLAGS, self.machine, self.ispc_target).hash(&mut hasher);
        // The predefined macros name the compiler's version and the CPU's features.
        run(self.cpp().args(["-E", "-dM", "-xc++", "-"])).hash(&mut hasher);
        let version = self.ispc().map(|mut ispc| run(ispc.arg("--version")));
        version.hash(&mut hasher);
        for source in self.sources() {
            fs::read(source).ok().hash(&mut hasher);
        }
        hasher.finish()
    }

    fn cpp(&self) -> Command {
        let mut command = Command::new("g++");
        command.args(CPP_FLAGS).args(self.machine).arg("-c");
        command
    }

    fn ispc(&self) -> Option<Command> {
        let target = format!("--target={}", self.ispc_target?);
        let mut command = Command::new(ispc()?);
        command.args(ISPC_FLAGS).arg(target);
        Some(command)
    }

    /// The path of the object, unless `source` is a header.
    fn compile(&self, source: &Path, folder: &Path) -> Option<PathBuf> {
        let mut command = match source.extension()?.to_str()? {
            "cpp" => self.cpp(),
            "ispc" => self.ispc()?,
            _ => return None,
        };
        let object = folder.join(source.file_name()?).with_extension("o");
        run(command.arg(source).arg("-o").arg(&object));
        Some(object)
    }
}
