//! How much input is taken. Each limit is tested before anything of that size is built in memory.

use std::io::{self, Read};

pub const LARGEST_FILE_BYTES: u64 = 256 << 20;
/// Of all the files of one network or one import, as they are stored.
pub const LARGEST_INPUT_BYTES: u64 = 384 << 20;
pub(crate) const LARGEST_TOML_BYTES: usize = 256 << 10;
pub(crate) const LONGEST_LINE_BYTES: u64 = 64 << 10;
pub(crate) const MOST_LINES: u64 = 5_000_000;

pub(crate) fn too_large(most: u64) -> String {
    format!("holds more than {} MiB once unzipped; split it or trim it", most >> 20)
}

pub(crate) fn damaged(kind: &str, error: impl std::fmt::Display) -> String {
    format!(
        "is a damaged or truncated {kind} ({}); save or download it again",
        text::problem::quoted(&error.to_string())
    )
}

/// Counts lines as they go by, in any of the encodings that are read.
#[derive(Default)]
pub struct Lines {
    feeds: u64,
    returns: u64,
    unbroken: u64,
}

impl Lines {
    pub fn pass(&mut self, bytes: &[u8]) -> Result<(), String> {
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            self.grow(end - start)?;
            (start, self.unbroken) = (end + 1, 0);
            *if bytes[end] == b'\n' { &mut self.feeds } else { &mut self.returns } += 1;
        }
        self.grow(bytes.len() - start)
    }

    pub fn ended(&self) -> u64 {
        self.feeds.max(self.returns)
    }

    fn grow(&mut self, bytes: usize) -> Result<(), String> {
        self.unbroken += bytes as u64;
        match self.ended() {
            ended if ended > MOST_LINES => Err("has more than 5,000,000 lines; split it or trim it".to_owned()),
            ended if self.unbroken > LONGEST_LINE_BYTES => {
                Err(format!("line {} is longer than 64 KiB; give text with one row on each line", ended + 1))
            }
            _ => Ok(()),
        }
    }
}

/// Shows `look` all of a stream, a block at a time, and gives its length. `kind` is what the stream is unpacked from.
pub(crate) fn scan(
    mut stream: impl Read,
    kind: &str,
    most: u64,
    mut look: impl FnMut(&[u8]) -> Result<(), String>,
) -> Result<u64, String> {
    let (mut block, mut length) = (vec![0; 64 << 10], 0);
    loop {
        match stream.read(&mut block) {
            Ok(0) => return Ok(length),
            Ok(read) if length + read as u64 > most => return Err(too_large(most)),
            Ok(read) => {
                length += read as u64;
                look(&block[..read])?;
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(damaged(kind, error)),
        }
    }
}
