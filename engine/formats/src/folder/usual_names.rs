//! What airlines' systems call our columns.

const TAIL: &str = "reg|registration|regn|ac reg|acft reg|aircraft reg|aircraft registration|tail no|tail number|\
    tail num|aircraft|acft|ac";
const CREW_ID: &str = "staff no|staff number|staff nr|staff id|staff|employee no|employee number|employee id|emp no|\
    emp id|empl no|crew no|crew number|crew code|personnel no|pers no|crew|id";
const FLIGHT: &str = "flight|flt no|flight no|flight number|flt nr|flight nr|flt num|flight num|flt";
const FLIGHTS: &str = "flights|flts|flight nos|flight numbers|sectors|segments";
const STATION: &str = "stn|station|location|apt|port";
const ORIGIN: &str = "from|orig|org|dep stn|dep station|dep apt|dep airport|departure airport|departure station|adep|\
    board point|brd|dep";
const DESTINATION: &str =
    "to|dest|dst|arr stn|arr station|arr apt|arr airport|arrival airport|arrival station|ades|off point|arr";
const DEPARTURE: &str = "std|sobt|sched dep|scheduled departure|dep time|departure time|dep";
const ARRIVAL: &str = "sta|sibt|sched arr|scheduled arrival|arr time|arrival time|arr";
const DATE: &str = "flight date|flt date|dep date|departure date|travel date|duty date|roster date|dof|day";
const START: &str = "start time|begin|from";
const END: &str = "end time|finish|until|to";

/// A table, a column, and its other names, the surest first.
const NAMES: &[(&str, &str, &[&str])] = &[
    ("flights", "flight", &[FLIGHT]),
    ("flights", "origin", &[ORIGIN]),
    ("flights", "destination", &[DESTINATION]),
    ("flights", "departure", &[DEPARTURE]),
    ("flights", "arrival", &[ARRIVAL]),
    ("flights", "tail", &[TAIL]),
    ("flights", "date", &[DATE]),
    ("history", "origin", &[ORIGIN]),
    ("history", "destination", &[DESTINATION]),
    ("history", "departure", &[DEPARTURE]),
    ("history", "arrival", &[ARRIVAL]),
    ("history", "actual_departure", &["atd|aobt"]),
    ("history", "actual_arrival", &["ata|aibt"]),
    ("history", "tail", &[TAIL]),
    ("history", "flight", &[FLIGHT]),
    ("history", "date", &[DATE]),
    ("aircraft", "tail", &[TAIL]),
    ("aircraft", "type", &["ac type|acft type|aircraft type|subtype|equipment|eqp|eqpt|model|fleet"]),
    ("aircraft", "seats", &["config|configuration|cfg|seat config|cabin config|layout|version|capacity"]),
    ("aircraft", "min_turn_minutes", &["mgt|min ground time|minimum ground time|min turn|min turn time|mtt|tat"]),
    ("aircraft", "min_turn_minutes", &["min turnaround|turnaround|turn time"]),
    ("aircraft", "airport", &[STATION, "base|home base"]),
    ("crew", "crew_id", &[CREW_ID]),
    ("crew", "role", &["rank|position|pos|function"]),
    ("crew", "base", &["home base|crew base|domicile", STATION]),
    ("crew", "types", &["type ratings|type rating|ratings|rating|fleet|fleets|ac type|aircraft type|type|equipment"]),
    ("qualifications", "crew_id", &[CREW_ID]),
    ("qualifications", "qualification", &["qual|qual code"]),
    ("qualifications", "expires", &["expiry|expiry date|valid until|valid to"]),
    ("duties", "crew_id", &[CREW_ID]),
    ("duties", "kind", &["activity|activity code|activity type|duty code|duty type|duty|act|code|type"]),
    ("duties", "airport", &[STATION, "dep stn|base"]),
    ("duties", "start", &["ci|check in|sign on|sign in|duty start|on duty", START, "report time|report|rpt"]),
    ("duties", "end", &["co|check out|sign off|sign out|duty end|off duty|release|release time|rls", END]),
    ("duties", "legs", &[FLIGHTS, FLIGHT]),
    ("duties", "date", &[DATE]),
    ("bookings", "booking_id", &["pnr|record locator|recloc|rloc|locator|booking ref|booking reference|booking"]),
    ("bookings", "passengers", &["pax|pax count|no of pax|num pax|party size|party|nip|seats"]),
    ("bookings", "cabin", &["cabin class|compartment|cls|class|booking class|bkg class|rbd"]),
    ("bookings", "fare", &["fare amount|fare per pax|price"]),
    ("bookings", "legs", &[FLIGHTS, FLIGHT, "segment"]),
    ("bookings", "date", &[DATE]),
    ("bookings", "origin", &[ORIGIN]),
    ("bookings", "destination", &[DESTINATION]),
    ("bookings", "ssr", &["ssrs|ssr code|ssr codes"]),
    ("cargo", "awb", &["awb no|awb number|air waybill|mawb"]),
    ("cargo", "weight_kg", &["kg|kgs|gross kg"]),
    ("cargo", "codes", &["shc|sph|handling codes"]),
    ("cargo", "legs", &[FLIGHTS, FLIGHT]),
    ("cargo", "date", &[DATE]),
    ("maintenance", "tail", &[TAIL]),
    ("maintenance", "airport", &[STATION]),
    ("maintenance", "start", &[START]),
    ("maintenance", "end", &[END]),
    ("defects", "tail", &[TAIL]),
    ("defects", "item", &["mel|mel item|mel ref|mel no"]),
    ("defects", "category", &["cat|mel cat|mel category"]),
    ("defects", "found", &["raised|date raised|opened|date found"]),
    ("curfews", "airport", &[STATION]),
    ("capacity", "airport", &[STATION]),
    ("outages", "cause", &["reason"]),
    ("outages", "start", &[START]),
    ("outages", "end", &[END]),
    ("outages", "airport", &[STATION]),
];

pub(super) fn usual_names(table: &str, column: &str) -> impl Iterator<Item = &'static str> {
    let found = NAMES.iter().filter(move |entry| entry.0 == table && entry.1 == column);
    found.flat_map(|entry| entry.2).flat_map(|names| names.split('|'))
}
