//! Commands neither write over a user's files, nor leave anything behind when they are stopped.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::json;
use tempfile::TempDir;

/// Stands in for a slow tool. It has a child and a temporary file, and complains of Ctrl-C.
const SLOW_TOOL: &str = r#"#!/bin/sh
trap 'echo Traceback >&2' INT
[ -z "$HIDDEN_COSTS_BUILDS" ] || mktemp "$TMPDIR/XXXXXX" >/dev/null
sleep 600 &
echo $$ $! >"$TRIAL/partial" && mv "$TRIAL/partial" "$TRIAL/busy"
wait
"#;

#[derive(Clone, Copy)]
enum Stop {
    CtrlC,
    Kill,
    CloseTerminal,
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(
            start.elapsed() < Duration::from_secs(300),
            "never saw {what}"
        );
        thread::sleep(Duration::from_millis(20));
    }
}

fn is_running(process: &str) -> bool {
    let state = Command::new("ps")
        .args(["-o", "stat=", "-p", process])
        .output();
    let state = state.unwrap().stdout;
    state
        .trim_ascii()
        .first()
        .is_some_and(|&state| state != b'Z')
}

/// A folder to work in, with a `tmp` for the command's temporary files and an `out` for results.
struct Trial(TempDir);

impl Trial {
    fn new() -> Self {
        let trial = Self(TempDir::new().unwrap());
        for folder in ["tmp", "out"] {
            fs::create_dir(trial.path(folder)).unwrap();
        }
        trial
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn write_notebook(&self, name: &str, code: &str) {
        let cell = json!({ "cell_type": "code", "metadata": {}, "source": code });
        let notebook =
            json!({ "cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4 });
        self.write(name, &notebook.to_string());
    }

    fn count(&self, folder: &str) -> usize {
        fs::read_dir(self.path(folder)).unwrap().count()
    }

    /// The command, in a course whose clone, cache and tools are all this folder.
    fn toy_course(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_course"));
        for name in ["ROOT", "CACHE", "OWN_CACHE", "BUILDS"] {
            command.env(format!("HIDDEN_COSTS_{name}"), self.0.path());
        }
        command.env("CONDA_PREFIX", self.0.path());
        command
    }

    fn start(&self, mut command: Command, arguments: &str) -> Child {
        // Tests that were started with `nohup` or `&` would hand on an ignored signal.
        // SAFETY: `signal` may be called between fork and exec.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGHUP, libc::SIG_DFL);
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            });
        }
        command
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .env("TMPDIR", self.path("tmp"))
            .env("TRIAL", self.0.path())
            .stderr(File::create(self.path("said")).unwrap())
            .process_group(0)
            .spawn()
            .unwrap()
    }

    /// Waits for the file `busy`, and returns the words in it.
    fn wait_until_busy(&self, running: &mut Child) -> Vec<String> {
        eventually("the work start", || {
            assert_eq!(running.try_wait().unwrap(), None, "{}", self.read("said"));
            self.path("busy").exists()
        });
        self.read("busy")
            .split_whitespace()
            .map(str::to_owned)
            .collect()
    }

    fn stop_and_find_nothing_left(&self, mut running: Child, stop: Stop) {
        let process = Pid::from_child(&running);
        let signal = match stop {
            Stop::CtrlC => Signal::INT,
            Stop::Kill => Signal::TERM,
            Stop::CloseTerminal => Signal::HUP,
        };
        match stop {
            Stop::Kill => kill_process(process, signal).unwrap(),
            _ => kill_process_group(process, signal).unwrap(),
        }
        let status = running.wait().unwrap();
        let said = self.read("said");
        assert_eq!(status.signal(), Some(signal.as_raw()), "{said}");
        let said: Vec<_> = said
            .lines()
            .filter(|line| !line.starts_with("==>"))
            .collect();
        assert_eq!(said, ["course: stopped before it had finished"]);
        assert_eq!((self.count("tmp"), self.count("out")), (0, 0));
    }
}

#[test]
fn a_stopped_export_leaves_nothing() {
    for stop in [Stop::CtrlC, Stop::Kill, Stop::CloseTerminal] {
        let trial = Trial::new();
        trial.write("mdbook-0.5.2-reveal.js-5.2.1/mdbook", SLOW_TOOL);
        trial.write("mdbook-0.5.2-reveal.js-5.2.1/ready", "");
        for name in ["README.md", "notebooks/source/.keep"] {
            trial.write(name, "");
        }
        std::os::unix::fs::symlink(root().join("support-crate"), trial.path("support-crate"))
            .unwrap();

        let mut export = trial.start(trial.toy_course(), "export out/site");
        let processes = trial.wait_until_busy(&mut export);
        trial.stop_and_find_nothing_left(export, stop);
        eventually("the tool end", || {
            !processes.iter().any(|id| is_running(id))
        });
    }
}

#[test]
fn a_stopped_pack_leaves_no_part_of_its_archive() {
    let trial = Trial::new();
    trial.write("course", "");
    trial.write("bin/git", "#!/bin/sh\nprintf 'course\\0'");
    // While this is locked, the pack gets no further than starting its archive.
    let gate = File::create(trial.path("setup.lock")).unwrap();
    gate.lock().unwrap();
    let mut course = trial.toy_course();
    course.env("PATH", trial.path("bin"));
    let pack = trial.start(course, "pack out/new/course.tar");
    eventually("the archive", || trial.count("out") == 1);
    trial.stop_and_find_nothing_left(pack, Stop::CtrlC);
}

#[test]
fn a_stopped_first_set_up_leaves_nothing_running() {
    let trial = Trial::new();
    trial.write("course", include_str!("../../../course"));
    trial.write("environment.yml", "- python=3");
    trial.write("support-crate/tool/scripts/conda.sh", SLOW_TOOL);
    let step = include_str!("../scripts/step.sh");
    trial.write("support-crate/tool/scripts/step.sh", step);
    let mut course = Command::new("bash");
    course
        .env("HIDDEN_COSTS_CACHE", trial.path("cache"))
        .env_remove("HIDDEN_COSTS_BUILDS");
    let mut setup = trial.start(course, "course setup");
    let processes = trial.wait_until_busy(&mut setup);
    trial.stop_and_find_nothing_left(setup, Stop::Kill);
    eventually("the installer end", || {
        !processes.iter().any(|id| is_running(id))
    });
}

#[test]
#[ignore = "needs the kernel"]
fn a_stopped_run_leaves_no_kernel() {
    for stop in [Stop::CtrlC, Stop::Kill] {
        let trial = Trial::new();
        let endless = r#"
            let folder = std::env::var("EVCXR_TMPDIR")?;
            let evcxr = std::os::unix::process::parent_id();
            std::fs::write("partial", format!("{folder} {evcxr} {}", std::process::id()))?;
            std::fs::rename("partial", "busy")?;
            std::thread::sleep(std::time::Duration::from_secs(600));
        "#;
        trial.write_notebook("a.ipynb", endless);
        let mut run = trial.start(
            Command::new(root().join("course")),
            "run --output out/new a.ipynb",
        );
        let busy = trial.wait_until_busy(&mut run);
        trial.stop_and_find_nothing_left(run, stop);
        if !cfg!(target_os = "linux") {
            eventually("the kernel end", || !Path::new(&busy[0]).exists());
        }
        assert!(!Path::new(&busy[0]).exists());
        assert!(!is_running(&busy[1]) && !is_running(&busy[2]));
    }
}

#[test]
fn a_run_refuses_at_once_to_save_over_another_notebook() {
    let trial = Trial::new();
    for name in ["workbook/a.ipynb", "notebooks/a.ipynb", "mine/a.ipynb"] {
        trial.write_notebook(name, name);
    }
    for folder in ["mine", "notebooks", "workbook"] {
        let before = trial.read(&format!("{folder}/a.ipynb"));
        let arguments = format!("run --output {folder} workbook/a.ipynb");
        assert!(
            !trial
                .start(trial.toy_course(), &arguments)
                .wait()
                .unwrap()
                .success()
        );
        assert!(trial.read("said").contains("will not be overwritten"));
        assert_eq!(trial.read(&format!("{folder}/a.ipynb")), before);
    }
}

#[test]
#[ignore = "needs the kernel"]
fn a_run_does_not_save_over_a_file_that_appears_while_it_runs() {
    let trial = Trial::new();
    trial.write_notebook("a.ipynb", r#"std::fs::write("out/a.ipynb", "mine")?;"#);
    let mut run = trial.start(
        Command::new(root().join("course")),
        "run --output out a.ipynb",
    );
    assert!(!run.wait().unwrap().success());
    assert!(trial.read("said").contains("will not be overwritten"));
    assert_eq!(
        (trial.read("out/a.ipynb"), trial.count("out")),
        ("mine".into(), 1)
    );
}
