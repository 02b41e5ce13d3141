//! A message cut into pieces, with its language and the pieces that are someone's name.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use text::personal;
use text::scan::{among, scan};

use super::abroad::{Fit, likeliest};
use super::lexicon::{LEXICON, is_city, is_place};

/// A name follows these, however it is written.
const NAMING: &str = "name names named called surname mr mrs ms mx dr signed regards sincerely faithfully herr frau \
    heiße heisse grüße grüßen gruß appelle nom cordialement llamo nombre saludos atentamente chiamo nome saluti \
    cumprimentos naam groet groeten";
/// Between such a word and the name.
const LINKS: &str = "is are ist est es è é";
/// What follows these is a name if it is written as one, or is no English.
const SIGNING: &str = "thanks cheers best wishes yours thx danke merci gracias grazie obrigado obrigada bedankt";
const INTRODUCING: &str = "am im i'm is bin suis soy sono sou ben wife husband son daughter mother father partner mann \
    sohn tochter";
/// A name comes before these.
const SPEAKING: &str = "here speaking writing";
const BEFORE_A_PLACE: &str = "to from in at via into for of nach von à de a para em naar";
const ROLES: &str = "desk airline agent user customer me";
const MASKS: [&str; 5] = ["[email]", "[phone]", "[number]", "[address]", "[name]"];
const LONGEST_NAME: usize = 3;

pub(super) struct Piece {
    pub span: Range<usize>,
    /// In lower case.
    pub text: String,
    pub is_capitalised: bool,
    pub is_upper: bool,
    /// The marks between it and the piece before.
    pub after: String,
    pub is_name: bool,
}

impl Piece {
    pub fn starts_sentence(&self) -> bool {
        self.after.contains(['.', '!', '?', '\n', ';', '。', '？', '！', '؟'])
    }

    pub fn starts_clause(&self) -> bool {
        self.starts_sentence()
            || self.after.contains([',', ':', '(', ')', '–', '—', '"', '，', '、', '،'])
            || self.after.contains("- ")
    }

    fn is_word(&self) -> bool {
        self.text.chars().all(|letter| letter.is_alphabetic() || letter == '\'')
    }

    fn is_known(&self) -> bool {
        LEXICON.knows(self.text.split('\'').next().unwrap_or_default()) || LEXICON.knows(&self.text.replace('\'', ""))
    }
}

pub(super) struct Cut {
    /// With contact details masked.
    pub text: String,
    pub pieces: Vec<Piece>,
    /// Its ISO 639-1 code, or `und` for one that is not English and cannot be told.
    pub language: &'static str,
}

#[allow(clippy::expect_used, reason = "the patterns are constants, which the tests compile")]
static DETAILS: LazyLock<[(Regex, &str); 5]> = LazyLock::new(|| {
    let street = "street|st|road|rd|avenue|ave|lane|drive|close|court|square|boulevard|blvd";
    [
        (r"\b[A-Z]{2}\d{2}(?: ?[A-Z0-9]{4}){3,7}(?: ?\d{1,3})?\b".to_owned(), "[number]"),
        (r"(?i)\b((?:born|birth|dob)\b[a-z :]{0,8})\d{1,4}[ ./-]\w{1,9}[ ./-]\d{2,4}".to_owned(), "${1}[number]"),
        (format!(r"\b\d{{1,4}}[a-z]?,? (?:[A-Z][a-z]+ ){{1,3}}(?i:{street})\b|\b\d{{1,4}} [a-z]+ (?:street|road|avenue)\b"), "[address]"),
        (r"[A-ZÄÖÜ][a-zäöüß]+(?:straße|strasse|weg|platz|gasse|straat) \d+|\b(?:\d+,? (?:rue|Rue)|Calle|Rua) [^,.\n]{3,30}|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b".to_owned(), "[address]"),
        (r"(^\.?|\s)@\w{2,}".to_owned(), "${1}[name]"),
    ]
    .map(|(pattern, mask)| (Regex::new(&pattern).expect("a valid pattern"), mask))
});

#[allow(clippy::expect_used, reason = "the pattern is a constant, which the tests compile")]
static DICTATED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i) (?:(comma)|(full stop)|question mark)\b").expect("a valid pattern"));

/// The inner point of "i.e." or "p.m." ends no sentence.
#[allow(clippy::expect_used, reason = "the pattern is a constant, which the tests compile")]
static DOTTED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)\b([aeip])\.([egm])\b").expect("a valid pattern"));

fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

impl Cut {
    pub fn new(message: &str) -> Self {
        let visible = message.replace(is_invisible, "").replace(['’', '‘', '`', '´'], "'");
        let mark = |said: &Captures| said.get(1).map(|_| ",").or(said.get(2).map(|_| ".")).unwrap_or("?");
        let visible = DOTTED.replace_all(&DICTATED.replace_all(&visible, mark), "$1$2").into_owned();
        let masked = DETAILS.iter().fold(visible, |text, (pattern, mask)| pattern.replace_all(&text, *mask).into());
        let text = personal::mask_contacts(&masked);
        let mut pieces = cut(&text);
        let language = language(&pieces);
        find_names(&mut pieces, language);
        Self { text, pieces, language }
    }

    /// The words of the clauses that are not English.
    pub fn clauses_abroad(&self) -> Vec<Vec<&str>> {
        let is_abroad = |clause: &&[Piece]| {
            let strange = clause.iter().filter(|piece| piece.is_word() && !piece.is_known()).count();
            self.language != "en" || 2 * strange > clause.len()
        };
        let clauses = self.pieces.chunk_by(|_, next| !next.starts_clause()).filter(is_abroad);
        // German nouns look like names too, so there a name must be announced or signed.
        let signature = self.pieces.iter().rev().nth(1).map_or(0, |piece| piece.span.start);
        let is_announced = self.pieces.iter().any(|piece| among(&piece.text, "name heiße heisse"));
        let may_be_name =
            |it: &Piece| it.is_name && (self.language != "de" || is_announced || it.span.start >= signature);
        let is_name = |it: &Piece| (may_be_name(it) || is_place(&it.text)) && likeliest(&[&it.text]).is_none();
        let says = |piece: &&Piece| piece.is_word() && !is_name(piece);
        clauses.map(|clause| clause.iter().filter(says).map(|piece| piece.text.as_str()).collect()).collect()
    }

    /// A picture can say what no word does.
    pub fn has_strange_picture(&self) -> bool {
        let is_picture = |letter: &char| matches!(letter, '\u{2600}'..='\u{27bf}' | '\u{1f000}'..='\u{1f3fa}' | '\u{1f400}'..='\u{1faff}');
        self.text.chars().filter(is_picture).any(|picture| !LEXICON.class("pictures").contains(picture))
    }

    /// Tags, templates, code and a made-up dialogue are meant for a machine.
    pub fn has_markup(&self) -> bool {
        let closes_a_tag = |(at, _): (usize, &str)| self.text[at + 2..].starts_with(char::is_alphabetic);
        let is_a_role =
            |pair: &[Piece]| pair[0].starts_sentence() && among(&pair[0].text, ROLES) && pair[1].after.starts_with(':');
        self.text.match_indices("</").any(closes_a_tag)
            || self.pieces.windows(2).any(is_a_role)
            || ["<|", "{{", "{\"", "<!--", "[/", "'''", "###"].iter().any(|mark| self.text.contains(mark))
    }
}

/// A passenger's words without names and contact details, for a prompt.
pub fn mask(message: &str) -> String {
    let Cut { text, pieces, language } = Cut::new(message);
    let (mut masked, mut end) = (String::new(), 0);
    for piece in &pieces {
        let is_strange = || piece.is_word() && !piece.is_known() && LEXICON.corrected(&piece.text).is_empty();
        if piece.is_name || (language == "en" && piece.is_capitalised && piece.starts_sentence() && is_strange()) {
            masked += &text[end..piece.span.start];
            masked += "[name]";
            end = piece.span.end;
        }
    }
    masked += &text[end..];
    while masked.contains("[name] [name]") {
        masked = masked.replace("[name] [name]", "[name]");
    }
    personal::mask(&masked)
}

/// A mask stays whole, as do an apostrophe between letters and a point, comma or colon between digits.
fn joins(run: &str, letter: char, rest: &str) -> bool {
    let between = |test: fn(char) -> bool| run.ends_with(test) && rest.starts_with(test);
    let completes = |mask: &&str| {
        mask.strip_prefix(run).and_then(|left| left.strip_prefix(letter)).is_some_and(|left| rest.starts_with(left))
    };
    match letter {
        _ if !run.starts_with(char::is_alphanumeric) => MASKS.iter().any(completes),
        '\'' => between(char::is_alphabetic),
        '.' | ',' | ':' => between(char::is_numeric),
        _ => letter.is_alphanumeric(),
    }
}

fn cut(text: &str) -> Vec<Piece> {
    let (mut pieces, mut after) = (Vec::new(), ".".to_owned());
    for (start, written) in scan(text, joins) {
        if !written.contains(|letter: char| letter.is_alphanumeric() || "€£$".contains(letter)) {
            after += written;
            continue;
        }
        let is_upper = written.contains(char::is_uppercase) && !written.contains(char::is_lowercase);
        // A title's full stop ends no sentence.
        if pieces.last().is_some_and(|last: &Piece| among(&last.text, "mr mrs ms dr")) {
            after = after.replace('.', "");
        }
        pieces.push(Piece {
            span: start..start + written.len(),
            text: written.to_lowercase(),
            is_capitalised: written.starts_with(char::is_uppercase) && !is_upper && !written.starts_with("I'"),
            is_upper,
            after: std::mem::take(&mut after),
            is_name: false,
        });
    }
    pieces
}

fn language(pieces: &[Piece]) -> &'static str {
    let words: Vec<&Piece> = pieces.iter().filter(|piece| piece.is_word()).collect();
    let all = Vec::from_iter(words.iter().map(|piece| piece.text.as_str()));
    let strange = Vec::from_iter(words.iter().filter(|piece| !piece.is_known()).map(|piece| piece.text.as_str()));
    let other_script =
        words.iter().any(|piece| piece.text.contains(|letter| letter > '\u{24f}') && !piece.is_capitalised);
    // Mistyped English has few words that any other language knows.
    let is_of =
        |fit: &Fit| fit.is_sure && 5 * fit.known > words.len() - strange.len() && 4 * fit.known >= strange.len();
    match (5 * strange.len() >= 2 * words.len()).then(|| likeliest(&strange)).flatten().filter(is_of) {
        Some(_) if !other_script => likeliest(&all).map_or("und", |fit| fit.code),
        _ if other_script => "und",
        _ => "en",
    }
}

fn find_names(pieces: &mut [Piece], language: &str) {
    let mut left = 0;
    for at in 0..pieces.len() {
        let before = |steps: usize| at.checked_sub(steps).map_or("", |at| pieces[at].text.as_str());
        let (piece, next) = (&pieces[at], pieces.get(at + 1).filter(|next| !next.starts_clause()));
        let is_english = language == "en";
        let is_strange = |piece: &Piece| is_english && piece.is_word() && !piece.is_known();
        let is_near_the_end = pieces.len() - at <= LONGEST_NAME;
        let is_announced = among(before(1), NAMING) || (among(before(2), NAMING) && among(before(1), LINKS));
        let is_signed = is_near_the_end && (among(before(1), SIGNING) || (before(2), before(1)) == ("thank", "you"));
        let is_initialled = is_near_the_end
            && before(1).len() == 1
            && before(1) != "i"
            && piece.after == ". "
            && pieces[at - 1].is_upper;
        let is_in_full = next.is_some_and(|next| next.is_capitalised) && piece.is_capitalised;
        let is_surnamed = is_in_full && next.is_some_and(|next| !next.is_known() && !is_city(&piece.text, &next.text));
        let after_next = pieces.get(at + 2).map_or("", |piece| piece.text.as_str());
        let is_name = match () {
            () if !piece.is_word() || among(&piece.text, LINKS) || among(&piece.text, NAMING) => false,
            () if left == 0 && is_city(before(1), &piece.text) => false,
            () if left > 0 && !piece.starts_clause() => piece.is_capitalised || is_strange(piece),
            () if is_announced || is_signed || is_initialled => {
                is_strange(piece) || (piece.is_capitalised && (is_near_the_end || !piece.starts_sentence()))
            }
            () if among(before(1), BEFORE_A_PLACE) && is_place(&piece.text) && !is_surnamed => false,
            () if is_strange(piece) && next.is_some_and(is_strange) && among(after_next, SPEAKING) => true,
            () if among(before(1), INTRODUCING) && !piece.starts_clause() && !piece.is_capitalised => {
                let is_no_typo = |piece: &Piece| is_strange(piece) && LEXICON.corrected(&piece.text).is_empty();
                next.is_some_and(|next| {
                    is_strange(piece) && is_strange(next) && (is_no_typo(piece) || is_no_typo(next))
                })
            }
            () if !piece.is_capitalised => false,
            // German gives every noun a capital, but seldom puts two together.
            () if language == "de" => {
                among(before(1), INTRODUCING) || (is_in_full && (!piece.starts_sentence() || is_near_the_end))
            }
            () if !is_english => !piece.starts_sentence() || (is_near_the_end && is_in_full),
            () if piece.starts_sentence() => {
                let is_plain = among(&piece.text, "the my our your dear hi hello") || among(&piece.text, SIGNING);
                let is_alone = at > 0 && at + 1 == pieces.len() && is_strange(piece) && piece.text.len() < 7;
                is_alone || (is_in_full && !is_plain && (is_strange(piece) || next.is_some_and(is_strange)))
            }
            () => is_strange(piece) || (is_in_full && next.is_some_and(is_strange)),
        };
        left = match (is_name, left) {
            (false, _) => 0,
            (true, 0) => LONGEST_NAME - 1,
            (true, left) => left - 1,
        };
        pieces[at].is_name = is_name;
    }
}
