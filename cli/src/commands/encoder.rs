//! The one command that downloads a model.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use clap::{Args, Subcommand};
use desk::Likeness;
use encoder::{Encoder, FILES};
use model::network::document::Audience;
use reqwest::{Client, Url};
use retrieval::Library;
use sha2::{Digest, Sha256};

use crate::exit::{Exit, Failure};
use crate::files::open_network;
use crate::machine::{block_on, wall_clock};
use crate::{encoders, output, progress};

const USUAL_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// Of the usual model's weights, which the desk's thresholds were measured with.
const USUAL_SHA256: &str = "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db";
const LARGEST_FILE_BYTES: u64 = 2 << 30;
const LONGEST_SILENCE: Duration = Duration::from_secs(300);

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    act: Act,
}

#[derive(Subcommand)]
enum Act {
    /// Install a sentence-transformers BERT model, from a model hub or a folder
    Fetch(Fetch),
}

#[derive(Args)]
struct Fetch {
    /// Its name on the hub
    #[arg(default_value = USUAL_MODEL, conflicts_with = "from")]
    model: String,
    /// A folder with config.json, tokenizer.json and model.safetensors, in place of the hub
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// The hub
    #[arg(long, value_name = "URL", env = "HF_ENDPOINT", default_value = "https://huggingface.co")]
    hub: Url,
    /// Where to put it [default: SKYMARSHAL_ENCODER, or else your data folder]
    #[arg(long, value_name = "DIR")]
    to: Option<PathBuf>,
    /// A network folder whose documents are encoded now, and not by each search [default: the sample airline]
    #[arg(long, value_name = "DIR")]
    network: Option<PathBuf>,
}

fn unwritable(path: &Path) -> impl Fn(std::io::Error) -> Failure {
    move |error| Failure::input(path.display(), format_args!("{error}; give a folder of yours with --to"))
}

/// The model is tried in a folder of its own, so that a failure leaves the installed one as it was.
pub fn run(Arguments { act: Act::Fetch(fetch) }: Arguments) -> Result<Exit, Failure> {
    let folder = fetch.to.clone().or_else(encoders::folder);
    let folder = folder.ok_or_else(|| Failure::input("--to", "is needed; name a folder for the encoder"))?;
    let texts = known_texts(fetch.network.as_deref())?;
    let beside = folder.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(beside).map_err(unwritable(&folder))?;
    let trial = tempfile::tempdir_in(beside).map_err(unwritable(&folder))?;
    for name in FILES {
        let file = trial.path().join(name);
        match fetch.from.as_ref().map(|from| from.join(name)) {
            Some(source) => fs::copy(&source, &file).map(drop).map_err(|error| {
                Failure::input(source.display(), format_args!("{error}; give a folder that has {}", FILES.join(", ")))
            })?,
            None => {
                let got = AtomicU64::new(0);
                let line = || format!("{name}: {} MB", got.load(Ordering::Relaxed) >> 20);
                progress::showing(line, || block_on(fetch.download(name, &file, &got)))?;
            }
        }
    }
    let source = fetch.from.as_ref().map_or(fetch.model.clone(), |from| from.display().to_string());
    Encoder::open(trial.path()).and_then(|encoder| encoder.remember(&texts)).map_err(|what| {
        let what = what.replace(&trial.path().display().to_string(), "");
        let fault = what.trim_start_matches(['/', '\\', ':', ' ']).split(';').next().unwrap_or_default();
        Failure::input(&source, format_args!("cannot be used ({fault}); choose a sentence-transformers BERT model"))
    })?;
    fs::create_dir_all(&folder).map_err(unwritable(&folder))?;
    for entry in fs::read_dir(trial.path()).map_err(unwritable(&folder))? {
        entry
            .and_then(|entry| fs::rename(entry.path(), folder.join(entry.file_name())))
            .map_err(unwritable(&folder))?;
    }
    let next = match Some(&folder) == encoders::folder().as_ref() {
        true => "desk, ask, search and serve use it from their next start.".to_owned(),
        false => format!("Set {} to that folder to use it.", encoder::VARIABLE),
    };
    output::print(&format!("Installed {source} in {}.\n{next}", folder.display())).map(|()| Exit::Done)
}

/// The desk's examples, the law and the documents.
fn known_texts(network: Option<&Path>) -> Result<Vec<String>, Failure> {
    let (network, sample_event) = open_network(network)?;
    let now = sample_event.and_then(|event| event.at).unwrap_or_else(wall_clock);
    Ok([Likeness::texts(), Library::new(&network, Audience::Staff, now)?.texts()].concat())
}

impl Fetch {
    async fn download(&self, name: &str, to: &Path, got: &AtomicU64) -> Result<(), Failure> {
        let mut url = self.hub.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(self.model.split('/')).extend(["resolve", "main", name]);
        }
        let failed = |error: reqwest::Error| {
            let why = error.status().map_or("it could not be reached, or broke off".to_owned(), |it| it.to_string());
            Failure::new(format_args!("{url}: {why}; check the model's name and --hub, or use --from"))
        };
        let client = Client::builder().read_timeout(LONGEST_SILENCE).connect_timeout(LONGEST_SILENCE / 10).build();
        let request = client.map_err(failed)?.get(url.clone());
        let mut response = request.send().await.and_then(|response| response.error_for_status()).map_err(failed)?;
        let (mut file, mut digest) = (File::create(to).map_err(unwritable(to))?, Sha256::new());
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            if got.fetch_add(chunk.len() as u64, Ordering::Relaxed) > LARGEST_FILE_BYTES {
                return Err(Failure::input(&self.model, "is larger than 2 GB; choose a smaller model"));
            }
            digest.update(&chunk);
            file.write_all(&chunk).map_err(unwritable(to))?;
        }
        let digest = String::from_iter(digest.finalize().iter().map(|byte| format!("{byte:02x}")));
        match self.model == USUAL_MODEL && name.ends_with(".safetensors") && digest != USUAL_SHA256 {
            true => {
                Err(Failure::new(format_args!("{url} is not the file that it should be; try again, or use --from")))
            }
            false => Ok(()),
        }
    }
}
