//! Troubles whose end nobody knows. The situations for their several ends share one network, so that a plan made for
//! one end can be judged and priced for another.

use std::sync::Arc;

use text::problem::Problems;

use super::Situation;
use super::baseline::{self, Pass};
use super::rates::Rates;
use crate::cause::Cause;
use crate::config::rules::Rules;
use crate::disruption::{Disrupted, Disruption};
use crate::ends::{SHORTEST, ends};
use crate::network::{LegId, Movements, Network};
use crate::time::{Span, Time};

const USUAL: usize = 1;

#[derive(Clone, Copy)]
pub struct OpenEnd {
    /// Among the disruptions.
    pub place: usize,
    /// From the soonest.
    pub ends: [Time; 3],
    /// When it is taken to become known which of them it is.
    pub update: Time,
    /// The one that the situation goes by.
    pub taken: Time,
    /// Plans are priced for each of its ends.
    pub is_weighed: bool,
}

impl OpenEnd {
    pub(super) fn all(network: &Network, rules: &Rules, now: Time, disruptions: &[Disruption]) -> Vec<Self> {
        let open = |(place, disruption): (usize, &Disruption)| {
            let from = disruption.period().filter(|_| disruption.has_no_end())?.from;
            // A member is away for as long whatever the report blames.
            let is_absence = matches!(disruption, Disruption::CrewOut(_)) && disruption.cause() == Cause::Other;
            let cause = if is_absence { Cause::Crew } else { disruption.cause() };
            let stated = rules.ends.get(&cause).or(rules.ends.get(&Cause::Other)).map(|it| it.map(|length| length.0));
            let lengths = network.outage_lengths.get(&cause).copied().or(stated).unwrap_or([SHORTEST; 3]);
            let next_update = disruption.next_update().filter(|update| *update > now);
            let ends = ends(lengths, from, next_update, now);
            Some(Self { place, ends, update: next_update.unwrap_or(ends[0]), taken: ends[2], is_weighed: false })
        };
        disruptions.iter().enumerate().filter_map(open).collect()
    }

    pub(super) fn with_each(all: &[Self], mut disruptions: Vec<Disruption>, end: fn(&Self) -> Time) -> Vec<Disruption> {
        for open in all {
            let disruption = &mut disruptions[open.place];
            if let Some(period) = disruption.period() {
                *disruption = disruption.clone().lasting(Span::new(period.from, end(open)));
            }
        }
        disruptions
    }
}

impl Situation {
    /// For a case whose own disruptions follow `earlier` others. It goes by the soonest end of those and of any that
    /// disturb its legs: a plan for a later end can be flown then too. What it could only borrow stays out longest.
    pub fn weighing(mut self, earlier: usize) -> Result<Self, Problems> {
        let is_weighed = |open: &OpenEnd| open.place >= earlier || self.disturbed().any(|leg| self.meets(open, leg));
        self.open_ends = self.open_ends.iter().map(|open| OpenEnd { is_weighed: is_weighed(open), ..*open }).collect();
        self.ending(0)
    }

    /// As the day will most likely go.
    pub fn likely(self) -> Result<Self, Problems> {
        let open_ends = self.open_ends.iter().map(|open| OpenEnd { taken: open.ends[USUAL], ..*open }).collect();
        self.taking(open_ends)
    }

    /// With the same one of its ends for each trouble that is weighed.
    pub fn ending(self, which: usize) -> Result<Self, Problems> {
        let taken = |open: &OpenEnd| if open.is_weighed { open.ends[which] } else { open.taken };
        let open_ends = self.open_ends.iter().map(|open| OpenEnd { taken: taken(open), ..*open }).collect();
        self.taking(open_ends)
    }

    /// With the ends that an earlier situation weighed, for the troubles that the two share.
    pub fn assuming(self, earlier: &Self) -> Result<Self, Problems> {
        let as_then = |open: &OpenEnd| {
            let same = |then: &&OpenEnd| earlier.disruptions[then.place] == self.disruptions[open.place];
            earlier.weighed().find(same).map_or(*open, |then| OpenEnd { place: open.place, ..*then })
        };
        let open_ends = self.open_ends.iter().map(as_then).collect();
        self.taking(open_ends)
    }

    /// The case's own come last.
    pub fn weighed(&self) -> impl DoubleEndedIterator<Item = &OpenEnd> {
        self.open_ends.iter().filter(|open| open.is_weighed)
    }

    /// Until then a plan must be the same for every end.
    pub fn next_update(&self) -> Option<Time> {
        self.weighed().map(|open| open.update).min()
    }

    /// With an end in place of none.
    pub fn as_taken(&self) -> Vec<Disruption> {
        OpenEnd::with_each(&self.open_ends, self.disruptions.clone(), |open| open.taken)
    }

    /// Whether the leg needs the aircraft, the member or the airport.
    pub fn meets(&self, open: &OpenEnd, id: LegId) -> bool {
        let (network, leg) = (&self.network, &self.network.legs[id]);
        match self.disruptions[open.place].subject() {
            Disrupted::Aircraft(tail) => network.aircraft[leg.tail].tail == tail,
            Disrupted::Member(member) => {
                self.index.rostered_on[id].iter().any(|duty| network.crew[network.duties[*duty].crew].id == member)
            }
            Disrupted::Airport(code) => [leg.origin, leg.destination].map(|at| network.code(at)).contains(&code),
            Disrupted::Leg(_) => false,
        }
    }

    fn taking(mut self, open_ends: Vec<OpenEnd>) -> Result<Self, Problems> {
        let mut has_changed = false;
        for (place, new) in open_ends.into_iter().enumerate() {
            let old = std::mem::replace(&mut self.open_ends[place], new).taken;
            if old != new.taken {
                self.move_end(new, old);
                has_changed = true;
            }
        }
        if has_changed {
            let floor = self.rules().operations.fewest_in_15_minutes.max(1);
            self.rates = Arc::new(Rates::new(&self.network, &self.news, self.now, &self.busiest, floor));
            self.waiting = baseline::wait(&self, Pass::Disruptions)?;
            self.waiting = baseline::wait(&self, Pass::Queues)?;
        }
        Ok(self)
    }

    fn move_end(&mut self, open: OpenEnd, old: Time) {
        let (network, disruption) = (self.network.clone(), self.disruptions[open.place].clone());
        let span = match disruption.subject() {
            Disrupted::Aircraft(tail) => network.find_tail(tail).ok().and_then(|tail| {
                self.news.outages[tail].iter_mut().map(|outage| &mut outage.span).find(|span| span.until == old)
            }),
            Disrupted::Member(member) => network.find_crew(member).ok().and_then(|member| {
                self.news.absences[member].iter_mut().map(|(span, _)| span).find(|span| span.until == old)
            }),
            Disrupted::Airport(code) => return self.move_reopening(open, code, old),
            Disrupted::Leg(_) => None,
        };
        span.into_iter().for_each(|span| span.until = open.taken);
    }

    /// Nothing is sent towards a closed airport on the chance that it will have opened.
    fn move_reopening(&mut self, open: OpenEnd, code: &str, old: Time) {
        let (network, from) = (self.network.clone(), self.disruptions[open.place].period().map(|period| period.from));
        let mut closed = None;
        for (limit, cause) in &mut self.news.limits {
            if network.code(limit.airport) == code && (Some(limit.span.from), limit.span.until) == (from, old) {
                limit.span.until = open.taken;
                if limit.movement == Movements::Arrivals && limit.per_hour == 0 {
                    closed = Some((limit.airport, Span::new(limit.span.from, open.ends[2]), *cause));
                }
            }
        }
        let Some((airport, span, cause)) = closed.filter(|_| open.is_weighed && old == open.ends[2]) else { return };
        let is_inbound = |id: &LegId| {
            let leg = &network.legs[*id];
            leg.destination == airport && leg.departure < open.update && span.contains(leg.arrival)
        };
        let inbound = self.index.sequence.iter().copied().filter(is_inbound).filter(|id| !self.has_left(*id));
        for id in Vec::from_iter(inbound.filter(|id| !network.legs[*id].kind.is_added())) {
            self.news.holds.entry(id).or_default().push((open.update, cause));
        }
    }
}
