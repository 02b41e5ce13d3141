//! The difference that newly filed messages make.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;
use std::sync::Arc;

use model::cause::Cause;
use model::disruption::{Delay, Disruption};
use model::network::message_log::LegStatus;
use model::network::{LegKind, Network};
use model::reported::{Reported, outstanding};
use model::situation::Situation;
use model::standing::{Standing, closures, standing};
use model::time::Time;
use text::problem::Problems;

use super::harm;
use super::minima::below_minima;

#[derive(Default)]
pub(super) struct Effect {
    pub disruptions: Vec<Disruption>,
    /// In words, as are the others.
    pub broken: Vec<String>,
    /// New gaps in rotations, which no plan would look for.
    pub gaps: Vec<String>,
    pub weather: Vec<String>,
    pub reaches: BTreeSet<String>,
}

impl Effect {
    pub fn of(old: &Arc<Network>, new: &Arc<Network>, reports: &[Reported], now: Time) -> Result<Self, Problems> {
        let eased = eased(old, new, reports);
        if eased.is_empty() && is_uneventful(old, new, now) {
            return Ok(Self::default());
        }
        let was = news(old, now);
        let changed = news(new, now).into_iter().filter(|(leg, is)| was.get(leg) != Some(is));
        let mut disruptions: Vec<Disruption> = changed.filter_map(|(_, is)| is).collect();
        let lasting = |network: &Network| [model::standing::left_behind(network, now), closures(network, now)].concat();
        let known = lasting(old);
        disruptions.extend(lasting(new).into_iter().filter(|it| !known.contains(it)));
        let situation = |network: &Arc<Network>, own: &[Disruption]| {
            let is_replaced = |other: &Disruption| {
                own.iter().any(|own| {
                    other == own
                        || own.leg().is_some() && other.leg() == own.leg() && discriminant(other) == discriminant(own)
                })
            };
            let others = outstanding(network, now, reports).into_iter().flatten().filter(|other| !is_replaced(other));
            let situation = Situation::new(network.clone(), now, &Vec::from_iter(others.chain(own.iter().cloned())));
            situation.map_err(|problems| problems.renamed_places("the messages and what was known"))
        };
        let (before, after) = (situation(old, &[])?, situation(new, &disruptions)?);
        let mut broken = harm::caused(&before, &after, &disruptions.iter().filter_map(Disruption::leg).collect());

        let (known, mut weather) = (below_minima(&before), Vec::new());
        for below in below_minima(&after) {
            if let Some(hold) = below.hold {
                disruptions.retain(|own| own.leg() != hold.leg());
                disruptions.push(hold);
            } else if known.iter().any(|known| known.leg == below.leg) {
                continue;
            }
            weather.push(format!("{}.", below.text));
            broken.push(below.text);
        }
        if !broken.is_empty() && disruptions.is_empty() {
            disruptions = first_delays(&before, &after);
        }
        let gaps = harm::gaps(&after).difference(&harm::gaps(&before)).cloned().collect();
        for delay in eased {
            broken.push(format!("{} could leave sooner than was decided", delay.leg));
            disruptions.retain(|own| own.leg() != Some(&delay.leg));
            disruptions.push(Disruption::Delay(delay));
        }
        let was: BTreeMap<String, _> =
            before.disturbed().map(|id| (before.name(id), before.waiting[id].flight.span())).collect();
        let moved = after.disturbed().filter(|id| was.get(&after.name(*id)) != Some(&after.waiting[*id].flight.span()));
        let reaches = moved.map(|id| after.network.aircraft[after.network.legs[id].tail].tail.clone()).collect();
        Ok(Self { disruptions, broken, gaps, weather, reaches })
    }
}

/// Each leg with new messages, as it reads before and after them.
fn renewed<'a>(old: &'a Network, new: &'a Network) -> impl Iterator<Item = (Standing<'a>, LegStatus)> {
    let legs = standing(new).into_iter().filter(|leg| old.heard.legs.get(leg.name) != Some(leg.record));
    legs.map(|leg| {
        let was = old.heard.legs.get(leg.name).map(|record| record.read(new, &new.legs[leg.id])).unwrap_or_default();
        (leg, was)
    })
}

/// The messages say only that legs are on time, as they were thought to be.
fn is_uneventful(old: &Network, new: &Network, now: Time) -> bool {
    let is_on_time = |(Standing { id, name, reading, .. }, was): (Standing, LegStatus)| {
        let leg = &new.legs[id];
        let flown =
            reading.flown(leg, now).is_none_or(|flown| flown.until <= leg.arrival && flown.minutes() <= leg.block());
        flown
            && [&reading, &was].iter().all(|status| status.disruption(name, leg, now).is_none())
            && !reading.cause.is_some_and(Cause::holds_aircraft)
    };
    (&old.legs, &old.heard.weather, &old.heard.notams) == (&new.legs, &new.heard.weather, &new.heard.notams)
        && renewed(old, new).all(is_on_time)
}

/// Estimates that would let a leg leave well before the time that a plan has given it for a reported delay.
fn eased(old: &Network, new: &Network, reports: &[Reported]) -> Vec<Delay> {
    let eased = |(Standing { id, name, reading, .. }, was): (Standing, LegStatus)| {
        let leg = &new.legs[id];
        let delays = reports
            .iter()
            .filter_map(|it| if let Disruption::Delay(delay) = &it.disruption { Some((it.at, delay)) } else { None });
        let (_, before) = delays.filter(|(_, delay)| delay.leg == name).max_by_key(|(at, _)| *at)?;
        // A slot that is cancelled leaves no estimate at all.
        let expected =
            reading.expected.or(was.expected.map(|_| leg.published())).filter(|_| reading.expected != was.expected)?;
        let minutes = (expected - leg.published()).max(1);
        let is_sooner = leg.published() + minutes + harm::KNOCK_ON <= leg.departure && minutes < before.minutes;
        (is_sooner && reading.left.is_none() && !reading.has_landed && !reading.cancelled)
            .then(|| Delay { minutes, ..before.clone() })
    };
    if reports.is_empty() { Vec::new() } else { renewed(old, new).filter_map(eased).collect() }
}

/// By the leg's name.
fn news(network: &Network, now: Time) -> BTreeMap<&str, Option<Disruption>> {
    let legs = standing(network).into_iter();
    legs.map(|leg| (leg.name, leg.reading.disruption(leg.name, &network.legs[leg.id], now))).collect()
}

/// After a change of aircraft no message names a delay, although a turn may now be too short.
fn first_delays(before: &Situation, after: &Situation) -> Vec<Disruption> {
    let was: BTreeMap<String, Time> =
        before.index.sequence.iter().map(|id| (before.name(*id), before.waiting[*id].flight.departure)).collect();
    let first = after.index.rotations.iter().filter_map(|rotation| {
        rotation.iter().find_map(|&id| {
            let (leg, flight, name) = (&after.network.legs[id], after.waiting[id].flight, after.name(id));
            let is_later = flight.departure > was.get(&name).map_or(leg.departure, |was| leg.departure.max(*was));
            let delay = Disruption::Delay(Delay {
                leg: name,
                minutes: flight.departure - leg.published(),
                cause: Cause::Other,
                doors_closed: None,
            });
            (is_later && leg.kind == LegKind::Scheduled && delay.fault().is_none()).then_some(delay)
        })
    });
    first.collect()
}
