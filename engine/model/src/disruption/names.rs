//! A disruption's names, found in the network and written out in full.

use std::sync::Arc;

use text::problem::quoted;

use super::Fault;
use crate::network::{Airport, AirportId, LegId, Network};
use crate::news::{News, Sighting, Who};
use crate::time::{Span, Time};

pub(super) fn find_leg(network: &Network, name: &mut String) -> Result<LegId, Fault> {
    let id = network.find_leg(name).map_err(|what| ("leg", what))?;
    *name = network.name_of(&network.legs[id]);
    Ok(id)
}

/// An airport that the schedule does not serve joins this case's copy of the network.
pub(super) fn find_airport(network: &mut Arc<Network>, code: &mut String) -> Result<AirportId, Fault> {
    *code = code.trim().to_uppercase();
    if let Some(id) = network.find_airport(code) {
        return Ok(id);
    }
    let unknown = || {
        (
            "airport",
            format!("{} is not a known airport; use its IATA code, or describe it in airports.csv", quoted(code)),
        )
    };
    let airport = Airport::built_in(code).ok_or_else(unknown)?;
    Arc::make_mut(network).airports.push(airport);
    Ok(AirportId::from(network.airports.len() - 1))
}

/// Where someone is to be later says nothing of what has left, and must not come to once that time has passed.
pub(super) fn sight(
    news: &mut News,
    network: &mut Arc<Network>,
    now: Time,
    who: Who,
    span: Span,
    place: &mut Option<String>,
) -> Result<(), Fault> {
    let airport = place.as_mut().map(|code| find_airport(network, code)).transpose()?;
    place.take_if(|_| span.from > now);
    news.sightings.push(Sighting { who, span, airport: airport.filter(|_| place.is_some()) });
    Ok(())
}
