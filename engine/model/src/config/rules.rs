//! The shape of `rules.toml`, which documents each figure.

use std::collections::BTreeMap;

use serde::Deserialize;
use text::problem::Problems;

use crate::cause::Cause;
use crate::ends::SHORTEST;
use crate::money::Money;
use crate::time::{Clock, DAY};

/// A table whose rows are keyed by where they start.
#[derive(Debug, Deserialize)]
pub struct Rows<T>(pub BTreeMap<Clock, T>);

impl<T> Rows<T> {
    pub fn starting_by(&self, key: Clock) -> Option<(Clock, &T)> {
        self.0.range(..=key).next_back().map(|(start, row)| (*start, row))
    }

    /// The row for a time of day; the last row runs on past midnight.
    pub fn at(&self, time: Clock) -> Option<&T> {
        self.starting_by(time).map(|(_, row)| row).or_else(|| self.0.values().next_back())
    }

    /// The times that the row for `time` covers, as the regulation prints them.
    pub fn label(&self, time: Clock) -> String {
        let start = self.0.range(..=time).next_back().or(self.0.last_key_value()).map_or(time, |(start, _)| *start);
        let next = self.0.keys().find(|next| **next > start).or(self.0.keys().next()).copied().unwrap_or(start);
        format!("{start}-{}", Clock((next.0 - 1).rem_euclid(DAY)))
    }
}

impl Rules {
    /// Refuses what the types cannot.
    pub(super) fn checked(self) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        if self
            .easa
            .acclimatisation
            .0
            .values()
            .any(|row| row.len() != 5 || row.contains(|state| !"BDX".contains(state)))
        {
            problems.add("rules.toml, easa.acclimatisation", "has a faulty row; write five of B, D and X");
        }
        if self.easa.seats_per_cabin_crew == 0 || self.far117.seats_per_attendant == 0 {
            problems.add("rules.toml", "gives 0 seats for each member of cabin crew; give a positive number");
        }
        for (key, rules) in [("eu261", &self.eu261), ("uk261", &self.uk261)] {
            if !["EUR", "GBP"].contains(&rules.currency.as_str()) {
                problems.add(format_args!("rules.toml, {key}.currency"), "is not the regulation's; use EUR or GBP");
            }
        }
        for (cause, [short, usual, long]) in &self.ends {
            if short.0 < SHORTEST || short >= usual || usual >= long {
                let what = format_args!("is faulty; give three lengths that grow, from {} on", Clock(SHORTEST));
                problems.add(format_args!("rules.toml, ends.{cause}"), what);
            }
        }
        problems.or(self)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub operations: Operations,
    /// How long a trouble with no known end lasts. `other` stands for any cause that is not listed.
    pub ends: BTreeMap<Cause, [Clock; 3]>,
    pub easa: Easa,
    pub far117: Far117,
    pub mel: Mel,
    pub visibility: Minima,
    pub tarmac: Tarmac,
    pub cargo: Cargo,
    pub passengers: Passengers,
    pub eu261: Regulation261,
    pub uk261: Regulation261,
    pub appr: Appr,
    pub us: UsRights,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Operations {
    pub recovery_window: Clock,
    pub longest_delay: Clock,
    pub thin_margin: Clock,
    pub crew_connection: Clock,
    pub briefing: Clock,
    pub airport_standby_briefing: Clock,
    pub debriefing: Clock,
    pub home_standby_notice: Clock,
    pub report_change_notice: Clock,
    pub swap_notice: Clock,
    pub cancellation_notice: Clock,
    pub advance_notice: Clock,
    pub reinstatement_notice: Clock,
    pub passenger_connection: Clock,
    pub rebooking_notice: Clock,
    pub cargo_connection: Clock,
    pub taxi_out: Clock,
    pub taxi_in: Clock,
    pub longest_holding: Clock,
    pub longest_diversion: Clock,
    pub fewest_in_15_minutes: u16,
    pub duty_buffer: Clock,
    pub rest_buffer: Clock,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Easa {
    pub acclimatised_within: Clock,
    pub circadian_low: [Clock; 2],
    pub night: [Clock; 2],
    pub early_start: [Clock; 2],
    pub late_finish: [Clock; 2],
    pub local_night: [Clock; 2],
    pub local_night_length: Clock,
    pub unknown_state: Vec<Clock>,
    pub unknown_state_frm: Vec<Clock>,
    pub cabin_early_report: Clock,
    pub extensions_in_7_days: u16,
    pub extension_rest: Clock,
    pub discretion: Clock,
    pub discretion_augmented: Clock,
    pub consecutive_night_sectors: u16,
    pub inflight_rest_sectors: u16,
    pub one_extra_pilot: [Clock; 3],
    pub two_extra_pilots: [Clock; 3],
    pub long_sector: Clock,
    pub long_sector_credit: Clock,
    pub pilot_inflight_rest: Clock,
    pub landing_pilot_rest: Clock,
    pub delayed_report_same_row: Clock,
    pub delayed_report_is_rest: Clock,
    pub split_break: Clock,
    pub split_break_without_bed: Clock,
    pub split_duties: Clock,
    pub airport_standby_free: Clock,
    pub airport_standby_and_fdp: Clock,
    pub home_standby_longest: Clock,
    pub home_standby_free: Clock,
    pub home_standby_free_extended: Clock,
    pub home_standby_night: [Clock; 2],
    pub home_standby_duty_percent: u16,
    pub duty_7_days: Clock,
    pub duty_14_days: Clock,
    pub duty_28_days: Clock,
    pub flight_28_days: Clock,
    pub flight_calendar_year: Clock,
    pub flight_12_months: Clock,
    pub rest_at_base: Clock,
    pub rest_away: Clock,
    pub rest_after_long_haul: Clock,
    pub long_haul_zones: Clock,
    pub nights_between_east_and_west: u16,
    pub reduced_rests: u16,
    pub recovery_rest: Clock,
    pub recovery_rest_nights: u16,
    pub recovery_rest_every: Clock,
    pub recovery_rest_disruptive: Clock,
    pub disruptive_duties: u16,
    pub seats_per_cabin_crew: u16,
    pub cabin_crew_above_seats: u16,
    pub acclimatisation: Rows<String>,
    pub nights_after_rotation: Rows<[u16; 4]>,
    pub max_fdp: Rows<Vec<Clock>>,
    pub extended_fdp: Rows<Vec<Clock>>,
    pub cabin_inflight_rest: Rows<[Clock; 3]>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Far117 {
    pub theater_degrees: u16,
    pub acclimated_after: Clock,
    pub acclimating_rest: Clock,
    pub circadian_low: [Clock; 2],
    pub physiological_night: [Clock; 2],
    pub flight_time_3_pilots: Clock,
    pub flight_time_4_pilots: Clock,
    pub unacclimated_reduction: Clock,
    pub split_window: [Clock; 2],
    pub split_break: Clock,
    pub split_total: Clock,
    pub augmented_segments: u16,
    pub pilot_inflight_rest: Clock,
    pub landing_pilot_rest: Clock,
    pub extension: Clock,
    pub repeated_extension: Clock,
    pub short_call_longest: Clock,
    pub short_call_extra: Clock,
    pub short_call_total: Clock,
    pub flight_672_hours: Clock,
    pub flight_365_days: Clock,
    pub fdp_168_hours: Clock,
    pub fdp_672_hours: Clock,
    pub rest: Clock,
    pub weekly_rest: Clock,
    pub weekly_rest_within: Clock,
    pub rest_after_long_trip: Clock,
    pub nights_after_long_trip: u16,
    pub long_trip: Clock,
    pub consecutive_nights: u16,
    pub consecutive_nights_with_break: u16,
    pub night_break: Clock,
    pub attendant_duty: [Clock; 4],
    pub attendant_rest: Clock,
    pub attendant_rest_after_long_duty: Clock,
    pub attendant_weekly_rest: Clock,
    pub seats_per_attendant: u16,
    pub attendants_above_seats: u16,
    pub max_flight_time: Rows<Clock>,
    pub max_fdp: Rows<Vec<Clock>>,
    pub max_fdp_augmented: Rows<[Clock; 6]>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mel {
    pub b_days: u16,
    pub c_days: u16,
    pub d_days: u16,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Minima {
    pub cat1: u16,
    pub cat2: u16,
    pub cat3a: u16,
    pub cat3b: u16,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tarmac {
    pub us_domestic: Clock,
    pub us_international: Clock,
    pub canada: Clock,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cargo {
    pub cargo_aircraft_only: Vec<String>,
    pub montreal_sdr_per_kg: u16,
    pub perishable: Vec<String>,
    pub animal_endurance: Clock,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Passengers {
    pub eu: Vec<String>,
    pub french_overseas: Vec<String>,
    pub us: Vec<String>,
    pub extraordinary: Vec<Cause>,
    pub excusing_delay: Clock,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Regulation261 {
    pub citation: String,
    pub currency: String,
    pub bands_km: [u16; 2],
    pub amounts: [Money; 3],
    pub pays_from: Clock,
    pub halved_delay_up_to: [Clock; 3],
    pub halved_rerouting_up_to: [Clock; 3],
    pub care_from: [Clock; 3],
    pub refund_from: Clock,
    pub downgrade_percent: [u16; 3],
    pub notice_days: [u16; 2],
    pub rerouting_late: [Clock; 2],
    pub rerouting_early: [Clock; 2],
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Appr {
    pub delays: [Clock; 3],
    pub large_carrier: [Money; 3],
    pub small_carrier: [Money; 3],
    pub notice_days: u16,
    pub care_from: Clock,
    pub bumped_delays: [Clock; 3],
    pub bumped: [Money; 3],
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UsRights {
    pub refund_from: [Clock; 2],
    pub bumped_pays_from: Clock,
    pub bumped_doubles_from: [Clock; 2],
    pub bumped_percent: u16,
    pub bumped_cap: Money,
}
