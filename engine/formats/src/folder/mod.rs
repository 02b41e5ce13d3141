//! Reads a network folder. Every fault is reported in one pass, each with its place and remedy.

mod airports;
pub(crate) mod archive;
mod codes;
mod defaults;
mod documents;
mod fleet;
mod front_matter;
mod header;
mod history;
mod kept;
mod leg_names;
pub mod limits;
mod load;
mod log;
pub(crate) mod moments;
mod notices;
mod numbers;
mod outages;
mod rosters;
mod row;
pub(crate) mod saved;
mod schedule;
mod settings;
mod slips;
mod starter;
pub(crate) mod style;
pub mod table;
mod transport;
mod usual_names;
pub(crate) mod workbook;
pub mod write;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::Range;

use model::config::Config;
use model::network::{Airport, CrewRules, Network, Subject, flight_code, numbered};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use text::problem::{Problems, quoted, suggestion};

use self::airports::Airports;
pub use self::archive::FromZip;
pub use self::documents::{DOCUMENTS_FOLDER, LARGEST_DOCUMENT_BYTES, MOST_DOCUMENTS, is_document};
pub(crate) use self::history::{COLUMNS, FILE};
use self::kept::Reduced;
pub use self::kept::{is_whole, laid_over};
use self::leg_names::LegNames;
pub use self::limits::{LARGEST_FILE_BYTES, LARGEST_INPUT_BYTES};
pub(crate) use self::moments::time_of_day;
pub(crate) use self::numbers::whole;
use self::row::ALREADY_SAID;
pub(crate) use self::row::Row;
pub use self::saved::is_network_file;
use self::saved::{Saved, stem};
pub use self::starter::starter;
use self::style::Style;
use self::table::{Layout, Log};

/// A folder's files by name.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The files that a network can hold. The first three are required.
pub const FILE_NAMES: [&str; 25] = [
    "airline.toml",
    "flights.csv",
    "aircraft.csv",
    "crew.csv",
    "duties.csv",
    "qualifications.csv",
    "bookings.csv",
    "cargo.csv",
    "defects.csv",
    "maintenance.csv",
    "curfews.csv",
    "capacity.csv",
    "slots.csv",
    "alternates.csv",
    "ground.csv",
    "other_flights.csv",
    "weather.csv",
    "notices.csv",
    "airports.csv",
    "rules.toml",
    "prices.toml",
    "history.csv",
    "outages.csv",
    "handoffs.toml",
    "prompts.toml",
];

struct Folder<'a> {
    saved: &'a Saved,
    style: Style,
    log: Log,
    refused: RefCell<BTreeMap<String, Refused>>,
    /// If the files are to be kept: each table that has been read, with only the columns that were.
    kept: Option<RefCell<Files>>,
}

/// The rows of a file that were refused, by their first column. A reference to one is not a second fault.
#[derive(Clone, Default)]
struct Refused {
    keys: FxHashSet<String>,
    /// Some whose keys are not known.
    others: bool,
}

impl Refused {
    fn may_hold(&self, key: &str) -> bool {
        self.others || self.keys.contains(&flight_code(key))
    }
}

impl Folder<'_> {
    fn has(&self, file: &str) -> bool {
        self.saved.names.contains_key(file)
    }

    fn text(&self, file: &str) -> Option<String> {
        self.saved.text(file)
    }

    fn rows<T>(
        &self,
        file: &str,
        required: &[&str],
        optional: &[&str],
        mut read: impl FnMut(&Row) -> Option<T>,
    ) -> Vec<T> {
        let Some((name, bytes)) = self.saved.names.get(file).zip(self.saved.files.get(file)) else { return Vec::new() };
        let layout = Layout { file: name, table: stem(file), required, optional, closed: file != outages::FILE };
        let (mut refused, unread) = (Refused::default(), self.log.unread.get());
        let mut kept = self.kept.as_ref().map(|_| Reduced::default());
        let made = layout.rows(&self.style, bytes, &self.log, |row| {
            kept.iter_mut().for_each(|kept| kept.add(row));
            read(row).or_else(|| {
                match required.first().map(|column| row.text(column)) {
                    Some(key) if !key.is_empty() && refused.keys.len() < 10_000 => {
                        refused.keys.extend([flight_code(key)])
                    }
                    _ => refused.others = true,
                }
                None
            })
        });
        if let Some((files, kept)) = self.kept.as_ref().zip(kept) {
            files.borrow_mut().insert(file.to_owned(), kept.into_bytes(required));
        }
        refused.others |= self.log.unread.get() > unread;
        self.refused.borrow_mut().insert(file.to_owned(), refused);
        made
    }

    /// A file that is there but was never read may hold any key.
    fn refused(&self, file: &str) -> Refused {
        let unread = || Refused { others: self.has(file) || self.lacks(file), ..Refused::default() };
        self.refused.borrow().get(file).cloned().unwrap_or_else(unread)
    }

    /// Whether a file that must be there is not.
    fn lacks(&self, file: &str) -> bool {
        !self.has(file) && (FILE_NAMES[..3].contains(&file) || (file == "crew.csv" && self.has("duties.csv")))
    }

    fn sound(&self) -> Result<(), Problems> {
        self.log.problems().or(())
    }
}

/// Finds records by name, whatever the letter case.
struct Names<'a, I> {
    file: &'static str,
    names: Vec<&'a str>,
    ids: FxHashMap<String, I>,
    /// Without their punctuation, where that is allowed. Nothing if two are then alike.
    plain: FxHashMap<String, Option<I>>,
    refused: Refused,
    /// Looking for a near name is slow, and only the first faults are shown.
    hints_left: Cell<usize>,
}

impl<'a, I: From<usize> + Copy> Names<'a, I> {
    fn new(file: &'static str, names: impl Iterator<Item = &'a str>) -> Self {
        let names: Vec<&str> = names.collect();
        let ids = numbered(&names).map(|(id, name)| (name.to_uppercase(), id)).collect();
        Self { file, ids, names, plain: FxHashMap::default(), refused: Refused::default(), hints_left: 100.into() }
    }

    fn read_from(self, folder: &Folder) -> Self {
        Self { refused: folder.refused(self.file), ..self }
    }

    /// Registrations are written with and without their hyphen.
    fn in_any_punctuation(mut self) -> Self {
        for (id, name) in numbered(&self.names) {
            self.plain.entry(codes::plain(name)).and_modify(|id| *id = None).or_insert(Some(id));
        }
        let refused = Vec::from_iter(self.refused.keys.iter().map(|key| codes::plain(key)));
        self.refused.keys.extend(refused);
        self
    }

    fn find(&self, name: &str) -> Result<I, String> {
        let exact = self.ids.get(name).or_else(|| self.ids.get(&name.to_uppercase())).copied();
        exact.or_else(|| *self.plain.get(&codes::plain(name))?).ok_or_else(|| {
            if self.refused.may_hold(name) || (!self.plain.is_empty() && self.refused.may_hold(&codes::plain(name))) {
                return ALREADY_SAID.to_owned();
            }
            let tried = if self.hints_left.replace(self.hints_left.get().saturating_sub(1)) > 0 { 2000 } else { 0 };
            let hint = suggestion(name, self.names.iter().copied().take(tried));
            format!("{} is not in {}{hint}; correct it or add it there", quoted(name), self.file)
        })
    }
}

/// Notes each row's key, and refuses a row that repeats one. The keys share one string: a million small ones, freed
/// between the records that stay, leave a heap full of holes that slows every later step.
#[derive(Default)]
struct Unique {
    keys: String,
    /// By hash, or the next free number after it.
    lines: FxHashMap<u64, (Range<usize>, u64)>,
}

impl Unique {
    fn check(&mut self, row: &Row, column: &str, key: &str) -> Option<()> {
        self.earlier(key, row.line).map_or(Some(()), |line| Self::refuse(row, column, key, line))
    }

    fn refuse(row: &Row, column: &str, key: &str, line: u64) -> Option<()> {
        row.fault(column, format_args!("{} is also on line {line}; keep one row", quoted(key)))
    }

    /// The number that `key` was first noted with, unless this is the first time.
    fn earlier(&mut self, key: &str, number: u64) -> Option<u64> {
        let start = self.keys.len();
        self.keys.push_str(&key.to_uppercase());
        let mut place = FxBuildHasher.hash_one(&self.keys[start..]);
        while let Some((earlier, number)) = self.lines.get(&place) {
            if self.keys[earlier.clone()] == self.keys[start..] {
                self.keys.truncate(start);
                return Some(*number);
            }
            place = place.wrapping_add(1);
        }
        self.lines.insert(place, (start..self.keys.len(), number));
        None
    }
}

fn check_file_names(folder: &Folder) {
    for file in FILE_NAMES.iter().filter(|file| folder.lacks(file)) {
        let why = match *file {
            "crew.csv" => ", but duties.csv refers to it; add it",
            _ => "; a network needs airline.toml, flights.csv and aircraft.csv",
        };
        let hint =
            folder.saved.misspelt.get(file).map(|name| format!(" (is it {name}? Then rename it, or save it as that)"));
        folder.log.problem(file, format_args!("is missing{why}{}", hint.unwrap_or_default()));
    }
    for (file, name) in folder.saved.misspelt.iter().filter(|(file, _)| !folder.lacks(file)) {
        let remedy = "rename it or save it as that; if it is something else, move it away";
        folder.log.problem(file, format_args!("is missing, and {name} is not read (did you mean {file}?); {remedy}"));
    }
}

/// The airports that an `airports.csv` adds or corrects, and its text.
pub(crate) fn own_airports(name: &str, bytes: &[u8]) -> Result<(Vec<Airport>, Vec<u8>), Problems> {
    let (file, log) = ("airports.csv", Log::default());
    let mut saved = Saved::gather(Files::from([(file.to_owned(), bytes.to_vec())]), &log);
    let folder = Folder { saved: &saved, style: Style::default(), log, refused: RefCell::default(), kept: None };
    let airports = Airports::read(&folder).known;
    folder.sound().map_err(|problems| problems.renamed(file, name))?;
    Ok((airports, saved.files.remove(file).unwrap_or_default()))
}

fn subjects(network: &Network, folder: &Folder, conditions_kept: bool) -> Vec<Subject> {
    let crew = network.airline.crew_rules != CrewRules::None && folder.has("duties.csv");
    let any_aircraft = |kept: fn(&model::network::Aircraft) -> bool| network.aircraft.iter().any(kept);
    [
        (Subject::Crew, crew),
        (Subject::CabinCrew, crew && network.crew.iter().any(|member| !member.role.is_pilot())),
        (Subject::Qualifications, crew && folder.has("qualifications.csv")),
        (Subject::Defects, folder.has("defects.csv")),
        (Subject::Maintenance, folder.has("maintenance.csv")),
        (Subject::Etops, network.legs.iter().any(|leg| leg.etops.is_kept())),
        (
            Subject::ChecksDue,
            any_aircraft(|a| a.check_due.is_kept() || a.check_due_minutes.is_kept() || a.check_due_cycles.is_kept()),
        ),
        (Subject::Range, any_aircraft(|aircraft| aircraft.range_km.is_kept())),
        (Subject::FlightConditions, conditions_kept),
        (Subject::Curfews, folder.has("curfews.csv")),
        (Subject::Capacity, folder.has("capacity.csv")),
        (Subject::Slots, folder.has("slots.csv")),
        (Subject::Weather, folder.has("weather.csv")),
        (Subject::HoldCapacity, any_aircraft(|aircraft| aircraft.hold_kg.is_kept())),
        (Subject::Bookings, folder.has("bookings.csv")),
        (Subject::Cargo, folder.has("cargo.csv")),
    ]
    .into_iter()
    .filter_map(|(subject, kept)| kept.then_some(subject))
    .collect()
}

/// Reads a folder's files; names match in any letter case, and a table may be a workbook.
pub fn read_folder(files: Files) -> Result<Network, Problems> {
    read(files, None).map(|(network, _)| network)
}

/// Also gives the files as they may be stored: under their standard names, with workbooks as CSV, and with no column
/// that is not read or that names a passenger.
pub fn read_and_keep(files: Files) -> Result<(Network, Files), Problems> {
    read(files, Some(RefCell::default()))
}

fn read(files: Files, kept: Option<RefCell<Files>>) -> Result<(Network, Files), Problems> {
    let log = Log::default();
    let (papers, files): (Files, Files) = files.into_iter().partition(|(name, _)| documents::is_within(name));
    let saved = Saved::gather(files, &log);
    let settings = settings::read(saved.text("airline.toml").as_deref(), &log);
    let mut folder = Folder { saved: &saved, style: Style::default(), log, refused: RefCell::default(), kept };
    check_file_names(&folder);
    let airline;
    (airline, folder.style) = settings.map_err(|problems| folder.log.problems().and(problems))?;
    let (own_rules, own_prices) = (folder.text("rules.toml"), folder.text("prices.toml"));
    if let Err(problems) = Config::new(&airline.currency, own_rules.as_deref(), own_prices.as_deref()) {
        folder.log.add(problems);
    }

    let mut airports = Airports::read(&folder);
    let aircraft = fleet::aircraft(&folder, &mut airports);
    let tails = Names::new("aircraft.csv", aircraft.iter().map(|aircraft| aircraft.tail.as_str()));
    let tails = tails.read_from(&folder).in_any_punctuation();
    let (legs, conditions_kept) = schedule::legs(&folder, &mut airports, &tails, &airline.code);
    let mut crew = rosters::members(&folder, &mut airports);

    let leg_names = LegNames::new(&legs, &airline.code, folder.refused("flights.csv"));
    rosters::add_qualifications(&folder, &mut crew);
    let mut network = Network {
        duties: rosters::duties(&folder, &mut airports, &crew, &leg_names).into(),
        bookings: load::bookings(&folder, &airports, &leg_names).into(),
        shipments: load::shipments(&folder, &airports, &leg_names),
        defects: fleet::defects(&folder, &tails, &airline, |tail| &airports.known[aircraft[tail].airport].zone),
        hangar_slots: fleet::hangar_slots(&folder, &mut airports, &tails),
        curfews: airports::curfews(&folder, &mut airports),
        capacities: airports::capacities(&folder, &mut airports),
        alternates: airports::alternates(&folder, &mut airports),
        busiest: Vec::new(),
        ground_links: transport::ground_links(&folder, &mut airports),
        other_flights: transport::other_flights(&folder, &mut airports),
        slots: airports::slots(&folder, &airports, &leg_names),
        visibility: airports::visibility(&folder, &mut airports),
        notices: notices::notices(&folder, &mut airports),
        documents: documents::read(&papers, &folder.style, &folder.log).into(),
        own_handoffs: folder.text("handoffs.toml"),
        own_prompts: folder.text("prompts.toml"),
        airports: airports.known,
        subjects: Vec::new(),
        cancelled: Vec::new(),
        stranded: Vec::new(),
        warnings: Vec::new(),
        turns: history::turn_times(&folder),
        heard: Default::default(),
        outage_lengths: outages::lengths(&folder),
        recalled: BTreeMap::new(),
        airline,
        aircraft,
        legs,
        crew,
        own_rules,
        own_prices,
    };
    folder.sound()?;
    airports::put_in_order(&mut network);
    network.subjects = subjects(&network, &folder, conditions_kept);
    if !network.keeps(Subject::Crew) {
        network.duties = Default::default();
    }
    schedule::warn_of_rotation_faults(&network, &folder.log);
    network.warnings = folder.log.warnings.into_inner();
    let mut kept = folder.kept.map(RefCell::into_inner);
    if let Some(kept) = &mut kept {
        kept.extend(saved.files.into_iter().filter(|(name, _)| name.ends_with(".toml")));
        kept.extend(papers.into_iter().filter(|(name, _)| is_document(name)));
    }
    Ok((network, kept.unwrap_or_default()))
}
