//! Reporting a disruption, and reading what became of it.

use axum::body::Bytes;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{Method, StatusCode};
use axum::{Extension, Json};
use model::event::Event;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use skymarshal_shared::cases::{CaseView, Replay, StandingView, TrailEvent};
use skymarshal_shared::store::Summary;
use skymarshal_shared::{CaseId, compute};

use super::{Answer, Route};
use crate::Api;
use crate::identity::{Identity, Role};
use crate::input::{Asked, Case, Paging, first, place};
use crate::outline::{self, Page, Part};
use crate::problem::Problem;

pub fn routes() -> Vec<Route> {
    vec![
        Route::new((Method::POST, "/v1/disruptions"), Role::Reporter, "Report a disruption", report)
            .takes::<Event>()
            .or_takes(&["text/plain"])
            .gives::<Accepted>()
            .with(StatusCode::ACCEPTED),
        Route::new((Method::GET, "/v1/disruptions"), Role::Viewer, "The disruptions that still stand", standing)
            .asked::<Paging>()
            .gives::<Disruptions>(),
        Route::new((Method::GET, "/v1/cases"), Role::Viewer, "List cases", list)
            .asked::<Which>()
            .asked::<Paging>()
            .gives::<Cases>(),
        Route::new((Method::GET, "/v1/cases/{id}"), Role::Viewer, "A case's result", read)
            .asked::<Revision>()
            .gives::<CaseView>(),
        Route::new((Method::GET, "/v1/cases/{id}/outline"), Role::Viewer, "A case without its long lists", outlined)
            .asked::<Revision>()
            .gives::<Outline>(),
        Route::new((Method::GET, "/v1/cases/{id}/parts/{name}"), Role::Viewer, "One of a case's lists", part)
            .asked::<Revision>()
            .asked::<Cursor>()
            .gives::<Page>(),
        Route::new((Method::GET, "/v1/cases/{id}/audit"), Role::Viewer, "A case's audit trail", audit)
            .asked::<Paging>()
            .gives::<Trail>(),
        Route::new(
            (Method::POST, "/v1/cases/{id}/replay"),
            Role::Controller,
            "Run a case again on its own data",
            replay,
        )
        .asked::<Revision>()
        .gives::<Replay>(),
    ]
}

#[derive(Serialize, JsonSchema)]
pub struct Accepted {
    pub case_id: CaseId,
}

async fn report(
    State(api): State<Api>,
    Extension(caller): Extension<Identity>,
    body: Bytes,
) -> Result<(StatusCode, Json<Accepted>), Problem> {
    let case_id = api.cases.intake().accept_from(&caller.user, &body).await?;
    skymarshal_shared::correlated(&case_id.to_string()).in_scope(|| tracing::info!("accepted"));
    Ok((StatusCode::ACCEPTED, Json(Accepted { case_id })))
}

#[derive(Serialize, JsonSchema)]
struct Disruptions {
    disruptions: Vec<StandingView>,
    next: Option<String>,
}

async fn standing(State(api): State<Api>, Asked(paging): Asked<Paging>) -> Answer<Disruptions> {
    let (disruptions, next) = paging.cut(api.cases.views().standing().await?, 1000)?;
    Ok(Json(Disruptions { disruptions, next }))
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    #[serde(default)]
    state: Listing,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Listing {
    /// Newest first.
    #[default]
    All,
    /// Those that run or await a person, by deadline.
    Open,
}

#[derive(Serialize, JsonSchema)]
struct Cases {
    cases: Vec<Summary>,
    next: Option<String>,
}

async fn list(State(api): State<Api>, Asked(which): Asked<Which>, Asked(paging): Asked<Paging>) -> Answer<Cases> {
    if let Listing::Open = which.state {
        let (cases, next) = paging.cut(api.cases.views().open_cases().await?, 100)?;
        return Ok(Json(Cases { cases, next }));
    }
    let limit = paging.limit(100)?;
    let (cases, next) = first(limit, api.cases.views().cases(paging.cursor()?, limit + 1).await?);
    Ok(Json(Cases { cases, next }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Revision {
    /// The latest, if left out.
    pub revision: Option<u32>,
}

async fn read(State(api): State<Api>, Case(id): Case, Asked(asked): Asked<Revision>) -> Answer<CaseView> {
    Ok(Json(api.cases.views().view(&id, asked.revision).await?))
}

#[derive(JsonSchema)]
#[schemars(rename = "CaseOutline")]
#[expect(dead_code, reason = "it describes what outline::of makes of a case's JSON")]
struct Outline {
    #[serde(flatten)]
    case: CaseView,
    parts: Vec<Part>,
}

async fn outlined(State(api): State<Api>, Case(id): Case, Asked(asked): Asked<Revision>) -> Answer<Value> {
    let case = api.cases.views().view(&id, asked.revision).await?;
    Ok(Json(compute(move || outline::of(json!(case))).await?))
}

#[derive(Deserialize, JsonSchema)]
struct Cursor {
    /// The `next` of the page before.
    cursor: Option<String>,
}

async fn part(
    State(api): State<Api>,
    Case(id): Case,
    names: Result<Path<(String, String)>, PathRejection>,
    Asked(asked): Asked<Revision>,
    Asked(Cursor { cursor }): Asked<Cursor>,
) -> Answer<Page> {
    let name = names.map(|Path((_, name))| name).unwrap_or_default();
    let (start, case) =
        (place(cursor.as_deref().unwrap_or_default())?, api.cases.views().view(&id, asked.revision).await?);
    let unknown =
        || Problem::new(StatusCode::NOT_FOUND, "The case has no such list; give a name from its outline's parts.");
    compute(move || outline::page(&json!(case), &name, start)).await?.map(Json).ok_or_else(unknown)
}

#[derive(Serialize, JsonSchema)]
struct Trail {
    case_id: CaseId,
    events: Vec<TrailEvent>,
    next: Option<String>,
}

async fn audit(State(api): State<Api>, Case(case_id): Case, Asked(paging): Asked<Paging>) -> Answer<Trail> {
    let (events, next) = paging.cut(api.cases.views().trail(&case_id).await?, 1000)?;
    Ok(Json(Trail { case_id, events, next }))
}

async fn replay(State(api): State<Api>, Case(id): Case, Asked(asked): Asked<Revision>) -> Answer<Replay> {
    api.cases.views().replay(&id, asked.revision).await.map(Json).map_err(|refusal| Problem::refusing(&id, refusal))
}
