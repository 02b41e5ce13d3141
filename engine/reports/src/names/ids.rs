//! Tails and crew ids, whole or cut short.

use super::{Names, bare, predicates, shape};
use crate::words::lengths::unit;
use crate::words::meaning::Meaning;
use crate::words::pieces::Text;
use crate::words::signs::Sign;
use crate::words::{lexicon, vocabulary};

impl Names<'_> {
    /// A tail or crew id, with its hyphen, with a space for it, or with neither.
    pub fn id(&self, text: &Text, at: usize) -> Option<(Meaning, usize)> {
        if text.follows(at, "gate stand terminal seat door bay taxiway") || !text.is_alphanumeric(at) {
            return None;
        }
        let (mut written, mut spaced, mut found) = (String::new(), false, None);
        for end in at + 1..=(at + 7).min(text.0.len()) {
            spaced |= end > at + 1 && !text.glued(end - 1);
            written.push_str(text.word(end - 1));
            if !text.is_alphanumeric(end - 1) && !text.is(end - 1, "-") {
                break;
            }
            if !text.starts_word(end) || !text.is_alphanumeric(end - 1) {
                continue;
            }
            let is_number = written.bytes().all(|byte| byte.is_ascii_digit());
            let introduced = text.follows(at, "crew member id captain capt cpt officer fo purser tail ship aircraft")
                || (written.len() >= 3
                    && !text.continues_word(at)
                    && !text.follows(at, "on of for flight flt")
                    && !self.is_airline(text.word(at.wrapping_sub(1)))
                    && (predicates::is_of_members(text, end) || self.has_rank(&written, text, end)));
            let is_code = written.contains(|letter: char| letter.is_ascii_digit())
                || (written.contains('-') && text.capitals(at));
            match self.ids.get(&bare(&written)) {
                _ if is_number && (!introduced || unit(text, end).is_some()) => {}
                Some(Meaning::Crew(_)) if spaced => {}
                Some(meaning) => found = Some((meaning.clone(), end)),
                None if found.is_none() && is_code && !spaced && self.shapes.contains(&shape(&written)) => {
                    let is_type =
                        self.network.aircraft.iter().any(|aircraft| aircraft.model.eq_ignore_ascii_case(&written));
                    // "In T2" and "L1 door"
                    let is_a_label = text.follows(at, "in at")
                        || Sign::at(text, end).is_some_and(|(sign, _)| sign == Sign::Fitting && written.len() <= 2);
                    found = (!is_type && !is_a_label).then_some((Meaning::Stranger, end));
                }
                None => {}
            }
        }
        found.or_else(|| self.short_tail(text, at))
    }

    /// Whether the words at `at` give the rank of the member with this id, as in `1019 capt`.
    fn has_rank(&self, id: &str, text: &Text, at: usize) -> bool {
        let Some(Meaning::Crew(id)) = self.ids.get(id) else { return false };
        vocabulary::phrase(text, at).is_some_and(|(said, _)| said == Meaning::Role(Some(self.network.crew[*id].role)))
    }

    /// `FA`, `RFA` or `D-FA` for `D-ARFA`. A stranger where several tails end so.
    fn short_tail(&self, text: &Text, at: usize) -> Option<(Meaning, usize)> {
        let has_prefix = text.word(at).len() == 1 && text.joins(at + 1, "-");
        let (prefix, last) = if has_prefix { (text.word(at), at + 2) } else { ("", at) };
        let word = text.word(last);
        let is_whole = !text.continues_word(at) && text.starts_word(last + 1) && !text.joins(last + 1, "/ '")
            || text.joins(last + 1, "/") && text.word(last + 2).len() == word.len();
        if !(2..=5).contains(&word.len()) || !word.bytes().all(|byte| byte.is_ascii_lowercase()) || !is_whole {
            return None;
        }
        let mut fitting = self.tails.iter().filter(|(tail, _)| tail.starts_with(prefix) && tail.ends_with(word));
        let (first, is_alone) = (Meaning::Tail(fitting.next()?.1), fitting.next().is_none());
        // An FA may be a flight attendant, and FO or WX is a tail only if it is said to be one.
        let is_marked = has_prefix || text.is(last + 1, "aog") || text.follows(at, "tail reg");
        let is_other = lexicon::is_known(word)
            || self.network.find_airport(word).is_some()
            || (self.is_airline(word) && self.knows_flight(text.word(last + 1)))
            || self.is_call_sign(text, at)
            || text.follows(at, "no one an")
            || text.is(last + 1, "short missing shortage")
            || predicates::is_of_a_person(text, last + 1)
            || (lexicon::is_abbreviation(word) && !predicates::is_of_an_aircraft(text, at, last + 1));
        (is_marked || !is_other).then_some((if is_alone { first } else { Meaning::Stranger }, last + 1))
    }
}
