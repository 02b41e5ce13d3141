//! The sums, times, flights and other figures in any text, whoever wrote it and in whatever language.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use model::money::Money;
use regex_lite::Regex;

const NUMBER: &str = r"\d{1,3}(?:[ \u{a0}\u{202f}]\d{3})+\b|\d+(?:[.,]\d+)*";
const CURRENCY: &str = r"[€£$¥]|\b(?i:euros?|pounds?|dollars?|eur|gbp|usd|cad|chf)\b";

#[allow(clippy::expect_used, reason = "the patterns are constants, which the tests compile")]
static PATTERNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        format!(r"({CURRENCY}|\b[A-Z]{{3}} ) ?({NUMBER})|({NUMBER}) ?({CURRENCY})"),
        r"\b(\d{1,2}):(\d\d)\b".to_owned(),
        r"\b(?:[A-Z]+\d|\d[A-Z])[A-Z\d]*\b".to_owned(),
        NUMBER.to_owned(),
    ]
    .map(|pattern| Regex::new(&pattern).expect("a valid pattern"))
});

#[derive(Default, PartialEq)]
pub(crate) struct Figures {
    /// With the currency's code.
    pub sums: BTreeSet<(String, Money)>,
    pub times: BTreeSet<String>,
    /// Flights and references.
    pub codes: BTreeSet<String>,
    pub others: BTreeSet<String>,
}

/// Reads `1,200.50` and `1.200,50` alike.
pub(crate) fn amount(text: &str) -> Option<Money> {
    let (units, cents) = text.rsplit_once(['.', ',']).filter(|(_, cents)| cents.len() < 3).unwrap_or((text, ""));
    let units = units.replace(|mark: char| mark.is_whitespace() || ".,".contains(mark), "");
    // Far above any threshold, and small enough to multiply.
    let is_vast = units.len() > 9 && units.bytes().all(|byte| byte.is_ascii_digit());
    if is_vast { Some(Money::whole(1_000_000_000)) } else { format!("{units}.{cents}").parse().ok() }
}

fn code(currency: &str) -> String {
    let currency = currency.trim().to_uppercase();
    let named = [("EUR", ["€", "EURO"]), ("GBP", ["£", "POUND"]), ("USD", ["$", "DOLLAR"])];
    let named = named.iter().find(|(_, names)| names.iter().any(|name| currency.starts_with(name)));
    named.map_or(currency.clone(), |(code, _)| (*code).to_owned())
}

impl Figures {
    pub fn of(text: &str) -> Self {
        let ([sums, times, codes, numbers], mut figures) = (&*PATTERNS, Self::default());
        for found in times.captures_iter(text) {
            figures.times.insert(format!("{:0>2}:{}", &found[1], &found[2]));
        }
        let text = times.replace_all(text, "_");
        for found in sums.captures_iter(&text) {
            let part = |one, other| found.get(one).or(found.get(other)).map_or("", |it| it.as_str());
            figures.sums.extend(amount(part(2, 3)).map(|amount| (code(part(1, 4)), amount)));
        }
        let text = sums.replace_all(&text, "_");
        figures.codes.extend(codes.find_iter(&text).map(|found| found.as_str().to_owned()));
        let text = codes.replace_all(&text, "_");
        figures.others.extend(numbers.find_iter(&text).map(|found| found.as_str().to_owned()));
        figures
    }
}
