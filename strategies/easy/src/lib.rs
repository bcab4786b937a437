//! Plays any open square.

use tt_engine::prelude::*;

#[derive(Default)]
struct Easy;

impl Strategy for Easy {
    fn choose(&self, board: &Board, turn: &Turn) -> Square {
        turn.pick(board.open_squares())
    }
}

export_strategy!(Easy);
