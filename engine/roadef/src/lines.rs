//! The benchmark's text format: fields apart by spaces, up to a line that starts with `#`.

use std::str::FromStr;

use formats::folder::Files;
use formats::folder::limits::Lines;
use jiff::civil::Date;
use model::time::{Clock, DAY, Minutes, Time, Zone};
use rustc_hash::FxHashMap;
use text::problem::{Problems, quoted};

/// The fields of one line that are still to be read. A fault is the words for it.
pub(crate) struct Fields<'a>(pub std::iter::Peekable<std::vec::IntoIter<&'a str>>);

pub(crate) type Read<T> = Result<T, String>;

/// Reads each line of a file with `read`.
pub(crate) fn lines<T>(
    files: &Files,
    name: &str,
    mut read: impl FnMut(&mut Fields) -> Read<T>,
) -> Result<Vec<T>, Problems> {
    let bytes =
        files.get(name).ok_or_else(|| Problems::one(name, "is missing; give the folder of one whole instance"))?;
    Lines::default().pass(bytes).map_err(|what| Problems::one(name, what))?;
    let (text, mut problems, mut records) = (text::parsing::decode(bytes), Problems::default(), Vec::new());
    for (number, line) in (1..)
        .zip(formats::folder::table::lines(&text))
        .take_while(|(_, line)| !line.starts_with('#'))
        .filter(|(_, line)| !line.trim().is_empty())
    {
        let mut fields = Fields::of(line.split_whitespace().filter(|field| *field != "#"));
        match read(&mut fields).and_then(|record| fields.end().map(|()| record)) {
            Ok(record) => records.push(record),
            Err(what) => problems.add(format_args!("{name}, line {number}"), what),
        }
    }
    problems.or(records)
}

impl<'a> Fields<'a> {
    pub fn of(fields: impl Iterator<Item = &'a str>) -> Self {
        Self(fields.collect::<Vec<_>>().into_iter().peekable())
    }

    pub fn has_more(&mut self) -> bool {
        self.0.peek().is_some()
    }

    fn end(&mut self) -> Read<()> {
        self.0.next().map_or(Ok(()), |field| Err(format!("has {} after its last field; remove it", quoted(field))))
    }

    pub fn text(&mut self, what: &str) -> Read<&'a str> {
        self.0.next().ok_or_else(|| format!("ends before its {what}; add it"))
    }

    /// Within a million either way, so that no sum overflows.
    pub fn number<N: FromStr + Copy + Into<f64>>(&mut self, what: &str) -> Read<N> {
        let text = self.text(what)?;
        let number = text.parse::<N>().ok().filter(|number| (*number).into().abs() <= 1e6);
        number.ok_or_else(|| format!("{} is not a {what}; write a plain number up to a million", quoted(text)))
    }

    pub fn count(&mut self, what: &str) -> Read<i32> {
        self.number::<u32>(what).map(u32::cast_signed)
    }

    /// The position of the field among `words`.
    pub fn one_of(&mut self, what: &str, words: &[&str]) -> Read<usize> {
        let text = self.text(what)?;
        words
            .iter()
            .position(|word| *word == text)
            .ok_or_else(|| format!("{} is not a {what}; use one of {}", quoted(text), words.join(", ")))
    }

    pub fn known<I: Copy>(&mut self, what: &str, names: &FxHashMap<String, I>, file: &str) -> Read<I> {
        let text = self.text(what)?;
        names
            .get(text)
            .copied()
            .ok_or_else(|| format!("the {what} {} is not in {file}; correct it or add it there", quoted(text)))
    }

    /// Midnight at the start of a `dd/mm/yy` date.
    pub fn day(&mut self) -> Read<Time> {
        let text = self.text("date")?;
        let parts: Option<Vec<i8>> =
            text.split('/').map(|part| part.parse().ok().filter(|number| (0..100).contains(number))).collect();
        let date = match parts.as_deref() {
            Some(&[day, month, year]) => Date::new(2000 + i16::from(year), month, day).ok(),
            _ => None,
        };
        date.map(|date| Zone::UTC.at(date, Clock(0)))
            .ok_or_else(|| format!("{} is not a date; write it like 07/01/06", quoted(text)))
    }

    /// `hh:mm`, with `+1` for the next day.
    pub fn clock(&mut self) -> Read<Minutes> {
        let text = self.text("time")?;
        let (clock, days) = text.split_once('+').unwrap_or((text, "0"));
        let parts = clock
            .parse::<Clock>()
            .ok()
            .filter(|clock| clock.0 < DAY)
            .zip(days.parse::<u8>().ok().filter(|days| *days < 10));
        parts
            .map(|(clock, days)| clock.0 + Minutes::from(days) * DAY)
            .ok_or_else(|| format!("{} is not a time; write it like 23:10 or 00:20+1", quoted(text)))
    }

    pub fn time(&mut self) -> Read<Time> {
        Ok(self.day()? + self.clock()?)
    }
}
