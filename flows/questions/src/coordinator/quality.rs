//! The signs, in a question's steps, that its answer may not be what was wanted.

use questions::snapshot::ESTIMATED;
use questions::{Finding, Liberties, Next, Step};
use tiers::measures::{Flaw, Quality};

use crate::answer::{AnswerStatus, Content};

pub(super) fn of(content: &Content, steps: &[Step]) -> Quality {
    match (content.status, &content.knowledge) {
        (AnswerStatus::Answered, Some(found)) => Quality::of_a_search(found.confidence),
        (AnswerStatus::Answered, None) => Quality::with(flaws(content, steps)),
        (AnswerStatus::NeedsClarification, _) if !content.gave_up => Quality::with([Flaw::AskedBack]),
        _ => Quality::with([Flaw::Failed]),
    }
}

fn flaws(content: &Content, steps: &[Step]) -> impl Iterator<Item = Flaw> {
    let by_model = steps.iter().any(|step| matches!(step.finding, Finding::Planned { by_model: true, .. }));
    let has_nothing = content.rows.iter().flat_map(|row| row.values()).all(|cell| cell.is_null() || *cell == 0);
    let has_failed = steps.iter().any(|step| matches!(step.finding, Finding::Failed { .. }));
    let plans = steps.iter().filter(|step| step.agent == Next::Planner).count();
    let liberties = Liberties::among(&content.notes);
    let signs = [
        (Flaw::ReadByModel, by_model),
        (Flaw::EmptyModelPlan, by_model && has_nothing),
        (Flaw::CutOff, content.truncated),
        (Flaw::SecondTry, has_failed || plans > 1),
        (Flaw::EstimatedData, content.notes.iter().any(|note| note.starts_with(ESTIMATED))),
        (Flaw::CorrectedWord, liberties.corrected_a_word),
        (Flaw::AssumedPeriod, liberties.chose_the_period),
    ];
    signs.into_iter().filter_map(|(flaw, shows)| shows.then_some(flaw))
}
