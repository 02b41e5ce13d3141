//! An airline's documents, as people save them.

use formats::folder::{Files, FromZip};
use model::network::Network;
use model::network::document::{Audience, Kind};
use proptest::prelude::*;
use recovery::loading::load_network;
use retrieval::{Library, Passage};

use crate::support::{Folder, assert_has, seeded, zipped};

const FILE: &str = "documents/pets.md";
const CLEAN: &str = "---\ntitle: Pet policy\nversion: 2\neffective: 2026-03-14\nuntil: 2027-03-13\nkind: policy\n\
    audience: public\n---\n\n# Pet policy\n\n## Cats\n\nA cat costs € 40\nin the café.\n\n## Dogs\n\nA dog flies free.\n";

fn with(text: impl Into<Vec<u8>>) -> Folder {
    Folder::clean().with(FILE, text)
}

fn seen(folder: &Folder, audience: Audience, day: &str) -> Vec<Passage> {
    let network = load_network(folder.0.clone()).unwrap_or_else(|problems| panic!("{problems}"));
    let library = Library::new(&network, audience, format!("{day}T12:00Z").parse().unwrap()).unwrap();
    library.passages().filter(|passage| passage.kind != Kind::Law).cloned().collect()
}

fn passages(text: impl Into<Vec<u8>>) -> Vec<Passage> {
    seen(&with(text), Audience::Staff, "2026-12-14")
}

fn outline(text: &str) -> Vec<String> {
    passages(format!("title: T\nversion: 1\n\n{text}")).iter().map(|it| format!("{}={}", it.heading, it.text)).collect()
}

#[test]
fn a_document_is_cut_at_its_headings_and_each_passage_says_where_it_is_from() {
    let [cats, dogs] = &passages(CLEAN)[..] else { panic!() };
    assert_eq!((cats.id.as_str(), cats.text.as_str()), ("pet-policy@2#cats", "A cat costs € 40 in the café."));
    assert_eq!((dogs.citation().as_str(), dogs.source.as_str()), ("Pet policy, version 2: Dogs", FILE));
    assert_eq!((dogs.kind, dogs.audience, dogs.until), (Kind::Policy, Audience::Public, "2027-03-13".parse().ok()));
    assert_eq!(with(CLEAN).warnings(), Folder::clean().warnings());
}

#[test]
fn every_way_of_saving_it_gives_the_same_passages() {
    let utf16 = [0xff, 0xfe].into_iter().chain(CLEAN.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    let windows = CLEAN.chars().map(|letter| if letter == '€' { 0x80 } else { letter as u8 }).collect();
    let texts = [
        format!("\u{feff}\n{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace("---\n", "").replace("title", "Title").replace("effective", "Effective from"),
        CLEAN.replace("---", "+++").replace(": ", " = ").replace("= Pet policy", "= \"Pet policy\""),
        CLEAN
            .replace("version: 2", "Revision:\u{a0}“2”  # since spring\nauthor: Legal\ntags:\n  - pets\n  - title: no"),
        CLEAN.replace("2026-03-14", "14 March 2026").replace("2027-03-13", "13.03.2027").replace("public", "Public"),
        CLEAN.replace("## Cats", "Cats\n----").replace("## Dogs", "## **Dogs** ##"),
        CLEAN.replace("A dog", "<!-- ask Legal\n\n## Secret -->A [*dog*](https://example.org)"),
    ];
    for saved in texts.into_iter().map(String::into_bytes).chain([utf16, windows]) {
        assert_eq!(passages(saved.clone()), passages(CLEAN), "{}", String::from_utf8_lossy(&saved));
    }
}

#[test]
fn plain_text_has_headings_too_and_lists_and_code_do_not() {
    assert_eq!(
        outline("1. Bags\n\nOne.\n\n1.1 Skis\nTwo.\n\n2. Pets\n\nThree."),
        ["1. Bags=One.", "1. Bags / 1.1 Skis=Two.", "2. Pets=Three."]
    );
    assert_eq!(outline("BAGS\nOne bag.\n\n**Pets**\n\nNo pets."), ["BAGS=One bag.", "Pets=No pets."]);
    assert_eq!(
        outline("# Steps\n\n1. Call ops\n2. Tell crew\n\n3. Board\n4. Go"),
        ["Steps=1. Call ops\n2. Tell crew\n3. Board\n4. Go"]
    );
    assert_eq!(outline("# Codes\n```\n# DL41\n```\n| a | b |\n|---|---|\n| 1 | 2 |"), ["Codes=# DL41\na | b\n1 | 2"]);
}

#[test]
fn a_document_that_does_not_say_who_may_see_it_is_for_staff() {
    for text in [CLEAN.replace("audience: public\n", ""), "# Notes\n\nSecret.".to_owned()] {
        assert_eq!(seen(&with(text.clone()), Audience::Public, "2026-12-14"), []);
        assert_ne!(passages(text), []);
    }
    assert_has(&with("# Notes\n\nSecret.").warnings(), &["documents/pets.md states no title", "\"Notes\"", "staff"]);
    assert_has(&with(CLEAN).with("documents/manual.pdf", "").warnings(), &["manual.pdf", "save it as Markdown"]);
}

#[test]
fn only_the_version_in_force_is_searched_and_a_replaced_one_never_returns() {
    let old = CLEAN
        .replace("version: 2", "version: 1")
        .replace("2026-03-14", "2020-01-01")
        .replace("until: 2027-03-13\n", "");
    let folder = with(CLEAN).with("Documents/old/pets.TXT", old);
    let version = |day| seen(&folder, Audience::Public, day).first().map(|passage| passage.version.clone());
    let days = ["2019-12-31", "2026-03-13", "2026-03-14", "2027-03-13", "2027-03-14"];
    assert_eq!(days.map(version).each_ref().map(Option::as_deref), [None, Some("1"), Some("2"), Some("2"), None]);
}

#[test]
fn a_fault_names_its_file_line_and_remedy() {
    for (old, new, expected) in [
        (
            "public",
            "everyone",
            "documents/pets.md, line 7, audience: \"everyone\" is not known; use one of public, staff",
        ),
        ("audience", "audiance", "line 7: has the unknown key \"audiance\" (did you mean audience?)"),
        ("kind: policy", "kind: law", "line 6, kind: \"law\" is not a kind of document; use one of conditions"),
        (
            "2026-03-14",
            "03/04/2026",
            "line 4, effective: \"03/04/2026\" may have its day or its month first; write it like",
        ),
        ("2026-03-14", "soon", "line 4, effective: \"soon\" is not a date; write it like 2026-12-14"),
        ("2027-03-13", "2025-01-01", "line 5, until: ends the document before it takes effect"),
        ("kind: policy", "version: 3", "line 6, version: is given twice"),
        ("public\n---", "public", "line 1: opens front matter that never ends; add \"---\""),
        ("A dog", "\0", "documents/pets.md: is not plain text"),
    ] {
        assert_has(&with(CLEAN).edit(FILE, old, new).refusal(), &[expected]);
    }
    assert_has(
        &with(CLEAN).with("documents/copy.md", CLEAN).refusal(),
        &["same title and version as documents/copy.md"],
    );
    let rival = CLEAN.replace("version: 2", "version: 3");
    assert_has(&with(CLEAN).with("documents/copy.md", rival).refusal(), &["same title and effective date"]);
    let american = with(CLEAN.replace("2026-03-14", "03/04/2026")).setting("dates = \"month_first\"");
    assert_eq!(seen(&american, Audience::Staff, "2026-03-04").len(), 2);
}

#[test]
fn too_much_is_refused() {
    let many = |count: usize, text: &str| {
        (0..count).fold(Folder::clean(), |it, n| it.with(&format!("documents/{n}.md"), text))
    };
    assert_has(&with("a ".repeat(600_000)).refusal(), &["documents/pets.md: is larger than 1 MiB"]);
    assert_has(&many(201, "A.").refusal(), &["more than 200 documents"]);
    assert_has(&many(5, &"a ".repeat(500_000)).refusal(), &["more than 4 MiB"]);
    assert_has(&with("# A\nb\n".repeat(5001)).refusal(), &["more than 5000 passages"]);
}

#[test]
fn a_zip_brings_its_documents_even_one_named_like_a_table() {
    let folder = with(CLEAN).with("documents/crew.txt", "Title: Crew\nVersion: 1\n\nBe kind.");
    for top in ["", "ours/", "Documents/ours/"] {
        let zip = zipped(folder.0.iter().map(|(name, bytes)| (format!("{top}{name}"), bytes)));
        assert_eq!(Folder(Files::from_zip(&zip).unwrap()).loaded(), folder.loaded());
    }
}

#[test]
fn a_network_with_no_documents_is_stored_as_it_always_was() {
    let stored = Folder::clean().loaded();
    assert!(stored.get("documents").is_none() && with(CLEAN).loaded().get("documents").is_some());
    assert_eq!(serde_json::to_value(serde_json::from_value::<Network>(stored.clone()).unwrap()).unwrap(), stored);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn no_word_is_lost_and_every_passage_is_short_with_an_id_of_its_own(
        parts in prop::collection::vec(("[A-C]{1,2}x", "([a-zé]{1,9}[.]? ){1,500}"), 1..6),
    ) {
        let passages = passages(String::from_iter(parts.iter().map(|(heading, text)| format!("## {heading}\n\n{text}\n\n"))));
        let words = |texts: Vec<&String>| Vec::from_iter(texts.into_iter().flat_map(|it| it.split_whitespace().map(str::to_owned)));
        prop_assert_eq!(words(passages.iter().map(|it| &it.text).collect()), words(parts.iter().map(|it| &it.1).collect()));
        prop_assert!(passages.iter().all(|it| it.text.len() <= 1200));
        prop_assert_eq!(std::collections::BTreeSet::from_iter(passages.iter().map(|it| &it.id)).len(), passages.len());
    }

    #[test]
    fn any_text_is_read_or_refused(text in "(---\n|title:|until=|[#*_`|<>\\[\\]()\"'é\n\r -]|<!--|1\\. |Ab|20){0,80}") {
        match load_network(with(text).0) {
            Ok(network) => prop_assert!(Library::new(&network, Audience::Staff, "2026-12-14T12:00Z".parse().unwrap()).is_ok()),
            Err(problems) => prop_assert!(problems.to_string().starts_with(FILE)),
        }
    }
}
