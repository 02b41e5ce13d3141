//! Reading, changing and replacing the network.

use std::collections::BTreeMap;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{Method, StatusCode};
use axum::{Extension, Json};
use formats::folder::{Files, FromZip};
use jiff::Timestamp;
use model::time::Time;
use recovery::amendment::{Changes, Timeline};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use skymarshal_shared::cases::Loaded;
use skymarshal_shared::{AuditEvent, Uploads, compute};

use super::{Answer, Route};
use crate::Api;
use crate::identity::Identity;
use crate::identity::Role::{Admin, Controller, Viewer};
use crate::input::{Asked, Named, Paging, Sent, first, parse};
use crate::problem::Problem;

const LARGEST_UPLOAD_BYTES: usize = 64 << 20;

pub fn routes() -> Vec<Route> {
    vec![
        Route::new((Method::GET, "/v1/network"), Viewer, "The schedule, fleet and rosters", read)
            .asked::<Window>()
            .gives::<NetworkView>(),
        Route::new((Method::PUT, "/v1/network"), Admin, "Upload some or all of the network's files", replace)
            .asked::<Start>()
            .takes::<Folder>()
            .or_takes(&["application/zip"])
            .up_to(LARGEST_UPLOAD_BYTES)
            .gives::<Loaded>(),
        Route::new((Method::PATCH, "/v1/network"), Controller, "Change some of the network", change)
            .takes::<Changes>()
            .gives::<Loaded>(),
        Route::new((Method::GET, "/v1/network/audit"), Viewer, "Who changed or replaced the network", audit)
            .asked::<Paging>()
            .gives::<Log>(),
        Route::new((Method::POST, "/v1/network/uploads"), Admin, "Get a URL to upload a large network to", begin)
            .gives::<Upload>(),
        Route::new((Method::POST, "/v1/network/uploads/{id}/load"), Admin, "Load an upload", finish)
            .asked::<Start>()
            .gives::<Loaded>(),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Window {
    /// A case's `data.version`; the current one if left out.
    version: Option<String>,
    from: Option<Time>,
    until: Option<Time>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct NetworkView {
    pub version: String,
    /// Null for any version but the current one.
    #[schemars(with = "Option<String>")]
    pub updated_at: Option<Timestamp>,
    #[serde(flatten)]
    pub timeline: Timeline,
}

async fn read(State(api): State<Api>, Asked(Window { version, from, until }): Asked<Window>) -> Answer<NetworkView> {
    let (live, timeline) = api.cases.schedule().timeline(version.as_deref(), from, until).await?;
    let version = version.unwrap_or_else(|| live.version.clone());
    Ok(Json(NetworkView { updated_at: live.updated_at.filter(|_| version == live.version), version, timeline }))
}

/// Some or all of a network folder's text files, by name. A zip of them is taken too.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Folder {
    files: BTreeMap<String, String>,
}

#[derive(Deserialize, JsonSchema)]
struct Start {
    /// Drop what approved plans and messages have written into the schedule.
    #[serde(default)]
    afresh: bool,
}

async fn replace(
    State(api): State<Api>,
    caller: Extension<Identity>,
    Asked(start): Asked<Start>,
    body: Bytes,
) -> Answer<Loaded> {
    let files = compute(move || match body.starts_with(b"PK") {
        true => Files::from_zip(&body).map_err(Problem::unfit),
        false => Ok(parse::<Folder>(&body)?.files.into_iter().map(|(name, text)| (name, text.into_bytes())).collect()),
    });
    Ok(Json(api.cases.schedule().upload(&caller.user, files.await??, start.afresh).await?))
}

async fn change(State(api): State<Api>, caller: Extension<Identity>, Sent(changes): Sent<Changes>) -> Answer<Loaded> {
    if changes == Changes::default() {
        return Err(Problem::unfit("Give some legs, remarks, defects, repairs or maintenance."));
    }
    Ok(Json(api.cases.schedule().change_network(&caller.user, changes).await?))
}

#[derive(Serialize, JsonSchema)]
struct Log {
    events: Vec<AuditEvent>,
    next: Option<String>,
}

async fn audit(State(api): State<Api>, Asked(paging): Asked<Paging>) -> Answer<Log> {
    let limit = paging.limit(100)?;
    let (events, next) = first(limit, api.cases.views().changes(paging.cursor()?, limit + 1).await?);
    Ok(Json(Log { events, next }))
}

#[derive(Serialize, JsonSchema)]
struct Upload {
    upload_id: String,
    /// PUT the zip here within 15 minutes, with no token.
    url: String,
}

fn uploads(api: &Api) -> Result<&Uploads, Problem> {
    let none = || Problem::new(StatusCode::NOT_FOUND, "This service has no upload bucket; PUT /v1/network instead.");
    api.uploads.as_ref().ok_or_else(none)
}

async fn begin(State(api): State<Api>) -> Answer<Upload> {
    let (upload_id, url) = uploads(&api)?.begin().await?;
    Ok(Json(Upload { upload_id, url }))
}

async fn finish(
    State(api): State<Api>,
    caller: Extension<Identity>,
    Named(id): Named,
    start: Asked<Start>,
) -> Answer<Loaded> {
    let body = uploads(&api)?.fetch(&id, LARGEST_UPLOAD_BYTES as u64).await?;
    replace(State(api), caller, start, body.into()).await
}
