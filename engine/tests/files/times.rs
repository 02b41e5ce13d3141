//! Dates and times in their common spellings, and those that could mean two things.

use jiff::Timestamp;
use proptest::prelude::*;
use recovery::loading::load_network;

use crate::support::{Folder, assert_has, seeded};

const SPELLINGS: [&str; 12] = [
    "%Y-%m-%d %H:%M",
    "%Y/%m/%d %H:%M:%S",
    "%Y-%m-%dT%H:%M:%S.000",
    "%d.%m.%Y %H:%M",
    "%d.%m.%y %H.%M",
    "%d/%m/%Y %Hh%M",
    "%-m/%-d/%Y %-I:%M %p",
    "%-m/%-d/%y %-H:%M",
    "%d%b%y %H%M",
    "%d-%b-%Y %H:%M",
    "%a, %B %-d, %Y at %-I:%M%P",
    "%Y%m%d %H%M",
];

fn spelt(format: &str) -> Folder {
    Folder::clean().with_times(|time, _| time.strftime(format).to_string())
}

#[test]
fn common_spellings_give_the_clean_result() {
    for format in SPELLINGS {
        spelt(format).setting("times = 'utc'").assert_clean();
        spelt(&format!("{format} UTC")).assert_clean();
    }
    let in_india =
        |time: Timestamp, _: &str| time.in_tz("Asia/Kolkata").unwrap().strftime("%d %b %Y %H:%M %:z").to_string();
    Folder::clean().with_times(in_india).setting("times = 'local'").assert_clean();
}

#[test]
fn a_local_time_is_at_the_airport_where_it_happens() {
    // In December, by the start of the row and the time in UTC. The others are in Frankfurt.
    let away = [
        ("ZZ1,", "10:05", 0),
        ("ZZ2,", "14:00", 0),
        ("ZZ2,", "16:25", -1),
        ("ZZ3,", "00:40", 2),
        ("", "16:55", -1),
        ("C1,", "10:20", 0),
        ("C1,", "13:30", 0),
        ("C2,", "01:10", 2),
        ("999-10000001", "", -1),
        ("999-10000002", "", 2),
        ("D-AZZA,PDL", "", -1),
        ("D-AZZB,QQX", "", 2),
        ("ZZ2/", "", -1),
        ("PDL,", "", -1),
        ("YY123,", "15:00", 0),
    ];
    let local = |time: Timestamp, row: &str| {
        let place =
            away.iter().find(|(start, clock, _)| row.starts_with(start) && time.to_string()[11..].starts_with(clock));
        let hours = place.map_or(1, |(_, _, hours)| *hours);
        (time + jiff::SignedDuration::from_hours(hours)).strftime("%Y-%m-%d %H:%M").to_string()
    };
    Folder::clean().with_times(local).setting("times = 'local'").assert_clean();
}

#[test]
fn with_no_setting_each_file_asks_once() {
    let refusal = spelt("%Y-%m-%d %H:%M").refusal();
    assert_has(&refusal, &["flights.csv, line 2, departure", "times = \"utc\"", "times = \"local\"", "weather.csv"]);
    assert_eq!(refusal.matches("\nflights.csv").count(), 1, "{refusal}");
}

/// One leg from Frankfurt to Lisbon for each row of `times`.
fn flights(columns: &str, times: &[&str], settings: &str) -> Folder {
    let rows: String = (1..).zip(times).map(|(number, times)| format!("ZZ{number},FRA,LIS,D-AZZA,{times}\n")).collect();
    let mut folder = Folder::clean().with("flights.csv", format!("flight,origin,destination,tail,{columns}\n{rows}"));
    folder.0.retain(|name, _| name.starts_with("air") || name == "flights.csv");
    folder.setting(settings)
}

fn first_leg(folder: &Folder) -> String {
    let leg = &folder.loaded()["legs"][0];
    format!("{} {}", leg["departure"].as_str().unwrap(), leg["arrival"].as_str().unwrap()).replace(":00Z", "")
}

#[test]
fn day_and_month_are_told_apart_by_the_setting_or_the_file_and_never_guessed() {
    let (unclear, day_first, month_first) = (
        "03/04/2027 08:00Z,03/04/2027 11:00Z",
        "25/12/2027 08:00Z,25/12/2027 11:00Z",
        "12/25/2027 08:00Z,12/25/2027 11:00Z",
    );
    let read = |rows: &[&str], settings| flights("departure,arrival", rows, settings);
    assert_has(&read(&[unclear], "").refusal(), &["line 2, departure", "03/04/2027", "ambiguous", "dates = "]);
    assert_has(&first_leg(&read(&[unclear], "dates = 'day_first'")), &["2027-04-03"]);
    assert_has(&first_leg(&read(&[unclear], "dates = 'month_first'")), &["2027-03-04"]);
    assert_has(&first_leg(&read(&[unclear, day_first], "")), &["2027-04-03"]);
    assert_has(&first_leg(&read(&[unclear, month_first], "")), &["2027-03-04"]);
    assert_has(&read(&[day_first, month_first], "").refusal(), &["some dates with the day first"]);
    assert_has(&read(&[day_first], "dates = 'month_first'").refusal(), &["not a date when read month first"]);
    assert_has(&read(&["27-03-04 08:00Z,27-03-04 11:00Z"], "").refusal(), &["is not a time"]);
    assert_has(&read(&["46370.25,46370.5"], "times = 'utc'").refusal(), &["count of days"]);
    assert_has(&read(&["2027-03-04,2027-03-05"], "times = 'utc'").refusal(), &["no time of day"]);
}

#[test]
fn a_local_time_that_occurs_twice_or_never_is_refused() {
    let read = |times| flights("departure,arrival", &[times], "times = 'local'");
    assert_has(
        &read("2026-10-25 02:30,2026-10-25 05:00").refusal(),
        &["departure", "occurs twice", "+02:00", "+01:00"],
    );
    assert_has(&read("2027-03-28 02:30,2027-03-28 05:00").refusal(), &["departure", "does not exist in Europe/Berlin"]);
    assert_eq!(first_leg(&read("2026-10-25 02:30+01:00,2026-10-25 05:00")), "2026-10-25T01:30 2026-10-25T05:00");
}

#[test]
fn a_date_may_have_a_column_of_its_own() {
    for (times, expected) in [
        ("14.12.2026,08:00,10:05", "2026-12-14T07:00 2026-12-14T10:05"),
        ("14DEC26,2330,135", "2026-12-14T22:30 2026-12-15T01:35"),
        ("2026-12-14 00:00,23:30,01:35+1", "2026-12-14T22:30 2026-12-15T01:35"),
        ("2026-12-14,00:10,23:55", "2026-12-13T23:10 2026-12-13T23:55"),
        ("2026-12-14,22:00,24:00", "2026-12-14T21:00 2026-12-15T00:00"),
    ] {
        assert_eq!(first_leg(&flights("date,departure,arrival", &[times], "times = 'local'")), expected);
    }
    assert_has(&flights("departure,arrival", &["08:00,10:05"], "times = 'utc'").refusal(), &["has no date"]);
}

#[test]
fn dates_and_clocks_alone_take_the_same_spellings() {
    let folder = Folder::clean().edit("qualifications.csv", "2027-03-31", "31/03/2027").edit(
        "qualifications.csv",
        "2027-04-05",
        "5/4/27",
    );
    folder.edit("curfews.csv", "23:00,05:00", "11:00 PM,500").assert_clean();
    assert_has(&Folder::clean().edit("curfews.csv", "05:00", "0.25").refusal(), &["not a time of day"]);
    let found = Folder::clean()
        .edit("defects.csv", "2026-12-02T09:00:00Z", "2 Dec 2026")
        .setting("mel_day_zone = 'Europe/Berlin'");
    assert_eq!(found.loaded()["defects"][0]["found"], "2026-12-01T23:00:00Z");
}

#[test]
fn local_times_follow_the_zone_rules_of_their_own_year() {
    for (date, arrival_after) in
        [("2013-06-02", "2013-06-02T14:04 2013-06-02T17:06"), ("2026-06-02", "2026-06-02T15:04 2026-06-02T17:06")]
    {
        let folder = flights("date,departure,arrival", &[&format!("{date},09:04,13:06")], "times = 'local'");
        assert_eq!(first_leg(&folder.edit("flights.csv", "FRA,LIS", "GDL,ATL")), arrival_after);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_time_in_any_spelling_is_read_rightly_or_called_ambiguous(
        minute in 26_000_000..34_000_000_i64,
        format in prop::sample::select(&SPELLINGS[..]),
    ) {
        let [from, to] = [minute, minute + 90].map(|minute| Timestamp::from_second(minute * 60).unwrap());
        let row = format!("\"{}\",\"{}\"", from.strftime(format), to.strftime(format));
        let folder = flights("departure,arrival", &[&row], "times = 'utc'");
        match load_network(folder.0.clone()) {
            Ok(_) => prop_assert_eq!(first_leg(&folder), format!("{from} {to}").replace(":00Z", "")),
            Err(problems) => prop_assert!(format.contains("/%Y") || format.contains("/%y"), "{problems}"),
        }
    }
}
