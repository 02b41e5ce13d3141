//! Journeys, and what each law owes for them.

use model::time::{Minutes, Time};
use recovery::arbitration::PlanView;
use rules::cost::Item;

use crate::airline::{Airline, DAY, H, local, monday};
use crate::outcome::{Judged, cancellation, delay, item, out};

fn at(clock: &str) -> Time {
    monday("FRA", clock)
}

/// One passenger on one leg, with the costs in the currency of the airline's own law.
#[derive(Clone)]
struct Trip {
    airline: Airline,
    route: [&'static str; 2],
    departure: Time,
    leg: String,
}

fn trip_at(country: &str, route: [&'static str; 2], time: &str) -> Trip {
    let (mut airline, departure) = (Airline::uncrewed(), local(route[0], time));
    let currency = [("GB", "GBP"), ("CA", "CAD"), ("US", "USD")].into_iter().find(|(code, _)| *code == country);
    airline.setting("country", country).setting("currency", currency.map_or("EUR", |(_, currency)| currency));
    let leg = airline.leg(route[0], route[1], departure, 2 * H);
    airline.books(&[&leg], "");
    Trip { airline, route, departure, leg }
}

fn trip(country: &str, route: [&'static str; 2]) -> Trip {
    trip_at(country, route, "2026-12-14T08:00")
}

impl Trip {
    fn late(&self, minutes: Minutes, cause: &str) -> PlanView {
        self.airline.waits(self.departure - H, &[delay(&self.leg, minutes, cause)])
    }

    fn owed<const N: usize>(&self, delays: [Minutes; N]) -> [i32; N] {
        delays.map(|minutes| paid(&self.late(minutes, "crew")))
    }

    fn with_later_flight(&self, later: Minutes) -> Airline {
        let mut airline = Airline { tail: "T9", ..self.airline.clone() };
        airline.leg(self.route[0], self.route[1], self.departure + later, 2 * H);
        airline
    }

    fn cancelled(&self, notice: Minutes, later: Minutes, cause: &str) -> PlanView {
        self.with_later_flight(later).waits(self.departure - notice, &[cancellation(&self.leg, cause)])
    }

    /// A deferral blocks every seat, and the leg is then delayed.
    fn bumped(&self, later: Minutes) -> PlanView {
        let mut airline = self.with_later_flight(later);
        airline.row(
            "defects",
            &format!("tail=T1; item=25; category=C; found={}; restrictions=blocked_seats=100", self.departure - DAY),
        );
        let no_swap = out("tail", "T9", self.departure - H, self.departure + later, "technical");
        airline.recovers(self.departure - H, &[delay(&self.leg, 1, "weather"), no_swap]).options.remove(0)
    }
}

fn paid(plan: &PlanView) -> i32 {
    plan.cost.compensation.to_string().strip_suffix(".00").unwrap().parse().unwrap()
}

#[test]
fn a_delay_pays_from_three_hours_and_the_reform_goes_by_flight_date() {
    let delays = [179, 180, 181, 239, 240, 241];
    assert_eq!(trip("DE", ["FRA", "MUC"]).owed(delays), [0, 250, 250, 250, 250, 250]);
    assert_eq!(trip_at("DE", ["FRA", "JFK"], "2027-10-22T23:59").owed(delays), [0, 300, 300, 300, 600, 600]);
    // Still the 22nd in UTC, and when the delay is reported.
    let reformed = trip_at("DE", ["FRA", "JFK"], "2027-10-23T00:00");
    assert_eq!(reformed.owed(delays), [0, 0, 300, 300, 300, 600]);
    let citation = "Regulation (EC) 261/2004 as amended by 2026/2202 Art. 7";
    assert_eq!(reformed.late(241, "crew").about("each").working.citation, citation);
    assert_eq!(trip_at("GB", ["LHR", "JFK"], "2027-10-23T08:00").owed(delays), [0, 260, 260, 260, 520, 520]);
}

#[test]
fn a_cancellation_pays_by_its_notice_and_rerouting() {
    let rows = [
        (H, 119, 0),
        (H, 120, 200),
        (H, 180, 200),
        (H, 181, 400),
        (7 * DAY - 1, 239, 400),
        (7 * DAY, 239, 0),
        (7 * DAY, 240, 400),
        (14 * DAY - 1, 600, 400),
        (14 * DAY, 600, 0),
    ];
    for (notice, later, expected) in rows {
        assert_eq!(paid(&trip("DE", ["FRA", "LIS"]).cancelled(notice, later, "crew")), expected, "{notice} {later}");
    }
    let reformed = trip_at("DE", ["FRA", "LIS"], "2027-11-15T08:00");
    assert_eq!([119, 120].map(|later| paid(&reformed.cancelled(8 * DAY, later, "crew"))), [0, 400]);
}

#[test]
fn the_law_follows_the_route_and_the_carrier() {
    let rows = [
        ("US", ["FRA", "JFK"], "Reg. 261/2004 Art. 7"),
        ("DE", ["JFK", "FRA"], "Reg. 261/2004 Art. 7"),
        ("US", ["OSL", "JFK"], "Reg. 261/2004 Art. 7"),
        ("GB", ["FRA", "LHR"], "Reg. 261/2004 Art. 7"),
        ("DE", ["LHR", "FRA"], "UK261 Art. 7"),
        ("DE", ["JFK", "LHR"], "UK261 Art. 7"),
        ("GB", ["JFK", "FRA"], "UK261 Art. 7"),
        ("US", ["JFK", "YYZ"], "APPR s. 19"),
        ("DE", ["FRA", "YYZ"], "Reg. 261/2004 Art. 7"),
        ("US", ["JFK", "LHR"], ""),
    ];
    for (country, route, rule) in rows {
        let plan = trip(country, route).late(5 * H, "crew");
        let awards = plan.findings.iter().filter(|finding| finding.text.contains(" each"));
        assert_eq!(awards.map(|finding| finding.rule.as_str()).collect::<String>(), rule, "{country} {route:?}");
    }
}

#[test]
fn each_remark_cites_the_law_that_applies() {
    let british = trip("GB", ["LHR", "EDI"]).late(5 * H, "weather");
    for (words, article) in [("no compensation", "Art. 5(3)"), ("meals", "Art. 9"), ("refund", "Art. 8")] {
        let citation = format!("Regulation 261/2004 as retained in the UK by SI 2019/278, {article}");
        assert_eq!(british.about(words).working.citation, citation);
    }
    let canadian = trip("CA", ["YYZ", "YVR"]).late(5 * H, "technical");
    assert_eq!(canadian.about("no compensation").rule, "APPR ss. 10 and 11");
    assert_eq!(canadian.about("meals").working.citation, "Air Passenger Protection Regulations, SOR/2019-150, s. 14");
    let american = trip("US", ["ORD", "MSP"]).late(20 * H, "crew");
    assert_eq!([american.about("refund").rule.as_str(), &american.about("hotel").rule], ["14 CFR 260.6", "care"]);
}

#[test]
fn canada_pays_by_delay_and_size_for_what_the_carrier_controls() {
    let (mut trip, delays) = (trip("CA", ["YYZ", "YVR"]), [179, 180, 359, 360, 539, 540]);
    assert_eq!(trip.owed(delays), [0, 400, 400, 700, 700, 1000]);
    assert_eq!(["technical", "weather", "own_strike"].map(|cause| paid(&trip.late(6 * H, cause))), [0; 3]);
    assert_eq!([14 * DAY, 14 * DAY + 1].map(|notice| paid(&trip.cancelled(notice, 6 * H, "crew"))), [700, 0]);
    assert!(!trip.late(6 * H, "weather").has("APPR s. 14"));
    trip.airline.setting("small_carrier", "true");
    assert_eq!(trip.owed(delays), [0, 125, 125, 250, 250, 500]);
}

#[test]
fn a_refund_is_due_whatever_the_cause() {
    let rows = [
        (trip("US", ["ORD", "MSP"]), "14 CFR 260.6", 3 * H),
        (trip("US", ["ORD", "MEX"]), "14 CFR 260.6", 6 * H),
        (trip("DE", ["FRA", "MUC"]), "Reg. 261/2004 Art. 8", 5 * H),
    ];
    for (trip, rule, from) in rows {
        assert_eq!([from - 1, from].map(|minutes| trip.late(minutes, "weather").has(rule)), [false, true]);
        assert_eq!(item(&trip.late(from, "weather"), Item::Refunds), "50.00");
        assert!(trip.cancelled(H, 30, "weather").has(rule));
    }
}

#[test]
fn losing_a_seat_pays_whatever_the_cause() {
    assert_eq!([120, 121].map(|later| paid(&trip("DE", ["FRA", "MUC"]).bumped(later))), [125, 250]);
    assert_eq!([60, 61, 120].map(|later| paid(&trip("US", ["ORD", "MSP"]).bumped(later))), [0, 400, 800]);
    assert_eq!([359, 360].map(|later| paid(&trip("CA", ["YYZ", "YVR"]).bumped(later))), [900, 1800]);
}

#[test]
fn the_us_pays_nothing_for_seats_lost_to_a_smaller_aircraft() {
    let trip = trip("US", ["ORD", "MSP"]);
    let mut airline = trip.airline.clone();
    airline.books(&[&trip.leg], "passengers=99").aircraft("T2", "ORD").set("aircraft", "tail=T2", "seats=99");
    let broken = out("tail", "T1", trip.departure - H, trip.departure + 2 * DAY, "technical");
    let best = &airline.recovers(trip.departure - H, &[broken]).options[0];
    assert_eq!((paid(best), best.about("no compensation").rule.as_str()), (0, "14 CFR 250.6(b)"));
}

#[test]
fn care_goes_by_distance_and_a_night_needs_a_hotel() {
    for (to, from) in [("MUC", 2 * H), ("LIS", 3 * H), ("JFK", 4 * H)] {
        let care = |minutes| item(&trip("DE", ["FRA", to]).late(minutes, "weather"), Item::Care);
        assert_eq!([care(from - 1), care(from)], ["0.00", "15.00"]);
    }
    assert_eq!(item(&trip("DE", ["FRA", "MUC"]).cancelled(H, H, "weather"), Item::Care), "15.00");
    for (time, minutes, expected) in [
        ("08:00", 12 * H, "15.00"),
        ("21:00", 6 * H, "145.00"),
        ("00:30", 8 * H, "145.00"),
        ("08:00", 72 * H, "435.00"),
    ] {
        let trip = trip_at("DE", ["FRA", "MUC"], &format!("2026-12-14T{time}"));
        assert_eq!(item(&trip.late(minutes, "weather"), Item::Care), expected, "{time}");
    }
}

/// Munich to Lisbon, with an hour to change at Frankfurt and another flight four hours later.
fn connecting() -> Airline {
    let mut airline = Airline::uncrewed();
    let routes = [("T1", "MUC", "FRA", "08:00"), ("T2", "FRA", "LIS", "10:00"), ("T3", "FRA", "LIS", "14:00")];
    let [first, second, _] = routes.map(|(tail, from, to, time)| {
        airline.tail = tail;
        airline.leg(from, to, at(time), H)
    });
    airline.books(&[&first, &second], "").clone()
}

#[test]
fn a_short_delay_that_breaks_a_connection_pays_for_the_whole_journey() {
    let late =
        |airline: &Airline, minutes, cause| airline.waits(at("07:00"), &[delay("ZZ1/2026-12-14", minutes, cause)]);
    assert_eq!([20, 21].map(|minutes| paid(&late(&connecting(), minutes, "crew"))), [0, 400]);
    assert_eq!(late(&connecting(), 21, "crew").about("missed connection").margin_minutes, Some(-4 * H));
    assert_eq!(paid(&late(&connecting(), 21, "weather")), 0);
    let slower = connecting().row("airports", "airport=FRA; min_connection_minutes=55").clone();
    assert_eq!([5, 6].map(|minutes| late(&slower, minutes, "crew").impact.missed_connections), [0, 1]);
}

#[test]
fn a_knock_on_takes_its_first_cause_and_only_its_minutes_are_excused() {
    let mut airline = Airline::uncrewed();
    let (first, second) = (airline.leg("MUC", "FRA", at("08:00"), H), airline.leg("FRA", "HAM", at("09:10"), H));
    airline.books(&[&second], "");
    let owed = |events: &[serde_json::Value]| paid(&airline.waits(at("07:00"), events));
    assert_eq!(["weather", "technical"].map(|cause| owed(&[delay(&first, 4 * H, cause)])), [0, 250]);
    let mixed = |own: Minutes| owed(&[delay(&first, own, "technical"), delay(&second, 5 * H, "atc")]);
    assert_eq!([179, 180].map(mixed), [0, 250]);
}

#[test]
fn a_swap_to_fewer_premium_seats_refunds_a_share_of_the_fare() {
    let rows = [
        ("DE", ["FRA", "MUC"], "Reg. 261/2004 Art. 10", "60.00"),
        ("DE", ["FRA", "LIS"], "Reg. 261/2004 Art. 10", "100.00"),
        ("FR", ["ORY", "RUN"], "Reg. 261/2004 Art. 10", "150.00"),
        ("GB", ["LHR", "JFK"], "UK261 Art. 10", "150.00"),
        ("US", ["ORD", "MSP"], "downgrade", "150.00"),
    ];
    for (country, route, rule, refund) in rows {
        let Trip { mut airline, departure, .. } = trip(country, route);
        airline.aircraft("T2", route[0]).set("bookings", "", "cabin=business; passengers=3");
        airline.set("aircraft", "tail=T1", "premium_seats=8").set("aircraft", "tail=T2", "premium_seats=2");
        let broken = out("tail", "T1", departure - H, departure + 2 * DAY, "technical");
        let best = &airline.recovers(departure - H, &[broken]).options[0];
        assert_eq!(
            (best.about("1 passenger downgraded").rule.as_str(), item(best, Item::Refunds).as_str()),
            (rule, refund)
        );
    }
}

#[test]
fn assistance_and_loyalty_are_named_and_weigh_more() {
    let goodwill = |cells: &str, heading: &str| {
        let mut trip = trip("DE", ["FRA", "MUC"]);
        trip.airline.set("bookings", "", cells);
        assert!(trip.late(2 * H, "atc").has(heading) && !trip.late(H - 1, "atc").has(heading));
        item(&trip.late(2 * H, "atc"), Item::Goodwill)
    };
    assert_eq!(item(&trip("DE", ["FRA", "MUC"]).late(2 * H, "atc"), Item::Goodwill), "30.00");
    assert_eq!(
        [goodwill("assistance=1", "assistance"), goodwill("frequent_flyer=yes", "frequent flyers")],
        ["60.00", "45.00"]
    );
}

#[test]
fn stranding_costs_more_than_hours_of_delay_even_where_the_law_pays_nothing() {
    let borne = |plan: PlanView| {
        let items = [Item::Compensation, Item::Care, Item::Refunds, Item::Rebooking, Item::Goodwill];
        items.iter().filter_map(|item| plan.cost.items.get(item).copied()).sum::<model::money::Money>()
    };
    for trip in [trip("US", ["ORD", "MSP"]), trip("DE", ["FRA", "MUC"]), trip("AU", ["SYD", "MEL"])] {
        let stranded = trip.airline.waits(trip.departure - H, &[cancellation(&trip.leg, "weather")]);
        assert_eq!((paid(&stranded), stranded.impact.stranded_passengers), (0, 1));
        assert!(borne(stranded) > borne(trip.late(8 * H, "weather")));
    }
}
