//! `notices.csv`: NOTAMs and the like, as free text for an airport and a period.

use model::network::Notice;
use model::time::{Span, Time};

use super::Folder;
use super::airports::Airports;

pub(super) fn notices(folder: &Folder, airports: &mut Airports) -> Vec<Notice> {
    folder.rows("notices.csv", &["airport", "from", "until", "text"], &["id"], |row| {
        let from = row.need("from", row.time(row.zone("airport")));
        let until = row.maybe("until", row.time_after(row.zone("airport"), from));
        let (airport, text) = (airports.cell(row, "airport"), row.need("text", |text| Ok(text.to_owned())));
        let span = Span::new(from?, until.unwrap_or(Time::NEVER));
        if span.minutes() <= 0 {
            return row.fault("until", "is not after from; check the date, or leave it blank for a notice with no end");
        }
        Some(Notice { airport: airport?, span, id: row.text("id").to_owned(), text: text? })
    })
}
