//! Names that were surely meant as ours. Passing over one would switch a check off, so it is refused.

/// In lower case and without punctuation: as it stands, and in the singular.
fn forms(name: &str) -> [String; 2] {
    let letters = name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    let singular = match letters.strip_suffix("ies") {
        Some(start) => format!("{start}y"),
        None => letters.strip_suffix('s').unwrap_or(&letters).to_owned(),
    };
    [letters, singular]
}

/// The closest of `known` that `given` misspells, shortens or adds to. It is stricter than a hint: `notes` is not
/// `notices`, nor `routes` `rules`.
pub(super) fn meant<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let given = Some(forms(given)).filter(|[letters, _]| (3..=100).contains(&letters.len()))?;
    let closest = |name: &'a str| {
        let distance = given.iter().zip(forms(name)).filter_map(|(given, ours)| slip(given, &ours)).min()?;
        Some((distance, name))
    };
    known.into_iter().filter_map(closest).min().map(|(_, name)| name)
}

/// How many letters apart the two are, if the one is a slip for the other.
fn slip(given: &str, ours: &str) -> Option<usize> {
    let (distance, shorter) = (strsim::damerau_levenshtein(given, ours), given.len().min(ours.len()));
    let is_misspelt = distance <= 1 + shorter / 6 && (ours.len() > 3 || given.get(..1) == ours.get(..1));
    let is_part = shorter >= 4 && (given.contains(ours) || ours.starts_with(given));
    let is_abridged = shorter >= 8 && strsim::jaro_winkler(given, ours) >= 0.93;
    (is_misspelt || is_part || is_abridged).then_some(distance)
}
