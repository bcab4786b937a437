//! The transposition table. When it is full, the entries that cost least to find make way.

use bytesize::ByteSize;

/// Identifies a position by 128 bits: one half picks the bucket, the other is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub check: u64,
    pub spread: u64,
}

/// Estimates of the work needed to show that the side to move succeeds, and that it fails.
/// Success is a win for the attacker, and anything else for the defender. Zero is a proof.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Numbers {
    pub succeed: u32,
    pub fail: u32,
}

impl Numbers {
    pub const INFINITE: u32 = (1 << 28) - 1;
    pub const SUCCESS: Numbers = Numbers { succeed: 0, fail: Self::INFINITE };
    pub const FAILURE: Numbers = Numbers { succeed: Self::INFINITE, fail: 0 };

    /// As the other side sees it.
    pub fn flipped(self) -> Numbers {
        Numbers { succeed: self.fail, fail: self.succeed }
    }
}

/// `packed` holds the two numbers, in 28 bits each, over 8 bits for the logarithm of the work.
#[derive(Clone, Copy, Default)]
struct Slot {
    check: u64,
    packed: u64,
}

/// One cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

const FIRST_BUCKETS: usize = 1 << 12;
const GROWTH: usize = 8;

pub(super) struct Table {
    buckets: Vec<Bucket>,
    most_buckets: usize,
    filled: usize,
}

impl Table {
    pub fn new(memory: ByteSize) -> Table {
        let most_buckets =
            (memory.as_u64() / size_of::<Bucket>() as u64).clamp(1, u32::MAX.into()) as usize;
        Table {
            buckets: vec![Bucket::default(); FIRST_BUCKETS.min(most_buckets)],
            most_buckets,
            filled: 0,
        }
    }

    #[inline]
    fn place(&self, key: Key) -> usize {
        ((u128::from(key.spread) * self.buckets.len() as u128) >> 64) as usize
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<Numbers> {
        let slot = self.buckets[self.place(key)]
            .0
            .iter()
            .find(|slot| slot.check == key.check && slot.packed != 0)?;
        Some(Numbers {
            succeed: (slot.packed >> 36) as u32,
            fail: (slot.packed >> 8) as u32 & Numbers::INFINITE,
        })
    }

    #[inline]
    pub fn put(&mut self, key: Key, numbers: Numbers, work: u64) {
        let place = self.place(key);
        let slots = self.buckets[place].0.iter_mut();
        let slot = slots
            .min_by_key(|slot| (slot.check != key.check, slot.packed as u8))
            .expect("a bucket has slots");
        let earlier = if slot.check == key.check { slot.packed as u8 } else { 0 };
        self.filled += usize::from(slot.packed == 0);
        let work = earlier.max((work + 1).ilog2() as u8 + 1);
        *slot = Slot {
            check: key.check,
            packed: u64::from(numbers.succeed) << 36
                | u64::from(numbers.fail) << 8
                | u64::from(work),
        };
        if self.filled > 2 * self.buckets.len() && self.buckets.len() < self.most_buckets {
            self.grow();
        }
    }

    /// A slot does not hold the half of its key that placed it, so a larger table starts empty.
    /// That repeats a fraction of the work, and never needs the memory of both tables at once.
    #[cold]
    fn grow(&mut self) {
        let (current, wanted) =
            (self.buckets.len(), self.most_buckets.min(self.buckets.len() * GROWTH));
        self.buckets = Vec::new();
        if self.buckets.try_reserve_exact(wanted).is_err() {
            self.most_buckets = current;
        }
        self.buckets.resize(wanted.min(self.most_buckets), Bucket::default());
        self.filled = 0;
    }
}
