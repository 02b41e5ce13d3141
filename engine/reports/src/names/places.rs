//! Airports, by code or city.

use model::network::Airport;
use text::scan::among;

use super::{ALSO_WORDS, Names, stations};
use crate::words::lexicon;
use crate::words::meaning::Meaning;
use crate::words::pieces::Text;

impl Names<'_> {
    /// The codes of every airport that the name could mean.
    pub fn place(&self, text: &Text, at: usize) -> Option<(Meaning, usize)> {
        let word = text.word(at);
        let directed = text.follows(at, "from to at into ex")
            || stations::is_goal(text, at)
            || text.joins(at + 1, "-")
            || text.joins(at.wrapping_sub(1), "- /");
        let shouted = text.capitals(at + 1) || text.capitals(at.wrapping_sub(1));
        let also_word = among(word, ALSO_WORDS);
        if word.len() == 3 {
            let code = word.to_uppercase();
            let is_code = if self.network.find_airport(word).is_some() {
                !also_word || (text.capitals(at) && (directed || !shouted))
            } else {
                // In a telex, "TO DEP" and "FM SVC" name no airport.
                let is_word = lexicon::is_known(word) || lexicon::is_abbreviation(word);
                let is_meant = match is_word {
                    true => text.capitals(at) && (!shouted || stations::is_alternate(text, at)),
                    false => text.capitals(at) || stations::is_alternate(text, at),
                };
                let acts = text.is(at + 1, "closed closes airport flight");
                is_meant && !also_word && (directed || acts) && Airport::built_in(&code).is_some()
            };
            if is_code {
                return Some((Meaning::Place(vec![code]), at + 1));
            }
        }
        // A city goes by its whole name, its first words ("Frankfurt") or a long later one ("Istanbul").
        let matched = |city: &[String]| {
            let leading = (0..city.len()).take_while(|index| city[*index] == text.word(at + index)).count();
            let later = word.len() >= 7
                && !among(word, "international springs islands")
                && city.iter().any(|part| part == word);
            let whole = leading == city.len();
            match leading {
                1 if also_word => usize::from(whole && (directed || text.is(at + 1, "flight airport closed"))),
                1 if !whole && word.len() < 5 => 0,
                0 => usize::from(later),
                _ => leading,
            }
        };
        let longest = self.cities.iter().map(|(_, city)| matched(city)).max().filter(|words| *words > 0)?;
        let fitting = self.cities.iter().filter(|(_, city)| matched(city) == longest);
        Some((Meaning::Place(fitting.map(|(id, _)| self.network.code(*id).to_owned()).collect()), at + longest))
    }
}
