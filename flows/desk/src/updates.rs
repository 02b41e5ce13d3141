//! A passenger who was told of a disturbed journey hears again, on the same ticket, when it changes or comes right.

use std::collections::BTreeSet;

use desk::{Facts, Grants, Occasion};
use skymarshal_shared::Error;
use skymarshal_shared::store::{UNTOLD, Untold};
use skymarshal_shared::table::Document;
use tiers::delegation::COORDINATOR;

use crate::intake::Tickets;
use crate::told::{TOLD, Told, told_key};
use crate::turn::{Turn, TurnKind};

impl Tickets<'_> {
    /// Begins up to so many updates. The rest are found again by the next sweep.
    pub(super) async fn follow_through(self, most: usize) -> Result<(), Error> {
        let table = &self.store.table;
        let followed = Document::query(table, TOLD, "").await?;
        if followed.is_empty() {
            return Ok(());
        }
        let now = self.now().await?;
        let records = self.stored().records(now).await?;
        // Read after the records, so that whoever a plan in them moves is left to that plan's notice.
        let untold = Document::page::<Untold>(table, UNTOLD, "", usize::MAX).await?;
        let untold = BTreeSet::from_iter(untold.iter().flat_map(|(_, it)| &it.bookings).map(|id| id.to_uppercase()));
        let mut left = most;
        for stored in followed {
            let told: Told = stored.parse()?;
            // Its grants are read only once there is news.
            match records.journeys(&told.booking_id, &Grants::default(), now) {
                _ if untold.contains(&told.booking_id.to_uppercase()) => {}
                Some(facts) if facts.has_news_since(&told.itinerary) => {
                    left -= usize::from(left > 0 && self.update(told, &stored, &facts).await?);
                }
                Some(facts) if facts.is_unsettled() => {}
                _ => table.delete(&told_key(&told.booking_id)).await?,
            }
        }
        Ok(())
    }

    async fn update(self, told: Told, stored: &Document, facts: &Facts) -> Result<bool, Error> {
        let (id, key) = (told.ticket_id.clone(), told_key(&told.booking_id));
        let with_grants = self.stored().booked(&told.booking_id, facts.now).await?.journeys();
        let is_wanted = with_grants.is_some_and(|facts| facts.has_news_since(&told.itinerary));
        let fresh = Told { itinerary: facts.itinerary(), ..told };
        let write = Document::of(&fresh)?.replacing(&self.store.table, &key, Some(stored)).await?;
        // It is only of a journey that has been refunded.
        if !is_wanted {
            return self.store.table.transact(vec![write]).await.map(|_| false);
        }
        let mut ticket = self.stored().ticket(&id).await?;
        // Its reply will have the news.
        if !ticket.open.is_empty() {
            return Ok(false);
        }
        ticket.in_line = self.desk_places.is_some();
        let turn = Turn { occasion: Some(Occasion::Update), ..Turn::new(TurnKind::Notice, COORDINATOR, facts.now) };
        let number = ticket.summary.turns + 1;
        let is_added = self.add_turn(ticket, turn, vec![write]).await?;
        if is_added && self.desk_places.is_none() {
            self.run_turn(&id, number).await?;
        }
        Ok(is_added)
    }
}
