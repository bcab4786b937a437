//! Commands for the reader to copy.

use tt_engine::game::{Mark, MoveList, Rules, Square};
use tt_engine::text::printable;

use crate::args::Global;

/// `tt` and these words, quoted for a shell.
pub fn command_line(words: &[String]) -> String {
    let quoted = words.iter().map(|word| printable(&shlex::try_quote(word).unwrap_or_default()));
    format!("tt {}", quoted.collect::<Vec<_>>().join(" "))
}

/// `tt play` against one strategy, found the way that this command found it.
pub struct PlayCommand(Vec<String>);

impl PlayCommand {
    pub fn new(typed: &str, global: &Global) -> PlayCommand {
        let mut words = ["play", "--ai", typed].map(String::from).to_vec();
        if let Some(config) = &global.config {
            words.extend(["--config".to_owned(), config.to_string_lossy().into_owned()]);
        }
        PlayCommand(words)
    }

    /// The command that sets up `moves`, with the person on `side`.
    pub fn from(&self, rules: Rules, side: Mark, moves: &[Square]) -> String {
        let mut words = self.0.clone();
        if !rules.is_3x3() {
            words.extend(["--board".to_owned(), rules.to_string()]);
        }
        words.extend(["--as".to_owned(), side.to_string().to_lowercase()]);
        let from = if moves.is_empty() {
            String::new()
        } else {
            format!(" --from \"{}\"", MoveList(moves))
        };
        command_line(&words) + &from
    }
}
