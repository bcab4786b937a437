//! The result of a tournament. Serialised, it is the JSON that `tt tournament` prints.

use std::fmt;

use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};
use serde::{Serialize, Serializer};

use super::elo::{self, Meeting};
use super::{Entrant, Game, Plan};
use crate::game::{Outcome, Rules, Square};
use crate::host::{Failure, Fault, Seed};
use crate::text::{Name, Text};

/// Exact odds are rated as if each side of a pairing had played this many games.
const EXACT_GAMES: f64 = 1000.0;

/// Standings, and the results behind them.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// Of the JSON format.
    pub version: u32,
    /// The board.
    pub board: Rules,
    /// The seed that repeats it.
    pub seed: Seed,
    /// Whether these are true odds rather than games.
    pub exact: bool,
    /// What was asked for, unless it is exact or from `tt play`.
    #[serde(rename = "settings")]
    pub plan: Option<Plan>,
    /// Whether every planned game was played.
    pub complete: bool,
    /// The games that count.
    pub games: Option<u64>,
    /// How many of them differ in moves or players.
    pub distinct_games: Option<u64>,
    /// Whether some pair had too many distinct games to count.
    pub distinct_capped: bool,
    /// The mean of the ratings.
    pub elo_anchor: f64,
    /// Results by side, in the order of the entries.
    pub pairings: Vec<Pairing>,
    /// Best first.
    pub standings: Vec<Standing>,
    /// The first few of each kind for each strategy.
    pub faults: Vec<Fault>,
    /// Strategies whose games are void.
    pub disqualified: Vec<Exclusion>,
    /// Strategies left out of an exact tournament.
    pub skipped: Vec<Exclusion>,
}

/// The results of one strategy as X against another as O.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Pairing {
    pub x: Name,
    pub o: Name,
    pub x_wins: Figure,
    pub draws: Figure,
    pub o_wins: Figure,
    /// The first game with each outcome.
    #[serde(skip)]
    pub samples: Vec<Sample>,
}

/// One line of the standings. Forfeits are among the losses.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Standing {
    /// From 1. Equal scores share a rank.
    pub rank: usize,
    pub name: Name,
    pub wins: Figure,
    pub draws: Figure,
    pub losses: Figure,
    pub forfeits: Figure,
    /// The share of the points, a draw counting half.
    pub score: f64,
    pub elo: f64,
    pub elo_low: f64,
    pub elo_high: f64,
}

/// A strategy that is not in the standings.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Exclusion {
    pub name: Name,
    pub reason: Text,
}

/// A game to show.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Sample {
    pub moves: Vec<Square>,
    pub result: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Failure>,
}

impl Sample {
    pub(super) fn of(game: &Game<'_>) -> Sample {
        Sample {
            moves: game.moves.to_vec(),
            result: game.outcome,
            fault: game.forfeit.map(|forfeit| forfeit.failure.clone()),
        }
    }
}

/// How often something happens.
#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    /// In this many games.
    Count(u64),
    /// With exactly this chance. In JSON, a reduced fraction in a string.
    Chance(BigRational),
    /// In this share of the games.
    Share(f64),
}

impl Figure {
    /// The nearest number.
    pub fn as_f64(&self) -> f64 {
        match self {
            Figure::Count(count) => *count as f64,
            Figure::Chance(chance) => approximate(chance),
            Figure::Share(share) => *share,
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Figure::Count(count) => count.fmt(f),
            Figure::Chance(chance) => chance.fmt(f),
            Figure::Share(share) => share.fmt(f),
        }
    }
}

impl Serialize for Figure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Figure::Count(count) => count.serialize(serializer),
            Figure::Chance(chance) => serializer.collect_str(chance),
            Figure::Share(share) => share.serialize(serializer),
        }
    }
}

fn approximate(amount: &BigRational) -> f64 {
    amount.to_f64().unwrap_or(0.0)
}

/// What happened with these sides, as counts of games or as chances.
pub(crate) struct Results {
    pub sides: [Entrant; 2],
    /// X wins, draws, O wins.
    pub outcomes: [BigRational; 3],
    /// X's and O's.
    pub forfeits: [BigRational; 2],
    pub samples: Vec<Sample>,
}

impl Results {
    pub(super) fn count(games: u64) -> BigRational {
        BigRational::from_integer(games.into())
    }
}

impl Report {
    /// Ranks and rates `ranked`, who are all that appear in `results`.
    pub(crate) fn new(
        board: Rules,
        seed: Seed,
        exact: bool,
        names: &[Name],
        ranked: &[Entrant],
        mut results: Vec<Results>,
    ) -> Report {
        let standings = standings(exact, names, ranked, &results);
        results.sort_by_key(|Results { sides: [x, o], .. }| (*x.min(o), *x.max(o), *x));
        let pairings = results.into_iter().map(|results| {
            let [x, o] = results.sides.map(|entrant| names[entrant.0].clone());
            let [x_wins, draws, o_wins] = results
                .outcomes
                .map(|amount| if exact { Figure::Chance(amount) } else { count(&amount) });
            Pairing { x, o, x_wins, draws, o_wins, samples: results.samples }
        });
        Report {
            version: 1,
            board,
            seed,
            exact,
            plan: None,
            complete: true,
            games: None,
            distinct_games: None,
            distinct_capped: false,
            elo_anchor: elo::ANCHOR,
            pairings: pairings.collect(),
            standings,
            faults: Vec::new(),
            disqualified: Vec::new(),
            skipped: Vec::new(),
        }
    }
}

fn count(amount: &BigRational) -> Figure {
    Figure::Count(amount.to_u64().unwrap_or(u64::MAX))
}

fn standings(
    exact: bool,
    names: &[Name],
    ranked: &[Entrant],
    results: &[Results],
) -> Vec<Standing> {
    let place =
        |entrant| ranked.binary_search(&entrant).expect("only ranked entrants have results");
    // Wins, draws, losses and forfeits.
    let mut totals = vec![<[BigRational; 4]>::default(); ranked.len()];
    let mut meetings = Vec::new();
    for Results { sides, outcomes: [x_wins, draws, o_wins], forfeits, .. } in results {
        let own = [[x_wins, draws, o_wins, &forfeits[0]], [o_wins, draws, x_wins, &forfeits[1]]];
        for (entrant, amounts) in sides.iter().zip(own) {
            totals[place(*entrant)]
                .iter_mut()
                .zip(amounts)
                .for_each(|(total, amount)| *total += amount);
        }
        let weight = if exact { EXACT_GAMES } else { 1.0 };
        let [wins, draws, losses] =
            [x_wins, draws, o_wins].map(|amount| weight * approximate(amount));
        meetings.push(Meeting { players: sides.map(place), wins, draws, losses });
    }

    let rated = ranked.iter().zip(totals).zip(elo::fit(ranked.len(), &meetings));
    let mut standings: Vec<Standing> = rated
        .map(|((entrant, totals), rating)| {
            let games: BigRational = totals[..3].iter().sum();
            let share = |amount: &BigRational| {
                if games.is_zero() { 0.0 } else { approximate(&(amount / &games)) }
            };
            let score = share(&(&totals[0] + &totals[1] / Results::count(2)));
            let [wins, draws, losses, forfeits] = totals
                .map(|amount| if exact { Figure::Share(share(&amount)) } else { count(&amount) });
            let margin = if exact { 0.0 } else { rating.margin };
            let [elo_low, elo, elo_high] =
                [-margin, 0.0, margin].map(|offset| ((rating.elo + offset) * 10.0).round() / 10.0);
            Standing {
                rank: 0,
                name: names[entrant.0].clone(),
                wins,
                draws,
                losses,
                forfeits,
                score,
                elo,
                elo_low,
                elo_high,
            }
        })
        .collect();
    standings.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| a.name.cmp(&b.name)));
    for place in 0..standings.len() {
        let tied = place
            .checked_sub(1)
            .map(|above| &standings[above])
            .filter(|above| above.score == standings[place].score);
        standings[place].rank = tied.map_or(place + 1, |above| above.rank);
    }
    standings
}
