//! A strategy for tt. `tt check {name}` rebuilds it and shows where it goes wrong.
//! `cargo doc --open -p tt-engine` describes everything that a `Board` can do.

use tt_engine::prelude::*;

#[derive(Default)]
struct Bot;

impl Strategy for Bot {
    // Called whenever it is your turn. Return an open square: 1 2 3 / 4 5 6 / 7 8 9.
    fn choose(&self, board: &Board, turn: &Turn) -> Square {
        let me = board.to_move();

        // Win now if you can. `turn.pick` chooses one of the squares at random.
        let wins = board.winning_squares(me);
        if !wins.is_empty() {
            return turn.pick(wins);
        }

        // Your ideas go here. What if `me.opponent()` has a winning square?

        turn.pick(board.open_squares())
    }
}

export_strategy!(Bot);

// Run with `cargo test` in this folder.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_a_win() {
        // The moves so far, X first:  X X .
        //                             O O .
        //                             . . .
        let board: Board = "1 4 2 5".parse().unwrap();
        assert_eq!(Bot.choose(&board, &Turn::for_test(1)), Square::new(3));
    }
}
