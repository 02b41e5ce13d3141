use model::cause::Cause;
use model::finding::Legality;
use model::reported::{Reported, outstanding};
use recovery::arbitration::Status;
use recovery::feed::receive;

use super::{Live, lisbon, mvt, question, status, told};
use crate::airline::{Airline, at, changed, delay, grounded};

#[test]
fn a_departure_that_breaks_nothing_is_recorded_and_opens_no_case() {
    let mut live = Live::new(&lisbon(), "11:10");
    let update = live.hear(&mvt("FRA", "AD1055/1107 EA1348 LIS\nDL15/0010\nPX162\nSI LATE BOARDING"));
    assert_eq!(status(&update), Status::NoAction);
    assert_eq!(update.notes, ["ZZ412/2026-12-14/FRA left at 10:55Z, 10 min late; is due at 13:53Z, 8 min late."]);
    assert!(update.network.is_some());
    assert_eq!(live.waiting().legs, [], "a later case has no reason to list it");

    let repeat = live.hear(&mvt("FRA", "AD1055/1107 EA1348 LIS\nDL15/0010"));
    assert!(repeat.network.is_none() && status(&repeat) == Status::NoAction);
}

#[test]
fn a_technical_estimate_opens_a_case_that_a_swap_wins() {
    let mut live = Live::new(&lisbon().booking("B1", 150, "ZZ412"), "09:00");
    let decision = live.decide(&mvt("FRA", "ED141345\nDL41/0300"));
    assert_eq!(decision.disruptions.len(), 1);
    assert_eq!(changed(decision.baseline.as_ref().unwrap(), "ZZ413").departure, at("17:15"));
    let swapped = changed(&decision.options[0], "ZZ412");
    assert_eq!((swapped.tail.as_str(), swapped.departure), ("D-AZZB", at("10:45")));
}

#[test]
fn a_delay_across_midnight_and_the_new_year_is_ten_minutes() {
    let airline = Airline::default().aircraft("D-AZZA", "FRA");
    let airline = airline.row("flights", "ZZ412,FRA,LIS,2026-12-31T23:55:00Z,2027-01-01T02:55:00Z,D-AZZA");
    let mut live = Live { now: "2027-01-01T00:25:00Z".parse().unwrap(), ..Live::new(&airline, "00:00") };
    let update = live.hear("MVT\nZZ412/31.DAZZA.FRA\nAD0005/0020");
    assert_eq!(told(&update), ["ZZ412/2027-01-01/FRA is delayed 10 min (other)"]);
    assert_eq!(update.notes, ["ZZ412/2027-01-01/FRA left at 00:05Z, 10 min late."]);
}

#[test]
fn an_early_departure_before_midnight_is_not_a_day_late() {
    let airline = Airline::default().aircraft("D-AZZA", "LIS").flies("D-AZZA", &["ZZ412 LIS FRA 24:05 27:05"]);
    let update = Live::new(&airline, "24:15").hear("MVT\nZZ412/15.DAZZA.LIS\nAD2358/0009");
    assert_eq!(update.notes, ["ZZ412/2026-12-15/LIS left at 14 Dec 23:58Z, 7 min early."]);
}

#[test]
fn delay_codes_give_the_cause() {
    for (lines, cause) in [
        ("DL41/0300", Cause::Technical),
        ("DL81/41/0200/0100", Cause::Atc),
        ("DL81/64/0100/0200", Cause::Crew),
        ("DL93/72/0200/0100", Cause::Weather),
        ("DL15/0010\nEDL85/0250", Cause::Security),
        ("DL51/0300\nSI BIRD STRIKE ON INBOUND", Cause::BirdStrike),
        ("DL97", Cause::OwnStrike),
        ("DLWO/0300", Cause::Weather),
        ("DL93/0300\nDLA93A///", Cause::Other),
        ("", Cause::Other),
    ] {
        let update = Live::new(&lisbon(), "09:00").hear(&mvt("FRA", &format!("ED141345\n{lines}")));
        assert_eq!(update.disruptions[0].cause(), cause, "{lines}");
    }
}

#[test]
fn code_93_is_followed_back_to_its_first_cause() {
    let mut live = Live::new(&lisbon(), "14:00");
    live.hear("MVT\nZZ413/14.DAZZA.LIS\nED141720\nDL93/0250");
    let update = live.hear(&mvt("FRA", "AD1345/1355\nDL71/0300"));
    assert_eq!(told(&update)[1], "ZZ413/2026-12-14/LIS is delayed 2 h 50 (weather)");
}

#[test]
fn a_late_arrival_holds_up_what_follows_in_this_case_and_in_later_ones() {
    let mut live = Live::new(&lisbon(), "14:50");
    live.hear(&mvt("FRA", "AD1045/1057 EA1340 LIS"));
    let decision = live.decide(&mvt("LIS", "AA1440/1448"));
    for plan in [decision.baseline.as_ref().unwrap(), &decision.options[0], &live.waiting()] {
        let flown = changed(plan, "ZZ412");
        assert_eq!((flown.departure, flown.arrival), (at("10:45"), at("14:48")));
        assert_eq!(changed(plan, "ZZ413").departure, at("15:18"));
    }
}

#[test]
fn a_leg_that_has_left_is_never_held_by_what_was_expected() {
    let mut live = Live::new(&lisbon(), "11:10");
    live.hear(&mvt("FRA", "ED141345\nDL41/0300"));
    let standing = [delay("ZZ412", 180, Cause::Technical), grounded("D-AZZB", "09:00", "12:00")];
    let reports = Reported::all(&live.network, live.now, &standing);
    let update = receive(&live.network, &reports, &mvt("FRA", "AD1050/1100"), live.now);
    assert_eq!(status(&update), Status::NoAction);
    live.network = update.network.unwrap();
    assert_eq!(outstanding(&live.network, live.now, &reports), [None, Some(standing[1].clone())]);
    let baseline = live.case(standing.to_vec()).baseline.unwrap();
    assert_eq!((baseline.legs.len(), changed(&baseline, "ZZ412").departure), (1, at("10:50")));
}

#[test]
fn a_short_delay_opens_a_case_if_it_breaks_a_connection_or_a_rule() {
    let late = mvt("FRA", "ED141105");
    assert_eq!(status(&Live::new(&lisbon(), "09:00").hear(&late)), Status::NoAction);
    let onward = lisbon().aircraft("C", "LIS").flies("C", &["ZZ7 LIS OPO 14:30 15:30"]).booking("B1", 3, "ZZ412 ZZ7");
    assert_eq!(status(&Live::new(&onward, "09:00").hear(&late)), Status::Running);
    let curfew = lisbon().row("curfews", "FRA,18:30,05:00,arrivals");
    assert_eq!(Live::new(&curfew, "09:00").decide(&late).baseline.unwrap().legality, Legality::Illegal);
}

#[test]
fn which_estimate_stands() {
    let signed = |time: &str, text: String| format!("QU FRAOOZZ\n.FRAKKZZ 14{time}\n{text}");
    let (late, sooner) = (mvt("FRA", "ED141345"), mvt("FRA", "ED141200"));
    let corrected = format!("COR\n{sooner}");
    for (first, second, stands) in [
        (late.clone(), sooner.clone(), ["12:00", "13:45"]),
        (late.clone(), corrected.clone(), ["12:00", "13:45"]),
        (signed("0850", late.clone()), sooner.clone(), ["12:00", "13:45"]),
        (mvt("FRA", "NI141400"), sooner.clone(), ["12:00", "14:00"]),
        (signed("0830", late.clone()), signed("0850", sooner.clone()), ["12:00"; 2]),
        (signed("0850", late.clone()), signed("0830", corrected), ["13:45"; 2]),
        (signed("0850", late.clone()), signed("0850", sooner.replace("MVT", "MVT COR")), ["12:00"; 2]),
        (mvt("FRA", "AD1250"), late.clone(), ["12:50"; 2]),
        (mvt("FRA", "AD1250"), format!("COR\n{}", mvt("FRA", "AD1205")), ["12:05"; 2]),
    ] {
        for (order, stands) in [[&first, &second], [&second, &first]].into_iter().zip(stands) {
            let mut live = Live::new(&lisbon(), "09:00");
            order.iter().for_each(|text| drop(live.hear(text)));
            assert_eq!(changed(&live.waiting(), "ZZ412").departure, at(stands), "{order:?}");
        }
    }
}

#[test]
fn a_return_to_the_ramp_undoes_the_departure() {
    let mut live = Live::new(&lisbon(), "11:20");
    live.hear(&mvt("FRA", "AD1045"));
    let decision = live.decide(&mvt("FRA", "AD1045 RR1115\nED141500\nDL41/0415"));
    assert_eq!(changed(&decision.options[0], "ZZ412").tail, "D-AZZB");
    live.now = at("15:30");
    assert_eq!(told(&live.hear(&mvt("FRA", "AD1510/1520"))), ["ZZ412/2026-12-14/FRA is delayed 4 h 25 (technical)"]);
}

#[test]
fn a_diversion_follows_the_aircraft_to_the_alternate_and_on() {
    let mut live = Live::new(&lisbon(), "13:00");
    let decision = live.decide("DIV\nZZ412/14.DAZZA.LIS\nEA1330 OPO\nDR72 PX162");
    let diverted = "ZZ412/2026-12-14/FRA diverts to OPO, on blocks 13:35Z (weather)";
    assert_eq!(decision.disruptions[0].describe(live.now).to_string(), diverted);
    live.now = at("15:20");
    live.hear(&mvt("OPO", "AA1340/1350"));
    live.hear(&mvt("OPO", "AD1510/1520 EA1555 LIS"));
    let times: Vec<_> = live.waiting().legs.iter().map(|leg| (leg.departure, leg.arrival)).collect();
    assert_eq!(times, [(at("10:45"), at("13:50")), (at("15:10"), at("16:00")), (at("16:30"), at("19:30"))]);
}

#[test]
fn a_forced_return_is_a_diversion_to_the_origin() {
    let update = Live::new(&lisbon(), "11:45").hear(&mvt("FRA", "AD1045/1055\nFR1130/1140\nDL41"));
    assert_eq!(told(&update), ["ZZ412/2026-12-14/FRA diverts to FRA, on blocks 11:40Z (technical)"]);
}

#[test]
fn each_station_of_a_through_flight_means_its_own_leg() {
    let legs = ["ZZ0412 FRA LIS 20:00 23:00", "ZZ0412 LIS OPO 24:30 25:30"];
    let airline = Airline::default().aircraft("D-AZZA", "FRA").flies("D-AZZA", &legs);
    let mut live = Live::new(&airline, "25:00");
    assert!(live.hear(&mvt("LIS", "AA2301/2305")).notes[0].starts_with("ZZ0412/2026-12-14/FRA arrived"));
    assert!(live.hear(&mvt("LIS", "AD0035/0045")).notes[0].starts_with("ZZ0412/2026-12-15/LIS left at 00:35Z"));
}

#[test]
fn a_message_that_does_not_fit_is_asked_about_and_the_others_are_kept() {
    let mut live = Live::new(&lisbon(), "11:10");
    let update = live.hear(&format!("MVT\nZZ999/14.DAZZA.FRA\nAD1050\n{}", mvt("FRA", "AD1050")));
    assert!(question(&update).contains("line 1: the schedule has no ZZ999 on 2026-12-14 from FRA"));
    assert!(update.network.is_some());
    for text in
        [mvt("MUC", "AD1050"), mvt("FRA", "ED281050"), mvt("FRA", "AD141050 EA141000 LIS"), mvt("LIS", "ED141500")]
    {
        let update = Live::new(&lisbon(), "11:10").hear(&text);
        assert!(update.network.is_none() && question(&update).contains("line 1: "), "{text}");
    }
}
