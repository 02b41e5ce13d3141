//! Where this machine keeps the local encoder.

use std::path::PathBuf;

use encoder::{Encoder, NONE, VARIABLE};
use etcetera::BaseStrategy;
use skymarshal_shared::models::Encoding;

use crate::exit::Failure;

/// `None` if the user has turned the encoder off, or has no data folder.
pub fn folder() -> Option<PathBuf> {
    match named() {
        Some(folder) => Some(folder).filter(|folder| folder.as_os_str() != NONE),
        None => Some(etcetera::choose_base_strategy().ok()?.data_dir().join("skymarshal").join("encoder")),
    }
}

fn named() -> Option<PathBuf> {
    std::env::var_os(VARIABLE).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

/// A folder that the user has named must hold one.
pub fn installed() -> Result<Option<Encoding>, Failure> {
    let folder = folder().filter(|folder| named().is_some() || folder.exists());
    folder
        .map(|folder| Encoder::open(&folder).map(Into::into).map_err(|what| Failure::input("the encoder", what)))
        .transpose()
}
