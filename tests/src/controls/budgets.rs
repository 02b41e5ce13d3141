use std::time::Duration;

use futures::future::join_all;
use jiff::{SignedDuration, Timestamp};
use model::model_call::{Fault, Role};
use serde_json::{Value, json};
use skymarshal_shared::Store;
use skymarshal_shared::controls::Spending;
use skymarshal_shared::models::Question;
use tiers::Payer;
use tokio::time::Instant;

use super::store_with;
use crate::scripted_models::{Say, Server};

const CALL: Duration = Duration::from_secs(30);

async fn spending(store: &Store, user: &str) -> Spending {
    store.controls.spending(&store.controls.get().await.unwrap(), &Payer::of(user), Timestamp::now()).await.unwrap()
}

fn question() -> Question {
    let (system, prompt) = ("Answer.".to_owned(), "Ready?".to_owned());
    Question { role: Role::Business, system, prompt, tool: "ready", description: "Say so", max_tokens: 100 }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hundred_callers_at_once_get_exactly_what_each_budget_holds() {
    for (budgets, users, granted) in
        [("user_day = 0.37", 1, 37), ("user_month = 0.12", 1, 12), ("overall_day = 0.55", 10, 55)]
    {
        let store = store_with(&format!("[budgets]\n{budgets}")).await;
        let callers = (0..100).map(|caller| {
            let store = store.clone();
            tokio::spawn(async move {
                let budget = store.controls.budget(&Payer::of(&format!("user-{}", caller % users))).await.unwrap();
                let Ok(hold) = budget.reserve(10_000, CALL).await else { return 0 };
                hold.settle(10_000).await;
                1
            })
        });
        assert_eq!(join_all(callers).await.into_iter().map(Result::unwrap).sum::<u64>(), granted, "{budgets}");
        let spending = spending(&store, "user-0").await;
        assert_eq!((spending.overall_day.spent, spending.overall_day.held), (granted * 10_000, 0));
        assert_eq!(spending.user_day.held, 0, "a refusal by the overall budget gives the user's money back");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hundred_model_calls_at_once_stay_within_the_budget() {
    let (store, server) =
        (store_with("[budgets]\nuser_day = 0.03").await, Server::saying([Say::Tool(json!({}))]).await);
    let models = server.bedrock().paid_from(store.controls.budget(&Payer::of("feed")).await.unwrap());
    let ask = |_| models.ask::<Value>(question(), Instant::now() + CALL, |_| Ok(()));
    let answers = join_all((0..100).map(ask)).await;
    let paid: u64 = answers.iter().map(|answer| answer.call.micro_dollars).sum();
    assert!((1..=30_000).contains(&paid), "{paid}");
    assert_eq!(spending(&store, "feed").await.user_day.spent, paid);
    let refused =
        answers.iter().filter(|it| it.value.as_ref().is_err_and(|why| why.fault == Fault::OverBudget)).count();
    assert_eq!(server.seen().len(), 100 - refused);
}

#[tokio::test]
async fn a_dead_callers_money_comes_free_but_not_while_its_call_may_run() {
    let store = store_with("[budgets]\nuser_day = 1\noverall_day = 1").await;
    let (budget, noon) = (
        store.controls.budget(&Payer::of("feed")).await.unwrap(),
        "2030-03-05T12:00:00Z".parse::<Timestamp>().unwrap(),
    );
    let later = |seconds| noon + SignedDuration::from_secs(seconds);
    let dead = budget.reserve_at(noon, 1_000_000, CALL).await.unwrap();
    assert!(budget.reserve_at(later(89), 1, CALL).await.is_err());
    budget.reserve_at(later(91), 1_000_000, CALL).await.unwrap().settle(400_000).await;
    dead.settle(0).await;
    assert!(budget.reserve_at(later(92), 600_001, CALL).await.is_err(), "a late settlement frees nothing twice");
    assert!(budget.reserve_at(later(92), 600_000, CALL).await.is_ok());
}

#[tokio::test]
async fn days_begin_afresh_within_the_months_budget_and_spend_is_projected() {
    let store = store_with("[budgets]\nusers.feed = { day = 1, month = 1.5 }").await;
    let (budget, day) = (store.controls.budget(&Payer::of("feed")).await.unwrap(), |date: &str| {
        format!("2030-{date}T12:00:00Z").parse().unwrap()
    });
    budget.reserve_at(day("04-01"), 900_000, CALL).await.unwrap().settle(800_000).await;
    let seen =
        store.controls.spending(&store.controls.get().await.unwrap(), &Payer::of("feed"), day("04-01")).await.unwrap();
    assert_eq!((seen.user_day.projected, seen.user_day.alert, seen.user_month.alert), (1_600_000, true, false));
    let why = budget.reserve_at(day("04-02"), 800_000, CALL).await.err().unwrap();
    assert!(why.detail.contains("monthly budget of USD 1.50"), "{why}");
    assert!(budget.reserve_at(day("04-02"), 700_000, CALL).await.is_ok());
    assert!(budget.reserve_at(day("05-01"), 1_000_000, CALL).await.is_ok());
}

#[tokio::test]
async fn a_refused_request_costs_nothing_and_one_that_hangs_costs_its_reservation() {
    for (say, costs) in [(Say::Error(400, "ValidationException"), false), (Say::Hang, true)] {
        let (store, server) = (store_with("").await, Server::saying([say]).await);
        let models =
            server.bedrock_with("fallback = []").paid_from(store.controls.budget(&Payer::of("feed")).await.unwrap());
        assert!(
            models.ask::<Value>(question(), Instant::now() + Duration::from_secs(2), |_| Ok(())).await.value.is_err()
        );
        let day = spending(&store, "feed").await.user_day;
        assert_eq!((day.spent > 0, day.held), (costs, 0));
    }
}
