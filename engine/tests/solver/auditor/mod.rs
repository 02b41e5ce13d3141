//! Whether a plan can be flown, from the network's files, the disruptions as they were told and the results' JSON.
//! Nothing here may use the engine: its rules and its solver could share a mistake.

mod airports;
mod duties;
mod fault;
mod legs;
mod operation;
mod passengers;
mod records;
mod replay;
mod truth;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

pub use self::fault::Fault;
use self::fault::Faults;
pub(crate) use self::fault::Kind;
use self::operation::Operation;
use self::records::{Airline, Plan};
pub use self::records::{Leg, Minute, minute, written};
use self::truth::Truth;

pub struct Auditor {
    airline: Airline,
    truth: Truth,
    /// The schedule with every approved option written in.
    decided: Operation,
    /// What waiting brings, while a case stands that nobody has decided.
    waiting: Option<Operation>,
    /// Whether the clock has run on past such a case, so that only a result can say what has left since.
    has_drifted: bool,
    now: Minute,
}

/// One plan, and all that it is judged against.
struct Audit<'a> {
    airline: &'a Airline,
    truth: &'a Truth,
    decided: &'a Operation,
    /// What has left, if that is not what was decided.
    drift: Option<&'a Operation>,
    plan: &'a Plan,
    after: &'a Operation,
    now: Minute,
}

impl Audit<'_> {
    /// A flight in the air that the plan leaves alone, or whose landing has been reported.
    fn lands_when_it_does(&self, leg: &Leg) -> bool {
        let is_untouched = |old: &Leg| {
            old.destination == leg.destination && old.arrival - old.departure == leg.arrival - leg.departure
        };
        leg.departure < self.now
            && (self.decided.legs.get(&leg.leg).is_some_and(is_untouched) || self.truth.has_diverted(leg))
    }
}

impl Auditor {
    pub fn new(files: &BTreeMap<String, Vec<u8>>) -> Self {
        let airline = Airline::read(files);
        let decided = Operation::read(files, &airline);
        Self { airline, truth: Truth::default(), decided, waiting: None, has_drifted: false, now: 0 }
    }

    /// Sets the clock, and takes a list of disruptions as the truth.
    pub fn tell(&mut self, now: Minute, disruptions: &Value) {
        self.has_drifted |= self.waiting.is_some() && now > self.now;
        self.now = now;
        for news in Vec::deserialize(disruptions).unwrap() {
            self.truth.learn(news, now, &self.airline, &self.decided);
        }
    }

    /// Every fault of one of the result's options.
    pub fn audit(&self, result: &Value, option: &Value) -> Vec<Fault> {
        let mut faults = Faults::default();
        let Some((plan, after)) = self.written_in(option, &mut faults) else { return faults.0 };
        let drift = self.has_drifted.then(|| self.written_in(&result["baseline"], &mut Faults::default())).flatten();
        let audit = Audit {
            airline: &self.airline,
            truth: &self.truth,
            decided: &self.decided,
            drift: drift.as_ref().map(|(_, operation)| operation),
            plan: &plan,
            after: &after,
            now: self.now,
        };
        for check in [legs::check, replay::check, duties::check, passengers::check] {
            check(&audit, &mut faults);
        }
        faults.0
    }

    pub fn approve(&mut self, option: &Value) {
        self.decided = self.written_in(option, &mut Faults::default()).unwrap().1;
        (self.waiting, self.has_drifted) = (None, false);
    }

    pub fn leave_undecided(&mut self, result: &Value) {
        self.waiting = Some(self.written_in(&result["baseline"], &mut Faults::default()).unwrap().1);
    }

    /// The legs that fly if nobody acts, each with whether that is as it was decided.
    pub fn expected(&self) -> impl Iterator<Item = (&Leg, bool)> {
        let legs = self.waiting.as_ref().unwrap_or(&self.decided).flying();
        legs.map(|leg| (leg, self.decided.legs.get(&leg.leg) == Some(leg)))
    }

    pub fn published(&self, leg: &str) -> Option<&Leg> {
        self.airline.timetable.get(leg)
    }

    fn written_in(&self, plan: &Value, faults: &mut Faults) -> Option<(Plan, Operation)> {
        let plan = Plan::deserialize(plan).map_err(|error| faults.add(Kind::Unreadable, error.to_string())).ok()?;
        let operation = self.decided.with(&plan, &self.airline, self.now, faults)?;
        Some((plan, operation))
    }
}
