//! What is true to say of a journey on each topic, in the approved words of `data/desk/replies.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use model::network::journey::{BookedFlight, BookedJourney, Compensation, Fate, FlightState, Ground, Moment};
use model::time::{HOUR, Minutes};
use text::words::{count, digest};

use crate::facts::{Alternative, Facts};
use crate::kinds::{Remedy, Topic};
use crate::statement::{Source, Statement};

pub(crate) const REPLIES: &str = include_str!("../../data/desk/replies.toml");

static WORDING: LazyLock<BTreeMap<String, BTreeMap<String, String>>> =
    LazyLock::new(|| toml::from_str(REPLIES).unwrap_or_default());

/// Empty if the file has no such sentence.
pub(crate) fn wording(table: &str, key: &str) -> &'static str {
    WORDING.get(table).and_then(|table| table.get(key)).map_or("", String::as_str)
}

/// Each value is put in once, so that one which itself holds braces stays text.
pub(crate) fn fill(template: &str, values: &[(&str, String)]) -> String {
    let part = |part: &str| match part.split_once('}') {
        Some((name, rest)) => format!("{}{rest}", values.iter().find(|it| it.0 == name).map_or("", |it| &it.1)),
        None => part.to_owned(),
    };
    template.split('{').map(part).collect()
}

/// A provision as a passenger would know it.
pub(crate) fn law_in_words(provision: &str) -> String {
    let law = provision.split(" Art.").next().unwrap_or(provision);
    match () {
        () if law.starts_with("APPR") => "Canada's Air Passenger Protection Regulations".to_owned(),
        () if law.starts_with("14 CFR") => "US Department of Transportation rules".to_owned(),
        () => law.replace("Reg. ", "EU Regulation "),
    }
}

fn length(minutes: Minutes) -> String {
    match (minutes / HOUR, minutes % HOUR) {
        (0, minutes) => count(minutes, "minute"),
        (hours, 0) => count(hours, "hour"),
        (hours, minutes) => format!("{} {}", count(hours, "hour"), count(minutes, "minute")),
    }
}

struct Writer<'a> {
    facts: &'a Facts,
    journey: &'a BookedJourney,
    topic: Topic,
    source: Source,
    values: Vec<(&'static str, String)>,
    said: Vec<Statement>,
}

/// `invites` adds how to take a right up, which is out of place where a person already has the request.
pub(crate) fn about(facts: &Facts, journey: &BookedJourney, topic: Topic, invites: bool) -> Vec<Statement> {
    let version = digest(&serde_json::to_vec(journey).unwrap_or_default());
    let values = vec![
        ("from", journey.from.clone()),
        ("to", journey.to.clone()),
        ("passengers", facts.passengers.to_string()),
        ("late", journey.late_minutes.map(length).unwrap_or_default()),
        ("cause", journey.cause.map_or("", |cause| wording("causes", cause.word())).to_owned()),
        ("fare", journey.fare.to_string()),
        ("fares", journey.fare.times(facts.passengers).to_string()),
    ];
    let source = Source { name: format!("booking {}", facts.booking_id), version };
    let mut writer = Writer { facts, journey, topic, source, values, said: Vec::new() };
    match topic {
        Topic::Status => writer.status(),
        Topic::Cause => writer.cause(),
        Topic::Journey => writer.journey(invites),
        Topic::Compensation => writer.compensation(invites),
        Topic::Care => writer.care(),
        Topic::Refund => writer.refund(invites),
        Topic::Policy => {}
    }
    writer.said
}

impl Writer<'_> {
    fn say(&mut self, key: &str) {
        self.say_with(key, Vec::new());
    }

    fn say_with(&mut self, key: &str, own: Vec<(&'static str, String)>) {
        let text = fill(wording(self.topic.word(), key), &[own, self.values.clone()].concat());
        self.said.push(Statement::new(Some(self.topic), text, self.source.clone()));
    }

    /// What follows rests on this provision.
    fn cite(&mut self, provision: Option<&String>, threshold: Option<Minutes>) {
        let name = provision.map_or("passenger rules", String::as_str).to_owned();
        self.values.extend([("law", law_in_words(&name)), ("threshold", threshold.map(length).unwrap_or_default())]);
        self.source = Source { name, version: self.facts.rules_version.clone() };
    }

    fn flight(&mut self, flight: &BookedFlight) {
        let dated = |moment: &Moment| format!("{} on {}", moment.clock, moment.day);
        let beside =
            |moment: &Moment| if moment.day == flight.departure.day { moment.clock.clone() } else { dated(moment) };
        let key = match flight.state {
            FlightState::OnTime | FlightState::Delayed if flight.departure.at < self.facts.now => {
                format!("{}_left", flight.state)
            }
            state => state.to_string(),
        };
        let values = vec![
            ("flight", flight.flight.clone()),
            ("from", flight.from.clone()),
            ("to", flight.to.clone()),
            ("scheduled", if flight.is_taken() { beside(&flight.scheduled) } else { dated(&flight.scheduled) }),
            ("departure", dated(&flight.departure)),
            ("arrival", beside(&flight.arrival)),
        ];
        self.say_with(&key, values);
    }

    fn status(&mut self) {
        let (journey, is_over) = (self.journey, self.journey.is_over(self.facts.now));
        if self.facts.is_refunded(journey.due) {
            return self.say("refund_approved");
        }
        journey.flights.iter().for_each(|flight| self.flight(flight));
        match journey.late_minutes {
            None if !self.facts.alternatives_for(journey).is_empty() => self.say("no_flight_chosen"),
            None => self.say(if journey.recovered { "no_seat" } else { "no_flight_yet" }),
            Some(0) => {}
            Some(_) => self.say(if is_over { "late_over" } else { "late" }),
        }
        if journey.is_disturbed() && self.knows_the_cause() {
            self.say("cause");
        }
        self.say(if is_over || journey.late_minutes.is_none() { "local" } else { "may_change" });
    }

    fn knows_the_cause(&self) -> bool {
        self.journey.cause.is_some_and(|cause| !wording("causes", cause.word()).is_empty())
    }

    /// The status gives a cause that is known.
    fn cause(&mut self) {
        if self.journey.is_disturbed() && !self.knows_the_cause() {
            self.say("unknown");
        }
    }

    fn journey(&mut self, invites: bool) {
        let journey = self.journey;
        if journey.is_over(self.facts.now) {
            return;
        }
        if journey.late_minutes.is_some() {
            self.as_it_stands();
        }
        match &self.facts.alternatives_for(journey)[..] {
            _ if !invites => {}
            [] if journey.late_minutes.is_none() => {}
            [] => self.say("other_flight"),
            alternatives => self.offer(alternatives),
        }
    }

    fn offer(&mut self, alternatives: &[&Alternative]) {
        self.say("offer");
        for (place, alternative) in alternatives.iter().enumerate() {
            self.say_with("option", option_values(place, alternative));
        }
        self.say("pick");
    }

    fn as_it_stands(&mut self) {
        let journey = self.journey;
        let is_new = journey.flights.iter().any(|flight| flight.state == FlightState::New);
        self.say(if is_new { "confirmed" } else { "unchanged" });
        match journey.flights.iter().filter(|flight| flight.is_taken() && flight.state != FlightState::Onward).count() {
            _ if is_new => {}
            0 | 1 => self.say("only_flight"),
            _ => self.say("connects"),
        }
    }

    fn compensation(&mut self, invites: bool) {
        let (journey, passengers) = (self.journey, self.facts.passengers);
        match &journey.rights.compensation {
            Compensation::NotDue { law, ground } => {
                self.cite(law.as_ref(), journey.rights.compensation_from);
                self.say(ground.word());
                if *ground == Ground::Short && !journey.is_over(self.facts.now) {
                    self.say("may_grow");
                }
            }
            Compensation::Due { law, each, reduced } => {
                self.cite(Some(law), None);
                let (is_open, is_early) = (journey.late_minutes.is_none(), journey.fate == Fate::BroughtForward);
                let key =
                    format!("due{}{}", if is_open { "_open" } else { "" }, if passengers > 1 { "_each" } else { "" });
                self.say_with(&key, vec![("each", each.to_string()), ("total", each.times(passengers).to_string())]);
                let (is_paid, awaits) = (self.facts.unpaid(journey).is_none(), self.facts.awaits_a_choice(journey));
                let may_change = !journey.is_over(self.facts.now) && !self.facts.is_refunded(journey.due);
                let notes = [
                    ("reduced", *reduced),
                    ("by_replacement", is_open && may_change),
                    ("brought_forward", is_early),
                    ("by_arrival", !is_open && !is_early && may_change),
                    ("paid", is_paid),
                    ("paid_in_part", !is_paid && self.facts.has_had(Remedy::Compensation, journey)),
                    ("claim_later", !is_paid && awaits && invites),
                    ("claim", !is_paid && !awaits && invites),
                ];
                notes.into_iter().filter(|(_, applies)| *applies).for_each(|(key, _)| self.say(key));
            }
        }
    }

    fn care(&mut self) {
        let (journey, rights) = (self.journey, &self.journey.rights);
        self.cite(rights.care.as_ref(), rights.care_from);
        let is_short = journey.late_minutes.zip(rights.care_from).is_some_and(|(late, from)| late < from);
        match rights.care {
            Some(_) if journey.is_over(self.facts.now) => {
                self.say(if rights.overnight { "past_night" } else { "past" })
            }
            Some(_) => {
                let hotel = if rights.overnight { "hotel" } else { "no_hotel" };
                let keys = ["meals", if journey.late_minutes.is_none() { "hotel_if" } else { hotel }, "how"];
                keys.into_iter().for_each(|key| self.say(key));
            }
            None if !journey.is_disturbed() => self.say("undisturbed"),
            None => self.say(if is_short { "short" } else { "none" }),
        }
        for (remedy, key) in [(Remedy::Meal, "meal_approved"), (Remedy::Hotel, "hotel_approved")] {
            if self.facts.has_had(remedy, journey) {
                self.say(key);
            }
        }
    }

    fn refund(&mut self, invites: bool) {
        let (journey, rights, now) = (self.journey, &self.journey.rights, self.facts.now);
        self.cite(rights.refund.as_ref(), rights.refund_from);
        self.say(match rights.refund {
            Some(_) if journey.is_over(now) => "due_past",
            Some(_) if self.facts.has_begun(journey) => "due_part",
            Some(_) if self.facts.passengers > 1 => "due_each",
            Some(_) => "due",
            None if !journey.is_disturbed() => "undisturbed",
            None if rights.refund_from.is_some() => "short",
            None => "none",
        });
        if invites {
            self.say(if rights.refund.is_some() { "claim" } else { "fare_rules" });
        }
    }
}

fn option_values(place: usize, alternative: &Alternative) -> Vec<(&'static str, String)> {
    let flight = |flight: &BookedFlight| {
        let [departure, arrival] = [&flight.departure, &flight.arrival].map(|it| format!("{} on {}", it.clock, it.day));
        let (number, from, to) = (flight.flight.clone(), flight.from.clone(), flight.to.clone());
        let values = [("flight", number), ("from", from), ("to", to), ("departure", departure), ("arrival", arrival)];
        fill(wording("journey", "option_flight"), &values)
    };
    let flights = Vec::from_iter(alternative.flights.iter().map(flight)).join(wording("journey", "option_then"));
    vec![("number", (place + 1).to_string()), ("flights", flights)]
}

/// The sentence in which a letter offers this alternative, in this place.
pub(crate) fn option(place: usize, alternative: &Alternative) -> String {
    fill(wording("journey", "option"), &option_values(place, alternative))
}
