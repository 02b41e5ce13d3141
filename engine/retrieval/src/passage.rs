//! What a search finds, and an answer cites.

use jiff::civil::Date;
use model::network::document::{Audience, Document, Kind};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::sections::sections;
use text::words::slug;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Passage {
    /// Such as `care-and-refund-policy@3#hotels` or `law#eu261-care`.
    pub id: String,
    pub title: String,
    pub heading: String,
    pub text: String,
    /// The file that it comes from, or the case.
    pub source: String,
    pub version: String,
    pub kind: Kind,
    pub audience: Audience,
    #[schemars(with = "Option<String>")]
    pub effective: Option<Date>,
    /// The last day on which it is in force.
    #[schemars(with = "Option<String>")]
    pub until: Option<Date>,
}

impl Passage {
    /// `Care and refund policy, version 3: Hotels`.
    pub fn citation(&self) -> String {
        let Self { title, version, heading, .. } = self;
        match self.kind {
            Kind::Law => format!("{title}: {heading}"),
            Kind::Case => format!("{title} {}", self.source),
            _ if heading.is_empty() => format!("{title}, version {version}"),
            _ => format!("{title}, version {version}: {heading}"),
        }
    }

    /// The innermost heading, without any citation after it.
    pub(super) fn subject(&self) -> &str {
        let heading = self.heading.rsplit(" / ").next().unwrap_or_default();
        Some(heading.split(" (").next().unwrap_or_default()).filter(|it| !it.is_empty()).unwrap_or(&self.title)
    }
}

pub(crate) fn passages_of(document: &Document) -> Vec<Passage> {
    let (name, mut taken) = (
        format!("{}@{}", slug(&document.title), document.version.replace(' ', "-")),
        FxHashMap::<String, usize>::default(),
    );
    let sections = sections(&document.text, &document.title).into_iter();
    let passages = sections.map(|(headings, text)| {
        // Without its number, an id outlives a renumbering.
        let last = headings.last().map_or("", |it| it.trim_start_matches(|it: char| !it.is_alphabetic()));
        let first_choice = Some(slug(last)).filter(|it| !it.is_empty()).unwrap_or_else(|| "text".to_owned());
        let repeats = taken.entry(first_choice.clone()).and_modify(|count| *count += 1).or_insert(1);
        // No slug has a dot, so this cannot be another heading's.
        let place = if *repeats == 1 { first_choice } else { format!("{first_choice}.{repeats}") };
        Passage {
            id: format!("{name}#{place}"),
            title: document.title.clone(),
            heading: headings.join(" / "),
            text,
            source: document.file.clone(),
            version: document.version.clone(),
            kind: document.kind,
            audience: document.audience,
            effective: document.effective,
            until: document.until,
        }
    });
    passages.collect()
}
