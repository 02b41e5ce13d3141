//! A reply as statements, each with its source.

use std::sync::LazyLock;

use model::network::journey::BookedJourney;
use retrieval::Hit;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::words::digest;

use crate::evidence::Evidence;
use crate::facts::Facts;
use crate::kinds::{Occasion, Reason, Remedy, Topic};
use crate::sentences::{REPLIES, about, fill, wording};
use crate::statement::{Source, Statement};
use crate::triage::Triage;

const ENGLISH: &str = "en";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Draft {
    pub statements: Vec<Statement>,
    pub language: String,
    /// Why it should not leave without a person.
    pub doubts: Vec<Reason>,
}

impl Statement {
    /// One that holds for any booking.
    pub(super) fn fixed(table: &str, key: &str, values: &[(&str, String)]) -> Self {
        static VERSION: LazyLock<String> = LazyLock::new(|| digest(REPLIES.as_bytes()));
        let source = Source { name: "approved wording".to_owned(), version: VERSION.clone() };
        Self::new(None, fill(wording(table, key), values), source)
    }

    pub(super) fn frame(key: &str) -> Self {
        Self::fixed("frame", key, &[])
    }

    pub(super) fn signature(facts: &Facts) -> Self {
        Self::fixed("frame", "signature", &[("airline", facts.airline.clone())])
    }

    pub(super) fn heading(journey: &BookedJourney) -> Self {
        Self::fixed("status", "heading", &[("from", journey.from.clone()), ("to", journey.to.clone())])
    }

    pub(super) fn quoting(Hit { passage, .. }: &Hit) -> Self {
        let text = passage.text.split_whitespace().collect::<Vec<_>>().join(" ");
        let text = fill(wording("policy", "quote"), &[("citation", passage.citation()), ("passage", text)]);
        Self::new(Some(Topic::Policy), text, Source { name: passage.id.clone(), version: passage.version.clone() })
    }

    /// What a person would say in granting the request.
    pub(super) fn proposals(triage: &Triage, reasons: &[Reason], facts: Option<&Facts>) -> Vec<Self> {
        let answers = reasons.iter().map(|reason| Self::fixed("proposal", reason.word(), &[]));
        let remedies = facts.into_iter().flat_map(|facts| Remedy::proposed(triage, reasons, facts));
        let grants = remedies.map(|remedy| Self::fixed("granted", remedy.word(), &[]));
        let is_put_off = facts.is_some_and(|facts| Remedy::is_put_off(triage, reasons, facts));
        let grants = grants.chain(is_put_off.then(|| Self::fixed("compensation", "claim_later", &[])));
        answers.chain(grants).filter(|statement| !statement.text.is_empty()).collect()
    }
}

/// The topics to speak of for a journey: those asked about, and what no passenger should have to ask.
pub(crate) fn topics(triage: &Triage, facts: &Facts, journey: &BookedJourney) -> Vec<Topic> {
    let (rights, is_waiting) = (&journey.rights, !journey.is_over(facts.now));
    let asks = |topic| triage.topics.contains(&topic);
    let is_owed = [(Topic::Care, rights.care.is_some()), (Topic::Refund, rights.refund.is_some())];
    let takes_the_refund =
        triage.claims.contains(&Remedy::Refund) && triage.reasons.contains(&Reason::Payment) && rights.refund.is_some();
    let belongs = |topic: &Topic| match topic {
        Topic::Status => true,
        _ if !facts.in_question().contains(&journey) => false,
        _ if facts.is_refunded(journey.due) => *topic == Topic::Compensation && asks(*topic) && !triage.notice,
        // Whoever gives the journey up no longer waits for it.
        Topic::Journey | Topic::Care if takes_the_refund && triage.claims.iter().all(|it| it.is_payment()) => false,
        Topic::Compensation if takes_the_refund => triage.claims.contains(&Remedy::Compensation),
        Topic::Journey if journey.late_minutes.is_none() && !facts.alternatives_for(journey).is_empty() => true,
        Topic::Journey if asks(Topic::Compensation) && facts.awaits_a_choice(journey) => true,
        // News of the flights does not wait for a person to settle the rights.
        _ if topic.is_a_right() && triage.occasion.is_some() && journey.doubt.is_some() => false,
        Topic::Care if rights.care.is_some() && is_waiting => true,
        Topic::Refund if journey.late_minutes.is_none() && rights.refund.is_some() => true,
        // A notice does not list what is not owed, apart from compensation, which everyone wonders about.
        _ if triage.notice && is_owed.contains(&(*topic, false)) => false,
        _ => asks(*topic),
    };
    let all = [Topic::Status, Topic::Cause, Topic::Journey, Topic::Compensation, Topic::Care, Topic::Refund];
    all.into_iter().filter(belongs).collect()
}

impl Draft {
    pub fn of(triage: &Triage, evidence: &Evidence) -> Self {
        let (doubts, facts) = (evidence.reasons(triage), evidence.facts.as_ref());
        if triage.topics.is_empty() && doubts.is_empty() {
            return Self::in_english(vec![Statement::frame("welcome")], doubts);
        }
        let is_disturbed = facts.is_some_and(|facts| facts.journeys.iter().any(BookedJourney::is_disturbed));
        let opening = match (triage.notice, triage.upset, is_disturbed) {
            (true, ..) => triage.occasion.map_or("notice", Occasion::word),
            (_, true, true) => "upset",
            (_, true, false) => "worried",
            (_, false, true) => "sorry",
            (_, false, false) => "thanks",
        };
        let mut statements = vec![Statement::frame("greeting"), Statement::frame(opening)];
        let is_put_off = facts.is_some_and(|facts| Remedy::is_put_off(triage, &doubts, facts));
        let invites =
            |topic| doubts.iter().all(|reason| reason.leaves_the_rest()) || (is_put_off && topic == Topic::Journey);
        for (facts, journey) in facts.iter().flat_map(|facts| facts.journeys.iter().map(move |it| (*facts, it))) {
            statements.extend((facts.journeys.len() > 1).then(|| Statement::heading(journey)));
            let topics = topics(triage, facts, journey);
            statements.extend(topics.into_iter().flat_map(|topic| about(facts, journey, topic, invites(topic))));
        }
        statements.extend(evidence.quote.iter().map(Statement::quoting));
        statements.extend(Statement::proposals(triage, &doubts, facts));
        statements.push(Statement::frame("closing"));
        statements.extend(facts.map(Statement::signature));
        Self::in_english(statements, doubts)
    }

    fn in_english(statements: Vec<Statement>, doubts: Vec<Reason>) -> Self {
        Self { statements, language: ENGLISH.to_owned(), doubts }
    }

    /// What the passenger is told while a person decides. It keeps the answers of a sound draft that cannot be in the way.
    pub fn holding(reasons: &[Reason], language: &str, sound: Option<&Self>) -> Self {
        let handover = |key| Statement::fixed("handover", key, &[]);
        let can_answer = language == ENGLISH && reasons.iter().all(|reason| reason.leaves_the_rest());
        let answers = sound.filter(|_| can_answer).into_iter().flat_map(|draft| &draft.statements);
        let is_sure =
            |it: &&Statement| !reasons.contains(&Reason::UncertainRights) || !it.topic.is_some_and(Topic::is_a_right);
        let answers = answers.take_while(|it| **it != Statement::frame("closing")).filter(is_sure);
        let mut statements = Vec::from_iter(answers.filter(|it| Remedy::stated_in(&it.text).is_empty()).cloned());
        let known = if wording("received", language).is_empty() { ENGLISH } else { language };
        match () {
            () if reasons == [Reason::UnknownBooking] => statements.push(handover("unknown_booking")),
            () if statements.is_empty() => statements.push(Statement::fixed("received", known, &[])),
            () if reasons.iter().all(|reason| reason.is_of_the_journey()) => {
                statements.extend(reasons.iter().map(|reason| handover(reason.word())));
            }
            () => statements.push(handover("rest")),
        }
        let is_urgent = reasons.iter().any(|reason| reason.is_urgent());
        statements.extend(is_urgent.then(|| handover("emergency")));
        Self { statements, language: known.to_owned(), doubts: Vec::new() }
    }

    /// What a passenger is told when a person refuses and writes nothing of their own.
    pub fn refusal() -> &'static str {
        wording("handover", "refused")
    }

    /// Takes one translation for each statement, in order.
    pub fn translated(mut self, language: &str, translations: Vec<String>) -> Result<Self, String> {
        if translations.len() != self.statements.len() {
            return Err(format!("give {} translations, one for each statement", self.statements.len()));
        }
        self.statements.iter_mut().zip(translations).for_each(|(it, text)| it.translation = Some(text.trim().into()));
        Ok(Self { language: language.to_owned(), ..self })
    }

    pub fn is_translated(&self) -> bool {
        self.statements.iter().any(|statement| statement.translation.is_some())
    }

    /// The payments that a reply to it may take up.
    pub fn offered(&self) -> impl Iterator<Item = Remedy> {
        let says = |remedy: &Remedy, key| self.statements.iter().any(|it| it.text == wording(remedy.word(), key));
        let is_offered =
            move |remedy: &Remedy| ["claim", "claim_later", "paid"].into_iter().any(|key| says(remedy, key));
        [Remedy::Refund, Remedy::Compensation].into_iter().filter(is_offered)
    }

    pub fn sources(&self) -> Vec<Source> {
        let sources = self.statements.iter().map(|statement| statement.source.clone());
        sources.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// As the passenger reads it, with a paragraph for each topic.
    pub fn text(&self) -> String {
        let (mut text, mut last) = (String::new(), None);
        for statement in &self.statements {
            let topic = statement.topic.map(|topic| if topic == Topic::Cause { Topic::Status } else { topic });
            text += if topic.is_some() && topic == last { " " } else { "\n\n" };
            text += statement.translation.as_ref().unwrap_or(&statement.text);
            last = topic;
        }
        text.trim().to_owned()
    }
}
