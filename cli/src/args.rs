//! The command line, and its help.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use bytesize::ByteSize;
use clap::{ArgAction, Args, Parser, Subcommand};
use tt_engine::game::{Mark, Rules};
use tt_engine::host::Seed;

use crate::values::{self, Format, Language, TimeLimit, formats_up_to};

/// Tic-tac-toe whose computer players are plugins
#[derive(Parser)]
#[command(
    name = "tt",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  tt play --ai hard          play a game
  tt new mybot               start a strategy of your own
  tt check mybot             find out exactly where it goes wrong
  tt tournament              have every strategy play every other
  tt solve --board 5x5k4     prove who wins on a larger board"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Everywhere")]
pub struct Global {
    /// The roster [default: $TT_CONFIG, or the nearest strategies.toml]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Trace loading, games and moves on stderr; -vv adds every batch
    #[arg(short, long, global = true, action = ArgAction::Count)]
    pub verbose: u8,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play against a strategy
    #[command(after_help = "\
Examples:
  tt play --ai minimax --as o
  tt play --ai mybot --from \"1 5 9\"
  tt play --ai mcts --board 7x7k4")]
    Play(Play),
    /// Watch two strategies play each other
    #[command(after_help = "Example:\n  tt watch minimax hard --board 15x15")]
    Watch(Watch),
    /// Run a round robin and print the standings
    #[command(after_help = "\
Examples:
  tt tournament easy hard --games 10000
  tt tournament --exact
  tt tournament --board 7x7k4 --openings 2 --log class.jsonl")]
    Tournament(Tournament),
    /// Audit strategies: can they lose, and where do they go wrong?
    #[command(after_help = "\
Examples:
  tt check mybot
  tt check --all --format csv

Exits with 1 if it finds a loss or a fault.")]
    Check(Check),
    /// Start a strategy of your own
    #[command(after_help = "Examples:\n  tt new mybot\n  tt new cbot --lang c")]
    New(New),
    /// Show every strategy, where it comes from, and whether it loads
    List(List),
    /// Prove the value of a position
    #[command(
        after_help = "Examples:\n  tt solve \"1 5 9\" --each\n  tt solve --board 8x4k4 --time 5m"
    )]
    Solve(Solve),
    /// Step through a game, with its blunders marked
    #[command(after_help = "\
Examples:
  tt replay \"1 5 6 7 3 2 9\"
  tt replay class.jsonl --x ada --o hard --game 4")]
    Replay(Replay),
    /// Print the standings of a game log
    #[command(after_help = "Example:\n  tt report class.jsonl --format html > class.html")]
    Report(Report),
    /// Print a completion script for your shell
    #[command(after_help = "Example:\n  source <(tt completions bash)")]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Args, Clone, Copy)]
pub struct BoardFlag {
    /// W columns, H rows and K in a line to win, as WxHkK [default: 3x3]
    #[arg(long, value_name = "BOARD")]
    pub board: Option<Rules>,
}

/// How strategies are run. A flag that is left out has its default, or on a resume, its logged value.
#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Running strategies", about = None, long_about = None)]
pub struct Running {
    #[command(flatten)]
    pub board: BoardFlag,
    /// Repeats a run [default: a random one, which is shown]
    #[arg(long, value_name = "N")]
    pub seed: Option<Seed>,
    /// The time for one move, or `off` [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = values::time_limit)]
    pub move_time: Option<TimeLimit>,
    /// The memory for each strategy [default: 512MiB]
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
    pub memory: Option<ByteSize>,
    /// Let strategies use files, the network and the environment, for debugging
    #[arg(long)]
    pub unconfined: bool,
}

#[derive(Args)]
pub struct LogFlags {
    /// Write each game to this file, as JSON Lines
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// Overwrite the log if it exists
    #[arg(long, requires = "log")]
    pub force: bool,
}

#[derive(Args)]
pub struct Sitting {
    /// Start from these moves, such as "5 1 9"
    #[arg(long, value_name = "MOVES", default_value = "", hide_default_value = true)]
    pub from: String,
    /// One move per line instead of the full screen
    #[arg(long)]
    pub plain: bool,
    #[command(flatten)]
    pub log: LogFlags,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub struct Play {
    /// Your opponent: a name from `tt list`, or the path of a library
    #[arg(long, value_name = "NAME", default_value = "hard")]
    pub ai: String,
    /// Your side; x moves first
    #[arg(long = "as", value_name = "x|o", default_value = "x", value_parser = values::side)]
    pub side: Mark,
    #[command(flatten)]
    pub sitting: Sitting,
}

#[derive(Args)]
pub struct Watch {
    /// The strategy that moves first
    pub x: String,
    /// The strategy that moves second
    pub o: String,
    #[command(flatten)]
    pub sitting: Sitting,
}

#[derive(Args)]
pub struct Tournament {
    /// Names or paths [default: the whole roster]
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// Games for each pair, with sides alternating [default: 100]
    #[arg(long, value_name = "N", value_parser = values::count)]
    pub games: Option<NonZeroU32>,
    /// Start from this many random moves, each opening played from both sides
    #[arg(long, value_name = "PLIES")]
    pub openings: Option<usize>,
    /// Disqualify a strategy that dies or times out in this many games [default: 10]
    #[arg(long, value_name = "N", value_parser = values::count)]
    pub max_faults: Option<NonZeroU32>,
    /// Compute the true odds instead of playing games
    #[arg(long, conflicts_with_all = ["openings", "log"])]
    pub exact: bool,
    /// With --exact, the time for each strategy, or `off` [default: 60s]
    #[arg(long, value_name = "TIME", requires = "exact", value_parser = values::time_limit)]
    pub time: Option<TimeLimit>,
    /// Games at a time [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = values::jobs)]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub log: LogFlags,
    /// Go on with the run in the log, with its settings
    #[arg(long, requires = "log", conflicts_with = "force")]
    pub resume: bool,
    /// How to print the results
    #[arg(long, default_value = "text", ignore_case = true, value_parser = formats_up_to(Format::Html))]
    pub format: Format,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub struct Check {
    /// Names or paths; several give one row each
    #[arg(value_name = "NAME", required_unless_present = "all")]
    pub names: Vec<String>,
    /// Check the whole roster
    #[arg(long, conflicts_with = "names")]
    pub all: bool,
    /// The time for each strategy's whole check, or `off` [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = values::time_limit)]
    pub time: Option<TimeLimit>,
    /// Strategies at a time [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = values::jobs)]
    pub jobs: Option<NonZeroUsize>,
    /// How to print the results
    #[arg(long, default_value = "text", ignore_case = true, value_parser = formats_up_to(Format::Csv))]
    pub format: Format,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub struct New {
    /// Its name, and that of the folder to make
    pub name: String,
    /// The language to write it in
    #[arg(long, default_value = "rust", ignore_case = true)]
    pub lang: Language,
}

#[derive(Args)]
pub struct List {
    /// How to print the list
    #[arg(long, default_value = "text", ignore_case = true, value_parser = formats_up_to(Format::Csv))]
    pub format: Format,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub struct Solve {
    /// The game so far, such as "5 1 9" [default: the empty board]
    pub moves: Vec<String>,
    #[command(flatten)]
    pub board: BoardFlag,
    /// Give the value of every move
    #[arg(long)]
    pub each: bool,
    /// Answer "unknown" after this long [default: off]
    #[arg(long, value_name = "TIME", value_parser = values::time_limit)]
    pub time: Option<TimeLimit>,
    /// The memory to keep within
    #[arg(long, value_name = "SIZE", default_value = "512MiB", value_parser = values::memory)]
    pub memory: ByteSize,
    /// How to print the result
    #[arg(long, default_value = "text", ignore_case = true, value_parser = formats_up_to(Format::Json))]
    pub format: Format,
}

#[derive(Args)]
pub struct Replay {
    /// A game log, or moves such as "5 1 9"
    #[arg(value_name = "LOG|MOVES")]
    pub game: String,
    /// In a log, the first game with this strategy as X
    #[arg(long, value_name = "NAME")]
    pub x: Option<String>,
    /// In a log, the first game with this strategy as O
    #[arg(long, value_name = "NAME")]
    pub o: Option<String>,
    /// In a log, the game of this number; each pair counts from 0
    #[arg(long = "game", value_name = "N")]
    pub number: Option<u32>,
    #[command(flatten)]
    pub board: BoardFlag,
    /// The time for finding blunders on a large board, or `off`
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = values::time_limit)]
    pub time: TimeLimit,
    /// Print the game instead of showing it on the full screen
    #[arg(long)]
    pub plain: bool,
    /// How to print the game
    #[arg(long, default_value = "text", ignore_case = true, value_parser = formats_up_to(Format::Json))]
    pub format: Format,
}

#[derive(Args)]
pub struct Report {
    /// A file written with --log
    pub log: PathBuf,
    /// How to print the results
    #[arg(long, default_value = "text", ignore_case = true, value_parser = formats_up_to(Format::Html))]
    pub format: Format,
}
