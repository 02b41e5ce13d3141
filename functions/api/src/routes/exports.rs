//! An option in the forms that other systems take.

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use formats::export::Export;
use recovery::export::{exported, written};
use skymarshal_shared::store::{PART, UNDO};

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
    let (view, option) = (api.cases.views().view(&id, asked.revision).await?, option.to_lowercase());
    let (decision, case) = (&view.outcome.decision, api.cases.store.case(&id.run(view.revision)));
    let carried_out = if [PART, UNDO].contains(&option.as_str()) { case.carried_out(&option).await? } else { None };
    let text = match carried_out {
        // It was made in the revision before.
        Some(plan) => {
            let disruptions = api.cases.views().view(&id, Some(view.revision - 1)).await?.outcome.decision.disruptions;
            written(form, &disruptions, &plan)
        }
        None => {
            let plan =
                decision.plan(Some(&option)).map_err(|it| Problem::new(StatusCode::NOT_FOUND, it.to_string()))?;
            exported(form, decision, plan).map_err(|it| it.to_string())
        }
    };
    let text = text.map_err(|why| Problem::new(StatusCode::UNPROCESSABLE_ENTITY, why))?;
    let disposition = format!("attachment; filename=\"{}\"", form.file_name());
    Ok(([(CONTENT_TYPE, form.media_type().to_owned()), (CONTENT_DISPOSITION, disposition)], text).into_response())
}
