//! The messages that airlines already exchange: MVT, DIV and ASM, and METAR weather reports.
//!
//! Text is parsed into messages, messages are filed as claims in the network, and every situation starts
//! from the claims that stand.

mod attribution;
pub mod codes;
mod envelope;
mod fields;
pub mod filing;
mod filing_changes;
mod filing_movements;
pub mod matching;
mod metar;
mod movement;
mod schedule;
mod sign_off;
mod weather;
mod withdrawal;

pub use self::envelope::{LONGEST_LINE_BYTES, MOST_MESSAGES, Message, is_message, is_plain_text, parse};
pub(crate) use self::envelope::{as_event, within_limits};
pub use self::fields::{is_flight, is_station, registration};
pub use self::matching::Flights;
pub use self::withdrawal::withdraw;
