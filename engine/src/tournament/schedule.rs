//! Which games are played, and in which order.

use std::num::NonZeroU32;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Entrant;
use super::game::Pair;
use crate::game::{Board, Rules};
use crate::host::DiceKey;

/// The most strategies in one tournament.
pub const MAX_ENTRIES: usize = 1000;

/// This many entrants stay loaded while each of the others in turn plays them all, so a worker
/// starts once in this many pairings. Resuming a stored log depends on the order that this gives.
pub(super) const BLOCK: usize = 8;

/// What a tournament asks of each pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// Games for each pair.
    pub games: NonZeroU32,
    /// Random moves that start each game.
    pub openings: usize,
    /// The games in which a worker may die or time out before its strategy is disqualified.
    pub max_faults: NonZeroU32,
}

impl Default for Plan {
    fn default() -> Plan {
        Plan {
            games: const { NonZeroU32::new(100).unwrap() },
            openings: 0,
            max_faults: const { NonZeroU32::new(10).unwrap() },
        }
    }
}

impl Plan {
    /// The longest opening on this board. A longer one could hardly avoid ending the game.
    pub fn longest_opening(rules: Rules) -> usize {
        (rules.square_count() / 4).max(8)
    }
}

/// Random moves, none of which wins. Every pair gets the same one in the same round.
pub(super) fn opening(rules: Rules, plies: usize, key: DiceKey, round: u32) -> Board {
    let (mut board, mut dice) = (Board::new(rules), key.dice(round, 0));
    while board.moves().len() < plies {
        let winning = board.winning_squares(board.to_move());
        let quiet: Vec<_> =
            board.open_squares().filter(|&square| !winning.contains(square)).collect();
        board = dice
            .pick(quiet.into_iter())
            .map_or_else(|| Board::new(rules), |square| board.after(square));
    }
    board
}

/// The games that are still to come.
#[derive(Clone, Debug)]
pub(super) struct Schedule {
    /// The next pair is last.
    pairs: Vec<Pair>,
    next_game: u32,
    games: u32,
}

impl Schedule {
    pub fn new(entrants: usize, plan: Plan) -> Schedule {
        let later =
            |first| (first + 1..entrants).map(move |second| [Entrant(first), Entrant(second)]);
        let mut pairs: Vec<Pair> = (0..entrants).flat_map(later).collect();
        pairs.sort_by_key(|&[first, second]| std::cmp::Reverse((first.0 / BLOCK, second, first)));
        Schedule { pairs, next_game: 0, games: plan.games.get() }
    }

    /// The next pair in which neither is out, and its remaining games.
    pub fn peek(&mut self, is_out: impl Fn(Entrant) -> bool) -> Option<(Pair, Range<u32>)> {
        while self.next_game == self.games
            || self.pairs.last()?.iter().any(|&entrant| is_out(entrant))
        {
            self.pairs.pop();
            self.next_game = 0;
        }
        Some((*self.pairs.last()?, self.next_game..self.games))
    }

    /// Makes `number` the next game of the pair that [`Schedule::peek`] gave.
    pub fn go_to(&mut self, number: u32) {
        self.next_game = number;
    }
}
