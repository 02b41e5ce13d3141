use model::finding::{Finding, Legality};
use model::time::{Minutes, Time};
use recovery::arbitration::PlanView;
use serde_json::{Value, json};

use super::{Input, flight_duty, instant, merged};
use crate::airline::{Airline, DAY, H, local, monday, shown, utc};
use crate::outcome::{Inputs, Judged, delay};

const ROUTE: [&str; 2] = ["ORD", "MSP"];

fn airline() -> Airline {
    Airline::new("far117", "ORD")
}

fn limits(airline: &Airline, report: Time, airport: &str) -> Value {
    let audit = airline.audit_from(report);
    let duty = audit.flight_duty("C1");
    let reserve = duty.working.inputs.get("reserve_limit_ends").map(|end| shown(airport, utc(end), "%H:%M"));
    let more = json!({
        "max_flight_time_min": audit.about("(117.11)").limit_minutes,
        "acclimated": duty.input("acclimated") == "true",
        "combined_limit_end": reserve,
    });
    merged(flight_duty(duty, airport), more)
}

fn plain(report: Time, segments: i32) -> Value {
    let mut airline = airline();
    airline.flies(ROUTE, report, segments, 6 * H, "");
    limits(&airline, report, "ORD")
}

/// A duty rostered for ten hours, whose last leg is delayed until it lasts `length`.
fn extended(input: &Input, length: Minutes) -> PlanView {
    let (mut airline, report) = (airline(), monday("ORD", input.word("report_acclimated_time")));
    let mut other = input.number("other_fdp_in_168h_min");
    if input.0["extended_over_30_min_since_30h_rest"] == true {
        airline.flies(ROUTE, report - DAY, 4, 13 * H + 31, "");
        other -= 13 * H + 31;
    }
    airline.duty("flight", report - 6 * DAY, other, "flight_minutes=600");
    let legs = airline.flies(ROUTE, report, input.number("segments"), 10 * H, "");
    airline.waits(report + 5 * H, &[delay(&legs[3], length - 10 * H, "weather")])
}

fn verdict(finding: &Finding) -> Value {
    json!({"legal": finding.legality.may_be_offered(), "limit_min": finding.limit_minutes})
}

pub(super) fn run(kind: &str, input: &Input) -> Value {
    let mut airline = airline();
    let at = |key: &str| monday("ORD", input.word(key));
    match kind {
        "us_max_fdp" if input.text("report_at").is_some() => {
            let (mut airline, report) = (Airline::new("far117", "JFK"), input.time("report_utc"));
            let landed = report - input.number("hours_in_new_theater") * H;
            let released = report - input.number("longest_rest_there_h") * H;
            airline.crosses("JFK", "LHR", landed - 8 * H, 8 * H, &format!("end={released}"));
            airline.flies(["LHR", "MAN"], report, input.number("segments"), 6 * H, "");
            limits(&airline, report, "LHR")
        }
        "us_max_fdp" => {
            let report =
                input.text("report_local").map_or_else(|| at("report_acclimated_time"), |time| local("ORD", time));
            plain(report, input.number("segments"))
        }
        "us_max_fdp_augmented" => {
            airline.team = "C1 F1 F2";
            airline.flies(ROUTE, at("report_acclimated_time"), input.number("segments"), 6 * H, "");
            airline.set("aircraft", "", &format!("rest_class={}", input.number("rest_class")));
            limits(&airline, at("report_acclimated_time"), "ORD")
        }
        "us_short_call" => {
            let (start, report, segments) = (at("availability_start"), at("report"), input.number("segments"));
            airline.duty("home_standby", start, 14 * H, "").flies(ROUTE, report, segments, 6 * H, "");
            merged(limits(&airline, report, "ORD"), json!({"table_limit_end": plain(report, segments)["latest_end"]}))
        }
        "us_extension" => {
            let projected = input.number("projected_fdp_min");
            let plan = extended(input, projected);
            let duty = plan.flight_duty("C1");
            assert_ne!(plan.legality, Legality::Legal);
            json!({
                "legal": plan.legality.may_be_offered(),
                "extension_min": -duty.margin_minutes.unwrap(),
                "report_to_faa": duty.working.inputs.contains_key("report_to_faa"),
                "longest_legal_fdp_min": (700..=projected).rfind(|length| extended(input, *length).legality.may_be_offered()),
            })
        }
        "us_flight_time" => {
            let report = at("report_acclimated_time");
            let legs = [
                airline.leg("ORD", "MSP", report + H, input.number("flown_min")),
                airline.leg("MSP", "ORD", report + 9 * H, input.number("next_leg_expected_min")),
            ];
            airline.works(&legs, report, 12 * H, "");
            verdict(airline.waits(report + 8 * H + 30, &[delay(&legs[1], 5, "atc")]).about("(117.11)"))
        }
        "us_rest" => {
            let [released, report] =
                ["released_local", "proposed_report_local"].map(|key| local("JFK", input.word(key)));
            airline.base = "JFK";
            airline.flies(["JFK", "BOS"], released - 6 * H, 2, 6 * H, "");
            airline.flies(["JFK", "BOS"], report, 2, 6 * H, "");
            let audit = airline.audit();
            let rest = audit.about("(117.25(e))");
            let more = json!({
                "rest_min": rest.limit_minutes.unwrap() + rest.margin_minutes.unwrap(),
                "earliest_report_utc": instant(rest.time("earliest_report")),
            });
            merged(verdict(rest), more)
        }
        "us_30_in_168" => {
            let ([from, until], report) = (input.pair("only_long_rest_utc").map(utc), input.time("fdp_start_utc"));
            airline.duty("ground", from - 8 * H, 8 * H, "");
            for day in 0..6 {
                airline.duty("ground", until + day * DAY, 8 * H, "");
            }
            airline.flies(ROUTE, report, 2, 6 * H, "");
            let audit = airline.audit_from(report);
            let rest = audit.about("(117.25(b))");
            merged(verdict(rest), json!({"rest_inside_window_min": 30 * H + rest.margin_minutes.unwrap()}))
        }
        "us_cumulative_flight_time" => {
            let ([off, on], end) = (input.pair("oldest_flight_utc").map(utc), input.time("window_end_utc"));
            airline.crosses("MSP", "ORD", off - H, on - off + H, "");
            airline.has_flown(input.number("other_flight_time_in_window_min") - H, end - 10 * DAY);
            airline.crosses("ORD", "MSP", end - 2 * H, 2 * H, "");
            let audit = airline.audit_from(end - 2 * H);
            let total = audit.about("Flight time in 672 hours");
            merged(verdict(total), json!({"total_min": total.limit_minutes.unwrap() - total.margin_minutes.unwrap()}))
        }
        "us_min_cabin_crew" => {
            let teams = ["C1 F1 A1 A2", "C1 F1 A1 A2 A3", "C1 F1 A1 A2 A3 A4", "C1 F1 A1 A2 A3 A4 A5"];
            let enough = teams.into_iter().position(|team| {
                let mut airline = Airline { team, ..airline.clone() };
                let legs = airline.flies(ROUTE, monday("ORD", "08:00"), 1, 2 * H, "");
                airline.books(&[&legs[0]], &format!("passengers={}", input.number("passengers")));
                airline.set("aircraft", "", &format!("seats={}", input.number("seats"))).audit().legality
                    == Legality::Legal
            });
            json!({"minimum": enough.unwrap() + 2})
        }
        "us_split_duty" => {
            let [from, until] =
                input.pair("scheduled_break_in_suitable_accommodation").map(|time| monday("ORD", time) + DAY);
            let (report, segments) = (at("report_acclimated_time"), input.number("segments"));
            let pause = format!("break_start={from}; break_end={until}; suitable_accommodation=yes");
            airline.flies(ROUTE, report, segments, 10 * H, &pause);
            // The case gives Table B's own figure beside the end that the break allows.
            merged(limits(&airline, report, "ORD"), json!({"max_fdp_min": plain(report, segments)["max_fdp_min"]}))
        }
        _ => panic!("no runner for {kind}"),
    }
}
