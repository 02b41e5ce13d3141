//! Whose equipment has failed.

use model::cause::Cause;

use super::blame::{Blame, Setting, either, firm, weak};
use super::things::{Scene, Thing};
use crate::words::meaning::Meaning;
use crate::words::signs::Sign::*;
use crate::words::term::Term;

impl Scene<'_> {
    /// Whose it is decides, and not what it is for.
    pub(super) fn equipment(&self, thing: &Thing, setting: &Setting) -> Vec<Blame> {
        let is_named_for_fault = matches!(thing.sign, Part | Component) || thing.is_of(&[Part, Installation]);
        if thing.troubles.is_empty() && !is_named_for_fault {
            // "ATC staffing" and "security scanner" still name who is at fault.
            let owner = [(Atc, Cause::Atc), (Security, Cause::Security)].into_iter().find(|it| thing.is_of(&[it.0]));
            return match owner {
                Some((_, cause)) if thing.sign != Fitting => vec![firm(cause)],
                _ if thing.sign == Office && thing.is_of(&[Airport]) => vec![firm(Cause::Airport)],
                _ if thing.is_of(&[Weather, Atc, Security]) => vec![weak(Cause::Technical)],
                _ => Vec::new(),
            };
        }
        let is_anybodys = matches!(thing.sign, Device | Office);
        let in_building = self.things.iter().any(|other| {
            other.sign == Airport && (other.is("terminal") || (is_anybodys && other.is("airport airports airfield")))
        });
        let is_deicing = thing.owners.iter().any(|term| term.plain.ends_with("icing"));
        let is_aboard = setting.is_of_aircraft
            || setting.names_a_part
            || self.has(&[Aircraft])
            || self.says("inop inoperative u onboard board fault leak");
        let cause = match () {
            () if thing.is_of(&[Aircraft, Part]) => Cause::Technical,
            () if thing.is_of(&[Vehicle]) => Cause::Other,
            () if thing.sign == Part => Cause::Technical,
            // SATA C-308/21.
            () if thing.is_of(&[Airport, Installation]) => Cause::Airport,
            () if is_anybodys && (thing.is_of(&[Atc]) || self.has(&[Atc]) || self.says("centre center")) => Cause::Atc,
            () if thing.is_of(&[Atc]) => return either(Cause::Technical, Cause::Atc),
            () if is_anybodys && thing.is_of(&[Security]) => Cause::Security,
            () if in_building && !self.says("our") && !thing.is_of(&[Weather]) => Cause::Airport,
            () if is_anybodys && is_deicing && !setting.is_of_aircraft => {
                return either(Cause::Technical, Cause::Weather);
            }
            () if thing.sign == Office || (is_anybodys && thing.is_of(&[Office, Handling])) => Cause::Other,
            () if thing.is("fuel") && thing.suffers(&[Lack]) && self.says("airport") => Cause::Airport,
            // It may be the airport's supply or apron, or the airline's own fuelling.
            () if thing.is("fuel")
                && (thing.suffers(&[Blocked]) || thing.suffers(&[Lack]) && self.clause.any(Term::is_place)) =>
            {
                return vec![weak(Cause::Other), weak(Cause::Airport)];
            }
            () if thing.is("fuel") && !thing.suffers(&[Broken, Problem]) => Cause::Other,
            () if thing.sign == Device && self.is_bare(thing) && !setting.is_of_aircraft && !self.has(&[Aircraft]) => {
                return self.ownerless(thing);
            }
            () if thing.is("radar radars") && thing.owners.is_empty() && !is_aboard => {
                return either(Cause::Technical, Cause::Atc);
            }
            // A system by a name that we do not know may be on the ground.
            () if thing.is("system systems software network") && thing.owners.is_empty() && !is_aboard => {
                let is_ours = self.says("our company");
                return if is_ours { vec![firm(Cause::Other)] } else { either(Cause::Technical, Cause::Other) };
            }
            () => Cause::Technical,
        };
        vec![firm(cause)]
    }

    /// No word before it says which it is.
    fn is_bare(&self, thing: &Thing) -> bool {
        let before = self.clause.terms[..thing.terms.start].last();
        let is_noun =
            |term: &Term| term.meaning == Meaning::Word && term.sign.is_none() && !term.is("a the of : by with");
        thing.owners.is_empty() && !before.is_some_and(is_noun)
    }

    fn ownerless(&self, thing: &Thing) -> Vec<Blame> {
        let theirs = if thing.is("radar radars") { Cause::Atc } else { Cause::Airport };
        match () {
            () if self.says("our") && theirs == Cause::Airport => vec![firm(Cause::Other)],
            () if self.says("inop inoperative u our onboard board") => vec![firm(Cause::Technical)],
            () if thing.is("radar radars power") && (self.says("outage") || self.clause.any(Term::is_place)) => {
                vec![firm(theirs)]
            }
            () => either(Cause::Technical, theirs),
        }
    }

    /// `Windshear detection inop`: the weather cannot break, so some equipment that goes by its name has.
    pub(super) fn unnamed_equipment(&self, thing: &Thing) -> Vec<Blame> {
        let is_beside = self.clause.terms.get(thing.terms.end).is_some_and(|next| next.sign == Some(Broken));
        let is_deicing = thing.head.plain.ends_with("icing");
        match thing.sign {
            Weather if is_deicing || self.clause.terms.len() > thing.terms.end + 3 => {
                either(Cause::Technical, Cause::Weather)
            }
            Weather => vec![firm(Cause::Technical)],
            Atc if self.says("failure failed") && (is_beside || !self.says("no")) => vec![firm(Cause::Atc)],
            Atc => either(Cause::Technical, Cause::Atc),
            _ => either(Cause::Technical, Cause::Security),
        }
    }
}
