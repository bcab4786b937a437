//! A progress bar that appears only on a terminal, and only once a wait is long enough to notice.

use std::fmt::Write;
use std::sync::Once;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

const DELAY: Duration = Duration::from_millis(300);

pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    reveal: Once,
}

impl Progress {
    /// `template` is in indicatif's notation, and `{time_left}` is a clause once there is an estimate.
    pub fn new(template: &str) -> Progress {
        let style = ProgressStyle::with_template(template)
            .expect("the templates are fixed")
            .progress_chars("=> ")
            .with_key("time_left", |state: &ProgressState, out: &mut dyn Write| {
                if state.per_sec() > 0.0 {
                    let _ = write!(out, ", {:#} left", HumanDuration(state.eta()));
                }
            });
        Progress {
            bar: ProgressBar::hidden().with_style(style),
            started: Instant::now(),
            reveal: Once::new(),
        }
    }

    pub fn update(&self, done: u64, total: u64, message: impl FnOnce() -> String) {
        if self.started.elapsed() < DELAY {
            return;
        }
        self.bar.set_length(total);
        self.bar.set_position(done);
        self.bar.set_message(message());
        self.reveal.call_once(|| {
            // What was done before the first update would look like a burst of speed.
            self.bar.reset_eta();
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        });
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
