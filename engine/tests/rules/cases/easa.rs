use model::finding::Legality;
use model::time::Time;
use serde_json::{Value, json};

use super::{Input, flight_duty, merged};
use crate::airline::{Airline, DAY, H, local, monday, zone};
use crate::outcome::{Inputs, Judged, delay};

const ROUTE: [&str; 2] = ["FRA", "MUC"];

fn limits(mut airline: Airline, report: Time, sectors: i32, more: &str) -> Value {
    airline.flies(ROUTE, report, sectors, 8 * H, more);
    let audit = airline.audit();
    let duty = audit.flight_duty("C1");
    merged(flight_duty(duty, "FRA"), json!({"standby_min": duty.time("report") - duty.time("duty_start")}))
}

/// The zone whose clock picked the row of the captain's last duty, if any did.
fn reference_zone(airline: &Airline) -> Option<String> {
    airline.audit().flight_duty("C1").working.inputs.get("reference_zone").cloned()
}

pub(super) fn run(kind: &str, input: &Input) -> Value {
    let mut airline = Airline::new("easa", "FRA");
    let at = |key: &str| monday("FRA", input.word(key));
    match kind {
        "easa_max_fdp" => {
            let report = input.text("report_utc").map(|_| input.time("report_utc"));
            let report = report.or(input.text("report_local").map(|time| local("FRA", time)));
            limits(airline, report.unwrap_or_else(|| at("report_reference_time")), input.number("sectors"), "")
        }
        "easa_reference_time" => {
            airline.base = "HEL";
            airline.crosses("HEL", "LHR", monday("HEL", "08:00"), 4 * H, "");
            airline.crosses("LHR", "HEL", monday("LHR", "08:00") + DAY, 4 * H, "");
            json!({"acclimatised": reference_zone(&airline).is_some(), "reference_zone": reference_zone(&airline)})
        }
        "easa_acclimatisation_chain" => {
            // Two hours further east each day: UTC, +2, +4 and +6.
            let stops = ["LHR", "ATH", "DXB", "DAC", "CGP"];
            airline.base = stops[0];
            for (day, pair) in (0..).zip(stops.windows(2)) {
                airline.crosses(pair[0], pair[1], monday(pair[0], "09:00") + day * DAY, 5 * H, "");
            }
            let reference = reference_zone(&airline).map(|name| jiff::tz::TimeZone::get(&name).unwrap());
            let offset = reference.map(|zone| zone.to_offset("2026-12-17T00:00Z".parse().unwrap()).seconds() / 3600);
            json!({"acclimatised_at_last_report": offset.is_some(), "reference_offset_h": offset})
        }
        "easa_acclimatisation" => {
            let away = if input.number("zone_difference_h") == 6 { ["JFK", "BOS"] } else { ["FOR", "REC"] };
            let report = monday(away[0], input.word("report_local_time"));
            airline.crosses("FRA", away[0], report - input.number("minutes_since_report_at_reference_time"), 9 * H, "");
            airline.flies(away, report, input.number("sectors"), 6 * H, "");
            let home = |name: String| if zone("FRA").iana_name() == Some(&name) { "B" } else { "D" };
            let state = reference_zone(&airline).map_or("X", home);
            merged(flight_duty(airline.audit().flight_duty("C1"), away[0]), json!({"state": state}))
        }
        "easa_discretion" if input.number("planned_extension_min") > 0 => {
            limits(airline, at("report_reference_time"), input.number("sectors"), "planned_extension=yes")
        }
        "easa_discretion" => {
            let report = at("report_reference_time");
            let legs = airline.flies(ROUTE, report, input.number("sectors_planned"), 8 * H, "");
            let event = json!({"kind": "diversion", "leg": legs[2], "airport": "NUE", "arrival": report + 3 * H, "cause": "weather"});
            let plan = airline.waits(report + 2 * H, &[event]);
            assert_eq!(plan.flight_duty("C1").input("sectors"), input.number("sectors").to_string());
            flight_duty(plan.flight_duty("C1"), "FRA")
        }
        "easa_planned_extension" => {
            let report = at("report_reference_time");
            let legs = airline.flies(ROUTE, report, input.number("sectors"), 12 * H, "");
            let plan = airline
                .waits(report + H, &[delay(&legs[1], input.number("operator_replanned_fdp_min") - 12 * H, "atc")]);
            assert_eq!(plan.consents, ["the commander"]);
            json!({"operator_may_plan": plan.legality == Legality::Legal})
        }
        "easa_home_standby" => {
            let (start, sectors) = (at("standby_start"), input.number("sectors"));
            let plain = limits(airline.clone(), at("report"), sectors, "")["max_fdp_min"].as_i64().unwrap();
            airline.duty("home_standby", start, at("rostered_end") - start, &format!("called={}", at("called")));
            let called = limits(airline, at("report"), sectors, "");
            merged(json!({"reduction_min": plain - called["max_fdp_min"].as_i64().unwrap()}), called)
        }
        "easa_delayed_reporting" => {
            let original = format!("original_report={}", at("original_report"));
            limits(airline, at("delayed_report"), input.number("sectors"), &original)
        }
        "easa_inflight_rest" => {
            let (report, block) = (monday("FRA", "08:00"), input.number("longest_sector_min"));
            let legs = [airline.leg("FRA", "MUC", report + H, H), airline.leg("MUC", "DXB", report + 3 * H, block)];
            airline.team = "C1 F1 F2";
            airline.works(&legs, report, 3 * H + block, "");
            airline.set("aircraft", "", &format!("rest_class={}", input.number("rest_class")));
            json!({"max_fdp_min": airline.audit().flight_duty("C1").limit_minutes})
        }
        "easa_rest" => {
            let start = at("airport_standby_start");
            airline.duty("airport_standby", start, 8 * H, "");
            airline.flies(ROUTE, at("fdp_start"), 2, at("duty_end") - at("fdp_start"), "");
            airline.flies(ROUTE, start + 30 * H, 2, 6 * H, "");
            json!({"min_rest_min": airline.audit().about("(ORO.FTL.235(a))").limit_minutes})
        }
        "easa_cumulative_duty" => {
            let report = monday("FRA", "08:00");
            let [week, fortnight, month] = [7, 14, 28].map(|days| input.number(&format!("duty_in_{days}_days_min")));
            for (hours_before, length) in [(600, month - fortnight), (300, fortnight - week), (150, week)] {
                airline.duty("ground", report - hours_before * H, length, "");
            }
            airline.duty("home_standby", report - 100 * H, input.number("home_standby_not_yet_counted_min"), "");
            airline.flies(ROUTE, report, 2, input.number("proposed_duty_min"), "");
            let audit = airline.audit_from(report);
            let worst = audit.about("(ORO.FTL.210(a))");
            let days = (worst.time("window_closes") - worst.time("window_opens")) / DAY;
            json!({
                "legal": audit.legality == Legality::Legal,
                "broken_limit": format!("{} h in {days} days", worst.limit_minutes.unwrap() / H),
                "excess_min": -worst.margin_minutes.unwrap(),
            })
        }
        "easa_cabin_inflight_rest" => {
            airline.team = "C1 F1 F2 F3 P1 A1";
            airline.crosses(
                "FRA",
                "EZE",
                monday("FRA", "08:00"),
                input.number("extended_fdp_min"),
                "inflight_rest_minutes=240",
            );
            airline.set("aircraft", "", &format!("rest_class={}", input.number("rest_class")));
            json!({"allowed": airline.audit().flight_duty("A1").legality == Legality::Legal})
        }
        _ => panic!("no runner for {kind}"),
    }
}
