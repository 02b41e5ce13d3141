//! Cases through its routes, with the runs done one by one as a test asks.

mod access;
mod afterwards;
mod approval;
mod ends;
mod faults;
mod joining;
mod life;
mod log;
mod messages;
mod minds;
mod news;
mod records;
mod scopes;
mod uploads;
mod watch;

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::body::Body;
use axum::http::Request;
use model::network::Network;
use recovery::loading::load_network;
use serde_json::{Value, json};
use skymarshal::driver::{self, Watch};
use skymarshal::embedded;
use skymarshal_api::{Identity, Role};
use skymarshal_shared::cases::Clock;
use skymarshal_shared::run::Settings;
use skymarshal_shared::table::Table;
use skymarshal_shared::{CaseId, CaseService, Store};
use tokio::sync::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tower::ServiceExt;

use crate::support::scenario;

const NOW: &str = "2026-12-14T10:00:00Z";

pub struct Service {
    pub cases: CaseService,
    runs: Mutex<UnboundedReceiver<CaseId>>,
}

fn grounded(tail: &str) -> Value {
    let until = "2026-12-14T20:00:00Z";
    json!({ "id": tail, "disruptions": [{ "kind": "aircraft_out", "tail": tail, "from": NOW, "until": until, "cause": "technical" }] })
}

/// `lines` aircraft, T0 and on, each of which flies from Frankfurt and back with two pilots of its own. There is one
/// spare aircraft, and one standby captain.
fn files(lines: usize) -> BTreeMap<&'static str, String> {
    let mut flights = "flight,origin,destination,departure,arrival,tail\n".to_owned();
    let mut fleet = "tail,type,seats,min_turn_minutes,airport\nSPARE,A320,180,30,FRA\n".to_owned();
    let mut crew = "crew_id,role,base,types\nSTANDBY,captain,FRA,A320\n".to_owned();
    let mut duties = "crew_id,kind,start,end,airport,legs\n".to_owned();
    duties += "STANDBY,airport_standby,2026-12-14T09:00Z,2026-12-14T17:00Z,FRA,\n";
    for line in 0..lines {
        let (out, back, away) = (2 * line + 1, 2 * line + 2, ["VIE", "MUC", "HAM"][line % 3]);
        flights += &format!("ZZ{out},FRA,{away},2026-12-14T12:00Z,2026-12-14T13:00Z,T{line}\n");
        flights += &format!("ZZ{back},{away},FRA,2026-12-14T13:30Z,2026-12-14T14:30Z,T{line}\n");
        fleet += &format!("T{line},A320,180,30,FRA\n");
        for (id, role) in [("C", "captain"), ("F", "first_officer")] {
            crew += &format!("{id}{line},{role},FRA,A320\n");
            duties += &format!(
                "{id}{line},flight,2026-12-14T11:00Z,2026-12-14T15:00Z,FRA,ZZ{out}/2026-12-14 ZZ{back}/2026-12-14\n"
            );
        }
    }
    let settings =
        "code = 'ZZ'\ncountry = 'DE'\ncurrency = 'EUR'\ncrew_rules = 'easa'\nduties_from = 2025-01-01".to_owned();
    BTreeMap::from([
        ("airline.toml", settings),
        ("flights.csv", flights),
        ("aircraft.csv", fleet),
        ("crew.csv", crew),
        ("duties.csv", duties),
    ])
}

fn airline(lines: usize) -> Arc<Network> {
    Arc::new(
        load_network(files(lines).into_iter().map(|(name, text)| (name.to_owned(), text.into())).collect()).unwrap(),
    )
}

/// With no crew and no spare, so that a broken aircraft can only be waited for. Each leg has a booking.
fn lone_aircraft() -> BTreeMap<&'static str, String> {
    let mut files = files(1);
    files.retain(|name, _| !["crew.csv", "duties.csv"].contains(name));
    files.insert("aircraft.csv", "tail,type,seats,min_turn_minutes,airport\nT0,A320,180,30,FRA\n".into());
    let bookings = "booking_id,passengers,cabin,fare,legs\nB1,100,Y,150,ZZ1/2026-12-14\nB2,100,Y,150,ZZ2/2026-12-14\n";
    files.insert("bookings.csv", bookings.into());
    files
}

fn said(report: &str) -> Value {
    json!({ "id": report, "report": report })
}

/// An aircraft that is out from now until this time of day.
fn out_until(tail: &str, clock: &str) -> Value {
    let mut event = grounded(tail);
    (event["id"], event["disruptions"][0]["until"]) =
        (json!(format!("{tail} {clock}")), json!(format!("2026-12-14T{clock}:00Z")));
    event
}

impl Service {
    pub async fn on(network: Arc<Network>) -> Self {
        let service = Self::over(embedded::table().await.unwrap(), Clock::Fixed(NOW.parse().unwrap()));
        service.cases.store.networks.load(network).await.unwrap();
        service
    }

    async fn with_files(files: &BTreeMap<&str, String>) -> Self {
        let service = Self::over(embedded::table().await.unwrap(), Clock::Fixed(NOW.parse().unwrap()));
        assert_eq!(service.call("PUT", "/v1/network", json!({ "files": files })).await.0, 200);
        service
    }

    /// Another process on the same table, whose clock stands at this time of day.
    fn at(&self, clock: &str) -> Self {
        Self::over(self.cases.store.table.clone(), Clock::Fixed(format!("2026-12-14T{clock}:00Z").parse().unwrap()))
    }

    async fn sweep(&self) {
        skymarshal_tickets::sweep_cases(&self.cases, jiff::Timestamp::now()).await.unwrap();
        self.work().await;
    }

    /// Each leg's flight with some of its fields, times by the clock.
    async fn board(&self, fields: &[&str]) -> Vec<String> {
        let shown = |value: &Value| match value.as_str() {
            Some(time) if time.ends_with(":00Z") => time[11..16].to_owned(),
            text => text.map_or_else(|| value.to_string(), str::to_owned),
        };
        let line =
            |leg: &Value| Vec::from_iter(["flight"].iter().chain(fields).map(|field| shown(&leg[field]))).join(" ");
        let mut lines = Vec::from_iter(self.legs().await.iter().map(line));
        lines.sort();
        lines
    }

    async fn open_cases(&self) -> Vec<String> {
        let open = self.get("/v1/cases?state=open").await;
        column(&open["cases"], "case_id").into_iter().map(|id| format!("/v1/cases/{}", id.as_str().unwrap())).collect()
    }

    /// With the scenario's event, by whose clock it runs.
    pub async fn of(name: &str) -> (Self, Value) {
        let ((network, event), service) = (scenario(name), Self::over(embedded::table().await.unwrap(), Clock::Wall));
        service.cases.store.networks.load(network).await.unwrap();
        (service, json!(event))
    }

    pub fn over(table: Table, clock: Clock) -> Self {
        let (asks, runs) = unbounded_channel();
        Self { cases: CaseService::local(Store::new(table), asks, clock), runs: Mutex::new(runs) }
    }

    pub async fn send(&self, caller: Option<Identity>, method: &str, path: &str, body: Vec<u8>) -> (u16, Value) {
        let mut request = Request::builder().method(method).uri(path).body(Body::from(body)).unwrap();
        caller.map(|caller| request.extensions_mut().insert(caller));
        let (head, body) = skymarshal_api::router(self.cases.clone()).oneshot(request).await.unwrap().into_parts();
        let body = axum::body::to_bytes(body, usize::MAX).await.unwrap();
        let body = serde_json::from_slice(&body).unwrap_or_else(|_| Value::from(String::from_utf8_lossy(&body)));
        if !head.status.is_success() {
            assert_eq!(head.headers["content-type"], "application/problem+json", "{method} {path}");
            assert_eq!(body["status"], head.status.as_u16());
        }
        (head.status.as_u16(), body)
    }

    pub async fn call(&self, method: &str, path: &str, body: Value) -> (u16, Value) {
        self.send(Some(Identity::new("duty-manager", Role::ALL)), method, path, body.to_string().into()).await
    }

    pub async fn get(&self, path: &str) -> Value {
        let (status, body) = self.call("GET", path, Value::Null).await;
        assert_eq!(status, 200, "{path}: {body}");
        body
    }

    /// Does every run that has been asked for.
    pub async fn work(&self) {
        let settings = Settings { iterations: Some(400), searches: Some(1), time_limit: 600.0, ..Settings::DEFAULT };
        while let Ok(run) = self.runs.lock().await.try_recv() {
            driver::resume(&self.cases.store, run, settings, 3600, &Watch::default()).await.unwrap();
        }
    }

    /// The case's path.
    pub async fn accept(&self, event: &Value) -> String {
        let (status, body) = self.call("POST", "/v1/disruptions", event.clone()).await;
        assert_eq!(status, 202, "{body}");
        format!("/v1/cases/{}", body["case_id"].as_str().unwrap())
    }

    pub async fn report(&self, event: &Value) -> (String, Value) {
        let path = self.accept(event).await;
        self.work().await;
        (path.clone(), self.get(&path).await)
    }

    pub async fn act(&self, path: &str, verb: &str, body: Value) -> (u16, Value) {
        self.call("POST", &format!("{path}/{verb}"), body).await
    }

    /// The case once the revision that the act starts has run.
    async fn again(&self, path: &str, verb: &str, body: Value) -> Value {
        let (status, body) = self.act(path, verb, body).await;
        assert_eq!(status, 202, "{body}");
        self.work().await;
        self.get(path).await
    }

    pub async fn approve(&self, path: &str) -> (u16, Value) {
        let revision = self.get(path).await["revision"].clone();
        self.act(path, "approve", json!({ "option": "A", "revision": revision })).await
    }

    async fn legs(&self) -> Vec<Value> {
        self.get("/v1/network").await["legs"].as_array().unwrap().clone()
    }

    /// Without what is only expected.
    async fn decided_legs(&self) -> Vec<String> {
        self.board(&["destination", "tail", "departure", "arrival", "cancelled", "passengers"]).await
    }

    async fn notices(&self) -> Vec<String> {
        let notices = self.cases.store.outbox.notices().await.unwrap();
        notices.iter().map(|notice| json!(notice)["subject"].as_str().unwrap().to_owned()).collect()
    }
}

fn column<'a>(rows: &'a Value, field: &str) -> Vec<&'a Value> {
    rows.as_array().unwrap().iter().map(|row| &row[field]).collect()
}

fn hours_on(hours: i64) -> jiff::Timestamp {
    jiff::Timestamp::now() + jiff::SignedDuration::from_hours(hours)
}
