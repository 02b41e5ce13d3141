//! Zip archives: of a network folder, of files to import, and the one that a workbook is.

use std::io::{Cursor, Read};

use text::problem::{Problems, quoted};
use zip::ZipArchive;

use super::Files;
use super::documents::{self, LARGEST_DOCUMENT_BYTES, is_document};
use super::limits::{LARGEST_FILE_BYTES, damaged, scan, too_large};
use super::saved::is_network_file;

const MOST_MEMBERS: usize = 10_000;
const KIND: &str = "zip archive";

pub(crate) fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

pub(crate) struct Member {
    index: usize,
    /// With `/` between folders.
    pub path: String,
    /// As the archive states it. [`Archive::scan`] gives no more than this.
    pub size: u64,
}

impl Member {
    fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn name(&self) -> &str {
        self.path.rsplit_once('/').map_or(&self.path, |(_, name)| name)
    }

    /// What macOS adds to an archive, and other hidden files.
    pub fn is_litter(&self) -> bool {
        self.name().starts_with('.') || self.path.split('/').any(|part| part == "__MACOSX")
    }
}

pub(crate) struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    /// The archive and its files, which hold at most `most` bytes between them.
    pub fn open(bytes: &'a [u8], most: u64) -> Result<(Self, Vec<Member>), String> {
        // Counted before the list is read, as each entry takes far more memory than it does room.
        if memchr::memmem::find_iter(bytes, b"PK\x01\x02").nth(MOST_MEMBERS).is_some() {
            return Err("holds more than 10,000 files; zip only those that are needed".to_owned());
        }
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(KIND, error))?;
        let mut members = Vec::new();
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index).map_err(|error| damaged(KIND, error))?;
            if file.encrypted() {
                return Err("is protected by a password; save it without one".to_owned());
            }
            if !file.is_dir() {
                let path = String::from_utf8_lossy(file.name_raw()).replace('\\', "/").replace(char::is_control, "?");
                members.push(Member { index, path, size: file.size() });
            }
        }
        if members.iter().fold(0, |sum: u64, member| sum.saturating_add(member.size)) > most {
            return Err(too_large(most));
        }
        Ok((Self(zip), members))
    }

    pub fn stream(&mut self, member: &Member) -> Result<impl Read, String> {
        self.0.by_index(member.index).map_err(|error| match error {
            zip::result::ZipError::CompressionMethodNotSupported(_) => {
                "is packed by a method that is not read; unpack it, or zip it again with Deflate".to_owned()
            }
            error => damaged(KIND, error),
        })
    }

    pub fn scan(&mut self, member: &Member, mut look: impl FnMut(&[u8]) -> Result<(), String>) -> Result<(), String> {
        let mut left = member.size;
        let within_its_size = |block: &[u8]| {
            left = left.checked_sub(block.len() as u64).ok_or_else(|| damaged(KIND, "a file is larger than stated"))?;
            look(block)
        };
        scan(self.stream(member)?, KIND, u64::MAX, within_its_size).map(drop)
    }

    fn read(&mut self, member: &Member) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::with_capacity(member.size as usize);
        self.scan(member, |block| {
            bytes.extend(block);
            Ok(())
        })?;
        Ok(bytes)
    }
}

/// Gives [`Files`], which is a plain map, a constructor.
pub trait FromZip: Sized {
    /// The files of a zipped network folder, however deep in the archive it lies. Faults are placed at `zip`.
    fn from_zip(bytes: &[u8]) -> Result<Self, Problems>;
}

impl FromZip for Files {
    fn from_zip(bytes: &[u8]) -> Result<Self, Problems> {
        unzip_folder(bytes).map_err(|what| Problems::one("zip", what))
    }
}

fn unzip_folder(bytes: &[u8]) -> Result<Files, String> {
    if !is_zip(bytes) {
        return Err("is not a zip archive; give the folder that holds the files, or a zip of it".to_owned());
    }
    let (mut archive, mut members) = Archive::open(bytes, LARGEST_FILE_BYTES)?;
    members.retain(|member| !member.is_litter());
    let depth = |member: &Member| member.path.matches('/').count();
    let mut known: Vec<&Member> = members.iter().filter(|member| is_network_file(member.name())).collect();
    known.sort_by_key(|member| depth(member));
    let first = known.first().ok_or("holds no network; zip the folder with airline.toml, flights and aircraft")?;
    let inner = |member: &Member| {
        let path = member.path.strip_prefix(first.folder())?;
        let path = if first.folder().is_empty() { path } else { path.strip_prefix('/')? };
        documents::is_within(path).then(|| path.to_owned())
    };
    if let Some(other) = known.iter().find(|member| member.folder() != first.folder() && inner(member).is_none()) {
        // Passing over the other would switch its checks off, or pick one of two networks by chance.
        let (first, other) = (quoted(&first.path), quoted(&other.path));
        return Err(format!("has a network's files in two folders, {first} and {other}; zip one folder alone"));
    }
    let mut files = Files::new();
    for member in members.iter().filter(|member| member.folder() == first.folder()) {
        let bytes = if is_network_file(member.name()) { archive.read(member)? } else { Vec::new() };
        files.insert(member.name().to_owned(), bytes);
    }
    for (path, member) in members.iter().filter_map(|member| Some((inner(member)?, member))) {
        if is_document(&path) && member.size > LARGEST_DOCUMENT_BYTES {
            return Err(format!("holds {}, which {}", quoted(&path), documents::TOO_LARGE));
        }
        let bytes = if is_document(&path) { archive.read(member)? } else { Vec::new() };
        files.insert(path, bytes);
    }
    Ok(files)
}
