//! The names and figures that a text holds, and when one of a report's bears out one of a model's.

use model::network::Airport;

use crate::Desk;
use crate::disruptions::retiming::adds_to_a_delay;
use crate::disruptions::stamps::{Stamp, stamp};
use crate::grammar::clauses::Clause;
use crate::words::meaning::{Kind, Meaning};
use crate::words::term::Term;
use crate::words::vocabulary::NOT_THE_FLIGHT;

#[derive(Clone, Copy)]
pub(crate) struct Mention<'a> {
    pub clause: &'a Clause<'a>,
    /// The clause's place in the text.
    pub index: usize,
    pub at: usize,
}

pub(crate) fn mentions<'a>(clauses: &'a [Clause<'a>]) -> Vec<Mention<'a>> {
    let of =
        |(index, clause): (usize, &'a Clause)| (0..clause.terms.len()).map(move |at| Mention { clause, index, at });
    clauses.iter().enumerate().flat_map(of).collect()
}

impl<'a> Mention<'a> {
    pub fn term(&self) -> &'a Term<'a> {
        &self.clause.terms[self.at]
    }

    pub fn is_name(&self) -> bool {
        self.term().is_flight() || self.term().is_id()
    }

    /// It says how much or when, so it belongs to one subject.
    pub fn is_measure(&self) -> bool {
        let term = self.term();
        term.is_figure()
            || term.is_update()
            || matches!(term.meaning, Meaning::Rate(..) | Meaning::Day(_) | Meaning::Doors)
    }

    /// Whether a model needs the report's word for it.
    pub fn is_claim(&self) -> bool {
        let term = self.term();
        let is_measure = self.is_measure() && term.meaning != Meaning::NoEnd;
        self.is_name() || is_measure || term.is_place() || matches!(term.meaning, Meaning::Role(Some(_)))
    }

    /// Whether it is the start, as in `from 12:00`, or the end; `None` if nothing says.
    fn starts(&self) -> Option<bool> {
        let (clause, at) = (self.clause, self.at);
        let place = |at: usize| clause.terms.get(at).is_some_and(Term::is_place);
        match () {
            () if clause.leads(at, 1, "from since ex between") => Some(true),
            () if clause.leads(at, 1, "until till til to into") => Some(false),
            () if clause.is_at(at + 1, "- / > to") && place(at + 2) => Some(true),
            () if clause.leads(at, 1, "- / >") && place(at.wrapping_sub(2)) => Some(false),
            () => None,
        }
    }

    /// The 20 minutes to the next update, or the time that a part arrives, is no measure of a disruption.
    fn is_beside_the_point(&self, kind: Kind) -> bool {
        let (clause, at) = (self.clause, self.at);
        let is_headless = !clause.any(|term| term.is_flight() || term.is_id() || term.kind().is_some());
        let of_cause = kind == Kind::Delay && clause.terms[..at].iter().any(Term::is_cause);
        clause.is_aside
            || clause.leads(at, 4, "update updates info information news decision")
            || adds_to_a_delay(clause, at)
            || (is_headless && (of_cause || clause.says(NOT_THE_FLIGHT)))
    }

    /// Whether these words of the report bear out `claim`, which is part of a disruption of this `kind`.
    pub fn bears_out(&self, claim: &Mention, kind: Kind, desk: &Desk) -> bool {
        let (clause, at) = (self.clause, self.at);
        if self.term().is_figure() && self.is_beside_the_point(kind) {
            return false;
        }
        match (&self.term().meaning, &claim.term().meaning) {
            (Meaning::Flight { airline, number }, Meaning::Flight { airline: code, number: claimed }) => {
                number == claimed && (airline == code || (airline.is_empty() && *code == desk.network.airline.code))
            }
            (Meaning::Number, Meaning::Flight { number, .. }) => {
                self.term().written == number && !clause.is_at(at + 1, NOT_THE_FLIGHT)
            }
            (Meaning::Place(codes), Meaning::Place(claimed)) => {
                // "The Lisbon flight" must not become the one to Lisbon.
                let picks_leg = kind != Kind::Diversion && claim.starts().is_some();
                codes == claimed && (!picks_leg || self.starts() == claim.starts())
            }
            (Meaning::Word, Meaning::Place(claimed)) if kind == Kind::Diversion => {
                let named = claimed.first().and_then(|code| Airport::built_in(code));
                named.is_some_and(|airport| {
                    [&airport.city, &airport.code].iter().any(|it| it.eq_ignore_ascii_case(self.term().written))
                })
            }
            (Meaning::Length(minutes), Meaning::Length(claimed)) => {
                let ends = kind != Kind::Delay && clause.leads(at, 4, "back ready returns reopens");
                minutes == claimed && (clause.is_relative(at) && !ends) == claim.clause.is_relative(claim.at)
            }
            (Meaning::Time(time), Meaning::Time(claimed)) => {
                // "1200-1500Z" names its clock once.
                let basis = time.basis.or_else(|| match clause.terms.get(at + 2)?.meaning {
                    Meaning::Time(end) => end.basis,
                    _ => None,
                });
                let (stamped, claimed_stamp) = (stamp(clause, at), stamp(claim.clause, claim.at));
                let is_sure = matches!(stamped, Stamp::Arrival | Stamp::Departure | Stamp::DoorsClosed);
                (time.minutes, time.either_half) == (claimed.minutes, claimed.either_half)
                    && [time.basis, basis].contains(&claimed.basis)
                    && self.starts().zip(claim.starts()).is_none_or(|(own, claimed)| own == claimed)
                    && (!kind.is_of_a_flight() || !is_sure || stamped == claimed_stamp)
            }
            (Meaning::Stranger | Meaning::Vague, _) => false,
            (own, claimed) => own == claimed,
        }
    }

    /// "2 hours, correction, 3 hours".
    pub fn is_corrected(&self, all: &[Mention]) -> bool {
        let later = all.iter().skip_while(|other| (other.index, other.at) <= (self.index, self.at));
        let mut later = later.skip_while(|other| !other.term().is("correction sorry make mean"));
        later.next().is_some() && later.take(4).any(|other| other.term().is_figure())
    }
}
