//! The network that a case's plans are changes to.

use axum::Json;
use axum::extract::State;
use axum::http::Method;
use model::time::Time;
use recovery::amendment::Timeline;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Route};
use crate::Api;
use crate::identity::Role::Viewer;
use crate::input::{Asked, Case};

pub fn routes() -> Vec<Route> {
    vec![
        Route::new((Method::GET, "/v1/cases/{id}/network"), Viewer, "The network that a case's plans change", read)
            .asked::<Hours>()
            .gives::<Timeline>(),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Hours {
    /// The latest, if left out.
    revision: Option<u32>,
    from: Option<Time>,
    until: Option<Time>,
}

async fn read(State(api): State<Api>, Case(id): Case, Asked(hours): Asked<Hours>) -> Answer<Timeline> {
    Ok(Json(api.cases.schedule().under_case(&id, hours.revision, hours.from, hours.until).await?))
}
