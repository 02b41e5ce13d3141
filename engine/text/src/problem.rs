//! Faults in input: where each is, and how to mend it.

use std::fmt;

/// Any more are only counted.
const MOST_SHOWN: usize = 200;

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Problems {
    shown: Vec<String>,
    count: usize,
}

impl Problems {
    pub fn one(place: impl fmt::Display, what: impl fmt::Display) -> Self {
        let mut problems = Self::default();
        problems.add(place, what);
        problems
    }

    pub fn add(&mut self, place: impl fmt::Display, what: impl fmt::Display) {
        self.count += 1;
        if self.shown.len() < MOST_SHOWN {
            self.shown.push(format!("{place}: {what}"));
        }
    }

    /// Counts one that is like many that are shown.
    pub fn add_unshown(&mut self) {
        self.count += 1;
    }

    pub fn extend(&mut self, others: Self) {
        self.count += others.count;
        self.shown.extend(others.shown);
        self.shown.truncate(MOST_SHOWN);
    }

    pub fn and(mut self, others: Self) -> Self {
        self.extend(others);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn or<T>(self, value: T) -> Result<T, Self> {
        if self.is_empty() { Ok(value) } else { Err(self) }
    }

    /// For places that start with `old`, where the user wrote them under another name.
    pub fn renamed(mut self, old: &str, new: &str) -> Self {
        for problem in self.shown.iter_mut().filter(|problem| problem.starts_with(old)) {
            problem.replace_range(..old.len(), new);
        }
        self
    }

    /// For faults whose places would mean nothing to the user.
    pub fn renamed_places(mut self, new: &str) -> Self {
        for problem in &mut self.shown {
            let field = problem.split_once("].").map_or(problem.as_str(), |(_, field)| field);
            *problem = format!("{new}, {field}");
        }
        self
    }

    /// Names the file or folder that the problems were found in.
    pub fn within(mut self, prefix: &str) -> Self {
        self.shown.iter_mut().for_each(|problem| problem.insert_str(0, prefix));
        self
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown.join("\n"))?;
        if self.count > self.shown.len() {
            write!(f, "\nand {} more", self.count - self.shown.len())?;
        }
        Ok(())
    }
}

impl std::error::Error for Problems {}

/// A user's text, cut short and with control characters escaped, so that it stays text in a terminal or log.
pub fn quoted(text: &str) -> String {
    let head: String = text.chars().take(60).collect();
    let cut = if head.len() < text.len() { "..." } else { "" };
    format!("{head:?}{cut}")
}

/// ` (did you mean X?)` when one of `known` is close to `given`.
pub fn suggestion<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let given = given.to_lowercase();
    if given.len() > 60 {
        return String::new();
    }
    known
        .into_iter()
        .map(|name| (strsim::damerau_levenshtein(&given, &name.to_lowercase()), name))
        .min()
        .filter(|(distance, _)| *distance <= 1 + given.len() / 5)
        .map_or_else(String::new, |(_, name)| format!(" (did you mean {name}?)"))
}

/// The file or column among `known` that `given` is most like: misspelt, cut short or added to.
pub fn nearest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let letters = |name: &str| name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    let given = Some(letters(given)).filter(|given| (1..=60).contains(&given.len()))?;
    let likeness = |name: &'a str| {
        let plain = letters(name);
        let distance = strsim::damerau_levenshtein(&given, &plain);
        let is_part = given.len().min(plain.len()) >= 4 && (given.contains(&plain) || plain.contains(&given));
        let is_alike = distance <= 1 + given.len() / 5 || is_part || strsim::jaro_winkler(&given, &plain) >= 0.88;
        is_alike.then_some((distance, name))
    };
    known.into_iter().filter_map(likeness).min().map(|(_, name)| name)
}
