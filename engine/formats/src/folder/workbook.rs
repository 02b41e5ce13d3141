//! Turns the sheets of an `.xlsx` workbook into CSV, row for row, so that one reader serves both.

use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use model::time::{Clock, DAY};

use super::archive::{Archive, Member};
use super::limits::{LONGEST_LINE_BYTES, MOST_LINES, damaged, too_large};

const LARGEST_BYTES: u64 = 128 << 20;
/// These parts are held in memory, at many times their size.
const LARGEST_PARTS: [(&str, u64); 4] =
    [("sharedstrings.xml", 32 << 20), ("styles.xml", 4 << 20), ("workbook.xml", 4 << 20), (".rels", 4 << 20)];
/// Between one XML tag and the next. A cell holds at most 32,767 characters.
const LONGEST_TEXT_BYTES: usize = 1 << 20;
const KIND: &str = "workbook";

pub(crate) fn is_workbook(members: &[Member]) -> bool {
    members.iter().any(|member| member.path.eq_ignore_ascii_case("[Content_Types].xml"))
}

/// How a workbook starts if it is in the format of Excel 97, or locked.
pub(crate) fn refuse_old_format(bytes: &[u8]) -> Result<(), String> {
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err("is an .xls workbook, or has a password; save it as .xlsx or CSV, without one".to_owned());
    }
    Ok(())
}

pub(crate) struct Workbook<'a> {
    book: Xlsx<Cursor<&'a [u8]>>,
    /// For all its sheets as CSV. One shared text can fill any number of cells.
    room: u64,
}

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, String> {
        refuse_old_format(bytes)?;
        let (mut archive, members) = Archive::open(bytes, LARGEST_BYTES)?;
        if !is_workbook(&members) {
            return Err("is not an .xlsx workbook; save it as one, or as CSV".to_owned());
        }
        for member in &members {
            let path = member.path.to_lowercase();
            if let Some((part, most)) =
                LARGEST_PARTS.iter().find(|(part, most)| path.ends_with(part) && member.size > *most)
            {
                return Err(format!("has more than {} MiB in its part {part}; save it as CSV", most >> 20));
            }
            let mut text = 0;
            archive.scan(member, |block| {
                text = memchr::memrchr(b'<', block).map_or(text + block.len(), |tag| block.len() - tag);
                let fits = text <= LONGEST_TEXT_BYTES || !path.ends_with(".xml");
                fits.then_some(()).ok_or_else(|| "has a text of more than 1 MiB; shorten it".to_owned())
            })?;
        }
        Ok(Self { book: Xlsx::new(Cursor::new(bytes)).map_err(|error| damaged(KIND, error))?, room: LARGEST_BYTES })
    }

    /// The sheets of cells that are not hidden.
    pub fn sheets(&self) -> Vec<String> {
        let shown = self.book.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
        shown.filter(|sheet| sheet.typ == SheetType::WorkSheet).map(|sheet| sheet.name.clone()).collect()
    }

    /// Line numbers are the sheet's row numbers.
    pub fn csv(&mut self, sheet: &str) -> Result<Vec<u8>, String> {
        let mut cells = self.book.worksheet_cells_reader(sheet).map_err(|error| damaged(KIND, error))?;
        let (mut csv, mut line_start, mut last) = (Vec::new(), 0, None);
        while let Some(cell) = cells.next_cell().map_err(|error| damaged(KIND, error))? {
            let (text, (row, column)) = (text_of(cell.get_value()), cell.get_position());
            if text.is_empty() {
                continue;
            }
            if last.is_some_and(|last| last >= (row, column)) || u64::from(row) >= MOST_LINES {
                return Err(damaged(KIND, "its cells are out of order"));
            }
            let (last_row, mut last_column) = last.replace((row, column)).unwrap_or_default();
            if row > last_row {
                csv.resize(csv.len() + (row - last_row) as usize, b'\n');
                (line_start, last_column) = (csv.len(), 0);
            }
            let gap = (column - last_column) as usize;
            if (csv.len() - line_start + gap + text.len()) as u64 > LONGEST_LINE_BYTES {
                return Err(format!("row {} holds more than 64 KiB; shorten it", row + 1));
            }
            if (csv.len() + gap + 2 * text.len() + 2) as u64 > self.room {
                return Err(too_large(LARGEST_BYTES));
            }
            csv.resize(csv.len() + gap, b',');
            csv.extend(format!("\"{}\"", text.replace('"', "\"\"").replace(['\n', '\r'], " ")).bytes());
        }
        self.room -= csv.len() as u64;
        Ok(csv)
    }
}

fn text_of(cell: &DataRef) -> String {
    match cell {
        DataRef::Empty => String::new(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) if number.fract() == 0.0 => number.to_string(),
        // Never three decimals, which could be taken for thousands.
        DataRef::Float(number) => match number.to_string() {
            text if text.rfind('.').is_some_and(|point| text.len() - point <= 3) => text,
            _ => format!("{number:.6}"),
        },
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::DateTime(moment) => moment_text(moment),
        DataRef::Error(error) => error.to_string(),
    }
}

/// A cell counts days in floating point, so 10:45 may be held as 10:44:59.9997.
fn moment_text(moment: &ExcelDateTime) -> String {
    const YEAR_2200: f64 = 109_575.0;
    let days = moment.as_f64();
    if !(0.0..YEAR_2200).contains(&days) {
        return days.to_string();
    }
    let minutes = ((days * 86_400.0).round() / 60.0) as i32;
    if moment.is_duration() || days < 366.0 {
        return Clock(minutes).to_string();
    }
    let (year, month, day, hour, ..) = moment.to_ymd_hms_milli();
    // Rounding has reached the midnight that ends the day.
    let clock = Clock(if hour == 23 && minutes % DAY == 0 { DAY } else { minutes % DAY });
    format!("{year:04}-{month:02}-{day:02} {clock}")
}
