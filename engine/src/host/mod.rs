//! Runs strategies, each in a process of its own.
//!
//! The referee never loads a plugin. It prepares a [`Contender`], starts a [`Player`] for it, and
//! asks that for a [`Batch`] of moves at a time. The other end of a player is [`worker::run`].

mod batch;
mod callbacks;
mod contender;
mod crate_build;
mod dice;
mod fault;
mod gomocup;
mod library_file;
mod loader;
pub mod os;
mod output;
mod page;
mod player;
mod plugin;
mod process;
mod program;
mod stopwatch;
mod wire;
pub mod worker;

pub use batch::{Answer, Answers, Batch, DRAW_CAP, Mode, Observation};
pub use contender::{Bundle, Contender, Fingerprint, Host, Limits, SetupError};
pub(crate) use dice::scramble;
pub use dice::{Dice, DiceKey, Seed};
pub use fault::{Failure, Fault, FaultKind, Stop};
pub use player::Player;

/// Asked every few milliseconds during a wait: whether the answer is no longer wanted.
pub type Cancel<'a> = &'a dyn Fn() -> bool;
