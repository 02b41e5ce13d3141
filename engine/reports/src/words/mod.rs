//! The words, figures and dates that a report may hold, whatever the airline.

pub(crate) mod calendar;
pub(crate) mod days;
pub(crate) mod lengths;
pub(crate) mod lexicon;
pub(crate) mod meaning;
pub(crate) mod pieces;
pub(crate) mod signs;
pub(crate) mod slips;
pub(crate) mod slot_words;
pub(crate) mod term;
pub(crate) mod vocabulary;
