//! Learns like Donald Michie's MENACE: a matchbox for each position, holding beads for each move.
//! It draws a bead to choose, and after the game adds or removes beads for the moves that it made.

use std::collections::HashMap;

use tt_engine::prelude::*;

const FIRST_BEADS: usize = 8;
const MOST_BEADS: usize = 3000;
/// It stops opening new boxes here, which only a large board would reach.
const MOST_BOXES: usize = 20_000;

#[derive(Default)]
struct Matchbox {
    boxes: HashMap<[SquareSet; 2], Vec<(Square, usize)>>,
}

impl Learner for Matchbox {
    fn choose(&mut self, board: &Board, turn: &Turn) -> Square {
        let Some(beads) = self.boxes.get(&board.key()) else {
            return turn.pick(board.open_squares());
        };
        let drawn = turn.random_below(beads.iter().map(|&(_, count)| count).sum());
        let mut each_bead =
            beads.iter().flat_map(|&(square, count)| std::iter::repeat_n(square, count));
        each_bead.nth(drawn).expect("it drew one of them")
    }

    fn game_over(&mut self, game: &Board, ending: Ending) {
        for (ply, &played) in game.moves().iter().enumerate().skip(ending.side.index()).step_by(2) {
            let board = game.rewound_to(ply);
            if self.boxes.len() < MOST_BOXES {
                let fresh = || board.open_squares().map(|square| (square, FIRST_BEADS)).collect();
                self.boxes.entry(board.key()).or_insert_with(fresh);
            }
            let beads = self.boxes.get_mut(&board.key()).into_iter().flatten();
            for (_, count) in beads.filter(|(square, _)| *square == played) {
                *count = match ending.outcome {
                    Outcome::Win(winner) if winner == ending.side => (*count * 3).min(MOST_BEADS),
                    Outcome::Draw => *count,
                    // One bead always stays, so that a box is never empty.
                    Outcome::Win(_) => (*count / 4).max(1),
                };
            }
        }
    }
}

export_learner!(Matchbox);
