//! The encoder's second opinion: whether any part of a message is nearer to a grave example than to a harmless one.

use std::collections::BTreeMap;

use retrieval::Vector;

use crate::kinds::Reason;

const EXAMPLES: &str = include_str!("../../data/desk/examples.txt");
/// So that one odd example decides nothing.
const NEIGHBOURS: usize = 2;
/// In cosine, fitted to the tuning messages: the least nearness to a grave kind, and its least lead over harmless.
const NEAR: f32 = 0.36;
const LEAD: f32 = 0.05;

/// Each with its reason for a person, if it is grave.
fn examples() -> impl Iterator<Item = (Option<Reason>, &'static str)> {
    let lines = EXAMPLES.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let sorted = lines.scan(None, |kind, line| match line.strip_prefix('[') {
        Some(heading) => {
            *kind = heading.trim_end_matches(']').parse().ok();
            Some(None)
        }
        None => Some(Some((*kind, line))),
    });
    sorted.flatten()
}

/// The examples under one model.
pub struct Likeness(BTreeMap<Option<Reason>, Vec<Vector>>);

impl Likeness {
    /// What [`Self::new`] needs vectors of.
    pub fn texts() -> Vec<String> {
        examples().map(|(_, text)| text.to_owned()).collect()
    }

    pub fn new(vectors: &[Vec<f32>]) -> Self {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        examples().zip(vectors).for_each(|((kind, _), parts)| kinds.entry(kind).or_default().push(Vector::new(parts)));
        Self(kinds)
    }

    /// From the vectors of a message's [`crate::parts`].
    pub fn reasons(&self, parts: &[Vec<f32>]) -> Vec<Reason> {
        parts.iter().filter_map(|part| self.reason(&Vector::new(part))).collect()
    }

    fn reason(&self, part: &Vector) -> Option<Reason> {
        let nearness = |examples: &Vec<Vector>| {
            let mut cosines = Vec::from_iter(examples.iter().map(|example| example.cosine(part)));
            cosines.sort_by(|one, other| other.total_cmp(one));
            cosines.iter().take(NEIGHBOURS).sum::<f32>() / NEIGHBOURS as f32
        };
        let least = NEAR.max(self.0.get(&None).map_or(0.0, nearness) + LEAD);
        let grave = self.0.iter().filter_map(|(kind, examples)| Some(((*kind)?, nearness(examples))));
        grave
            .filter(|(_, near)| *near >= least)
            .max_by(|one, other| one.1.total_cmp(&other.1))
            .map(|(reason, _)| reason)
    }
}
