//! Follows a short list of rules, and picks among the squares of the first that offers any.

use std::num::NonZeroUsize;

use tt_engine::prelude::*;

type Rule = fn(&Board) -> SquareSet;

const TACTICS: &[Rule] = &[win_now, block];
const PLAN_ON_3X3: &[Rule] = &[centre, early_threatening_corner, early_corner];
const PLAN_ELSEWHERE: &[Rule] = &[build_lines];

#[derive(Default)]
struct Hard {
    /// How many of its own moves it makes before it looks for wins and blocks.
    moves_without_tactics: usize,
}

impl Strategy for Hard {
    fn configure(&mut self, setup: &Setup) -> Result<(), Refusal> {
        if let Some(first) = setup.option::<NonZeroUsize>("tactics_from_move")? {
            self.moves_without_tactics = first.get() - 1;
        }
        Ok(())
    }

    fn choose(&self, board: &Board, turn: &Turn) -> Square {
        let tactics = if own_moves(board) < self.moves_without_tactics { &[] } else { TACTICS };
        let plan = if board.rules().is_3x3() { PLAN_ON_3X3 } else { PLAN_ELSEWHERE };
        let mut offers = tactics.iter().chain(plan).map(|rule| rule(board));
        match offers.find(|squares| !squares.is_empty()) {
            Some(squares) => turn.pick(squares),
            None => turn.pick(board.open_squares()),
        }
    }
}

/// How many moves the side to move has made.
fn own_moves(board: &Board) -> usize {
    board.moves().len() / 2
}

fn win_now(board: &Board) -> SquareSet {
    board.winning_squares(board.to_move())
}

fn block(board: &Board) -> SquareSet {
    board.winning_squares(board.to_move().opponent())
}

fn centre(board: &Board) -> SquareSet {
    board.open_squares().filter(|&square| square == board.rules().centre()).collect()
}

fn early_threatening_corner(board: &Board) -> SquareSet {
    let threatens =
        |&corner: &Square| !board.after(corner).winning_squares(board.to_move()).is_empty();
    early_corner(board).into_iter().filter(threatens).collect()
}

/// The open corners, on its first and second move.
fn early_corner(board: &Board) -> SquareSet {
    let corners = board.rules().corners().into_iter();
    corners.filter(|&corner| own_moves(board) < 2 && board.is_open(corner)).collect()
}

/// The squares that add most to lines that it can still complete. Fuller lines count far more.
fn build_lines(board: &Board) -> SquareSet {
    let (me, rules) = (board.to_move(), board.rules());
    let line_worth = |&line: &Line| match board.count_in(line, me.opponent()) {
        0 => 8u64.pow(board.count_in(line, me) as u32),
        _ => 0,
    };
    let worths: Vec<u64> = rules.lines().iter().map(line_worth).collect();
    let worth =
        |square| rules.lines_through(square).iter().map(|line| worths[line.index()]).sum::<u64>();
    let best = board.open_squares().map(worth).max();
    board.open_squares().filter(|&square| Some(worth(square)) == best).collect()
}

export_strategy!(Hard);
