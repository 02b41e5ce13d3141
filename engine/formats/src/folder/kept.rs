//! The files of an upload as they may be stored, for a later upload to replace only some of them.

use std::borrow::Cow;
use std::fmt::Display;

use super::codes::assistance_codes;
use super::row::Row;
use super::saved::standard_names;
use super::write::Sheet;
use super::{FILE_NAMES, Files, load};

/// A table with only the columns that are read. Its header keeps the airline's own names, so that it is read as it was.
#[derive(Default)]
pub(super) struct Reduced(Option<Sheet>);

impl Reduced {
    pub fn add(&mut self, row: &Row) {
        let header = &row.table.header;
        let is_booking = row.has("booking_id");
        let read = || header.columns.iter().filter(|(column, _)| !(is_booking && load::PERSONAL.contains(column)));
        let sheet = self.0.get_or_insert_with(|| {
            let names =
                read().map(|(_, place)| format!("\"{}\"", header.cells[*place].replace(['"', '\n', '\r'], " ")));
            Sheet::new("", &names.collect::<Vec<_>>().join(","))
        });
        let cells: Vec<Cow<str>> = read().map(|(column, _)| cell(row, column)).collect();
        sheet.row(&cells.iter().map(|cell| cell as &dyn Display).collect::<Vec<_>>());
    }

    pub fn into_bytes(self, required: &[&str]) -> Vec<u8> {
        self.0.map_or_else(|| required.join(",") + "\n", Sheet::into_text).into_bytes()
    }
}

fn cell<'a>(row: &'a Row, column: &str) -> Cow<'a, str> {
    let text = row.text(column);
    // Special service requests also carry telephone numbers and addresses.
    if column == "ssr" || (column == "assistance" && text.contains(char::is_alphabetic)) {
        assistance_codes(text).collect::<Vec<_>>().join(" ").into()
    } else if text.contains(['\n', '\r']) {
        text.replace(['\n', '\r'], " ").into()
    } else {
        text.into()
    }
}

/// Whether they hold the files that a network needs, however those are named or saved.
pub fn is_whole(files: &Files) -> bool {
    let held: Vec<&str> = files.iter().flat_map(|(name, bytes)| standard_names(name, bytes)).collect();
    FILE_NAMES[..3].iter().all(|file| held.contains(file))
}

/// `kept` is from [`super::read_and_keep`]. A fresh file replaces the same table or document, in any letter case or format.
pub fn laid_over(mut kept: Files, fresh: Files) -> Files {
    let path = |name: &str| name.to_lowercase().replace('\\', "/");
    let tables = fresh.iter().flat_map(|(name, bytes)| standard_names(name, bytes)).map(str::to_owned);
    let replaced: rustc_hash::FxHashSet<String> = tables.chain(fresh.keys().map(|name| path(name))).collect();
    kept.retain(|name, _| !replaced.contains(&path(name)));
    kept.extend(fresh);
    kept
}
