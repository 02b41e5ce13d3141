//! Seats as passengers that take a member to their next leg, and home again.

use model::network::{AirportId, DutyId, LegId, Sector};
use model::plan::Work;
use model::situation;
use model::time::{HOUR, Minutes, Span, Time};
use rules::roster;

use super::Crewing;

/// After a longer wait, a hotel is kinder than a flight home.
const LONGEST_WAIT: Minutes = 6 * HOUR;

impl Crewing<'_> {
    /// Where the plan has the member when a duty begins.
    fn starts_at(&self, id: DutyId) -> AirportId {
        let (situation, duty) = (self.situation(), self.duty(id));
        let mut rostered = roster::rostered_places(situation, duty).0;
        for earlier in situation.index.roster(duty.crew).rev().skip_while(|other| *other >= id) {
            let (from, to) = roster::rostered_places(situation, self.duty(earlier));
            if to != rostered {
                break;
            }
            if let Some(last) = self.operation.sectors(earlier).next_back() {
                return self.operation.leg(last.leg).destination;
            }
            rostered = from;
        }
        rostered
    }

    /// Whether the duty's member is absent while the leg flies, so that it would have to wait for them.
    fn is_away(&self, id: DutyId, leg: LegId) -> bool {
        roster::back_at(self.situation(), self.duty(id).crew, self.operation.flights[leg].span()).is_some()
    }

    /// The first flight for a duty's member that leaves at `ready` or later and lands by `by`.
    fn seat(&self, id: DutyId, from: AirportId, to: AirportId, ready: Time, by: Time) -> Option<LegId> {
        let fits = |leg: &&LegId| {
            let flight = self.operation.flights[**leg];
            !flight.cancelled
                && flight.departure >= ready.max(self.situation().now)
                && flight.arrival <= by
                && !self.is_away(id, **leg)
                && !self.situation().elsewhere.has_leg(**leg)
        };
        self.lookups
            .routes
            .get(&(from, to))?
            .iter()
            .filter(fits)
            .min_by_key(|leg| self.operation.flights[**leg].arrival)
            .copied()
    }

    /// Gives a duty these sectors in order of departure, with whatever travel joins them up.
    pub(super) fn arrange(&mut self, id: DutyId, mut sectors: Vec<Sector>) {
        let (situation, duty, operation) = (self.situation(), self.duty(id), &self.operation);
        let connection = situation.rules().operations.crew_connection.0;
        sectors.retain(|sector| !sector.positioning || duty.sectors.contains(sector));
        sectors.sort_by_key(|sector| operation.flights[sector.leg].departure);
        let report = if self.is_called_out(id) { self.first_call(id) } else { operation.work[id].report };
        let report = roster::back_at(situation, duty.crew, Span::new(report, report + 1)).unwrap_or(report);
        let (mut here, mut ready, mut before) =
            (self.starts_at(id), report + situation::briefing(situation, duty), None);
        let mut arranged = Vec::with_capacity(sectors.len() + 2);
        let travel = |leg| Sector { leg, positioning: true };
        for sector in sectors {
            let (leg, flight) = (operation.leg(sector.leg), operation.flights[sector.leg]);
            if !flight.cancelled {
                if here != leg.origin
                    && !before.is_some_and(|before| roster::rostered_together(duty, before, sector.leg))
                {
                    arranged.extend(self.seat(id, here, leg.origin, ready, flight.departure - connection).map(travel));
                }
                (here, ready, before) = (leg.destination, flight.arrival + connection, Some(sector.leg));
            }
            arranged.push(sector);
        }
        let home = roster::rostered_places(situation, duty).1;
        if here != home && (before.is_some() || !self.is_called_out(id)) {
            // A leg just given up may be the way home, and it turns faster than a connection.
            let own = duty
                .sectors
                .iter()
                .find(|own| before.is_some_and(|before| roster::rostered_together(duty, before, own.leg)));
            let own =
                own.map(|own| own.leg).filter(|leg| operation.flies(*leg) && operation.leg(*leg).destination == home);
            let way_home =
                own.filter(|leg| !self.is_away(id, *leg)).or_else(|| self.seat(id, here, home, ready, Time::NEVER));
            let until = ready.max(duty.end.unwrap_or(ready) - LONGEST_WAIT).max(situation.now) + LONGEST_WAIT;
            arranged.extend(
                way_home
                    .filter(|leg| {
                        operation.flights[*leg].departure <= until && arranged.iter().all(|held| held.leg != *leg)
                    })
                    .map(travel),
            );
        }
        self.set(id, Work { report: self.operation.work[id].report, sectors: arranged });
        self.follow_first_leg(id);
    }
}
