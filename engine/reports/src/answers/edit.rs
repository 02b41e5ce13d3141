//! Changes to a report's text, by where its terms stand.

use std::ops::Range;

use crate::words::term::Term;

#[derive(Clone, Default)]
pub(super) struct Edit(Vec<(Range<usize>, String)>);

impl Edit {
    pub fn replace(mut self, source: Range<usize>, words: impl Into<String>) -> Self {
        self.0.push((source, words.into()));
        self
    }

    pub fn insert(self, at: usize, words: impl Into<String>) -> Self {
        self.replace(at..at, words)
    }

    pub fn remove<'t>(self, terms: impl IntoIterator<Item = &'t Term<'t>>) -> Self {
        terms.into_iter().fold(self, |edit, term| edit.replace(term.source.clone(), ""))
    }

    pub fn apply(mut self, report: &str) -> String {
        self.0.sort_by_key(|(source, _)| (source.start, source.end));
        let (mut edited, mut copied) = (String::new(), 0);
        for (source, words) in &self.0 {
            edited += report.get(copied..source.start).unwrap_or_default();
            edited += words;
            copied = copied.max(source.end);
        }
        tidy(&(edited + report.get(copied..).unwrap_or_default()))
    }
}

/// Closes up the spaces and marks that are left where words have gone.
fn tidy(text: &str) -> String {
    let mut text = text.to_owned();
    let left_over = [
        ("  ", " "),
        (" ,", ","),
        (",,", ","),
        ("()", ""),
        ("( )", ""),
        (" . ", ". "),
        (",.", "."),
        (".. ", ". "),
        (".,", "."),
    ];
    while let Some((old, new)) = left_over.iter().find(|(old, _)| text.contains(old)) {
        text = text.replace(old, new);
    }
    text.trim_matches([' ', ',', ';', '\n']).trim_start_matches(['.', ' ']).to_owned()
}

/// The terms as they were written, with a space wherever others stood between them.
pub(super) fn wording<'t>(terms: impl IntoIterator<Item = &'t Term<'t>>) -> String {
    let (mut words, mut end) = (String::new(), 0);
    for term in terms.into_iter().filter(|term| !term.written.is_empty()) {
        words += if term.source.start == end { "" } else { " " };
        words += term.written;
        end = term.source.end;
    }
    words.trim().to_owned()
}
