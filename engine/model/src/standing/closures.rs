//! The closures that METARs have told of.

use crate::cause::Cause;
use crate::disruption::{AirportLimit, Disruption};
use crate::network::Network;
use crate::network::message_log::{AFTERMATH, Observation};
use crate::time::{Span, Time};

impl Observation {
    fn closure(self, code: &str) -> Option<Disruption> {
        let Span { from, until } = self.span();
        let (airport, cause) = (code.to_owned(), Cause::Weather);
        let (departures_per_hour, arrivals_per_hour) = (None, None);
        self.is_closed.then_some(Disruption::Airport(AirportLimit {
            airport,
            from,
            until,
            departures_per_hour,
            arrivals_per_hour,
            cause,
            next_update: None,
        }))
    }
}

/// The airports whose latest report says that they are closed.
pub fn closures(network: &Network, now: Time) -> Vec<Disruption> {
    let recent = network.heard.weather.iter().filter(|(_, observed)| observed.span().until + AFTERMATH >= now);
    recent.filter_map(|(code, observed)| observed.closure(code)).collect()
}

/// Whether a report brought the closure, and a newer one came without it before it ran out.
pub(crate) fn is_lifted(network: &Network, closure: &Disruption) -> bool {
    let Disruption::Airport(AirportLimit { airport, until, .. }) = closure else { return false };
    let mut since =
        network.reports_of(airport).skip_while(|observed| observed.closure(airport).as_ref() != Some(closure));
    since.any(|observed| !observed.is_closed && observed.at < *until)
}
