//! What systems and people put around a message: SITATEX's sections, AFTN's heading, and a line about the clock.

use super::envelope::{Fault, Line, starts_message};
use super::fields::Stamp;

const SECTIONS: [&str; 12] = [
    "=HEADER",
    "=PRIORITY",
    "=DESTINATION",
    "=ORIGIN",
    "=DBLSIG",
    "=MSGID",
    "=SMI",
    "=SUBJECT",
    "=TEXT",
    "=ATTACHMENT",
    "=ATTACHMENTS",
    "=FAX",
];

fn signature(line: usize, time: Option<&String>) -> Line {
    (line, [".UNKNOWN".to_owned()].into_iter().chain(time.cloned()).collect())
}

/// Rewrites SITATEX and AFTN headings as the Type B signature that says as much.
pub(super) fn as_type_b(lines: Vec<Line>) -> Vec<Line> {
    let (mut plain, mut section, mut sent, mut kind) = (Vec::new(), None, None, None::<Line>);
    for (line, mut words) in lines {
        if let Some(name) = SECTIONS.into_iter().find(|name| words.first().is_some_and(|word| word == name)) {
            words.remove(0);
            section = Some(name).filter(|name| *name != "=TEXT");
            match name {
                "=HEADER" => (sent, kind) = (None, None),
                "=TEXT" => plain.push(signature(line, sent.take().as_ref())),
                _ => {}
            }
        }
        let is_aftn = |word: &String| word.len() == 8 && word.bytes().all(|byte| byte.is_ascii_uppercase());
        match (section, &words[..]) {
            (_, []) => {}
            (Some("=MSGID"), _) => {
                sent = words
                    .into_iter()
                    .find(|word| word.split('/').any(|part| part.len() == 6 && Stamp::parse(part).is_ok()))
            }
            (Some("=SMI"), _) => kind = Some((line, words)),
            (Some(_), _) => {}
            (None, [priority, to @ ..])
                if ["DD", "FF", "GG", "KK", "SS"].contains(&priority.as_str())
                    && !to.is_empty()
                    && to.iter().all(is_aftn) =>
            {
                plain.push(signature(line, None));
            }
            (None, [time, from]) if time.len() == 6 && Stamp::parse(time).is_ok() && is_aftn(from) => {
                plain.push(signature(line, Some(time)))
            }
            (None, [flag]) if kind.is_some() && ["COR", "REV", "PDM"].contains(&flag.as_str()) => {
                plain.push((line, words))
            }
            (None, _) => {
                // The text may name its kind again.
                plain.extend(kind.take().filter(|_| !starts_message(&words)));
                plain.push((line, words));
            }
        }
    }
    plain
}

/// Takes out `ALL TIMES UTC` and its like. Any other clock would make every time wrong, and is a fault.
pub(super) fn take_clock_notes(lines: &mut [Line]) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (line, words) in lines {
        let bare = Vec::from_iter(words.iter().map(|word| word.trim_matches(|it: char| !it.is_alphanumeric())));
        let Some(times) = bare.iter().position(|word| matches!(*word, "TIMES" | "TIME" | "TIMINGS")) else { continue };
        let from = times - usize::from(times > 0 && bare[times - 1] == "ALL");
        let fillers =
            bare[times + 1..].iter().take_while(|word| matches!(**word, "ARE" | "IN" | "IS" | "GIVEN" | "SHOWN" | ""));
        let zone = times + 1 + fillers.count();
        match bare.get(zone).copied() {
            Some("UTC" | "GMT" | "Z" | "ZULU") => drop(words.drain(from..=zone)),
            Some("LOCAL" | "LT") if from == 0 && zone + 1 == bare.len() => {
                faults.push((*line, "says that times are local; send them in UTC, or put LT under ASM or SSM".into()));
                words.clear();
            }
            _ => continue,
        }
        if words
            .iter()
            .all(|word| matches!(word.trim_end_matches(':'), "NOTE" | "NB") || !word.contains(char::is_alphanumeric))
        {
            words.clear();
        }
    }
    faults
}
