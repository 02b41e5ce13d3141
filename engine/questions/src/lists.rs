//! The data files that hold lists under headings.

/// The entries under `[heading]`, up to the next blank line.
pub(crate) fn listed(file: &'static str, heading: &str) -> impl Iterator<Item = &'static str> {
    let is_heading = move |line: &&str| line.strip_prefix('[').and_then(|it| it.strip_suffix(']')) == Some(heading);
    let lines = file.lines().skip_while(move |line| !is_heading(line)).skip(1).take_while(|line| !line.is_empty());
    lines.flat_map(|line| line.split(',')).map(str::trim).filter(|entry| !entry.is_empty())
}
