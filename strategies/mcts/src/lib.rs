//! Monte Carlo tree search: plays many random games, and steers them towards what has worked.

mod dice;
mod tree;

use std::num::NonZeroU32;

use tt_engine::prelude::*;

use dice::Dice;
use tree::Tree;

struct Mcts {
    playouts: u32,
}

impl Default for Mcts {
    fn default() -> Mcts {
        Mcts { playouts: 2000 }
    }
}

impl Strategy for Mcts {
    fn configure(&mut self, setup: &Setup) -> Result<(), Refusal> {
        if let Some(playouts) = setup.option::<NonZeroU32>("playouts")? {
            self.playouts = playouts.get();
        }
        Ok(())
    }

    fn choose(&self, board: &Board, turn: &Turn) -> Square {
        // On a large board, a few thousand random games can overlook even a win in one.
        let me = board.to_move();
        for urgent in [board.winning_squares(me), board.winning_squares(me.opponent())] {
            if !urgent.is_empty() {
                return turn.pick(urgent);
            }
        }
        let mut dice = Dice::new(turn.seed());
        let mut tree = Tree::new(board);
        // The clock only matters when the playouts would not fit in the time limit.
        let reserve = turn.time_left() / 3;
        for _ in 0..self.playouts {
            tree.explore(&mut dice);
            if turn.time_left() <= reserve {
                break;
            }
        }
        tree.most_visited_move()
    }
}

export_strategy!(Mcts);
