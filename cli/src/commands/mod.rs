//! One file for each command.

mod check;
mod list;
mod new;
mod play;
mod replay;
mod solve;
mod tournament;

use clap::CommandFactory;

use crate::args::{Arguments, Command};
use crate::{Status, console};

pub fn run(Arguments { command, global }: Arguments) -> anyhow::Result<Status> {
    match command {
        Command::Play(args) => play::play(&args, &global),
        Command::Watch(args) => play::watch(&args, &global),
        Command::Tournament(args) => tournament::run(&args, &global),
        Command::Report(args) => tournament::report(&args),
        Command::Check(args) => check::run(&args, &global),
        Command::New(args) => new::run(&args, &global),
        Command::List(args) => list::run(&args, &global),
        Command::Solve(args) => solve::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "tt", &mut script);
            console::print(&String::from_utf8_lossy(&script)).map(|()| Status::Done)
        }
    }
}
