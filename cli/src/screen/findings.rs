//! Findings as lines that can be told apart.

use std::collections::HashMap;

use model::finding::Finding;
use text::words::list;

/// A crew with one verdict is one line, which names the leg or the duty. The order stays that of each line's first.
pub(super) fn lines<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<String> {
    let (mut alike, mut places): (Vec<(&Finding, Vec<&str>)>, _) = (Vec::new(), HashMap::new());
    for finding in findings {
        let place = *places.entry((&finding.rule, &finding.text, occasion(finding))).or_insert(alike.len());
        match alike.get_mut(place) {
            Some((_, subjects)) if subjects.contains(&finding.subject.as_str()) => {}
            Some((_, subjects)) => subjects.push(&finding.subject),
            None => alike.push((finding, vec![&finding.subject])),
        }
    }
    let line = |(finding, subjects): (&Finding, Vec<&str>)| {
        format!("{}{}: {} ({})", list(subjects, 3), occasion(finding), finding.text, finding.rule)
    };
    alike.into_iter().map(line).collect()
}

fn occasion(finding: &Finding) -> String {
    match (&finding.leg, finding.working.inputs.get("duty_start")) {
        (Some(leg), _) if *leg == finding.subject => String::new(),
        (Some(leg), _) => format!(", on {leg}"),
        (None, Some(start)) => format!(", duty of {}", start.split('T').next().unwrap_or(start)),
        (None, None) => String::new(),
    }
}
