//! The operation's time, which is the wall clock's except in a drill.

use jiff::Timestamp;
use model::event::Event;
use model::network::Network;
use model::time::Time;

use super::CaseService;
use crate::Error;
use crate::run::Received;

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
        let (first, last) = network.period();
        match self {
            Self::Sample(now) => Some(now).filter(|now| (first..=last).contains(now)),
            clock => clock.fixed(),
        }
    }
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

    /// For a change that belongs to no case. In a drill on another day's data, that day has not begun.
    pub async fn now(&self) -> Result<Time, Error> {
        let network = self.store.networks.get(&self.store.networks.loaded().await?.version).await?;
        let (wall, (first, last)) = (Time::from_timestamp(Timestamp::now()), network.period());
        Ok(self.clock.on(&network).unwrap_or(if wall > last { first } else { wall }))
    }

    pub(super) async fn clock_for(&self, event: &Event) -> Result<Option<Time>, Error> {
        if event.at.is_some() { Ok(self.clock.fixed()) } else { self.stopped_clock().await }
    }

    /// The time now for a case. It runs on from the event's own, so that a drill on another day's data works. On
    /// today's data it is never behind the wall clock.
    pub(super) fn time_since(&self, received: &Received, network: &Network) -> Time {
        if let Some(stopped) = self.clock.on(network) {
            return self.clock.fixed().map_or(received.now(), |_| stopped);
        }
        let (wall, (first, last)) = (Time::from_timestamp(Timestamp::now()), network.period());
        let since = received.now() + minutes_between(received.at, Timestamp::now());
        if (first..=last).contains(&wall) { since.max(wall) } else { since }
    }
}

pub(super) fn minutes_between(start: Timestamp, end: Timestamp) -> i32 {
    end.duration_since(start).as_mins().clamp(0, 1 << 20) as i32
}
