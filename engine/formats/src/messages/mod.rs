//! The messages that airlines already exchange: movements, schedule changes, slots, ground stops, NOTAMs and weather.
//!
//! Text is parsed into messages, messages are filed as claims in the network, and every situation starts
//! from the claims that stand.

mod advisory;
mod aidx;
mod attribution;
pub mod codes;
mod envelope;
mod fields;
pub mod filing;
mod filing_changes;
mod filing_forecasts;
mod filing_movements;
mod filing_notams;
mod filing_seasons;
mod filing_slots;
mod ground_stops;
pub mod matching;
mod metar;
mod movement;
mod notam;
mod notam_hours;
mod schedule;
mod season;
mod sign_off;
mod slot;
mod swaps;
mod taf;
mod weather;
mod withdrawal;
mod wrapping;
mod xml;

pub use self::envelope::{LONGEST_LINE_BYTES, MOST_MESSAGES, Message, is_message, is_plain_text, parse};
pub(crate) use self::envelope::{as_event, within_limits};
pub use self::fields::{FlightDay, iata_code, is_flight, is_station, registration, stations};
pub use self::matching::Flights;
pub use self::withdrawal::{end, withdraw};
