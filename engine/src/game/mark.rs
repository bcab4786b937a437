use std::fmt;

/// A side, and the mark that it puts on the board. X always moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mark {
    /// Moves first.
    X,
    /// Moves second.
    O,
}

impl Mark {
    /// X, then O.
    pub const BOTH: [Mark; 2] = [Mark::X, Mark::O];

    /// The other side.
    #[inline]
    #[must_use]
    pub const fn opponent(self) -> Mark {
        match self {
            Mark::X => Mark::O,
            Mark::O => Mark::X,
        }
    }

    /// The side whose turn it is once `moves` moves have been played.
    #[inline]
    pub const fn to_move_after(moves: usize) -> Mark {
        if moves & 1 == 0 { Mark::X } else { Mark::O }
    }

    /// 0 for X and 1 for O, for arrays with an element per side.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Mark::X => "X",
            Mark::O => "O",
        })
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side won.
    Win(Mark),
    /// The board filled up and nobody made a line.
    Draw,
}
