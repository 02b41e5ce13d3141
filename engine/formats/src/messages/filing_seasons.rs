//! An SSM, filed as the ASM of each day that the schedule holds.

use model::network::message_log::Rank;
use model::time::add_days;
use text::words::count;

use super::filing::Filing;
use super::schedule::Action;
use super::season::Season;

impl Filing<'_> {
    /// Files every day, or none.
    pub(super) fn file_season(&mut self, season: &Season, rank: Rank) -> Result<(), String> {
        let before = (self.network.clone(), self.named.len(), self.notes.len());
        self.file_days(season, rank).inspect_err(|_| {
            self.network = before.0;
            self.flights = super::Flights::new(&self.network);
            self.named.truncate(before.1);
            self.notes.truncate(before.2);
        })
    }

    fn file_days(&mut self, Season { change, periods, later_days }: &Season, rank: Rank) -> Result<(), String> {
        let (today, (first, last)) = (self.now.utc_date(), self.network.period());
        let margin = i32::from(change.action != Action::New);
        let held = (add_days(first.utc_date().max(add_days(today, -1)), -margin), add_days(last.utc_date(), margin));
        let mut dates = periods.iter().map(|period| period.dates(today, held)).collect::<Result<Vec<_>, _>>()?.concat();
        dates.sort();
        dates.dedup();
        let mut filed = 0;
        for date in dates {
            let mut change = change.clone();
            change.flight.day = date.into();
            change.renumbered.iter_mut().for_each(|new| new.day = date.into());
            if let Some(leg) = change.legs.first_mut() {
                leg.departure.day = Some(add_days(date, *later_days).day());
            }
            let route =
                self.flights.find(&self.network, &change.flight, (self.now, change.local_time, false), |_| true);
            let is_ahead = route.iter().any(|id| self.network.legs[*id].arrival > self.now);
            if is_ahead || change.action == Action::New && date >= today {
                self.file_change(&change, rank)?;
                filed += 1;
            }
        }
        self.notes.push(format!(
            "The SSM's {} for {} fits {} of the schedule; any other was passed over.",
            change.action,
            change.flight.flight,
            count(filed, "day")
        ));
        Ok(())
    }
}
