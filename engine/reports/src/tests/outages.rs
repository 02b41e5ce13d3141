//! Where a report puts an aircraft or a crew member, and how long a member is off.

use std::sync::Arc;

use model::network::Network;
use model::time::Time;
use recovery::feed;

use crate::tests::{check_at, network, network_with};

/// Two minutes after ZZ412 was to leave Frankfurt for Lisbon.
fn just_after_departure() -> Time {
    "2026-12-14T10:47:00Z".parse().unwrap()
}

#[test]
fn a_report_beats_the_assumption_that_a_leg_left() {
    check_at(
        &network(),
        just_after_departure(),
        &[
            (
                "D-AZZA at FRA 10:47Z-14:47Z technical",
                "D-AZZA AOG at FRA for 4 hours | D-AZZA AOG FRA 4 hrs | D-AZZA AOG on stand for 4 hours | \
                 ZZ412 AOG before departure, 4 hours | ZZ412 AOG at the gate for 4h | D-AZZA AOG 4h, still in Frankfurt | \
                 D-AZZA AOG for 4 hours, hyd leak at FRA | D-AZZA AOG for 4 hours, has not left | D-AZZA AOG 4h, FRA | \
                 D-AZZA AOG for 4 hours FRA | D-AZZA AOG on stand 12 for 4 hours | D-AZZA AOG 4h, leak found on walkaround",
            ),
            (
                "D-AZZA at LIS 13:45Z-17:45Z technical",
                "D-AZZA AOG on arrival for 4 hours | ZZ412 AOG after landing for 4 hours | \
                 D-AZZA will be AOG on arrival at LIS, 4 hours | D-AZZA AOG for 4 hours in the air",
            ),
            ("D-AZZA 14:00Z-16:00Z technical", "D-AZZA out of service 1400-1600Z"),
            ("D-AZZA 10:47Z-14:47Z technical", "The aircraft for ZZ413 is grounded for 4 hours"),
            (
                "A1 at FRA 10:47Z-15 Dec 07:00Z crew",
                "Captain of ZZ412 sick today at the gate | A1 sick today, in Frankfurt | A1 called in sick today",
            ),
            ("A1 at LIS 13:45Z-open crew", "Captain of ZZ412 unfit after landing | A1 is fatigued after ZZ412"),
            (
                "ZZ412/14/FRA cancelled technical; D-AZZA at FRA 10:47Z-18:00Z technical",
                "ZZ412 cancelled, aircraft AOG until 18:00Z",
            ),
            (
                "?still at FRA, or out on arrival at LIS (by the schedule ZZ412/2026-12-14/FRA",
                "D-AZZA AOG for 4 hours | ZZ412 AOG until 16:00Z | A1 sick today | Captain of ZZ412 sick today | \
                 D-AZZA AOG for 4 hours, engineers at the gate | D-AZZA AOG 4h, part coming from FRA | \
                 D-AZZA AOG 4h, bird strike on landing | ZZ412 FRA-LIS AOG for 4 hours",
            ),
            ("?on its way to LIS", "D-AZZA AOG in Madrid for 4 hours"),
        ],
    );
}

#[test]
fn a_movement_message_is_no_assumption() {
    let (now, left) = (just_after_departure(), "MVT\nZZ412/14.DAZZA.FRA\nAD1040/1046 EA1335 LIS");
    let network = feed::receive(&Arc::new(network()), &[], left, now).network.unwrap();
    let table = [
        ("D-AZZA 10:47Z-14:47Z technical", "D-AZZA AOG for 4 hours"),
        ("?where is D-AZZA", "D-AZZA AOG at FRA for 4 hours"),
    ];
    check_at(&network, now, &table);
}

/// Captain A3 has only these duties, each as its start and end in UTC. Frankfurt is an hour ahead.
fn roster(duties: &[(&str, &str)]) -> Network {
    let row = |(start, end): &(&str, &str)| format!("\nA3,ground,2026-12-{start}:00Z,2026-12-{end}:00Z,FRA,");
    network_with(&duties.iter().map(row).collect::<String>())
}

#[test]
fn off_for_the_day_is_off_for_its_duties_and_the_rest_after_them() {
    let today = "A3 sick today | A3 is off today | A3 unfit today | A3 fatigued, stood down for the rest of the day | \
        A3 unavailable all day | A3 sick until midnight local";
    for (duties, until) in [
        (&[][..], "07:00Z"),
        (&[("14T12:00", "14T22:00")], "10:00Z"),
        (&[("14T20:00", "15T05:00")], "17:00Z"),
        // The roster's own rest ends early, but not in the small hours.
        (&[("14T05:00", "14T15:00"), ("15T04:30", "15T14:00")], "04:30Z"),
        (&[("15T01:00", "15T09:00")], "09:00Z"),
    ] {
        check_at(&roster(duties), crate::tests::now(), &[(&format!("A3 10:00Z-15 Dec {until} crew"), today)]);
    }
    let table = [
        ("A3 23:00Z-16 Dec 14:00Z crew", "A3 is off sick tomorrow"),
        ("A3 10:00Z-18:00Z crew", "A3 sick until 18:00Z | A3 unavailable for 8 hours"),
        ("A3 10:00Z-open crew", "A3 unavailable | A3 unfit"),
        ("A3 14:00Z-open crew", "A3 sick from 14:00Z"),
    ];
    check_at(&roster(&[("15T18:00", "16T02:00")]), crate::tests::now(), &table);
}
