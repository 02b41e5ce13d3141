//! A ground stop, as claims on the legs that it holds.

use model::cause::Cause;
use model::network::message_log::{Claim, Fact, Rank};
use model::network::{Airport, LegId, numbered};
use model::time::{DAY, Span, Time, Zone};
use text::problem::quoted;

use super::advisory::{Advisory, Order};
use super::fields::{Stamp, iata_code};
use super::filing::Filing;

/// Roughly the middle of each centre's airspace, and a radius in km that is sure to take in all its airports.
const CENTRES: [(&str, f64, f64, f64); 20] = [
    ("ZAB", 34.0, -107.0, 850.0),
    ("ZAU", 42.3, -88.5, 500.0),
    ("ZBW", 43.5, -72.0, 650.0),
    ("ZDC", 37.3, -77.5, 550.0),
    ("ZDV", 40.5, -105.0, 800.0),
    ("ZFW", 33.0, -97.5, 700.0),
    ("ZHU", 29.5, -94.0, 850.0),
    ("ZID", 39.0, -85.0, 500.0),
    ("ZJX", 31.0, -82.5, 650.0),
    ("ZKC", 38.3, -95.0, 800.0),
    ("ZLA", 35.0, -116.5, 600.0),
    ("ZLC", 43.5, -112.0, 950.0),
    ("ZMA", 26.3, -81.0, 450.0),
    ("ZME", 34.8, -90.0, 600.0),
    ("ZMP", 45.0, -94.0, 1050.0),
    ("ZNY", 40.9, -75.5, 350.0),
    ("ZOA", 38.3, -121.0, 500.0),
    ("ZOB", 41.5, -81.0, 500.0),
    ("ZSE", 45.0, -121.0, 650.0),
    ("ZTL", 34.0, -84.0, 550.0),
];

/// In doubt, it may.
fn may_include(facilities: &[String], origin: &Airport) -> bool {
    let includes = |facility: &String| match CENTRES.iter().find(|(name, ..)| name == facility) {
        Some(&(_, latitude, longitude, radius)) => {
            origin.distance_km(&Airport { latitude, longitude, ..origin.clone() }) <= radius
        }
        None if facility.starts_with("CZ") => origin.country == "CA",
        None if Airport::built_in(iata_code(facility)).is_some() && !facility.starts_with('Z') && facility != "ALL" => {
            iata_code(facility) == origin.code
        }
        None => ["US", "CA", "PR", "VI"].contains(&origin.country.as_str()),
    };
    facilities.is_empty() || facilities.iter().any(includes)
}

impl Filing<'_> {
    pub(super) fn file_advisory(&mut self, advisory: &Advisory, mut rank: Rank) -> Result<(), String> {
        let (title, now) = (quoted(&advisory.title), self.now);
        let utc = |stamp: Stamp| stamp.near(&Zone::UTC, now, now - DAY);
        let span = |(from, until): (Stamp, Stamp)| Span::new(utc(from), until.near(&Zone::UTC, utc(from), utc(from)));
        if let Some(sent) = advisory.sent {
            (rank.sent, rank.serial) = (Some(utc(sent)), advisory.serial);
        }
        let code = advisory.airport.as_deref().unwrap_or_default();
        let is_elsewhere =
            self.network.find_airport(code).is_none() && !code.starts_with('Z') && Airport::built_in(code).is_some();
        let (period, is_stop) = match advisory.order {
            Order::Stop(from, until) if !is_elsewhere => (span((from, until)), true),
            Order::Release(period) if !is_elsewhere => (period.map_or(Span::new(now, now), span), false),
            Order::Unread if !is_elsewhere => {
                return Err(format!(
                    "the advisory {title} gives no flight a time; report the delay or EDCT of each flight that it affects"
                ));
            }
            _ => {
                let why = if is_elsewhere { "is for an airport outside the network" } else { "holds no flight" };
                self.notes.push(format!("The advisory {title} {why}, and was passed over."));
                return Ok(());
            }
        };
        if self.network.find_airport(code).is_none() {
            return Err(format!(
                "{} is not an airport of the network; report the delay of each flight that the stop holds",
                quoted(code)
            ));
        } else if is_stop && !(1..=DAY).contains(&period.minutes()) {
            return Err("the ground stop does not end within a day after it starts; check its period".into());
        } else if is_stop && !self.network.covers(period) {
            let lack = self.network.lack_of_flights(period);
            return Err(format!(
                "the schedule does not cover the ground stop at {code}, as {lack}; load one that does"
            ));
        }
        let (mut claims, mut held) = (Vec::new(), 0);
        for (id, leg) in numbered(&self.network.legs).filter(|(_, leg)| self.network.code(leg.destination) == code) {
            let origin = &self.network.airports[leg.origin];
            let taxi = self.taxi(&origin.code)?.0;
            let Some((leaves, was_stopped)) = self.still_to_leave(id) else { continue };
            let is_caught = period.contains(leaves + taxi) && may_include(&advisory.facilities, origin);
            // One that it held before may have been moved to the old end, or now be let go sooner.
            if is_caught || was_stopped && (!is_stop || leaves + taxi >= period.from) {
                let at = (is_stop && may_include(&advisory.facilities, origin)).then_some(period.until - taxi);
                held += i32::from(at.is_some());
                let at = at.or_else(|| self.let_go(id, rank));
                claims.push((
                    id,
                    Claim::new(Fact::Stopped { at }, origin.code.clone(), rank, at.map(|_| Cause::Atc), false),
                ));
            }
        }
        self.claim(claims)?;
        self.notes.push(match is_stop {
            true => format!(
                "The ground stop for {code} holds {} until {}. Centres are known only roughly, so a flight from near one that it names is held too.",
                text::words::count(held, "flight"),
                period.until.brief(now)
            ),
            false => format!("The ground stop for {code} is cancelled."),
        });
        Ok(())
    }

    /// When the leg is to leave, and whether a ground stop has held it. `None` if it has left, or is long gone.
    fn still_to_leave(&self, id: LegId) -> Option<(Time, bool)> {
        let (leg, record) = (&self.network.legs[id], self.record(id));
        let heard = record.map(|record| record.read(&self.network, leg)).unwrap_or_default();
        let leaves = heard.expected.map_or(leg.departure, |expected| expected.max(leg.departure));
        let stops = |claim: &Claim| matches!(claim.fact, Fact::Stopped { at: Some(_) });
        let is_gone =
            heard.flown(leg, self.now).is_some() || heard.diversion.is_some() || leaves + leg.block() < self.now;
        (!is_gone).then(|| (leaves, record.is_some_and(|record| record.claims.iter().any(stops))))
    }
}
