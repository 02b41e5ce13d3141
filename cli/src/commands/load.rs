use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use skymarshal_shared::table::Table;
use skymarshal_shared::{Store, aws};

use crate::exit::{Exit, Failure};
use crate::files::{open_network, size_of};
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
}

pub fn run(Arguments { table: name, network, create_table }: Arguments) -> Result<Exit, Failure> {
    let (network, _) = open_network(network.as_deref())?;
    output::warn_briefly(network.warnings());
    let size = size_of(&network);
    let version = block_on(async {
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
            Store::new(table).networks.load(network).await
        };
        let remedy = "check the table's name, your region and your credentials";
        loading.await.map_err(|error| Failure::new(format_args!("table {name}: {error}; {remedy}")))
    })?;
    output::print(&format!("Loaded {size} into {name} as version {version}."))?;
    Ok(Exit::Done)
}
