//! The api function: the HTTP routes and the console, behind API Gateway's authorizer or `serve`'s tokens.

mod console;
mod delivery;
mod gate;
mod identity;
mod input;
mod outline;
mod problem;
mod routes;

use axum::Router;
use axum::http::Uri;
use axum::response::{IntoResponse, Response};
use lambda_http::{Request, RequestExt, Service, service_fn};
use skymarshal_shared::lambda::Serving;
use skymarshal_shared::{CaseService, Uploads};

pub use self::identity::{Identity, Role};

/// What the routes work with.
#[derive(Clone)]
struct Api {
    cases: CaseService,
    uploads: Option<Uploads>,
}

/// It serves only requests that carry an [`Identity`], apart from the console's own files.
pub fn router(cases: CaseService) -> Router {
    routes::router(Api { cases, uploads: None })
}

pub fn serve(cases: CaseService) -> Serving {
    serve_with(cases, None)
}

pub fn serve_with(cases: CaseService, uploads: Option<Uploads>) -> Serving {
    let router = routes::router(Api { cases, uploads });
    Box::pin(lambda_http::run(service_fn(move |request| {
        let response = handle(router.clone(), request);
        async { Ok::<_, std::convert::Infallible>(response.await) }
    })))
}

pub async fn handle(mut router: Router, mut request: Request) -> Response {
    // The gateway checks the token. Without its claims there is no identity, and the routes stay shut.
    let claims = request.request_context_ref().and_then(|context| context.authorizer()?.fields.get("claims"));
    if let Some(identity) = claims.and_then(Identity::from_claims) {
        request.extensions_mut().insert(identity);
    }
    request.extensions_mut().insert(delivery::ThroughLambda);
    // The request's own URI has the gateway's stage in front.
    let query = request.uri().query().map(|query| format!("?{query}")).unwrap_or_default();
    let unreadable = || Uri::from_static("/v1/");
    *request.uri_mut() = format!("{}{query}", request.raw_http_path()).parse().unwrap_or_else(|_| unreadable());
    router.call(request).await.into_response()
}
