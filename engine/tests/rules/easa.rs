//! EASA's scheme, beyond the plain limits.

use model::finding::Legality;
use model::time::{Minutes, Time};

use crate::airline::{Airline, DAY, H, local, monday};
use crate::outcome::{Inputs, Judged, delay};

const ROUTE: [&str; 2] = ["FRA", "MUC"];

fn easa() -> Airline {
    Airline::new("easa", "FRA")
}

fn at(clock: &str) -> Time {
    monday("FRA", clock)
}

fn limit(airline: &Airline, member: &str) -> Minutes {
    airline.audit().flight_duty(member).limit_minutes.unwrap()
}

#[test]
fn table_2_loses_half_an_hour_a_sector_down_to_nine_hours() {
    let rows = [
        ("04:59", 660),
        ("05:00", 720),
        ("05:14", 720),
        ("05:15", 735),
        ("05:30", 750),
        ("05:59", 765),
        ("06:00", 780),
    ];
    let afternoon = (0..8).map(|step| (at("13:30") + 30 * step, 765 - 15 * step));
    for (report, two_sectors) in rows.into_iter().map(|(clock, cell)| (at(clock), cell)).chain(afternoon) {
        for sectors in 1..=10 {
            let mut airline = easa();
            airline.flies(ROUTE, report, sectors, 8 * H, "");
            assert_eq!(limit(&airline, "C1"), (two_sectors - 30 * (sectors - 2).max(0)).max(540), "{report} {sectors}");
        }
    }
    let mut airline = easa();
    airline.flies(ROUTE, at("08:00"), 11, 8 * H, "");
    airline.audit().breaks("ORO.FTL.205(b)");
}

#[test]
fn a_crew_with_no_recorded_journey_gets_the_tightest_state() {
    // 08:00 in New York is 14:00 at base, which would give 12 h 30; the unknown state gives 11 h.
    for earlier_duty_at_base in [false, true] {
        let (mut airline, report) = (easa(), monday("JFK", "08:00"));
        if earlier_duty_at_base {
            airline.flies(ROUTE, report - 10 * DAY, 2, 4 * H, "");
        }
        for day in 0..2 {
            airline.flies(["JFK", "BOS"], report + day * DAY, 2, 4 * H, "");
            assert_eq!(limit(&airline, "C1"), 11 * H);
        }
    }
}

#[test]
fn a_layover_moves_from_the_home_clock_through_unknown_to_the_local_one() {
    for (days, managed, expected) in
        [(1, false, 12 * H + 30), (2, false, 11 * H), (2, true, 12 * H), (3, false, 13 * H)]
    {
        let mut airline = easa();
        if managed {
            airline.setting("fatigue_risk_management", "true");
        }
        airline.crosses("FRA", "JFK", at("10:00"), 9 * H, "");
        airline.crosses("JFK", "FRA", monday("JFK", "08:00") + days * DAY, 8 * H, "");
        assert_eq!(limit(&airline, "C1"), expected, "{days} days");
    }
}

#[test]
fn cabin_crew_who_report_early_keep_the_pilots_row_and_extension() {
    for (early, more, expected) in [(H, "", 14 * H), (H + 1, "", 12 * H + 45), (H, "planned_extension=yes", 15 * H)] {
        let (mut airline, report) = (easa(), if more.is_empty() { at("06:50") } else { at("07:00") });
        let legs = airline.flies(ROUTE, report, 2, 8 * H, more);
        airline.team = "P1 A1";
        assert_eq!(limit(airline.works(&legs, report - early, 8 * H + early, more), "A1"), expected);
    }
}

#[test]
fn a_planned_extension_is_limited_and_paid_for_in_rest() {
    let extended = |days: &[i32], clock: &str| {
        let mut airline = easa();
        days.iter().for_each(|day| _ = airline.flies(ROUTE, at(clock) + day * DAY, 2, 8 * H, "planned_extension=yes"));
        limit(&airline, "C1")
    };
    assert_eq!(extended(&[0, 2], "08:00"), 14 * H);
    assert_eq!(extended(&[0, 2, 6], "08:00"), 13 * H);
    assert_eq!(extended(&[0, 2, 7], "08:00"), 14 * H);
    assert_eq!([extended(&[0], "06:14"), extended(&[0], "06:15"), extended(&[0], "19:00")], [780, 795, 660]);
    for (rest_before, needed_after) in [(14 * H, 14 * H), (14 * H - 1, 16 * H)] {
        let mut airline = easa();
        airline.flies(ROUTE, at("08:00") - rest_before - 4 * H, 2, 4 * H, "");
        airline.flies(ROUTE, at("08:00"), 2, 8 * H, "planned_extension=yes");
        airline.flies(ROUTE, at("16:00") + needed_after - 1, 2, 4 * H, "");
        assert_eq!(airline.audit().about("(ORO.FTL.235(a))").margin_minutes, Some(-1));
    }
}

#[test]
fn a_split_duty_earns_half_of_a_break_that_counts() {
    // The sectors land at report + 1 h 05 and leave at report + 9 h 40.
    let earned = |report: &str, from: Minutes, length: Minutes, bed: &str| {
        let (mut plain, mut split, from) = (easa(), easa(), at(report) + from);
        plain.flies(ROUTE, at(report), 2, 10 * H, "");
        let pause = format!("break_start={from}; break_end={}; suitable_accommodation={bed}", from + length);
        split.flies(ROUTE, at(report), 2, 10 * H, &pause);
        limit(&split, "C1") - limit(&plain, "C1")
    };
    assert_eq!([earned("08:00", 2 * H, 3 * H, "no"), earned("08:00", 2 * H, 3 * H - 1, "yes")], [90, 0]);
    assert_eq!([earned("08:00", 2 * H, 7 * H, "yes"), earned("08:00", 2 * H, 7 * H, "no")], [210, 180]);
    assert_eq!(earned("22:00", 2 * H, 4 * H, "no"), H, "the circadian low earns nothing without a bed");
    assert_eq!(earned("08:00", 65, 515, "yes"), (515 - 30) / 2, "half an hour on the ground is work");
}

#[test]
fn a_late_arrival_eats_into_the_break() {
    let (mut airline, from) = (easa(), at("10:00"));
    let legs = airline.flies(ROUTE, at("08:00"), 2, 14 * H, &format!("break_start={from}; break_end={}", from + 4 * H));
    airline.waits(at("08:30"), &[delay(&legs[0], H, "atc")]).is_legal();
    airline.waits(at("08:30"), &[delay(&legs[0], H + 1, "atc")]).is(Legality::NeedsConsent, &["ORO.FTL.205(b)"]);
}

#[test]
fn augmented_limits_need_a_facility_three_sectors_at_most_and_recorded_rest() {
    let crewed = |sectors: i32, class: &str, more: &str| {
        let mut airline = Airline { team: "C1 F1 F2", ..easa() };
        airline.flies(ROUTE, at("08:00"), sectors, 15 * H, more);
        airline.set("aircraft", "", &format!("rest_class={class}")).audit()
    };
    crewed(3, "1", "inflight_rest_minutes=120").is_legal();
    crewed(4, "1", "inflight_rest_minutes=120").breaks("ORO.FTL.205(b)");
    crewed(3, "", "inflight_rest_minutes=120").breaks("ORO.FTL.205(b)");
    crewed(3, "1", "").is(Legality::Unknown, &["CS FTL.1.205(c)"]);
    for (block, expected) in [(9 * H, 16 * H), (9 * H + 1, 17 * H)] {
        let mut airline = Airline { team: "C1 F1 F2", ..easa() };
        airline.crosses("FRA", "JFK", at("08:00"), H + block, "");
        assert_eq!(limit(airline.set("aircraft", "", "rest_class=1"), "C1"), expected);
    }
}

#[test]
fn discretion_is_three_hours_when_augmented_and_does_not_waive_cabin_rest() {
    let mut airline = Airline { team: "C1 F1 F2 F3 P1 A1", ..easa() };
    let leg = airline.crosses("FRA", "JFK", at("08:00"), 9 * H, "inflight_rest_minutes=180");
    airline.set("aircraft", "", "rest_class=3");
    let late = |airline: &Airline, minutes| airline.waits(at("08:30"), &[delay(&leg, minutes, "atc")]);
    late(&airline, 9 * H).is(Legality::NeedsConsent, &["CS FTL.1.205(c)"]);
    late(&airline, 9 * H + 1).breaks("CS FTL.1.205(c)");
    late(airline.set("duties", "crew_id=A1", "inflight_rest_minutes=179"), 9 * H).breaks("CS FTL.1.205(c)");
}

#[test]
fn home_standby_at_night_is_not_counted_until_the_call() {
    for (start, called, expected) in [("00:00", "07:30", 13 * H), ("00:00", "01:00", 11 * H), ("-2", "07:30", 8 * H)] {
        let (mut airline, start) = (easa(), if start == "-2" { at("00:00") - 2 * H } else { at(start) });
        airline.duty("home_standby", start, 12 * H, &format!("called={}", at(called))).flies(
            ROUTE,
            at("09:00"),
            2,
            4 * H,
            "",
        );
        assert_eq!(limit(&airline, "C1"), expected);
    }
}

#[test]
fn rest_is_fourteen_hours_after_crossing_zones_and_cannot_be_reduced() {
    for (rest, more) in [(14 * H, ""), (14 * H - 1, ""), (14 * H - 1, "reduced_rest=yes")] {
        let mut airline = easa();
        airline.setting("fatigue_risk_management", "true").crosses("FRA", "JFK", at("10:00"), 9 * H, "");
        airline.crosses("JFK", "FRA", at("19:00") + rest, 8 * H, more);
        assert_eq!(airline.audit().about("Rest of").margin_minutes, Some(rest - 14 * H));
    }
}

#[test]
fn reduced_rest_needs_fatigue_management_and_is_paid_back() {
    let mut airline = easa();
    airline.flies(ROUTE, at("06:00"), 1, 13 * H, "");
    airline.flies(["MUC", "FRA"], at("19:00") + 11 * H, 1, 4 * H, "reduced_rest=yes");
    airline.audit().breaks("ORO.FTL.235(b)");
    airline.setting("fatigue_risk_management", "true").audit().is_legal();
    assert_eq!(limit(&airline, "C1"), 11 * H);
    airline.flies(ROUTE, at("10:00") + DAY + 14 * H - 1, 2, 4 * H, "");
    assert_eq!(airline.audit().about("(ORO.FTL.235(a))").margin_minutes, Some(-1));
}

#[test]
fn ground_work_after_flying_lengthens_the_rest() {
    let mut airline = easa();
    airline.flies(ROUTE, at("06:00"), 2, 12 * H, "");
    airline.duty("ground", at("18:00"), 2 * H, "").flies(ROUTE, at("20:00") + 13 * H, 2, 4 * H, "");
    assert_eq!(airline.audit().about("(ORO.FTL.235(a))").margin_minutes, Some(-H));
}

#[test]
fn nights_at_base_follow_a_long_haul_rotation_and_one_more_when_it_reverses() {
    let mut rotation = easa();
    rotation.crosses("FRA", "JFK", at("10:00"), 9 * H, "");
    rotation.crosses("JFK", "FRA", at("10:00") + DAY, 8 * H, "");
    let next = |to: &str, report: Time| {
        let mut airline = rotation.clone();
        airline.crosses("FRA", to, report, 8 * H, "");
        airline.audit()
    };
    next("JFK", at("06:00") + 3 * DAY).is_legal();
    next("JFK", at("05:59") + 3 * DAY).breaks("CS FTL.1.235(b)");
    next("DEL", at("06:00") + 3 * DAY).breaks("CS FTL.1.235(b)");
    next("DEL", at("06:00") + 4 * DAY).is_legal();
    rotation.duty("ground", at("10:00") + 2 * DAY, H, "").audit().breaks("CS FTL.1.235(b)");
}

#[test]
fn an_early_start_after_a_late_finish_needs_a_local_night() {
    let roster = |length: Minutes| {
        let mut airline = easa();
        airline.flies(ROUTE, at("00:00"), 2, length, "");
        airline.flies(ROUTE, at("05:30") + DAY, 2, 4 * H, "");
        airline.audit()
    };
    roster(4 * H).breaks("CS FTL.1.235(a)");
    let mut airline = easa();
    airline.flies(ROUTE, at("08:00"), 2, 4 * H, "");
    airline.flies(ROUTE, at("05:30") + DAY, 2, 4 * H, "");
    airline.audit().is_legal();
}

#[test]
fn consecutive_night_duties_hold_four_sectors_at_most() {
    let nights = |count: i32, sectors: i32| {
        let mut airline = easa();
        (0..count).for_each(|day| _ = airline.flies(ROUTE, at("22:00") + day * DAY, sectors, 6 * H, ""));
        airline.audit()
    };
    nights(2, 4).is_legal();
    nights(1, 6).is_legal();
    nights(2, 5).breaks("CS FTL.1.205(a)");
}

#[test]
fn after_four_early_starts_only_sixty_hours_is_a_recovery_rest() {
    let roster = |earlies: i32, back: i32, days: i32| {
        let mut airline = easa();
        (4 - earlies..4).for_each(|day| _ = airline.flies(ROUTE, at("05:30") + day * DAY, 2, 4 * H, ""));
        (back..back + days).for_each(|day| _ = airline.flies(ROUTE, at("10:00") + day * DAY, 2, 4 * H, ""));
        airline.audit()
    };
    roster(3, 5, 5).is_legal();
    roster(4, 6, 5).is_legal();
    roster(4, 5, 2).is_legal();
    roster(4, 5, 3).breaks("ORO.FTL.235(d)");
}

#[test]
fn a_recovery_rest_holds_two_local_nights() {
    let resumes = |released: &str| {
        let mut airline = easa();
        airline.duty("ground", at(released) - 5 * DAY, H, "");
        (1..=4).for_each(|day| _ = airline.duty("ground", at(released) - day * DAY, H, ""));
        airline.duty("ground", at(released) - H, H, "");
        (0..3).for_each(|day| _ = airline.flies(ROUTE, at(released) + 36 * H + day * DAY, 2, 4 * H, ""));
        airline.audit()
    };
    resumes("18:00").is_legal();
    resumes("17:59").breaks("ORO.FTL.235(d)");
}

#[test]
fn flight_time_is_capped_by_calendar_year_and_by_twelve_months() {
    for (date, days_back, cap) in [("2026-12-14", 30, 900), ("2027-01-31", 30, 1000)] {
        let flown = |past: Minutes| {
            let (mut airline, report) = (easa(), local("FRA", &format!("{date}T08:00")));
            let latest = report - (days_back + 1) * DAY;
            airline.has_flown(cap * H - 40 + past, latest).flies(ROUTE, report, 2, 4 * H, "");
            airline.audit_from(report)
        };
        flown(0).is_legal();
        flown(1).breaks("ORO.FTL.210(b)");
        assert_eq!(flown(1).about("Flight time in").limit_minutes, Some(cap * H));
    }
}

#[test]
fn ground_work_and_positioning_before_flying_are_flight_duty_but_no_sector() {
    for lead_in in ["ground", "own row", "same row"] {
        let mut airline = easa();
        let ride = airline.leg("MUC", "FRA", at("08:45"), H);
        let legs = airline.shuttle(ROUTE, at("10:00"), 2, 4 * H);
        match lead_in {
            "ground" => airline.duty("ground", at("08:00"), 2 * H, "").works(&legs, at("10:00"), 4 * H, ""),
            "own row" => airline.duty("flight", at("08:00"), 2 * H, &format!("positioning={ride}")).works(
                &legs,
                at("10:00"),
                4 * H,
                "",
            ),
            _ => airline.works(&legs, at("08:00"), 6 * H, &format!("positioning={ride}")),
        };
        let audit = airline.audit_from(at("09:00"));
        audit.is_legal();
        assert_eq!(
            (audit.flight_duty("C1").time("report"), audit.flight_duty("C1").input("sectors")),
            (at("08:00"), "2")
        );
    }
}

#[test]
fn positioning_after_flying_is_duty_but_not_flight_duty() {
    let mut airline = easa();
    let (flown, ride) = (airline.leg("FRA", "MUC", at("09:00"), H), airline.leg("MUC", "FRA", at("22:00"), H));
    airline.works(&[flown], at("08:00"), 15 * H, &format!("positioning={ride}"));
    assert_eq!(airline.audit().flight_duty("C1").margin_minutes, Some(11 * H));
    airline.flies(ROUTE, at("23:00") + 14 * H, 2, 4 * H, "");
    assert_eq!(airline.audit().about("(ORO.FTL.235(a))").margin_minutes, Some(-H));
}
