//! An answer fills the piece that was asked for, where that piece stands, and the rest of the report stays as it was.
//!
//! The outcome is a report again, so a case keeps no other state between its questions.

mod edit;
mod filling;
mod parts;
mod restating;

use text::scan::among;

use self::edit::Edit;
use self::filling::Said;
use self::parts::Parts;
use self::restating::restated;
use crate::draft::{Draft, Passage};
use crate::gaps::{Gap, Missing};
use crate::question::Question;
use crate::shorthand::hearing;
use crate::words::term::Term;
use crate::{Desk, review};

/// `None` if the answer fills nothing.
pub(crate) fn apply(report: &str, answer: &str, desk: &Desk) -> Option<String> {
    let draft = review(report, desk);
    let answer = chosen(&draft, answer.trim().trim_end_matches(['.', '!']), desk);
    // Radio speech and other languages are for a model to read, but they too may say it all again.
    let heard = hearing::spell_out(&answer, desk.network);
    let restates = |words: &str| Draft::of(words, desk).passages.iter().any(is_complete);
    if restates(&answer) || restates(&heard) {
        return Some(restated(&draft, &answer, desk)).filter(|new| new != report);
    }
    let (mut mended, mut spare) = (report.to_owned(), Vec::new());
    for piece in pieces(&answer, desk) {
        match fill(&mended, piece, desk) {
            Some(filled) => mended = filled,
            None => spare.push(piece),
        }
    }
    if mended == report {
        return fill(report, &answer, desk);
    }
    // What else it says, such as a cause or a doubt, is said of the same subject.
    let asked = draft.passages.iter().position(|passage| !passage.gaps.is_empty()).unwrap_or(0);
    let new = Draft::of(&mended, desk);
    let passage = new.passages.get(asked).or(new.passages.last())?;
    let is_repeated = |piece: &&str| {
        let is_old = |term: &Term| term.is_flight() && passage.statement.any(|old| old.meaning == term.meaning);
        Said::new(piece, desk).terms.iter().all(is_old)
    };
    let more: String =
        spare.into_iter().filter(|piece| !is_repeated(piece)).map(|piece| format!(", {piece}")).collect();
    Some(Edit::default().insert(passage.source.end, more).apply(&mended))
}

/// A choice's answer, for its letter, its label, or a yes to the only one.
fn chosen(draft: &Draft, answer: &str, desk: &Desk) -> String {
    let offered = Question::of(draft, desk).map(|question| question.clarification).unwrap_or_default();
    if let ([Missing::Event], [only]) = (&offered.missing[..], &offered.choices[..])
        && among(&answer.to_lowercase(), "yes confirmed")
    {
        return only.answer.clone();
    }
    let mut choices = offered.lettered();
    let picked = choices
        .find(|(letter, it)| [&letter.to_string(), &it.label].iter().any(|name| name.eq_ignore_ascii_case(answer)));
    picked.map_or(answer, |(_, choice)| &choice.answer).to_owned()
}

/// It has a subject and says what has happened to it.
fn is_complete(passage: &Passage) -> bool {
    let statement = &passage.statement;
    let is_subject = |term: &Term| term.is_flight() || term.is_id() || term.is_place();
    let is_unnamed = |gap: &Gap| gap.words.is_none() && gap.choices.is_empty() && gap.missing.is_a_name();
    !statement.kinds().is_empty() && statement.any(is_subject) && !passage.gaps.iter().any(is_unnamed)
}

/// `ZZ412 45 minutes, fog` is a name, a length and a cause.
fn pieces<'a>(answer: &'a str, desk: &Desk) -> Vec<&'a str> {
    let terms = Said::new(answer, desk).terms;
    let (mut cuts, mut is_name) = (vec![0], true);
    for (at, term) in terms.iter().enumerate() {
        let starts_news = term.is_figure() || term.kind().is_some() || term.is("until till for by etd eta landing");
        let follows_name = at > 0
            && is_name
            && !terms[at - 1].is("the at")
            && terms[..at].iter().any(|it| it.is_flight() || it.is_id() || it.is_place());
        if (term.is(", ; \n") && !terms.get(at + 1).is_some_and(Term::is_flight)) || (starts_news && follows_name) {
            cuts.push(term.source.start);
        }
        is_name &= !starts_news;
    }
    cuts.push(answer.len());
    let cut = cuts.windows(2).filter_map(|ends| answer.get(ends[0]..ends[1]));
    cut.map(|piece| piece.trim_matches([' ', ',', ';', '\n'])).filter(|piece| !piece.is_empty()).collect()
}

/// The report with the first gap that `piece` settles.
fn fill(report: &str, piece: &str, desk: &Desk) -> Option<String> {
    let (draft, said) = (review(report, desk), Said::new(piece, desk));
    let count = |draft: &Draft, gap: &Gap| draft.gaps().filter(|(_, other)| other.question == gap.question).count();
    draft.gaps().find_map(|(passage, gap)| {
        let edits = filling::edits(gap, &Parts::of(&draft, passage), &said, desk).into_iter();
        // Of two things said of one flight, neither is kept.
        let rivals = draft.passages.iter().filter(|other| {
            gap.missing == Missing::Event
                && said.has_verb()
                && !std::ptr::eq(*other, passage)
                && other
                    .found
                    .iter()
                    .any(|it| passage.found.iter().any(|own| own.leg().is_some() && own.leg() == it.leg()))
        });
        let mut mended = edits
            .map(|edit| rivals.clone().fold(edit, |edit, rival| edit.replace(rival.source.clone(), "")).apply(report));
        mended.find(|new| !new.is_empty() && count(&review(new, desk), gap) < count(&draft, gap))
    })
}
