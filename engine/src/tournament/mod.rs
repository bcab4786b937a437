//! A round robin: who plays whom, the referee, the standings and the game log.
//!
//! Games are played in any order, on many threads, but they are recorded in the order of the
//! schedule. Everything that follows from them (the log, disqualifications, the report) is decided
//! as they are recorded, and so is the same for any number of threads, and after a resume.

mod elo;
mod game;
mod lane;
mod ledger;
pub mod log;
mod pool;
mod queue;
mod report;
mod resume;
mod runner;
mod schedule;
mod wave;

pub use game::{Entrant, Forfeit, Game};
pub use ledger::{DISTINCT_CAP, Ledger};
pub(crate) use report::Results;
pub use report::{Exclusion, Figure, Pairing, Report, Sample, Standing};
pub use runner::{Entered, Progress, Tournament, TournamentError};
pub use schedule::{MAX_ENTRIES, Plan};
