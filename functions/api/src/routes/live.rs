//! Following the operation as it goes: whether anything has changed, and then only what has.

use std::collections::HashSet;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::Method;
use jiff::Timestamp;
use model::time::Time;
use recovery::amendment::Piece;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use skymarshal_shared::cases::StandingView;
use skymarshal_shared::{Error, compute};
use text::words::digest;
use tokio::sync::Mutex;

use super::network::NetworkView;
use super::{Answer, Route};
use crate::Api;
use crate::identity::Role::Viewer;
use crate::input::Asked;

pub fn routes() -> Vec<Route> {
    vec![
        Route::new((Method::GET, "/v1/pulse"), Viewer, "Whether the operation or the open cases have changed", pulse)
            .gives::<Pulse>(),
        Route::new((Method::GET, "/v1/network/changes"), Viewer, "What a reader lacks of the running plan", changes)
            .asked::<Held>()
            .gives::<NetworkChanges>(),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Pulse {
    /// Changes with each entry in the log, and each minute of the operation's time. Null until there is a network.
    operation: Option<String>,
    /// Changes when any open case does.
    cases: String,
    /// The operation's time, where that is not the wall clock's.
    now: Option<Time>,
}

/// Names all that the expected times rest on, beside the time for which they hold.
pub(super) async fn mark(api: &Api) -> Result<Option<(String, Time)>, Error> {
    let (live, standing) = api.cases.store.networks.live_with_standing().await?;
    if live.version.is_empty() {
        return Ok(None);
    }
    let (now, reports) = (api.cases.now().await?, Vec::from_iter(standing.iter().map(|it| &it.reports)));
    Ok(Some((digest(json!([live.version, live.place, reports, now]).to_string().as_bytes()), now)))
}

async fn pulse(State(api): State<Api>) -> Answer<Pulse> {
    let (mark, cases) = tokio::try_join!(mark(&api), api.cases.views().open_cases())?;
    let (operation, now) = mark.unzip();
    let stopped = if now.is_some() { api.cases.stopped_clock().await? } else { None };
    // The minute may have turned since.
    let of_a_drill = now.filter(|now| (Time::from_timestamp(Timestamp::now()) - *now).abs() > 1);
    Ok(Json(Pulse { operation, cases: digest(json!(cases).to_string().as_bytes()), now: stopped.or(of_a_drill) }))
}

#[derive(Deserialize, JsonSchema)]
struct Held {
    from: Option<Time>,
    until: Option<Time>,
    /// The names of the pieces that the reader holds, with a dot between them.
    held: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct NetworkChanges {
    /// With its lists empty: each is those of all the pieces, one after another.
    network: NetworkView,
    pieces: Vec<NamedPiece>,
    disruptions: Vec<StandingView>,
}

#[derive(Serialize, JsonSchema)]
struct NamedPiece {
    name: String,
    /// Left out if the reader holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    content: Option<Piece>,
}

struct Cut {
    /// Its mark and its window.
    key: (Option<String>, Option<Time>, Option<Time>),
    network: NetworkView,
    pieces: Vec<(String, Piece)>,
}

/// The last that was made, since every console asks for the same one. It is held while the next is made.
static LAST: Mutex<Option<Arc<Cut>>> = Mutex::const_new(None);

async fn cut(api: &Api, from: Option<Time>, until: Option<Time>) -> Result<Arc<Cut>, Error> {
    let mut last = LAST.lock().await;
    let key = (mark(api).await?.map(|(mark, _)| mark), from, until);
    if let Some(cut) = last.as_ref().filter(|cut| cut.key == key) {
        return Ok(cut.clone());
    }
    let (live, mut timeline) = api.cases.schedule().timeline(None, from, until).await?;
    let made = compute(move || {
        let pieces = timeline.take_pieces().into_iter().map(|piece| (piece.name(), piece)).collect();
        Cut { key, pieces, network: NetworkView { version: live.version, updated_at: live.updated_at, timeline } }
    });
    Ok(last.insert(Arc::new(made.await?)).clone())
}

async fn changes(State(api): State<Api>, Asked(Held { from, until, held }): Asked<Held>) -> Answer<NetworkChanges> {
    let (cut, disruptions) = tokio::try_join!(cut(&api, from, until), api.cases.views().standing())?;
    let held: HashSet<&str> = held.iter().flat_map(|names| names.split('.')).collect();
    let named = |(name, piece): &(String, Piece)| NamedPiece {
        name: name.clone(),
        content: (!held.contains(name.as_str())).then(|| piece.clone()),
    };
    Ok(Json(NetworkChanges {
        network: cut.network.clone(),
        pieces: cut.pieces.iter().map(named).collect(),
        disruptions,
    }))
}
