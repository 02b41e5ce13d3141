//! The causes that one clause points to. The line between the airline's own and the extraordinary is the Court of
//! Justice's.

use model::cause::Cause;
use text::scan::among;

use crate::gaps::{Choice, Gap, Missing};
use crate::meaning::{Kind, Meaning};
use crate::signs::Sign::*;
use crate::term::Term;
use crate::things::{Scene, Thing};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Blame {
    pub cause: Cause,
    /// It counts only where nothing surer is given.
    pub is_weak: bool,
    /// It may be no more than an effect of one of these.
    pub roots: &'static [Cause],
}

/// What the whole statement shows, beyond the clause.
pub(crate) struct Setting {
    pub is_of_aircraft: bool,
    pub names_a_part: bool,
    pub names_a_tyre: bool,
    pub names_atc: bool,
}

/// What may keep a crew from their flight. It is still the crew that is missing.
pub(crate) const CIRCUMSTANCES: [Cause; 5] =
    [Cause::Weather, Cause::Security, Cause::Airport, Cause::OutsideStrike, Cause::Other];

pub(crate) fn firm(cause: Cause) -> Blame {
    let roots: &[Cause] = match cause {
        Cause::Technical => &[Cause::BirdStrike, Cause::Lightning, Cause::OutsideDamage],
        Cause::Weather => &[Cause::Lightning, Cause::OutsideDamage],
        Cause::Atc => &[Cause::Weather],
        Cause::Airport => &[Cause::Weather, Cause::Security, Cause::Atc, Cause::OutsideStrike, Cause::OutsideDamage],
        Cause::Security => &[Cause::OutsideStrike, Cause::OutsideDamage],
        Cause::Crew => &[Cause::OwnStrike],
        _ => &[],
    };
    Blame { cause, is_weak: false, roots }
}

fn weak(cause: Cause) -> Blame {
    Blame { is_weak: true, ..firm(cause) }
}

/// Both fit, and neither explains the other.
fn either(one: Cause, other: Cause) -> Vec<Blame> {
    vec![firm(one), firm(other)]
}

impl Scene<'_> {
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

    fn is_spill(&self) -> bool {
        let is_lying =
            self.says("fuel oil petrol kerosene") && self.says("on") && !self.shows(&[Broken, Problem, Lack]);
        self.says("runway rwy taxiway") && (is_lying || self.says("spill spills spillage spilt spilled"))
    }

    /// Whether a crew member is who it speaks of, in whatever words.
    pub fn is_of_crew(&self) -> bool {
        self.things.first().is_some_and(|it| it.sign == Crew && it.terms.start <= 1)
            && !self.clause.any(Term::is_flight)
    }

    /// Where something has damaged the aircraft, what did it decides.
    fn harm(&self, setting: &Setting) -> Option<Vec<Blame>> {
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

    pub fn names_atc(&self) -> bool {
        self.things.iter().any(|thing| thing.sign == Atc || thing.is_of(&[Atc]))
    }

    fn has_airport_as_subject(&self) -> bool {
        self.things.iter().any(|thing| thing.sign == Airport && !thing.is_scene)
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
            Installation => Cause::Airport,
            Airport if is_troubled => Cause::Airport,
            Atc | Security | Weather if thing.suffers(&[Broken]) => return self.unnamed_equipment(thing),
            Atc => Cause::Atc,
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

    fn ends_with(&self, thing: &Thing) -> bool {
        self.clause.terms[thing.terms.end..].iter().all(|term| term.kind().is_some() || term.is_figure())
    }

    fn strikes(&self, thing: &Thing) -> bool {
        thing.head.plain.contains("strike") || self.shows(&[Hit, Damage]) || self.has(&[Part])
    }

    /// Whose it is decides, and not what it is for.
    fn equipment(&self, thing: &Thing, setting: &Setting) -> Vec<Blame> {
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
    fn unnamed_equipment(&self, thing: &Thing) -> Vec<Blame> {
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

    /// Germanwings C-501/17. Metal in an engine's oil is its own.
    fn debris(&self, thing: &Thing, setting: &Setting) -> Vec<Blame> {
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

    fn unattached(&self, term: &Term) -> Vec<Blame> {
        let at_airport = self.things.iter().any(|thing| thing.is("airport terminal"));
        match term.sign {
            Some(Broken) if term.kind() == Some(Kind::Grounded) => vec![weak(Cause::Technical)],
            Some(Broken | Damage) if at_airport => either(Cause::Technical, Cause::Airport),
            Some(Broken | Damage) => vec![firm(Cause::Technical)],
            Some(Repair) if self.has(&[Airport]) && !self.says("engineer engineers") => vec![weak(Cause::Airport)],
            Some(Repair) => vec![weak(Cause::Technical)],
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
            customs security police border rail train fire";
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
