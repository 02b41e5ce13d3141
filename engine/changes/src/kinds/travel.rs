//! The hotels and rides that follow from what a plan has crew fly.

use std::collections::BTreeMap;

use model::network::{CrewId, Ride, numbered};
use model::time::Time;
use rules::roster::{Roster, Stay, stays, travel};
use text::words::list as in_words;

use crate::actions::{Actions, CREW_CONTROL};
use crate::why::Reason;

/// Members who need the same are booked together.
pub(super) fn book(actions: &mut Actions) {
    let (operation, situation) = (actions.operation, actions.operation.situation);
    let network = &situation.network;
    let mut rooms: BTreeMap<(Time, &str, Option<Time>), Vec<&str>> = BTreeMap::new();
    let mut rides: BTreeMap<Ride, Vec<&str>> = BTreeMap::new();
    for (id, member) in numbered::<CrewId, _>(&network.crew) {
        if situation.index.roster(id).any(|duty| operation.touches_duty(duty)) {
            let roster = Roster::new(operation, id);
            for Stay { airport, from, until } in stays(&roster, id) {
                rooms.entry((from, network.code(airport), until)).or_default().push(&member.id);
            }
            roster
                .periods
                .into_iter()
                .flat_map(|it| it.rides)
                .for_each(|ride| rides.entry(ride).or_default().push(&member.id));
        }
    }
    for ((from, airport, until), members) in rooms {
        let until = until.map_or_else(|| "they can be brought home".to_owned(), |until| situation.when(until));
        let text = format!(
            "Book a hotel at {airport} for {}, from {} until {until}",
            in_words(members, 8),
            situation.when(from)
        );
        let why =
            format!("Without it they have nowhere to rest: the plan has them at {airport}, and the roster does not.");
        actions.add(from, CREW_CONTROL, text, None, Reason::Known(why));
    }
    for (ride, members) in rides {
        let (leaves, arrives) = (situation.when(ride.departure), situation.when(ride.arrival));
        let text = format!("Book {} for {}, from {leaves} to {arrives}", ride.label(network), in_words(members, 8));
        let (here, there) = (network.code(ride.origin), network.code(ride.destination));
        let why = format!("Without it they are at {here} when they are due at {there}.");
        let because = Some("the crew must set out then".to_owned());
        actions.add(travel::sets_out(situation, &ride), CREW_CONTROL, text, because, Reason::Known(why));
    }
}
