//! What came of a day that was played.

use std::collections::BTreeMap;
use std::time::Duration;

use model::time::Time;
use serde::Serialize;
use serde_json::Value;
use text::words::{count, list};

const MOST_SHOWN: usize = 10;

#[derive(Default, Serialize)]
pub struct Account {
    pub seconds: f64,
    /// The events that were acknowledged, and so recorded.
    recorded: usize,
    /// The others, each with the service's reason.
    pub refused: Vec<String>,
    approvals: Vec<Decided>,
    /// Of the first tries, the share that were carried out.
    first_approvals: Option<f64>,
    /// The cases that are still open, by status.
    open: BTreeMap<String, usize>,
    event_ms: Spread,
    approval_ms: Spread,
}

#[derive(Serialize)]
pub struct Decided {
    pub case_id: String,
    pub revision: u64,
    pub at: Time,
    /// From 1, among the case's at that time of day.
    pub attempt: usize,
    pub total: String,
    pub refusal: Option<String>,
}

#[derive(Default, Serialize)]
struct Spread {
    #[serde(skip)]
    each: Vec<Duration>,
    median: f64,
    p95: f64,
}

impl Spread {
    fn close(&mut self) {
        self.each.sort_unstable();
        let at = |percent: usize| {
            self.each.get(self.each.len() * percent / 100).map_or(0.0, |took| took.as_secs_f64() * 1000.0)
        };
        (self.median, self.p95) = (at(50), at(95));
    }
}

impl Account {
    pub fn sent(&mut self, id: &str, is_recorded: bool, answer: &Value, took: Duration) {
        self.recorded += usize::from(is_recorded);
        self.refused.extend((!is_recorded).then(|| format!("{id}: {}", answer["detail"].as_str().unwrap_or_default())));
        self.event_ms.each.push(took);
    }

    pub fn decided(&mut self, decided: Decided, took: Duration) {
        self.approvals.push(decided);
        self.approval_ms.each.push(took);
    }

    pub fn closed<'a>(mut self, open: impl Iterator<Item = &'a str>) -> Self {
        open.for_each(|status| *self.open.entry(status.to_owned()).or_default() += 1);
        let first = Vec::from_iter(self.approvals.iter().filter(|it| it.attempt == 1));
        let applied = first.iter().filter(|it| it.refusal.is_none()).count();
        self.first_approvals = (!first.is_empty()).then(|| applied as f64 / first.len() as f64);
        self.event_ms.close();
        self.approval_ms.close();
        self
    }

    pub fn describe(&self) -> String {
        let (events, Spread { median, p95, .. }) = (count(self.recorded, "event"), &self.event_ms);
        let mut lines = vec![format!(
            "Recorded {events} in {:.1} s: {median:.1} ms each, and {p95:.1} ms at the 95th percentile.",
            self.seconds
        )];
        lines.extend(self.refused.iter().take(MOST_SHOWN).map(|line| format!("  Refused {}", line.escape_debug())));
        lines.extend(
            (self.refused.len() > MOST_SHOWN)
                .then(|| format!("  and {} more (see --json)", self.refused.len() - MOST_SHOWN)),
        );
        if let Some(share) = self.first_approvals {
            let applied = count(self.approvals.iter().filter(|it| it.refusal.is_none()).count(), "plan");
            let (share, p95) = (share * 100.0, self.approval_ms.p95);
            lines.push(format!(
                "Approved {applied}, {share:.0}% at the first try, in {p95:.0} ms at the 95th percentile."
            ));
        }
        let open =
            list(self.open.iter().map(|(status, many)| format!("{many} {}", status.replace('_', " "))), MOST_SHOWN);
        lines.push(if open.is_empty() { "No case is open.".to_owned() } else { format!("Cases still open: {open}.") });
        lines.join("\n")
    }
}
