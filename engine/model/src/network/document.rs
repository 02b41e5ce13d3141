//! One version of one of the airline's own documents.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use text::keywords;
use text::sections::sections;
use text::words::slug;

keywords!(
    /// Staff see everything. The public sees only what is marked for it.
    pub Audience { Public = "public", Staff = "staff" }
);

keywords!(
    /// In order of authority.
    pub Kind {
        Law = "law", Conditions = "conditions", Policy = "policy", Manual = "manual", Notice = "notice",
        Guide = "guide", Case = "case",
    }
);

impl Kind {
    /// The lower prevails. A notice amends a manual, so between those two the later one does.
    pub fn rank(self) -> u8 {
        if self == Self::Notice { Self::Manual as u8 } else { self as u8 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// Its path in the network folder.
    pub file: String,
    /// Documents with one title are versions of each other.
    pub title: String,
    pub version: String,
    pub effective: Option<Date>,
    pub until: Option<Date>,
    pub kind: Kind,
    pub audience: Audience,
    /// As written, after the front matter.
    pub text: String,
}

impl Document {
    /// A version that a later one has replaced never comes back, even when that one ends.
    pub fn in_force(all: &[Self], date: Date) -> impl Iterator<Item = &Self> {
        let mut begun: Vec<&Self> = all.iter().filter(|it| it.effective <= Some(date)).collect();
        begun.sort_by_cached_key(|it| (slug(&it.title), std::cmp::Reverse(it.effective)));
        begun.dedup_by_key(|it| slug(&it.title));
        begun.into_iter().filter(move |it| it.until.is_none_or(|until| date <= until))
    }

    pub fn passage_count(&self) -> usize {
        sections(&self.text, &self.title).len()
    }
}
