//! Results as text, JSON, CSV and HTML. Everything here is a pure function.

mod audit;
mod audits;
mod board;
mod command;
mod cross_table;
mod data;
mod html;
mod replay;
mod standings;
mod table;
pub mod words;

pub use audit::audit_text;
pub use audits::{audits_csv, audits_text};
pub use board::{board, is_numbered};
pub use command::{PlayCommand, command_line};
pub use data::{csv, json, text_cell};
pub use html::standings_html;
pub use replay::{Replayed, replay_text};
pub use standings::{standings_csv, standings_text};
pub use table::Table;
