//! The record of each finished request, and the sums that the estimates come from.

use jiff::Timestamp;
use jiff::tz::Offset;
use model::demands::TIERS;
use text::words::digest;
use tiers::measures::{Effort, Sample};
use tiers::{Kind, Metric, Observation, Tally};

use super::settings::trial_partition;
use super::{ControlStore, MOST_DAYS, Routed, Spent};
use crate::clock::days_after;
use crate::table::{Document, Item, Key, Update, count_in};
use crate::{Error, metrics};

const TALLIES: &str = "effort#tallies";
const KEPT_DAYS: i64 = 400;

pub(super) fn partition(at: Timestamp) -> String {
    format!("effort#samples#{}", at.strftime("%F"))
}

fn sample_key(id: &str, at: Timestamp) -> Key {
    Key::new(partition(at), format!("{:019}-{}", i64::MAX - at.as_microsecond(), digest(id.as_bytes())))
}

/// This month's and the last's, so that the estimates follow a change of models.
pub(super) fn tally_keys(at: Timestamp, kind: Kind, provider: &str) -> [Key; 2] {
    let last_month = days_after(at, -i64::from(Offset::UTC.to_datetime(at).day()));
    [at, last_month].map(|at| Key::new(TALLIES, format!("{}#{kind}#{provider}", at.strftime("%Y-%m"))))
}

pub(super) fn tallies_in(items: &[Item]) -> [Tally; 3] {
    TIERS.map(|tier| {
        let sum = |name: &str| items.iter().map(|item| count_in(item, &format!("{name}#{tier}"))).sum();
        let [requests, microseconds, micro_dollars, judged, right] =
            ["requests", "microseconds", "micro_dollars", "judged", "right"].map(sum);
        Tally { requests, microseconds, micro_dollars, judged, right }
    })
}

impl ControlStore {
    /// Records a request that ends now, once for each `id`. A failure to do so is only logged.
    pub async fn measure(&self, id: &str, routed: &Routed, spent: &Spent) -> Effort {
        let effort = routed.effort(spent);
        self.record_effort(id, routed, spent, &effort).await;
        effort
    }

    pub(crate) async fn record_effort(&self, id: &str, routed: &Routed, spent: &Spent, effort: &Effort) {
        let sample = Sample {
            at: routed.at,
            kind: routed.route.classification.kind,
            tier: routed.route.tier,
            provider: routed.provider.clone(),
            seconds: effort.seconds,
            micro_dollars: effort.micro_dollars,
            cache: effort.cache,
            escalated: !effort.escalations.is_empty(),
            served: !spent.failed,
            missed_target: effort.seconds > effort.target_seconds,
            over_budget: effort.budget.is_some(),
            cheaper_tier: effort.cheaper_tier,
            right: spent.right.filter(|_| !effort.cache.is_hit()),
            quality: spent.quality.clone(),
            enrolment: routed.enrolment.clone(),
            work: spent.work.clone(),
        };
        let recorded = async {
            let table = self.table.until(days_after(sample.at, i64::from(MOST_DAYS) + 1));
            if Document::of(&sample)?.write_new(&table, &sample_key(id, sample.at)).await? {
                metrics::request(&sample);
                // An estimate is of one tier's whole work, and the others did less than that, or more.
                let is_typical =
                    sample.served && !sample.over_budget && !effort.cache.is_hit() && effort.tier == sample.tier;
                self.tally(&sample, is_typical).await?;
            }
            Ok::<_, Error>(())
        };
        recorded.await.unwrap_or_else(|error| tracing::warn!(%error, "a request was not measured"));
    }

    /// Adds whether a request's answer was the one that a person took. The first word on it stands.
    pub async fn judge(&self, id: &str, routed: &Routed, right: bool) -> Result<(), Error> {
        let (table, key) =
            (self.table.until(days_after(routed.at, i64::from(MOST_DAYS) + 1)), sample_key(id, routed.at));
        let Some(stored) = Document::read(&table, &key).await? else { return Ok(()) };
        let mut sample: Sample = stored.parse()?;
        if sample.right.replace(right).is_none()
            && table.transact(vec![Document::of(&sample)?.replacing(&table, &key, Some(&stored)).await?]).await?
        {
            metrics::decision(&sample, right);
            self.tally(&sample, false).await?;
        }
        Ok(())
    }

    async fn tally(&self, sample: &Sample, is_typical: bool) -> Result<(), Error> {
        let table = self.table.until(days_after(sample.at, KEPT_DAYS));
        let mut counts = Vec::new();
        if is_typical {
            counts.extend([
                ("requests", 1),
                ("microseconds", (sample.seconds * 1e6) as i64),
                ("micro_dollars", sample.micro_dollars as i64),
            ]);
        }
        counts.extend(sample.right.into_iter().flat_map(|right| [("judged", 1), ("right", right.into())]));
        if !counts.is_empty() {
            let add =
                |update: Update, (name, count): (&str, i64)| update.plus(&format!("{name}#{}", sample.tier), count);
            let [key, _] = tally_keys(sample.at, sample.kind, &sample.provider);
            table.update(&key, counts.into_iter().fold(Update::default(), add)).await?;
        }
        let Some(enrolment) = &sample.enrolment else { return Ok(()) };
        let value = match enrolment.metric {
            Metric::Cost => Some(sample.micro_dollars as f64 / 1e6),
            Metric::Seconds => Some(sample.seconds),
            Metric::Accuracy => sample.right.map(f64::from),
        };
        if let Some(value) = value {
            let observation = Observation { at: Timestamp::now(), variant: enrolment.variant, value };
            let key = Key::new(trial_partition(&enrolment.experiment), &enrolment.unit);
            Document::of(&observation)?.write_new(&table, &key).await?;
        }
        Ok(())
    }
}
