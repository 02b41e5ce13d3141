//! The words of an operations desk. Commas separate phrases, and `*` stands for any ending.

use model::network::Role;

use super::meaning::{Kind, Meaning};
use super::pieces::Text;

const PHRASES: &[(Meaning, &str)] = &[
    (
        Meaning::Kind(Kind::Delay),
        "delay*, dly*, dlyd, dla, dld, late, behind, held, holding, hold, postpone*, pushed, retime*, re timed, \
         reschedul*, slipped, slips, slipping, put back, moved, later",
    ),
    (
        Meaning::Kind(Kind::Cancellation),
        "cancel*, canx*, cnl*, cnx*, cxl*, cncl*, xld, scrub*, axed, called off, not operate, not operating, not be operating",
    ),
    (
        Meaning::Kind(Kind::Diversion),
        "divert*, diversion, div, dvt*, air return, turning back, turned back, turn back, turnback",
    ),
    (
        Meaning::Kind(Kind::Grounded),
        "aog, grounded, grounding, u / s, unserviceable, not serviceable, out of service, oos, out of action, \
         not airworthy, unairworthy, gone tech, went tech, goes tech, gone technical, in maintenance, in the hangar, withdrawn from service",
    ),
    (Meaning::Kind(Kind::Sick), "sick*, ill, illness, unwell, fatigue*, unfit, not fit, injured, off duty, no show"),
    (
        Meaning::Kind(Kind::Unavailable),
        "unavailable, not available, not be available, absent, not fly, not work, stood down, standing down, booked off",
    ),
    (Meaning::Kind(Kind::Airport), "closed, closes, closing, close, closure, clsd, shut, shuts, shutting, shutdown"),
    (Meaning::Doors, "doors closed, door closed, doors shut, doors were closed, doors have been closed"),
    (
        Meaning::RestOfDay,
        "rest of the day, rest of day, rest of today, remainder of the day, all day, whole day, \
         end of day, end of the day, eod, for the day",
    ),
    (Meaning::Vague, "overnight, next week, last week"),
    (
        Meaning::Normal,
        "on time, on schedule, as scheduled, as planned, unaffected, not affected, as normal, normally, \
         operates normally, operates normal, operations normal, operating normal, operating normally, still operates, still operating",
    ),
    (
        Meaning::Not,
        "not, no, never, cannot, cant, wont, isnt, arent, wasnt, didnt, doesnt, dont, neither, nor, without, \
         could not, would not, rather than",
    ),
    (
        Meaning::Hedge,
        "may, might, could, would, maybe, perhaps, possibl*, probabl*, likely, unlikely, potential*, risk*, chance, \
         consider*, threat*, rumo*, unconfirmed, should we, shall we, can we, do we, whether, suppos*, assum*, \
         imagine, almost, nearly, think*, unsure, not sure, tbc, tbd, to be confirmed, either, avoid, prevent, \
         in case, recommend*, suggest*, propos*, subject to, intend*, planning to, plan to, prepar*, want to, wants to, worst case, best case, at best, at worst, far from",
    ),
    (
        Meaning::If,
        "if, unless, otherwise, depending, as long as, so long as, provided that, providing that, in the event",
    ),
    (
        Meaning::Retraction,
        "no longer, anymore, any more, lifted, withdrawn, revoked, rescinded, reinstate*, restored, reversed, uncancel*, \
         disregard, ignore, reopened, avoided, averted, false, untrue, in error, by mistake, not confirmed, not true, \
         not needed, not required, not expected, not happen*, removed from the board, scratch that, hold off, never mind, \
         is back, now back, has recovered, now open, open again, is over, has ended, denied, delay resolved, \
         delay removed, delay cleared, no decision, not for us, exempt, flying again, operating again, wrong flight, kidding, joking, undo, old news",
    ),
    (
        Meaning::Because,
        "due to, due, because, owing to, caused by, as a result of, on account of, d / t, reason, \
         cause, thanks to, for reason of, for reasons of, for motives of, motive, by reason of, on the grounds of, as a consequence of, in view of, awaiting, awtg, waiting, following",
    ),
    (Meaning::Role(Some(Role::Captain)), "captain*, capt, cpt, commander, pic, skipper"),
    (Meaning::Role(Some(Role::FirstOfficer)), "first officer*, fo, f / o, copilot, co pilot"),
    (Meaning::Role(Some(Role::Purser)), "purser, cabin manager"),
    (Meaning::Role(Some(Role::Cabin)), "flight attendant*, cabin crew, cabin staff, steward*"),
    (Meaning::Role(None), "crew, crews, crewmember, pilot, pilots, flight crew, cockpit crew, flight deck crew"),
    // Phrases that only look like one of the above.
    (
        Meaning::Word,
        "not left, not yet left, never left, not departed, not yet departed, never departed, not taken off, \
         never took off, ground crew, due out, due at, due in, due to depart, due to leave, due to arrive, \
         due back, due to land, the following, close to, if you, if needed, if possible, if anything, know if, \
         could you, would you, if necessary, if required, no problem, no injuries, close of, sick of, sick and tired, sick note, sick list, fatigue report, aog desk, aog team, aog kit, crew control, crew ctrl, crew desk",
    ),
];

pub(crate) fn wordings() -> impl Iterator<Item = &'static str> {
    PHRASES.iter().map(|(_, phrases)| *phrases).chain([LEAD_INS, ABOUT_THE_FLIGHT, NOT_THE_FLIGHT])
}

/// The longest phrase that starts here.
pub(crate) fn phrase(text: &Text, at: usize) -> Option<(Meaning, usize)> {
    let found = PHRASES.iter().filter_map(|(meaning, phrases)| Some((meaning, text.after_any(at, phrases)?)));
    found.max_by_key(|(_, end)| *end).map(|(meaning, end)| (meaning.clone(), end))
}

/// Words that lead up to a figure and say nothing else.
pub(crate) const LEAD_INS: &str = "by for of until till til untill about approx approximately approximate appx apx around \
    roughly circa ca some est estimated estimate expected expect expecting a an the ~ + : = @ now just currently total";

/// Words that keep a clause about the flight itself.
pub(crate) const ABOUT_THE_FLIGHT: &str = "is are was were be been being will has have had it its this that we they to at on in \
    from out back new revised updated etd eta std sta time departure departs depart departing departed dep leave leaves \
    leaving go goes going off blocks block takeoff take push pushback arrival arrives arrive arriving arrived arr land \
    lands landing landed flight flights running looking looks like should set scheduled originally original planned \
    instead confirmed both all each also length duration make say so up increased extended still again / - > airport \
    only there ground morning afternoon evening night actual due schedule unfortunately sadly then another further \
    additional extra next safely anticipated estimating showing where which shall must get away service into alternate altn";

/// What can be late or cancelled without the flight being so.
pub(crate) const NOT_THE_FLIGHT: &str = "inbound incoming previous catering booking bookings hotel hotels meal meals bags \
    baggage luggage cargo freight passenger passengers pax bus train truck part parts meeting connection connections";

pub(crate) const ARRIVING: &str = "eta arrival arrives arrive arriving arrived arr land lands landing landed";

/// Words that mark a time as the new one.
pub(crate) const NEW: &str = "etd eta new now revised will expect expected expecting estimated estimating anticipated";

/// Words that pass on what somebody has said.
pub(crate) const TELLING: &str = "say says said saying advise advises advised advising confirming report reports reported confirm confirms \
    confirmed tell tells told inform informs informed called rang phoned here";
