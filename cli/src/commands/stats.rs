use clap::Args;
use reqwest::Method;
use skymarshal_shared::controls::MOST_DAYS;

use crate::exit::{Exit, Failure};
use crate::machine::block_on;
use crate::remote::{Service, typed};
use crate::{output, screen};

#[derive(Args)]
pub struct Arguments {
    /// How many UTC days to cover, today among them
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u8).range(1..=i64::from(MOST_DAYS)))]
    days: u8,
    /// Whose budgets to show, for an admin [default: your own]
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    #[command(flatten)]
    service: Service,
    /// Print the service's answer as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { days, user, service, json }: Arguments) -> Result<Exit, Failure> {
    let remote = service.open()?;
    let request = remote.request(Method::GET, &["stats"]).query(&[("days", Some(days.to_string())), ("user", user)]);
    let stats = block_on(remote.send(request))?;
    if json { output::print_json(&stats) } else { output::print(&screen::stats(&typed(&stats)?)) }.map(|()| Exit::Done)
}
