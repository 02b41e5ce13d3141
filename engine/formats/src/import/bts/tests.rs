use std::io::Write;

use model::network::Network;

use super::*;
use crate::folder::read_folder;

const HEADER: &str = "YEAR,MONTH,DAY,AIRLINE,FLIGHT_NUMBER,TAIL_NUMBER,ORIGIN_AIRPORT,DESTINATION_AIRPORT,\
        SCHEDULED_DEPARTURE,SCHEDULED_ARRIVAL,SCHEDULED_TIME";
const ROW: &str = "2015,3,1,WN,1,N1,DAL,HOU,700,0800,60";

fn file(rows: &[&str]) -> Vec<u8> {
    format!("{HEADER}\n{}\n", rows.join("\n")).into_bytes()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn load(files: &[Vec<u8>], selection: &Selection) -> Result<(Network, String), String> {
    let inputs: Vec<_> = files.iter().map(|bytes| ("in.csv".to_owned(), bytes.clone())).collect();
    let imported =
        crate::import::schedule(&inputs, selection, None, &|_| ()).map_err(|problems| problems.to_string())?;
    Ok((read_folder(imported.files).unwrap(), imported.notes.join("\n")))
}

fn select(carrier: &str, from: &str, to: &str) -> Selection {
    Selection { carrier: Some(carrier.into()), from: from.parse().ok(), to: to.parse().ok() }
}

#[test]
fn local_clocks_become_instants() {
    for (row, departure, block, is_noted) in [
        ("2015,3,1,WN,1,N1,LAX,JFK,2300,0720,320", "2015-03-02T07:00Z", 320, false),
        ("2015,3,1,WN,1,N1,LAX,JFK,2300,0720,", "2015-03-02T07:00Z", 320, false),
        ("2015,3,1,WN,1,N1,DAL,HOU,2400,100,60", "2015-03-02T06:00Z", 60, false),
        ("2015,3,1,WN,1,N1,DAL,HOU,2300,2400,60", "2015-03-02T05:00Z", 60, false),
        ("2015,3,2,WN,1,N1,GUM,HNL,0700,1810,430", "2015-03-01T21:00Z", 430, false),
        ("2015,11,1,WN,1,N1,DAL,HOU,0130,0230,60", "2015-11-01T07:30Z", 60, false),
        ("2015,3,1,WN,1,N1,DAL,HOU,0700,0800,75", "2015-03-01T13:00Z", 60, true),
        ("2015,3,1,WN,1,N1,DAL,HOU,0700,0655,55", "2015-03-01T13:00Z", 55, true),
    ] {
        let (network, notes) = load(&[file(&[row])], &Selection::default()).unwrap();
        assert_eq!((network.legs[0].departure, network.legs[0].block()), (departure.parse().unwrap(), block), "{row}");
        assert_eq!(notes.contains("disagrees"), is_noted, "{row}");
    }
}

#[test]
fn each_selected_row_is_one_leg() {
    let others = ["2015,3,1,WN,2,N1,HOU,DAL,825,925,60", "2015,3,1,WN,1,,DAL,AUS,900,1000,60"];
    let left_out = ["2015,3,2,WN,1,N1,DAL,HOU,700,800,60", "2015,3,1,AA,1,N2,???,HOU,700,800,60"];
    let files = [file(&[ROW]), gzipped(&file(&[ROW, others[0], others[1]])), file(&left_out)];
    let (network, notes) = load(&files, &select("wn", "2015-03-01", "2015-03-01")).unwrap();
    assert_eq!(network.leg_count(), 3);
    assert!(["counted once", "NO-TAIL", "WN1A/2015-03-01/DAL"].iter().all(|note| notes.contains(note)), "{notes}");
    assert_eq!((network.aircraft[0].seats, network.aircraft[0].min_turn), (Some(143), Some(25)));
    assert_eq!(network.bookings.iter().map(|booking| booking.passengers).sum::<i32>(), 3 * 114);
    assert!(network.bookings.iter().all(|booking| booking.passengers <= 30));
}

#[test]
fn faults_name_their_place_and_remedy() {
    let (any, both) = (Selection::default, file(&[ROW, &ROW.replace("WN", "AA")]));
    for (bytes, selection, expected) in [
        (both.clone(), any(), "--carrier: is needed, as the input has AA and WN"),
        (both.clone(), select("XX", "", ""), "\"XX\" is not among AA and WN"),
        (both.clone(), select("WN", "2016-01-01", ""), "from 2015-03-01 to 2015-03-01"),
        (both.clone(), select("WN", "2015-03-02", "2015-03-01"), "swap them"),
        (gzipped(&both)[..60].to_vec(), any(), "in.csv: is a damaged or truncated gzip"),
        (file(&[&ROW.replace("HOU", "10397")]), any(), "in.csv, line 2, destination_airport"),
        (file(&[&ROW.replace("700", "761")]), any(), "line 2, scheduled_departure"),
        (file(&[&ROW.replace("3,1", "2,30")]), any(), "line 2, day"),
        (file(&[]), any(), "has no flights"),
        (b"day,rain\n1,2\n".to_vec(), any(), "in.csv: is not on-time data"),
    ] {
        let fault = load(&[bytes], &selection).map(|_| ()).unwrap_err();
        assert!(fault.contains(expected), "{fault}");
    }
}

#[test]
fn history_has_every_carrier_and_the_actual_times() {
    let text = "FL_DATE,OP_CARRIER,OP_CARRIER_FL_NUM,TAIL_NUM,ORIGIN,DEST,CRS_DEP_TIME,CRS_ARR_TIME,DEP_DELAY,ARR_TIME\n\
        2015-03-01,WN,1,N1,DAL,HOU,2230,2330,-5.00,0010\n2015-03-01,AA,2,,DAL,HOU,0700,0800,,\n\
        2015-03-01,AA,3,N2,DAL,10397,0700,0800,0,0800\n2015-03-02,AA,3,N2,DAL,HOU,0700,0800,0,0800\n";
    let mut flown = Vec::new();
    let inputs = [("in.csv".to_owned(), text.into())];
    let unusable = history(&inputs, |_, date| date.day() == 1, |leg| flown.push(leg)).unwrap();
    let late =
        |leg: &Flown| (leg.departed.map(|time| time - leg.departure), leg.arrived.map(|time| time - leg.arrival));
    assert_eq!(flown.iter().map(late).collect::<Vec<_>>(), [(Some(-5), Some(40)), (None, None)]);
    assert_eq!(
        (flown[0].carrier.as_str(), flown[0].tail.as_str(), flown[1].tail.as_str(), unusable),
        ("WN", "N1", "", 1)
    );
}
