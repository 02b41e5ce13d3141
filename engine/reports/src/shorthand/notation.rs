//! Figures as telexes and controllers write them: `DL41/0130`, `ED1120`, `121120Z`, `10-12z`, `rate 10/60`.

use model::time::HOUR;

use crate::names::Names;
use crate::words::calendar::{basis, day};
use crate::words::lengths::{movements, number, unit};
use crate::words::pieces::{Plain, Text};

pub(crate) fn at(text: &Text, at: usize, names: &Names) -> Plain {
    let is_ours = names.is_airline(text.word(at));
    let of_message = || delay_codes(text, at).or_else(|| estimate(text, at));
    (if is_ours { None } else { of_message() })
        .or_else(|| bracketed_code(text, at))
        .or_else(|| dated_time(text, at))
        .or_else(|| notam_period(text, at))
        .or_else(|| hours(text, at))
        .or_else(|| padded_length(text, at))
        .or_else(|| rate(text, at))
}

/// The `1)` and `2)` of a numbered list part its items, and count nothing.
pub(crate) fn drop_numbering(text: &mut Text) {
    let is_marker = |at: usize| {
        let is_dotted = text.is(at + 1, ".") && (at == 0 || text.follows(at, ": ; \n"));
        (is_dotted || text.is(at + 1, ")"))
            && text.glued(at + 1)
            && !text.glued(at + 2)
            && !text.glued(at)
            && text.is_alphanumeric(at + 2)
    };
    let (mut markers, mut depth) = (Vec::new(), 0);
    for at in 0..text.0.len() {
        if depth == 0 && text.word(at).parse() == Ok(markers.len() + 1) && is_marker(at) {
            markers.push(at);
        }
        depth = (depth + i32::from(text.is(at, "(")) - i32::from(text.is(at, ")"))).max(0);
    }
    let are_choices = (0..text.0.len()).any(|at| text.is(at, "or option options alternatives choices choose either"));
    if markers.len() > 1 {
        for at in markers.into_iter().rev() {
            text.replace(at..at + 2, if are_choices { "; maybe" } else { ";" });
        }
    }
}

fn of_width(text: &Text, at: usize, width: usize) -> Option<i32> {
    text.digits(at).filter(|_| text.word(at).len() == width)
}

/// `0130` as 90.
fn padded(text: &Text, at: usize) -> Option<i32> {
    let both = of_width(text, at, 4).filter(|both| *both < 1000 && both % 100 < 60 && basis(text, at + 1).is_none())?;
    Some(both / 100 * HOUR + both % 100)
}

/// `DL93/41/0030/0100`, `IATA 72`, `codes 93/41`, `code TD`.
fn delay_codes(text: &Text, at: usize) -> Plain {
    let labels = "dl, dc, code, codes, iata, iata code, iata delay code, delay code, dly code, dl code, reason, \
        reason code, cause, cause code, rsn, dly, delay";
    let label = text.after_any(at, labels)?;
    let (mut next, mut codes) = (text.skip(label, ": # -"), Vec::new());
    let is_lettered = |at: usize| {
        text.follows(label, "code") && text.capitals(at) && text.word(at).len() == 2 && text.starts_word(at + 1)
    };
    let is_code = |at: usize| {
        let is_figure = unit(text, at + 1).is_some() && !text.glued(at + 1) || text.joins(at + 1, ": .");
        (of_width(text, at, 2).is_some() && !is_figure && !text.is(at + 1, "min mins h hr hrs")) || is_lettered(at)
    };
    while is_code(next) {
        codes.push(format!("code {}", text.word(next)));
        // A letter after the figures is the airline's own subdivision.
        next +=
            1 + usize::from(text.glued(next + 1) && text.is_alphanumeric(next + 1) && text.word(next + 1).len() == 1);
        if !(text.is(next, "/ + &") && is_code(next + 1)) {
            break;
        }
        next += 1;
    }
    let mut minutes = 0;
    while let Some(more) = padded(text, next + 1).filter(|_| text.is(next, "/")) {
        (minutes, next) = (minutes + more, next + 2);
    }
    let stands_alone = text.follows(at, ", ; . ( \n") && (text.word(next).is_empty() || text.is(next, ", ; . ) \n"));
    match (codes.join(" "), minutes) {
        (codes, _) if codes.is_empty() => None,
        // "Cause 12 pax missing"
        _ if text.follows(label, "cause") && !stands_alone => None,
        // "Dly 45" is a length.
        (_, 0) if text.follows(label, "dly delay") => None,
        (codes, 0) => Some((codes, next)),
        (codes, _) => Some((format!("delayed {minutes} minutes {codes}"), next)),
    }
}

/// `50 min (41)`
fn bracketed_code(text: &Text, at: usize) -> Plain {
    let follows_figure = unit(text, at.wrapping_sub(1)).is_some() || text.follows(at, "z");
    let is_code = text.is(at, "(") && of_width(text, at + 1, 2).is_some() && text.is(at + 2, ")");
    (follows_figure && is_code).then(|| (format!(", code {}", text.word(at + 1)), at + 3))
}

/// The estimates of a movement message or a flight plan, which are in UTC.
fn estimate(text: &Text, at: usize) -> Plain {
    let name = match text.word(at) {
        "ed" | "eobt" | "cobt" => "etd",
        "ea" => "eta",
        _ => return None,
    };
    match of_width(text, at + 1, 4) {
        Some(_) if basis(text, at + 2).is_none() => Some((format!("{name} {}z", text.word(at + 1)), at + 2)),
        _ => (text.digits(at + 1).is_some() || text.word(at).len() > 2).then(|| (name.to_owned(), at + 1)),
    }
}

/// `121120Z`
fn dated_time(text: &Text, at: usize) -> Plain {
    let all = of_width(text, at, 6).filter(|all| (1..=31).contains(&(all / 10_000)) && text.is(at + 1, "z utc"))?;
    Some((format!("on {}th {:04}z", all / 10_000, all % 10_000), at + 2))
}

/// `2612141300-2612141600`, which is in UTC.
fn notam_period(text: &Text, at: usize) -> Plain {
    let moment = |at: usize| {
        let all = Some(text.word(at)).filter(|all| all.len() == 10 && all.bytes().all(|byte| byte.is_ascii_digit()))?;
        Some(format!("20{}-{}-{} {}z", &all[..2], &all[2..4], &all[4..6], &all[6..]))
    };
    let (from, until) = (moment(at)?, moment(at + 2)?);
    text.is(at + 1, "- / to til till until").then(|| (format!("from {from} until {until}"), at + 3))
}

/// A period whose ends are whole hours or joined by a stroke: `10-12z`, `14 to 1630 local`, `1000/1200Z`.
fn hours(text: &Text, at: usize) -> Plain {
    let clock = |at: usize| match (text.digits(at)?, text.word(at).len()) {
        (hours @ ..=24, ..=2) => Some(hours * 100),
        (both @ ..=2400, 4) => Some(both),
        _ => None,
    };
    let (from, until) = (clock(at)?, clock(at + 2)?);
    let are_full = text.word(at).len() == 4 && text.word(at + 2).len() == 4;
    // In "engine 2 until 14z" the first number is no hour, and "11-1" may end in the afternoon.
    let is_spelt = text.is(at + 1, "- to till til until") && text.follows(at, "closed clsd from today tomorrow");
    let is_plain = until > from || text.word(at + 2).len() > 1;
    let is_range = if are_full { text.is(at + 1, "/") } else { is_plain && (is_spelt || text.joins(at + 1, "-")) };
    let is_alone = !text.continues_word(at) && !text.joins(at.wrapping_sub(1), ": . - /");
    let is_announced = text.follows(at, "closed clsd")
        && from >= 600
        && unit(text, at + 3).is_none()
        && !text.joins(at + 3, ": . - /");
    let is_timed = basis(text, at + 3).is_some() || (is_announced && !text.is(at + 3, "am pm"));
    let is_dated = day(text, at + 2).is_some();
    (is_range && is_alone && is_timed && !is_dated).then(|| (format!("{from:04}-{until:04}"), at + 3))
}

/// `+0130` and `DLY 1:30` are in hours and minutes, as in a movement message.
fn padded_length(text: &Text, at: usize) -> Plain {
    let is_coded = text.follows(at, "delayed") && text.is(at + 1, "dl code") && text.word(at).len() == 4;
    let is_noun = is_coded || text.follows(at, "dly dla delay dl");
    let is_signed = text.follows(at, "+") && text.glued(at) && !text.follows(at.wrapping_sub(1), "on call tel phone");
    if let Some(minutes) = padded(text, at).filter(|minutes| *minutes < 6 * HOUR && (is_noun || is_signed)) {
        return Some((format!("{minutes} minutes"), at + 1));
    }
    let hours = text.digits(at).filter(|hours| *hours < 5 && is_noun && text.joins(at + 1, ":"))?;
    let minutes = of_width(text, at + 2, 2).filter(|minutes| *minutes < 60)?;
    let is_bare = basis(text, at + 3).is_none() && unit(text, at + 3).is_none() && !text.is(at + 3, "am pm");
    is_bare.then(|| (format!("{} minutes", hours * HOUR + minutes), at + 3))
}

/// `arrival rate 10` and `rate 10/60` are by the hour.
fn rate(text: &Text, at: usize) -> Plain {
    let lead = (at.saturating_sub(3)..at).rfind(|before| !text.is(*before, "of is now to at reduced cut down : ="))?;
    let (_, next) = number(text, at).filter(|_| text.is(lead, "rate"))?;
    let end = text.after(next, "/ 60").map(|end| text.skip(end, "min mins"));
    let is_bare = !text.is(next, "per an a each every / - ph hourly to or % :")
        && movements(text.word(next)).is_none()
        && unit(text, next).is_none()
        && text.starts_word(next)
        && text.word(at).len() <= 2;
    let end = end.or(is_bare.then_some(next)).filter(|_| next == at + 1)?;
    let which = movements(text.word(end)).map_or("", |_| text.word(end));
    Some((format!("{} {which} per hour", text.word(at)), end + usize::from(!which.is_empty())))
}
