use anyhow::{anyhow, bail};
use tt_engine::game::{Board, Mark};
use tt_engine::host::Seed;
use tt_engine::play::{Seat, Session};

use crate::args::{Global, Play, Sitting, Watch};
use crate::context::LoadError;
use crate::render::PlayCommand;
use crate::{Status, console, context, line_mode, screen, signals, values};

pub fn play(args: &Play, global: &Global) -> anyhow::Result<Status> {
    let strategies = Mark::BOTH.map(|side| (side != args.side).then_some(args.ai.as_str()));
    sit(strategies, &args.sitting, global)
}

pub fn watch(args: &Watch, global: &Global) -> anyhow::Result<Status> {
    sit([Some(&args.x), Some(&args.o)], &args.sitting, global)
}

/// `strategies` are X's and O's, as typed. The person has the side that has none.
fn sit(strategies: [Option<&str>; 2], args: &Sitting, global: &Global) -> anyhow::Result<Status> {
    let (roster, host) = (global.roster()?, args.running.host());
    let start = Board::parse(host.rules, &args.from).map_err(|error| anyhow!("--from: {error}"))?;
    if start.outcome().is_some() {
        bail!(
            "--from: that game is already over\nleave out its last move, or look at it with `tt replay`"
        );
    }
    signals::catch()?;
    let seat = |typed: Option<&str>| -> anyhow::Result<Seat> {
        let Some(typed) = typed else { return Ok(Seat::person()) };
        let entered = context::prepare(host, &[roster.find(typed)?], values::all_cores())?;
        context::quote_compiler(&entered);
        context::load(&entered[0], &signals::was_interrupted).map(Seat::computer).map_err(
            |LoadError { reason, printed }| {
                console::quote(&printed);
                anyhow!("cannot load \"{}\": {reason}", entered[0].entry.name)
            },
        )
    };
    let seats = [seat(strategies[0])?, seat(strategies[1])?];
    let mut session = Session::new(start, args.running.seed.unwrap_or_else(Seed::random), seats);
    if let Some(path) = &args.log.log {
        session.log_to(host, path, args.log.force)?;
    }
    if args.plain || !console::has_full_screen() {
        let command =
            strategies.iter().flatten().next().map(|typed| PlayCommand::new(typed, global));
        line_mode::run(&mut session, command)?;
    } else {
        screen::play(session, host, roster.entries())?;
    }
    Ok(Status::Done)
}
