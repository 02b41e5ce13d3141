//! The words of a reason: things, and what can be wrong with them. None is a cause until it is read with the rest.

use std::collections::BTreeSet;

use Sign::*;
use formats::messages::codes::of_delay;
use model::cause::Cause;

use super::meaning::{Kind, Meaning};
use super::pieces::Text;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sign {
    Aircraft,
    /// Only aircraft have it.
    Part,
    /// Mostly an aircraft's, and named only when it is at fault.
    Component,
    /// Mostly an aircraft's, and also named in passing.
    Fitting,
    /// Anybody's.
    Device,
    /// The airline's own, unless it is said to be another's.
    Office,
    Crew,
    Passenger,
    Airport,
    /// An airport's, and named only when it is at fault.
    Installation,
    Atc,
    Slot,
    Security,
    Weather,
    Bird,
    Lightning,
    Debris,
    Vehicle,
    Handling,
    Road,
    /// The words give the cause outright.
    Plain(Cause),

    Broken,
    Damage,
    Repair,
    Change,
    Hit,
    Problem,
    /// Late, missing or short.
    Lack,
    /// Out of date, or out of hours.
    Lapsed,
    Sick,
    Medical,
    Unruly,
    Blocked,
    Strike,
}

/// Each with the name that its wordings share, which is empty where it says nothing of what is broken.
const EQUIPMENT: &[(&str, Sign, &str)] = &[
    (
        "",
        Part,
        "tech, technic, no serviceable aircraft, technical*, mechanical, mx, mel, spare part*, spares, avionic*, tail strike, tailstrike, no go item, nogo item, tech log, ecam, eicas, \
         entertainment system, ife, navigation system, nav system",
    ),
    ("engine", Part, "engine, engines, eng, fan blade*, turbine, reverser*, borescope, boroscope, fadec, propeller*"),
    ("apu", Part, "apu"),
    ("hydraulics", Part, "hydraulic*, hyd"),
    ("landing gear", Part, "gear, landing gear, undercarriage, nosewheel, nose wheel, oleo, steering"),
    ("brakes", Part, "brake, brakes, anti skid, antiskid"),
    ("tyres", Part, "tyre*, tire, tires"),
    (
        "flight controls",
        Part,
        "flap, flaps, slat, slats, rudder, aileron*, spoiler*, stabiliser, stabilizer, stab, elac, trim wheel, flight control*",
    ),
    ("air", Part, "pressuri*, depressuri*, cabin pressure, bleed, outflow"),
    ("oxygen", Part, "crew oxygen, oxygen mask*, oxygen bottle*, oxygen system"),
    ("windows", Part, "windshield, windscreen, wiper*"),
    ("ice protection", Part, "anti ice, antiice, ice detect*, ice protection, de ice boot*, deice boot*"),
    ("air data", Part, "pitot, airspeed, altimeter, adiru"),
    ("transponder", Part, "transponder*, xpdr, xpndr, atc transponder*, atc xpdr, atc xpndr, tcas"),
    ("navigation", Part, "fms, fmgc, fmc, autopilot, autothrust, autothrottle, gpws, egpws, irs, ils receiver*"),
    ("recorders", Part, "cvr, fdr"),
    ("structure", Part, "airframe, fuselage, radome, cowl*, nacelle, winglet, wingtip"),
    ("doors", Part, "door seal*"),
    ("oil", Component, "oil"),
    ("electrics", Component, "electrical, generator*, idg"),
    (
        "",
        Component,
        "cargo fire, cargo smoke, sensor*, valve*, pump, pumps, probe*, detector*, actuator*, antenna*, receiver*",
    ),
    ("tyres", Fitting, "wheel, wheels"),
    ("air", Fitting, "pack, packs, air conditioning, aircon"),
    ("oxygen", Fitting, "oxygen, medical oxygen"),
    ("windows", Fitting, "window, windows"),
    ("structure", Fitting, "wing, wings, nose"),
    ("electrics", Fitting, "battery, batteries"),
    ("fuel", Fitting, "fuel"),
    ("doors", Fitting, "door, doors, latch, slide, slides"),
    ("seats", Fitting, "seat, seats, seatbelt*, jumpseat, harness, crew rest area, crew rest bunk*, bunk*"),
    ("toilets", Fitting, "toilet*, lavator*, lav, lavs"),
    ("galley", Fitting, "galley, oven, ovens"),
    ("lights", Fitting, "light, lights, lighting, beacon, strobe*"),
    ("radios", Fitting, "radio, radios, vhf, acars, cpdlc, interphone, headset"),
    ("displays", Fitting, "display, displays, screen, screens, pfd, efb, instrument*, gauge*, indicat*"),
    (
        "emergency equipment",
        Fitting,
        "medical kit*, medical equipment, first aid kit*, defibrillator, extinguisher*, life vest*, life jacket*",
    ),
    (
        "",
        Fitting,
        "panel, panels, camera*, heater*, cockpit, flight deck, cabin, cargo hold, aft hold, rear hold, fwd hold, forward hold",
    ),
    ("radar", Device, "radar, radars"),
];

const OTHERS: &[(Sign, &str)] = &[
    (Aircraft, "aircraft, acft, plane, airplane, aeroplane"),
    (Device, "system, systems, computer*, equipment, power, network, scanner*, machine*, software, x ray, xray"),
    (
        Office,
        "check in, checkin, dcs, reservation*, flight planning, rostering, loadsheet, load sheet, staff, staffing, \
         booking system*, departure control, crew planning, crew scheduling, ticketing, server, servers, website",
    ),
    (Passenger, "passenger, passengers, pax, customer, traveller, traveler, child, infant"),
    (
        Airport,
        "airport, airports, airfield, runway, runways, rwy, rwys, taxiway, twy, apron, terminal, immigration, customs",
    ),
    (
        Installation,
        "power cut, power outage, blackout, baggage system, baggage belt*, baggage sort*, baggage handling system, \
         jet bridge, jetbridge, airbridge, air bridge, jetway, boarding bridge, gangway, ils, localiser, localizer, \
         glideslope, fuel supply, fuel supplier*, pipeline, fuel farm, fuel depot, fuel shortage, fuel contamination, contaminated fuel, \
         hydrant*, refuelling system, refueling system, fuelling system, fueling system, fire cover, rffs, \
         passport control, border control, runway works, runway repair*, runway maintenance, runway inspection, \
         runway damage, runway excursion, runway incursion, runway closure, runway change, rwy change, single runway, single rwy, resurfacing",
    ),
    (
        Atc,
        "atc, air traffic, atfm, eurocontrol, ctot, edct, airspace, controller*, ground delay program*, ground stop, \
         tower, military exercise*, military activity, austro control, dfs, nats, enaire, enav, skyguide, dsna, nav portugal, muac",
    ),
    (Slot, "slot, slots, flow, regulation"),
    (
        Security,
        "security, bomb, bomb threat, drone threat, security threat, suspicious, suspect package, suspect bag, suspect item, unattended, police, drone*, terror*, hijack*, unrest, riot*, protester*, \
         protestor*, activist*, intruder*, ordnance, unexploded",
    ),
    (
        Weather,
        "weather, wx, meteo*, below cat, fog*, snow*, storm*, thunder*, tstm*, ice, icy, icing, deic*, de ic*, anti icing, wind, winds, \
         windshear, crosswind*, tailwind*, headwind*, gust*, gale*, visibility, low vis, lvp*, rvr, low cloud, below minim*, \
         blizzard, hurricane, typhoon, hail*, rain, sleet, frost, freezing, turbulence, volcan*, sandstorm, \
         mist, haze, low ceiling*, cloud base, squall*, microburst*, tornado*, cyclone, slush, dust storm, wildfire*, \
         wildfire smoke, forest fire*",
    ),
    (
        Bird,
        "bird strike*, birdstrike*, bird, birds, goose, geese, seagull*, gull, gulls, vulture*, stork*, pigeon*, flock",
    ),
    (Lightning, "lightning strike*, lightning"),
    (Debris, "debris, fod, foreign object*, screw, nail"),
    (
        Vehicle,
        "truck, trucks, lorry, bowser, tanker, tug, towbar, tow bar, tractor, loader, stairs, steps, airstairs, gpu, \
         vehicle*, cart, dolly, trolley, bus, buses, van, car, taxi, transport, rig, rigs, plough*, plow*, ambulift",
    ),
    (
        Handling,
        "catering, cleaning, cleaners, bag, bags, baggage, luggage, cargo, loading, loaders, boarding, fuelling, \
         fueling, refuelling, refueling, handling, handler, handlers, paperwork, fueller*, fueler*, caterer*, \
         refueller*, refueler*, cabin clean*, flight plan, closeout, headcount, head count, cabin not clean*, \
         reduced mobility, prm, wheelchair*, wchr",
    ),
    (Road, "traffic, road, roads, motorway, autobahn, highway, freeway, train, trains, hotel"),
    (
        Plain(Cause::Crew),
        "crewing, out of hours, timed out, timing out, duty time, duty limit*, fdp, ftl, no longer legal, minimum rest, \
         min rest, medical expired, expired medical, medical lapsed, standby callout, standby call out, medical certificate, licence, license, type rating",
    ),
    (
        Plain(Cause::OutsideDamage),
        "sabotage*, vandal*, manufacturing defect*, manufacturing fault*, manufacturing flaw*, design defect*, \
         design fault*, design flaw*, hidden defect*, manufacturer recall",
    ),
    (
        Broken,
        "fault*, fail*, malfunction*, broken, broke, breakdown, inop*, defect*, leak*, crack*, fatigue crack*, \
         metal fatigue, smoke, fumes, fire, jammed, burst, overheat*, vibration*, not working, not latch*, out of order, no go, nogo, smell*, burning, \
         blown, worn, corrosion, corroded, sparking, sheared, deflated, slide deploy*",
    ),
    (Damage, "damage*, dent, dents, dented, punctur*, gash*, scratch, scratched, hole, pothole*"),
    (Repair, "maintenance, maint, rectification, repair*, engineer*, mechanic, mechanics, inspection*"),
    (Change, "change, changed, changing, swap, replacement, replaced, replacing"),
    (
        Hit,
        "hit, hits, struck, driven into, drove into, ran into, reversed into, backed into, bumped, rammed, clipped, \
         collid*, collision, crashed, made contact, cut, ingest*",
    ),
    (
        Problem,
        "issue, issues, problem, problems, trouble, reasons, warning, outage, down, dead, glitch, error, snag, lost, loss",
    ),
    (
        Lack,
        "missing, shortage*, short, lack, stuck, stranded, overslept, arrested, detained, availability, \
         connection, out of position, no show, no shows, unable, forgot*, accident",
    ),
    (
        Lapsed,
        "expired, expiry, lapsed, out of date, invalid, visa, passport, pass, badge, rest, hours, duty, legality, \
         illegal, discretion, unqualified, qualification*",
    ),
    (
        Sick,
        "died, found dead, death, passed away, collapsed, fainted, unconscious, unresponsive, passed out, incapacitat*, hospital*, food poisoning, injury, exhausted",
    ),
    (Medical, "medical, heart attack, cardiac, stroke, seizure, chest pain*, in labour, paramedic*, ambulance"),
    (Unruly, "unruly, disruptive, drunk*, intoxicated, abusive, aggressive, violent, alcohol, breath test"),
    (
        Blocked,
        "blocked, blocking, obstruct*, congest*, works, evacuat*, flood*, spill*, contaminated, disabled aircraft, disabled acft, \
         restriction*",
    ),
    (Strike, "strike, strikes, striking, industrial action, walkout, walk out, walking out, walked out, wildcat"),
];

impl Sign {
    /// The longest that starts here.
    pub fn at(text: &Text, at: usize) -> Option<(Self, usize)> {
        if let Some(next) = text.after_any(at, "code, delay code, dly code, iata code")
            && (text.digits(next).is_some()
                || (text.is(
                    next,
                    "td tm tn ts ta tc tl tv df dg ft fs fr fl fc fa wo wt wr wi ws wg ax ae aw ag af ad mi mo",
                )))
            && text.word(next).len() == 2
        {
            // A code that only passes on an earlier delay is no cause.
            return Some((of_delay(&text.word(next).to_uppercase(), "").map_or(Change, Plain), next + 1));
        }
        if text.is(at, "it") && text.is(at + 1, "system systems failure outage problem problems issue issues") {
            return Some((Office, at + 1));
        }
        let lists = EQUIPMENT.iter().map(|(_, sign, phrases)| (*sign, *phrases)).chain(OTHERS.iter().copied());
        lists.filter_map(|(sign, phrases)| Some((sign, text.after_any(at, phrases)?))).max_by_key(|(_, end)| *end)
    }

    /// What a name, or a word for a disruption, says when it stands in a reason.
    pub fn of(meaning: &Meaning) -> Option<Self> {
        Some(match meaning {
            Meaning::Tail(_) => Aircraft,
            Meaning::Role(_) | Meaning::Crew(_) => Crew,
            Meaning::Kind(Kind::Grounded) => Broken,
            Meaning::Kind(Kind::Sick) => Sick,
            Meaning::Kind(Kind::Unavailable | Kind::Delay) | Meaning::Not => Lack,
            Meaning::Kind(Kind::Airport) => Blocked,
            _ => return None,
        })
    }

    /// Its words hardly ever stand outside a reason.
    pub fn is_telling(self) -> bool {
        matches!(self, Part | Component | Installation | Atc | Slot | Security | Weather | Bird | Lightning | Debris)
            || matches!(self, Plain(_) | Broken | Damage | Repair | Medical | Unruly | Strike)
    }

    pub fn is_trouble(self) -> bool {
        matches!(self, Broken | Damage | Repair | Change | Hit | Problem | Lack | Lapsed)
            || matches!(self, Sick | Medical | Unruly | Blocked | Strike)
    }

    pub fn is_equipment(self) -> bool {
        matches!(self, Part | Component | Fitting | Device | Office)
    }
}

pub(crate) fn wordings() -> impl Iterator<Item = &'static str> {
    EQUIPMENT.iter().map(|(.., phrases)| *phrases).chain(OTHERS.iter().map(|(_, phrases)| *phrases))
}

/// The names of the equipment in a text.
pub(crate) fn equipment(text: &Text) -> BTreeSet<String> {
    let (mut named, mut at) = (BTreeSet::new(), 0);
    while at < text.0.len() {
        let end = Sign::at(text, at).map_or(at + 1, |(_, end)| end);
        let found = EQUIPMENT.iter().find(|(name, _, all)| !name.is_empty() && text.after_any(at, all) == Some(end));
        named.extend(found.map(|(name, ..)| (*name).to_owned()));
        at = end;
    }
    named
}
