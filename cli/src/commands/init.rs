use std::path::PathBuf;

use clap::Args;
use formats::folder::starter;

use crate::exit::{Exit, Failure};
use crate::{files, output};

#[derive(Args)]
pub struct Arguments {
    /// The folder to write, which must not hold a network already
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(Arguments { out }: Arguments) -> Result<Exit, Failure> {
    files::write_network(&out, &starter())?;
    let (folder, event, settings) = (out.display(), out.join("event.json"), out.join("airline.toml"));
    output::print(&format!(
        "Wrote a starter network to {folder}. It recovers as it is:\n\n  \
         skymarshal recover --network {folder} --event {}\n\n\
         Then put your own files in its place; {} says how.",
        event.display(),
        settings.display()
    ))?;
    Ok(Exit::Done)
}
