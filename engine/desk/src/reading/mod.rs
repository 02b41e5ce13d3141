//! Reads a passenger's message with no model. Every request in it must be accounted for, or it is not understood.

mod lexicon;
mod pieces;
mod words;

use std::collections::BTreeSet;
use std::ops::Range;

use model::money::Money;
use text::scan::among;

use self::lexicon::LEXICON;
use self::pieces::Cut;
pub use self::pieces::mask;
use self::words::{Sentence, Word};
use crate::kinds::{Reason, Risk, Topic};

/// A question word reaches this far, so that "what hotel will you book" is one request.
const REACH: usize = 4;
/// One unknown word is let pass in this many, and one more.
const WORDS_FOR_AN_UNKNOWN: usize = 20;
/// A sentence with more words that have nothing to do with a journey is about something else too.
const MOST_STRAY_WORDS: usize = 2;

#[derive(Default)]
pub(super) struct MessageIntent {
    pub language: &'static str,
    pub topics: BTreeSet<Topic>,
    pub reasons: BTreeSet<Reason>,
    pub references: Vec<String>,
    /// The sentences that ask about the airline's policy.
    pub policy_questions: Vec<String>,
    pub is_upset: bool,
    pub is_thanks: bool,
    pub asks_for_refund: bool,
    pub accepts: bool,
    pub confirms: bool,
    pub largest_sum: Option<Money>,
    pub asks_for_sum: bool,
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
    if cut.language != "en" {
        reading.reasons.insert(Reason::Language);
        reading.largest_sum = words().filter_map(|word| word.sum).max();
        return reading;
    }
    let mut is_vague = false;
    for (sentence, reasons) in sentences.iter().zip(&found) {
        is_vague |= reading.find_topics(sentence, is_restricted(reasons));
    }
    (reading.is_upset, reading.accepts) = (signalled("upset"), signalled("acceptance"));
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
    if reading.topics.is_empty() {
        reading.is_thanks = signalled("thanks") && !is_vague && !reading.is_upset && !signalled("mention");
        if is_vague || reading.is_upset || signalled("mention") || (signalled("greeting") && words().count() < 4) {
            reading.topics.insert(Topic::Status);
        }
    }
    let unknown = words().filter(|word| word.senses.is_empty()).count();
    let is_blank = reading.topics.is_empty() && !(reading.is_thanks && unknown == 0) && reading.reasons.is_empty();
    if is_blank || unknown > 1 + words().count() / WORDS_FOR_AN_UNKNOWN {
        reading.reasons.insert(Reason::NotUnderstood);
    }
    reading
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

/// What is known to be restricted is understood, and keeps its own priority.
fn reasons_in(sentence: &Sentence) -> Vec<Reason> {
    let words = literal(&sentence.words);
    let mut found = Vec::from_iter(LEXICON.reasons.iter().filter(|it| it.1.occur(&words)).map(|it| it.0));
    if is_restricted(&found) {
        found.retain(|reason| *reason != Reason::NotUnderstood);
    }
    found
}

impl MessageIntent {
    /// Says whether the sentence asks for help without saying with what.
    fn find_topics(&mut self, sentence: &Sentence, is_restricted: bool) -> bool {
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
        self.topics.extend(topics);

        let idle = ["empty", "aside", "upset", "mention", "acceptance"].map(|name| LEXICON.signal(name).mark(words));
        let is_vague = |request: &Range<usize>| request.clone().all(|at| idle.iter().any(|marks| marks[at]));
        let is_met = |request: &Range<usize>| answered[request.clone()].contains(&true) || is_vague(request);
        // Someone who writes "X my ..." is most likely asking for X.
        let may_matter = |at: usize| {
            let is_verb = words.get(at + 1).is_some_and(|next| among(&next.text, "me us my our"));
            is_verb || words[at].is_foreign || requests.iter().any(|request| request.contains(&at))
        };
        let is_understood = match Vec::from_iter((0..words.len()).filter(|at| words[*at].senses.is_empty()))[..] {
            [] => true,
            [only] => !may_matter(only) && !LEXICON.signal("witness").occur(words),
            _ => false,
        };
        let told = Vec::from_iter((0..words.len()).filter(|at| requests.iter().all(|request| !request.contains(at))));
        let tells_of = |name| {
            let marks = LEXICON.signal(name).mark(words);
            told.iter().any(|at| marks[*at])
        };
        let is_about_the_journey = told.iter().filter(|at| !idle.iter().any(|marks| marks[**at])).count() < 2
            || told.iter().any(|at| answered[*at])
            || ["context", "mention", "upset", "aside", "thanks"].into_iter().any(tells_of);
        let usual = ["small", "context", "everyday", "thanks", "greeting"].map(|name| LEXICON.signal(name).mark(words));
        let is_stray = |at: &usize| !answered[*at] && !idle.iter().chain(&usual).any(|marks| marks[*at]);
        let is_harmless = is_about_the_journey
            && (0..words.len()).filter(is_stray).count() <= MOST_STRAY_WORDS
            && (!tells_of("stranger") || tells_of("informant"));
        if !is_understood || !(is_restricted || (is_harmless && requests.iter().all(is_met))) {
            self.reasons.insert(Reason::NotUnderstood);
        }
        requests.iter().any(is_vague)
    }
}

/// The stretches of a sentence that ask for something.
fn requests(Sentence { words, is_question, .. }: &Sentence, literal: &[Word]) -> Vec<Range<usize>> {
    let firsts =
        |name, words| LEXICON.signal(name).find(words).into_iter().filter_map(|places| places.first().copied());
    let clause = |at: usize| words[..=at].iter().rposition(|word| word.opens).unwrap_or(0);
    let ends_clause = |at: usize| words.get(at + 1).is_none_or(|next| next.opens);
    // "It is our anniversary" and "Had enough" ask for nothing.
    let telling: Vec<usize> =
        LEXICON.signal("telling").find(words).into_iter().filter_map(|it| it.last().copied()).collect();
    let is_inverted = |at: usize| words.get(at + 1).is_some_and(|next| among(&next.text, LEXICON.class("subject")));
    let tells = |at: &usize| match words[*at].leads {
        true => !is_question && among(&words[*at].text, LEXICON.class("told")) && !is_inverted(*at),
        false => telling.contains(at),
    };
    let mut starts: BTreeSet<usize> = firsts("request", literal).filter(|at| !tells(at)).collect();
    // "A pillow, please" and "Pillows?" ask for what comes first.
    let trailing = starts.first().copied().filter(|at| words[*at].text == "please" && ends_clause(*at));
    let asked = trailing
        .map(|at| at.saturating_sub(1))
        .or(words.len().checked_sub(1).filter(|_| *is_question && starts.is_empty()));
    starts.extend(asked.map(clause).filter(|at| !literal[*at].senses.is_empty() || words[*at].senses.is_empty()));
    let is_within_reach = |at: usize| {
        let asks = |earlier: usize| starts.contains(&earlier) && among(&words[earlier].text, LEXICON.class("wh"));
        (at.saturating_sub(REACH).max(clause(at))..at).any(asks)
    };
    let starts: Vec<usize> = starts.iter().copied().filter(|at| !is_within_reach(*at)).collect();
    let background: Vec<usize> = firsts("background", words).collect();
    let stretch = |&start: &usize| {
        let stops =
            |at: &usize| words[*at].opens || starts.contains(at) || (*at > start + 2 && background.contains(at));
        start..(start + 1..words.len()).find(stops).unwrap_or(words.len())
    };
    starts.iter().map(stretch).collect()
}
