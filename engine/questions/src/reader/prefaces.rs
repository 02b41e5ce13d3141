//! A situation that is told before a question. It may narrow the question or not, so it is asked about.

use super::grammar::{FLIGHTS, STRANDED};
use super::terms::Said;
use super::vocabulary::{Term, Word};
use super::words::folded;
use super::{Doubt, Reader};

const TELLING: [&str; 9] = ["got", "ive", "weve", "theres", "i have", "we have", "have a", "there is", "there are"];
/// These begin a question wherever they stand, and the others only after a pause.
const ASKING: [&str; 5] = ["what", "whats", "whens", "wheres", "how"];
const ASKING_AFTER_A_PAUSE: [&str; 15] =
    ["when", "where", "who", "whos", "which", "is", "are", "do", "does", "any", "can", "show", "list", "give", "next"];

/// What comes before the question, and the question.
fn parted(text: &str) -> Option<(String, String)> {
    let words = Vec::from_iter(text.split_whitespace());
    let asks = |at: &usize| {
        let (word, is_paused) = (folded(words[*at]), words[at - 1].ends_with([',', '.', ';', ':', '!', '-', '–', '—']));
        ASKING.contains(&word.as_str()) || (is_paused && ASKING_AFTER_A_PAUSE.contains(&word.as_str()))
    };
    let at = (1..words.len()).rfind(asks)?;
    Some((words[..at].join(" "), words[at..].join(" ")))
}

impl Reader<'_> {
    /// "Got a stranded pax in Rome, what's our next one out?" is not about the stranded.
    pub(super) fn doubt_of_a_preface(&self, text: &str, whole: &[Said]) -> Option<Doubt> {
        let (preface, question) = parted(text)?;
        let [told, asked] = [&preface, &question].map(|part| self.terms(part, &mut Vec::new()));
        let line = format!(" {} ", folded(&preface));
        let is_telling = !preface.ends_with('?') && TELLING.iter().any(|it| line.contains(&format!(" {it} ")));
        let narrows = |it: &&Said| {
            matches!(it.term, Term::Subject(_) | Term::Is(_))
                && it.term != Term::Subject(FLIGHTS)
                && whole.iter().any(|own| own.term == it.term)
                && asked.iter().all(|own| own.term != it.term)
        };
        let asks = |test: fn(&Term) -> bool| asked.iter().any(|it| test(&it.term));
        let picks_by_time =
            asks(|it| matches!(it, Term::Word(Word::Next | Word::Last) | Term::Rank(_, Some("moment"))));
        let has_a_noun = asks(|it| matches!(it, Term::Subject(_) | Term::Field(_)));
        let has_a_name = asks(|it| matches!(it, Term::Place(_) | Term::Name(..)));
        let is_apart = told.iter().filter(narrows).any(|it| match it.term {
            _ if is_telling => picks_by_time || has_a_noun || has_a_name,
            Term::Subject(subject) => {
                (picks_by_time && (has_a_name || subject == STRANDED)) || (has_a_noun && has_a_name)
            }
            _ => false,
        });
        let question = "I cannot tell whether what comes before the question narrows it. Could you ask it by itself?";
        is_apart.then(|| Doubt::Unread(question.to_owned()))
    }
}
