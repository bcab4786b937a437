//! Large X's and O's, made of half blocks: two roughly square pixels to a character.

use tt_engine::game::Mark;

/// A mark `rows` characters high, and about as wide as that looks.
pub(super) fn glyph(mark: Mark, rows: u16) -> Vec<String> {
    let columns = if mark == Mark::X && rows > 3 { 2 * rows + 2 } else { 2 * rows };
    let size = f32::from(2 * rows);
    let stroke = (size / 8.0).max(1.0);
    let is_inked = |column: u16, row: u16| {
        let across = ((f32::from(column) + 0.5) / f32::from(columns) - 0.5).abs() * size;
        let down = (f32::from(row) + 0.5 - size / 2.0).abs();
        match mark {
            Mark::X => (across - down).abs() < stroke * 0.8,
            Mark::O => (size / 2.0 - stroke * 1.4..size / 2.0).contains(&across.hypot(down)),
        }
    };
    let character =
        |column, row: u16| match (is_inked(column, 2 * row), is_inked(column, 2 * row + 1)) {
            (true, true) => '█',
            (true, false) => '▀',
            (false, true) => '▄',
            (false, false) => ' ',
        };
    (0..rows).map(|row| (0..columns).map(|column| character(column, row)).collect()).collect()
}
