//! What both schemes share: complement, qualifications, holes, scope, and what the crew agent adds to a verdict.

use model::finding::{Agent, Legality};
use model::network::Subject;
use model::time::Time;
use serde_json::json;

use crate::airline::{Airline, DAY, H, HOP, monday};
use crate::outcome::{Judged, cancellation, crew_verdict, delay, out, situation};

const ROUTE: [&str; 2] = ["FRA", "MUC"];

fn at(clock: &str) -> Time {
    monday("FRA", clock)
}

/// Two sectors from 08:00 to 20:00, an hour inside the limit.
fn day(team: &'static str) -> (Airline, Vec<String>) {
    let mut airline = Airline { team, ..Airline::new("easa", "FRA") };
    let legs = airline.flies(ROUTE, at("08:00"), 2, 12 * H, "");
    (airline, legs)
}

#[test]
fn a_delay_today_is_checked_against_tomorrows_rest() {
    let (mut airline, legs) = day("C1 F1");
    airline.flies(ROUTE, at("09:00") + DAY, 2, 4 * H, "");
    // Each minute both shortens the rest and lengthens the duty that it must match.
    airline.waits(at("12:00"), &[delay(&legs[1], 30, "atc")]).is_legal();
    airline.waits(at("12:00"), &[delay(&legs[1], 31, "atc")]).breaks("ORO.FTL.235(a)");
}

#[test]
fn each_duty_gives_its_fatigue_risk_and_latest_off_block() {
    let (airline, legs) = day("C1 F1");
    let decision = airline.assess(at("12:00"), &[delay(&legs[1], 21, "atc")]);
    let duty = decision.baseline.as_ref().unwrap().flight_duty("C1");
    assert_eq!((duty.fatigue_risk, duty.latest_off_block), (Some(0.95), Some(at("21:00") - HOP)));
    assert_eq!(duty.working.table_row.as_deref(), Some("Table 2, start 06:00-13:29, 2 sectors"));
    assert_eq!(duty.working.citation, "Regulation (EU) 965/2012, Annex III, ORO.FTL.205(b)");
    let advice = decision.agents.iter().find(|view| view.attempt.agent == Agent::CrewCompliance).unwrap();
    assert_eq!(advice.constraints, ["ZZ2/2026-12-14/MUC off blocks by 19:40Z with C1 and F1"]);
}

#[test]
fn an_extension_is_only_for_a_duty_that_has_begun() {
    let (airline, legs) = day("C1 F1");
    let event = [delay(&legs[1], 2 * H, "atc")];
    airline.waits(at("07:59"), &event).breaks("ORO.FTL.205(b)");
    assert_eq!(airline.waits(at("08:00"), &event).consents, ["the commander"]);
}

#[test]
fn a_last_sector_in_the_air_may_go_on() {
    let (airline, legs) = day("C1 F1");
    let event = [delay(&legs[1], 4 * H, "atc")];
    airline.waits(at("23:40"), &event).breaks("ORO.FTL.205(b)");
    airline.waits(at("23:41"), &event).is(Legality::NeedsConsent, &["ORO.FTL.205(b)"]);
}

#[test]
fn a_breach_says_whether_a_crew_change_cures_it() {
    let mut airline = Airline::new("easa", "FRA");
    let legs = airline.flies(["FRA", "MUC"], at("08:00"), 3, 12 * H, "");
    let event = [delay(&legs[2], 3 * H, "atc")];
    let cure = |airline: &Airline| airline.waits(at("12:00"), &event).flight_duty("C1").cure.clone().unwrap();
    assert_eq!(cure(&airline), "No crew change that was tried cures it");
    airline.team = "C2 F2";
    airline.duty("home_standby", at("16:00"), 8 * H, "");
    assert_eq!(cure(&airline), "A crew change cures it: C2 (home standby) takes ZZ3");

    let best = &airline.recovers(at("12:00"), &event).options[0];
    assert_eq!((best.legality, &best.legs[0].crew), (Legality::Legal, &vec!["C2".to_owned(), "F2".to_owned()]));
    assert_eq!(best.decide_by, Some(at("23:00") - HOP - 135));
    assert_eq!(best.decide_by_reason.as_deref(), Some("the standby crew need 2 h 15"));
    assert_eq!(cure(airline.set("crew", "crew_id=C2", "types=B738")), "No crew change that was tried cures it");
}

#[test]
fn an_augmented_crew_is_judged_again_when_its_relief_pilot_changes() {
    let mut airline = Airline { team: "C1 F1 F2", ..Airline::new("easa", "FRA") };
    airline.crosses("FRA", "EZE", at("10:00"), 14 * H, "inflight_rest_minutes=240");
    airline.set("aircraft", "", "rest_class=1").team = "F3";
    airline.duty("airport_standby", at("10:00"), 8 * H, "");
    let situation = situation(airline.files(), at("08:00"), &[out("crew_id", "F2", at("08:00"), at("20:00"), "crew")]);
    // Duties are numbered in the order of their members.
    let stood_down = json!([2, {"report": at("10:00"), "sectors": []}]);
    let called = json!([3, {"report": at("10:30"), "sectors": [{"leg": 0, "positioning": false}]}]);
    crew_verdict(&situation, json!([stood_down, called])).is_legal();
    crew_verdict(&situation, json!([stood_down])).breaks("ORO.FTL.205(b)");
}

#[test]
fn cabin_crew_go_by_seats_and_need_a_purser() {
    let verdict = |team, seats: i32| day(team).0.set("aircraft", "", &format!("seats={seats}")).audit();
    verdict("C1 F1 P1 A1", 100).is_legal();
    verdict("C1 F1 P1 A1", 101).breaks("ORO.CC.100");
    verdict("C1 F1 A1", 50).is_legal();
    verdict("C1 F1 A1 A2", 51).breaks("ORO.CC.200");
    day("C1 F1 P1 A1").0.set("aircraft", "", "min_cabin_crew=3").audit().breaks("ORO.CC.100");
    assert!(verdict("C1 F1", 180).not_checked.contains(&Subject::CabinCrew));
}

#[test]
fn a_leg_needs_a_captain_and_a_second_pilot() {
    day("C1 C2").0.audit().is_legal();
    day("F1 F2").0.audit().breaks("ORO.FC.100");
    day("C1").0.audit().breaks("ORO.FC.100");
    let (mut airline, _) = day("C1 F1");
    airline.leg("FRA", "LIS", at("21:00"), 3 * H);
    airline.audit().is(Legality::Unknown, &["ORO.FC.100"]);
    assert!(airline.setting("crew_rules", "none").audit().not_checked.contains(&Subject::Crew));
    airline.audit().is_legal();
}

#[test]
fn a_qualification_counts_only_where_it_is_needed() {
    let holds = |qualification: &str, expires: &str, etops: i32| {
        let (mut airline, _) = day("C1 F1");
        airline.set("crew", "", "types=A320 B738").set("aircraft", "", "etops_minutes=180");
        airline.set("flights", "", &format!("etops_minutes={etops}"));
        airline.row("qualifications", "crew_id=F1; qualification=etops; expires=2027-01-01");
        airline.row("qualifications", &format!("crew_id=C1; qualification={qualification}; expires={expires}")).audit()
    };
    holds("B738", "2026-12-13", 0).is_legal();
    holds("etops", "2026-12-13", 0).is_legal();
    holds("etops", "2026-12-14", 120).is_legal();
    for (qualification, expires, etops) in
        [("A320", "2026-12-13", 0), ("etops", "2026-12-13", 120), ("medical", "2027-01-01", 120)]
    {
        holds(qualification, expires, etops).breaks("ORO.FC.100(c)");
    }
    holds("medical", "", 0).is(Legality::Unknown, &["ORO.FC.100(c)"]);
    day("C1 F1").0.set("crew", "crew_id=F1", "types=B738").audit().breaks("ORO.FC.100(c)");
}

#[test]
fn a_delay_today_counts_in_a_total_days_later() {
    let waits = |ground| {
        let (mut airline, legs) = day("C1 F1");
        airline.duty("ground", at("08:00") + 3 * DAY, ground, "");
        airline.flies(ROUTE, at("08:00") + 6 * DAY, 2, 12 * H, "");
        airline.audit().is_legal();
        airline.waits(at("12:00"), &[delay(&legs[1], 10, "atc")])
    };
    waits(35 * H).is_legal();
    waits(36 * H).is(Legality::Illegal, &["ORO.FTL.210(a)"]);
}

#[test]
fn a_total_is_unknown_until_the_record_covers_its_window() {
    let (mut airline, _) = day("C1 F1");
    airline.setting("duties_from", "2026-01-01").audit().is_legal();
    airline.setting("duties_from", "2026-01-02").audit().is(Legality::Unknown, &["ORO.FTL.210(b)"]);
    airline.settings.remove("duties_from");
    airline.audit().is(Legality::Unknown, &["ORO.FTL.210(a)", "ORO.FTL.210(b)", "ORO.FTL.235(d)"]);
    airline.duty("ground", at("08:00") - 6 * DAY, 49 * H, "");
    assert_eq!(
        airline.audit().about("Duty in 7 days").legality,
        Legality::Illegal,
        "what is known is already too much"
    );
}

#[test]
fn a_flight_duty_with_no_legs_is_a_hole_where_they_would_decide() {
    let tomorrow = |length| day("C1 F1").0.duty("flight", at("10:00") + DAY, length, "").clone();
    tomorrow(9 * H).audit().is_legal();
    tomorrow(9 * H + 1).audit().is(Legality::Unknown, &["duty record"]);
    tomorrow(9 * H + 1).waits(at("12:00"), &[delay("ZZ2/2026-12-14", 5, "atc")]).is_legal();

    let (mut airline, _) = day("C1 F1");
    (10..22).for_each(|days| _ = airline.duty("flight", at("08:00") - days * DAY, 9 * H, ""));
    airline.audit().is(Legality::Unknown, &["ORO.FTL.210(b)"]);
}

#[test]
fn a_breach_away_from_the_disruption_is_a_warning() {
    let (mut airline, legs) = day("C1 F1");
    (airline.team, airline.tail) = ("C2 F2", "T2");
    airline.flies(ROUTE, at("08:00"), 2, 14 * H, "");
    let decision = airline.assess(at("12:00"), &[delay(&legs[1], 10, "atc")]);
    decision.baseline.unwrap().is_legal();
    assert_eq!(decision.warnings.iter().map(|warning| warning.subject.as_str()).collect::<Vec<_>>(), ["C2", "F2"]);
}

#[test]
fn a_cancellation_leaves_the_crew_where_they_are() {
    let mut airline = Airline::new("easa", "FRA");
    let outbound = airline.crosses("FRA", "LIS", at("08:00"), 4 * H, "");
    airline.tail = "T2";
    airline.crosses("LIS", "FRA", at("08:00") + DAY, 4 * H, "");
    airline.waits(at("06:00"), &[cancellation(&outbound, "other")]).breaks("crew position");
}

#[test]
fn a_standby_replaces_a_member_who_is_away_for_days() {
    for kind in ["airport_standby", "home_standby"] {
        let mut airline = Airline::new("easa", "FRA");
        airline.flies(ROUTE, at("10:00"), 2, 5 * H, "");
        airline.team = "C2";
        airline.duty(kind, at("08:00"), 8 * H, "");
        let decision =
            airline.recovers(at("08:00"), &[out("crew_id", "C1", at("08:00"), at("08:00") + 3 * DAY, "crew")]);
        let best = &decision.options[0];
        assert_eq!((best.impact.delay_minutes, best.legs[0].crew[0].as_str()), (0, "C2"), "{kind}");
    }
}
