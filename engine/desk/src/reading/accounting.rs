//! Accounts for every clause of a sentence, as answered or as harmless.
//!
//! It looks for nothing bad. A clause passes only if each of its words is known, none of them could carry weight, and
//! it is plainly about the journey. So a matter that nobody thought of goes to a person, however it is worded.

use std::ops::Range;

use text::scan::among;

use super::clauses::Clause;
use super::lexicon::LEXICON;
use super::words::Word;

/// Known words that have nothing to do with a journey, in a request, in a clause on the journey, and in any other.
const MOST_STRAY_ASKED: usize = 1;
const MOST_STRAY_TOLD: usize = 4;
const MOST_STRAY_UNANCHORED: usize = 2;
/// A shorter word is too like too many others for any but a plain slip to be corrected.
const SHORTEST_GUESS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub(super) enum Account {
    Settled,
    /// It asks about the airport or the cabin, of which a booking says nothing.
    BeyondTheRecords,
    Open,
    /// Open, and it tells of something that has nothing to do with a journey.
    Foreign,
    /// Open, and it tells of another person, or may tell of the writer's own state.
    OfAPerson,
    /// Open, with a word of the body, of despair or of violence.
    Alarming,
}

/// For each word of a sentence, what the lexicon makes of it.
pub(super) struct Ledger<'a> {
    words: &'a [Word],
    answered: &'a [bool],
    /// Says nothing by itself.
    idle: Vec<bool>,
    /// Only points back to what has been asked.
    referring: Vec<bool>,
    /// Usual in a message about a flight.
    usual: Vec<bool>,
    /// Shows that a clause is about the journey, the wait or how the writer takes them.
    anchor: Vec<bool>,
    occasion: Vec<bool>,
    /// Anywhere in the message.
    has_occasion: bool,
    loaded: Vec<bool>,
    modal: Vec<bool>,
    alarming: Vec<bool>,
    /// Someone other than the writer, and not in a part that people usually play in a journey.
    person: Vec<bool>,
    facility: Vec<bool>,
    named: Vec<bool>,
}

fn any_of(names: &[&str], words: &[Word]) -> Vec<bool> {
    let marks = Vec::from_iter(names.iter().map(|name| LEXICON.signal(name).mark(words)));
    (0..words.len()).map(|at| marks.iter().any(|marks| marks[at])).collect()
}

impl<'a> Ledger<'a> {
    /// `literal` lacks the figures of speech.
    pub fn new(words: &'a [Word], literal: &[Word], answered: &'a [bool], has_occasion: bool) -> Self {
        let unless = |name: &str, excuse: &str| {
            let excused = LEXICON.signal(excuse).mark(words);
            Vec::from_iter(
                LEXICON.signal(name).mark(literal).into_iter().zip(excused).map(|(is, excused)| is && !excused),
            )
        };
        Self {
            idle: any_of(
                &["empty", "aside", "upset", "mention", "acceptance", "courtesy", "thanks", "greeting"],
                words,
            ),
            referring: any_of(&["referring"], words),
            usual: any_of(&["small", "usual", "journey", "occasion", "company", "person"], words),
            anchor: any_of(&["journey", "mention", "upset", "occasion", "pastime", "company"], words),
            occasion: any_of(&["occasion"], words),
            loaded: unless("loaded", "unloaded"),
            modal: unless("modal", "mundane").into_iter().zip(answered).map(|(is, answered)| is && !answered).collect(),
            alarming: unless("alarming", "unloaded"),
            person: unless("person", "company"),
            facility: unless("facility", "located"),
            named: any_of(&["naming"], words),
            has_occasion,
            words,
            answered,
        }
    }

    pub fn is_idle(&self, words: &Range<usize>) -> bool {
        words.clone().all(|at| self.idle[at])
    }

    fn is_unknown(&self, at: usize) -> bool {
        let word = &self.words[at];
        // "Scan" is a letter away from "scam", and no slip of the fingers.
        let is_likely = word.is_slip || word.text.len() >= SHORTEST_GUESS;
        let is_sure = self.answered[at] || (is_likely && !self.is_stray(at));
        match () {
            () if word.is_label => !(self.named[at] || (word.is_guess && self.answered[at])),
            () => word.senses.is_empty() || (word.is_guess && !is_sure),
        }
    }

    fn is_stray(&self, at: usize) -> bool {
        !(self.answered[at] || self.idle[at] || self.usual[at] || self.anchor[at])
    }

    pub fn account(&self, Clause { words, request, is_question }: &Clause) -> Account {
        let has = |marks: &[bool]| marks[words.clone()].contains(&true);
        let says = |listed: &str| self.words[words.clone()].iter().any(|word| among(&word.text, listed));
        let strays = words.clone().filter(|at| self.is_stray(*at)).count();
        let is_doubtful =
            words.clone().any(|at| self.is_unknown(at)) || has(&self.loaded) || (!is_question && has(&self.modal));
        let is_denied = says("not never no nothing nobody");
        // Whoever tells why they travel may go on about it.
        let goes_on = self.has_occasion && !is_denied;
        let is_anchored = has(self.answered) || has(&self.anchor);
        let is_plain = match request {
            Some(request) => {
                // "Until when?" and "Does mine count?" only go on with another question.
                let follows_up = *is_question && request.clone().all(|at| self.idle[at] || self.referring[at]);
                let is_met = self.answered[request.clone()].contains(&true) || self.is_idle(request) || follows_up;
                is_met && strays <= MOST_STRAY_ASKED
            }
            None if is_anchored || goes_on => strays <= MOST_STRAY_TOLD,
            None if self.is_idle(words) => true,
            // What "I" or "you" did or will do is never let pass for its small words alone.
            None if says("i me my you") => false,
            None => strays <= MOST_STRAY_UNANCHORED,
        };
        // They are only who the question or the occasion is about.
        let is_bystander = (has(self.answered) || has(&self.occasion))
            && strays <= MOST_STRAY_ASKED
            && !is_denied
            && !says("need needs needed must has had");
        let is_of_another = has(&self.person) && !is_bystander;
        match () {
            () if has(&self.alarming) => Account::Alarming,
            () if has(&self.person) && is_doubtful => Account::OfAPerson,
            () if is_of_another && !is_question && (is_denied || !(is_anchored || goes_on)) => Account::OfAPerson,
            () if request.is_some() && has(&self.facility) && !is_doubtful => Account::BeyondTheRecords,
            () if is_plain && !is_doubtful && !is_of_another => Account::Settled,
            () if is_doubtful && !is_question && !has(&self.anchor) && !goes_on && says("i me my myself") => {
                Account::OfAPerson
            }
            () if !is_question && !goes_on && !has(&self.anchor) && !has(self.answered) => Account::Foreign,
            () => Account::Open,
        }
    }
}
