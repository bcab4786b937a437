use std::fmt;

use textwrap::core::display_width;

use crate::console::{BOLD, styled};

/// Columns of text, lined up.
pub struct Table {
    is_left_aligned: Vec<bool>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A heading that starts with `<` makes a column of words; the others are for figures.
    pub fn new(headings: impl IntoIterator<Item = impl AsRef<str>>) -> Table {
        let column = |heading: &str| {
            let words = heading.strip_prefix('<').unwrap_or(heading);
            // Styling nothing would keep the spaces before it from being trimmed.
            let words = if words.is_empty() { String::new() } else { styled(BOLD, words) };
            (heading.starts_with('<'), words)
        };
        let (is_left_aligned, headings) =
            headings.into_iter().map(|heading| column(heading.as_ref())).unzip();
        Table { is_left_aligned, rows: vec![headings] }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest = |column| {
            self.rows
                .iter()
                .filter_map(|row| row.get(column))
                .map(|cell: &String| display_width(cell))
                .max()
        };
        let widths: Vec<usize> = (0..self.is_left_aligned.len()).filter_map(widest).collect();
        for row in &self.rows {
            let padded = row.iter().zip(&widths).zip(&self.is_left_aligned).map(
                |((cell, width), is_left)| {
                    let padding = " ".repeat(width - display_width(cell));
                    if *is_left { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
                },
            );
            writeln!(f, "{}", padded.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}
