//! A round robin: who plays whom, the referee, the standings and the game log.
//!
//! Games are played in any order, on many threads, but they are recorded in the order of the
//! schedule. Everything that follows from them (the log, disqualifications, the report) is decided
//! as they are recorded, and so is the same for any number of threads, and after a resume.

mod elo;
mod figure;
mod game;
mod lane;
mod ledger;
pub mod log;
mod pool;
mod queue;
mod referee;
mod report;
mod resume;
mod runner;
mod schedule;
mod standings;
mod tally;
mod wave;

pub use figure::Figure;
pub use game::{Entrant, Forfeit, Game};
pub use ledger::{DISTINCT_CAP, Ledger};
pub(crate) use report::Results;
pub use report::{Exclusion, Pairing, Report, Sample};
pub use runner::{Entered, Progress, Tournament, TournamentError};
pub use schedule::{MAX_ENTRIES, Plan};
pub use standings::Standing;
pub(crate) use tally::Tally;
