//! Whether block times bear out the time mode. Some writers always put `U`, and copy local clocks as they are.

use model::network::Airport;
use model::time::{DAY, HOUR, Length, Minutes, Span};

use crate::import::legs::Cases;

/// Over the ground, in a jet stream.
const FASTEST_KM_A_MINUTE: f64 = 19.0;
/// To taxi, climb and land. A hop between islands needs less.
const LEAST_ON_THE_GROUND: f64 = 10.0;
/// Winds and slow aircraft put a block time this far from the usual, and a wrong clock further.
const DOUBT: Minutes = 30;

#[derive(Default)]
pub(super) struct Evidence {
    impossible: Cases,
    /// Of the records between two time zones: all, those that the other mode makes likelier, and possible at all.
    crossing: usize,
    likelier: Cases,
    mended: usize,
    is_local: bool,
}

impl Evidence {
    /// Takes one of a record's legs.
    pub fn weigh(&mut self, place: &str, is_local: bool, [origin, destination]: [&Airport; 2], times: Span) {
        let (km, usual, block) =
            (origin.distance_km(destination), origin.estimated_block(destination), times.minutes());
        let least = (km / FASTEST_KM_A_MINUTE + LEAST_ON_THE_GROUND.min(km / 10.0)) as Minutes;
        let is_possible = |block: Minutes| (least..=3 * usual + 4 * HOUR).contains(&block);
        let example = format!("{place} ({}-{}, {km:.0} km in {})", origin.code, destination.code, Length(block));
        if !is_possible(block) {
            self.impossible.add(&example);
        }
        let ahead = destination.zone.offset(times.until) - origin.zone.offset(times.from);
        let other = (if is_local { block + ahead } else { block - ahead }).rem_euclid(DAY);
        self.crossing += usize::from(ahead != 0);
        if is_possible(other) && (other - usual).abs() + DOUBT <= (block - usual).abs() {
            self.likelier.add(&example);
            self.mended += usize::from(!is_possible(block));
            self.is_local = is_local;
        }
    }

    /// The notes, or the reason to refuse where only the other mode makes sense of the file.
    pub fn verdict(&self) -> Result<Vec<String>, String> {
        let (written, meant, letter) = if self.is_local { ("local", "UTC", 'U') } else { ("UTC", "local", 'L') };
        let remedy = format!("if the times are {meant}, put {letter} in column 2 of the carrier record");
        let likelier = self.likelier.count();
        let impossible = self.impossible.note("record", "with an impossible block time");
        if let Some(impossible) = impossible.as_ref().filter(|_| self.mended >= 2 && likelier == self.crossing) {
            return Err(format!("is {written}, which gives {impossible}; {remedy}"));
        }
        let is_doubtful = self.mended > 0 || likelier >= 2 && 3 * likelier >= 2 * self.crossing;
        let doubt = self.likelier.note("record", &format!("whose block time suggests the wrong time mode ({remedy})"));
        Ok(impossible.into_iter().chain(doubt.filter(|_| is_doubtful)).collect())
    }
}
