//! `solve` and `import` on ROADEF instances: a tiny one of our own, and the challenge's where they are at hand.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use roadef::FILE_NAMES;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Ran, assert_refused, command, copy_of, each, edit, outside, recover, run};

const SOLUTION: [&str; 2] = ["sol_rotations.csv", "sol_itineraries.csv"];

/// One of two aircraft is out all day, the other can fly all four legs, and 80 passengers are 10 minutes late.
fn tiny() -> TempDir {
    copy_of("roadef-tiny")
}

/// With time enough that only the iterations end it.
fn solve(instance: impl AsRef<Path>, out: &TempDir, options: &[&str]) -> Ran {
    let arguments = ["solve", instance.as_ref().to_str().unwrap(), "--out", ".", "--time-limit", "3600"];
    run(out, &[&arguments[..], &["--iterations", "20000", "--json"], options].concat())
}

fn written(out: &TempDir) -> [String; 2] {
    SOLUTION.map(|name| fs::read_to_string(out.path().join(name)).unwrap())
}

#[test]
fn the_tiny_instance_is_solved_to_its_optimum() {
    let out = TempDir::new().unwrap();
    let result = solve(tiny(), &out, &["--change-price", "10000", "--threads", "3", "--seed", "7"]).ended(0).json();
    assert_eq!((&result["cost"], &result["stopped_by"]), (&json!("80.00"), &json!("iteration_limit")));
    assert_eq!((&result["seed"], &result["threads"]), (&json!(7), &json!(3)));
    let [rotations, itineraries] = written(&out);
    assert!(rotations.starts_with("1 CDG NCE 09:00 10:30 0 07/01/06 A320#2\n"), "{rotations}");
    assert!(rotations.contains("3 CDG TLS 15:10 16:10 0 07/01/06 A320#2\n"), "{rotations}");
    assert!(!itineraries.contains("cancelled") && itineraries.ends_with("#\n"), "{itineraries}");
    assert_eq!(out.path().read_dir().unwrap().count(), SOLUTION.len());
}

#[test]
fn an_instance_with_no_feasible_plan_fails_and_says_so() {
    let instance = tiny();
    // A delayed flight must keep its aircraft, and this one's is out of service.
    edit(&instance, "alt_flights.csv", "3 07", "1 07");
    let ran = solve(&instance, &TempDir::new().unwrap(), &[]).ended(1);
    assert!(ran.stdout.is_empty() && ran.stderr.contains("no feasible plan"), "{}", ran.stderr);
}

#[test]
fn a_time_limit_that_cuts_the_iterations_short_is_reported() {
    let arguments = ["solve", ".", "--out", ".", "--time-limit", "0.2", "--iterations", "99999999999", "--json"];
    let ran = run(tiny(), &arguments).ended(0);
    assert_eq!(ran.json()["stopped_by"], "time_limit");
    assert!(ran.stderr.contains("will not repeat"), "{}", ran.stderr);
}

#[cfg(unix)]
#[test]
fn ctrl_c_writes_the_best_so_far() {
    let folder = tiny();
    let mut solve = command(folder.path(), &["solve", ".", "--out", ".", "--time-limit", "300", "--json"]);
    let mut child = solve.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stderr = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(stderr.next().unwrap().unwrap().starts_with("Searching"));
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{:?}", stderr.collect::<Vec<_>>());
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["stopped_by"], "interrupt");
    assert!(written(&folder).iter().all(|file| file.ends_with("#\n")));
}

#[test]
fn bad_instances_and_arguments_are_refused() {
    let (instance, out) = (tiny(), TempDir::new().unwrap());
    assert_refused(solve(&instance, &out, &["--threads", "0"]), "--threads", "1..");
    assert_refused(solve(&instance, &out, &["--change-price", "1,000"]), "--change-price", "1234.50");
    assert_refused(solve(&instance, &out, &["--change-price", "99999999999"]), "--change-price", "at most");
    let into_a_file = ["solve", ".", "--out", "dist.csv", "--time-limit", "300"];
    assert_refused(run(&instance, &into_a_file), "dist.csv", "another --out");
    assert_refused(run(&instance, &["import", ".", "--out", "new", "--carrier", "AF"]), "import", "leave out");
    edit(&instance, "flights.csv", "2 NCE", "2 XXX");
    assert_refused(solve(&instance, &out, &[]), "flights.csv, line 2", "airports.csv");
    fs::remove_file(instance.path().join("config.csv")).unwrap();
    assert_refused(solve(&instance, &out, &[]), "config.csv", "is missing");
    assert_eq!(out.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_checker_accepts_real_solutions_at_the_same_cost_and_a_run_repeats() {
    let (Some(instances), Some(checker)) = (outside("roadef/instances"), outside("roadef/check.py")) else { return };
    for (name, options) in [
        ("A01", &["--threads", "2"][..]),
        ("A05", &["--threads", "1", "--change-price", "10000"]),
        ("B03", &["--threads", "1", "--seed", "5"]),
    ] {
        let (instance, out, again) = (instances.join(name), TempDir::new().unwrap(), TempDir::new().unwrap());
        let result = solve(&instance, &out, options).ended(0).json();
        let verdict = Command::new("python3").arg("-B").args([&checker, &instance]).arg(out.path()).output().unwrap();
        let verdict = String::from_utf8(verdict.stdout).unwrap();
        assert!(verdict.ends_with(&format!("\nfeasible cost={}\n", result["cost"].as_str().unwrap())), "{verdict}");
        solve(&instance, &again, options).ended(0);
        assert!(written(&out) == written(&again), "{name} did not repeat");
    }
}

#[test]
fn an_imported_instance_is_recovered_and_its_files_import_as_its_folder_does() {
    let (instance, network, from_files) = (tiny(), TempDir::new().unwrap(), TempDir::new().unwrap());
    let ran = run(&instance, &["import", ".", "--out", network.path().to_str().unwrap()]).ended(0);
    assert!(ran.stdout.contains("4 legs and 2 aircraft"), "{}", ran.stdout);
    assert!(ran.stderr.contains("left out: 1 trip, and that part of 1 booking"), "{}", ran.stderr);
    run(&instance, &[&["import", "--out", from_files.path().to_str().unwrap()][..], &FILE_NAMES].concat()).ended(0);
    for file in network.path().read_dir().unwrap().map(Result::unwrap) {
        assert_eq!(fs::read(file.path()).unwrap(), fs::read(from_files.path().join(file.file_name())).unwrap());
    }
    let capacity = fs::read_to_string(network.path().join("capacity.csv")).unwrap();
    assert!(capacity.contains("NCE,00:00,06:00,0,0\nNCE,06:00,00:00,2,2\n"), "{capacity}");

    let result = recover(&network, &["--json", "--time-limit", "600"]).ended(0).json();
    assert_eq!(
        Vec::from_iter(each(&result["disruptions"]).map(|each| &each["kind"])),
        ["delay", "aircraft_out", "airport"]
    );
    let legs = Vec::from_iter(each(&result["options"][0]["legs"]).map(|leg| (&leg["tail"], &leg["delay_minutes"])));
    assert_eq!(json!(legs), json!([["A320#2", 0], ["A320#2", 0], ["A320#2", 10]]));
}

#[test]
fn a_real_instance_imports_and_is_recovered() {
    let Some(instance) = outside("roadef/instances/A01") else { return };
    let network = TempDir::new().unwrap();
    run(&network, &["import", instance.to_str().unwrap(), "--out", "."]).ended(0);
    let options = ["--json", "--time-limit", "600", "--iterations", "20000", "--searches", "1"];
    let result = recover(&network, &options).ended(0).json();
    assert_eq!(each(&result["disruptions"]).count(), 63);
    assert_eq!(result["options"][0]["legality"], "legal");
}
