//! Text that users and plugins supply. It is stored as given and displayed harmlessly.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Whether a terminal would obey this character, or reorder the line for it, instead of showing it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spells out every unprintable character.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => shown.push_str("    "),
            c if is_unprintable(c) => shown.extend(c.escape_default()),
            c => shown.push(c),
        }
    }
    shown
}

/// A strategy's name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Name(String);

impl Name {
    /// A name, exactly as given.
    pub fn new(name: impl Into<String>) -> Name {
        Name(name.into())
    }

    /// The name as given, for files and JSON.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// This name, or the first of `name#2`, `name#3`... that is not taken.
    pub fn unique(&self, is_taken: impl Fn(&Name) -> bool) -> Name {
        let numbered = (2u32..).map(|copy| Name(format!("{}#{copy}", self.0)));
        let mut names = std::iter::once(self.clone()).chain(numbered);
        names.find(|name| !is_taken(name)).expect("the numbers do not run out")
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&printable(&self.0))
    }
}

/// A description, an error or printed output, which may have many lines.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Text(String);

impl Text {
    /// Text, exactly as given.
    pub fn new(text: impl Into<String>) -> Text {
        Text(text.into())
    }

    /// The text as given, for files and JSON.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether there is nothing to show.
    pub fn is_empty(&self) -> bool {
        self.0.trim().is_empty()
    }

    /// Each line, safe for a terminal.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = String> {
        self.0.lines().map(printable)
    }

    /// The last `most` of [`Text::lines`].
    pub fn last_lines(&self, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = self.lines().rev().take(most).collect();
        lines.reverse();
        lines
    }
}

/// On one line, safe for a terminal.
impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&printable(&self.0))
    }
}

/// The candidate that a mistyped word most likely meant.
pub(crate) fn nearest<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed: String = typed.chars().take(100).collect::<String>().to_lowercase();
    let likeness =
        |word: &str| strsim::normalized_damerau_levenshtein(&typed, &word.to_lowercase());
    let scored = known.into_iter().map(|word| (likeness(word), word));
    scored.filter(|scored| scored.0 >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}
