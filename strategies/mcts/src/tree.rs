//! The search tree, and the four steps that grow it: select, expand, simulate, back up.

use tt_engine::prelude::*;

use crate::dice::Dice;

/// How much a rarely tried move is favoured over one that has done well.
const EXPLORATION: f64 = 1.0;
/// The tree stops growing here, at some 100 MiB. Playouts go on.
const MAX_NODES: usize = 1_000_000;

pub struct Tree {
    start: Board,
    root: Node,
    size: usize,
}

#[derive(Default)]
struct Node {
    visits: u32,
    /// Points won in those visits by the side that moved into this position.
    points: f64,
    children: Vec<(Square, Node)>,
}

impl Tree {
    pub fn new(board: &Board) -> Tree {
        Tree { start: board.clone(), root: Node::default(), size: 1 }
    }

    /// Plays one more game and learns from it.
    pub fn explore(&mut self, dice: &mut Dice) {
        self.root.visit(&mut self.start.clone(), self.size < MAX_NODES, dice);
        self.size += 1;
    }

    pub fn most_visited_move(&self) -> Square {
        let children = self.root.children.iter();
        children.max_by_key(|(_, child)| child.visits).expect("one game was explored").0
    }
}

impl Node {
    fn visit(&mut self, board: &mut Board, may_grow: bool, dice: &mut Dice) -> Outcome {
        let mover = board.to_move().opponent();
        let outcome = if let Some(outcome) = board.outcome() {
            outcome
        } else if self.children.len() == board.open_squares().len() {
            let (square, child) = self.select();
            board.play(*square).expect("children are open squares");
            child.visit(board, may_grow, dice)
        } else if may_grow {
            self.expand(board, dice)
        } else {
            simulate(board, dice)
        };
        self.back_up(mover, outcome);
        outcome
    }

    /// UCB1: the child whose average, plus the benefit of the doubt, is highest.
    fn select(&mut self) -> &mut (Square, Node) {
        let log_visits = f64::from(self.visits).ln();
        let promise = |child: &Node| {
            let visits = f64::from(child.visits);
            child.points / visits + EXPLORATION * (log_visits / visits).sqrt()
        };
        let children = self.children.iter_mut().map(|child| (promise(&child.1), child));
        children.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a live game has moves").1
    }

    /// Adds a move that has not been tried here, and plays a game on from it.
    fn expand(&mut self, board: &mut Board, dice: &mut Dice) -> Outcome {
        let tried: SquareSet = self.children.iter().map(|child| child.0).collect();
        let untried: Vec<Square> =
            board.open_squares().filter(|&open| !tried.contains(open)).collect();
        let (square, mover) = (untried[dice.below(untried.len())], board.to_move());
        board.play(square).expect("the square is open");
        let outcome = simulate(board, dice);
        let mut child = Node::default();
        child.back_up(mover, outcome);
        self.children.push((square, child));
        outcome
    }

    fn back_up(&mut self, mover: Mark, outcome: Outcome) {
        self.visits += 1;
        self.points += match outcome {
            Outcome::Win(winner) if winner == mover => 1.0,
            Outcome::Win(_) => 0.0,
            Outcome::Draw => 0.5,
        };
    }
}

/// Finishes the game with random moves.
fn simulate(board: &mut Board, dice: &mut Dice) -> Outcome {
    let mut open: Vec<Square> = board.open_squares().collect();
    loop {
        if let Some(outcome) = board.outcome() {
            return outcome;
        }
        board.play(open.swap_remove(dice.below(open.len()))).expect("the square is open");
    }
}
