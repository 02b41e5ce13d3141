//! An answer that says it all again.

use model::disruption::Disruption;

use super::edit::Edit;
use super::parts::Parts;
use crate::Desk;
use crate::checks::bystanders;
use crate::draft::{Draft, Passage};
use crate::gaps::Missing;
use crate::words::meaning::Meaning;
use crate::words::term::Term;

fn names<'p>(passage: &'p Passage) -> Vec<&'p Meaning> {
    let of = |wanted: fn(&Term) -> bool| {
        Vec::from_iter(passage.statement.terms().filter(|it| wanted(it)).map(|it| &it.meaning))
    };
    let named = of(|term| term.is_flight() || term.is_id());
    if named.is_empty() { of(|term| term.is_place()) } else { named }
}

fn is_same_subject(one: &Passage, other: &Passage) -> bool {
    let is_same = |one: &Meaning, other: &Meaning| match (one, other) {
        (Meaning::Flight { number, .. }, Meaning::Flight { number: other, .. }) => number == other,
        _ => one == other,
    };
    // "ZZ412 delayed" does not replace "the captain of ZZ412 is sick".
    let is_rival = |(own, other): (&Disruption, &Disruption)| own.subject() == other.subject();
    let differ = one.gaps.is_empty()
        && other.gaps.is_empty()
        && !one.found.iter().flat_map(|own| other.found.iter().map(move |it| (own, it))).any(is_rival);
    !differ && names(one).iter().any(|own| names(other).iter().any(|other| is_same(own, other)))
}

/// The answer takes the place of the passages about its subjects, and of one unclear passage for each subject that is new.
pub(super) fn restated(draft: &Draft, answer: &str, desk: &Desk) -> String {
    let new = Draft::of(answer, desk);
    let is_said_again = |old: &Passage| new.passages.iter().any(|new| is_same_subject(old, new));
    let mut fresh =
        new.passages.iter().filter(|new| !draft.passages.iter().any(|old| is_same_subject(old, new))).count();
    let (mut edit, mut kept, mut reasons) = (Edit::default(), 0, Vec::new());
    for old in &draft.passages {
        let is_unnamed = old
            .gaps
            .iter()
            .any(|gap| gap.missing.is_a_name() || matches!(gap.missing, Missing::Event | Missing::Confirmation))
            || names(old).is_empty();
        // With no gap at all, the case asked because the whole did not fit the schedule.
        let is_replaced = !is_said_again(old) && fresh > 0 && (is_unnamed || draft.gaps().next().is_none());
        fresh -= usize::from(is_replaced);
        let stray = old.gaps.iter().find(|gap| gap.missing == Missing::Word).and_then(|gap| gap.words.clone());
        let is_explained = |words: &std::ops::Range<usize>| {
            draft.report.get(words.clone()).is_some_and(|number| answer.contains(number))
        };
        if is_said_again(old) || is_replaced {
            let (own, others) = (names(old), new.passages.iter().flat_map(names).count());
            let is_whole = own.len() <= others
                || is_replaced
                || bystanders::gap(&old.statement).is_some()
                || old.gaps.iter().any(|gap| gap.missing == Missing::Confirmation);
            edit = if is_whole {
                edit.replace(old.source.clone(), "")
            } else {
                kept += 1;
                without_names(edit, old, &new)
            };
            reasons.push(Parts::of(draft, old).reason());
        } else {
            edit = stray.filter(is_explained).into_iter().fold(edit, |edit, words| edit.replace(words, ""));
            kept += 1;
        }
    }
    let has_cause = new.terms.iter().any(|term| term.sign.is_some() && term.kind().is_none() && !term.is_id());
    let reason = match (&reasons[..], &new.passages[..]) {
        ([reason], [_]) if !has_cause => reason.as_str(),
        _ => "",
    };
    // A reason that was itself the trouble must not come back with it.
    let with_reason = format!("{answer}{reason}");
    let answer = if Draft::of(&with_reason, desk).gaps().count() > new.gaps().count() { answer } else { &with_reason };
    match edit.apply(draft.report) {
        rest if kept == 0 || rest.is_empty() => answer.to_owned(),
        rest => format!("{}. {answer}", rest.trim_end_matches(['.', ',', ' ']).trim_end_matches(" and")),
    }
}

/// Where a passage lists several flights, those that the answer leaves out stay in it.
fn without_names(edit: Edit, old: &Passage, new: &Draft) -> Edit {
    let number =
        |term: &Term| if let Meaning::Flight { number, .. } = &term.meaning { Some(number.clone()) } else { None };
    let is_said = |term: &&Term| {
        new.terms.iter().any(|new| {
            (term.is_id() && new.meaning == term.meaning) || (term.is_flight() && number(new) == number(term))
        })
    };
    edit.remove(old.statement.terms().filter(is_said))
}
