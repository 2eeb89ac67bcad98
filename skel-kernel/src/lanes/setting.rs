//! Whether to run lane code, as the build and the variable `SKEL_LANES` say.

use std::env;
use std::sync::OnceLock;

const VARIABLE: &str = "SKEL_LANES";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    Off,
    /// Lane code, but not in AVX-512.
    Avx2,
    On,
}

/// Without the optimiser, lane code takes several times as long as scalar code.
const DEFAULT: Setting = if cfg!(debug_assertions) {
    Setting::Off
} else {
    Setting::On
};

pub(super) fn setting() -> Setting {
    static SETTING: OnceLock<Setting> = OnceLock::new();
    *SETTING.get_or_init(|| {
        let value = env::var_os(VARIABLE).unwrap_or_default();
        match value.to_string_lossy().trim().to_lowercase().as_str() {
            "" => DEFAULT,
            "off" => Setting::Off,
            "avx2" => Setting::Avx2,
            "on" => Setting::On,
            other => {
                eprintln!("skel: ignoring {VARIABLE}={other}; it takes on, avx2 or off");
                DEFAULT
            }
        }
    })
}

/// Whether passes should run their lane code.
#[inline]
pub fn wanted() -> bool {
    super::supported() && setting() != Setting::Off
}
