//! A cause that a clause points to, and how surely.

use model::cause::Cause;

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

pub(super) fn weak(cause: Cause) -> Blame {
    Blame { is_weak: true, ..firm(cause) }
}

/// Both fit, and neither explains the other.
pub(super) fn either(one: Cause, other: Cause) -> Vec<Blame> {
    vec![firm(one), firm(other)]
}
