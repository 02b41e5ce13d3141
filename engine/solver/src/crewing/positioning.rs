//! Seats as passengers that take a member to their next leg, and home again.

use model::network::{AirportId, DutyId, LegId, Sector};
use model::situation;
use model::time::{Minutes, Span, Time};
use rules::roster;
use rules::roster::travel::{self, LONGEST_WAIT_TO_GO_HOME};

use super::{Crewing, reports};

impl Crewing<'_> {
    /// Whether the duty's member is absent while the leg flies, so that it would have to wait for them.
    fn is_away(&self, id: DutyId, leg: LegId) -> bool {
        roster::back_at(self.situation(), self.duty(id).crew, self.operation.flights[leg].span()).is_some()
    }

    /// When a member who has flown `before`, or else is ready at `start`, can leave on `next`.
    fn can_board(&self, start: Time, before: Option<LegId>, next: LegId) -> Time {
        let (flights, connection) = (&self.operation.flights, self.situation().rules().operations.crew_connection.0);
        before.map_or(start, |before| {
            flights[before].arrival + if flights[before].tail == flights[next].tail { 0 } else { connection }
        })
    }

    /// The flight that first gets a duty's member from one airport to another.
    fn seat(&self, id: DutyId, route: (AirportId, AirportId), start: Time, before: Option<LegId>) -> Option<LegId> {
        let fits = |leg: &LegId| {
            let flight = self.operation.flights[*leg];
            !flight.cancelled
                && flight.departure >= self.can_board(start, before, *leg).max(self.situation().now)
                && !self.is_away(id, *leg)
                && !self.situation().elsewhere.has_leg(*leg)
        };
        let legs = self.lookups.routes.get(&route)?.iter().copied();
        legs.filter(fits).min_by_key(|leg| self.operation.flights[*leg].arrival)
    }

    /// When a member who is somewhere else could be on board by a taxi, a train or another airline.
    pub(super) fn after_a_ride(&self, id: DutyId, before: Option<LegId>, here: AirportId, leg: LegId) -> Option<Time> {
        let (situation, there) = (self.situation(), self.operation.leg(leg).origin);
        let Some(before) = before else {
            let first = travel::rides(situation, (here, there), self.free[id], leg).map(|ride| ride.arrival).min()?;
            return Some(first + situation::briefing(situation, self.duty(id)));
        };
        situation.network.quickest_link(here, there)?;
        Some(self.operation.flights[before].arrival.max(situation.now) + situation.crew_connection(before, leg, false))
    }

    /// Gives a duty these sectors in order of departure, with whatever travel joins them up.
    pub(super) fn arrange(&mut self, id: DutyId, sectors: Vec<Sector>) {
        self.set(id, self.joined_up(id, sectors, 0));
        self.follow(self.duty(id).crew);
    }

    /// A leg may wait as long as `patience` for the flight that brings the member.
    pub(super) fn joined_up(&self, id: DutyId, mut sectors: Vec<Sector>, patience: Minutes) -> Vec<Sector> {
        let (situation, duty, operation) = (self.situation(), self.duty(id), &self.operation);
        let is_given = |leg: LegId| self.given.get(&leg).is_some_and(|given| given.crew.contains(&(duty.crew, true)));
        sectors.retain(|sector| !sector.positioning || duty.sectors.contains(sector) || is_given(sector.leg));
        sectors.sort_by_key(|sector| operation.flights[sector.leg].departure);
        let report = roster::back_at(situation, duty.crew, Span::new(self.free[id], self.free[id] + 1));
        let start = report.unwrap_or(self.free[id]) + situation::briefing(situation, duty);
        let (mut here, mut before, mut arranged) =
            (travel::starts_at(operation, id), None, Vec::with_capacity(sectors.len() + 2));
        let (as_passenger, mut waited) = (|leg| Sector { leg, positioning: true }, 0);
        for sector in sectors {
            let (leg, flight) = (operation.leg(sector.leg), operation.flights[sector.leg]);
            if !flight.cancelled {
                if here != leg.origin
                    && !before.is_some_and(|before| roster::rostered_together(duty, before, sector.leg))
                    && let Some(seat) = self.seat(id, (here, leg.origin), start, before)
                    && let wait = self.can_board(start, Some(seat), sector.leg) - flight.departure
                    && wait <= patience
                    && (wait <= 0
                        || self
                            .after_a_ride(id, before, here, sector.leg)
                            .is_none_or(|it| it - flight.departure >= wait))
                {
                    arranged.push(as_passenger(seat));
                    waited = wait.max(waited);
                }
                (here, before) = (leg.destination, Some(sector.leg));
            }
            arranged.push(sector);
        }
        let home = roster::rostered_places(situation, duty).1;
        // After a wait, the way home is found once the legs have their new times.
        if here != home && waited == 0 && (before.is_some() || !reports::is_called_out(duty)) {
            let ready = before.map_or(start, |before| operation.flights[before].arrival);
            let until = ready.max(duty.end.unwrap_or(ready) - LONGEST_WAIT_TO_GO_HOME).max(situation.now)
                + LONGEST_WAIT_TO_GO_HOME;
            let suits = |leg: &LegId| {
                operation.flights[*leg].departure <= until && arranged.iter().all(|held| held.leg != *leg)
            };
            let way_home = self.own_way_home(id, before).or_else(|| self.seat(id, (here, home), start, before));
            arranged.extend(way_home.filter(suits).map(as_passenger));
        }
        arranged
    }

    /// A leg just given up may be the way home, and it waits for its own crew.
    fn own_way_home(&self, id: DutyId, before: Option<LegId>) -> Option<LegId> {
        let (duty, operation) = (self.duty(id), &self.operation);
        let own = duty.sectors.iter().find(|own| before.is_some_and(|it| roster::rostered_together(duty, it, own.leg)));
        let home = roster::rostered_places(self.situation(), duty).1;
        own.map(|own| own.leg)
            .filter(|leg| operation.flies(*leg) && operation.leg(*leg).destination == home && !self.is_away(id, *leg))
    }
}
