//! Who may do what, on every route that the OpenAPI document lists, and what is refused at the door.

use serde_json::{Value, json};
use skymarshal_api::{Identity, Role};

use super::{Service, airline, grounded};
use crate::support::payload;

/// A viewer reads everything and changes nothing, but for these. Asking changes only the caller's own session.
const UNUSUAL: [(&str, &str, Role); 8] = [
    ("GET", "/v1/controls", Role::Admin),
    ("GET", "/v1/tickets", Role::Desk),
    ("GET", "/v1/replies", Role::Desk),
    ("GET", "/v1/desk/staff", Role::Desk),
    ("POST", "/v1/search", Role::Viewer),
    ("POST", "/v1/questions", Role::Viewer),
    ("POST", "/v1/requests", Role::Viewer),
    ("DELETE", "/v1/sessions/", Role::Viewer),
];

#[tokio::test]
async fn every_route_refuses_a_stranger_and_too_low_a_role() {
    let service = Service::on(airline(1)).await;
    let (path, case) = service.report(&grounded("T0")).await;
    let (document, mut tried) = (service.get("/v1/openapi.json").await, 0);
    for (route, methods) in document["paths"].as_object().unwrap() {
        let route = route.replace("{id}", case["case_id"].as_str().unwrap()).replace(['{', '}'], "");
        for (method, operation) in methods.as_object().unwrap() {
            let (method, needed): (_, Role) =
                (method.to_uppercase(), serde_json::from_value(operation["x-role"].clone()).unwrap());
            let is_usual = (needed == Role::Viewer) == (method == "GET");
            let is_named = UNUSUAL.iter().any(|(its_method, start, role)| {
                (*its_method, *role) == (method.as_str(), needed) && route.starts_with(start)
            });
            assert!(is_usual || is_named, "{method} {route}");
            let body = || br#"{"option": "A"}"#.to_vec();
            assert_eq!(service.send(None, &method, &route, body()).await.0, 401, "{method} {route}");
            let lower: Vec<Role> = Role::ALL.iter().copied().filter(|role| *role < needed).collect();
            assert_eq!(
                service.send(Some(Identity::new("low", &lower)), &method, &route, body()).await.0,
                403,
                "{method} {route}"
            );
            tried += 1;
        }
    }
    assert!(tried >= 20);
    assert_eq!(service.get(&path).await["status"], "awaiting_approval");
    for (method, route) in [("GET", "/v1/nothing"), ("DELETE", "/v1/cases")] {
        assert_eq!(service.send(None, method, route, Vec::new()).await.0, 401);
    }
}

#[tokio::test]
async fn the_approvers_name_and_role_come_from_the_authorizer_alone() {
    let service = Service::on(airline(1)).await;
    let (path, _) = service.report(&grounded("T0")).await;
    let approve = async |groups: Value, body: Value| {
        let mut request = payload("post-disruption");
        (request["path"], request["body"]) = (json!(format!("{path}/approve")), json!(body.to_string()));
        request["requestContext"]["authorizer"] =
            json!({ "claims": { "sub": "1", "cognito:username": "dm-7", "cognito:groups": groups } });
        let request = lambda_http::request::from_str(&request.to_string()).unwrap();
        skymarshal_api::handle(skymarshal_api::router(service.cases.clone()), request).await.status().as_u16()
    };
    for groups in [Value::Null, json!("viewer"), json!("viewer,controllers"), json!(["reporter"])] {
        assert_eq!(approve(groups, json!({ "option": "A" })).await, 403);
    }
    assert_eq!(approve(json!("controller"), json!({ "option": "A", "by": "another" })).await, 400);
    assert_eq!(approve(json!("viewer,controller"), json!({ "option": "A" })).await, 200);
    assert_eq!(service.get(&path).await["ending"]["by"], "dm-7");
}

#[tokio::test]
async fn a_user_in_no_group_gets_nothing_and_is_told_why() {
    let service = Service::on(airline(1)).await;
    let document = service.get("/v1/openapi.json").await;
    for groups in [Value::Null, json!(""), json!([]), json!("pilots")] {
        for (route, methods) in document["paths"].as_object().unwrap() {
            for method in methods.as_object().unwrap().keys().map(|method| method.to_uppercase()) {
                let mut request = payload("post-disruption");
                (request["path"], request["httpMethod"]) = (json!(route.replace(['{', '}'], "")), json!(method));
                request["requestContext"]["authorizer"]["claims"]["cognito:groups"] = groups.clone();
                let request = lambda_http::request::from_str(&request.to_string()).unwrap();
                let response = skymarshal_api::handle(skymarshal_api::router(service.cases.clone()), request).await;
                assert_eq!(response.status(), 403, "{method} {route}");
                let body = axum::body::to_bytes(response.into_body(), usize::MAX).await.unwrap();
                assert!(String::from_utf8_lossy(&body).contains("Your account has no role"));
            }
        }
    }
    assert_eq!(service.get("/v1/cases").await["cases"], json!([]));
}

#[tokio::test]
async fn oversized_and_deeply_nested_bodies_are_refused_and_store_nothing() {
    let service = Service::on(airline(1)).await;
    let (path, _) = service.report(&grounded("T0")).await;
    let nested = format!(r#"{{"id": "deep", "disruptions": {}{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    for (method, route) in [("POST", "/v1/disruptions"), ("POST", &format!("{path}/revise")), ("PATCH", "/v1/network")]
    {
        for (body, status) in [(vec![b' '; 300_000], 413), (nested.clone().into(), 400), (b"[]".into(), 400)] {
            assert_eq!(
                service.send(Some(Identity::new("user", Role::ALL)), method, route, body).await.0,
                status,
                "{route}"
            );
        }
    }
    assert_eq!(service.get("/v1/cases").await["cases"][0]["revision"], 1);
}
