//! From source to program, by way of the disk cache.

use std::io::{self, Write};
use std::path::{self, PathBuf};
use std::sync::{LazyLock, Once};
use std::{env, fs};

use skel_runtime::Result;
use skel_runtime::driver::{DeviceInfo, Dialect};
use skel_runtime::profile::{EventKind, outlast_drivers};

use crate::Device;
use crate::cache::{Cache, digest};

const DUMP: &str = "SKEL_DUMP";

fn key(DeviceInfo { name, compiler, .. }: &DeviceInfo, source: &str) -> String {
    format!("{name}\n{compiler}\n{source}")
}

pub(crate) fn is_cached(device: &DeviceInfo, source: &str) -> bool {
    Cache::get().is_some_and(|cache| cache.read(&key(device, source)).is_some())
}

/// The program, and whether it was compiled or came from the cache.
pub(crate) fn build<D: Device>(
    device: &D,
    source: &str,
    entries: &[&str],
) -> Result<(D::Program, EventKind)> {
    dump(source, device.info().dialect);
    let (cache, key) = (Cache::get(), key(device.info(), source));
    let cached = cache.and_then(|cache| cache.read(&key));
    // SAFETY: the entry is whole, and `binary` gave it for this device and compiler.
    let built = match cached.map(|binary| unsafe { device.load(&binary, entries) }) {
        Some(Ok(program)) => (program, EventKind::CacheHit),
        None | Some(Err(_)) => {
            let program = device.compile(source, entries)?;
            if let Some(cache) = cache {
                // A cache that cannot be written only costs the next process a compilation.
                _ = cache.write(&key, || device.binary(&program));
            }
            (program, EventKind::Compile)
        }
    };
    // A driver may load its compiler only now.
    outlast_drivers();
    Ok(built)
}

/// Writes the source to the folder that the variable names, if any.
fn dump(source: &str, dialect: Dialect) {
    static FOLDER: LazyLock<Option<PathBuf>> =
        LazyLock::new(|| path::absolute(env::var_os(DUMP)?).ok());
    static COMPLAINT: Once = Once::new();
    let Some(folder) = &*FOLDER else { return };
    let extension = match dialect {
        Dialect::Cuda => "cu",
        Dialect::OpenCl => "cl",
    };
    let path = folder.join(format!("{:016x}.{extension}", digest(source.as_bytes())));
    if let Err(error) = fs::create_dir_all(folder).and_then(|()| fs::write(&path, source)) {
        let path = path.display();
        COMPLAINT
            .call_once(|| _ = writeln!(io::stderr(), "{DUMP}: could not write {path}: {error}"));
    }
}
