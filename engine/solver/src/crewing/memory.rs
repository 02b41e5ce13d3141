//! Verdicts on rosters that have been judged before. A search meets the same few again and again, and the members
//! of one crew mostly have the same.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use model::network::{CrewId, CrewRules, Duty, numbered};
use model::operation::Operation;
use model::situation::Situation;

use crate::search::Score;

const SLOTS_PER_MEMBER: usize = 32;
const MOST_SLOTS: usize = 1 << 17;

#[derive(Clone, Default)]
pub(super) struct Memory {
    /// By member: the first whom the rules cannot tell from them.
    twins: Arc<OnceLock<Vec<CrewId>>>,
    /// A new verdict takes the place of an old one.
    slots: RefCell<Vec<(u64, Score)>>,
}

impl Memory {
    pub fn recall(&self, operation: &Operation, member: CrewId, judge: impl FnOnce() -> Score) -> Score {
        if !operation.touches_member(member) {
            return judge();
        }
        let twins = self.twins.get_or_init(|| twins(operation.situation));
        let (key, mut slots) = (fingerprint(operation, member, twins[member]), self.slots.borrow_mut());
        let size = (twins.len() * SLOTS_PER_MEMBER).next_power_of_two().min(MOST_SLOTS);
        slots.resize(size, Default::default());
        let slot = &mut slots[key as usize & (size - 1)];
        if slot.0 != key {
            *slot = (key, judge());
        }
        slot.1
    }
}

fn twins(situation: &Situation) -> Vec<CrewId> {
    let (network, mut firsts) = (&situation.network, BTreeMap::new());
    let twin = |(id, member): (CrewId, &'_ model::network::CrewMember)| {
        let duties = situation.index.roster(id).map(|duty| Duty { crew: CrewId(0), ..network.duties[duty].clone() });
        let absent = (!situation.news.absences[id].is_empty()).then_some(id);
        let person = (member.role.is_pilot(), member.base, member.types.clone(), member.qualifications.clone());
        *firsts.entry((duties.collect::<Vec<_>>(), person, absent)).or_insert(id)
    };
    numbered(&network.crew).map(twin).collect()
}

/// Of everything in a plan that the crew rules and prices read about a member.
fn fingerprint(operation: &Operation, member: CrewId, twin: CrewId) -> u64 {
    let (situation, mut hash) = (operation.situation, 0x243f_6a88_85a3_08d3_u64);
    let mut add = |high: u32, low: u32| {
        let wide = u128::from(hash ^ (u64::from(high) << 32 | u64::from(low))) * 0x9e37_79b9_7f4a_7c15;
        hash = (wide >> 64) as u64 ^ wide as u64;
    };
    let cabin = !situation.network.crew[member].role.is_pilot();
    let counts_cabin = cabin && situation.network.airline.crew_rules == CrewRules::Far117;
    add(twin.0, 0);
    for id in situation.index.roster(member) {
        let work = &operation.work[id];
        add(work.report.0 as u32, work.sectors.len() as u32);
        for sector in &work.sectors {
            let flight = operation.flights[sector.leg];
            add(sector.leg.0, flight.tail.0 << 2 | u32::from(flight.cancelled) << 1 | u32::from(sector.positioning));
            add(flight.departure.0 as u32, flight.arrival.0 as u32);
            // An augmented crew's limits, and an attendant's, depend on who else is on board.
            if counts_cabin || operation.aircraft(sector.leg).rest_class.is_some() {
                operation.operating(sector.leg).for_each(|other| add(other.0, member.0));
            }
        }
        // Cabin crew are credited with the time by which they report before the pilots.
        if let Some(first) = operation.sectors(id).next().filter(|_| cabin) {
            for &other in operation.crew_on[first.leg].iter().filter(|other| operation.member(**other).role.is_pilot())
            {
                add(operation.work[other].report.0 as u32, u32::from(operation.sectors(other).next() == Some(first)));
            }
        }
    }
    hash
}
