//! Where free text belongs, when its words make that plain.

use text::keywords;

use crate::reader::{Outline, Reader};

keywords!(pub Destination { Recovery = "recovery", Desk = "desk", Data = "data", Knowledge = "knowledge" });

const CUES: &str = include_str!("../../data/analyst/doors.txt");

fn cues(heading: &str) -> impl Iterator<Item = &'static str> {
    let lines = CUES
        .lines()
        .skip_while(move |line| line.strip_prefix('[').and_then(|it| it.strip_suffix(']')) != Some(heading))
        .skip(1);
    lines
        .take_while(|line| !line.is_empty())
        .flat_map(|line| line.split(','))
        .map(str::trim)
        .filter(|cue| !cue.is_empty())
}

impl Reader<'_> {
    /// `None` where it is not plain. `is_reply` when it goes on from an earlier question.
    pub fn destination(&self, text: &str, is_reply: bool) -> Option<Destination> {
        if formats::messages::is_message(text) {
            return Some(Destination::Recovery);
        }
        let Outline { words, has_name, has_stranger, has_place, has_unknown } = self.outline(text);
        let line = format!(" {} ", words.join(" "));
        let has = |heading: &str| cues(heading).any(|cue| line.contains(&format!(" {cue} ")));
        let opening = words.iter().find(|word| cues("greeting").all(|cue| cue != *word));
        let is_understood = self.read(&[], text).plan.is_ok();
        let is_query = opening.is_some_and(|first| cues("asking").any(|cue| cue == first));
        let states = !is_query && !(text.trim_end().ends_with('?') && (is_understood || !text.contains([',', '.'])));
        let names_one = (has_name || has_stranger) && !has("many");
        let is_report = || reports::read(text, self.network, self.now).is_ok();
        Some(match () {
            () if !is_understood && has("passenger") && !has("staff") => Destination::Desk,
            () if states && (has("trouble") || !is_understood) && is_report() => Destination::Recovery,
            () if states && names_one && has("trouble") && !has("law") && !is_reply => Destination::Recovery,
            () if has("law") && !has("data") && !(has_name && is_understood) => Destination::Knowledge,
            () if is_understood => Destination::Data,
            () if states && has("trouble") && has_unknown && (has_name || has_place) && !has("data") => {
                Destination::Recovery
            }
            () if has("rules") && !has_name && !has("data") => Destination::Knowledge,
            () if is_reply || !has_unknown || has("data") => Destination::Data,
            () if !states && (has_name || has_stranger || has_place || has("counting")) => Destination::Data,
            () => return None,
        })
    }
}
