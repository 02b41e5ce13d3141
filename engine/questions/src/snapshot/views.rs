//! The operation as it stands now. Delays, connections and crew limits come from the rules that judge a recovery.

use std::sync::Arc;

use model::disruption::Disruption;
use model::finding::{Agent, Finding, Verdicts};
use model::network::{AircraftId, AirportId, CrewId, Duty, DutyId, Leg, LegId, Network, Subject, numbered};
use model::operation::Operation;
use model::plan::{Flight, Plan};
use model::reported::{Reported, outstanding};
use model::situation::Situation;
use model::time::{Minutes, Time};
use rules::checklist::Checklist;
use rules::maintenance::deferrals;
use text::problem::Problems;

use super::changes::Decided;
use super::{Row, row};

pub struct Views {
    pub(super) situation: Situation,
    /// Each with the time of its report.
    standing: Vec<(Time, Disruption)>,
    /// Those too that an approved plan has dealt with.
    pub(super) reports: Vec<Reported>,
    /// Oldest first.
    pub(super) decided: Vec<Decided>,
}

fn hours(minutes: Minutes) -> f64 {
    f64::from(minutes) / 60.0
}

impl Views {
    pub fn new(network: Arc<Network>, now: Time, reports: &[Reported]) -> Result<Self, Problems> {
        let left = reports.iter().zip(outstanding(&network, now, reports));
        let standing = Vec::from_iter(left.filter_map(|(report, left)| Some((report.at, left?))));
        let disruptions = Vec::from_iter(standing.iter().map(|(_, disruption)| disruption.clone()));
        let situation = Situation::new(network, now, &disruptions)?.likely()?.judging_everything();
        Ok(Self { situation, standing, reports: reports.to_vec(), decided: Vec::new() })
    }

    /// For the tables that tell what was decided.
    pub fn after(self, mut decided: Vec<Decided>) -> Self {
        decided.sort_by_key(|it| it.at);
        Self { decided, ..self }
    }

    pub fn rows(&self, table: &str) -> Vec<Row> {
        let (situation, network) = (&self.situation, &*self.situation.network);
        let operation = Operation::new(situation, &Plan::waiting(situation));
        match table {
            "legs" => self.legs(&operation).map(|(leg, id, flight)| self.leg(&operation, leg, id, flight)).collect(),
            "movements" => self.legs(&operation).flat_map(|(leg, _, flight)| self.movements(leg, flight)).collect(),
            "explanations" => {
                self.legs(&operation).map(|(leg, id, flight)| self.explanation(&operation, leg, id, flight)).collect()
            }
            "changes" => self.changes(),
            "reserves" => self.reserves(&operation),
            "stranded" => self.stranded(&operation),
            "fleet" => (0..network.aircraft.len()).map(|tail| self.aircraft(&operation, tail.into())).collect(),
            "rosters" => (0..network.crew.len()).flat_map(|member| self.roster(&operation, member.into())).collect(),
            "crew_legs" => Vec::from_iter(numbered::<DutyId, _>(&network.duties).flat_map(|(id, duty)| {
                let worked = duty.sectors.iter().filter(|sector| !sector.positioning);
                worked.map(move |sector| row![network.crew[duty.crew].id, id.0, situation.name(sector.leg)])
            })),
            "booked_legs" => Vec::from_iter(network.bookings.iter().flat_map(|it| {
                it.legs.iter().map(move |leg| row![it.id, situation.name(*leg), it.passengers, it.assistance])
            })),
            "cargo_legs" => Vec::from_iter(
                (network.shipments.iter())
                    .flat_map(|it| it.legs.iter().map(move |leg| row![it.awb, situation.name(*leg), it.weight_kg])),
            ),
            "connections" => self.connections(&operation),
            "deferrals" => Vec::from_iter(network.defects.iter().map(|it| {
                let (last_day, end) = deferrals::expiry(situation, it).unzip();
                let open = situation.now < deferrals::repaired(situation, it);
                let (tail, expired) = (&network.aircraft[it.tail].tail, end.map(|end| open && end <= situation.now));
                row![tail, it.item, it.category, it.found, it.restrictions.join(" "), last_day, expired, open]
            })),
            "hangar_slots" => Vec::from_iter(network.hangar_slots.iter().map(|it| {
                let (tail, span) = (&network.aircraft[it.tail].tail, it.span);
                let (start, end) = (self.local(it.airport, Some(span.from)), self.local(it.airport, Some(span.until)));
                [row![tail, network.code(it.airport), span.from, span.until], start, end, row![span.minutes()]].concat()
            })),
            "disruptions" => self.standing.iter().map(|(at, disruption)| self.disruption(*at, disruption)).collect(),
            _ => Vec::new(),
        }
    }

    /// The local date and clock.
    pub(super) fn local(&self, airport: AirportId, time: Option<Time>) -> Row {
        let zone = &self.situation.airport(airport).zone;
        row![time.map(|time| zone.date(time)), time.map(|time| zone.clock(time))]
    }

    fn local_with_hour(&self, airport: AirportId, time: Time) -> Row {
        [self.local(airport, Some(time)), row![self.situation.airport(airport).zone.clock(time).0 / 60]].concat()
    }

    /// Those that an approved plan cancelled have no id.
    fn legs<'a>(&'a self, operation: &'a Operation) -> impl Iterator<Item = (&'a Leg, Option<LegId>, Flight)> {
        let network = &self.situation.network;
        let real = numbered::<LegId, _>(&network.legs).filter(|(_, leg)| !leg.kind.is_added());
        let gone =
            network.cancelled.iter().map(|leg| (leg, None, Flight { cancelled: true, ..Flight::scheduled(leg) }));
        real.map(|(id, leg)| (leg, Some(id), operation.flights[id])).chain(gone)
    }

    fn leg(&self, operation: &Operation, leg: &Leg, id: Option<LegId>, flight: Flight) -> Row {
        let (situation, network) = (&self.situation, &self.situation.network);
        let (name, aircraft) = (network.name_of(leg), &network.aircraft[leg.tail]);
        let (from, to) = (situation.airport(leg.origin), situation.airport(leg.destination));
        let (departure, arrival) = (leg.published(), leg.arrival - leg.retimed);
        let status = |flight: Flight| match () {
            () if flight.cancelled => "cancelled",
            () if situation.now <= flight.departure => "scheduled",
            () if situation.now < flight.arrival => "airborne",
            () => "landed",
        };
        let flying = Some(flight).filter(|flight| !flight.cancelled);
        let delay = flying.map(|flight| (flight.departure - departure).max(0));
        let (cause, holders) = (self.cause(operation, leg, id, flight), self.holders(operation, id));
        let is_disrupted = flight.cancelled || delay > Some(0) || flight.arrival > arrival;
        let chain = is_disrupted.then_some(leg).into_iter().chain(holders.iter().map(|it| &network.legs[it.leg]));
        let rotation = &operation.rotations[leg.tail];
        let place = rotation.iter().position(|other| Some(*other) == id);
        let beside = |step: isize| rotation.get(place?.checked_add_signed(step)?).copied();
        let (inbound, coming) = beside(-1).map(|id| (&network.legs[id], operation.flights[id])).unzip();
        let late = inbound.zip(coming).map(|(leg, it)| (it.arrival - (leg.arrival - leg.retimed)).max(0));
        let booked = network.keeps(Subject::Bookings).then(|| id.map_or(0, |id| situation.index.booked[id]));
        let load = booked.zip(aircraft.seats).filter(|(_, seats)| *seats > 0);
        let freight = id.into_iter().flat_map(|id| operation.freight(id));
        let cargo_kg: i64 = freight.map(|id| i64::from(network.shipments[id].weight_kg)).sum();
        [
            row![name, leg.flight, from.code, to.code, format!("{}-{}", from.code, to.code)],
            row![from.country, to.country, from.country != to.country, departure, arrival],
            self.local_with_hour(leg.origin, departure),
            self.local_with_hour(leg.destination, arrival),
            row![flying.map(|it| it.departure), flying.map(|it| it.arrival), status(flight), delay > Some(0), delay],
            row![flight.cancelled, leg.is_diverted(), cause, aircraft.tail, aircraft.model],
            row![aircraft.seats, booked, load.map(|(booked, seats)| seats - booked)],
            row![load.map(|(booked, seats)| 100.0 * f64::from(booked) / f64::from(seats))],
            row![leg.block(), hours(leg.block()), from.distance_km(to).round() as i64],
            row![network.keeps(Subject::Cargo).then_some(cargo_kg), leg.etops.value()],
            row![delay == Some(0), flying.map(|it| (it.arrival - arrival).max(0)), !holders.is_empty()],
            row![Vec::from_iter(chain.map(|it| it.flight.as_str())).join(" "), inbound.map(|it| &it.flight)],
            row![beside(1).map(|id| &network.legs[id].flight), inbound.map(|it| network.code(it.origin))],
            row![coming.map(status), coming.map(|it| it.arrival), late],
        ]
        .concat()
    }

    fn movements(&self, leg: &Leg, flight: Flight) -> [Row; 2] {
        let network = &self.situation.network;
        let departure = ("departure", leg.origin, leg.published(), flight.departure);
        [departure, ("arrival", leg.destination, leg.arrival - leg.retimed, flight.arrival)].map(
            |(movement, airport, time, expected)| {
                let row = row![network.code(airport), movement, network.name_of(leg), leg.flight, time];
                [row, self.local_with_hour(airport, time), row![(!flight.cancelled).then_some(expected)]].concat()
            },
        )
    }

    pub(super) fn in_the_air(&self, operation: &Operation, tail: AircraftId) -> Option<LegId> {
        let (flights, now) = (&operation.flights, self.situation.now);
        operation.rotations[tail]
            .iter()
            .copied()
            .find(|leg| flights[*leg].departure < now && now < flights[*leg].arrival)
    }

    fn aircraft(&self, operation: &Operation, tail: AircraftId) -> Row {
        let (situation, network) = (&self.situation, &self.situation.network);
        let (it, flying) = (&network.aircraft[tail], self.in_the_air(operation, tail).map(|leg| &network.legs[leg]));
        let is_flown_today = |leg: &&Leg| leg.date <= situation.airport(leg.origin).zone.date(situation.now);
        let last = operation.rotations[tail].iter().map(|leg| &network.legs[*leg]).rfind(is_flown_today);
        let night_stop = network.code(last.map_or(it.airport, |leg| leg.destination));
        let location = flying.is_none().then(|| network.code(operation.position(tail, situation.now)));
        let flying =
            flying.map(|leg| format!("{} {}-{}", leg.flight, network.code(leg.origin), network.code(leg.destination)));
        [
            row![it.tail, it.model, it.seats, it.premium_seats, it.min_turn, it.etops.value()],
            row![it.range_km.value(), it.hold_kg.value(), network.code(it.airport), location],
            row![self.state_of(operation, tail), situation.is_spare(tail), self.is_available(operation, tail), flying],
            row![night_stop],
        ]
        .concat()
    }

    fn roster(&self, operation: &Operation, member: CrewId) -> Vec<Row> {
        let (situation, network) = (&self.situation, &self.situation.network);
        let mut verdicts = Verdicts::written(Agent::CrewCompliance, Minutes::MIN, true, true);
        if network.keeps(Subject::Crew) {
            Checklist::of(Agent::CrewCompliance).judge_member(operation, member, &mut verdicts);
        }
        // Only a verdict on a flight duty period has a fatigue risk. It belongs to the last duty begun by its report.
        let duties = Vec::from_iter(situation.index.roster(member).filter(|id| !network.duties[*id].after_layover));
        let owner = |finding: &Finding| {
            let end: Time = finding.fatigue_risk.and(finding.working.inputs.get("on_blocks"))?.parse().ok()?;
            let flies = |duty: &Duty| duty.sectors.iter().any(|it| Some(situation.name(it.leg)) == finding.leg);
            let begun = || duties.iter().rfind(|id| network.duties[**id].start < end);
            duties.iter().find(|id| flies(&network.duties[**id])).or_else(begun).copied()
        };
        let judged = Vec::from_iter(verdicts.findings.iter().filter_map(|it| Some((owner(it)?, it))));
        let row = |id: &DutyId| {
            let (duty, member) = (&network.duties[*id], &network.crew[member]);
            let verdict =
                judged.iter().filter(|(own, _)| own == id).map(|(_, it)| *it).min_by_key(|it| it.margin_minutes);
            let (limit, margin) = (verdict.and_then(|it| it.limit_minutes), verdict.and_then(|it| it.margin_minutes));
            let last = duty.sectors.last().map_or(duty.airport, |sector| network.legs[sector.leg].destination);
            let (length, sectors) =
                (duty.end.map(|end| end - duty.start), duty.sectors.iter().filter(|it| !it.positioning));
            [
                row![id.0, member.id, member.role, duty.kind, network.code(duty.airport), duty.start, duty.end],
                self.local(duty.airport, Some(duty.start)),
                self.local(last, duty.end),
                row![length, length.map(hours), sectors.count(), limit.zip(margin).map(|(limit, left)| limit - left)],
                row![limit, margin, verdict.map(|it| it.legality), verdict.map(|it| &it.rule), self.is_free(duty)],
                row![duty.kind.is_standby() && (duty.called.is_some() || !duty.sectors.is_empty())],
            ]
            .concat()
        };
        duties.iter().map(row).collect()
    }

    fn disruption(&self, at: Time, disruption: &Disruption) -> Row {
        let (it, network) = (serde_json::json!(disruption), &self.situation.network);
        let (text, leg) = (disruption.describe(at).to_string(), disruption.leg().and_then(|name| self.leg_named(name)));
        let (origin, destination) = leg.map(|leg| (network.code(leg.origin), network.code(leg.destination))).unzip();
        let own = row![it["kind"], it["cause"], it["leg"], it["tail"], it["crew_id"], it["airport"], at, text];
        [own, row![leg.map(|leg| &leg.flight), origin, destination]].concat()
    }
}
