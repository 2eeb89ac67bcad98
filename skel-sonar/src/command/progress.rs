//! A run's progress bar, and the user's way to stop it.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle, WeakProgressBar};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::part;

/// What a shell gives for a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;
const POLL: Duration = Duration::from_millis(50);

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static BAR: OnceLock<WeakProgressBar> = OnceLock::new();

/// Lets Ctrl-C end the run from a thread of its own, as one kernel or one read may take minutes.
pub fn stop_on_signals() -> io::Result<()> {
    thread::Builder::new().spawn(|| {
        loop {
            thread::sleep(POLL);
            stop_if_asked();
        }
    })?;
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, Arc::clone(&STOP))?;
        flag::register(signal, Arc::clone(&STOP))?;
    }
    Ok(())
}

/// After Ctrl-C, removes the unfinished files and ends the process.
pub fn stop_if_asked() {
    if STOP.load(Ordering::Relaxed) {
        part::abandon(|| {
            if let Some(bar) = BAR.get().and_then(WeakProgressBar::upgrade) {
                bar.finish_and_clear();
            }
            let _ = writeln!(io::stderr(), "error: interrupted; no file was changed");
            // A driver's exit handlers would wait for its kernel, or free what that still uses.
            low_level::exit(INTERRUPTED);
        });
    }
}

/// It shows only if standard error is a terminal, and leaves no trace.
pub fn bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left");
    let bar = ProgressBar::new(length as u64)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear);
    BAR.get_or_init(|| bar.downgrade());
    bar
}
