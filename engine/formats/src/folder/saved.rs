//! Finds a network's files among those that were saved, whatever their letter case and form.

use std::collections::BTreeMap;

use text::parsing::decode;
use text::problem::{nearest, quoted};

use super::archive::is_zip;
use super::limits::{LARGEST_INPUT_BYTES, LARGEST_TOML_BYTES};
use super::slips::meant;
use super::table::Log;
use super::workbook::{Workbook, refuse_old_format};
use super::{FILE_NAMES, Files};
use crate::export::Export;

/// A workbook with a sheet for each table.
const WHOLE_WORKBOOK: &str = "network.xlsx";
const TABLE_ENDINGS: [&str; 4] = ["csv", "xlsx", "tsv", "txt"];
/// A file with one of these was surely meant to be read.
const DATA_ENDINGS: [&str; 7] = ["csv", "toml", "xlsx", "tsv", "xls", "ods", "numbers"];
/// A file with one of these is about a table at most, whatever its name.
const OTHER_ENDINGS: [&str; 14] =
    ["md", "pdf", "doc", "docx", "html", "png", "jpg", "svg", "py", "sh", "sql", "log", "ssim", "asm"];

pub(super) fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

/// The name in [`FILE_NAMES`] that a saved file stands for.
fn standard_name(saved: &str) -> Option<&'static str> {
    let lower = saved.to_lowercase();
    let table = lower.split_once('.').filter(|(_, ending)| TABLE_ENDINGS.contains(ending));
    let exact = FILE_NAMES.into_iter().find(|name| *name == lower);
    exact.or_else(|| table.and_then(|(table, _)| table_name(table)))
}

fn table_name(table: &str) -> Option<&'static str> {
    FILE_NAMES.into_iter().find(|name| name.strip_suffix(".csv").is_some_and(|name| name.eq_ignore_ascii_case(table)))
}

fn sheet_table(sheet: &str) -> &str {
    sheet.trim().trim_end_matches(".csv")
}

/// The names in [`FILE_NAMES`] that a saved file holds.
pub(super) fn standard_names(name: &str, bytes: &[u8]) -> Vec<&'static str> {
    if !name.eq_ignore_ascii_case(WHOLE_WORKBOOK) {
        return standard_name(name).into_iter().collect();
    }
    let sheets = Workbook::open(bytes).map(|workbook| workbook.sheets()).unwrap_or_default();
    sheets.iter().filter_map(|sheet| table_name(sheet_table(sheet))).collect()
}

/// Whether a network needs the contents of a file with this name. Give any other as empty, for its name to be checked.
pub fn is_network_file(name: &str) -> bool {
    standard_name(name).is_some() || name.eq_ignore_ascii_case(WHOLE_WORKBOOK)
}

#[derive(Default)]
pub(super) struct Saved {
    /// Text, by standard name.
    pub files: Files,
    /// What messages call each file, by standard name. One that is here alone could not be read.
    pub names: BTreeMap<&'static str, String>,
    /// The files and sheets that were meant as one that is absent, by its standard name.
    pub misspelt: BTreeMap<&'static str, String>,
    other_sheets: Vec<String>,
}

impl Saved {
    pub fn gather(given: Files, log: &Log) -> Self {
        let (mut saved, mut others) = (Self::default(), Vec::new());
        for (name, bytes) in given {
            if name.eq_ignore_ascii_case(WHOLE_WORKBOOK) {
                saved.add_sheets(&name, &bytes, log);
            } else if let Some(standard) = standard_name(&name) {
                saved.add(standard, name, log, || text_of(standard, bytes));
            } else {
                others.push(name);
            }
        }
        others.iter().for_each(|name| saved.pass_over(name, log));
        std::mem::take(&mut saved.other_sheets).iter().for_each(|sheet| saved.pass_over_sheet(sheet, log));
        saved
    }

    /// With its line ends made alike, and plain spaces for the no-break ones of text that was pasted.
    pub fn text(&self, file: &str) -> Option<String> {
        self.files.get(file).map(|bytes| decode(bytes).replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " "))
    }

    fn add(&mut self, standard: &'static str, name: String, log: &Log, text: impl FnOnce() -> Result<Vec<u8>, String>) {
        if let Some(other) = self.names.get(standard) {
            return log.problem(name, format_args!("is there twice, also as {other}; keep one"));
        }
        let held: usize = self.files.values().map(Vec::len).sum();
        match text() {
            Ok(text) if (held + text.len()) as u64 > LARGEST_INPUT_BYTES => {
                log.problem(&name, format_args!("takes the network past {} MiB; trim it", LARGEST_INPUT_BYTES >> 20));
            }
            Ok(text) => drop(self.files.insert(standard.to_owned(), text)),
            Err(what) => log.problem(&name, what),
        }
        self.names.insert(standard, name);
    }

    fn add_sheets(&mut self, name: &str, bytes: &[u8], log: &Log) {
        let mut workbook = match Workbook::open(bytes) {
            Ok(workbook) => workbook,
            Err(what) => return log.problem(name, what),
        };
        for sheet in workbook.sheets() {
            let table = sheet_table(&sheet);
            if let Some(standard) = table_name(table) {
                self.add(standard, format!("{name}, sheet {table}"), log, || workbook.csv(&sheet));
            } else {
                self.other_sheets.push(sheet);
            }
        }
    }

    /// Says whether `name` was meant as a file that is absent. If so, messages will call it `shown`.
    fn note_slip(&mut self, name: &str, shown: String) -> bool {
        let absent = || FILE_NAMES.into_iter().filter(|file| !self.names.contains_key(file));
        let table = meant(name, absent().map(stem));
        let standard = absent().find(|file| Some(stem(file)) == table);
        self.misspelt.extend(standard.map(|standard| (standard, shown)));
        standard.is_some()
    }

    fn pass_over_sheet(&mut self, sheet: &str, log: &Log) {
        if !self.note_slip(sheet, format!("the sheet {}", quoted(sheet))) {
            let hint = nearest(sheet, FILE_NAMES.map(stem)).map(|table| format!(" (did you mean {table}?)"));
            log.warn(format!("{WHOLE_WORKBOOK}: sheet {} is ignored{}", quoted(sheet), hint.unwrap_or_default()));
        }
    }

    fn pass_over(&mut self, name: &str, log: &Log) {
        let lower = name.to_lowercase();
        let ending = lower.rsplit_once('.').map_or("", |(_, ending)| ending);
        // A spreadsheet keeps a lock file beside each one that is open.
        if name.starts_with(['.', '~']) {
            return;
        }
        let is_exported = [Export::Crew, Export::Rebookings].iter().any(|export| export.file_name() == lower);
        let title = lower.rsplit_once('.').map_or(lower.as_str(), |(title, _)| title);
        let is_data = !is_exported && !OTHER_ENDINGS.contains(&ending);
        if is_data && [stem(&lower), title].into_iter().any(|part| self.note_slip(part, quoted(name))) {
            return;
        }
        let resembled = nearest(stem(&lower), FILE_NAMES.map(stem));
        let standard = FILE_NAMES.into_iter().find(|name| Some(stem(name)) == resembled);
        if standard.is_none() && !DATA_ENDINGS.contains(&ending) {
            return;
        }
        let hint = match standard {
            Some(standard) => format!(" (did you mean {standard}?)"),
            None if ending == "xlsx" => format!(" (name it {WHOLE_WORKBOOK} if it has a sheet for each table)"),
            None => String::new(),
        };
        log.warn(format!("file {} is ignored{hint}", quoted(name)));
    }
}

fn text_of(standard: &str, bytes: Vec<u8>) -> Result<Vec<u8>, String> {
    if standard.ends_with(".toml") && bytes.len() > LARGEST_TOML_BYTES {
        return Err("is larger than 256 KiB; trim it".to_owned());
    }
    refuse_old_format(&bytes)?;
    if standard.ends_with(".csv") && is_zip(&bytes) { only_table(&bytes, stem(standard)) } else { Ok(bytes) }
}

/// The sheet called `table`, or else the only one that holds anything.
pub(crate) fn only_table(bytes: &[u8], table: &str) -> Result<Vec<u8>, String> {
    let mut workbook = Workbook::open(bytes)?;
    let sheets = workbook.sheets();
    if let Some(sheet) = sheets.iter().find(|sheet| sheet.trim().eq_ignore_ascii_case(table)) {
        return workbook.csv(sheet);
    }
    let mut found: Option<(&String, Vec<u8>)> = None;
    for sheet in &sheets {
        match (workbook.csv(sheet)?, &found) {
            (csv, _) if csv.is_empty() => {}
            (csv, None) => found = Some((sheet, csv)),
            (_, Some((first, _))) => {
                let (first, second) = (quoted(first), quoted(sheet));
                return Err(format!("has cells in the sheets {first} and {second}; name the one to read {table}"));
            }
        }
    }
    Ok(found.map(|(_, csv)| csv).unwrap_or_default())
}
