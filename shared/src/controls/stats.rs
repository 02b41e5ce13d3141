//! Everything that `stats` and the console show.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tiers::measures::{Sample, Summary};
use tiers::{Payer, Trial};

use super::samples::partition;
use super::{CacheFigures, ControlStore, Spending};
use crate::Error;
use crate::clock::days_after;
use crate::table::Document;

pub const MOST_DAYS: u8 = 90;
/// As many as can be read within a request.
const MOST_SAMPLES: usize = 50_000;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Stats {
    /// UTC days, today among them.
    pub period_days: u8,
    /// The period holds more requests than can be read, so the figures are of the latest.
    pub cut_off: bool,
    #[serde(flatten)]
    pub summary: Summary,
    pub spending: Spending,
    pub cache: Vec<CacheFigures>,
    pub experiment: Option<Trial>,
}

impl ControlStore {
    pub async fn stats(&self, period_days: u8, payer: &Payer) -> Result<Stats, Error> {
        if !(1..=MOST_DAYS).contains(&period_days) {
            return Err(Error::BadRequest(format!("days must be from 1 to {MOST_DAYS}")));
        }
        let (now, controls, mut samples) = (Timestamp::now(), self.get().await?, Vec::new());
        for back in 0..i64::from(period_days) {
            let room = MOST_SAMPLES + 1 - samples.len();
            let page = Document::page::<Sample>(&self.table, &partition(days_after(now, -back)), "", room).await?;
            samples.extend(page.into_iter().map(|(_, sample)| sample));
        }
        let cut_off = samples.len() > MOST_SAMPLES;
        samples.truncate(MOST_SAMPLES);
        let (spending, cache, experiment) = tokio::try_join!(
            self.spending(&controls, payer, now),
            self.cache.figures(&controls),
            self.trial(&controls)
        )?;
        Ok(Stats { period_days, cut_off, summary: Summary::of(&samples), spending, cache, experiment })
    }
}
