//! A service's answers in a terminal.

use serde_json::Value;

use super::page::Page;

fn text<'a>(value: &'a Value, field: &str) -> &'a str {
    value[field].as_str().unwrap_or_default()
}

/// The part of an RFC 3339 time from `start` to `end`.
fn clock(time: &str, start: usize, end: usize) -> String {
    time.get(start..end).map_or_else(|| "-".to_owned(), |clock| format!("{clock}Z"))
}

/// Reports and names are other people's text, which must not steer the terminal.
fn plain(line: String) -> String {
    line.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

pub fn cases(cases: &[Value]) -> String {
    let line = |case: &Value| {
        let [id, status, deadline, headline] = ["case_id", "status", "deadline", "headline"].map(|it| text(case, it));
        plain(format!("{id}  {status:19}  {:6}  {headline}", clock(deadline, 11, 16)))
    };
    match cases {
        [] => "No cases.".to_owned(),
        _ => format!(
            "{:29}  {:19}  {:6}  WHAT\n{}",
            "CASE",
            "STATUS",
            "BY",
            Vec::from_iter(cases.iter().map(line)).join("\n")
        ),
    }
}

pub fn warnings(warnings: &[Value]) -> String {
    let mut page = Page::default();
    for warning in warnings {
        let [id, kind, by, words] = ["id", "kind", "act_by", "text"].map(|field| text(warning, field));
        page.line("", format!("By {}  {}  {id}", clock(by, 11, 16), kind.replace('_', " ")));
        page.line("  ", words);
    }
    if warnings.is_empty() { "Nothing is near to breaking.".to_owned() } else { page.0 }
}

/// Where a case stands, and who ended it.
pub fn standing(case: &Value) -> String {
    let (ending, mut page) = (&case["ending"], Page::default());
    let mut line = format!("{}, revision {}: {}", text(case, "case_id"), case["revision"], text(case, "status"));
    for (field, lead) in
        [("option", "option"), ("by", "by"), ("consent_by", "with the consent of"), ("reason", "because")]
    {
        line.extend(ending[field].as_str().map(|words| format!(", {lead} {words}")));
    }
    page.line("", plain(line + "."));
    let earlier = case["earlier_disruptions"].as_array().map_or(0, Vec::len);
    if earlier > 0 && ending.is_null() {
        page.line("", format!("Its plans work around {earlier} reported earlier, and list all that they change."));
    }
    for rival in case["rivals"].as_array().into_iter().flatten() {
        let (other, over) =
            (text(rival, "case_id"), rival["over"].as_array().into_iter().flatten().filter_map(Value::as_str));
        page.line(
            "",
            format!(
                "{other} wants {} too; revise --with {other} solves the two together.",
                ::text::words::list(over, 4)
            ),
        );
    }
    if case["data"]["current"] == false && ending.is_null() {
        page.line("", "The network has changed since; an approval checks the plan again.");
    }
    let notes = ending["notes"].as_array().into_iter().flatten().filter_map(Value::as_str);
    notes.for_each(|note| page.line("  ! ", plain(note.to_owned())));
    page.0
}

pub fn trail(events: &[Value]) -> String {
    let line = |event: &Value| {
        let details = &event["details"];
        let said = ["answer", "why", "reason", "recommendation", "option", "status"].map(|field| text(details, field));
        let gist = [text(&details["event"], "report")].into_iter().chain(said).find(|it| !it.is_empty());
        let [at, who, kind] = ["at", "who", "kind"].map(|field| text(event, field));
        plain(format!(
            "{:>4}  {}  {who:16}  {kind:16}  {}",
            event["number"].to_string(),
            clock(at, 0, 19),
            gist.unwrap_or_default()
        ))
    };
    Vec::from_iter(events.iter().map(line)).join("\n")
}

pub fn replay(replay: &Value) -> String {
    let same = |value: &Value| if value["matches"] == true { "as it was" } else { "DIFFERENT" };
    let (network, rules) = (text(replay, "network"), text(&replay["versions"], "rules"));
    let mut lines = vec![format!("On network {network}, by rules {rules}: {}.", same(replay))];
    for option in replay["options"].as_array().into_iter().flatten() {
        let [id, legality, total] = ["id", "legality", "total"].map(|field| text(option, field));
        lines.push(format!("  {id}: {legality}, {total}, {}", same(option)));
    }
    lines.push(format!("  The search: {}.", text(replay, "search").replace('_', " ")));
    lines.join("\n")
}
