//! The network that `serve` starts on: the store's own, the files that were named, or the sample.

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use model::network::Network;
use skymarshal_shared::Store;
use skymarshal_shared::cases::Clock;
use skymarshal_shared::store::Continuity;

use super::folder::{DataFolder, Mark};
use crate::exit::Failure;
use crate::files::{self, open_network, saved_at, size_of};
use crate::output;

/// The files of `--network`.
pub struct Seed<'a> {
    path: &'a Path,
    digest: String,
    pub network: Arc<Network>,
}

impl<'a> Seed<'a> {
    pub fn read(path: &'a Path) -> Result<Self, Failure> {
        let (network, digest) = files::read_network_with_digest(path)?;
        Ok(Self { path, digest, network: Arc::new(network) })
    }

    /// Loads the files if that loses nothing, or if `replace` says to.
    pub async fn sow(self, store: &Store, folder: Option<&DataFolder>, replace: bool) -> Result<Clock, Failure> {
        let Self { path, digest, network } = self;
        let held = match store.networks.current_version().await? {
            Some(version) => Some(store.networks.get(&version).await?),
            None => None,
        };
        let refusal = |what: &str| {
            let data = folder.map_or(Path::new(""), DataFolder::path).display();
            let keep = format!("to go on with the store as it is, give --data {data} and no --network");
            let load = "to load the files, add --replace-network, which keeps the cases but drops approved plans and \
                messages from the schedule";
            Err(Failure::input(path.display(), format_args!("{what}; {keep}; {load}")))
        };
        let loads = match (&held, store.networks.continuity(&digest, network.clone()).await?) {
            _ if replace => true,
            (_, Continuity::Same) => false,
            (Some(held), _) if held.airline_code() != network.airline_code() => {
                return refusal(&format!(
                    "is of {}, but the store is of {}",
                    network.airline_code(),
                    held.airline_code()
                ));
            }
            (Some(_), _) if folder.is_some_and(|folder| folder.has(Mark::Sample)) => {
                return refusal("is not the sample airline, which the store began with");
            }
            (_, Continuity::Fresh) => true,
            (_, Continuity::Diverged) => {
                return refusal("has changed since it was loaded, and the store has decisions or news that it lacks");
            }
            (_, Continuity::Unknown) => {
                output::warn(
                    "the store does not say which files it began with, and these differ from its network, so they are \
                     not loaded; --replace-network loads them",
                );
                false
            }
        };
        if loads {
            output::warn_briefly(network.warnings());
            let instead = if held.is_some() { ", in place of the store's network" } else { "" };
            output::note(format_args!("Loaded {}{instead}.", size_of(&network)));
            folder.map(|folder| folder.set(Mark::Sample, false)).transpose()?;
            store.networks.load_files(&digest, network, saved_at(Some(path))).await?;
        }
        clock_of(folder.is_some_and(|folder| folder.has(Mark::Sample)))
    }
}

/// With no `--network`: the store's own, or else the sample.
pub async fn own_or_sample(store: &Store, folder: Option<&DataFolder>) -> Result<Clock, Failure> {
    if let Some(version) = store.networks.current_version().await? {
        store.networks.get(&version).await?;
        return clock_of(folder.is_some_and(|folder| folder.has(Mark::Sample)));
    }
    let (sample, event) = open_network(None)?;
    output::note(format_args!("Loaded {}.", size_of(&sample)));
    folder.map(|folder| folder.set(Mark::Sample, true)).transpose()?;
    store.networks.load_of(sample, Timestamp::now()).await?;
    Ok(event.and_then(|event| event.at).map_or(Clock::Wall, Clock::Sample))
}

fn clock_of(is_sample: bool) -> Result<Clock, Failure> {
    let event = if is_sample { open_network(None)?.1 } else { None };
    Ok(event.and_then(|event| event.at).map_or(Clock::Wall, Clock::Sample))
}
