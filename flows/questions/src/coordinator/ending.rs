//! Puts the answer together from the agents' findings, and adds it to the session.

use questions::schema::{self, Source};
use questions::snapshot::standing_version;
use questions::{Destination, Finding, MOST_ROUNDS, Next, Step};
use serde_json::json;
use skymarshal_shared::controls::CacheKey;
use skymarshal_shared::{AuditEvent, Context, Error};
use tiers::delegation::COORDINATOR;
use tiers::measures::Cached;

use super::quality;
use super::steering::{Chosen, choice_name};
use crate::answer::{Answer, AnswerStatus, Choice, Content};
use crate::inquiry::{Inquiry, QuestionStore};
use crate::turn::Turn;

/// Each follow-up reads its whole thread again.
const LONGEST_THREAD: usize = 30;
/// Stated figures for the cache to go by, and not measured ones.
const CONFIDENCE_IN_THE_RULES: f64 = 1.0;
const CONFIDENCE_IN_A_MODEL: f64 = 0.9;
const GIVING_UP: &str = "I am sorry, but I still cannot tell what you want to know. Try a question such as \"How many \
flights leave today?\", or write it in SQL.";

/// Every user may see the same data, so the key names nobody. A statement is never kept: it may read the clock.
fn key(turn: &Turn) -> Option<CacheKey> {
    let (asked, opened) = (&turn.asked, &turn.opened);
    let setting = json!([asked.now, asked.earlier, asked.ask.max_rows, opened.routed.route.highest]).to_string();
    let covers = [asked.network.as_str(), &standing_version(&opened.standing), &setting];
    let question = asked.ask.question.as_deref().filter(|_| !asked.ask.steer)?;
    Some(CacheKey::new("ask", question, opened.routed.route.tier, &covers, &turn.context.models))
}

pub(super) async fn cached(turn: &mut Turn) -> Option<Content> {
    turn.spent.cache = key(turn).map(|_| Cached::Miss)?;
    let (content, found) = turn.context.store.cache.get(&turn.opened.routed, &key(turn)?).await?;
    turn.spent.cache = found;
    Some(content)
}

fn content_of(steps: &[Step], rounds: u8) -> Content {
    let findings = || steps.iter().rev().map(|step| &step.finding);
    let ran = findings().find_map(|it| {
        if let Finding::Ran { query, rows, currency, caveats } = it {
            Some((query, rows, currency, caveats))
        } else {
            None
        }
    });
    match (findings().find(|finding| !matches!(finding, Finding::Clear)), ran) {
        (Some(Finding::Worded { worded, summary }), Some((query, rows, currency, caveats))) => {
            let assumed =
                findings().find_map(|it| if let Finding::Planned { assumed, .. } = it { Some(assumed) } else { None });
            let content = Content {
                summary: summary.clone(),
                findings: worded.findings.clone(),
                notes: assumed.into_iter().flatten().chain(caveats).cloned().collect(),
                how: worded.how.clone(),
                period: worded.period.clone(),
                chart: worded.chart.clone(),
                currency: Some(currency.clone()),
                sql: Some(query.sql.clone()),
                parameters: query.parameters.clone(),
                plan: Finding::plan_among(steps).cloned(),
                ..Content::saying(AnswerStatus::Answered, &worded.answer)
            };
            content.with(rows)
        }
        (Some(Finding::Asks { .. }), _) if rounds >= MOST_ROUNDS => {
            Content { gave_up: true, ..Content::saying(AnswerStatus::NeedsClarification, GIVING_UP) }
        }
        (Some(Finding::Asks { question }), _) => Content::asking(question.clone()),
        (Some(Finding::Cannot { reason, suggestion, .. }), _) => Content {
            suggestion: Some(suggestion.clone()),
            ..Content::saying(AnswerStatus::NeedsClarification, reason)
        },
        (Some(Finding::Refused { why }), _) => {
            Content::saying(AnswerStatus::Refused, format!("The query was refused: {why}."))
        }
        (Some(Finding::Failed { error }), _) => {
            Content::saying(AnswerStatus::Failed, format!("An agent failed ({error}). Ask again shortly."))
        }
        _ => Content::saying(AnswerStatus::Failed, "The coordinator stopped before there was an answer. Ask again."),
    }
}

/// `known` is an answer that needed no agent.
pub(super) async fn conclude(inquiry: &Inquiry, mut turn: Turn, known: Option<Content>) -> Result<(), Error> {
    let (store, is_fresh) = (turn.context.store.clone(), known.is_none());
    let mut content = known.unwrap_or_else(|| content_of(&turn.steps, turn.asked.rounds));
    // A cached answer keeps the score that it had.
    let is_answered_here = matches!(turn.opened.destination, Destination::Data | Destination::Knowledge);
    if is_answered_here && turn.asked.ask.question.is_some() && content.quality.is_none() {
        content.quality = Some(quality::of(&content, &turn.steps));
    }
    let (mut spent, mut steps) = (inquiry.spent(), Vec::new());
    let taken = turn.steps.iter().map(|step| (step.agent, Some(step.finding.word().to_owned())));
    for (number, (agent, finding)) in
        Vec::from_iter(taken.chain(is_fresh.then_some((Next::Stop, None)))).into_iter().enumerate()
    {
        let chosen = match turn.context.models.is_none() {
            true => None,
            false => inquiry.run_store.kept::<Chosen>(&choice_name(number)).await?,
        };
        let chosen_by = if chosen.as_ref().is_some_and(|it| it.by_model) { "model" } else { "rules" };
        chosen.into_iter().for_each(|chosen| spent.add(chosen.spent));
        steps.push(Choice { agent, chosen_by: chosen_by.to_owned(), finding });
    }
    spent.add(std::mem::take(&mut turn.spent));
    spent.failed = content.status == AnswerStatus::Failed;
    spent.quality.clone_from(&content.quality);
    if let Some(key) = key(&turn).filter(|_| is_fresh) {
        spent.cache = Cached::Miss;
        let by_model = turn.steps.iter().any(|step| matches!(step.finding, Finding::Planned { by_model: true, .. }));
        let calls = Vec::from_iter(inquiry.done.iter().flat_map(|done| &done.events));
        let (cost_a_call, is_degraded) =
            (!calls.is_empty(), calls.iter().any(|call| !call.details["failure"].is_null()));
        // Cases and tickets change without a new version of anything that the key names.
        let reads_records =
            content.sql.iter().flat_map(|sql| schema::named_in(sql)).any(|table| table.source == Source::Record);
        if content.status == AnswerStatus::Answered && !is_degraded && !reads_records {
            let confidence = if by_model { CONFIDENCE_IN_A_MODEL } else { CONFIDENCE_IN_THE_RULES };
            store.cache.keep(&turn.opened.routed, &key, &content, confidence, cost_a_call).await;
            spent.cheaper_tier = (!by_model && content.summary.is_none()).then_some(1);
        }
    }
    let Turn { asked, opened, mut events, .. } = turn;
    let is_of_the_thread = opened.destination == Destination::Data && asked.ask.question.is_some();
    let mut thread = if is_of_the_thread && !opened.follows { Vec::new() } else { asked.earlier.clone() };
    thread.extend(is_of_the_thread.then(|| asked.ask.text().to_owned()));
    if content.gave_up || thread.len() > LONGEST_THREAD {
        thread.clear();
    }
    let rounds = if is_of_the_thread && content.question.is_some() { asked.rounds + 1 } else { 0 };
    events.push(AuditEvent::now(
        COORDINATOR,
        "answered",
        json!({ "status": content.status, "rows": content.rows.len(), "truncated": content.truncated }),
    ));
    // The answer goes last: whoever reads it may ask the next question at once.
    let (effort, added, recorded) = tokio::join!(
        store.controls.measure(&inquiry.id, &opened.routed, &spent),
        QuestionStore::of(&store).add_turn(&inquiry.id, &asked, thread, rounds),
        inquiry.run_store.record(events)
    );
    added.and(recorded)?;
    let (route, tier, effort) = (Some(opened.destination), Some(effort.tier), Some(effort));
    inquiry
        .answer(Answer { route, content, tier, effort, steps, ..Answer::running(&inquiry.id, &asked) })
        .await
        .map(drop)
}

/// For when the coordinator itself has failed, perhaps before the question was routed.
pub(super) async fn give_up(context: Context, inquiry: Inquiry) -> Result<(), Error> {
    let content = Content::saying(AnswerStatus::Failed, "The coordinator failed. Ask again shortly.");
    inquiry.run_store.cancel_tasks(COORDINATOR).await?;
    match inquiry.opened.clone() {
        Some(opened) => conclude(&inquiry, Turn::new(COORDINATOR, context, &inquiry, opened), Some(content)).await,
        None => inquiry.answer(Answer { content, ..Answer::running(&inquiry.id, &inquiry.asked) }).await.map(drop),
    }
}
