//! Slots, ground stops and call signs.

use formats::messages::withdraw;
use model::network::message_log::Delivery;
use recovery::arbitration::Status;
use recovery::feed::receive_from;

use super::{Live, departure, lisbon, mvt, question, status, told};
use crate::airline::{Airline, at};

fn slot(title: &str, more: &str) -> String {
    format!("-TITLE {title}\n-ARCID ZZA412\n-ADEP EDDF\n-ADES LPPT\n-EOBD 261214\n-EOBT 1045\n{more}\n-TAXITIME 0020\n")
}

#[test]
fn a_slot_is_revised_either_way_and_cancelled() {
    let mut live = Live::new(&lisbon(), "09:00");
    let first = live.hear(&slot("SAM", "-CTOT 1305 -REGCAUSE CA 83").replace('\n', " ").to_lowercase());
    assert_eq!(told(&first), ["ZZ412/2026-12-14/FRA is delayed 2 h (atc)"]);
    for (text, leaves) in [
        (slot("SRM", "-NEWCTOT 1405"), Some("13:45")),
        (slot("SRM", "-NEWCTOT 1205"), Some("11:45")),
        (slot("SLC", "-REASON OUTREG"), None),
        (slot("FLS", "-COMMENT NOT\nAVAILABLE"), Some("13:45")),
        (slot("DES", ""), None),
    ] {
        live.hear(&text);
        assert_eq!(departure(&live, "ZZ412"), leaves.map(at), "{text}");
    }
}

#[test]
fn a_slot_and_an_estimate_stand_apart() {
    let mut live = Live::new(&lisbon(), "09:00");
    live.hear(&slot("SAM", "-CTOT 1305"));
    let decision = live.decide(&mvt("FRA", "ED1500\nDL41"));
    let legs = decision.options.iter().flat_map(|option| &option.legs);
    assert!(legs.filter(|leg| leg.leg.starts_with("ZZ412/")).all(|leg| leg.cancelled || leg.departure >= at("12:45")));
    let mut sooner = live.clone();
    sooner.hear(&mvt("FRA", "ED1100"));
    assert_eq!(departure(&sooner, "ZZ412"), Some(at("12:45")));
    live.hear(&slot("SLC", ""));
    assert_eq!(departure(&live, "ZZ412"), Some(at("15:00")));
}

#[test]
fn only_our_own_call_signs_are_ours() {
    let live = Live::new(&lisbon(), "09:00");
    let sam = |call_sign| live.clone().hear(&slot("SAM", "-CTOT 1305").replace("ZZA412", call_sign));
    assert_eq!(told(&sam("ZZA4KF")).len(), 1);
    assert!(question(&sam("DLH412")).contains("no DLH412"));
    let mut airline = live.network.airline.clone();
    assert_eq!(airline.own_flight("zza 0412").as_deref(), Some("ZZ412"));
    airline.icao = Some("QZX".into());
    assert_eq!((airline.own_flight("QZX412").as_deref(), airline.own_flight("ZZA412")), (Some("ZZ412"), None));
    (airline.code, airline.icao) = ("SW".into(), None);
    assert_eq!(airline.own_flight("SWA412"), None);
}

fn advisory(number: u8, title: &str, body: &str) -> String {
    format!(
        "ATCSCC ADVZY 0{number} ORD/ZAU 12/14/2026 CDM {title}\nCTL ELEMENT: ORD\n{body}\nCOMMENTS:\n26/12/14 14:{number}\n"
    )
}

#[test]
fn a_ground_stop_holds_flights_from_its_centres_until_it_is_cancelled() {
    let airline =
        (Airline::default().aircraft("N1", "DTW").aircraft("N2", "LAX").aircraft("N3", "ORD").aircraft("N4", "CLE"))
            .flies("N1", &["ZZ1 DTW ORD 15:10 16:30"])
            .flies("N2", &["ZZ2 LAX ORD 15:10 19:10"])
            .flies("N3", &["ZZ3 ORD DTW 15:10 16:30"])
            .flies("N4", &["ZZ4 CLE ORD 14:20 15:40"]);
    let stop = |number, until| {
        let body = format!("GROUND STOP PERIOD: 14/1500Z - 14/{until}Z\nDEP FACILITIES INCLUDED: (Manual) ZAU\n ZOB");
        advisory(number, "GROUND STOP", &body)
    };
    let mut live = Live::new(&airline, "15:00");
    let update = live.hear(&stop(50, "1700"));
    assert!(matches!(&told(&update)[..], [only] if only.starts_with("ZZ1/")), "{:?}", update.notes);
    let held = departure(&live, "ZZ1").unwrap();
    live.hear(&stop(52, "1800"));
    live.hear(&stop(50, "1700"));
    assert_eq!(departure(&live, "ZZ1"), Some(held + 60));
    live.hear(&advisory(55, "GS CNX", "GS CNX PERIOD: 14/1455Z - 14/1900Z"));
    assert_eq!(departure(&live, "ZZ1"), None);
    assert!(question(&live.hear(&advisory(56, "GROUND DELAY PROGRAM", ""))).contains("EDCT"));
}

#[test]
fn a_departure_on_another_aircraft_is_a_swap_until_the_two_meet() {
    let airline = (Airline::default().aircraft("D-AZZA", "FRA").aircraft("D-AZZB", "FRA"))
        .flies("D-AZZA", &["ZZ412 FRA LIS 08:00 11:00", "ZZ413 LIS FRA 12:00 15:00", "ZZ414 FRA MUC 17:00 18:00"])
        .flies("D-AZZB", &["ZZ500 FRA MAD 09:00 11:30", "ZZ501 MAD FRA 12:30 15:00", "ZZ502 FRA HAM 17:00 18:00"]);
    let live = Live::new(&airline, "08:15");
    let tails = |network: &model::network::Network| {
        let moved = network.legs.iter().zip(&live.network.legs).filter(|(is, was)| is.tail != was.tail);
        moved.map(|(leg, _)| leg.flight.clone()).collect::<Vec<_>>()
    };
    let delivery = Delivery { case: "one".into(), at: Default::default() };
    let update = receive_from(&live.network, &[], "MVT\nZZ412/14.DAZZB.FRA\nAD0800/0812", live.now, &delivery);
    assert_eq!(status(&update), Status::NoAction, "{:?}", update.answer);
    let swapped = update.network.unwrap();
    assert_eq!(tails(&swapped), ["ZZ412", "ZZ500", "ZZ413", "ZZ501"]);
    assert_eq!(withdraw(&swapped, "one").as_ref(), Some(&*live.network));
    let mut corrected = Live { network: swapped, now: live.now };
    corrected.hear("COR\nMVT\nZZ412/14.DAZZA.FRA\nAD0800/0812");
    assert_eq!(tails(&corrected.network), [""; 0]);
}
