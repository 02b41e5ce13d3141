use std::path::PathBuf;

use clap::Args;
use formats::import::Input;
use jiff::civil::Date;
use recovery::forecast::benchmark;
use text::words::count;

use super::import::date;
use crate::exit::{Exit, Failure};
use crate::{files, output};

#[derive(Args)]
pub struct Arguments {
    /// US on-time data with actual times: plain, gzipped or zipped
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The day to learn turn times from
    #[arg(long, value_name = "DATE", value_parser = date)]
    learn: Date,
    /// The day to predict
    #[arg(long, value_name = "DATE", value_parser = date)]
    test: Date,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { files: paths, learn, test, json }: Arguments) -> Result<Exit, Failure> {
    let inputs: Vec<Input> =
        paths.iter().map(|path| path.display().to_string()).zip(files::read_all(&paths)?).collect();
    let scores = benchmark(&inputs, learn, test)?;
    if scores.unreadable_rows > 0 {
        output::warn(&format!(
            "passed over {} whose airports or times cannot be read",
            count(scores.unreadable_rows, "row")
        ));
    }
    if json {
        return output::print_json(&scores).map(|()| Exit::Done);
    }
    let rows = [
        ("Carry the delay forward", scores.carried_forward),
        ("A fixed 40-minute turn", scores.fixed_turn),
        ("Median turns by carrier and airport", scores.median_turns),
        ("SkyMarshal's forecast", scores.forecast),
    ];
    let table = rows.map(|(name, error)| format!("  {name:<37}{error:>6.2}\n")).concat();
    let pairs = count(scores.pairs, "pair");
    output::print(&format!(
        "{pairs} of legs on {test}, learning from {learn}. Mean absolute error in minutes:\n{table}"
    ))?;
    Ok(Exit::Done)
}
