//! Writes one CSV file of a network folder.

use std::fmt::{Display, Write};

use super::Files;

pub struct Sheet {
    file: &'static str,
    text: String,
}

impl Sheet {
    pub fn new(file: &'static str, header: &str) -> Self {
        Self { file, text: format!("{header}\n") }
    }

    pub fn row(&mut self, cells: &[&dyn Display]) {
        for (column, cell) in cells.iter().enumerate() {
            if column > 0 {
                self.text.push(',');
            }
            let start = self.text.len();
            // Writing to a string cannot fail.
            let _ = write!(self.text, "{cell}");
            if self.text.as_bytes()[start..].iter().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r')) {
                let cell = self.text.split_off(start);
                let _ = write!(self.text, "\"{}\"", cell.replace('"', "\"\""));
            }
        }
        self.text.push('\n');
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// A row whose cells are known to need no quotes, which is quicker to write.
    pub(crate) fn plain_row(&mut self, row: std::fmt::Arguments) {
        let _ = self.text.write_fmt(row);
        self.text.push('\n');
    }

    pub fn add_to(self, files: &mut Files) {
        files.insert(self.file.to_owned(), self.text.into_bytes());
    }
}
