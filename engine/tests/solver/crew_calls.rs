//! When crew may be called, moved or stood down, by the solver and in a person's own plan alike.

use model::cause::Cause;
use model::disruption::{CrewOut, Disruption};
use model::finding::Legality;
use recovery::amendment::by_the_rules;
use recovery::arbitration::PlanView;
use serde_json::{Value, json};

use crate::airline::{Airline, actions, at, changed, delay, ill, legs, shuttle};
use crate::own_plan::breaches;

fn crewed() -> Airline {
    shuttle().team("A", "FRA", "flight", ["07:00", "12:15"], "ZZ1 ZZ2")
}

fn away(member: &str, from: &str, until: &str) -> Disruption {
    Disruption::CrewOut(CrewOut {
        crew_id: member.into(),
        from: at(from),
        until: at(until),
        cause: Cause::Crew,
        airport: None,
        next_update: None,
    })
}

fn flown_by(crew: [&str; 2], late: i32) -> Value {
    json!(["ZZ1", "ZZ2"].map(|flight| json!({ "leg": legs(flight), "crew": crew, "delay_minutes": late })))
}

/// Waiting's flights with these duties, which no list of legs would be given. Duties go by their positions.
fn with_work(airline: &Airline, now: &str, disruption: Disruption, work: Value) -> PlanView {
    let case = airline.case(now, &[disruption]);
    let mut plan = json!(case.solve().plans[0]);
    plan["work"] = work;
    by_the_rules(&case.situation, &serde_json::from_value(plan).unwrap())
}

#[test]
fn a_home_standby_is_not_rung_during_their_minimum_rest() {
    // Released at 19:00 the day before, CS has rested by 07:00, when their standby begins.
    let airline = crewed().team("S", "FRA", "home_standby", ["07:00", "15:00"], "");
    let tired = airline.clone().row("duties", &format!("CS,ground,{},{},FRA,", at("00:00") - 600, at("00:00") - 300));
    let judged = |airline: &Airline, late| airline.judges("05:00", &[ill("CA")], flown_by(["CS", "FA"], late));
    assert_eq!([judged(&airline, 0).legality, judged(&tired, 75).legality], [Legality::Legal; 2]);
    assert_eq!(breaches(&judged(&tired, 74)), ["crew connection"]);
    let sectors = [0, 1].map(|leg| json!({ "leg": leg, "positioning": false }));
    let duties = tired.case("05:00", &[ill("CA")]).situation.network.duties.clone();
    let standby = duties.iter().position(|duty| duty.kind.is_standby()).unwrap();
    let rung = |report| {
        with_work(&tired, "05:00", ill("CA"), json!([[standby, { "report": at(report), "sectors": sectors }]]))
    };
    assert_eq!(["08:29", "08:30"].map(|report| breaches(&rung(report)).contains(&"ORO.FTL.235(a)")), [true, false]);

    let best = tired.best("05:00", &[ill("CA")]);
    let call = best.actions.iter().find(|action| action.text.starts_with("Call out CS")).unwrap();
    assert_eq!((call.by, changed(&best, "ZZ1").departure), (at("07:00"), at("09:15")));
}

#[test]
fn a_standby_who_was_absent_from_part_of_it_is_not_called() {
    let airline = crewed().team("S", "FRA", "airport_standby", ["05:00", "13:00"], "");
    let judged = |back| airline.judges("04:00", &[ill("CA"), away("CS", "03:00", back)], flown_by(["CS", "FA"], 0));
    assert_eq!(judged("05:00").legality, Legality::Legal);
    assert_eq!(breaches(&judged("05:01")), ["crew absence"]);
    let best = airline.best("04:00", &[ill("CA"), away("CS", "03:00", "05:01")]);
    assert_eq!(actions(&best), ["Cancel ZZ1 and ZZ2"]);
}

#[test]
fn a_member_who_comes_late_is_briefed_before_they_fly() {
    let late = [away("CA", "06:30", "08:00")];
    assert_eq!(breaches(&crewed().judges("06:30", &late, flown_by(["CA", "FA"], 44))), ["crew absence"]);
    let waiting = crewed().decide("06:30", &late).baseline.unwrap();
    assert_eq!((waiting.legality, changed(&waiting, "ZZ1").departure), (Legality::Legal, at("08:45")));
}

#[test]
fn a_report_that_falls_in_an_absence_is_put_off() {
    let decision = crewed().decide("03:00", &[away("CA", "03:00", "07:10")]);
    assert_eq!(breaches(decision.baseline.as_ref().unwrap()), ["crew absence"]);
    assert_eq!(actions(&decision.options[0]), ["Tell CA to report at 07:10Z"]);
}

#[test]
fn nobody_is_told_to_report_for_a_duty_with_no_legs() {
    let work = |report| json!([[0, { "report": at(report), "sectors": [] }]]);
    let judged = |report| with_work(&crewed(), "03:00", crate::airline::cancellation("ZZ1"), work(report));
    assert_eq!(judged("07:00").legality, Legality::Legal);
    assert_eq!(breaches(&judged("09:00")), ["report time"]);
}

#[test]
fn a_layover_cannot_stand_in_for_a_change_of_report() {
    let sectors = |legs: &[u32]| Vec::from_iter(legs.iter().map(|leg| json!({ "leg": leg, "positioning": false })));
    // The captain's duty is the first, and the second is the one that may follow it after a layover.
    let laid_over = |airline: &Airline, report, legs: &[u32]| {
        let emptied = json!([0, { "report": at("07:00"), "sectors": [] }]);
        let work = json!([emptied, [1, { "report": at(report), "sectors": sectors(legs) }]]);
        with_work(airline, "01:00", delay("ZZ2", 30, Cause::Atc), work)
    };
    let early = laid_over(&crewed(), "03:00", &[0, 1]);
    assert!(["report time", "ORO.FTL.235(a)"].iter().all(|rule| breaches(&early).contains(rule)), "{early:?}");

    let night_stop = Airline::default().aircraft("A", "VIE").flies("A", &["ZZ2 VIE FRA 08:00 09:30"]);
    let night_stop = night_stop.team("A", "FRA", "flight", ["07:00", "10:00"], "ZZ2");
    assert_eq!(breaches(&laid_over(&night_stop, "07:45", &[0])), ["ORO.FTL.235(b)"]);
}

#[test]
fn a_crew_who_all_travel_as_passengers_leave_their_leg_with_nobody_to_fly_it() {
    let airline = crewed().aircraft("B", "FRA").flies("B", &["ZZ3 FRA MUC 14:00 15:00"]);
    let airline = airline.team("B", "FRA", "flight", ["13:00", "15:30"], "ZZ3");
    let riding = json!({ "leg": legs("ZZ2"), "crew": [], "positioning": ["CA", "FA"] });
    let plan = json!([riding, { "leg": legs("ZZ3"), "delay_minutes": 10 }]);
    let own = airline.judges("06:30", &[delay("ZZ3", 10, Cause::Atc)], plan);
    assert_eq!(breaches(&own), ["ORO.FC.100"]);
    assert_eq!(changed(&own, "ZZ2").positioning, ["CA", "FA"]);
}

#[test]
fn a_fit_first_officer_who_is_stood_down_is_pointed_out() {
    let airline = crewed().team("S", "FRA", "airport_standby", ["05:00", "13:00"], "");
    let own = airline.judges("06:30", &[ill("CA")], flown_by(["CS", "FS"], 0));
    let needless = own.findings.iter().filter(|finding| finding.rule == "needless crew change");
    assert_eq!((own.legality, Vec::from_iter(needless.map(|it| it.subject.as_str()))), (Legality::Legal, vec!["FA"]));
}

#[test]
fn no_search_however_short_stands_down_a_fit_first_officer() {
    // With crew changes free, nothing in the price speaks for keeping them.
    let airline = crewed().team("S", "FRA", "airport_standby", ["05:00", "13:00"], "");
    let airline = airline.file("prices.toml", "[amounts]\nchange = 0\nstandby_call = 0");
    for seed in 0..12 {
        let mut case = airline.case("06:30", &[ill("CA")]);
        (case.settings.seed, case.settings.iterations) = (seed, Some(300));
        assert_eq!(changed(&case.decide().0.options[0], "ZZ1").crew, ["CS", "FA"]);
    }
}
