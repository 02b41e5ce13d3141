//! Flights in the air towards an airport that cannot take them. Each holds or diverts, the same in every plan.

use rustc_hash::{FxHashMap, FxHashSet};

use super::curfews::is_under_curfew;
use super::traffic::{Movement, Traffic};
use super::{Index, Situation, having};
use crate::cause::Cause;
use crate::network::{AirportId, LegId, LegKind, Movements, numbered};
use crate::news::Advice;
use crate::news::diversions::AlternateLanding;
use crate::plan::Flight;
use crate::time::{Minutes, Time};

/// As for any route that the schedule does not fly.
const KM_A_MINUTE: f64 = 13.0;
const APPROACH: f64 = 10.0;
/// Taxi and climb, of which less is still to come the further the flight has gone.
const GETTING_AWAY: f64 = 25.0;
/// The points at which a flight may turn away lie this far apart.
const STEP: usize = 5;
const MOST_STATIONS_TRIED: usize = 16;

struct Inbound {
    id: LegId,
    flight: Flight,
    /// The arrival with no holding, from which fuel is counted.
    due: Time,
    cause: Cause,
}

/// The types that the schedule takes to each airport, and the most seats among them.
struct Stations<'a>(FxHashMap<AirportId, (FxHashSet<&'a str>, i32)>);

impl Situation {
    /// Gives whether any flight has to hold or divert.
    pub(super) fn advise_airborne(&mut self) -> bool {
        let inbound = self.unable_to_land();
        if inbound.is_empty() {
            return false;
        }
        let is_open = |id: LegId| inbound.iter().any(|flight| flight.id == id);
        let arrivals = |counts: &dyn Fn(LegId) -> bool| {
            let legs = numbered(&self.network.legs).filter(|(id, _)| counts(*id) && !is_open(*id));
            Traffic::new(&self.rates, legs.map(|(id, leg)| Movement::of(leg, self.waiting[id].flight)[1]))
        };
        // What is in the air lands first at its own destination, but takes nobody's turn at an alternate.
        let mut aloft = arrivals(&|id| self.has_left(id));
        let mut expected = arrivals(&|id| self.has_left(id) || !self.is_disturbed(id));
        let (stations, mut advice, mut diversions) = (Stations::of(self), Vec::new(), Vec::new());
        for flight in &inbound {
            let leg = &self.network.legs[flight.id];
            let [_, planned] = Movement::of(leg, flight.flight);
            let room = aloft.first_room(planned);
            let may_hold = room == planned.time || room - flight.due <= self.rules().operations.longest_holding.0;
            let would_rather_hold = room == planned.time || (may_hold && !is_under_curfew(self, leg.destination, room));
            let alternate = if would_rather_hold { None } else { self.alternate(flight, &stations, &expected) };
            let landing = match alternate {
                Some((diversion, by)) => {
                    advice.push((flight.id, Advice::Divert { from: leg.destination, by }));
                    diversions.push((diversion, flight.cause));
                    Movement { airport: diversion.airport, time: diversion.arrival, newcomer: true, ..planned }
                }
                None if may_hold && room > planned.time => {
                    advice.push((flight.id, Advice::Hold(room - planned.time, flight.cause)));
                    Movement { time: room, newcomer: true, ..planned }
                }
                // With nowhere to go it stays as it is, and the rules call no plan legal.
                None => planned,
            };
            aloft.add(landing);
            expected.add(landing);
        }
        self.news.advice.extend(advice);
        self.write_in(&diversions);
        !self.news.advice.is_empty()
    }

    fn write_in(&mut self, diversions: &[(AlternateLanding, Cause)]) {
        if diversions.is_empty() {
            return;
        }
        let (each, mut sequence) =
            (Vec::from_iter(diversions.iter().map(|it| it.0)), std::mem::take(&mut self.index.sequence));
        let onward = self.news.divert(&mut self.network, &mut sequence, &each);
        for (&(diversion, cause), onward) in diversions.iter().zip(onward) {
            self.news.diverted.insert(diversion.leg, cause);
            // Nobody has sent it on yet.
            self.news.holds.insert(onward, vec![(self.now, cause)]);
        }
        self.index = Index::new(&self.network, sequence, self.rules());
    }

    /// Why a flight that has left may not simply land as it would. One that was due a while ago is no more on a
    /// runway that is still closed than one that is due later.
    pub fn landing_limits(&self, id: LegId, arrival: Time) -> impl Iterator<Item = &super::rates::Rate> {
        let rates = self.rates.at(self.network.legs[id].destination, Movements::Arrivals, arrival);
        rates.filter(move |rate| {
            rate.cause().is_some()
                && (arrival >= self.now || (rate.most == 0 && rate.span.until > self.now))
                && !self.news.landed.contains(&id)
        })
    }

    /// In order of arrival.
    fn unable_to_land(&self) -> Vec<Inbound> {
        let inbound = |(id, leg): (LegId, &crate::network::Leg)| {
            let flight =
                Some(self.waiting[id].flight).filter(|_| self.has_left(id) && leg.kind != LegKind::Diverted)?;
            let cause = self.landing_limits(id, flight.arrival).next()?.cause()?;
            Some(Inbound { id, flight, due: flight.arrival - leg.held_until(flight.arrival), cause })
        };
        let legs = numbered(&self.network.legs).filter(|_| !self.news.limits.is_empty());
        let mut inbound: Vec<Inbound> = legs.filter_map(inbound).collect();
        inbound.sort_by_key(|flight| (flight.flight.arrival, flight.id));
        inbound
    }

    /// The airline's own alternates come first. Of either kind, the best gets the passengers to their destination soonest.
    fn alternate(&self, inbound: &Inbound, stations: &Stations, traffic: &Traffic) -> Option<(AlternateLanding, Time)> {
        let (network, destination) = (&self.network, self.network.legs[inbound.id].destination);
        let aircraft = &network.aircraft[inbound.flight.tail];
        let away = |airport: AirportId| (self.airport(airport).distance_km(self.airport(destination))) as i32;
        let permitted = |airport: &AirportId| {
            *airport != destination && (aircraft.airports.is_empty() || aircraft.airports.contains(airport))
        };
        let rows = having(&network.alternates, |row| row.airport, destination);
        let (fit, unfit): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.takes(&aircraft.model));
        let listed: Vec<AirportId> = fit.iter().map(|row| row.alternate).filter(permitted).collect();
        let mut nearest: Vec<AirportId> = stations.taking(&aircraft.model, aircraft.seats).filter(permitted).collect();
        nearest.retain(|airport| unfit.iter().all(|row| row.alternate != *airport));
        nearest.sort_by_cached_key(|airport| (away(*airport), *airport));
        let best = |airports: &[AirportId], reach: Option<Minutes>| {
            let reachable = airports.iter().filter_map(|airport| self.way_to(inbound, *airport, reach, traffic));
            let there = |it: &(AlternateLanding, Time)| it.0.arrival + away(it.0.airport) / KM_A_MINUTE as i32;
            reachable.take(MOST_STATIONS_TRIED).min_by_key(there)
        };
        best(&listed, None).or_else(|| best(&nearest, Some(self.rules().operations.longest_diversion.0)))
    }

    /// The flight keeps on as long as it can and still land within `reach` of when it was due. So the advice does not
    /// change by the minute while a controller decides.
    fn way_to(
        &self,
        inbound: &Inbound,
        airport: AirportId,
        reach: Option<Minutes>,
        traffic: &Traffic,
    ) -> Option<(AlternateLanding, Time)> {
        let (&Inbound { id, flight, due, .. }, leg) = (inbound, &self.network.legs[inbound.id]);
        let km = |from: AirportId, to: AirportId| self.airport(from).distance_km(self.airport(to));
        let (behind, ahead, route) =
            (km(leg.origin, airport), km(leg.destination, airport), km(leg.origin, leg.destination));
        let overhead = if due < flight.arrival { self.now.clamp(due, flight.arrival) } else { due };
        let (latest, minimum) = (reach.map_or(Time::NEVER, |reach| due + reach), self.rules().visibility.cat1.into());
        (0..=(overhead - self.now).max(0)).step_by(STEP).find_map(|sooner| {
            let turn = overhead - sooner;
            let gone =
                (f64::from(turn - flight.departure) / f64::from((due - flight.departure).max(1))).clamp(0.0, 1.0);
            // Stewart's theorem gives the distance from a point on the route.
            let squared = (1.0 - gone) * behind.powi(2) + gone * ahead.powi(2) - gone * (1.0 - gone) * route.powi(2);
            let flying = squared.max(0.0).sqrt() / KM_A_MINUTE + APPROACH + GETTING_AWAY * (1.0 - gone);
            let there = Some(turn + flying.ceil() as Minutes).filter(|there| *there <= latest)?;
            let arrival =
                traffic.first_room(Movement { airport, kind: Movements::Arrivals, time: there, newcomer: true });
            let reports = having(&self.network.visibility, |report| report.airport, airport).iter();
            let mut in_force = reports.filter(|report| report.span.contains(arrival));
            let held = (turn - due).max(0) + (arrival - there);
            (arrival <= latest
                && held <= self.rules().operations.longest_holding.0
                && in_force.all(|report| report.rvr_metres.is_some_and(|metres| metres >= minimum))
                && !is_under_curfew(self, airport, arrival))
            .then_some((AlternateLanding { leg: id, airport, arrival }, turn))
        })
    }
}

impl<'a> Stations<'a> {
    fn of(situation: &'a Situation) -> Self {
        let (network, mut stations) = (&situation.network, Self(FxHashMap::default()));
        for leg in network.legs.iter().filter(|leg| leg.kind == LegKind::Scheduled) {
            let aircraft = &network.aircraft[leg.tail];
            for airport in [leg.origin, leg.destination] {
                let (models, seats) = stations.0.entry(airport).or_default();
                models.insert(&aircraft.model);
                *seats = aircraft.seats.unwrap_or(0).max(*seats);
            }
        }
        stations
    }

    /// Those that see the type, or a larger one.
    fn taking(&self, model: &str, seats: Option<i32>) -> impl Iterator<Item = AirportId> {
        let sees_larger = move |most: i32| seats.is_some_and(|seats| (1..=most).contains(&seats));
        let takes = self.0.iter().filter(move |(_, (models, most))| models.contains(model) || sees_larger(*most));
        takes.map(|(airport, _)| *airport)
    }
}
