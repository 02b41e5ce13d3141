//! Applied plans and the desk's actions that wait to be collected. On AWS the dispatcher moves them to a queue.

use axum::Json;
use axum::extract::State;
use axum::http::{Method, StatusCode};
use schemars::JsonSchema;
use serde::Serialize;
use skymarshal_shared::store::Outgoing;
use skymarshal_tickets::{Order, TicketStore};

use super::{Answer, Route};
use crate::Api;
use crate::identity::Role;
use crate::input::{Asked, Named, Paging, first};
use crate::problem::Problem;

const PLAN: &str = "plan-";
const ACTION: &str = "action-";

pub fn routes() -> Vec<Route> {
    vec![
        Route::new(
            (Method::GET, "/v1/outbox"),
            Role::Viewer,
            "Applied plans and the desk's actions, oldest first",
            list,
        )
        .asked::<Paging>()
        .gives::<Outbox>(),
        Route::new(
            (Method::DELETE, "/v1/outbox/{id}"),
            Role::Controller,
            "Confirm that a plan or action was taken",
            confirm,
        )
        .with(StatusCode::NO_CONTENT),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Outbox {
    plans: Vec<Outgoing>,
    /// Follows the plans.
    next: Option<String>,
    /// The oldest, up to the limit. Confirm them to get the next.
    actions: Vec<Order>,
}

async fn list(State(api): State<Api>, Asked(paging): Asked<Paging>) -> Answer<Outbox> {
    let limit = paging.limit(20)?;
    let page = api.cases.store.outbox.page(paging.cursor()?.max(PLAN), limit + 1).await?;
    let (plans, next) = first(limit, page.into_iter().map(|plan| (plan.id().to_owned(), plan)).collect());
    Ok(Json(Outbox { plans, next, actions: TicketStore::of(&api.cases.store).orders(limit).await? }))
}

/// A repeat succeeds too, so that a consumer can retry.
async fn confirm(State(api): State<Api>, Named(id): Named) -> Result<StatusCode, Problem> {
    match id.len() {
        ..=100 if id.starts_with(PLAN) => api.cases.store.outbox.sent(&id).await?,
        ..=100 if id.starts_with(ACTION) => TicketStore::of(&api.cases.store).order_sent(&id).await?,
        _ => {
            return Err(Problem::new(StatusCode::NOT_FOUND, "There is no such entry; give an id from GET /v1/outbox."));
        }
    }
    Ok(StatusCode::NO_CONTENT)
}
