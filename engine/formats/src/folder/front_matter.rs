//! The lines at the top of a document that say what it is: between `---` or `+++`, or bare and ended by a blank line.

use jiff::civil::Date;
use model::network::document::{Audience, Kind};
use text::problem::{quoted, suggestion};
use text::words::slug;

use super::moments::{DateOrder, Day, Written, unreadable};
use super::style::Style;
use super::table::Log;

const LONGEST_VALUE: usize = 120;
/// Each key, then the other names that it goes by.
const KEYS: [&[&str]; 6] = [
    &["title"],
    &["version", "revision", "rev", "edition"],
    &["effective", "effective-from", "effective-date", "valid-from"],
    &["until", "effective-until", "valid-until", "valid-to", "expires", "expiry"],
    &["kind"],
    &["audience"],
];

#[derive(Default)]
pub(super) struct FrontMatter {
    pub title: Option<String>,
    pub version: Option<String>,
    pub effective: Option<Date>,
    pub until: Option<Date>,
    pub kind: Option<Kind>,
    pub audience: Option<Audience>,
}

/// A line's key as it is spelt, and its value without quotes or a comment.
fn pair(line: &str) -> Option<(String, &str)> {
    let (key, value) = line.split_once([':', '=']).filter(|(key, _)| key.len() <= 40)?;
    let (value, quotes) = (value.trim().trim_start_matches("** ").trim_start(), ['"', '\'', '“', '”']);
    let value = match value.strip_prefix(quotes).and_then(|inner| inner.rsplit_once(quotes)) {
        Some((inner, after)) if after.trim().is_empty() || after.trim().starts_with('#') => inner,
        _ if value.starts_with("# ") => "",
        _ => value.split(" # ").next().unwrap_or_default(),
    };
    Some((slug(key), value.trim()))
}

fn standard(key: &str) -> Option<&'static str> {
    KEYS.iter().find(|names| names.contains(&key)).map(|names| names[0])
}

fn date(text: &str, style: &Style) -> Result<Date, String> {
    match (Written::parse(text).and_then(|written| written.day), style.dates) {
        (Some(Day::Plain(date) | Day::Showing(_, date)), _) => Ok(date),
        (Some(Day::Either { month_first, .. }), Some(DateOrder::MonthFirst)) => Ok(month_first),
        (Some(Day::Either { day_first, dotted, .. }), order) if dotted || order.is_some() => Ok(day_first),
        (Some(Day::Either { .. }), _) => {
            Err(format!("{} may have its day or its month first; write it like 2026-12-14", quoted(text)))
        }
        (None, _) => Err(unreadable(text, "date", "2026-12-14")),
    }
}

impl FrontMatter {
    fn set(&mut self, key: &str, value: &str, style: &Style) -> Result<(), String> {
        if value.chars().count() > LONGEST_VALUE {
            return Err(format!("is longer than {LONGEST_VALUE} characters; shorten it"));
        } else if !value.contains(char::is_alphanumeric) {
            return Err("has no letters or digits; write its value on the same line".to_owned());
        }
        let text = || value.replace(char::is_control, " ");
        let kinds = "use one of conditions, policy, manual, notice, guide";
        let is_repeat = match key {
            "title" => self.title.replace(text()).is_some(),
            "version" => self.version.replace(text()).is_some(),
            "effective" => self.effective.replace(date(value, style)?).is_some(),
            "until" => self.until.replace(date(value, style)?).is_some(),
            "audience" => self.audience.replace(value.parse()?).is_some(),
            // The law and the cases are ours to state.
            _ => match value.parse() {
                Ok(Kind::Law | Kind::Case) | Err(_) => {
                    return Err(format!("{} is not a kind of document; {kinds}", quoted(value)));
                }
                Ok(kind) => self.kind.replace(kind).is_some(),
            },
        };
        match self.effective.zip(self.until) {
            _ if is_repeat => Err("is given twice; keep one".to_owned()),
            Some((effective, until)) if until < effective && ["effective", "until"].contains(&key) => {
                Err("ends the document before it takes effect; correct effective or until".to_owned())
            }
            _ => Ok(()),
        }
    }
}

/// With the text that follows it. Faults go to the log.
pub(super) fn read<'a>(file: &str, text: &'a str, style: &Style, log: &Log) -> Option<(FrontMatter, &'a str)> {
    let mut lines = (1..).zip(text.split_inclusive('\n')).skip_while(|(_, line)| line.trim().is_empty()).peekable();
    let is_known = |line: &str| pair(line).is_some_and(|(key, _)| standard(&key).is_some());
    let is_fence =
        |line: &str| ["---", "+++", "..."].iter().any(|fence| line.starts_with(fence)) && slug(line).is_empty();
    let fence = lines.next_if(|(_, line)| is_fence(line.trim()));
    let ends = |line: &str| {
        if fence.is_some() { is_fence(line.trim()) } else { line.trim().is_empty() || pair(line).is_none() }
    };
    let block: Vec<(u64, &str)> = std::iter::from_fn(|| lines.next_if(|(_, line)| !ends(line))).collect();
    if !block.iter().any(|(_, line)| is_known(line)) {
        return Some((FrontMatter::default(), text));
    } else if let Some((line, fence)) = fence
        && lines.next().is_none()
    {
        log.row_problem(
            file,
            line,
            "",
            format_args!("opens front matter that never ends; add {} after its last line", quoted(fence.trim())),
        );
        return None;
    }
    let (mut matter, mut is_sound) = (FrontMatter::default(), true);
    let indent = |line: &str| line.len() - line.trim_start().len();
    let outermost = block.iter().filter(|(_, line)| !line.trim().is_empty()).map(|(_, line)| indent(line)).min();
    for (number, line) in
        block.into_iter().filter(|(_, line)| Some(indent(line)) == outermost && !line.starts_with('#'))
    {
        let outcome = match pair(line).map(|(key, value)| (standard(&key), key, value)) {
            Some((Some(_), _, "" | "null" | "~")) => Ok(()),
            Some((Some(standard), _, value)) => matter.set(standard, value, style).map_err(|what| (standard, what)),
            // Other tools' keys are welcome, but a slip in one of ours would go unnoticed.
            Some((None, key, _)) => match suggestion(&key, KEYS.map(|names| names[0])) {
                hint if hint.is_empty() => Ok(()),
                hint => Err(("", format!("has the unknown key {}{hint}; correct it", quoted(&key)))),
            },
            None if line.trim().is_empty() || line.trim_start().starts_with(['-', '[']) => Ok(()),
            None => Err(("", "is not front matter; write it like version: 3".to_owned())),
        };
        if let Err((key, what)) = outcome {
            log.row_problem(file, number, key, what);
            is_sound = false;
        }
    }
    let rest: usize = lines.map(|(_, line)| line.len()).sum();
    is_sound.then_some((matter, &text[text.len() - rest..]))
}
