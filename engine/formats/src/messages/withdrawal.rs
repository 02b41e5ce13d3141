//! Takes a case's messages out of the network again. What a plan has since decided stays.

use model::network::message_log::{Brought, Claim, Record};
use model::network::{LegId, Network};

/// `None` if the network holds nothing of the case's.
pub fn withdraw(network: &Network, case: &str) -> Option<Network> {
    without(network, case, |claim| claim.is_from(case))
}

/// Likewise for a trouble that was real and is over, so where its flights have been stays known.
pub fn end(network: &Network, case: &str) -> Option<Network> {
    without(network, case, |claim| claim.is_from(case) && !claim.fact.is_of_a_flight_under_way())
}

fn without(network: &Network, case: &str, goes: impl Fn(&Claim) -> bool) -> Option<Network> {
    let heard = &network.heard;
    let named = heard.legs.iter().filter(|(_, record)| record.claims.iter().any(&goes));
    let brought = Vec::from_iter(heard.brought.iter().filter(|(_, by)| by == case).map(|(what, _)| what));
    let has_notam = heard.notams.values().any(|notam| notam.case == case);
    if named.clone().next().is_none() && brought.is_empty() && !has_notam {
        return None;
    }
    let mut network = network.clone();
    for (name, before) in named {
        let mut after = before.clone();
        after.claims.retain(|claim| !goes(claim));
        after.settled.retain(|claim| !goes(claim));
        if let Ok(id) = network.find_leg(name) {
            restore(&mut network, id, before, &after);
        }
        if after.claims.is_empty() && after.first_tail.is_some() {
            network.heard.legs.remove(name);
        } else {
            network.heard.legs.insert(name.clone(), after);
        }
    }
    network.heard.notams.retain(|_, notam| notam.case != case);
    network.heard.brought.retain(|(_, by)| by != case);
    for what in brought {
        match what {
            Brought::Leg(name)
                if network.heard.legs.get(name).is_some_and(|it| it.claims.iter().any(|it| it.is_from(case))) => {}
            Brought::Leg(name) => remove_added(&mut network, name),
            Brought::Number(new, old) => drop(network.heard.renumbered.remove(&(new.clone(), old.clone()))),
            Brought::Weather(code, _) => network.show_weather(code),
        }
    }
    Some(network)
}

fn restore(network: &mut Network, id: LegId, before: &Record, after: &Record) {
    let leg = network.legs[id].clone();
    let origin = network.code(leg.origin).to_owned();
    if before.tail(&origin) == Some(&network.aircraft[leg.tail].tail) {
        let tail = after.tail(&origin).or(after.replaced_tail.as_deref());
        network.legs[id].tail = tail.and_then(|tail| network.find_tail(tail).ok()).unwrap_or(leg.tail);
    }
    let (was, is) = (before.timetable(&origin), after.timetable(&origin));
    if let Some(((announced, _), replaced)) = was.zip(after.replaced_times).filter(|_| was != is) {
        let departure = if leg.departure == announced { announced.max(replaced.from) } else { leg.departure };
        let (departure, block) = is.map_or((departure, replaced.minutes()), |(at, block)| (at.min(departure), block));
        network.retime(id, departure, departure + block);
    }
}

/// A flight stays once other messages, or a plan, count on it.
fn remove_added(network: &mut Network, name: &str) {
    let is_named = network.heard.legs.get(name).is_some_and(|record| !record.claims.is_empty());
    if let Some(id) = network.find_leg(name).ok().filter(|_| !is_named)
        && network.remove_unused_leg(id)
    {
        network.heard.legs.remove(name);
    }
}
