//! The console's sources, joined into one script and one style sheet. On AWS each request is an execution, of which a
//! new account has ten.

macro_rules! embedded {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../console/", $name)))),*] };
}

#[rustfmt::skip]
const MODULES: &[(&str, &str)] = embedded![
    "ask/answer.js", "ask/conversation.js", "ask/rows.js", "ask/schema.js",
    "case/approval.js", "case/breaches.js", "case/changes.js", "case/related.js", "case/timing.js",
    "case/actions.js", "case/agents.js", "case/audit.js", "case/chart.js", "case/costs.js", "case/decisions.js",
    "case/desk.js", "case/effort.js", "case/exports.js", "case/findings.js", "case/header.js", "case/notices.js",
    "case/options.js", "case/passengers.js", "case/warnings.js", "case/what-if.js",
    "case/draft.js", "case/ends.js", "case/flight-actions.js", "case/own-plan.js", "case/slips.js",
    "chart/chart.js", "chart/details.js", "chart/flights.js", "chart/key.js", "chart/marks.js", "chart/rows.js",
    "chart/carry.js", "chart/constraints.js", "chart/cursor.js", "chart/drawing.js", "chart/scale.js",
    "chart/viewport.js",
    "core/api.js", "core/axis.js", "core/clock.js", "core/cognito.js", "core/dialog.js", "core/dom.js", "core/drafts.js",
    "core/effort.js", "core/feed.js", "core/icons.js", "core/memo.js", "core/parts.js", "core/passages.js",
    "core/patience.js", "core/refusals.js", "core/trail.js", "core/pulse.js",
    "core/plots.js", "core/preferences.js", "core/screen.js", "core/session.js", "core/summaries.js", "core/words.js",
    "handover/notes.js",
    "main.js",
    "monitoring/budgets.js", "monitoring/cache.js", "monitoring/experiment.js", "monitoring/overview.js",
    "monitoring/quality.js", "monitoring/times.js",
    "operation/board.js", "operation/booking.js", "operation/day.js", "operation/find.js", "operation/legs.js",
    "operation/live.js",
    "pages/ask.js", "pages/cases.js", "pages/desk.js", "pages/handover.js", "pages/monitoring.js", "pages/operation.js",
    "shell/frame.js", "shell/inbox.js", "shell/keys.js", "shell/report.js", "shell/routes.js", "shell/sign-in.js",
    "shell/unsent.js",
    "tickets/alternatives.js", "tickets/conversation.js", "tickets/decisions.js", "tickets/drafts.js",
    "tickets/evidence.js", "tickets/thread.js",
    "tickets/list.js", "tickets/presence.js", "tickets/queue.js", "tickets/words.js",
];

/// In the order of their cascade.
#[rustfmt::skip]
const STYLES: &[(&str, &str)] = embedded![
    "styles/base.css", "styles/shell.css", "styles/case.css", "styles/chart.css", "styles/operation.css",
    "styles/plots.css",
    "styles/monitoring.css", "styles/tickets.css", "styles/ask.css", "styles/handover.css", "styles/print.css",
];

pub(super) fn styles() -> String {
    STYLES.iter().map(|(_, text)| *text).collect()
}

/// Each module is a block of its own, after those that it imports. So modules may import and export only by name, and
/// never in a circle.
pub(super) fn script() -> String {
    let mut script = "const $modules = {};\n".to_owned();
    join("main.js", &mut Vec::new(), &mut script);
    script
}

fn join(name: &str, joined: &mut Vec<&str>, script: &mut String) {
    let Some(&(name, text)) = MODULES.iter().find(|(known, _)| *known == name) else {
        return script.push_str(&format!("throw new Error('{name} is not listed in console/files.rs');\n"));
    };
    if joined.contains(&name) {
        return;
    }
    joined.push(name);
    let (mut lines, mut exported) = (Vec::<String>::new(), Vec::<&str>::new());
    for line in text.lines() {
        // A long import has its names on lines of their own.
        let start = line.strip_prefix("import {").map(|rest| format!("const {{{rest}"));
        let from = start.as_deref().or(line.starts_with("} from ").then_some(line));
        if let Some((names, path)) = from.and_then(|line| line.split_once(" from ")) {
            let path = beside(name, path.trim_matches(['"', ';']));
            join(&path, joined, script);
            lines.push(format!("{names} = $modules['{path}'];"));
        } else if let Some(declaration) = line.strip_prefix("export ") {
            let words = declaration.trim_start_matches("async ").split([' ', '(']);
            exported.extend(words.skip(1).take(1));
            lines.push(declaration.to_owned());
        } else {
            lines.push(start.unwrap_or_else(|| line.to_owned()));
        }
    }
    let (lines, exported) = (lines.join("\n"), exported.join(", "));
    script.push_str(&format!("// {name}\n{{\n{lines}\n$modules['{name}'] = {{ {exported} }};\n}}\n"));
}

/// The name of the module that `path` leads to from `name`.
fn beside(name: &str, path: &str) -> String {
    let mut parts = Vec::from_iter(name.split('/'));
    parts.pop();
    for part in path.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
