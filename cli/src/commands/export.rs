use std::path::{Path, PathBuf};

use clap::Args;
use formats::export::Export;
use formats::folder::{Files, LARGEST_FILE_BYTES};
use recovery::arbitration::Decision;
use recovery::export::exported;
use text::words::list;

use crate::exit::{Exit, Failure};
use crate::{files, output};

#[derive(Args)]
pub struct Arguments {
    /// A result in JSON, from recover --json or the API
    result: PathBuf,
    /// The option to export [default: the approved one, or else the best]
    #[arg(long, value_name = "ID")]
    option: Option<String>,
    /// What to print: asm, crew or rebookings
    #[arg(long, value_name = "FORM", default_value_t = Export::Asm, conflicts_with = "out")]
    format: Export,
    /// Write all three into this folder instead
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(Arguments { result, option, format, out }: Arguments) -> Result<Exit, Failure> {
    let bytes = files::read(&result, LARGEST_FILE_BYTES)?;
    let decision = Decision::read(&bytes).map_err(super::recover::in_file(&result))?;
    let option = option.or_else(|| approved(&bytes));
    if let Some(folder) = out {
        write_all(&decision, option.as_deref(), &folder)?;
        return Ok(Exit::Done);
    }
    match exported(format, &decision, decision.plan(option.as_deref())?)? {
        text if text.is_empty() => output::note("The plan changes no flight, so there is no message to send."),
        text => output::print(&text)?,
    }
    Ok(Exit::Done)
}

pub(super) fn write_all(decision: &Decision, option: Option<&str>, folder: &Path) -> Result<(), Failure> {
    let plan = decision.plan(option)?;
    let mut written = Files::new();
    for form in Export::ALL {
        written.insert(form.file_name().to_owned(), exported(form, decision, plan)?.into_bytes());
    }
    files::prepare_to_replace(folder)?;
    files::replace(folder, &written)?;
    output::note(format_args!(
        "Wrote option {} to {}: {}.",
        plan.id.escape_debug(),
        folder.display(),
        list(written.keys(), 3)
    ));
    Ok(())
}

/// The API's result names it once the case has ended.
fn approved(result: &[u8]) -> Option<String> {
    let result: serde_json::Value = serde_json::from_slice(result).ok()?;
    result["ending"]["option"].as_str().map(str::to_owned)
}
