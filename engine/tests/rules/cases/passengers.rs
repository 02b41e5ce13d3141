use model::time::Time;
use recovery::arbitration::PlanView;
use serde_json::{Value, json};

use super::Input;
use crate::airline::{Airline, DAY, H, utc};
use crate::outcome::{Judged, cancellation, delay, out};

fn cause(words: &str) -> &str {
    match words {
        "not extraordinary" | "within control, not safety" => "other",
        "pilot illness" | "death of co-pilot" => "crew",
        "lawful strike by own pilots" => "own_strike",
        "technical fault" => "technical",
        cause => cause,
    }
}

/// Two-hour legs, an hour apart, each on an aircraft of its own.
fn chain(airline: &mut Airline, stops: &[&str], departure: Time, tails: [&'static str; 3]) -> Vec<String> {
    let mut leg = |(number, pair): (usize, &[&str])| {
        airline.tail = tails[number];
        airline.leg(pair[0], pair[1], departure + number as i32 * 3 * H, 2 * H)
    };
    stops.windows(2).enumerate().map(&mut leg).collect()
}

fn journey(mut airline: Airline, stops: &[&str], input: &Input) -> PlanView {
    let departure = utc(&format!("{}T06:00Z", input.text("flight_date").unwrap_or("2026-08-10")));
    let legs = chain(&mut airline, stops, departure, ["T1", "T2", "T3"]);
    // A frequent flyer always has a finding, and so a distance, even where no law applies.
    airline.books(&legs.iter().collect::<Vec<_>>(), "frequent_flyer=yes");
    let (cause, late) = (cause(input.word("cause")), input.0["arrival_delay_min"].as_i64().map(|late| late as i32));
    let event = match (input.text("event"), late) {
        (Some("cancellation"), _) => {
            late.map(|late| chain(&mut airline, stops, departure + late, ["T4", "T5", "T6"]));
            cancellation(&legs[0], cause)
        }
        (Some("missed connection"), Some(late)) => {
            chain(&mut airline, &stops[1..], departure + 3 * H + late, ["T4", "T5", "T6"]);
            delay(&legs[0], input.number("first_departure_delay_min"), cause)
        }
        (_, late) => delay(&legs[legs.len() - 1], late.unwrap(), cause),
    };
    let plan = airline.waits(departure - H - input.0["notice_days"].as_i64().unwrap_or(0) as i32 * DAY, &[event]);
    assert_eq!(plan.about("frequent flyers").margin_minutes, late.map(|late| -late));
    plan
}

fn number_before(text: &str, words: &str) -> i64 {
    text.split(words).next().unwrap().rsplit(' ').next().unwrap().parse().unwrap()
}

fn read(plan: &PlanView) -> Value {
    let award = plan.findings.iter().map(|finding| finding.text.as_str()).find(|text| text.contains(" each"));
    let payable = award.map_or(0, |text| number_before(text, " each"));
    let full = award.and_then(|text| text.split("reduced from ").nth(1)).map(|full| full.parse::<i64>().unwrap());
    assert_eq!(plan.cost.compensation.to_string(), format!("{payable}.00"));
    json!({
        "amount": full.unwrap_or(payable),
        "may_reduce_to": full.map(|_| payable),
        "currency": award.and_then(|text| text.split(": ").nth(1)?.get(..3)).unwrap_or(&plan.cost.currency),
        "distance_km": number_before(&plan.about("frequent flyers").working.arithmetic[0], " km"),
        "near_band_edge": award.is_some_and(|text| text.contains("band's edge")),
        "in_scope": plan.findings.iter().any(|finding| finding.rule.contains("261")),
        "extraordinary": plan.has("Reg. 261/2004 Art. 5(3)"),
        "care_owed": plan.has("Reg. 261/2004 Art. 9"),
        "refund_due": plan.has("14 CFR 260.6"),
    })
}

pub(super) fn run(kind: &str, input: &Input) -> Value {
    let mut airline = Airline::uncrewed();
    let (country, currency) = match (kind, input.text("operating_carrier")) {
        ("uk261", _) => ("GB", "GBP"),
        ("appr", _) => ("CA", "CAD"),
        ("us_refund", _) | (_, Some("non-EU")) => ("US", "USD"),
        _ => ("DE", "EUR"),
    };
    airline.setting("country", country).setting("currency", currency);
    let plan = match kind {
        "eu261" | "uk261" | "appr" => {
            let via = input.0["via"].as_array().into_iter().flatten().map(|stop| stop.as_str().unwrap());
            let stops: Vec<&str> =
                [input.word("origin")].into_iter().chain(via).chain([input.word("final_destination")]).collect();
            journey(airline, &stops, input)
        }
        "us_refund" => journey(airline, &["JFK", "MEX"], input),
        "eu261_cause" => {
            let struck = utc("2026-08-10T06:00Z");
            airline.leg("MUC", "VIE", struck - H, H);
            let next = airline.leg("VIE", "LHR", struck + H, 2 * H);
            airline.books(&[&next], "frequent_flyer=yes");
            airline.waits(struck, &[out("tail", "T1", struck, struck + 6 * H, "lightning")])
        }
        _ => panic!("no runner for {kind}"),
    };
    read(&plan)
}
