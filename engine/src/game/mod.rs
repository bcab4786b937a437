//! The rules: boards, squares, marks and lines.

mod board;
mod geometry;
mod legality;
mod line;
mod mark;
mod notation;
mod rules;
mod square;
mod square_set;

pub use board::Board;
pub use legality::IllegalMove;
pub(crate) use legality::place;
pub use line::Line;
pub use mark::{Mark, Outcome};
pub use notation::{MoveList, NotationError};
pub use rules::{Rules, RulesError};
pub use square::Square;
pub use square_set::{SquareSet, Squares};
