//! Advisories of the FAA's command centre.

use text::problem::quoted;

use super::envelope::Line;
use super::fields::{Stamp, iata_code, number};

/// Each ends the list of facilities before it.
const LABELS: [&str; 12] = [
    "PREVIOUS",
    "CURRENT",
    "NEW",
    "PROBABILITY",
    "IMPACTING",
    "COMMENTS",
    "FLT",
    "CUMULATIVE",
    "EFFECTIVE",
    "REASON",
    "REMARKS",
    "EXEMPT",
];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Advisory {
    /// What follows the date in its heading.
    pub title: String,
    pub airport: Option<String>,
    pub order: Order,
    /// Centres and airports. Empty if it names none.
    pub facilities: Vec<String>,
    pub sent: Option<Stamp>,
    pub serial: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Order {
    Stop(Stamp, Stamp),
    Release(Option<(Stamp, Stamp)>),
    /// A proposal, a plan or the end of another programme.
    Nothing,
    Unread,
}

pub(super) fn starts(words: &[String]) -> bool {
    matches!(words, [centre, kind, serial, ..] if centre == "ATCSCC" && kind == "ADVZY" && number(serial).is_some())
}

/// `14/1800Z` or `141800`.
fn stamp(word: &str) -> Option<Stamp> {
    Stamp::parse(&word.trim_end_matches('Z').replace('/', "")).ok()
}

impl Advisory {
    pub fn parse(lines: &[Line]) -> Result<Self, String> {
        let text = lines.iter().map(|(_, words)| words.join(" ")).collect::<Vec<_>>().join(" ");
        let after = |label: &str| Some(text.split_once(label)?.1.trim_start_matches([' ', ':']));
        let head = lines.first().map_or(&[][..], |(_, words)| words);
        let dated = head.iter().position(|word| word.matches('/').count() == 2).unwrap_or(3);
        let title = head.iter().skip(dated + 1).take_while(|word| *word != "CTL" && !word.ends_with(':'));
        let title = title.cloned().collect::<Vec<_>>().join(" ");
        let has = |words: &[&str]| title.split([' ', '_']).any(|word| words.contains(&word));
        let period = |label: &str| {
            let mut times = after(label)?.split([' ', '-', '–']).filter(|word| !matches!(*word, "" | "TO"));
            stamp(times.next()?).zip(stamp(times.next()?))
        };
        let is_stop = title.contains("GROUND STOP") || has(&["GS"]);
        let is_over = has(&["CNX", "CANCELLATION", "CANCELLED", "CANCELED", "CANCEL"]);
        let order = match () {
            () if has(&["PROPOSED"]) => Order::Nothing,
            () if is_stop && is_over => Order::Release(period("CNX PERIOD")),
            () if is_stop => {
                let (from, until) = (period("GROUND STOP PERIOD").or_else(|| period("GS PERIOD")))
                    .or_else(|| period("EVENT TIME"))
                    .ok_or("gives no period; add a line like GROUND STOP PERIOD: 14/1800Z - 14/1930Z")?;
                Order::Stop(from, until)
            }
            () if is_over || has(&["FYI", "PLAN", "HOTLINE"]) => Order::Nothing,
            () => Order::Unread,
        };
        let element = after("CTL ELEMENT").and_then(|rest| rest.split(' ').next());
        let element = element.or(head.get(3).and_then(|word| word.split('/').next()));
        let airport = element.filter(|code| *code != "DCC").map(|code| iata_code(code).to_owned());
        if is_stop && airport.is_none() && order != Order::Nothing {
            return Err(format!("{} names no airport; add a line like CTL ELEMENT: EWR", quoted(&title)));
        }
        let lists = text.split("FACILITIES INCLUDED").skip(1).chain(text.split("AIRPORTS INCLUDED").skip(1));
        let facilities = lists.flat_map(|list| {
            let words = list.split([' ', ':', ',', '/', '+']).filter(|word| !word.is_empty());
            let listed =
                words.take_while(|word| !LABELS.contains(word) && !word.starts_with(|it: char| it.is_ascii_digit()));
            listed
                .map(|word| word.trim_matches(['(', ')']))
                .filter(|word| matches!(word.len(), 3 | 4))
                .map(str::to_owned)
        });
        Ok(Self {
            facilities: facilities.collect(),
            sent: signed(&text),
            serial: head.get(2).and_then(|it| number(it)).unwrap_or(0),
            title,
            airport,
            order,
        })
    }
}

/// The last line, `26/12/14 17:58`.
fn signed(text: &str) -> Option<Stamp> {
    let words = Vec::from_iter(text.split(' '));
    words.windows(2).rev().find_map(|pair| {
        let [_, _, day] = pair[0].split('/').collect::<Vec<_>>()[..] else { return None };
        let (hours, minutes) = pair[1].split_once(':')?;
        Stamp::parse(&format!("{day}{hours}{minutes}")).ok().filter(|stamp| stamp.day.is_some())
    })
}
