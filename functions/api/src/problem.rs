//! Errors as RFC 9457 problem documents.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;
use skymarshal_shared::cases::Refusal;
use skymarshal_shared::{CaseId, Error};

pub struct Problem {
    status: StatusCode,
    detail: String,
    fresh_solve: Option<String>,
    needs: Vec<usize>,
}

/// RFC 9457.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Problem")]
pub struct Document {
    r#type: &'static str,
    title: &'static str,
    status: u16,
    detail: String,
    /// When a plan no longer holds: the path to POST `{}` to for new options.
    #[serde(skip_serializing_if = "Option::is_none")]
    fresh_solve: Option<String>,
    /// When a part of an option does not hold alone: the ids of the other actions with which it does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    needs: Vec<usize>,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        Self { status, detail: detail.into(), fresh_solve: None, needs: Vec::new() }
    }

    pub fn bad(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    pub fn unfit(detail: impl ToString) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, detail.to_string())
    }

    pub fn refusing(id: &CaseId, refusal: Refusal) -> Self {
        let fresh_solve = matches!(refusal, Refusal::Stale(_)).then(|| format!("/v1/cases/{id}/revise"));
        Self { fresh_solve, ..refusal.into() }
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Stale(detail) => Self::new(StatusCode::CONFLICT, detail),
            Refusal::Unfit(detail) => Self::unfit(detail),
            Refusal::Incomplete { reason, needs } => Self { needs, ..Self::unfit(reason) },
            Refusal::Other(error) => error.into(),
        }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let (status, detail) = match error {
            Error::BadRequest(detail) => return Self::new(StatusCode::BAD_REQUEST, detail),
            Error::Conflict(detail) => return Self::new(StatusCode::CONFLICT, detail),
            Error::NotFound(detail) => return Self::new(StatusCode::NOT_FOUND, detail),
            Error::StoreUnavailable(_) => (StatusCode::SERVICE_UNAVAILABLE, "Send the same request again shortly."),
            Error::Internal(_) => (StatusCode::INTERNAL_SERVER_ERROR, "The service's log has the cause."),
        };
        // These causes name the account's resources, so they go to the log and not to the caller.
        tracing::error!(name = error.name(), %error);
        Self::new(status, detail)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let Self { status, detail, fresh_solve, needs } = self;
        let title = status.canonical_reason().unwrap_or_default();
        let body = Json(Document { r#type: "about:blank", title, status: status.as_u16(), detail, fresh_solve, needs });
        let mut response = (status, [(header::CONTENT_TYPE, "application/problem+json")], body).into_response();
        if status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}
