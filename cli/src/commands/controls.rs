//! The controls of a running service or a deployed stack.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use model::event::LARGEST_EVENT_BYTES;
use reqwest::Method;
use serde_json::json;
use skymarshal_shared::controls::CacheFigures;
use tiers::Controls;

use super::recover::in_file;
use crate::exit::{Exit, Failure};
use crate::machine::block_on;
use crate::remote::{Service, typed};
use crate::{files, output, screen};

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    act: Act,
    #[command(flatten)]
    service: Service,
}

#[derive(Subcommand)]
enum Act {
    /// Print the built-in controls as TOML; needs no service
    Defaults,
    /// Print the controls in force as TOML
    Show,
    /// Replace the controls; whatever the file leaves out takes its default
    Set { file: PathBuf },
    /// Make the experiment's winner the routing policy
    Promote,
    /// Forget the cached answers to questions that hold a pattern, where * stands for anything
    ClearCache {
        pattern: String,
        /// Only this tier's
        #[arg(long, value_parser = clap::value_parser!(u8).range(1..=3))]
        tier: Option<u8>,
    },
}

pub fn run(Arguments { act, service }: Arguments) -> Result<Exit, Failure> {
    let (method, path, body): (_, &[&str], _) = match &act {
        Act::Defaults => return output::print(&Controls::default().to_toml()).map(|()| Exit::Done),
        Act::Show => (Method::GET, &["controls"], None),
        Act::Set { file } => {
            let controls =
                Controls::from_toml(&files::read(file, LARGEST_EVENT_BYTES as u64)?).map_err(in_file(file))?;
            (Method::PUT, &["controls"], Some(json!(controls)))
        }
        Act::Promote => (Method::POST, &["controls", "promote"], None),
        Act::ClearCache { pattern, tier } => {
            (Method::POST, &["cache", "clear"], Some(json!({ "pattern": pattern, "tier": tier })))
        }
    };
    let remote = service.open()?;
    let request = body.iter().fold(remote.request(method, path), |request, body| request.json(body));
    let answer = block_on(remote.send(request))?;
    output::print(&match act {
        Act::ClearCache { .. } => screen::cache(&typed::<Vec<CacheFigures>>(&answer)?),
        _ => typed::<Controls>(&answer)?.to_toml(),
    })?;
    Ok(Exit::Done)
}
