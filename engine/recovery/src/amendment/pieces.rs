//! A timeline in pieces that are named by their content, so that a reader asks only for those that it lacks.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::take;

use model::time::Minutes;
use schemars::JsonSchema;
use serde::Serialize;

use super::timeline::{AircraftLine, CrewLine, DutyLine, LegLine, SlotLine, Timeline};

/// A piece holds the legs that leave, or the duties that start, within this long. News is mostly of the hours around
/// now, so it falls into few pieces.
const OF_LEGS: Minutes = 30;
const OF_DUTIES: Minutes = 120;

/// Some of the entries of a timeline's lists.
#[derive(Clone, Default, Hash, Serialize, JsonSchema)]
#[schemars(rename = "TimelinePiece")]
pub struct Piece {
    aircraft: Vec<AircraftLine>,
    crew: Vec<CrewLine>,
    legs: Vec<LegLine>,
    duties: Vec<DutyLine>,
    maintenance: Vec<SlotLine>,
}

impl Piece {
    /// Short, since a reader lists all that it holds in one address. Another build may name it otherwise, which only
    /// makes a reader fetch it again.
    pub fn name(&self) -> String {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        format!("{:012x}", hasher.finish() >> 16)
    }
}

impl Timeline {
    /// Leaves its lists empty.
    pub fn take_pieces(&mut self) -> Vec<Piece> {
        let (mut legs, mut duties) = (BTreeMap::<_, Piece>::new(), BTreeMap::<_, Piece>::new());
        for leg in take(&mut self.legs) {
            legs.entry(leg.departure.0 / OF_LEGS).or_default().legs.push(leg);
        }
        for duty in take(&mut self.duties) {
            duties.entry(duty.start.0 / OF_DUTIES).or_default().duties.push(duty);
        }
        let fleet =
            Piece { aircraft: take(&mut self.aircraft), maintenance: take(&mut self.maintenance), ..Piece::default() };
        let crew = Piece { crew: take(&mut self.crew), ..Piece::default() };
        [fleet, crew].into_iter().chain(legs.into_values()).chain(duties.into_values()).collect()
    }
}
