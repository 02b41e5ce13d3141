//! One aim's search: where it starts, how it gets to a legal plan, and how long it then goes on.

use std::sync::Arc;

use changes::comply;
use model::money::Money;
use model::network::{AircraftId, Subject};
use model::operation::Operation;
use model::plan::{Aim, Plan};
use model::time::{HOUR, Minutes};
use rules::cost::{self, freight};
use rules::impact::Impact;
use serde::{Deserialize, Serialize};

use super::Settings;
use super::brief::Brief;
use super::ledger::Ledger;
use super::objective::Airline;
use crate::search::{self, Heat, Score, Tuning};

/// A round that gains less than one part in this many has stalled.
const STALLED: i64 = 200;
/// A case that moves more legs than this has few moves for each, and takes short cuts.
const LARGE: usize = 100;
/// Such a case starts with a leg cancelled if a curfew would put it off by more than this.
const OVERNIGHT: Minutes = 6 * HOUR;

/// The price of a fault, in sixteenths of the price of a change. It rises until the plan is legal, so that cheap
/// remedies are taken first.
const PATIENT: i64 = 1;
const IMPATIENT: i64 = 9;
const LAST_FAULT_PRICE: i64 = 320_000;
/// The rounds at that price that may remove no fault before the search gives up.
const LAST_TRIES: u32 = 4;

/// The most moves after a legal plan is reached, for each step of effort: of the two first searches, of the search
/// for the cheapest as it goes on, and of each other aim's.
const FIRST_MOVES: u64 = 1400;
const CHEAPEST_MOVES: u64 = 3600;
const OTHER_MOVES: u64 = 800;
/// With this many moves for each leg in trouble, a round can start as hot as such a leg is dear.
const MOVES_TO_COOL: f64 = 220.0;

type Engine<'a> = search::Search<Airline<'a>>;

#[derive(Clone, Copy)]
pub(super) struct Pace<'a> {
    pub settings: Settings,
    /// Every aim may rely on consents.
    pub consents: bool,
    pub stop: &'a (dyn Fn() -> bool + Sync),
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
    fault: i64,
    moves: u64,
}

/// The plan with the passengers and cargo that it leaves behind sent on.
pub(super) fn rebooked(brief: &Arc<Brief>, plan: &Plan) -> Plan {
    finish(&start(brief, Aim::Waiting, Some(plan), false, 0), false).plan(plan.aim)
}

/// As [`rebooked`], with better seats for whoever is late, and with what the law demands at once.
pub(super) fn reseated(brief: &Arc<Brief>, plan: &Plan) -> Plan {
    let mut engine = start(brief, Aim::Waiting, Some(plan), false, 0);
    engine.settle_passengers();
    finish(&engine, true).plan(plan.aim)
}

fn start<'a>(brief: &Arc<Brief<'a>>, aim: Aim, from: Option<&Plan>, consents: bool, reluctance: i64) -> Engine<'a> {
    let situation = brief.situation;
    let mut plan = Plan::waiting(situation);
    if let Some(from) = from {
        (plan.flights, plan.work) = (from.flights.clone(), from.work.clone());
    }
    let operation = Operation::new(situation, &plan);
    let mut board = brief.board(&operation, consents);
    if from.is_some() {
        board.rotations.clone_from(&operation.rotations);
    }
    // Waiting knows nothing of curfews and hangars, so what it disturbs is timed afresh.
    let replanned = (0..operation.rotations.len())
        .map(AircraftId::from)
        .filter(|tail| aim != Aim::Waiting && from.is_none() && operation.touches_aircraft(*tail))
        .map(|tail| {
            (tail, situation.index.rotations[tail].iter().copied().filter(|leg| !board.services[*leg].fixed).collect())
        })
        .collect();
    let mut ledger = Ledger::unopened(operation, consents, reluctance / 4);
    if aim != Aim::Waiting {
        ledger.open();
    }
    let large = plan.flights.len() > LARGE;
    let tuning = Tuning {
        bridging: 0.15,
        own: if situation.network.keeps(Subject::Crew) { 0.12 } else { 0.0 },
        passengers: if brief.parties.is_empty() { 0.0 } else { 0.15 },
        worth_a_look: situation.prices().amounts.rebooking.0,
        connections: brief.connections.clone(),
        entangled: true,
        reordering: true,
        roaming: if large { 0.0 } else { 0.1 },
        least_upset: if large { (situation.prices().amounts.passenger_minute * (2 * HOUR)).0 } else { 0 },
        first_patience: large.then_some(OVERNIGHT),
        barging: if situation.news.limits.iter().any(|(limit, _)| limit.per_hour > 0) { 0.2 } else { 0.0 },
        ..Tuning::default()
    };
    Engine::new(Airline { brief: brief.clone(), aim, reluctance, ledger }, board, brief.party_list(), tuning, replanned)
}

fn finish<'a>(engine: &Engine<'a>, complies: bool) -> Operation<'a> {
    let (brief, mut operation) = (&engine.objective.brief, engine.objective.ledger.crewing.operation.clone());
    for (party, (booking, _)) in brief.parties.iter().enumerate() {
        operation.journeys[*booking] = engine.routes(party).next().and_then(|(_, route)| brief.journey(party, &route));
    }
    if complies {
        comply(&mut operation);
    }
    freight::reload(&mut operation);
    operation
}

impl<'a> AimSearch<'a> {
    /// From waiting, or from another aim's plan.
    pub fn new(brief: &Arc<Brief<'a>>, aim: Aim, from: Option<&Found>, pace: Pace<'a>) -> Self {
        let change = brief.situation.prices().amounts.change.0.max(100);
        let per_leg = from.map_or(0, |from| from.price.0 / (from.plan.flights.len() as i64 + 1));
        let reluctance = if aim == Aim::FewestChanges { (per_leg / 2).max(25 * change) } else { 0 };
        let pace = Pace { consents: pace.consents || aim == Aim::WithConsent, ..pace };
        let mut engine = start(brief, aim, from.map(|from| &from.plan), pace.consents, reluctance);
        engine.rng.seed(pace.settings.seed.wrapping_mul(16).wrapping_add(aim as u64));
        // Only the search for the cheapest is patient with faults. The one beside it gives a legal plan early.
        let patient = aim == Aim::Cheapest && from.is_none();
        let fault = change * if patient { PATIENT } else { IMPATIENT } / 16;
        Self { engine, pace, change, fault, moves: 0 }
    }

    /// Goes on from the other plan if that is better than its own.
    pub fn or_from(self, other: &Found) -> Self {
        if self.engine.score() <= other.score() {
            return self;
        }
        let objective = &self.engine.objective;
        Self { moves: self.moves, ..Self::new(&objective.brief, objective.aim, Some(other), self.pace) }
    }

    pub fn begin(&mut self) {
        self.remove_faults();
        self.improve(FIRST_MOVES, 1);
    }

    pub fn go_on(&mut self) {
        self.remove_faults();
        if self.engine.objective.aim == Aim::Cheapest {
            self.improve(CHEAPEST_MOVES, 4)
        } else {
            self.improve(OTHER_MOVES, 1)
        }
    }

    pub fn found(&self) -> Found {
        let (operation, objective, Score { faults, cost }) =
            (finish(&self.engine, true), &self.engine.objective, self.engine.score());
        let without_consents = || {
            let mut ledger = Ledger::unopened(operation.clone(), false, 0);
            ledger.open();
            ledger.score().faults
        };
        let (price, passenger_minutes, changes, uses_spare) = Default::default();
        let (plan, needs_consent) = (Plan::empty(objective.aim), self.pace.consents && without_consents() > faults);
        Found { plan, faults, cost, price, passenger_minutes, changes, needs_consent, uses_spare, moves: self.moves }
            .measuring(&operation)
    }

    fn effort(&self) -> u64 {
        match (self.pace.settings.tier, self.engine.objective.brief.situation.network.keeps(Subject::Crew)) {
            (..=1, _) => 3,
            (2, _) => 4,
            (_, true) => 5,
            // With no crew to judge, a move takes a fraction of the time.
            (_, false) => 20,
        }
    }

    fn may_go_on(&self) -> bool {
        self.pace.settings.iterations.is_none_or(|limit| self.moves < limit) && !(self.pace.stop)()
    }

    /// Cools once, and ends on the best plan seen.
    fn round(&mut self, length: u64, heat: f64) {
        let allowed = self.pace.settings.iterations.map_or(length, |limit| limit.saturating_sub(self.moves));
        let (length, stop, end) = (length.min(allowed), self.pace.stop, self.change as f64 / 4.0);
        let heat = Heat { start: heat.max(end), end, fault: self.fault };
        self.moves +=
            self.engine.anneal(heat, |made, _| (made < length && !stop()).then(|| made as f64 / length as f64));
        self.engine.return_to_best();
    }

    fn remove_faults(&mut self) {
        let (effort, last, mut stalls) = (self.effort(), self.change * LAST_FAULT_PRICE / 16, 0);
        while self.engine.score().faults > 0 && stalls < LAST_TRIES && self.may_go_on() {
            let (before, faulty) = (self.engine.score().faults, self.engine.objective.ledger.troubles().len() as u64);
            self.round((faulty * 8).clamp(80 * effort, 600 * effort), self.change as f64);
            let after = self.engine.score().faults;
            stalls = if after < before || self.fault < last { 0 } else { stalls + 1 };
            if after > 0 {
                self.fault = last.min(self.fault * if after < before { 3 } else { 6 });
            }
        }
    }

    /// Anneals in rounds until `patience` of them in a row have stalled, or the moves are used up.
    fn improve(&mut self, moves: u64, patience: u32) {
        let (mut left, mut stalls) = (moves * self.effort(), 0);
        while left > 0 && stalls < patience && self.engine.score() != Score::default() && self.may_go_on() {
            let (before, troubled) = (self.engine.score(), self.engine.troubled_legs().max(1) as u64);
            let length = ((troubled * 12).max(250) * self.effort()).min(left);
            // With few moves for each leg there is no time to cool, so a large case runs cold.
            let share = (length as f64 / troubled as f64 / MOVES_TO_COOL).min(1.0).powi(2);
            // A breach counts 100 faults, and so costs at least half as much as the whole plan.
            self.fault = self.fault.max(before.cost / 200);
            self.round(length, before.cost as f64 / troubled as f64 * share);
            let after = self.engine.score();
            let stalled = after.faults == before.faults && (before.cost - after.cost) * STALLED <= after.cost;
            (left, stalls) = (left - length, if stalled { stalls + 1 } else { 0 });
        }
    }
}
