//! Whose passenger law an airport or an airline falls under.

use crate::config::rules::Rules;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Region {
    Eu,
    Uk,
    Us,
    Canada,
    Other,
}

impl Region {
    pub fn of(country: &str, rules: &Rules) -> Self {
        match country {
            _ if rules.passengers.eu.iter().any(|member| member == country) => Self::Eu,
            _ if rules.passengers.us.iter().any(|part| part == country) => Self::Us,
            "GB" => Self::Uk,
            "CA" => Self::Canada,
            _ => Self::Other,
        }
    }
}
