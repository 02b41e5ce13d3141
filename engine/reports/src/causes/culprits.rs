//! The causes that one clause points to. The line between the airline's own and the extraordinary is the Court of
//! Justice's.

use model::cause::Cause;
use text::scan::among;

use super::blame::{Blame, CIRCUMSTANCES, Setting, either, firm, weak};
use super::things::{Scene, Thing};
use crate::gaps::{Choice, Gap, Missing};
use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign::*;
use crate::words::term::Term;
use crate::words::vocabulary::TELLING;

/// A fault that nothing from outside explains.
const OWN_FAULT: Blame = Blame { cause: Cause::Technical, is_weak: false, roots: &[] };

impl Scene<'_> {
    pub fn blames(&self, setting: &Setting) -> Result<Vec<Blame>, Gap> {
        let mut found = match self.harm(setting) {
            // Moens C-159/18.
            _ if self.is_spill() => {
                vec![firm(Cause::Airport)]
            }
            Some(harm) => harm,
            None => {
                let named = self.things.iter().flat_map(|thing| self.blame(thing, setting));
                named.chain(self.loose.iter().flat_map(|term| self.unattached(term))).collect()
            }
        };
        if self.lacks_crew() {
            found.retain(|blame| !CIRCUMSTANCES.contains(&blame.cause));
            found.push(firm(Cause::Crew));
        } else if self.shows(&[Strike]) {
            // The rest name the strikers.
            found.retain(|blame| {
                blame.cause == Cause::Weather || (blame.cause == Cause::Technical && self.has(&[Part]))
            });
            found.push(firm(self.strikers(setting)?));
        } else if self.things.iter().any(|thing| thing.sign == Airport && thing.suffers(&[Blocked])) {
            // What blocks a runway is another's aircraft.
            found.retain(|blame| blame.cause != Cause::Technical);
        }
        if self.says("cleared fixed resolved improved improving repaired rectified") {
            found.iter_mut().for_each(|blame| blame.is_weak = true);
        }
        Ok(found)
    }

    fn blame(&self, thing: &Thing, setting: &Setting) -> Vec<Blame> {
        let is_troubled = thing.troubles.iter().any(|term| term.sign != Some(Change));
        let is_all_it_says = self.clause.terms.iter().enumerate().all(|(at, term)| {
            thing.terms.contains(&at) || term.is("the a our for on both all") || term.kind().is_some()
        });
        let cause = match thing.sign {
            sign if sign.is_equipment() => return self.equipment(thing, setting),
            Plain(cause) => cause,
            Aircraft if thing.suffers(&[Broken, Damage, Repair, Problem, Hit]) => {
                // "D-AZZA grounded" and "awaiting repair" leave the cause to be told.
                let is_open = |term: &&Term| term.kind().is_some() || term.sign == Some(Repair) || term.is("down");
                return vec![Blame { is_weak: thing.troubles.iter().all(is_open), ..firm(Cause::Technical) }];
            }
            Crew if is_troubled || is_all_it_says => Cause::Crew,
            Crew if self.is_of_crew() && self.has(&[Weather, Security]) => Cause::Crew,
            Crew if thing.suffers(&[Change]) || self.clause.is_reason || self.ends_with(thing) => {
                return vec![weak(Cause::Crew)];
            }
            Passenger if thing.suffers(&[Unruly]) => Cause::Security,
            Passenger if thing.suffers(&[Sick, Medical]) => Cause::Medical,
            Passenger if thing.suffers(&[Lack, Lapsed]) => return vec![weak(Cause::Other)],
            Installation if thing.is_of(&[Aircraft, Part]) => Cause::Technical,
            // "Collapsed in the jet bridge"
            Installation
                if !is_troubled
                    && thing.is("jet jetbridge airbridge jetway")
                    && self.clause.leads(thing.terms.start, 2, "in on") =>
            {
                return vec![weak(Cause::Airport)];
            }
            Installation => Cause::Airport,
            Airport if is_troubled => Cause::Airport,
            Atc | Security | Weather if thing.suffers(&[Broken]) => return self.unnamed_equipment(thing),
            // "Tower advises" may only be the source.
            Atc if self.clause.is_at(thing.terms.end, TELLING) => return vec![weak(Cause::Atc)],
            Atc => Cause::Atc,
            Bird if self.may_name_a_fitting(thing) => return vec![OWN_FAULT, firm(Cause::BirdStrike)],
            Lightning if self.may_name_a_fitting(thing) => return vec![OWN_FAULT, firm(Cause::Lightning)],
            Security if self.may_name_a_fitting(thing) => return vec![OWN_FAULT, firm(Cause::Security)],
            Slot => return vec![weak(Cause::Atc)],
            Security => Cause::Security,
            Weather => Cause::Weather,
            Bird if self.has(&[Airport]) && !self.strikes(thing) => Cause::Airport,
            Bird => Cause::BirdStrike,
            Lightning if self.has(&[Atc]) || self.has_airport_as_subject() => Cause::Weather,
            Lightning
                if !self.strikes(thing) && (self.has(&[Weather]) || self.says("ramp near area warning alert")) =>
            {
                Cause::Weather
            }
            Lightning => Cause::Lightning,
            Debris => return self.debris(thing, setting),
            Vehicle if thing.is_of(&[Weather]) && thing.suffers(&[Broken]) => {
                return either(Cause::Other, Cause::Weather);
            }
            Vehicle if thing.is_of(&[Weather]) => Cause::Weather,
            // Touristic Aviation Services C-405/23.
            Vehicle | Handling if is_troubled && thing.is_of(&[Airport]) => Cause::Airport,
            Vehicle | Handling if thing.is_of(&[Security]) => Cause::Security,
            Vehicle | Handling if is_troubled => Cause::Other,
            _ => return Vec::new(),
        };
        vec![firm(cause)]
    }

    /// A `bird screen` or a `security seal` can be missing or broken, and a bird cannot.
    fn may_name_a_fitting(&self, thing: &Thing) -> bool {
        let rest = &self.clause.terms[thing.terms.end..];
        let is_noun = |term: &Term| term.is_strange() || term.sign == Some(Fitting);
        let is_faulty = rest.iter().any(|term| term.word == "missing" || term.sign == Some(Broken));
        let has_struck = thing.head.plain.contains("strike") || self.shows(&[Hit, Damage]);
        rest.first().is_some_and(is_noun) && is_faulty && !has_struck
    }

    fn ends_with(&self, thing: &Thing) -> bool {
        self.clause.terms[thing.terms.end..].iter().all(|term| term.kind().is_some() || term.is_figure())
    }

    fn strikes(&self, thing: &Thing) -> bool {
        thing.head.plain.contains("strike") || self.shows(&[Hit, Damage]) || self.has(&[Part])
    }

    fn unattached(&self, term: &Term) -> Vec<Blame> {
        let at_airport = self.things.iter().any(|thing| thing.is("airport terminal"));
        match term.sign {
            Some(Broken) if term.kind() == Some(Kind::Grounded) => vec![weak(Cause::Technical)],
            Some(Broken | Damage) if at_airport => either(Cause::Technical, Cause::Airport),
            Some(Broken | Damage) => vec![firm(Cause::Technical)],
            Some(Repair) if self.has(&[Airport]) && !self.says("engineer engineers") => vec![weak(Cause::Airport)],
            Some(Repair) => vec![weak(Cause::Technical)],
            Some(Lack) if self.says("part parts") => vec![weak(Cause::Technical)],
            Some(Problem) if term.is("warning snag") => vec![weak(Cause::Technical)],
            Some(Blocked) if self.has(&[Airport]) => vec![firm(Cause::Airport)],
            Some(Blocked) if term.word.starts_with("congest") || term.meaning == Meaning::Cause => {
                vec![weak(Cause::Airport)]
            }
            Some(Unruly) => vec![firm(Cause::Security)],
            // TAP C-156/22: only a passenger's illness is extraordinary.
            Some(Medical) if self.says("cockpit") => vec![firm(Cause::Crew)],
            Some(Medical) => vec![Blame { roots: &[Cause::Crew], ..firm(Cause::Medical) }],
            Some(Sick) if term.kind().is_some() => Vec::new(),
            Some(Sick) if term.word.starts_with("fatigue") || among(&term.word, "unfit off") => vec![firm(Cause::Crew)],
            Some(Sick) => vec![weak(Cause::Crew), weak(Cause::Medical)],
            _ => Vec::new(),
        }
    }

    /// Airhelp C-28/20.
    fn strikers(&self, setting: &Setting) -> Result<Cause, Gap> {
        let outsiders = "airport handler handlers handling ground baggage general national fuel fuellers firefighters \
            fuelers refuellers refuelers customs security police border rail train fire";
        match () {
            () if self.names_atc() => Ok(Cause::Atc),
            () if self.says("our own company") || self.has(&[Crew]) => Ok(Cause::OwnStrike),
            () if self.says(outsiders) => Ok(Cause::OutsideStrike),
            () if setting.names_atc => Ok(Cause::Atc),
            () => Err(Missing::Cause
                .ask("who is on strike (our own staff, outside staff or ATC)")
                .offering([Cause::OwnStrike, Cause::OutsideStrike, Cause::Atc].map(Choice::of_cause))),
        }
    }
}
