//! Reasons, each with the cause that it gives. The labels are model-labelled.

use crate::equipment;
use crate::tests::check;

/// Each reason follows a delay, as a clause of its own and as what it is due to.
fn gives(cause: &str, reasons: &str) {
    let expected = if cause == "?" { "?which cause".to_owned() } else { format!("ZZ412/14/FRA +180 {cause}") };
    let reports = reasons
        .split('|')
        .flat_map(|reason| [",", " due to"].map(|link| format!("ZZ412 delayed 3 hours{link} {reason}")));
    check(&[(&expected, &reports.collect::<Vec<_>>().join("|"))]);
}

#[test]
fn equipment_is_technical_whatever_it_is_named_after() {
    gives(
        "technical",
        "wx radar u/s | weather radar failure | WX RADAR INOP | faulty weather radar | ATC transponder inop | \
         ATC xpdr fault | security door fault | cockpit security door will not lock | anti-ice valve failed | \
         ice detector fault | windshear detection inop | de-ice boots u/s | rain repellent leak | wing de-ice valve stuck | \
         crew oxygen low | captain's seat broken | FO's display failed | captain's windshield cracked | \
         passenger door jammed | medical kit missing | crew rest bunk smoke detector u/s | flight attendant panel inop | \
         fuel leak | fuel pump failure | fatigue crack in the wing | blocked toilets | cargo door problem | \
         tail strike | captain reports a fault | fault found at the gate | hydraulic leak on the runway | \
         nav computer failure | aircraft radar failure | metal debris in the oil filter | code 41 | \
         engine fault, ATC informed | tech, missed the slot | flat tyre, weather is fine | pax oxygen mask fault | \
         no ATC transponder | cargo fire warning | ILS receiver fault | windshear warning system fault | lightning detector fault",
    );
}

#[test]
fn whatever_keeps_the_crew_away_is_crew() {
    gives(
        "crew",
        "captain medical expired | captain's medical has lapsed | expired medical | captain stuck in snow on the autobahn | \
         FO stuck at security | crew held up by fog | crew late due to snow | crew bus broke down | crew bus stuck in snow | \
         the first officer had a heart attack at the hotel | purser collapsed, paramedics attending | the co-pilot died | \
         medical emergency involving the captain | captain's security pass expired | captain arrested by police | \
         drunk pilot | captain not qualified for low visibility | wx ok now but no crew | fog has cleared, no crew | \
         captain called in sick | crew stuck in traffic | crew delayed by the rail strike | captain hit by a car | \
         FO slipped on ice | cabin crew shortage | crew | FO involved in a car accident | \
         captain unable to reach the airport because of snow | FO could not get to work, roads closed by snow",
    );
}

#[test]
fn what_strikes_the_aircraft_decides_whose_the_damage_is() {
    gives(
        "technical",
        "jet bridge was driven into the aircraft door | boarding stairs hit the wing | fuel truck hit the aircraft | \
         aircraft damaged by the airbridge | hit by a catering truck | baggage loader dented the fuselage | \
         airport stairs collided with the aircraft | tug reversed into the nose gear | tyre worn | tyre burst on the runway",
    );
    gives(
        "outside_damage",
        "tyre cut by debris on the runway | FOD damage to engine 2 | screw in the tyre | tyre change, runway debris | \
         engine ingested a foreign object | hail damage to the radome | hidden manufacturing defect in the engine | \
         sabotage | tyre punctured by a piece of metal on the runway | wingtip clipped by another airline's aircraft",
    );
    gives(
        "bird_strike",
        "bird strike | engine ingested a goose | windshield cracked by a bird | birdstrike on the runway",
    );
    gives("lightning", "lightning strike inspection | aircraft struck by lightning in a thunderstorm");
}

#[test]
fn what_is_not_the_airlines_is_its_owners() {
    gives(
        "airport",
        "failure of the airport's fuel supply system | fuel hydrant system down | airport fuel pump failure | \
         fuel spill on the runway | runway lights failed | ILS u/s | power failure at the airport | fire in the terminal | \
         water leak in the terminal | baggage system down, engineers on site | debris on the runway | runway inspection | \
         runway blocked by an aircraft with a burst tyre | jet bridge broken | airport check-in system failure | \
         crack in the runway | airport staff shortage | fuel shortage at Frankfurt",
    );
    gives("atc", "ATC radar failure | ATC computer fault | radar outage | ATC staff sickness | ATC system down | slot");
    gives("security", "security scanner broken | unruly passenger | bomb threat | drunk pax | security staff shortage");
    gives(
        "medical",
        "passenger had a heart attack | sick passenger | captain declared a medical emergency | pax collapsed",
    );
    gives(
        "weather",
        "de-icing | ice on the wings | storm warning | ATC flow due to thunderstorms | runway closed by snow | \
         bags late due to snow | captain reports fog | ramp closed for lightning | engine ok, waiting for de-icing",
    );
    gives("other", "late catering | tug broke down | our check-in system is down | IT outage | missing passenger");
}

#[test]
fn two_causes_that_fit_are_asked_about() {
    gives(
        "?",
        "fog and hydraulic leak | snow, crew out of hours | wx and crew | radar failure | de-icing truck u/s | \
         ATC panel inop | sick passenger, engine fault | late catering and fog | security seal broken | \
         no crew hydraulic leak | computer failure | sickness | hit by another aircraft | fog, aircraft u/s",
    );
}

#[test]
fn a_cause_reaches_every_flight_that_it_is_given_for() {
    check(&[
        (
            "ZZ412/14/FRA +120 weather; ZZ413/14/LIS cancelled weather",
            "ZZ412 delayed 2hrs and ZZ413 cancelled, both wx | ZZ412 delayed 2h and ZZ413 cancelled, fog | \
             ZZ412 +120, ZZ413 cancelled. Both due to fog",
        ),
        (
            "ZZ412/14/FRA cancelled bird_strike; D-AZZA 10:00Z-18:00Z bird_strike",
            "ZZ412 cancelled. D-AZZA AOG until 18:00Z, bird strike",
        ),
        (
            "FRA 10:00Z-12:00Z airport",
            "FRA closed for 2 hours, power failure | FRA closed for 2 hours, aircraft with a burst tyre | \
             FRA closed for 2 hours, runway lights u/s",
        ),
        (
            "D-AZZB 10:00Z-12:00Z technical",
            "D-AZZB AOG for 2 hours, wx radar u/s | D-AZZB AOG for 2 hours, radar failure",
        ),
        ("D-AZZA 10:00Z-12:00Z technical", "Captain of ZZ412 reports the aircraft AOG for 2 hours"),
        (
            "A1 10:00Z-15 Dec 07:00Z crew",
            "Captain of ZZ412 grounded today | Captain of ZZ412 unavailable today due to a flat tyre",
        ),
        (
            "?",
            "ZZ412 delayed 2 hours, ILS u/s until 12:00Z | The captain of ZZ412 reports a sick passenger | A1 sick today, hyd leak",
        ),
    ]);
}

#[test]
fn wordings_of_one_fault_name_the_same_equipment() {
    assert_eq!(equipment("ZZ412 delayed 4h, hyd leak"), equipment("Hydraulic leak is worse"));
    assert_eq!(Vec::from_iter(equipment("flat tyre, and the wx radar is u/s")), ["radar", "tyres"]);
    assert!(equipment("ZZ412 delayed 4h, tech").is_empty());
}
