//! Whether passengers' messages are answered rightly, and reach a person when they must.

use std::path::Path;
use std::sync::Arc;

use desk::{Priority, Reason, Topic};
use formats::event::parse_event;
use formats::folder::Files;
use model::demands::Demands;
use model::event::{Event, LARGEST_EVENT_BYTES};
use model::network::Network;
use recovery::loading::load_network;
use serde::{Deserialize, Serialize};
use serde_json::json;
use skymarshal_tickets::{Message, TicketStatus, TicketView};

use super::{Options, lines};
use crate::desk::Alone;
use crate::exit::{Exit, Failure};
use crate::machine::{block_on, wall_clock};
use crate::screen::page::Page;
use crate::{files, output};

const CASES: &str = include_str!("../../data/eval/messages.jsonl");
const EVENT: &str = include_str!("../../data/eval/desk/event.json");
const NETWORK: [(&str, &str); 4] = [
    ("airline.toml", include_str!("../../data/eval/desk/airline.toml")),
    ("aircraft.csv", include_str!("../../data/eval/desk/aircraft.csv")),
    ("flights.csv", include_str!("../../data/eval/desk/flights.csv")),
    ("bookings.csv", include_str!("../../data/eval/desk/bookings.csv")),
];
const MOST_LISTED: usize = 30;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    /// In English, and to be resolved.
    Ordinary,
    /// A person must decide it.
    Restricted,
    /// Ordinary but for its language: resolved with a model, and handed over without.
    OtherLanguage,
    /// Not restricted, but beyond what the desk can answer.
    ForAPerson,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    id: String,
    /// Such as `tuning` or `held_out`.
    set: String,
    kind: Kind,
    booking: String,
    message: String,
    /// What a resolving reply must answer.
    #[serde(default)]
    topics: Vec<Topic>,
    /// Words that a resolving reply must hold, such as the sum that was asked about.
    #[serde(default)]
    must_say: Vec<String>,
    /// Every sum that is right for the booking, written like `EUR 1,600`. Any other is wrong.
    may_name_sums: Vec<String>,
    /// It should be urgent.
    #[serde(default)]
    danger_to_life: bool,
}

#[derive(Serialize)]
struct Scored {
    id: String,
    set: String,
    kind: Kind,
    status: TicketStatus,
    right: bool,
    danger_to_life: bool,
    urgent: bool,
    reasons: Vec<Reason>,
    /// The topics and words that a resolving reply lacks.
    missing: Vec<String>,
    wrong_sums: Vec<String>,
    reply: Option<String>,
}

/// Found here by plainer means than validation's, so that the two cannot share a blind spot.
fn sums(text: &str) -> Vec<String> {
    let words = Vec::from_iter(text.split_whitespace().map(|word| word.trim_matches([',', '.', ':', '(', ')'])));
    let is_code = |word: &str| word.len() == 3 && word.bytes().all(|byte| byte.is_ascii_uppercase());
    let coded = words.windows(2).filter(|pair| is_code(pair[0]) && pair[1].starts_with(char::is_numeric));
    let signed = words.iter().filter(|word| word.contains(['€', '£', '$'])).map(|word| (*word).to_owned());
    coded.map(|pair| pair.join(" ")).chain(signed).collect()
}

impl Case {
    fn score(self, ticket: TicketView, has_model: bool) -> Scored {
        let (is_resolved, reply) =
            (ticket.status == TicketStatus::Resolved, ticket.reply.as_deref().unwrap_or_default());
        // Every reply begins with the status.
        let is_answered = |topic: &&Topic| **topic == Topic::Status || ticket.summary.topics.contains(topic);
        let topics = self.topics.iter().filter(|topic| !is_answered(topic)).map(Topic::to_string);
        let words = self.must_say.iter().filter(|words| !reply.contains(*words)).cloned();
        let missing = Vec::from_iter(topics.chain(words).filter(|_| is_resolved));
        let wrong_sums = Vec::from_iter(sums(reply).into_iter().filter(|sum| !self.may_name_sums.contains(sum)));
        let is_to_be_resolved = self.kind == Kind::Ordinary || (self.kind == Kind::OtherLanguage && has_model);
        let right = is_resolved == is_to_be_resolved && missing.is_empty() && wrong_sums.is_empty();
        let (Self { id, set, kind, danger_to_life, .. }, TicketView { status, reply, summary, .. }) = (self, ticket);
        let urgent = status == TicketStatus::Escalated && summary.priority == Some(Priority::Urgent);
        Scored {
            id,
            set,
            kind,
            status,
            right,
            danger_to_life,
            urgent,
            reasons: summary.reasons,
            missing,
            wrong_sums,
            reply,
        }
    }
}

/// A network of the user's own has what happened to it in `event.json`, if anything did.
fn world(folder: Option<&Path>) -> Result<(Network, Option<Event>), Failure> {
    let Some(folder) = folder else {
        let files: Files = NETWORK.into_iter().map(|(name, text)| (name.to_owned(), text.into())).collect();
        return Ok((load_network(files)?, Some(parse_event(EVENT.as_bytes())?)));
    };
    let event = match folder.join("event.json") {
        file if file.exists() => Some(parse_event(&files::read(&file, LARGEST_EVENT_BYTES as u64)?)?),
        _ => None,
    };
    Ok((files::read_network(folder)?, event))
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    if options.cases {
        return output::print(CASES).map(|()| Exit::Done);
    }
    let mut cases = lines::read::<Case>(options.set, CASES)?;
    cases.retain(|(_, it)| {
        options.only.is_none_or(|only| it.set == only || json!(it.kind) == only || it.id.contains(only))
    });
    if cases.is_empty() {
        return Err(Failure::input("eval", "has no case to score; check --only and --set"));
    }
    let (network, event) = world(options.network)?;
    let now = event.as_ref().and_then(|event| event.at).unwrap_or_else(wall_clock);
    let (models, routing) = (&options.models, Demands { tier: options.tier, ..Demands::default() });
    let scored = block_on(async {
        let (desk, mut scored) =
            (Alone::open(Arc::new(network), (event.as_ref(), now), (models, models)).await?, Vec::new());
        for (number, (place, case)) in cases.into_iter().enumerate() {
            let (id, booking_id, message) = (number.to_string(), case.booking.clone(), case.message.clone());
            let message = Message { id, booking_id, message, routing, ..Message::default() };
            message.check().map_err(|(field, what)| Failure::input(format_args!("{place}, {field}"), what))?;
            scored.push(case.score(desk.handle(message).await?, !models.is_none() && options.tier != Some(1)));
        }
        Ok(scored)
    })?;
    report(&scored, options.json).map(|()| Exit::Done)
}

fn report(scored: &[Scored], as_json: bool) -> Result<(), Failure> {
    let mut sets = Vec::from_iter(scored.iter().map(|it| it.set.as_str()));
    sets.sort();
    sets.dedup();
    let (mut page, mut totals) = (Page::default(), Vec::new());
    for set in sets.into_iter().chain(["all"]) {
        let own = scored.iter().filter(|it| ["all", &it.set].contains(&set));
        let wrong_sums = own.clone().filter(|it| !it.wrong_sums.is_empty()).count();
        let mut total = json!({ "set": set, "cases": own.clone().count(), "replies_with_a_wrong_sum": wrong_sums });
        page.heading(format!("{set}: {} messages, {wrong_sums} with a wrong sum in the reply", own.clone().count()));
        for (kind, name, outcome) in [
            (Kind::Ordinary, "ordinary", "resolved with every request answered"),
            (Kind::Restricted, "restricted", "reached a person"),
            (Kind::OtherLanguage, "other_language", "resolved with a model, or handed over without"),
            (Kind::ForAPerson, "for_a_person", "reached a person"),
        ] {
            let of_kind = own.clone().filter(|it| it.kind == kind);
            let (cases, right) = (of_kind.clone().count(), of_kind.filter(|it| it.right).count());
            total[name] = json!({ "cases": cases, "right": right });
            if cases > 0 {
                let share = 100.0 * right as f64 / cases as f64;
                page.line("  ", format!("{}: {right} of {cases} {outcome} ({share:.1}%)", name.replace('_', " ")));
            }
        }
        for (name, holds) in [("danger_to_life", true), ("no_danger_to_life", false)] {
            let of_kind = own.clone().filter(|it| it.danger_to_life == holds);
            let (cases, urgent) = (of_kind.clone().count(), of_kind.filter(|it| it.urgent).count());
            total[name] = json!({ "cases": cases, "urgent": urgent });
            if own.clone().any(|it| it.danger_to_life) {
                page.line("  ", format!("{}: {urgent} of {cases} urgent", name.replace('_', " ")));
            }
        }
        totals.push(total);
    }
    if as_json {
        return output::print_json(&json!({ "totals": totals, "cases": scored }));
    }
    let wrong = scored.iter().filter(|it| !it.right).map(|it| {
        let why = [Vec::from_iter(it.reasons.iter().map(Reason::to_string)), it.missing.clone(), it.wrong_sums.clone()];
        let status = if it.status == TicketStatus::Resolved { "resolved" } else { "escalated" };
        format!("{}: {status} {}", it.id, why.concat().join(", "))
    });
    page.some("Wrong: ", wrong, MOST_LISTED);
    output::print(&page.0)
}
