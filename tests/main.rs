//! End-to-end tests: the real binary, with real plugins, in folders of its own.

mod abi;
mod check;
mod confinement;
mod errors;
mod faults;
mod line_mode;
mod logs;
mod programs;
mod reports;
mod roster;
mod screen;
mod solve;
mod strategies;
mod student;
mod support;
mod tournament;
