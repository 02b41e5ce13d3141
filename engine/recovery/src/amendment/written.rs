//! The network that follows a plan, with nothing in it that the plan does not list.

use model::network::{LegId, Network, numbered};
use model::operation::Operation;
use rustc_hash::FxHashMap;

use super::apply::apply;

/// `stored` is the network that the operation's situation was made from.
pub(super) fn written(stored: &Network, operation: &Operation) -> Network {
    let (situation, mut network) = (operation.situation, apply(operation));
    let unheard = situation.elsewhere.unheard.iter().filter_map(|name| stored.heard.legs.get_key_value(name));
    network.heard.legs.extend(unheard.map(|(name, record)| (name.clone(), record.clone())));

    let is_waited_for =
        |name: &String, earliest| network.find_leg(name).is_ok_and(|id| network.legs[id].departure < earliest);
    network.recalled =
        stored.recalled.clone().into_iter().filter(|(name, it)| is_waited_for(name, it.earliest)).collect();
    // A situation takes actual times for the schedule. They stay facts, and are nobody's decision.
    let flown = situation.news.flown.keys().filter(|id| !operation.is_moved(**id));
    let flown: FxHashMap<_, _> =
        flown.filter_map(|id| stored.legs.get(id.index())).map(|leg| (stored.name_of(leg), leg)).collect();
    let as_stored = numbered::<LegId, _>(&network.legs)
        .filter(|_| !flown.is_empty())
        .filter_map(|(id, leg)| flown.get(&network.name_of(leg)).map(|stored| (id, stored.departure, stored.arrival)));
    let times: Vec<_> = as_stored.collect();
    network.retime_each(&times);
    network
}
