//! Turns requests to stop into a flag, so that a command can finish its sentence.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

static INTERRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, only the flag is set. Call it once, and only in a command that looks at the flag.
pub fn catch() -> std::io::Result<()> {
    // Not SIGHUP: there is no terminal left to restore, and `nohup` must keep its meaning.
    for signal in [SIGINT, SIGTERM, SIGQUIT] {
        signal_hook::flag::register(signal, Arc::clone(&INTERRUPT))?;
    }
    // A log that outgrows `ulimit -f` is then a write error, like a full disk.
    signal_hook::flag::register(SIGXFSZ, Arc::default()).map(drop)
}

pub fn was_interrupted() -> bool {
    INTERRUPT.load(Ordering::Relaxed)
}
