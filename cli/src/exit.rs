//! How a command ends.

use std::fmt::Display;
use std::process::ExitCode;

use recovery::arbitration::Status;
use text::problem::Problems;

#[derive(Clone, Copy)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    BadInput = 2,
    NeedsClarification = 3,
    Escalated = 4,
}

impl Exit {
    pub fn of(status: Status) -> Self {
        match status {
            Status::NeedsClarification => Self::NeedsClarification,
            Status::Escalated => Self::Escalated,
            Status::Running | Status::Expired => Self::Failed,
            _ => Self::Done,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// An end with no result to print.
pub struct Failure {
    pub exit: Exit,
    pub message: String,
}

impl Failure {
    pub fn new(what: impl Display) -> Self {
        Self { exit: Exit::Failed, message: what.to_string() }
    }

    /// `what` ends with the remedy.
    pub fn input(place: impl Display, what: impl Display) -> Self {
        Problems::one(place, what).into()
    }
}

impl From<Problems> for Failure {
    fn from(problems: Problems) -> Self {
        Self { exit: Exit::BadInput, message: problems.to_string() }
    }
}

impl From<skymarshal_shared::Error> for Failure {
    fn from(error: skymarshal_shared::Error) -> Self {
        Self::new(error)
    }
}
