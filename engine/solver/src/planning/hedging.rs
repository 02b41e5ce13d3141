//! Plans for a trouble whose end nobody knows. Each plan is priced for each end: what it does before the next update
//! stays, and the rest is planned again for that end.

use std::collections::BTreeMap;
use std::sync::Arc;

use model::disruption::Disrupted;
use model::money::Money;
use model::network::{DutyId, LegId};
use model::operation::Operation;
use model::plan::{Aim, Hedge, Plan};
use model::situation::{Given, Situation};
use model::time::Time;
use rules::cost::price;

use super::aim_search::{AimSearch, Found, Pace};
use super::brief::Brief;
use super::guidance::{Bind, Guidance};
use super::outset::Outset;
use super::settling::settle;
use super::{Clock, Settings, Solution, aims};
use crate::crewing::Consents;
use crate::search::in_parallel;

/// The share of the time in which the plan for each later end is sought. The ways on have the rest.
const FOR_AN_END: f64 = 0.3;
const ROUNDS: usize = 2;

/// One of the ends, with the best plan that is known for it.
struct End {
    situation: Situation,
    guidance: Guidance,
    best: Option<Plan>,
}

/// What a plan has committed to by the next update.
#[derive(PartialEq)]
struct Commitment {
    given: BTreeMap<LegId, Given>,
    /// They leave by then, just as they would with no plan.
    untouched: Vec<LegId>,
    /// The earliest that each other leg can then leave.
    holds: Vec<(LegId, Time)>,
}

impl Solution {
    /// Adds a plan for each later end, and gives every plan its totals. With no unknown end it changes nothing.
    pub fn hedge(&mut self, situation: &Situation, guidance: &Guidance, settings: &Settings, clock: Clock) {
        let Some((update, mut ends)) = situation.next_update().zip(ends(situation, guidance)) else { return };
        let consents = if guidance.is_second_round { Consents::Anybody } else { Consents::Nobody };
        let pace = |until: f64| Pace { settings: *settings, consents, clock, until };
        for (which, end) in ends.iter_mut().enumerate().skip(1) {
            let brief = Arc::new(Brief::new(&end.situation, &end.guidance));
            let found = aims::cheapest(&brief, pace(FOR_AN_END * which as f64));
            let plan = settle(&end.situation, vec![found]).pop().filter(|found| found.faults == 0);
            drop(brief);
            end.best = plan.map(|found| Plan { aim: Aim::LaterEnd, ..found.plan });
            let hedge = Some(Hedge { made_for: which, totals: Default::default(), can_go_on: Default::default() });
            end.best.iter().for_each(|plan| self.add(Plan { hedge, ..plan.clone() }));
        }
        ends[0].best = self.plans.iter().find(|plan| plan.aim == Aim::Cheapest).cloned();
        let (count, mut known) = (self.plans.len(), Vec::<(usize, Commitment, (bool, Money))>::new());
        for (place, plan) in self.plans.iter_mut().enumerate() {
            let pace = pace(2.0 * FOR_AN_END + (1.0 - 2.0 * FOR_AN_END) * (place + 1) as f64 / count as f64);
            let made_for = plan.hedge.map_or(0, |hedge| hedge.made_for);
            let outcomes = std::array::from_fn(|which| {
                let end: &End = &ends[which];
                let holds = which <= made_for || end.best.as_ref().is_some_and(|best| best.same_operation(plan));
                let as_it_is = holds.then(|| (false, price(&Operation::new(&end.situation, plan)).total));
                let way_on = (which != made_for).then(|| {
                    let committed = commitment(&end.situation, plan, update);
                    let same = known.iter().find(|(end, other, _)| *end == which && *other == committed);
                    let outcome = same.map_or_else(|| way_on(end, plan, &committed, pace), |(.., outcome)| *outcome);
                    known.push((which, committed, outcome));
                    outcome
                });
                as_it_is.into_iter().chain(way_on).min().unwrap_or_default()
            });
            let (totals, can_go_on) = (outcomes.map(|(_, total)| total), outcomes.map(|(is_stuck, _)| !is_stuck));
            plan.hedge = Some(Hedge { made_for, totals, can_go_on });
        }
        self.search.cut_short |= clock() >= 1.0;
    }
}

/// The agents have bound the search to the soonest end.
fn ends(situation: &Situation, guidance: &Guidance) -> Option<[End; 3]> {
    let end = |which: usize| {
        let mut guidance = guidance.clone();
        for bind in &mut guidance.binds {
            let Bind::Grounded { tail, outage, standing: false } = bind else { continue };
            let subject = Disrupted::Aircraft(&situation.network.aircraft[*tail].tail);
            let mut open = situation.weighed().filter(|open| situation.disruptions[open.place].subject() == subject);
            let open = open.find(|open| open.taken == outage.span.until);
            outage.span.until = open.map_or(outage.span.until, |open| open.ends[which]);
        }
        Some(End { situation: situation.clone().ending(which).ok()?, guidance, best: None })
    };
    Some([end(0)?, end(1)?, end(2)?])
}

fn commitment(situation: &Situation, plan: &Plan, update: Time) -> Commitment {
    let (operation, rules) = (Operation::new(situation, plan), &situation.rules().operations);
    let (given, untouched, holds) = Default::default();
    let mut it = Commitment { given, untouched, holds };
    let is_open = |id: &LegId| !situation.has_left(*id) && !situation.news.cancelled.contains_key(id);
    for id in operation.legs().filter(is_open) {
        let (leg, flight, waiting) = (operation.leg(id), operation.flights[id], situation.waiting[id].flight);
        let is_swapped = !flight.cancelled && (leg.kind.is_added() || flight.tail != leg.tail);
        let seat =
            |duty: &DutyId| (situation.network.duties[*duty].crew, !operation.operating(id).any(|it| it == *duty));
        let joining = operation.crew_on[id].iter().filter(|duty| !situation.index.rostered_on[id].contains(duty));
        let kept = Given { tail: Some(flight.tail), crew: joining.map(seat).collect(), ..Given::default() };
        if flight.cancelled && !leg.kind.is_added() && leg.departure - rules.cancellation_notice.0 < update {
            it.given.insert(id, Given { cancelled: true, ..Given::default() });
        } else if !flight.cancelled && flight.departure < update {
            if operation.is_changed(id) {
                it.given.insert(id, Given { departure: Some(flight.departure), ..kept });
            } else if waiting == flight {
                it.untouched.push(id);
            }
        } else {
            if is_swapped && flight.departure - rules.swap_notice.0 < update {
                it.given.insert(id, kept);
            }
            let told = if flight.cancelled { leg.departure } else { flight.departure };
            let unplanned = if leg.kind.is_added() && flight.cancelled { Time::NEVER } else { waiting.departure };
            let earliest = told.min(update + rules.advance_notice.0).max(unplanned.min(update + rules.swap_notice.0));
            it.holds.extend((earliest > leg.departure).then_some((id, earliest)));
        }
    }
    it
}

/// Whether the plan is stuck with no legal way on, and what the best one costs in all.
fn way_on(end: &End, plan: &Plan, committed: &Commitment, pace: Pace) -> (bool, Money) {
    let mut situation = end.situation.clone();
    let cause = situation.weighed().next_back().map(|open| situation.disruptions[open.place].cause());
    for &(id, earliest) in &committed.holds {
        situation.news.holds.entry(id).or_default().extend(cause.map(|cause| (earliest, cause)));
    }
    committed.untouched.iter().for_each(|id| situation.constraints.add_lock(*id));
    situation.constraints.given.extend(committed.given.clone());
    situation.previous = None;
    let needs_consent = matches!(plan.aim, Aim::WithConsent | Aim::WithPermit);
    let pace = Pace { consents: if needs_consent { Consents::Anybody } else { pace.consents }, ..pace };
    let brief = Arc::new(Brief::new(&situation, &end.guidance));
    let outsets = vec![Outset::Earlier(plan), end.best.as_ref().map_or(Outset::Waiting, Outset::Earlier)];
    let found = in_parallel(outsets, |from| {
        let mut search = AimSearch::new(&brief, Aim::Cheapest, from, pace);
        search.remove_faults();
        (0..ROUNDS).for_each(|_| search.improve(search.round_length()));
        search.found()
    });
    let best = settle(&situation, Vec::from_iter(found.into_iter().min_by_key(Found::score))).pop();
    best.map_or((true, Money::ZERO), |best| (best.faults > 0, price(&Operation::new(&end.situation, &best.plan)).total))
}
