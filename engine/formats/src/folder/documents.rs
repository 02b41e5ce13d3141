//! `documents/`: the airline's manuals and policies, as Markdown or text.

use std::collections::BTreeMap;

use model::network::document::{Audience, Document, Kind};
use text::parsing::decode;
use text::problem::quoted;
use text::sections::first_heading;
use text::words::slug;

use super::Files;
use super::front_matter::{self, FrontMatter};
use super::style::Style;
use super::table::Log;

pub const DOCUMENTS_FOLDER: &str = "documents";
pub const MOST_DOCUMENTS: usize = 200;
pub const LARGEST_DOCUMENT_BYTES: u64 = 1 << 20;
pub(super) const TOO_LARGE: &str = "is larger than 1 MiB; split it or trim it";
const MOST_BYTES: usize = 4 << 20;
const MOST_PASSAGES: usize = 5000;
const ENDINGS: [&str; 4] = ["md", "markdown", "txt", "text"];
/// A file with one of these was surely meant to be searched.
const OTHER_ENDINGS: [&str; 8] = ["pdf", "doc", "docx", "odt", "rtf", "html", "htm", "pages"];

/// Whether a path in a network folder lies in its documents.
pub(super) fn is_within(path: &str) -> bool {
    path.split_once(['/', '\\']).is_some_and(|(folder, _)| folder.eq_ignore_ascii_case(DOCUMENTS_FOLDER))
}

/// Hidden files, and the locks that a word processor keeps, have none.
fn ending(path: &str) -> String {
    let is_hidden = path.split(['/', '\\']).any(|part| part.starts_with(['.', '~']));
    path.rsplit_once('.').filter(|_| !is_hidden).map_or_else(String::new, |(_, ending)| ending.to_lowercase())
}

/// Whether a network needs the contents of the file at this path in its folder.
pub fn is_document(path: &str) -> bool {
    is_within(path) && ENDINGS.contains(&ending(path).as_str())
}

pub(super) fn read(files: &Files, style: &Style, log: &Log) -> Vec<Document> {
    for path in files.keys().filter(|path| OTHER_ENDINGS.contains(&ending(path).as_str())) {
        log.warn(format!("file {} is not searched; save it as Markdown or text", quoted(path)));
    }
    let files: Vec<(&String, &Vec<u8>)> = files.iter().filter(|(path, _)| is_document(path)).collect();
    let too_much = |what: String| {
        log.problem(
            DOCUMENTS_FOLDER,
            format_args!("holds more than {what}; take out old versions and what nobody asks about"),
        );
        Vec::new()
    };
    if files.len() > MOST_DOCUMENTS {
        return too_much(format!("{MOST_DOCUMENTS} documents"));
    } else if files.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() > MOST_BYTES {
        return too_much(format!("{} MiB of text", MOST_BYTES >> 20));
    }
    let (mut documents, mut passages) = (Vec::new(), 0);
    for document in files.into_iter().filter_map(|(path, bytes)| document(path, bytes, style, log)) {
        match document.passage_count() {
            0 => log.warn(format!("{} has no text, so nothing in it can be found", document.file)),
            count if passages + count > MOST_PASSAGES => return too_much(format!("{MOST_PASSAGES} passages")),
            count => passages += count,
        }
        documents.push(document);
    }
    check_versions(&documents, log);
    documents
}

fn document(path: &str, bytes: &[u8], style: &Style, log: &Log) -> Option<Document> {
    let file = path.replace('\\', "/").replace(char::is_control, "?");
    let fault = |what: &str| {
        log.problem(&file, what);
        None
    };
    if bytes.len() as u64 > LARGEST_DOCUMENT_BYTES {
        return fault(TOO_LARGE);
    }
    let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    if text.contains('\0') || text.starts_with("{\\rtf") || text.starts_with("%PDF") {
        return fault("is not plain text; save it as text in UTF-8");
    }
    let (FrontMatter { title, version, effective, until, kind, audience }, text) =
        front_matter::read(&file, &text, style, log)?;
    let name = file.rsplit('/').next().and_then(|name| name.rsplit_once('.')).map_or("", |(name, _)| name);
    let missing = [("title", title.is_none()), ("version", version.is_none())];
    let title = title.or_else(|| first_heading(text)).unwrap_or_else(|| name.to_owned());
    if let Some((key, _)) = missing.into_iter().find(|(_, is_missing)| *is_missing) {
        let (title, audience) = (quoted(&title), audience.unwrap_or(Audience::Staff));
        log.warn(format!(
            "{file} states no {key}, and is read as {title} for the audience {audience}; add it to the front matter"
        ));
    }
    let (kind, audience) = (kind.unwrap_or(Kind::Guide), audience.unwrap_or(Audience::Staff));
    let (version, text) = (version.unwrap_or_else(|| "unstated".to_owned()), text.to_owned());
    Some(Document { file, title, version, effective, until, kind, audience, text })
}

/// It must be plain which version is in force, and which one a citation means.
fn check_versions(documents: &[Document], log: &Log) {
    let mut by_title: BTreeMap<String, Vec<&Document>> = BTreeMap::new();
    for document in documents {
        let others = by_title.entry(slug(&document.title)).or_default();
        let clash = others.iter().find_map(|other| match () {
            () if other.version == document.version => {
                Some((other, "version", "keep one, or give each its own title or version"))
            }
            () if other.effective == document.effective => {
                Some((other, "effective date", "give each version the date from which it applies"))
            }
            () => None,
        });
        if let Some((other, what, remedy)) = clash {
            log.problem(&document.file, format_args!("has the same title and {what} as {}; {remedy}", other.file));
        }
        others.push(document);
    }
}
