use std::fmt;

use super::square_set::{bit, has};
use super::{Mark, Outcome, Square};

/// The one check that every move passes, on a [`Board`](super::Board) or in a tournament.
/// `mover` and `waiting` are the two sides' squares, as bits, after `ply` moves of a live game.
/// `wins` is asked about the mover's squares once they include the new one.
#[inline(always)]
pub(crate) fn place(
    (square, square_count): (Square, usize),
    (mover, waiting): (&mut [u64], &[u64]),
    ply: usize,
    wins: impl Fn(&[u64], Square) -> bool,
) -> Result<Option<Outcome>, IllegalMove> {
    if square.index() >= square_count {
        return Err(IllegalMove::OffBoard { square, square_count });
    }
    let mark = Mark::to_move_after(ply);
    let word = if mover.len() == 1 { 0 } else { square.index() / 64 };
    if (mover[word] | waiting[word]) & bit(square) != 0 {
        let by = if has(mover, square) { mark } else { mark.opponent() };
        return Err(IllegalMove::Taken { square, by });
    }
    mover[word] |= bit(square);
    let otherwise = (ply + 1 == square_count).then_some(Outcome::Draw);
    Ok(std::hint::select_unpredictable(wins(mover, square), Some(Outcome::Win(mark)), otherwise))
}

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The board has no such square.
    OffBoard {
        /// The square that was tried.
        square: Square,
        /// How many the board has.
        square_count: usize,
    },
    /// The square has a mark already.
    Taken {
        /// The square that was tried.
        square: Square,
        /// Whose mark it has.
        by: Mark,
    },
    /// The game has ended.
    GameOver,
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OffBoard { square, square_count } => {
                write!(f, "there is no square {square}; squares are 1 to {square_count}")
            }
            Self::Taken { square, by } => write!(f, "square {square} is already taken by {by}"),
            Self::GameOver => f.write_str("the game is already over"),
        }
    }
}

impl std::error::Error for IllegalMove {}
