//! The full-screen board. A [`Screen`] turns input into a [`Page`]; it draws nothing itself.

mod glyph;
mod grid;
mod hinter;
mod page;
mod play;
mod play_page;
mod replay;
mod terminal;
#[cfg(test)]
mod tests;

use std::time::Duration;

use ratatui::crossterm::event::KeyCode;
use tt_engine::game::{MoveList, Square};
use tt_engine::host::Host;
use tt_engine::play::Session;
use tt_engine::roster::Entry;

use crate::console;
use crate::render::Replayed;
use page::Page;

/// A key, or a click on something. A click on a listed key counts as that key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Input {
    Key(KeyCode),
    Square(Square),
    MenuItem(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flow {
    Stay,
    Quit,
}

trait Screen {
    /// Takes in what other threads have finished. It may wait briefly for them.
    fn update(&mut self) -> anyhow::Result<()>;
    fn handle(&mut self, input: Input) -> Flow;
    fn page(&self) -> Page;
}

pub fn play(session: Session, host: Host, roster: &[Entry]) -> anyhow::Result<()> {
    let mut screen = play::PlayScreen::new(session, host, roster.to_vec());
    terminal::run(&mut screen)?;
    // The screen is gone, and with it what one needs to see this game again.
    match screen.session.board().moves() {
        [] => Ok(()),
        moves => console::print(&format!(
            "Moves: {}\nSeed: {}\n",
            MoveList(moves),
            screen.session.seed()
        )),
    }
}

pub fn replay(game: Replayed, time: Duration) -> anyhow::Result<()> {
    terminal::run(&mut replay::ReplayScreen::new(game, time))
}
