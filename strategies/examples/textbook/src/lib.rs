//! Minimax as the textbook has it: no cache and no pruning, so only for 3x3.

use tt_engine::prelude::*;

#[derive(Default)]
struct Textbook;

impl Strategy for Textbook {
    fn configure(&mut self, setup: &Setup) -> Result<(), Refusal> {
        if setup.rules().is_3x3() { Ok(()) } else { Err("it can only search 3x3".into()) }
    }

    fn choose(&self, board: &Board, turn: &Turn) -> Square {
        let scored: Vec<(i32, Square)> =
            board.open_squares().map(|square| (-score(&board.after(square)), square)).collect();
        let best = scored.iter().map(|scored| scored.0).max();
        turn.pick(scored.iter().filter(|scored| Some(scored.0) == best).map(|scored| scored.1))
    }
}

/// For the side to move. The more squares are left at the end, the more a win or a loss counts.
fn score(board: &Board) -> i32 {
    match board.outcome() {
        Some(Outcome::Win(_)) => -1 - board.open_squares().len() as i32,
        Some(Outcome::Draw) => 0,
        None => {
            board.open_squares().map(|square| -score(&board.after(square))).fold(i32::MIN, i32::max)
        }
    }
}

export_strategy!(Textbook);
