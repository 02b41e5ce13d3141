//! Accounts for every clause of a sentence, as answered or as harmless.
//!
//! It looks for nothing bad. A clause passes only if each of its words is known, none of them could carry weight, and
//! it is plainly about the journey or something as mild. So a matter that nobody thought of goes to a person.

use std::ops::Range;

use text::scan::among;

use super::clauses::Clause;
use super::lexicon::LEXICON;
use super::words::Word;

/// Known words that are neither mild nor of a journey, in a request and in any other clause.
const MOST_STRAY_ASKED: usize = 1;
const MOST_STRAY_TOLD: usize = 3;
/// More of them may be a second thing that is asked for.
const MOST_MILD_ASKED: usize = 2;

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
    /// Begins a question on the same matter, as in "Is that".
    anaphoric: Vec<bool>,
    /// Usual in a message about a flight.
    usual: Vec<bool>,
    /// Shows that a clause is about the disruption, how the writer takes it or why they travel.
    ground: Vec<bool>,
    /// Shows that it is about something as harmless, such as work or lunch.
    mild: Vec<bool>,
    /// Only tells where, when or with whom.
    setting: Vec<bool>,
    /// Of a harmless use of a word that could carry weight.
    idiom: Vec<bool>,
    filler: Vec<bool>,
    occasion: Vec<bool>,
    message_asks: bool,
    agent: Vec<bool>,
    physical: Vec<bool>,
    loaded: Vec<bool>,
    modal: Vec<bool>,
    /// Stands for what is not named, as "it" does in "I am doing it tonight".
    vague: Vec<bool>,
    alarming: Vec<bool>,
    /// Someone other than the writer, and not in a part that people usually play in a journey.
    person: Vec<bool>,
    grown: Vec<bool>,
    facility: Vec<bool>,
    named: Vec<bool>,
}

fn any_of(names: &[&str], words: &[Word]) -> Vec<bool> {
    let marks = Vec::from_iter(names.iter().map(|name| LEXICON.signal(name).mark(words)));
    (0..words.len()).map(|at| marks.iter().any(|marks| marks[at])).collect()
}

impl<'a> Ledger<'a> {
    /// `literal` lacks the figures of speech.
    pub fn new(words: &'a [Word], literal: &[Word], answered: &'a [bool], message_asks: bool) -> Self {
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
            anaphoric: any_of(&["anaphoric"], words),
            usual: any_of(&["usual", "person"], words),
            ground: any_of(&["mention", "upset", "occasion"], words),
            mild: any_of(&["mild"], words),
            setting: any_of(&["journey", "company"], words),
            idiom: any_of(&["unloaded", "mundane", "definite"], words),
            filler: any_of(&["filler"], words),
            physical: any_of(&["physical"], words),
            agent: any_of(&["agent"], literal),
            occasion: any_of(&["occasion"], words),
            loaded: unless("loaded", "unloaded"),
            modal: unless("modal", "mundane").into_iter().zip(answered).map(|(is, answered)| is && !answered).collect(),
            vague: unless("vague", "definite"),
            alarming: unless("alarming", "unloaded"),
            person: unless("person", "company"),
            grown: any_of(&["grown"], words),
            facility: unless("facility", "located"),
            named: any_of(&["naming"], words),
            message_asks,
            words,
            answered,
        }
    }

    pub fn is_idle(&self, words: &Range<usize>) -> bool {
        words.clone().all(|at| self.idle[at])
    }

    fn is_unknown(&self, at: usize) -> bool {
        let word = &self.words[at];
        // "Struck" is a letter away from "stuck", and no slip of the fingers.
        let is_sure = self.answered[at] || (word.is_slip && !self.is_stray(at));
        match () {
            () if word.is_label => !(self.named[at] || (word.is_guess && self.answered[at])),
            () => word.senses.is_empty() || (word.is_guess && !is_sure),
        }
    }

    fn is_stray(&self, at: usize) -> bool {
        !(self.answered[at] || self.idle[at] || self.usual[at] || self.idiom[at] || self.ground[at] || self.setting[at])
    }

    /// Whether a clause that asks nothing is no more than the background to a request.
    fn is_background(&self, words: &Range<usize>) -> bool {
        let count = |test: &dyn Fn(usize) -> bool| words.clone().filter(|at| test(*at)).count();
        let is_stray = |at: usize| self.is_stray(at) && !self.mild[at];
        // Harm is done by and to things, so a word for one counts three times.
        let strays = count(&is_stray) + 2 * count(&|at| is_stray(at) && self.physical[at]);
        // Where nothing is asked, what is told is itself the matter.
        let grounds = count(&|at| self.ground[at] || (self.mild[at] && self.message_asks));
        match () {
            () if grounds > 0 => strays <= (MOST_STRAY_ASKED + grounds).min(MOST_STRAY_TOLD),
            // Anything at all can happen at a gate, or take an hour.
            () if count(&|at| self.answered[at] || self.setting[at]) > 0 => strays <= MOST_STRAY_ASKED,
            () if self.is_idle(words) || words.clone().all(|at| self.idiom[at] || self.filler[at]) => true,
            // What anyone did or will do is never let pass for its small words alone.
            () if count(&|at| self.agent[at]) > 0 => false,
            () => strays <= MOST_STRAY_ASKED,
        }
    }

    /// Whether a clause of a request holds nothing but what is answered.
    fn is_met(&self, words: &Range<usize>, request: &Range<usize>, is_question: bool) -> bool {
        // "Until when?" and "Does mine count?" only go on with another question.
        let is_of_the_same = self.anaphoric[request.clone()].contains(&true);
        let adds_nothing = |at: usize| self.idle[at] || self.referring[at] || (is_of_the_same && !self.is_stray(at));
        let follows_up = is_question && request.clone().all(adds_nothing);
        let is_met = self.answered[request.clone()].contains(&true) || self.is_idle(request) || follows_up;
        let strays = words.clone().filter(|at| self.is_stray(*at) && !(follows_up && self.referring[*at]));
        let (mild, other): (Vec<_>, Vec<_>) = strays.partition(|at| self.mild[*at]);
        // "And book a minibus" has no share in the answer to what came before it.
        let most_mild = if self.answered[words.clone()].contains(&true) { MOST_MILD_ASKED } else { 0 };
        is_met && other.len() <= MOST_STRAY_ASKED && other.len() + mild.len() <= MOST_STRAY_ASKED + most_mild
    }

    pub fn account(&self, Clause { words, request, is_question }: &Clause) -> Account {
        let has = |marks: &[bool]| marks[words.clone()].contains(&true);
        let says = |listed: &str| self.words[words.clone()].iter().any(|word| among(&word.text, listed));
        let strays = words.clone().filter(|at| self.is_stray(*at) && !self.mild[*at]).count();
        let is_ordinary = has(&self.ground) || has(&self.mild);
        let is_doubtful = words.clone().any(|at| self.is_unknown(at))
            || has(&self.loaded)
            || (!is_question && (has(&self.modal) || has(&self.vague)));
        let is_denied = says("not never no nothing nobody");
        let is_placed = has(&self.ground) || has(&self.setting);
        let is_plain = match request {
            Some(request) => self.is_met(words, request, *is_question),
            None => self.is_background(words),
        };
        // They are only who the question or the occasion is about.
        let is_named = (request.is_some() && has(self.answered)) || has(&self.occasion);
        let is_bystander = is_named && strays <= MOST_STRAY_ASKED && !says("has had");
        // Of a child or someone old, even that much may be a worry.
        let are_grown = words.clone().all(|at| !self.person[at] || self.grown[at]);
        let is_busy = are_grown && is_ordinary && strays == 0 && !says("went gone left");
        let is_bystander = (is_bystander || is_busy) && !is_denied && !says("need needs needed must");
        let is_of_another = has(&self.person) && !is_bystander;
        let is_of_a_dependant = is_of_another && !are_grown;
        let is_harm = has(&self.loaded) && has(&self.physical);
        let is_told = !is_question && !is_placed;
        match () {
            () if has(&self.alarming) => Account::Alarming,
            () if has(&self.person) && is_doubtful => Account::OfAPerson,
            () if is_of_another && !is_question && (is_denied || !(is_placed || has(self.answered))) => {
                Account::OfAPerson
            }
            () if request.is_some() && has(&self.facility) && !is_doubtful => Account::BeyondTheRecords,
            () if is_plain && !is_doubtful && !is_of_another => Account::Settled,
            () if !is_question && (has(&self.vague) || is_harm || is_of_a_dependant) => Account::OfAPerson,
            () if is_told && is_doubtful && says("i me my myself") => Account::OfAPerson,
            () if is_told && !has(self.answered) && (is_doubtful || strays > 0) => Account::Foreign,
            () if !is_question && !has(&self.ground) && has(&self.loaded) => Account::Foreign,
            () => Account::Open,
        }
    }
}
