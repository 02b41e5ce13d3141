//! Results go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

use skymarshal_shared::cases::Loaded;

use crate::colour;
use crate::exit::{Exit, Failure};

const MOST_WARNINGS: usize = 5;

pub fn print(text: &str) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    match writeln!(stdout, "{}", text.trim_end_matches('\n')).and_then(|()| stdout.flush()) {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new(format_args!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    print(&serde_json::to_string_pretty(value).map_err(Failure::new)?)
}

pub fn note(text: impl Display) {
    // There is nowhere left to report a failure of this.
    let _ = writeln!(io::stderr(), "{text}");
}

pub fn warn(warning: &str) {
    note(format_args!("{} {warning}", colour::paint(&io::stderr(), colour::DOUBTFUL, "warning:")));
}

/// Only the first few, so that they do not push the result off the screen.
pub fn warn_briefly(warnings: &[String]) {
    warnings.iter().take(MOST_WARNINGS).for_each(|warning| warn(warning));
    if warnings.len() > MOST_WARNINGS {
        warn(&format!("and {} more, which skymarshal check lists", warnings.len() - MOST_WARNINGS));
    }
}

pub fn report(failure: Failure) -> Exit {
    let label = colour::paint(&std::io::stderr(), colour::BAD, "error:");
    failure.message.lines().for_each(|line| note(format_args!("{label} {line}")));
    failure.exit
}

pub fn warn_of_misfits(loaded: &Loaded) {
    if let Some(case) = &loaded.case_id {
        warn(&format!("the files do not fit all that was decided, so {case} needs a person"));
        warn_briefly(&loaded.misfits);
    }
}
