//! Textbook minimax, in its negamax form: my score is the negative of my opponent's.

use std::cell::RefCell;
use std::collections::HashMap;

use tt_engine::prelude::*;

/// For the side to move: above 0 wins, 0 draws, below 0 loses. Further from 0 is sooner.
type Score = i32;

#[derive(Default)]
pub struct Search {
    /// Many move orders lead to one position, which needs scoring only once.
    scores: RefCell<HashMap<[SquareSet; 2], Score>>,
}

impl Search {
    /// The soonest wins, else the draws, else the latest losses.
    pub fn best_moves(&self, board: &Board) -> SquareSet {
        let best = self.score(board);
        board.open_squares().filter(|&square| -self.score(&board.after(square)) == best).collect()
    }

    fn score(&self, board: &Board) -> Score {
        if let Some(&known) = self.scores.borrow().get(&board.key()) {
            return known;
        }
        let score = match board.outcome() {
            // The side that just moved has won, and the more squares are left, the sooner it did.
            Some(Outcome::Win(_)) => -1 - board.open_squares().len() as Score,
            Some(Outcome::Draw) => 0,
            None => board
                .open_squares()
                .map(|square| -self.score(&board.after(square)))
                .fold(Score::MIN, Score::max),
        };
        self.scores.borrow_mut().insert(board.key(), score);
        score
    }
}
