//! The desk's validation agent. It reads the booking for itself, and says PASS, REVISE or ESCALATE.

use desk::{Check, Draft, Reason, Review, Verdict};
use model::network::document::Audience;
use schemars::JsonSchema;
use serde::Deserialize;
use skymarshal_shared::knowledge::Knowledge;
use skymarshal_shared::prompt::Xml;
use skymarshal_shared::{Context, Pending};
use skymarshal_tickets::TicketStore;
use skymarshal_tickets::agent::{Attempt, Checked, DeskAgent, Job, Step, Subject, Work};

const INSTRUCTIONS: &str = "Check an airline's reply to a passenger's message. Code has checked the English statements \
against the records. Say whether each translation means just what its statement does, and whether the reply answers \
every request in the message.";
const MOST_TOKENS: u32 = 150;

/// A model's word can stop a reply, and cannot pass one that the code has stopped.
#[derive(Clone, Deserialize, JsonSchema)]
struct Opinion {
    /// No translation adds, drops or reverses anything.
    faithful: bool,
    answers_every_request: bool,
}

pub fn handle(context: Context, step: Step) -> Pending<Step> {
    Box::pin(async move {
        let mut attempt = Attempt::begin(DeskAgent::Validation, context.clone(), step).await?;
        let Job::Check { booking_id, now, quote, subject } = attempt.brief.job.clone() else {
            return Err(attempt.misplaced());
        };
        let booked = TicketStore::of(&context.store).booked(&booking_id, now).await?;
        let references = if let Subject::Answer { triage, .. } = &subject { &triage.references[..] } else { &[] };
        let mut evidence = booked.evidence(references);
        if let Some(quote) = quote
            && Knowledge::of(&context.store).is_current(&quote.passage, Audience::Public, now).await?
        {
            evidence.quote = Some(*quote);
        }
        let check = Check { evidence: &evidence, records: &booked.records };
        let review = match &subject {
            Subject::Holding(draft) => check.holding(draft),
            Subject::ByPerson { text, is_exception } => check.by_person(text, *is_exception),
            Subject::Answer { draft, triage, message } => match check.answer(draft, triage, message.as_deref()) {
                review if review.verdict != Verdict::Pass => review,
                review if !draft.is_translated() && !triage.by_model => review,
                _ => second_opinion(&mut attempt, draft).await,
            },
        };
        attempt.report(Work::Checked(Box::new(Checked::new(&subject.text(), review, evidence.facts)))).await
    })
}

/// Code cannot tell what a translation means, so one that no model has read does not pass.
async fn second_opinion(attempt: &mut Attempt, draft: &Draft) -> Review {
    let statements = draft.statements.iter().map(|statement| {
        let translation = statement.translation.iter().map(|text| Xml::new("translation").text(text));
        Xml::new("statement").text(&statement.text).children(translation, 1)
    });
    let prompt = attempt.prompt().children(statements, usize::MAX);
    let tool = ("check_reply", "Whether the reply may be sent", INSTRUCTIONS);
    let opinion = match attempt.has_model() {
        true => attempt.ask(tool, prompt, MOST_TOKENS, |opinion: &Opinion| Ok(opinion.clone())).await,
        false => None,
    };
    let fault = match &opinion {
        _ if !draft.is_translated() => None,
        Some(opinion) => (!opinion.faithful).then_some("a translation does not mean what its statement does"),
        None => Some("no second reader has checked the translation"),
    };
    let unanswered = opinion.filter(|opinion| !opinion.answers_every_request).map(|_| Reason::NotUnderstood);
    Review::new(Vec::from_iter(fault.map(str::to_owned)), Vec::from_iter(unanswered))
}
