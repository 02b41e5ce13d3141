//! The airports that the sample airline serves, and their curfews.

use model::network::Airport;

use crate::folder::write::Sheet;

/// A position in the list of stations.
pub(super) type Station = usize;

pub(super) const FRA: Station = 0;
pub(super) const MUC: Station = 1;
/// Far enough out in the Atlantic to need ETOPS.
pub(super) const PDL: Station = 2;
pub(super) const HAM: Station = 3;
pub(super) const BER: Station = 4;
pub(super) const ZRH: Station = 5;
pub(super) const LIS: Station = 6;
pub(super) const HUBS: [Station; 2] = [FRA, MUC];

/// Near and far alternate, so that a small airline, which takes only the first few, has both.
const CODES: [&str; 48] = [
    "FRA", "MUC", "PDL", "HAM", "BER", "ZRH", "LIS", "VIE", "LHR", "BCN", "CDG", "FCO", "CPH", "MAD", "AMS", "ARN",
    "WAW", "ATH", "MXP", "DUB", "PRG", "OSL", "BRU", "HEL", "GVA", "OPO", "BUD", "PMI", "VCE", "OTP", "LYS", "AGP",
    "KRK", "MAN", "NCE", "SOF", "ZAG", "EDI", "BLQ", "RIX", "GOT", "NAP", "BRE", "VLC", "TLS", "TLL", "LJU", "MLA",
];

/// A small fleet serves few airports, so that most routes have a later flight to rebook on.
pub(super) fn served_by(aircraft: usize) -> Vec<Airport> {
    CODES.into_iter().take(8 + aircraft / 2).filter_map(Airport::built_in).collect()
}

pub(super) fn curfews() -> Sheet {
    let mut sheet = Sheet::new("curfews.csv", "airport,from,to,movements,permit_until");
    for (station, from, to, permit_until) in [
        (FRA, "23:00", "05:00", "00:00"),
        (MUC, "00:00", "05:00", ""),
        (HAM, "23:00", "06:00", "00:00"),
        (ZRH, "23:30", "06:00", ""),
    ] {
        sheet.row(&[&CODES[station], &from, &to, &"both", &permit_until]);
    }
    sheet
}
