use std::path::PathBuf;

use clap::Args;
use model::situation::Situation;
use model::time::Time;
use recovery::agents;

use crate::exit::{Exit, Failure};
use crate::files::open_network;
use crate::{output, screen};

#[derive(Args)]
pub struct Arguments {
    /// A network folder [default: the sample airline]
    #[arg(long, value_name = "DIR")]
    network: Option<PathBuf>,
    /// Check from this time on [default: the first departure]
    #[arg(long, value_name = "TIME")]
    now: Option<Time>,
    /// Print every finding as JSON
    #[arg(long)]
    json: bool,
    /// Also print the arithmetic behind each finding
    #[arg(long)]
    working: bool,
}

pub fn run(arguments: Arguments) -> Result<Exit, Failure> {
    let (network, _) = open_network(arguments.network.as_deref())?;
    network.warnings().iter().for_each(|warning| output::warn(warning));
    let audit = agents::audit(&Situation::undisturbed(network, arguments.now)?);
    if arguments.json {
        output::print_json(&audit)?;
    } else {
        output::print(&screen::audit(&audit, arguments.working))?;
    }
    Ok(if audit.legality.may_be_offered() { Exit::Done } else { Exit::Escalated })
}
