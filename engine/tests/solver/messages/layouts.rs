//! SSM, AIDX, SITATEX and TAF.

use formats::messages::{is_message, is_plain_text, parse};
use recovery::arbitration::Status;

use super::{Live, departure, lisbon, mvt, question, status, told};
use crate::airline::at;

const LATE: [&str; 1] = ["ZZ412/2026-12-14/FRA is delayed 3 h (technical)"];

fn heard(text: &str) -> Vec<String> {
    assert!(is_plain_text(text.as_bytes()), "{text}");
    let update = Live::new(&lisbon(), "09:00").hear(text);
    assert_ne!(status(&update), Status::NeedsClarification, "{:?}", update.answer);
    told(&update)
}

#[test]
fn an_ssm_changes_the_days_of_its_period() {
    let cancels =
        |period| heard(&format!("SSM\nUTC\n13DEC00021E001\nCNL\nZZ412\n{period}\n//\nCNL\nZZ413\n{period}")).len();
    let periods = ["01DEC26 31DEC26 15", "01DEC26 31DEC26 234567", "07DEC26 00XXX00 1/W2", "30NOV 10JAN 1/W2"];
    assert_eq!(periods.map(cancels), [2, 0, 0, 2]);
    assert_eq!(heard("SSM\nLT\nTIM TECH\nZZ412\n14DEC26 20DEC26 1234567\nFRA1445 LIS1645/0"), LATE);
    assert!(parse("SSM\nUTC\nCNL\nZZ412\n14DEC26 20DEC26 9").unwrap_err().to_string().starts_with("line 5"));
}

fn aidx(data: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<a:IATA_AIDX_FlightLegNotifRQ xmlns:a=\"urn:a\"\n TimeStamp=\"2026-12-14T08:58:00Z\">\n\
        <a:FlightLeg><a:LegIdentifier><a:Airline>ZZ</a:Airline><a:FlightNumber>0412</a:FlightNumber>\n\
        <a:DepartureAirport>FRA</a:DepartureAirport><a:ArrivalAirport>LIS</a:ArrivalAirport>\n\
        <a:OriginDate>2026-12-14</a:OriginDate></a:LegIdentifier>\n<a:LegData>{data}</a:LegData></a:FlightLeg>\n\
        </a:IATA_AIDX_FlightLegNotifRQ>\n"
    )
}

fn time(event: &str, kind: &str, clock: &str) -> String {
    format!("<a:OperationTime OperationQualifier=\"{event}\" TimeType=\"{kind}\">2026-12-14T{clock}</a:OperationTime>")
}

#[test]
fn aidx_says_what_an_mvt_would() {
    let code =
        "<a:IrregularityDelay><a:ReasonCode>41</a:ReasonCode><a:Duration>PT3H</a:Duration></a:IrregularityDelay>";
    let late = aidx(&(time("OFB", "SCT", "10:45:00Z") + &time("OFB", "EST", "14:45:00+01:00") + code));
    assert_eq!(heard(&late), LATE);
    assert_eq!(heard(&format!("{}\nLPPT 140830Z 9999", late.replace('\n', &" ".repeat(200)))), LATE);
    assert!(heard(&aidx("<a:OperationalStatus>DX</a:OperationalStatus>"))[0].contains("cancelled"));
    let stops =
        ["LIS", "OPO"].map(|it| format!("<a:PlannedArrivalAptHistory>{it}</a:PlannedArrivalAptHistory>")).concat();
    let diverted = aidx(&(stops + &time("OFB", "ACT", "10:45:00Z") + &time("TDN", "EST", "13:30:00Z")));
    assert!(told(&Live::new(&lisbon(), "13:00").hear(&diverted))[0].contains("OPO"));
    assert!(parse(&late.replace("</a:LegData>", "")).unwrap_err().to_string().contains("well-formed"));
}

#[test]
fn sitatex_files_are_read_in_the_order_sent() {
    let file = |sent: &str, leaves: &str| {
        format!(
            "=HEADER\nRCV,2026/12/14 08:59\n=DESTINATION TYPE B\nSTX,FRAOOZZ\n=ORIGIN\nFRAKKZZ\n=MSGID\n{sent}\n=SMI\nMVT\n=TEXT\nZZ412/14.DAZZA.FRA\nED{leaves}\nDL41\n"
        )
    };
    assert_eq!(heard(&(file("140855", "1345") + &file("140840", "1200"))), LATE);
    assert_eq!(heard(&file("140855", "1345").replace("=TEXT", "=TEXT\nMVT")), LATE);
}

#[test]
fn a_line_about_the_clock_is_heeded() {
    for note in ["ALL TIMES UTC", "(All times are in GMT)", "SI ALL TIMES Z"] {
        assert_eq!(heard(&mvt("FRA", &format!("ED1345\nDL41\n{note}"))), LATE);
    }
    assert_eq!(heard(&format!("ALL TIMES UTC\n{}", mvt("FRA", "ED1345 DL41").replace("ZZ4", "ZZA4"))), LATE);
    assert!(question(&Live::new(&lisbon(), "09:00").hear(&mvt("FRA", "ED1345\nALL TIMES LOCAL"))).contains("UTC"));
}

#[test]
fn a_taf_is_kept_and_binds_no_plan() {
    let mut live = Live::new(&lisbon(), "09:00");
    let bulletin = "FTPO31 LPMG 140800\nTAF AMD\nLPPT 140800Z 1409/1512 20030G48KT 9999 SCT020\n BECMG 1411/1412 20010KT\n \
        PROB40 TEMPO 1413/1415 0300 FG VV001=\nEDDF 140800Z 1409/1512 CAVOK FM141600 27005KT 2000 +SN BKN008=\n";
    assert_eq!(status(&live.hear(bulletin)), Status::NoAction);
    live.hear("TAF LPPT 140500Z 1406/1512 CAVOK");
    let hazards = live.network.heard.forecasts.values().flat_map(|taf| &taf.hazards);
    assert_eq!(
        Vec::from_iter(hazards.map(|it| (it.span.from, it.text.as_str()))),
        [
            (at("16:00"), "heavy snow"),
            (at("09:00"), "gusts of 48 kt"),
            (at("13:00"), "a 40% chance of 300 m in fog and a ceiling of 100 ft")
        ]
    );
    assert_eq!(departure(&live, "ZZ412"), None);
    assert!(live.hear("TAF LPPT 140900Z SOON").notes[0].contains("passed over"));
    assert!(!is_message("TAF shows fog at LIS"));
}
