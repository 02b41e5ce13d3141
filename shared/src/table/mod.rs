//! One DynamoDB table with string keys `pk` and `sk`. Every read is strongly consistent.

mod batch;
pub(crate) mod document;
mod transaction;
mod update;

use std::collections::HashMap;
use std::time::Duration;

use aws_sdk_dynamodb::client::Waiters;
use aws_sdk_dynamodb::types::{
    AttributeDefinition, AttributeValue, BillingMode, KeySchemaElement, KeyType, ScalarAttributeType,
    TimeToLiveSpecification,
};
use aws_sdk_dynamodb::{Client, Config};
use jiff::Timestamp;

pub use self::document::Document;
use self::transaction::Expect;
pub use self::transaction::{Turns, Write};
pub(crate) use self::update::{Update, count_in};
use crate::Error;

/// The attribute that the table's time to live reads.
const EXPIRES: &str = "expires";
const LONGEST_CREATION: Duration = Duration::from_secs(120);

pub type Item = HashMap<String, AttributeValue>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub pk: String,
    pub sk: String,
}

impl Key {
    pub fn new(pk: impl Into<String>, sk: impl Into<String>) -> Self {
        Self { pk: pk.into(), sk: sk.into() }
    }

    pub fn of(item: &Item) -> Result<Self, Error> {
        let text = |name| item.get(name).and_then(|value: &AttributeValue| value.as_s().ok());
        let (pk, sk) = text("pk").zip(text("sk")).ok_or(Error::Internal("an item lacks its pk or sk".to_owned()))?;
        Ok(Self::new(pk, sk))
    }

    /// An item that holds only this key.
    pub fn item(&self) -> Item {
        [("pk", &self.pk), ("sk", &self.sk)]
            .map(|(name, text)| (name.to_owned(), AttributeValue::S(text.clone())))
            .into()
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.pk, self.sk)
    }
}

#[derive(Clone)]
pub struct Table {
    client: Client,
    name: String,
    expiry: Option<Timestamp>,
}

impl Table {
    pub fn new(config: Config, name: impl Into<String>) -> Self {
        Self { client: Client::from_conf(config), name: name.into(), expiry: None }
    }

    /// The same table, but the documents written through it are deleted some time after `expiry`. That may be days
    /// after, so a reader must keep the time too.
    pub fn until(&self, expiry: Timestamp) -> Self {
        Self { expiry: Some(expiry), ..self.clone() }
    }

    pub(crate) fn stamped(&self, mut item: Item) -> Item {
        item.extend(self.expiry.map(|at| (EXPIRES.to_owned(), AttributeValue::N(at.as_second().to_string()))));
        item
    }

    /// Creates the table, unless it exists. It may not be ready at once.
    pub async fn create(&self) -> Result<(), Error> {
        let mut request = self.client.create_table().table_name(&self.name).billing_mode(BillingMode::PayPerRequest);
        for (name, role) in [("pk", KeyType::Hash), ("sk", KeyType::Range)] {
            let attribute = AttributeDefinition::builder().attribute_name(name).attribute_type(ScalarAttributeType::S);
            let key = KeySchemaElement::builder().attribute_name(name).key_type(role);
            let unbuilt = |error| Error::internal("describing the table", &error);
            request = request.attribute_definitions(attribute.build().map_err(unbuilt)?);
            request = request.key_schema(key.build().map_err(unbuilt)?);
        }
        match request.send().await {
            Err(error) if !error.as_service_error().is_some_and(|error| error.is_resource_in_use_exception()) => {
                Err(Error::from_sdk("CreateTable", error))
            }
            _ => Ok(()),
        }
    }

    pub async fn wait_until_ready(&self) -> Result<(), Error> {
        let ready = self.client.wait_until_table_exists().table_name(&self.name).wait(LONGEST_CREATION).await;
        ready.map(drop).map_err(|error| Error::internal("waiting for the table", &error))
    }

    /// For a table that the template did not make. It fails if that is so already.
    pub async fn let_items_expire(&self) -> Result<(), Error> {
        let ttl = TimeToLiveSpecification::builder().enabled(true).attribute_name(EXPIRES).build();
        let ttl = ttl.map_err(|error| Error::internal("describing the time to live", &error))?;
        let request = self.client.update_time_to_live().table_name(&self.name).time_to_live_specification(ttl);
        request.send().await.map(drop).map_err(|error| Error::from_sdk("UpdateTimeToLive", error))
    }

    pub async fn get(&self, key: &Key) -> Result<Option<Item>, Error> {
        let request = self.client.get_item().table_name(&self.name).set_key(Some(key.item())).consistent_read(true);
        Ok(request.send().await.map_err(|error| Error::from_sdk("GetItem", error))?.item)
    }

    pub async fn put(&self, item: Item) -> Result<(), Error> {
        let request = self.client.put_item().table_name(&self.name).set_item(Some(item));
        request.send().await.map(drop).map_err(|error| Error::from_sdk("PutItem", error))
    }

    /// Writes the item unless its key is taken, and says whether it did.
    pub(crate) async fn put_new(&self, item: Item) -> Result<bool, Error> {
        let request = self.client.put_item().table_name(&self.name).set_item(Some(item));
        match request.condition_expression("attribute_not_exists(pk)").send().await {
            Ok(_) => Ok(true),
            Err(error) if error.as_service_error().is_some_and(|it| it.is_conditional_check_failed_exception()) => {
                Ok(false)
            }
            Err(error) => Err(Error::from_sdk("PutItem", error)),
        }
    }

    pub async fn delete(&self, key: &Key) -> Result<(), Error> {
        let request = self.client.delete_item().table_name(&self.name).set_key(Some(key.item()));
        request.send().await.map(drop).map_err(|error| Error::from_sdk("DeleteItem", error))
    }

    /// Up to `most` items of a partition, in order, from the first whose `sk` is above `after`.
    pub(crate) async fn page(&self, pk: &str, after: &str, most: usize) -> Result<Vec<Item>, Error> {
        let request = self
            .client
            .query()
            .table_name(&self.name)
            .key_condition_expression("pk = :pk AND sk > :after")
            .expression_attribute_values(":pk", AttributeValue::S(pk.to_owned()))
            // A key's value may not be empty.
            .expression_attribute_values(":after", AttributeValue::S(after.max(" ").to_owned()))
            .consistent_read(true);
        let mut items = request.into_paginator().page_size(most.clamp(1, 1000) as i32).items().send();
        let mut page = Vec::new();
        while page.len() < most
            && let Some(item) = items.try_next().await.map_err(|error| Error::from_sdk("Query", error))?
        {
            page.push(item);
        }
        Ok(page)
    }

    /// Every item of a partition whose `sk` starts with `prefix`, in order, however many pages that takes.
    pub async fn query(&self, pk: &str, prefix: &str) -> Result<Vec<Item>, Error> {
        let request = self.client.query().table_name(&self.name).consistent_read(true);
        let request = request.expression_attribute_values(":pk", AttributeValue::S(pk.to_owned()));
        // DynamoDB refuses an empty value for a key.
        let request = match prefix {
            "" => request.key_condition_expression("pk = :pk"),
            _ => request
                .key_condition_expression("pk = :pk AND begins_with(sk, :prefix)")
                .expression_attribute_values(":prefix", AttributeValue::S(prefix.to_owned())),
        };
        let items = request.into_paginator().items().send().try_collect().await;
        items.map_err(|error| Error::from_sdk("Query", error))
    }
}
