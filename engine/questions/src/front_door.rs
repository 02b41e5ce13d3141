//! Where free text belongs, when its words make that plain.

use text::keywords;

use crate::lists::listed;
use crate::reader::{Outline, Reader};

keywords!(pub Destination { Recovery = "recovery", Desk = "desk", Data = "data", Knowledge = "knowledge" });

const CUES: &str = include_str!("../../data/analyst/doors.txt");

/// Where the rules would send a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Door {
    /// They have read it, or its words leave no doubt.
    Plain(Destination),
    /// They go by a cue, which a model may overrule.
    Likely(Destination),
    Unknown,
}

fn cues(heading: &str) -> impl Iterator<Item = &'static str> {
    listed(CUES, heading)
}

impl Reader<'_> {
    /// `is_reply` when it goes on from an earlier question.
    pub fn destination(&self, text: &str, is_reply: bool) -> Door {
        use Destination::{Data, Desk, Knowledge, Recovery};
        use Door::{Likely, Plain};
        if formats::messages::is_message(text) {
            return Plain(Recovery);
        }
        let Outline { words, own_words, has_field, has_name, has_stranger, has_place, has_unknown } =
            self.outline(text);
        let is_understood = self.read(&[], text).plan.is_ok();
        // What a question that was read has around it says nothing of where it belongs.
        let mut line = format!(" {} ", if is_understood { &own_words } else { &words }.join(" "));
        // "Pax on the cancelled 183" takes the trouble as known, and reports none.
        if is_understood && own_words.first().is_some_and(|first| first.chars().all(char::is_alphabetic)) {
            for (before, state) in cues("pointing").flat_map(|before| cues("known").map(move |state| (before, state))) {
                line = line.replace(&format!(" {before} {state} "), &format!(" {before} "));
            }
        }
        let has = |heading: &str| cues(heading).any(|cue| line.contains(&format!(" {cue} ")));
        let asks = |words: &[String]| {
            let opening = words.iter().find(|word| cues("greeting").all(|cue| cue != *word));
            opening.is_some_and(|first| cues("asking").any(|cue| cue == first))
        };
        let is_query = asks(&words) || asks(&own_words);
        let is_marked = text.trim_end().ends_with('?') && !text.contains([',', '.']);
        let states = !(is_query || is_marked || (is_understood && text.contains('?')));
        let names_one = (has_name || has_stranger) && !has("many");
        let is_report = || reports::read(text, self.network, self.now).is_ok();
        let is_a_look_up = is_understood && has_field;
        // "I need a wheelchair" begins as an aside does.
        let whole = format!(" {} ", words.join(" "));
        let requests = cues("passenger").any(|cue| cue.split(' ').count() > 3 && whole.contains(&format!(" {cue} ")));
        let is_a_passengers =
            if is_understood { !is_query && (has("passenger") || requests) } else { has("passenger") };
        let is_of_the_timetable = has_place && has("timetable") && !has("obligation");
        match () {
            () if is_a_passengers && !has("staff") => Likely(Desk),
            () if states && (has("trouble") || !is_understood) && !is_a_look_up && is_report() => Plain(Recovery),
            () if states && names_one && has("trouble") && !has("law") && !is_reply && !is_a_look_up => {
                if has_unknown {
                    Likely(Recovery)
                } else {
                    Plain(Recovery)
                }
            }
            () if has("law") && !has("data") && !(has_name && is_understood) => Likely(Knowledge),
            () if is_understood => Plain(Data),
            () if states
                && has("trouble")
                && (has_unknown || !(has("many") || is_reply))
                && (has_name || has_place)
                && !has("data") =>
            {
                Likely(Recovery)
            }
            () if has("rules") && !has_name && !has("data") && !is_of_the_timetable => Likely(Knowledge),
            () if is_reply || !has_unknown || (is_query && has("counting") && (has_name || has_place)) => Plain(Data),
            () if has("data") || has_name || (has_place && has("stock")) => Likely(Data),
            () if !states && (has_stranger || has_place || has("counting")) => Likely(Data),
            () => Door::Unknown,
        }
    }
}
