//! The flags that choose models, and the command that checks them.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use jiff::civil::Date;
use jiff::tz::Offset;
use serde_json::json;
use skymarshal_shared::models::{Catalogue, Checked, Models, Provider};
use text::words::list;

use crate::exit::{Exit, Failure};
use crate::machine::block_on;
use crate::{encoders, files, output};

const LARGEST_FILE: u64 = 1 << 20;
const ALLOWED: Duration = Duration::from_secs(30);
/// A model is closed to new accounts for at least this long before its end.
const LEGACY_DAYS: i32 = 183;

#[derive(Args)]
#[group(skip)]
pub struct Choice {
    /// The provider of language models; with none, nothing leaves this machine
    #[arg(long, value_name = "PROVIDER", value_parser = providers(), default_value = "none")]
    models: Provider,
    /// Changes to the models, roles and prices that `skymarshal models --defaults` prints
    #[arg(long, value_name = "FILE", env = "SKYMARSHAL_MODELS_FILE")]
    models_file: Option<PathBuf>,
}

impl Choice {
    /// With the local encoder too, if it has been fetched.
    pub fn with_encoder(&self) -> Result<Models, Failure> {
        Ok(self.open()?.with_encoder(encoders::installed()?))
    }

    pub fn open(&self) -> Result<Models, Failure> {
        let catalogue = match &self.models_file {
            Some(file) => Catalogue::with(
                &String::from_utf8_lossy(&files::read(file, LARGEST_FILE)?),
                &file.display().to_string(),
            )?,
            None if self.models == Provider::None => return Ok(Models::default()),
            None => Catalogue::with("", "the built-in models")?,
        };
        Ok(Models::from_environment(self.models, catalogue))
    }

    /// The same but for what is given.
    pub fn or(&self, models: Option<Provider>, models_file: Option<PathBuf>) -> Self {
        Self { models: models.unwrap_or(self.models), models_file: models_file.or_else(|| self.models_file.clone()) }
    }
}

pub fn providers() -> impl TypedValueParser<Value = Provider> {
    PossibleValuesParser::new(Provider::ALL.map(Provider::word)).try_map(|word| word.parse())
}

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// Print the built-in models file, and call nothing
    #[arg(long, conflicts_with = "json")]
    defaults: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<Exit, Failure> {
    if arguments.defaults {
        return output::print(Catalogue::BUILT_IN).map(|()| Exit::Done);
    }
    let models = arguments.choice.open()?;
    if models.is_none() {
        return Err(Failure::input("models", "has no provider to check; add --models bedrock or --models openai"));
    }
    let checked = block_on(async { models.check(ALLOWED).await.map_err(Failure::new) })?;
    let today = Offset::UTC.to_datetime(jiff::Timestamp::now()).date();
    let warnings: Vec<String> = checked.iter().filter_map(|model| ending(model, today)).collect();
    warnings.iter().for_each(|warning| output::warn(warning));
    if arguments.json {
        output::print_json(&json!({ "provider": models.provider().word(), "models": checked, "warnings": warnings }))?;
    } else {
        output::print(&table(&checked))?;
    }
    Ok(if checked.iter().all(Checked::is_in_order) { Exit::Done } else { Exit::Failed })
}

fn ending(checked: &Checked, today: Date) -> Option<String> {
    let end = checked.end_of_life.filter(|end| (*end - today).get_days() <= LEGACY_DAYS)?;
    let when = if end < today { "reached its end of life" } else { "may be closed to new accounts, and ends" };
    Some(format!("{} {when} on {end}; name its successor in a models file", checked.model))
}

fn table(checked: &[Checked]) -> String {
    let width = checked.iter().map(|it| it.model.len()).max().unwrap_or(0);
    let (mut lines, mut remedies) = (Vec::new(), Vec::new());
    for Checked { model, roles, call, .. } in checked {
        let state =
            call.failure.as_ref().map_or_else(|| format!("ok in {:.1} s", call.seconds), |why| why.fault.to_string());
        let roles = if roles.is_empty() { "fallback".to_owned() } else { list(roles, roles.len()) };
        lines.push(format!("{model:width$}  {state:12}  {roles}"));
        let remedy = call.failure.as_ref().map(|why| format!("\n{why}."));
        if !remedies.contains(&remedy) {
            remedies.push(remedy);
        }
    }
    lines.extend(remedies.into_iter().flatten());
    lines.join("\n")
}
