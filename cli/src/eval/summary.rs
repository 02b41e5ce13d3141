//! A suite's totals.

use model::model_call::Tokens;
use serde::Serialize;

use super::score::{Mark, Scored};

#[derive(Serialize)]
pub struct Summary {
    pub suite: &'static str,
    cases: usize,
    right: usize,
    asked: usize,
    wrong: usize,
    calls: usize,
    failed_calls: usize,
    tokens: Tokens,
    micro_dollars: u64,
    /// Of the cases that called a model, or of all if none did.
    seconds: Times,
}

#[derive(Serialize)]
struct Times {
    median: f64,
    p95: f64,
    p99: f64,
}

impl Summary {
    pub const HEADING: &str =
        "Suite    Cases  Right  Asked  Wrong  Calls  Failed   Tokens      USD  Median s   p95 s   p99 s";

    /// Each suite that has cases, and then `all`.
    pub fn of(scored: &[Scored]) -> Vec<Self> {
        let mut suites: Vec<&str> = Vec::new();
        for case in scored {
            if !suites.contains(&case.suite) {
                suites.push(case.suite);
            }
        }
        let of = |suite| {
            Self::new(suite, &scored.iter().filter(|it| [it.suite, "all"].contains(&suite)).collect::<Vec<_>>())
        };
        suites.into_iter().chain(["all"]).map(of).collect()
    }

    fn new(suite: &'static str, cases: &[&Scored]) -> Self {
        let marked = |mark| cases.iter().filter(|case| case.mark == mark).count();
        let calls: Vec<_> = cases.iter().flat_map(|case| &case.calls).collect();
        let mut tokens = Tokens::default();
        calls.iter().for_each(|call| tokens += call.tokens);
        let timed = cases.iter().filter(|case| calls.is_empty() || !case.calls.is_empty());
        let mut times: Vec<f64> = timed.map(|case| case.seconds).collect();
        times.sort_by(f64::total_cmp);
        let rank =
            |percent: usize| times.get((times.len() * percent).div_ceil(100).saturating_sub(1)).map_or(0.0, |it| *it);
        Self {
            suite,
            cases: cases.len(),
            right: marked(Mark::Right),
            asked: marked(Mark::Asked),
            wrong: marked(Mark::Wrong),
            calls: calls.len(),
            failed_calls: calls.iter().filter(|call| call.failure.is_some()).count(),
            tokens,
            micro_dollars: calls.iter().map(|call| call.micro_dollars).sum(),
            seconds: Times { median: rank(50), p95: rank(95), p99: rank(99) },
        }
    }

    pub fn row(&self) -> String {
        let Self { suite, cases, right, asked, wrong, calls, failed_calls, seconds, .. } = self;
        let (tokens, dollars, Times { median, p95, p99 }) =
            (self.tokens.total(), self.micro_dollars as f64 / 1e6, seconds);
        format!(
            "{suite:8} {cases:5} {right:6} {asked:6} {wrong:6} {calls:6} {failed_calls:7} {tokens:8} {dollars:8.4} \
             {median:9.3} {p95:7.3} {p99:7.3}"
        )
    }
}
