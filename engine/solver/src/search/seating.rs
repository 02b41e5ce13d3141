//! Who sits where, and what becomes of them when flights change.

use std::cmp::Reverse;
use std::sync::Arc;

use model::network::{AirportId, LegId};
use model::time::Time;

use super::Objective;
use super::anneal::{Search, Undo};
use super::board::Seats;

const NONE: u32 = u32::MAX;

/// The legs still to be flown, each with its cabin. Empty for passengers who do not get there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Route {
    legs: [LegId; Self::LONGEST],
    cabins: [u8; Self::LONGEST],
    length: u8,
}

impl Route {
    pub const LONGEST: usize = 6;
    pub const NONE: Self = Self { legs: [LegId(0); Self::LONGEST], cabins: [0; Self::LONGEST], length: 0 };

    /// Must be shorter than [`Self::LONGEST`].
    #[inline]
    pub fn then(mut self, leg: LegId, cabin: u8) -> Self {
        (self.legs[self.length as usize], self.cabins[self.length as usize]) = (leg, cabin);
        self.length += 1;
        self
    }

    #[inline]
    pub fn legs(&self) -> &[LegId] {
        &self.legs[..self.length as usize]
    }

    pub fn seats(&self) -> impl Iterator<Item = (LegId, usize)> {
        self.legs().iter().copied().zip(self.cabins.map(usize::from))
    }
}

/// People with the same ticket. Each of its units, of `size` passengers, stays together.
#[derive(Clone, Copy)]
pub struct Party {
    /// Where they are, which is not where they began if they have flown `after`.
    pub origin: AirportId,
    pub destination: AirportId,
    pub after: Option<LegId>,
    /// The earliest departure of a first leg other than the booked one.
    pub ready: Time,
    pub units: i32,
    pub size: i32,
    pub cabin: u8,
    pub booked: Route,
}

impl Party {
    /// A ticket may have some legs in a lower cabin than its own.
    #[inline]
    pub(super) fn cabin_on(&self, leg: LegId) -> u8 {
        let booked = || self.booked.seats().find(|(booked, _)| *booked == leg).map(|(_, cabin)| cabin as u8);
        if self.cabin == 0 { 0 } else { booked().unwrap_or(self.cabin) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Group {
    pub party: u32,
    pub units: i32,
    pub route: Route,
    /// For each unit.
    pub cost: i64,
}

#[derive(Clone)]
pub(super) struct Seating {
    pub parties: Arc<Vec<Party>>,
    /// A party's first group has the party's number. A group with no units is free for that party to use again.
    pub groups: Vec<Group>,
    siblings: Vec<u32>,
    pub free: Vec<Seats>,
    /// What it has lately cost to free a seat in a full cabin.
    pub tolls: Vec<[i64; 3]>,
    pub aboard: Vec<Vec<u32>>,
    pub booked_on: Arc<Vec<Vec<u32>>>,
    /// The move in which each group was last looked at.
    pub seen: Vec<u32>,
    pub cost: i64,
}

impl Seating {
    pub fn new(parties: Vec<Party>, seats: &[Seats]) -> Self {
        let mut booked_on = vec![Vec::new(); seats.len()];
        for (number, party) in parties.iter().enumerate() {
            party.booked.legs().iter().for_each(|leg| booked_on[*leg].push(number as u32));
        }
        Self {
            groups: (0..parties.len() as u32)
                .map(|party| Group { party, units: 0, route: Route::NONE, cost: 0 })
                .collect(),
            siblings: vec![NONE; parties.len()],
            seen: vec![0; parties.len()],
            free: seats.to_vec(),
            tolls: vec![[0; 3]; seats.len()],
            aboard: vec![Vec::new(); seats.len()],
            booked_on: booked_on.into(),
            parties: parties.into(),
            cost: 0,
        }
    }

    #[inline]
    pub fn count_legs(&mut self, legs: usize) {
        self.free.resize(legs, [0; 3]);
        self.tolls.resize(legs, [0; 3]);
        self.aboard.resize_with(legs, Vec::new);
    }

    #[inline]
    pub fn party(&self, group: u32) -> &Party {
        &self.parties[self.groups[group as usize].party as usize]
    }

    pub fn groups_of(&self, party: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(party), |group| Some(self.siblings[*group as usize]).filter(|next| *next != NONE))
    }

    /// Gives the group as it was.
    pub fn put(&mut self, id: u32, group: Group) -> Group {
        let (before, size) =
            (std::mem::replace(&mut self.groups[id as usize], group), self.parties[group.party as usize].size);
        self.cost += i64::from(group.units) * group.cost - i64::from(before.units) * before.cost;
        let stays = before.units > 0 && group.units > 0 && before.route == group.route;
        if stays && before.units == group.units {
            return before;
        }
        for (leg, cabin) in before.route.seats().filter(|_| before.units > 0) {
            self.free[leg][cabin] += before.units * size;
            if let Some(place) = self.aboard[leg].iter().rposition(|other| *other == id).filter(|_| !stays) {
                self.aboard[leg].swap_remove(place);
            }
        }
        for (leg, cabin) in group.route.seats().filter(|_| group.units > 0) {
            self.free[leg][cabin] -= group.units * size;
            self.aboard[leg].extend((!stays).then_some(id));
        }
        before
    }

    /// The party's group on this route, or else an empty one.
    #[inline]
    fn group_for(&mut self, party: u32, route: &Route) -> u32 {
        let group = |id: &u32| &self.groups[*id as usize];
        let same = self.groups_of(party).find(|id| group(id).units > 0 && group(id).route == *route);
        same.or_else(|| self.groups_of(party).find(|id| group(id).units == 0)).unwrap_or_else(|| {
            let id = self.groups.len() as u32;
            self.groups.push(Group { party, units: 0, route: Route::NONE, cost: 0 });
            let next = std::mem::replace(&mut self.siblings[party as usize], id);
            self.siblings.push(next);
            self.seen.push(0);
            id
        })
    }

    /// How many units of this size the route has room for.
    #[inline]
    pub fn room(&self, route: &Route, size: i32) -> i32 {
        route.seats().map(|(leg, cabin)| self.free[leg][cabin] / size).min().unwrap_or(i32::MAX)
    }
}

/// Units of a party that are off their flights and not yet on others, with what stranding each would cost.
#[derive(Clone, Copy)]
pub(super) struct Displaced {
    pub party: u32,
    pub units: i32,
    pub stranded: i64,
}

impl<T: Objective> Search<T> {
    pub(super) fn set(&mut self, id: u32, group: Group) {
        let before = self.seating.put(id, group);
        self.trail.push(Undo::Group(id, before));
    }

    pub(super) fn seat(&mut self, party: u32, units: i32, route: Route, cost: i64) {
        let id = self.seating.group_for(party, &route);
        self.seating.seen[id as usize] = self.moves_made;
        self.set(id, Group { party, units: self.seating.groups[id as usize].units + units, route, cost });
    }

    pub(super) fn unseat(&mut self, id: u32, units: i32) {
        let group = self.seating.groups[id as usize];
        self.set(id, Group { units: group.units - units, ..group });
    }

    pub(super) fn stranding(&self, party: u32) -> i64 {
        self.objective.trip_cost(&self.board, party as usize, &Route::NONE).unwrap_or(0)
    }

    pub(super) fn displace(&mut self, id: u32, units: i32) -> Displaced {
        let party = self.seating.groups[id as usize].party;
        self.unseat(id, units);
        Displaced { party, units, stranded: self.stranding(party) }
    }

    /// Seats everyone as booked where that still works, and the rest as well as it can, dearest first.
    pub(super) fn seat_everyone(&mut self) {
        let mut displaced = Vec::new();
        for (number, party) in (0..).zip(self.seating.parties.clone().iter()) {
            let cost = self.price(number, &party.booked);
            let units = cost.map_or(0, |_| party.units.min(self.seating.room(&party.booked, party.size)).max(0));
            self.seating.put(number, Group { party: number, units, route: party.booked, cost: cost.unwrap_or(0) });
            if units < party.units {
                displaced.push(Displaced {
                    party: number,
                    units: party.units - units,
                    stranded: self.stranding(number),
                });
            }
        }
        self.reseat(displaced, i64::MAX, true);
    }

    /// False if the passengers' cost passes `limit`, or is on its way to.
    pub(super) fn reseat(&mut self, mut displaced: Vec<Displaced>, limit: i64, deep: bool) -> bool {
        displaced.sort_unstable_by_key(|one| {
            (Reverse(one.stranded / i64::from(self.seating.parties[one.party as usize].size)), one.party, one.units)
        });
        let worst = |one: &Displaced| one.stranded * i64::from(one.units);
        let (start, all, mut done) = (self.seating.cost, displaced.iter().map(worst).sum::<i64>() as f64, 0.0);
        for (number, one) in displaced.into_iter().enumerate() {
            self.reroute(one, deep);
            done += worst(&one) as f64;
            // The first to be seated get the best seats, so the rest are unlikely to cost less than half as much.
            let rest =
                if number >= 2 { 0.5 * (self.seating.cost - start) as f64 / done.max(1.0) * (all - done) } else { 0.0 };
            if self.seating.cost.saturating_add(rest as i64) > limit {
                return false;
            }
        }
        true
    }

    /// Takes passengers out of a cabin until it has `wanted` free seats, starting near those with least to lose.
    pub(super) fn make_room(&mut self, leg: LegId, cabin: usize, wanted: i32, displaced: &mut Vec<Displaced>) {
        if self.seating.free[leg][cabin] >= wanted {
            return;
        }
        let in_cabin = |id: &u32| self.seating.groups[*id as usize].route.seats().any(|seat| seat == (leg, cabin));
        let loss = |id: u32| {
            let (group, party) = (&self.seating.groups[id as usize], self.seating.party(id));
            (self.stranding(group.party) - group.cost) / i64::from(party.size)
        };
        let mut order: Vec<(i64, u32)> =
            self.seating.aboard[leg].iter().copied().filter(in_cabin).map(|id| (loss(id), id)).collect();
        order.sort_unstable();
        if wanted > 0 && !order.is_empty() {
            let first = self.rng.usize(..order.len()).min(self.rng.usize(..order.len()));
            order.rotate_left(first);
        }
        for (_, id) in order {
            let (short, size) = (wanted - self.seating.free[leg][cabin], self.seating.party(id).size);
            if short > 0 {
                displaced
                    .push(self.displace(id, self.seating.groups[id as usize].units.min((short + size - 1) / size)));
            }
        }
    }

    /// When the last of the passengers now on a leg can be on board.
    pub(super) fn boarded(&self, leg: LegId) -> Time {
        let each = self.seating.aboard[leg].iter().map(|id| {
            let group = &self.seating.groups[*id as usize];
            let before = group.route.legs().iter().copied().take_while(|other| *other != leg).last();
            self.ready_for(group.party, before.filter(|before| !self.board.flights[*before].cancelled), leg)
        });
        each.max().unwrap_or_default()
    }
}
