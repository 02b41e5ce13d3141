use std::path::PathBuf;

use clap::Args;
use model::situation::Situation;
use model::time::Time;

use crate::exit::{Exit, Failure};
use crate::files::open_network;
use crate::machine::wall_clock;
use crate::output;

#[derive(Args)]
pub struct Arguments {
    /// A network folder, whose own rules.toml and prices.toml apply [default: the sample airline]
    #[arg(long, value_name = "DIR")]
    network: Option<PathBuf>,
    /// Print the edition in force at this time [default: the sample's clock or this machine's]
    #[arg(long, value_name = "TIME")]
    now: Option<Time>,
    /// Print the prices instead of the rules
    #[arg(long)]
    prices: bool,
}

pub fn run(arguments: Arguments) -> Result<Exit, Failure> {
    let (network, sample_event) = open_network(arguments.network.as_deref())?;
    let now = arguments.now.or(sample_event.and_then(|event| event.at)).unwrap_or_else(wall_clock);
    let (rules, prices) = Situation::undisturbed(network, Some(now))?.config_in_force()?;
    output::print(if arguments.prices { &prices } else { &rules })?;
    Ok(Exit::Done)
}
