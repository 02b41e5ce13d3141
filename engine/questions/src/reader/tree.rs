//! The tables of a plan, joined as the question calls for them.

use super::grammar::{LINKS, SOME_ONLY};
use crate::plan::{Filter, Join, JoinKind};
use crate::schema;

type Link = &'static (&'static str, &'static str, &'static str, &'static str);

#[derive(Clone)]
pub struct Tree {
    pub root: &'static str,
    joins: Vec<(JoinKind, Link)>,
    pub filters: Vec<Filter>,
}

fn is_lookup(link: Link) -> bool {
    schema::table(link.2).is_some_and(|table| table.key.as_deref() == Some(link.3))
}

impl Tree {
    pub fn new(root: &'static str) -> Self {
        Self { root, joins: Vec::new(), filters: Vec::new() }
    }

    pub fn tables(&self) -> impl DoubleEndedIterator<Item = &'static str> {
        [self.root].into_iter().chain(self.joins.iter().map(|(_, link)| link.2))
    }

    pub fn has(&self, table: &str) -> bool {
        self.tables().any(|own| own == table)
    }

    /// The joins from a table up to the root.
    fn above(&self, table: &str) -> impl Iterator<Item = &(JoinKind, Link)> {
        let join = |table: &str| self.joins.iter().find(|(_, link)| link.2 == table);
        std::iter::successors(join(table), move |(_, link)| join(link.0))
    }

    /// Whether each row of the root has just one of its rows.
    pub(crate) fn is_beside_root(&self, table: &str) -> bool {
        self.above(table).all(|(kind, _)| *kind == JoinKind::Lookup)
    }

    /// The shortest way to a table that fits, from those in the plan with the latest first.
    pub(crate) fn way(&self, fits: impl Fn(&str) -> bool, most: usize, lookups_only: bool) -> Option<Vec<Link>> {
        let is_open = |table: &&str| match lookups_only {
            true => self.is_beside_root(table),
            false => self.above(table).all(|(kind, _)| *kind != JoinKind::None),
        };
        let mut ways = Vec::from_iter(self.tables().rev().filter(is_open).map(|table| (table, Vec::new())));
        for _ in 0..most {
            let onward = |(end, way): &(&str, Vec<Link>)| {
                let is_new = |link: &Link| !self.has(link.2) && way.iter().all(|taken| taken.2 != link.2);
                // A duty's flights are its own, and not all of its member's.
                let leaves_the_duty = |link: &Link| self.root == "rosters" && link.0 == "crew" && link.2 == "crew_legs";
                let is_a_way = |link: &Link| (!SOME_ONLY.contains(&link.2) || fits(link.2)) && !leaves_the_duty(link);
                let links = LINKS.iter().filter(|link| link.0 == *end).filter(is_new).filter(is_a_way);
                Vec::from_iter(
                    links
                        .filter(|link| !lookups_only || is_lookup(link))
                        .map(|link| (link.2, [&way[..], &[link]].concat())),
                )
            };
            ways = ways.iter().flat_map(onward).collect();
            if let Some((_, way)) = ways.iter().find(|(end, _)| fits(end)) {
                return Some(way.clone());
            }
        }
        None
    }

    /// A table that one lookup from `table` would add.
    pub fn beside(&self, table: &str, fits: impl Fn(&str) -> bool) -> Option<Vec<Link>> {
        LINKS
            .iter()
            .find(|link| link.0 == table && is_lookup(link) && !self.has(link.2) && fits(link.2))
            .map(|link| vec![link])
    }

    /// Joins the way's tables and gives the last. A denial goes to the first step that leads to several rows; if
    /// there is none, it is left for the caller.
    pub fn follow(&mut self, way: &[Link], negated: &mut bool) -> &'static str {
        for link in way {
            let kind = match is_lookup(link) {
                true => JoinKind::Lookup,
                false if std::mem::take(negated) => JoinKind::None,
                false => JoinKind::Some,
            };
            self.joins.push((kind, link));
        }
        way.last().map_or(self.root, |link| link.2)
    }

    /// Without the lookups that nothing reads.
    pub fn joins(&self, is_read: impl Fn(&str) -> bool) -> Vec<Join> {
        let is_needed = |table: &str| {
            let below = self.tables().filter(|other| self.above(other).any(|(_, link)| link.2 == table));
            below.into_iter().any(|other| is_read(other) || !self.is_beside_root(other))
        };
        let join = |(kind, link): &(JoinKind, Link)| Join {
            kind: *kind,
            from: format!("{}.{}", link.0, link.1),
            to: format!("{}.{}", link.2, link.3),
        };
        self.joins.iter().filter(|(_, link)| is_needed(link.2)).map(join).collect()
    }
}
