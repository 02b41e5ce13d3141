use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::seconds;
use crate::exit::{Exit, Failure};
use crate::machine::block_on;
use crate::play::{Approve, Player, Rules, read_day};
use crate::remote::Service;
use crate::{files, output};

const LARGEST_DAY_BYTES: u64 = 64 << 20;

#[derive(Args)]
pub struct Arguments {
    /// One event in JSON on each line, each with its time in `at`
    #[arg(value_name = "FILE")]
    day: PathBuf,
    /// Which options to approve
    #[arg(long, value_enum, default_value_t = Approve::None)]
    approve: Approve,
    /// How many times faster than life [default: as fast as the service answers]
    #[arg(long, value_name = "N", value_parser = seconds)]
    speed: Option<f64>,
    /// Also report each leg's departure and arrival, when the running plan expects them
    #[arg(long)]
    fly: bool,
    /// How long to keep trying a service that does not answer
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value_t = 30.0)]
    patience: f64,
    /// Print the account as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    service: Service,
}

pub fn run(Arguments { day, approve, speed, fly, patience, json, service }: Arguments) -> Result<Exit, Failure> {
    let events = read_day(&files::read(&day, LARGEST_DAY_BYTES)?).map_err(super::recover::in_file(&day))?;
    let rules = Rules { approve, speed, fly, patience: Duration::from_secs_f64(patience) };
    let account = block_on(Player::new(service.open()?, rules).play(events))?;
    if json { output::print_json(&account) } else { output::print(&account.describe()) }?;
    Ok(if account.refused.is_empty() { Exit::Done } else { Exit::Failed })
}
