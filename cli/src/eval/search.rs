//! Whether each tier finds a labelled passage, and finds nothing where there is none.

use std::time::Duration;

use model::demands::{Demands, TIERS};
use model::network::Network;
use model::network::document::Audience;
use model::time::Time;
use retrieval::{Finding, Library, Question};
use serde::{Deserialize, Serialize};
use serde_json::json;
use skymarshal_shared::Store;
use skymarshal_shared::controls::Spent;
use skymarshal_shared::knowledge::{Knowledge, Query};
use tiers::{Payer, classify_question};
use tokio::time::Instant;

use super::{Options, lines};
use crate::exit::{Exit, Failure};
use crate::files::open_network;
use crate::machine::{block_on, wall_clock};
use crate::screen::page::Page;
use crate::{embedded, output};

const CASES: &str = include_str!("../../data/eval/search.jsonl");
const MOST_LISTED: usize = 20;
/// Where each band of confidence starts.
const BANDS: [f64; 3] = [0.8, 0.5, 0.0];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    id: String,
    /// Such as `tuning` or `held_out`.
    set: String,
    question: String,
    /// The ids of the passages that answer it. With none, nothing should be found.
    right: Vec<String>,
}

#[derive(Serialize)]
struct Scored<'a> {
    id: &'a str,
    set: &'a str,
    tier: u8,
    answerable: bool,
    /// Of the first right passage, from 1.
    place: Option<usize>,
    status: Finding,
    confidence: f64,
    got: Vec<String>,
}

#[derive(Serialize)]
struct Total<'a> {
    set: &'a str,
    tier: u8,
    answerable: usize,
    first: usize,
    top_three: usize,
    unanswerable: usize,
    nothing_found: usize,
    /// For each band: where it starts, its answers, and those whose first passage is right.
    bands: [(f64, usize, usize); 3],
}

impl<'a> Total<'a> {
    fn of(set: &'a str, tier: u8, scored: &[Scored]) -> Self {
        let count = |test: &dyn Fn(&Scored) -> bool| {
            scored.iter().filter(|it| it.set == set && it.tier == tier && test(it)).count()
        };
        let band = |it: &Scored| BANDS.into_iter().find(|from| it.status == Finding::Found && it.confidence >= *from);
        Self {
            set,
            tier,
            answerable: count(&|it| it.answerable),
            first: count(&|it| it.place == Some(1)),
            top_three: count(&|it| it.place.is_some()),
            unanswerable: count(&|it| !it.answerable),
            nothing_found: count(&|it| !it.answerable && it.status == Finding::NothingFound),
            bands: BANDS.map(|from| {
                (from, count(&|it| band(it) == Some(from)), count(&|it| band(it) == Some(from) && it.place == Some(1)))
            }),
        }
    }

    fn line(&self) -> String {
        let Self { set, tier, answerable, first, top_three, unanswerable, nothing_found, .. } = self;
        let share = 100.0 * *top_three as f64 / (*answerable).max(1) as f64;
        format!(
            "{set}, tier {tier}: {top_three} of {answerable} in the top three ({share:.1}%), {first} first; nothing found for \
             {nothing_found} of {unanswerable} with no answer"
        )
    }
}

fn cases(options: &Options, network: &Network, now: Time) -> Result<Vec<Case>, Failure> {
    let (library, mut cases) = (Library::new(network, Audience::Staff, now)?, Vec::new());
    for (place, case) in lines::read::<Case>(options.set, CASES)? {
        Question::new(&case.question).map_err(|what| Failure::input(format_args!("{place}, question"), what))?;
        if let Some(id) = case.right.iter().find(|id| library.passages().all(|passage| passage.id != **id)) {
            let what = format!("no passage in force is {id:?}; take its id from skymarshal search --json");
            return Err(Failure::input(format_args!("{place}, right"), what));
        }
        cases.extend(options.only.is_none_or(|only| case.set == only || case.id.contains(only)).then_some(case));
    }
    Some(cases)
        .filter(|it| !it.is_empty())
        .ok_or_else(|| Failure::input("eval", "has no case to score; check --only and --set"))
}

async fn score<'a>(
    store: &Store,
    case: &'a Case,
    tier: u8,
    now: Time,
    options: &Options<'_>,
) -> Result<Scored<'a>, Failure> {
    let (models, demands) = (&options.models, Demands { tier: Some(tier), ..Demands::default() });
    let routed = store.controls.route(classify_question(&case.question), &demands, &Payer::of("local"), models).await?;
    let query = Query::new(&case.question, Audience::Staff, now).most(3).passages_only();
    let deadline = Instant::now() + Duration::from_secs_f64(options.time_limit);
    let found = Knowledge::of(store).search(&query, &routed, models, &mut Spent::default(), deadline).await?;
    let got = Vec::from_iter(found.passages.into_iter().map(|hit| hit.passage.id));
    if tier > 1 && models.can_embed() && !found.notes.is_empty() {
        return Err(Failure::new(format_args!("a model failed, so there is no score. {}", found.notes.join(" "))));
    }
    Ok(Scored {
        id: &case.id,
        set: &case.set,
        tier,
        answerable: !case.right.is_empty(),
        place: got.iter().position(|id| case.right.contains(id)).map(|at| at + 1),
        status: found.status,
        confidence: found.confidence,
        got,
    })
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    if options.cases {
        return output::print(CASES).map(|()| Exit::Done);
    }
    let (network, sample_event) = open_network(options.network)?;
    let now = sample_event.and_then(|event| event.at).unwrap_or_else(wall_clock);
    let cases = cases(options, &network, now)?;
    let tiers = Vec::from_iter(TIERS.into_iter().filter(|tier| options.tier.is_none_or(|only| only == *tier)));
    let scored = block_on(async {
        let (store, mut scored) = (Store::new(embedded::table().await?), Vec::new());
        store.networks.load(network).await?;
        for (tier, case) in tiers.iter().flat_map(|tier| cases.iter().map(move |case| (*tier, case))) {
            scored.push(score(&store, case, tier, now, options).await?);
        }
        Ok(scored)
    })?;
    let mut sets = Vec::from_iter(cases.iter().map(|case| case.set.as_str()));
    sets.sort();
    sets.dedup();
    let totals = Vec::from_iter(
        sets.into_iter().flat_map(|set| tiers.iter().map(|tier| Total::of(set, *tier, &scored)).collect::<Vec<_>>()),
    );
    if options.json {
        output::print_json(&json!({ "models": options.models.provider().word(), "totals": totals, "cases": scored }))?;
        return Ok(Exit::Done);
    }
    let mut page = Page::default();
    totals.iter().for_each(|total| page.line("", total.line()));
    if !options.models.can_embed() {
        page.line("", "With no provider or encoder, every tier searched by keyword alone.");
    }
    let wrong = scored.iter().filter(|it| it.place.is_none() && (it.answerable || it.status == Finding::Found));
    let got = |it: &Scored| it.got.first().map_or("nothing", String::as_str).to_owned();
    page.some("Wrong: ", wrong.map(|it| format!("{}, tier {}: {}", it.id, it.tier, got(it))), MOST_LISTED);
    output::print(&page.0).map(|()| Exit::Done)
}
