//! IATA's delay codes (AHM 730) and ASM change reasons, as causes.

use model::cause::Cause;

use super::fields::number;

/// `None` for a code that only passes on an earlier delay. `remarks` is the message's free text.
pub fn of_delay(code: &str, remarks: &str) -> Option<Cause> {
    let code = code.get(..2).unwrap_or(code);
    let is_from_outside = || {
        let mut words = remarks.split(|letter: char| !letter.is_alphabetic());
        words.any(|word| matches!(word, "FOD" | "DEBRIS" | "HAIL" | "SABOTAGE"))
    };
    let damage = || match () {
        () if remarks.contains("BIRD") => Cause::BirdStrike,
        () if remarks.contains("LIGHTNING") => Cause::Lightning,
        () if is_from_outside() => Cause::OutsideDamage,
        () => Cause::Technical,
    };
    Some(match (number(code), code) {
        (Some(51), _) | (_, "DF") => damage(),
        (Some(52), _) | (_, "DG") if is_from_outside() => Cause::OutsideDamage,
        (Some(41..=48 | 52), _) | (_, "TD" | "TM" | "TN" | "TS" | "TA" | "TC" | "TL" | "TV" | "DG") => Cause::Technical,
        (Some(63..=68), _) | (_, "FT" | "FS" | "FR" | "FL" | "FC" | "FA") => Cause::Crew,
        (Some(71..=77), _) | (_, "WO" | "WT" | "WR" | "WI" | "WS" | "WG") => Cause::Weather,
        (Some(81..=84), _) | (_, "AT" | "AX" | "AE" | "AW") => Cause::Atc,
        (Some(85), _) | (_, "AS") => Cause::Security,
        (Some(86..=89), _) | (_, "AG" | "AF" | "AD" | "AM") => Cause::Airport,
        (Some(91..=95), _) | (_, "RL" | "RT" | "RA" | "RS" | "RC") => return None,
        (Some(97), _) | (_, "MI") => Cause::OwnStrike,
        (Some(98), _) | (_, "MO") => Cause::OutsideStrike,
        _ => Cause::Other,
    })
}

/// `INDU` does not say whose strike it is, so it is read as the kind that pays compensation.
pub(super) fn of_reason(reason: &str) -> Option<Cause> {
    Some(match reason {
        "TECH" | "DAMA" => Cause::Technical,
        "CREW" => Cause::Crew,
        "WEAT" => Cause::Weather,
        "AIRS" => Cause::Atc,
        "ARPT" | "RUNW" => Cause::Airport,
        "POLI" => Cause::Security,
        "INDU" => Cause::OwnStrike,
        "ROTA" | "RTNS" => return None,
        _ => Cause::Other,
    })
}

pub fn reason_for(cause: Cause) -> &'static str {
    match cause {
        Cause::Technical => "TECH",
        Cause::BirdStrike | Cause::Lightning | Cause::OutsideDamage => "DAMA",
        Cause::Crew => "CREW",
        Cause::Weather => "WEAT",
        Cause::Atc => "AIRS",
        Cause::Airport => "ARPT",
        Cause::OwnStrike | Cause::OutsideStrike => "INDU",
        Cause::Security | Cause::Medical | Cause::Other => "OPER",
    }
}
