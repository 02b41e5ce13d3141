//! Where a report puts an aircraft or a crew member. That a leg flew as scheduled is only an assumption, and gives way.

use text::problem::Problems;

use super::Situation;
use crate::disruption::{AircraftOut, Disruption};
use crate::network::{AirportId, LegId, LegKind};
use crate::news::{Sighting, Who};
use crate::time::{Minutes, Span};

/// So soon after its departure time a flight is still on the ground, or its trouble would not be a reported outage.
const STILL_TAXIING: Minutes = 15;

enum Verdict {
    Fits,
    /// The leg cannot have left.
    Stayed(LegId),
    /// Nothing could have brought them there from this airport.
    Elsewhere(AirportId),
}

impl Situation {
    fn weigh(&self, sighting: Sighting) -> Verdict {
        let (network, from) = (&self.network, sighting.span.from);
        let (legs, home): (Vec<LegId>, _) = match sighting.who {
            Who::Aircraft(tail) => (self.index.rotations[tail].clone(), Some(network.aircraft[tail].airport)),
            Who::Member(member) => {
                let sectors = self.index.roster(member).flat_map(|duty| &network.duties[duty].sectors);
                (sectors.map(|sector| sector.leg).collect(), None)
            }
        };
        let flight = |id: LegId| self.waiting[id].flight;
        let is_assumed = |id: &LegId| !self.news.flown.contains_key(id) && network.legs[*id].kind != LegKind::Diverted;
        let mut gone =
            legs.into_iter().rev().filter(|id| self.has_left(*id) && flight(*id).departure < from).peekable();
        let last = gone.peek().copied();
        let Some(airport) = sighting.airport else {
            let taxiing = |id: &LegId| from - flight(*id).departure <= STILL_TAXIING && from < flight(*id).arrival;
            return last.filter(is_assumed).filter(taxiing).map_or(Verdict::Fits, Verdict::Stayed);
        };
        for id in gone {
            let leg = &network.legs[id];
            if leg.destination == airport {
                return Verdict::Fits;
            }
            if leg.origin == airport && is_assumed(&id) {
                return Verdict::Stayed(id);
            }
            if !is_assumed(&id) {
                break;
            }
        }
        // A crew member may have travelled in ways that the roster does not show.
        let expected = home.map(|home| last.map_or(home, |id| network.legs[id].destination));
        expected.filter(|expected| *expected != airport).map_or(Verdict::Fits, Verdict::Elsewhere)
    }

    /// Starts each outage and absence in time to stop the leg that it shows never left. Gives whether any did.
    pub(super) fn believe_sightings(&mut self) -> bool {
        let mut changed = false;
        for place in 0..self.news.sightings.len() {
            let sighting = self.news.sightings[place];
            let Verdict::Stayed(leg) = self.weigh(sighting) else { continue };
            let spans: Vec<&mut Span> = match sighting.who {
                Who::Aircraft(tail) => self.news.outages[tail].iter_mut().map(|outage| &mut outage.span).collect(),
                Who::Member(member) => self.news.absences[member].iter_mut().map(|(span, _)| span).collect(),
            };
            let departure = self.waiting[leg].flight.departure;
            for span in spans.into_iter().filter(|span| **span == sighting.span) {
                (span.from, changed) = (departure, true);
            }
        }
        changed
    }

    /// Refuses news that has an aircraft where it cannot be, since every plan would start from the wrong place.
    pub fn check_whereabouts(&self, news: &[Disruption]) -> Result<(), Problems> {
        let mut problems = Problems::default();
        for (index, disruption) in news.iter().enumerate() {
            let Disruption::AircraftOut(AircraftOut { tail, from, until, .. }) = disruption else { continue };
            let who = self.network.find_tail(tail).ok().map(Who::Aircraft);
            let same = |it: &&Sighting| Some(it.who) == who && it.span == Span::new(*from, *until);
            if let Some(Verdict::Elsewhere(expected)) = self.news.sightings.iter().rfind(same).map(|it| self.weigh(*it))
            {
                let place = self.network.code(expected);
                problems.add(
                    format_args!("disruptions[{index}].airport"),
                    format_args!(
                        "is not where {tail} was flown, which is {place}; correct it, or report its diversion"
                    ),
                );
            }
        }
        problems.or(())
    }
}
