//! The METARs that have come, and the visibility that the landing minima then test.

use serde::{Deserialize, Serialize};

use super::{Brought, Observation};
use crate::network::records::Visibility;
use crate::network::{AirportId, Network, Subject};
use crate::time::{HOUR, Minutes, Span, Time};

/// How long a report stands unless a newer one comes: the period that its own trend covers.
pub const STANDS_FOR: Minutes = 2 * HOUR;

/// What a forecast holds that could stop a landing. It binds no plan, and only puts flights on the watch list.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Taf {
    pub issued: Time,
    pub hazards: Vec<Hazard>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Hazard {
    pub span: Span,
    /// In words, with any chance: `a 30% chance of 300 m in fog`.
    pub text: String,
}

impl Observation {
    pub fn span(self) -> Span {
        Span::new(self.at, self.at + STANDS_FOR)
    }

    fn at_airport(self, airport: AirportId) -> Visibility {
        Visibility { airport, span: self.span(), rvr_metres: Some(self.metres.0) }
    }
}

impl Network {
    /// Each was the latest when it came, so they are in order.
    pub(crate) fn reports_of(&self, code: &str) -> impl Iterator<Item = Observation> {
        self.heard.brought.iter().filter_map(move |(what, _)| match what {
            Brought::Weather(airport, observed) if airport == code => Some(*observed),
            _ => None,
        })
    }

    /// Puts the airport's latest report in the place of the one that stood.
    pub fn show_weather(&mut self, code: &str) {
        let Some(airport) = self.find_airport(code) else { return };
        let earlier = self.heard.weather.remove(code);
        if let Some(place) =
            earlier.and_then(|earlier| self.visibility.binary_search(&earlier.at_airport(airport)).ok())
        {
            self.visibility.remove(place);
        }
        if let Some(latest) = self.reports_of(code).max() {
            self.heard.weather.insert(code.to_owned(), latest);
            self.visibility.push(latest.at_airport(airport));
            self.visibility.sort();
        }
        if self.visibility.is_empty() {
            self.subjects.retain(|subject| *subject != Subject::Weather);
        } else if !self.keeps(Subject::Weather) {
            self.subjects.push(Subject::Weather);
        }
    }
}
