//! What it takes to get from the schedule as decided to another: for a decision that is taken back, where there is no
//! plan on the decided schedule to read that from.

use std::collections::{BTreeMap, BTreeSet};

use changes::{Action, CREW_CONTROL, OPERATIONS, PASSENGER_SERVICES};
use formats::messages::Flights;
use model::network::{CrewId, Duty, Leg, LegId, LegKind, Network};
use model::situation::Situation;
use model::time::{Length, Time};
use text::words::{count, list};

use super::draft::{Draft, Presence, Records};
use crate::arbitration::{CallView, JourneyView, LegView, Particulars, PlanView, RideView, Ticket, Timetable};

const MOST_NAMED: usize = 8;

struct Difference<'a> {
    draft: Draft,
    next: Records,
    situation: &'a Situation,
    /// Who is on each leg, each with whether as a passenger: as decided, and next.
    on_board: [BTreeMap<LegId, BTreeSet<(CrewId, bool)>>; 2],
    actions: Vec<Action>,
}

fn on_board(records: &Records) -> BTreeMap<LegId, BTreeSet<(CrewId, bool)>> {
    let mut seats: BTreeMap<LegId, BTreeSet<_>> = BTreeMap::new();
    for duty in records.rosters.values().flatten() {
        duty.sectors.iter().for_each(|it| _ = seats.entry(it.leg).or_default().insert((duty.crew, it.positioning)));
    }
    seats
}

impl PlanView {
    /// With its legs, journeys and actions given against `decided`. `next` is the network that it leaves.
    pub fn against(self, decided: &Network, next: &Network, situation: &Situation) -> Self {
        let mut draft = Draft::of(decided);
        let next = draft.see(next);
        let on_board = [on_board(&draft.own), on_board(&next)];
        // Consents, hotels, cargo and advice to captains hold whatever went before.
        let kept = self.actions.iter().filter(|action| action.legs.is_empty() && action.who != PASSENGER_SERVICES);
        let mut it = Difference { draft, next, situation, on_board, actions: kept.cloned().collect() };
        let ((legs, timetables), calls, (journeys, tickets)) = (it.legs(&self), it.calls(), it.journeys());
        let mut actions = it.actions;
        actions.sort_by_key(|action| action.by);
        actions.iter_mut().zip(1..).for_each(|(action, id)| action.id = id);
        let (decide_by, decide_by_reason) = actions.iter().find_map(|it| Some((it.by, it.because.clone()?))).unzip();
        let more = self.particulars.clone().unwrap_or_default();
        let particulars = Some(Particulars { legs: timetables, journeys: tickets, calls, seats: Vec::new(), ..more });
        Self { legs, journeys, actions, decide_by, decide_by_reason, particulars, ..self }.with_urgency()
    }
}

impl Difference<'_> {
    fn act(&mut self, (leaves, notice): (Time, i32), who: &str, text: String, legs: Vec<String>) {
        let because = Some(format!("it needs {} of notice", Length(notice)));
        let why = "Without it the earlier decision stands.".to_owned();
        self.actions.push(Action {
            why,
            legs,
            ..Action::new((leaves - notice).max(self.situation.now), who, text, because)
        });
    }

    fn legs(&mut self, view: &PlanView) -> (Vec<LegView>, Vec<Timetable>) {
        let (own, next, network) = (&self.draft.own, &self.next, &self.draft.network);
        let flown = BTreeSet::from_iter(own.legs.keys().chain(next.legs.keys()).copied());
        let flown = Vec::from_iter(flown.into_iter().filter(|id| own.flying(*id).or(next.flying(*id)).is_some()));
        let flights = Flights::of(network, flown.iter().copied());
        let is_changed = |id: &LegId| !own.agrees_on(next, *id) || self.on_board[0].get(id) != self.on_board[1].get(id);
        let mut changed =
            Vec::from_iter(flown.into_iter().filter(is_changed).filter_map(|id| self.leg(id, view, &flights)));
        changed.sort_by_key(|(leg, _)| leg.departure);
        changed.iter().for_each(|(leg, was)| self.order(leg, was));
        changed.into_iter().unzip()
    }

    fn leg(&self, id: LegId, view: &PlanView, flights: &Flights) -> Option<(LegView, Timetable)> {
        let (network, was, is) = (&self.draft.network, self.draft.own.flying(id), self.next.flying(id));
        let (leg, name, (flight, route)) = (is.or(was)?, self.draft.name(id), flights.route_of(id)?);
        let before: &Leg = self.draft.own.legs.get(&id).map_or(leg, |(_, before)| before);
        let members = |version: usize, wanted: &[bool]| {
            let seats = self.on_board[version].get(&id).into_iter().flatten().filter(|it| wanted.contains(&it.1));
            let mut members = Vec::from_iter(seats.map(|(member, _)| &network.crew[*member]));
            members.sort_by_key(|member| member.role);
            Vec::from_iter(members.into_iter().map(|member| member.id.clone()))
        };
        let only = |one: usize| {
            Vec::from_iter(
                members(one, &[false, true]).into_iter().filter(|it| !members(1 - one, &[false, true]).contains(it)),
            )
        };
        let shown = view.legs.iter().position(|other| other.leg == name);
        let is_new = self.draft.own.presence(id) == Presence::Absent
            || was.is_some_and(|was| was.destination != leg.destination);
        let added = if leg.is_ferry() { LegKind::Ferry } else { LegKind::Restart };
        let kind = shown.map_or(added.to_string(), |place| view.legs[place].kind.clone());
        let (aircraft, planned) =
            (&network.aircraft[leg.tail], shown.and_then(|place| view.particulars.as_ref()?.legs.get(place)));
        let timetable = Timetable {
            flight: planned.filter(|_| is_new).map_or(flight, |it| &it.flight).to_owned(),
            day: network.legs[route[0]].published().utc_date(),
            is_part: route.len() > 1,
            departure: before.departure,
            arrival: before.arrival,
            tail: network.aircraft[before.tail].tail.clone(),
            aircraft_type: aircraft.model.clone(),
            seats: network.known_seats(aircraft),
            premium_seats: aircraft.premium_seats,
            cause: None,
            reinstated: self.draft.own.presence(id) == Presence::Cancelled,
            joining: only(1),
            leaving: only(0),
        };
        let view = LegView {
            leg: name,
            kind: if is_new { kind } else { LegKind::Scheduled.to_string() },
            origin: network.code(leg.origin).to_owned(),
            destination: network.code(leg.destination).to_owned(),
            tail: aircraft.tail.clone(),
            cancelled: is.is_none(),
            departure: leg.departure,
            arrival: leg.arrival,
            delay_minutes: leg.departure - before.departure,
            crew: members(1, &[false]),
            positioning: members(1, &[true]),
        };
        Some((view, timetable))
    }

    fn order(&mut self, leg: &LegView, was: &Timetable) {
        let (rules, flight, at) = (&self.situation.rules().operations, &was.flight, self.situation.when(leg.departure));
        let (tail, sooner) = (&leg.tail, leg.departure.min(was.departure));
        let mut orders = Vec::new();
        if leg.cancelled {
            orders.push((rules.cancellation_notice, OPERATIONS, format!("Cancel {flight}")));
        } else if was.reinstated {
            orders.push((
                rules.reinstatement_notice,
                OPERATIONS,
                format!("Reinstate {flight}, to leave at {at} with {tail}"),
            ));
        } else if leg.kind != LegKind::Scheduled.word() {
            let text = format!("Fly {flight} from {} to {} with {tail} at {at}", leg.origin, leg.destination);
            orders.push((rules.swap_notice, OPERATIONS, text));
        } else {
            let (by, swap) =
                (Length(leg.delay_minutes.abs()), format!("Fly {flight} with {tail} instead of {}", was.tail));
            orders.extend((*tail != was.tail).then_some((rules.swap_notice, OPERATIONS, swap)));
            orders.extend(match leg.delay_minutes {
                ..0 => Some((rules.advance_notice, OPERATIONS, format!("Bring {flight} forward by {by}, to {at}"))),
                0 => None,
                _ => Some((rules.cancellation_notice, OPERATIONS, format!("Delay {flight} by {by}, to {at}"))),
            });
        }
        for (members, verb, place) in [(&was.joining, "Put", "on"), (&was.leaving, "Take", "off")] {
            let text = format!("{verb} {} {place} {flight}", list(members, MOST_NAMED));
            orders.extend((!members.is_empty() && !leg.cancelled).then_some((
                rules.crew_connection,
                CREW_CONTROL,
                text,
            )));
        }
        for (notice, who, text) in orders {
            let leaves = if was.reinstated { leg.departure } else { sooner };
            self.act((leaves, notice.0), who, text, vec![leg.leg.clone()]);
        }
    }

    fn calls(&mut self) -> Vec<CallView> {
        let (network, mut calls) = (&self.draft.network, Vec::new());
        let mut together: BTreeMap<(Time, String), Vec<String>> = BTreeMap::new();
        for member in self.next.rosters.keys() {
            let [old, new] = self.draft.own.duties_apart(&self.next, *member);
            let is_told = |duty: &&Duty| {
                duty.sectors.is_empty() || old.iter().any(|it| it.report == duty.report && !it.sectors.is_empty())
            };
            for duty in new.into_iter().filter(|duty| !is_told(duty) && duty.report >= self.situation.now) {
                let (crew_id, airport) = (network.crew[*member].id.clone(), network.code(duty.airport).to_owned());
                together.entry((duty.report, airport.clone())).or_default().push(crew_id.clone());
                let kind = if duty.kind.is_standby() { "standby" } else { "retimed" }.to_owned();
                calls.push(CallView { crew_id, airport, report: duty.report, kind });
            }
        }
        for ((report, airport), members) in together {
            let text =
                format!("Tell {} to report at {airport} at {}", list(members, MOST_NAMED), self.situation.when(report));
            self.act(
                (report, self.situation.rules().operations.report_change_notice.0),
                CREW_CONTROL,
                text,
                Vec::new(),
            );
        }
        calls
    }

    fn journeys(&mut self) -> (Vec<JourneyView>, Vec<Ticket>) {
        let names = |legs: &[LegId]| Vec::from_iter(legs.iter().map(|leg| self.draft.name(*leg)));
        let moved = self.next.bookings.iter().filter_map(|(key, is)| Some((self.draft.own.bookings.get(key)?, is)));
        let mut moved = Vec::from_iter(moved.filter(|(was, is)| (&was.legs, &was.ride) != (&is.legs, &is.ride)));
        moved.sort_by_key(|(_, is)| (&is.id, is.due));
        let leaves =
            moved.iter().flat_map(|(was, is)| was.legs.iter().chain(&is.legs)).filter_map(|leg| self.next.flying(*leg));
        let first = leaves.map(|leg| leg.departure).filter(|departure| *departure >= self.situation.now).min();
        let passengers: i32 = moved.iter().map(|(_, is)| is.passengers).sum();
        let journeys = moved.into_iter().map(|(was, is)| {
            let stranded = is.legs.is_empty() && is.ride.is_none()
                || is.recovery.as_ref().is_some_and(|it| it.claim.late.is_none());
            let landed = is.legs.last().and_then(|leg| self.next.flying(*leg)).map(|leg| leg.arrival);
            let arrival = landed.max(is.ride.as_ref().map(|ride| ride.arrival)).filter(|_| !stranded);
            let ride = is.ride.as_ref().map(|ride| RideView::of(&self.draft.network, ride));
            let journey = JourneyView {
                booking_id: is.id.clone(),
                passengers: is.passengers,
                legs: names(&is.legs),
                stranded,
                ride,
            };
            (journey, Ticket { booked: names(&was.legs), due: is.due, arrival })
        });
        let journeys = journeys.unzip();
        if passengers > 0 {
            let notice = (first.unwrap_or(self.situation.now), self.situation.rules().operations.rebooking_notice.0);
            self.act(notice, PASSENGER_SERVICES, format!("Rebook {}", count(passengers, "passenger")), Vec::new());
        }
        journeys
    }
}
