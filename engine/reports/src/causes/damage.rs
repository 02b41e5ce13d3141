//! Whose doing it is when an aircraft or a runway has been harmed.

use model::cause::Cause;

use super::blame::{Blame, Setting, either, firm};
use super::things::{Scene, Thing};
use crate::words::signs::Sign::*;

impl Scene<'_> {
    pub(super) fn is_spill(&self) -> bool {
        let is_lying =
            self.says("fuel oil petrol kerosene") && self.says("on") && !self.shows(&[Broken, Problem, Lack]);
        self.says("runway rwy taxiway") && (is_lying || self.says("spill spills spillage spilt spilled"))
    }

    /// Where something has damaged the aircraft, what did it decides.
    pub(super) fn harm(&self, setting: &Setting) -> Option<Vec<Blame>> {
        let is_aircraft = |thing: &Thing| {
            matches!(thing.sign, Aircraft | Part | Fitting) && !thing.is_of(&[Airport, Installation, Vehicle])
        };
        let of_aircraft = self.things.iter().any(is_aircraft);
        let of_other = !of_aircraft && (self.has(&[Crew, Passenger, Atc]) || self.has_airport_as_subject());
        let is_harmed = self.shows(&[Hit, Damage]) || (self.says("hail") && self.shows(&[Broken]) && of_aircraft);
        if of_other || !is_harmed || self.has(&[Bird, Lightning, Debris]) {
            return None;
        }
        let on_the_ramp = self.things.iter().filter(|it| matches!(it.sign, Vehicle | Installation | Handling)).count();
        let is_the_agent = of_aircraft || (on_the_ramp == 1 && (self.shows(&[Hit]) || self.says("by")));
        let by_aircraft = self.has(&[Aircraft]) && self.says("another other third");
        Some(match () {
            // Airhelp C-264/20.
            () if by_aircraft && self.says("airline airlines carrier operator party") => {
                vec![firm(Cause::OutsideDamage)]
            }
            () if by_aircraft => either(Cause::Other, Cause::OutsideDamage),
            () if on_the_ramp > 0 && is_the_agent && self.has(&[Weather]) => either(Cause::Technical, Cause::Weather),
            // Siewert C-394/14: stairs, bridges and trucks are part of every turn.
            () if on_the_ramp > 0 && is_the_agent => vec![firm(Cause::Technical)],
            () if on_the_ramp == 0
                && self.has(&[Weather])
                && (self.shows(&[Damage]) || self.says("hail"))
                && !self.says("and") =>
            {
                vec![firm(if of_aircraft || setting.names_a_part || self.says("hail") {
                    Cause::OutsideDamage
                } else {
                    Cause::Weather
                })]
            }
            // Whatever lay there.
            () if of_aircraft && self.says("by") && self.says("runway rwy taxiway") => vec![firm(Cause::OutsideDamage)],
            () => return None,
        })
    }

    /// Germanwings C-501/17. Metal in an engine's oil is its own.
    pub(super) fn debris(&self, thing: &Thing, setting: &Setting) -> Vec<Blame> {
        let on_runway = self.has(&[Airport]);
        let is_foreign = on_runway || setting.names_a_tyre || thing.is("fod foreign") || self.shows(&[Hit]);
        let has_harmed = setting.names_a_part || setting.is_of_aircraft || self.shows(&[Hit, Damage]);
        match () {
            () if is_foreign && has_harmed => vec![firm(Cause::OutsideDamage)],
            () if on_runway => vec![firm(Cause::Airport)],
            () if is_foreign => vec![firm(Cause::OutsideDamage)],
            () if thing.is("screw nail") || self.says("oil filter chip metal") => vec![firm(Cause::Technical)],
            () => either(Cause::Other, Cause::OutsideDamage),
        }
    }
}
