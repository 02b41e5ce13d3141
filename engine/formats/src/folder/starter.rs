//! A small network to copy from: one example of each common file.

use super::Files;

macro_rules! starter_files {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../../data/starter/", $name)))),+]
    };
}

/// With a disruption in `event.json`.
pub fn starter() -> Files {
    #[rustfmt::skip]
    let files = starter_files![
        "airline.toml", "flights.csv", "aircraft.csv", "crew.csv", "duties.csv", "bookings.csv", "cargo.csv",
        "defects.csv", "maintenance.csv", "curfews.csv", "event.json"
    ];
    files.into_iter().map(|(name, text)| (name.to_owned(), text.into())).collect()
}
