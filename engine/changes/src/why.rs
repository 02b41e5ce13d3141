//! The reason for an action, found by taking it out of the plan and judging and pricing what that touches.

use std::collections::BTreeSet;

use model::finding::{Agent, Finding, Verdicts};
use model::money::Money;
use model::network::{AircraftId, BookingId, CrewId, DutyId, LegId, numbered};
use model::operation::Operation;
use model::plan::{Flight, Journey, Work};
use model::situation::{Movement, Traffic};
use model::time::Time;
use rules::checklist::Checklist;
use rules::cost::{self, Bill, Delivery, FleetAtEnd, Item, operating, passengers};
use rules::regulatory::{crowding, traffic};
use rules::rights::ApplicableLaw;
use rules::roster::{Expenses, Roster};
use text::words::count;

/// What a plan would have in place of an action.
#[derive(Default)]
pub(crate) struct Undo {
    pub flights: Vec<(LegId, Flight)>,
    pub work: Vec<(DutyId, Work)>,
    pub journeys: Vec<(BookingId, Option<Journey>)>,
    /// The cargo stays as it was booked.
    pub cargo: bool,
    /// Its passengers stay on board.
    pub deplaning: Option<LegId>,
}

impl Undo {
    /// A duty that differs only in its report goes with its first leg.
    pub fn legs(&self, operation: &Operation) -> BTreeSet<LegId> {
        let mut legs = BTreeSet::from_iter(self.flights.iter().map(|(leg, _)| *leg));
        for (duty, without) in &self.work {
            let [with, without] = [&operation.work[*duty], without].map(|work| BTreeSet::from_iter(&work.sectors));
            let first = operation.sectors(*duty).next().filter(|_| with == without);
            legs.extend(with.symmetric_difference(&without).map(|sector| sector.leg).chain(first.map(|it| it.leg)));
        }
        legs
    }
}

pub(crate) enum Reason {
    Undoing(Undo),
    /// For what follows from the plan and is no change in it, such as a consent or a hotel.
    Known(String),
}

/// All that an undoing can bear on.
struct Reach {
    legs: BTreeSet<LegId>,
    /// With those that passengers would be back on.
    loaded: BTreeSet<LegId>,
    /// Those that get their legs back come first, since they say most.
    tails: Vec<AircraftId>,
    members: BTreeSet<CrewId>,
    bookings: BTreeSet<BookingId>,
}

#[derive(Clone, Copy)]
struct Account {
    cost: Money,
    stranded: i32,
    passenger_minutes: i64,
}

pub(crate) struct Examiner<'a> {
    operation: Operation<'a>,
    /// What the plan breaks or needs consent for as it is.
    findings: &'a [Finding],
    traffic: Traffic,
    fleet: FleetAtEnd,
    loads: Vec<i32>,
    /// By leg: the bookings that the plan puts on it.
    joining: Vec<Vec<BookingId>>,
}

impl<'a> Examiner<'a> {
    pub fn new(operation: &Operation<'a>, findings: &'a [Finding]) -> Self {
        let (mut fleet, mut joining) =
            (FleetAtEnd::as_scheduled(operation.situation), vec![Vec::new(); operation.flights.len()]);
        numbered(&operation.rotations).for_each(|(tail, _)| fleet.place(tail, operation.position(tail, Time::NEVER)));
        for (id, journey) in numbered(&operation.journeys) {
            journey.iter().flat_map(|journey| &journey.legs).for_each(|leg| joining[*leg].push(id));
        }
        Self {
            operation: operation.clone(),
            findings,
            traffic: traffic(operation),
            fleet,
            loads: operation.loads(),
            joining,
        }
    }

    pub fn why(&mut self, reason: Reason) -> String {
        let mut undo = match reason {
            Reason::Known(why) => return why,
            Reason::Undoing(undo) => undo,
        };
        if undo.cargo || undo.deplaning.is_some() {
            return self.without_ground_orders(&undo);
        }
        let (reach, kept) = (self.reach(&undo), self.operation.situation.constraints.broken_by(&self.operation));
        self.exchange(&mut undo, &reach);
        let broken =
            self.operation.situation.constraints.broken_by(&self.operation).into_iter().find(|it| !kept.contains(it));
        let without = match broken {
            Some(constraint) => Err(format!("The what-if asks for it: {constraint}.")),
            None => self.breach(&self.operation, &reach).map_or_else(|| Ok(self.account(&reach)), Err),
        };
        self.exchange(&mut undo, &reach);
        without.map_or_else(|breach| breach, |without| self.compare(self.account(&reach), without))
    }

    fn reach(&self, undo: &Undo) -> Reach {
        let (operation, situation) = (&self.operation, self.operation.situation);
        let moved = || undo.flights.iter().map(|(leg, _)| *leg);
        let worked = undo.work.iter().flat_map(|(id, work)| work.sectors.iter().chain(&operation.work[*id].sectors));
        let legs: BTreeSet<LegId> = moved().chain(worked.map(|sector| sector.leg)).collect();
        let booked = undo.journeys.iter().flat_map(|(id, _)| &situation.network.bookings[*id].legs).copied();
        let flights = undo.flights.iter().map(|(_, flight)| *flight).chain(moved().map(|leg| operation.flights[leg]));
        let mut tails = Vec::new();
        flights.for_each(|flight| tails.extend((!tails.contains(&flight.tail)).then_some(flight.tail)));
        let duties = legs.iter().flat_map(|leg| &operation.crew_on[*leg]).chain(undo.work.iter().map(|(id, _)| id));
        let on_board = moved().flat_map(|leg| situation.index.bookings_on[leg].iter().chain(&self.joining[leg]));
        Reach {
            members: duties.map(|id| situation.network.duties[*id].crew).collect(),
            bookings: on_board.chain(undo.journeys.iter().map(|(id, _)| id)).copied().collect(),
            loaded: booked.chain(legs.iter().copied()).collect(),
            legs,
            tails,
        }
    }

    /// Trades what the plan has for what `undo` has, so that a second call puts it back.
    fn exchange(&mut self, undo: &mut Undo, reach: &Reach) {
        let operation = &mut self.operation;
        for (id, flight) in &mut undo.flights {
            std::mem::swap(&mut operation.flights[*id], flight);
            let (leg, now) = (operation.leg(*id), operation.flights[*id]);
            if !flight.cancelled {
                operation.rotations[flight.tail].retain(|other| other != id);
                Movement::of(leg, *flight).into_iter().for_each(|movement| self.traffic.remove(movement));
            }
            if !now.cancelled {
                operation.rotations[now.tail].push(*id);
                Movement::of(leg, now).into_iter().for_each(|movement| self.traffic.add(movement));
            }
        }
        for &tail in &reach.tails {
            operation.rotations[tail].sort_by_key(|leg| operation.flights[*leg].departure);
            self.fleet.place(tail, operation.position(tail, Time::NEVER));
        }
        for (id, work) in &mut undo.work {
            work.sectors = operation.set_sectors(*id, std::mem::take(&mut work.sectors));
            std::mem::swap(&mut operation.work[*id].report, &mut work.report);
        }
        for (id, journey) in &mut undo.journeys {
            let heads = operation.situation.network.bookings[*id].passengers;
            operation.route(*id).iter().for_each(|leg| self.loads[*leg] -= heads);
            std::mem::swap(&mut operation.journeys[*id], journey);
            operation.route(*id).iter().for_each(|leg| self.loads[*leg] += heads);
        }
    }

    /// The first breach or consent that the plan itself does not have.
    fn breach(&self, operation: &Operation, reach: &Reach) -> Option<String> {
        let rules = Checklist::for_search();
        let flying = || reach.legs.iter().copied().filter(|leg| operation.flies(*leg));
        let load = |leg: LegId| self.loads[leg] + operation.extra_travellers(leg);
        let stages: [&dyn Fn(&mut Verdicts); 5] = [
            &|out| reach.tails.iter().for_each(|tail| rules.judge_aircraft(operation, *tail, out)),
            &|out| reach.legs.iter().for_each(|leg| rules.judge_leg(operation, *leg, out)),
            &|out| flying().for_each(|leg| crowding(operation, &self.traffic, leg, out)),
            &|out| reach.members.iter().for_each(|member| _ = rules.judge_member(operation, *member, out)),
            &|out| reach.loaded.iter().for_each(|leg| rules.judge_load(operation, *leg, load(*leg), false, out)),
        ];
        stages.into_iter().find_map(|stage| self.first_new(stage))
    }

    fn first_new(&self, judge: &dyn Fn(&mut Verdicts)) -> Option<String> {
        let mut out = Verdicts::written(Agent::Regulatory, i32::MIN, false, false);
        judge(&mut out);
        let is_new = |found: &&Finding| {
            let is_same =
                |own: &Finding| (&own.rule, &own.subject, &own.leg) == (&found.rule, &found.subject, &found.leg);
            !self.findings.iter().any(|own| is_same(own) && own.legality >= found.legality)
        };
        let new = || out.findings.iter().filter(is_new);
        let finding = new().find(|finding| finding.consent_by.is_none()).or_else(|| new().next())?;
        Some(match &finding.consent_by {
            Some(whose) => format!("Without it the plan needs the consent of {whose}. {}.", finding.line()),
            None => format!("Without it a rule is broken. {}.", finding.line()),
        })
    }

    fn account(&self, reach: &Reach) -> Account {
        let (operation, situation, mut bill) = (&self.operation, self.operation.situation, Bill::default());
        for &leg in reach.legs.iter().filter(|leg| operation.is_moved(**leg)) {
            operating::charge_flight(situation, leg, operation.flights[leg], &mut bill);
        }
        let shipments = BTreeSet::from_iter(reach.legs.iter().flat_map(|leg| operation.freight(*leg)));
        bill[Item::Cargo] = shipments.into_iter().filter_map(|id| Delivery::of(operation, id)).map(|it| it.cost).sum();
        bill[Item::OutOfPosition] = situation.prices().amounts.out_of_position * self.fleet.missing;
        for &member in &reach.members {
            operating::charge_member(
                operation,
                member,
                Expenses::of(&Roster::new(operation, member), member),
                &mut bill,
            );
        }
        let (mut stranded, mut passenger_minutes) = (0, 0);
        for (id, claim) in reach.bookings.iter().filter_map(|id| Some((*id, passengers::claim_of(operation, *id)?))) {
            let booking = &situation.network.bookings[id];
            passengers::charge(situation, booking, &ApplicableLaw::of(situation, booking), &claim, &mut bill);
            passengers::charge_ride(booking, operation.ride(id), &mut bill);
            stranded += booking.passengers * i32::from(claim.late.is_none());
            passenger_minutes += i64::from(booking.passengers * passengers::minutes_lost(situation, &claim));
        }
        Account { cost: bill.total(), stranded, passenger_minutes }
    }

    /// Cargo and deplaning are one action for the whole plan, so the whole plan is judged.
    fn without_ground_orders(&self, undo: &Undo) -> String {
        let mut without = self.operation.clone();
        without.ground.deplaned.retain(|leg| Some(*leg) != undo.deplaning);
        if undo.cargo {
            without.offloaded.fill(false);
            without.reloaded.clear();
        }
        let judge = |out: &mut Verdicts| {
            let legs = without.legs().filter(|leg| undo.cargo || Some(*leg) == undo.deplaning);
            legs.for_each(|leg| {
                Checklist::of(Agent::Regulatory).judge_load(&without, leg, self.loads[leg], false, out)
            });
        };
        let account = |operation| Account { cost: cost::price(operation).total, stranded: 0, passenger_minutes: 0 };
        self.first_new(&judge).unwrap_or_else(|| self.compare(account(&self.operation), account(&without)))
    }

    fn compare(&self, with: Account, without: Account) -> String {
        let money =
            |amount: Money| format!("{} {}", self.operation.situation.network.airline.currency, amount.rounded());
        let (more, stranded) = (without.cost - with.cost, without.stranded - with.stranded);
        let hours = (without.passenger_minutes - with.passenger_minutes) / 60;
        match () {
            // Some of them could be rebooked, which would cost less.
            () if more > Money::ZERO && stranded > 0 => {
                format!(
                    "Without it {} cannot get through, at up to {} more.",
                    count(stranded, "passenger"),
                    money(more)
                )
            }
            () if more > Money::ZERO => format!("Without it the plan costs {} more.", money(more)),
            () if hours > 0 => {
                format!("It saves {}, for {} more.", count(hours, "passenger hour"), money(with.cost - without.cost))
            }
            () => "Nothing breaks without it, and by itself it saves nothing.".to_owned(),
        }
    }
}
