//! The worked cases of `cases.json`. Each is turned into a network, and every value that it expects is read back from
//! the agents' findings. A case is model-derived from the rule's text or taken from a public source, and says which.

mod aircraft;
mod easa;
mod far117;
mod passengers;

use model::finding::Finding;
use model::time::{Minutes, Time};
use serde_json::{Value, json};

use crate::airline::{HOP, shown};
use crate::outcome::Inputs;

struct Input<'a>(&'a Value);

impl Input<'_> {
    fn text(&self, key: &str) -> Option<&str> {
        self.0[key].as_str()
    }

    fn word(&self, key: &str) -> &str {
        self.text(key).unwrap_or_else(|| panic!("no {key} in {}", self.0))
    }

    fn number(&self, key: &str) -> Minutes {
        self.0[key].as_i64().unwrap_or_else(|| panic!("no {key} in {}", self.0)) as Minutes
    }

    fn time(&self, key: &str) -> Time {
        self.word(key).parse().unwrap()
    }

    fn pair(&self, key: &str) -> [&str; 2] {
        [0, 1].map(|place| self.0[key][place].as_str().unwrap())
    }
}

/// As the cases write an instant.
fn instant(time: Time) -> String {
    time.to_string().replace(":00Z", "Z")
}

/// What the verdict on a shuttle's flight duty says, under the names that the cases use.
fn flight_duty(finding: &Finding, airport: &str) -> Value {
    let end = finding.latest_off_block.unwrap() + HOP;
    let longest: Minutes = finding.input("longest_with_extension_minutes").parse().unwrap();
    json!({
        "max_fdp_min": finding.limit_minutes,
        "absolute_max_fdp_min": longest,
        "discretion_left_min": longest - finding.limit_minutes.unwrap(),
        "table_time": finding.working.inputs.get("reference_time"),
        "latest_end": shown(airport, end, "%H:%M"),
        "latest_end_local": shown(airport, end, "%FT%H:%M"),
        "latest_end_utc": instant(end),
        "latest_end_extended": shown(airport, finding.time("report") + longest, "%H:%M"),
    })
}

fn merged(mut one: Value, other: Value) -> Value {
    one.as_object_mut().unwrap().extend(other.as_object().unwrap().clone());
    one
}

#[test]
fn every_case_gives_every_value_that_it_expects() {
    let file: Value = serde_json::from_str(include_str!("../cases.json")).unwrap();
    let (mut ids, mut wrong) = (std::collections::BTreeSet::new(), Vec::new());
    for case in file["cases"].as_array().unwrap() {
        let (id, kind, input) = (case["id"].as_str().unwrap(), case["kind"].as_str().unwrap(), Input(&case["input"]));
        let observed = match id.split('-').next().unwrap() {
            "US" => far117::run(kind, &input),
            "EU" => easa::run(kind, &input),
            "PAX" => passengers::run(kind, &input),
            _ => aircraft::run(kind, &input),
        };
        for (key, expected) in case["expected"].as_object().unwrap() {
            let agrees = observed.get(key).is_some_and(|value| match key.as_str() {
                "distance_km" => (value.as_i64().unwrap() - expected.as_i64().unwrap()).abs() <= 2,
                _ => value == expected,
            });
            wrong.extend((!agrees).then(|| format!("{id}: {key} is {:?}, not {expected}", observed.get(key))));
        }
        ids.insert(id);
    }
    assert_eq!(wrong, [""; 0]);
    assert_eq!(ids.len(), 68);
}
