//! The desk's response agent: a draft with its sources and doubts. It can neither send nor pay.

use desk::Draft;
use schemars::JsonSchema;
use serde::Deserialize;
use skymarshal_shared::prompt::Xml;
use skymarshal_shared::{Context, Pending};
use skymarshal_tickets::agent::{Attempt, DeskAgent, Job, Step, Work};

/// The passenger's own words are not shown, so nothing in them can steer the reply.
const INSTRUCTIONS: &str = "Translate each statement of an airline's reply into the given language, warmly and politely, \
sentence for sentence. Add and drop nothing. Copy sums (EUR 400), times (14:45), figures, flight numbers, places, names \
of laws and quoted words exactly as they are written. Put right any faults that are listed.";
const MOST_TOKENS: u32 = 1500;

#[derive(Deserialize, JsonSchema)]
struct Translation {
    /// One for each statement, in order.
    statements: Vec<String>,
}

pub fn handle(context: Context, step: Step) -> Pending<Step> {
    Box::pin(async move {
        let mut attempt = Attempt::begin(DeskAgent::Response, context, step).await?;
        let Job::Draft { triage, evidence } = attempt.brief.job.clone() else { return Err(attempt.misplaced()) };
        let mut draft = Draft::of(&triage, &evidence);
        // A draft for a person stays in English.
        if attempt.has_model() && triage.language != draft.language && draft.doubts.is_empty() {
            let statements = draft.statements.iter().map(|statement| Xml::new("statement").text(&statement.text));
            let prompt = attempt.prompt().with("language", &triage.language).children(statements, usize::MAX);
            let check = |answer: &Translation| draft.clone().translated(&triage.language, answer.statements.clone());
            let tool = ("translate_reply", "The reply in the passenger's language", INSTRUCTIONS);
            let translated = attempt.ask(tool, prompt, MOST_TOKENS, check).await;
            draft = translated.unwrap_or(draft);
        }
        attempt.report(Work::Drafted(draft)).await
    })
}
