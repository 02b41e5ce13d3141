//! Everyday ways to tell of a trouble. Each counts only of the right subject, and with the right thing after it.

use Next::*;
use Of::*;

use crate::names::{Names, stations};
use crate::words::calendar::day;
use crate::words::lengths::length;
use crate::words::meaning::Meaning;
use crate::words::pieces::{Plain, Text};
use crate::words::signs::Sign;
use crate::words::vocabulary;

#[derive(Clone, Copy, PartialEq)]
enum Of {
    Anything,
    /// The airline, as `we`.
    Us,
    Flight,
    Tail,
    Member,
    Airport,
}

#[derive(Clone, Copy)]
enum Next {
    Any,
    /// The end of the clause or its reason, perhaps after a day.
    Stop,
    Figure,
    Length,
    /// How long it lasts.
    Period,
    Day,
    AFlight,
    Place,
    Reason,
}

/// The subject, the wordings, what must follow, and the plain words. A `!` stands for any denial.
const PARAPHRASES: &[(Of, &str, Next, &str)] = &[
    (
        Flight,
        "! depart until, ! leave until, ! go until, ! get away until, ! push until, ! ready until, \
         ! departing until, ! leaving until, ! going until, ! depart till, ! leave till, ! go till, ! leaving till, \
         ! going till, ! get away till, ! depart before, ! leave before, ! departing before, ! leaving before, \
         ! get away before, ! go before",
        Figure,
        "delayed until",
    ),
    (
        Flight,
        "! going, ! going ahead, ! go ahead, ! run, ! running, ! happening, canned, ditched, nixed, off the programme, off the schedule, ! flown, ! operated, dropped, pulled, \
         annulled, killed, chopped, cut from the schedule, taken out of the schedule, removed from the schedule",
        Stop,
        "cancelled",
    ),
    (
        Anything,
        "had to bin, had to scrap, had to drop, had to pull, have to drop, have to pull, decided to drop, decided to pull, \
         have dropped, have pulled, scrap, bin, binning, scrapping, dropping, pulling, killing, chopping, axing, canning, drop, pull, kill",
        AFlight,
        "cancelled",
    ),
    (Flight, "looking at, estimating, showing, now showing, now planned, now planned for", Figure, "now expected"),
    (Anything, "now due in, now due into, now due at", Place, "now arriving into"),
    (Anything, "now due in", Figure, "now arriving in"),
    (Anything, "now due to arrive, now due to land", Any, "now arriving"),
    (Flight, "! get into, could not get into", Place, "went around"),
    (Flight, "expected into, expected in, estimating", Place, "eta"),
    (
        Flight,
        "held at gate, held at the gate, held on stand, held on the stand, holding on stand, holding at the gate, \
         holding at gate, held on ground, held on the ground, rolling, retard, retarded, bumped, put off, deferred, miss std, misses std, gate hold, gate held, stuck on stand, stuck at the gate, stuck on the ground, set back, knocked back",
        Length,
        "delayed",
    ),
    (Flight, "subject to", Length, "has"),
    (Flight, "put off to, put off until, deferred to, deferred until, bumped to", Figure, "delayed until"),
    (Flight, "cancelled instead of delayed, ! delayed but cancelled", Any, "cancelled"),
    (
        Anything,
        "! cancelled just delayed, ! cancelled only delayed, ! cancelled but delayed, ! canceled just delayed, \
         ! cnx just delayed, ! cnl just delayed",
        Any,
        "delayed",
    ),
    (Flight, "on its way to, on the way to, must go to, has to go to, routing to", Place, "heading to"),
    (
        Flight,
        "made an unscheduled landing, made an emergency landing, made a precautionary landing, put down",
        Place,
        "landed",
    ),
    (Anything, "could not get in, could not land, ! get in, ! land", Place, "went around"),
    (Anything, "could not get in, could not land, unable to land, unable to get in, not get in", Stop, "went around"),
    (
        Tail,
        "! fly, ! flying, ! flyable, ! usable, ! operate, ! ready, ! released, \
         stays on the ground, stays on ground, staying on the ground, remains on the ground, stay on the ground, \
         no good, sick, unfit, unfit to fly, broken, red, out of the programme, out of the program, out of the schedule, out of use, out of commission, out of operation, ! in service, offline, off line, off the line, dead, kaput, held by mx, held by maintenance, held by engineering",
        Period,
        "grounded",
    ),
    (Tail, "! fly before, ! ready before, ! released before, ! serviceable before", Figure, "grounded until"),
    (
        Tail,
        "going nowhere, pulled from service, removed from service, taken off line, taken offline, taken off the line",
        Any,
        "grounded",
    ),
    (Tail, "sick, unfit to fly, red, no good, broken, broken again", Stop, "down"),
    (Tail, "tech, technical", Period, "gone tech"),
    (Tail, "going into the hangar, goes into the hangar, going into hangar, into hangar", Any, "in the hangar"),
    (Member, "! flying, ! working, ! make it, ! come, ! come in, ! coming, ! coming in, ! in", Day, "unavailable"),
    (Member, "! work, ! fly, ! operate, ! continue, ! report", Day, "unavailable"),
    (
        Member,
        "! work, ! fly, ! flying, ! operate, ! legal, in rest, on rest, resting, out of hours, timed out",
        Period,
        "unavailable",
    ),
    (
        Member,
        "pulled from duty, pulled off duty, relieved of duty,  suspended from duty, on compassionate leave, compassionate leave, on emergency leave, emergency leave, removed from duty, taken off duty, off the roster, taken off the roster, off roster, removed from the roster",
        Any,
        "unavailable",
    ),
    (
        Anything,
        "no flights into or out of, no flights in or out of, no flights to or from, nothing in or out of, nothing into or out of, nothing in or out, nothing in and out, no flights in or out, no traffic in or out",
        Any,
        "closed",
    ),
    (
        Airport,
        "zero rate, zero rated, at a standstill, nothing moving, ! accepting traffic, ! accepting any traffic, \
         ! accepting flights, ! accepting any flights, ! operational, stopped all traffic, stopped all flights, \
         stopped all operations, stopped operations, operations stopped, operations halted",
        Period,
        "closed",
    ),
    (Airport, "nothing landing, nothing can land, nothing getting in", Period, "closed to arrivals"),
    (Airport, "nothing departing, nothing leaving, nothing taking off", Period, "closed to departures"),
    (Anything, "no aircraft can land, no flights can land, nothing can land", Place, "closed to arrivals"),
    (Anything, "no aircraft can depart, no flights can depart, nothing can depart", Place, "closed to departures"),
    (
        Airport,
        "! reopen before, ! reopen until, ! reopening before, ! reopening until, ! expect to reopen before, ! expect to reopen until, ! expected to reopen before, ! expected to reopen until, ! open before, ! open until",
        Figure,
        "closed until",
    ),
    (Flight, "! go", Day, "cancelled"),
    (Us, "! operate, ! operating, ! run, ! running", AFlight, "cancel"),
    (
        Tail,
        "! back before, ! back until, ! back till, ! expected back before, ! expected back until",
        Figure,
        "back by",
    ),
    (Anything, "till like, until like", Figure, "until"),
    (Anything, "ground delay for", Reason, "atc due to"),
    (Anything, "what a day, what a morning, what a night", Any, "well"),
    (
        Anything,
        "decision made, decision taken, decision has been taken, decision has been made, decision was taken, \
         decision was made, taken the decision, made the decision, took the decision",
        Any,
        "decided",
    ),
    (Anything, "normal otherwise, otherwise normal, otherwise ok, ok otherwise, otherwise fine", Stop, "ok"),
    (Anything, "to let you know, letting you know, let you know that, just so you know, so you know", Any, "note"),
];

const AUXILIARIES: &str =
    "does do is are was has have been be being will now just still also again currently both gone";

fn denial(text: &Text, at: usize) -> Option<usize> {
    let end = text.after_any(at, "not, cannot, can not, cant, isnt, unable to")?;
    Some(text.after_any(end, "be able to, able to, going to be, going to, gonna, be").unwrap_or(end))
}

fn after(text: &Text, at: usize, wording: &str) -> Option<usize> {
    let Some(denied) = wording.strip_prefix("! ") else { return text.after(at, wording) };
    let next = denial(text, at)?;
    // A comma may part the two halves of "not cancelled, just delayed".
    let (first, rest) = denied.split_once(' ').map_or((denied, None), |(first, rest)| (first, Some(rest)));
    let next = text.after(next, first)?;
    rest.map_or(Some(next), |rest| text.after(text.skip(next, ", -"), rest))
}

/// The name that ends just before `end`.
fn name_before(text: &Text, end: usize, names: &Names) -> Option<Of> {
    let starts = || end.saturating_sub(4)..end;
    let id = starts().filter_map(|start| names.id(text, start)).find(|(_, own)| *own == end);
    match id {
        Some((Meaning::Tail(_), _)) => Some(Tail),
        Some((Meaning::Crew(_), _)) => Some(Member),
        _ if names.knows_flight(text.word(end.wrapping_sub(1))) => Some(Flight),
        _ => starts().filter_map(|start| names.place(text, start)).any(|(_, own)| own == end).then_some(Airport),
    }
}

/// The name just before `at`, or the last one if the clause goes on about it.
fn subject(text: &Text, at: usize, names: &Names) -> Option<Of> {
    let end = (0..at).rfind(|before| !text.is(*before, AUXILIARIES) && !text.is(*before, "airport atc departure"))? + 1;
    let mut earlier = (1..end).rev().filter_map(|end| name_before(text, end, names));
    let last = earlier.clone().find(|name| *name != Airport).or_else(|| earlier.next());
    match text.word(end - 1) {
        "we" => Some(Us),
        "and" | "so" | "but" | "he" | "she" | "aircraft" => last,
        // After "ZZ412 APU," or "D-AZZA wifi," the words may be said of the thing.
        "," | "." | ":" | "-" | "it" => name_before(text, end - 1, names).or_else(|| {
            last.filter(|name| matches!(name, Member | Airport) || (*name == Tail && denial(text, at).is_some()))
        }),
        _ => name_before(text, end, names),
    }
}

impl Next {
    fn stands_at(self, text: &Text, at: usize, names: &Names) -> bool {
        let past = |fillers: &str| (at..).find(|at| !text.is(*at, fillers)).unwrap_or(at);
        match self {
            Any => true,
            Stop => {
                let end = day(text, at).map_or(at, |(_, end)| end);
                let is_reason = matches!(vocabulary::phrase(text, end), Some((Meaning::Because, _)));
                is_reason || text.word(end).is_empty() || text.is(end, ", . ; - ( ! \n")
            }
            Figure => text.digits(past("about around approx")).is_some(),
            Length => length(text, past("for by about around approx a")).is_some() || length(text, at).is_some(),
            Period => text.is(at, "until till til ufn indefinitely") || text.is(at, "for") && is_lasting(text, at + 1),
            Day => day(text, at).is_some() || is_lasting(text, text.skip(at, "for")),
            // "Pull ZZ412 forward" cancels nothing.
            AFlight => {
                let is_flight = |at: usize| names.knows_flight(text.word(at)) || names.is_airline(text.word(at));
                let first = past("the flight");
                let end = (first..).find(|at| !is_flight(*at) && !text.is(*at, "/ + & and the")).unwrap_or(first);
                let is_reason = text.is(end, "no") || Sign::at(text, end).is_some_and(|(sign, _)| sign.is_telling());
                is_flight(first) && (is_reason || Stop.stands_at(text, end, names))
            }
            Place => {
                let at = past("at in into from alternate altn");
                names.place(text, at).is_some() || stations::city(text, at).is_some()
            }
            Reason => Sign::at(text, at).is_some(),
        }
    }
}

fn is_lasting(text: &Text, at: usize) -> bool {
    let at = (at..).find(|at| !text.is(*at, "the next about around approx")).unwrap_or(at);
    length(text, at).is_some() || matches!(vocabulary::phrase(text, at), Some((Meaning::RestOfDay, _)))
}

pub(super) fn at(text: &Text, at: usize, names: &Names) -> Plain {
    let is_denial = denial(text, at).is_some();
    let fitting = PARAPHRASES.iter().filter_map(|(of, wordings, next, plain)| {
        let may_fit = |wording: &&str| wording.starts_with(text.word(at)) || (is_denial && wording.starts_with('!'));
        let ends = wordings.split(", ").filter(may_fit).filter_map(|wording| after(text, at, wording));
        let end = ends.filter(|end| next.stands_at(text, *end, names)).max()?;
        // In "ZZ412 APU failed and not running" it is not the flight that stops.
        let is_remote = *of == Flight && matches!(next, Stop) && text.follows(at, "and but");
        let is_its_own = *of == Anything || (subject(text, at, names) == Some(*of) && !is_remote);
        (is_its_own && !text.follows(at, "no")).then(|| ((*plain).to_owned(), end))
    });
    fitting.rev().max_by_key(|(_, end)| *end)
}
