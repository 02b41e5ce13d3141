//! Approval's check, and the network that follows it.

use std::sync::Arc;

use formats::folder::Files;
use formats::sample;
use model::cause::Cause;
use model::disruption::Disruption;
use model::event::Event;
use model::finding::Legality;
use model::network::Network;
use model::plan::Plan;
use model::reported::{Reported, outstanding};
use model::situation::Situation;
use model::time::Time;
use recovery::agents;
use recovery::amendment::{Amended, Changes, Proposal};
use recovery::arbitration::Decision;
use recovery::loading::load_network;
use serde_json::{Value, json};

use crate::airline::timeline;
use crate::airline::{Airline, at, cancellation, delay, event, grounded, ill, legs, shuttle};
use crate::case::Case;
use crate::disruptions;

/// A case that has been decided.
struct Decided {
    network: Arc<Network>,
    case: Case,
    reports: Vec<Reported>,
    plans: Vec<Plan>,
    decision: Decision,
}

fn reported(network: &Arc<Network>, now: Time, disruptions: &[Disruption]) -> Vec<Reported> {
    Reported::all(network, now, &Situation::named(network.clone(), now, disruptions).unwrap())
}

fn left(network: &Network, now: Time, reports: &[Reported]) -> Vec<Disruption> {
    outstanding(network, now, reports).into_iter().flatten().collect()
}

fn decide(files: &Files, event: &Event) -> Option<Decided> {
    let (network, now) = (Arc::new(load_network(files.clone()).unwrap()), event.at.unwrap());
    let reports = reported(&network, now, &event.disruptions);
    let mut case = Case::open(files, &Event { disruptions: left(&network, now, &reports), ..event.clone() }).ok()?;
    case.settings.iterations = Some(1000);
    let plans = case.solve().plans;
    case.review(&plans, 1);
    Some(Decided { decision: case.rule(&plans, 1)?, network, case, reports, plans })
}

fn at_seven(airline: &Airline, disruptions: &[Disruption]) -> Decided {
    decide(&airline.files(), &event("07:00", disruptions)).unwrap()
}

impl Decided {
    fn approve(&self, option: usize, network: &Network, clock: Time, news: &[Disruption]) -> Result<Amended, String> {
        let (option, network) = (&self.decision.options[option], Arc::new(network.clone()));
        let (situation, plan) = (&self.case.situation, &self.plans[option.plan.unwrap()]);
        let proposal = Proposal {
            situation,
            made_on: &self.network,
            reports: &self.reports,
            plan,
            option,
            part: None,
            decided: None,
        };
        Ok(proposal.carry_out(&network, clock, &[self.reports.clone(), reported(&network, clock, news)].concat())?)
    }

    fn after(&self, news: &[Disruption]) -> Result<Amended, String> {
        self.approve(0, &self.network, self.case.situation.now, news)
    }

    fn on(&self, changes: Value) -> Result<Amended, String> {
        let (changes, now): (Changes, _) = (serde_json::from_value(changes).unwrap(), self.case.situation.now);
        self.approve(0, &changes.make(&self.network, now, &[]).unwrap().0, now, &[])
    }
}

fn refusal(approval: Result<Amended, String>) -> String {
    let refusal = approval.map(|amended| amended.affected).unwrap_err();
    refusal.strip_prefix("Option A no longer holds: ").and_then(|why| why.strip_suffix('.')).unwrap().to_owned()
}

fn leg(network: &Network, name: &str) -> Value {
    let timeline = timeline(network);
    let is_named = |leg: &&Value| leg["leg"].as_str().unwrap().starts_with(name);
    timeline["legs"].as_array().unwrap().iter().find(is_named).unwrap_or_else(|| panic!("{name} is gone")).clone()
}

fn with_spare() -> Airline {
    shuttle().aircraft("SPARE", "FRA")
}

fn second_line(airline: Airline) -> Airline {
    airline.aircraft("B", "MUC").flies("B", &["ZZ3 MUC HAM 08:00 09:00", "ZZ4 HAM MUC 10:00 11:00"])
}

#[test]
fn every_option_can_be_approved_and_becomes_a_schedule_that_needs_nothing_more() {
    let mut approved = 0;
    for seed in 0..40 {
        let files = sample::generate(4 + seed as usize % 7, seed).files;
        let Some(decided) = decide(&files, &disruptions::event(&files, seed)) else { continue };
        let now = decided.case.situation.now;
        for (place, option) in decided.decision.options.iter().enumerate() {
            let amended = decided.approve(place, &decided.network, now, &[]);
            let Amended { network, .. } = amended.unwrap_or_else(|why| panic!("{seed}: {why}"));
            let timeline = timeline(&network);
            for planned in &option.legs {
                let stored = leg(&network, &planned.leg);
                assert_eq!(stored["cancelled"], planned.cancelled);
                let holds = |duty: &&Value| duty["legs"].as_array().unwrap().contains(&json!(planned.leg));
                let on_board = timeline["duties"].as_array().unwrap().iter().filter(holds).count();
                assert_eq!(on_board, planned.crew.len() + planned.positioning.len(), "{seed}: {}", planned.leg);
                if !planned.cancelled {
                    let flown = json!([stored["tail"], stored["departure"], stored["arrival"], stored["destination"]]);
                    assert_eq!(flown, json!([planned.tail, planned.departure, planned.arrival, planned.destination]));
                }
            }
            let (remaining, network) = (left(&network, now, &decided.reports), Arc::new(network));
            let later = Situation::new(network.clone(), now, &remaining).unwrap();
            let waiting = Decision::escalated(&later, &[], String::new()).baseline.unwrap();
            assert_eq!(waiting.legs, [], "{seed}: the disruptions still move legs");
            if option.legality == Legality::Legal {
                let audit = agents::audit(&Situation::undisturbed(network, Some(now)).unwrap());
                let breach = |it: &&model::finding::Finding| it.agent.is_safety() && !it.legality.may_be_offered();
                assert_eq!(Vec::from_iter(audit.findings.iter().filter(breach).map(|it| it.line())), [""; 0], "{seed}");
            }
            approved += 1;
        }
    }
    assert!(approved >= 60, "only {approved} options were tried");
}

#[test]
fn news_refuses_a_plan_only_if_it_upsets_what_the_plan_relies_on() {
    let decided = at_seven(&second_line(with_spare()), &[grounded("A", "07:00", "15:00")]);
    assert_eq!(leg(&decided.after(&[delay("ZZ3", 90, Cause::Atc)]).unwrap().network, "ZZ1/")["tail"], "SPARE");
    let why = refusal(decided.after(&[
        delay("ZZ3", 90, Cause::Atc),
        grounded("SPARE", "07:00", "12:00"),
        cancellation("ZZ4"),
    ]));
    assert!(why.starts_with("SPARE is out of service") && why.contains("upsets ZZ1"), "{why}");
    assert!(refusal(decided.after(&[cancellation("ZZ2")])).contains("cancelled"));
}

#[test]
fn a_standby_who_falls_ill_refuses_the_plan_that_calls_them() {
    let airline = shuttle().team("A", "FRA", "flight", ["07:00", "12:15"], "ZZ1 ZZ2");
    let decided = at_seven(&airline.team("S", "FRA", "airport_standby", ["06:00", "14:00"], ""), &[ill("CA")]);
    assert!(decided.after(&[]).is_ok());
    assert!(refusal(decided.after(&[ill("CS")])).starts_with("CS is unavailable"));
}

#[test]
fn a_delay_to_the_duty_before_refuses_a_plan_that_counts_on_the_rest_after_it() {
    let airline = Airline::default().aircraft("A", "FRA").flies("A", &["ZZ1 FRA VIE 21:00 22:00"]);
    let airline = airline.aircraft("B", "MUC").flies("B", &["ZZ3 MUC FRA 07:10 07:40"]);
    let evening = |member| format!("{member},flight,{},{},FRA,{}", at("20:00"), at("22:15"), legs("ZZ1"));
    let airline = airline.team("A", "MUC", "flight", ["06:30", "07:55"], "ZZ3");
    let airline = airline.row("duties", &evening("CA")).row("duties", &evening("FA"));
    let decided = at_seven(&airline, &[delay("ZZ1", 10, Cause::Atc)]);
    assert!(decided.after(&[]).is_ok());
    assert!(refusal(decided.after(&[delay("ZZ3", 120, Cause::Atc)])).contains("upsets ZZ3"));
}

#[test]
fn a_change_to_the_data_refuses_a_plan_that_it_makes_unsafe_or_unseen() {
    let decided = at_seven(&second_line(with_spare()), &[grounded("A", "07:00", "15:00")]);
    let overdue = json!({ "tail": "SPARE", "item": "21-1", "category": "B", "found": "2026-12-01T10:00:00Z" });
    let hangar = json!({ "tail": "SPARE", "airport": "FRA", "start": at("09:00"), "end": at("13:00") });
    for (changes, named) in [
        (json!({ "defects": [overdue] }), "21-1"),
        (json!({ "maintenance": [hangar] }), "SPARE"),
        (json!({ "remarks": [{ "tail": "SPARE", "text": "Fuel smell" }] }), "SPARE has a new remark"),
        (json!({ "legs": [{ "leg": "ZZ2/2026-12-14", "delay_minutes": 20 }] }), "now leaves at 10:35Z"),
    ] {
        let why = refusal(decided.on(changes));
        assert!(why.contains(named), "{why}");
    }
    let elsewhere = json!({ "legs": [{ "leg": "ZZ3/2026-12-14", "cancelled": true }], "remarks": [{ "tail": "B", "text": "Washed" }] });
    assert_eq!(leg(&decided.on(elsewhere).unwrap().network, "ZZ3/")["cancelled"], true);
}

#[test]
fn a_plan_cannot_be_approved_once_its_first_change_has_passed() {
    let decided = at_seven(&with_spare(), &[grounded("A", "07:00", "15:00")]);
    assert!(decided.approve(0, &decided.network, at("07:35"), &[]).is_ok());
    assert!(refusal(decided.approve(0, &decided.network, at("07:36"), &[])).contains("of notice"));
    assert_eq!(refusal(decided.approve(0, &decided.network, at("08:06"), &[])), "it is too late to change ZZ1");
}

#[test]
fn a_plan_applies_once() {
    let decided = at_seven(&shuttle(), &[delay("ZZ1", 60, Cause::Atc)]);
    assert!(decided.approve(0, &decided.after(&[]).unwrap().network, at("07:00"), &[]).is_err());
}

#[test]
fn a_technical_delay_stays_with_the_aircraft_that_broke() {
    let decided = at_seven(&with_spare(), &[delay("ZZ1", 300, Cause::Technical)]);
    let network = decided.after(&[]).unwrap().network;
    assert_eq!(leg(&network, "ZZ1/")["tail"], "SPARE");
    assert_eq!(left(&network, at("07:00"), &decided.reports), [grounded("A", "07:00", "13:00")]);
}

#[test]
fn a_delay_counts_from_the_timetable_even_after_a_plan_has_moved_the_leg() {
    let network = Arc::new(at_seven(&shuttle(), &[delay("ZZ1", 60, Cause::Atc)]).after(&[]).unwrap().network);
    let later = Situation::new(network, at("07:30"), &[delay("ZZ1", 90, Cause::Atc)]).unwrap();
    assert_eq!(Decision::escalated(&later, &[], String::new()).baseline.unwrap().legs[0].departure, at("09:30"));
}

#[test]
fn the_latest_news_of_a_leg_stands_whatever_the_order_of_arrival() {
    let network = Arc::new(load_network(shuttle().files()).unwrap());
    let told = |now, minutes| reported(&network, at(now), &[delay("ZZ1", minutes, Cause::Atc)]);
    let (old, new) = (told("06:00", 120), told("06:30", 40));
    for reports in [[old.clone(), new.clone()].concat(), [new.clone(), old].concat()] {
        assert_eq!(left(&network, at("07:00"), &reports), [new[0].disruption.clone()]);
    }
}
