//! The search over the law, the airline's documents and past cases.

use axum::extract::State;
use axum::http::Method;
use axum::{Extension, Json};
use jiff::Timestamp;
use model::demands::Demands;
use model::network::document::Audience;
use model::time::Time;
use schemars::JsonSchema;
use serde::Deserialize;
use skymarshal_shared::knowledge::{Knowledge, Query, Searched, USUAL_PASSAGES, Warmed};
use tiers::Payer;

use super::{Answer, Route};
use crate::Api;
use crate::identity::{Identity, Role};
use crate::input::Sent;
use crate::problem::Problem;

pub fn routes() -> Vec<Route> {
    vec![
        // More than a viewer's right, since it may spend the budget.
        Route::new((Method::POST, "/v1/search"), Role::Viewer, "Search the rules, documents and past cases", search)
            .takes::<Asking>()
            .gives::<Searched>(),
        Route::new((Method::POST, "/v1/cache/warm"), Role::Admin, "Search for each of a list, to fill the cache", warm)
            .takes::<Warming>()
            .gives::<Warmed>(),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "SearchRequest")]
struct Asking {
    #[schemars(length(min = 1, max = 1000))]
    question: String,
    /// The most passages; 3 unless given.
    #[schemars(range(min = 1, max = 20))]
    limit: Option<usize>,
    /// `public` shows what a passenger may be told; `staff` unless given.
    audience: Option<Audience>,
    /// Search what was or will be in force at this time.
    now: Option<Time>,
    #[serde(default)]
    routing: Demands,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Warming {
    #[schemars(length(min = 1, max = 50))]
    questions: Vec<String>,
    #[schemars(range(min = 1, max = 20))]
    limit: Option<usize>,
    audience: Option<Audience>,
    #[serde(default)]
    routing: Demands,
}

/// Documents go by today's date, however old the schedule is.
async fn today(api: &Api) -> Result<Time, Problem> {
    Ok(api.cases.stopped_clock().await?.unwrap_or_else(|| Time::from_timestamp(Timestamp::now())))
}

fn query(text: &str, limit: Option<usize>, audience: Option<Audience>, now: Time) -> Query {
    Query::new(text, audience.unwrap_or(Audience::Staff), now).most(limit.unwrap_or(USUAL_PASSAGES))
}

async fn search(api: State<Api>, caller: Extension<Identity>, Sent(asking): Sent<Asking>) -> Answer<Searched> {
    let now = if let Some(now) = asking.now { now } else { today(&api).await? };
    let (query, payer) = (query(&asking.question, asking.limit, asking.audience, now), Payer::of(&caller.user));
    Ok(Json(
        Knowledge::of(&api.cases.store).request_search(&query, (&asking.routing, &payer), &api.cases.models).await?,
    ))
}

async fn warm(api: State<Api>, caller: Extension<Identity>, Sent(warming): Sent<Warming>) -> Answer<Warmed> {
    let (now, payer) = (today(&api).await?, Payer::of(&caller.user));
    let queries =
        Vec::from_iter(warming.questions.iter().map(|text| query(text, warming.limit, warming.audience, now)));
    Ok(Json(Knowledge::of(&api.cases.store).warm_cache(&queries, (&warming.routing, &payer), &api.cases.models).await?))
}
