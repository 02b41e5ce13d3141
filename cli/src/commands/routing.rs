//! The flags that say how much a request may take.

use clap::Args;
use model::demands::{Demands, Preference};

use crate::exit::Failure;

#[derive(Args)]
#[group(skip)]
pub struct Flags {
    /// How much effort to spend, 1 to 3 [default: by complexity and risk]
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=3))]
    tier: Option<u8>,
    /// What matters most: speed, cost, accuracy or balance [default: balance]
    #[arg(long, value_name = "AIM")]
    prefer: Option<Preference>,
    /// Choose a tier that is estimated to take no longer
    #[arg(long, value_name = "SECONDS", value_parser = super::seconds)]
    max_seconds: Option<f64>,
    /// Choose a tier whose model calls are estimated to cost no more, in US dollars
    #[arg(long, value_name = "AMOUNT", value_parser = up_to(1e6))]
    max_dollars: Option<f64>,
    /// Choose a tier that is estimated to be right at least this often, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = up_to(1.0))]
    min_accuracy: Option<f64>,
}

fn up_to(most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        text.parse()
            .ok()
            .filter(|it| (0.0..=most).contains(it))
            .ok_or_else(|| format!("give a number from 0 to {most}"))
    }
}

impl Flags {
    pub fn demands(&self) -> Result<Demands, Failure> {
        let Self { tier, prefer, max_seconds, max_dollars, min_accuracy } = *self;
        let demands = Demands { prefer, tier, max_seconds, max_dollars, min_accuracy };
        Ok(demands.check().map(|()| demands)?)
    }
}
