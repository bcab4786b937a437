//! Everything that a strategy needs: `use tt_engine::prelude::*;`.

pub use crate::game::{Board, Line, Mark, Outcome, Rules, Square, SquareSet};
pub use crate::strategy::{Ending, Learner, Refusal, Setup, Strategy, Turn};
pub use crate::{export_learner, export_strategy};
