//! All randomness in a game follows from the seed, the two names, the game and the move.
//!
//! Logs and seeds that users keep depend on every bit of this staying as it is.

use std::fmt;
use std::str::FromStr;

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::game::{Mark, Square};
use crate::text::Name;

/// The number that repeats a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seed(pub u64);

impl Seed {
    /// A fresh seed, short enough to type.
    pub fn random() -> Seed {
        Seed(rand::random::<u32>().into())
    }

    /// The seed for the next game of a sitting.
    #[must_use]
    pub fn next(self) -> Seed {
        Seed(self.0.wrapping_add(1))
    }

    /// The key of one side of a pairing. A worker that holds it cannot work out the other side's.
    pub fn key_for(self, side: Mark, [x, o]: [&Name; 2]) -> DiceKey {
        self.key(&[&side.to_string(), x.as_str(), o.as_str()])
    }

    /// A key for any other purpose, told apart by `labels`.
    pub fn key(self, labels: &[&str]) -> DiceKey {
        let mut hash = Sha256::new_with_prefix(self.0.to_le_bytes());
        for label in labels {
            hash.update((label.len() as u64).to_le_bytes());
            hash.update(label);
        }
        DiceKey(u64::from_le_bytes(*hash.finalize().first_chunk().expect("SHA-256 has 32 bytes")))
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Seed {
    type Err = String;

    fn from_str(text: &str) -> Result<Seed, String> {
        text.trim()
            .parse()
            .map(Seed)
            .map_err(|_| format!("a seed is a whole number from 0 to {}", u64::MAX))
    }
}

/// The source of one player's dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiceKey(u64);

impl DiceKey {
    /// The dice for one move. They are the same however the games are batched.
    #[inline]
    pub fn dice(self, game: u32, ply: usize) -> Dice {
        let place = (u64::from(game) << 16 | ply as u64).wrapping_mul(0xd134_2543_de82_ef95);
        Dice(SplitMix64::seed_from_u64(self.0 ^ place))
    }

    /// What `turn.seed()` returns for one move.
    pub(super) fn own_seed(self, game: u32, ply: usize) -> u64 {
        DiceKey(!self.0).dice(game, ply).0.next_u64()
    }
}

/// A stream of draws.
#[derive(Clone, Debug)]
pub struct Dice(SplitMix64);

impl Dice {
    /// A uniform number in `0..bound`, by Lemire's method. `rand`'s own may change between versions.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            let scaled = u128::from(self.0.next_u64()) * u128::from(bound);
            let fraction = scaled as u64;
            if fraction >= bound || fraction >= bound.wrapping_neg() % bound {
                return (scaled >> 64) as u64;
            }
        }
    }

    /// One of the squares, if there are any.
    pub fn pick(&mut self, mut squares: impl ExactSizeIterator<Item = Square>) -> Option<Square> {
        squares.nth(self.below(squares.len() as u64) as usize)
    }
}
