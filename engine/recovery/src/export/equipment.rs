//! An aircraft as the equipment line of an ASM gives it.

use formats::messages::registration;

use crate::arbitration::Timetable;

/// Makers' and ICAO's names whose IATA code does not follow from their digits. The first that starts the name is taken.
#[rustfmt::skip]
const NAMES: [(&str, &str); 52] = [
    ("A19N", "31N"), ("A319NEO", "31N"), ("A20N", "32N"), ("A320NEO", "32N"), ("A21N", "32Q"), ("A321NEO", "32Q"),
    ("A35K", "351"), ("A306", "AB6"), ("BCS1", "221"), ("BCS3", "223"), ("B37M", "7M7"), ("B38M", "7M8"), ("B39M", "7M9"),
    ("B737MAX7", "7M7"), ("B737MAX8", "7M8"), ("B737MAX9", "7M9"), ("B737700", "73G"), ("B777300ER", "77W"),
    ("B777200LR", "77L"), ("B78X", "781"), ("B748", "74H"), ("B7478", "74H"), ("B712", "717"), ("B717", "717"),
    ("E135", "ER3"), ("E145", "ER4"), ("E170", "E70"), ("E175", "E75"), ("E75", "E75"), ("E190E2", "290"), ("E290", "290"),
    ("E195E2", "295"), ("E295", "295"), ("E190", "E90"), ("E195", "E95"), ("CRJ2", "CR2"), ("CRJ7", "CR7"), ("CRJ9", "CR9"),
    ("CRJX", "CRK"), ("CRJ1000", "CRK"), ("AT4", "AT4"), ("ATR42", "AT4"), ("AT7", "AT7"), ("ATR72", "AT7"), ("DH8D", "DH4"),
    ("Q400", "DH4"), ("DH8C", "DH3"), ("SF34", "SF3"), ("F100", "100"), ("MD82", "M82"), ("MD83", "M83"), ("MD88", "M88"),
];

/// `J 320 C12Y168 DAZZA`. `None` if the type has no code that can be told from its name.
pub(super) fn line(service: char, tail: &str, was: &Timetable) -> Option<String> {
    let cabins = match (was.seats, was.premium_seats.unwrap_or(0)) {
        // A configuration may name its class alone.
        (None, _) => "Y".to_owned(),
        (Some(seats), 0) => format!("Y{seats}"),
        (Some(seats), premium) if premium >= seats => format!("C{seats}"),
        (Some(seats), premium) => format!("C{premium}Y{}", seats - premium),
    };
    Some(format!("{service} {} {cabins} {}", type_code(&was.aircraft_type)?, registration(tail)))
}

/// IATA's three characters: `A320` is `320`, and `Boeing 737-800` is `738`.
fn type_code(model: &str) -> Option<String> {
    let model = registration(model);
    if model.len() == 3
        && (model.contains(|letter: char| letter.is_ascii_digit()) || ["CRJ", "CRK", "ATR"].contains(&&*model))
    {
        return Some(model);
    }
    let model =
        ["AIRBUS", "BOEING", "EMBRAER"].iter().fold(model.as_str(), |name, maker| name.trim_start_matches(maker));
    let model = if model.starts_with('7') { format!("B{model}") } else { model.to_owned() };
    if let Some((_, code)) = NAMES.iter().find(|(name, _)| model.starts_with(name)) {
        return Some((*code).to_owned());
    }
    let digits = model.strip_prefix('A').filter(|rest| rest.starts_with(['2', '3']));
    let (family, series) =
        digits.or(model.strip_prefix('B').filter(|rest| rest.starts_with('7')))?.split_at_checked(3)?;
    let has_series = ["220", "330", "340", "350", "380", "737", "747", "757", "767", "777", "787"].contains(&family);
    Some(match series.chars().next().filter(|series| has_series && series.is_ascii_digit()) {
        Some(series) => format!("{}{series}", &family[..2]),
        None => family.to_owned(),
    })
}
