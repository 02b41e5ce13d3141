//! What is said of faulty and misspelt files.

use crate::support::{Folder, assert_has};

#[test]
fn all_problems_come_in_one_pass_and_none_is_an_echo() {
    let faults = [
        ("airline.toml", "\"easa\"", "\"eesa\"", "airline.toml, crew_rules"),
        ("airline.toml", "2025-01-01", "\"soon\"", "airline.toml, duties_from"),
        ("rules.toml", "duty_buffer", "duty_bufer", "duty_bufer"),
        ("prices.toml", "swap", "swop", "swop"),
        ("airports.csv", "Europe/Athens", "", "airports.csv, line 2"),
        ("aircraft.csv", "D-AZZB,A321", "D-AZZB,", "aircraft.csv, line 3, type"),
        ("flights.csv", "LIS,PDL", "LIS,QQQ", "flights.csv, line 3, destination"),
        ("crew.csv", "first_officer", "pilot", "crew.csv, line 3, role"),
        ("bookings.csv", "140", "many", "bookings.csv, line 3, passengers"),
        ("bookings.csv", "ZZ1/2026-12-14", "ZZ9/2026-12-14", "bookings.csv, line 2, legs"),
        ("defects.csv", "D-AZZA", "D-AZZQ", "defects.csv, line 3, tail"),
        ("curfews.csv", "movements", "moves", "curfews.csv: has no column movements"),
    ];
    let refusal =
        faults.iter().fold(Folder::clean(), |folder, (file, old, new, _)| folder.edit(file, old, new)).refusal();
    assert_has(&refusal, &faults.map(|(.., place)| place));
    assert_eq!(refusal.lines().count(), faults.len(), "{refusal}");
}

#[test]
fn one_faulty_column_does_not_crowd_out_the_rest() {
    let rows: String = (0..300).map(|number| format!("B{number},x,economy,1,ZZ1/2026-12-14\n")).collect();
    let folder = Folder::clean().with("bookings.csv", format!("booking_id,passengers,cabin,fare,legs\n{rows}"));
    assert_has(
        &folder.edit("weather.csv", "1500", "fog").refusal(),
        &["weather.csv, line 2", "(on 300 lines: 2, 3, 4 and 297 more)"],
    );
}

#[test]
fn faults_share_a_line_only_with_those_of_the_same_cause() {
    let rows = ["x,Y", "many,P", ",P", "2,R", "x,Y"].iter().enumerate();
    let rows: String = rows.map(|(number, cells)| format!("B{number},{cells},1,ZZ1/2026-12-14\n")).collect();
    let refusal =
        Folder::clean().with("bookings.csv", format!("booking_id,passengers,cabin,fare,legs\n{rows}")).refusal();
    let lines: Vec<&str> = refusal.lines().collect();
    assert_eq!(lines.len(), 4, "{refusal}");
    assert_has(lines[0], &["line 2, passengers", r#"digits only (on 3 lines: 2, 3 and 6; likewise "many")"#]);
    assert_has(lines[1], &["line 3, cabin", "[codes.cabin]", "P = ", "on 2 lines"]);
    assert_eq!(lines[2], "bookings.csv, line 4, passengers: is blank; fill it in");
    assert_has(lines[3], &["line 5, cabin", "R = "]);
}

#[test]
fn a_misspelt_name_that_would_switch_a_check_off_is_refused() {
    for (file, column, name) in [
        ("aircraft.csv", "etops_minutes", "etops"),
        ("aircraft.csv", "etops_minutes", "ETOPS mins"),
        ("aircraft.csv", "range_km", "rnage_km"),
        ("aircraft.csv", "range_km", "max_range_km"),
        ("aircraft.csv", "check_due_hours", "check_due_hrs"),
        ("defects.csv", "restrictions", "restriction"),
        ("flights.csv", "requires", "required"),
        ("flights.csv", "icing", "icng"),
        ("curfews.csv", "permit_until", "permit_till"),
    ] {
        let refusal = Folder::clean().edit(file, column, name).refusal();
        assert_has(&refusal, &[file, name, &format!("did you mean {column}?")]);
    }
    let curfews = "curfew.csv|Curfews (1).csv|curfews.csv.txt|curfews.csv.csv|curfews.xls|curfwes.xlsx|curfews|\
        curfews.cvs|curfews .csv|night_curfews.csv|2026.curfews.csv|data/curfews.csv|curfews.json";
    let others = [
        ("rules.toml", "rule.toml|rules.tml|rules.toml.txt|rules.yaml"),
        ("qualifications.csv", "quals.csv|crew_qualifications.csv"),
        ("defects.csv", "aircraft_defects.csv"),
        ("duties.csv", "duty.csv"),
        ("capacity.csv", "capacities.csv"),
        ("weather.csv", "wether.csv"),
    ];
    for (file, names) in [("curfews.csv", curfews)].into_iter().chain(others) {
        for name in names.split('|') {
            assert_has(&Folder::clean().renaming(file, name).refusal(), &[name, &format!("did you mean {file}?")]);
        }
    }
    Folder::clean().renaming("curfews.csv", "Curfews.CSV").assert_clean();
}

#[test]
fn no_slip_of_one_letter_in_a_files_name_is_passed_over() {
    for file in Folder::clean().0.keys().filter(|file| formats::folder::is_network_file(file)) {
        for place in 0..file.len() {
            let (before, letter, after) = (&file[..place], &file[place..=place], &file[place + 1..]);
            for name in
                [format!("{before}{after}"), format!("{before}{letter}{letter}{after}"), format!("{before}x{after}")]
            {
                assert_has(&Folder::clean().renaming(file, &name).refusal(), &[&name]);
            }
        }
    }
}

#[test]
fn a_name_that_is_not_ours_or_stands_beside_the_right_one_is_only_warned_of() {
    let wide = Folder::clean().edit("crew.csv", "remarks", "remarks,Phone,Locker").warnings();
    assert_eq!(wide, r#"crew.csv: columns "Phone" and "Locker" are ignored"#);
    assert_has(&Folder::clean().with("curfews-old.csv", "").warnings(), &["did you mean curfews.csv?"]);
    let mut bare = Folder::clean();
    bare.0.retain(|name, _| ["airline.toml", "airports.csv", "flights.csv", "aircraft.csv"].contains(&name.as_str()));
    for name in ["notes.csv", "routes.csv", "pilots.csv", "rebookings.csv", "crew-notices.csv", "rules.md"] {
        assert_has(&bare.clone().with(name, "").warnings(), &[name, "is ignored"]);
    }
}

#[test]
fn a_misspelt_required_name_is_pointed_out_alone() {
    for (folder, expected) in [
        (Folder::clean().renaming("flights.csv", "flight.csv"), "is it \"flight.csv\"?"),
        (Folder::clean().edit("flights.csv", "departure", "depature"), "if it is \"depature\""),
        (Folder::clean().setting("time = 'utc'"), "did you mean times?"),
        (Folder::clean().with("Crew.xlsx", Folder::clean().text("crew.csv")), "is there twice"),
        (Folder::clean().with("crew.csv", b"c\0r\0e\0w\0".to_vec()), "byte order mark"),
        (Folder::clean().with("crew.csv", b"\xd0\xcf\x11\xe0".to_vec()), "save it as .xlsx"),
    ] {
        let refusal = folder.refusal();
        assert!(refusal.contains(expected) && refusal.lines().count() == 1, "{refusal}");
    }
}

#[test]
fn line_numbers_are_an_editors() {
    for line_end in ["\n", "\r\n", "\r"] {
        let text = "Crew\n\ncrew_id,role,base,types\n\nC1,captain,FRA,\"A320\nA321\"\n\nF1,pilot,FRA,A320\nC2,captain,FRA,A321";
        assert_has(
            &Folder::clean().with("crew.csv", text.replace('\n', line_end)).refusal(),
            &["crew.csv, line 8, role"],
        );
    }
}

#[test]
fn an_open_quote_does_not_swallow_rows_in_silence() {
    let folder = Folder::clean().edit("crew.csv", "Trainer", "\"Trainer");
    assert_has(&folder.refusal(), &["crew.csv, line 2", "close the quote"]);
    let long = folder.text("crew.csv") + &"F9,cabin,FRA,A320,\n".repeat(10_000);
    assert_has(&folder.with("crew.csv", long).refusal(), &["crew.csv, line 2", "64 KiB; close the quote"]);
}
