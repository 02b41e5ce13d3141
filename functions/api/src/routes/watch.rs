//! What is near to breaking, and a case about any of it.

use axum::extract::State;
use axum::http::{Method, StatusCode};
use axum::{Extension, Json};
use model::time::Time;
use recovery::watch::Warning;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;
use skymarshal_shared::Error;
use tokio::sync::Mutex;

use super::cases::Accepted;
use super::live::mark;
use super::{Answer, Route};
use crate::Api;
use crate::identity::{Identity, Role};
use crate::input::{Asked, Named, Paging};
use crate::problem::Problem;

pub fn routes() -> Vec<Route> {
    vec![
        Route::new((Method::GET, "/v1/watch"), Role::Viewer, "What is near to breaking, the most urgent first", list)
            .asked::<Paging>()
            .gives::<WatchList>(),
        Route::new((Method::POST, "/v1/watch/{id}/open"), Role::Reporter, "Open a case about a warning", open)
            .gives::<Accepted>()
            .with(StatusCode::ACCEPTED),
    ]
}

#[derive(Serialize, JsonSchema)]
struct WatchList {
    now: Time,
    warnings: Vec<Warning>,
    next: Option<String>,
}

type Warnings = (Time, Vec<Warning>);

/// The last list, by the operation's mark. It takes an audit of the whole day, and every console asks for it.
static LAST: Mutex<Option<(String, Warnings)>> = Mutex::const_new(None);

async fn current(api: &Api) -> Result<Warnings, Error> {
    let mut last = LAST.lock().await;
    let mark = mark(api).await?.map(|(mark, _)| mark);
    if let Some((_, warnings)) = last.as_ref().filter(|(known, _)| Some(known) == mark.as_ref()) {
        return Ok(warnings.clone());
    }
    let warnings = api.cases.schedule().watch_list().await?;
    *last = mark.map(|mark| (mark, warnings.clone()));
    Ok(warnings)
}

async fn list(State(api): State<Api>, Asked(paging): Asked<Paging>) -> Answer<WatchList> {
    let (now, warnings) = current(&api).await?;
    let (warnings, next) = paging.cut(warnings, 1000)?;
    Ok(Json(WatchList { now, warnings, next }))
}

async fn open(
    State(api): State<Api>,
    caller: Extension<Identity>,
    Named(id): Named,
) -> Result<(StatusCode, Json<Accepted>), Problem> {
    let (now, warnings) = current(&api).await?;
    let gone = || Problem::new(StatusCode::NOT_FOUND, "There is no such warning any more; read the watch list again.");
    let warning = warnings.into_iter().find(|warning| warning.id == id).ok_or_else(gone)?;
    let name = format!("{id} {now} {}", warning.disruption.describe(now));
    let event = json!({ "id": text::words::digest(name.as_bytes()), "at": now, "disruptions": [warning.disruption] });
    let case_id = api.cases.intake().accept_from(&caller.user, event.to_string().as_bytes()).await?;
    Ok((StatusCode::ACCEPTED, Json(Accepted { case_id })))
}
