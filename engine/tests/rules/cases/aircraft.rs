//! The cases on deferrals and curfews.

use model::finding::Legality;
use serde_json::{Value, json};

use super::{Input, instant};
use crate::airline::{Airline, H, local, shown, utc};
use crate::outcome::{Inputs, Judged};

fn deferral(input: &Input) -> Value {
    let (mut airline, noon) = (Airline::uncrewed(), |date: &str| utc(&format!("{date}T12:00Z")));
    let found = input.text("discovered_date").map_or_else(|| input.time("discovered_utc"), noon);
    if let Some(zone) = input.text("day_basis") {
        airline.setting("mel_day_zone", zone);
    }
    let [days, flight_days] = ["interval_calendar_days", "interval_flight_days"]
        .map(|key| input.0[key].as_i64().map_or_else(String::new, |days| days.to_string()));
    let category = input.word("category");
    airline.row(
        "defects",
        &format!("tail=T1; item=21-1; category={category}; found={found}; days={days}; flight_days={flight_days}"),
    );
    let departures = match input.0["dates_with_a_departure"].as_array() {
        Some(dates) => dates.iter().map(|date| noon(date.as_str().unwrap())).collect(),
        None => vec![found],
    };
    for departure in departures {
        airline.leg("FRA", "MUC", departure + H, H);
    }
    let audit = airline.audit();
    let last = audit.findings.iter().find(|finding| finding.working.inputs.contains_key("last_valid_date")).unwrap();
    let expires = last.working.inputs.get("expires").map(|time| instant(utc(time)));
    json!({"last_valid_date": last.input("last_valid_date"), "expires_utc": expires})
}

fn curfew(input: &Input) -> Value {
    let (mut airline, airport) = (Airline::uncrewed(), input.word("airport"));
    let (off_blocks, take_off) = match input.text("off_block_local") {
        Some(off_blocks) => (local(airport, off_blocks), local(airport, input.word("takeoff_local"))),
        None => (input.time("time_utc"), input.time("time_utc")),
    };
    airline.row("airports", &format!("airport={airport}; taxi_out_minutes={}", take_off - off_blocks));
    airline.row("curfews", "airport=SNA; from=22:00; to=07:00; movements=departures; event=runway");
    airline.row("curfews", "airport=SNA; from=22:00; to=08:00; movements=departures; event=runway; days=sat");
    airline.row("curfews", "airport=ORY; from=23:15; to=06:00; movements=departures; event=block");
    airline.row("curfews", "airport=ORY; from=23:30; to=06:00; movements=both; event=runway");
    airline.leg(airport, "BOS", off_blocks, 6 * H);
    let audit = airline.audit();
    let finding = audit.about("(curfew)");
    let local = shown(airport, finding.time("block_time"), "%A %H:%M");
    assert!(finding.text.contains(&local[local.len() - 5..]), "{}", finding.text);
    json!({
        "local": local,
        "allowed_without_exemption": audit.legality == Legality::Legal,
        "earliest_utc": instant(finding.time("allowed_again")),
    })
}

pub(super) fn run(kind: &str, input: &Input) -> Value {
    match kind {
        "mel_expiry" => deferral(input),
        "curfew" => curfew(input),
        _ => panic!("no runner for {kind}"),
    }
}
