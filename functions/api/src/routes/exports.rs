//! An option in the forms that other systems take.

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use formats::export::Export;
use recovery::export::exported;

use super::Route;
use super::cases::Revision;
use crate::Api;
use crate::identity::Role;
use crate::input::{Asked, Case};
use crate::problem::Problem;

pub fn routes() -> Vec<Route> {
    let route = |path, summary, form: Export, other_answers| {
        let handler = move |api, case, names, asked| export(form, api, case, names, asked);
        Route { other_answers, ..Route::new((Method::GET, path), Role::Viewer, summary, handler).asked::<Revision>() }
    };
    vec![
        route("/v1/cases/{id}/options/{option}/asm", "An option as ASM messages", Export::Asm, &["text/plain"]),
        route("/v1/cases/{id}/options/{option}/crew", "An option's crew notices", Export::Crew, &["text/csv"]),
        route(
            "/v1/cases/{id}/options/{option}/rebookings",
            "An option's rebookings",
            Export::Rebookings,
            &["text/csv"],
        ),
    ]
}

async fn export(
    form: Export,
    State(api): State<Api>,
    Case(id): Case,
    names: Result<Path<(String, String)>, PathRejection>,
    Asked(asked): Asked<Revision>,
) -> Result<Response, Problem> {
    let option = names.map(|Path((_, option))| option).unwrap_or_default();
    let decision = api.cases.views().view(&id, asked.revision).await?.outcome.decision;
    let plan = decision.plan(Some(&option)).map_err(|it| Problem::new(StatusCode::NOT_FOUND, it.to_string()))?;
    let text =
        exported(form, &decision, plan).map_err(|it| Problem::new(StatusCode::UNPROCESSABLE_ENTITY, it.to_string()))?;
    let disposition = format!("attachment; filename=\"{}\"", form.file_name());
    Ok(([(CONTENT_TYPE, form.media_type().to_owned()), (CONTENT_DISPOSITION, disposition)], text).into_response())
}
