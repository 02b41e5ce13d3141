//! Notes from one shift to the next.

use axum::extract::State;
use axum::http::{Method, StatusCode};
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use skymarshal_shared::store::{Handover, Note};

use super::{Answer, Route};
use crate::Api;
use crate::identity::Identity;
use crate::identity::Role::{Reporter, Viewer};
use crate::input::{Asked, Named, Paging, Sent, first};
use crate::problem::Problem;

pub fn routes() -> Vec<Route> {
    let (get, post) = (|path| (Method::GET, path), |path| (Method::POST, path));
    vec![
        Route::new(get("/v1/handover/notes"), Viewer, "The notes for the next shift, newest first", list)
            .asked::<Paging>()
            .gives::<HandoverNotes>(),
        Route::new(post("/v1/handover/notes"), Reporter, "Leave a note for the next shift", write)
            .takes::<NewNote>()
            .gives::<Note>()
            .with(StatusCode::CREATED),
        Route::new(post("/v1/handover/notes/{id}/acknowledge"), Reporter, "Say that you have read a note", acknowledge)
            .gives::<Note>(),
    ]
}

#[derive(Serialize, JsonSchema)]
struct HandoverNotes {
    notes: Vec<Note>,
    next: Option<String>,
}

async fn list(api: State<Api>, Asked(paging): Asked<Paging>) -> Answer<HandoverNotes> {
    let limit = paging.limit(100)?;
    let (notes, next) = first(limit, Handover::of(&api.cases.store).notes(paging.cursor()?, limit + 1).await?);
    Ok(Json(HandoverNotes { notes, next }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewNote {
    text: String,
}

async fn write(
    api: State<Api>,
    caller: Extension<Identity>,
    Sent(NewNote { text }): Sent<NewNote>,
) -> Result<(StatusCode, Json<Note>), Problem> {
    Ok((StatusCode::CREATED, Json(Handover::of(&api.cases.store).write(&caller.user, &text).await?)))
}

async fn acknowledge(api: State<Api>, caller: Extension<Identity>, Named(id): Named) -> Answer<Note> {
    Ok(Json(Handover::of(&api.cases.store).acknowledge(&id, &caller.user).await?))
}
