use std::sync::Arc;

use formats::folder::read_folder;
use formats::sample;
use model::network::Audience;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;

const NOW: &str = "2026-12-14T09:00Z";
const OWN_HOTEL: &str = "care-and-refund-policy@3#booking-your-own-hotel";
const HANDBOOK_HOTEL: &str = "station-handbook@5#hotel-claims-at-the-desk";

fn library_at(now: &str, audience: Audience, added: &[(&str, &str)]) -> Library {
    let mut files = sample::generate(4, 1).files;
    files.extend(added.iter().map(|(name, text)| ((*name).to_owned(), text.as_bytes().to_vec())));
    Library::new(&read_folder(files).unwrap(), audience, now.parse().unwrap()).unwrap()
}

fn library() -> Library {
    library_at(NOW, Audience::Staff, &[])
}

fn found(library: &Library, text: &str, tier: u8) -> Found {
    Search::new(library, &Question::new(text).unwrap()).found(tier, 3)
}

fn ids(found: &Found) -> Vec<&str> {
    found.passages.iter().map(|hit| hit.passage.id.as_str()).collect()
}

fn text_of(library: &Library, id: &str) -> String {
    library.passages().find(|passage| passage.id == id).unwrap().text.clone()
}

#[test]
fn the_law_gives_the_figures_in_force_and_says_when_they_are_the_airlines() {
    assert!(text_of(&library(), "law#eu261-amounts").contains("EUR 250 for a journey of up to 1500 km"));
    assert!(text_of(&library(), "law#eu261-delay").contains("destination 3 hours or more late"));
    assert!(text_of(&library(), "law#easa-fdp-table").contains("From 06:00: 13:00 13:00 12:30"));
    let reformed = library_at("2027-10-23T00:00Z", Audience::Staff, &[]);
    assert!(text_of(&reformed, "law#eu261-delay").contains("3 hours 1 minute or more"));
    assert!(text_of(&reformed, "law#eu261-halving").contains("On a short journey: never after a rerouting"));

    let own = "[easa]\nrest_at_base = \"13:30\"\n[easa.max_fdp]\n\"06:00\" = [\"12:00\"]";
    let own = library_at(NOW, Audience::Staff, &[("rules.toml", own)]);
    let rest = text_of(&own, "law#easa-rest");
    assert!(rest.contains("rest for 13 hours 30 minutes") && rest.ends_with("in place of the law's."), "{rest}");
    assert!(text_of(&own, "law#easa-fdp").contains("not allowed with four"));
    assert_eq!(text_of(&own, "law#easa-discretion"), text_of(&library(), "law#easa-discretion"));
    assert_ne!(own.version(), library().version());
}

#[test]
fn citations_phrases_synonyms_and_slips_all_find_their_passage() {
    let library = library();
    for (text, id) in [
        ("ORO.FTL.205(f)", "law#easa-discretion"),
        ("what does 117.25 say", "law#far117-rest"),
        ("UN3480", "law#dangerous-goods"),
        ("“air conditioning”", "station-handbook@5#long-waits-on-board"),
        ("stroller", "conditions-of-carriage@7#infants"),
        ("acclimatisaton", "law#easa-time-zones"),
        ("minimum rest", "law#easa-rest"),
        ("minimum rest in the US", "law#far117-rest"),
        (OWN_HOTEL, OWN_HOTEL),
    ] {
        assert_eq!(ids(&found(&library, text, 1)).first(), Some(&id), "{text}");
    }
}

#[test]
fn what_the_library_lacks_is_not_found() {
    for text in ["a recipe for lentil soup", "hotel \"purple elephants\"", "what is the"] {
        let found = found(&library(), text, 3);
        assert_eq!((found.status, found.confidence, found.passages.len()), (Finding::NothingFound, 0.0, 0), "{text}");
        assert!(found.answer.starts_with("Nothing was found"));
    }
    assert!(
        found(&library(), "flight", 1).confidence < 0.3 && found(&library(), "ferry flight permit", 1).confidence > 0.7
    );
}

#[test]
fn the_sample_has_one_conflict_and_the_policy_prevails_whichever_fits_better() {
    let library = library();
    let all = (0..library.entries.len()).flat_map(|place| library.conflicts_of(place));
    let mut conflicts = Vec::from_iter(all.map(|(_, conflict)| conflict.clone()));
    conflicts.dedup();
    let [conflict] = &conflicts[..] else { panic!("{conflicts:#?}") };
    assert_eq!((conflict.prevails.as_str(), conflict.over.as_str()), (OWN_HOTEL, HANDBOOK_HOTEL));
    for (text, tier) in
        [("hotel claims at the desk", 1), ("hotel claims at the desk", 3), ("limit when booking your own hotel", 3)]
    {
        let found = found(&library, text, tier);
        assert_eq!((ids(&found)[0], &found.conflicts), (OWN_HOTEL, &conflicts));
        assert!(found.answer.contains("EUR 150") && !found.answer.contains("120"), "{}", found.answer);
    }
}

#[test]
fn between_equals_the_later_prevails_and_one_figure_in_two_units_is_no_conflict() {
    let paper = |title: &str, kind: &str, day: &str, length: &str| {
        format!(
            "title: {title}\nversion: 1\nkind: {kind}\neffective: {day}\n\nThe galley oven must cool for {length} before cleaning."
        )
    };
    let search = |length: &str| {
        let (manual, notice) =
            (paper("M", "manual", "2026-01-01", "2 hours"), paper("N", "notice", "2026-06-01", length));
        found(
            &library_at(NOW, Audience::Staff, &[("documents/m.md", &manual), ("documents/n.md", &notice)]),
            "galley oven",
            3,
        )
    };
    let differing = search("90 min");
    assert_eq!(ids(&differing)[..2], ["n@1#text", "m@1#text"]);
    assert!(differing.conflicts[0].text.contains("the later of two equals"));
    assert_eq!(search("120 minutes").conflicts, []);
}

#[test]
fn the_third_tier_answers_each_part_of_a_question() {
    let text = "What is the meal voucher worth after a delay or cancellation? And can the E190 fly to the Azores?";
    let found = found(&library(), text, 3);
    assert!(found.answer.contains("EUR 15") && found.answer.contains("never the E190"), "{}", found.answer);
    assert_eq!(found.searches, 3);
    assert!(found.citations.iter().all(|it| found.passages[it.number - 1].passage.text.contains(&it.quote)));
}

#[test]
fn meaning_finds_what_shares_no_word_whatever_a_models_scale() {
    let (library, question) = (library(), Question::new("xyzzy plugh").unwrap());
    let texts = library.texts();
    // Some models give every text a large part in common.
    for common in [0.0, 3.0] {
        let vector =
            |own: usize| Vector::new(&Vec::from_iter((0..texts.len()).map(|at| f32::from(at == own)).chain([common])));
        let meanings = Meanings::new((0..texts.len()).map(|own| Arc::new(vector(own))).collect());
        let answer = |own: usize| {
            let mut search = Search::new(&library, &question);
            search.learn(&meanings, &[vector(own)]);
            assert_eq!((search.texts(2).len(), search.texts(3).len()), (0, 1));
            search.found(2, 3)
        };
        let near = answer(texts.iter().position(|text| text.starts_with("Infants. ")).unwrap());
        assert_eq!((ids(&near), near.searched_by), (vec!["conditions-of-carriage@7#infants"], Method::Fused));
        assert_eq!(answer(0).status, Finding::NothingFound);
    }
}

#[test]
fn a_models_wording_must_keep_to_the_sentence_that_it_cites() {
    let found = Search::new(&library(), &Question::new("hotel claims at the desk").unwrap()).found(3, 2);
    let quote = "We reimburse a hotel room that a passenger books up to EUR 150 a night";
    let check = |text: &str, passage: usize, quote: &str| {
        let wording = json!({ "statements": [{ "text": text, "passage": passage, "quote": quote }] });
        serde_json::from_value::<Wording>(wording).unwrap().applied_to(&found)
    };
    let good = check("We repay up to EUR 150 a night for a room.", 1, quote).unwrap();
    assert_eq!((good.answer.as_str(), good.worded_by_model), ("We repay up to EUR 150 a night for a room. [1]", true));
    for (text, passage, quote, why) in [
        ("We reimburse up to EUR 500 a night.", 1, quote, "500"),
        ("We reimburse up to USD 150 a night.", 1, quote, "USD"),
        ("We do not reimburse a hotel room.", 1, quote, "deny"),
        ("Everyone also gets champagne and a limousine.", 1, quote, "says more"),
        ("We reimburse a hotel room.", 1, "We reimburse any hotel room at all", "not one sentence"),
        ("We reimburse up to EUR 120 a night.", 2, &quote.replace("150", "120"), "overruled"),
        ("We reimburse a hotel room.", 0, quote, "no passage 0"),
    ] {
        let refusal = check(text, passage, quote).unwrap_err();
        assert!(refusal.contains(why), "{text}: {refusal}");
    }
}

#[test]
fn any_question_gets_a_sound_result_and_the_public_nothing_of_the_staffs() {
    let (staff, public) = (library(), library_at(NOW, Audience::Public, &[]));
    let words = Vec::from_iter(staff.passages().flat_map(|it| it.text.split(' ')).map(str::to_owned));
    let word = prop_oneof![4 => prop::sample::select(words), 1 => "[\"“?;'.%€İß1a-c/]{1,7}", 1 => "\\PC{1,4}"];
    let config = ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    proptest!(config, |(words in prop::collection::vec(word, 1..12), tier in 1..=3_u8, most in 1..5_usize)| {
        let Ok(question) = Question::new(&words.join(" ")) else { return Ok(()) };
        let found = Search::new(&public, &question).found(tier, most);
        prop_assert!(found.passages.len() <= most && found.conflicts.is_empty());
        prop_assert!(found.passages.iter().all(|it| it.passage.audience == Audience::Public && (0.0..1.0).contains(&it.confidence)));
        prop_assert_eq!(found.citations.is_empty(), found.status == Finding::NothingFound);
        let found = Search::new(&staff, &question).found(tier, most);
        prop_assert!(found.passages.first().is_none_or(|first| !found.is_overruled(&first.passage)));
    });
}

#[test]
fn an_exact_query_finds_just_the_passages_that_fit_it() {
    let library = library();
    let all = |text: &str| {
        let mut ids = Vec::from_iter(
            Search::new(&library, &Question::new(text).unwrap())
                .found(3, 20)
                .passages
                .into_iter()
                .map(|it| it.passage.id),
        );
        ids.sort();
        ids
    };
    assert_eq!(all("hotels AND receipts AND reimburse"), [OWN_HOTEL, HANDBOOK_HOTEL]);
    assert_eq!(all(r#"hotel receipt reimburse NOT "boarding pass""#), [OWN_HOTEL]);
    assert_eq!(all(r"/eur 1[25]0 a night/"), [OWN_HOTEL, HANDBOOK_HOTEL]);
    assert_eq!(
        all("(pushchair OR fireworks) AND NOT infant"),
        ["conditions-of-carriage@7#items-that-may-not-be-carried"]
    );
    assert_eq!(all("pushchair AND fireworks"), [""; 0]);
    for shouted in ["WHEN IS A HOTEL NOT OWED", "Is a hotel AND a meal owed?", "meals and/or hotel on 14/12/2026"] {
        assert!(!Question::new(shouted).unwrap().is_exact(), "{shouted}");
    }
    let deep = format!("{}hotel", "NOT ".repeat(200));
    for (text, why) in [
        ("hotel AND", "lacks a term"),
        ("(hotel OR meal", "pair the brackets"),
        ("hotel OR meal)", "pair the brackets"),
        ("/[a/", "bad pattern"),
        ("/(a{999}){999}/", "bad pattern"),
        (&deep, "nested"),
    ] {
        assert!(Question::new(text).err().is_some_and(|error| error.contains(why)), "{text}");
    }
}

#[test]
fn a_question_that_only_shares_a_word_with_a_passage_finds_nothing() {
    for text in ["Does the lounge have showers?", "What is the uniform policy for pilots?", "Is there wifi on board?"] {
        assert_eq!(found(&library(), text, 3).status, Finding::NothingFound, "{text}");
    }
}

#[test]
fn a_subject_is_foreign_until_a_document_speaks_of_it_in_any_wording() {
    let asked = "How many days of annual leave do cabin crew get?";
    assert_eq!(found(&library(), asked, 1).status, Finding::NothingFound);
    let terms =
        "---\ntitle: Crew terms\nversion: 1\n---\n# Holiday entitlement\nCabin crew get 28 days of leave a year.";
    let library = library_at(NOW, Audience::Staff, &[("documents/terms.md", terms)]);
    assert_eq!(ids(&found(&library, asked, 1))[0], "crew-terms@1#holiday-entitlement");
}

#[test]
fn plain_words_are_never_an_exact_query_and_patterns_are_few() {
    for shouted in ["PETS OR BAGGAGE ALLOWANCE?", "Pets NOT allowed?", "/pets/ allowed"] {
        assert!(Question::new(shouted).unwrap().is_exact(), "{shouted}");
        assert!(!Question::new(&in_plain_words(shouted)).unwrap().is_exact(), "{shouted}");
    }
    assert!(Question::new(&["/a/"; 5].join(" OR ")).is_err_and(|why| why.contains("more than 4 patterns")));
}

#[test]
fn a_meal_voucher_is_the_right_to_meals_where_no_document_speaks_of_vouchers() {
    let files = sample::generate(4, 1).files.into_iter().filter(|(name, _)| !name.starts_with("documents/"));
    let law = Library::new(&read_folder(files.collect()).unwrap(), Audience::Staff, NOW.parse().unwrap()).unwrap();
    assert_eq!(ids(&found(&law, "meal vouchers", 1))[0], "law#eu261-care");
}

fn is_foreign(library: &Library, text: &str) -> bool {
    library.index.understand(&terms::words(text)).1
}

#[test]
fn a_subject_is_named_by_words_close_together_and_not_in_passing() {
    let library = library();
    for text in ["What is the captain's salary?", "How many miles do I earn?", "Can I pay in instalments?"] {
        assert!(is_foreign(&library, text), "{text}");
    }
    for text in [
        "I lost a day's salary, and after all those hours of waiting not even the captain said sorry",
        "Cancelled because of a tailwind, is compensation owed?",
        "The autopilot is deferred, for how long may we fly?",
        "Does the EU regulation cover an Indian citizen?",
        "Which senior manager approves a plan?",
    ] {
        assert!(!is_foreign(&library, text), "{text}");
    }
}

#[test]
fn no_chance_word_of_the_sample_passes_for_a_subject() {
    for entry in &library().entries {
        assert_eq!(subjects::spoken_of(&terms::words(&entry.prepared.words)).len(), 0, "{}", entry.passage.id);
    }
}

#[test]
fn an_aircraft_type_is_no_citation() {
    assert_eq!(found(&library(), "What is the crosswind limit for the A320?", 1).status, Finding::NothingFound);
    assert_eq!(ids(&found(&library(), "A321 turnaround", 1))[0], "station-handbook@5#minimum-turn-times");
}

#[test]
fn a_phrase_is_the_same_with_any_pronoun_and_a_number_in_any_spelling() {
    let gist = |text: &str| Vec::from_iter(terms::content(text).iter().filter_map(terms::Unit::gist).cloned());
    for (one, other) in [("put him up", "hotel"), ("call it off", "cancel"), ("four sectors", "4 sectors")] {
        assert_eq!(gist(one), gist(other));
    }
}
