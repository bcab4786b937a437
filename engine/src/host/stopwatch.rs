//! Times a move fairly on a busy machine.

use std::time::{Duration, Instant};

use super::os::Usage;

/// A longer gap between readings means that `tt` itself was held up, or suspended.
const LONGEST_CREDIBLE_GAP: Duration = Duration::from_millis(50);

/// Charges a worker for the time that it computed or slept, not for the time that it waited for a
/// core, and never for more than has passed.
pub(super) struct Stopwatch {
    started: Instant,
    cpu_at_start: Duration,
    last_reading: Instant,
    asleep: Duration,
}

impl Stopwatch {
    pub fn start(now: Instant, usage: Usage) -> Stopwatch {
        Stopwatch {
            started: now,
            cpu_at_start: usage.cpu,
            last_reading: now,
            asleep: Duration::ZERO,
        }
    }

    pub fn read(&mut self, now: Instant, usage: Usage) -> Duration {
        if !usage.is_runnable {
            self.asleep += (now - self.last_reading).min(LONGEST_CREDIBLE_GAP);
        }
        self.last_reading = now;
        (usage.cpu.saturating_sub(self.cpu_at_start) + self.asleep).min(now - self.started)
    }

    pub fn asleep(&self) -> Duration {
        self.asleep
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The charge, in milliseconds, after a second in which the worker got `cpu_percent` of a core.
    fn charge(cpu_percent: u64, is_runnable: bool) -> u128 {
        let start = Instant::now();
        let usage = |tick| Usage {
            cpu: Duration::from_micros(tick * 100 * cpu_percent),
            is_runnable,
            threads: 1,
        };
        let mut stopwatch = Stopwatch::start(start, usage(0));
        let readings = (1..=100)
            .map(|tick| stopwatch.read(start + Duration::from_millis(tick * 10), usage(tick)));
        readings.fold(0, |_, charged| charged.as_millis())
    }

    #[test]
    fn computing_and_sleeping_are_charged_but_waiting_for_a_core_is_not() {
        assert_eq!(charge(100, true), 1000);
        assert_eq!(charge(0, false), 1000);
        assert_eq!(charge(20, true), 200);
        assert_eq!(charge(400, true), 1000);
    }
}
