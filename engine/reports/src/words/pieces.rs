//! Cuts a report into runs of letters, runs of digits and single marks.

use std::ops::Range;

use text::scan::{among, scan, unaccented};

pub(crate) struct Piece {
    /// Lower case, without accents.
    pub word: String,
    /// No space comes before it.
    pub glued: bool,
    pub capitals: bool,
    pub source: Range<usize>,
}

pub(crate) struct Text(pub Vec<Piece>);

/// Plain words, and the position after the shorthand that they stand for.
pub(crate) type Plain = Option<(String, usize)>;

/// As [`among`], where a list may name the end of a line too.
pub(crate) fn is_listed(word: &str, list: &str) -> bool {
    if word == "\n" { list.contains('\n') } else { among(word, list) }
}

fn plain(letter: char) -> char {
    match letter.to_lowercase().next().unwrap_or(letter) {
        '’' | '′' => '\'',
        '‐' | '‑' | '–' | '—' | '−' => '-',
        '→' => '>',
        letter => unaccented(letter),
    }
}

impl Text {
    pub fn new(report: &str) -> Self {
        let kinds: [fn(char) -> bool; 2] = [char::is_alphabetic, |letter| letter.is_ascii_digit()];
        let is_blank = |letter: char| {
            letter != '\n' && (letter.is_whitespace() || letter.is_control() || "\"*_“”\u{feff}".contains(letter))
        };
        let (mut pieces, mut glued) = (Vec::new(), false);
        for (at, run) in scan(report, |run, letter, _| kinds.into_iter().any(|is| is(letter) && run.starts_with(is))) {
            if run.starts_with(is_blank) {
                glued = false;
                continue;
            }
            let (word, source) = (run.chars().map(plain).collect(), at..at + run.len());
            pieces.push(Piece { word, glued, capitals: run.chars().all(char::is_uppercase), source });
            glued = run != "\n";
            spell_out(&mut pieces);
        }
        Self(pieces)
    }

    /// Puts `words` in the place of some pieces, and returns the position after them. With no words, the pieces stay.
    pub fn replace(&mut self, old: Range<usize>, words: &str) -> usize {
        if words.is_empty() {
            return old.end;
        }
        let (first, end) = (&self.0[old.start], self.0[old.end - 1].source.end);
        let mut new = Self::new(words).0;
        for (at, piece) in new.iter_mut().enumerate() {
            // The first stands for all that was written.
            piece.source = if at == 0 { first.source.start } else { end }..end;
            piece.glued |= at == 0 && first.glued;
        }
        let next = old.start + new.len();
        self.0.splice(old, new);
        next
    }

    /// A line that ends in a small word runs on.
    pub fn unwrap_lines(&mut self) {
        let mut runs_on = false;
        self.0.retain(|piece| {
            let is_wrap = runs_on && piece.word == "\n";
            runs_on = among(&piece.word, "until till to by for from of at the not no is be will and or due");
            !is_wrap
        });
    }

    /// Empty past either end, so that callers look around freely.
    pub fn word(&self, at: usize) -> &str {
        self.0.get(at).map_or("", |piece| &piece.word)
    }

    pub fn is(&self, at: usize, list: &str) -> bool {
        is_listed(self.word(at), list)
    }

    pub fn follows(&self, at: usize, list: &str) -> bool {
        self.is(at.wrapping_sub(1), list)
    }

    pub fn glued(&self, at: usize) -> bool {
        self.0.get(at).is_some_and(|piece| piece.glued)
    }

    pub fn capitals(&self, at: usize) -> bool {
        self.0.get(at).is_some_and(|piece| piece.capitals)
    }

    /// A mark with no space on either side, as in `13:45`.
    pub fn joins(&self, at: usize, marks: &str) -> bool {
        self.is(at, marks) && self.glued(at) && self.glued(at + 1)
    }

    pub fn is_alphanumeric(&self, at: usize) -> bool {
        self.word(at).starts_with(char::is_alphanumeric)
    }

    pub fn starts_word(&self, at: usize) -> bool {
        !(self.glued(at) && self.is_alphanumeric(at))
    }

    /// Whether a letter or digit comes straight before it.
    pub fn continues_word(&self, at: usize) -> bool {
        self.glued(at) && self.is_alphanumeric(at.wrapping_sub(1))
    }

    pub fn digits(&self, at: usize) -> Option<i32> {
        Some(self.word(at)).filter(|word| word.len() <= 6)?.parse().ok()
    }

    /// The position after one optional word of `list`.
    pub fn skip(&self, at: usize, list: &str) -> usize {
        at + usize::from(self.is(at, list))
    }

    /// The position after `phrase`, whose words may be hyphenated, and may end in `*` for any ending.
    pub fn after(&self, at: usize, phrase: &str) -> Option<usize> {
        phrase.split(' ').try_fold(at, |next, wanted| {
            let next = next + usize::from(next > at && self.joins(next, "-"));
            let word = self.word(next);
            wanted.strip_suffix('*').map_or(word == wanted, |stem| word.starts_with(stem)).then(|| next + 1)
        })
    }

    /// The position after the longest of `phrases`, which commas separate.
    pub fn after_any(&self, at: usize, phrases: &str) -> Option<usize> {
        let first = self.word(at).chars().next()?;
        phrases.split(", ").filter(|phrase| phrase.starts_with(first)).filter_map(|phrase| self.after(at, phrase)).max()
    }
}

/// Turns a final `n't` into `not` and drops a final `'s`.
fn spell_out(pieces: &mut Vec<Piece>) {
    let [.., stem, mark, ending] = pieces.as_mut_slice() else { return };
    if mark.word != "'" || !mark.glued || !ending.glued {
        return;
    }
    if ending.word == "t" {
        stem.word = "will".into();
        (mark.word, mark.glued) = ("not".into(), false);
        (stem.source.end, mark.source) = (ending.source.end, ending.source.end..ending.source.end);
        pieces.pop();
    } else if among(&ending.word, "s ll re ve") {
        pieces.truncate(pieces.len() - 2);
    }
}
