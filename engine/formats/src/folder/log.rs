//! The faults and warnings of all files. Faults with one cause share a line.

use std::cell::{Cell, RefCell};
use std::fmt::Display;

use rustc_hash::FxHashMap;
use text::problem::Problems;
use text::words::list;

/// More of one column's causes would crowd out those of other columns and files.
const MOST_CAUSES_IN_A_COLUMN: usize = 25;
const MOST_WARNINGS: usize = 200;
const LINES_SHOWN: usize = 3;
const VALUES_SHOWN: usize = 10;

#[derive(Default)]
pub(crate) struct Log {
    faults: RefCell<Faults>,
    pub warnings: RefCell<Vec<String>>,
    /// How many rows and whole tables were refused before their cells could be read.
    pub unread: Cell<usize>,
}

#[derive(Default)]
struct Faults {
    entries: Vec<Entry>,
    /// For each file and column, its causes and their places among the entries.
    causes: FxHashMap<(String, String), Vec<(String, usize)>>,
    unshown: usize,
}

enum Entry {
    Apart(Problems),
    Alike(Group),
}

/// The first fault with some cause, and the rest in brief.
struct Group {
    place: String,
    what: String,
    lines: Vec<u64>,
    values: Vec<String>,
}

impl Group {
    fn add(&mut self, line: u64, value: Option<&str>) {
        if self.lines.last() != Some(&line) {
            self.lines.push(line);
        }
        let is_new = |value: &&str| self.values.len() <= VALUES_SHOWN && !self.values.iter().any(|seen| seen == value);
        self.values.extend(value.filter(is_new).map(str::to_owned));
    }

    fn told(&self) -> Problems {
        let mut rest = Vec::new();
        if self.lines.len() > 1 {
            rest.push(format!("on {} lines: {}", self.lines.len(), list(&self.lines, LINES_SHOWN)));
        }
        if let [_, others @ ..] = &self.values[..self.values.len().min(VALUES_SHOWN)]
            && !others.is_empty()
        {
            let more = if self.values.len() > VALUES_SHOWN { " and others" } else { "" };
            rest.push(format!("likewise {}{more}", others.join(", ")));
        }
        match rest.join("; ").as_str() {
            "" => Problems::one(&self.place, &self.what),
            rest => Problems::one(&self.place, format_args!("{} ({rest})", self.what)),
        }
    }
}

/// The length of the quoted value that `text` starts with.
fn quoted_length(text: &str) -> usize {
    let mut is_escaped = true;
    let end = text.bytes().position(|byte| {
        let ends = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    end.map_or(text.len(), |end| end + 1)
}

/// A message without the values, figures and hints that differ from row to row, and the value that it is about.
fn cause_of(what: &str) -> (String, Option<&str>) {
    let (mut cause, mut rest) = (String::new(), what);
    while !rest.is_empty() {
        let word = rest.split(' ').next().unwrap_or(rest);
        let length = if rest.starts_with('"') {
            quoted_length(rest)
        } else if rest.starts_with("(did you mean ") {
            rest.find("?)").map_or(rest.len(), |end| end + 2)
        } else {
            if !word.contains(|letter: char| letter.is_ascii_digit()) {
                cause.extend(word.chars().filter(|letter| letter.is_alphabetic()));
            }
            word.len()
        };
        rest = rest[length..].trim_start_matches(' ');
    }
    (cause, what.starts_with('"').then(|| &what[..quoted_length(what)]))
}

impl Log {
    pub fn problem(&self, place: impl Display, what: impl Display) {
        self.add(Problems::one(place, what));
    }

    pub fn add(&self, problems: Problems) {
        let entries = &mut self.faults.borrow_mut().entries;
        match entries.last_mut() {
            Some(Entry::Apart(earlier)) => earlier.extend(problems),
            _ => entries.push(Entry::Apart(problems)),
        }
    }

    pub fn row_problem(&self, file: &str, line: u64, column: &str, what: impl Display) {
        let Faults { entries, causes, unshown } = &mut *self.faults.borrow_mut();
        let what = what.to_string();
        let (cause, value) = cause_of(&what);
        let causes = causes.entry((file.to_owned(), column.to_owned())).or_default();
        if let Some((_, entry)) = causes.iter().find(|(seen, _)| *seen == cause) {
            if let Some(Entry::Alike(group)) = entries.get_mut(*entry) {
                group.add(line, value);
            }
        } else if causes.len() < MOST_CAUSES_IN_A_COLUMN {
            let place = format!("{file}, line {line}{}{column}", if column.is_empty() { "" } else { ", " });
            let values = value.map(str::to_owned).into_iter().collect();
            causes.push((cause, entries.len()));
            entries.push(Entry::Alike(Group { place, what, lines: vec![line], values }));
        } else {
            *unshown += 1;
        }
    }

    pub fn is_sound(&self) -> bool {
        self.faults.borrow().entries.is_empty()
    }

    pub fn problems(&self) -> Problems {
        let faults = self.faults.borrow();
        let mut problems = faults.entries.iter().fold(Problems::default(), |problems, entry| match entry {
            Entry::Apart(others) => problems.and(others.clone()),
            Entry::Alike(group) => problems.and(group.told()),
        });
        (0..faults.unshown).for_each(|_| problems.add_unshown());
        problems
    }

    pub fn warn(&self, text: String) {
        let mut warnings = self.warnings.borrow_mut();
        match warnings.len() {
            ..MOST_WARNINGS => warnings.push(text),
            MOST_WARNINGS => warnings.push("there are more warnings than these; mend them to see the rest".to_owned()),
            _ => {}
        }
    }

    /// Forgets any faults that `read` finds.
    pub fn quietly<T>(&self, read: impl FnOnce() -> T) -> T {
        let (faults, value) = (self.faults.take(), read());
        self.faults.replace(faults);
        value
    }

    pub(super) fn count_unread(&self) {
        self.unread.set(self.unread.get() + 1);
    }
}
