//! Tables as airlines' own systems write them.

use crate::support::{Folder, assert_has};

#[test]
fn an_airlines_exports_give_its_network() {
    let (exports, network) = (Folder::at("rhine/exports"), Folder::at("rhine/network"));
    let (exported, all) = (exports.text("bookings.csv"), network.text("bookings.csv"));
    let kept = all.lines().filter(|row| row.starts_with("booking_id") || exported.contains(&row[..6]));
    let network = network.with("bookings.csv", kept.collect::<Vec<_>>().join("\n"));
    assert!(exports.facts() == network.facts());
}

#[test]
fn no_rating_or_approach_category_is_assumed() {
    let folder = Folder::at("rhine/exports").edit("airline.toml", "codes.", "#").edit("airline.toml", "E190", "E195");
    let network = formats::folder::read_folder(folder.0).unwrap();
    assert_eq!(network.crew[0].types, ["A320"]);
    assert_eq!(network.aircraft[0].approach, model::network::Kept::Blank);
}

/// ZZ2 leaves after midnight, and ZZ3 has two legs.
fn small() -> Folder {
    let flights = "Date,Flt,Dep,Arr,STD,STA,Reg\n14DEC26,001,FRA,MUC,2200,2300,DAZZA\n15DEC26,ZZ 2,MUC,FRA,0030,0130,DAZZA\n\
        15DEC26,ZZ3,FRA,HAM,0800,0900,DAZZA\n15DEC26,ZZ3,HAM,CPH,1000,1100,DAZZA\n15DEC26,ZZ1,CPH,MUC,2200,2330,DAZZA";
    Folder([].into())
        .with("airline.toml", Folder::clean().text("airline.toml") + "times = 'local'\n")
        .with("flights.csv", flights)
        .with("aircraft.csv", "Reg,Type,Config,MGT,Base\nD-AZZA,A320,C8Y150,0:30,FRA\nD-AZZB,A320,180Y,30,FRA")
        .with("crew.csv", "Staff No,Rank,Base,Fleet\n1,CPT,FRA,A320/A321\n2,F/O,FRA,A320\n3,CC,FRA,A320")
}

fn rostered(rows: &str) -> Folder {
    small().with("duties.csv", format!("Staff No,Date,Activity,Stn,Report,Release,Flights\n{rows}"))
}

fn booked(rows: &str) -> Folder {
    small().with("bookings.csv", format!("PNR,Pax,Fare,Cls,Flight,Date,From,To,SSR\n{rows}"))
}

#[test]
fn a_configuration_gives_the_seats_of_each_cabin() {
    let fleet = formats::folder::read_folder(small().0).unwrap().aircraft;
    let seats: Vec<_> = fleet.iter().map(|aircraft| (aircraft.seats, aircraft.premium_seats)).collect();
    assert_eq!(seats, [(Some(158), Some(8)), (Some(180), Some(0))]);
    assert_has(&small().edit("aircraft.csv", "C8Y150", "A320").refusal(), &["line 2, seats"]);
}

#[test]
fn a_rosters_flights_are_those_that_follow_its_start() {
    let ours = "crew_id,kind,airport,start,end,legs,positioning\n\
        1,flight,FRA,2026-12-14 21:00,2026-12-15 02:00,ZZ1/2026-12-14 ZZ2/2026-12-15,\n\
        2,flight,FRA,2026-12-15 07:00,2026-12-15 11:30,,ZZ3/2026-12-15/FRA ZZ3/2026-12-15/HAM\n\
        3,ground,FRA,2026-12-15 09:00,2026-12-15 13:00,,";
    for flights in ["ZZ1 ZZ2", "ZZ 1 ZZ 2", "1/2", "ZZ0001-ZZ0002", "ZZ1/2026-12-14 2"] {
        let rows = format!(
            "1,14DEC26,FLT,FRA,2100,0200,{flights}\n2,15DEC26,DH,FRA,0700,1130,3 3\n3,15DEC26,SIM,FRA,0900,1300,\n3,14DEC26,OFF,,,,"
        );
        assert_eq!(rostered(&rows).facts(), small().with("duties.csv", ours).facts());
    }
    for (row, fault) in [
        ("1,15DEC26,FLT,FRA,0700,1130,ZZ3", "fits several legs"),
        ("1,13DEC26,FLT,FRA,2100,0200,ZZ1", "is not in flights.csv"),
        ("1,14DEC26,FLT,FRA,2230,0200,ZZ1", "is after ZZ1 leaves"),
        ("1,14DEC26,FLT,FRA,2100,0200,ZZ1 ZZ1", "remove the repeat"),
        ("1,14DEC26,OFF,FRA,,,ZZ1", "is time off"),
        ("1,14DEC26,RES,FRA,,,", "[codes.kind] in airline.toml: RES = "),
    ] {
        let refusal = rostered(row).refusal();
        assert!(refusal.contains(fault) && refusal.lines().count() == 1, "{refusal}");
    }
}

#[test]
fn a_rank_with_two_meanings_is_settled_by_the_others_or_by_the_airline() {
    let role = |folder: Folder, member: usize| folder.loaded()["crew"][member]["role"].clone();
    assert_eq!(role(small().edit("crew.csv", "CPT", "CA"), 0), "captain");
    assert_eq!(role(small().edit("crew.csv", "CPT", "CP"), 0), "captain");
    assert_eq!(role(small().edit("crew.csv", "CC", "CA"), 2), "cabin");
    assert_has(&small().edit("crew.csv", "CC", "CP").refusal(), &["line 4, role", "CP = "]);
    let unclear = small().edit("crew.csv", "F/O", "CA");
    assert_has(&unclear.refusal(), &["line 3, role", "[codes.role]", "CA = "]);
    assert_eq!(role(unclear.setting("codes.role.ca = 'purser'"), 1), "purser");
    assert_eq!(role(small().setting("codes.role.CC = 'purser'"), 2), "purser");
}

#[test]
fn a_faulty_mapping_is_refused() {
    for (line, fault) in [
        ("codes.role.X = 'pilot'", "codes.role"),
        ("codes.roles.X = 'cabin'", "did you mean role?"),
        ("defaults.aircraft.range_kn = 1", "did you mean range_km?"),
        ("defaults.aircraft.approach_category = 'cat9'", "from [defaults]"),
        ("defaults.crew.base = { A320 = 'FRA' }", "only go by type for aircraft"),
    ] {
        assert_has(&small().setting(line).refusal(), &["airline.toml", fault]);
    }
}

#[test]
fn a_bookings_segments_are_joined_unless_they_repeat_or_disagree() {
    let first = "P1,2,99,M,ZZ3,15DEC26,FRA,CPH,WCHR VGML\nP2,1,50,D,ZZ3,15DEC26,HAM,CPH,\n";
    let ours = "booking_id,passengers,fare,cabin,legs,assistance\nP2,1,50,business,ZZ3/2026-12-15/HAM,0\n\
        P1,2,99,economy,ZZ3/2026-12-15/FRA ZZ3/2026-12-15/HAM ZZ1/2026-12-15,1";
    let joined = booked(&format!("{first}P1,2,99,K,1,15DEC26,CPH,MUC,WCHR"));
    assert_eq!(joined.facts(), small().with("bookings.csv", ours).facts());
    for (row, fault) in [
        ("P1,2,99,M,ZZ3,15DEC26,FRA,HAM,", "is also on line 2"),
        ("P1,3,99,M,ZZ1,15DEC26,,,", "differs from line 2"),
        ("P1,2,98,M,ZZ1,15DEC26,,,", "same fare"),
        ("P3,2,99,M,ZZ3,15DEC26,,,", "fits several legs"),
        ("P3,2,99,M,ZZ2,14DEC26,,,", "is not in flights.csv on 2026-12-14"),
    ] {
        assert_has(&booked(&format!("{first}{row}")).refusal(), &["line 4", fault]);
    }
}
