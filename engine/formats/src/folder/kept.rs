//! The files of an upload as they may be stored, for a later upload to replace only some of them.

use std::borrow::Cow;
use std::fmt::Display;

use super::codes::assistance_codes;
use super::documents::is_document;
use super::row::Row;
use super::saved::{Saved, standard_names};
use super::style::Style;
use super::table::{Layout, Log};
use super::write::Sheet;
use super::{FILE_NAMES, Files, documents, load, rosters, settings};

/// Files that load, under their standard names, with workbooks as CSV and nothing that names a passenger.
pub fn kept_files(files: Files) -> Files {
    let log = Log::default();
    let (mut papers, files): (Files, Files) = files.into_iter().partition(|(name, _)| documents::is_within(name));
    papers.retain(|name, _| is_document(name));
    let saved = Saved::gather(files, &log);
    let style = settings::read(saved.text("airline.toml").as_deref(), &log).map(|(_, style)| style).unwrap_or_default();
    let mut kept = saved.files;
    for (file, (required, optional)) in [("bookings.csv", load::BOOKING_COLUMNS), ("crew.csv", rosters::CREW_COLUMNS)] {
        if let Some(bytes) = kept.get_mut(file) {
            *bytes = reduced(file, required, optional, &style, bytes);
        }
    }
    kept.extend(papers);
    kept
}

/// The header keeps the airline's own names, so that it is read as it was.
fn reduced(file: &'static str, required: &[&str], optional: &[&str], style: &Style, bytes: &[u8]) -> Vec<u8> {
    let layout = Layout { file, table: super::stem(file), required, optional, closed: false };
    let mut sheet = None;
    layout.rows::<()>(style, bytes, &Log::default(), |row| {
        let header = &row.table.header;
        let read = || header.columns.iter().filter(|(column, _)| !load::PERSONAL.contains(column));
        let sheet = sheet.get_or_insert_with(|| {
            let names =
                read().map(|(_, place)| format!("\"{}\"", header.cells[*place].replace(['"', '\n', '\r'], " ")));
            Sheet::new(file, &names.collect::<Vec<_>>().join(","))
        });
        let cells: Vec<Cow<str>> = read().map(|(column, _)| cell(row, column)).collect();
        sheet.row(&cells.iter().map(|cell| cell as &dyn Display).collect::<Vec<_>>());
        None
    });
    sheet.unwrap_or_else(|| Sheet::new(file, &required.join(","))).into_text().into_bytes()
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

/// `kept` is from [`kept_files`]. A fresh file replaces the same table or document, in any letter case or format.
pub fn laid_over(mut kept: Files, fresh: Files) -> Files {
    let path = |name: &str| name.to_lowercase().replace('\\', "/");
    let tables = fresh.iter().flat_map(|(name, bytes)| standard_names(name, bytes)).map(str::to_owned);
    let replaced: rustc_hash::FxHashSet<String> = tables.chain(fresh.keys().map(|name| path(name))).collect();
    kept.retain(|name, _| !replaced.contains(&path(name)));
    kept.extend(fresh);
    kept
}
