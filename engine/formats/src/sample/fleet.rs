//! The sample's aircraft, their deferred defects and their nights in the hangar.

use model::time::{DAY, HOUR, Minutes};

use super::schedule::{DAYS, Schedule};
use super::stations::{BER, FRA, HAM, HUBS, MUC, Station};
use crate::folder::write::Sheet;

pub(super) const ETOPS: Minutes = 120;

pub(super) struct Model {
    pub name: &'static str,
    /// The types that its crews are rated on.
    pub ratings: &'static str,
    pub seats: i32,
    /// At most a tenth of the seats, so that economy alone can hold a 90% load.
    pub premium_seats: i32,
    pub hold_kg: i32,
    pub min_turn: Minutes,
    pub longest_block: Minutes,
    etops: Minutes,
}

const E190: Model = Model {
    name: "E190",
    ratings: "E190",
    seats: 100,
    premium_seats: 8,
    hold_kg: 900,
    min_turn: 30,
    longest_block: 130,
    etops: 0,
};
const A320: Model = Model {
    name: "A320",
    ratings: "A320 A321",
    seats: 174,
    premium_seats: 16,
    hold_kg: 2000,
    min_turn: 35,
    longest_block: 200,
    etops: ETOPS,
};
const A321: Model = Model { name: "A321", seats: 200, premium_seats: 20, hold_kg: 2800, min_turn: 45, ..A320 };

pub(super) const ALL_RATINGS: &str = "A320 A321 E190";
pub(super) const MOST_SEATS: i32 = A321.seats;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Work {
    /// Round trips from its hub.
    Hub,
    /// Starts the day with the ETOPS round trip.
    Azores,
    /// Sleeps at an outstation, where its crews live, and feeds the hub from there.
    NightStop(Station),
    Spare,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Deferral {
    HoldHeating,
    ApuGenerator,
    Oven,
}

#[derive(Clone, Copy)]
pub(super) struct Aircraft {
    pub model: &'static Model,
    pub hub: Station,
    pub work: Work,
    pub deferral: Option<Deferral>,
}

/// A larger fleet repeats these.
const PATTERN: [(&Model, Station, Work, Option<Deferral>); 12] = [
    (&A320, FRA, Work::Hub, Some(Deferral::ApuGenerator)),
    (&A320, MUC, Work::Hub, Some(Deferral::HoldHeating)),
    (&E190, FRA, Work::NightStop(HAM), None),
    (&A321, FRA, Work::Azores, None),
    (&A320, FRA, Work::Hub, None),
    (&E190, MUC, Work::Hub, Some(Deferral::Oven)),
    (&A321, FRA, Work::Hub, None),
    (&A320, MUC, Work::NightStop(BER), None),
    (&A320, FRA, Work::Hub, None),
    (&A321, MUC, Work::Hub, None),
    (&E190, FRA, Work::Hub, None),
    (&A320, MUC, Work::Hub, None),
];

impl Aircraft {
    /// Where it spends the night.
    pub fn home(&self) -> Station {
        if let Work::NightStop(station) = self.work { station } else { self.hub }
    }
}

pub(super) fn of_size(size: usize) -> Vec<Aircraft> {
    let spares_at_each_hub = 1 + size / 80;
    let flying = PATTERN.into_iter().cycle().take(size - HUBS.len() * spares_at_each_hub);
    let spares = [&A320, &A321, &E190].into_iter().cycle().take(spares_at_each_hub);
    flying
        .chain(spares.flat_map(|model| HUBS.map(|hub| (model, hub, Work::Spare, None))))
        .map(|(model, hub, work, deferral)| Aircraft { model, hub, work, deferral })
        .collect()
}

/// D-AZZA to D-AZZZ, then D-AZYA and so on.
pub(super) fn tail(aircraft: usize) -> String {
    let digit = |place: usize| (aircraft / place % 26) as u8;
    let letters = [b'Z' - digit(26 * 26), b'Z' - digit(26), b'A' + digit(1)];
    "D-A".chars().chain(letters.map(char::from)).collect()
}

pub(super) fn aircraft(schedule: &Schedule) -> Sheet {
    let header = "tail,type,seats,premium_seats,min_turn_minutes,airport,etops_minutes,hold_kg,remarks";
    let mut sheet = Sheet::new("aircraft.csv", header);
    for (number, aircraft) in schedule.fleet.iter().enumerate() {
        let Model { name, seats, premium_seats, min_turn, etops, hold_kg, .. } = aircraft.model;
        let remarks = if number == 6 { "Anniversary livery" } else { "" };
        let home = schedule.code(aircraft.home());
        sheet.row(&[&tail(number), name, seats, premium_seats, min_turn, &home, etops, hold_kg, &remarks]);
    }
    sheet
}

pub(super) fn defects(schedule: &Schedule) -> Sheet {
    let mut sheet = Sheet::new("defects.csv", "tail,item,category,found,restrictions");
    for (number, aircraft) in schedule.fleet.iter().enumerate() {
        let (item, category, days_ago, restrictions) = match aircraft.deferral {
            Some(Deferral::HoldHeating) => ("21-43-01 hold heating", "C", 2, "no_live_animals"),
            Some(Deferral::ApuGenerator) => ("24-23-01 APU generator", "C", 3, "no_etops"),
            Some(Deferral::Oven) => ("25-35-02 galley oven", "D", 30, ""),
            None => continue,
        };
        sheet.row(&[&tail(number), &item, &category, &schedule.time(-days_ago, 20 * HOUR), &restrictions]);
    }
    sheet
}

pub(super) fn hangar_slots(schedule: &Schedule) -> Sheet {
    let mut sheet = Sheet::new("maintenance.csv", "tail,airport,start,end");
    let at_hubs = schedule.fleet.iter().enumerate().filter(|(_, aircraft)| aircraft.work == Work::Hub);
    for ((number, aircraft), night) in at_hubs.skip(1).step_by(4).zip((0..DAYS - 1).cycle()) {
        let (start, end) = (schedule.time(night, DAY - 30), schedule.time(night + 1, 4 * HOUR + 30));
        sheet.row(&[&tail(number), &schedule.code(aircraft.hub), &start, &end]);
    }
    sheet
}
