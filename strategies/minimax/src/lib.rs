//! Searches the game tree: all of it on 3x3, and as deep as time allows on larger boards.

mod deepening;
mod exact;
mod lines;

use std::num::NonZeroU8;

use tt_engine::prelude::*;

#[derive(Default)]
struct Minimax {
    exact: exact::Search,
    /// With a fixed depth it ignores the clock, and so its games repeat.
    depth: Option<NonZeroU8>,
}

impl Strategy for Minimax {
    fn configure(&mut self, setup: &Setup) -> Result<(), Refusal> {
        self.depth = setup.option("depth")?;
        Ok(())
    }

    fn choose(&self, board: &Board, turn: &Turn) -> Square {
        if board.rules().is_3x3() {
            turn.pick(self.exact.best_moves(board))
        } else {
            turn.pick(deepening::best_moves(board, self.depth, turn))
        }
    }
}

export_strategy!(Minimax);
