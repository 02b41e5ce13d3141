//! Example Rhine, in `tests/rhine`: reports for which a controller has put a plan together by hand.

use std::sync::Arc;

use formats::event::parse_own_plan;
use formats::folder::Files;
use model::network::Network;
use model::situation::Situation;
use model::time::Time;
use model::what_if::WhatIf;
use recovery::amendment::by_the_rules;
use recovery::arbitration::PlanView;
use recovery::loading::load_network;

use crate::case::Case;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/rhine");

/// The report, the time and the plan's file.
pub const KNOWN: [(&str, &str, &str); 3] = [
    ("RF181 delayed 2 hours, hydraulic leak", "10:50", "spare-and-standby"),
    ("captain of RF241 sick today", "12:10", "position-out"),
    ("captain of RF280 sick today", "08:30", "one-captain"),
];

fn network() -> Arc<Network> {
    let entries = std::fs::read_dir(format!("{FOLDER}/network")).unwrap().map(Result::unwrap);
    let files: Files =
        entries.map(|it| (it.file_name().into_string().unwrap(), std::fs::read(it.path()).unwrap())).collect();
    Arc::new(load_network(files).unwrap())
}

pub fn situation(report: &str, clock: &str) -> Situation {
    let (network, now): (_, Time) = (network(), format!("2027-01-12T{clock}:00Z").parse().unwrap());
    let disruptions = reports::read(report, &network, now).unwrap();
    Situation::new(network, now, &disruptions).unwrap()
}

pub fn known_plan((report, clock, file): (&str, &str, &str)) -> PlanView {
    let plan = Some(parse_own_plan(&std::fs::read(format!("{FOLDER}/plans/{file}.json")).unwrap()).unwrap());
    let situation = solver::supposing(situation(report, clock), &WhatIf { plan, ..WhatIf::default() }).unwrap();
    by_the_rules(&situation, &solver::own_plan(&situation).unwrap())
}

pub fn best(report: &str, clock: &str, seed: u64) -> PlanView {
    let mut case = Case::of(situation(report, clock));
    case.settings.seed = seed;
    case.decide().0.options.remove(0)
}
