use super::Square;

/// Just enough squares in a row, column or diagonal to win. On 3x3 there are eight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    index: u16,
    first: Square,
    step: u16,
    length: u16,
}

impl Line {
    /// The line's place in [`Rules::lines`](super::Rules::lines), for arrays of per-line data.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.index)
    }

    /// Its squares, ascending.
    #[inline]
    pub fn squares(self) -> impl ExactSizeIterator<Item = Square> + Clone {
        (0..self.length).map(move |along| Square::new(self.first.number() + along * self.step))
    }

    /// Every line of `length` squares on a board of this size.
    pub(super) fn all(width: usize, height: usize, length: usize) -> Vec<Line> {
        let mut lines = Vec::new();
        let reach = length - 1;
        for row in 0..height {
            for column in 0..width {
                let (right, down) = (column + reach < width, row + reach < height);
                let left = column >= reach;
                let directions = [
                    (right, 1),
                    (down, width),
                    (down && right, width + 1),
                    (down && left, width - 1),
                ];
                for (_, step) in directions.into_iter().filter(|&(fits, _)| fits) {
                    lines.push(Line {
                        index: lines.len() as u16,
                        first: Square::from_index(row * width + column),
                        step: step as u16,
                        length: length as u16,
                    });
                }
            }
        }
        lines
    }
}
