//! Gives aircraft to a schedule that names none.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use model::time::{DAY, Minutes, Time};
use rustc_hash::FxHashMap;
use text::words::count;

use super::legs::{Cases, Leg};

/// Aircraft, each with the time at which it is ready, the soonest first.
type Queue = BinaryHeap<Reverse<(Time, usize)>>;

/// For each leg, the one that the schedule says its aircraft flies next.
fn stated_links(legs: &[Leg], broken: &mut Cases) -> Vec<Option<usize>> {
    let mut departures: FxHashMap<(&str, &str), Vec<usize>> = FxHashMap::default();
    for (index, leg) in legs.iter().enumerate() {
        departures.entry((&leg.flight, &leg.origin.code)).or_default().push(index);
    }
    let (mut next, mut taken) = (vec![None; legs.len()], vec![false; legs.len()]);
    let last_departure = legs.last().map(|leg| leg.departure).unwrap_or_default();
    for (index, leg) in legs.iter().enumerate() {
        let Some((flight, layover)) = &leg.service.onward else { continue };
        let earliest = leg.arrival + *layover;
        let flown = departures.get(&(flight.as_str(), leg.destination.code.as_str())).map_or(&[][..], Vec::as_slice);
        let first = flown.get(flown.partition_point(|&onward| legs[onward].departure < earliest)).copied();
        match first.filter(|&onward| legs[onward].departure < earliest + DAY) {
            Some(onward) if !taken[onward] && legs[onward].service.model == leg.service.model => {
                (next[index], taken[onward]) = (Some(onward), true);
            }
            // It may leave after the last day that was imported.
            None if earliest + DAY > last_departure => {}
            _ => drop(broken.add(leg.id())),
        }
    }
    next
}

/// Follows the onward flights. Any other leg takes the aircraft of its type that has stood longest at its airport, or
/// a new one if none has had its `turn`. `legs` are in order of departure.
pub(crate) fn build(carrier: &str, legs: &mut [Leg], turn: impl Fn(&Leg) -> Minutes, notes: &mut Vec<String>) {
    let mut broken = Cases::default();
    let next = stated_links(legs, &mut broken);
    let mut standing: FxHashMap<(&str, &str), Queue> = FxHashMap::default();
    let (mut tails, mut fleet_sizes) = (Vec::new(), FxHashMap::<&str, usize>::default());
    let (mut flown_by, mut queued): (Vec<Option<usize>>, usize) = (vec![None; legs.len()], 0);
    for (index, leg) in legs.iter().enumerate() {
        let model = leg.service.model.as_str();
        let first_in = || {
            let queue = standing.get_mut(&(model, leg.origin.code.as_str()))?;
            queue.peek().filter(|Reverse((ready, _))| *ready <= leg.departure)?;
            queued += 1;
            queue.pop().map(|Reverse((_, aircraft))| aircraft)
        };
        let aircraft = flown_by[index].or_else(first_in).unwrap_or_else(|| {
            let number = fleet_sizes.entry(model).and_modify(|size| *size += 1).or_insert(1);
            tails.push(format!("{carrier}-{model}-{number}"));
            tails.len() - 1
        });
        flown_by[index] = Some(aircraft);
        match next[index] {
            Some(onward) => flown_by[onward] = Some(aircraft),
            None => {
                let queue = standing.entry((model, &leg.destination.code)).or_default();
                queue.push(Reverse((leg.arrival + turn(leg), aircraft)));
            }
        }
    }
    notes.push(format!(
        "the input has no tails, so the rotations are estimates: {} built from the onward flight and {queued} first in, \
         first out, on {} invented aircraft named like {}",
        count(next.iter().flatten().count(), "turn"),
        tails.len(),
        tails.first().map_or("", String::as_str)
    ));
    notes.extend(broken.note("leg", "whose onward flight does not follow on that type, turned first in, first out"));
    for (leg, aircraft) in legs.iter_mut().zip(flown_by.into_iter().flatten()) {
        leg.tail.clone_from(&tails[aircraft]);
    }
}
