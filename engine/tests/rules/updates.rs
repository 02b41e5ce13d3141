//! Later news of the same trouble.

use std::sync::Arc;

use model::disruption::Disruption;
use model::network::Network;
use model::reported::{Reported, outstanding};
use model::situation::Situation;
use model::time::Time;
use recovery::amendment::Changes;
use reports::equipment;
use serde_json::{Value, json};

use crate::airline::{Airline, H, monday};
use crate::outcome::{cancellation, delay, network, out};

const LEG: &str = "ZZ1/2026-12-14/FRA";

fn at(clock: &str) -> Time {
    monday("FRA", clock)
}

/// The reports that stand on one flight, which leaves at 10:00 with T1.
struct Desk {
    network: Arc<Network>,
    now: Time,
    reports: Vec<Reported>,
    /// Whether each report revises the case of the one before.
    one_case: bool,
}

impl Desk {
    fn each() -> [Self; 2] {
        let mut airline = Airline::uncrewed();
        airline.leg("FRA", "MUC", at("10:00"), H);
        let network = network(airline.aircraft("SPARE", "FRA").files());
        [false, true].map(|one_case| Self { network: network.clone(), now: at("08:00"), reports: Vec::new(), one_case })
    }

    fn hears(mut self, news: Value, words: &str) -> Self {
        self.now = self.now + 5;
        let news: Disruption = serde_json::from_value(news).unwrap();
        let named = Situation::named(self.network.clone(), self.now, &[news]).unwrap();
        let told = Reported::all(&self.network, self.now, &named);
        let told = Reported::following(told, &self.network, &self.reports, equipment(words));
        self.reports.retain(|old| !(self.one_case && told.iter().any(|new| new.is_about_the_same(old))));
        self.reports.extend(told);
        self
    }

    fn swaps(self) -> Self {
        let swap: Changes = serde_json::from_value(json!({"legs": [{"leg": LEG, "tail": "SPARE"}]})).unwrap();
        Self { network: Arc::new(swap.make(&self.network, self.now, &[]).unwrap().0), ..self }
    }

    #[track_caller]
    fn knows(&self, expected: &[&str]) {
        let left = outstanding(&self.network, self.now, &self.reports).into_iter().flatten();
        let mut lines: Vec<String> = left.map(|it| it.describe(self.now).to_string().replace(LEG, "ZZ1")).collect();
        lines.sort();
        assert_eq!(lines, expected, "in one case: {}", self.one_case);
    }
}

fn leak(desk: Desk) -> Desk {
    desk.hears(delay(LEG, 3 * H, "technical"), "ZZ1 delayed 3 hours, hydraulic leak")
}

#[test]
fn the_same_fault_stays_with_its_aircraft_after_a_swap() {
    for (hours, words, until) in
        [(4, "hydraulic leak", "13:00Z"), (4, "technical", "13:00Z"), (2, "hyd leak", "11:00Z")]
    {
        for desk in Desk::each() {
            let desk = leak(desk).swaps().hears(delay(LEG, hours * H, "technical"), words);
            desk.knows(&[&format!("T1 is out of service from 07:05Z until {until} (technical)")]);
        }
    }
}

#[test]
fn a_grounding_is_updated_by_way_of_its_flight() {
    for desk in Desk::each() {
        let desk = desk.hears(out("tail", "T1", at("08:05"), at("13:00"), "technical"), "T1 AOG, hydraulic leak");
        desk.swaps().hears(delay(LEG, 4 * H, "technical"), "hydraulic leak").knows(&[
            "T1 is out of service from 07:05Z until 12:00Z (technical)",
            "T1 is out of service from 07:05Z until 13:00Z (technical)",
        ]);
    }
}

#[test]
fn another_fault_after_a_swap_is_the_new_aircrafts_and_frees_nothing() {
    for (hours, words) in [(4, "flat tyre"), (1, "technical")] {
        for desk in Desk::each() {
            leak(desk).swaps().hears(delay(LEG, hours * H, "technical"), words).knows(&[
                "T1 is out of service from 07:05Z until 12:00Z (technical)",
                &format!("ZZ1 is delayed {hours} h (technical)"),
            ]);
        }
    }
}

#[test]
fn an_update_with_no_cause_keeps_the_cause() {
    for cause in ["technical", "weather"] {
        for desk in Desk::each() {
            let desk = desk.hears(delay(LEG, 3 * H, cause), "").hears(delay(LEG, 4 * H, "other"), "");
            desk.knows(&[&format!("ZZ1 is delayed 4 h ({cause})")]);
        }
    }
}

#[test]
fn after_a_swap_an_update_with_no_cause_holds_both_the_flight_and_the_broken_aircraft() {
    for desk in Desk::each() {
        leak(desk)
            .swaps()
            .hears(delay(LEG, 4 * H, "other"), "")
            .knows(&["T1 is out of service from 07:05Z until 13:00Z (technical)", "ZZ1 is delayed 4 h (other)"]);
    }
}

#[test]
fn other_news_of_the_flight_does_not_mend_the_aircraft() {
    for (news, line) in
        [(delay(LEG, H, "atc"), "ZZ1 is delayed 1 h (atc)"), (cancellation(LEG, "crew"), "ZZ1 is cancelled (crew)")]
    {
        for desk in Desk::each() {
            let mut expected = [line, "ZZ1 is delayed 3 h (technical)"];
            expected.sort();
            leak(desk).hears(news.clone(), "").knows(&expected);
        }
    }
}

#[test]
fn a_first_technical_delay_after_a_grounding_and_a_swap_may_be_either_aircrafts() {
    for desk in Desk::each() {
        let desk = desk.hears(out("tail", "T1", at("08:05"), at("13:00"), "technical"), "T1 AOG");
        let standing = ["T1 is out of service from 07:05Z until 13:00Z (technical)", "ZZ1 is delayed 4 h (technical)"];
        desk.swaps().hears(delay(LEG, 4 * H, "technical"), "technical").knows(&standing);
    }
}
