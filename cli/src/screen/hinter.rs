//! Works out hints in the background, for whichever position is on the screen.

use std::time::Duration;

use tt_engine::analysis::Judge;
use tt_engine::game::Board;
use tt_engine::play::Task;

use super::grid::Hints;

pub(super) const SOLVER_TIME: Duration = Duration::from_millis(1500);
/// On small boards the answer comes within this, and so the screen does not flicker.
pub(super) const INSTANT: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(super) struct Hinter {
    pub is_on: bool,
    /// The position that `hints` or `task` is about.
    position: Option<Board>,
    task: Option<Task<Hints>>,
    pub hints: Hints,
}

impl Hinter {
    /// `board` is the position to give hints for, if there is one.
    pub fn update(&mut self, board: Option<&Board>) {
        let board = board.filter(|board| self.is_on && board.outcome().is_none());
        if self.position.as_ref() != board {
            self.position = board.cloned();
            self.hints.clear();
            self.task = board.cloned().map(|board| {
                Task::start(move |cancel| {
                    Judge::new(board.rules()).hints(&board, SOLVER_TIME, cancel)
                })
            });
        }
        if let Some(hints) = Task::finish(&mut self.task, INSTANT) {
            self.hints = hints;
        }
    }

    /// What the reader should know about the hints, if anything.
    pub fn caveat(&self) -> Option<&'static str> {
        if self.task.is_some() {
            Some("Solving…")
        } else {
            self.hints
                .values()
                .any(Option::is_none)
                .then_some("W wins, D draws, L loses; ? was not solved in time.")
        }
    }

    pub fn key(&self) -> super::page::Key {
        super::page::Key::letter("h", if self.is_on { "hide hints" } else { "hints" })
    }
}
