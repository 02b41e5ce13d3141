//! What has changed the running plan, and when: reports, approved plans and messages.

use jiff::Timestamp;
use model::cause::Cause;
use model::disruption::Disruption;
use model::network::message_log::{Claim, Fact};
use model::network::{Leg, LegKind, Network};
use model::reported::Reported;
use model::time::Time;
use recovery::arbitration::{Decision, PlanView};
use text::words::{count, list};

use super::views::Views;
use super::{Row, row};

/// An approval, as far as it changed legs.
#[derive(Clone)]
pub struct Decided {
    /// By the operation's clock.
    pub at: Time,
    pub case_id: String,
    /// It has since been taken back.
    pub is_undone: bool,
    /// What the case was about.
    pub(super) trouble: String,
    /// It was taken outside, and only recorded.
    pub(super) is_outside: bool,
    legs: Vec<LegChange>,
    /// Where this is a taking back, the legs that went back.
    taken_back: Option<Vec<String>>,
}

#[derive(Clone)]
pub(super) struct LegChange {
    leg: String,
    tail: String,
    pub former_tail: Option<String>,
    /// Where it moved, with the time that it had.
    departure: Option<(Time, Time)>,
    is_cancelled: bool,
    is_added: bool,
    joining: Vec<String>,
    leaving: Vec<String>,
    cause: Option<Cause>,
}

impl LegChange {
    fn all(plan: &PlanView) -> impl Iterator<Item = Self> {
        plan.legs.iter().zip(plan.particulars.iter().flat_map(|more| &more.legs)).map(|(leg, was)| {
            let is_added = was.reinstated || leg.kind.parse().is_ok_and(LegKind::is_added);
            let stays = !leg.cancelled && !is_added;
            Self {
                leg: leg.leg.clone(),
                tail: leg.tail.clone(),
                former_tail: (stays && leg.tail != was.tail).then(|| was.tail.clone()),
                departure: (stays && leg.departure != was.departure).then_some((leg.departure, was.departure)),
                is_cancelled: leg.cancelled,
                is_added,
                joining: was.joining.iter().filter(|_| stays).cloned().collect(),
                leaving: was.leaving.clone(),
                cause: was.cause,
            }
        })
    }

    /// Each kind of change, with what the plan did.
    fn parts(&self, now: Time) -> Vec<(&'static str, String)> {
        let crew = || match &self.leaving[..] {
            [] => format!("put {} on it", list(&self.joining, 6)),
            leaving => format!("put {} on it in place of {}", list(&self.joining, 6), list(leaving, 6)),
        };
        let parts = [
            self.is_cancelled.then(|| ("cancellation", "cancelled it".to_owned())),
            self.is_added.then(|| ("added", format!("added it, on {}", self.tail))),
            self.former_tail.as_ref().map(|former| ("swap", format!("gave it {} in place of {former}", self.tail))),
            self.departure
                .map(|(new, old)| ("delay", format!("moved it from {} to {}", old.brief(now), new.brief(now)))),
            (!self.joining.is_empty()).then(|| ("crew_change", crew())),
        ];
        parts.into_iter().flatten().collect()
    }

    pub fn in_words(&self, now: Time) -> String {
        list(self.parts(now).into_iter().map(|(_, words)| words), 5)
    }
}

impl Decided {
    /// `actions` are the ids of the only ones that were approved.
    pub fn approval(case_id: &str, at: Time, decision: &Decision, plan: &PlanView, actions: Option<&[usize]>) -> Self {
        let is_approved = |change: &LegChange| {
            actions
                .is_none_or(|ids| plan.actions.iter().any(|it| ids.contains(&it.id) && it.legs.contains(&change.leg)))
        };
        let legs = LegChange::all(plan).filter(|change| is_approved(change) && !change.parts(at).is_empty());
        let trouble = list(decision.disruptions.iter().map(|it| it.describe(at)), 3);
        Self { trouble, legs: legs.collect(), ..Self::blank(case_id, at) }
    }

    pub fn outside(case_id: &str, at: Time, trouble: &str, plan: &PlanView) -> Self {
        let legs = LegChange::all(plan).filter(|change| !change.parts(at).is_empty()).collect();
        Self { trouble: trouble.to_owned(), is_outside: true, legs, ..Self::blank(case_id, at) }
    }

    pub fn undoing(case_id: &str, at: Time, legs: Vec<String>) -> Self {
        Self { taken_back: Some(legs), ..Self::blank(case_id, at) }
    }

    fn blank(case_id: &str, at: Time) -> Self {
        let (is_undone, trouble, is_outside, legs, taken_back) = Default::default();
        Self { at, case_id: case_id.to_owned(), is_undone, trouble, is_outside, legs, taken_back }
    }

    pub(super) fn change_of(&self, leg: &str) -> Option<&LegChange> {
        self.legs.iter().find(|change| change.leg == leg)
    }
}

/// The aircraft that a leg had before a message gave it `tail`.
pub(super) fn swapped_by_message<'a>(network: &'a Network, leg: &str, tail: &str) -> Option<&'a str> {
    let record = network.heard.legs.get(leg)?;
    let is_told = record.claims.iter().any(|it| matches!(&it.fact, Fact::FlownBy { tail: own, .. } if own == tail));
    record.replaced_tail.as_deref().or(record.first_tail.as_deref()).filter(|former| is_told && *former != tail)
}

#[derive(Default)]
struct Change<'a> {
    kind: &'a str,
    leg: Option<&'a str>,
    tails: Vec<&'a str>,
    crew: Vec<&'a str>,
    airport: Option<&'a str>,
    cause: Option<Cause>,
    case_id: Option<&'a str>,
    text: String,
}

impl Views {
    pub(super) fn leg_named(&self, name: &str) -> Option<&Leg> {
        let network = &self.situation.network;
        let flying = network.find_leg(name).ok().map(|id| &network.legs[id]);
        flying.or_else(|| network.cancelled.iter().find(|leg| network.name_of(leg) == name))
    }

    fn change(&self, at: Time, source: &str, mut change: Change) -> Row {
        let (network, leg) = (&self.situation.network, change.leg.and_then(|name| self.leg_named(name)));
        let own = leg.filter(|_| change.tails.is_empty()).map(|leg| network.aircraft[leg.tail].tail.as_str());
        let tails = Vec::from_iter(std::mem::take(&mut change.tails).into_iter().chain(own)).join(" ");
        let (origin, destination) = leg.map(|leg| (network.code(leg.origin), network.code(leg.destination))).unzip();
        [
            row![at.min(self.situation.now), source, change.kind, change.leg, leg.map(|leg| &leg.flight)],
            row![origin, destination, tails, change.crew.join(" "), change.airport],
            row![change.cause, change.case_id, change.text],
        ]
        .concat()
    }

    fn reported(&self, Reported { disruption, at, .. }: &Reported) -> Row {
        let it = serde_json::json!(disruption);
        // After a swap the schedule no longer has the broken aircraft on the leg.
        let swap = disruption.leg().and_then(|leg| self.decided.iter().find_map(|it| it.change_of(leg)));
        let former =
            swap.filter(|_| matches!(disruption, Disruption::Delay(_))).and_then(|it| it.former_tail.as_deref());
        let change = Change {
            kind: it["kind"].as_str().unwrap_or_default(),
            leg: disruption.leg(),
            tails: it["tail"].as_str().or(former).into_iter().collect(),
            crew: it["crew_id"].as_str().into_iter().collect(),
            airport: it["airport"].as_str(),
            cause: Some(disruption.cause()),
            case_id: None,
            text: disruption.describe(*at),
        };
        self.change(*at, "report", change)
    }

    fn approved(
        &self,
        Decided { at, case_id, is_undone, trouble, is_outside, legs, taken_back }: &Decided,
    ) -> Vec<Row> {
        let flight_of = |leg: &str| leg.split('/').next().unwrap_or_default().to_owned();
        if let Some(legs) = taken_back {
            let undo = |leg, text| {
                self.change(
                    *at,
                    "decision",
                    Change { kind: "undo", leg, case_id: Some(case_id), text, ..Change::default() },
                )
            };
            let of_leg = |leg: &String| format!("{}: a decision on it was taken back", flight_of(leg));
            return match legs.is_empty() {
                true => vec![undo(None, "An approved plan was taken back".to_owned())],
                false => legs.iter().map(|leg| undo(Some(leg), of_leg(leg))).collect(),
            };
        }
        let who = if *is_outside { "a decision taken outside" } else { "an approved plan" };
        let since = if *is_undone { " (since undone)" } else { "" };
        let mut rows = Vec::new();
        for it in legs {
            let flight = flight_of(&it.leg);
            for (kind, words) in it.parts(*at) {
                let change = Change {
                    kind,
                    leg: Some(&it.leg),
                    tails: [&it.tail].into_iter().chain(&it.former_tail).map(String::as_str).collect(),
                    crew: it.joining.iter().chain(&it.leaving).map(String::as_str).collect(),
                    airport: None,
                    cause: it.cause,
                    case_id: Some(case_id),
                    text: format!("{flight}: {who} {words}, because {trouble}{since}"),
                };
                rows.push(self.change(*at, "decision", change));
            }
        }
        rows
    }

    /// A change of aircraft, and a late departure. Delays and cancellations that messages bring are reports.
    fn heard(&self, name: &str, claims: &[&Claim]) -> Vec<Row> {
        let (network, now) = (&self.situation.network, self.situation.now);
        let Some(leg) = self.leg_named(name) else { return Vec::new() };
        let (flight, tail) = (&leg.flight, network.aircraft[leg.tail].tail.as_str());
        let came = |claim: &Claim| {
            let received = claim.receipt.as_ref().map(|it| Timestamp::now().duration_since(it.at).as_mins());
            claim
                .rank
                .sent
                .filter(|_| claim.rank.serial == 0)
                .or(received.map(|ago| now - ago.clamp(0, 1 << 20) as i32))
        };
        let swap = swapped_by_message(network, name, tail).and_then(|former| {
            let is_of_it = |it: &&&Claim| matches!(&it.fact, Fact::FlownBy { tail: own, .. } if own == tail);
            let at = claims.iter().filter(is_of_it).filter_map(|it| came(it)).min()?;
            let text = format!("{flight}: a message gave it {tail} in place of {former}");
            Some((at, Change { kind: "swap", tails: vec![tail, former], text, ..Change::default() }))
        });
        let flown = network.find_leg(name).ok().and_then(|id| self.situation.news.flown.get(&id));
        let left = flown.filter(|(span, _)| span.from > leg.published()).map(|&(span, cause)| {
            let text = format!("{flight} left {} late", count(span.from - leg.published(), "minute"));
            (span.from, Change { kind: "delay", cause, text, ..Change::default() })
        });
        let row = |(at, change): (Time, Change)| self.change(at, "message", Change { leg: Some(name), ..change });
        swap.into_iter().chain(left).map(row).collect()
    }

    pub(super) fn changes(&self) -> Vec<Row> {
        let heard = self.situation.network.heard.legs.iter();
        (self.reports.iter().map(|report| self.reported(report)))
            .chain(self.decided.iter().flat_map(|decided| self.approved(decided)))
            .chain(heard.flat_map(|(name, record)| self.heard(name, &Vec::from_iter(&record.claims))))
            .collect()
    }
}
