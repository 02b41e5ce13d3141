//! The sample's crews. A team works the same shift each day, from its base and back to it.

use model::network::{DutyKind, Role};
use model::time::{HOUR, Minutes};

use super::fleet::{ALL_RATINGS, MOST_SEATS};
use super::schedule::{DAYS, Flight, Schedule};
use super::stations::{HUBS, Station};
use crate::folder::write::Sheet;

const BRIEFING: Minutes = 60;
const DEBRIEFING: Minutes = 30;
const THINNEST_MARGIN: Minutes = 45;
/// The rest of the day is then at least 12 hours, and at least as long as the duty.
const LONGEST_DUTY: Minutes = 12 * HOUR;
const STANDBY_STARTS: [Minutes; 2] = [6 * HOUR, 14 * HOUR];
const STANDBY_LENGTH: Minutes = 8 * HOUR;
const SEATS_PER_CABIN_CREW: i32 = 50;

/// ORO.FTL.205(b), Table 2, for reports from 05:00. It is apart from the rule book so that the sample stays the
/// same when the book is amended.
fn longest_fdp(report: Minutes, sectors: usize) -> Minutes {
    const AFTERNOON: Minutes = 13 * HOUR + 30;
    let two_sectors = if report < AFTERNOON {
        (12 * HOUR + (report - 5 * HOUR) / 15 * 15).min(13 * HOUR)
    } else {
        (12 * HOUR + 45 - (report - AFTERNOON) / 30 * 15).max(11 * HOUR)
    };
    two_sectors - 30 * sectors.saturating_sub(2) as Minutes
}

pub(super) fn fits_one_duty(flights: &[Flight]) -> bool {
    flights.first().zip(flights.last()).is_some_and(|(first, last)| {
        let report = first.departure - BRIEFING;
        let fdp = last.arrival - report;
        fdp + THINNEST_MARGIN <= longest_fdp(report, flights.len()) && fdp + DEBRIEFING <= LONGEST_DUTY
    })
}

/// The longest run of whole trips at the start of `flights` that one team can fly.
fn first_shift(flights: &[Flight]) -> Option<&[Flight]> {
    let base = flights.first()?.origin;
    let runs = (1..=flights.len()).map(|sectors| &flights[..sectors]);
    runs.rev().find(|run| run.last().is_some_and(|last| last.destination == base) && fits_one_duty(run))
}

struct Team<'a> {
    base: Station,
    ratings: &'a str,
    seats: i32,
    kind: DutyKind,
    start: Minutes,
    end: Minutes,
    flights: &'a [Flight],
}

fn flying_teams(schedule: &Schedule) -> Vec<Team<'_>> {
    let mut teams = Vec::new();
    for mut rotation in schedule.flights.chunk_by(|a, b| a.aircraft == b.aircraft) {
        while let Some(flights @ [first, .., last]) = first_shift(rotation) {
            let model = schedule.model(first);
            teams.push(Team {
                base: first.origin,
                ratings: model.ratings,
                seats: model.seats,
                kind: DutyKind::Flight,
                start: first.departure - BRIEFING,
                end: last.arrival + DEBRIEFING,
                flights,
            });
            rotation = &rotation[flights.len()..];
        }
    }
    teams
}

fn standby_teams(aircraft: usize) -> Vec<Team<'static>> {
    let mut teams = Vec::new();
    for base in HUBS.repeat(1 + aircraft / 100) {
        for start in STANDBY_STARTS {
            teams.extend([DutyKind::AirportStandby, DutyKind::HomeStandby].map(|kind| Team {
                base,
                ratings: ALL_RATINGS,
                seats: MOST_SEATS,
                kind,
                start,
                end: start + STANDBY_LENGTH,
                flights: &[],
            }));
        }
    }
    teams
}

/// A team's members share its number: CP7, FO7, PU7, CC7A, CC7B.
fn members(team: usize, seats: i32) -> impl Iterator<Item = (String, Role)> {
    let besides_purser = (seats - 1) / SEATS_PER_CABIN_CREW;
    let cabin = ('A'..='Z').take(besides_purser as usize).map(move |letter| (format!("CC{team}{letter}"), Role::Cabin));
    [("CP", Role::Captain), ("FO", Role::FirstOfficer), ("PU", Role::Purser)]
        .into_iter()
        .map(move |(prefix, role)| (format!("{prefix}{team}"), role))
        .chain(cabin)
}

pub(super) fn crew_and_duties(schedule: &Schedule) -> [Sheet; 2] {
    let mut crew = Sheet::new("crew.csv", "crew_id,role,base,types");
    let mut duties = Sheet::new("duties.csv", "crew_id,kind,start,end,airport,legs");
    let teams = flying_teams(schedule).into_iter().chain(standby_teams(schedule.fleet.len()));
    for (number, team) in (1..).zip(teams) {
        let base = schedule.code(team.base);
        for (id, role) in members(number, team.seats) {
            crew.row(&[&id, &role, &base, &team.ratings]);
            for day in 0..DAYS {
                let (start, end) = (schedule.time(day, team.start), schedule.time(day, team.end));
                duties.row(&[&id, &team.kind, &start, &end, &base, &Schedule::leg_list(day, team.flights)]);
            }
        }
    }
    [crew, duties]
}
