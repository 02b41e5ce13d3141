use std::io::{Cursor, Write};
use std::path::Path;

use formats::folder::Files;
use formats::import::{self, Selection};
use model::time::Time;
use proptest::test_runner::{Config, RngSeed};
use recovery::loading::load_network;
use serde_json::Value;

pub type Rows = Vec<Vec<String>>;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

#[derive(Clone)]
pub struct Folder(pub Files);

impl Folder {
    /// Has every table, and quotes no cell.
    pub fn clean() -> Self {
        Self::at("every-column")
    }

    pub fn at(path: &str) -> Self {
        let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").join(path).read_dir().unwrap();
        let file =
            |file: std::fs::DirEntry| (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap());
        Self(files.map(Result::unwrap).map(file).collect())
    }

    pub fn text(&self, file: &str) -> String {
        String::from_utf8(self.0[file].clone()).unwrap()
    }

    pub fn rows(&self, file: &str) -> Rows {
        self.text(file).lines().map(|line| line.split(',').map(str::to_owned).collect()).collect()
    }

    pub fn tables(&self) -> Vec<String> {
        self.0.keys().filter(|name| name.ends_with(".csv")).cloned().collect()
    }

    pub fn with(mut self, file: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.insert(file.to_owned(), bytes.into());
        self
    }

    pub fn without(mut self, file: &str) -> Self {
        self.0.remove(file).unwrap();
        self
    }

    pub fn renaming(self, file: &str, name: &str) -> Self {
        let bytes = self.0[file].clone();
        self.without(file).with(name, bytes)
    }

    #[track_caller]
    pub fn edit(self, file: &str, old: &str, new: &str) -> Self {
        let text = self.text(file);
        assert!(text.contains(old), "{file} has no {old}");
        self.with(file, text.replacen(old, new, 1))
    }

    pub fn setting(self, line: &str) -> Self {
        let text = self.text("airline.toml");
        self.with("airline.toml", format!("{text}{line}\n"))
    }

    /// Rewrites each table from its name and rows.
    pub fn saving<B: Into<Vec<u8>>>(self, save: impl Fn(&str, Rows) -> B) -> Self {
        self.tables().iter().fold(self.clone(), |folder, file| folder.with(file, save(file, self.rows(file))))
    }

    /// Rewrites each time, given the text of its row up to it.
    pub fn with_times(self, write: impl Fn(jiff::Timestamp, &str) -> String) -> Self {
        self.saving(|_, mut rows| {
            for row in &mut rows {
                for column in 0..row.len() {
                    if let Ok(time) = row[column].parse() {
                        row[column] = write(time, &row[..=column].join(","));
                    }
                }
            }
            joined(&rows, ";")
        })
    }

    /// Everything that was loaded, warnings too.
    #[track_caller]
    pub fn loaded(&self) -> Value {
        serde_json::to_value(load_network(self.0.clone()).unwrap_or_else(|problems| panic!("{problems}"))).unwrap()
    }

    /// What was loaded, without the warnings.
    #[track_caller]
    pub fn facts(&self) -> Value {
        let mut loaded = self.loaded();
        loaded["warnings"].take();
        loaded
    }

    #[track_caller]
    pub fn assert_clean(&self) {
        assert_eq!(self.loaded(), Self::clean().loaded());
    }

    pub fn warnings(&self) -> String {
        load_network(self.0.clone()).unwrap().warnings().join("\n")
    }

    #[track_caller]
    pub fn refusal(&self) -> String {
        load_network(self.0.clone()).map(drop).unwrap_err().to_string()
    }
}

pub fn joined(rows: &Rows, delimiter: &str) -> String {
    rows.iter().map(|row| row.join(delimiter) + "\n").collect()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} are not all in:\n{text}");
}

pub fn zipped<N: ToString, B: AsRef<[u8]>>(files: impl IntoIterator<Item = (N, B)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.to_string(), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// An imported network, which has been loaded.
pub struct Import {
    pub folder: Folder,
    pub notes: String,
}

impl Import {
    /// `selection` is the carrier and the first and last date, each of which may be empty.
    pub fn of(bytes: impl Into<Vec<u8>>, selection: [&str; 3]) -> Result<Self, String> {
        let [carrier, from, to] = selection;
        let carrier = Some(carrier.to_owned()).filter(|carrier| !carrier.is_empty());
        let selection = Selection { carrier, from: from.parse().ok(), to: to.parse().ok() };
        let imported = import::schedule(&[("in".to_owned(), bytes.into())], &selection, None, &|_| ());
        let imported = imported.map_err(|problems| problems.to_string())?;
        let folder = Folder(imported.files);
        folder.loaded();
        Ok(Self { folder, notes: imported.notes.join("\n") })
    }

    #[track_caller]
    pub fn whole(bytes: impl Into<Vec<u8>>) -> Self {
        Self::of(bytes, ["", "", ""]).unwrap_or_else(|problems| panic!("{problems}"))
    }

    pub fn column(&self, column: usize) -> Vec<String> {
        self.folder.rows("flights.csv").into_iter().skip(1).map(|mut row| row.swap_remove(column)).collect()
    }

    /// Each leg's departure and arrival, to the minute.
    pub fn times(&self) -> Vec<String> {
        self.column(3).iter().zip(self.column(4)).map(|(from, to)| format!("{} {}", &from[..16], &to[..16])).collect()
    }

    pub fn blocks(&self) -> Vec<i32> {
        let time = |text: &String| text.parse::<Time>().unwrap();
        self.column(3).iter().zip(self.column(4)).map(|(from, to)| time(&to) - time(from)).collect()
    }
}
