//! Workbooks, and zips of a folder.

use formats::folder::{Files, FromZip};

use crate::support::{Folder, Rows, assert_has, zipped};

/// As a spreadsheet holds it: a time as a count of days, a little short, and a number as a number.
fn cell(text: &str) -> String {
    let days = |minutes: i64| minutes as f64 / 1440.0 - 1e-9;
    let since_1900 = |time: jiff::Timestamp| days(time.as_second() / 60 + 25_569 * 1440);
    let moment = text.parse().or_else(|_| format!("{text}T00:00Z").parse()).map(since_1900);
    let clock = text.parse::<jiff::civil::Time>().ok().filter(|_| text.contains(':'));
    match moment.ok().or(clock.map(|clock| days(i64::from(clock.hour()) * 60 + i64::from(clock.minute())))) {
        Some(days) => format!("<c s='1'><v>{days}</v></c>"),
        None if text.parse::<f64>().is_ok() => format!("<c><v>{text}</v></c>"),
        None => format!("<c t='inlineStr'><is><t>{text}</t></is></c>"),
    }
}

/// Each sheet starts on its third row.
pub fn workbook(sheets: &[(&str, Rows)]) -> Vec<u8> {
    const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: &str, kind: &str, target: &str| {
        format!("<Relationship Id='{id}' Type='{OFFICE}/{kind}' Target='{target}'/>")
    };
    let (mut parts, mut names, mut links) = (Vec::new(), String::new(), String::new());
    for (number, (name, rows)) in (1..).zip(sheets) {
        let row = |(line, row): (u32, &Vec<String>)| {
            format!("<row r='{line}'>{}</row>", row.iter().map(|text| cell(text)).collect::<String>())
        };
        let rows: String = (3..).zip(rows).map(row).collect();
        parts.push((
            format!("xl/worksheets/{number}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
        names += &format!("<sheet name='{name}' sheetId='{number}' r:id='r{number}'/>");
        links += &link(&format!("r{number}"), "worksheet", &format!("worksheets/{number}.xml"));
    }
    let fixed = [
        ("[Content_Types].xml", "<Types/>".to_owned()),
        ("_rels/.rels", format!("<Relationships>{}</Relationships>", link("r", "officeDocument", "xl/workbook.xml"))),
        ("xl/workbook.xml", format!("<workbook xmlns:r='{OFFICE}'><sheets>{names}</sheets></workbook>")),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        (
            "xl/styles.xml",
            "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='22'/></cellXfs></styleSheet>".to_owned(),
        ),
    ];
    zipped(fixed.map(|(name, text)| (name.to_owned(), text)).into_iter().chain(parts))
}

fn in_utc() -> Folder {
    Folder::clean().setting("times = 'utc'")
}

#[test]
fn each_table_may_be_a_workbook_with_real_dates() {
    let folder = in_utc().saving(|_, rows| workbook(&[("Sheet1", rows), ("Sheet2", Vec::new())]));
    folder
        .tables()
        .iter()
        .fold(folder.clone(), |folder, file| folder.renaming(file, &file.replace("csv", "xlsx")))
        .assert_clean();
}

#[test]
fn one_workbook_may_have_a_sheet_for_each_table() {
    let (folder, tables) = (in_utc(), in_utc().tables());
    let mut sheets: Vec<_> = tables.iter().map(|file| (file.trim_end_matches(".csv"), folder.rows(file))).collect();
    let folder = tables.iter().fold(folder, |folder, file| folder.without(file));
    folder.clone().with("network.xlsx", workbook(&sheets)).assert_clean();
    sheets.iter_mut().filter(|(name, _)| *name == "curfews").for_each(|sheet| sheet.0 = "Curfew");
    assert_has(
        &folder.with("network.xlsx", workbook(&sheets)).refusal(),
        &["the sheet \"Curfew\" is not read", "did you mean curfews.csv?"],
    );
}

#[test]
fn a_fault_in_a_workbook_names_its_row() {
    let rows = in_utc().edit("crew.csv", "first_officer", "pilot").rows("crew.csv");
    let refusal = |bytes: &[u8]| in_utc().without("crew.csv").with("crew.xlsx", bytes).refusal();
    let book = workbook(&[("Notes", vec![vec!["x".into()]]), ("Crew", rows.clone())]);
    assert_has(&refusal(&book), &["crew.xlsx, line 5, role"]);
    assert_has(&refusal(&book[..book.len() / 2]), &["crew.xlsx: is a damaged"]);
    assert_has(&refusal(&workbook(&[("May", rows.clone()), ("June", rows)])), &["\"May\" and \"June\""]);
}

#[test]
fn a_zip_may_wrap_the_folder_and_hold_litter() {
    for top in ["", "our airline/", "a/b/", "windows\\"] {
        let litter =
            [format!("__MACOSX/{top}._flights.csv"), format!("{top}.DS_Store"), format!("{top}docs/notes.csv")];
        let files = Folder::clean().0.into_iter().map(|(name, bytes)| (format!("{top}{name}"), bytes));
        Folder(Files::from_zip(&zipped(files.chain(litter.map(|name| (name, vec![0]))))).unwrap()).assert_clean();
    }
}

#[test]
fn a_misspelt_file_in_a_zip_is_refused() {
    let files = Files::from_zip(&zipped(Folder::clean().renaming("curfews.csv", "curfew.csv").0)).unwrap();
    assert_has(&Folder(files).refusal(), &["\"curfew.csv\" is not read"]);
}

#[test]
fn a_zip_that_is_not_one_network_is_refused() {
    let whole = zipped(Folder::clean().0);
    for (bytes, expected) in [
        (zipped([("old/flights.csv", ""), ("new/flights.csv", "")]), "in two folders"),
        (zipped([("photo.jpg", "")]), "holds no network"),
        (whole[..whole.len() - 40].to_vec(), "damaged or truncated"),
        (b"flight,origin".to_vec(), "is not a zip"),
    ] {
        assert_has(&Files::from_zip(&bytes).unwrap_err().to_string(), &[expected]);
    }
}
