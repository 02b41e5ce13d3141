//! Numbers in English words.

const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
    sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

/// Of one word in lower case: 0 to 20, or a round ten up to 90.
pub fn number_named(word: &str) -> Option<u8> {
    let mut named = (0..).zip(SMALL.split(' ')).chain((2..10).map(|tens| 10 * tens).zip(TENS.split(' ')));
    named.find(|(_, name)| *name == word).map(|(number, _)| number)
}
