//! Questions, the front door, and each caller's own sessions.

use axum::extract::State;
use axum::http::{Method, StatusCode};
use axum::{Extension, Json};
use jiff::Timestamp;
use model::demands::Demands;
use questions::schema::{self, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use skymarshal_questions::{Answer as Answered, AnswerStatus, Ask, QuestionStore, Questions, Session};
use skymarshal_shared::AuditEvent;
use tiers::Payer;

use super::{Answer, Route};
use crate::Api;
use crate::identity::{Identity, Role};
use crate::input::{Named, Sent};
use crate::problem::Problem;

type Caller = Extension<Identity>;

pub fn routes() -> Vec<Route> {
    vec![
        Route::new((Method::POST, "/v1/questions"), Role::Viewer, "Ask a question, in words or in SQL", ask)
            .takes::<Ask>()
            .gives::<Answered>(),
        Route::new(
            (Method::POST, "/v1/requests"),
            Role::Viewer,
            "Send any text; a reporter's may open a case or a ticket",
            request,
        )
        .takes::<FreeText>()
        .gives::<Answered>(),
        Route::new((Method::GET, "/v1/questions/{id}"), Role::Viewer, "The answer to a question of yours", read)
            .gives::<Answered>(),
        Route::new((Method::GET, "/v1/questions/{id}/audit"), Role::Viewer, "The steps of a question of yours", audit)
            .gives::<QuestionTrail>(),
        Route::new((Method::GET, "/v1/sessions"), Role::Viewer, "Your sessions, the latest first", sessions)
            .gives::<Sessions>(),
        Route::new(
            (Method::GET, "/v1/sessions/{name}"),
            Role::Viewer,
            "A session of yours, with its last answers",
            history,
        )
        .gives::<History>(),
        Route::new((Method::DELETE, "/v1/sessions/{name}"), Role::Viewer, "Forget a session of yours", clear)
            .with(StatusCode::NO_CONTENT),
        Route::new((Method::GET, "/v1/schema"), Role::Viewer, "The tables that questions read", async || {
            Json(Tables { tables: schema::tables() })
        })
        .gives::<Tables>(),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FreeText {
    text: String,
    session: Option<String>,
    /// Needed for a passenger's message.
    booking_id: Option<String>,
    /// With the same id, a repeat opens no second case or ticket.
    id: Option<String>,
    #[serde(default)]
    routing: Demands,
}

#[derive(Serialize, JsonSchema)]
struct QuestionTrail {
    events: Vec<AuditEvent>,
}

#[derive(Serialize, JsonSchema)]
struct Sessions {
    sessions: Vec<Session>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "SessionHistory")]
struct History {
    session: String,
    answers: Vec<Answered>,
}

#[derive(Serialize, JsonSchema)]
struct Tables {
    tables: &'static [Table],
}

fn with_status(answer: Answered) -> Result<(StatusCode, Json<Answered>), Problem> {
    match answer.content.status {
        AnswerStatus::Refused => Err(Problem::unfit(answer.content.answer)),
        AnswerStatus::Running => Ok((StatusCode::ACCEPTED, Json(answer))),
        _ => Ok((StatusCode::OK, Json(answer))),
    }
}

async fn ask(
    State(api): State<Api>,
    Extension(caller): Caller,
    Sent(ask): Sent<Ask>,
) -> Result<(StatusCode, Json<Answered>), Problem> {
    with_status(Questions::of(&api.cases).ask(&caller.user, ask).await?)
}

async fn request(
    State(api): State<Api>,
    Extension(caller): Caller,
    Sent(sent): Sent<FreeText>,
) -> Result<(StatusCode, Json<Answered>), Problem> {
    let answer = Questions::of(&api.cases)
        .ask(&caller.user, Ask { session: sent.session, routing: sent.routing, ..Ask::words(&sent.text) })
        .await?;
    with_status(match caller.is(Role::Reporter) {
        true => Questions::of(&api.cases).hand_over(&caller.user, answer, sent.id, sent.booking_id).await?,
        false => answer,
    })
}

async fn read(State(api): State<Api>, Extension(caller): Caller, Named(id): Named) -> Answer<Answered> {
    Ok(Json(Questions::of(&api.cases).answer(&caller.user, &id).await?))
}

async fn audit(State(api): State<Api>, Extension(caller): Caller, Named(id): Named) -> Answer<QuestionTrail> {
    Ok(Json(QuestionTrail { events: Questions::of(&api.cases).question_trail(&caller.user, &id).await? }))
}

async fn sessions(State(api): State<Api>, Extension(caller): Caller) -> Answer<Sessions> {
    Ok(Json(Sessions {
        sessions: QuestionStore::of(&api.cases.store).sessions(&Payer::of(&caller.user), Timestamp::now()).await?,
    }))
}

async fn history(State(api): State<Api>, Extension(caller): Caller, Named(session): Named) -> Answer<History> {
    Ok(Json(History { answers: Questions::of(&api.cases).history(&caller.user, &session).await?, session }))
}

async fn clear(
    State(api): State<Api>,
    Extension(caller): Caller,
    Named(session): Named,
) -> Result<StatusCode, Problem> {
    QuestionStore::of(&api.cases.store).clear_session(&Payer::of(&caller.user), &session).await?;
    Ok(StatusCode::NO_CONTENT)
}
