//! Labelled cases, one JSON object to a line. A further suite is one more variant of [`Case`].

use std::collections::BTreeSet;
use std::sync::Arc;

use formats::event::check_event;
use formats::folder::Files;
use model::disruption::Disruption;
use model::event::Event;
use model::network::Network;
use model::situation::Situation;
use model::time::Time;
use recovery::loading::load_network;
use recovery::notes::with_only_remark;
use serde::Deserialize;
use text::problem::Problems;

macro_rules! built_in {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("../../data/eval/", $name)))),+] };
}

pub const CASES: &str = include_str!("../../data/eval/cases.jsonl");
const NETWORK: [(&str, &str); 6] =
    built_in!("airline.toml", "flights.csv", "aircraft.csv", "crew.csv", "duties.csv", "bookings.csv");

#[derive(Deserialize)]
#[serde(tag = "suite", rename_all = "snake_case", deny_unknown_fields)]
pub enum Case {
    /// With no `disruptions`, the right answer is a question.
    Reports { id: String, now: Time, report: String, disruptions: Vec<Disruption> },
    /// `remark` stands `on` a record while `disruptions` are recovered from, and `restricts` these subjects.
    Remarks { id: String, now: Time, disruptions: Vec<Disruption>, on: String, remark: String, restricts: Vec<String> },
}

impl Case {
    pub fn id(&self) -> &str {
        let (Self::Reports { id, .. } | Self::Remarks { id, .. }) = self;
        id
    }

    pub fn suite(&self) -> &'static str {
        match self {
            Self::Reports { .. } => "reports",
            Self::Remarks { .. } => "remarks",
        }
    }

    /// The network as the case needs it.
    pub fn network(&self, network: &Arc<Network>) -> Result<Arc<Network>, Problems> {
        match self {
            Self::Reports { .. } => Ok(network.clone()),
            Self::Remarks { now, on, remark, .. } => with_only_remark(network, on, remark, *now).map(Arc::new),
        }
    }

    /// What the labels say has happened; `None` for a report that is to be asked about.
    pub fn situation(&self, network: &Arc<Network>) -> Result<Option<Situation>, Problems> {
        match self {
            Self::Reports { disruptions, .. } if disruptions.is_empty() => Ok(None),
            Self::Reports { now, disruptions, .. } | Self::Remarks { now, disruptions, .. } => {
                Situation::new(self.network(network)?, *now, disruptions).map(Some)
            }
        }
    }

    pub fn event(&self) -> Event {
        let id = self.id().to_owned();
        match self {
            Self::Reports { now, report, .. } => {
                Event { id, at: Some(*now), report: Some(report.clone()), ..Event::default() }
            }
            Self::Remarks { now, disruptions, .. } => {
                Event { id, at: Some(*now), disruptions: disruptions.clone(), ..Event::default() }
            }
        }
    }
}

pub fn network() -> Result<Network, Problems> {
    load_network(NETWORK.into_iter().map(|(name, text)| (name.to_owned(), text.into())).collect::<Files>())
}

/// Every label is checked against the network before any model is paid.
pub fn parse(text: &str, file: &str, network: &Arc<Network>) -> Result<Vec<Case>, Problems> {
    let (mut cases, mut ids) = (Vec::new(), BTreeSet::new());
    for (place, case) in super::lines::parse::<Case>(text, file)? {
        let sound = check_event(&case.event()).and_then(|()| case.situation(network));
        sound.map_err(|problems| problems.within(&format!("{place}, ")))?;
        if !ids.insert(case.id().to_owned()) {
            return Err(Problems::one(place, "repeats an id; give each case its own"));
        }
        cases.push(case);
    }
    Ok(cases)
}
