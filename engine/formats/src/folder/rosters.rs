//! `crew.csv`, `qualifications.csv` and `duties.csv`.

use model::network::{CrewId, CrewMember, Duty, DutyKind, LegId, Qualification, Role, Sector};
use model::time::{DAY, Span, Zone};
use text::problem::quoted;
use text::words::{count, list};

use super::airports::{Airports, span_between};
use super::codes::{Activity, plain};
use super::leg_names::When;
use super::numbers::minutes;
use super::row::Row;
use super::table::identifier;
use super::{Folder, LegNames, Names, Unique};

/// The required ones, and the others.
const CREW_COLUMNS: (&[&str], &[&str]) = (&["crew_id", "role", "base", "types"], &["remarks"]);
/// A captain at some airlines; a cabin attendant and a chief purser at others.
const TWOFOLD_RANKS: [&str; 2] = ["CA", "CP"];

pub(super) fn members(folder: &Folder, airports: &mut Airports) -> Vec<CrewMember> {
    let (mut unique, codes, mut roles) = (Unique::default(), &folder.style.codes, Vec::new());
    let rows = folder.rows("crew.csv", CREW_COLUMNS.0, CREW_COLUMNS.1, |row| {
        let (id, mut twofold) = (row.need("crew_id", identifier), None);
        let role = row.need("role", |text| match codes.role.read(text) {
            Ok(role) => {
                roles.extend(Some(role).filter(|role| !roles.contains(role)));
                Ok(role)
            }
            Err(unknown) => {
                twofold = TWOFOLD_RANKS.into_iter().find(|rank| *rank == plain(text)).map(|rank| (rank, row.line));
                twofold.map(|_| Role::Cabin).ok_or(unknown)
            }
        });
        let base = airports.cell(row, "base");
        let is_slash = |mark| mark == '/' && row.is_export();
        let member = CrewMember {
            id: id?,
            role: role?,
            base: base?,
            types: codes.types(
                row.text("types"),
                row.list("types").flat_map(|item| item.split(is_slash)).filter(|it| !it.is_empty()),
            ),
            qualifications: Vec::new(),
            remarks: row.remarks(),
        };
        unique.check(row, "crew_id", &member.id).map(|()| (member, twofold))
    });
    let has_cp = rows.iter().any(|(_, twofold)| matches!(twofold, Some(("CP", _))));
    let settled = |(mut member, twofold): (CrewMember, Option<(&str, u64)>)| {
        let Some((rank, line)) = twofold else { return member };
        match twofold_role(rank, &roles, has_cp) {
            Some(role) => member.role = role,
            None => {
                let what = format!("{} may be captain or cabin crew; {}", quoted(rank), codes.role.remedy(rank));
                let file = folder.saved.names.get("crew.csv").map_or("crew.csv", String::as_str);
                folder.log.row_problem(file, line, "role", what);
            }
        }
        member
    };
    let mut crew: Vec<CrewMember> = rows.into_iter().map(settled).collect();
    crew.sort_by(|a, b| a.id.cmp(&b.id));
    crew
}

/// What the `roles` that have other codes in the file leave for `rank` to mean.
fn twofold_role(rank: &str, roles: &[Role], has_cp: bool) -> Option<Role> {
    let has = |role| roles.contains(&role);
    match rank {
        "CP" => (!has(Role::Captain) || has(Role::Purser)).then_some(Role::Captain),
        _ if has(Role::Captain) || has_cp => (!has(Role::Cabin)).then_some(Role::Cabin),
        _ => has(Role::FirstOfficer).then_some(Role::Captain),
    }
}

fn names<'a>(folder: &Folder, crew: &'a [CrewMember]) -> Names<'a, CrewId> {
    Names::new("crew.csv", crew.iter().map(|member| member.id.as_str())).read_from(folder)
}

pub(super) fn add_qualifications(folder: &Folder, crew: &mut [CrewMember]) {
    let (names, mut unique) = (names(folder, crew), Unique::default());
    let mut held = folder.rows("qualifications.csv", &["crew_id", "qualification", "expires"], &[], |row| {
        let (name, expires) = (row.need("qualification", identifier), row.maybe("expires", row.date()));
        let (member, name) = (row.need("crew_id", |id| names.find(id))?, name?.to_lowercase());
        unique.check(row, "qualification", &format!("{} {name}", row.text("crew_id")))?;
        Some((member, Qualification { name, expires }))
    });
    held.sort();
    held.into_iter().for_each(|(member, qualification)| crew[member.index()].qualifications.push(qualification));
}

pub(super) fn duties(folder: &Folder, airports: &mut Airports, crew: &[CrewMember], legs: &LegNames) -> Vec<Duty> {
    let optional = [
        "positioning",
        "report",
        "called",
        "original_report",
        "flight_minutes",
        "break_start",
        "break_end",
        "suitable_accommodation",
        "planned_extension",
        "reduced_rest",
        "inflight_rest_minutes",
        "date",
    ];
    let names = names(folder, crew);
    let mut duties =
        folder.rows("duties.csv", &["crew_id", "kind", "start", "end", "airport", "legs"], &optional, |row| {
            let duty = duty(row, airports, &names, legs)?;
            check_times(row, &duty, legs).map(|()| duty)
        });
    // Airports are numbered as rows name them, so their numbers must not decide the order.
    let key = |duty: &Duty| (duty.crew, duty.start, duty.end, duty.kind, &airports.known[duty.airport].code);
    duties.sort_by(|a, b| key(a).cmp(&key(b)).then_with(|| a.cmp(b)));
    duties.dedup();
    let duties = join_lead_ins(duties);
    let overlapping: Vec<String> = duties
        .windows(2)
        .filter(|pair| pair[0].crew == pair[1].crew && pair[0].end.is_some_and(|end| end > pair[1].start))
        .map(|pair| format!("{} at {}", crew[pair[1].crew.index()].id, pair[1].start))
        .collect();
    if !overlapping.is_empty() {
        let (found, examples) = (count(overlapping.len(), "overlap"), list(&overlapping, 3));
        folder.log.warn(format!("duties.csv: {found} between duties, counted once in totals: {examples}"));
    }
    duties
}

fn duty(row: &Row, airports: &mut Airports, names: &Names<CrewId>, legs: &LegNames) -> Option<Duty> {
    let crew = row.need("crew_id", |id| names.find(id));
    let activity = row.need("kind", |text| row.table.style.codes.kind.read(text));
    let has_flights = || !(row.text("legs").is_empty() && row.text("positioning").is_empty());
    match activity {
        Some(Activity::Off) if has_flights() => {
            return row.fault("kind", "is time off, but has legs; correct one of them");
        }
        Some(Activity::Off) => return None,
        // It may be time off, whose other cells are rightly blank.
        None if row.text("start").is_empty() => return None,
        _ => {}
    }
    let (here, airport) = (row.zone("airport"), airports.cell(row, "airport"));
    let start = row.need("start", row.time(here.clone()));
    let [listed, positioning] =
        ["legs", "positioning"].map(|column| legs.list(row, column, airports, When::DutyFrom(start)));
    let has_legs = listed.is_some() && positioning.is_some();
    let (mut listed, positioning) = (listed.unwrap_or_default(), positioning.unwrap_or_default());
    listed.extend(&positioning);
    listed.sort();
    listed.dedup();
    // A duty ends where its last leg does.
    let there = listed.last().map(|last| airports.known[legs.legs[last.index()].destination].zone.clone());
    let end = row.maybe("end", row.time_after(there.or(here.clone()).filter(|_| has_legs), start));
    let (kind, start) = (activity?.kind()?, start.filter(|_| has_legs)?);
    let report = match row.maybe("report", row.time_after(here.clone(), Some(start - 1))) {
        None if kind.is_standby() && !listed.is_empty() => {
            return row.fault("report", "is blank, but this standby has legs; give the time of reporting for them");
        }
        Some(report) if kind.is_standby() => report,
        _ => start,
    };
    let stop = break_zone(&listed, airports, legs).or(here.clone());
    let has_break = !(row.text("break_start").is_empty() && row.text("break_end").is_empty());
    let is_carried = |leg| activity == Some(Activity::Positioning) || positioning.contains(&leg);
    Some(Duty {
        end,
        called: row
            .maybe("called", row.time_after(here.clone(), Some(start - if kind.is_standby() { 1 } else { DAY }))),
        original_report: row.maybe("original_report", row.time_after(here.clone(), Some(start - DAY))),
        flight_minutes: row.maybe("flight_minutes", minutes(DAY)),
        split_break: if has_break {
            span_between(row, ("break_start", stop.clone()), ("break_end", stop))
        } else {
            None
        },
        suitable_accommodation: row.flag("suitable_accommodation"),
        planned_extension: row.flag("planned_extension"),
        reduced_rest: row.flag("reduced_rest"),
        inflight_rest: row.maybe("inflight_rest_minutes", minutes(DAY)),
        sectors: listed.iter().map(|&leg| Sector { leg, positioning: is_carried(leg) }).collect(),
        kind: if kind == DutyKind::Ground && !listed.is_empty() { DutyKind::Flight } else { kind },
        after_layover: false,
        crew: crew?,
        airport: airport?,
        start,
        report,
    })
}

/// A break is taken to be at the stop with the longest stay.
fn break_zone(listed: &[LegId], airports: &Airports, legs: &LegNames) -> Option<Zone> {
    let stops = listed.windows(2).map(|pair| (&legs.legs[pair[0].index()], &legs.legs[pair[1].index()]));
    let (inbound, _) = stops.max_by_key(|(inbound, outbound)| outbound.departure - inbound.arrival)?;
    Some(airports.known[inbound.destination].zone.clone())
}

fn check_times(row: &Row, duty: &Duty, legs: &LegNames) -> Option<()> {
    let leg = |sector: &Sector| &legs.legs[sector.leg.index()];
    if duty.end.is_some_and(|end| end <= duty.start) {
        return row.fault("end", "is not after start; check the date and the offset");
    }
    if duty.report < duty.start {
        return row.fault("report", "is before start; check the date and the offset");
    }
    if let Some(first) = duty.sectors.first().map(leg).filter(|first| first.departure < duty.report) {
        return row.fault(
            "start",
            format_args!("is after {} leaves at {}; give the report time", first.flight, first.departure),
        );
    }
    if let Some(last) = duty.sectors.last().map(leg).filter(|last| duty.end.is_some_and(|end| end < last.arrival)) {
        return row.fault(
            "end",
            format_args!("is before {} arrives at {}; give the release time", last.flight, last.arrival),
        );
    }
    let in_flight =
        |span: Span| duty.sectors.iter().map(leg).any(|leg| leg.departure < span.until && span.from < leg.arrival);
    if duty.split_break.is_some_and(in_flight) {
        return row.fault("break_start", "gives a break that overlaps a leg; a split duty's break is on the ground");
    }
    Some(())
}

/// Whether `before` is a call-out, ground work or positioning that runs straight into the flying of `duty`.
fn leads_into(before: &Duty, duty: &Duty) -> bool {
    let lead_in = match before.kind {
        DutyKind::Flight => !before.sectors.is_empty() && before.sectors.iter().all(|sector| sector.positioning),
        _ => before.sectors.is_empty(),
    };
    // A standby lasts until the report, even one that comes after its rostered end.
    let called = before.called.or(duty.called).filter(|called| before.kind.is_standby() && *called >= before.start);
    let meets = before.end.is_some_and(|end| end >= called.map_or(duty.start, |called| called.min(duty.start)));
    before.crew == duty.crew && lead_in && meets && duty.kind == DutyKind::Flight && !duty.sectors.is_empty()
}

/// Rosters show a lead-in and its flying as two rows. The rules see one duty.
fn join_lead_ins(duties: Vec<Duty>) -> Vec<Duty> {
    let mut joined: Vec<Duty> = Vec::with_capacity(duties.len());
    for mut duty in duties {
        while let Some(before) = joined.pop_if(|before| leads_into(before, &duty)) {
            let (kind, report) =
                if before.kind.is_standby() { (before.kind, duty.report) } else { (duty.kind, before.start) };
            let mut sectors = [before.sectors, duty.sectors].concat();
            sectors.sort();
            sectors.dedup_by_key(|sector| sector.leg);
            let (start, airport, called) = (before.start, before.airport, before.called.or(duty.called));
            duty = Duty { kind, report, start, airport, called, sectors, ..duty };
        }
        joined.push(duty);
    }
    joined
}
