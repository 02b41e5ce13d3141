//! Each limit, reached and then passed by a minute, wherever clocks and calendars are awkward.

use model::finding::{Finding, Legality};
use model::time::{Minutes, Time};
use serde_json::json;

use crate::airline::{Airline, DAY, H, local};
use crate::outcome::{Judged, delay, out};

#[derive(Clone, Copy, Debug)]
struct Place {
    route: [&'static str; 2],
    date: &'static str,
}

/// The limits are tried on the night that follows each date.
const PLACES: [Place; 7] = [
    Place { route: ["FRA", "MUC"], date: "2026-12-14" },
    Place { route: ["FRA", "MUC"], date: "2026-12-31" },
    // Summer time begins, then ends.
    Place { route: ["FRA", "MUC"], date: "2026-03-28" },
    Place { route: ["FRA", "MUC"], date: "2026-10-24" },
    Place { route: ["ORD", "MSP"], date: "2026-10-31" },
    // The same clock on different dates, then the two sides of the 180th meridian.
    Place { route: ["APW", "PPG"], date: "2026-12-14" },
    Place { route: ["NAN", "APW"], date: "2026-12-14" },
];

impl Place {
    fn at(self, clock: &str) -> Time {
        local(self.route[0], &format!("{}T{clock}", self.date))
    }

    fn next_day(self, clock: &str) -> Time {
        let date = self.date.parse::<jiff::civil::Date>().unwrap().tomorrow().unwrap();
        local(self.route[0], &format!("{date}T{clock}"))
    }

    fn evening(self) -> Time {
        self.at("20:00")
    }

    fn back(self) -> [&'static str; 2] {
        [self.route[1], self.route[0]]
    }

    /// A duty of two sectors that reports at 20:00.
    fn night(self, airline: &mut Airline, length: Minutes, more: &str) -> Vec<String> {
        airline.flies(self.route, self.evening(), 2, length, more)
    }

    fn augmented(self, airline: &mut Airline, team: &'static str, length: Minutes, class: u8) {
        airline.team = team;
        self.night(airline, length, "inflight_rest_minutes=240");
        airline.set("aircraft", "", &format!("rest_class={class}"));
    }
}

/// The rule, and a roster that goes so many minutes past it.
type Row = (&'static str, fn(&mut Airline, Place, Minutes));

#[track_caller]
fn holds(rule: &str, worse: Legality, judge: impl Fn(Place, Minutes) -> Vec<Finding>) {
    for (place, past) in PLACES.into_iter().flat_map(|place| [(place, 0), (place, 1)]) {
        let findings = judge(place, past);
        let lines: Vec<String> = findings.iter().map(Finding::line).collect();
        let wanted = if past == 0 { Legality::Legal } else { worse };
        let found = findings.iter().any(|finding| {
            (finding.rule.as_str(), finding.legality, finding.margin_minutes) == (rule, wanted, Some(-past))
        });
        let worst = findings.iter().map(|finding| finding.legality).max();
        assert!(found && worst == Some(wanted), "{rule}, {past} past at {place:?}: {lines:#?}");
    }
}

fn audited(scheme: &str, rows: &[Row]) {
    for (rule, build) in rows {
        holds(rule, Legality::Illegal, |place, past| {
            let mut airline = Airline::new(scheme, place.route[0]);
            build(&mut airline, place, past);
            airline.audit_from(place.at("06:00")).findings
        });
    }
}

#[test]
#[rustfmt::skip]
fn easa_flight_duty() {
    audited("easa", &[
        ("ORO.FTL.205(b)", |a, p, past| drop(p.night(a, 11 * H + past, ""))),
        ("ORO.FTL.205(b)", |a, p, past| drop(a.flies(p.route, p.next_day("06:00"), 10, 9 * H + past, ""))),
        ("ORO.FTL.205(d)", |a, p, past| drop(a.flies(p.route, p.at("13:00"), 2, 14 * H + past, "planned_extension=yes"))),
        ("CS FTL.1.205(c)", |a, p, past| p.augmented(a, "C1 F1 F2", 16 * H + past, 1)),
        ("CS FTL.1.205(c)", |a, p, past| p.augmented(a, "C1 F1 F2 F3", 16 * H + past, 2)),
        ("CS FTL.1.205(c)", |a, p, past| {
            p.augmented(a, "C1 F1 F2", 14 * H, 1);
            a.set("duties", "crew_id=F2", &format!("inflight_rest_minutes={}", 90 - past));
        }),
        ("CS FTL.1.205(c)", |a, p, past| {
            p.augmented(a, "C1 F1 F2", 14 * H, 1);
            a.set("duties", "", &format!("inflight_rest_minutes={}", 120 - past));
        }),
        ("CS FTL.1.205(c)", |a, p, past| {
            p.augmented(a, "C1 F1 F2 P1 A1", 15 * H, 2);
            a.set("duties", "crew_id=A1", &format!("inflight_rest_minutes={}", 120 - past));
        }),
        ("ORO.FTL.220", |a, p, past| {
            let (from, until) = (p.evening() + 3 * H, p.evening() + 7 * H);
            p.night(a, 13 * H + past, &format!("break_start={from}; break_end={until}; suitable_accommodation=yes"));
        }),
        ("ORO.FTL.205(b)", |a, p, past| drop(p.night(a.duty("airport_standby", p.evening() - 5 * H, 8 * H, ""), 10 * H + past, ""))),
        ("CS FTL.1.225(a)", |a, p, past| {
            a.duty("airport_standby", p.at("09:00"), 8 * H, "").flies(p.route, p.at("13:00"), 2, 12 * H + past, "");
        }),
        ("ORO.FTL.205(b)", |a, p, past| drop(p.night(a.duty("home_standby", p.evening() - 7 * H, 8 * H, ""), 10 * H + past, ""))),
        ("CS FTL.1.225(b)", |a, p, past| {
            a.duty("home_standby", p.evening(), 16 * H + past, "").flies(p.route, p.evening() + 5 * DAY, 2, 4 * H, "");
        }),
    ]);
}

/// A duty of `length` that ends at 20:00, then `rest`, then another.
fn rests(airline: &mut Airline, place: Place, (sectors, length): (i32, Minutes), rest: Minutes) {
    airline.flies(place.route, place.evening() - length, sectors, length, "");
    airline.flies(if sectors == 1 { place.back() } else { place.route }, place.evening() + rest, sectors, 4 * H, "");
}

#[test]
#[rustfmt::skip]
fn easa_rest_and_totals() {
    audited("easa", &[
        ("ORO.FTL.235(a)", |a, p, past| rests(a, p, (2, 6 * H), 12 * H - past)),
        ("ORO.FTL.235(a)", |a, p, past| rests(a, p, (2, 13 * H), 13 * H - past)),
        ("ORO.FTL.235(b)", |a, p, past| rests(a, p, (1, 6 * H), 10 * H - past)),
        ("ORO.FTL.235(b)", |a, p, past| rests(a, p, (1, 11 * H), 11 * H - past)),
        ("ORO.FTL.235(d)", |a, p, past| {
            for day in 0..7 {
                a.duty("ground", p.evening() - 160 * H + day * 23 * H, H, "");
            }
            p.night(a, 8 * H + past, "");
        }),
        ("ORO.FTL.210(a)", |a, p, past| drop(p.night(a.duty("ground", p.evening() - 6 * DAY, 50 * H, ""), 10 * H + past, ""))),
        ("ORO.FTL.210(a)", |a, p, past| drop(p.night(a.duty("ground", p.evening() - 13 * DAY, 100 * H, ""), 10 * H + past, ""))),
        ("ORO.FTL.210(a)", |a, p, past| drop(p.night(a.duty("ground", p.evening() - 27 * DAY, 180 * H, ""), 10 * H + past, ""))),
        ("ORO.FTL.210(b)", |a, p, past| drop(p.night(a.has_flown(100 * H - 40 + past, p.evening() - 14 * DAY), 10 * H, ""))),
    ]);
}

#[test]
#[rustfmt::skip]
fn part_117() {
    audited("far117", &[
        ("117.13", |a, p, past| drop(p.night(a, 12 * H + past, ""))),
        ("117.13", |a, p, past| drop(a.flies(p.route, p.next_day("07:00"), 8, 11 * H + 30 + past, ""))),
        ("117.11", |a, p, past| drop(a.crosses(p.route[0], p.route[1], p.evening(), 9 * H + past, ""))),
        ("117.11", |a, p, past| drop(a.crosses(p.route[0], p.route[1], p.at("19:59"), 10 * H + past, ""))),
        ("117.11", |a, p, past| {
            a.team = "C1 F1 F2";
            a.crosses(p.route[0], p.route[1], p.evening(), 14 * H + past, "inflight_rest_minutes=180");
            a.set("aircraft", "", "rest_class=1");
        }),
        ("117.11", |a, p, past| {
            a.team = "C1 F1 F2 F3";
            a.crosses(p.route[0], p.route[1], p.at("12:00"), 18 * H + past, "inflight_rest_minutes=180");
            a.set("aircraft", "", "rest_class=1");
        }),
        ("117.17", |a, p, past| p.augmented(a, "C1 F1 F2 F3", 15 * H + 30 + past, 2)),
        ("117.17(c)", |a, p, past| {
            p.augmented(a, "C1 F1 F2", 14 * H, 1);
            a.set("duties", "", "inflight_rest_minutes=90");
            a.set("duties", "crew_id=C1", &format!("inflight_rest_minutes={}", 120 - past));
        }),
        ("117.15", |a, p, past| {
            let (from, until) = (p.evening() + 3 * H, p.evening() + 7 * H);
            p.night(a, 14 * H + past, &format!("break_start={from}; break_end={until}; suitable_accommodation=yes"));
        }),
        ("117.13", |a, p, past| drop(p.night(a.duty("airport_standby", p.evening() - 2 * H, 8 * H, ""), 10 * H + past, ""))),
        ("117.21(b)", |a, p, past| {
            a.duty("airport_standby", p.evening(), 12 * H + past, "").flies(p.route, p.evening() + 5 * DAY, 2, 4 * H, "");
        }),
        ("117.21(c)", |a, p, past| drop(p.night(a.duty("home_standby", p.evening() - 6 * H, 8 * H, ""), 10 * H + past, ""))),
        ("117.21(c)", |a, p, past| {
            a.duty("home_standby", p.evening(), 14 * H + past, "").flies(p.route, p.evening() + 5 * DAY, 2, 4 * H, "");
        }),
        ("117.23(c)", |a, p, past| drop(p.night(a.duty("airport_standby", p.evening() - 6 * DAY, 50 * H, ""), 10 * H + past, ""))),
        ("117.23(c)", |a, p, past| drop(p.night(a.duty("airport_standby", p.evening() - 27 * DAY, 180 * H, ""), 10 * H + past, ""))),
        ("117.23(b)", |a, p, past| drop(p.night(a.has_flown(100 * H - 40 + past, p.evening() - 14 * DAY), 10 * H, ""))),
        ("117.23(b)", |a, p, past| drop(p.night(a.has_flown(1000 * H - 40 + past, p.evening() - 30 * DAY), 10 * H, ""))),
        ("117.25(e)", |a, p, past| rests(a, p, (2, 13 * H), 10 * H - past)),
        ("117.25(b)", |a, p, past| {
            a.duty("ground", p.evening() - 7 * DAY, 7 * DAY, "").flies(p.route, p.evening() + 30 * H - past, 2, 4 * H, "");
        }),
        ("121.467", |a, p, past| {
            let legs = p.night(a, 11 * H, "");
            a.team = "A1 A2";
            a.works(&legs, p.evening() - 3 * H - past, 14 * H + past, "");
        }),
        ("121.467", |a, p, past| {
            let legs = p.night(a, 11 * H, "");
            a.team = "A1 A2 A3";
            a.works(&legs, p.evening() - 5 * H - past, 16 * H + past, "");
        }),
        ("121.467", |a, p, past| {
            let legs = p.night(a, 11 * H, "");
            a.team = "A1 A2";
            a.duty("ground", p.evening() - 14 * H + past, 4 * H, "").works(&legs, p.evening(), 11 * H, "");
        }),
    ]);
}

fn lands(airline: &mut Airline, place: Place, time: Time) -> String {
    airline.leg(place.route[1], place.route[0], time - 2 * H, 2 * H)
}

#[test]
#[rustfmt::skip]
fn aircraft_and_airports() {
    audited("none", &[
        ("MEL category B", |a, p, past| {
            a.setting("mel_day_zone", crate::airline::zone(p.route[0]).iana_name().unwrap());
            a.row("defects", &format!("tail=T1; item=1; category=B; found={}", p.next_day("12:00") - 3 * DAY));
            lands(a, p, p.next_day("23:00") + H + past);
        }),
        ("MEL category A", |a, p, past| {
            a.row("defects", &format!("tail=T1; item=1; category=A; found={}; hours=10; hours_used=2", p.at("06:00")));
            a.leg(p.route[0], p.route[1], p.evening(), 8 * H + past);
        }),
        ("check due", |a, p, past| {
            lands(a, p, p.next_day("04:00") + past);
            a.set("aircraft", "", &format!("check_due={}", p.next_day("04:00")));
        }),
        ("check due", |a, p, past| {
            a.leg(p.route[0], p.route[1], p.evening(), 8 * H + past);
            a.set("aircraft", "", "check_due_hours=8");
        }),
        ("hangar slot", |a, p, past| {
            lands(a, p, p.next_day("04:00") + past);
            a.row("maintenance", &format!("tail=T1; airport={}; start={}; end={}", p.route[0], p.next_day("04:00"), p.next_day("09:00")));
        }),
        ("curfew", |a, p, past| {
            lands(a, p, p.at("23:00") + past);
            a.row("curfews", &format!("airport={}; from=23:00; to=05:00; movements=both", p.route[0]));
        }),
    ]);
    holds("ORO.FC.100(c)", Legality::Illegal, |p, past| {
        let mut airline = Airline::new("easa", p.route[0]);
        p.night(&mut airline, 4 * H + past, "");
        airline.row("qualifications", &format!("crew_id=C1; qualification=medical; expires={}", p.date)).audit().findings
    });
}

#[test]
fn a_curfew_ends_on_the_local_clock() {
    for place in PLACES {
        let verdict = |past: Minutes| {
            let mut airline = Airline::uncrewed();
            lands(&mut airline, place, place.next_day("05:00") - past);
            airline.row("curfews", &format!("airport={}; from=23:00; to=05:00; movements=both", place.route[0])).audit()
        };
        verdict(0).is_legal();
        verdict(1).breaks("curfew");
    }
}

#[test]
fn a_delay_needs_consent_past_the_limit_and_is_illegal_past_the_extension() {
    for (scheme, rule, limit) in [("easa", "ORO.FTL.205(b)", 11 * H), ("far117", "117.13", 12 * H)] {
        let late = |place: Place, over: Minutes| {
            let mut airline = Airline::new(scheme, place.route[0]);
            let legs = place.night(&mut airline, 8 * H, "");
            airline.waits(place.evening() + H, &[delay(&legs[1], limit - 8 * H + over, "atc")])
        };
        holds(rule, Legality::NeedsConsent, |place, past| late(place, past).findings);
        for place in PLACES {
            late(place, 2 * H).is(Legality::NeedsConsent, &[rule]);
            late(place, 2 * H + 1).breaks(rule);
        }
    }
}

#[test]
fn slots_outages_and_the_tarmac_rule() {
    holds("slot", Legality::NeedsConsent, |place, past| {
        let (mut airline, latest) = (Airline::uncrewed(), place.next_day("04:00"));
        let leg = lands(&mut airline, place, latest - 5 * H);
        airline.row("slots", &format!("leg={leg}; movement=arrival; earliest={}; latest={latest}", latest - 6 * H));
        airline.waits(place.at("12:00"), &[delay(&leg, 5 * H + past, "atc")]).findings
    });
    for place in PLACES {
        let mut airline = Airline::uncrewed();
        lands(&mut airline, place, place.next_day("04:00"));
        for (what, name, at) in [("airport", place.route[0], 0), ("tail", "T1", -2 * H)] {
            let moved = |past: Minutes| {
                let event = out(what, name, place.evening(), place.next_day("04:00") + at + past, "other");
                airline.waits(place.at("12:00"), &[event]).impact.delay_minutes
            };
            assert_eq!([moved(0), moved(1)], [0, 1]);
        }
    }
    let rules = [
        ("ORD", "MSP", "14 CFR 259.4", 3 * H),
        ("ORD", "FRA", "14 CFR 259.4", 4 * H),
        ("YYZ", "ORD", "APPR s. 9", 3 * H),
    ];
    for (from, to, rule, limit) in rules {
        holds(rule, Legality::Illegal, |place, past| {
            let (mut airline, closed) = (Airline::uncrewed(), place.at("23:30"));
            let leg = airline.leg(from, to, closed, 2 * H);
            // Ten minutes of taxiing come before the take-off.
            let event = json!({"kind": "delay", "leg": leg, "minutes": limit - 10 + past, "cause": "atc", "doors_closed": closed});
            airline.waits(closed + H, &[event]).findings
        });
    }
}
