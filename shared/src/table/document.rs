//! Values of any size, as deflated JSON.
//!
//! A document of up to 350 KB is one item. A longer one lies in parts, each under a partition key of its own, since
//! a key takes about 1 MB of writes a second and gives 1 MB to a batched read. The parts go by the digest of the whole
//! and are written before the head that names them, so a reader never sees half and rival writers cannot mix.
//!
//! In format 1 the head held the first part, and the others shared the partition `PK#parts`.

use std::collections::HashMap;
use std::io::{Read, Write};

use aws_sdk_dynamodb::primitives::Blob;
use aws_sdk_dynamodb::types::AttributeValue;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;
use text::words::digest;

use super::{Expect, Item, Key, Table, transaction};
use crate::Error;

/// Raise it when an older build could no longer read what is stored.
const FORMAT: u32 = 3;
const PART_BYTES: usize = 350_000;

#[derive(Clone)]
pub struct Document {
    deflated: Vec<u8>,
}

impl Document {
    pub fn of(value: &impl Serialize) -> Result<Self, Error> {
        let json = serde_json::to_vec(value).map_err(|error| Error::internal("writing JSON", &error))?;
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
        let deflated = encoder.write_all(&json).and_then(|()| encoder.finish());
        Ok(Self { deflated: deflated.map_err(|error| Error::internal("deflating", &error))? })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let damaged = |error: &dyn std::error::Error| Error::internal("a stored document is damaged", error);
        let mut json = String::new();
        DeflateDecoder::new(self.deflated.as_slice()).read_to_string(&mut json).map_err(|error| damaged(&error))?;
        serde_json::from_str(&json).map_err(|error| damaged(&error))
    }

    pub fn digest(&self) -> String {
        digest(&self.deflated)
    }

    pub async fn write(&self, table: &Table, key: &Key) -> Result<(), Error> {
        table.put(self.write_parts(table, key).await?).await
    }

    /// Says whether this was the first write to the key. If not, nothing changes.
    pub async fn write_new(&self, table: &Table, key: &Key) -> Result<bool, Error> {
        // Parts that no head names could never be erased.
        if self.deflated.len() > PART_BYTES && table.get(key).await?.is_some() {
            return Ok(false);
        }
        table.put_new(self.write_parts(table, key).await?).await
    }

    /// For a transaction. `over` is what the key must hold until then, and no more than one part of it.
    pub async fn replacing(&self, table: &Table, key: &Key, over: Option<&Self>) -> Result<transaction::Write, Error> {
        let expect = over.map_or(Expect::Absent, |old| Expect::Body(old.deflated.clone()));
        Ok(transaction::Write::Put(self.write_parts(table, key).await?, expect))
    }

    /// For a transaction, whatever the key holds.
    pub async fn putting(&self, table: &Table, key: &Key) -> Result<transaction::Write, Error> {
        Ok(transaction::Write::Put(self.write_parts(table, key).await?, Expect::Anything))
    }

    /// The parts go last, so that no head is left without them.
    pub async fn delete(table: &Table, key: &Key) -> Result<(), Error> {
        let Some(head) = table.get(key).await? else { return Ok(()) };
        table.delete(key).await?;
        for part in traces_of(key, &head) {
            table.delete(&part).await?;
        }
        Ok(())
    }

    /// Leaves nothing of the value before, as a plain write of a long one would.
    pub async fn overwrite(&self, table: &Table, key: &Key) -> Result<(), Error> {
        let old = table.get(key).await?.map(|head| traces_of(key, &head)).unwrap_or_default();
        let head = self.write_parts(table, key).await?;
        let new = parts_of(key, &head);
        table.put(head).await?;
        for part in old.iter().filter(|part| !new.contains(part)) {
            table.delete(part).await?;
        }
        Ok(())
    }

    /// With each one's `sk`; see [`Table::page`].
    pub async fn page<T: DeserializeOwned>(
        table: &Table,
        pk: &str,
        after: &str,
        most: usize,
    ) -> Result<Vec<(String, T)>, Error> {
        let documents = assemble(table, table.page(pk, after, most).await?).await?;
        documents.into_iter().map(|(key, document)| Ok((key.sk, document.parse()?))).collect()
    }

    /// Returns the head, which is still to be written.
    async fn write_parts(&self, table: &Table, key: &Key) -> Result<Item, Error> {
        let mut head = table.stamped(item(key, &self.deflated[..self.deflated.len().min(PART_BYTES)]));
        if self.deflated.len() <= PART_BYTES {
            return Ok(head);
        }
        let chunks = self.deflated.chunks(PART_BYTES);
        head.remove("body");
        head.insert("parts".to_owned(), AttributeValue::N(chunks.len().to_string()));
        head.insert("digest".to_owned(), AttributeValue::S(self.digest()));
        let parts = parts_of(key, &head).into_iter().zip(chunks);
        let parts = parts.map(|(key, chunk)| table.stamped(item(&key, chunk))).collect();
        match table.batch_put(parts).await?.first() {
            Some(part) => Err(Error::StoreUnavailable(format!("the table did not take {part}"))),
            None => Ok(head),
        }
    }

    pub async fn read(table: &Table, key: &Key) -> Result<Option<Self>, Error> {
        let head = table.get(key).await?;
        Ok(assemble(table, Vec::from_iter(head)).await?.pop().map(|(_, document)| document))
    }

    /// One batched get for all the keys.
    pub async fn read_each<const N: usize>(table: &Table, keys: [Key; N]) -> Result<[Option<Self>; N], Error> {
        let mut found: HashMap<Key, Self> = assemble(table, table.get_each(&keys).await?).await?.into_iter().collect();
        Ok(keys.map(|key| found.remove(&key)))
    }

    /// The document at `key`, if that is among these items.
    pub async fn among<T: DeserializeOwned>(table: &Table, items: &[Item], key: &Key) -> Result<Option<T>, Error> {
        let head = items.iter().find(|item| Key::of(item).is_ok_and(|its| its == *key));
        assemble(table, Vec::from_iter(head.cloned())).await?.pop().map(|(_, document)| document.parse()).transpose()
    }

    pub async fn query(table: &Table, pk: &str, prefix: &str) -> Result<Vec<Self>, Error> {
        let documents = assemble(table, table.query(pk, prefix).await?).await?;
        Ok(documents.into_iter().map(|(_, document)| document).collect())
    }
}

fn item(key: &Key, body: &[u8]) -> Item {
    let mut item = key.item();
    item.insert("format".to_owned(), AttributeValue::N(FORMAT.to_string()));
    item.insert("body".to_owned(), AttributeValue::B(Blob::new(body)));
    item
}

fn parts_in(format: u32, key: &Key, head: &Item) -> Vec<Key> {
    let digest = head.get("digest").and_then(|value| value.as_s().ok()).map_or("", String::as_str);
    let part = |part| match format {
        1 => Key::new(format!("{}#parts", key.pk), format!("{digest}#{part}")),
        _ => Key::new(format!("{}#parts#{digest}#{part}", key.pk), &key.sk),
    };
    (1..=number(head, "parts").unwrap_or(0)).map(part).collect()
}

fn parts_of(key: &Key, head: &Item) -> Vec<Key> {
    parts_in(number(head, "format").unwrap_or(FORMAT), key, head)
}

/// Where its parts lie in any format. A network that is loaded again takes the place of its head, and no more.
fn traces_of(key: &Key, head: &Item) -> Vec<Key> {
    (1..=number(head, "format").unwrap_or(FORMAT).min(2)).flat_map(|format| parts_in(format, key, head)).collect()
}

/// Joins each head to its parts, which are all fetched together.
async fn assemble(table: &Table, heads: Vec<Item>) -> Result<Vec<(Key, Document)>, Error> {
    let mut unfinished = Vec::new();
    for head in heads {
        let key = Key::of(&head)?;
        let parts = parts_of(&key, &head);
        unfinished.push((key, body(&head)?.to_vec(), parts));
    }
    let wanted: Vec<Key> = unfinished.iter().flat_map(|(_, _, parts)| parts.clone()).collect();
    let parts = table.get_each(&wanted).await?.into_iter().map(|part| Ok((Key::of(&part)?, part)));
    let parts: HashMap<Key, Item> = parts.collect::<Result<_, Error>>()?;
    let finish = |(key, mut deflated, wanted): (Key, Vec<u8>, Vec<Key>)| {
        for part in wanted {
            let part = parts.get(&part).ok_or_else(|| Error::Internal(format!("{key} has lost its part {part}")))?;
            deflated.extend_from_slice(body(part)?);
        }
        Ok((key, Document { deflated }))
    };
    unfinished.into_iter().map(finish).collect()
}

fn number(item: &Item, name: &str) -> Option<u32> {
    item.get(name)?.as_n().ok()?.parse().ok()
}

fn body(item: &Item) -> Result<&[u8], Error> {
    let fault = match (number(item, "format"), item.get("body")) {
        (Some(1..=FORMAT), Some(AttributeValue::B(body))) => return Ok(body.as_ref()),
        (Some(2..=FORMAT), None) if item.contains_key("parts") => return Ok(&[]),
        (Some(newer), _) if newer > FORMAT => {
            format!("has format {newer}, and this build reads up to {FORMAT}; upgrade SkyMarshal")
        }
        _ => "was not written by SkyMarshal; give it a table of its own".to_owned(),
    };
    Err(Error::Internal(format!("{} {fault}", Key::of(item)?)))
}
