//! Cuts Markdown and plain text at its headings, into pieces that can be read and cited alone.

use std::sync::LazyLock;

use regex_lite::Regex;

/// In bytes. A small embedding model reads little more than this.
const LONGEST_PASSAGE: usize = 1200;
const LONGEST_HEADING: usize = 200;
/// Of a heading that only its look marks as one.
const LONGEST_PLAIN_HEADING: usize = 80;
const LOWEST_LEVEL: usize = 7;

struct Patterns {
    hidden: Regex,
    link: Regex,
    markup: Regex,
    emphasis: Regex,
    number: Regex,
    item: Regex,
}

#[allow(clippy::expect_used, reason = "the patterns are constants, which the tests compile")]
static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let regex = |pattern: &str| Regex::new(pattern).expect("a valid pattern");
    Patterns {
        hidden: regex(r"(?s)<!--.*?(?:-->|$)"),
        link: regex(r"!?\[([^\[\]]*)\]\([^()]*\)"),
        markup: regex(r"\*\*|__|`|</?(?:br|p|b|i|u|em|strong|div|span|sup|sub)(?: [^<>]*)?/?>"),
        emphasis: regex(r"(^|[ (])[*_]([^ *_][^*_]*)[*_]"),
        number: regex(r"^(?i:(?:article|section|chapter|part|§) ?)?(\d{1,3}(?:\.\d{1,3})*)[.):]? +\S"),
        item: regex(r"^(?:[-*+•] |\d{1,3}[.)] |\(\w{1,3}\) |\|)"),
    }
});

/// Without Markdown's marks, on one line.
fn plain(line: &str) -> String {
    let mut line = line.to_owned();
    if line.contains(['[', '*', '_', '`', '<']) {
        line = PATTERNS.link.replace_all(&line, "$1").replace("<br", " <br");
        line = PATTERNS.emphasis.replace_all(&PATTERNS.markup.replace_all(&line, ""), "$1$2").into_owned();
    }
    let words = line.split(|it: char| it.is_whitespace() || it.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// A rule, an underline, or the line under a table's header.
fn is_rule(line: &str) -> bool {
    line.len() >= 3 && line.chars().all(|letter| "-=_*|: ".contains(letter))
}

/// Its level and its words. `next` is the first line after it that is not blank, and `gap` says that one was.
fn heading(line: &str, after_blank: bool, (next, gap): (&str, bool)) -> Option<(usize, String)> {
    let marks = line.len() - line.trim_start_matches('#').len();
    let words = &line[marks..];
    if (1..=6).contains(&marks) && (words.starts_with([' ', '\t']) || words.starts_with(char::is_uppercase)) {
        return Some((marks, plain(words.trim_end_matches('#'))));
    }
    if !after_blank || line.len() > LONGEST_PLAIN_HEADING || line.starts_with(['|', '-', '>']) || next.is_empty() {
        return None;
    }
    let underline = |mark: char| !gap && next.len() >= 3 && next.chars().all(|letter| letter == mark);
    let number = |line: &str| PATTERNS.number.captures(line).map(|found| found[1].split('.').count());
    let (words, runs_on) = (plain(line), !gap && next.starts_with(char::is_lowercase));
    let level = match number(&words) {
        _ if underline('=') => 1,
        _ if underline('-') => 2,
        _ if runs_on || words.ends_with(['.', ',', ';']) || !words.contains(char::is_alphabetic) => return None,
        // The first item of a list is followed by the second.
        Some(depth) if number(next) == Some(depth) => return None,
        Some(depth) if words.contains(char::is_uppercase) && (gap || words.len() <= 50) => {
            (depth + 2).min(LOWEST_LEVEL)
        }
        _ if line.starts_with("**") && line.ends_with("**") && line.matches("**").count() == 2 => LOWEST_LEVEL,
        _ if !words.contains(char::is_lowercase) && words.len() > 3 && (gap || next.contains(char::is_lowercase)) => {
            LOWEST_LEVEL
        }
        _ => return None,
    };
    Some((level, words.trim_end_matches(':').to_owned()))
}

/// The paragraphs under each heading, with the headings above them. List items and table rows are paragraphs.
fn outline(text: &str) -> Vec<(Vec<String>, Vec<String>)> {
    let text = if text.contains("<!--") { PATTERNS.hidden.replace_all(text, "") } else { text.into() };
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let (mut outline, mut path) = (vec![(Vec::new(), Vec::<String>::new())], Vec::<(usize, String)>::new());
    let (mut in_code, mut after_blank) = (false, true);
    for (at, line) in lines.iter().enumerate() {
        let is_fence = line.starts_with("```") || line.starts_with("~~~");
        if is_fence || line.is_empty() || is_rule(line) {
            (in_code, after_blank) = (in_code != is_fence, true);
            continue;
        }
        let next = lines[at + 1..].iter().position(|line| !line.is_empty());
        let next = next.map_or(("", true), |skipped| (lines[at + 1 + skipped], skipped > 0));
        if let Some((level, words)) = heading(line, after_blank, next).filter(|_| !in_code) {
            path.retain(|(above, _)| *above < level);
            path.push((level, words.chars().take(LONGEST_HEADING).collect()));
            outline.push((path.iter().map(|(_, words)| words.clone()).collect(), Vec::new()));
            after_blank = true;
        } else if let Some((_, paragraphs)) = outline.last_mut() {
            let words = plain(line.trim_start_matches(['>', ' ']).trim_matches('|'));
            match paragraphs.last_mut().filter(|_| !after_blank && !in_code && !PATTERNS.item.is_match(line)) {
                Some(paragraph) => paragraph.extend([" ", &words]),
                None if words.is_empty() => {}
                None => paragraphs.push(words),
            }
            after_blank = false;
        }
    }
    outline
}

/// The heading that a text opens with, if it does.
pub fn first_heading(text: &str) -> Option<String> {
    let mut outline = outline(text).into_iter();
    outline.next().filter(|(_, before)| before.is_empty())?;
    outline.next()?.0.pop()
}

/// Each passage's headings, outermost first, and its text.
pub fn sections(text: &str, title: &str) -> Vec<(Vec<String>, String)> {
    let mut sections = Vec::new();
    for (mut headings, paragraphs) in outline(text) {
        headings.retain(|heading| !heading.is_empty() && !heading.eq_ignore_ascii_case(title));
        let mut pieces: Vec<String> = Vec::new();
        for (place, part) in paragraphs.iter().flat_map(|paragraph| parts(paragraph).into_iter().enumerate()) {
            match pieces.last_mut().filter(|piece| piece.len() + part.len() < LONGEST_PASSAGE) {
                Some(piece) => piece.extend([if place == 0 { "\n" } else { " " }, part]),
                None => pieces.push(part.to_owned()),
            }
        }
        sections.extend(pieces.into_iter().map(|piece| (headings.clone(), piece)));
    }
    sections
}

/// The whole paragraph if it fits in a passage, or else its sentences, cut where even they are too long.
fn parts(paragraph: &str) -> Vec<&str> {
    if paragraph.len() <= LONGEST_PASSAGE {
        return vec![paragraph];
    }
    let mut parts = Vec::new();
    for mut rest in sentences(paragraph) {
        while rest.len() > LONGEST_PASSAGE {
            let end = rest.floor_char_boundary(LONGEST_PASSAGE);
            let (part, after) = rest.split_at(rest[..end].rfind(' ').unwrap_or(end));
            parts.push(part);
            rest = after.trim_start();
        }
        parts.push(rest);
    }
    parts
}

/// A sentence ends with its line, or at a stop before a capital. So `Art. 7` stays whole.
pub fn sentences(text: &str) -> Vec<&str> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (at, mark) in text.match_indices([' ', '\n']) {
        if mark == "\n" || (text[..at].ends_with(['.', '?', '!']) && text[at + 1..].starts_with(char::is_uppercase)) {
            sentences.push(text[start..at].trim());
            start = at + 1;
        }
    }
    sentences.push(text[start..].trim());
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}
