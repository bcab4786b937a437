//! Catches a plugin's panics on its own side of the boundary, where its runtime is.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, Once, PoisonError};

/// The latest panic with its file and line, which only the hook is told.
static LATEST: Mutex<Option<String>> = Mutex::new(None);

pub(super) fn install_hook() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let print = panic::take_hook();
        let wants_backtrace = std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
        panic::set_hook(Box::new(move |info| {
            let message = info.payload_as_str().unwrap_or("panicked");
            let described = match info.location() {
                Some(place) => format!("{message} (at {}:{})", place.file(), place.line()),
                None => message.to_owned(),
            };
            if wants_backtrace {
                print(info);
            } else if cfg!(panic = "abort") {
                // Nothing will catch it, so last words are the only way to tell.
                eprintln!("{described}");
            }
            *LATEST.lock().unwrap_or_else(PoisonError::into_inner) = Some(described);
        }));
    });
}

#[inline]
pub(super) fn catch<T>(call: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(call)).map_err(|payload| {
        let latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner).take();
        // Dropping the payload could panic again, with nothing left to catch it.
        std::mem::forget(payload);
        let _ = std::io::Write::flush(&mut std::io::stdout());
        latest.unwrap_or_else(|| "panicked".to_owned())
    })
}
