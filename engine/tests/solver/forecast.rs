//! The likely knock-on, beside the plan on paper.

use model::cause::Cause;
use model::finding::Legality;
use recovery::arbitration::{Decision, PlanView};
use recovery::loading::load_network;

use crate::airline::{Airline, at, changed, delay, shuttle};

/// Twenty aircraft that came in to Vienna 30 minutes late yesterday, and took `turn` minutes where 45 were planned.
fn with_history(airline: Airline, turn: i32) -> Airline {
    let mut rows = "tail,origin,destination,departure,arrival,actual_departure,actual_arrival\n".to_owned();
    let time = |minutes: i32| at("08:00") - 24 * 60 + minutes;
    for tail in 0..20 {
        let [out, on, off, back] = [0, 90, 135, 225].map(time);
        rows += &format!("T{tail},FRA,VIE,{out},{on},{},{}\n", time(30), time(120));
        rows += &format!("T{tail},VIE,FRA,{off},{back},{},{}\n", time(120 + turn), time(210 + turn));
        rows += &format!("T{tail},FRA,LIS,{},{},,\n", time(300), time(480));
    }
    airline.file("history.csv", &rows)
}

fn late(airline: &Airline) -> Decision {
    airline.decide("07:00", &[delay("ZZ1", 60, Cause::Atc)])
}

#[test]
fn the_likely_knock_on_stands_beside_the_minimum_turns() {
    let baseline = late(&with_history(shuttle(), 55)).baseline.unwrap();
    assert_eq!((changed(&baseline, "ZZ2").departure, baseline.impact.delay_minutes), (at("11:00"), 105));
    let forecast = baseline.forecast.unwrap();
    assert_eq!((forecast.delay_minutes, forecast.learned_from), (130, 20));
    let later: Vec<_> = forecast.legs.iter().map(|leg| (leg.leg.as_str(), leg.departure, leg.later_minutes)).collect();
    assert_eq!(later, [("ZZ2/2026-12-14/VIE", at("11:25"), 25)]);
}

#[test]
fn a_quick_history_never_beats_the_plan_and_an_undisturbed_turn_holds() {
    assert_eq!(late(&with_history(shuttle(), 20)).baseline.unwrap().forecast.unwrap().legs, []);
    let other = with_history(shuttle(), 55)
        .aircraft("B", "FRA")
        .flies("B", &["ZZ3 FRA VIE 08:00 09:30", "ZZ4 VIE FRA 10:05 11:35"]);
    assert_eq!(late(&other).baseline.unwrap().forecast.unwrap().legs.len(), 1);
}

#[test]
fn what_is_legal_on_paper_and_likely_to_break_is_flagged_and_stays_legal() {
    let curfew = shuttle().row("curfews", "FRA,13:45,05:00,arrivals");
    let long_duty = shuttle().team("A", "FRA", "flight", ["01:45", "12:00"], "ZZ1 ZZ2");
    for (airline, rule, subjects) in
        [(curfew, "curfew", vec!["ZZ2/2026-12-14/VIE"]), (long_duty, "ORO.FTL.205(b)", vec!["CA", "FA"])]
    {
        let (plain, foreseen) = (late(&airline), late(&with_history(airline, 55)));
        let baseline = foreseen.baseline.clone().unwrap();
        let risks = &baseline.forecast.as_ref().unwrap().at_risk;
        assert_eq!(Vec::from_iter(risks.iter().map(|risk| risk.subject.as_str())), subjects);
        assert!(risks.iter().all(|risk| risk.rule == rule && risk.margin_minutes == Some(-10)), "{risks:?}");
        assert_eq!(baseline.legality, Legality::Legal);
        let on_paper = foreseen.options.into_iter().map(|option| PlanView { forecast: None, ..option });
        assert_eq!(Vec::from_iter(on_paper), plain.options);
    }
}

#[test]
fn too_little_history_gives_a_warning_and_no_forecast() {
    let header = "tail,origin,destination,departure,arrival,actual_departure,actual_arrival\n";
    let airline = shuttle().file("history.csv", header);
    assert!(load_network(airline.files()).unwrap().warnings()[0].contains("no forecast"));
    assert_eq!(late(&airline).baseline.unwrap().forecast, None);
}
