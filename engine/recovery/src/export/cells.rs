//! CSV that is safe to open in a spreadsheet.

use std::fmt::Display;

use formats::folder::write::Sheet;
use text::cells::as_text;

pub(super) fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let mut sheet = Sheet::new("", &header.join(","));
    for row in rows {
        let cells = row.map(|cell| as_text(&cell));
        sheet.row(&cells.each_ref().map(|cell| cell as &dyn Display));
    }
    sheet.into_text()
}
