//! The `skymarshal` command, which runs the functions' handlers in one process.

pub mod analyst;
mod colour;
mod commands;
pub mod desk;
pub mod driver;
pub mod embedded;
mod encoders;
mod eval;
mod examples;
mod exit;
mod files;
mod interrupt;
mod machine;
mod output;
mod play;
mod progress;
mod remote;
mod screen;
mod service;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::commands::{check, export, import, load, recover, rules, sample, serve, solve};

/// Checked, priced recovery plans for airline disruptions.
#[derive(Parser)]
#[command(name = "skymarshal", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run one recovery and print its options; stores nothing
    Recover(recover::Arguments),
    /// Run the API and the console on this machine
    Serve(serve::Arguments),
    /// Turn an option into ASM messages, crew notices and a rebooking list
    Export(export::Arguments),
    /// Report, read and decide the cases of a running service or a deployed stack
    Case(commands::case::Arguments),
    /// Play a timed file of messages and reports against a running service
    Play(commands::play::Arguments),
    /// Answer a question about the operation, in words or in SQL
    Ask(commands::ask::Arguments),
    /// Answer a passenger's message, or hand it to a person
    Desk(commands::desk::Arguments),
    /// Search the law and the airline's documents
    Search(commands::search::Arguments),
    /// Print what a service's requests took and cost
    Stats(commands::stats::Arguments),
    /// Read or set a service's routing, budgets, cache and experiment
    Controls(commands::controls::Arguments),
    /// Check a network as it stands against the safety rules
    Check(check::Arguments),
    /// Print the rules or the prices in force, as TOML
    Rules(rules::Arguments),
    /// Check that each configured language model answers
    Models(commands::models::Arguments),
    /// Install the local encoder, which helps the desk and the search
    Encoder(commands::encoder::Arguments),
    /// Score a language model on labelled reports and remarks, or compare two configurations
    Eval(commands::eval::Arguments),
    /// Solve an instance of the ROADEF 2009 benchmark
    Solve(solve::Arguments),
    /// Turn an SSIM schedule, US on-time data or a ROADEF instance into a network folder
    Import(import::Arguments),
    /// Write a small starter network folder, to fill with your own files
    Init(commands::init::Arguments),
    /// Write the sample airline as a network folder
    Sample(sample::Arguments),
    /// Load a network into a deployed DynamoDB table
    Load(load::Arguments),
    /// Score the knock-on forecast on a real day of US on-time data, beside three baselines
    Forecast(commands::forecast::Arguments),
    /// Print the script that completes commands in a shell
    Completions(commands::completions::Arguments),
}

pub fn main() -> ExitCode {
    let arguments = Arguments::from_arg_matches(&examples::added_to(Arguments::command()).get_matches());
    let ended = match arguments.unwrap_or_else(|error| error.exit()).command {
        Command::Recover(arguments) => recover::run(arguments),
        Command::Serve(arguments) => serve::run(arguments),
        Command::Export(arguments) => export::run(arguments),
        Command::Case(arguments) => commands::case::run(arguments),
        Command::Play(arguments) => commands::play::run(arguments),
        Command::Ask(arguments) => commands::ask::run(arguments),
        Command::Desk(arguments) => commands::desk::run(arguments),
        Command::Search(arguments) => commands::search::run(arguments),
        Command::Stats(arguments) => commands::stats::run(arguments),
        Command::Controls(arguments) => commands::controls::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Rules(arguments) => rules::run(arguments),
        Command::Models(arguments) => commands::models::run(arguments),
        Command::Encoder(arguments) => commands::encoder::run(arguments),
        Command::Eval(arguments) => commands::eval::run(arguments),
        Command::Solve(arguments) => solve::run(arguments),
        Command::Import(arguments) => import::run(arguments),
        Command::Init(arguments) => commands::init::run(arguments),
        Command::Sample(arguments) => sample::run(arguments),
        Command::Forecast(arguments) => commands::forecast::run(arguments),
        Command::Completions(arguments) => commands::completions::run(arguments, Arguments::command()),
        Command::Load(arguments) => load::run(arguments),
    };
    ended.unwrap_or_else(output::report).into()
}
