//! Checks the files as loaded, with none of the generator's own bookkeeping.

use model::network::{DutyKind, Leg, LegId, Movements, Network, Role, numbered};
use model::time::{Clock, DAY, HOUR, Minutes, Span};

use super::*;
use crate::folder::read_folder;

fn load(aircraft: usize, seed: u64) -> Network {
    read_folder(generate(aircraft, seed).files).unwrap()
}

#[test]
fn every_size_and_seed_is_legal() {
    for (seed, aircraft) in (0..).zip((4..=30).chain([4, 4, 25, 25, 25, 250])) {
        let network = load(aircraft, seed);
        assert_eq!(network.warnings(), [""; 0]);
        assert_eq!(network.aircraft_count(), aircraft);
        check_schedule(&network);
        check_crew(&network);
        check_bookings(&network);
        check_cargo(&network);
        check_disrupted_leg(&network);
    }
}

#[test]
fn the_seed_decides_everything() {
    assert_eq!(generate(10, 7).files, generate(10, 7).files);
    assert_ne!(generate(10, 7).files, generate(10, 8).files);
}

#[test]
fn a_size_out_of_range_is_the_nearest_in_it() {
    assert_eq!(load(0, 1).aircraft_count(), FEWEST_AIRCRAFT);
}

#[test]
fn tails_differ_up_to_the_largest_fleet() {
    let tails: std::collections::BTreeSet<String> = (0..MOST_AIRCRAFT).map(fleet::tail).collect();
    assert_eq!(tails.len(), MOST_AIRCRAFT);
}

#[test]
fn about_a_quarter_of_bookings_connect() {
    let network = load(DEFAULT_AIRCRAFT, DEFAULT_SEED);
    let connecting = network.bookings.iter().filter(|booking| booking.legs.len() > 1).count();
    assert!((18..=32).contains(&(100 * connecting / network.bookings.len())));
    assert!((12..=18).contains(&(network.bookings.len() / network.leg_count())));
}

fn restricted(network: &Network, leg: &Leg, restriction: &str) -> bool {
    network.defects.iter().any(|defect| defect.tail == leg.tail && defect.restrictions == [restriction])
}

fn check_schedule(network: &Network) {
    let mut legs_flown = vec![0; network.aircraft.len()];
    for leg in &network.legs {
        legs_flown[leg.tail] += 1;
        let etops = leg.etops.value().unwrap();
        assert!(etops <= network.aircraft[leg.tail].etops.value().unwrap());
        assert!(etops == 0 || !restricted(network, leg, "no_etops"));
        for curfew in &network.curfews {
            assert_eq!(curfew.movements, Some(Movements::Both));
            let (from, to) = curfew.hours.unwrap();
            for (airport, time) in [(leg.origin, leg.departure), (leg.destination, leg.arrival)] {
                let since_start = |clock: Clock| (clock.0 - from.0).rem_euclid(DAY);
                assert!(
                    airport != curfew.airport
                        || since_start(network.airports[airport].zone.clock(time)) > since_start(to)
                );
            }
        }
    }
    assert!(legs_flown.iter().all(|legs| [0, 12, 18].contains(legs)), "{legs_flown:?}");
    for slot in &network.hangar_slots {
        let mut own = network.legs.iter().filter(|leg| leg.tail == slot.tail);
        assert!(own.clone().all(|leg| Span::new(leg.departure, leg.arrival).overlap(slot.span) == 0));
        assert_eq!(own.rfind(|leg| leg.arrival <= slot.span.from).unwrap().destination, slot.airport);
    }
    let last_arrival = network.legs.iter().map(|leg| leg.arrival).max().unwrap();
    assert!(
        network
            .defects
            .iter()
            .all(|defect| last_arrival - defect.found.unwrap() < 10 * DAY || defect.restrictions.is_empty())
    );
}

fn check_crew(network: &Network) {
    let rules: toml::Table = include_str!("../../../data/rules.toml").parse().unwrap();
    let table = rules["easa"]["max_fdp"].as_table().unwrap();
    let clock = |text: &str| text.parse::<Clock>().unwrap();
    let mut on_board = vec![Vec::new(); network.legs.len()];
    for duty in network.duties.iter() {
        let (member, report) = (&network.crew[duty.crew], network.airports[duty.airport].zone.clock(duty.start));
        let length = duty.end.unwrap() - duty.start;
        assert_eq!(duty.airport, member.base);
        assert!(report.0 >= 5 * HOUR && report.0 + length < 23 * HOUR);
        if duty.kind != DutyKind::Flight {
            assert!(length <= 8 * HOUR);
            continue;
        }
        let mut place = member.base;
        for sector in &duty.sectors {
            let leg = &network.legs[sector.leg];
            assert_eq!(std::mem::replace(&mut place, leg.destination), leg.origin);
            assert!(member.types.contains(&network.aircraft[leg.tail].model));
            on_board[sector.leg].push(member.role);
        }
        assert_eq!(place, member.base);
        let (_, row) = table.iter().filter(|(from, _)| clock(from) <= report).max_by_key(|(from, _)| *from).unwrap();
        assert!(length - 30 + 45 <= clock(row[duty.sectors.len() - 1].as_str().unwrap()).0);
    }
    for pair in network.duties.windows(2).filter(|pair| pair[0].crew == pair[1].crew) {
        let release = pair[0].end.unwrap();
        assert!(pair[1].start - release >= (release - pair[0].start).max(12 * HOUR));
    }
    for (leg, mut roles) in network.legs.iter().zip(on_board) {
        roles.sort();
        assert!(roles.starts_with(&[Role::Captain, Role::FirstOfficer, Role::Purser]));
        assert_eq!(roles.len() - 2, (network.aircraft[leg.tail].seats.unwrap() as usize).div_ceil(50));
    }
}

fn check_connections(network: &Network, journey: &[LegId], shortest: Minutes) {
    for pair in journey.windows(2) {
        let (inbound, onward) = (&network.legs[pair[0]], &network.legs[pair[1]]);
        assert!(inbound.destination == onward.origin && onward.departure - inbound.arrival >= shortest);
    }
}

fn check_bookings(network: &Network) {
    let mut sold = vec![[0, 0]; network.legs.len()];
    for booking in network.bookings.iter() {
        assert!((1..=20).contains(&booking.passengers));
        check_connections(network, &booking.legs, 50);
        booking.legs.iter().for_each(|leg| sold[*leg][usize::from(booking.cabin.is_premium())] += booking.passengers);
    }
    for (leg, [economy, premium]) in network.legs.iter().zip(sold) {
        let aircraft = &network.aircraft[leg.tail];
        let (seats, premium_seats) = (aircraft.seats.unwrap(), aircraft.premium_seats.unwrap());
        assert!(premium <= premium_seats && economy <= seats - premium_seats);
        assert!((65..=90).contains(&(100 * (economy + premium) / seats)));
    }
}

fn check_cargo(network: &Network) {
    let mut loaded_kg = vec![0; network.legs.len()];
    for shipment in &network.shipments {
        check_connections(network, &shipment.legs, 90);
        let (first, last) = (&network.legs[shipment.legs[0]], &network.legs[*shipment.legs.last().unwrap()]);
        assert!(last.arrival < shipment.deliver_by.unwrap());
        assert!(shipment.codes.is_empty() || last.arrival - first.departure < shipment.endurance.unwrap());
        for leg in &shipment.legs {
            loaded_kg[*leg] += shipment.weight_kg;
            assert!(!(shipment.has("AVI") && restricted(network, &network.legs[*leg], "no_live_animals")));
        }
    }
    for (id, leg) in numbered::<LegId, _>(&network.legs) {
        assert!(loaded_kg[id] <= network.aircraft[leg.tail].hold_kg.value().unwrap());
    }
}

fn check_disrupted_leg(network: &Network) {
    let id = network.find_leg("ZZ412/2026-12-14/FRA").unwrap();
    let (leg, now) = (&network.legs[id], generate(FEWEST_AIRCRAFT, 0).event.at.unwrap());
    assert_eq!(network.code(leg.destination), "LIS");
    assert!(leg.departure - now >= 45);
    assert!(network.bookings.iter().any(|booking| booking.legs.len() > 1 && booking.legs.contains(&id)));
    // Four hours late, less the slack in three turns, is past 12 hours and the commander's 2.
    let duty = network.duties.iter().find(|duty| duty.sectors.iter().any(|sector| sector.leg == id)).unwrap();
    assert_eq!((duty.sectors.len(), duty.end.unwrap() - 30 - duty.start), (4, 11 * HOUR + 15));
    let mut idle = numbered(&network.aircraft).filter(|(tail, _)| network.legs.iter().all(|leg| leg.tail != *tail));
    assert!(idle.any(|(_, spare)| spare.airport == leg.origin && spare.model == network.aircraft[leg.tail].model));
}
