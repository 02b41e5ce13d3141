//! Who gets which waiting ticket.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::kinds::Priority;

/// The rest stay in the queue for whoever is free first. An urgent ticket never waits for that.
const MOST_IN_HAND: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Load {
    /// A ticket weighs twice as much as one of the next lower priority.
    weight: u32,
    tickets: usize,
}

impl Load {
    fn add(&mut self, priority: Priority) {
        (self.weight, self.tickets) = (self.weight + (1 << priority as u32), self.tickets + 1);
    }
}

/// For each ticket of a queue that is in order of deadline, with who has it now: who is to have it.
/// Nobody loses a ticket for as long as they are available.
pub fn assign<'a>(queue: &[(Priority, Option<&str>)], available: &[&'a str]) -> Vec<Option<&'a str>> {
    let mut loads = BTreeMap::from_iter(available.iter().map(|person| (*person, Load::default())));
    let kept = queue.iter().map(|(_, holder)| available.iter().copied().find(|person| Some(*person) == *holder));
    let mut holders = Vec::from_iter(kept);
    let mut order = Vec::from_iter(0..queue.len());
    order.sort_by_key(|at| (holders[*at].is_none(), Reverse(queue[*at].0)));
    for at in order {
        let priority = queue[at].0;
        let free = loads.iter().filter(|(_, load)| load.tickets < MOST_IN_HAND || priority == Priority::Urgent);
        holders[at] = holders[at].or_else(|| free.min_by_key(|(_, load)| **load).map(|(person, _)| *person));
        if let Some(load) = holders[at].and_then(|person| loads.get_mut(person)) {
            load.add(priority);
        }
    }
    holders
}
