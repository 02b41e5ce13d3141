//! What a person does to a case. Their name comes from the token alone.

use axum::extract::State;
use axum::http::{Method, StatusCode};
use axum::{Extension, Json};
use skymarshal_shared::CaseId;
use skymarshal_shared::cases::{self, Approval, CaseView, News, OutsideDecision, Reason, Refusal};
use skymarshal_shared::store::Summary;

use super::{Answer, Route};
use crate::Api;
use crate::identity::Identity;
use crate::identity::Role::{Admin, Controller, Reporter};
use crate::input::{Case, Sent};
use crate::problem::Problem;

type Caller = Extension<Identity>;
type Started = Result<(StatusCode, Json<Summary>), Problem>;

pub fn routes() -> Vec<Route> {
    let post = |path| (Method::POST, path);
    vec![
        Route::new(post("/v1/cases/{id}/clarify"), Reporter, "Answer a case's question", clarify)
            .takes::<cases::Answer>()
            .gives::<Summary>()
            .with(StatusCode::ACCEPTED),
        Route::new(post("/v1/cases/{id}/revise"), Controller, "Solve again, with any news or what-if", revise)
            .takes::<News>()
            .gives::<Summary>()
            .with(StatusCode::ACCEPTED),
        Route::new(post("/v1/cases/{id}/approve"), Controller, "Check an option again and carry it out", approve)
            .takes::<Approval>()
            .gives::<CaseView>(),
        Route::new(post("/v1/cases/{id}/undo"), Controller, "Take back what has not happened, and solve again", undo)
            .takes::<Reason>()
            .gives::<CaseView>(),
        Route::new(post("/v1/cases/{id}/reject"), Controller, "Turn down every option", reject)
            .takes::<Reason>()
            .gives::<CaseView>(),
        Route::new(post("/v1/cases/{id}/withdraw"), Controller, "Take back a case's disruptions", withdraw)
            .takes::<Reason>()
            .gives::<CaseView>(),
        Route::new(post("/v1/cases/{id}/outside-decision"), Controller, "Record a decision taken elsewhere", outside)
            .takes::<OutsideDecision>()
            .gives::<CaseView>(),
        Route::new(post("/v1/cases/{id}/erase"), Admin, "Erase a case's personal data", erase).gives::<CaseView>(),
    ]
}

fn started(id: &CaseId, revision: Result<Summary, Refusal>) -> Started {
    Ok((StatusCode::ACCEPTED, Json(revision.map_err(|refusal| Problem::refusing(id, refusal))?)))
}

async fn after(api: &Api, id: &CaseId, act: Result<(), Refusal>) -> Answer<CaseView> {
    act.map_err(|refusal| Problem::refusing(id, refusal))?;
    Ok(Json(api.cases.views().view(id, None).await?))
}

async fn clarify(api: State<Api>, caller: Caller, Case(id): Case, Sent(answer): Sent<cases::Answer>) -> Started {
    started(&id, api.cases.intake().clarify(&id, &caller.user, &answer).await)
}

async fn revise(api: State<Api>, caller: Caller, Case(id): Case, Sent(news): Sent<News>) -> Started {
    started(&id, api.cases.intake().revise(&id, &caller.user, &news).await)
}

async fn approve(api: State<Api>, caller: Caller, Case(id): Case, Sent(approval): Sent<Approval>) -> Answer<CaseView> {
    after(&api, &id, api.cases.approvals().approve(&id, &caller.user, &approval).await).await
}

async fn undo(api: State<Api>, caller: Caller, Case(id): Case, Sent(reason): Sent<Reason>) -> Answer<CaseView> {
    after(&api, &id, api.cases.closing().undo(&id, &caller.user, &reason).await).await
}

async fn reject(api: State<Api>, caller: Caller, Case(id): Case, Sent(reason): Sent<Reason>) -> Answer<CaseView> {
    after(&api, &id, api.cases.closing().reject(&id, &caller.user, &reason).await).await
}

async fn withdraw(api: State<Api>, caller: Caller, Case(id): Case, Sent(reason): Sent<Reason>) -> Answer<CaseView> {
    after(&api, &id, api.cases.closing().withdraw(&id, &caller.user, &reason).await).await
}

async fn outside(
    api: State<Api>,
    caller: Caller,
    Case(id): Case,
    Sent(done): Sent<OutsideDecision>,
) -> Answer<CaseView> {
    after(&api, &id, api.cases.closing().decide_outside(&id, &caller.user, &done).await).await
}

async fn erase(api: State<Api>, caller: Caller, Case(id): Case) -> Answer<CaseView> {
    after(&api, &id, api.cases.closing().erase(&id, Some(&caller.user)).await).await
}
