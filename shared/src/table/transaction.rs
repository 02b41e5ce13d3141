//! Several writes that happen together or not at all.

use std::time::Duration;

use aws_sdk_dynamodb::operation::transact_write_items::TransactWriteItemsError;
use aws_sdk_dynamodb::primitives::Blob;
use aws_sdk_dynamodb::types::{AttributeValue, Delete, Put, TransactWriteItem};
use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};

use super::{Item, Key, Table};
use crate::Error;

/// Why DynamoDB cancels a transaction that may succeed when it is made afresh.
const LOST: [&str; 5] =
    ["None", "ConditionalCheckFailed", "TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded"];

pub enum Write {
    Put(Item, Expect),
    Delete(Key),
}

impl Write {
    pub(crate) fn is_to(&self, key: &Key) -> bool {
        match self {
            Self::Put(item, _) => Key::of(item).is_ok_and(|own| own == *key),
            Self::Delete(own) => own == key,
        }
    }
}

/// What a key must hold for the transaction to happen.
pub enum Expect {
    Anything,
    Absent,
    Body(Vec<u8>),
}

impl Table {
    /// Says whether it happened. If not, the caller reads again and takes another of its [`Turns`].
    pub async fn transact(&self, writes: Vec<Write>) -> Result<bool, Error> {
        let items = writes.into_iter().map(|write| self.describe(write)).collect::<Result<_, _>>()?;
        let Err(error) = self.client.transact_write_items().set_transact_items(Some(items)).send().await else {
            return Ok(true);
        };
        match error.as_service_error() {
            Some(TransactWriteItemsError::TransactionCanceledException(cancelled))
                if cancelled.cancellation_reasons().iter().all(|it| it.code().is_none_or(|it| LOST.contains(&it))) =>
            {
                Ok(false)
            }
            _ => Err(Error::from_sdk("TransactWriteItems", error)),
        }
    }

    fn describe(&self, write: Write) -> Result<TransactWriteItem, Error> {
        let item = TransactWriteItem::builder();
        let item = match write {
            Write::Delete(key) => {
                Delete::builder().table_name(&self.name).set_key(Some(key.item())).build().map(|it| item.delete(it))
            }
            Write::Put(values, expect) => {
                let put = Put::builder().table_name(&self.name).set_item(Some(values));
                let put = match expect {
                    Expect::Anything => put,
                    Expect::Absent => put.condition_expression("attribute_not_exists(pk)"),
                    Expect::Body(body) => put
                        .condition_expression("body = :body")
                        .expression_attribute_values(":body", AttributeValue::B(Blob::new(body))),
                };
                put.build().map(|put| item.put(put))
            }
        };
        Ok(item.map_err(|error| Error::internal("describing a transaction", &error))?.build())
    }
}

/// The pauses of a writer that lost to another. Someone wins each round, so twenty rivals all get through.
pub struct Turns(ExponentialBackoff);

impl Default for Turns {
    fn default() -> Self {
        let pauses = ExponentialBuilder::new().with_min_delay(Duration::from_millis(5)).with_jitter();
        Self(pauses.with_max_delay(Duration::from_millis(250)).with_max_times(24).build())
    }
}

impl Turns {
    pub async fn wait(&mut self) -> Result<(), Error> {
        tokio::time::sleep(self.count()?).await;
        Ok(())
    }

    /// Takes a turn, and gives the pause that is due before it.
    pub(crate) fn count(&mut self) -> Result<Duration, Error> {
        self.0.next().ok_or_else(|| Error::StoreUnavailable("other writers kept winning".to_owned()))
    }
}
