//! A change to the network that is no case's, such as a passenger's new seat. It takes its place in the same log.

use std::sync::Arc;

use model::network::Network;
use model::reported::Reported;

use super::log::{Change, Live, Pen, Writer};
use super::networks::Networks;
use crate::Error;
use crate::runtime::compute;
use crate::table::Write;

/// While it is held, nobody else in this process writes to the log.
pub struct Amending<'a> {
    networks: &'a Networks,
    pen: Pen<'a>,
}

/// The operation at the end of the log.
pub struct Seen {
    pub live: Live,
    pub network: Arc<Network>,
    pub reports: Vec<Reported>,
}

impl Networks {
    pub async fn amending(&self) -> Amending<'_> {
        Amending { networks: self, pen: self.pen(Writer::Person).await }
    }
}

impl Amending<'_> {
    pub async fn read(&mut self) -> Result<Seen, Error> {
        let present = self.pen.loaded().await?;
        Ok(Seen { live: present.live, network: present.network, reports: present.troubles.reports.clone() })
    }

    /// Makes the change and the other writes, or none of them if anything has come between, and says which.
    pub async fn write(&mut self, seen: Seen, amended: Network, writes: Vec<Write>) -> Result<bool, Error> {
        let change = compute(move || Change::between(&seen.live, &seen.network, amended)).await?;
        let is_made = self.networks.append(change, writes).await?;
        if !is_made {
            self.pen.lost().await?;
        }
        Ok(is_made)
    }

    pub async fn end(self) {
        self.pen.put_down().await;
    }
}
