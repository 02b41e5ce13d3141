use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use model::time::Time;
use serde_json::Value;
use tempfile::TempDir;

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// With no variables but the one that keeps the SDK from looking for a metadata service.
pub fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_skymarshal"));
    command.current_dir(folder).args(arguments).env_clear().env("AWS_EC2_METADATA_DISABLED", "true");
    command
}

pub fn finish(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub fn run(folder: impl AsRef<Path>, arguments: &[&str]) -> Ran {
    finish(&mut command(folder.as_ref(), arguments))
}

impl Ran {
    #[track_caller]
    pub fn ended(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.stderr, self.stdout.chars().take(2000).collect::<String>());
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}", self.stderr))
    }
}

/// A copy of a scenario, free to be changed.
pub fn scenario(name: &str) -> TempDir {
    copy_of(&format!("scenarios/{name}"))
}

/// Of a folder in `tests`.
pub fn copy_of(name: &str) -> TempDir {
    let copy = TempDir::new().unwrap();
    for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests").join(name).read_dir().unwrap() {
        let file = file.unwrap();
        std::fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
    }
    copy
}

pub fn edit(folder: &TempDir, file: &str, old: &str, new: &str) {
    let path = folder.path().join(file);
    let text = std::fs::read_to_string(&path).unwrap();
    assert!(text.contains(old), "{file} has no {old}");
    std::fs::write(path, text.replacen(old, new, 1)).unwrap();
}

/// Recovers the folder's network from its own event.
pub fn recover(folder: &TempDir, options: &[&str]) -> Ran {
    run(folder, &[&["recover", "--network", ".", "--event", "event.json"], options].concat())
}

pub fn each(list: &Value) -> std::slice::Iter<'_, Value> {
    list.as_array().unwrap().iter()
}

pub fn time(text: &Value) -> Time {
    text.as_str().unwrap().parse().unwrap()
}

/// A file or folder of the data that is never committed. Without it a test is skipped aloud, or fails in CI.
pub fn outside(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("SKYMARSHAL_DATA").map(|folder| PathBuf::from(folder).join(name));
    let path = path.and_then(|path| path.canonicalize().ok());
    if path.is_none() {
        let message = format!("NO OUTSIDE DATA: set SKYMARSHAL_DATA to a folder that holds {name}");
        assert!(std::env::var_os("CI").is_none(), "{message}");
        // Past the test harness, which would swallow eprintln.
        writeln!(std::io::stderr(), "SKIPPED, {message}").unwrap();
    }
    path
}

/// Bad input gets exit status 2, no result, and a message with the place and the remedy.
#[track_caller]
pub fn assert_refused(ran: Ran, place: &str, remedy: &str) {
    let Ran { stdout, stderr, .. } = ran.ended(2);
    assert_eq!(stdout, "");
    assert!(stderr.lines().any(|line| line.contains(place) && line.contains(remedy)), "{stderr}");
}
