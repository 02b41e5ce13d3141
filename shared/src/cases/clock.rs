//! The operation's time, which is the wall clock's except in a drill.

use jiff::Timestamp;
use model::event::Event;
use model::network::Network;
use model::time::{DAY, Time};

use super::CaseService;
use crate::Error;
use crate::run::Received;
use crate::store::Live;

#[derive(Clone, Copy)]
pub enum Clock {
    Wall,
    /// Stands still, and beats an event's own time.
    Fixed(Time),
    /// The sample airline's. It stands still, and yields to an event's own time and to another day's network.
    Sample(Time),
}

impl Clock {
    pub(super) fn fixed(self) -> Option<Time> {
        if let Self::Fixed(now) = self { Some(now) } else { None }
    }

    fn on(self, network: &Network) -> Option<Time> {
        match self {
            Self::Sample(now) => Some(now).filter(|now| holds(network, *now)),
            clock => clock.fixed(),
        }
    }

    pub(super) fn for_event(self, event: &Event, network: &Network) -> Option<Time> {
        if event.at.is_some() { self.fixed() } else { self.on(network) }
    }

    /// For what belongs to no case. A drill on another day's data goes by its last event, or has not begun.
    pub(super) fn now(self, network: &Network, live: &Live) -> Time {
        let (wall, (first, last)) = (Time::from_timestamp(Timestamp::now()), network.period());
        let told = live.now.filter(|told| !holds(network, wall) && (first - DAY..=last + DAY).contains(told));
        self.on(network).or(told).unwrap_or(if wall > last { first } else { wall })
    }

    /// A case's own time, unless a drill's events have since moved on.
    pub(super) fn at_least(self, own: Time, network: &Network, live: &Live) -> Time {
        live.now.filter(|told| self.fixed().is_none() && holds(network, *told)).map_or(own, |told| told.max(own))
    }
}

fn holds(network: &Network, time: Time) -> bool {
    network.first_departure() <= time && network.legs.iter().rev().any(|leg| time <= leg.arrival)
}

impl CaseService {
    /// The operation's time, if it stands still.
    pub async fn stopped_clock(&self) -> Result<Option<Time>, Error> {
        match self.clock {
            Clock::Sample(_) => {
                Ok(self.clock.on(&*self.store.networks.get(&self.store.networks.loaded().await?.version).await?))
            }
            clock => Ok(clock.fixed()),
        }
    }

    pub async fn now(&self) -> Result<Time, Error> {
        let live = self.store.networks.loaded().await?;
        Ok(self.clock.now(&*self.store.networks.get(&live.version).await?, &live))
    }

    /// The time now for a case. It runs on from the event's own, so that a drill on another day's data works. On
    /// today's data it is never behind the wall clock.
    pub(super) fn time_since(&self, received: &Received, network: &Network) -> Time {
        if let Some(stopped) = self.clock.on(network) {
            return self.clock.fixed().map_or(received.now(), |_| stopped);
        }
        let wall = Time::from_timestamp(Timestamp::now());
        let since = received.now() + minutes_between(received.at, Timestamp::now());
        if holds(network, wall) { since.max(wall) } else { since }
    }
}

pub(super) fn minutes_between(start: Timestamp, end: Timestamp) -> i32 {
    end.duration_since(start).as_mins().clamp(0, 1 << 20) as i32
}
