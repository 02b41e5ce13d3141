//! The movements at each airport, held against its rates. Waiting, the search and the checker all count with this.

use std::sync::Arc;

use super::rates::{Rate, Rates, lane};
use crate::network::{AirportId, Leg, LegKind, Movements};
use crate::plan::Flight;
use crate::time::{Span, Time};

#[derive(Clone, Copy)]
pub struct Movement {
    pub airport: AirportId,
    pub kind: Movements,
    pub time: Time,
    /// The schedule does not have it at this time.
    pub newcomer: bool,
}

impl Movement {
    /// A flight's departure and its arrival.
    #[inline]
    pub fn of(leg: &Leg, flight: Flight) -> [Self; 2] {
        flight.movements(leg).map(|(kind, airport, time)| {
            let scheduled = if kind == Movements::Arrivals { leg.arrival } else { leg.departure };
            Self { airport, kind, time, newcomer: time != scheduled || leg.kind != LegKind::Scheduled }
        })
    }
}

/// The movements that share one of a rate's windows.
pub struct Crowd {
    pub rate: Rate,
    pub from: Time,
    pub movements: usize,
    /// When enough of them have dropped out of the window to make room for one more.
    pub eases: Time,
}

#[derive(Clone)]
pub struct Traffic {
    rates: Arc<Rates>,
    /// By lane, in order of time, each with whether it is a newcomer.
    lanes: Vec<Vec<(Time, bool)>>,
}

impl Traffic {
    pub fn new(rates: &Arc<Rates>, movements: impl IntoIterator<Item = Movement>) -> Self {
        let mut lanes = vec![Vec::new(); rates.lanes()];
        movements.into_iter().for_each(|it| lanes[lane(it.airport, it.kind)].push((it.time, it.newcomer)));
        lanes.iter_mut().for_each(|lane| lane.sort_unstable());
        Self { rates: rates.clone(), lanes }
    }

    #[inline]
    pub fn add(&mut self, movement: Movement) {
        let (lane, entry) =
            (&mut self.lanes[lane(movement.airport, movement.kind)], (movement.time, movement.newcomer));
        lane.insert(lane.partition_point(|other| *other <= entry), entry);
    }

    #[inline]
    pub fn remove(&mut self, movement: Movement) {
        let lane = &mut self.lanes[lane(movement.airport, movement.kind)];
        if let Ok(place) = lane.binary_search(&(movement.time, movement.newcomer)) {
            lane.remove(place);
        }
    }

    /// A window around the movement that holds at least `enough`. A standing rate spares a window that the schedule
    /// itself fills, unless it is held `strictly`.
    fn crowd(&self, movement: Movement, rate: &Rate, enough: usize, strictly: bool) -> Option<Crowd> {
        let (lane, time) = (&self.lanes[lane(movement.airport, movement.kind)], movement.time);
        let near = Span::new(rate.span.from.max(time - (rate.window - 1)), rate.span.until.min(time + rate.window));
        let later = &lane[lane.partition_point(|(other, _)| *other < near.from)..];
        if enough > 0 && later.get(enough - 1).is_none_or(|(other, _)| *other >= near.until) {
            return None;
        }
        let around = &later[..later.partition_point(|(other, _)| *other < near.until)];
        let binds = strictly || movement.newcomer || rate.cause().is_some();
        let (earlier, mut end) = (around.partition_point(|(other, _)| *other < time), around.len());
        // The latest window first, since it puts the movement off furthest.
        (0..=earlier).rev().find_map(|first| {
            let from = if first == earlier { time } else { around[first].0 };
            while end > first && around[end - 1].0 - from >= rate.window {
                end -= 1;
            }
            let within = &around[first..end];
            (within.len() >= enough && (binds || within.iter().any(|(_, newcomer)| *newcomer))).then(|| {
                let oldest = within.get(within.len() - rate.most);
                let eases = oldest.map_or(rate.span.until, |(oldest, _)| rate.span.until.min(*oldest + rate.window));
                Crowd { rate: *rate, from, movements: within.len(), eases }
            })
        })
    }

    /// What leaves no room for a movement that is not yet counted, of the rates that are `heeded`.
    pub fn refusal(&self, movement: Movement, heeded: impl Fn(&Rate) -> bool) -> Option<Crowd> {
        let rates = self.rates.at(movement.airport, movement.kind, movement.time);
        rates.filter(|rate| heeded(rate)).find_map(|rate| self.crowd(movement, rate, rate.most, false))
    }

    /// The first time from the movement's own at which there is room for it.
    #[inline]
    pub fn first_room(&self, mut movement: Movement) -> Time {
        while let Some(crowd) = self.refusal(movement, |_| true) {
            (movement.time, movement.newcomer) = (crowd.eases, true);
        }
        movement.time
    }

    /// The window in which a movement that is counted breaks the rate.
    #[inline]
    pub fn excess(&self, movement: Movement, rate: &Rate, strictly: bool) -> Option<Crowd> {
        self.crowd(movement, rate, rate.most + 1, strictly)
    }
}
