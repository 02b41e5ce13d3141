//! An event and a person's own plan, from their bytes.

use model::event::{Event, LARGEST_EVENT_BYTES, MOST_SEARCHES, from_json};
use model::what_if::OwnLeg;
use text::parsing::json_of;
use text::problem::Problems;

const LONGEST_REPORT_BYTES: usize = 4000;
const MOST_DISRUPTIONS: usize = 1000;
const EXAMPLE: &str = r#"{"id": "evt-1", "report": "ZZ412 delayed 3 hours, hydraulic leak"}"#;

/// Reads and checks an event's JSON, or messages as plain text. Whether its flights exist is for the network to say.
pub fn parse_event(bytes: &[u8]) -> Result<Event, Problems> {
    if bytes.len() > LARGEST_EVENT_BYTES {
        return Err(Problems::one("event", "is larger than 256 KiB; send it as several events"));
    }
    if let Some(event) = crate::messages::as_event(bytes) {
        return event;
    }
    let json = json_of(bytes, "event", EXAMPLE)?;
    if !json.is_object() {
        return Err(Problems::one("event", format_args!("is not an object; write it like {EXAMPLE}")));
    }
    let event: Event = from_json(&json, "event")?;
    check_event(&event).map(|()| event)
}

pub fn check_event(event: &Event) -> Result<(), Problems> {
    let mut problems = event.routing.check().err().unwrap_or_default();
    if event.id.trim().is_empty() || event.id.len() > 200 {
        problems.add("id", "must have 1 to 200 characters; give the event a name of its own");
    }
    let report = event.report.as_deref().unwrap_or_default();
    if report.trim().is_empty() && event.disruptions.is_empty() {
        problems.add("event", "says nothing; give it a report or a list of disruptions");
    }
    if crate::messages::is_message(report) {
        crate::messages::within_limits(report)?;
    } else if report.len() > LONGEST_REPORT_BYTES {
        problems.add("report", format_args!("is longer than {LONGEST_REPORT_BYTES} bytes; shorten it"));
    }
    if event.disruptions.len() > MOST_DISRUPTIONS {
        problems.add("disruptions", format_args!("has more than {MOST_DISRUPTIONS} entries; send several events"));
    }
    if event.search.searches.is_some_and(|searches| !(1..=MOST_SEARCHES).contains(&searches)) {
        problems.add("search.searches", format_args!("must be from 1 to {MOST_SEARCHES}; correct it"));
    }
    for (index, disruption) in event.disruptions.iter().enumerate() {
        if let Some((field, what)) = disruption.fault() {
            problems.add(format_args!("disruptions[{index}].{field}"), what);
        }
    }
    problems.or(())
}

/// A list of legs, a whole option as a result prints it, or a result, which stands for its best option.
pub fn parse_own_plan(bytes: &[u8]) -> Result<Vec<OwnLeg>, Problems> {
    let json = text::parsing::json_of(bytes, "plan", r#"[{"leg": "ZZ412/2026-12-14", "tail": "D-AZZB"}]"#)?;
    let legs = json.get("legs").or(json.pointer("/options/0/legs")).unwrap_or(&json);
    if !legs.is_array() {
        return Err(Problems::one("plan", "is not a list of legs; give one option of a result, or its legs"));
    }
    model::event::from_json(legs, "plan")
}
