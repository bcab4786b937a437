use super::square_set::bit;
use super::{Line, Square, SquareSet};

/// The most squares whose marks fit in one machine word.
pub(super) const WORD_SQUARES: usize = u64::BITS as usize;
/// The most squares for which a table of every set of marks stays in the cache.
const TABLE_SQUARES: usize = 12;

/// What follows from a size, worked out once.
pub(super) struct Geometry {
    pub width: usize,
    pub height: usize,
    pub line_length: usize,
    pub squares: SquareSet,
    pub square_count: usize,
    pub lines: Vec<Line>,
    pub lines_through: Vec<Vec<Line>>,
    /// On boards of up to [`WORD_SQUARES`]: `lines_through` as bit masks, in fours to test at once.
    pub masks_through: Vec<Vec<[u64; 4]>>,
    /// On boards of up to [`TABLE_SQUARES`]: for every set of marks, whether it holds a line.
    pub has_line: Vec<bool>,
}

impl Geometry {
    pub fn new(width: usize, height: usize, line_length: usize) -> Geometry {
        let square_count = width * height;
        let lines = Line::all(width, height, line_length);
        let mut lines_through = vec![Vec::new(); square_count];
        for &line in &lines {
            line.squares().for_each(|square| lines_through[square.index()].push(line));
        }
        let mask = |line: &Line| line.squares().map(bit).sum::<u64>();
        let padded = |four: &[Line]| std::array::from_fn(|i| mask(&four[i % four.len()]));
        let masks_through = if square_count <= WORD_SQUARES {
            lines_through.iter().map(|lines| lines.chunks(4).map(padded).collect()).collect()
        } else {
            Vec::new()
        };
        let sets = if square_count <= TABLE_SQUARES { 0..1u64 << square_count } else { 0..0 };
        let has_line =
            sets.map(|marks| lines.iter().any(|line| mask(line) & !marks == 0)).collect();
        let squares = (0..square_count).map(Square::from_index).collect();
        Geometry {
            width,
            height,
            line_length,
            squares,
            square_count,
            lines,
            lines_through,
            masks_through,
            has_line,
        }
    }
}
