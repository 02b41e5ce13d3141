//! The price of a fault while a plan has some. It rises round by round, so that cheap remedies are taken first.

/// The rounds at the last price that may remove no fault before the search gives up.
const LAST_TRIES: u32 = 3;
/// The price stays while a round leaves no more than this many faults in a hundred.
const FALLING_FAST: i64 = 85;
/// The share of the time by which the price is at its last, and the share before that in which it must grow tenfold.
const DUE: f64 = 0.8;
const TENFOLD: f64 = 0.1;

pub(super) struct Ladder {
    pub price: i64,
    last: i64,
    /// After a round that gains little. After one that gains nothing, it is taken twice.
    step: f64,
    stalls: u32,
}

impl Ladder {
    pub fn new(price: i64, last: i64, step: f64) -> Self {
        Self { price, last, step, stalls: 0 }
    }

    pub fn has_hope(&self) -> bool {
        self.stalls < LAST_TRIES
    }

    /// It is given the faults before a round and after it.
    pub fn follow(&mut self, before: i64, after: i64) {
        self.stalls = if after < before || self.price < self.last { 0 } else { self.stalls + 1 };
        let steps = i32::from(after * 100 >= before * FALLING_FAST) + i32::from(after >= before);
        self.price = self.last.min((self.price as f64 * self.step.powi(steps)) as i64);
    }

    /// A dear plan is better than none, so the price keeps up with the share of the time used. Says whether that raised it.
    pub fn keep_up(&mut self, share: f64) -> bool {
        let due = (self.last as f64 / 10_f64.powf((DUE - share).max(0.0) / TENFOLD)) as i64;
        let is_behind = self.price < due;
        self.price = self.price.max(due);
        is_behind
    }
}
