//! The solver beside a controller: their plans, the calls that they would make, and the reasons that they would ask for.

use std::sync::Arc;

use formats::sample;
use model::cause::Cause;
use model::finding::Legality;
use model::money::Money;
use model::what_if::OwnLeg;
use recovery::arbitration::{Decision, PlanView};
use recovery::loading::load_network;

use crate::airline::{Airline, actions, at, delay, grounded, shuttle};
use crate::case::Case;
use crate::{crewed_optimum, rhine, steadiness};

fn decide(report: &str, clock: &str) -> Decision {
    Case::of(rhine::situation(report, clock)).decide().0
}

fn why<'a>(plan: &'a PlanView, start: &str) -> &'a str {
    let action = plan.actions.iter().find(|action| action.text.starts_with(start));
    &action.unwrap_or_else(|| panic!("no {start} in {:?}", actions(plan))).why
}

#[test]
fn it_matches_the_plans_that_a_controller_put_together() {
    for known @ (report, clock, _) in rhine::KNOWN {
        let (theirs, ours) = (rhine::known_plan(known), rhine::best(report, clock, 1));
        assert_eq!(ours.legality, Legality::Legal, "{report}");
        assert!(ours.cost.total <= theirs.cost.total.scaled(1.02), "{report}: {:?}", actions(&ours));
    }
}

#[test]
fn it_finds_the_exhaustive_optimum_of_small_networks_with_crew() {
    let (equal, _, missed) = crewed_optimum::compare(0..6);
    assert_eq!(missed, [""; 0]);
    assert!(equal >= 4, "the exhaustive search matched only {equal}");
}

#[test]
fn a_permit_that_saves_much_is_asked_for_first_and_the_legal_plan_stays_first() {
    let decision = decide("RF301 delayed 2 hours, atc", "15:00");
    let (ask, legal) = (decision.ask_first.clone().unwrap(), &decision.options[0]);
    let asked = decision.plan(Some(&ask.option)).unwrap();
    assert_eq!((legal.legality, asked.legality), (Legality::Legal, Legality::NeedsConsent));
    assert_eq!((ask.who, &ask.fallback), (vec!["the airport authority at DUS".to_owned()], &legal.id));
    assert_eq!((ask.saving, Some(ask.by)), (legal.cost.total - asked.cost.total, legal.decide_by.min(asked.decide_by)));
    assert!(ask.saving > Money::whole(20_000));
}

#[test]
fn a_commanders_discretion_is_never_asked_for_first() {
    let airline = shuttle().team("A", "FRA", "flight", ["07:00", "12:15"], "ZZ1 ZZ2").booking("B", 150, "ZZ2");
    let decision = airline.decide("17:00", &[delay("ZZ2", 9 * 60, Cause::Atc)]);
    let (legal, extended) = (&decision.options[0], decision.options.last().unwrap());
    assert_eq!((legal.legality, extended.legality), (Legality::Legal, Legality::NeedsConsent));
    assert!(legal.cost.total - extended.cost.total > Money::whole(10_000));
    assert_eq!(decision.ask_first, None);
}

#[test]
fn maintenance_is_asked_to_move_a_slot_that_is_just_missed() {
    let decision = decide("RF281 delayed 130 minutes, atc", "15:00");
    let ask = decision.ask_first.clone().unwrap();
    let asked = decision.plan(Some(&ask.option)).unwrap();
    assert_eq!((ask.who, decision.options[0].legality), (vec!["maintenance control".to_owned()], Legality::Legal));
    assert!(asked.cost.total < Money::whole(12_000));
    assert!(why(asked, "Get the consent").contains("could move the slot of D-ARFB at DUS by"));
}

fn with_slot(airline: Airline, [from, until]: [&str; 2], clears: &str) -> Airline {
    airline
        .file("maintenance.csv", &format!("tail,airport,start,end,clears\nA,FRA,{},{},{clears}", at(from), at(until)))
}

#[test]
fn a_slot_is_moved_if_the_aircraft_has_the_time_and_else_shortened() {
    let asked = |airline: Airline| {
        let decision = with_slot(airline, ["12:00", "16:00"], "").decide("09:00", &[delay("ZZ2", 45, Cause::Atc)]);
        let waiting = decision.baseline.unwrap();
        assert_eq!(waiting.consents, ["maintenance control"]);
        let slot = &waiting.particulars.unwrap().hangar_slots[0];
        (slot.from.unwrap(), slot.until.unwrap())
    };
    assert_eq!(asked(shuttle()), (at("12:30"), at("16:30")));
    assert_eq!(asked(shuttle().flies("A", &["ZZ3 FRA MUC 16:10 17:10"])), (at("12:30"), at("16:10")));
}

#[test]
fn an_unreachable_slot_gets_options() {
    let best = with_slot(shuttle(), ["20:00", "26:00"], "").best("09:00", &[grounded("A", "09:30", "40:00")]);
    assert_eq!((best.legality, &best.consents[..]), (Legality::NeedsConsent, &["maintenance control".to_owned()][..]));
}

#[test]
fn a_repair_counts_only_once_its_slot_has_taken_place() {
    let waiting = |defect: &str| {
        let defects = format!("tail,item,category,found,restrictions,cycles\nA,21-1,{defect}");
        let airline = with_slot(shuttle().file("defects.csv", &defects), ["06:00", "07:30"], "21-1");
        let airline = airline.file("aircraft.csv", "tail,type,seats,min_turn_minutes,airport\nA,A320,180,30,VIE");
        airline
            .flies("A", &["ZZ0 VIE FRA 04:00 05:30"])
            .decide("03:00", &[delay("ZZ0", 180, Cause::Atc)])
            .baseline
            .unwrap()
            .legality
    };
    assert_eq!(waiting("C,2026-12-13T10:00Z,,"), Legality::NeedsConsent);
    assert_eq!(waiting("A,2026-12-14T03:00Z,,2"), Legality::Illegal);
    assert_eq!(waiting("C,2026-12-13T10:00Z,no_icing,"), Legality::Illegal);
}

#[test]
fn every_night_away_is_booked_and_priced() {
    let best = decide("D-ARFA AOG until 1900z", "07:05").options.remove(0);
    let same_aircraft = decide("RF301 delayed 2 hours, atc", "15:00").options.remove(0);
    let hotels = |plan: &PlanView| plan.particulars.clone().unwrap().hotels;
    assert!(!hotels(&same_aircraft).is_empty());
    for plan in [&best, &same_aircraft] {
        let is_booked =
            |id: &str| actions(plan).iter().any(|text| text.starts_with("Book a hotel") && text.contains(id));
        assert!(hotels(plan).iter().all(|hotel| is_booked(&hotel.crew_id)));
    }
    let airline = shuttle().team("A", "FRA", "flight", ["07:00", "12:15"], "ZZ1 ZZ2").booking("B", 150, "ZZ2");
    let crew_cost = |hotel: i32| {
        let priced = airline.clone().file("prices.toml", &format!("[amounts]\nhotel = {hotel}"));
        priced.best("09:45", &[delay("ZZ2", 14 * 60, Cause::Atc)]).cost.items[&rules::cost::Item::Crew]
    };
    assert_eq!(crew_cost(140) - crew_cost(100), Money::whole(80));
}

#[test]
fn each_action_says_what_would_happen_without_it() {
    let plan = decide("RF181 delayed 2 hours, hydraulic leak", "10:50").options.remove(0);
    assert!(why(&plan, "Delay RF181").contains("D-ARFG: Is out of service until 13:35Z"));
    assert!(why(&plan, "Call out").contains("The leg needs a captain and a second pilot"));
    assert!(why(&plan, "Take").contains("against a minimum of"));
    assert!(plan.actions.iter().all(|action| action.why.starts_with("Without it")), "{:?}", plan.actions);
}

#[test]
fn a_hold_is_explained_by_what_it_saves() {
    let airline = shuttle().aircraft("B", "FRA").flies("B", &["ZZ3 FRA MUC 12:45 13:45"]).booking("X", 60, "ZZ2 ZZ3");
    let best = airline.best("09:00", &[delay("ZZ2", 40, Cause::Atc)]);
    assert!(why(&best, "Delay ZZ3").starts_with("Without it 60 passengers cannot get through, at up to EUR"));
}

#[test]
fn no_option_is_below_the_bound_and_a_plain_delay_meets_it() {
    let bound = shuttle().decide("09:00", &[delay("ZZ2", 60, Cause::Atc)]).lower_bound.unwrap();
    assert!(bound.total > Money::ZERO && bound.gap == Money::ZERO);
    for seed in 0..20 {
        let mut files = sample::generate(5, seed).files;
        files.remove("bookings.csv");
        let mut case = Case::open(&files, &crate::disruptions::event(&files, seed)).unwrap();
        case.settings.iterations = Some(600);
        let decision = case.decide().0;
        assert!(
            decision.options.iter().all(|it| decision.lower_bound.is_none_or(|bound| bound.total <= it.cost.total)),
            "{seed}"
        );
    }
}

#[test]
fn five_more_minutes_leave_a_plan_standing() {
    let files = sample::generate(12, 3).files;
    let network = Arc::new(load_network(files.clone()).unwrap());
    let revisions =
        (0..14).filter_map(|seed| steadiness::revised(&network, &crate::disruptions::event(&files, seed), false));
    let (stand, all) = revisions.fold((0, 0), |(stand, all), [first, second]| {
        (stand + steadiness::standing(&first, &second), all + first.legs.len())
    });
    assert!(all >= 40 && stand * 10 >= all * 9, "{stand} of {all}");
}

#[test]
fn a_revision_keeps_its_spare_and_better_news_lets_it_go() {
    let airline = shuttle().aircraft("S", "FRA").aircraft("T", "FRA");
    let revised = |until: &str, spare: &str| {
        let mut previous = airline.best("06:00", &[grounded("A", "06:00", "12:00")]).legs;
        previous.iter_mut().for_each(|leg| leg.tail = spare.to_owned());
        let situation = airline.case("06:00", &[grounded("A", "06:00", until)]).situation;
        let situation = solver::starting_from(situation, &Vec::from_iter(previous.into_iter().map(OwnLeg::from)));
        Case::of(situation).decide().0.options.remove(0)
    };
    for spare in ["S", "T"] {
        assert_eq!(actions(&revised("12:05", spare)), [format!("Fly ZZ1 and ZZ2 with {spare} instead of A")]);
    }
    assert_eq!(actions(&revised("07:00", "S")), [""; 0]);
}
