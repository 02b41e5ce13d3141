//! What a revision pays for leaving the plan that people have already been working from.

use model::network::{DutyId, LegId, Sector, Subject};
use model::operation::Operation;
use model::plan::{Flight, Plan};
use model::situation::Situation;
use model::time::Minutes;
use rules::cost::{Bill, operating, passengers};

/// The least price for a leg, as a number of changes.
const LEAST: i64 = 50;
/// A shorter shift pays its share.
const WHOLE_SHIFT: Minutes = 30;
/// A leg's price is shared by about this many members.
const MEMBERS: i64 = 4;

pub(super) struct Steadiness {
    flights: Vec<Flight>,
    sectors: Vec<Vec<Sector>>,
    /// What a changed leg cost in that plan, on average.
    price: i64,
}

impl Steadiness {
    pub fn new(situation: &Situation, previous: &Plan) -> Self {
        let Operation { flights, work, .. } = Operation::new(situation, previous);
        let mut bill = Bill::default();
        previous.flights.iter().for_each(|(leg, flight)| operating::charge_flight(situation, *leg, *flight, &mut bill));
        let booked = previous
            .flights
            .iter()
            .filter(|(leg, _)| situation.network.keeps(Subject::Bookings) && situation.index.booked[*leg] > 0);
        let total = bill.total() + booked.map(|(leg, flight)| passengers::estimate(situation, *leg, *flight)).sum();
        let price = (total.0 / (previous.flights.len() as i64).max(1)).max(LEAST * situation.prices().amounts.change.0);
        Self { flights, sectors: work.into_iter().map(|work| work.sectors).collect(), price }
    }

    /// Going back to the schedule is free, and so is leaving sooner, or better news would leave needless changes.
    pub fn of_flight(&self, situation: &Situation, id: LegId, flight: Flight) -> i64 {
        let before = self.flights[id];
        match () {
            () if flight == Flight::scheduled(&situation.network.legs[id])
                || (flight.cancelled && before.cancelled) =>
            {
                0
            }
            () if (flight.tail, flight.cancelled) != (before.tail, before.cancelled) => self.price,
            () => {
                self.price * i64::from((flight.departure - before.departure).clamp(0, WHOLE_SHIFT))
                    / i64::from(WHOLE_SHIFT)
            }
        }
    }

    pub fn of_duty(&self, operation: &Operation, id: DutyId) -> i64 {
        let held = || operation.sectors(id);
        let differs = |other: &[Sector]| held().ne(other.iter().copied().filter(|sector| operation.flies(sector.leg)));
        i64::from(differs(&self.sectors[id]) && differs(&operation.situation.network.duties[id].sectors)) * self.price
            / MEMBERS
    }
}
