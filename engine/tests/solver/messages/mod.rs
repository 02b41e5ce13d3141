//! Messages in, and plans out.

mod changes;
mod envelopes;
mod excerpts;
mod exports;
mod field;
mod flow;
mod layouts;
mod movements;
mod notams;
mod order;
mod properties;
mod repairs;
mod weather;

use std::sync::Arc;

use model::disruption::Disruption;
use model::event::Event;
use model::network::Network;
use model::situation::Situation;
use model::time::Time;
use recovery::arbitration::{Decision, PlanView, Status};
use recovery::feed::{Update, receive};
use recovery::loading::load_network;

use crate::airline::{Airline, at};
use crate::case::Case;

/// A network that messages keep up to date.
#[derive(Clone)]
struct Live {
    network: Arc<Network>,
    now: Time,
}

/// Aircraft D-AZZA flies to Lisbon and back with 15 minutes to spare, and D-AZZB stands by.
fn lisbon() -> Airline {
    let fleet = Airline::default().aircraft("D-AZZA", "FRA").aircraft("D-AZZB", "FRA");
    fleet.flies("D-AZZA", &["ZZ412 FRA LIS 10:45 13:45", "ZZ413 LIS FRA 14:30 17:30"])
}

impl Live {
    fn new(airline: &Airline, now: &str) -> Self {
        Self { network: Arc::new(load_network(airline.files()).unwrap()), now: at(now) }
    }

    fn hear(&mut self, text: &str) -> Update {
        let update = receive(&self.network, &[], text, self.now);
        self.network = update.network.clone().unwrap_or(self.network.clone());
        update
    }

    /// Of messages that must open a case.
    fn decide(&mut self, text: &str) -> Decision {
        let update = self.hear(text);
        assert_eq!(update.answer, None);
        self.case(update.disruptions)
    }

    fn case(&self, disruptions: Vec<Disruption>) -> Decision {
        let event = Event { at: Some(self.now), disruptions, ..Event::default() };
        let (decision, mistaken) = Case::on(self.network.clone(), &event).unwrap().decide();
        assert_eq!(mistaken, 0);
        decision
    }

    /// What a later case would start from.
    fn waiting(&self) -> PlanView {
        let situation = Situation::new(self.network.clone(), self.now, &[]).unwrap();
        Decision::escalated(&situation, &[], String::new()).baseline.unwrap()
    }
}

fn departure(live: &Live, flight: &str) -> Option<Time> {
    let waiting = live.waiting();
    waiting.legs.iter().find(|leg| leg.leg.starts_with(&format!("{flight}/"))).map(|leg| leg.departure)
}

fn status(update: &Update) -> Status {
    update.answer.as_ref().map_or(Status::Running, |answer| answer.status)
}

fn question(update: &Update) -> &str {
    update.answer.as_ref().and_then(|answer| answer.question.as_deref()).unwrap_or_else(|| panic!("{:?}", update.notes))
}

/// Each disruption in words.
fn told(update: &Update) -> Vec<String> {
    update.disruptions.iter().map(|disruption| disruption.describe(at("12:00")).to_string()).collect()
}

fn mvt(station: &str, lines: &str) -> String {
    format!("MVT\nZZ412/14.DAZZA.{station}\n{lines}\n")
}

fn asm(parts: &str) -> String {
    format!("ASM\nUTC\n{parts}\n")
}
