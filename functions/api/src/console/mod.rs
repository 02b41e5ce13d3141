//! The console's files, which need no token. They are compiled in, so one binary serves them anywhere.

mod files;

use std::sync::LazyLock;

use axum::http::{HeaderName, HeaderValue, header};
use axum::middleware::map_response;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use lambda_http::request::RequestContext;
use serde_json::{Value, json};
use text::words::digest;

const PAGE: &str = include_str!("../../console/index.html");
const ICON: &str = include_str!("../../console/icon.svg");
/// For a file whose name changes with its content.
const FOR_EVER: &str = "public, max-age=31536000, immutable";
const FOR_A_DAY: &str = "public, max-age=86400";

struct Joined {
    script: String,
    styles: String,
    version: String,
}

/// Once for each process.
static JOINED: LazyLock<Joined> = LazyLock::new(|| {
    let (script, styles) = (files::script(), files::styles());
    Joined { version: digest(format!("{script}{styles}").as_bytes()), script, styles }
});

/// Trusted Types, with no policy allowed, make the browser refuse to read any string as markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'; \
    connect-src 'self'";

const HEADERS: [(&str, &str); 6] = [
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("strict-transport-security", "max-age=31536000"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];

pub(crate) fn routes() -> Router {
    let cognito = cognito();
    let policy = cognito.as_ref().and_then(|(origin, _)| HeaderValue::try_from(format!("{POLICY} {origin}")).ok());
    let policy = policy.unwrap_or(HeaderValue::from_static(POLICY));
    let config: Value = json!({ "cognito": cognito.map(|(domain, id)| json!({ "domain": domain, "client_id": id })) });

    let Joined { script, styles, version } = &*JOINED;
    let file = |kind: &'static str, lasts: &'static str, text: &'static str| {
        get(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, lasts)], text))
    };
    let router = Router::new()
        .route("/", get(page))
        .route("/console/config.json", get(Json(config)))
        .route("/console/icon.svg", file("image/svg+xml", FOR_A_DAY, ICON))
        .route(&format!("/console/{version}.js"), file("text/javascript; charset=utf-8", FOR_EVER, script))
        .route(&format!("/console/{version}.css"), file("text/css; charset=utf-8", FOR_EVER, styles));
    router.route_layer(map_response(move |mut response: Response| {
        let headers = response.headers_mut();
        headers.extend(HEADERS.map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value))));
        headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-cache"));
        headers.insert(header::CONTENT_SECURITY_POLICY, policy.clone());
        async { response }
    }))
}

async fn page(gateway: Option<Extension<RequestContext>>) -> Response {
    // The page's links are relative, and from `/live` they would miss the stage that `/live/` keeps.
    if let Some(Extension(RequestContext::ApiGatewayV1(context))) = gateway
        && let Some((_, stage)) = context.path.as_deref().and_then(|path| path.rsplit_once('/'))
        && !stage.is_empty()
    {
        return Redirect::temporary(&format!("./{stage}/")).into_response();
    }
    ([(header::CONTENT_TYPE, "text/html; charset=utf-8")], PAGE.replace("VERSION", &JOINED.version)).into_response()
}

/// The origin of the hosted sign-in, and the app client's id. A bare host name is taken to be HTTPS.
fn cognito() -> Option<(String, String)> {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let (domain, client_id) = (variable("COGNITO_DOMAIN")?, variable("COGNITO_CLIENT_ID")?);
    let (scheme, host) =
        domain.trim_end_matches('/').split_once("://").unwrap_or(("https", domain.trim_end_matches('/')));
    let is_host = host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-:".contains(&byte));
    if !is_host || !matches!(scheme, "http" | "https") {
        tracing::error!(domain, "COGNITO_DOMAIN is not a host name, so the console asks for a token instead");
        return None;
    }
    Some((format!("{scheme}://{host}"), client_id))
}
