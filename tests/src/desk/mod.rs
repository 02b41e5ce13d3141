//! The passenger desk through its routes, on the network and the morning of the built-in labelled messages.

mod encoder;
mod failures;
mod follow_through;
mod grants;
mod line;
mod models;
mod notices;
mod people;
mod rebooking;
mod tickets;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use formats::event::parse_event;
use formats::folder::Files;
use model::event::Event;
use model::network::Network;
use model::reported::Reported;
use model::situation::Situation;
use recovery::loading::load_network;
use serde_json::{Value, json};
use skymarshal::desk::{Agents, call_agent, driven_by};
use skymarshal_shared::CaseId;
use skymarshal_shared::models::Models;
use skymarshal_tickets::TicketStore;
use skymarshal_tickets::agent::{BRIEF, Brief, DeskAgent, Step};

use crate::cases::Service;
use crate::support::repository;

const PATIENCE: Duration = Duration::from_secs(600);

struct Desk {
    service: Service,
    sent: AtomicUsize,
}

fn file(name: &str) -> Vec<u8> {
    std::fs::read(repository("cli/data/eval/desk").join(name)).unwrap()
}

fn network(documents: &[(&str, &str)]) -> Arc<Network> {
    let tables =
        ["airline.toml", "aircraft.csv", "flights.csv", "bookings.csv"].map(|name| (name.to_owned(), file(name)));
    let documents = documents.iter().map(|(name, text)| (format!("documents/{name}"), text.as_bytes().to_vec()));
    Arc::new(load_network(tables.into_iter().chain(documents).collect::<Files>()).unwrap())
}

fn morning() -> Event {
    parse_event(&file("event.json")).unwrap()
}

impl Desk {
    /// With nothing gone wrong yet.
    async fn quiet(documents: &[(&str, &str)]) -> Self {
        Self::on(Service::on(network(documents)).await)
    }

    fn on(service: Service) -> Self {
        Self { service, sent: AtomicUsize::new(0) }.staffed(Arc::new(call_agent), PATIENCE)
    }

    async fn open() -> Self {
        Self::quiet(&[]).await.after(&morning()).await
    }

    async fn after(self, event: &Event) -> Self {
        let (network, at) = (network(&[]), event.at.unwrap());
        let named = Situation::named(network.clone(), at, &event.disruptions).unwrap();
        self.service
            .cases
            .store
            .records
            .let_stand(CaseId::of(event), Reported::all(&network, at, &named))
            .await
            .unwrap();
        self
    }

    fn staffed(mut self, agents: Agents, allowed: Duration) -> Self {
        self.service.cases = driven_by(self.service.cases.clone(), agents, allowed);
        self
    }

    fn with_models(mut self, models: Models) -> Self {
        self.service.cases = self.service.cases.clone().with_models(models);
        self.staffed(Arc::new(call_agent), PATIENCE)
    }

    /// The ticket, once the message has been dealt with.
    async fn post(&self, mut message: Value) -> Value {
        if message["id"].is_null() {
            message["id"] = self.sent.fetch_add(1, Ordering::Relaxed).to_string().into();
        }
        let (status, accepted) = self.service.call("POST", "/v1/tickets", message).await;
        assert_eq!(status, 202, "{accepted}");
        self.service.get(&path(&accepted)).await
    }

    async fn write(&self, booking: &str, message: &str) -> Value {
        self.post(json!({ "booking_id": booking, "message": message })).await
    }

    async fn follow(&self, ticket: &Value, message: &str) -> Value {
        self.post(json!({ "booking_id": ticket["booking_id"], "ticket_id": ticket["ticket_id"], "message": message }))
            .await
    }

    async fn outbox(&self) -> Vec<String> {
        TicketStore::of(&self.service.cases.store)
            .letters("", 1000)
            .await
            .unwrap()
            .into_iter()
            .map(|letter| letter.text)
            .collect()
    }

    async fn actions(&self) -> Vec<Value> {
        self.service.get("/v1/outbox").await["actions"].as_array().unwrap().clone()
    }

    /// The details of each event of a kind.
    async fn events(&self, ticket: &Value, kind: &str) -> Vec<Value> {
        let trail = self.service.get(&format!("{}/audit", path(ticket))).await;
        let events = trail["events"].as_array().unwrap().iter().filter(|event| event["kind"] == kind);
        events.map(|event| event["details"].clone()).collect()
    }

    /// The states that an agent's tasks went through, in order.
    async fn states(&self, ticket: &Value, owner: &str) -> String {
        let tasks = self.events(ticket, "task").await;
        let states = tasks.iter().filter(|task| task["owner"] == owner).map(|task| task["state"].as_str().unwrap());
        states.collect::<Vec<_>>().join(" ")
    }

    async fn brief(&self, ticket: &Value, agent: DeskAgent, step: u32) -> Brief {
        let step = Step { ticket_id: ticket["ticket_id"].as_str().unwrap().parse().unwrap(), turn: 1, step };
        agent.pigeonhole(&self.service.cases.store, &step.ticket_id).kept(&step.name(BRIEF)).await.unwrap().unwrap()
    }
}

fn path(ticket: &Value) -> String {
    format!("/v1/tickets/{}", ticket["ticket_id"].as_str().unwrap())
}

fn reply(ticket: &Value) -> &str {
    ticket["reply"].as_str().unwrap_or_default()
}
