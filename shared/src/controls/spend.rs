//! What has been spent of each budget, and where that is heading.

use jiff::Timestamp;
use jiff::tz::Offset;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tiers::{Controls, Payer};

use super::ControlStore;
use crate::Error;
use crate::budget::{ALL, MONTH, committed, day_of, partition, spent};
use crate::table::{Item, Key, count_in};

/// A projection from less of a period than this would be noise.
const SHORTEST_BASIS_DAYS: f64 = 1.0 / 24.0;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Spending {
    /// Stands for the user in the logs.
    pub payer: Payer,
    pub user_day: Spend,
    pub user_month: Spend,
    pub overall_day: Spend,
    pub overall_month: Spend,
}

/// Millionths of a US dollar, in a UTC day or month.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Spend {
    pub spent: u64,
    /// Reserved for calls that have not been settled.
    pub held: u64,
    pub budget: Option<u64>,
    /// By the period's end, at the pace so far.
    pub projected: u64,
    pub alert: bool,
}

impl ControlStore {
    pub async fn spending(&self, controls: &Controls, payer: &Payer, now: Timestamp) -> Result<Spending, Error> {
        let [own, all] = [payer.id(), ALL].map(|name| Key::new(partition(now), name));
        let (own, all) = tokio::try_join!(self.table.get(&own), self.table.get(&all))?;
        let (own, all, allowance) = (own.unwrap_or_default(), all.unwrap_or_default(), controls.allowance(payer));
        let date = Offset::UTC.to_datetime(now).date();
        let today = now.as_second().rem_euclid(86_400) as f64 / 86_400.0;
        let day = (day_of(now), today, 1.0);
        let month = (MONTH.to_owned(), f64::from(date.day() - 1) + today, f64::from(date.days_in_month()));
        let spend = |item: &Item, (period, gone, whole): &(String, f64, f64), budget: Option<u64>| {
            let spent = count_in(item, &spent(period));
            Spend {
                spent,
                held: count_in(item, &committed(period)).saturating_sub(spent),
                budget,
                projected: (spent as f64 * whole / gone.max(SHORTEST_BASIS_DAYS)) as u64,
                alert: spent > 0 && budget.is_some_and(|most| spent >= most * u64::from(allowance.alert_percent) / 100),
            }
        };
        Ok(Spending {
            payer: payer.clone(),
            user_day: spend(&own, &day, Some(allowance.day)),
            user_month: spend(&own, &month, Some(allowance.month)),
            overall_day: spend(&all, &day, Some(allowance.overall_day)),
            overall_month: spend(&all, &month, None),
        })
    }
}
