//! What a safety agent's model made of a remark or notice. It can only forbid, and the rules and the solver apply it.

use serde::{Deserialize, Serialize};
use text::keywords;

use super::Situation;
use crate::cause::Cause;
use crate::finding::Agent;
use crate::network::{AircraftId, AirportId, CrewId, LegId, Movements, Network};
use crate::time::{Span, Time};

keywords!(pub Restricted {
    Crew = "crew", Aircraft = "aircraft", Leg = "leg", Airport = "airport", Departures = "departures",
    Arrivals = "arrivals",
});

/// It goes by names, so it holds on a later version of the network too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Tightening {
    pub agent: Agent,
    pub kind: Restricted,
    /// A crew id, tail, leg or airport.
    pub subject: String,
    pub from: Time,
    pub until: Time,
    /// The record that the words stand on.
    pub source: String,
    pub quote: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Crew(CrewId),
    Aircraft(AircraftId),
    Leg(LegId),
    Airport(AirportId, Movements),
}

/// The tightenings of a case, found in its network.
#[derive(Clone, Default)]
pub struct Heeded(Vec<(Target, Tightening)>);

impl Tightening {
    /// One line for a duty manager.
    pub fn describe(&self, now: Time) -> String {
        let what = match self.kind {
            Restricted::Crew | Restricted::Aircraft => "flies nothing",
            Restricted::Leg => "does not leave",
            Restricted::Airport => "takes no movements",
            Restricted::Departures => "takes no departures",
            Restricted::Arrivals => "takes no arrivals",
        };
        let from = if self.from > now { format!(" from {}", self.from.brief(now)) } else { String::new() };
        format!("{} {what}{from} until {}: {}", self.subject, self.until.brief(now), self.words())
    }

    pub fn words(&self) -> String {
        let place = if self.source == self.subject { String::new() } else { format!(" ({})", self.source) };
        format!("“{}”{place}", self.quote)
    }

    pub fn span(&self) -> Span {
        Span::new(self.from, self.until)
    }

    fn target(&self, network: &Network) -> Option<Target> {
        let airport = |movements| Some(Target::Airport(network.find_airport(&self.subject)?, movements));
        match self.kind {
            Restricted::Crew => network.find_crew(&self.subject).ok().map(Target::Crew),
            Restricted::Aircraft => network.find_tail(&self.subject).ok().map(Target::Aircraft),
            Restricted::Leg => network.find_leg(&self.subject).ok().map(Target::Leg),
            Restricted::Airport => airport(Movements::Both),
            Restricted::Departures => airport(Movements::Departures),
            Restricted::Arrivals => airport(Movements::Arrivals),
        }
    }
}

impl Situation {
    /// Makes these binding. The baseline does not wait for them, so its findings show what they forbid, and plans
    /// made without them stay meaningful. One on a record that the network no longer has forbids nothing.
    pub fn heeding(mut self, all: &[Tightening]) -> Self {
        for tightening in all {
            let known = self.heeded.0.iter().any(|(_, known)| known == tightening);
            let Some(target) = tightening.target(&self.network).filter(|_| !known) else { continue };
            if let Target::Crew(member) = target {
                // The search for crew goes by the absences.
                self.news.absences[member].push((tightening.span(), Cause::Crew));
            }
            self.heeded.0.push((target, tightening.clone()));
        }
        self
    }
}

impl Heeded {
    pub fn all(&self) -> Vec<Tightening> {
        self.0.iter().map(|(_, tightening)| tightening.clone()).collect()
    }

    pub fn by(&self, agent: Agent) -> impl Iterator<Item = &Tightening> {
        self.0.iter().map(|(_, tightening)| tightening).filter(move |tightening| tightening.agent == agent)
    }

    pub fn each(&self) -> &[(Target, Tightening)] {
        &self.0
    }

    pub fn on(&self, wanted: Target) -> impl Iterator<Item = &Tightening> {
        self.0.iter().filter(move |(target, _)| *target == wanted).map(|(_, tightening)| tightening)
    }

    /// The one that an absence stands for, unless the event reported it.
    pub fn behind(&self, member: CrewId, absence: Span) -> Option<&Tightening> {
        self.on(Target::Crew(member)).find(|tightening| tightening.span() == absence)
    }

    /// When a leg that would leave at `departure` may go.
    pub fn release(&self, leg: LegId, departure: Time) -> Option<Time> {
        self.on(Target::Leg(leg)).filter(|it| it.span().contains(departure)).map(|it| it.until).max()
    }
}
