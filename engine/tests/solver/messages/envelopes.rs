use formats::event::{check_event, parse_event};
use formats::messages::{LONGEST_LINE_BYTES, MOST_MESSAGES, is_message, parse};
use model::event::Event;

use super::{Live, lisbon, mvt, told};

const FEED: &str = "ZCZC 001\nQU FRAOOZZ LISKKZZ\nOPOKKZZ\n.FRAKKZZ 140855\nMVT\nZZ412/14.DAZZA.FRA\nED141345\nDL41/0300\n\
    SI PART ON ITS WAY\nFROM MUC\nNNNN\n\nQU FRAOOZZ\n.FRAKLZZ 140856\nLDM\nZZ412/14.DAZZA.180Y.2/4\n-LIS.160/2/0\n\n\
    SAPO31 LPMG 140830\nMETAR\nLPPT 140830Z 9999 FEW020\n   12/08 Q1020=\n";

#[test]
fn a_feed_reads_alike_however_it_was_saved() {
    let feed = FEED.replace("SAPO31 LPMG 140830\n", "");
    let framed = format!("\u{1}{}\u{3}", feed.replace("MVT", "\u{2}MVT"));
    let utf16: Vec<u8> = [0xff, 0xfe].into_iter().chain(feed.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    let ends = ["\r\n", "\r", "\r\r\n", " \n\n"].map(|end| feed.replace('\n', end));
    let same = ends.into_iter().chain([framed, format!("\u{feff}{feed}")]).map(String::into_bytes).chain([utf16]);
    let event = parse_event(feed.as_bytes()).unwrap();
    same.for_each(|bytes| assert_eq!(parse_event(&bytes).unwrap(), event));
    assert_ne!(parse_event(feed.replace("1345", "1346").as_bytes()).unwrap().id, event.id);

    for text in [FEED.to_owned(), FEED.to_lowercase(), "MVT ZZ412/14.D-AZZA.FRA ED 141345 DL 41/0300".to_owned()] {
        let update = Live::new(&lisbon(), "09:00").hear(&text);
        assert_eq!(told(&update), ["ZZ412/2026-12-14/FRA is delayed 3 h (technical)"], "{text}");
    }
}

#[test]
fn words_are_not_taken_for_messages() {
    for words in
        ["DIV ZZ412 to OPO", "MVT says ZZ412 is late", "METAR shows fog, FRA closed until 141200Z", "ZZ412 140900Z"]
    {
        assert!(!is_message(words), "{words}");
    }
    assert!(parse_event(b"ZZ412 delayed").unwrap_err().to_string().contains("is not JSON"));
}

#[test]
fn every_fault_is_reported_with_its_line() {
    let text = format!(
        "ZZ413 IS LATE\n{}{}MVT\nZZ412.DAZZA\nDIV\nZZ412/14.DAZZA.LIS\nDR71",
        mvt("FRA", "AD1075"),
        mvt("FRA", "XY1050")
    );
    let faults = parse(&text).unwrap_err().to_string();
    let places: Vec<&str> = faults.lines().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!(places, ["line 1", "line 4", "line 7", "line 9", "line 10"], "{faults}");
}

#[test]
fn input_past_a_limit_is_refused() {
    let one = "LPPT 140830Z 9999\n";
    assert_eq!(parse(&one.repeat(MOST_MESSAGES)).unwrap().len(), MOST_MESSAGES);
    let long = mvt("FRA", &format!("AD1050\nSI {}", "X".repeat(LONGEST_LINE_BYTES)));
    for (text, limit) in
        [(one.repeat(MOST_MESSAGES + 1), "5000 messages"), (long, "line 4: is longer"), (one.repeat(20_000), "256 KiB")]
    {
        assert!(parse(&text).unwrap_err().to_string().contains(limit));
    }
    let event = Event { id: "feed".into(), report: Some(one.repeat(1000)), ..Event::default() };
    assert_eq!(check_event(&event), Ok(()), "the limit on words does not hold for messages");
}
