//! Finds a table's header under any titles, and the place of each column in it.

use text::problem::{nearest, quoted};
use text::words::list;

use super::slips::meant;
use super::table::{Layout, Log, reader};
use super::usual_names::usual_names;

/// How far down a header may stand, under titles and empty rows.
const WITHIN_ROWS: usize = 50;
const WITHIN_BYTES: usize = 256 << 10;
/// No check and no price rests on these optional columns.
const DESCRIPTIVE: [&str; 9] = ["name", "email", "city", "date", "id", "flight", "origin", "destination", "ssr"];

pub(super) struct Header<'a> {
    pub delimiter: u8,
    /// Among the rows that are not empty.
    pub row: usize,
    pub cells: Vec<String>,
    pub columns: Vec<(&'a str, usize)>,
    /// Whether it needed the names that airlines' systems use.
    pub is_export: bool,
}

/// Whether two names are the same but for letter case, spaces and punctuation.
pub(super) fn same(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(one).eq(letters(other))
}

impl<'a> Layout<'a> {
    fn known(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.required.iter().chain(self.optional).copied()
    }

    /// The airline's own names for columns. A pair of `aliases` is a column and its other name.
    fn mapped<'b>(&self, aliases: &'b [(String, String)], log: &Log) -> Vec<(&'a str, &'b str)>
    where
        'a: 'b,
    {
        let column = |name: &str| self.known().find(|column| same(column, name));
        let mut names = Vec::new();
        for (ours, theirs) in aliases {
            match (column(ours), column(theirs)) {
                (Some(column), _) => names.push((column, theirs.as_str())),
                (None, Some(column)) => names.push((column, ours.as_str())),
                (None, None) => {
                    let hint = nearest(ours, self.known()).map(|name| format!(" (did you mean {name}?)"));
                    let (ours, hint) = (quoted(ours), hint.unwrap_or_default());
                    log.problem("airline.toml, columns", format_args!("{} has no {ours}{hint}; correct it", self.file));
                }
            }
        }
        names
    }

    /// The usual names are tried only where the airline's and ours leave a required column out.
    fn likeliest(&self, text: &str, aliases: &[(String, String)], log: &Log) -> Option<Header<'a>> {
        let (mapped, text) = (self.mapped(aliases, log), &text[..text.floor_char_boundary(WITHIN_BYTES)]);
        let found = |header: &Option<Header>| {
            header.iter().flat_map(|it| &it.columns).filter(|(column, _)| self.required.contains(column)).count()
        };
        let mut names = mapped.clone();
        names.extend(self.known().map(|column| (column, column)));
        let plain = self.best_row(text, &names, false);
        // Unmarked UTF-16 is better named as that than half read.
        if found(&plain) == self.required.len() || (plain.is_none() && text.contains('\0')) {
            return plain;
        }
        let mut names = mapped.clone();
        for columns in [self.required, self.optional] {
            names.extend(columns.iter().map(|column| (*column, *column)));
            for column in columns.iter().filter(|column| mapped.iter().all(|(own, _)| own != *column)) {
                names.extend(usual_names(self.table, column).map(|name| (*column, name)));
            }
        }
        let usual = self.best_row(text, &names, true);
        if found(&usual) > found(&plain) { usual } else { plain }
    }

    /// The delimiter and row that name the most required columns. `names` has the best for each column first.
    fn best_row(&self, text: &str, names: &[(&'a str, &str)], is_export: bool) -> Option<Header<'a>> {
        let mut best = ((0, 0), None);
        'search: for delimiter in *b",;\t|" {
            for (row, cells) in reader(text.as_bytes(), delimiter).records().take(WITHIN_ROWS).flatten().enumerate() {
                let columns = places(names, &cells);
                let found =
                    (columns.iter().filter(|(column, _)| self.required.contains(column)).count(), columns.len());
                if (found.0 > 0 || self.required.is_empty()) && found > best.0 {
                    let cells = cells.iter().map(str::to_owned).collect();
                    best = (found, Some(Header { delimiter, row, cells, columns, is_export }));
                }
                // A title may hold the name of a column or two.
                if found.0 == self.required.len() && found.1 > 3 {
                    break 'search;
                }
            }
        }
        best.1
    }

    /// The columns that a text has, to tell what kind of table it is.
    pub fn columns_in(&self, text: &str, aliases: &[(String, String)]) -> Vec<&'a str> {
        let header = self.likeliest(text, aliases, &Log::default());
        header.into_iter().flat_map(|header| header.columns).map(|(column, _)| column).collect()
    }

    pub(super) fn header(&self, text: &str, aliases: &[(String, String)], log: &Log) -> Option<Header<'a>> {
        let Some(header) = self.likeliest(text, aliases, log) else {
            let what = if text.contains('\0') {
                "is not text, or is UTF-16 without its byte order mark; save it as CSV in UTF-8".to_owned()
            } else {
                let columns = self.required.join(", ");
                format!(
                    "has no header; start it with the columns {columns}, or map your own under [columns] in airline.toml"
                )
            };
            log.problem(self.file, what);
            return None;
        };
        self.is_sound(&header, log).then_some(header)
    }

    fn is_sound(&self, header: &Header, log: &Log) -> bool {
        let (file, mut sound) = (self.file, true);
        let absent = || self.known().filter(|column| header.columns.iter().all(|(found, _)| found != column));
        let mut strangers = Vec::new();
        for (place, cell) in header.cells.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty()) {
            match header.columns.iter().find(|(_, taken)| same(&header.cells[*taken], cell)) {
                Some((_, taken)) if *taken == place => {}
                Some(("remarks", _)) => log.warn(format!("{file}: a second column of remarks is ignored")),
                Some((column, _)) => {
                    log.problem(file, format_args!("has the column {column} twice; remove one"));
                    sound = false;
                }
                None if self.closed => {
                    // An export names its flight in every table, and means no `flight_minutes` by it.
                    let slip = meant(cell, absent()).filter(|_| !DESCRIPTIVE.iter().any(|plain| same(plain, cell)));
                    if let Some(column) = slip.filter(|it| self.optional.contains(it) && !DESCRIPTIVE.contains(it)) {
                        let what = format!("has the unknown column {} (did you mean {column}?)", quoted(cell.trim()));
                        let remedy = "rename it, or map it under [columns] in airline.toml";
                        log.problem(file, format_args!("{what}; {remedy}; if it is something else, remove it"));
                        continue;
                    }
                    let meant = nearest(cell, absent()).or_else(|| nearest(cell, self.known()));
                    strangers.push((quoted(cell.trim()), meant));
                }
                None => {}
            }
        }
        for (name, meant) in strangers.iter().filter_map(|(name, meant)| Some((name, (*meant)?))) {
            log.warn(format!("{file}: column {name} is ignored (did you mean {meant}?)"));
        }
        // An export has many columns of no use here. A warning for each would bury those that matter.
        match &strangers.iter().filter(|(_, meant)| meant.is_none()).map(|(name, _)| name).collect::<Vec<_>>()[..] {
            [] => {}
            [name] => log.warn(format!("{file}: column {name} is ignored")),
            names => log.warn(format!("{file}: columns {} are ignored", list(names, 40))),
        }
        for column in absent().filter(|column| self.required.contains(column)) {
            let remedy = match strangers.iter().find(|(_, meant)| *meant == Some(column)) {
                Some((name, _)) => format!("if it is {name}, rename that"),
                None => "add it to the header".to_owned(),
            };
            let mapping = "or map your own name for it under [columns] in airline.toml";
            log.problem(file, format_args!("has no column {column}; {remedy}, {mapping}"));
            sound = false;
        }
        sound
    }
}

fn places<'a>(names: &[(&'a str, &str)], cells: &csv::StringRecord) -> Vec<(&'a str, usize)> {
    let mut columns: Vec<(&str, usize)> = Vec::new();
    for (column, name) in names {
        let place = cells.iter().position(|cell| !cell.is_empty() && same(cell, name));
        let is_free = |place: &usize| columns.iter().all(|(found, taken)| found != column && taken != place);
        if let Some(place) = place.filter(is_free) {
            columns.push((column, place));
        }
    }
    columns
}
