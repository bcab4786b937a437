//! Proves who wins a position.
//!
//! It asks "can this side force a win?" of each side in turn; two noes are a draw. Each question is
//! a depth-first proof-number search over the lines that can still be completed.

mod bits;
mod pairing;
mod position;
mod search;
mod survey;
mod table;

use bytesize::ByteSize;
use search::Search;

use crate::game::{Board, Outcome, Rules, Square};

/// A position's value under best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    /// How the game ends.
    pub outcome: Outcome,
    /// A move that keeps that value, unless the game is over.
    pub best_move: Option<Square>,
}

/// Asked now and then, with the number of positions searched so far: whether to give up.
pub type GiveUp<'a> = &'a mut dyn FnMut(u64) -> bool;

/// Solves positions of one board size. What it proves for one, it keeps for the next.
pub struct Solver(Sized);

/// The same search, with bit sets just wide enough for the board.
enum Sized {
    Small(Search<1>),
    Medium(Search<2>),
    Large(Search<7>),
}

impl Solver {
    /// A solver whose table grows as needed, up to `memory`.
    pub fn new(rules: Rules, memory: ByteSize) -> Solver {
        Solver(match rules.square_count() {
            ..=64 => Sized::Small(Search::new(rules, memory)),
            65..=128 => Sized::Medium(Search::new(rules, memory)),
            _ => Sized::Large(Search::new(rules, memory)),
        })
    }

    /// The proven value of the position, or `None` if it gave up first.
    pub fn solve(&mut self, board: &Board, give_up: GiveUp<'_>) -> Option<Solution> {
        if let Some(outcome) = board.outcome() {
            return Some(Solution { outcome, best_move: None });
        }
        let (outcome, best_move) = match &mut self.0 {
            Sized::Small(search) => search.solve(board, give_up),
            Sized::Medium(search) => search.solve(board, give_up),
            Sized::Large(search) => search.solve(board, give_up),
        }?;
        Some(Solution { outcome, best_move: Some(best_move) })
    }
}
