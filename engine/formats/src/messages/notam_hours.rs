//! Item D of a NOTAM: the days and hours on which it holds.

use jiff::civil::Date;
use model::time::{Clock, DAY, Minutes, Span, Zone, add_days};
use text::calendar::{month_named, weekday_named};

use super::fields::{Stamp, number};

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Month(i8),
    Day(i8),
    Weekday(i8),
    Clock(Minutes),
    To,
    Except,
}

#[derive(Clone, Default)]
struct Days {
    dates: Vec<(Date, Date)>,
    weekdays: Vec<(i8, i8)>,
}

impl Days {
    fn has_date(&self, date: Date) -> bool {
        self.dates.iter().any(|(first, last)| (*first..=*last).contains(&date))
    }

    fn has_weekday(&self, date: Date) -> bool {
        let day = date.weekday().to_monday_one_offset();
        self.weekdays.iter().any(|(first, last)| (day - first).rem_euclid(7) <= (last - first).rem_euclid(7))
    }

    fn includes(&self, date: Date) -> bool {
        (self.dates.is_empty() || self.has_date(date)) && (self.weekdays.is_empty() || self.has_weekday(date))
    }

    fn is_empty(&self) -> bool {
        self.dates.is_empty() && self.weekdays.is_empty()
    }
}

/// Days, and the hours that start on each.
type Group = (Days, Vec<(Minutes, Minutes)>);

fn tokens(text: &str) -> Option<Vec<Token>> {
    let text = text.replace("H24", " 0000-2400 ").replace('-', " - ");
    let words = text.split([' ', ',', '.', ';']);
    let words = words.filter(|word| !matches!(*word, "" | "AND" | "DAILY" | "DLY" | "EVERY" | "UTC" | "BTN" | "FM"));
    let token = |word: &str| match (word, number(word)) {
        ("-" | "TO" | "TIL", _) => Some(Token::To),
        ("EXC" | "EXCEPT", _) => Some(Token::Except),
        (_, Some(day @ 1..=31)) if word.len() <= 2 => Some(Token::Day(day as i8)),
        (_, Some(_)) if word.len() == 4 => Stamp::parse(word).ok().map(|stamp| Token::Clock(stamp.clock)),
        _ => month_named(word).map(Token::Month).or(weekday_named(word).map(Token::Weekday)),
    };
    words.map(token).collect()
}

/// The groups, and the days that are left out of them.
fn groups(mut rest: &[Token], start: Date) -> Option<(Vec<Group>, Days)> {
    use Token::{Clock, Day, Except, Month, To, Weekday};
    // A month holds until the next is named. With none, days count on from the NOTAM's start.
    let date = |month: Option<i8>, day: i8| {
        let fits = |date: &Date| date.day() == day && month.is_none_or(|month| month == date.month());
        (if month.is_some() { -31 } else { -1 }..366).map(|days| add_days(start, days)).find(fits)
    };
    let (mut groups, mut left_out) = (Vec::<Group>::new(), Days::default());
    let (mut days, mut month, mut excepting) = (Days::default(), None, false);
    while !rest.is_empty() {
        let named = if excepting { &mut left_out } else { &mut days };
        let taken = match *rest {
            [Except, ..] => {
                excepting = true;
                1
            }
            [Month(given), Day(_), ..] => {
                month = Some(given);
                1
            }
            // `14-16 DEC`
            [Month(given), ..] if named.dates.last().is_some_and(|(_, last)| last.month() == given) => 1,
            // One unbroken period, as in `14 2200-16 0500`.
            [Day(first), Clock(from), To, Day(last), Clock(until), ..] if !excepting => {
                let (first, last) = (date(month, first)?, date(month, last)?);
                let whole_days = (0..366).find(|days| add_days(first, *days) == last)?;
                groups.push((
                    Days { dates: vec![(first, first)], ..Days::default() },
                    vec![(from, until + whole_days * DAY)],
                ));
                5
            }
            [Day(first), To, Month(next), Day(last), ..] => {
                named.dates.push((date(month, first)?, date(Some(next), last)?));
                month = Some(next);
                4
            }
            [Day(first), To, Day(last), ..] => {
                named.dates.push(date(month, first).zip(date(month, last)).filter(|(first, last)| first <= last)?);
                3
            }
            [Day(day), ..] => {
                named.dates.push(date(month, day).map(|date| (date, date))?);
                1
            }
            [Weekday(first), To, Weekday(last), ..] => {
                named.weekdays.push((first, last));
                3
            }
            [Weekday(day), ..] => {
                named.weekdays.push((day, day));
                1
            }
            [Clock(from), To, Clock(until), ..] if !excepting || !days.is_empty() || groups.is_empty() => {
                if !days.is_empty() || groups.is_empty() {
                    groups.push((std::mem::take(&mut days), Vec::new()));
                }
                groups.last_mut()?.1.push((from, if until <= from { until + DAY } else { until }));
                excepting = false;
                3
            }
            _ => return None,
        };
        rest = &rest[taken..];
    }
    match &mut groups[..] {
        // `0800-1200 MON-FRI`
        [(own, _)] if own.is_empty() => *own = days,
        [(own, _), ..] if own.is_empty() && !days.is_empty() => return None,
        [_, ..] if days.is_empty() => {}
        _ => groups.push((days, vec![(0, DAY)])),
    }
    Some((groups, left_out))
}

/// The periods within `valid` that start on the days of `wanted`, in order. `None` if the text cannot be read, as when
/// it goes by the sun or by holidays.
pub(super) fn periods(text: &str, valid: Span, wanted: Span) -> Option<Vec<Span>> {
    let (groups, left_out) = groups(&tokens(text)?, valid.from.utc_date())?;
    let first = add_days(valid.from.max(wanted.from).utc_date(), -31);
    let last = valid.until.min(wanted.until).utc_date();
    let dates = (0..800).map(|days| add_days(first, days)).take_while(|date| *date <= last);
    let mut spans = Vec::new();
    for date in dates.filter(|date| !left_out.has_date(*date) && !left_out.has_weekday(*date)) {
        let midnight = Zone::UTC.at(date, Clock(0));
        let hours = groups.iter().filter(|(days, _)| days.includes(date)).flat_map(|(_, hours)| hours);
        let each =
            hours.map(|(from, until)| Span::new(valid.from.max(midnight + *from), valid.until.min(midnight + *until)));
        spans.extend(each.filter(|span| span.overlap(wanted) > 0));
    }
    spans.sort();
    // 2359 is how a NOTAM writes the end of a day.
    spans.dedup_by(|next, run| {
        let joins = next.from <= run.until + 1;
        run.until = if joins { run.until.max(next.until) } else { run.until };
        joins
    });
    Some(spans)
}
