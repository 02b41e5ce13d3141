//! Every word that the reader knows, so that it can tell shorthand, slips and strange words from English.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use text::calendar::{month_named, weekday_named};
use text::numbers::number_named;

use super::{signs, vocabulary};

/// The lines of a data file, less its comments.
pub(crate) fn lines(file: &'static str) -> impl Iterator<Item = &'static str> {
    file.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn words(file: &'static str) -> FxHashSet<&'static str> {
    lines(file).flat_map(str::split_whitespace).collect()
}

static HARMLESS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| words(include_str!("../../data/harmless_words.txt")));
static OPENERS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| words(include_str!("../../data/openers.txt")));
static LINKS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| words(include_str!("../../data/links.txt")));
static LOOKALIKES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| words(include_str!("../../data/lookalikes.txt")));
/// The words of every phrase, and the stems of those that take any ending.
static MEANINGFUL: LazyLock<(FxHashSet<&str>, Vec<&str>)> = LazyLock::new(|| {
    let all = vocabulary::wordings().chain(signs::wordings()).flat_map(|phrases| phrases.split([',', ' ']));
    let (stems, whole): (Vec<&str>, Vec<&str>) = all.partition(|word| word.ends_with('*'));
    let stems = stems.into_iter().map(|stem| stem.trim_end_matches('*'));
    (whole.into_iter().collect(), stems.filter(|stem| stem.len() >= 3).collect())
});

/// The short forms that start with this word, each with its plain words.
pub(crate) fn abbreviations(word: &str) -> &'static [(&'static str, &'static str)] {
    static ALL: LazyLock<FxHashMap<&str, Vec<(&str, &str)>>> = LazyLock::new(|| {
        let mut all: FxHashMap<&str, Vec<(&str, &str)>> = FxHashMap::default();
        for (plain, forms) in lines(include_str!("../../data/abbreviations.txt")).filter_map(|it| it.split_once(" = "))
        {
            for short in forms.split(", ") {
                all.entry(short.split(' ').next().unwrap_or(short)).or_default().push((short, plain));
            }
        }
        all
    });
    ALL.get(word).map_or(&[], Vec::as_slice)
}

pub(crate) fn is_abbreviation(word: &str) -> bool {
    abbreviations(word).iter().any(|(short, _)| *short == word)
}

pub(crate) fn is_harmless(word: &str) -> bool {
    HARMLESS.contains(word) || is_opener(word) || is_link(word)
}

pub(crate) fn is_opener(word: &str) -> bool {
    OPENERS.contains(word)
}

pub(crate) fn is_link(word: &str) -> bool {
    LINKS.contains(word)
}

pub(crate) fn is_known(word: &str) -> bool {
    let (whole, stems) = &*MEANINGFUL;
    is_harmless(word)
        || whole.contains(word)
        || LOOKALIKES.contains(word)
        || stems.iter().any(|stem| word.starts_with(stem))
        || number_named(word).is_some()
        || month_named(word).is_some()
        || weekday_named(word).is_some()
}
