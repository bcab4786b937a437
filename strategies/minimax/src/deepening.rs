//! Iterative deepening: alpha-beta to depth 1, 2, 3... keeping the last search that finished.

use std::collections::HashMap;
use std::num::NonZeroU8;
use std::time::Duration;

use tt_engine::prelude::*;

use crate::lines::{Lines, Score};

/// The score of a win, less the length of the game, so that sooner is better.
const WIN: Score = 1_000_000_000;
/// Any score beyond this is a win or loss that the search saw, not a guess.
const DECIDED: Score = WIN - Rules::MAX_SQUARES as Score - 1;
/// Only this many of the most promising moves are searched in a position.
const BREADTH: usize = 16;
/// The table stops growing here, at some 40 MiB.
const TABLE_CAPACITY: usize = 200_000;
const LONGEST_THINK: Duration = Duration::from_secs(1);

struct OutOfTime;

/// What an earlier visit found out about a position.
#[derive(Clone, Copy)]
struct Known {
    depth: u8,
    at_least: Score,
    at_most: Score,
    best: Square,
}

struct Search<'a> {
    position: Lines,
    /// Lives for one move, so that no answer depends on earlier questions.
    table: HashMap<[SquareSet; 2], Known>,
    turn: &'a Turn,
    /// Stop when the clock is down to this. `None` never looks at it.
    reserve: Option<Duration>,
}

/// The moves that scored best, at `depth` if one is given, else in half of the time allowed.
pub fn best_moves(board: &Board, depth: Option<NonZeroU8>, turn: &Turn) -> Vec<Square> {
    let reserve = depth.is_none().then(|| {
        let allowed = turn.time_left();
        allowed - (allowed / 2).min(LONGEST_THINK)
    });
    let mut search = Search { position: Lines::new(board), table: HashMap::new(), turn, reserve };
    let mut moves = search.position.candidates(2 * BREADTH);
    let mut best = vec![moves[0]];
    if moves.len() == 1 {
        return best;
    }
    let to_the_end = u8::try_from(board.open_squares().len()).unwrap_or(u8::MAX);
    for depth in 1..=depth.map_or(to_the_end, |depth| depth.get().min(to_the_end)) {
        let Ok((score, ties)) = search.root(&moves, depth) else { break };
        // When everything loses, the shallower choice at least makes the opponent find the win.
        if score > -DECIDED {
            best = ties;
        }
        if score.abs() >= DECIDED {
            break;
        }
        moves.sort_by_key(|square| !best.contains(square));
    }
    best
}

impl Search<'_> {
    /// The best score, and every move that reaches it.
    fn root(&mut self, moves: &[Square], depth: u8) -> Result<(Score, Vec<Square>), OutOfTime> {
        let (mut best, mut ties) = (-WIN, Vec::new());
        for &square in moves {
            // A window that opens just below the best so far tells a tie from a worse move.
            let score = self.score_move(square, depth - 1, best - 1, WIN)?;
            if score > best {
                (best, ties) = (score, Vec::new());
            }
            if score == best {
                ties.push(square);
            }
        }
        Ok((best, ties))
    }

    fn score_move(
        &mut self,
        square: Square,
        depth: u8,
        alpha: Score,
        beta: Score,
    ) -> Result<Score, OutOfTime> {
        self.position.play(square);
        let reply = self.alpha_beta(depth, -beta, -alpha);
        self.position.undo();
        Ok(-reply?)
    }

    /// The position's score if it lies between `alpha` and `beta`, else a bound beyond them.
    fn alpha_beta(&mut self, depth: u8, alpha: Score, beta: Score) -> Result<Score, OutOfTime> {
        let board = self.position.board();
        let (me, length, key) = (board.to_move(), board.moves().len() as Score, board.key());
        match board.outcome() {
            Some(Outcome::Win(_)) => return Ok(length - WIN),
            Some(Outcome::Draw) => return Ok(0),
            None if self.position.threatens(me) => return Ok(WIN - length - 1),
            None => {}
        }
        // A forced block costs no depth, so the search never stops in the middle of an attack.
        let is_forced = self.position.threatens(me.opponent());
        if depth == 0 && !is_forced {
            return Ok(self.position.evaluate());
        }
        if self.reserve.is_some_and(|reserve| self.turn.time_left() <= reserve) {
            return Err(OutOfTime);
        }

        let known = self.table.get(&key).copied();
        match known.filter(|known| known.depth >= depth) {
            Some(known) if known.at_least >= beta => return Ok(known.at_least),
            Some(known) if known.at_most <= alpha || known.at_least == known.at_most => {
                return Ok(known.at_most);
            }
            _ => {}
        }
        let mut moves = self.position.candidates(BREADTH);
        moves.sort_by_key(|&square| known.is_none_or(|known| known.best != square));

        let (mut score, mut best) = (-WIN, moves[0]);
        for square in moves {
            let tried =
                self.score_move(square, depth - u8::from(!is_forced), alpha.max(score), beta)?;
            if tried > score {
                (score, best) = (tried, square);
            }
            if score >= beta {
                break; // The opponent would never allow this position.
            }
        }
        if self.table.len() < TABLE_CAPACITY {
            let at_least = if score > alpha { score } else { -WIN };
            let at_most = if score < beta { score } else { WIN };
            self.table.insert(key, Known { depth, at_least, at_most, best });
        }
        Ok(score)
    }
}
