//! Text that stays text in a spreadsheet.

/// A spreadsheet runs a cell that starts with one of these, in either width.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// An apostrophe goes before whatever could start a formula. A spreadsheet that is set to another separator starts a
/// cell after each semicolon too, and control characters could start a row.
pub fn as_text(cell: &str) -> String {
    let plain = cell.replace(char::is_control, " ");
    let guarded = plain.split(';').map(|part| {
        let is_formula =
            part.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"').starts_with(FORMULA_STARTS);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    });
    guarded.collect::<Vec<_>>().join(";")
}
