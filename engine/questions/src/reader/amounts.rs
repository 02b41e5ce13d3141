//! How much: comparisons with their units, and units that stand for what they measure.

use super::grammar;
use super::terms::Said;
use super::vocabulary::{Amount, Term, Tested, Unit, Word};
use crate::plan::{Aggregate, Test};

/// A figure with its unit on either side, or hours and minutes together.
fn figure(terms: &[&Term]) -> Option<(f64, Option<Unit>, usize)> {
    use Term::{Number, Unit as In};
    Some(match terms {
        [Number(hours), In(Unit("minutes", 60.0)), Number(minutes), In(unit @ Unit("minutes", 1.0)), ..] => {
            (hours * 60.0 + minutes, Some(*unit), 4)
        }
        [Number(value), In(unit), ..] | [In(unit @ Unit("money", _)), Number(value), ..] => (*value, Some(*unit), 2),
        [Number(value), ..] => (*value, None, 1),
        _ => return None,
    })
}

pub(super) fn amount(terms: &[&Term]) -> Option<(Term, usize)> {
    let (test, field, start) = match terms.first()? {
        Term::Compare(test, field) => (Some(*test), *field, 1),
        Term::Word(Word::Within) => (Some(Test::AtMost), None, 1),
        Term::Word(Word::Between) => (Some(Test::Between), None, 1),
        _ => (None, None, 0),
    };
    let (value, unit, length) = figure(&terms[start..])?;
    let (end, scaled) = (start + length, |value: f64, unit: Option<Unit>| value * unit.map_or(1.0, |unit| unit.1));
    let (test, values, unit, end) = match (test, terms.get(end)) {
        (Some(Test::Between), Some(Term::Word(Word::And | Word::To))) | (None, Some(Term::Word(Word::To)))
            if test.is_some() || figure(&terms[end + 1..]).is_some_and(|it| it.1.is_some()) =>
        {
            let (most, its_unit, length) = figure(&terms[end + 1..])?;
            (
                Some(Test::Between),
                vec![scaled(value, unit.or(its_unit)), scaled(most, its_unit.or(unit))],
                its_unit.or(unit),
                end + 1 + length,
            )
        }
        (Some(Test::Between), _) => return None,
        (None, Some(Term::Word(word @ (Word::OrMore | Word::OrLess)))) => {
            let later = match terms.get(end + 1) {
                Some(Term::Unit(later)) if unit.is_none() => Some(*later),
                _ => None,
            };
            let test = if *word == Word::OrMore { Test::AtLeast } else { Test::AtMost };
            (Some(test), vec![scaled(value, unit.or(later))], unit.or(later), end + 1 + usize::from(later.is_some()))
        }
        _ => (test, vec![scaled(value, unit)], unit, end),
    };
    Some((Term::Amount(Amount { test, values, unit, field }), end))
}

impl Amount {
    /// Whether a field can be measured so. A length needs its unit, which could be minutes or hours.
    pub fn fits(&self, field: &str) -> bool {
        match (self.unit.map(|unit| unit.0), grammar::holds(field)) {
            (Some("kg"), _) if field == "size" => true,
            (Some(unit), "hours") => unit == "minutes",
            (Some(unit), holds) => unit == holds,
            // Nobody counts a delay in tens of hours.
            (None, "minutes")
                if field == "delay" && self.test.is_some() && self.values.iter().all(|it| *it >= 10.0) =>
            {
                true
            }
            (None, "minutes") => field == "etops" || self.values == [0.0],
            (None, _) => grammar::is_figure(field),
        }
    }

    pub fn of(&self, field: &'static str, usual: Test) -> Tested {
        let divisor = if self.unit.is_some() && grammar::holds(field) == "hours" { 60.0 } else { 1.0 };
        let field = if field == "size" && self.unit.is_some() { "weight" } else { field };
        Tested {
            field,
            test: self.test.unwrap_or(usual),
            values: self.values.iter().map(|it| (it / divisor).to_string()).collect(),
        }
    }

    /// What its unit alone says that it measures.
    pub(crate) fn usual_field(&self) -> Option<&'static str> {
        self.unit.and_then(measured_in)
    }
}

fn measured_in(Unit(holds, _): Unit) -> Option<&'static str> {
    let fields =
        [("minutes", "duration"), ("kg", "weight"), ("km", "distance"), ("money", "fare"), ("percent", "load_factor")];
    fields.into_iter().find(|it| it.0 == holds).map(|it| it.1)
}

/// A unit with no figure: "per hour", "how many kilos", "the block time in hours".
pub(super) fn read_bare_units(said: &mut [Said]) {
    for at in 0..said.len() {
        let Term::Unit(unit) = said[at].term else { continue };
        let measures = |it: &Said| match &it.term {
            Term::Field(field) | Term::Rank(_, Some(field)) => grammar::holds(field) == unit.0,
            _ => false,
        };
        let other = said.iter().position(measures);
        let delayed = said.iter().position(|it| matches!(&it.term, Term::Is(Tested { field: "delay", .. })));
        said[at].term = match (unit, other) {
            (Unit("minutes", 1440.0), _) => Term::Field("date"),
            (Unit("minutes", 60.0), _) if !said[at].is_plural() => Term::Field("hour"),
            (Unit("minutes", 60.0), Some(other)) if said[other].term == Term::Field("duration") => {
                said[other].term = Term::Field("hours");
                Term::Filler
            }
            (Unit("minutes", 60.0), None) if delayed.is_none() => Term::Field("hours"),
            (Unit(_, 1.0), Some(_)) => Term::Filler,
            (Unit("percent", _), None) => Term::Total(Aggregate::Percent),
            (Unit("minutes", 1.0 | 60.0), None) if delayed.is_some() => Term::Field("delay"),
            (Unit("minutes" | "km", 1.0) | Unit("kg", _), None) => measured_in(unit).map_or(Term::Unknown, Term::Field),
            _ => Term::Unknown,
        };
    }
}
