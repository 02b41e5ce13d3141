//! The check before anything leaves. It takes no agent's word: it reads the message again, and is given its own facts.

use std::collections::BTreeSet;

use model::money::Money;
use model::network::journey::{Compensation, Sum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::keywords;
use text::personal::{mask, mask_contacts};
use text::scan::bare_words;

use crate::draft::{Draft, topics};
use crate::evidence::Evidence;
use crate::facts::Facts;
use crate::figures::{Figures, amount};
use crate::kinds::{Reason, Topic};
use crate::records::Records;
use crate::sentences::{about, law_in_words, wording};
use crate::statement::Statement;
use crate::triage::{Triage, is_a_gap};

const FRAMES: [&str; 11] = [
    "greeting",
    "thanks",
    "sorry",
    "upset",
    "worried",
    "notice",
    "update",
    "rebooked",
    "seat_gone",
    "welcome",
    "closing",
];
const MOST_FAULTS: usize = 12;
/// Up to this, a bare figure is taken for days, minutes or passengers.
const LARGEST_COUNT: i64 = 99;

keywords!(pub Verdict { Pass = "PASS", Revise = "REVISE", Escalate = "ESCALATE" });

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Validation")]
pub struct Review {
    pub verdict: Verdict,
    /// What is wrong with the text. None of them quotes a name or a contact detail.
    pub faults: Vec<String>,
    /// Why a person must decide.
    pub reasons: Vec<Reason>,
}

impl Review {
    pub fn new(mut faults: Vec<String>, mut reasons: Vec<Reason>) -> Self {
        faults.dedup();
        faults.truncate(MOST_FAULTS);
        reasons.sort();
        reasons.dedup();
        let verdict = match () {
            () if !reasons.is_empty() => Verdict::Escalate,
            () if !faults.is_empty() => Verdict::Revise,
            () => Verdict::Pass,
        };
        Self { verdict, faults, reasons }
    }
}

pub struct Check<'a> {
    /// Gathered afresh, with a quoted passage only if it is still current and public.
    pub evidence: &'a Evidence,
    pub records: &'a Records,
}

impl Check<'_> {
    /// A draft that answers `message`, or with none a notice.
    pub fn answer(&self, draft: &Draft, triage: &Triage, message: Option<&str>) -> Review {
        let mut triage = triage.clone();
        if let Some(own) = message.map(|message| Triage::of(message, None)) {
            let by_model = triage.by_model;
            // A bare "yes" means something only to one who knows the turn before, and then a person has it anyway.
            let is_explained =
                |reason: &Reason| is_a_gap(*reason) && (by_model || triage.reasons.contains(&Reason::Payment));
            let reasons = Vec::from_iter(own.reasons.into_iter().filter(|reason| !is_explained(reason)));
            triage.reasons.extend(reasons);
            triage.topics.extend(own.topics);
            triage.asks_for_refund |= own.asks_for_refund;
            triage.asks_to_rebook |= own.asks_to_rebook;
            triage.asks_for_sum |= own.asks_for_sum;
            triage.largest_sum = triage.largest_sum.max(own.largest_sum);
        }
        let reasons = self.evidence.reasons(&triage);
        let facts = self.evidence.facts.as_ref();
        let mut faults = self.statements(draft, Statement::proposals(&triage, &reasons, facts));

        let mut needed = Vec::from_iter(self.evidence.quote.iter().map(Statement::quoting));
        for (facts, journey) in facts.iter().flat_map(|facts| facts.journeys.iter().map(move |it| (*facts, it))) {
            let topics = topics(&triage, facts, journey).into_iter().filter(|_| !triage.topics.is_empty());
            needed.extend(topics.flat_map(|topic| about(facts, journey, topic, false)));
        }
        let missing = needed.iter().filter(|needed| draft.statements.iter().all(|said| said.text != needed.text));
        let unanswered: BTreeSet<Topic> = missing.filter_map(|statement| statement.topic).collect();
        faults.extend(unanswered.into_iter().map(|topic| format!("it does not give the whole answer on {topic}")));
        faults.extend(draft.statements.is_empty().then(|| "it says nothing".to_owned()));
        Review::new(faults, reasons)
    }

    /// What the passenger is told while a person decides.
    pub fn holding(&self, draft: &Draft) -> Review {
        let handovers = ["unknown_booking", "rest", "no_seat", "uncertain_rights", "emergency"]
            .map(|key| Statement::fixed("handover", key, &[]));
        let received = Statement::fixed("received", &draft.language, &[]);
        Review::new(self.statements(draft, [handovers.to_vec(), vec![received]].concat()), Vec::new())
    }

    /// A person's own words. They may go beyond the facts by declaring an exception, but never to another booking.
    pub fn by_person(&self, text: &str, is_exception: bool) -> Review {
        let (figures, mut faults) = (Figures::of(text), Vec::new());
        if !is_exception {
            faults.extend(self.unfounded(&figures));
            let quoted = self.evidence.quote.as_ref().map_or("", |hit| &hit.passage.text);
            faults.extend(promises(text, quoted));
            faults.extend(self.loose_sum(text, &figures).then(|| "a sum must be in figures, with its currency".into()));
            faults.extend((mask_contacts(text) != text).then(|| "it gives a contact detail".to_owned()));
        }
        let codes = Vec::from_iter(Figures::of(&text.to_uppercase()).codes);
        let strangers = self.evidence.facts.as_ref().map(|facts| self.records.strangers(&codes, facts));
        if strangers.unwrap_or_default().contains(&Reason::OtherPassenger) {
            faults.push("it names another passenger's booking".to_owned());
        }
        Review::new(faults, Vec::new())
    }

    fn statements(&self, draft: &Draft, mut allowed: Vec<Statement>) -> Vec<String> {
        allowed.extend(FRAMES.map(Statement::frame));
        allowed.extend(self.evidence.quote.iter().map(Statement::quoting));
        if let Some(facts) = &self.evidence.facts {
            allowed.push(Statement::signature(facts));
            for journey in &facts.journeys {
                allowed.push(Statement::heading(journey));
                let topics =
                    [Topic::Status, Topic::Cause, Topic::Journey, Topic::Compensation, Topic::Care, Topic::Refund];
                allowed.extend(topics.into_iter().flat_map(|topic| about(facts, journey, topic, true)));
            }
        }
        let mut faults = Vec::new();
        for (number, statement) in (1..).zip(&draft.statements) {
            // The figures are held against the records even in an approved sentence, in case the wording is at fault.
            let mut own = self.unfounded(&Figures::of(&statement.text));
            let mut alike = allowed.iter().filter(|known| known.text == statement.text).peekable();
            if alike.peek().is_none() || statement.text.is_empty() {
                own.extend(promises(&statement.text, ""));
                own.push("it does not follow from the booking, the rules or a current passage".to_owned());
            } else if alike.all(|known| known.source != statement.source) {
                own.push("its source is not the current one".to_owned());
            }
            own.extend(
                statement.translation.iter().flat_map(|text| mistranslations(&statement.text, text, &draft.language)),
            );
            faults.extend(own.into_iter().map(|fault| format!("statement {number}: {fault}")));
        }
        faults
    }

    /// A large figure with no currency, or one in words, cannot be held against the booking's sums.
    fn loose_sum(&self, text: &str, said: &Figures) -> bool {
        let mut sources = Vec::from_iter(self.evidence.quote.iter().map(|it| Statement::quoting(it).text));
        sources.push("Regulation 261/2004".to_owned());
        sources.extend(self.evidence.facts.iter().map(|facts| format!("for {} passengers", facts.passengers)));
        let known = Figures::of(&sources.join(" ")).others;
        let is_large = |figure: &String| amount(figure).is_some_and(|it| it > Money::whole(LARGEST_COUNT));
        let is_year = |figure: &String| figure.parse().is_ok_and(|year: u16| (2001..2100).contains(&year));
        said.others.difference(&known).any(|figure| is_large(figure) && !is_year(figure))
            || bare_words(&text.to_lowercase()).any(|word| ["hundred", "thousand", "million"].contains(&word))
    }

    /// The sums, times and flights that neither the booking nor the quoted passage holds.
    fn unfounded(&self, said: &Figures) -> Vec<String> {
        let quoted = self.evidence.quote.iter().map(|hit| format!("{} {}", hit.passage.citation(), hit.passage.text));
        let mut known = Figures::of(&quoted.collect::<String>());
        self.evidence.facts.iter().for_each(|facts| add_figures(facts, &mut known));
        let sums = said.sums.difference(&known.sums).map(|(currency, amount)| Sum::new(currency, *amount));
        let sums = sums.map(|sum| format!("{sum} is not a sum that this booking paid or is owed"));
        let times = said.times.difference(&known.times).map(|time| format!("{time} is not a time of this booking"));
        // The code itself may be someone else's.
        let code = said
            .codes
            .difference(&known.codes)
            .next()
            .map(|_| "a flight or reference is not this booking's".to_owned());
        sums.chain(times).chain(code).collect()
    }
}

fn add_figures(facts: &Facts, known: &mut Figures) {
    let mut names = vec![facts.booking_id.clone(), facts.airline.clone(), "EU261".to_owned()];
    for journey in &facts.journeys {
        let rights = &journey.rights;
        let sums = rights.payment().into_iter().chain([&journey.fare]);
        known.sums.extend(
            sums.flat_map(|each| [1, facts.passengers].map(|count| (each.currency.clone(), each.amount * count))),
        );
        let law = match &rights.compensation {
            Compensation::Due { law, .. } => Some(law),
            Compensation::NotDue { law, .. } => law.as_ref(),
        };
        names.extend(law.into_iter().chain(&rights.care).chain(&rights.refund).map(|law| law_in_words(law)));
    }
    for flight in facts.flights() {
        known.times.extend([&flight.scheduled, &flight.departure, &flight.arrival].map(|moment| moment.clock.clone()));
        names.extend([&flight.flight, &flight.from, &flight.to].map(String::clone));
    }
    known.codes.extend(Figures::of(&names.join(", ")).codes);
}

/// The words of `text` that promise something which `original` does not.
fn promises(text: &str, original: &str) -> Vec<String> {
    let (text, original) = (text.to_lowercase(), original.to_lowercase());
    let starts = wording("promises", "starts").split_whitespace();
    // A long one may also end a compound, as in Reisegutschein.
    let holds = |text: &str, start: &str| {
        bare_words(text).any(|word| word.starts_with(start) || (start.len() > 5 && word.contains(start)))
    };
    let promised = starts.filter(|start| holds(&text, start) && !holds(&original, start));
    promised.map(|start| format!("it promises what nobody approved ({start})")).collect()
}

fn mistranslations(english: &str, text: &str, language: &str) -> Vec<String> {
    let sentences = |text: &str| {
        let ends = [". ", "! ", "? ", ".\n", "。", "！", "; "];
        ends.iter().map(|end| text.trim_end_matches(['。', '！']).matches(end).count()).sum::<usize>()
    };
    // German puts a full stop after the day of a date.
    let dates = english.matches(" on ").count() * usize::from(english.contains(char::is_numeric));
    let is_new = |word: &str| word.starts_with(char::is_uppercase) && !bare_words(english).any(|own| own == word);
    let has_name = language != "de"
        && Vec::from_iter(text.split(' ')).windows(3).any(|three| {
            !three[0].ends_with(['.', '\n'])
                && three[1..].iter().all(|word| bare_words(word).next().is_some_and(is_new))
                && !three[1].ends_with(['.', ','])
        });
    let masks = |text: &str| mask(text).matches('[').count();
    let links = |text: &str| text.matches("http").count() + text.matches("www.").count();
    let faults = [
        (Figures::of(text) != Figures::of(english), "the translation changes a sum, time, flight or other figure"),
        (text.trim().is_empty(), "the translation is blank"),
        (language == "en", "an English statement may not be reworded"),
        (
            sentences(text) > sentences(english) + dates || text.chars().count() > english.len() * 8 / 5 + 20,
            "the translation says more than the statement",
        ),
        (
            has_name
                || masks(text) > masks(english)
                || links(text) > links(english)
                || (mask_contacts(text) != text && mask_contacts(english) == english),
            "the translation adds a name, a contact detail or a link",
        ),
    ];
    let faults = faults.into_iter().filter(|(holds, _)| *holds).map(|(_, fault)| fault.to_owned());
    faults.chain(promises(text, english)).collect()
}
