//! The text in the files to import, unpacked a piece at a time: a month of on-time data is some 300 MB.

use std::io::Read;

use flate2::read::MultiGzDecoder;
use text::problem::Problems;

use super::Input;
use crate::folder::archive::{Archive, is_zip};
use crate::folder::limits::{Lines, damaged, scan};
use crate::folder::saved::only_table;
use crate::folder::table::Log;
use crate::folder::workbook::{is_workbook, refuse_old_format};

/// Of one input.
const LARGEST_UNZIPPED_BYTES: u64 = 512 << 20;
const PIECE_BYTES: u64 = 1 << 20;
const SSIM_RECORD_BYTES: usize = 200;
const NOT_A_SCHEDULE: &str = "is not on-time data or SSIM; give an SSIM chapter 7 file, or a CSV file with the columns \
    FL_DATE, OP_CARRIER, OP_CARRIER_FL_NUM, TAIL_NUM, ORIGIN, DEST, CRS_DEP_TIME and CRS_ARR_TIME. \
    An airline's own tables need no import: skymarshal init shows how to name them";

/// One file's text.
pub(crate) struct Text<'a> {
    pub name: &'a str,
    /// Counted beforehand.
    pub rows: u64,
    stream: &'a mut dyn Read,
    /// Heeds a byte order mark. Whatever is read of these formats is ASCII, so other bytes need no care.
    decoder: encoding_rs::Decoder,
    /// Decoded, and not yet handed on.
    held: String,
    has_ended: bool,
    /// Told how many more bytes have been read.
    advance: &'a mut dyn FnMut(u64),
}

impl Text<'_> {
    /// Enough to tell the format by.
    pub fn start(&self) -> &str {
        &self.held
    }

    fn fill(&mut self) -> Result<(), Problems> {
        let mut bytes = Vec::new();
        let read = (&mut self.stream).take(PIECE_BYTES).read_to_end(&mut bytes);
        read.map_err(|error| Problems::one(self.name, damaged("file", error)))?;
        self.has_ended = (bytes.len() as u64) < PIECE_BYTES;
        self.held.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _all_fitted = self.decoder.decode_to_string(&bytes, &mut self.held, self.has_ended);
        (self.advance)(bytes.len() as u64);
        Ok(())
    }

    /// Hands on all the text, in pieces of whole lines, or of whole records if it has no lines.
    pub fn pieces(&mut self, mut read: impl FnMut(&str) -> Result<(), Problems>) -> Result<(), Problems> {
        while !self.has_ended {
            let line_end = self.held.rfind('\n').or_else(|| self.held.rfind('\r')).map(|end| end + 1);
            let records = || self.held.char_indices().step_by(SSIM_RECORD_BYTES).last().map_or(0, |(start, _)| start);
            let end = line_end.unwrap_or_else(records);
            read(&self.held[..end])?;
            self.held.drain(..end);
            self.fill()?;
        }
        read(&self.held)
    }
}

/// Counts rows, and tests the limits on lines. SSIM may come as one line of records, as it did on tape.
#[derive(Default)]
struct Rows {
    lines: Lines,
    is_tape: Option<bool>,
    tape_bytes: usize,
}

impl Rows {
    fn pass(&mut self, block: &[u8]) -> Result<(), String> {
        let is_tape = self.is_tape.get_or_insert_with(|| block.starts_with(b"1AIRLINE"));
        // The last block may end in a line break.
        *is_tape &= memchr::memchr2(b'\n', b'\r', block.trim_ascii_end()).is_none();
        if *is_tape {
            self.tape_bytes += block.len();
            return Ok(());
        }
        self.lines.pass(block)
    }

    fn count(&self) -> u64 {
        self.lines.ended() + (self.tape_bytes / SSIM_RECORD_BYTES) as u64
    }
}

/// A stream's size and rows, if it is within the limits.
fn measure(stream: impl Read, kind: &str) -> Result<(u64, u64), String> {
    let mut rows = Rows::default();
    Ok((scan(stream, kind, LARGEST_UNZIPPED_BYTES, |block| rows.pass(block))?, rows.count()))
}

/// Shows `read` each file's text. It says whether it knew the format.
pub(crate) fn each(
    inputs: &[Input],
    progress: &dyn Fn(f64),
    log: &Log,
    mut read: impl FnMut(&mut Text) -> Result<bool, Problems>,
) -> Result<(), Problems> {
    for (number, (name, bytes)) in inputs.iter().enumerate() {
        let refuse = |what: String| Problems::one(name, what);
        let mut done = 0;
        let mut offer = |name: &str, stream: &mut dyn Read, (size, rows): (u64, u64)| {
            let advance = &mut |bytes| {
                done += bytes;
                progress((number as f64 + done as f64 / size.max(1) as f64) / inputs.len() as f64);
            };
            let decoder = encoding_rs::UTF_8.new_decoder();
            let mut text = Text { name, rows, stream, decoder, held: String::new(), has_ended: false, advance };
            text.fill()?;
            read(&mut text)
        };
        let mut plain = |bytes: &[u8]| {
            let size = measure(bytes, "file").map_err(refuse)?;
            offer(name, &mut &*bytes, size)
        };
        refuse_old_format(bytes).map_err(refuse)?;
        let is_known = if bytes.starts_with(&[0x1f, 0x8b]) {
            let size = measure(MultiGzDecoder::new(&bytes[..]), "gzip file");
            offer(name, &mut MultiGzDecoder::new(&bytes[..]), size.map_err(refuse)?)?
        } else if !is_zip(bytes) {
            plain(bytes)?
        } else {
            let (mut archive, members) = Archive::open(bytes, LARGEST_UNZIPPED_BYTES).map_err(refuse)?;
            if is_workbook(&members) {
                plain(&only_table(bytes, "flights").map_err(refuse)?)?
            } else {
                let (size, mut any_known) = (members.iter().map(|member| member.size).sum(), false);
                // The Bureau packs a page on its columns with each download.
                for member in members.iter().filter(|member| !member.is_litter() && member.name() != "readme.html") {
                    let name = format!("{name}, {}", member.path);
                    let mut rows = Rows::default();
                    archive.scan(member, |block| rows.pass(block)).map_err(|what| Problems::one(&name, what))?;
                    let is_known = offer(&name, &mut archive.stream(member).map_err(refuse)?, (size, rows.count()))?;
                    if !is_known {
                        log.warn(format!("{name} is neither SSIM nor on-time data, and is passed over"));
                    }
                    any_known |= is_known;
                }
                any_known
            }
        };
        if !is_known {
            return Err(Problems::one(name, NOT_A_SCHEDULE));
        }
    }
    Ok(())
}
