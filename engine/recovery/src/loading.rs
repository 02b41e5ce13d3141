//! A network, ready for a recovery.

use formats::folder::{Files, read_and_keep, read_folder};
use model::network::Network;
use text::problem::Problems;

use crate::consultation::Style;
use crate::handoff::Policy;

/// Reads a folder's files, and checks those that only the agents' models use.
pub fn load_network(files: Files) -> Result<Network, Problems> {
    checked(read_folder(files)?)
}

/// With the files as they may be stored.
pub fn load_and_keep(files: Files) -> Result<(Network, Files), Problems> {
    read_and_keep(files).and_then(|(network, kept)| Ok((checked(network)?, kept)))
}

fn checked(network: Network) -> Result<Network, Problems> {
    network.own_handoffs.as_deref().map(Policy::parse).transpose()?;
    network.own_prompts.as_deref().map(Style::parse).transpose()?;
    Ok(network)
}

/// With this text as its `handoffs.toml`.
pub fn with_handoffs(network: Network, text: String) -> Result<Network, Problems> {
    Policy::parse(&text).map(|_| Network { own_handoffs: Some(text), ..network })
}

/// With this text as its `prompts.toml`.
pub fn with_prompts(network: Network, text: String) -> Result<Network, Problems> {
    Style::parse(&text).map(|_| Network { own_prompts: Some(text), ..network })
}
