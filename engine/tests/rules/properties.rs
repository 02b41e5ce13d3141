//! What must hold for any roster, and for the sample airline.

use formats::folder::Files;
use formats::sample;
use model::finding::Legality;
use model::money::Money;
use model::situation::Situation;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use recovery::agents;
use recovery::loading::load_network;

use crate::airline::{Airline, DAY, H, local, monday};
use crate::outcome::{Judged, assessed, delay, network, out, situation};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() }
}

/// Two duties of a team of four, some days before a change of summer time.
#[derive(Clone, Debug)]
struct Roster {
    scheme: &'static str,
    report: i32,
    sectors: i32,
    standby: Option<(&'static str, i32)>,
    flags: &'static str,
    history: i32,
}

fn rosters() -> impl Strategy<Value = Roster> {
    let pick = |words: &[&'static str]| prop::sample::select(words.to_vec());
    let standby = prop::option::of((pick(&["airport_standby", "home_standby"]), 1..6 * H));
    let flags = pick(&["", "planned_extension=yes", "reduced_rest=yes"]);
    (pick(&["easa", "far117"]), 0..3 * DAY, 1..6, standby, flags, H..45 * H).prop_map(
        |(scheme, report, sectors, standby, flags, history)| Roster {
            scheme,
            report,
            sectors,
            standby,
            flags,
            history,
        },
    )
}

impl Roster {
    /// The first duty is rostered for five hours, and runs `late`; the second reports `gap` after the first did.
    fn verdict(&self, late: i32, gap: i32) -> Legality {
        let mut airline = Airline { team: "C1 F1 P1 A1", ..Airline::new(self.scheme, "FRA") };
        let report = local("FRA", "2026-03-27T00:00") + self.report;
        airline.setting("fatigue_risk_management", "true").duty("airport_standby", report - 6 * DAY, self.history, "");
        if let Some((kind, length)) = self.standby {
            airline.duty(kind, report - length, length, "");
        }
        let legs = airline.flies(["FRA", "MUC"], report, self.sectors, 5 * H, self.flags);
        let route = if self.sectors % 2 == 0 { ["FRA", "MUC"] } else { ["MUC", "FRA"] };
        airline.tail = "T2";
        // The second duty is short, so that the row its report picks never decides.
        airline.flies(route, report + gap, 1, 2 * H, self.flags);
        airline.waits(report + 1, &[delay(&legs[legs.len() - 1], late, "atc")]).legality
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn ending_a_duty_later_never_makes_it_more_legal(roster in rosters(), late in 1..9 * H, more in 1..4 * H, gap in 22 * H..36 * H) {
        prop_assert!(roster.verdict(late + more, gap) >= roster.verdict(late, gap));
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    /// The second report is fixed, as the clock's rows and nights hang on it, and the duty before ends later.
    #[test]
    fn a_shorter_rest_never_makes_a_duty_more_legal(roster in rosters(), rest in 8 * H..16 * H, less in 1..4 * H, length in 6 * H..14 * H) {
        let verdict = |rest: i32| {
            let mut airline = Airline::new(roster.scheme, "FRA");
            let report = local("FRA", "2026-03-27T00:00") + roster.report;
            airline.setting("fatigue_risk_management", "true").duty("ground", report - 22 * H, 22 * H - rest, "");
            airline.flies(["FRA", "MUC"], report, roster.sectors, length, roster.flags);
            airline.audit().legality
        };
        prop_assert!(verdict(rest - less) >= verdict(rest));
    }
}

#[test]
fn blanking_a_required_value_never_gives_legal() {
    let at = |clock: &str| monday("FRA", clock);
    let mut airline = Airline { team: "C1 F1 P1 A1", ..Airline::new("easa", "FRA") };
    let legs = airline.flies(["FRA", "MUC"], at("08:00"), 2, 6 * H, "");
    airline.set("flights", "", "etops_minutes=120").books(&[&legs[1]], "");
    airline.set("aircraft", "", "etops_minutes=120; range_km=900; hold_kg=900; check_due_hours=90; check_due_cycles=9");
    airline.row("qualifications", "crew_id=C1; qualification=etops; expires=2027-01-01");
    airline.row("qualifications", "crew_id=F1; qualification=etops; expires=2027-01-01");
    airline.row("defects", &format!("tail=T1; item=1; category=A; days=2; found={}", at("06:00")));
    airline.row("maintenance", &format!("tail=T1; airport=FRA; start={}; end={}", at("20:00"), at("22:00")));
    airline.row("curfews", "airport=FRA; from=23:00; to=05:00; movements=both");
    airline.row("capacity", "airport=FRA; from=06:00; to=22:00; arrivals_per_hour=5");
    airline
        .row("slots", &format!("leg={}; movement=arrival; earliest={}; latest={}", legs[1], at("13:00"), at("15:00")));
    airline.row("weather", &format!("airport=FRA; from={}; until={}; rvr_metres=900", at("13:00"), at("15:00")));
    airline.row("cargo", &format!("awb=W1; weight_kg=9; legs={}", legs[1]));
    let verdict = |airline: &Airline| {
        load_network(airline.files()).ok()?;
        Some(
            airline
                .audit_from(at("08:00"))
                .legality
                .min(airline.waits(at("08:00"), &[delay(&legs[0], 280, "atc")]).legality),
        )
    };
    assert_eq!(verdict(&airline), Some(Legality::Legal));
    for (table, rows) in &airline.tables {
        for (number, column) in
            rows.iter().enumerate().flat_map(|(number, row)| row.keys().map(move |key| (number, key)))
        {
            let mut holed = airline.clone();
            holed.tables.get_mut(table).unwrap()[number].insert(column.clone(), String::new());
            assert_ne!(verdict(&holed), Some(Legality::Legal), "{table} row {number}, {column}");
        }
    }
    for key in airline.settings.keys() {
        let mut holed = airline.clone();
        holed.settings.remove(key);
        assert_ne!(verdict(&holed), Some(Legality::Legal), "{key}");
    }
}

/// The sample airline with one of its hubs closed.
fn closure(files: Files, now: model::time::Time, hours: i32, cause: &str) -> recovery::arbitration::Decision {
    assessed(&situation(files, now, &[out("airport", "FRA", now, now + hours * H, cause)]))
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_items_of_a_cost_add_up_to_its_total(seed in any::<u64>(), hours in 2..9, own_fault in any::<bool>()) {
        let sample = sample::generate(10, seed);
        let plan = closure(sample.files, sample.event.at.unwrap(), hours, if own_fault { "other" } else { "weather" }).baseline.unwrap();
        prop_assert!(plan.cost.items.len() > 2);
        prop_assert_eq!(plan.cost.items.values().copied().sum::<Money>(), plan.cost.total);
        prop_assert_eq!(plan.about("(prices)").working.arithmetic.last().unwrap(), &format!("= {}", plan.cost.total));
    }

    #[test]
    fn the_order_of_rows_changes_nothing(seed in any::<u64>()) {
        let (sample, mut rng) = (sample::generate(10, seed), fastrand::Rng::with_seed(seed));
        let mut shuffled = sample.files.clone();
        for (_, bytes) in shuffled.iter_mut().filter(|(name, _)| name.ends_with(".csv")) {
            let mut lines: Vec<&str> = std::str::from_utf8(bytes).unwrap().lines().collect();
            rng.shuffle(&mut lines[1..]);
            *bytes = lines.join("\n").into_bytes();
        }
        let now = sample.event.at.unwrap();
        prop_assert!(closure(shuffled, now, 4, "other") == closure(sample.files, now, 4, "other"));
    }
}

#[test]
fn the_sample_airline_is_legal_as_it_stands() {
    for (aircraft, seed) in [(4, 1), (5, 2), (9, 3), (25, 1), (25, 4), (60, 5), (250, 6)] {
        let audit =
            agents::audit(&Situation::undisturbed(network(sample::generate(aircraft, seed).files), None).unwrap());
        audit.is_legal();
        assert!(
            audit.checks as usize > 100 * aircraft && audit.warnings.is_empty(),
            "{} {:?}",
            audit.checks,
            audit.warnings
        );
    }
}
