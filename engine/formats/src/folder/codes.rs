//! The codes of airlines' systems: the usual ones, and those that `[codes]` in `airline.toml` explains.

use std::collections::BTreeMap;
use std::str::FromStr;

use model::cause::Cause;
use model::network::{Cabin, DutyKind, Role};
use rustc_hash::FxHashMap;
use text::keywords;
use text::problem::{quoted, suggestion};

use super::table::{Log, identifier};

keywords!(
    /// What a row of a roster is.
    pub(super) Activity {
        Flight = "flight", AirportStandby = "airport_standby", HomeStandby = "home_standby", Ground = "ground",
        Positioning = "positioning", Off = "off",
    }
);

impl Activity {
    pub(super) fn kind(self) -> Option<DutyKind> {
        match self {
            Self::Flight => Some(DutyKind::Flight),
            Self::AirportStandby => Some(DutyKind::AirportStandby),
            Self::HomeStandby => Some(DutyKind::HomeStandby),
            Self::Ground | Self::Positioning => Some(DutyKind::Ground),
            Self::Off => None,
        }
    }
}

/// `CA` and `CP` are left out: they mean a captain at some airlines, and cabin crew at others.
const ROLES: [(Role, &str); 4] = [
    (Role::Captain, "CPT CAPT CAP CPTN CMD CMDR CDR PIC COMMANDER"),
    (Role::FirstOfficer, "FO SFO JFO SIC COP COPILOT SENIORFIRSTOFFICER"),
    (Role::Purser, "SCCM SCC SCM PUR PU PSR CSM CSD ISM SFA LFA SENIORCABINCREW CABINMANAGER"),
    (Role::Cabin, "CC CCM FA JCC STW CABINCREW FLIGHTATTENDANT CABINATTENDANT"),
];
const ACTIVITIES: [(Activity, &str); 6] = [
    (Activity::Flight, "FLT FLY FDP FLYING"),
    (Activity::AirportStandby, "ASBY ASB ASTBY APSBY APTSBY SBYA"),
    (Activity::HomeStandby, "SBY STBY STANDBY HSBY HSB HSTBY SBYH"),
    (Activity::Ground, "GND GRD SIM SIMULATOR TRG TRN TNG TRNG TRAINING CRM SEP OFC OFFICE ADM ADMIN MTG MEETING"),
    (Activity::Positioning, "POS POSN DH DHD DEADHEAD"),
    (Activity::Off, "DO DAYOFF RDO GDO REST RST LVE LV LEAVE AL ANNUALLEAVE VAC VACATION HOL HOLIDAY SICK SCK SIK"),
];
/// `P` and `R` are left out: airlines sell them in any cabin.
const CABINS: [(Cabin, &str); 4] = [
    (Cabin::Economy, "Y M K L Q B H N S T V X G U O E ECO ECON COACH"),
    (Cabin::PremiumEconomy, "W PREMIUM"),
    (Cabin::Business, "C J D I Z BUS BIZ"),
    (Cabin::First, "F A"),
];
const CAUSES: [(Cause, &str); 2] = [(Cause::Technical, "TECH AOG"), (Cause::Weather, "WX")];
/// IATA's special service requests for a passenger who needs help.
const ASSISTANCE: [&str; 15] = [
    "WCHR", "WCHS", "WCHC", "WCBD", "WCBW", "WCLB", "WCMP", "WCOB", "BLND", "DEAF", "DPNA", "MAAS", "MEDA", "STCR",
    "UMNR",
];
const SECTIONS: [&str; 6] = ["role", "kind", "cabin", "cause", "type", "types"];

/// In upper case, and without spaces or punctuation unless it is nothing else.
pub(super) fn plain(code: &str) -> String {
    let letters: String = code.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_uppercase).collect();
    if letters.is_empty() { code.to_owned() } else { letters }
}

pub(super) struct Meanings<T> {
    section: &'static str,
    own: FxHashMap<String, T>,
    usual: FxHashMap<&'static str, T>,
}

impl<T: Copy + FromStr<Err = String>> Meanings<T> {
    fn new(section: &'static str, usual: &[(T, &'static str)]) -> Self {
        let usual = usual.iter().flat_map(|(meaning, codes)| codes.split(' ').map(|code| (code, *meaning))).collect();
        Self { section, own: FxHashMap::default(), usual }
    }

    fn learn(&mut self, code: &str, meaning: &str) -> Result<(), String> {
        keep(&mut self.own, code, meaning.parse()?)
    }

    pub fn read(&self, text: &str) -> Result<T, String> {
        let own = if self.own.is_empty() { None } else { self.own.get(&plain(text)) };
        if let Some(meaning) = own.or_else(|| self.usual.get(text)) {
            return Ok(*meaning);
        }
        text.parse().or_else(|unknown| {
            let meaning = self.usual.get(plain(text).as_str()).copied();
            meaning.ok_or_else(|| format!("{unknown}, or {}", self.remedy(text)))
        })
    }

    pub fn remedy(&self, code: &str) -> String {
        let is_bare = code.len() <= 60 && code.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let key = if is_bare { code.to_owned() } else { quoted(code) };
        format!("say which it is under [codes.{}] in airline.toml: {key} = \"...\"", self.section)
    }
}

fn keep<T>(own: &mut FxHashMap<String, T>, code: &str, meaning: T) -> Result<(), String> {
    own.insert(plain(code), meaning).map_or(Ok(()), |_| Err("is given twice, in different spellings; keep one".into()))
}

pub(super) struct Codes {
    pub role: Meanings<Role>,
    pub kind: Meanings<Activity>,
    pub cabin: Meanings<Cabin>,
    pub cause: Meanings<Cause>,
    /// No type or rating is built in: which variants a crew may fly is the operator's to say.
    models: FxHashMap<String, String>,
    ratings: FxHashMap<String, Vec<String>>,
}

impl Default for Codes {
    fn default() -> Self {
        Self {
            role: Meanings::new("role", &ROLES),
            kind: Meanings::new("kind", &ACTIVITIES),
            cabin: Meanings::new("cabin", &CABINS),
            cause: Meanings::new("cause", &CAUSES),
            models: FxHashMap::default(),
            ratings: FxHashMap::default(),
        }
    }
}

impl Codes {
    pub fn new(given: BTreeMap<String, BTreeMap<String, String>>, log: &Log) -> Self {
        let mut codes = Self::default();
        for (section, meanings) in given {
            let name = section.to_lowercase();
            if !SECTIONS.contains(&name.as_str()) {
                let (hint, known) = (suggestion(&name, SECTIONS), SECTIONS.join(", "));
                let what = format!("{} has no codes{hint}; use one of {known}", quoted(&section));
                log.problem("airline.toml, codes", what);
                continue;
            }
            for (code, meaning) in meanings {
                if let Err(what) = codes.learn(&name, &code, &meaning) {
                    log.problem(format_args!("airline.toml, codes.{name}, {}", quoted(&code)), what);
                }
            }
        }
        codes
    }

    fn learn(&mut self, section: &str, code: &str, meaning: &str) -> Result<(), String> {
        let types = || meaning.split([' ', ',', ';']).filter(|name| !name.is_empty()).map(str::to_uppercase);
        match section {
            "role" => self.role.learn(code, meaning),
            "kind" => self.kind.learn(code, meaning),
            "cabin" => self.cabin.learn(code, meaning),
            "cause" => self.cause.learn(code, meaning),
            "type" if types().count() == 1 => keep(&mut self.models, code, identifier(&types().collect::<String>())?),
            "type" => Err("must be one aircraft type; put the types that crew may work under [codes.types]".to_owned()),
            _ if types().next().is_none() => Err("is blank; list the types, like \"A319 A320\"".to_owned()),
            _ => keep(&mut self.ratings, code, types().collect()),
        }
    }

    pub fn model(&self, text: &str) -> String {
        self.models.get(&plain(text)).cloned().unwrap_or_else(|| text.to_uppercase().replace(' ', ""))
    }

    /// The types that a `cell` allows, as a whole or else by its `items`.
    pub fn types<'a>(&self, cell: &str, items: impl Iterator<Item = &'a str>) -> Vec<String> {
        let rating = |code: &str| if self.ratings.is_empty() { None } else { self.ratings.get(&plain(code)).cloned() };
        rating(cell)
            .unwrap_or_else(|| items.flat_map(|item| rating(item).unwrap_or_else(|| vec![self.model(item)])).collect())
    }
}

/// The requests for assistance among the special service requests in `text`.
pub(super) fn assistance_codes(text: &str) -> impl Iterator<Item = &'static str> {
    let words = text.split(|letter: char| !letter.is_alphabetic()).filter(|word| word.len() == 4);
    words.filter_map(|word| ASSISTANCE.into_iter().find(|code| code.eq_ignore_ascii_case(word)))
}

/// All the seats of a configuration such as `C12Y150` or `12C/150Y`, and those in business or first.
pub(super) fn configuration(text: &str) -> Option<(i32, i32)> {
    let marks = text.bytes().filter(|byte| !b" /+-,".contains(byte));
    let marks: Vec<u8> = marks.map(|byte| byte.to_ascii_uppercase()).collect();
    let runs: Vec<&[u8]> = marks.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect();
    let cabin = |pair: &[&[u8]]| {
        let (&[&[letter], digits] | &[digits, &[letter]]) = pair else { return None };
        // A cabin of under ten seats has two runs of one mark.
        let (letter, digits) = if letter.is_ascii_digit() { (digits, &[letter][..]) } else { (&[letter][..], digits) };
        let seats = i32::from(str::from_utf8(digits).ok()?.parse::<u16>().ok()?);
        match letter {
            b"F" | b"J" | b"C" => Some((seats, seats)),
            b"W" | b"Y" | b"M" => Some((seats, 0)),
            _ => None,
        }
    };
    let sum = |(all, premium): (i32, i32), pair| cabin(pair).map(|cabin| (all + cabin.0, premium + cabin.1));
    runs.chunks(2).try_fold((0, 0), sum).filter(|(all, _)| !runs.is_empty() && *all <= 1000)
}
