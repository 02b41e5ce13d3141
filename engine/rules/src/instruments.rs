//! The instruments that several rules cite.

use model::finding::Citation;

pub(crate) const AIR_OPERATIONS: Citation = ("ORO.", "Regulation (EU) 965/2012, Annex III, ORO.");
pub(crate) const CS_FTL: Citation = ("CS FTL", "EASA certification specifications, CS FTL");
pub(crate) const PART_117: Citation = ("117.", "14 CFR 117.");
pub(crate) const PART_121: Citation = ("121.", "14 CFR 121.");
pub(crate) const US_RULES: Citation = ("14 CFR", "14 CFR");
pub(crate) const APPR: Citation = ("APPR", "Air Passenger Protection Regulations, SOR/2019-150,");
pub(crate) const MEL: Citation =
    ("MEL", "FAA MMEL Policy Letter 25, EASA CS-MMEL and the airline's minimum equipment list: MEL");
pub(crate) const ICAO: Citation = ("ICAO", "ICAO");
pub(crate) const IATA: Citation = ("IATA", "IATA");

pub const PASSENGER_LAW: &[Citation] = &[
    US_RULES,
    ("Reg. 261/2004", "Regulation (EC) 261/2004"),
    ("UK261", "Regulation 261/2004 as retained in the UK by SI 2019/278,"),
    APPR,
];
pub const CARGO_LAW: &[Citation] = &[MEL, ICAO, IATA, ("Montreal", "Montreal")];
