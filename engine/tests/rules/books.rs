//! An airline's own rules and prices.

use model::situation::Situation;
use model::time::Minutes;
use recovery::arbitration::PlanView;
use rules::cost::Item;

use crate::airline::{Airline, DAY, H, monday};
use crate::outcome::{Judged, cancellation, delay, item, network};

fn rostered(length: Minutes, day: i32, rules: &str) -> Airline {
    let mut airline = Airline { rules: Some(rules.into()), ..Airline::new("easa", "FRA") };
    airline.flies(["FRA", "MUC"], monday("FRA", "08:00") + day * DAY, 2, length, "");
    airline
}

#[test]
fn own_rules_tighten_a_limit_from_their_date() {
    let buffer = "[[amendment]]\nfrom = 2026-12-15\noperations.duty_buffer = \"00:30\"";
    rostered(13 * H, 0, buffer).audit().is_legal();
    rostered(12 * H + 30, 1, buffer).audit().is_legal();
    rostered(12 * H + 31, 1, buffer).audit().breaks("ORO.FTL.205(b)");
    rostered(12 * H + 1, 0, "[easa.max_fdp]\n\"06:00\" = [\"12:00\", \"12:00\"]").audit().breaks("ORO.FTL.205(b)");
}

#[test]
fn a_result_names_the_versions_that_judged_it() {
    let mut airline = rostered(8 * H, 0, "");
    let mut version = |rules: Option<&str>| {
        airline.rules = rules.map(Into::into);
        let versions = airline.assess(monday("FRA", "08:00"), &[delay("ZZ1/2026-12-14", 5, "atc")]).versions.unwrap();
        assert_eq!((&versions, versions.prices.as_str()), (&airline.audit().versions, "2026.12"));
        versions.rules
    };
    assert_eq!(version(None), "2026.12");
    let [one, other] =
        [13, 14].map(|rest| version(Some(&format!("version = \"om-7\"\neasa.rest_at_base = \"{rest}:00\""))));
    assert!(one.starts_with("2026.12+om-7.") && one != other, "{one} {other}");
}

#[test]
fn a_faulty_key_is_refused_by_name() {
    for (rules, words) in [
        ("easa.rest_at_bse = \"13:00\"", "rest_at_bse"),
        ("easa.rest_at_base = 13", "easa.rest_at_base"),
        ("easa.seats_per_cabin_crew = 0", "positive number"),
        ("[[amendment]]\neasa.rest_at_base = \"13:00\"", "from ="),
    ] {
        let refusal = rostered(8 * H, 0, rules).refusal();
        assert!(refusal.starts_with("rules.toml") && refusal.contains(words), "{refusal}");
    }
    assert!(rostered(8 * H, 0, "").setting("currency", "THB").refusal().contains("no rate for THB"));
}

#[test]
fn the_books_in_force_can_be_read_back_as_the_airlines_own() {
    let mut airline = rostered(12 * H + 31, 0, "operations.duty_buffer = \"00:30\"");
    let (rules, prices) = Situation::undisturbed(network(airline.files()), None).unwrap().config_in_force().unwrap();
    (airline.rules, airline.prices) = (Some(rules), Some(prices));
    airline.audit().breaks("ORO.FTL.205(b)");
}

#[test]
fn prices_are_the_airlines_own_or_converted_into_its_currency() {
    let late = |currency: &str, prices: &str| {
        let (mut airline, departure) =
            (Airline { prices: Some(prices.into()), ..Airline::uncrewed() }, monday("FRA", "08:00"));
        let leg = airline.leg("FRA", "MUC", departure, H);
        let plan =
            airline.setting("currency", currency).books(&[&leg], "").waits(departure, &[delay(&leg, 200, "crew")]);
        assert_eq!(plan.cost.currency, currency);
        [item(&plan, Item::Changes), item(&plan, Item::Compensation)]
    };
    assert_eq!(late("EUR", ""), ["40.00", "250.00"]);
    assert_eq!(late("USD", "exchange.USD = 0.5"), ["80.00", "500.00"]);
    assert_eq!(late("USD", "exchange.USD = 0.5\namounts.change = 7"), ["7.00", "500.00"]);
    assert_eq!(late("USD", "currency = \"EUR\"\nexchange.USD = 0.5\namounts.change = 7"), ["14.00", "500.00"]);
    assert_eq!(late("EUR", "[[amendment]]\nfrom = 2026-12-15\namounts.change = 7")[0], "40.00");
}

/// The figures that the manual sets beside EUROCONTROL's: 144 passengers on each of four legs of a 180-seat aircraft.
#[test]
fn the_cross_check_in_the_manual_is_what_the_prices_give() {
    let (mut airline, start) = (Airline::uncrewed(), monday("FRA", "08:00"));
    let mut legs = Vec::new();
    for (number, [from, to]) in (0..).zip([["FRA", "BCN"], ["BCN", "FRA"]].repeat(2)) {
        legs.push(airline.leg(from, to, start + number * 170, 2 * H));
        airline.books(&[&legs[legs.len() - 1]], "passengers=144; fare=120");
    }
    airline.set("aircraft", "", "seats=180; min_turn_minutes=35");
    let total = |plan: PlanView| plan.cost.total.rounded();
    let delays =
        [5, 15, 30, 60, 180].map(|minutes| total(airline.waits(start - H, &[delay(&legs[0], minutes, "technical")])));
    // The return is lost too, which leaves the aircraft in place; each leg is half of the total.
    let cancelled = [("technical", true), ("weather", true), ("technical", false)].map(|(cause, rebooked)| {
        let mut airline = Airline::uncrewed();
        let legs = [airline.leg("FRA", "BCN", start, 2 * H), airline.leg("BCN", "FRA", start + 170, 2 * H)];
        legs.iter().for_each(|leg| _ = airline.books(&[leg], "passengers=144; fare=120"));
        if rebooked {
            airline.tail = "T2";
            airline.leg("FRA", "BCN", start + 4 * H, 2 * H);
            airline.leg("BCN", "FRA", start + 4 * H + 170, 2 * H);
        }
        let both = airline.set("aircraft", "", "seats=180").waits(start - H, &[cancellation(&legs[0], cause)]);
        (both.cost.total.to_string().parse::<f64>().unwrap() / 2.0).to_string()
    });
    let manual = include_str!("../../../docs/prices.md").replace(',', "");
    let missing =
        delays.iter().chain(&cancelled).filter(|figure| !manual.contains(&format!("| {} |", figure.replace(',', ""))));
    assert_eq!(missing.collect::<Vec<_>>(), [""; 0]);
}
