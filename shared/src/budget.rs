//! Money is reserved before a model call and settled after it.
//!
//! A payer has one item for each month, and all payers share another. For each day, and for the month, an item counts
//! what is spent, and what is spent or held. One conditional update takes a hold, so no two callers get the same room.
//! It is not a transaction over both items, since seven agents ask at once and transactions on one item collide.

use std::time::Duration;

use aws_sdk_dynamodb::types::AttributeValue;
use jiff::Timestamp;
use model::model_call::{Fault, Why};
use serde::{Deserialize, Serialize};
use text::words::dollars;
use tiers::Allowance;

use crate::clock::days_after;
use crate::table::{Item, Key, Table, Update, count_in};
use crate::{Error, metrics};

pub(crate) const ALL: &str = "all";
pub(crate) const MONTH: &str = "month";
const HOLD: &str = "hold#";
/// How long after its call must have ended a hold is taken to be a dead caller's.
const GRACE_SECONDS: i64 = 60;
const KEPT_DAYS: i64 = 400;

pub(crate) fn partition(at: Timestamp) -> String {
    format!("budget#{}", at.strftime("%Y-%m"))
}

pub(crate) fn day_of(at: Timestamp) -> String {
    at.strftime("%d").to_string()
}

pub(crate) fn spent(period: &str) -> String {
    format!("spent#{period}")
}

pub(crate) fn committed(period: &str) -> String {
    format!("committed#{period}")
}

/// One payer's budgets and the overall one.
#[derive(Clone)]
pub struct Budget {
    table: Table,
    allowance: Allowance,
}

/// If it is never settled, the money comes free when it has lapsed.
pub struct Hold<'a> {
    budget: &'a Budget,
    name: String,
    at: Timestamp,
    held: Held,
}

#[derive(Serialize, Deserialize)]
struct Held {
    amount: u64,
    day: String,
    until: i64,
}

struct Account {
    key: Key,
    limits: Vec<Limit>,
}

struct Limit {
    period: String,
    most: u64,
    name: &'static str,
}

impl Budget {
    pub fn new(table: &Table, allowance: Allowance) -> Self {
        Self { table: table.until(days_after(Timestamp::now(), KEPT_DAYS)), allowance }
    }

    fn accounts(&self, at: Timestamp) -> [Account; 2] {
        let Allowance { ref payer, day, month, overall_day, .. } = self.allowance;
        let limit = |period: &str, most, name| Limit { period: period.to_owned(), most, name };
        let own = vec![limit(&day_of(at), day, "user's daily"), limit(MONTH, month, "user's monthly")];
        [(payer.id(), own), (ALL, vec![limit(&day_of(at), overall_day, "overall daily")])]
            .map(|(name, limits)| Account { key: Key::new(partition(at), name), limits })
    }

    /// For a call that ends within `lasts`.
    pub async fn reserve(&self, micro_dollars: u64, lasts: Duration) -> Result<Hold<'_>, Why> {
        self.reserve_at(Timestamp::now(), micro_dollars, lasts).await
    }

    pub async fn reserve_at(&self, at: Timestamp, amount: u64, lasts: Duration) -> Result<Hold<'_>, Why> {
        let unknown = |error: &dyn std::error::Error| {
            tracing::warn!(%error, "a budget could not be checked");
            Why::new(Fault::OverBudget, "the budget could not be checked, so no model was asked")
        };
        let name =
            format!("{HOLD}{:016x}", getrandom::u64().map_err(|error| unknown(&Error::Internal(error.to_string())))?);
        let held = Held { amount, day: day_of(at), until: at.as_second() + lasts.as_secs() as i64 + GRACE_SECONDS };
        let (hold, accounts) = (Hold { budget: self, name, at, held }, self.accounts(at));
        for (place, account) in accounts.iter().enumerate().filter(|_| amount > 0) {
            let why = match self.take(account, &hold).await {
                Ok(None) => continue,
                Ok(Some(Limit { most, name, .. })) => Why::new(
                    Fault::OverBudget,
                    format!(
                        "the {name} budget of {} has no room for another call, so it was not made; raise it in the controls",
                        dollars(*most)
                    ),
                ),
                Err(error) => unknown(&error),
            };
            for taken in &accounts[..place] {
                self.close(&taken.key, &hold.name, &hold.held, 0).await;
            }
            return Err(why);
        }
        Ok(hold)
    }

    /// The limit that has no room, if any.
    async fn take<'a>(&self, account: &'a Account, hold: &Hold<'_>) -> Result<Option<&'a Limit>, Error> {
        let Held { amount, ref day, .. } = hold.held;
        if let Some(limit) = account.limits.iter().find(|limit| limit.most < amount) {
            return Ok(Some(limit));
        }
        loop {
            let record = AttributeValue::S(serde_json::json!(hold.held).to_string());
            let update = Update::default().if_absent(&hold.name).set(&hold.name, record);
            let update = [day, MONTH].iter().fold(update, |it, period| it.plus(&committed(period), amount as i64));
            let within =
                |update: Update, limit: &Limit| update.if_at_most(&committed(&limit.period), limit.most - amount);
            let item = match self.table.update(&account.key, account.limits.iter().fold(update, within)).await? {
                Some(item) => item,
                None => self.table.get(&account.key).await?.unwrap_or_default(),
            };
            let has_freed = self.free_lapsed(&account.key, &item, hold.at).await;
            // It is there too if the update went through and only its answer was lost.
            if item.contains_key(&hold.name) {
                return Ok(None);
            } else if !has_freed {
                let room = |limit: &&Limit| limit.most.saturating_sub(count_in(&item, &committed(&limit.period)));
                return Ok(account.limits.iter().min_by_key(room));
            }
        }
    }

    async fn free_lapsed(&self, key: &Key, item: &Item, now: Timestamp) -> bool {
        let mut has_freed = false;
        for (name, record) in item.iter().filter(|(name, _)| name.starts_with(HOLD)) {
            let held = record.as_s().ok().and_then(|record| serde_json::from_str::<Held>(record).ok());
            if let Some(held) = held.filter(|held| held.until < now.as_second()) {
                has_freed |= self.close(key, name, &held, 0).await.is_some();
            }
        }
        has_freed
    }

    /// The item afterwards, unless the hold was closed already or the table failed.
    async fn close(&self, key: &Key, name: &str, held: &Held, cost: u64) -> Option<Item> {
        let change = |update: Update, period: &&str| {
            update.plus(&committed(period), cost as i64 - held.amount as i64).plus(&spent(period), cost as i64)
        };
        let update = [held.day.as_str(), MONTH].iter().fold(Update::default().take(name), change);
        let closed = self.table.update(key, update).await;
        closed.inspect_err(|error| tracing::warn!(%error, cost, "a reservation was not settled")).ok().flatten()
    }
}

impl Hold<'_> {
    pub fn amount(&self) -> u64 {
        self.held.amount
    }

    /// A failure is only logged, since the answer has been paid for.
    pub async fn settle(self, cost: u64) {
        let (budget, percent) = (self.budget, u64::from(self.budget.allowance.alert_percent));
        for Account { key, limits } in budget.accounts(self.at).into_iter().filter(|_| self.held.amount > 0) {
            let Some(item) = budget.close(&key, &self.name, &self.held, cost).await else { continue };
            for Limit { period, most, name } in limits {
                // Updates are atomic, so exactly one call crosses the line.
                let (after, line) = (count_in(&item, &spent(&period)), most * percent / 100);
                if after >= line && after.saturating_sub(cost) < line {
                    let payer = budget.allowance.payer.id();
                    tracing::warn!(payer, spent = after, budget = most, "{percent}% of the {name} budget is spent");
                    metrics::budget_alert();
                }
            }
        }
    }
}
