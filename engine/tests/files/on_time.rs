//! US on-time data under each of its headers. The rows are invented.

use formats::import::{self, Selection};
use proptest::prelude::*;

use crate::archives::workbook;
use crate::support::{Folder, Import, assert_has, seeded, zipped};

const HEADER: &str = "FL_DATE,OP_CARRIER,OP_CARRIER_FL_NUM,TAIL_NUM,ORIGIN,DEST,CRS_DEP_TIME,CRS_ARR_TIME";

fn file(rows: &[&str]) -> String {
    format!("{HEADER}\n{}\n", rows.join("\n"))
}

fn plain() -> String {
    file(&["2024-03-02,9E,51,N1ZZ,ATL,MEM,0705,0730"])
}

#[test]
fn each_published_header_gives_the_same_network() {
    for text in [
        // The monthly files of the reporting carrier, and of the marketing carrier.
        "\"Year\",\"Month\",\"DayofMonth\",\"DayOfWeek\",\"FlightDate\",\"Reporting_Airline\",\"IATA_CODE_Reporting_Airline\",\
         \"Tail_Number\",\"Flight_Number_Reporting_Airline\",\"OriginAirportID\",\"Origin\",\"OriginCityName\",\"Dest\",\
         \"CRSDepTime\",\"CRSArrTime\",\"CRSElapsedTime\",\n\
         2024,3,2,6,2024-03-02,\"9E\",\"9E\",\"N1ZZ\",\"51\",10397,\"ATL\",\"Atlanta, GA\",\"MEM\",\"0705\",\"0730\",85.00,\n",
        "FlightDate,Marketing_Airline_Network,Flight_Number_Marketing_Airline,Operating_Airline ,Tail_Number,\
         Flight_Number_Operating_Airline,Origin,Dest,CRSDepTime,CRSArrTime\n20240302,DL,9051,9E,N1ZZ,51,ATL,MEM,0705,0730",
        // Downloads of chosen fields, now and before 2018.
        "FL_DATE,OP_UNIQUE_CARRIER,TAIL_NUM,OP_CARRIER_FL_NUM,ORIGIN,DEST,CRS_DEP_TIME,CRS_ARR_TIME,CRS_ELAPSED_TIME\r\n\
         3/2/2024 12:00:00 AM,9E,N1ZZ,51,ATL,MEM,705,730,85.00\r\n",
        "YEAR,MONTH,DAY_OF_MONTH,UNIQUE_CARRIER,TAIL_NUM,FL_NUM,ORIGIN,DEST,CRS_DEP_TIME,CRS_ARR_TIME\n\
         2024,3,2,9E,N1ZZ,51,ATL,MEM,705,730",
        "Year,Month,DayofMonth,CRSDepTime,CRSArrTime,UniqueCarrier,FlightNum,TailNum,CRSElapsedTime,Origin,Dest\n\
         2024,3,2,705,730,9E,51,N1ZZ,NA,ATL,MEM",
        &plain().replace("2024-03-02", "02.03.2024"),
        "YEAR;MONTH;DAY;AIRLINE;FLIGHT_NUMBER;TAIL_NUMBER;ORIGIN_AIRPORT;DESTINATION_AIRPORT;SCHEDULED_DEPARTURE;\
         SCHEDULED_ARRIVAL\n2024;3;2;9E;51;N1ZZ;ATL;MEM;07:05;730,0",
    ] {
        assert_eq!(Import::whole(text).folder.0, Import::whole(plain()).folder.0, "{text}");
    }
    assert_eq!(Import::whole(plain()).times(), ["2024-03-02T12:05 2024-03-02T13:30"]);
}

#[test]
fn it_may_be_zipped_or_a_workbook() {
    let zip =
        zipped([("readme.html", "<html>"), ("On_Time_(1987_present).csv", &plain()), ("Term.csv", "Term,Definition")]);
    let book = workbook(&[("Sheet1", Folder::clean().with("in", plain()).rows("in"))]);
    for bytes in [zip, book] {
        assert_eq!(Import::whole(bytes).folder.0, Import::whole(plain()).folder.0);
    }
    assert_has(&Import::of(zipped([("a.txt", "b")]), [""; 3]).err().unwrap(), &["is not on-time data or SSIM"]);
}

#[test]
fn a_missing_column_is_named_as_the_bureau_names_it() {
    let refusal = Import::of(plain().replace("DEST", "DEST_AIRPORT_ID"), [""; 3]).err().unwrap();
    assert_has(&refusal, &["has no column destination_airport", "with Dest chosen"]);
}

#[test]
fn block_times_follow_the_zone_rules_of_their_own_year() {
    let rows = ["2013-06-02,DL,1,N1ZZ,GDL,ATL,0904,1306", "2026-06-02,DL,1,N1ZZ,GDL,ATL,0904,1306"];
    assert_eq!(Import::whole(file(&rows)).blocks(), [182, 122]);
}

#[test]
fn with_no_tails_at_all_rotations_are_built_and_labelled() {
    let import = Import::whole(file(&["2024-03-02,9E,51,,ATL,MEM,0705,0730", "2024-03-02,9E,52,,MEM,ATL,0815,1035"]));
    assert_eq!(import.column(5), ["9E-UNKNOWN-1"; 2]);
    assert_has(&import.folder.text("airline.toml"), &["rotations are estimates"]);
}

#[test]
fn an_airline_can_add_an_airport() {
    let inputs = [("in".to_owned(), plain().replace("MEM", "QQX").into_bytes())];
    let own =
        ("own.csv".to_owned(), b"airport;country;latitude;longitude;time_zone\nQQX;US;35,1;-90;America/Chicago".into());
    let read = |airports| import::schedule(&inputs, &Selection::default(), airports, &|_| ());
    assert_has(&read(None).unwrap_err().to_string(), &["in, line 2, destination_airport (\"DEST\")", "--airports"]);
    assert_eq!(Folder(read(Some(&own)).unwrap().files).loaded()["legs"][0]["arrival"], "2024-03-02T13:30:00Z");
}

#[test]
fn rows_and_line_numbers_carry_across_the_pieces_of_a_long_file() {
    let row = |number| format!("2024-03-02,9E,{number},N{number},ATL,MEM,0705,0730,{}\r\n", "x".repeat(4000));
    let text = format!("{HEADER},NOTE\r\n{}", (1..=300).map(row).collect::<String>());
    assert_eq!(Import::whole(text.clone()).column(0).len(), 300);
    assert_has(&Import::of(text.replace("N299,ATL", "N299,???"), [""; 3]).err().unwrap(), &["line 300,"]);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn local_clocks_give_back_the_leg(
        minute in 23_000_000..30_000_000_i64,
        block in 20..700_i64,
        route in prop::sample::subsequence(
            vec![("JFK", "America/New_York"), ("GUM", "Pacific/Guam"), ("PHX", "America/Phoenix"), ("HNL", "Pacific/Honolulu")],
            2,
        ).prop_shuffle(),
    ) {
        let at = |minute: i64, end: usize| jiff::Timestamp::from_second(minute * 60).unwrap().in_tz(route[end].1).unwrap();
        let (leaves, arrives) = (at(minute, 0), at(minute + block, 1));
        let clocks = format!("{},{}", leaves.strftime("%H%M"), arrives.strftime("%H%M"));
        let row = format!("{},UA,1,N1ZZ,{},{},{clocks},{block}", leaves.date(), route[0].0, route[1].0);
        let import = Import::whole(format!("{HEADER},CRS_ELAPSED_TIME\n{row}"));
        prop_assert_eq!((import.column(3), import.blocks()), (vec![leaves.timestamp().to_string()], vec![block as i32]));
    }
}
