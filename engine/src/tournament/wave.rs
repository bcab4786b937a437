//! The referee: plays many games of one pair in step, asking for all their moves at once.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::game::{Pair, sides};
use super::schedule::opening;
use super::{Forfeit, Game, Plan};
use crate::game::{IllegalMove, Mark, Outcome, Rules, Square, place};
use crate::host::{
    Answer, Answers, Batch, Cancel, DiceKey, Failure, FaultKind, Mode, Player, Seed, Stop,
};
use crate::strategy::Ending;
use crate::text::Name;

/// Consecutive games of one pair, stored flat: a board for each would not fit the cache.
pub(super) struct Wave {
    pub pair: Pair,
    first: u32,
    opening: usize,
    /// The room that each game has in `moves`.
    stride: usize,
    moves: Vec<Square>,
    ends: Vec<End>,
    forfeits: BTreeMap<usize, Forfeit>,
}

/// How far a game has got.
#[derive(Clone, Copy)]
struct End {
    length: u16,
    outcome: Option<Outcome>,
}

impl Wave {
    /// The most games in a wave. More would use memory and gain no speed.
    pub fn capacity(rules: Rules) -> u32 {
        (9 * 32_768 / rules.square_count()) as u32
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn games(&self) -> impl Iterator<Item = Game<'_>> {
        (0..self.len()).map(|index| Game {
            sides: sides(self.pair, self.first + index as u32),
            number: self.first + index as u32,
            moves: self.moves_of(index),
            opening: self.opening,
            outcome: self.outcome_of(index),
            forfeit: self.forfeits.get(&index),
        })
    }

    #[inline]
    fn moves_of(&self, index: usize) -> &[Square] {
        &self.moves[index * self.stride..][..self.ends[index].length.into()]
    }

    #[inline]
    fn outcome_of(&self, index: usize) -> Outcome {
        self.ends[index].outcome.expect("a wave is played to its end")
    }

    /// Plays each answer in its game, up to the first that is illegal, whose place it returns.
    /// `mover` and `waiting` have `words` words of marks for each game.
    #[inline(always)]
    fn apply(
        &mut self,
        ply: usize,
        (mover, waiting, words): (&mut [u64], &[u64], usize),
        (games, answers): (&[u32], &[Answer]),
        wins: impl Fn(&[u64], Square) -> bool + Copy,
    ) -> Option<(usize, IllegalMove)> {
        let (stride, moves, ends) = (self.stride, &mut self.moves[ply..], &mut self.ends[..]);
        let (mover, waiting) = (&mut mover[..ends.len() * words], &waiting[..ends.len() * words]);
        for (place_in_batch, (&index, answer)) in games.iter().zip(answers).enumerate() {
            let (index, square) = (index as usize, answer.square());
            let end = &mut ends[index];
            let marks = (&mut mover[index * words..][..words], &waiting[index * words..][..words]);
            match place((square, stride), marks, ply, wins) {
                Ok(outcome) => *end = End { length: ply as u16 + 1, outcome },
                Err(illegal) => return Some((place_in_batch, illegal)),
            }
            moves[index * stride] = square;
        }
        None
    }

    fn forfeit(&mut self, index: usize, side: Mark, failure: Failure) {
        self.ends[index].outcome = Some(Outcome::Win(side.opponent()));
        self.forfeits.insert(index, Forfeit { side, failure });
    }

    /// Drops the games after the one that is sure to disqualify somebody: they would be void.
    fn cut_at_disqualification(&mut self, plan: Plan) {
        let mut fatal = [0; 2];
        let last = self.forfeits.iter().find(|&(&index, forfeit)| {
            let count = &mut fatal[(index + forfeit.side.index()) % 2];
            *count += u32::from(forfeit.failure.kind.is_fatal());
            *count >= plan.max_faults.get() || forfeit.failure.kind == FaultKind::Load
        });
        if let Some((&last, _)) = last {
            self.ends.truncate(last + 1);
        }
    }
}

/// Plays the waves of one thread, and keeps its buffers from one to the next.
pub(super) struct Referee {
    rules: Rules,
    plan: Plan,
    seed: Seed,
    opening_key: DiceKey,
    /// For each side, every game's marks as bits.
    marks: [Vec<u64>; 2],
    /// The unfinished games of the half that is being played.
    live: Vec<u32>,
    batch: Batch,
    answers: Answers,
}

/// The two players of a pair, in the pair's order.
pub(super) struct Table<'a> {
    pub players: [Player; 2],
    /// The time that each has taken.
    pub thinking: [Duration; 2],
    pub cancel: Cancel<'a>,
    /// Told which of the two is about to be waited for.
    pub on_ask: &'a dyn Fn(usize),
}

impl Referee {
    pub fn new(rules: Rules, plan: Plan, seed: Seed) -> Referee {
        let opening_key = seed.key(&["opening"]);
        let (marks, live, answers) = Default::default();
        Referee {
            rules,
            plan,
            seed,
            opening_key,
            marks,
            live,
            batch: Batch::new(Mode::Play, opening_key, 0),
            answers,
        }
    }

    /// Plays `games`, or as many as it takes to disqualify one of the two.
    pub fn play(
        &mut self,
        pair: Pair,
        games: Range<u32>,
        table: &mut Table<'_>,
    ) -> Result<Wave, Stop> {
        let mut wave = self.set_up(pair, games);
        for first_index in 0..2 {
            // Every other game has the same sides, so in these the same player is always to move.
            let x_seat = (wave.first as usize + first_index) % 2;
            self.live.clear();
            self.live.extend((first_index as u32..wave.len() as u32).step_by(2));
            let names: [&Name; 2] = [x_seat, 1 - x_seat].map(|seat| table.players[seat].name());
            let keys = Mark::BOTH.map(|side| self.seed.key_for(side, names));
            let mut ply = wave.opening;
            while !self.live.is_empty() {
                self.play_ply(&mut wave, ply, keys[ply % 2], (x_seat + ply) % 2, table)?;
                ply += 1;
            }
        }
        if table.players.iter().any(Player::remembers) {
            tell_learners(&mut wave, table)?;
        }
        Ok(wave)
    }

    fn words(&self) -> usize {
        self.rules.square_count().div_ceil(64)
    }

    fn set_up(&mut self, pair: Pair, games: Range<u32>) -> Wave {
        let (count, stride, words, plies) =
            (games.len(), self.rules.square_count(), self.words(), self.plan.openings);
        let mut wave = Wave {
            pair,
            first: games.start,
            opening: plies,
            stride,
            moves: vec![Square::new(0); count * stride + Batch::SLACK],
            ends: vec![End { length: plies as u16, outcome: None }; count],
            forfeits: BTreeMap::new(),
        };
        for marks in &mut self.marks {
            marks.clear();
            marks.resize(count * words, 0);
        }
        if plies > 0 {
            for (index, number) in games.enumerate() {
                let board = opening(self.rules, plies, self.opening_key, number / 2);
                wave.moves[index * stride..][..plies].copy_from_slice(board.moves());
                for side in Mark::BOTH {
                    self.marks[side.index()][index * words..][..words]
                        .copy_from_slice(&board.marks(side).0[..words]);
                }
            }
        }
        wave
    }

    /// Gets and plays the next move of every live game.
    fn play_ply(
        &mut self,
        wave: &mut Wave,
        ply: usize,
        key: DiceKey,
        seat: usize,
        table: &mut Table<'_>,
    ) -> Result<(), Stop> {
        let (first, stride, moves) = (wave.first, wave.stride, &wave.moves[..]);
        self.batch.fill(
            key,
            ply,
            self.live.iter().map(|&index| ((first + index) / 2, &moves[index as usize * stride..])),
        );
        self.answers.clear();
        let (mut judged, mut still_live) = (0, 0);
        while judged < self.batch.len() {
            (table.on_ask)(seat);
            let asked = Instant::now();
            let result = table.players[seat].answer(&self.batch, &mut self.answers, table.cancel);
            table.thinking[seat] += asked.elapsed();

            let answered = self.answers.squares.len() - usize::from(result.is_err());
            still_live = self.judge(wave, ply, judged..answered, still_live);
            judged = self.answers.squares.len();
            match result {
                Ok(()) => {}
                Err(Stop::Failed(failure)) => {
                    let is_fatal = failure.kind.is_fatal();
                    wave.forfeit(self.live[answered] as usize, Mark::to_move_after(ply), failure);
                    if is_fatal {
                        wave.cut_at_disqualification(self.plan);
                        let kept = self.live[judged..]
                            .partition_point(|&index| (index as usize) < wave.len());
                        self.batch.truncate(judged + kept);
                    }
                }
                Err(stop) => return Err(stop),
            }
        }
        self.live.truncate(still_live);
        self.live.truncate(self.live.partition_point(|&index| (index as usize) < wave.len()));
        Ok(())
    }

    /// Plays some of the answers, moves the games that go on to the front of `live`, and counts them.
    #[inline(never)]
    fn judge(
        &mut self,
        wave: &mut Wave,
        ply: usize,
        positions: Range<usize>,
        still_live: usize,
    ) -> usize {
        let (rules, words, side) = (self.rules, self.words(), Mark::to_move_after(ply));
        let [x, o] = self.marks.each_mut().map(Vec::as_mut_slice);
        let (mover, waiting) = if side == Mark::X { (x, &*o) } else { (o, &*x) };
        let mut rest = positions.clone();
        loop {
            let turns = (&self.live[rest.clone()], &self.answers.squares[rest.clone()]);
            // The same loop twice, so that the one for 3x3 has nothing in it but a table.
            let stopped = match rules.line_table() {
                Some(has_line) => wave
                    .apply(ply, (mover, waiting, 1), turns, |marks, _| has_line[marks[0] as usize]),
                None => wave.apply(ply, (mover, waiting, words), turns, |marks, square| {
                    rules.completes_line(marks, square)
                }),
            };
            let Some((at, illegal)) = stopped else { break };
            wave.forfeit(turns.0[at] as usize, side, turns.1[at].fault(illegal));
            rest.start += at + 1;
        }
        let (live, ends) = (&mut self.live[..], &wave.ends[..]);
        positions.fold(still_live, |kept, position| {
            // No branch on whether the game ended: that cannot be predicted.
            live[kept] = live[position];
            kept + usize::from(ends[live[kept] as usize].outcome.is_none())
        })
    }
}

/// A learner's wave is one game. Failing at this point still forfeits it, and the game records
/// the first fault that counts towards disqualification.
fn tell_learners(wave: &mut Wave, table: &mut Table<'_>) -> Result<(), Stop> {
    for side in Mark::BOTH {
        let seat = (wave.first as usize + side.index()) % 2;
        (table.on_ask)(seat);
        match table.players[seat].game_over(
            wave.moves_of(0),
            Ending::new(side, wave.outcome_of(0)),
            table.cancel,
        ) {
            Err(Stop::Failed(failure)) => {
                let stands =
                    |earlier: &Forfeit| earlier.failure.kind.is_fatal() || !failure.kind.is_fatal();
                if !wave.forfeits.get(&0).is_some_and(stands) {
                    wave.forfeit(0, side, failure);
                }
            }
            other => other?,
        }
    }
    Ok(())
}
