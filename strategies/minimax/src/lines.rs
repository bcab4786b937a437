//! A position as counts of marks per line, which is all that the evaluation needs.

use tt_engine::prelude::*;

/// For the side to move: more is better.
pub type Score = i32;

pub struct Lines {
    board: Board,
    /// X's and O's marks in each line.
    counts: Vec<[u8; 2]>,
    /// What a line that only one side has marks in is worth to it, by their number.
    worth: Vec<Score>,
    /// The worth of each side's lines.
    totals: [Score; 2],
    /// For each side, how many lines lack only one mark.
    threats: [i32; 2],
    /// For each square, what a mark there would add to its owner's lines and take from the other's.
    urgency: Vec<Score>,
    /// Breaks ties: lines have more room to grow in the middle.
    off_centre: Vec<usize>,
}

impl Lines {
    pub fn new(board: &Board) -> Lines {
        let rules = board.rules();
        // Each mark makes a line worth five times more, over the last few before it is complete.
        let free = rules.line_length().saturating_sub(6);
        let worth =
            |marks: usize| (marks as Score).min(1) * 5i32.pow(marks.saturating_sub(free) as u32);
        let off_centre = |square| {
            let (column, row) = rules.column_and_row(square);
            (2 * column + 1).abs_diff(rules.width()) + (2 * row + 1).abs_diff(rules.height())
        };
        let mut lines = Lines {
            board: Board::new(rules),
            counts: vec![[0; 2]; rules.lines().len()],
            worth: (0..=rules.line_length() + 1).map(worth).collect(),
            totals: [0; 2],
            threats: [0; 2],
            urgency: vec![0; rules.square_count()],
            off_centre: rules.squares().into_iter().map(off_centre).collect(),
        };
        rules.lines().iter().for_each(|&line| lines.account_for(line, 1));
        board.moves().iter().for_each(|&square| lines.play(square));
        lines
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn play(&mut self, square: Square) {
        self.count(square, self.board.to_move(), 1);
        self.board.play(square).expect("the search only tries open squares");
    }

    pub fn undo(&mut self) {
        let square = self.board.undo().expect("the search only undoes what it played");
        self.count(square, self.board.to_move(), -1);
    }

    /// A guess at the position. The side to move gets to use its lines first, so they count more.
    pub fn evaluate(&self) -> Score {
        let me = self.board.to_move();
        self.totals[me.index()] * 3 / 2 - self.totals[me.opponent().index()]
    }

    /// Whether `mark` could win with one move.
    pub fn threatens(&self, mark: Mark) -> bool {
        self.threats[mark.index()] > 0
    }

    /// Up to `most` moves, the most promising first. A win or a block is the only move worth trying.
    pub fn candidates(&self, most: usize) -> Vec<Square> {
        let me = self.board.to_move();
        if let Some(mark) = [me, me.opponent()].into_iter().find(|&mark| self.threatens(mark)) {
            let lacks_one = |line: &Line| self.is_threat(self.counts[line.index()], mark);
            let lines = self.board.rules().lines().iter().copied().filter(lacks_one);
            let squares =
                lines.flat_map(Line::squares).filter(|&square| self.board.is_open(square));
            return squares.take(1).collect();
        }
        let rank = |square: &Square| {
            (-self.urgency[square.index()], self.off_centre[square.index()], *square)
        };
        let mut squares: Vec<Square> = self.board.open_squares().collect();
        if squares.len() > most {
            squares.select_nth_unstable_by_key(most, rank);
            squares.truncate(most);
        }
        squares.sort_unstable_by_key(rank);
        squares
    }

    fn is_threat(&self, counts: [u8; 2], mark: Mark) -> bool {
        counts[mark.opponent().index()] == 0
            && usize::from(counts[mark.index()]) + 1 == self.board.rules().line_length()
    }

    fn count(&mut self, square: Square, mark: Mark, change: i8) {
        for &line in self.board.rules().lines_through(square) {
            self.account_for(line, -1);
            let count = &mut self.counts[line.index()][mark.index()];
            *count = count.wrapping_add_signed(change);
            self.account_for(line, 1);
        }
    }

    /// Adds a line's share to the running sums, or with a `sign` of -1 takes it out again.
    fn account_for(&mut self, line: Line, sign: i32) {
        let counts = self.counts[line.index()];
        let mut urgency = 0;
        for mark in Mark::BOTH {
            if counts[mark.opponent().index()] == 0 {
                let marks = usize::from(counts[mark.index()]);
                self.totals[mark.index()] += sign * self.worth[marks];
                self.threats[mark.index()] += sign * i32::from(self.is_threat(counts, mark));
                urgency += self.worth[marks + 1];
            }
        }
        if urgency != 0 {
            line.squares().for_each(|square| self.urgency[square.index()] += sign * urgency);
        }
    }
}
