//! One aim's search: how it gets to a legal plan, and how it then improves that.

use std::sync::Arc;

use model::money::Money;
use model::operation::Operation;
use model::plan::{Aim, Plan};
use rules::cost;
use rules::impact::Impact;
use serde::{Deserialize, Serialize};

use super::brief::Brief;
use super::ladder::Ladder;
use super::ledger::Ledger;
use super::outset::{Engine, Outset, finish, start};
use super::{Clock, Settings};
use crate::crewing::{BREACH, Consents};
use crate::search::{Heat, Score, Trials};

/// The price of a fault, in sixteenths of the price of a change. It rises until the plan is legal, so that cheap
/// remedies are taken first, and each trial starts it low again.
const FIRST_FAULT_PRICE: i64 = 4;
const LAST_FAULT_PRICE: i64 = 320_000;
/// In legs that are in trouble.
const CROWDED: u64 = 200;

#[derive(Clone, Copy)]
pub(super) struct Pace<'a> {
    pub settings: Settings,
    /// Those that every aim may rely on.
    pub consents: Consents,
    pub clock: Clock<'a>,
    /// The share of the time at which it ends.
    pub until: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Found {
    pub plan: Plan,
    pub faults: i64,
    /// By the aim's own weights, so it compares only within one aim.
    pub cost: i64,
    /// As finance has it.
    pub price: Money,
    pub passenger_minutes: i64,
    /// Swapped, cancelled and added legs, and changed duties.
    pub changes: i64,
    pub needs_consent: bool,
    pub uses_spare: bool,
    pub moves: u64,
}

impl Found {
    pub fn score(&self) -> Score {
        Score { faults: self.faults, cost: self.cost }
    }

    /// It has fewer faults, costs a hundredth less, or is a twentieth better in some other respect.
    pub fn stands_out_from(&self, best: &Self) -> bool {
        self.faults < best.faults
            || self.price * 100 < best.price * 99
            || self.passenger_minutes * 20 < best.passenger_minutes * 19
            || self.changes * 20 < best.changes * 19
    }

    /// With this operation as its plan.
    pub fn measuring(self, operation: &Operation) -> Self {
        let impact = Impact::of(operation);
        Self {
            plan: operation.plan(self.plan.aim),
            price: cost::price(operation).total,
            passenger_minutes: impact.passenger_minutes,
            changes: (impact.swapped_legs + impact.cancelled_legs + impact.ferries + impact.changed_duties).into(),
            uses_spare: impact.spares_used > 0,
            ..self
        }
    }
}

pub(super) struct AimSearch<'a> {
    engine: Engine<'a>,
    pace: Pace<'a>,
    /// The price of a change, which is the unit of heat.
    change: i64,
    /// It has been through every price of a fault.
    has_mended: bool,
}

impl<'a> AimSearch<'a> {
    pub fn new(brief: &Arc<Brief<'a>>, aim: Aim, from: Outset, pace: Pace<'a>) -> Self {
        Self::reluctant(brief, aim, from, pace, 0)
    }

    /// From another aim's plan.
    pub fn after(brief: &Arc<Brief<'a>>, aim: Aim, from: &Found, pace: Pace<'a>) -> Self {
        let per_leg = from.price.0 / (from.plan.flights.len() as i64 + 1);
        let reluctance = (per_leg / 2).max(25 * brief.change()) * i64::from(aim == Aim::FewestChanges);
        Self::reluctant(brief, aim, Outset::Found(&from.plan), pace, reluctance)
    }

    fn reluctant(brief: &Arc<Brief<'a>>, aim: Aim, from: Outset, pace: Pace<'a>, reluctance: i64) -> Self {
        let consents = match aim {
            Aim::WithConsent => Consents::Anybody,
            Aim::WithPermit => Consents::Offices,
            _ => pace.consents,
        };
        let mut engine = start(brief, aim, from, consents, reluctance);
        engine.rng.seed(pace.settings.seed.wrapping_mul(16).wrapping_add(aim as u64));
        Self { engine, pace: Pace { consents, ..pace }, change: brief.change(), has_mended: false }
    }

    pub fn round_length(&self) -> u64 {
        (self.troubled_legs() * 20).clamp(600, 1500)
    }

    /// Goes on from where it is, for an aim with the same prices.
    pub fn turn_to(&mut self, aim: Aim) {
        self.engine.objective.aim = aim;
    }

    pub fn score(&self) -> Score {
        self.engine.score()
    }

    pub fn moves(&self) -> u64 {
        self.engine.effort()
    }

    pub fn troubled_legs(&self) -> u64 {
        self.engine.troubled_legs() as u64
    }

    /// Takes over whatever the other has done better.
    pub fn learn_from(&mut self, other: &Self, fault: Option<i64>) {
        self.engine.graft(&other.engine, fault.unwrap_or(self.change * LAST_FAULT_PRICE / 16));
        self.engine.return_to_best();
    }

    /// With the same plan, and other moves to come.
    pub fn twin(&self) -> Self {
        let mut engine = self.engine.clone();
        engine.rng = engine.rng.fork();
        Self { engine, ..*self }
    }

    pub fn twins(&self) -> [Self; 2] {
        [Self { engine: self.engine.clone(), ..*self }, self.twin()]
    }

    pub fn become_like(&mut self, other: &Self) {
        self.has_mended = other.has_mended;
        self.engine.copy_plan(&other.engine);
    }

    pub fn found(&self) -> Found {
        let (operation, objective, Score { faults, cost }) =
            (finish(&self.engine, true), &self.engine.objective, self.engine.score());
        let without_consents = || {
            let mut ledger = Ledger::unopened(operation.clone(), &objective.brief, Consents::Nobody, 0);
            ledger.open();
            ledger.score().faults
        };
        let (price, passenger_minutes, changes, uses_spare) = Default::default();
        let (plan, needs_consent) =
            (Plan::empty(objective.aim), self.pace.consents > Consents::Nobody && without_consents() > faults);
        Found { plan, faults, cost, price, passenger_minutes, changes, needs_consent, uses_spare, moves: self.moves() }
            .measuring(&operation)
    }

    pub fn may_go_on(&self) -> bool {
        self.pace.allows(self.moves())
    }

    /// Cools once, and ends on the best plan seen.
    fn cool(&mut self, length: u64, heat: f64, fault: i64) {
        let (pace, before, end) = (self.pace, self.moves(), self.change as f64 / 4.0);
        let progress = |made, _| (made < length && pace.allows(before + made)).then(|| made as f64 / length as f64);
        self.engine.anneal(Heat { start: heat.max(end), end, fault }, progress);
        self.engine.return_to_best();
    }

    /// One round at a price for a fault.
    pub fn mend(&mut self, fault: i64) {
        let (faulty, least) =
            (self.engine.objective.ledger.troubles().len() as u64, if self.is_crowded() { 800 } else { 300 });
        self.cool((faulty * 12).clamp(least, 1200), self.change as f64, fault);
    }

    /// It will not have the time to think again, so the price of a fault must rise in small steps.
    fn is_crowded(&self) -> bool {
        self.troubled_legs() > CROWDED
    }

    /// What its plan costs, as a number of changes.
    pub fn stakes(&self) -> u64 {
        (self.score().cost / self.change).max(0) as u64
    }

    pub fn ladder(&self) -> Ladder {
        let (first, last) = (self.change * FIRST_FAULT_PRICE / 16, self.change * LAST_FAULT_PRICE / 16);
        if self.is_crowded() { Ladder::new(8 * first, last, 1.45) } else { Ladder::new(first, last, 2.0) }
    }

    pub fn remove_faults(&mut self) {
        let mut ladder = self.ladder();
        self.has_mended = true;
        while self.score().faults > 0 && ladder.has_hope() && self.may_go_on() {
            let before = self.score().faults;
            self.mend(ladder.price);
            ladder.follow(before, self.score().faults);
        }
    }

    /// Anneals with breaches cheap, and stays where that ends. So it finds plans that pay only once their crews are found.
    fn wander(&mut self) {
        let (pace, before, length) = (self.pace, self.moves(), self.round_length() * 2);
        let each_leg = self.score().cost as f64 / self.troubled_legs().max(1) as f64;
        let mut between = |least: f64, most: f64| least * (most / least).powf(self.engine.rng.f64());
        let (start, end) = (each_leg * between(0.03, 0.5), self.change as f64);
        let fault = (each_leg * between(0.02, 0.5)) as i64 / BREACH;
        let progress = |made, _| (made < length && pace.allows(before + made)).then(|| made as f64 / length as f64);
        self.engine.anneal(Heat { start: start.max(end), end, fault }, progress);
        self.engine.start_over();
    }

    /// A round of whatever it needs next.
    pub fn advance(&mut self, moves: u64) {
        let end = self.moves() + moves;
        if !self.has_mended {
            self.wander();
            self.remove_faults();
        }
        if self.moves() < end {
            self.improve(end - self.moves());
        }
    }

    /// Leaves every other aircraft's troubles to another search.
    pub fn share(&mut self, half: Option<bool>) {
        self.engine.share(half);
    }

    /// One round of about this many moves: plain ones, and then trials.
    pub fn improve(&mut self, moves: u64) {
        let (score, pace, end) = (self.score(), self.pace, self.moves() + moves);
        let (least, most) = (self.change * FIRST_FAULT_PRICE / 16, self.change * LAST_FAULT_PRICE / 16);
        let each_leg = score.cost as f64 / self.troubled_legs().max(1) as f64;
        // A breach counts 100 faults, and so costs at least half as much as the whole plan.
        let fault = if score.faults > 0 { most } else { (score.cost / 200).max(least) };
        self.cool((moves as f64 * 0.4) as u64, each_leg * 0.08, fault);
        self.engine.try_out(self.trials(least, most), |made| made < end && pace.allows(made));
    }

    fn trials(&self, least_fault: i64, most_fault: i64) -> Trials {
        Trials { least_fault, most_fault, each_leg: self.score().cost / self.troubled_legs().max(1) as i64 }
    }
}

impl Pace<'_> {
    fn allows(&self, moves: u64) -> bool {
        self.settings.iterations.is_none_or(|limit| moves < limit) && (self.clock)() < self.until
    }
}
