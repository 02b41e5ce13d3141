//! Each thing that a plan can do with crew. The airline keeps only its pilots here.

use model::cause::Cause;
use model::disruption::{CrewOut, Disruption};
use model::finding::Legality;
use recovery::arbitration::PlanView;
use rules::cost::Item;

use crate::airline::{Airline, actions, at, cancellation, changed, delay, ill, legs, shuttle};

fn crewed() -> Airline {
    shuttle().team("A", "FRA", "flight", ["07:00", "12:15"], "ZZ1 ZZ2")
}

fn crew_cost(plan: &PlanView) -> String {
    plan.cost.items[&Item::Crew].to_string()
}

#[test]
fn one_ill_member_is_replaced_from_airport_standby() {
    let best = crewed().team("S", "FRA", "airport_standby", ["05:00", "13:00"], "").best("06:30", &[ill("CA")]);
    assert_eq!([&changed(&best, "ZZ1").crew, &changed(&best, "ZZ2").crew], [&["CS", "FA"]; 2]);
    assert_eq!((best.impact.delayed_legs, crew_cost(&best).as_str()), (0, "300.00"));
    assert_eq!(best.decide_by, Some(at("07:30")));
}

#[test]
fn a_leg_waits_for_a_standby_from_home() {
    let best = crewed().team("S", "FRA", "home_standby", ["05:00", "13:00"], "").best("06:30", &[ill("CA")]);
    // An hour and a half to come in, and 45 minutes of briefing.
    assert_eq!((changed(&best, "ZZ1").crew[0].as_str(), changed(&best, "ZZ1").departure), ("CS", at("08:45")));
    assert_eq!(best.decide_by, Some(at("06:30")));
}

#[test]
fn a_standby_without_the_rating_is_not_called() {
    let duty = format!("CS,airport_standby,{},{},FRA,", at("05:00"), at("13:00"));
    let best = crewed().row("crew", "CS,captain,FRA,E190").row("duties", &duty).best("06:30", &[ill("CA")]);
    assert_eq!(actions(&best), ["Cancel ZZ1 and ZZ2"]);
}

#[test]
fn a_standby_travels_as_a_passenger_to_the_leg_and_home_again() {
    let mut airline = crewed().row("aircraft", "B,E190,100,30,MUC");
    airline = airline.flies("B", &["ZZ3 MUC FRA 06:20 07:20", "ZZ4 FRA MUC 13:00 14:00"]);
    // Rated on the A320, these two could step in themselves.
    for (id, role) in [("CB", "captain"), ("FB", "first_officer")] {
        let duty = format!("{id},flight,{},{},MUC,{}", at("05:20"), at("14:30"), legs("ZZ3 ZZ4"));
        airline = airline.row("crew", &format!("{id},{role},MUC,E190")).row("duties", &duty);
    }
    let best = airline.team("S", "MUC", "airport_standby", ["05:00", "13:00"], "").best("05:30", &[ill("CA")]);
    assert_eq!((best.impact.cancelled_legs, best.impact.delayed_legs), (0, 0));
    let travelled: usize = best.legs.iter().map(|leg| leg.positioning.len()).sum();
    assert_eq!((travelled, crew_cost(&best).as_str()), (2, "420.00"), "{:?}", actions(&best));
}

#[test]
fn a_fresher_crew_takes_the_late_trip() {
    let airline = shuttle().flies("A", &["ZZ5 FRA HAM 15:00 16:00", "ZZ6 HAM FRA 16:45 17:45"]).aircraft("B", "FRA");
    let airline = airline.flies("B", &["ZZ3 FRA MUC 15:10 16:10", "ZZ4 MUC FRA 16:50 17:50"]);
    let airline = airline.team("A", "FRA", "flight", ["07:00", "18:15"], "ZZ1 ZZ2 ZZ5 ZZ6");
    let airline = airline.team("B", "FRA", "flight", ["14:10", "18:20"], "ZZ3 ZZ4");
    let decision = airline.decide("13:00", &[delay("ZZ5", 240, Cause::Atc)]);
    assert_eq!(decision.baseline.unwrap().legality, Legality::Illegal);
    let best = &decision.options[0];
    assert_eq!((best.legality, best.impact.cancelled_legs), (Legality::Legal, 0));
    assert_eq!([&changed(best, "ZZ5").crew, &changed(best, "ZZ6").crew], [&["CB", "FB"]; 2]);
}

#[test]
fn a_crew_left_away_from_base_is_priced() {
    let best = crewed().file("prices.toml", "[amounts]\nferry = 100000").best("09:00", &[cancellation("ZZ2")]);
    assert_eq!((best.impact.ferries, crew_cost(&best).as_str()), (0, "1200.00"));
}

fn long_day() -> Airline {
    let airline = Airline::default().aircraft("A", "FRA");
    let airline = airline.flies("A", &["ZZ1 FRA LIS 08:00 11:00", "ZZ2 LIS FRA 16:00 19:00"]);
    airline.team("A", "FRA", "flight", ["07:00", "19:30"], "ZZ1 ZZ2").booking("B", 150, "ZZ2")
}

#[test]
fn a_crew_out_of_hours_rests_at_the_outstation_and_flies_back() {
    let best = long_day().best("15:00", &[delay("ZZ2", 240, Cause::Atc)]);
    // They are on duty until told, at 15:00, rest for ten hours and are briefed for 45 minutes.
    assert_eq!((best.legality, changed(&best, "ZZ2").departure), (Legality::Legal, at("25:45")));
    assert_eq!(actions(&best)[0], "Rest CA and FA in a hotel at LIS, to report at 15 Dec 01:00Z for ZZ2");
    assert_eq!((crew_cost(&best).as_str(), best.decide_by), ("260.00", Some(at("15:00"))));
}

#[test]
fn the_commanders_discretion_comes_after_the_legal_plans_though_it_is_cheaper() {
    let options = long_day().decide("15:00", &[delay("ZZ2", 90, Cause::Atc)]).options;
    let (first, last) = (&options[0], &options[options.len() - 1]);
    assert_eq!((first.legality, last.legality), (Legality::Legal, Legality::NeedsConsent));
    assert_eq!(last.consents, ["the commander"]);
    assert!(last.cost.total < first.cost.total);
}

#[test]
fn the_next_mornings_report_waits_for_the_end_of_the_rest() {
    let mut airline = Airline::default().aircraft("A", "FRA");
    airline = airline.flies("A", &["ZZ1 FRA VIE 15:00 16:30", "ZZ2 VIE FRA 17:15 18:45"]);
    airline = airline.flies("A", &["ZZ3 FRA HAM 32:30 33:30", "ZZ4 HAM FRA 34:30 35:30"]);
    for id in ["CA", "FA"] {
        let duty = format!("{id},flight,{},{},FRA,ZZ3/2026-12-15 ZZ4/2026-12-15", at("31:30"), at("36:00"));
        airline = airline.row("duties", &duty);
    }
    let airline = airline.team("A", "FRA", "flight", ["14:00", "19:15"], "ZZ1 ZZ2");
    let best = airline.best("17:00", &[delay("ZZ2", 60, Cause::Atc)]);
    // Released at 20:15, they rest for twelve hours and are briefed for 45 minutes.
    assert_eq!(changed(&best, "ZZ3").departure, at("33:00"));
    assert!(actions(&best).contains(&"Tell CA and FA to report at 15 Dec 08:15Z"), "{:?}", actions(&best));
}

#[test]
fn the_only_standby_is_called_although_waiting_would_outlast_their_period() {
    let away = |member: &str| {
        let (from, until) = (at("05:00"), at("29:00"));
        Disruption::CrewOut(CrewOut {
            crew_id: member.into(),
            from,
            until,
            cause: Cause::Crew,
            airport: None,
            next_update: None,
        })
    };
    let airline = crewed().aircraft("B", "FRA").flies("B", &["ZZ3 FRA MUC 08:00 09:00", "ZZ4 MUC FRA 10:00 11:00"]);
    let airline = airline.team("B", "FRA", "flight", ["07:00", "11:30"], "ZZ3 ZZ4").row("crew", "CS,captain,FRA,A320");
    let airline = airline.row("duties", &format!("CS,airport_standby,{},{},FRA,", at("05:00"), at("13:00")));
    let best = airline.best("05:30", &[away("CA"), away("CB")]);
    let on_time = best.legs.iter().filter(|leg| leg.crew.contains(&"CS".into()) && leg.delay_minutes == 0);
    assert_eq!(on_time.count(), 2, "{:?}", actions(&best));
}

#[test]
fn a_standby_takes_the_place_of_an_absent_relief_pilot() {
    let fleet = "tail,type,seats,min_turn_minutes,airport,rest_class\nA,A320,180,30,FRA,1\n";
    let mut airline = Airline::default().file("aircraft.csv", fleet).flies("A", &["ZZ1 FRA SIN 08:00 21:00"]);
    airline = airline.file("duties.csv", "crew_id,kind,start,end,airport,legs,inflight_rest_minutes\n");
    let flight = format!("flight,{},{},FRA,{}", at("07:00"), at("21:30"), legs("ZZ1"));
    let standby = format!("airport_standby,{},{},FRA,", at("06:00"), at("12:00"));
    for (member, duty) in [("C", &flight), ("F", &flight), ("R", &flight), ("S", &standby)] {
        airline = airline.row("crew", &format!("{member},captain,FRA,A320"));
        airline = airline.row("duties", &format!("{member},{duty},180"));
    }
    let best = airline.best("06:00", &[ill("R")]);
    assert_eq!((changed(&best, "ZZ1").crew.contains(&"S".into()), best.impact.delayed_legs), (true, 0));
}
