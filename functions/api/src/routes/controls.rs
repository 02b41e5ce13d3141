//! What requests take and cost, and the settings that govern it.

use axum::extract::State;
use axum::http::{Method, StatusCode};
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::Deserialize;
use skymarshal_shared::controls::{CacheFigures, Stats};
use tiers::{Controls, Payer};

use super::{Answer, Route};
use crate::Api;
use crate::identity::Identity;
use crate::identity::Role::{Admin, Viewer};
use crate::input::{Asked, Sent};
use crate::problem::Problem;

pub fn routes() -> Vec<Route> {
    vec![
        Route::new((Method::GET, "/v1/stats"), Viewer, "Times, costs and spend, by tier and by agent", stats)
            .asked::<Period>()
            .gives::<Stats>(),
        Route::new((Method::GET, "/v1/controls"), Admin, "Routing, budgets, cache, targets and experiment", read)
            .gives::<Controls>(),
        Route::new((Method::PUT, "/v1/controls"), Admin, "Replace the controls", replace)
            .takes::<Controls>()
            .gives::<Controls>(),
        Route::new((Method::POST, "/v1/controls/promote"), Admin, "Make the experiment's winner the policy", promote)
            .gives::<Controls>(),
        Route::new((Method::POST, "/v1/cache/clear"), Admin, "Forget the answers that fit a pattern", clear)
            .takes::<Clearing>()
            .gives::<Vec<CacheFigures>>(),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Period {
    /// UTC days, today among them; 7 unless given.
    #[schemars(range(min = 1, max = 90))]
    days: Option<u8>,
    /// Whose budgets to show in place of the caller's. It needs the role admin.
    user: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Clearing {
    /// Text that the question holds, where `*` stands for anything.
    pattern: String,
    tier: Option<u8>,
}

async fn stats(api: State<Api>, caller: Extension<Identity>, Asked(period): Asked<Period>) -> Answer<Stats> {
    let user = period.user.as_deref().unwrap_or(&caller.user);
    if user != caller.user && !caller.is(Admin) {
        return Err(Problem::new(StatusCode::FORBIDDEN, "Another user's spend needs the role admin."));
    }
    Ok(Json(api.cases.store.controls.stats(period.days.unwrap_or(7), &Payer::of(user)).await?))
}

async fn read(api: State<Api>) -> Answer<Controls> {
    Ok(Json(api.cases.store.controls.get().await?))
}

async fn replace(api: State<Api>, caller: Extension<Identity>, Sent(controls): Sent<Controls>) -> Answer<Controls> {
    api.cases.store.controls.set(&controls).await?;
    tracing::info!(by = Payer::of(&caller.user).id(), "the controls were replaced");
    Ok(Json(controls))
}

async fn promote(api: State<Api>, caller: Extension<Identity>) -> Answer<Controls> {
    let controls = api.cases.store.controls.promote().await?;
    tracing::info!(by = Payer::of(&caller.user).id(), "an experiment's winner was promoted");
    Ok(Json(controls))
}

async fn clear(api: State<Api>, Sent(Clearing { pattern, tier }): Sent<Clearing>) -> Answer<Vec<CacheFigures>> {
    let store = &api.cases.store;
    store.cache.clear(&pattern, tier).await?;
    Ok(Json(store.cache.figures(&store.controls.get().await?).await?))
}
