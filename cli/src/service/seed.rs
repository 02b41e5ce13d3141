//! The network that `serve` starts on: the store's own, the files that were named, or the sample.

use std::path::Path;

use formats::sample::{DEFAULT_AIRCRAFT, DEFAULT_SEED, generate};
use jiff::Timestamp;
use skymarshal_shared::Store;
use skymarshal_shared::cases::{Clock, Fresh};

use super::folder::{DataFolder, Mark};
use crate::exit::Failure;
use crate::files::{self, size_of};
use crate::output;

/// The files of `--network`.
pub struct Seed<'a> {
    path: &'a Path,
    digest: String,
    pub fresh: Fresh,
}

impl<'a> Seed<'a> {
    pub fn read(path: &'a Path) -> Result<Self, Failure> {
        let (fresh, digest) = files::read_to_load(path)?;
        Ok(Self { path, digest, fresh })
    }

    /// Lays files that have changed under the store's decisions, or with `afresh` in their place.
    pub async fn sow(
        self,
        store: &Store,
        folder: Option<&DataFolder>,
        clock: Clock,
        afresh: bool,
    ) -> Result<Clock, Failure> {
        let (Self { path, digest, fresh }, is_sample) = (self, folder.is_some_and(|folder| folder.has(Mark::Sample)));
        let held = match store.networks.current_version().await? {
            Some(version) => Some(store.networks.get(&version).await?),
            None => None,
        };
        if !afresh && store.networks.has_files(&digest, &fresh.network).await? {
            fresh.keep_files(store).await?;
            return Ok(clock_of(is_sample));
        }
        let stranger =
            held.filter(|_| !afresh).and_then(|held| match (fresh.network.airline_code(), held.airline_code()) {
                (own, held) if own != held => Some(format!("is of {own}, but the store is of {held}")),
                _ => is_sample.then(|| "is not the sample airline, which the store began with".to_owned()),
            });
        if let Some(what) = stranger {
            let data = folder.map_or(Path::new(""), DataFolder::path).display();
            let keep = format!("to go on with the store as it is, give --data {data} and no --network");
            let load = "to load the files, add --replace-network, which keeps the cases but drops approved plans and \
                        messages from the schedule";
            return Err(Failure::input(path.display(), format_args!("{what}; {keep}; {load}")));
        }
        let size = size_of(&fresh.network);
        folder.map(|folder| folder.set(Mark::Sample, false)).transpose()?;
        let loaded = fresh.load(store, clock, None, afresh).await?;
        output::warn_briefly(&loaded.warnings);
        output::note(format_args!("Loaded {size}."));
        output::warn_of_misfits(&loaded);
        store.networks.note_source(&digest, loaded.version).await?;
        Ok(Clock::Wall)
    }
}

/// With no `--network`: the store's own, or else the sample.
pub async fn own_or_sample(store: &Store, folder: Option<&DataFolder>) -> Result<Clock, Failure> {
    if let Some(version) = store.networks.current_version().await? {
        store.networks.get(&version).await?;
        return Ok(clock_of(folder.is_some_and(|folder| folder.has(Mark::Sample))));
    }
    let sample = generate(DEFAULT_AIRCRAFT, DEFAULT_SEED);
    let fresh = Fresh::of(sample.files, Timestamp::now())?;
    output::note(format_args!("Loaded {}.", size_of(&fresh.network)));
    folder.map(|folder| folder.set(Mark::Sample, true)).transpose()?;
    fresh.load(store, Clock::Wall, None, true).await?;
    Ok(sample.event.at.map_or(Clock::Wall, Clock::Sample))
}

fn clock_of(is_sample: bool) -> Clock {
    is_sample.then(|| generate(DEFAULT_AIRCRAFT, DEFAULT_SEED).event.at).flatten().map_or(Clock::Wall, Clock::Sample)
}
