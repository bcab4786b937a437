//! A board as lines of text.

use anstyle::{AnsiColor, Style};
use tt_engine::game::{Board, Mark, Rules, Square};

use crate::console::{FAINT, styled};

/// Whether squares go by number on this board. On larger ones, coordinates are easier to find.
pub fn is_numbered(rules: Rules) -> bool {
    rules.width() <= 9 && rules.height() <= 6 && rules.square_count() <= 36
}

fn style_of(mark: Mark) -> Style {
    if mark == Mark::X { AnsiColor::Cyan } else { AnsiColor::Yellow }.on_default().bold()
}

/// The `stressed` squares are in brackets.
pub fn board(board: &Board, stressed: &[Square]) -> String {
    let rules = board.rules();
    let digits = if is_numbered(rules) && rules.square_count() > 9 { 2 } else { 1 };
    let cell = |square: Square| {
        let content = match board.mark_at(square) {
            Some(mark) => styled(style_of(mark), format!("{mark:>digits$}")),
            None if is_numbered(rules) => styled(FAINT, format!("{square:>digits$}")),
            None => styled(FAINT, "."),
        };
        if stressed.contains(&square) { format!("[{content}]") } else { format!(" {content} ") }
    };
    let squares: Vec<Square> = rules.squares().into_iter().collect();
    let rows =
        squares.chunks(rules.width()).map(|row| row.iter().copied().map(cell).collect::<Vec<_>>());
    if is_numbered(rules) {
        let rule = vec!["-".repeat(digits + 2); rules.width()].join("+") + "\n";
        rows.map(|cells| format!("{}\n", cells.join("|").trim_end()))
            .collect::<Vec<_>>()
            .join(&rule)
    } else {
        let letters: String =
            ('a'..='z').take(rules.width()).map(|letter| format!("  {letter}")).collect();
        let rows = rows
            .zip(1..)
            .map(|(cells, number)| format!("{number:>2} {}\n", cells.concat().trim_end()));
        format!("  {letters}\n{}", rows.collect::<String>())
    }
}

/// Blocks of lines next to each other, or one below the other if they would be too wide.
pub(super) fn side_by_side(blocks: &[String]) -> String {
    let width = blocks
        .iter()
        .flat_map(|block| block.lines())
        .map(textwrap::core::display_width)
        .max()
        .unwrap_or(0)
        + 4;
    if width * blocks.len() > super::words::WIDTH {
        return blocks.join("\n");
    }
    let height = blocks.iter().map(|block| block.lines().count()).max().unwrap_or(0);
    let line = |number| {
        let parts = blocks.iter().map(|block| block.lines().nth(number).unwrap_or(""));
        let padded: String = parts
            .map(|part| {
                format!("{part}{}", " ".repeat(width - textwrap::core::display_width(part)))
            })
            .collect();
        format!("{}\n", padded.trim_end())
    };
    (0..height).map(line).collect()
}
