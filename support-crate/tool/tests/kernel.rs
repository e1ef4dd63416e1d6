//! `./course run`, through the real kernel. These need the set-up, so only `./course test`
//! runs them.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

const PRELUDE: &str = "use hidden_costs::prelude::*;";

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .canonicalize()
        .unwrap()
}

/// A notebook in a folder of its own, far from the clone.
struct Trial(TempDir);

impl Trial {
    fn new(cells: &[&str]) -> Self {
        let folder = TempDir::with_prefix("ノート with spaces ").unwrap();
        let cell = |code| json!({ "cell_type": "code", "metadata": {}, "source": code, "outputs": [], "execution_count": null });
        let cells: Vec<_> = cells.iter().map(cell).collect();
        let notebook =
            json!({ "cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4 });
        fs::write(folder.path().join("trial.ipynb"), notebook.to_string()).unwrap();
        Self(folder)
    }

    fn command(&self, options: &[&str]) -> Command {
        let mut command = Command::new(root().join("course"));
        command
            .current_dir(self.0.path())
            .arg("run")
            .args(options)
            .arg("trial.ipynb");
        command
    }

    /// What each cell showed, as plain text.
    fn results(&self, options: &[&str]) -> Vec<String> {
        let output = self
            .command(&[options, &["--output", "out"]].concat())
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", stderr(&output));
        let saved = fs::read(self.0.path().join("out/trial.ipynb")).unwrap();
        let saved: Value = serde_json::from_slice(&saved).unwrap();
        let text = |output: &Value| {
            let lines = output["text"]
                .as_array()
                .or(output["data"]["text/plain"].as_array());
            lines
                .unwrap()
                .iter()
                .map(|line| line.as_str().unwrap())
                .collect::<String>()
        };
        let shown = |cell: &Value| {
            cell["outputs"]
                .as_array()
                .unwrap()
                .iter()
                .map(text)
                .collect()
        };
        saved["cells"]
            .as_array()
            .unwrap()
            .iter()
            .map(shown)
            .collect()
    }
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
#[ignore = "needs the kernel"]
fn a_failure_fails_the_run_and_names_its_cell() {
    // `kernel_session.rs` has every other kind, in one kernel.
    for (code, message) in [
        (r#"claim::exact("sums", 1 + 1, 3)"#, "False claim: sums"),
        ("std::process::abort();", "Subprocess terminated"),
    ] {
        let trial = Trial::new(&[PRELUDE, code, "1"]);
        let output = trial.command(&["--output", "out"]).output().unwrap();
        let said = stderr(&output);
        assert!(!output.status.success(), "{code} passed");
        assert!(
            said.contains("trial.ipynb: cell 2 failed") && said.contains(message),
            "{said}"
        );
        assert!(!trial.0.path().join("out/trial.ipynb").exists());
    }
}

#[test]
#[ignore = "needs the kernel"]
fn cells_are_release_builds_that_start_prebuilt_in_their_own_folder() {
    let trial = Trial::new(&[
        PRELUDE,
        r#"Table::new(["note"]).row(&[&read_text("note.txt")?])"#,
        "(cfg!(debug_assertions), black_box(255_u8) + 1)",
        r#"let made = allocations(|| format!("{}", black_box(1)))?;"#,
        "made.count",
        r#"eprintln!("panicked at nothing"); std::panic::catch_unwind(|| 1).is_ok()"#,
    ]);
    fs::write(trial.0.path().join("note.txt"), "here").unwrap();
    let results = trial.results(&[]);
    assert_eq!(results[..5], ["", "note\nhere", "(false, 0)", "", "1"]);
    assert!(results[5].contains("panicked at nothing") && results[5].contains("true"));
}

#[test]
#[ignore = "needs the kernel"]
fn settings_for_a_stock_kernel_change_nothing_or_are_named() {
    let trial = Trial::new(&[
        r#"hidden_costs::measure::allocations(|| "a".to_uppercase())?.count"#,
        "\npanic!(\"stop\")",
    ]);
    let complaint = |settings: &str| {
        let settings = format!("[evcxr]\n{settings}");
        fs::write(trial.0.path().join("evcxr.toml"), settings).unwrap();
        stderr(&trial.command(&[]).output().unwrap())
    };
    let said = complaint(
        "sccache = 'nonesuch'\nallow_static_linking = false\npreserve_vars_on_panic = false",
    );
    assert!(said.contains("Panic on line 2: stop"), "{said}");
    let said = complaint("tmpdir = 'mine'");
    assert!(said.contains("Remove `tmpdir`"), "{said}");
}

#[test]
#[ignore = "needs the kernel"]
fn code_kept_from_an_earlier_cell_is_refused() {
    let results = Trial::new(&[
        r#"let kept: Box<dyn Fn(&str) -> String> = Box::new(|text| text.to_uppercase());"#,
        PRELUDE,
        r#"let built: Comparison<'static, str, usize> = compare().input("a", "a").case("len", str::len);
           fn afresh(text: &str) -> String { text.to_uppercase() }"#,
        r#"allocations(|| kept("a"))"#,
        r#"compare().input("a", "a").case("kept", &kept).run().err()"#,
        "built.run().err()",
        r#"allocations(|| afresh("a"))?.count"#,
        // A thread from an earlier cell allocates through that cell too, and is no kept code.
        r#"use std::{thread::{sleep, spawn}, time::Duration};
           spawn(|| for n in 0..u32::MAX { black_box(format!("{n}")); sleep(Duration::from_millis(1)) });"#,
        r#"allocations(|| { sleep(Duration::from_millis(200)); afresh("a") })
               .map(|made| (made.count, made.on_other_threads > 0))?"#,
    ])
    .results(&[]);
    for refusal in &results[3..6] {
        assert!(
            refusal.contains("earlier cell") && refusal.contains("fn work()"),
            "{refusal}"
        );
    }
    assert_eq!(results[6], "1");
    assert_eq!(results[8], "(1, true)");
}

#[test]
#[ignore = "needs the kernel"]
fn a_case_that_deadlocks_is_an_error_and_variables_survive() {
    let results = Trial::new(&[
        "let kept: u8 = 7;",
        PRELUDE,
        r#"compare().input("lock", &std::sync::Mutex::new(1))
            .case("twice", |lock| *lock.lock().unwrap() + *lock.lock().unwrap()).run().err()"#,
        "kept",
    ])
    .results(&[]);
    assert!(
        results[2].contains("twice") && results[2].contains("deadlock"),
        "{}",
        results[2]
    );
    assert_eq!(results[3], "7");
}

#[test]
#[ignore = "needs the kernel"]
fn a_stock_kernel_is_refused_with_lines_that_fix_it() {
    let dependency = |package: &str, folder: &str| {
        let path = json!(root().join(folder));
        let features = "default-features = false, features = [\"allocator\"]";
        format!(":offline 1\n:dep {package} = {{ path = {path}, {features} }}")
    };
    let count =
        r#"hidden_costs::measure::allocations(|| "a".to_uppercase()).map(|made| made.count)"#;
    let stock = ["--kernel", "stock-evcxr"];
    // The kit alone is quicker to build.
    let kit = dependency("hidden-costs-kit", "support-crate/kit");
    let cells = [&kit, &count.replace("hidden_costs", "hidden_costs_kit")];
    let refusal = &Trial::new(&cells.map(String::as_str)).results(&stock)[1];
    for fault in [
        "debug assertions",
        "overflow checks",
        "std is linked dynamically",
    ] {
        assert!(refusal.contains(fault), "{refusal}");
    }
    let fix: Vec<_> = refusal
        .lines()
        .filter(|line| line.starts_with(':'))
        .collect();
    // evcxr must be able to name a type that comes from the kit's own package.
    let keep = r#"let report = hidden_costs::measure::compare().input("a", "a").case("len", str::len).run()?;"#;
    let cells = [
        &fix.join("\n"),
        &dependency("hidden-costs", "support-crate"),
        count,
        keep,
        "report.rows().len()",
    ];
    assert_eq!(Trial::new(&cells).results(&stock)[2..], ["Ok(1)", "", "1"]);
}

#[test]
#[ignore = "needs the kernel"]
fn a_debug_build_is_refused() {
    let target = TempDir::new().unwrap();
    let output = Command::new(env!("CARGO"))
        .args([
            "bench",
            "--offline",
            "--profile=dev",
            "-p",
            "hidden-costs",
            "--bench=allocator",
        ])
        .args([
            "--no-default-features",
            "--features=allocator",
            "--target-dir",
        ])
        .arg(target.path())
        .output()
        .unwrap();
    assert!(!output.status.success() && output.stdout.is_empty());
    assert!(
        stderr(&output).contains("Build with `--release`"),
        "{}",
        stderr(&output)
    );
}

#[test]
#[ignore = "needs the kernel"]
fn eight_kernels_started_at_once_each_run_their_own_code() {
    thread::scope(|scope| {
        for number in 0..8 {
            scope.spawn(move || {
                let cells = [&format!("fn mine() -> u8 {{ {number} }}"), "mine()"];
                assert_eq!(Trial::new(&cells).results(&[])[1], number.to_string());
            });
        }
    });
}

fn eventually(what: &str, condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(
            start.elapsed() < Duration::from_secs(300),
            "never saw {what}"
        );
        thread::sleep(Duration::from_millis(50));
    }
}

#[test]
#[ignore = "needs the kernel"]
fn a_busy_kernel_leaves_nothing_when_its_jupyter_is_killed() {
    let trial = Trial::new(&[r#"
        let folder = std::env::var("EVCXR_TMPDIR")?;
        std::fs::write("partial", format!("{}\n{folder}", std::process::id()))?;
        std::fs::rename("partial", "busy")?;
        for _ in 0..300 { std::thread::sleep(std::time::Duration::from_secs(2)); }
    "#]);
    let mut command = trial.command(&[]);
    let mut run = std::os::unix::process::CommandExt::process_group(&mut command, 0)
        .spawn()
        .unwrap();
    let busy = trial.0.path().join("busy");
    eventually("the cell start", || busy.exists());
    let busy = fs::read_to_string(busy).unwrap();
    let (cell_process, folder) = busy.split_once('\n').unwrap();
    assert!(Path::new(folder).exists());

    let group = rustix::process::Pid::from_child(&run);
    rustix::process::kill_process_group(group, rustix::process::Signal::KILL).unwrap();
    run.wait().unwrap();
    eventually("the folder go", || !Path::new(folder).exists());
    eventually("the cell's process end", || {
        let state = Command::new("ps")
            .args(["-o", "stat=", "-p", cell_process])
            .output()
            .unwrap();
        state
            .stdout
            .trim_ascii()
            .first()
            .is_none_or(|&state| state == b'Z')
    });
}

#[test]
#[ignore = "needs the kernel"]
fn a_file_that_is_no_notebook_is_named() {
    let trial = Trial::new(&[]);
    fs::write(trial.0.path().join("trial.ipynb"), "fn main() {}").unwrap();
    let output = trial.command(&[]).output().unwrap();
    assert!(!output.status.success());
    assert!(stderr(&output).contains("could not read trial.ipynb as a notebook"));
}
