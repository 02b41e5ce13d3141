//! A set of cases, one JSON object to a line.

use std::path::Path;

use formats::folder::LARGEST_FILE_BYTES;
use serde::de::DeserializeOwned;
use text::problem::Problems;

use crate::exit::Failure;
use crate::files;

/// The user's file, or else the built-in set. Each case comes with its place, for what else may be wrong with it.
pub fn read<T: DeserializeOwned>(file: Option<&Path>, built_in: &str) -> Result<Vec<(String, T)>, Failure> {
    Ok(match file {
        Some(file) => parse(&text(file)?, &file.display().to_string())?,
        None => parse(built_in, "the built-in set")?,
    })
}

pub fn text(file: &Path) -> Result<String, Failure> {
    String::from_utf8(files::read(file, LARGEST_FILE_BYTES)?)
        .map_err(|_| Failure::input(file.display(), "is not UTF-8; save it as that"))
}

pub fn parse<T: DeserializeOwned>(text: &str, file: &str) -> Result<Vec<(String, T)>, Problems> {
    let case = |(number, line): (usize, &str)| {
        let place = format!("{file}, line {number}");
        match serde_json::from_str(line) {
            Ok(case) => Ok((place, case)),
            Err(error) => {
                let what: String = error.to_string().replace(char::is_control, " ").chars().take(200).collect();
                Err(Problems::one(
                    place,
                    format_args!("{what}; write one case to a line, as skymarshal eval --cases does"),
                ))
            }
        }
    };
    (1..)
        .zip(text.trim_start_matches('\u{feff}').lines())
        .filter(|(_, line)| !line.trim().is_empty())
        .map(case)
        .collect()
}
