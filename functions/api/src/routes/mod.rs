//! The table of routes.

mod cases;
mod chart;
mod controls;
mod decisions;
mod exports;
mod finding;
mod handover;
mod live;
mod network;
mod openapi;
mod outbox;
mod questions;
mod route;
mod search;
mod tickets;
mod watch;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{Method, StatusCode};
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::any;
use axum::{Extension, Json, Router};
use model::event::LARGEST_EVENT_BYTES;
use model::time::Time;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use self::route::Route;
use crate::gate::{Gate, guard};
use crate::identity::{Identity, Role};
use crate::problem::Problem;
use crate::{Api, console};

const ROUTES: &str = "GET /v1/openapi.json lists the routes.";

type Answer<T> = Result<Json<T>, Problem>;

pub(crate) fn table() -> Vec<Route> {
    let own =
        [
            Route::new((Method::GET, "/v1/me"), Role::Viewer, "Who the token stands for", me).gives::<Me>(),
            Route::new((Method::GET, "/v1/openapi.json"), Role::Viewer, "This document", async || {
                Json(openapi::document())
            })
            .gives::<Map<String, Value>>(),
        ];
    let recovery =
        [cases::routes(), decisions::routes(), exports::routes(), network::routes(), watch::routes(), outbox::routes()];
    let others = [
        chart::routes(),
        tickets::routes(),
        questions::routes(),
        search::routes(),
        controls::routes(),
        handover::routes(),
    ];
    let operation = [live::routes(), finding::routes()];
    recovery.into_iter().chain(operation).chain(others).flatten().chain(own).collect()
}

pub(crate) fn router(api: Api) -> Router {
    let add = |router: Router<Api>, Route { path, handler, gate, .. }| {
        router.route(path, handler.route_layer(from_fn_with_state(gate, guard)))
    };
    // A stranger learns nothing of which routes there are.
    let refuse = |status: StatusCode| {
        let gate = Gate { role: Role::Viewer, most_bytes: LARGEST_EVENT_BYTES };
        axum::handler::Handler::layer(async move || Problem::new(status, ROUTES), from_fn_with_state(gate, guard))
    };
    let routes = table()
        .into_iter()
        .fold(Router::new(), add)
        .method_not_allowed_fallback(refuse(StatusCode::METHOD_NOT_ALLOWED));
    // Each gate has its own limit.
    let routes = routes.fallback(any(refuse(StatusCode::NOT_FOUND))).layer(DefaultBodyLimit::disable());
    routes.with_state(api).merge(console::routes()).layer(from_fn(crate::delivery::deliver))
}

#[derive(Serialize, JsonSchema)]
struct Me {
    #[serde(flatten)]
    identity: Identity,
    /// The operation's time, if it stands still.
    now: Option<Time>,
}

async fn me(State(api): State<Api>, Extension(identity): Extension<Identity>) -> Answer<Me> {
    Ok(Json(Me { identity, now: api.cases.stopped_clock().await? }))
}
