//! Search over the law, the airline's own documents and its past cases.
//!
//! A [`Library`] holds the passages that one audience may see on one day. A [`Search`] ranks them for a [`Question`]:
//! by keyword, and by meaning too where it is given vectors. Nothing here calls a model.
//! It knows no plan or rule, only their texts.

mod conflicts;
mod exact;
mod found;
mod keywords;
mod law;
mod library;
mod meaning;
mod passage;
mod question;
mod ranking;
mod search;
mod subjects;
mod terms;
#[cfg(test)]
mod tests;
mod wording;

pub use self::exact::in_plain_words;
pub use self::found::{Finding, Found, Hit, Method};
pub use self::library::Library;
pub use self::meaning::{Meanings, Vector};
pub use self::passage::Passage;
pub use self::question::Question;
pub use self::search::{MOST_PASSAGES, Search};
pub use self::wording::Wording;
