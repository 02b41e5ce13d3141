//! How long a trouble with no estimate is taken to last.

use std::collections::BTreeMap;

use model::cause::Cause;
use model::ends::{SHORTEST, ends, learn};
use model::time::Time;

#[test]
fn the_first_end_lies_ahead_and_not_before_the_next_update() {
    let (from, lengths) = (Time(1000), [SHORTEST, 300, 800]);
    for waited in 0..600 {
        assert!(ends(lengths, from, None, from + waited)[0] > from + waited);
    }
    assert_eq!(ends(lengths, from, None, from + 29), [from + 45, from + 300, from + 800]);
    assert_eq!(ends(lengths, from, Some(from + 145), from), [from + 145, from + 400, from + 900]);
}

#[test]
fn each_end_is_the_mean_of_its_share_of_the_past() {
    let past = (1..=20).map(|hours| (Cause::Technical, hours * 60)).chain([(Cause::Crew, 600)]);
    assert_eq!(learn(past), BTreeMap::from([(Cause::Technical, [300, 780, 1110])]));
}
