use std::path::{Path, PathBuf};

use clap::Args;
use formats::folder::LARGEST_FILE_BYTES;
use formats::import::{self, Imported, Input, Selection};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use jiff::civil::Date;
use recovery::loading::load_network;

use crate::exit::{Exit, Failure};
use crate::files::{self, size_of};
use crate::output;

#[derive(Args)]
pub struct Arguments {
    /// SSIM chapter 7 files or US on-time data, plain, gzipped or zipped; or the folder, or the files, of one ROADEF instance
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The folder to write, which must not hold a network already
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The airline's code, if the files hold more than one
    #[arg(long, value_name = "XX")]
    carrier: Option<String>,
    /// The first date to take, such as 2015-01-02
    #[arg(long, value_name = "DATE", value_parser = date)]
    from: Option<Date>,
    /// The last date to take
    #[arg(long, value_name = "DATE", value_parser = date)]
    to: Option<Date>,
    /// An airports.csv that adds to or corrects the built-in airports
    #[arg(long, value_name = "FILE")]
    airports: Option<PathBuf>,
}

/// The bar's length. Reading fills most of it, and writing the folder the rest.
const STEPS: u64 = 100;
const READING_STEPS: f64 = 70.0;
const CHECKING_STEP: u64 = 85;
/// Less input than this is done before a bar could be read.
const LONG_IMPORT_BYTES: usize = 500_000;

pub(super) fn date(text: &str) -> Result<Date, &'static str> {
    text.parse().map_err(|_| "write a date like 2015-01-02")
}

/// On-time data may well be called flights.csv, so one such name does not make an instance.
fn is_roadef(paths: &[PathBuf]) -> bool {
    let names = || paths.iter().filter_map(|path| files::instance_name(path));
    matches!(paths, [only] if only.is_dir()) || names().any(|name| Some(name) != names().next())
}

/// On standard error, and only if that is a terminal. It is wiped when dropped.
fn progress_bar(inputs: &[Input]) -> ProgressBar {
    if inputs.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() < LONG_IMPORT_BYTES {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("Importing {wide_bar} {percent}%");
    let bar = ProgressBar::new(STEPS).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.with_finish(ProgressFinish::AndClear)
}

fn convert(
    paths: &[PathBuf],
    selection: &Selection,
    airports: Option<&Path>,
) -> Result<(Imported, ProgressBar), Failure> {
    let name = |path: &Path| path.display().to_string();
    if !is_roadef(paths) {
        let airports = airports.map(|path| files::read(path, LARGEST_FILE_BYTES).map(|bytes| (name(path), bytes)));
        let inputs: Vec<Input> = paths.iter().map(|path| name(path)).zip(files::read_all(paths)?).collect();
        let bar = progress_bar(&inputs);
        bar.tick();
        let advance = |share: f64| bar.set_position((share * READING_STEPS) as u64);
        return Ok((import::schedule(&inputs, selection, airports.transpose()?.as_ref(), &advance)?, bar));
    }
    let instance = files::read_instance(paths)?;
    if selection.carrier.is_some() || selection.from.or(selection.to).is_some() || airports.is_some() {
        return Err(Failure::input(
            "import",
            "takes a ROADEF instance whole; leave out --carrier, --from and --to, and --airports",
        ));
    }
    Ok((instance.to_network()?, ProgressBar::hidden()))
}

pub fn run(Arguments { files: paths, out, carrier, from, to, airports }: Arguments) -> Result<Exit, Failure> {
    let (imported, bar) = convert(&paths, &Selection { carrier, from, to }, airports.as_deref())?;
    bar.set_position(CHECKING_STEP);
    let event = "event.json";
    let with_event = imported.files.contains_key(event).then(|| format!(", with its disruptions in {event}"));
    // Nothing is written that would not load. Estimated bookings, which are most of the rows, follow from the legs.
    let from_input = imported.files.iter().filter(|(name, _)| *name != "bookings.csv" || is_roadef(&paths));
    let network = load_network(from_input.map(|(name, bytes)| (name.clone(), bytes.clone())).collect())
        .map_err(|problems| problems.within("as a network folder, "))?;
    files::write_network(&out, &imported.files)?;
    drop(bar);
    imported.notes.iter().for_each(|note| output::note(format_args!("note: {note}")));
    output::warn_briefly(network.warnings());
    output::print(&format!("Wrote {} to {}{}.", size_of(&network), out.display(), with_event.unwrap_or_default()))?;
    Ok(Exit::Done)
}
