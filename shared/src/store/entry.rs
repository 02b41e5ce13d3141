//! One change to a case, with all that must happen together with it.

use std::sync::Arc;

use jiff::Timestamp;
use model::network::Network;
use model::reported::Reported;

use super::case::{Case, EVENT};
use super::case_record::{ALL, CaseRecords, OPEN, act_key, closed_key, record_key, standing_key};
use super::erasure::Kept;
use super::untold::Untold;
use super::{CaseEvent, CaseRecord, Live, Outgoing, Standing};
use crate::Error;
use crate::run::{CaseId, Received};
use crate::table::document::Document;
use crate::table::{Key, Write};

/// However much a plan changes, this is a handful of items: the network is written first, and only named here.
pub(crate) struct Entry {
    pub record: CaseRecord,
    pub act: Option<CaseEvent>,
    /// The event of the record's current revision, which is new.
    pub received: Option<Received>,
    /// The case's disruptions from now on.
    pub standing: Option<Vec<Reported>>,
    /// The network that takes the place of this one.
    pub network: Option<(Live, Arc<Network>)>,
    pub outgoing: Option<Outgoing>,
    /// The bookings that are to be told of it.
    pub affected: Vec<String>,
}

impl Entry {
    pub fn new(record: CaseRecord, act: Option<CaseEvent>) -> Self {
        Self { record, act, received: None, standing: None, network: None, outgoing: None, affected: Vec::new() }
    }
}

impl CaseRecords {
    /// Disruptions that stand with no case to deal with them, for a store that lasts one command.
    pub async fn let_stand(&self, case_id: CaseId, reports: Vec<Reported>) -> Result<(), Error> {
        let key = standing_key(&case_id);
        Document::of(&Standing { case_id, since: Timestamp::now(), reports })?.write(&self.table, &key).await
    }

    /// The record as it now stands, or `None` if it or the network had changed since they were read.
    pub(crate) async fn enter(&self, entry: Entry) -> Result<Option<CaseRecord>, Error> {
        let Entry { mut record, act, received, standing, network, outgoing, affected } = entry;
        let (table, id, mut writes) = (&self.table, record.id().clone(), Vec::new());
        if let Some((live, network)) = network {
            writes.extend(self.networks.succession(Some(&live), network, None).await?.1);
        }
        if let Some(act) = act {
            record.acts += 1;
            if act.by.is_some() {
                writes.push(Kept::Case(id.clone()).from(table, record.summary.received_at).await?);
            }
            let act = CaseEvent { revision: record.summary.revision, ..act };
            writes.push(Document::of(&act)?.putting(table, &act_key(&id, record.acts)).await?);
        }
        if let Some(received) = received {
            writes.push(
                Document::of(&received)?
                    .replacing(table, &Case::new(table.clone(), record.run()).key(EVENT), None)
                    .await?,
            );
        }
        match standing {
            Some(reports) if reports.is_empty() => writes.push(Write::Delete(standing_key(&id))),
            Some(reports) => {
                let standing = Standing { case_id: id.clone(), since: record.started_at, reports };
                writes.push(Document::of(&standing)?.putting(table, &standing_key(&id)).await?);
            }
            None => {}
        }
        if let Some(outgoing) = outgoing {
            writes.push(Document::of(&outgoing)?.putting(table, &outgoing.key()).await?);
        }
        if !affected.is_empty() {
            writes.push(Untold { case_id: id.clone(), bookings: affected }.write(table).await?);
        }
        record.summary.updated_at = Timestamp::now();
        let (document, open) = (Document::of(&record)?, Key::new(OPEN, id.to_string()));
        writes.push(document.replacing(table, &record_key(&id), record.stored.as_ref()).await?);
        writes.push(document.putting(table, &Key::new(ALL, record.place_in_all())).await?);
        writes.push(if record.is_open() { document.putting(table, &open).await? } else { Write::Delete(open) });
        let was_closed =
            record.stored.as_ref().is_some_and(|it| it.parse::<CaseRecord>().is_ok_and(|it| !it.is_open()));
        if was_closed == record.is_open() {
            writes.push(Document::of(&document.digest())?.putting(table, &closed_key()).await?);
        }
        let answer = table.transact(writes).await;
        // It may have happened, and only its answer been lost.
        if !matches!(answer, Ok(true)) {
            let stored = Document::read(table, &record_key(&id)).await?;
            if stored.is_none_or(|stored| stored.digest() != document.digest()) {
                return answer.map(|_| None);
            }
        }
        Ok(Some(CaseRecord { stored: Some(document), ..record }))
    }
}
