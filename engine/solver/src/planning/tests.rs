//! The search's running account against the same plan priced and judged afresh.

use std::sync::Arc;

use formats::folder::read_folder;
use formats::sample;
use model::operation::Operation;
use model::plan::Aim;
use model::situation::Situation;
use rules::cost::{self, Item};

use super::Settings;
use super::aim_search::{AimSearch, Pace};
use super::brief::Brief;
use super::guidance::Guidance;
use super::outset::Outset;
use crate::Consents;

/// The search differs from finance by design in three things, all left out here: it adds the agents' wishes, it
/// takes cargo that misses a flight to be stranded until the plan is finished, and it refunds a downgrade even to
/// passengers whom it has moved to another flight.
#[test]
fn the_search_for_the_cheapest_counts_what_finance_does() {
    let reports = [
        "FRA closed from 09:00Z to 12:00Z, snow",
        "MUC closed from 10:00Z to 16:00Z, fog",
        "ZZ412 delayed 5 hours, weather",
        "ZZ413 delayed 6 hours, hydraulic leak",
        "ZZ412 cancelled, weather",
        "ZZ412 cancelled, hydraulic leak",
        "D-AZZB AOG on arrival for 20 hours",
    ];
    let mut kinds = Vec::new();
    for (seed, report) in (1..).zip(reports.repeat(3)) {
        let mut sample = sample::generate(10, seed);
        sample.files.remove("cargo.csv");
        let mut network = read_folder(sample.files).unwrap();
        network.aircraft.iter_mut().for_each(|aircraft| aircraft.premium_seats = None);
        let now = "2026-12-14T08:20:00Z".parse().unwrap();
        let disruptions = reports::read(report, &network, now).unwrap();
        let situation = Situation::new(Arc::new(network), now, &disruptions).unwrap();
        let pace = Pace {
            settings: Settings { seed, iterations: Some(2000), tier: 1 },
            consents: Consents::Nobody,
            clock: &|| 0.0,
            until: 1.0,
        };
        let mut aim_search = AimSearch::new(
            &Arc::new(Brief::new(&situation, &Guidance::default())),
            Aim::Cheapest,
            Outset::Waiting,
            pace,
        );
        aim_search.remove_faults();
        aim_search.improve(1000);
        let found = aim_search.found();
        let cost = cost::price(&Operation::new(&situation, &found.plan));
        assert_eq!(found.cost, cost.total.0, "{report}, seed {seed}: {cost:?}");
        kinds.extend(cost.items.into_keys());
    }
    for item in [Item::Swaps, Item::Cancellations, Item::Crew, Item::Compensation, Item::Rebooking] {
        assert!(kinds.contains(&item), "no case was charged for {item}");
    }
}
