use std::fmt;

/// A square, numbered from 1, row by row from the top left.
///
/// A square does not know its board, so any number makes one; playing it is what gets checked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Square(u16);

impl Square {
    /// The square with this number, counting from 1.
    #[inline]
    pub const fn new(number: u16) -> Square {
        Square(number)
    }

    /// The square at this place in a row-by-row array, counting from 0.
    #[inline]
    pub const fn from_index(index: usize) -> Square {
        Square(if index < u16::MAX as usize { index as u16 + 1 } else { u16::MAX })
    }

    /// The number that people, files and JSON use, counting from 1.
    #[inline]
    pub const fn number(self) -> u16 {
        self.0
    }

    /// The place in a row-by-row array, counting from 0.
    #[inline]
    pub const fn index(self) -> usize {
        self.0.wrapping_sub(1) as usize
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

// A bare number, so that a printed list of moves reads `[5, 1, 9]`.
impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
