//! Each way of saving the tables gives what the clean files give.

use formats::folder::FILE_NAMES;
use proptest::prelude::*;
use recovery::loading::load_network;

use crate::support::{Folder, Rows, assert_has, joined, seeded};

fn encoded(text: &str, encoding: usize) -> Vec<u8> {
    let marked = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    match encoding {
        0 => text.into(),
        1 => format!("\u{feff}{text}").into(),
        2 => marked().flat_map(u16::to_le_bytes).collect(),
        3 => marked().flat_map(u16::to_be_bytes).collect(),
        _ => encoding_rs::WINDOWS_1252.encode(text).0.into(),
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_mix_of_habits_gives_the_clean_result(
        delimiter in prop::sample::select(&[",", ";", "\t", "|"][..]),
        line_end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
        encoding in 0..5_usize,
        turn in 0..20_usize,
        [titled, gaps, shouting, padded, quoted, decimal_commas, backwards] in any::<[bool; 7]>(),
    ) {
        let mut folder = Folder::clean().saving(|_, mut rows| {
            if backwards {
                rows[1..].reverse();
            }
            for cell in rows[0].iter_mut().filter(|_| shouting) {
                *cell = cell.to_uppercase().replace('_', " ");
            }
            for row in &mut rows {
                let width = row.len();
                row.rotate_left(turn % width);
                for cell in row {
                    if decimal_commas && cell.parse::<f64>().is_ok() {
                        *cell = cell.replace('.', ",");
                    }
                    if padded {
                        *cell = format!(" {cell}\u{a0}");
                    }
                    if quoted || cell.contains(delimiter) {
                        *cell = format!("\"{cell}\"");
                    }
                }
            }
            let blank = vec![String::new(); rows[0].len()];
            if gaps {
                rows = rows.into_iter().flat_map(|row| [row, blank.clone(), Vec::new()]).collect();
            }
            let title = if titled { "Airport and flight export, page 1\n\n" } else { "" };
            encoded(&format!("{title}{}", joined(&rows, delimiter)).replace('\n', line_end), encoding)
        });
        for file in ["airline.toml", "rules.toml", "prices.toml"] {
            let text = folder.text(file).replace('\n', line_end);
            folder = folder.with(file, encoded(&text, encoding));
        }
        folder.assert_clean();
    }

    #[test]
    fn damage_to_a_file_is_refused_or_loads_but_never_panics(
        file in 0..FILE_NAMES.len(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[0-9,;:\"/.+Z\n\u{e9}-]{0,3}"), 1..5),
    ) {
        let mut files = Folder::clean().setting("times = 'local'").0;
        let bytes = files.entry(FILE_NAMES[file].to_owned()).or_insert_with(|| vec![b'a'; 10]);
        for (place, new) in edits {
            let place = place.index(bytes.len());
            bytes.splice(place..=place, new.into_bytes());
        }
        if let Err(problems) = load_network(files) {
            prop_assert!(problems.to_string().lines().all(|line| line.contains(".csv") || line.contains(".toml")));
        }
    }
}

#[test]
fn files_may_have_other_endings_and_capitals() {
    let folder = Folder::clean().renaming("flights.csv", "Flights.TSV").renaming("crew.csv", "crew.txt");
    folder.renaming("airline.toml", "Airline.toml").with("~$crew.xlsx", "").with("README.md", "").assert_clean();
}

#[test]
fn a_header_that_is_repeated_on_each_page_is_passed_over() {
    Folder::clean().saving(|_, rows| joined(&[&rows[..2], &rows[..1], &rows[2..]].concat(), ",")).assert_clean();
}

#[test]
fn an_airline_maps_its_own_column_names() {
    let folder = Folder::clean().edit("flights.csv", "flight,origin,destination,departure", "Flug Nr.,Von,Nach,Ab");
    assert_has(&folder.refusal(), &["flights.csv: has no column flight", "[columns]"]);
    let mapping = "[columns.flights]\nflight = 'flug nr'\norigin = 'Von'\ndestination = 'Nach'\nAb = 'departure'";
    folder.clone().setting(mapping).assert_clean();
    assert_has(&folder.clone().setting(&mapping.replace("origin", "orign")).refusal(), &["did you mean origin"]);
    assert_has(&folder.setting(&mapping.replace("flights", "flihgts")).refusal(), &["did you mean flights"]);
}

fn booked(column: usize, cell: &str) -> Folder {
    let mut rows: Rows = Folder::clean().rows("bookings.csv");
    rows[1][column] = cell.to_owned();
    Folder::clean().with("bookings.csv", joined(&rows, ";"))
}

#[test]
fn numbers_may_mark_their_thousands() {
    for fare in ["1249,5", "1.249,50", "1,249.50", "1 249,50", "1'249.50", "€1,249.50", "1249.50 EUR", "1249.4999"] {
        booked(3, fare).assert_clean();
    }
    booked(1, "2,00").assert_clean();
    Folder::clean().edit("aircraft.csv", "6150", "6.150").assert_clean();
}

#[test]
fn a_number_with_two_readings_or_another_currency_is_refused() {
    for (fare, cause) in
        [("1,249", "ambiguous"), ("1.249", "1249 or 1.25"), ("$12", "in EUR"), ("1,24,9", "not a number")]
    {
        assert_has(&booked(3, fare).refusal(), &["bookings.csv, line 2, fare", cause]);
    }
    assert_has(&Folder::clean().edit("aircraft.csv", "6150", "6.000").refusal(), &["range_km", "ambiguous"]);
    assert_has(&booked(1, "2.5").refusal(), &["passengers", "whole number"]);
}

#[test]
fn the_starter_loads_with_no_warning() {
    assert_eq!(Folder(formats::folder::starter()).warnings(), "");
}

#[test]
fn stray_characters_neither_hide_a_code_nor_reach_a_terminal() {
    let folder =
        Folder::clean().edit("cargo.csv", "PER COL", "per/col\0").edit("airline.toml", "code = ", "code\u{a0}=\u{a0}");
    folder.edit("flights.csv", "Café closed", "Café\u{1b}closed").assert_clean();
    assert_has(&Folder::clean().edit("cargo.csv", "PER", "*PER*").refusal(), &["line 2, codes", "not a handling code"]);
    let total = Folder::clean().text("flights.csv") + "3 flights in all\n";
    assert_has(&Folder::clean().with("flights.csv", total).refusal(), &["line 5: has only one cell"]);
}
