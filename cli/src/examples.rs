//! The examples at the end of each command's help.

use clap::Command;

const EXAMPLES: &[&str] = &[
    "recover",
    r#"recover "ZZ412 delayed 3 hours, hydraulic leak""#,
    r#"recover "MVT ZZ412/14.DAZZA.FRA ED141345 DL41/0430" --export plan"#,
    "recover --network our-airline --event messages.txt --json",
    "serve",
    "serve --network our-airline",
    "serve --network our-airline --data state --port 8080",
    r#"case report "ZZ412 delayed 3 hours, hydraulic leak""#,
    "case list",
    "case approve CASE_ID A",
    "case approve CASE_ID A --actions 1,2",
    "case watch",
    "play worst-day.jsonl --approve legal --fly",
    r#"ask "How many flights leave Frankfurt today?""#,
    r#"ask --sql "SELECT origin, count(*) FROM flights GROUP BY origin" --json"#,
    r#"desk "Am I owed compensation?" --booking B1 --network our-airline --event event.json"#,
    r#"search "When is a hotel owed?""#,
    "stats --days 30",
    "controls show > controls.toml",
    "controls set controls.toml",
    "export result.json --option B",
    "export result.json --format crew > notices.csv",
    "export result.json --out plan",
    "check --network our-airline",
    "check --network our-airline --now 2026-12-14T09:00:00Z --working",
    "rules > rules.toml",
    "rules --network our-airline --prices",
    "models --models bedrock",
    "models --defaults > models.toml",
    "encoder fetch",
    "encoder fetch --from our-model --network our-airline",
    "eval",
    "eval --suite questions",
    "eval --models bedrock --json",
    "solve instances/A01 --out solution --time-limit 10",
    "import winter.ssim --from 2026-12-14 --to 2026-12-20 --out our-airline",
    "import on-time.zip --carrier WN --from 2015-01-02 --to 2015-01-02 --out southwest",
    "init --out our-airline",
    "sample --out sample",
    "sample --out large --aircraft 250",
    "load --table skymarshal --network our-airline",
    "forecast on-time.zip --learn 2015-01-01 --test 2015-01-02",
    "completions bash > ~/.local/share/bash-completion/completions/skymarshal",
    "completions zsh > ~/.zfunc/_skymarshal",
    "completions fish > ~/.config/fish/completions/skymarshal.fish",
];
const FIRST_STEPS: [&str; 3] = ["recover", "init --out our-airline", "recover --help"];
const STATUSES: &str = "Exit status: 0 done, 1 failure, 2 bad input, 3 needs clarification, 4 escalated.";

fn listed<'a>(examples: impl Iterator<Item = &'a &'a str>) -> String {
    examples.fold("Examples:".to_owned(), |text, example| format!("{text}\n  skymarshal {example}"))
}

pub fn added_to(command: Command) -> Command {
    command.after_help(format!("{}\n\n{STATUSES}", listed(FIRST_STEPS.iter()))).mut_subcommands(|command| {
        let own = listed(EXAMPLES.iter().filter(|example| example.split(' ').next() == Some(command.get_name())));
        command.after_help(own)
    })
}
