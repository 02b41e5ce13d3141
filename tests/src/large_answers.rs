//! Answers that are too large for Lambda as they stand.

use std::io::Read;

use flate2::read::GzDecoder;
use lambda_http::{Body, IntoResponse};
use serde_json::{Value, json};
use skymarshal_shared::{CaseId, Outcome};

use crate::cases::Service;
use crate::support::{noise, payload};

const LAMBDA_BYTES: usize = 6 << 20;

/// A waiting case whose first option has an action for each of these texts, and its path.
async fn case_with(texts: impl Iterator<Item = String>) -> (Service, String) {
    let (service, event) = Service::of("spare-aircraft").await;
    let (path, mut case) = service.report(&event).await;
    let action = |text| json!({ "by": "2026-12-14T10:30:00Z", "who": "operations", "text": text });
    case["options"][0]["actions"] = texts.map(action).collect();
    let outcome: Outcome = serde_json::from_value(case).unwrap();
    let id: CaseId = outcome.case_id.clone();
    service.cases.store.case(&id).close(outcome).await.unwrap();
    (service, path)
}

/// As the gateway calls the function, and as the client then reads what that returns.
async fn through_lambda(service: &Service, method: &str, target: &str, encoding: &str) -> (u16, Value) {
    let (mut request, (path, query)) = (payload("get-case"), target.split_once('?').unwrap_or((target, "")));
    let query = query.split_once('=').map(|(name, value)| json!({ name: [value] }));
    (request["path"], request["httpMethod"]) = (json!(path), json!(method));
    request["multiValueQueryStringParameters"] = json!(query);
    request["multiValueHeaders"]["Accept"] = json!(["*/*"]);
    request["multiValueHeaders"]["Accept-Encoding"] = json!([encoding]);
    request["requestContext"]["authorizer"]["claims"]["cognito:groups"] = json!("admin");
    let request = lambda_http::request::from_str(&request.to_string()).unwrap();
    let answer = skymarshal_api::handle(skymarshal_api::router(service.cases.clone()), request).await;
    let (head, body) = IntoResponse::into_response(answer).await.into_parts();
    assert!(serde_json::to_string(&body).unwrap().len() < LAMBDA_BYTES - 4096);
    let mut text = String::new();
    match (head.headers.get("content-encoding"), body) {
        (Some(_), Body::Binary(packed)) => drop(GzDecoder::new(packed.as_slice()).read_to_string(&mut text).unwrap()),
        (Some(_), _) => panic!("a compressed answer must go as binary"),
        (None, body) => text = String::from_utf8(body.to_vec()).unwrap(),
    }
    (head.status.as_u16(), serde_json::from_str(&text).unwrap())
}

#[tokio::test]
async fn a_large_case_goes_compressed_and_a_client_that_cannot_take_that_is_told_how() {
    // Under the limit as it stands, and past it once its quotes are escaped.
    let (service, path) = case_with((0..3000).map(|_| "\"".repeat(900))).await;
    let whole = service.get(&path).await;
    assert!(whole.to_string().len() < LAMBDA_BYTES);
    let (status, case) = through_lambda(&service, "GET", &path, "br, GZIP;q=0.5").await;
    assert!(status == 200 && case["options"] == whole["options"]);
    for encoding in ["identity", "gzip;q=0"] {
        let (status, problem) = through_lambda(&service, "GET", &path, encoding).await;
        let detail = problem["detail"].as_str().unwrap();
        assert!(
            status == 406 && detail.contains("Accept-Encoding: gzip") && detail.contains(&format!("{path}/outline"))
        );
    }
}

#[tokio::test]
async fn a_case_that_does_not_fit_compressed_comes_in_parts_and_an_act_on_it_still_succeeds() {
    let (service, path) = case_with((0..3500).map(|seed| noise(seed, 2000))).await;
    assert_eq!(through_lambda(&service, "GET", &path, "gzip").await.0, 406);

    let mut case = through_lambda(&service, "GET", &format!("{path}/outline"), "identity").await.1;
    assert!(case.to_string().len() < 100_000);
    for part in case.as_object_mut().unwrap().remove("parts").unwrap().as_array().unwrap() {
        let (name, mut entries, mut next) = (part["name"].as_str().unwrap(), Vec::new(), json!("0"));
        while let Some(cursor) = next.as_str() {
            let page =
                through_lambda(&service, "GET", &format!("{path}/parts/{name}?cursor={cursor}"), "identity").await.1;
            entries.extend(page["entries"].as_array().unwrap().clone());
            next = page["next"].clone();
        }
        assert_eq!(part["entries"], entries.len());
        *case.pointer_mut(&format!("/{}", name.replace('.', "/"))).unwrap() = entries.into();
    }
    let mut whole = service.get(&path).await;
    whole["data"]["age_seconds"] = case["data"]["age_seconds"].clone();
    assert!(case == whole);
    for (target, status) in [("status", 404), ("options.9.legs", 404), ("options.0.legs?cursor=x", 400)] {
        assert_eq!(service.call("GET", &format!("{path}/parts/{target}"), Value::Null).await.0, status);
    }

    let (status, rejected) = through_lambda(&service, "POST", &format!("{path}/reject"), "gzip").await;
    assert_eq!((status, &rejected["status"]), (200, &json!("rejected")));
    assert_eq!(rejected["parts"], json!([{ "name": "options.0.actions", "entries": 3500 }]));
}
