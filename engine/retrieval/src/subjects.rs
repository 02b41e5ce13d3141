//! Subjects that a library may not cover at all, however well a question's other words fit.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::terms::{LONGEST_PHRASE, stems, words};

const SUBJECTS: &str = include_str!("../../data/knowledge/subjects.txt");

fn wordings() -> impl Iterator<Item = (usize, Vec<String>)> {
    let lines = SUBJECTS.lines().enumerate().filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    lines.flat_map(|(number, line)| line.split(',').map(move |wording| (number, words(wording))))
}

/// Each subject's line, by the stems of its wordings.
static LINES: LazyLock<FxHashMap<Vec<String>, usize>> =
    LazyLock::new(|| wordings().map(|(line, words)| (stems(&words), line)).collect());

/// So that none of them is taken for a slip.
pub(crate) static WORDS: LazyLock<FxHashSet<String>> = LazyLock::new(|| wordings().flat_map(|(_, it)| it).collect());

/// The subjects that a text names, from the stems of its words.
pub(crate) fn named(stems: &[String]) -> FxHashSet<usize> {
    let runs = (1..=LONGEST_PHRASE).flat_map(|length| stems.windows(length));
    runs.filter_map(|run| LINES.get(run).copied()).collect()
}
