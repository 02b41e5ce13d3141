//! Why a flight is disrupted.

use text::keywords;

keywords!(pub Cause {
    Technical = "technical", Crew = "crew", Weather = "weather", Atc = "atc", Security = "security",
    Airport = "airport", OwnStrike = "own_strike", OutsideStrike = "outside_strike", BirdStrike = "bird_strike",
    Lightning = "lightning", Medical = "medical", Other = "other",
    /// To the aircraft, from outside the airline's normal work: debris, hail, sabotage, a hidden defect of manufacture.
    OutsideDamage = "outside_damage",
});

impl Cause {
    /// The trouble is the aircraft's and not the flight's, so another aircraft can beat the delay.
    pub fn holds_aircraft(self) -> bool {
        matches!(self, Self::Technical | Self::BirdStrike | Self::Lightning | Self::OutsideDamage)
    }
}
