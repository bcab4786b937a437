//! Depth-first proof-number search: always works on the move that looks cheapest to settle.

use bytesize::ByteSize;

use super::GiveUp;
use super::bits::Bits;
use super::position::{Position, Tactics, symmetries};
use super::survey::{Child, Survey};
use super::table::{Key, Numbers, Table};
use crate::game::{Board, Mark, Outcome, Rules, Square};

const INFINITE: u32 = Numbers::INFINITE;
/// With more marks than this, mirror images are too rare to be worth the search for them.
const SYMMETRIC_MARKS: usize = 6;

/// A move is kept on until it looks this many times dearer than the next best.
const PATIENCE: u32 = 8;

struct GaveUp;

/// What one level of the search works in, kept to save allocating.
#[derive(Default)]
struct Frame<const N: usize> {
    position: Position<N>,
    children: Vec<Child>,
}

pub(super) struct Search<const N: usize> {
    table: Table,
    symmetries: Vec<Vec<usize>>,
    spare_frames: Vec<Frame<N>>,
    survey: Survey<N>,
    positions: u64,
}

/// The answer to "can the attacker force a win?".
struct Verdict {
    mover_succeeds: bool,
    /// The move that succeeds, or else the most promising one. `None` if any move will do.
    square: Option<usize>,
}

impl<const N: usize> Search<N> {
    /// Positions between two calls of `give_up`. Each takes far longer on a large board.
    const POLL_INTERVAL: u64 = if N == 1 { 64 } else { 4 };

    pub fn new(rules: Rules, memory: ByteSize) -> Search<N> {
        Search {
            table: Table::new(memory),
            symmetries: symmetries(rules),
            spare_frames: Vec::new(),
            survey: Survey::new(rules.square_count()),
            positions: 0,
        }
    }

    pub fn solve(&mut self, board: &Board, give_up: GiveUp<'_>) -> Option<(Outcome, Square)> {
        self.positions = 0;
        let mover = board.to_move();
        let attack = self.ask(board, mover, give_up).ok()?;
        let (outcome, square) = if attack.mover_succeeds {
            (Outcome::Win(mover), attack.square)
        } else if board.moves().is_empty() {
            // If O could win after some first move, X could have stolen that plan and won.
            (Outcome::Draw, attack.square)
        } else {
            let defence = self.ask(board, mover.opponent(), give_up).ok()?;
            (
                if defence.mover_succeeds { Outcome::Draw } else { Outcome::Win(mover.opponent()) },
                defence.square.or(attack.square),
            )
        };
        Some((outcome, square.map(Square::from_index).or(board.open_squares().next())?))
    }

    fn ask(
        &mut self,
        board: &Board,
        attacker: Mark,
        give_up: GiveUp<'_>,
    ) -> Result<Verdict, GaveUp> {
        let marks = board.moves().len();
        let mut frame = Frame { position: Position::new(board, attacker), children: Vec::new() };
        let allowed = match frame.position.tactics() {
            Tactics::Wins(square) => {
                return Ok(Verdict { mover_succeeds: true, square: Some(square) });
            }
            Tactics::Loses(square) => {
                return Ok(Verdict { mover_succeeds: false, square: Some(square) });
            }
            Tactics::MustBlock(square) => Bits::only(square),
            Tactics::Choose(allowed) => allowed,
        };
        if frame.position.attackers_lines().is_empty() {
            return Ok(Verdict { mover_succeeds: !frame.position.attacker_moves, square: None });
        }
        self.survey.take(&frame.position);
        self.survey.list_moves(allowed, &mut frame.children);
        let first = frame.children.first().map(|child| child.square);
        let numbers =
            self.deepen(&mut frame, marks, Numbers { succeed: INFINITE, fail: INFINITE }, give_up)?;
        let winner = frame
            .children
            .iter()
            .find(|child| child.numbers.succeed == 0)
            .map(|child| child.square);
        Ok(Verdict { mover_succeeds: numbers.succeed == 0, square: winner.or(first) })
    }

    /// Plays a move and any forced replies, and searches on until one of the limits is reached.
    /// The limits and the result are from the side of the move's player.
    fn try_move(
        &mut self,
        frame: &mut Frame<N>,
        mut square: usize,
        mut marks: usize,
        limits: Numbers,
        give_up: GiveUp<'_>,
    ) -> Result<Numbers, GaveUp> {
        self.positions += 1;
        if self.positions.is_multiple_of(Self::POLL_INTERVAL) && give_up(self.positions) {
            return Err(GaveUp);
        }
        let player_attacks = frame.position.attacker_moves;
        let tactics = loop {
            frame.position.play(square);
            marks += 1;
            match frame.position.tactics() {
                Tactics::MustBlock(block) => square = block,
                other => break other,
            }
        };
        let is_players_turn = frame.position.attacker_moves == player_attacks;
        let orient = |numbers: Numbers| if is_players_turn { numbers } else { numbers.flipped() };
        Ok(orient(match tactics {
            Tactics::Wins(_) => Numbers::SUCCESS,
            Tactics::Choose(allowed) => {
                self.search(frame, allowed, marks, orient(limits), give_up)?
            }
            _ => Numbers::FAILURE,
        }))
    }

    fn search(
        &mut self,
        frame: &mut Frame<N>,
        allowed: Bits<N>,
        marks: usize,
        limits: Numbers,
        give_up: GiveUp<'_>,
    ) -> Result<Numbers, GaveUp> {
        let position = &frame.position;
        let key = self.key(position, marks);
        let known = self.table.get(key);
        if let Some(known) =
            known.filter(|known| known.succeed >= limits.succeed || known.fail >= limits.fail)
        {
            return Ok(known);
        }
        self.survey.take(position);
        if known.is_none() && self.survey.proves_attack_hopeless(position) {
            let numbers = if position.attacker_moves { Numbers::FAILURE } else { Numbers::SUCCESS };
            self.table.put(key, numbers, 0);
            return Ok(numbers);
        }
        self.survey.list_moves(allowed, &mut frame.children);
        let before = self.positions;
        let numbers = self.deepen(frame, marks, limits, give_up)?;
        self.table.put(key, numbers, self.positions - before);
        Ok(numbers)
    }

    /// Works on the most promising move until another looks better, and so on up to the limits.
    fn deepen(
        &mut self,
        frame: &mut Frame<N>,
        marks: usize,
        limits: Numbers,
        give_up: GiveUp<'_>,
    ) -> Result<Numbers, GaveUp> {
        let mut below = self.spare_frames.pop().unwrap_or_default();
        loop {
            let (mut best, mut cheapest, mut runner_up, mut fail) = (0, INFINITE, INFINITE, 0u64);
            for (index, child) in frame.children.iter().enumerate() {
                runner_up = runner_up.min(child.numbers.succeed.max(cheapest));
                if child.numbers.succeed < cheapest {
                    (best, cheapest) = (index, child.numbers.succeed);
                }
                fail += u64::from(child.numbers.fail);
            }
            let numbers = Numbers {
                succeed: cheapest,
                fail: if cheapest == 0 {
                    INFINITE
                } else {
                    fail.min(u64::from(INFINITE - 1)) as u32
                },
            };
            if numbers.succeed >= limits.succeed || numbers.fail >= limits.fail {
                self.spare_frames.push(below);
                return Ok(numbers);
            }
            let child = &mut frame.children[best];
            let succeed = limits.succeed.min(runner_up * PATIENCE);
            let fail = if limits.fail == INFINITE {
                INFINITE
            } else {
                limits.fail - numbers.fail + child.numbers.fail
            };
            below.position.copy_from(&frame.position);
            child.numbers =
                self.try_move(&mut below, child.square, marks, Numbers { succeed, fail }, give_up)?;
        }
    }

    fn key(&self, position: &Position<N>, marks: usize) -> Key {
        let plain = position.key(|squares| squares);
        let images = self.symmetries[1..].iter().take_while(|_| marks <= SYMMETRIC_MARKS);
        images
            .map(|image| position.key(|squares| squares.map(|square| image[square]).collect()))
            .fold(plain, Key::min)
    }
}
