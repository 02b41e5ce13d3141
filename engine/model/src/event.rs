//! An event as it arrives: a report in words, typed disruptions, or both.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use text::problem::Problems;

use crate::cause::Cause;
use crate::demands::Demands;
use crate::disruption::Disruption;
use crate::time::{Minutes, Time};
use crate::what_if::{OwnLeg, WhatIf};

pub const LARGEST_EVENT_BYTES: usize = 256 << 10;
pub const MOST_SEARCHES: u8 = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Event {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Time>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub report: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub disruptions: Vec<Disruption>,
    #[serde(default, skip_serializing_if = "WhatIf::is_empty")]
    pub what_if: WhatIf,
    #[serde(default, skip_serializing_if = "SearchSettings::is_empty")]
    pub search: SearchSettings,
    #[serde(default, skip_serializing_if = "Demands::is_empty")]
    pub routing: Demands,
    /// The legs of the plan that stood before this news. The search starts from it, and pays for leaving it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub previous: Vec<OwnLeg>,
}

/// What repeats a search. Whatever is left out takes its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SearchSettings {
    pub seed: Option<u64>,
    pub iterations: Option<u64>,
    /// How many differently seeded searches to keep the best of.
    pub searches: Option<u8>,
}

impl SearchSettings {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// A fault is placed by its path, or by `name` if it has none.
pub fn from_json<T: DeserializeOwned>(json: &Value, name: &str) -> Result<T, Problems> {
    serde_path_to_error::deserialize(json).map_err(|error| {
        let what: String = error.inner().to_string().chars().take(300).filter(|letter| !letter.is_control()).collect();
        let remedy = match () {
            () if what.contains(';') => "",
            () if what.starts_with("missing") => "; add it",
            () => "; correct it",
        };
        let place = match error.path().to_string() {
            path if path == "." => name.to_owned(),
            path if path.starts_with("disruptions") => path + &faulty_field(json, error.path()),
            path if path.starts_with('[') => format!("{name}{path}"),
            path => path,
        };
        Problems::one(place.escape_debug(), format_args!("{what}{remedy}"))
    })
}

/// Serde loses the field's name inside a tagged enum, so the one at fault is found by its type.
fn faulty_field(event: &Value, path: &serde_path_to_error::Path) -> String {
    let Some(serde_path_to_error::Segment::Seq { index }) = path.iter().next_back() else { return String::new() };
    let faulty = |(name, value): &(&String, &Value)| match name.as_str() {
        "from" | "arrival" => Time::deserialize(*value).is_err(),
        "until" | "next_update" | "doors_closed" => Option::<Time>::deserialize(*value).is_err(),
        "minutes" => Minutes::deserialize(*value).is_err(),
        "departures_per_hour" | "arrivals_per_hour" => Option::<u16>::deserialize(*value).is_err(),
        "cause" => Cause::deserialize(*value).is_err(),
        "leg" | "tail" | "airport" | "crew_id" => !value.is_string(),
        _ => false,
    };
    let fields = event["disruptions"][*index].as_object().into_iter().flatten();
    fields.into_iter().find(faulty).map_or_else(String::new, |(name, _)| format!(".{name}"))
}
