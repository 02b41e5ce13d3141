use std::collections::{BTreeMap, HashSet};

use formats::export::Export;
use formats::folder::Files;
use formats::sample;
use model::cause::Cause;
use model::finding::Legality;
use model::situation::Situation;
use model::time::Time;
use recovery::arbitration::{Decision, PlanView, Status};
use recovery::export::exported;
use recovery::loading::load_network;

use super::{Live, lisbon, status};
use crate::airline::{Airline, at, cancellation, delay, grounded, ill};
use crate::case::Case;
use crate::disruptions::{Row, event, rows};

fn table(form: Export, decision: &Decision) -> Vec<Row> {
    let text = exported(form, decision, &decision.options[0]).unwrap();
    rows(&Files::from([(String::new(), text.into_bytes())]), "")
}

#[test]
fn a_swap_and_a_delay_are_written_in_the_standard_layout() {
    let decision = lisbon().decide("10:30", &[grounded("D-AZZA", "10:00", "22:00")]);
    let expected = "ASM\nUTC\nEQT TECH\nZZ412/14DEC26\nJ 320 Y180 DAZZB\n//\n";
    assert!(exported(Export::Asm, &decision, &decision.options[0]).unwrap().starts_with(expected));
    let decision = lisbon().decide("09:00", &[delay("ZZ413", 60, Cause::Weather)]);
    assert_eq!(
        exported(Export::Asm, &decision, &decision.options[0]).unwrap(),
        "ASM\nUTC\nTIM WEAT\nZZ413/14DEC26\nLIS141530 FRA141830\n"
    );
}

type Flown = (String, String, Option<(Time, Time, String)>);

/// By the names that messages use, since a ferry goes out under a flight number.
fn flown(plan: &PlanView) -> BTreeMap<String, Flown> {
    let particulars = serde_json::to_value(&plan.particulars).unwrap();
    let entry = |(place, leg): (usize, &recovery::arbitration::LegView)| {
        let [flight, day] = ["flight", "day"].map(|field| particulars["legs"][place][field].as_str().unwrap());
        let flies = (!leg.cancelled).then(|| (leg.departure, leg.arrival, leg.tail.clone()));
        (format!("{flight}/{day}/{}", leg.origin), (leg.origin.clone(), leg.destination.clone(), flies))
    };
    plan.legs.iter().enumerate().map(entry).collect()
}

/// Every leg that the network now expects to fly, or not to. Crew are left out, since an ASM does not carry them.
fn read_back(files: &Files, now: Time, text: &str, plan: &PlanView) {
    let mut files = files.clone();
    files.retain(|name, _| ["airline.toml", "flights.csv", "aircraft.csv", "airports.csv"].contains(&name.as_str()));
    let mut live = Live { network: load_network(files).unwrap().into(), now };
    let update = live.hear(text);
    assert!(
        matches!(status(&update), Status::Running | Status::NoAction | Status::Escalated),
        "{:?}\n{text}",
        update.answer
    );
    assert!(update.notes.iter().all(|note| !note.starts_with("Not recorded")), "{:?}\n{text}", update.notes);

    let (mut moved, stored) = (flown(&live.waiting()), serde_json::to_value(&live.network).unwrap());
    for (name, planned) in flown(plan) {
        let as_stored = || {
            let code = |id: &serde_json::Value| {
                stored["airports"][id.as_u64().unwrap() as usize]["code"].as_str().unwrap().to_owned()
            };
            let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
            let is_it = |leg: &&serde_json::Value| {
                format!("{}/{}/{}", text(&leg["flight"]), &text(&leg["departure"])[..10], code(&leg["origin"])) == name
            };
            let leg = stored["legs"]
                .as_array()
                .unwrap()
                .iter()
                .find(is_it)
                .unwrap_or_else(|| panic!("no {name} after\n{text}", text = plan.id));
            let tail = text(&stored["aircraft"][leg["tail"].as_u64().unwrap() as usize]["tail"]);
            let [departure, arrival] = ["departure", "arrival"].map(|end| text(&leg[end]).parse().unwrap());
            (code(&leg["origin"]), code(&leg["destination"]), Some((departure, arrival, tail)))
        };
        assert_eq!(moved.remove(&name).unwrap_or_else(as_stored), planned, "{name} after\n{text}");
    }
    assert_eq!(moved, BTreeMap::new(), "other legs moved after\n{text}");
}

#[test]
fn our_own_asm_read_back_gives_the_plans_legs_and_notices_hold_its_travel() {
    let (mut actions, mut travel) = (HashSet::new(), HashSet::new());
    for seed in 0..50 {
        let files = sample::generate(4 + seed as usize % 9, seed).files;
        let event = event(&files, seed);
        let mut case = Case::open(&files, &event).unwrap();
        case.settings.iterations = Some(600);
        let decision = Decision::read(&serde_json::to_vec(&case.decide().0).unwrap()).unwrap();
        for option in &decision.options {
            let text = exported(Export::Asm, &decision, option).unwrap();
            actions.extend(
                text.lines().filter(|line| line.len() == 8 && !line.contains('/')).map(|line| line[..3].to_owned()),
            );
            println!("seed {seed}, option {}", option.id);
            travel.extend(travel_in_notices(&decision, option));
            if !text.is_empty() {
                read_back(&files, event.at.unwrap(), &text, option);
            }
        }
    }
    assert_eq!(actions, HashSet::from(["CNL", "EQT", "NEW", "RRT", "TIM"].map(String::from)));
    assert_eq!(travel, HashSet::from(["positioning", "hotel"]));
}

#[test]
fn numbers_are_padded_and_no_equipment_is_invented() {
    for (model, line) in [
        ("A320,180,12", "EQT TECH\nZZ007/14DEC26\nJ 320 C12Y168 B\n"),
        ("Boeing 737-800,180,0", "J 738 Y180 B\n"),
        ("A321neo,180,0", "J 32Q Y180 B\n"),
        ("B39M,180,0", "J 7M9 Y180 B\n"),
        ("DH8D,78,0", "J DH4 Y78 B\n"),
        ("UNKNOWN,143,0", "ADM TECH\nZZ007/14DEC26\nSI AIRCRAFT B\n"),
    ] {
        let fleet =
            format!("tail,type,seats,premium_seats,min_turn_minutes,airport\nA,{model},30,FRA\nB,{model},30,FRA\n");
        let airline = Airline::default().file("aircraft.csv", &fleet);
        let airline = airline.flies("A", &["ZZ7 FRA LIS 10:45 13:45", "ZZ48A LIS FRA 14:30 17:30"]);
        let decision = airline.decide("09:00", &[grounded("A", "09:00", "22:00")]);
        let text = exported(Export::Asm, &decision, &decision.options[0]).unwrap();
        assert!(text.contains(line) && text.contains("\nZZ048A/14DEC26\n"), "{text}");
        read_back(&airline.files(), at("09:00"), &text, &decision.options[0]);
    }
}

#[test]
fn a_large_plan_goes_out_in_whole_telegrams() {
    let (mut airline, mut delays) = (Airline::default(), Vec::new());
    for number in 1..=100 {
        let (tail, flight) = (format!("T{number}"), format!("ZZ{number}"));
        airline = airline.aircraft(&tail, "FRA").flies(&tail, &[&format!("{flight} FRA LIS 10:45 13:45")]);
        delays.push(delay(&flight, 30, Cause::Atc));
    }
    let live = Live::new(&airline, "09:00");
    let decision = Decision::escalated(&Situation::new(live.network, live.now, &delays).unwrap(), &[], String::new());
    let plan = PlanView { legality: Legality::Legal, ..decision.baseline.clone().unwrap() };
    let text = exported(Export::Asm, &decision, &plan).unwrap();
    let telegrams: Vec<&str> = text.split("\n\n").collect();
    assert_eq!(telegrams.len(), 2);
    for telegram in telegrams {
        assert!(telegram.starts_with("ASM\nUTC\nTIM AIRS\n") && telegram.replace('\n', "\r\n").len() < 3600);
    }
    read_back(&airline.files(), live.now, &text, &plan);
}

#[test]
fn a_new_route_names_the_leg_of_a_through_flight_that_it_replaces() {
    let legs = ["ZZ412 MUC FRA 08:00 09:00", "ZZ412 FRA LIS 10:45 13:45", "ZZ412 LIS FNC 17:00 18:45"];
    let airline = Airline::default().aircraft("D-AZZA", "MUC").flies("D-AZZA", &legs);
    let decision = Live::new(&airline, "13:00").decide("DIV\nZZ412/14.DAZZA.LIS\nEA1330 OPO\nDR72");
    let text = exported(Export::Asm, &decision, &decision.options[0]).unwrap();
    assert!(text.contains("RRT WEAT\nZZ412/14DEC26 FRA/LIS\nFRA141045 OPO141335\nOPO14"), "{text}");
    read_back(&airline.files(), at("13:00"), &text, &decision.options[0]);
}

#[test]
fn holding_and_diverting_in_the_air_go_out_and_read_back() {
    let near = lisbon().aircraft("C", "OPO").flies("C", &["ZZ7 OPO FRA 20:00 22:30"]);
    for (airline, now, reopens, part) in [
        (&near, "13:00", "14:00", "TIM WEAT\nZZ412/14DEC26\nFRA141045 LIS141400\n"),
        (&near, "13:00", "16:00", "RRT WEAT\nZZ412/14DEC26\nFRA141045 OPO14"),
        (&lisbon(), "11:15", "16:00", "RRT WEAT\nZZ412/14DEC26\nFRA141045 FRA14"),
    ] {
        let closure = serde_json::json!({
            "kind": "airport", "airport": "LIS", "from": at("13:15"), "until": at(reopens), "cause": "weather",
        });
        let decision = airline.decide(now, &[serde_json::from_value(closure).unwrap()]);
        let text = exported(Export::Asm, &decision, &decision.options[0]).unwrap();
        assert!(text.contains(part), "{text}");
        read_back(&airline.files(), at(now), &text, &decision.options[0]);
    }
}

#[test]
fn crew_are_told_of_their_hotel() {
    let airline =
        Airline::default().aircraft("A", "FRA").flies("A", &["ZZ1 FRA LIS 08:00 11:00", "ZZ2 LIS FRA 16:00 19:00"]);
    let airline = airline.team("A", "FRA", "flight", ["07:00", "19:30"], "ZZ1 ZZ2").booking("B", 150, "ZZ2");
    let airline = airline.file("prices.toml", "[amounts]\nferry = 100000");
    for (disruption, until) in
        [(delay("ZZ2", 240, Cause::Atc), "15 Dec 01:00Z. Report at LIS"), (cancellation("ZZ2"), "crew control calls.")]
    {
        let notices = table(Export::Crew, &airline.decide("15:00", &[disruption]));
        assert_eq!(Vec::from_iter(notices.iter().map(|row| row["hotel"].as_str())), ["LIS"; 2]);
        let expected = format!("Rest in a hotel at LIS from 14 Dec 15:00Z until {until}");
        assert!(notices[0]["notice"].starts_with(&expected), "{}", notices[0]["notice"]);
    }
}

/// Checks that each positioning and hotel among the actions is in that member's notice, and gives the kinds found.
fn travel_in_notices(decision: &Decision, option: &PlanView) -> Vec<&'static str> {
    let (text, mut seen) = (exported(Export::Crew, decision, option).unwrap(), Vec::new());
    for row in rows(&Files::from([(String::new(), text.into_bytes())]), "") {
        let is_theirs = |text: &&str| text.split([' ', ',']).any(|word| word == row["crew_id"]);
        for action in crate::airline::actions(option).into_iter().filter(is_theirs) {
            for (said, column) in [("as passengers", "positioning"), ("in a hotel", "hotel")] {
                if action.contains(said) {
                    assert!(!row[column].is_empty() && row["notice"].contains(column), "{action}: {row:?}");
                    seen.push(column);
                }
            }
        }
    }
    seen
}

#[test]
fn crew_are_told_what_they_gain_and_lose() {
    let rostered = lisbon().team("A", "FRA", "flight", ["09:45", "18:00"], "ZZ412 ZZ413");
    let decision = rostered.team("B", "FRA", "home_standby", ["06:00", "18:00"], "").decide("07:00", &[ill("CA")]);
    let [off, on] = &table(Export::Crew, &decision)[..] else { panic!("two members change") };
    let both = "ZZ412/2026-12-14/FRA ZZ413/2026-12-14/LIS";
    assert_eq!([&off["crew_id"], &off["legs_removed"], &on["crew_id"], &on["legs_added"]], ["CA", both, "CB", both]);
    assert_eq!([&on["report"], &on["airport"]], ["2026-12-14T10:00:00Z", "FRA"]);
    let starts = "Called from standby: report at FRA at 14 Dec 10:00Z. Work ZZ412 FRA-LIS, 14 Dec 10:45Z to 14 Dec 13:45Z on D-AZZA.";
    assert!(on["notice"].starts_with(starts), "{}", on["notice"]);
    assert_eq!(exported(Export::Asm, &decision, &decision.options[0]).unwrap(), "");
}

#[test]
fn the_rebooking_list_has_old_and_new_flights_and_no_cell_runs_as_a_formula() {
    let ids = ["=1+1", "+SUM(A1)", "-2", "@X", "B;=1", "PLAIN"];
    let later = lisbon().flies("D-AZZB", &["ZZ414 FRA LIS 12:45 15:45"]);
    let airline = ids.iter().fold(later, |airline, id| airline.booking(id, 2, "ZZ412"));
    let mut listed = table(Export::Rebookings, &airline.decide("09:00", &[cancellation("ZZ412")]));
    listed.sort_by_key(|row| row["booking_id"].clone());
    let written: Vec<&str> = listed.iter().map(|row| row["booking_id"].as_str()).collect();
    assert_eq!(written, ["'+SUM(A1)", "'-2", "'=1+1", "'@X", "B;'=1", "PLAIN"]);
    let cells =
        ["status", "booked_legs", "new_legs", "arrival", "late_minutes"].map(|column| listed[0][column].as_str());
    assert_eq!(cells, ["rebooked", "ZZ412/2026-12-14/FRA", "ZZ414/2026-12-14/FRA", "2026-12-14T15:45:00Z", "120"]);
}

#[test]
fn a_plan_that_is_not_legal_is_not_sent_out() {
    let decision =
        lisbon().row("curfews", "FRA,19:00,05:00,arrivals").decide("09:00", &[delay("ZZ413", 60, Cause::Atc)]);
    let refusal = exported(Export::Asm, &decision, decision.baseline.as_ref().unwrap()).unwrap_err();
    assert!(refusal.to_string().contains("not shown to be legal"));
}
