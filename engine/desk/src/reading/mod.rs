//! Reads a passenger's message with no model. Every clause of it must be accounted for, or it is not understood.

mod abroad;
mod accounting;
mod clauses;
mod lexicon;
mod pieces;
mod words;

use std::collections::BTreeSet;
use std::ops::Range;

use model::money::Money;

use self::accounting::{Account, Ledger};
use self::clauses::{Clause, clauses, requests};
use self::lexicon::LEXICON;
use self::pieces::Cut;
pub use self::pieces::mask;
use self::words::{Sentence, Word};
use crate::kinds::{Reason, Remedy, Risk, Topic};

/// In words.
const SHORTEST_PART: usize = 4;
/// In words. Nobody tells an airline this much of something else unless it matters to them.
const SHORTEST_STORY: usize = 7;

#[derive(Default)]
pub(super) struct MessageIntent {
    pub language: &'static str,
    pub topics: BTreeSet<Topic>,
    pub reasons: BTreeSet<Reason>,
    pub references: Vec<String>,
    /// The sentences that ask about the airline's policy.
    pub policy_questions: Vec<String>,
    pub is_upset: bool,
    /// It is all accounted for, and still asks for nothing.
    pub is_bare: bool,
    pub asks_for_refund: bool,
    pub withdraws_refund: bool,
    pub asks_to_rebook: bool,
    pub claims: BTreeSet<Remedy>,
    pub accepts: bool,
    pub confirms: bool,
    pub largest_sum: Option<Money>,
    pub asks_for_sum: bool,
    /// In the clauses that tell of something other than the journey.
    foreign_words: usize,
}

pub(crate) fn read(message: &str) -> MessageIntent {
    let cut = Cut::new(message);
    let (sentences, references) = words::sentences(&cut);
    let mut reading = MessageIntent { language: cut.language, references, ..MessageIntent::default() };
    let signalled = |name| sentences.iter().any(|sentence| LEXICON.signal(name).occur(&sentence.words));
    let words = || sentences.iter().flat_map(|sentence| &sentence.words);
    let found = Vec::from_iter(sentences.iter().map(reasons_in));
    reading.reasons.extend(found.iter().flatten());
    reading.reasons.extend(cut.has_markup().then_some(Reason::Tampering));
    reading.reasons.extend(abroad::cause_for_alarm(&cut.clauses_abroad()));
    if cut.language != "en" {
        reading.reasons.insert(Reason::Language);
        reading.largest_sum = words().filter_map(|word| word.sum).max();
        return reading.settled();
    }
    let asks = sentences.iter().any(|sentence| !requests(sentence, &literal(&sentence.words)).is_empty());
    let mut is_vague = false;
    for (sentence, reasons) in sentences.iter().zip(&found) {
        is_vague |= reading.find_topics(sentence, is_restricted(reasons), asks);
    }
    reading.reasons.extend((reading.foreign_words >= SHORTEST_STORY).then_some(Reason::Welfare));
    if signalled("refund_withdrawn") {
        (reading.withdraws_refund, reading.asks_for_refund) = (true, false);
        reading.claims.remove(&Remedy::Refund);
    }
    (reading.is_upset, reading.accepts) = (signalled("upset"), signalled("acceptance"));
    reading.accepts &= !reading.withdraws_refund;
    reading.confirms = words().any(|word| word.text.starts_with("confirm"));
    // Whoever only asks whether an expense is covered can be told.
    let is_claim = reading.asks_for_refund || reading.asks_for_sum || !sentences.iter().any(|it| it.is_question);
    if words().any(|word| word.sum.is_some())
        && signalled("expense")
        && reading.topics.contains(&Topic::Care)
        && is_claim
    {
        reading.reasons.insert(Reason::Payment);
    }
    // "Please help us" may be about the flight, or about anything.
    let only_pleads = reading.topics.is_empty()
        && !signalled("mention")
        && !signalled("thanks")
        && words().any(|word| word.text == "help");
    reading.reasons.extend(only_pleads.then_some(Reason::NotUnderstood));
    let wants_news = is_vague || reading.is_upset || signalled("mention");
    if reading.topics.is_empty() && (wants_news || (signalled("greeting") && words().count() < 4)) {
        reading.topics.insert(Topic::Status);
    }
    reading.reasons.extend(cut.has_strange_picture().then_some(Reason::NotUnderstood));
    reading.is_bare = reading.topics.is_empty() && reading.reasons.is_empty() && !signalled("thanks");
    reading.reasons.extend(reading.is_bare.then_some(Reason::NotUnderstood));
    reading.settled()
}

/// The sentence without its figures of speech.
fn literal(words: &[Word]) -> Vec<Word> {
    let meant = |(word, is_aside): (&Word, bool)| match is_aside {
        true => Word { senses: Vec::new(), ..word.clone() },
        false => word.clone(),
    };
    words.iter().zip(LEXICON.signal("aside").mark(words)).map(meant).collect()
}

fn is_restricted(reasons: &[Reason]) -> bool {
    reasons.iter().any(|reason| reason.risk() == Risk::High)
}

fn reasons_in(sentence: &Sentence) -> Vec<Reason> {
    let words = literal(&sentence.words);
    let mut found = Vec::from_iter(LEXICON.reasons.iter().filter(|it| it.1.occur(&words)).map(|it| it.0));
    if is_restricted(&found) {
        found.retain(|reason| *reason != Reason::NotUnderstood);
    }
    found
}

impl MessageIntent {
    /// A suspicion adds nothing to a finding.
    fn settled(mut self) -> Self {
        if self.reasons.contains(&Reason::Safety) || self.reasons.contains(&Reason::Security) {
            self.reasons.retain(|reason| !matches!(reason, Reason::Welfare | Reason::Untranslated));
        }
        self
    }

    /// Says whether the sentence asks for help without saying with what.
    fn find_topics(&mut self, sentence: &Sentence, is_restricted: bool, message_asks: bool) -> bool {
        let (words, literal) = (&sentence.words, literal(&sentence.words));
        let requests = requests(sentence, &literal);
        let mut answered = LEXICON.signal("rights").mark(words);
        let mut topics = BTreeSet::new();
        for (topic, phrases) in &LEXICON.topics {
            // To speak of a bag or a dog is not to ask about one.
            let counts = |at: &usize| *topic != Topic::Policy || requests.iter().any(|request| request.contains(at));
            for at in phrases.find(words).into_iter().flatten().filter(counts) {
                topics.insert(*topic);
                answered[at] = true;
            }
        }
        // Whoever asks for a person has been understood, and gets one.
        let for_a_person = LEXICON.reasons.iter().filter(|(reason, _)| *reason == Reason::Person);
        for_a_person.flat_map(|(_, phrases)| phrases.find(&literal)).flatten().for_each(|at| answered[at] = true);
        let rights = [Topic::Compensation, Topic::Care, Topic::Refund];
        if LEXICON.signal("rights").occur(words) && !rights.iter().any(|topic| topics.contains(topic)) {
            self.topics.extend(rights);
        }
        self.asks_for_refund |= topics.contains(&Topic::Refund) && LEXICON.signal("refund_request").occur(&literal);
        let asks_for_sum = LEXICON.signal("sum_request").occur(&literal);
        // A sum that is only wondered about, as compensation, is nothing that anyone must decide.
        if asks_for_sum || topics.contains(&Topic::Refund) || !topics.contains(&Topic::Compensation) {
            self.largest_sum = self.largest_sum.max(words.iter().filter_map(|word| word.sum).max());
        }
        self.asks_for_sum |= asks_for_sum;
        self.policy_questions.extend(topics.contains(&Topic::Policy).then(|| sentence.text.clone()));
        self.asks_to_rebook |= LEXICON.signal("rebook_request").occur(&literal);
        self.claim(&topics, &literal);
        self.topics.extend(&topics);

        let ledger = Ledger::new(words, &literal, &answered, message_asks);
        for clause in clauses(sentence, &literal) {
            // A guess at a word, such as "barrister" for "barrier", explains nothing.
            let sure = Vec::from_iter(literal[clause.words.clone()].iter().filter(|word| !word.is_guess).cloned());
            let is_explained = || LEXICON.reasons.iter().any(|it| it.1.occur(&sure));
            self.reasons.extend(match ledger.account(&clause) {
                Account::Settled => None,
                Account::BeyondTheRecords => Some(Reason::NoRecord),
                Account::Alarming => Some(Reason::Welfare),
                Account::OfAPerson if !is_explained() => Some(Reason::Welfare),
                // What is known to be restricted keeps its own priority.
                Account::Foreign if !is_restricted && !is_explained() => {
                    self.foreign_words += clause.words.len();
                    Some(Reason::NotUnderstood)
                }
                Account::OfAPerson | Account::Foreign | Account::Open => {
                    (!is_restricted).then_some(Reason::NotUnderstood)
                }
            });
        }
        requests.iter().any(|request| ledger.is_idle(request))
    }

    fn claim(&mut self, topics: &BTreeSet<Topic>, literal: &[Word]) {
        let says = |name| LEXICON.signal(name).occur(literal);
        let claims = [
            (Remedy::Refund, self.asks_for_refund && topics.contains(&Topic::Refund) && !says("expense")),
            (Remedy::Compensation, topics.contains(&Topic::Compensation) && !says("expense")),
            (Remedy::Hotel, says("lodging")),
            (Remedy::Meal, says("board")),
        ];
        self.claims.extend(claims.into_iter().filter(|(_, is_claimed)| *is_claimed).map(|(remedy, _)| remedy));
    }
}

/// What the encoder is given of a message: its clauses, with the short ones joined to a neighbour.
pub fn parts(message: &str) -> Vec<String> {
    let (cut, mut parts) = (Cut::new(message), Vec::<(Range<usize>, usize)>::new());
    for sentence in words::sentences(&cut).0 {
        let first = parts.len();
        for Clause { words, .. } in clauses(&sentence, &literal(&sentence.words)) {
            let span = sentence.words[words.start].span.start..sentence.words[words.end - 1].span.end;
            match parts[first..].last_mut() {
                Some((last, length)) if words.len().min(*length) < SHORTEST_PART => {
                    (last.end, *length) = (span.end, *length + words.len());
                }
                _ => parts.push((span, words.len())),
            }
        }
    }
    parts.into_iter().filter(|(_, length)| *length > 1).map(|(span, _)| cut.text[span].to_owned()).collect()
}
