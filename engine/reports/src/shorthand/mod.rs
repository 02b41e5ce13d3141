//! Writes the trade's shorthand out in plain words, so that the rest of the reader needs to know only those.

pub(crate) mod hearing;
mod notation;
mod paraphrases;
mod turns_of_phrase;

use std::collections::BTreeSet;

use crate::names::{Names, stations};
use crate::words::pieces::{Plain, Text};
use crate::words::{lexicon, signs, slips};

fn abbreviation(text: &Text, at: usize) -> Plain {
    let fitting = lexicon::abbreviations(text.word(at))
        .iter()
        .filter_map(|(short, plain)| Some((*plain, text.after(at, short)?)));
    let (plain, end) = fitting.max_by_key(|(_, end)| *end)?;
    // In `CX412` and `5 CB` the letters are a code or a unit, but `45mnts` is a length.
    let is_code = text.word(at).len() <= 2 && (!text.starts_word(end) || text.continues_word(at));
    (!is_code).then(|| (plain.to_owned(), end))
}

fn word(text: &Text, at: usize) -> Plain {
    abbreviation(text, at).or_else(|| Some((slips::meant(text.word(at))?.to_owned(), at + 1)))
}

fn rewrite(text: &mut Text, plain: impl Fn(&Text, usize) -> Plain) {
    let mut at = 0;
    while at < text.0.len() {
        at = match plain(text, at) {
            Some((words, end)) => text.replace(at..end, &words),
            None => at + 1,
        };
    }
}

/// The aircraft equipment that a report names, in words of our own: `hyd leak` and `hydraulic leak` give the same.
pub fn equipment(report: &str) -> BTreeSet<String> {
    let mut text = Text::new(report);
    rewrite(&mut text, word);
    signs::equipment(&text)
}

pub(crate) fn read(report: &str, names: &Names) -> Text {
    let mut text = Text::new(report);
    text.unwrap_lines();
    notation::drop_numbering(&mut text);
    rewrite(&mut text, |text, at| match names.end_of_name(text, at) {
        // A name is never a slip, but "London Heathrow" says more than "London".
        Some(name) => abbreviation(text, at).filter(|(_, end)| *end > name).or_else(|| Some((String::new(), name))),
        None => stations::code(text, at, names.network).or_else(|| word(text, at)),
    });
    rewrite(&mut text, |text, at| notation::at(text, at, names));
    rewrite(&mut text, |text, at| turns_of_phrase::at(text, at, names));
    text
}
