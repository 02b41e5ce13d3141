//! A look ahead at messages that have been accepted and not yet recorded.

use std::sync::Arc;

use formats::messages::{Message, parse};
use model::network::Network;
use model::network::message_log::Delivery;
use model::time::Time;
use text::problem::Problems;

use super::update::{file, next_delivery, receive};

/// The network as these texts will leave it, each with the time when it came. What does not fit changes nothing.
pub fn with_queued(old: &Network, texts: &[(String, Time)]) -> Result<Network, Problems> {
    let mut network = old.clone();
    for (text, now) in texts.iter().filter(|(text, _)| parse(text).is_ok()) {
        network = file(&network, &[], text, *now, &next_delivery(&network))?.network;
    }
    Ok(network)
}

/// Whether a text that has come before is more than a repeat this time, because it says again what has since been taken
/// back. `queued` holds the texts that have been accepted and not yet read.
pub fn is_news(network: &Arc<Network>, queued: &[(Delivery, String)], text: &str, now: Time) -> bool {
    if parse(text).is_ok_and(|messages| messages.iter().all(Message::is_known_when_repeated)) {
        return false;
    }
    let mut network = network.clone();
    for (delivery, text) in queued {
        network = file(&network, &[], text, now, delivery).map_or(network, |filed| Arc::new(filed.network));
    }
    receive(&network, &[], text, now).network.is_some_and(|new| new.heard.adds_to(&network.heard))
}
