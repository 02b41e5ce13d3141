//! One change to a case, with all that must happen together with it.

use jiff::Timestamp;
use model::reported::Reported;

use super::case::Case;
use super::case_record::{ALL, CaseRecords, OPEN, act_key, closed_key, record_key, standing_key};
use super::erasure::Kept;
use super::log::{Change, LogEntry, Writer};
use super::untold::Untold;
use super::{CaseEvent, CaseRecord, Outgoing, Standing, Trouble};
use crate::Error;
use crate::run::{CaseId, Received};
use crate::table::document::Document;
use crate::table::{Key, Write};

/// However much a plan changes, this is a handful of items.
pub(crate) struct Entry {
    pub record: CaseRecord,
    pub act: Option<CaseEvent>,
    /// The event of the record's current revision, which is new.
    pub received: Option<Received>,
    /// What stands of the case from now on.
    pub standing: Option<Trouble>,
    /// For the log. Whoever gives it holds the pen.
    pub change: Option<Change>,
    pub outgoing: Option<Outgoing>,
    /// The bookings that are to be told of it.
    pub affected: Vec<String>,
    pub besides: Vec<Write>,
}

impl Entry {
    pub fn new(record: CaseRecord, act: Option<CaseEvent>) -> Self {
        let (received, standing, change, outgoing, affected, besides) = Default::default();
        Self { record, act, received, standing, change, outgoing, affected, besides }
    }
}

impl CaseRecords {
    /// Disruptions that stand with no case to deal with them, for a store that lasts one command.
    pub async fn let_stand(&self, case_id: CaseId, reports: Vec<Reported>) -> Result<(), Error> {
        let mut change = Change::after(&self.networks.loaded().await?, LogEntry::default());
        let standing = Standing { case_id, since: Timestamp::now(), reports, reach: Default::default() };
        let write = self.standing_from(&mut change, standing).await?;
        self.networks.append(change, vec![write]).await.map(drop)
    }

    /// The log tells processes that hold the disruptions already, and the item those that do not.
    async fn standing_from(&self, change: &mut Change, standing: Standing) -> Result<Write, Error> {
        let (key, before) = (standing_key(&standing.case_id), self.networks.standing_of(&standing.case_id).await?);
        if before.as_ref().is_none_or(|before| before.reports != standing.reports) {
            change.entry.subjects.extend(before.iter().flat_map(|it| it.subjects()).chain(standing.subjects()));
        }
        let write = if standing.is_empty() {
            Write::Delete(key)
        } else {
            Document::of(&standing)?.putting(&self.table, &key).await?
        };
        change.entry.standing = Some(standing);
        Ok(write)
    }

    /// The record as it now stands, or `None` if it or the log had changed since they were read.
    pub(crate) async fn enter(&self, entry: Entry) -> Result<Option<CaseRecord>, Error> {
        let Entry { mut record, act, received, standing, mut change, outgoing, affected, besides: mut writes } = entry;
        let (table, id, mut pen) = (&self.table, record.id().clone(), None);
        if let Some(Trouble { reports, reach }) = standing {
            let change = match &mut change {
                Some(change) => change,
                none => {
                    let live = pen.insert(self.networks.pen(Writer::Service).await).live().await?;
                    none.insert(Change::after(&live, LogEntry::default()))
                }
            };
            writes.push(
                self.standing_from(change, Standing { case_id: id.clone(), since: record.started_at, reports, reach })
                    .await?,
            );
        }
        if let Some(received) = record.lapsing.take() {
            writes.push(Case::new(table.clone(), id.clone()).rewriting(&received).await?);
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
            writes.push(Case::new(table.clone(), record.run()).first_writing(&received, None).await?);
        }
        if let Some(outgoing) = outgoing {
            writes.push(Document::of(&outgoing)?.putting(table, &outgoing.key()).await?);
        }
        if !affected.is_empty() {
            writes.push(
                Untold {
                    case_id: id.clone(),
                    bookings: affected,
                    act: std::mem::replace(&mut record.has_told, true).then_some(record.acts),
                }
                .write(table)
                .await?,
            );
        }
        record.summary.updated_at = Timestamp::now();
        let (document, open) = (Document::of(&record)?, Key::new(OPEN, id.to_string()));
        writes.push(document.replacing(table, &record_key(&id), record.stored.as_ref()).await?);
        if !record.is_receipt {
            writes.push(document.putting(table, &Key::new(ALL, record.place_in_all())).await?);
        }
        writes.push(if record.is_open() { document.putting(table, &open).await? } else { Write::Delete(open) });
        let was_closed =
            record.stored.as_ref().is_some_and(|it| it.parse::<CaseRecord>().is_ok_and(|it| !it.is_open()));
        if was_closed == record.is_open() && !record.is_receipt {
            writes.push(Document::of(&document.digest())?.putting(table, &closed_key()).await?);
        }
        let answer = match change {
            Some(change) => self.networks.append(change, writes).await,
            None => table.transact(writes).await,
        };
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
