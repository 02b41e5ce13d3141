//! Spells out what a report says by radio, with slips or in other words. This is too loose to act on alone: it only
//! widens what a model's reading may rest on.

use model::network::Network;
use model::time::HOUR;
use text::spelling::slips;

use crate::names::Names;
use crate::words::lengths::{number, unit};
use crate::words::pieces::Text;

const ALPHABET: &str = "alpha/alfa bravo charlie delta echo foxtrot golf hotel india juliet/juliett kilo lima mike \
    november oscar papa quebec romeo sierra tango uniform victor whiskey/whisky xray yankee zulu/zed/zee";
/// A word one slip away from one of these, with the same first letter, is taken for it.
const KEY_WORDS: &str = "delayed cancelled canceled diverted diverting grounded closed minutes hours tomorrow until";

/// Desk slang, then German, French, Spanish and Portuguese, without accents. Denials, hedges and bounds are here so
/// that they stop a reading, as they do in English.
const GLOSSARY: &[(&str, &str)] = &[
    ("held", "will not be going anywhere, will not go anywhere, will not going anywhere, not going anywhere"),
    ("delayed", "verspat*, verspaet*, retard*, retras*, atras*, demorad*"),
    ("cancelled", "binned, scrapped, annul*, gestrichen, fallt aus, fallt heute aus, supprime, anulad*"),
    ("diverted", "umgeleitet, deroute, desviad*"),
    ("closed", "gesperrt, geschlossen, ferme, cerrad*, fechad*"),
    ("sick", "krank, malade, enfermo, enferma, doente"),
    ("captain", "kapitan, kapitaen, commandant, comandante"),
    ("crew", "besatzung, equipage, tripulacion, tripulacao"),
    ("fault", "defekt, panne, averia, avaria"),
    ("hours", "stunde, stunden, heure, heures, hora, horas"),
    ("minutes", "minuten, minuto, minutos"),
    ("and a half", "et demie, y media, e meia"),
    ("1.5", "anderthalb, eineinhalb"),
    ("one", "eine, une, una, uma"),
    ("two", "zwei, deux, dos, dois, duas"),
    ("three", "drei, trois, tres"),
    ("four", "vier, quatre, cuatro, quatro"),
    ("five", "funf, cinq, cinco"),
    ("six", "sechs, seis"),
    ("until further notice", "bis auf weiteres, jusqu ' a nouvel ordre, hasta nuevo aviso, ate novo aviso"),
    ("until", "bis, jusqu, hasta"),
    ("today", "heute, aujourd ' hui, hoy, hoje"),
    ("tomorrow", "morgen, demain, manana, amanha"),
    ("not", "nicht, kein*, pas, nao"),
    ("maybe", "vielleicht, eventuell, wahrscheinlich, peut etre, quizas, tal vez, talvez"),
    ("at least", "mindestens, au moins, al menos, pelo menos"),
    ("up to", "bis zu"),
    ("another", "weitere, encore, otra, otras, otros"),
];

pub(crate) fn spell_out(report: &str, network: &Network) -> String {
    let (text, names) = (Text::new(report), Names::new(network));
    let (mut heard, mut copied, mut at) = (String::new(), 0, 0);
    while at < text.0.len() {
        let starts = !(text.glued(at) && text.is_alphanumeric(at.wrapping_sub(1)));
        let plainer = || spelt(&text, at, &names).or_else(|| misread(&text, at, &names)).or_else(|| word(&text, at));
        let Some((words, end)) = starts.then(plainer).flatten() else {
            at += 1;
            continue;
        };
        heard += report.get(copied..text.0[at].source.start).unwrap_or_default();
        heard += &words;
        (copied, at) = (text.0[end - 1].source.end, end);
    }
    heard + &report[copied..]
}

/// One letter or group of digits, as it is said.
fn symbol(text: &Text, at: usize, before: Option<&str>) -> Option<(String, usize)> {
    let word = text.word(at);
    if let Some(times) = ["double", "triple"].iter().position(|multiple| *multiple == word) {
        let (one, end) = symbol(text, at + 1, Some("")).filter(|_| !text.is(at + 1, "double triple"))?;
        return Some((one.repeat(times + 2), end));
    }
    if let Some((letter, _)) = ('A'..).zip(ALPHABET.split(' ')).find(|(_, said)| said.split('/').any(|it| it == word)) {
        return Some((letter.into(), at + 1));
    }
    let digits = match word {
        "oh" if before.is_some() => "0",
        "tree" if before.is_some() => "3",
        "fife" => "5",
        "niner" => "9",
        _ if text.digits(at).is_none() => return number(text, at).map(|(value, end)| (value.to_string(), end)),
        _ if text.glued(at + 1) && (text.is_alphanumeric(at + 1) || text.joins(at + 1, ": . , / -")) => return None,
        _ if word.len() == 1 || before.is_some_and(|before| before.ends_with(char::is_alphabetic)) => word,
        _ => return None,
    };
    Some((digits.to_owned(), at + 1))
}

/// `zulu zulu four one two`, or `one three four five zulu`.
fn spelt(text: &Text, at: usize, names: &Names) -> Option<(String, usize)> {
    const LONGEST: usize = 10;
    let mut runs: Vec<(String, usize)> = vec![symbol(text, at, None)?];
    while let Some((run, end)) = runs.last().filter(|_| runs.len() < LONGEST)
        && let Some((more, end)) = symbol(text, *end, Some(run))
    {
        runs.push((format!("{run}{more}"), end));
    }
    let is_name = |run: &str| {
        let introduced = run.starts_with(char::is_alphabetic) || text.follows(at, "flight flt");
        let code = text.word(at.wrapping_sub(1)).to_uppercase();
        (introduced && names.knows(run)) || (code.len() == 2 && names.knows(&format!("{code}{run}")))
    };
    let (whole, end) = runs.last()?;
    let letters = whole.bytes().filter(u8::is_ascii_alphabetic).count();
    // In "four one two three hours late" the name ends where the schedule says.
    if let Some(name) = runs.iter().rev().find(|(run, _)| is_name(run)).filter(|_| unit(text, *end).is_some()) {
        return Some(name.clone());
    }
    let is_time = letters == 1 && whole.len() == 5 && whole.ends_with('Z');
    // "Two three hours" is a range, and "hotel two nights" is no code.
    let is_plain = unit(text, *end) == Some(HOUR) || (letters == 1 && !is_time && !is_name(whole));
    (*end > at + 1 && !is_plain).then(|| (whole.clone(), *end))
}

/// `ZZ4l2` and `ZZ7OO`.
fn misread(text: &Text, at: usize, names: &Names) -> Option<(String, usize)> {
    let end = (at + 1..).find(|next| !(text.glued(*next) && text.is_alphanumeric(*next)))?;
    let written: String = (at..end).map(|piece| text.word(piece)).collect::<String>().to_uppercase();
    let (code, number) = written.split_at_checked(2).filter(|_| end > at + 2)?;
    let mended = format!("{code}{}", number.replace('O', "0").replace(['L', 'I'], "1"));
    (!names.knows(&written) && names.knows(&mended)).then_some((mended, end))
}

fn word(text: &Text, at: usize) -> Option<(String, usize)> {
    let word = text.word(at);
    // DOS, PAS and UNA are airports.
    let may_be_code = word.len() == 3 && text.capitals(at) && !text.capitals(at + 1);
    let listed = GLOSSARY.iter().filter_map(|(plain, others)| Some((*plain, text.after_any(at, others)?)));
    let may_be_slip = word.len() >= 5 && !text.is(at, "minute closer closet closes");
    let keys = KEY_WORDS.split(' ').filter(|key| may_be_slip && key.get(..1) == word.get(..1));
    let slip = || keys.clone().find(|key| slips(word, key, 1) == Some(1));
    let (plain, end) = listed.max_by_key(|(_, end)| *end).or_else(|| Some((slip()?, at + 1)))?;
    (!may_be_code).then(|| (plain.to_owned(), end))
}
