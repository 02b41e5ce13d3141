//! Reads a clause as things, each with whose it is and what is wrong with it.

use std::ops::Range;

use text::scan::among;

use crate::grammar::clauses::Clause;
use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign;
use crate::words::signs::Sign::*;
use crate::words::term::Term;

/// The weather that aircraft have equipment for.
const INSTRUMENTED: &str = "weather wx ice icing rain windshear de deice deicing anti";
const JOINTS: &str = "a an the and or but with without in on at to from by for of is are was were has have had also \
    plus then now caused causing : / +";
/// After one of these, a person only tells of the trouble or deals with it.
const WITNESSING: &str = "reports reported reporting says said advises advised declared declares requests requested \
    requesting called calls calling found noticed discovered spotted suspects wants refuses refused declined dealing \
    assisting attending treating troubleshooting checking confirms confirmed";
const UNTROUBLED: &str = "ok okay fine good normal ready serviceable informed notified advised aware told";

pub(crate) struct Thing<'a> {
    /// The last of a run of nouns, which says what it is: a `weather radar` is a radar.
    pub head: &'a Term<'a>,
    pub sign: Sign,
    /// The nouns before the last, which say whose it is or what it is for.
    pub owners: Vec<&'a Term<'a>>,
    pub troubles: Vec<&'a Term<'a>>,
    pub terms: Range<usize>,
    /// `On the runway` says where, and not what.
    pub is_scene: bool,
    is_denied: bool,
}

impl Thing<'_> {
    pub fn suffers(&self, signs: &[Sign]) -> bool {
        self.troubles.iter().any(|term| term.sign.is_some_and(|sign| signs.contains(&sign)))
    }

    pub fn is_of(&self, signs: &[Sign]) -> bool {
        self.owners.iter().any(|term| term.sign.is_some_and(|sign| signs.contains(&sign)))
    }

    pub fn is(&self, words: &str) -> bool {
        among(&self.head.word, words)
    }

    /// Whether it only describes a `next` that follows it.
    fn qualifies(&self, next: Sign) -> bool {
        match (self.sign, next) {
            (Lightning, Component) => true,
            (Bird | Lightning | Debris | Slot | Plain(_), _) => false,
            (Weather, Vehicle) => true,
            (Weather, _) => matches!(next, Component | Fitting | Device) && self.is(INSTRUMENTED),
            (Aircraft | Part | Fitting | Component | Vehicle, Part) => true,
            (_, Part) => false,
            (Airport | Aircraft | Part, Installation) | (Airport | Security, Handling) => true,
            _ => next.is_equipment() || next == Vehicle,
        }
    }

    fn can_suffer(&self, trouble: Sign, is_beside: bool) -> bool {
        match (trouble, self.sign) {
            (Sick | Medical | Unruly, Crew | Passenger) | (Sick, Atc) => true,
            (Sick, Office) => self.is("staff"),
            (Sick | Medical | Unruly | Strike, _) => false,
            (Lapsed, sign) => matches!(sign, Crew | Passenger) || sign.is_equipment(),
            (Broken | Damage | Repair | Blocked, Crew) => is_beside && trouble == Broken,
            (Broken, Weather) => self.is(INSTRUMENTED),
            (Broken | Damage | Repair, Weather | Passenger | Slot | Bird | Lightning | Debris | Plain(_)) => false,
            _ => !self.is_scene,
        }
    }
}

/// What a clause holds, less what it denies.
pub(crate) struct Scene<'a> {
    pub clause: &'a Clause<'a>,
    pub things: Vec<Thing<'a>>,
    /// Troubles that are said of nothing.
    pub loose: Vec<&'a Term<'a>>,
}

impl<'a> Scene<'a> {
    pub fn of(clause: &'a Clause<'a>) -> Self {
        let mut things = things(clause);
        things.retain(|thing| !is_witness(clause, thing));
        let mut loose = Vec::new();
        for (at, term) in clause.terms.iter().enumerate() {
            let Some(sign) = term.sign.filter(|sign| sign.is_trouble() && is_trouble(clause, at)) else { continue };
            match sufferer(clause, &things, at, sign) {
                Some(index) => things[index].troubles.push(term),
                None => loose.push(term),
            }
        }
        things.retain(|thing| !thing.is_denied);
        Self { clause, things, loose }
    }

    pub fn has(&self, signs: &[Sign]) -> bool {
        self.things.iter().any(|thing| signs.contains(&thing.sign))
    }

    /// Whether this is wrong with anything.
    pub fn shows(&self, signs: &[Sign]) -> bool {
        let is_wanted = |term: &&Term| term.sign.is_some_and(|sign| signs.contains(&sign));
        self.loose.iter().any(is_wanted) || self.things.iter().any(|thing| thing.suffers(signs))
    }

    /// Whether it says that a crew member is late, ill or not fit to operate.
    pub fn lacks_crew(&self) -> bool {
        let is_lacking = |thing: &Thing| match thing.sign {
            Crew => {
                thing.suffers(&[Lack, Lapsed, Sick, Medical, Unruly, Broken, Hit])
                    || self.has(&[Road])
                    || self.says("snowed")
            }
            Vehicle => {
                (thing.is_of(&[Crew]) || (self.is_of_crew() && thing.is("car taxi bus van")))
                    && !thing.troubles.is_empty()
                    && !self.has(&[Aircraft])
            }
            _ => false,
        };
        self.things.iter().any(is_lacking)
    }

    /// Whether a crew member is who it speaks of, in whatever words.
    pub fn is_of_crew(&self) -> bool {
        self.things.first().is_some_and(|it| it.sign == Crew && it.terms.start <= 1)
            && !self.clause.any(Term::is_flight)
    }

    pub fn names_atc(&self) -> bool {
        self.things.iter().any(|thing| thing.sign == Atc || thing.is_of(&[Atc]))
    }

    pub fn has_airport_as_subject(&self) -> bool {
        self.things.iter().any(|thing| thing.sign == Airport && !thing.is_scene)
    }

    pub fn says(&self, words: &str) -> bool {
        self.clause.any(|term| among(&term.word, words))
    }
}

fn things<'a>(clause: &'a Clause<'a>) -> Vec<Thing<'a>> {
    let mut things: Vec<Thing> = Vec::new();
    for (at, head) in clause.terms.iter().enumerate() {
        let Some(sign) = head.sign.filter(|sign| !sign.is_trouble()) else { continue };
        let runs_on = |last: &&mut Thing| {
            let is_noun = |term: &Term| {
                term.is("warning") || (term.meaning == Meaning::Word && term.sign.is_none() && !term.is(JOINTS))
            };
            let between = &clause.terms[last.terms.end..at];
            let is_one = between.is_empty() || (last.sign != Crew && between.len() == 1 && is_noun(&between[0]));
            is_one && last.qualifies(sign)
        };
        if let Some(last) = things.last_mut().filter(runs_on) {
            last.owners.push(last.head);
            (last.head, last.sign, last.terms.end) = (head, sign, at + 1);
            last.is_scene &= !sign.is_equipment();
            continue;
        }
        let lead = clause.terms[..at].iter().rev().find(|term| !term.is("the a") && !term.is_place());
        let is_scene = sign == Airport && lead.is_some_and(|term| term.is("on at near from off"));
        let (owners, troubles) = (Vec::new(), Vec::new());
        things.push(Thing { head, sign, owners, troubles, terms: at..at + 1, is_scene, is_denied: false });
    }
    for thing in &mut things {
        thing.is_denied = is_denied(clause, thing);
    }
    things
}

fn negation<'a>(clause: &'a Clause<'a>, at: usize) -> Option<&'a Term<'a>> {
    let is_filler = |term: &&Term| term.is("a an the any to of by for") || term.meaning == Meaning::Because;
    clause.terms[..at].iter().rev().find(|term| !is_filler(term)).filter(|term| term.meaning == Meaning::Not)
}

/// The position of the first word from `at` on that is no auxiliary.
fn predicate(clause: &Clause, at: usize) -> usize {
    (at..).find(|at| !clause.is_at(*at, "is are was were has have had been will does did now all also")).unwrap_or(at)
}

/// `Not technical` and `weather is fine` deny a cause, while `no crew` and `no slot` give one.
fn is_denied(clause: &Clause, thing: &Thing) -> bool {
    let (end, next) = (thing.terms.end, predicate(clause, thing.terms.end));
    let is_not = clause.terms.get(next).is_some_and(|term| term.meaning == Meaning::Not);
    // "Crew hours ok"
    let is_in_order = clause.terms.get(end).is_some_and(|term| term.sign == Some(Lapsed))
        && clause.is_at(predicate(clause, end + 1), UNTROUBLED);
    if clause.is_at(next, UNTROUBLED) || is_in_order || (is_not && clause.is_at(next + 1, "a an the related")) {
        return true;
    }
    let Some(not) = negation(clause, thing.terms.start) else { return false };
    let is_of_trouble = clause.terms.get(end).is_some_and(|term| {
        matches!(term.sign, Some(Problem | Broken | Damage | Sick)) && !among(&term.word, "lost loss")
    });
    let can_lack = match thing.sign {
        Weather => thing.is("visibility de deicing"),
        Part => thing.is("spare spares hydraulic hyd apu brakes transponder atc"),
        Atc | Security => clause.is_at(end, "cover service clearance"),
        Bird | Lightning | Debris | Plain(_) => false,
        _ => true,
    };
    !(among(&not.word, "no without") && can_lack && !is_of_trouble)
}

fn is_witness(clause: &Clause, thing: &Thing) -> bool {
    let is_in_name = |term: &&Term| term.is("of on for") || term.is_flight() || term.is_id();
    let verb =
        predicate(clause, thing.terms.end + clause.terms[thing.terms.end..].iter().take_while(is_in_name).count());
    let object = clause.terms.iter().skip(verb + 1).position(|term| !term.is("in as being feeling himself herself"));
    let of_self = object.map(|place| verb + 1 + place).is_some_and(|at| {
        let of_other = clause.terms.get(at + 1).is_some_and(|term| term.sign == Some(Passenger));
        matches!(clause.terms[at].sign, Some(Sick | Lapsed | Lack)) && !of_other
    });
    let is_told = clause.leads(thing.terms.start, 2, "inform notify tell advise per");
    match thing.sign {
        Crew | Passenger => is_told || (clause.is_at(verb, WITNESSING) && !of_self),
        Atc | Security | Airport => is_told || (clause.is_at(verb, "reports reporting says") && object.is_some()),
        _ => false,
    }
}

/// The disruption's own verb, a denied trouble and a `not` that denies are none.
fn is_trouble(clause: &Clause, at: usize) -> bool {
    let term = &clause.terms[at];
    match (term.kind(), term.sign) {
        (Some(Kind::Delay), _) => !clause.any(|term| term.is_flight() || term.is_figure()),
        (Some(Kind::Airport), _) => false,
        _ if term.meaning == Meaning::Not => {
            let next = clause.terms.get(at + 1);
            !next.is_some_and(|next| matches!(next.sign, Some(Broken | Damage | Problem | Sick | Medical | Change)))
        }
        (_, Some(Broken | Damage | Problem | Sick | Medical | Strike | Hit)) => negation(clause, at).is_none(),
        _ => true,
    }
}

/// The thing that the trouble at `at` is said of: the one beside it, or else the nearest before it, or else after it.
fn sufferer(clause: &Clause, things: &[Thing], at: usize, trouble: Sign) -> Option<usize> {
    let is_negation = clause.terms[at].meaning == Meaning::Not;
    let leads_to = |start: usize| {
        clause.terms[at + 1..start].iter().all(|term| term.is("of with to the a an our") || term.is_place())
    };
    let ranked = things.iter().enumerate().filter_map(|(index, thing)| {
        let Range { start, end } = thing.terms;
        let rank = match () {
            // "No crew" is about what follows.
            () if start == at + 1 && is_negation => 0,
            () if end == at => 1,
            () if start > at && leads_to(start) => 2,
            () if end <= at && predicate(clause, end) == at => 3,
            () if is_negation => return None,
            () if end <= at => 4,
            () => 5,
        };
        thing.can_suffer(trouble, matches!(rank, 1 | 3)).then_some((rank, at.abs_diff(start), index))
    });
    ranked.min().map(|(.., index)| index)
}
