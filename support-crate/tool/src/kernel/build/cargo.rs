//! Cargo, as evcxr gets it: with the course's settings, its locked versions, and no network.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::{self, Command, Output};
use std::time::SystemTime;
use std::{env, fs};

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::recipe::Recipe;
use super::shims::IN_KERNEL_BUILD;
use crate::course::{Course, ignore_folders_above};
use crate::kernel::commands::Choices;
use crate::kernel::diagnostic::{Diagnostic, FailedBuild};
use crate::kernel::folder::{CHOICES, ERRORS, Folder, KEPT_LOCK, LOCK, SOURCE};
use crate::kernel::settings;

pub fn command(course: &Course) -> Result<Command> {
    let mut cargo = Command::new(course.tools.join("bin/cargo"));
    cargo.env_remove("CARGO");
    // An `evcxr.toml` can ask for one, to cache builds or to link them dynamically.
    cargo.env_remove("RUSTC_WRAPPER");
    cargo.envs(ignore_folders_above(&env::current_dir()?));
    Ok(cargo)
}

pub fn run(course: &Course, arguments: &[String]) -> Result<()> {
    // evcxr ignores an interrupt, and its children inherit that.
    // SAFETY: the default action involves no handler.
    unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
    let folder = Folder::from_environment()?;
    let choices: Choices = folder.load(CHOICES)?;
    let mut cargo = command(course)?;
    for argument in arguments {
        // A check would first check every dependency, while they are all built already.
        cargo.arg(if argument == "check" {
            "build"
        } else {
            argument
        });
    }
    let mut environment = BTreeMap::from([(IN_KERNEL_BUILD.to_owned(), "1".to_owned())]);
    environment.extend(settings::build_environment().map(|(name, value)| (name.into(), value)));
    environment.extend(choices.environment);
    cargo.envs(&environment);

    let finished = if arguments.iter().any(|argument| argument == "metadata") {
        // evcxr tries a `:dep` in a manifest that has nothing else, which empties the lock file.
        folder.copy(KEPT_LOCK, LOCK)?;
        let finished = offline_if_possible(cargo.arg("--filter-platform=host-tuple"))?;
        folder.copy(KEPT_LOCK, LOCK)?;
        finished
    } else if let Some(recipe) = Recipe::still_good(&folder)? {
        sift_messages(recipe.follow(course, &environment)?, &folder)?
    } else {
        Recipe::forget(&folder)?;
        let started = SystemTime::now();
        let finished = offline_if_possible(cargo.arg(settings::COURSE_LINE_TABLES))?;
        if finished.status.success() {
            Recipe::save(course, &folder, started)?;
        }
        sift_messages(finished, &folder)?
    };
    exit_as(&finished)
}

/// Uses the network only for a crate that has not been downloaded.
pub fn offline_if_possible(cargo: &mut Command) -> Result<Output> {
    let offline = cargo.env("CARGO_NET_OFFLINE", "true").output()?;
    let said = String::from_utf8_lossy(&offline.stderr);
    if offline.status.success() || !offline.stdout.is_empty() || !said.contains("offline") {
        return Ok(offline);
    }
    // Each retry waits for seconds. The user can run the cell again sooner.
    cargo.env_remove("CARGO_NET_OFFLINE");
    Ok(cargo.env("CARGO_NET_RETRY", "0").output()?)
}

pub fn exit_as(finished: &Output) -> Result<()> {
    io::stdout().write_all(&finished.stdout)?;
    io::stderr().write_all(&finished.stderr)?;
    process::exit(finished.status.code().unwrap_or(1))
}

/// Saves a failed build's errors for the relay, and leaves evcxr only those that it can handle.
fn sift_messages(mut finished: Output, folder: &Folder) -> Result<Output> {
    if finished.status.success() {
        return Ok(finished);
    }
    let (mut errors, mut for_evcxr) = (Vec::new(), Vec::new());
    for line in String::from_utf8_lossy(&finished.stdout).lines() {
        let mut message: Value = serde_json::from_str(line).unwrap_or_default();
        // evcxr would show a warning as one more error.
        if let Ok(error) = Diagnostic::deserialize(&message["message"])
            && error.is_error()
        {
            if error.message.contains("`evcxr_display`") {
                // evcxr falls back on `Debug`, unless it finds advice that points at the cell.
                message["message"]["children"] = json!([]);
            }
            errors.push(error);
            hide_other_files(&mut message);
            writeln!(for_evcxr, "{message}")?;
        }
    }
    if errors.is_empty() {
        // The fault is in a manifest or a build script.
        let said = String::from_utf8_lossy(&finished.stderr);
        let message = json!({ "message": said.trim().trim_start_matches("error: ") });
        writeln!(for_evcxr, "{message}")?;
    }
    let source = fs::read_to_string(folder.join(SOURCE))?;
    folder.save(ERRORS, &FailedBuild { source, errors })?;
    finished.stdout = for_evcxr;
    Ok(finished)
}

/// evcxr takes any crate's `lib.rs` for its own, and blames whatever it has on that line.
fn hide_other_files(message: &mut Value) {
    match message {
        Value::Array(values) => values.iter_mut().for_each(hide_other_files),
        Value::Object(fields) => {
            if let Some(name) = fields.get_mut("file_name").filter(|name| *name != SOURCE) {
                *name = json!("elsewhere");
            }
            fields.values_mut().for_each(hide_other_files);
        }
        _ => {}
    }
}
