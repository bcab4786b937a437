//! What is true of positions and strategies: values, blunders, audits and exact odds.

mod audit;
mod blunder;
mod diagnosis;
mod endgame;
mod findings;
mod inexact;
mod judge;
mod odds;
mod perfect;
mod prober;
mod reply;
mod sampling;
mod solver;
mod tree;
mod witness;

pub use audit::{Audit, AuditError, SideAudit};
pub use blunder::{Blunder, BlunderKind, Remark, Review, ReviewedMove};
pub use diagnosis::Diagnosis;
pub use findings::{Loss, Pattern, SeenFault};
pub use inexact::Inexact;
pub use judge::{Judge, Value};
pub use odds::{OddsError, exact_tournament};
pub use solver::{GiveUp, Solution, Solver};

/// An exact probability.
pub type Chance = num_rational::BigRational;
