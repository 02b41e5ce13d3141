//! The periods of a TAF, and what in each could stop a landing.

use super::envelope::Line;
use super::fields::{Stamp, number};
use super::metar::{Metar, metric, statute};

const LOWEST_CEILING_FEET: i32 = 200;
const STRONG_GUST_KNOTS: i32 = 45;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Forecast {
    pub station: String,
    pub issued: Stamp,
    pub until: Stamp,
    pub periods: Vec<Period>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Period {
    pub change: Change,
    pub from: Stamp,
    pub until: Stamp,
    pub chance: Option<i32>,
    pub weather: Weather,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Change {
    From,
    Becoming,
    AtTimes,
}

/// `None` for what a period leaves as it was.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Weather {
    metres: Option<i32>,
    ceiling_feet: Option<i32>,
    gust_knots: Option<i32>,
    codes: Option<Vec<String>>,
}

/// `1406/1512`.
fn validity(word: &str) -> Option<(Stamp, Stamp)> {
    let (from, until) = word.split_once('/').filter(|(from, until)| from.len() == 4 && until.len() == 4)?;
    Stamp::parse(&format!("{from}00")).ok().zip(Stamp::parse(&format!("{until}00")).ok())
}

impl Forecast {
    /// Whether the words start like `LPPT 140500Z 1406/1512`.
    pub fn starts(words: &[String]) -> bool {
        Metar::starts(words) && words.get(2).is_some_and(|word| validity(word).is_some())
    }

    pub fn parse(lines: &[Line]) -> Option<Self> {
        let words = lines.iter().flat_map(|(_, words)| words).map(String::as_str);
        let mut words =
            words.filter(|word| !matches!(*word, "AMD" | "COR")).take_while(|word| *word != "RMK").peekable();
        let station = words.next()?.to_owned();
        let issued =
            words.next_if(|word| word.ends_with('Z')).and_then(|word| Stamp::parse(word.trim_end_matches('Z')).ok());
        let (from, until) = validity(words.next()?)?;
        let period =
            |change, (from, until), chance| Period { change, from, until, chance, weather: Weather::default() };
        let (mut periods, mut whole_miles) = (vec![period(Change::From, (from, until), None)], None);
        while let Some(word) = words.next() {
            if let Some(time) = word.strip_prefix("FM") {
                periods.push(period(Change::From, (Stamp::parse(time).ok()?, until), None));
            } else if let Some(chance) = word.strip_prefix("PROB") {
                words.next_if(|word| matches!(*word, "TEMPO" | "INTER"));
                periods.push(period(Change::AtTimes, validity(words.next()?)?, Some(number(chance)?)));
            } else if matches!(word, "BECMG" | "TEMPO" | "INTER") {
                let change = if word == "BECMG" { Change::Becoming } else { Change::AtTimes };
                periods.push(period(change, validity(words.next()?)?, None));
            } else {
                periods.last_mut()?.weather.read(word, whole_miles)?;
            }
            whole_miles = number(word).filter(|_| word.len() == 1);
        }
        Some(Self { station, issued: issued.unwrap_or(from), until, periods })
    }
}

impl Weather {
    fn read(&mut self, word: &str, whole_miles: Option<i32>) -> Option<()> {
        let height = |kinds: &[&str]| kinds.iter().find_map(|kind| word.strip_prefix(kind));
        let wind =
            [("KT", 1.0), ("MPS", 1.944)].into_iter().find_map(|(unit, knots)| Some((word.strip_suffix(unit)?, knots)));
        if let Some((wind, knots)) = wind {
            let speed = wind.split_once('G').map_or(wind.get(3..)?, |(_, gust)| gust).trim_start_matches('P');
            // Wind shear is written like a wind.
            self.gust_knots = number(speed).map(|speed| (f64::from(speed) * knots) as i32).or(self.gust_knots);
        } else if let Some(miles) = word.strip_suffix("SM") {
            self.metres = Some(statute(whole_miles, miles)?);
        } else if word == "CAVOK" {
            (self.metres, self.ceiling_feet, self.codes) = (metric(word), Some(i32::MAX), Some(Vec::new()));
        } else if let Some(metres) = metric(word) {
            self.metres = self.metres.or(Some(metres));
        } else if let Some(base) = height(&["BKN", "OVC", "VV"]) {
            // A sky that is hidden to an unknown height is taken to be at the ground.
            let feet =
                base.get(..3).and_then(number).map_or(if word.starts_with("VV") { 0 } else { i32::MAX }, |it| it * 100);
            self.ceiling_feet = Some(self.ceiling_feet.map_or(feet, |lower| lower.min(feet)));
        } else if height(&["FEW", "SCT", "NSC", "SKC"]).is_some() {
            self.ceiling_feet.get_or_insert(i32::MAX);
        } else if word.trim_start_matches(['+', '-']).bytes().all(|byte| byte.is_ascii_uppercase()) {
            self.codes.get_or_insert_default().push(word.to_owned());
        }
        Some(())
    }

    pub fn over(&self, earlier: &Self) -> Self {
        Self {
            metres: self.metres.or(earlier.metres),
            ceiling_feet: self.ceiling_feet.or(earlier.ceiling_feet),
            gust_knots: self.gust_knots.or(earlier.gust_knots),
            codes: self.codes.clone().or_else(|| earlier.codes.clone()),
        }
    }

    /// In words.
    pub fn hazards(&self, least_metres: i32) -> Vec<String> {
        let has = |fits: fn(&str) -> bool| self.codes.iter().flatten().any(|code| fits(code));
        let fog = if has(|code| code.ends_with("FG")) { "in fog" } else { "of visibility" };
        let found = [
            self.metres.filter(|metres| *metres < least_metres).map(|metres| format!("{metres} m {fog}")),
            self.ceiling_feet.filter(|feet| *feet < LOWEST_CEILING_FEET).map(|feet| format!("a ceiling of {feet} ft")),
            has(|code| code.trim_start_matches(['+', '-']).trim_start_matches("VC").starts_with("TS"))
                .then(|| "thunderstorms".into()),
            has(|code| code.contains("FZRA") || code.contains("FZDZ")).then(|| "freezing rain".into()),
            has(|code| code.starts_with('+') && code.contains("SN")).then(|| "heavy snow".into()),
            self.gust_knots.filter(|knots| *knots >= STRONG_GUST_KNOTS).map(|knots| format!("gusts of {knots} kt")),
        ];
        found.into_iter().flatten().collect()
    }
}
