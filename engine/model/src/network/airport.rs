//! Airports, and the built-in table that knows their zones, countries and positions.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::records::Approach;
use crate::time::{Minutes, Zone};

const EARTH_RADIUS_KM: f64 = 6371.0;

/// Sorted by code. `scripts/airports.py` generates it; its licence stands beside it.
static TABLE: LazyLock<Vec<&str>> = LazyLock::new(|| include_str!("../../../data/airports.csv").lines().collect());

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Airport {
    pub code: String,
    pub city: String,
    pub country: String,
    pub latitude: f64,
    pub longitude: f64,
    pub zone: Zone,
    pub approach: Option<Approach>,
    pub min_connection: Option<Minutes>,
    pub taxi_out: Option<Minutes>,
    pub taxi_in: Option<Minutes>,
}

impl Airport {
    pub fn built_in(code: &str) -> Option<Self> {
        let row = TABLE.binary_search_by(|row| row.split(',').next().cmp(&Some(code))).ok()?;
        let mut fields = TABLE[row].split(',');
        Some(Self {
            code: fields.next()?.to_owned(),
            country: fields.next()?.to_owned(),
            latitude: fields.next()?.parse().ok()?,
            longitude: fields.next()?.parse().ok()?,
            zone: fields.next()?.parse().ok()?,
            city: fields.next()?.to_owned(),
            approach: None,
            min_connection: None,
            taxi_out: None,
            taxi_in: None,
        })
    }

    /// Every city of the built-in table.
    pub fn cities() -> impl Iterator<Item = &'static str> {
        TABLE.iter().filter_map(|row| row.rsplit(',').next())
    }

    pub fn has_country(country: &str) -> bool {
        TABLE.iter().any(|row| row.split(',').nth(1) == Some(country))
    }

    pub fn distance_km(&self, other: &Self) -> f64 {
        let (here, there) = (self.latitude.to_radians(), other.latitude.to_radians());
        let across = (other.longitude - self.longitude).to_radians();
        let haversine = ((there - here) / 2.0).sin().powi(2) + here.cos() * there.cos() * (across / 2.0).sin().powi(2);
        2.0 * EARTH_RADIUS_KM * haversine.sqrt().min(1.0).asin()
    }

    pub fn longitude_apart(&self, other: &Self) -> f64 {
        let apart = (self.longitude - other.longitude).abs();
        apart.min(360.0 - apart)
    }

    /// An estimate for a jet on a route that the schedule does not fly: taxi and approach, plus cruise.
    pub fn estimated_block(&self, other: &Self) -> Minutes {
        (35 + (self.distance_km(other) / 13.0) as Minutes + 4) / 5 * 5
    }
}
