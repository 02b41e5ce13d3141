use std::path::PathBuf;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use formats::sample::{DEFAULT_AIRCRAFT, DEFAULT_SEED, FEWEST_AIRCRAFT, MOST_AIRCRAFT, Sample, generate};
use recovery::loading::load_network;

use crate::exit::{Exit, Failure};
use crate::files::{self, size_of};
use crate::output;

#[derive(Args)]
pub struct Arguments {
    /// The folder to write, which must not hold a network already
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The size of the fleet
    #[arg(long, value_name = "N", value_parser = fleet_size(), default_value_t = DEFAULT_AIRCRAFT)]
    aircraft: usize,
    /// The same size and seed give the same files
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

fn fleet_size() -> RangedU64ValueParser<usize> {
    (FEWEST_AIRCRAFT as u64..=MOST_AIRCRAFT as u64).into()
}

pub fn run(Arguments { out, aircraft, seed }: Arguments) -> Result<Exit, Failure> {
    let Sample { mut files, event } = generate(aircraft, seed);
    let network = load_network(files.clone())?;
    let event = serde_json::to_string_pretty(&event).map_err(Failure::new)? + "\n";
    files.insert("event.json".to_owned(), event.into_bytes());
    files::write_network(&out, &files)?;
    output::print(&format!("Wrote {} to {}, with a disruption in event.json.", size_of(&network), out.display()))?;
    Ok(Exit::Done)
}
