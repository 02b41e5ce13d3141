//! The library for a request, from the shelf or built afresh.

use std::sync::Arc;

use model::network::document::Audience;
use model::time::Time;
use retrieval::Library;
use tokio::sync::Mutex;

use super::Knowledge;
use crate::Error;
use crate::runtime::compute;
use crate::shelf::{Kept, Stock};

/// Both audiences on a few days or versions.
const MOST_KEPT: usize = 6;

impl Knowledge<'_> {
    pub(super) async fn stock(self, network: Option<&str>, audience: Audience, now: Time) -> Result<Arc<Stock>, Error> {
        let has_cases = audience == Audience::Staff;
        let (current, closed) = match network {
            _ if has_cases => self.networks.versions().await?,
            Some(version) => (version.to_owned(), None),
            None => (self.networks.loaded().await?.version, None),
        };
        let basis = (network.map_or(current, str::to_owned), audience, Library::day(now));
        // Held while building, so that requests which come together share the work.
        let mut built = self.shelf.built.lock().await;
        let known = built.kept.iter().position(|kept| kept.basis == basis).map(|place| built.kept.remove(place));
        let without_cases = match known {
            Some(kept) if kept.closed == closed => {
                let stock = kept.stock.clone();
                built.kept.push(kept);
                return Ok(stock);
            }
            Some(kept) => kept.without_cases,
            None => {
                let network = self.networks.get(&basis.0).await?;
                let library = compute(move || Library::new(&network, audience, now)).await?;
                Arc::new(library.map_err(|problems| Error::internal("the rules cannot be put into words", &problems))?)
            }
        };
        let cases = if has_cases { built.cases.read(&self).await? } else { Vec::new() };
        let library = without_cases.clone();
        let library = if cases.is_empty() { library } else { Arc::new(compute(move || library.with(cases)).await?) };
        let stock = Arc::new(Stock { library, meanings: Mutex::default() });
        if built.kept.len() == MOST_KEPT {
            built.kept.remove(0);
        }
        built.kept.push(Kept { basis, closed, without_cases, stock: stock.clone() });
        Ok(stock)
    }
}
