//! One program for every target, as the engine takes long to build with coverage. `FUZZ_TARGET` picks the parser.
#![no_main]

use std::io::{Cursor, Write};
use std::sync::{Arc, LazyLock};

use formats::event::{check_event, parse_event};
use formats::folder::{Files, FromZip};
use formats::import::{self, Selection};
use formats::{messages, sample};
use model::event::Event;
use model::network::Network;
use model::situation::Situation;
use model::time::Time;
use recovery::feed;
use recovery::loading::load_network;

type Target = fn(&[u8]);

static TARGET: LazyLock<Target> = LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
    Ok("folder") => network,
    Ok("workbook") => workbook,
    Ok("ssim" | "bts") => schedule,
    Ok("messages") => telex,
    Ok("roadef") => instance,
    Ok("report") => words,
    Ok("event") => event,
    _ => panic!("FUZZ_TARGET names no target; use scripts/fuzz"),
});

static SAMPLE: LazyLock<Arc<Network>> = LazyLock::new(|| Arc::new(load_network(sample::generate(4, 1).files).unwrap()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));

fn now() -> Time {
    "2026-12-14T08:20:00Z".parse().unwrap()
}

/// A folder as one input: each file follows a form feed, with its name on the first line.
fn folder(bytes: &[u8]) -> Files {
    let file = |part: &[u8]| {
        let end = part.iter().position(|byte| *byte == b'\n')?;
        Some((String::from_utf8_lossy(&part[..end]).into_owned(), part[end + 1..].to_vec()))
    };
    bytes.split(|byte| *byte == b'\x0c').filter_map(file).collect()
}

fn network(bytes: &[u8]) {
    drop(load_network(folder(bytes)));
}

/// The input is the workbook's parts. They are zipped here, as a changed archive would only fail its checksums.
fn workbook(bytes: &[u8]) {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, part) in folder(bytes) {
        if zip.start_file(name.replace('~', "/"), stored).is_ok() {
            zip.write_all(&part).unwrap();
        }
    }
    let book = zip.finish().unwrap().into_inner();
    drop(Files::from_zip(&book));
    // A faulty airline.toml ends the load once the sheets are read. The folder target covers the rest.
    drop(load_network(Files::from([("network.xlsx".to_owned(), book), ("airline.toml".to_owned(), b"=".to_vec())])));
}

fn schedule(bytes: &[u8]) {
    // A period of many years would only be slow.
    let selection =
        Selection { carrier: Some("ZZ".to_owned()), from: "2026-12-01".parse().ok(), to: "2026-12-31".parse().ok() };
    if let Ok(imported) = import::schedule(&[("in".to_owned(), bytes.to_vec())], &selection, None, &|_| ()) {
        load_network(imported.files).expect("what an import writes loads");
    }
}

fn instance(bytes: &[u8]) {
    if let Ok(mut imported) = roadef::Instance::read(&folder(bytes)).and_then(|instance| instance.to_network()) {
        imported.files.remove("event.json");
        drop(load_network(imported.files));
    }
}

/// MVT, DIV, ASM and METAR, which one text may mix.
fn telex(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if messages::parse(&text).is_ok() {
        drop(feed::receive(&SAMPLE, &[], &text, now()));
    }
}

fn words(bytes: &[u8]) {
    if let Ok(disruptions) = reports::read(&String::from_utf8_lossy(bytes), &SAMPLE, now()) {
        let event = Event { id: "fuzz".to_owned(), disruptions, ..Event::default() };
        check_event(&event).expect("what a report gives is a sound event");
    }
}

fn event(bytes: &[u8]) {
    if let Ok(event) = parse_event(bytes) {
        drop(Situation::new(Arc::clone(&SAMPLE), event.at.unwrap_or_else(now), &event.disruptions));
    }
}
