//! The sample's freight.

use fastrand::Rng;
use model::time::{HOUR, Minutes};

use super::below;
use super::connections::Connections;
use super::fleet::Deferral;
use super::schedule::{DAYS, DISRUPTED_FLIGHT, Schedule};
use crate::folder::write::Sheet;

const SHORTEST_CONNECTION: Minutes = 90;

struct Goods {
    codes: &'static str,
    heaviest_kg: i32,
    value_per_kg: i32,
    /// Longer than any journey that it is sent on.
    endurance_hours: &'static str,
}

const GENERAL: Goods = Goods { codes: "", heaviest_kg: 600, value_per_kg: 25, endurance_hours: "" };
const CHILLED: Goods = Goods { codes: "COL", heaviest_kg: 400, value_per_kg: 12, endurance_hours: "24" };
const MEDICINE: Goods = Goods { codes: "PIL COL", heaviest_kg: 200, value_per_kg: 180, endurance_hours: "36" };
const ANIMALS: Goods = Goods { codes: "AVI", heaviest_kg: 60, value_per_kg: 40, endurance_hours: "12" };
const MIX: [&Goods; 8] = [&GENERAL, &GENERAL, &GENERAL, &GENERAL, &CHILLED, &CHILLED, &MEDICINE, &ANIMALS];

pub(super) fn accept(schedule: &Schedule, rng: &mut Rng) -> Sheet {
    let connections = Connections::new(schedule, SHORTEST_CONNECTION);
    let mut sheet = Sheet::new("cargo.csv", "awb,weight_kg,codes,legs,deliver_by,value,endurance_hours");
    let mut serial = 1_000_000;
    for day in 0..DAYS {
        let mut free_kg: Vec<i32> = schedule.flights.iter().map(|flight| schedule.model(flight).hold_kg).collect();
        for (position, flight) in schedule.flights.iter().enumerate() {
            // The disrupted flight always carries medicine that its delay would make late.
            let (goods, hours_in_hand) = match flight.number {
                DISRUPTED_FLIGHT => (&MEDICINE, 3),
                _ if rng.bool() => (MIX[below(rng, MIX.len())], rng.i32(3..=18)),
                _ => continue,
            };
            let (weight_kg, is_alive) = (rng.i32(20..=goods.heaviest_kg), goods.codes == ANIMALS.codes);
            let hold_is_cold = schedule.fleet[flight.aircraft].deferral == Some(Deferral::HoldHeating);
            if weight_kg > free_kg[position] || (is_alive && hold_is_cold) {
                continue;
            }
            let connects = !is_alive && rng.u8(..3) == 0;
            let pair = connects.then(|| connections.through(position, rng, |leg| free_kg[leg] >= weight_kg));
            let journey = pair.flatten().map_or(vec![position], Vec::from);
            journey.iter().for_each(|leg| free_kg[*leg] -= weight_kg);
            let flights = journey.iter().map(|leg| &schedule.flights[*leg]);
            let arrival = flights.clone().next_back().unwrap_or(flight).arrival;
            serial += 1;
            sheet.row(&[
                // An air waybill ends in its serial number modulo 7.
                &format_args!("000-{serial}{}", serial % 7),
                &weight_kg,
                &goods.codes,
                &Schedule::leg_list(day, flights),
                &schedule.time(day, arrival + hours_in_hand * HOUR),
                &(weight_kg * goods.value_per_kg),
                &goods.endurance_hours,
            ]);
        }
    }
    sheet
}
