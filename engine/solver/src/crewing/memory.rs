//! Verdicts on rosters that have been judged before. A search meets the same few again and again, and the members
//! of one crew mostly have the same.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use model::network::{CrewId, CrewRules, Duty, numbered};
use model::operation::Operation;
use model::situation::Situation;
use model::time::Time;

use crate::search::Score;

const SLOTS_PER_MEMBER: usize = 32;
const MOST_SLOTS: usize = 1 << 16;

/// The duties of a member that do not report as rostered, or need not: each by its place in the roster, with its
/// report and the earliest that it could be.
#[derive(Clone, Copy, Default)]
pub(super) struct Reports {
    pub moved: [Option<(u16, Time, Time)>; 4],
    pub score: Score,
}

/// In each table, a new entry takes the place of an old one.
#[derive(Clone, Default)]
pub(super) struct Memory {
    /// By member: the first whom the rules cannot tell from them.
    twins: Arc<OnceLock<Vec<CrewId>>>,
    verdicts: RefCell<Vec<(u64, Score)>>,
    reports: Vec<(u64, Reports)>,
}

fn slot<T: Clone + Default>(slots: &mut Vec<(u64, T)>, members: usize, key: u64) -> &mut (u64, T) {
    let size = (members * SLOTS_PER_MEMBER).next_power_of_two().min(MOST_SLOTS);
    slots.resize(size, Default::default());
    &mut slots[key as usize & (size - 1)]
}

impl Memory {
    fn key(&self, operation: &Operation, member: CrewId, with_reports: bool) -> u64 {
        let twins = self.twins.get_or_init(|| twins(operation.situation));
        fingerprint(operation, member, twins[member], with_reports)
    }

    pub fn verdict(&self, operation: &Operation, member: CrewId, judge: impl FnOnce() -> Score) -> Score {
        if !operation.touches_member(member) {
            return judge();
        }
        let (key, mut slots) = (self.key(operation, member, true), self.verdicts.borrow_mut());
        let slot = slot(&mut slots, operation.situation.network.crew.len(), key);
        if slot.0 != key {
            *slot = (key, judge());
        }
        slot.1
    }

    /// What followed from the member's present legs before, or else the key to store it under.
    pub fn reports(&mut self, operation: &Operation, member: CrewId) -> Result<Reports, u64> {
        let key = self.key(operation, member, false);
        let slot = slot(&mut self.reports, operation.situation.network.crew.len(), key);
        if slot.0 == key { Ok(slot.1) } else { Err(key) }
    }

    pub fn store(&mut self, operation: &Operation, key: u64, reports: Reports) {
        *slot(&mut self.reports, operation.situation.network.crew.len(), key) = (key, reports);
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
fn fingerprint(operation: &Operation, member: CrewId, twin: CrewId, with_reports: bool) -> u64 {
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
        add(if with_reports { work.report.0 as u32 } else { 0 }, work.sectors.len() as u32);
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
