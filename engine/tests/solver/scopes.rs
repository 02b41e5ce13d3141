//! Several cases open at once: each keeps to its own trouble, and an approval writes what its option showed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use formats::folder::Files;
use formats::sample;
use model::cause::Cause;
use model::disruption::{Disruption, Diversion};
use model::finding::Legality;
use model::network::Network;
use model::plan::Plan;
use model::reported::{Reported, outstanding};
use model::situation::{Scope, Situation};
use model::time::Time;
use recovery::agents;
use recovery::amendment::{Changes, Proposal};
use recovery::arbitration::{Decision, PlanView};
use recovery::feed::receive;
use recovery::loading::load_network;
use serde_json::{Value, json};

use crate::airline::timeline;
use crate::airline::{Airline, actions, at, cancellation, changed, delay, grounded, ill, shuttle};
use crate::case::Case;
use crate::disruptions;

struct Room {
    network: Arc<Network>,
    now: Time,
    /// Those of each case.
    reports: Vec<Vec<Reported>>,
}

struct Solved {
    network: Arc<Network>,
    reports: Vec<Reported>,
    situation: Situation,
    plans: Vec<Plan>,
    options: Vec<PlanView>,
}

impl Room {
    fn new(files: Files, now: Time) -> Self {
        Self { network: Arc::new(load_network(files).unwrap()), now, reports: Vec::new() }
    }

    fn at_seven(airline: &Airline) -> Self {
        Self::new(airline.files(), at("07:00"))
    }

    fn tell(&mut self, disruptions: &[Disruption]) {
        self.reports.push(Reported::that_fit(&self.network, self.now, disruptions));
    }

    fn report(&mut self, disruption: Disruption) -> Solved {
        self.tell(&[disruption]);
        self.solve(self.reports.len() - 1).unwrap()
    }

    fn hear(&mut self, text: &str) {
        let update = receive(&self.network, &self.reports.concat(), text, self.now);
        self.network = update.network.unwrap();
        if update.answer.is_none() {
            self.tell(&update.disruptions);
        }
    }

    /// `None` if nothing is left of its disruptions.
    fn solve(&self, case: usize) -> Option<Solved> {
        let reports = self.reports.concat();
        let mut others = outstanding(&self.network, self.now, &reports);
        let first = self.reports[..case].concat().len();
        let own: Vec<Disruption> = others.drain(first..first + self.reports[case].len()).flatten().collect();
        own.first()?;
        let others = Vec::from_iter(others.into_iter().flatten());
        let found = Scope::find(&self.network, self.now, &others, &own, &[]).unwrap();
        // As each step of a case rebuilds it.
        let elsewhere = serde_json::from_value(json!(found.situation.elsewhere)).unwrap();
        let situation = Situation::beside(self.network.clone(), self.now, &[found.earlier, own].concat(), elsewhere);
        let mut case = Case::of(situation.unwrap());
        case.settings.iterations = Some(500);
        let plans = case.solve().plans;
        case.review(&plans, 1);
        let options = case.rule(&plans, 1).map_or_else(Vec::new, |decision| decision.options);
        Some(Solved { network: self.network.clone(), reports, situation: case.situation, plans, options })
    }

    fn approve(&mut self, solved: &Solved, option: usize) -> Result<(), String> {
        let after = solved.proposal(option).carry_out(&self.network, self.now, &self.reports.concat())?.network;
        assert_only_writes(&self.network, &after, &solved.options[option]);
        self.network = Arc::new(after);
        Ok(())
    }

    fn waiting(&self, disruptions: &[Disruption]) -> Vec<String> {
        let situation = Situation::new(self.network.clone(), self.now, disruptions).unwrap();
        Decision::escalated(&situation, &[], String::new())
            .baseline
            .unwrap()
            .legs
            .into_iter()
            .map(|it| it.leg)
            .collect()
    }
}

impl Solved {
    fn proposal(&self, option: usize) -> Proposal<'_> {
        let (Self { situation, reports, .. }, option) = (self, &self.options[option]);
        Proposal {
            situation,
            made_on: &self.network,
            reports,
            plan: &self.plans[option.plan.unwrap()],
            option,
            part: None,
            decided: None,
        }
    }

    fn flights(&self) -> BTreeSet<&str> {
        self.options.iter().flat_map(|option| &option.legs).filter_map(|leg| leg.leg.split('/').next()).collect()
    }
}

/// Each leg that flies, with all who are on board as crew.
fn flying(network: &Network) -> BTreeMap<String, Value> {
    let timeline = timeline(network);
    let mut crews: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for duty in timeline["duties"].as_array().unwrap() {
        for leg in duty["legs"].as_array().unwrap() {
            crews.entry(leg.as_str().unwrap()).or_default().insert(duty["crew_id"].as_str().unwrap());
        }
    }
    let legs = timeline["legs"].as_array().unwrap().iter().filter(|leg| leg["cancelled"] == false);
    legs.map(|leg| {
        let name = leg["leg"].as_str().unwrap();
        let crew = crews.remove(name).unwrap_or_default();
        (
            name.to_owned(),
            json!([leg["tail"], leg["departure"], leg["arrival"], leg["origin"], leg["destination"], crew]),
        )
    })
    .collect()
}

fn assert_only_writes(before: &Network, after: &Network, option: &PlanView) {
    let (mut expected, written) = (flying(before), flying(after));
    for leg in &option.legs {
        let crew = BTreeSet::from_iter(leg.crew.iter().chain(&leg.positioning));
        let flown = json!([leg.tail, leg.departure, leg.arrival, leg.origin, leg.destination, crew]);
        expected.remove(&leg.leg);
        expected.extend((!leg.cancelled).then(|| (leg.leg.clone(), flown)));
    }
    for name in expected.keys().chain(written.keys()) {
        assert_eq!(written.get(name), expected.get(name), "{name}");
    }
    let mut order = Vec::from_iter(written.iter());
    order.sort_by_key(|(_, leg)| leg[1].as_str());
    let mut last: BTreeMap<String, &Value> = BTreeMap::new();
    for (name, leg) in order {
        for who in leg[5].as_array().unwrap().iter().chain([&leg[0]]) {
            let is_there = |before: &Value| before[4] == leg[3] && before[2].as_str() < leg[1].as_str();
            assert!(last.insert(who.to_string(), leg).is_none_or(is_there), "{who} is not there for {name}");
        }
    }
}

#[test]
fn whatever_else_is_open_an_approval_writes_its_option_and_nothing_more() {
    let (mut approved, mut apart) = (0, 0);
    for seed in 0..40 {
        let files = sample::generate(8 + seed as usize % 5, seed).files;
        let (event, mut rng) = (disruptions::event(&files, seed), fastrand::Rng::with_seed(seed));
        let mut room = Room::new(files, event.at.unwrap());
        if event.disruptions.len() < 2 || Situation::new(room.network.clone(), room.now, &event.disruptions).is_err() {
            continue;
        }
        println!("seed {seed}");
        let mut cases = Vec::from_iter(event.disruptions.iter().map(|it| room.report(it.clone())).enumerate());
        for (_, solved) in &cases {
            let is_alone = |it: &&Disruption| !matches!(it, Disruption::Airport(_));
            for other in solved.situation.elsewhere.disruptions.iter().filter(is_alone) {
                let theirs = room.waiting(std::slice::from_ref(other));
                let mut listed = solved.options.iter().flat_map(|option| &option.legs);
                assert_eq!(listed.find(|leg| theirs.contains(&leg.leg)), None, "{other:?}");
                apart += 1;
            }
        }
        rng.shuffle(&mut cases);
        let mut is_legal = true;
        for (case, mut solved) in cases {
            let mut option = rng.usize(..solved.options.len().max(1));
            if solved.options.is_empty() || room.approve(&solved, option).is_err() {
                let Some(fresh) = room.solve(case) else { continue };
                (solved, option) = (fresh, 0);
                if solved.options.is_empty() {
                    is_legal = false;
                    continue;
                }
                assert_eq!(room.approve(&solved, 0), Ok(()), "a fresh solve is refused");
            }
            is_legal &= solved.options[option].legality == Legality::Legal;
            approved += 1;
        }
        if is_legal {
            let left =
                Vec::from_iter(outstanding(&room.network, room.now, &room.reports.concat()).into_iter().flatten());
            assert_eq!(room.waiting(&left), [""; 0], "the disruptions still move legs");
            let audit = agents::audit(&Situation::undisturbed(room.network, Some(room.now)).unwrap());
            let breaches = audit.findings.iter().filter(|it| it.agent.is_safety() && !it.legality.may_be_offered());
            assert_eq!(Vec::from_iter(breaches.map(|it| it.line())), [""; 0]);
        }
    }
    assert!(approved >= 40 && apart >= 15, "{approved} approvals, {apart} troubles apart");
}

fn two_lines() -> Airline {
    shuttle().aircraft("B", "FRA").flies("B", &["ZZ3 FRA VIE 12:00 13:30", "ZZ4 VIE FRA 14:15 15:45"])
}

#[test]
fn unrelated_cases_are_approved_as_first_shown_in_either_order() {
    for other in [cancellation("ZZ3"), delay("ZZ3", 60, Cause::Atc), grounded("B", "11:00", "13:00")] {
        for first in 0..2 {
            let mut room = Room::at_seven(&two_lines().aircraft("SPARE", "FRA"));
            let cases = [room.report(other.clone()), room.report(delay("ZZ2", 10, Cause::Atc))];
            assert_eq!(cases[1].flights(), ["ZZ2"].into());
            let alone = Room::at_seven(&two_lines()).report(delay("ZZ2", 10, Cause::Atc));
            assert_eq!(cases[1].options[0].cost, alone.options[0].cost);
            assert_eq!([first, 1 - first].map(|case| room.approve(&cases[case], 0)), [Ok(()), Ok(())]);
        }
    }
}

#[test]
fn what_messages_tell_of_other_flights_stays_undecided() {
    for message in
        ["ASM\nUTC\nCNL\nZZ3/14DEC26\nZZ4/14DEC26", "MVT\nZZ3/14.B.FRA\nED141205", "MVT\nZZ5/14.C.MUC\nAD0605"]
    {
        for comes_first in [true, false] {
            let mut room = Room::at_seven(&two_lines().aircraft("C", "MUC").flies("C", &["ZZ5 MUC HAM 06:00 07:30"]));
            comes_first.then(|| room.hear(message));
            let case = room.report(delay("ZZ2", 10, Cause::Atc));
            (!comes_first).then(|| room.hear(message));
            let (before, heard) = (room.waiting(&[]), json!(*room.network)["heard"].clone());
            assert_eq!((case.flights(), room.approve(&case, 0)), (["ZZ2"].into(), Ok(())), "{message}");
            assert_eq!((room.waiting(&[]), &json!(*room.network)["heard"]), (before, &heard), "{message}");

            let by_hand: Changes =
                serde_json::from_value(json!({ "legs": [{ "leg": "ZZ2/2026-12-14", "delay_minutes": 5 }] })).unwrap();
            let (after, view) = by_hand.make(&room.network, room.now, &[]).unwrap();
            assert_eq!(view.as_ref().unwrap().legs.len(), 1, "{message}");
            assert_only_writes(&room.network, &after, &view.unwrap());
        }
    }
}

#[test]
fn where_troubles_meet_all_that_is_carried_out_is_listed() {
    let mut room = Room::at_seven(&shuttle());
    let (first, second) = (room.report(cancellation("ZZ2")), room.report(delay("ZZ1", 20, Cause::Atc)));
    assert!(changed(&second.options[0], "ZZ2").cancelled);
    assert!(actions(&second.options[0]).contains(&"Cancel ZZ2, as reported earlier"));
    assert_eq!(room.approve(&second, 0), Ok(()));
    assert!(room.approve(&first, 0).unwrap_err().contains("no longer in the schedule"));
}

#[test]
fn a_plan_borrows_nothing_that_is_in_another_trouble() {
    let airline = two_lines().booking("P", 100, "ZZ1");
    let free = Room::at_seven(&airline).report(grounded("A", "07:00", "20:00"));
    assert_eq!(changed(&free.options[0], "ZZ1").tail, "B");
    let mut room = Room::at_seven(&airline);
    room.report(cancellation("ZZ3"));
    let case = room.report(grounded("A", "07:00", "20:00"));
    assert!(!case.options.is_empty());
    for option in &case.options {
        assert!(option.legs.iter().all(|leg| leg.tail == "A"), "{:?}", actions(option));
        assert!(!json!(option.journeys).to_string().contains("ZZ3"));
    }
}

#[test]
fn a_leg_is_not_moved_into_a_closure_that_is_another_cases() {
    let room = Room::at_seven(&shuttle().aircraft("B", "HAM").flies("B", &["ZZ3 HAM VIE 12:00 13:30"]));
    let closure =
        json!({ "kind": "airport", "airport": "VIE", "from": at("12:00"), "until": at("14:00"), "cause": "atc" });
    let closure: Disruption = serde_json::from_value(closure).unwrap();
    for (minutes, legality) in [(100, Legality::Legal), (135, Legality::Illegal), (240, Legality::Legal)] {
        let by_hand = json!({ "legs": [{ "leg": "ZZ2/2026-12-14", "delay_minutes": minutes }] });
        let by_hand: Changes = serde_json::from_value(by_hand).unwrap();
        let view = by_hand.make(&room.network, room.now, std::slice::from_ref(&closure)).unwrap().1.unwrap();
        assert_eq!((view.legality, view.legs.len()), (legality, 1), "{minutes}");
    }
}

#[test]
fn a_case_with_no_way_out_holds_up_no_other() {
    let airline = two_lines().team("A", "FRA", "flight", ["07:00", "12:15"], "ZZ1 ZZ2");
    let airline = airline.team("B", "FRA", "flight", ["11:00", "16:15"], "ZZ3 ZZ4").row("curfews", "VIE,,,both");
    let airline = airline.aircraft("C", "MUC").flies("C", &["ZZ5 MUC HAM 09:00 10:00"]);
    let mut room = Room::at_seven(&airline.team("C", "MUC", "flight", ["08:00", "10:15"], "ZZ5"));
    room.tell(&[ill("CA")]);
    let (leg, airport) = ("ZZ3/2026-12-14".into(), "LNZ".into());
    assert_eq!(
        room.report(Disruption::Diversion(Diversion { leg, airport, arrival: at("23:55"), cause: Cause::Weather }))
            .options,
        []
    );
    let case = room.report(delay("ZZ5", 20, Cause::Atc));
    assert_eq!((case.flights(), room.approve(&case, 0)), (["ZZ5"].into(), Ok(())));
}

#[test]
fn later_messages_refuse_a_plan_only_if_they_bear_on_it() {
    let airline = two_lines().aircraft("SPARE", "HAM").flies("SPARE", &["ZZ7 HAM FRA 06:00 07:15"]);
    let mut room = Room::at_seven(&airline.aircraft("C", "MUC").flies("C", &["ZZ5 MUC HAM 09:00 10:00"]));
    room.report(delay("ZZ3", 5, Cause::Atc));
    let case = room.report(grounded("A", "07:00", "20:00"));
    assert_eq!(changed(&case.options[0], "ZZ1").tail, "SPARE");
    let behind = |text: &str| {
        let ahead = receive(&room.network, &room.reports.concat(), text, room.now).network.unwrap();
        case.proposal(0).carry_out(&ahead, room.now, &room.reports.concat()).map(drop)
    };
    for harmless in ["MVT\nZZ5/14.C.MUC\nED141200", "ASM\nUTC\nCNL\nZZ5/14DEC26", "MVT\nZZ7/14.SPARE.HAM\nAD0602"] {
        assert_eq!(behind(harmless), Ok(()), "{harmless}");
    }
    for harmful in [
        "ASM\nUTC\nCNL\nZZ2/14DEC26",
        "MVT\nZZ2/14.A.VIE\nED141300",
        "MVT\nZZ7/14.SPARE.HAM\nAD0655",
        "DIV\nZZ7/14.SPARE.FRA\nEA0730 CGN",
        "ASM\nUTC\nEQT\nZZ1/14DEC26\nJ 320 Y180 B",
    ] {
        assert!(behind(harmful).is_err(), "{harmful}");
    }
}
