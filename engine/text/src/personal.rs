//! Takes contact details out of free text before it reaches a model or another agent.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

/// A capitalised word of a name, with the particles that may come before it.
const NAME_WORD: &str = r"(?:(?:van|von|de|der|den|da|del|di|du|le|la|bin|al) )*[A-ZÀ-ÖØ-ÞĀ-ž][A-Za-zÀ-ÖØ-öø-ž'’-]*";
/// No rank or cue is followed by a name that is one of these. Telexes are all capitals, so case alone cannot tell.
const NOT_NAMES: &str = "a absent acars advised advises after an and arrived arrives asked asks at atc awaiting because \
    been before being but by cabin call called calls can cannot captain change changed check concerned confirmed \
    confirms control crew currently declared declares declined declines delayed did discretion dispatch does down due \
    duty engineering exhausted failed fatigue fatigued feeling feels fit flight for from got grounded had has have \
    hours i if ill illness in incapacitated incapacitation informed informs injured injury is late licence license \
    maintenance manager may mcc medical medically mentions missing must needs no not now occ of off offloaded on only \
    operations ops or out passport reported reporting reports requested requests required requires rest refused \
    refuses said says seat should sick sickness slept stood states station still stuck suspended swap taken that the \
    time timed tired to too unable unavailable under unfit until unwell visa wants was went were who will with without \
    alcohol brake collapsed crack cracked damage damaged deferred detected discovered disruptive dizzy door doors \
    drunk engine fainted finds fire found fuel fumes hydraulic impaired inspected inspection intoxicated leak leaking \
    noted notes observed oil oxygen rejected smoke suspected suspects unconscious unruly vomiting";

struct Patterns {
    email: Regex,
    number: Regex,
    after_rank: Regex,
    after_title: Regex,
    ticket_name: Regex,
    passport: Regex,
}

#[allow(clippy::expect_used, reason = "the patterns are constants, which the tests compile")]
static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let regex = |pattern: &str| Regex::new(pattern).expect("a valid pattern");
    let named =
        |cues: &str| regex(&format!(r"\b((?i:{cues})[.:]? +)((?:[A-Z]\. ?)*{NAME_WORD}(?: {NAME_WORD}){{0,2}})(\w?)"));
    Patterns {
        email: regex(r#"[^\s<>()\[\],;:"@]+@[^\s<>()\[\],;:"@]+\.[A-Za-z]{2,}"#),
        number: regex(
            r"(?i)(\b(?:tel|telephone|phone|ph|mobile|mob|cell|fax|call|whatsapp|ctc[mp]?)\b[a-z .:#]{0,12})?(\+?\(?\d(?:[ ./()-]{0,2}\d){5,})",
        ),
        after_rank: named(
            "captain|capt|cpt|commander|first officer|f/o|fo|purser|engineer|passenger|pax|contact|call|ask for",
        ),
        after_title: named("mr|mrs|ms|miss|mx|dr|prof|herr|frau|mme|name|named|signed"),
        ticket_name: regex(r"\b[A-Z]{2,}/[A-Z]{2,}(?: [A-Z]{2,})? ?(?:MRS|MR|MS|MISS|MSTR)\b"),
        passport: regex(r"(?i)\b(passport(?: no\.?| nr\.?| number)?[ :#]+)[a-z]{0,3}\d[a-z\d]{5,}"),
    }
});

/// Puts `[email]`, `[phone]`, `[number]` and `[name]` in their places. A name is told by the title or rank before it,
/// or by a ticket's `SURNAME/GIVEN MR`; a bare one stays. Flights, ids, dates and times stay too.
pub fn mask(text: &str) -> String {
    let (patterns, text) = (&*PATTERNS, mask_contacts(text));
    let text = patterns.ticket_name.replace_all(&text, "[name]");
    let text = patterns.after_title.replace_all(&text, without_name);
    patterns.after_rank.replace_all(&text, without_name).into_owned()
}

/// The part of [`mask`] that cannot take an ordinary word.
pub fn mask_contacts(text: &str) -> String {
    let patterns = &*PATTERNS;
    let text = patterns.email.replace_all(text, "[email]");
    let text = patterns.passport.replace_all(&text, "${1}[number]");
    let text = patterns.number.replace_all(&text, |found: &Captures| {
        let (cue, number) = (found.get(1).map_or("", |cue| cue.as_str()), &found[2]);
        // Digits that end a word are a flight's or an id's.
        let glued = found.get(2).is_some_and(|it| text[..it.start()].ends_with(|letter: char| letter.is_alphabetic()));
        match (!glued || number.starts_with('+')) && is_phone(number, !cue.is_empty()) {
            true => format!("{cue}[phone]"),
            false => found[0].to_owned(),
        }
    });
    text.into_owned()
}

/// Whether masking may have taken other words for a name, as it can where every word has a capital.
pub fn may_have_lost_words(masked: &str) -> bool {
    masked.contains("[name]") && !masked.split_whitespace().any(|word| word.starts_with(char::is_lowercase))
}

fn is_phone(number: &str, announced: bool) -> bool {
    let groups: Vec<&str> = number.split(|letter: char| !letter.is_ascii_digit()).filter(|it| !it.is_empty()).collect();
    let lengths: Vec<usize> = groups.iter().map(|group| group.len()).collect();
    let digits: usize = lengths.iter().sum();
    let is_clock = |group: &str| group.len() == 4 && group <= "2400" && &group[2..] < "60";
    // As notices and movement messages write them: YYMMDDhhmm and DDhhmm.
    let is_stamp = |group: &str| match group.len() {
        10 => ("01"..="12").contains(&&group[2..4]) && &group[4..6] <= "31" && is_clock(&group[6..]),
        6 => ("01"..="31").contains(&&group[..2]) && is_clock(&group[2..]),
        _ => is_clock(group),
    };
    let is_date =
        matches!(lengths[..], [4, 2, 2, ..] | [1 | 2, 1 | 2, 4, ..]) && groups.iter().any(|it| it.starts_with("20"));
    // After a day or a runway: 14/12 0600-1800.
    let is_period = matches!(groups[..], [.., from, until] if is_stamp(from) && is_stamp(until))
        && groups.iter().all(|group| group.len() <= 2 || is_stamp(group));
    match () {
        () if number.starts_with('+') => digits >= 7,
        () if is_date => false,
        () if groups.iter().all(|group| is_stamp(group)) => announced && digits >= 10,
        () if is_period && !announced => false,
        // An air waybill.
        () if lengths == [3, 8] && !announced => false,
        () => announced || digits >= 9,
    }
}

fn without_name(found: &Captures) -> String {
    let (cue, words, next) = (&found[1], &found[2], &found[3]);
    let mut words: Vec<&str> = words.split(' ').collect();
    // A word that runs on into digits is an id, such as C1 or ZZ412.
    let id = if next.is_empty() { None } else { words.pop() };
    let is_name = |word: &&&str| !NOT_NAMES.split_whitespace().any(|other| other.eq_ignore_ascii_case(word));
    let length = words.iter().take_while(is_name).count();
    let rest = words[length..].iter().copied().chain(id);
    let words: Vec<&str> = (length > 0).then_some("[name]").into_iter().chain(rest).collect();
    format!("{cue}{}{next}", words.join(" "))
}

#[cfg(test)]
mod tests {
    use super::mask;

    #[test]
    fn contact_details_go() {
        for (text, masked) in [
            ("write to a.b+c@mail.example.", "write to [email]."),
            ("on +49 (69) 555-0100 today", "on [phone] today"),
            ("(202) 555-0143 or 0171 5550100", "[phone] or [phone]"),
            ("tel: 555 0100", "tel: [phone]"),
            ("Capt. Erika Müller reports fatigue", "Capt. [name] reports fatigue"),
            ("CAPT MUSTERMANN REPORTS FATIGUE", "CAPT [name] REPORTS FATIGUE"),
            ("Mrs J. van der Doe needs oxygen", "Mrs [name] needs oxygen"),
            ("PAX DOE/JANE MRS WCHR", "PAX [name] WCHR"),
            ("passport no. C01X00T47 expired", "passport no. [number] expired"),
            ("captain Doe C1 is sick", "captain [name] C1 is sick"),
        ] {
            assert_eq!(mask(text), masked);
        }
    }

    #[test]
    fn what_a_reader_needs_stays() {
        for text in [
            "CAPTAIN REPORTS FATIGUE",
            "ENGINEER FOUND FUEL LEAK, CAPTAIN INTOXICATED",
            "AD CLSD 14/12 0600-1800, RWY 07/25 0600-1800",
            "Captain C104 is unfit for ZZ412/2026-12-14/FRA until 2026-12-14T18:00:00Z",
            "FRA closed 0900-1200 1400-1530Z, call at 0900-1000",
            "A1234/26 B) 2612140900 C) 2612141200 E) AD CLSD",
            "ZZ412 1200 180 pax, AWB 020-12345675, MEL 21-51-01, 14.12.2026 0900",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
