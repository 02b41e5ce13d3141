use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use formats::sample::{DEFAULT_AIRCRAFT, DEFAULT_SEED, generate};
use jiff::Timestamp;
use skymarshal_shared::cases::{Clock, Fresh};
use skymarshal_shared::table::Table;
use skymarshal_shared::{Store, aws};

use crate::exit::{Exit, Failure};
use crate::files::{read_to_load, size_of};
use crate::machine::block_on;
use crate::output;

/// Enough to send a full batch, some 12 MB, over a slow line.
const ATTEMPT: Duration = Duration::from_secs(120);

#[derive(Args)]
pub struct Arguments {
    /// The table, in the account and region that your AWS settings give
    #[arg(long, value_name = "NAME")]
    table: String,
    /// A network folder [default: the sample airline]
    #[arg(long, value_name = "DIR")]
    network: Option<PathBuf>,
    /// Create the table if it does not exist
    #[arg(long)]
    create_table: bool,
    /// Drop what approved plans and messages have written into the schedule
    #[arg(long)]
    afresh: bool,
}

pub fn run(Arguments { table: name, network, create_table, afresh }: Arguments) -> Result<Exit, Failure> {
    let fresh = match network {
        Some(folder) => Fresh { saved_at: Timestamp::now(), ..read_to_load(&folder)?.0 },
        None => Fresh::of(generate(DEFAULT_AIRCRAFT, DEFAULT_SEED).files, Timestamp::now())?,
    };
    output::warn_briefly(fresh.network.warnings());
    let size = size_of(&fresh.network);
    let loaded = block_on(async {
        let config = aws::from_environment(ATTEMPT).await;
        if config.region().is_none() {
            return Err(Failure::input("AWS_REGION", "is not set; set it to the region that holds the table"));
        }
        let table = Table::new((&config).into(), &name);
        let loading = async {
            if create_table {
                table.create().await?;
                table.wait_until_ready().await?;
                // A table that was there already has it.
                table.let_items_expire().await.ok();
            }
            fresh.load(&Store::new(table), Clock::Wall, None, afresh).await
        };
        let remedy = "check the table's name, your region and your credentials";
        loading.await.map_err(|error| Failure::new(format_args!("table {name}: {error}; {remedy}")))
    })?;
    output::warn_of_misfits(&loaded);
    output::print(&format!("Loaded {size} into {name} as version {}.", loaded.version))?;
    Ok(Exit::Done)
}
