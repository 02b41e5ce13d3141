//! The registry of rules, and the one walk through an operation that the agents and the solver both take.

use std::ops::Range;
use std::sync::LazyLock;

use model::finding::{Agent, Citation, Verdicts};
use model::network::{AircraftId, CrewId, DutyId, LegId, LegKind, Sector};
use model::operation::Operation;
use model::time::Span;

use crate::roster::{Expenses, Period, Roster, Scheme, whereabouts};
use crate::rule::{
    AircraftCheck, DutyCheck, FlightCheck, Flown, LegCheck, Load, LoadCheck, MemberCheck, MovementCheck, PlanCheck,
    Rostered, Rule, Scope,
};
use crate::{crew, maintenance, regulatory};

const REGISTRY: [&[Rule]; 3] = [crew::RULES, maintenance::RULES, regulatory::RULES];

/// Checks of one scope, each with its citations.
type Checks<C> = Vec<(C, &'static [Citation])>;

/// Some of the registry's rules, sorted by what they are checked on.
#[derive(Default)]
pub struct Checklist {
    legs: Checks<LegCheck>,
    departures: Checks<LegCheck>,
    movements: Checks<MovementCheck>,
    approaches: Checks<LegCheck>,
    loads: Checks<LoadCheck>,
    flights: Checks<FlightCheck>,
    aircraft: Checks<AircraftCheck>,
    members: Checks<MemberCheck>,
    duties: Checks<DutyCheck>,
    worked_duties: Checks<DutyCheck>,
    plans: Checks<PlanCheck>,
}

/// Each check starts from `in_scope`, whatever the one before has entered.
fn run<C: Copy>(checks: &Checks<C>, in_scope: bool, out: &mut Verdicts, call: impl Fn(C, &mut Verdicts)) {
    for &(check, citations) in checks {
        (out.in_scope, out.citations) = (in_scope, citations);
        call(check, out);
    }
}

impl Checklist {
    fn new(wanted: impl Fn(&Rule) -> bool) -> Self {
        let mut list = Self::default();
        for &Rule { scope, cites, .. } in REGISTRY.into_iter().flatten().filter(|rule| wanted(rule)) {
            match scope {
                Scope::Leg(check) => list.legs.push((check, cites)),
                Scope::Departure(check) => list.departures.push((check, cites)),
                Scope::Movement(check) => list.movements.push((check, cites)),
                Scope::Approach(check) => list.approaches.push((check, cites)),
                Scope::Load(check) | Scope::Ground(check) => list.loads.push((check, cites)),
                Scope::Flight(check) => list.flights.push((check, cites)),
                Scope::Aircraft(check) => list.aircraft.push((check, cites)),
                Scope::Member(check) => list.members.push((check, cites)),
                Scope::Duty(check) => list.duties.push((check, cites)),
                Scope::WorkedDuty(check) => list.worked_duties.push((check, cites)),
                Scope::Plan(check) => list.plans.push((check, cites)),
            }
        }
        list
    }

    pub fn of(agent: Agent) -> &'static Self {
        static LISTS: LazyLock<[Checklist; Agent::ALL.len()]> =
            LazyLock::new(|| Agent::ALL.map(|agent| Checklist::new(|rule| rule.agent == agent)));
        &LISTS[agent as usize]
    }

    /// Every agent's rules that the search counts as it goes.
    pub fn for_search() -> &'static Self {
        static LIST: LazyLock<Checklist> =
            LazyLock::new(|| Checklist::new(|rule| !matches!(rule.scope, Scope::Ground(_) | Scope::Plan(_))));
        &LIST
    }

    /// Judges the whole operation. Gives the members who have findings, with their places among `out.findings`.
    pub fn judge(&self, operation: &Operation, out: &mut Verdicts) -> Vec<(CrewId, Range<usize>)> {
        let mut found = Vec::new();
        let has_crew_rules = !(self.members.is_empty() && self.duties.is_empty() && self.worked_duties.is_empty());
        for member in (0..operation.situation.network.crew.len()).map(CrewId::from).filter(|_| has_crew_rules) {
            let first = out.findings.len();
            self.judge_member(operation, member, out);
            found.extend((out.findings.len() > first).then_some((member, first..out.findings.len())));
        }
        if !(self.flights.is_empty() && self.aircraft.is_empty()) {
            (0..operation.rotations.len()).for_each(|tail| self.judge_aircraft(operation, tail.into(), out));
        }
        let loads = (!self.loads.is_empty()).then(|| operation.loads());
        for leg in operation.legs() {
            self.judge_leg(operation, leg, out);
            if let Some(loads) = &loads {
                let is_reloaded = operation.reloaded.iter().any(|(_, legs)| legs.contains(&leg));
                self.judge_load(operation, leg, loads[leg] + operation.extra_travellers(leg), is_reloaded, out);
            }
        }
        run(&self.plans, true, out, |check, out| check(operation, out));
        found
    }

    pub fn judge_leg(&self, operation: &Operation, id: LegId, out: &mut Verdicts) {
        run(&self.legs, true, out, |check, out| check(operation, id, out));
        let touched = operation.touches_leg(id);
        if !operation.flies(id) || !out.enter(touched) {
            return;
        }
        let (situation, leg) = (operation.situation, operation.leg(id));
        let is_ahead = !situation.has_left(id);
        if is_ahead {
            run(&self.departures, touched, out, |check, out| check(operation, id, out));
        }
        for movement @ (.., time) in operation.flights[id].movements(leg) {
            if time >= situation.now && leg.kind != LegKind::Diverted {
                run(&self.movements, touched, out, |check, out| check(operation, id, movement, out));
            }
        }
        if is_ahead {
            run(&self.approaches, touched, out, |check, out| check(operation, id, out));
        }
    }

    pub fn judge_load(&self, operation: &Operation, id: LegId, passengers: i32, is_reloaded: bool, out: &mut Verdicts) {
        if operation.flies(id) && !operation.situation.has_left(id) {
            let load = Load { is_touched: operation.touches_leg(id), passengers, is_reloaded };
            run(&self.loads, load.is_touched, out, |check, out| check(operation, id, load, out));
        }
    }

    pub fn judge_aircraft(&self, operation: &Operation, tail: AircraftId, out: &mut Verdicts) {
        let (situation, touched) = (operation.situation, operation.touches_aircraft(tail));
        if !out.enter(touched) {
            return;
        }
        let rotation = &operation.rotations[tail];
        for (place, &id) in rotation.iter().enumerate().filter(|(_, leg)| !situation.has_left(**leg)) {
            let before = place.checked_sub(1).map(|before| rotation[before]);
            let relinked =
                || before != situation.index.previous[id] || before.is_some_and(|before| operation.is_moved(before));
            let is_near = operation.flights[id].departure <= situation.horizon;
            let in_scope = touched && (is_near || operation.is_changed(id) || relinked());
            if out.enter(in_scope) {
                run(&self.flights, in_scope, out, |check, out| {
                    check(operation, Flown { tail, id, before, place }, out)
                });
            }
        }
        run(&self.aircraft, touched, out, |check, out| check(operation, tail, out));
    }

    /// Gives their expenses too, which take the same working out.
    pub fn judge_member(&self, operation: &Operation, member: CrewId, out: &mut Verdicts) -> Expenses {
        let situation = operation.situation;
        let touched = operation.touches_member(member) || loses_a_colleague(operation, member);
        if !out.enter(touched) {
            return Expenses::default();
        }
        run(&self.members, touched, out, |check, out| check(operation, member, out));
        let roster = &Roster::new(operation, member);
        let (scheme, (places, left_away)) = (&Scheme::of(roster), whereabouts(roster, member));
        // Added hours stay in the rolling totals long after the recovery window.
        let longer = |period: &Period| period.reassigned || period.duty.end.is_some_and(|end| period.release > end);
        let works_more = roster.periods.iter().any(longer);
        for (index, period) in roster.periods.iter().enumerate().filter(|(_, period)| period.release >= situation.now) {
            let follows_change =
                || roster.periods[index.saturating_sub(1)..=index].iter().any(|near| operation.touches_duty(near.id));
            let is_near = period.start <= situation.horizon;
            let in_scope = touched && (is_near || works_more || follows_change() || places[index] != period.from);
            if !out.enter(in_scope) {
                continue;
            }
            let duty = Rostered { roster, scheme, index, place: places[index] };
            run(&self.duties, in_scope, out, |check, out| check(&duty, out));
            // A model's reading lifts no check, so only a reported absence counts.
            let away =
                |(away, _): &(Span, _)| away.contains(period.start) && situation.heeded.behind(member, *away).is_none();
            if period.flying.is_some() || period.reassigned || !situation.news.absences[member].iter().any(away) {
                run(&self.worked_duties, in_scope, out, |check, out| check(&duty, out));
            }
        }
        Expenses::at(roster, member, &places, left_away)
    }
}

/// An augmented crew's limits, and a long cabin duty's, rest on how many others work the leg.
fn loses_a_colleague(operation: &Operation, member: CrewId) -> bool {
    let (situation, pilot) = (operation.situation, operation.situation.network.crew[member].role.is_pilot());
    let alike = |duty: &DutyId| operation.member(*duty).role.is_pilot() == pilot;
    let thinned = |sector: Sector| {
        let worked = |duty: &DutyId| situation.network.duties[*duty].sectors.contains(&sector);
        let rostered = situation.index.rostered_on[sector.leg].iter().copied().filter(alike).filter(worked);
        operation.operating(sector.leg).filter(alike).count() < rostered.count()
    };
    let sectors = situation.index.roster(member).flat_map(|duty| operation.sectors(duty));
    sectors.filter(|sector| !sector.positioning && operation.is_recrewed(sector.leg)).any(thinned)
}
