//! What is stored of an upload, and how a later one is laid over it.

use formats::folder::{Files, is_whole, laid_over, read_and_keep};

use crate::support::Folder;

fn kept_files(files: Files) -> Files {
    read_and_keep(files).unwrap().1
}

#[test]
fn kept_files_load_alike() {
    let documented = Folder::clean().with("documents/pets.md", "title: Pets\nversion: 1\n\nCats may fly.");
    for folder in [documented.renaming("crew.csv", "Crew.TXT"), Folder::at("rhine/exports")] {
        let kept = Folder(kept_files(folder.0.clone()));
        assert!(kept.facts() == folder.facts());
        assert!(kept_files(kept.0.clone()) == kept.0);
    }
}

#[test]
fn kept_files_name_no_passenger() {
    let bookings = "Printed for Secret\nPNR;Name;Pax;Fare;Cls;Flight;Date;Phone;SSR\n\
        P1;Secret;2;99,50;M;ZZ1;14DEC26;Secret;WCHR CTCE Secret//example.org";
    let folder = Folder::clean().with("bookings.csv", bookings).with("manifest.csv", "Secret");
    let folder = folder.edit("crew.csv", "remarks", "address").edit("crew.csv", "Trainer", "Secret");
    let kept = Folder(kept_files(folder.0.clone()));
    assert!(kept.0.keys().all(|file| !kept.text(file).contains("Secret")));
    assert_eq!(kept.facts(), folder.facts());
}

#[test]
fn a_fresh_file_replaces_its_table_however_it_is_named() {
    let fresh = Folder([].into()).with("Bookings.TSV", "PNR\tPax\tFare\tCls\tFlight\nP1\t1\t9\tY\tZZ1/2026-12-14");
    assert!(!is_whole(&fresh.0));
    assert!(is_whole(&Folder::clean().renaming("flights.csv", "FLIGHTS.txt").0));
    let laid = Folder(laid_over(kept_files(Folder::clean().0), fresh.0));
    assert_eq!(laid.loaded()["bookings"].as_array().unwrap().len(), 1);
}
