//! What the words of a question stand for in the schema.

use crate::plan::Aggregate;
use crate::plan::Aggregate::{Average, Max, Min, Sum};
use crate::schema::{self, Column};

/// Something that can be counted or listed.
#[derive(Debug, PartialEq)]
pub struct Subject {
    pub name: &'static str,
    /// Its own table, and then those that name it in rows of another kind.
    pub tables: &'static [&'static str],
    /// The field that tells one from another.
    pub key: &'static str,
    /// What "how many" adds up, where that is not rows.
    pub measure: Option<&'static str>,
}

const fn subject(name: &'static str, tables: &'static [&'static str], key: &'static str) -> Subject {
    Subject { name, tables, key, measure: None }
}

pub(super) const FLIGHTS: &Subject = &subject("flights", &["legs", "movements", "crew_legs"], "leg");
pub(super) const CREW: &Subject = &subject("crew", &["crew", "rosters", "crew_legs"], "crew_id");
pub(super) const DUTIES: &Subject = &subject("duties", &["rosters"], "duty");
pub(super) const CONNECTIONS: &Subject = &subject("connections", &["connections"], "");
pub(super) const AIRPORTS: &Subject = &subject("airports", &["airports"], "airport");
pub(super) const STRANDED: &Subject =
    &Subject { measure: Some("passengers"), ..subject("stranded", &["stranded"], "booking_id") };
pub(super) const CHANGES: &Subject = &subject("changes", &["changes"], "");
pub(super) const DISRUPTIONS: &Subject = &subject("disruptions", &["disruptions"], "");
pub(super) const WEATHER: &Subject = &subject("weather", &["weather"], "");
pub(super) const RESERVES: &Subject = &subject("reserves", &["reserves"], "");

const SUBJECTS: &[&Subject] = &[
    FLIGHTS,
    &subject("aircraft", &["fleet", "legs"], "tail"),
    CREW,
    DUTIES,
    &subject("bookings", &["bookings", "booked_legs"], "booking_id"),
    &Subject { measure: Some("passengers"), ..subject("passengers", &["bookings", "booked_legs"], "") },
    CONNECTIONS,
    &subject("shipments", &["cargo", "cargo_legs"], "awb"),
    &Subject { measure: Some("weight"), ..subject("cargo", &["cargo", "cargo_legs"], "awb") },
    &subject("defects", &["deferrals"], "item"),
    &subject("maintenance", &["hangar_slots"], ""),
    &subject("curfews", &["curfews"], ""),
    AIRPORTS,
    &subject("qualifications", &["qualifications"], "qualification"),
    DISRUPTIONS,
    &subject("cases", &["cases"], "case_id"),
    &subject("findings", &["findings"], ""),
    &subject("tickets", &["tickets"], "ticket_id"),
    &subject("movements", &["movements"], ""),
    &subject("notices", &["notices"], ""),
    STRANDED,
    CHANGES,
    RESERVES,
    &subject("slots", &["slots"], ""),
    &subject("alternates", &["alternates"], ""),
    WEATHER,
];

/// From a table's column to another's, nearest in meaning first.
pub(super) const LINKS: &[(&str, &str, &str, &str)] = &[
    ("legs", "tail", "fleet", "tail"),
    ("legs", "leg", "booked_legs", "leg"),
    ("legs", "leg", "crew_legs", "leg"),
    ("legs", "leg", "cargo_legs", "leg"),
    ("legs", "leg", "connections", "inbound"),
    ("legs", "leg", "explanations", "leg"),
    ("legs", "leg", "stranded", "leg"),
    ("legs", "leg", "changes", "leg"),
    ("movements", "leg", "legs", "leg"),
    ("fleet", "tail", "legs", "tail"),
    ("fleet", "tail", "deferrals", "tail"),
    ("fleet", "tail", "hangar_slots", "tail"),
    ("deferrals", "tail", "fleet", "tail"),
    ("hangar_slots", "tail", "fleet", "tail"),
    ("crew", "crew_id", "rosters", "crew_id"),
    ("crew", "crew_id", "crew_legs", "crew_id"),
    ("crew", "crew_id", "qualifications", "crew_id"),
    ("crew", "crew_id", "disruptions", "crew_id"),
    ("qualifications", "crew_id", "crew", "crew_id"),
    ("rosters", "crew_id", "crew", "crew_id"),
    ("rosters", "duty", "crew_legs", "duty"),
    ("crew_legs", "leg", "legs", "leg"),
    ("crew_legs", "crew_id", "crew", "crew_id"),
    ("crew_legs", "duty", "rosters", "duty"),
    ("bookings", "booking_id", "booked_legs", "booking_id"),
    ("bookings", "booking_id", "connections", "booking_id"),
    ("bookings", "booking_id", "stranded", "booking_id"),
    ("stranded", "leg", "legs", "leg"),
    ("stranded", "booking_id", "bookings", "booking_id"),
    ("booked_legs", "leg", "legs", "leg"),
    ("booked_legs", "booking_id", "bookings", "booking_id"),
    ("connections", "booking_id", "bookings", "booking_id"),
    ("connections", "inbound", "legs", "leg"),
    ("cargo", "awb", "cargo_legs", "awb"),
    ("cargo_legs", "leg", "legs", "leg"),
    ("cargo_legs", "awb", "cargo", "awb"),
    ("slots", "leg", "legs", "leg"),
    ("airports", "airport", "curfews", "airport"),
    ("airports", "airport", "notices", "airport"),
    ("airports", "airport", "hangar_slots", "airport"),
    ("airports", "airport", "crew", "base"),
    ("curfews", "airport", "airports", "airport"),
    ("cases", "case_id", "findings", "case_id"),
    ("costs", "case_id", "cases", "case_id"),
    ("findings", "case_id", "cases", "case_id"),
    ("tickets", "booking_id", "bookings", "booking_id"),
];

/// Joining one of these narrows the rows by itself, so only a question that names it reads it.
pub(super) const SOME_ONLY: [&str; 3] = ["stranded", "changes", "disruptions"];

/// Fields that go by other names in some tables. Any other field is the column of its name.
const COLUMNS: &[(&str, &str)] = &[
    ("airport", "airport location base"),
    ("arrival_delay", "arrival_delay_minutes"),
    ("base", "base first_airport"),
    ("country", "country destination_country"),
    ("crew_id", "crew_id crew"),
    ("delay", "delay_minutes"),
    ("distance", "distance_km"),
    ("duration", "block_minutes duty_minutes slot_minutes connection_minutes"),
    ("end", "arrival end until to"),
    ("etops", "etops_minutes"),
    ("expected_end", "expected_arrival end until to"),
    ("expected_start", "expected_departure expected_time start time from"),
    ("hours", "block_hours duty_hours"),
    ("margin", "margin_minutes"),
    ("price", "fare"),
    ("size", "seats passengers weight_kg"),
    ("start", "departure start time from"),
    ("status", "status state"),
    ("tail", "tail tails"),
    ("type", "type types"),
    ("weight", "weight_kg"),
];

impl Subject {
    /// The field in which a table's rows already hold how many of these each has.
    pub(crate) fn column_in(&self, table: &str) -> Option<&'static str> {
        match (self.name, table) {
            ("passengers", "legs" | "bookings" | "connections") => Some("passengers"),
            ("cargo", "legs") => Some("cargo_kg"),
            ("cargo", "cargo") => Some("weight"),
            ("flights", "rosters") => Some("sectors"),
            _ => None,
        }
    }
}

pub(super) fn subject_named(name: &str) -> Option<&'static Subject> {
    SUBJECTS.iter().copied().find(|subject| subject.name == name)
}

pub(super) fn column(table: &str, field: &str) -> Option<&'static Column> {
    let (table, names) = (schema::table(table)?, COLUMNS.iter().find(|it| it.0 == field).map_or(field, |it| it.1));
    names.split(' ').find_map(|name| table.column(name))
}

/// The subject whose table a field is first sought in.
pub(super) fn home(field: &str) -> Option<&'static Subject> {
    match field {
        "tail" | "type" | "seats" | "etops" | "size" => subject_named("aircraft"),
        "passengers" => subject_named("bookings"),
        "base" => Some(CREW),
        "reason" | "swapped" | "former_tail" => Some(FLIGHTS),
        "airport" | "country" => Some(AIRPORTS),
        _ => SUBJECTS.iter().copied().find(|subject| column(subject.tables[0], field).is_some()),
    }
}

/// The first subject whose field has this among its fixed values.
pub(super) fn having_value(field: &str, value: &str) -> Option<&'static Subject> {
    SUBJECTS.iter().copied().find(|it| column(it.tables[0], field).is_some_and(|it| it.choices().contains(&value)))
}

/// What the field's column holds, such as `minutes`.
pub(super) fn holds(field: &str) -> &'static str {
    home(field).and_then(|subject| column(subject.tables[0], field)).map_or("", |column| &column.holds)
}

pub(super) fn is_figure(field: &str) -> bool {
    !["hour", "tier"].contains(&field)
        && ["count", "minutes", "hours", "kg", "km", "money", "percent"].contains(&holds(field))
}

/// How a field's values are put together when the question does not say.
pub(super) fn usual_aggregate(field: &str) -> Option<Aggregate> {
    match field {
        "load_factor" | "fare" | "price" => Some(Average),
        "margin" | "connection_minutes" => Some(Min),
        "range_km" => Some(Max),
        "seats" | "size" | "etops" | "min_turn_minutes" | "limit_minutes" => None,
        _ => is_figure(field).then_some(Sum),
    }
}

/// Fields that a row may have none of, so that "with" and "without" ask about them.
pub(super) fn is_optional(field: &str) -> bool {
    ["delay", "restrictions", "codes", "assistance", "empty_seats", "etops", "premium_seats"].contains(&field)
}

/// The columns with the local date and clock of a time.
pub(super) fn local(table: &str, time: &str) -> Option<(&'static str, &'static str)> {
    let (date, clock) = match time {
        "departure" => ("date", "local_departure"),
        "arrival" => ("arrival_date", "local_arrival"),
        "start" => ("date", "local_start"),
        "end" => ("end_date", "local_end"),
        _ => ("date", "local_time"),
    };
    column(table, clock).map(|_| (date, clock))
}
