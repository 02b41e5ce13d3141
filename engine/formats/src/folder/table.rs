//! Reads one delimited file into rows whose cells report their own faults.

use std::cell::{OnceCell, RefCell};
use std::io::{self, Read};
use std::str::FromStr;

use text::parsing::decode;
use text::problem::{quoted, suggestion};

use super::defaults::Fill;
use super::header::{Header, same};
use super::limits::{LONGEST_LINE_BYTES, Lines};
pub(crate) use super::log::Log;
use super::moments::{DateOrder, Day, Written};
use super::row::Row;
use super::style::Style;

/// The lines of a text, whichever way they end.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
}

pub(crate) struct Layout<'a> {
    pub file: &'a str,
    /// Its name in `airline.toml`, if it is one of a network's tables.
    pub table: &'a str,
    pub required: &'a [&'a str],
    pub optional: &'a [&'a str],
    /// Whether a column that is in neither list deserves a warning.
    pub closed: bool,
}

pub(super) fn reader<R: Read>(text: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text)
}

impl Layout<'_> {
    /// Calls `read` on each row that holds anything, and gives back what it made of them.
    pub(super) fn rows<T>(
        &self,
        style: &Style,
        bytes: &[u8],
        log: &Log,
        mut read: impl FnMut(&Row) -> Option<T>,
    ) -> Vec<T> {
        let mut made = Vec::new();
        if let Err(what) = Lines::default().pass(bytes) {
            log.problem(self.file, what);
            log.count_unread();
            return made;
        }
        let (text, fills) = (decode(bytes), self.fills(style, log));
        let aliases = style.columns.get(self.table).map(Vec::as_slice).unwrap_or_default();
        let (filled, required): (Vec<&str>, Vec<&str>) =
            self.required.iter().partition(|column| fills.iter().any(|(filled, _)| filled == *column));
        let layout = Layout { required: &required, optional: &[&filled, self.optional].concat(), ..*self };
        if let Some(mut table) = Table::open(&layout, style, aliases, &text, log) {
            table.fills = fills.into_iter().filter(|(column, _)| !table.has(column)).collect();
            table.read(&text, |row| made.extend(read(row)));
        }
        made
    }

    fn fills<'b>(&'b self, style: &'b Style, log: &Log) -> Vec<(&'b str, &'b Fill)> {
        let known = || self.required.iter().chain(self.optional).copied();
        let placed = |(name, fill): &'b (String, Fill)| {
            let column = known().find(|column| same(column, name));
            if column.is_none() {
                let (name, hint) = (quoted(name), suggestion(name, known()));
                log.problem("airline.toml, defaults", format_args!("{} has no {name}{hint}; correct it", self.file));
            }
            Some((column?, fill))
        };
        style.defaults.get(self.table).into_iter().flatten().filter_map(placed).collect()
    }
}

/// A table whose header has been found. Its text may come in pieces, each of whole lines.
pub(crate) struct Table<'a> {
    pub(super) file: &'a str,
    pub(super) header: Header<'a>,
    /// The columns that it lacks and `airline.toml` supplies.
    pub(super) fills: Vec<(&'a str, &'a Fill)>,
    pub(super) style: &'a Style,
    pub(super) log: &'a Log,
    /// The questions for `airline.toml` that have been put: once for a table is enough.
    pub(super) asked: RefCell<Vec<&'static str>>,
    orders: OnceCell<Vec<DateOrder>>,
    needs_several_cells: bool,
    rows: usize,
    line: u64,
}

impl<'a> Table<'a> {
    /// `start` is the first piece of the text.
    pub fn open(
        layout: &Layout<'a>,
        style: &'a Style,
        aliases: &[(String, String)],
        start: &str,
        log: &'a Log,
    ) -> Option<Self> {
        let Some(header) = layout.header(start, aliases, log) else {
            log.count_unread();
            return None;
        };
        let ((asked, orders), needs_several_cells) = (Default::default(), layout.required.len() > 2);
        Some(Self {
            file: layout.file,
            header,
            fills: Vec::new(),
            style,
            log,
            asked,
            orders,
            needs_several_cells,
            rows: 0,
            line: 1,
        })
    }

    pub fn has(&self, column: &str) -> bool {
        self.header.columns.iter().any(|(name, _)| *name == column)
            || self.fills.iter().any(|(name, _)| *name == column)
    }

    pub fn read(&mut self, text: &str, mut read: impl FnMut(&Row)) {
        let (delimiter, width) = (self.header.delimiter, self.header.cells.len());
        let (mut records, mut cells) = (Records::new(text, delimiter), csv::StringRecord::new());
        let mut lines = LineNumbers { text: text.as_bytes(), byte: 0, line: self.line };
        loop {
            let line = lines.at(records.0.position().byte() as usize);
            let outcome = records.next(&mut cells);
            self.line = line;
            self.rows += 1;
            let row = Row { table: self, text, line, cells: &cells };
            let swallows_a_row =
                |cell: &str| cell.contains(['\n', '\r']) && cell.matches(delimiter as char).count() >= width - 1;
            let fault = match outcome {
                Ok(false) => return,
                Err(_) => "starts a quoted cell of more than 64 KiB; close the quote",
                _ if self.rows <= self.header.row + 1 || cells.iter().all(|cell| cell.trim().is_empty()) => continue,
                // Exports that are printed in pages, or pasted together, repeat their header.
                _ if cells == self.header.cells => continue,
                _ if self.needs_several_cells
                    && cells.iter().filter(|cell| !cell.trim().is_empty()).nth(1).is_none() =>
                {
                    "has only one cell; remove it if it is a note or a total, or else use the header's delimiter"
                }
                _ if cells.iter().skip(width).any(|cell| !cell.trim().is_empty()) => {
                    "has more cells than the header; put quotes around a cell that holds the delimiter"
                }
                _ if memchr::memchr2(b'\n', b'\r', cells.as_slice().as_bytes()).is_some()
                    && cells.iter().any(swallows_a_row) =>
                {
                    "has a quoted cell that swallows the next row; close the quote"
                }
                _ => {
                    read(&row);
                    continue;
                }
            };
            row.reject(fault);
            self.log.count_unread();
            if outcome.is_err() {
                return;
            }
        }
    }

    /// The orders of day and month that the table's dates show, as 14/12/2026 does.
    pub(super) fn orders(&self, text: &str) -> &[DateOrder] {
        self.orders.get_or_init(|| {
            let (mut records, mut cells) = (Records::new(text, self.header.delimiter), csv::StringRecord::new());
            let mut orders = Vec::new();
            while orders.len() < 2 && records.next(&mut cells).unwrap_or(false) {
                for (_, place) in self.header.columns.iter().filter(|(column, _)| !["remarks", "ssr"].contains(column))
                {
                    let cell = cells.get(*place).map(str::trim).filter(|cell| cell.len() >= 6);
                    let cell = cell.filter(|cell| cell.starts_with(|first: char| first.is_ascii_digit()));
                    match cell.and_then(Written::parse).and_then(|written| written.day) {
                        Some(Day::Showing(order, _)) if !orders.contains(&order) => orders.push(order),
                        _ => {}
                    }
                }
            }
            orders
        })
    }
}

/// Rows of bounded length: a quote that is never closed would make one cell of the whole file.
struct Records<'a>(csv::Reader<Rationed<'a>>);

struct Rationed<'a> {
    text: &'a [u8],
    ration: u64,
}

impl Read for Rationed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.text.read(buffer)?;
        // Empty lines between rows are free.
        let used = buffer[..read].iter().filter(|byte| !b"\r\n".contains(byte)).count();
        self.ration = self.ration.checked_sub(used as u64).ok_or(io::ErrorKind::FileTooLarge)?;
        Ok(read)
    }
}

impl<'a> Records<'a> {
    fn new(text: &'a str, delimiter: u8) -> Self {
        Self(reader(Rationed { text: text.as_bytes(), ration: 0 }, delimiter))
    }

    fn next(&mut self, cells: &mut csv::StringRecord) -> csv::Result<bool> {
        // The reader fetches ahead.
        self.0.get_mut().ration = 2 * LONGEST_LINE_BYTES;
        self.0.read_record(cells)
    }
}

/// Counts lines as an editor does. The CSV reader's own count is off after CRLF, CR and empty lines.
struct LineNumbers<'a> {
    text: &'a [u8],
    byte: usize,
    line: u64,
}

impl LineNumbers<'_> {
    fn at(&mut self, record_start: usize) -> u64 {
        while let Some(&byte) =
            self.text.get(self.byte).filter(|byte| self.byte < record_start || b"\r\n".contains(byte))
        {
            self.byte += 1;
            self.line += u64::from(byte == b'\n' || (byte == b'\r' && self.text.get(self.byte) != Some(&b'\n')));
        }
        self.line
    }
}

pub(crate) fn parsed<T: FromStr<Err = String>>(text: &str) -> Result<T, String> {
    text.parse()
}

/// A name that other rows refer to, in lists and leg ids among other places.
pub(crate) fn identifier(text: &str) -> Result<String, String> {
    if text.len() > 64 || text.contains(char::is_control) {
        Err(format!("{} is not a usable name; keep it to 64 printable characters", quoted(text)))
    } else {
        Ok(text.to_owned())
    }
}
