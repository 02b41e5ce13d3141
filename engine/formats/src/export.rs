//! The forms in which a plan goes out.

use text::keywords;

keywords!(pub Export { Asm = "asm", Crew = "crew", Rebookings = "rebookings" });

impl Export {
    pub const ALL: [Self; 3] = [Self::Asm, Self::Crew, Self::Rebookings];

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Asm => "schedule.asm",
            Self::Crew => "crew-notices.csv",
            Self::Rebookings => "rebookings.csv",
        }
    }

    pub fn media_type(self) -> &'static str {
        if self == Self::Asm { "text/plain; charset=utf-8" } else { "text/csv; charset=utf-8" }
    }
}
