//! From messages to the network that they leave, and to a case if anything breaks.

use std::collections::BTreeSet;
use std::sync::Arc;

use formats::messages::filing::Filing;
use formats::messages::matching::Flights;
use formats::messages::parse;
use jiff::{SignedDuration, Timestamp};
use model::config::Config;
use model::disruption::Disruption;
use model::network::Network;
use model::network::message_log::{Delivery, Receipt};
use model::reported::{Reported, outstanding};
use model::standing::{Standing, standing};
use model::time::{Length, Time};
use text::problem::Problems;
use text::words::list;

use super::effect::Effect;
use crate::arbitration::{Decision, Status};

const MOST_NAMED: usize = 3;

/// What a text of messages does.
pub struct Update {
    /// `None` if the messages leave it as it was.
    pub network: Option<Arc<Network>>,
    /// What the messages changed, as a case would be told of it.
    pub disruptions: Vec<Disruption>,
    /// What was recorded and what was passed over, in words.
    pub notes: Vec<String>,
    /// The result, where there is nothing for a case to solve.
    pub answer: Option<Decision>,
    /// The aircraft that now have a leg at another time.
    pub(super) reaches: BTreeSet<String>,
    pub(super) has_refusal: bool,
}

/// As [`receive_from`], for a text that belongs to no case and arrives after all that the network holds.
pub fn receive(network: &Arc<Network>, reports: &[Reported], text: &str, now: Time) -> Update {
    receive_from(network, reports, text, now, &next_delivery(network))
}

fn next_delivery(network: &Network) -> Delivery {
    let last = network.heard.legs.values().filter_map(|record| Some(record.last_receipt()?.at)).max();
    let at = last.and_then(|last| last.checked_add(SignedDuration::from_micros(1)).ok());
    Delivery { case: String::new(), at: at.unwrap_or(Timestamp::UNIX_EPOCH) }
}

/// Applies messages to a network on which `reports` already stand. If the text cannot be read, or contradicts what is
/// known, nothing changes and the answer is a question.
pub fn receive_from(
    network: &Arc<Network>,
    reports: &[Reported],
    text: &str,
    now: Time,
    delivery: &Delivery,
) -> Update {
    attempt(network, reports, text, now, delivery).unwrap_or_else(|problems| Update {
        network: None,
        disruptions: Vec::new(),
        notes: Vec::new(),
        reaches: BTreeSet::new(),
        has_refusal: true,
        answer: Some(Decision::asking(format!("Nothing was recorded. What was meant?\n{problems}"))),
    })
}

struct Filed {
    network: Network,
    named: Vec<String>,
    notes: Vec<String>,
    refused: Problems,
}

fn file(old: &Network, reports: &[Reported], text: &str, now: Time, delivery: &Delivery) -> Result<Filed, Problems> {
    let messages = parse(text)?;
    let config = Config::new(&old.airline.currency, old.own_rules.as_deref(), old.own_prices.as_deref())?;
    let left = reports.iter().zip(outstanding(old, now, reports));
    let mut desk = Filing {
        network: old.clone(),
        flights: Flights::new(old),
        rules: config.rules.on(now.utc_date()),
        now,
        reported: left.filter_map(|(report, left)| Some((report.disruption.leg()?.to_owned(), left?))).collect(),
        receipt: Receipt::default(),
        may_be_repeat: false,
        named: Vec::new(),
        notes: Vec::new(),
    };
    let refused = desk.file_all(&messages, delivery);
    Ok(Filed { network: desk.network, named: desk.named, notes: desk.notes, refused })
}

fn attempt(
    old: &Arc<Network>,
    reports: &[Reported],
    text: &str,
    now: Time,
    delivery: &Delivery,
) -> Result<Update, Problems> {
    let Filed { network, named, notes, refused } = file(old, reports, text, now, delivery)?;
    let (new, named) = (Arc::new(network), BTreeSet::from_iter(named));
    let legs = standing(&new).into_iter().filter(|leg| named.contains(leg.name));
    let mut notes: Vec<String> = legs.map(|leg| describe(&new, &leg, now)).chain(notes).collect();

    let (has_changed, mut effect) = (new.heard != old.heard, Effect::default());
    if new.heard.adds_to(&old.heard) {
        effect = Effect::of(old, &new, reports, now)?;
    } else if !named.is_empty() {
        notes.push("None of this is new.".into());
    }
    let Effect { disruptions, broken, gaps, weather, reaches } = effect;
    notes.extend(weather);
    let closed = |status, reason| Decision {
        now: Some(now),
        disruptions: disruptions.clone(),
        ..Decision::without_plans(status, Some(reason))
    };
    let answer = match () {
        () if !gaps.is_empty() => Some(closed(
            Status::Escalated,
            format!("{}. Send the change of aircraft that mends it.", list(gaps, MOST_NAMED)),
        )),
        () if !broken.is_empty() && disruptions.is_empty() => Some(closed(
            Status::Escalated,
            format!("No flight is late, but this now breaks: {}.", list(broken, MOST_NAMED)),
        )),
        () if !broken.is_empty() => None,
        () if !refused.is_empty() => {
            Some(Decision::asking(format!("This does not fit the schedule. What was meant?\n{refused}")))
        }
        () => Some(closed(Status::NoAction, "Nothing breaks, so there is nothing to decide.".into())),
    };
    if answer.as_ref().is_none_or(|answer| answer.question.is_none()) {
        notes.splice(0..0, refused.to_string().lines().map(|line| format!("Not recorded, {line}.")));
    }
    let answer = answer.map(|answer| Decision { recorded: notes.clone(), ..answer });
    Ok(Update {
        network: has_changed.then_some(new),
        disruptions,
        notes,
        answer,
        reaches,
        has_refusal: !refused.is_empty(),
    })
}

/// What now stands of a leg, whichever message said it.
fn describe(network: &Network, Standing { id, name, record, reading }: &Standing, now: Time) -> String {
    let (leg, at) = (&network.legs[*id], |time: Time| time.brief(now));
    let against = |time: Time, planned: Time| match time - planned {
        0 => format!("{}, on time", at(time)),
        ..0 => format!("{}, {} early", at(time), Length(planned - time)),
        late => format!("{}, {} late", at(time), Length(late)),
    };
    let (due, tail) = (leg.arrival - leg.retimed, &network.aircraft[leg.tail].tail);
    let arrives = if reading.has_landed { "arrived" } else { "is due" };
    let parts = [
        record.first_tail.is_none().then(|| format!("is added, to {}", network.code(leg.destination))),
        (record.first_tail.as_ref() != Some(tail)).then(|| format!("is flown by {tail}")),
        reading.cancelled.then(|| "is cancelled".to_owned()),
        match (reading.left, reading.expected.filter(|_| !reading.cancelled && !reading.has_landed)) {
            (Some(left), _) => Some(format!("left at {}", against(left, leg.published()))),
            (None, expected) => expected.map(|expected| format!("leaves at {}", against(expected, leg.published()))),
        },
        match &reading.diversion {
            Some((airport, arrival)) => Some(format!("diverts to {airport}, on blocks at {}", at(*arrival))),
            None => reading.arrival.map(|arrival| format!("{arrives} at {}", against(arrival, due))),
        },
    ];
    let repairs = record.repairs().filter(|(broken, _)| broken != tail);
    let repairs = repairs.map(|(broken, until)| format!("{broken} is under repair until {}", at(until)));
    let parts: Vec<String> = parts.into_iter().flatten().chain(repairs).collect();
    format!("{name} {}.", if parts.is_empty() { "flies as planned".to_owned() } else { parts.join("; ") })
}
