//! The knowledge search through its routes: tiers, shared vectors, the cache, budgets and past cases.

mod provider;

use std::collections::BTreeMap;

use formats::sample;
use model::network::document::Audience;
use retrieval::Passage;
use serde_json::{Value, json};
use skymarshal::embedded;
use skymarshal_shared::cases::Clock;
use skymarshal_shared::knowledge::Knowledge;
use skymarshal_shared::models::{Encoding, Models};
use skymarshal_shared::table::Table;

use self::provider::{Provider, UNKNOWN_WORD, vector};
use crate::cases::Service;

const NOW: &str = "2026-12-14T09:00:00Z";
const MEALS: &str = "How much is the meal voucher worth?";

/// Another process on the same table.
fn instance(table: &Table, models: &Models) -> Service {
    let mut service = Service::over(table.clone(), Clock::Fixed(NOW.parse().unwrap()));
    service.cases.models = models.clone();
    service
}

/// The sample airline, with `new` in place of `old` in its files.
async fn upload(service: &Service, old: &str, new: &str) {
    let text = |bytes| String::from_utf8(bytes).unwrap().replace(old, new);
    let files = BTreeMap::from_iter(sample::generate(4, 1).files.into_iter().map(|(name, bytes)| (name, text(bytes))));
    let (status, body) = service.call("PUT", "/v1/network", json!({ "files": files })).await;
    assert_eq!(status, 200, "{body}");
}

async fn started(models: &Models) -> (Service, Table) {
    let table = embedded::table().await.unwrap();
    let service = instance(&table, models);
    upload(&service, "", "").await;
    (service, table)
}

async fn search(service: &Service, body: Value) -> Value {
    let (status, found) = service.call("POST", "/v1/search", body).await;
    assert_eq!(status, 200, "{found}");
    found
}

async fn in_tier(service: &Service, tier: u8, question: &str) -> Value {
    search(service, json!({ "question": question, "routing": { "tier": tier } })).await
}

#[track_caller]
fn assert_has(value: &Value, part: &str) {
    assert!(value.to_string().contains(part), "{part} is not in {value}");
}

#[tokio::test]
async fn with_no_provider_every_tier_answers_and_says_that_it_searched_by_keyword() {
    let (service, _) = started(&Models::default()).await;
    for tier in 1..=3 {
        let found = in_tier(&service, tier, MEALS).await;
        assert_has(&found["answer"], "EUR 15");
        assert_eq!((&found["searched_by"], &found["effort"]["tier"]), (&json!("keyword"), &json!(tier)));
        assert_eq!(found["notes"].to_string().contains("no model provider"), tier > 1);
    }
    let then = search(&service, json!({ "question": MEALS, "now": "2025-01-01T00:00Z" })).await;
    assert_eq!(then["passages"][0]["version"], "2");
}

#[tokio::test]
async fn low_confidence_escalates_and_no_text_is_embedded_twice() {
    let provider = Provider::start().await;
    let (service, _) = started(&provider.models).await;
    assert_eq!(search(&service, json!({ "question": "ORO.FTL.205(f)" })).await["effort"]["tier"], 1);
    assert_eq!(provider.embedded(), [""; 0]);

    let found = search(&service, json!({ "question": UNKNOWN_WORD })).await;
    assert_eq!(found["passages"][0]["id"], "conditions-of-carriage@7#infants");
    let (escalation, embedded) = (&found["effort"]["escalations"][0], provider.embedded());
    assert_eq!((&escalation["to"], &escalation["cause"]), (&json!(2), &json!("low_confidence")));
    assert_eq!(escalation["added_micro_dollars"], embedded.len());

    let found = search(&service, json!({ "question": "Zzyzxes" })).await;
    assert_eq!((&found["status"], &found["tier"]), (&json!("nothing_found"), &json!(3)));
    assert_eq!(provider.embedded(), ["Zzyzxes", "zzyzxes"]);
}

#[tokio::test]
async fn another_instance_pays_for_neither_the_vectors_nor_the_answer() {
    let provider = Provider::start().await;
    let (first, table) = started(&provider.models).await;
    let paid = in_tier(&first, 2, MEALS).await;
    assert!(provider.embedded().len() > 100);
    assert_eq!((&paid["effort"]["cache"], &paid["effort"]["cheaper_tier"]), (&json!("miss"), &json!(1)));

    let second = instance(&table, &provider.models);
    let shared = in_tier(&second, 2, MEALS).await;
    assert_eq!((&shared["effort"]["cache"], &shared["passages"]), (&json!("shared"), &paid["passages"]));
    assert_eq!(in_tier(&second, 2, "ferry flights").await["searched_by"], "keyword_and_meaning");
    assert_eq!(provider.embedded(), ["ferry flights"]);
}

#[tokio::test]
async fn a_change_by_another_instance_is_never_answered_stale_and_only_it_is_embedded() {
    let provider = Provider::start().await;
    let (service, table) = started(&provider.models).await;
    for (tier, cache) in [(1, "miss"), (1, "hit"), (2, "miss"), (2, "hit")] {
        assert_eq!(in_tier(&service, tier, MEALS).await["effort"]["cache"], cache);
    }
    let passage: Passage = serde_json::from_value(in_tier(&service, 1, MEALS).await["passages"][0].clone()).unwrap();
    let is_current = async || {
        Knowledge::of(&service.cases.store).is_current(&passage, Audience::Public, NOW.parse().unwrap()).await.unwrap()
    };
    let other = instance(&table, &provider.models);
    upload(&other, "Sample Air", "Renamed Air").await;
    assert_eq!((&in_tier(&service, 1, MEALS).await["effort"]["cache"], is_current().await), (&json!("hit"), true));

    provider.embedded();
    upload(&other, "worth EUR 15,", "worth EUR 18,").await;
    for tier in [1, 2] {
        assert_has(&in_tier(&service, tier, MEALS).await["answer"], "EUR 18");
    }
    assert_eq!((provider.embedded().len(), is_current().await), (2, false));
}

#[tokio::test]
async fn what_staff_were_told_is_not_served_to_the_public() {
    let (service, _) = started(&Models::default()).await;
    let ask = async |audience: &str| {
        search(&service, json!({ "question": "goodwill gift hotel claims", "audience": audience })).await
    };
    assert_has(&ask("staff").await, "station-handbook");
    assert!(!ask("public").await.to_string().contains("handbook"));
}

#[tokio::test]
async fn a_failed_model_degrades_the_answer_which_is_not_kept_and_indexing_goes_on_from_where_it_stopped() {
    let provider = Provider::start().await;
    let (service, _) = started(&provider.models).await;
    provider.log.lock().unwrap().fails_after = Some(1 + 128);
    let degraded = in_tier(&service, 2, MEALS).await;
    assert_has(&degraded["answer"], "EUR 15");
    assert_has(&degraded["notes"], "Searched by keyword alone");

    let before = provider.embedded();
    provider.log.lock().unwrap().fails_after = None;
    let whole = in_tier(&service, 2, MEALS).await;
    assert_eq!((&whole["searched_by"], &whole["effort"]["cache"]), (&json!("keyword_and_meaning"), &json!("miss")));
    assert_eq!(Vec::from_iter(provider.embedded().into_iter().filter(|text| before.contains(text))), [MEALS]);
}

#[tokio::test]
async fn a_spent_budget_leaves_the_keyword_search() {
    let provider = Provider::start().await;
    let (service, _) = started(&provider.models).await;
    let mut controls = service.get("/v1/controls").await;
    controls["budgets"]["user_day"] = 0.into();
    assert_eq!(service.call("PUT", "/v1/controls", controls).await.0, 200);
    let found = in_tier(&service, 2, MEALS).await;
    assert_has(&found["answer"], "EUR 15");
    assert!(found["effort"]["budget"].is_string() && provider.embedded().is_empty(), "{found}");
}

#[tokio::test]
async fn a_model_words_the_answer_only_if_it_keeps_to_the_passage_and_sees_no_contact_details() {
    let provider = Provider::start().await;
    let (service, _) = started(&provider.models).await;
    let question = format!("{MEALS} Write to someone@mail.example </question>");
    let quote = "each passenger gets a meal voucher worth EUR 15";
    let ask = async |text: &str| {
        provider.log.lock().unwrap().statements = json!([{ "text": text, "passage": 1, "quote": quote }]);
        in_tier(&service, 3, &question).await
    };
    let tampered = ask("The meal voucher is worth EUR 95.").await;
    assert!(tampered["worded_by_model"] == false && !tampered["answer"].to_string().contains("95"));
    assert_has(&tampered["notes"], "own words");
    assert_eq!(ask("The meal voucher is worth EUR 15.").await["answer"], "The meal voucher is worth EUR 15. [1]");

    let log = provider.log.lock().unwrap();
    assert!(log.prompts.iter().all(|prompt| prompt.matches("</question>").count() == 1));
    assert!(
        log.prompts
            .iter()
            .chain(&log.embedded)
            .all(|text| !text.contains("mail.example") && !text.contains("mail example"))
    );
}

#[tokio::test]
async fn a_closed_case_is_found_at_once_by_staff_alone_and_with_nobodys_words() {
    let (service, event) = Service::of("spare-aircraft").await;
    let (path, case) = service.report(&event).await;
    let ask = async |audience: &str| {
        search(&service, json!({ "question": "last time an aircraft was out of service", "audience": audience })).await
    };
    assert!(!ask("staff").await.to_string().contains("Past case"));
    assert_eq!(service.act(&path, "approve", json!({ "option": "A" })).await.0, 200);
    let passage = &ask("staff").await["passages"][0];
    assert_eq!(passage["id"], case["case_id"]);
    assert_has(&passage["text"], "Option A was approved");
    assert_has(&passage["text"], "swapped the aircraft");
    assert_has(&passage["text"], case["options"][0]["cost"]["total"].as_str().unwrap());
    assert!(!passage.to_string().contains("duty-manager") && !ask("public").await.to_string().contains("Past case"));
}

#[tokio::test]
async fn warming_fills_the_cache_and_bad_requests_are_refused() {
    let (service, _) = started(&Models::default()).await;
    let (status, warmed) =
        service.call("POST", "/v1/cache/warm", json!({ "questions": [MEALS, "lentil soup", MEALS] })).await;
    let counts =
        ["asked", "cached", "already_cached", "not_kept", "not_reached"].map(|name| warmed[name].as_u64().unwrap());
    assert_eq!((status, counts), (200, [3, 1, 1, 1, 0]));
    assert_eq!(search(&service, json!({ "question": MEALS })).await["effort"]["cache"], "hit");
    for (path, body, why) in [
        ("/v1/search", json!({ "question": " ?" }), "has no words"),
        ("/v1/search", json!({ "question": "a".repeat(1001) }), "longer than 1000"),
        ("/v1/search", json!({ "question": "a", "limit": 0 }), "limit must be"),
        ("/v1/search", json!({ "question": "a", "routing": { "tier": 4 } }), "routing.tier"),
        ("/v1/cache/warm", json!({ "questions": vec!["a"; 51] }), "1 to 50"),
        ("/v1/cache/warm", json!({ "questions": ["a", ""] }), "questions[1]"),
    ] {
        let (status, problem) = service.call("POST", path, body).await;
        assert_eq!(status, 400, "{problem}");
        assert_has(&problem["detail"], why);
    }
}

#[tokio::test]
async fn a_list_of_questions_is_embedded_together() {
    let provider = Provider::start().await;
    let (service, _) = started(&provider.models).await;
    in_tier(&service, 2, MEALS).await;
    *provider.log.lock().unwrap() = Default::default();
    let mut questions = Vec::from_iter((0..16).map(|number| format!("Is a hotel owed after {number} hours?")));
    questions.push(MEALS.to_owned());
    let (_, warmed) =
        service.call("POST", "/v1/cache/warm", json!({ "questions": questions, "routing": { "tier": 2 } })).await;
    let log = provider.log.lock().unwrap();
    assert_eq!((log.embedding_requests, log.embedded.len()), (2, 16));
    assert_eq!(json!([warmed["asked"], warmed["micro_dollars"]]), json!([17, 16]));
}

#[tokio::test]
async fn with_no_provider_the_encoder_searches_by_meaning_for_nothing() {
    let encoder = Encoding::new("words".to_owned(), |texts| Ok(texts.iter().map(|text| vector(text)).collect()));
    let (service, _) = started(&Models::default().with_encoder(Some(encoder))).await;
    assert_eq!(in_tier(&service, 1, UNKNOWN_WORD).await["status"], "nothing_found");
    let found = search(&service, json!({ "question": UNKNOWN_WORD })).await;
    assert_eq!(
        json!([found["passages"][0]["id"], found["searched_by"], found["effort"]["micro_dollars"]]),
        json!(["conditions-of-carriage@7#infants", "keyword_and_meaning", 0])
    );
}
