use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Mutex, PoisonError};

use super::geometry::{Geometry, WORD_SQUARES};
use super::square_set::{bit, has};
use super::{Line, Square, SquareSet};

/// A board's size and the length of line that wins. The default is 3x3. Cheap to copy.
#[derive(Clone, Copy)]
pub struct Rules(&'static Geometry);

impl Rules {
    /// The shortest side, and the shortest winning line.
    pub const MIN_SIDE: usize = 3;
    /// The longest side.
    pub const MAX_SIDE: usize = 20;
    /// The number of squares on the largest board.
    pub const MAX_SQUARES: usize = Self::MAX_SIDE * Self::MAX_SIDE;

    /// A board of `width` columns and `height` rows, won by `line_length` or more in a line.
    pub fn new(width: usize, height: usize, line_length: usize) -> Result<Rules, RulesError> {
        static KNOWN: Mutex<Vec<Rules>> = Mutex::new(Vec::new());

        let sides = Self::MIN_SIDE..=Self::MAX_SIDE;
        if !sides.contains(&width) || !sides.contains(&height) {
            return Err(RulesError::Side);
        }
        let longest = width.max(height);
        if !(Self::MIN_SIDE..=longest).contains(&line_length) {
            return Err(RulesError::LineLength { longest });
        }
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let size = (width, height, line_length);
        if let Some(&rules) = known.iter().find(|rules| rules.size() == size) {
            return Ok(rules);
        }
        let rules = Rules(Box::leak(Box::new(Geometry::new(width, height, line_length))));
        known.push(rules);
        Ok(rules)
    }

    /// The number of columns.
    #[inline]
    pub fn width(self) -> usize {
        self.0.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(self) -> usize {
        self.0.height
    }

    /// How many marks in a line win.
    #[inline]
    pub fn line_length(self) -> usize {
        self.0.line_length
    }

    /// The number of squares.
    #[inline]
    pub fn square_count(self) -> usize {
        self.0.square_count
    }

    /// Whether this is ordinary 3x3 tic-tac-toe.
    #[inline]
    pub fn is_3x3(self) -> bool {
        self.square_count() == 9
    }

    /// Every square of the board.
    #[inline]
    pub fn squares(self) -> SquareSet {
        self.0.squares
    }

    /// Whether the square is on the board.
    #[inline]
    pub fn contains(self, square: Square) -> bool {
        square.index() < self.square_count()
    }

    /// The square in this column and row, both counted from 0 at the top left.
    #[inline]
    pub fn square_at(self, column: usize, row: usize) -> Option<Square> {
        (column < self.width() && row < self.height())
            .then(|| Square::from_index(row * self.width() + column))
    }

    /// The square's column and row, both counted from 0 at the top left.
    #[inline]
    pub fn column_and_row(self, square: Square) -> (usize, usize) {
        (square.index() % self.width(), square.index() / self.width())
    }

    /// The middle square; on an even side, the later of the two.
    #[inline]
    pub fn centre(self) -> Square {
        Square::from_index(self.height() / 2 * self.width() + self.width() / 2)
    }

    /// The four corners, ascending.
    pub fn corners(self) -> [Square; 4] {
        let (width, count) = (self.width(), self.square_count());
        [0, width - 1, count - width, count - 1].map(Square::from_index)
    }

    /// Every line that can win.
    #[inline]
    pub fn lines(self) -> &'static [Line] {
        &self.0.lines
    }

    /// The lines that pass through a square.
    #[inline]
    pub fn lines_through(self, square: Square) -> &'static [Line] {
        self.0.lines_through.get(square.index()).map_or(&[], Vec::as_slice)
    }

    /// Whether a set of this board's squares is just one machine word.
    #[inline]
    pub(crate) fn fits_one_word(self) -> bool {
        self.square_count() <= WORD_SQUARES
    }

    /// How many machine words a set of this board's squares takes.
    #[allow(dead_code, reason = "only the host uses it")]
    pub(crate) fn words(self) -> usize {
        self.square_count().div_ceil(WORD_SQUARES)
    }

    fn size(self) -> (usize, usize, usize) {
        (self.width(), self.height(), self.line_length())
    }

    /// On the smallest boards: for every set of marks, whether it holds a line.
    #[allow(dead_code, reason = "only the referee uses it")]
    #[inline]
    pub(crate) fn line_table(self) -> Option<&'static [bool]> {
        Some(self.0.has_line.as_slice()).filter(|table| !table.is_empty())
    }

    /// Whether `marks`, with `square` added, hold a line through `square`.
    #[inline(always)]
    pub(crate) fn completes_line(self, marks: &[u64], square: Square) -> bool {
        let Some(fours) = self.0.masks_through.get(square.index()) else {
            return self.completes_line_by_walking(marks, square);
        };
        let missing = !(marks[0] | bit(square));
        let mut is_complete = false;
        for &[a, b, c, d] in fours {
            is_complete |= (a & missing).min(b & missing).min(c & missing).min(d & missing) == 0;
        }
        is_complete
    }

    #[inline(never)]
    fn completes_line_by_walking(self, marks: &[u64], square: Square) -> bool {
        let is_marked = |other| other == square || has(marks, other);
        self.lines_through(square).iter().any(|line| line.squares().all(is_marked))
    }
}

impl Default for Rules {
    fn default() -> Rules {
        Rules::new(3, 3, 3).expect("3x3 is a board")
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Rules) -> bool {
        self.size() == other.size()
    }
}

impl Eq for Rules {}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.size().hash(state);
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}k{}", self.width(), self.height(), self.line_length()))
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Why a size is not a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RulesError {
    /// The text is not of the form `WxH` or `WxHkK`.
    Form,
    /// A side is too short or too long.
    Side,
    /// The winning line is too short, or does not fit.
    LineLength {
        /// The longer side.
        longest: usize,
    },
}

impl fmt::Display for RulesError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (min, max) = (Rules::MIN_SIDE, Rules::MAX_SIDE);
        match self {
            Self::Form => {
                f.write_str("write a board as WxH or WxHkK, such as 3x3, 4x4k4 or 15x15k5")
            }
            Self::Side => write!(f, "each side must be from {min} to {max} squares"),
            Self::LineLength { longest } => {
                write!(f, "the line to win must be from {min} to the longer side, {longest}")
            }
        }
    }
}

impl std::error::Error for RulesError {}
