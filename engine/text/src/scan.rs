//! Cuts text into words. What holds a word together is for each reader to say.

/// All of a text, in runs with their places. A run goes on while `joins` says so of it and the letter that follows,
/// which is given with the text after that.
pub fn scan(text: &str, joins: impl Fn(&str, char, &str) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let (at, rest) = (start, &text[start..]);
        let goes_on = |&(end, letter): &(usize, char)| joins(&rest[..end], letter, &rest[end + letter.len_utf8()..]);
        let length = rest.char_indices().skip(1).find(|next| !goes_on(next)).map_or(rest.len(), |(end, _)| end);
        start += length;
        (length > 0).then(|| (at, &rest[..length]))
    })
}

/// The runs of such letters, without what lies between them.
pub fn runs_of(text: &str, is_part: fn(char) -> bool) -> impl Iterator<Item = &str> {
    let runs = scan(text, move |run, letter, _| is_part(letter) && run.starts_with(is_part));
    runs.map(|(_, run)| run).filter(move |run| run.starts_with(is_part))
}

pub fn bare_words(text: &str) -> impl Iterator<Item = &str> {
    runs_of(text, char::is_alphanumeric)
}

/// For a letter in lower case.
pub fn unaccented(letter: char) -> char {
    match letter {
        'à'..='å' => 'a',
        'ç' => 'c',
        'è'..='ë' => 'e',
        'ì'..='ï' => 'i',
        'ñ' => 'n',
        'ò'..='ö' | 'ø' => 'o',
        'ù'..='ü' => 'u',
        other => other,
    }
}

/// Whether `word` is in a list separated by spaces.
pub fn among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}
