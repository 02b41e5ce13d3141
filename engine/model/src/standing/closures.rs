//! The closures that METARs and NOTAMs have told of.

use std::collections::BTreeSet;

use crate::cause::Cause;
use crate::disruption::{AirportLimit, Disruption};
use crate::network::Network;
use crate::network::message_log::{AFTERMATH, Observation};
use crate::time::Time;

impl Observation {
    fn closure(self, code: &str) -> Option<Disruption> {
        self.is_closed.then(|| Disruption::closure(code, self.span(), Cause::Weather))
    }
}

/// Of the NOTAMs that another has cancelled or replaced, or else of those in force.
fn notified(network: &Network, is_ended: bool) -> impl Iterator<Item = Disruption> {
    let notams = &network.heard.notams;
    let ended: BTreeSet<&String> = notams.values().filter_map(|notam| notam.ends.as_ref()).collect();
    let chosen = notams.iter().filter(move |(key, _)| ended.contains(key) == is_ended);
    chosen
        .flat_map(|(_, notam)| notam.closed.iter().map(|span| Disruption::closure(&notam.airport, *span, notam.cause)))
}

/// The airports whose latest report, or a NOTAM in force, says that they are closed.
pub fn closures(network: &Network, now: Time) -> Vec<Disruption> {
    let recent = network.heard.weather.iter().filter(|(_, observed)| observed.span().until + AFTERMATH >= now);
    let notified = notified(network, false).filter(|it| it.period().is_some_and(|span| span.until + AFTERMATH >= now));
    recent.filter_map(|(code, observed)| observed.closure(code)).chain(notified).collect()
}

/// Whether a report brought the closure, and a newer one came without it before it ran out, or its NOTAM
/// is no longer in force.
pub(crate) fn is_lifted(network: &Network, closure: &Disruption) -> bool {
    let Disruption::Airport(AirportLimit { airport, until, .. }) = closure else { return false };
    let mut since =
        network.reports_of(airport).skip_while(|observed| observed.closure(airport).as_ref() != Some(closure));
    since.any(|observed| !observed.is_closed && observed.at < *until)
        || notified(network, true).any(|it| it == *closure) && notified(network, false).all(|it| it != *closure)
}
