//! Numbers as people write them: with a decimal point or comma, and perhaps with their thousands marked.

use model::money::Money;
use model::time::Clock;
use text::problem::quoted;

/// Numbers are held in millionths.
const ONE: i64 = 1_000_000;
const GROUP_MARKS: [char; 7] = [',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}'];

/// The number that `text` is if `point` is its decimal mark.
fn reading(text: &str, point: char) -> Option<i64> {
    let (units, fraction) = text.split_once(point).unwrap_or((text, ""));
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = units.split(GROUP_MARKS);
    let first = groups.next().filter(|first| digits(first) && first.len() + fraction.len() > 0)?;
    let may_group = (1..=3).contains(&first.len()) && !first.starts_with('0');
    if !digits(fraction) || !groups.all(|group| may_group && group.len() == 3 && digits(group)) {
        return None;
    }
    let mut places = units.bytes().filter(u8::is_ascii_digit).chain(fraction.bytes().chain([b'0'; 6]).take(6));
    places.try_fold(0_i64, |number, digit| number.checked_mul(10)?.checked_add((digit - b'0').into()))
}

/// The one reading of `text` that `fits`, or else `unfit`. `1,250` has two.
fn number(text: &str, fits: impl Fn(&i64) -> bool, unfit: impl Fn() -> String) -> Result<i64, String> {
    match (reading(text, '.').filter(&fits), reading(text, ',').filter(&fits)) {
        (Some(one), Some(other)) if one != other => Err(format!(
            "{} is ambiguous: its mark could be a decimal or a thousands separator; write {} or {}",
            quoted(text),
            one.max(other) / ONE,
            Money((one.min(other) + 5000) / 10_000)
        )),
        (one, other) => one.or(other).ok_or_else(unfit),
    }
}

/// A whole number from 0 to `most`. Spreadsheets may add `.0` or `,00`.
pub(crate) fn whole(most: i32) -> impl Fn(&str) -> Result<i32, String> + Copy {
    move |text| {
        if let Some(plain) = text.parse().ok().filter(|number| (0..=most).contains(number)) {
            return Ok(plain);
        }
        let unfit = || format!("{} is not a whole number from 0 to {most}; write digits only", quoted(text));
        number(text, |number| number % ONE == 0 && number / ONE <= most.into(), unfit)
            .map(|number| (number / ONE) as i32)
    }
}

/// Minutes up to `most`, as `35` or `00:35`.
pub(crate) fn minutes(most: i32) -> impl Fn(&str) -> Result<i32, String> + Copy {
    move |text| {
        let clock = Some(text).filter(|text| text.contains(':')).and_then(|text| text.parse::<Clock>().ok());
        clock.map(|clock| clock.0).filter(|minutes| *minutes <= most).map_or_else(|| whole(most)(text), Ok)
    }
}

fn decimal(text: &str, most: i64) -> Result<i64, String> {
    let unfit = || format!("{} is not a number from 0 to {most}; write it like 1234.5, with no unit", quoted(text));
    // Both readings count even where one is too large, as that one may be the one that was meant.
    number(text, |_| true, unfit)
        .and_then(|number| Some(number).filter(|number| *number <= most * ONE).ok_or_else(unfit))
}

/// An amount of `currency`, which may carry its code or its sign.
pub(crate) fn amount(text: &str, currency: &str) -> Result<Money, String> {
    let sign = match currency {
        "EUR" => "€",
        "GBP" => "£",
        "USD" | "CAD" => "$",
        _ => currency,
    };
    let bare = [currency, sign].iter().find_map(|mark| text.strip_prefix(mark).or(text.strip_suffix(mark)));
    let bare = bare.unwrap_or(text).trim();
    if bare.contains(['€', '£', '$']) || bare.chars().filter(char::is_ascii_uppercase).count() == 3 {
        return Err(format!("{} is not in the airline's currency; write it in {currency}, like 1234.50", quoted(text)));
    }
    decimal(bare, 1_000_000_000).map(|number| Money((number + 5000) / 10_000))
}

/// Rounded up, so that a hold is never taken to be lighter than it is.
pub(crate) fn kilograms(text: &str) -> Result<i32, String> {
    decimal(text.trim_end_matches("kg").trim_end(), 500_000).map(|number| ((number + ONE - 1) / ONE) as i32)
}

/// Hours, as `12.5` or `12:30`, in minutes.
pub(crate) fn hours(text: &str) -> Result<i32, String> {
    text.parse::<Clock>()
        .map(|clock| clock.0)
        .or_else(|_| decimal(text, 100_000).map(|number| (number * 60 / ONE) as i32))
}
