//! The kit in other people's projects, which have settings of their own.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

const KIT: &str = env!("CARGO_MANIFEST_DIR");

/// A package with these files. `KIT` in its manifest stands for the kit's place and defaults off.
fn project(manifest: &str, files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let manifest = manifest.replace("KIT", &format!("path = '{KIT}', default-features = false"));
    let manifest = format!("[package]\nname = 'mine'\nedition = '2024'\n{manifest}");
    let lock = fs::read_to_string(format!("{KIT}/../../Cargo.lock")).unwrap();
    for (name, text) in [("Cargo.toml", manifest.as_str()), ("Cargo.lock", &lock)]
        .iter()
        .chain(files)
    {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// Whether cargo succeeded, and all that it printed.
fn cargo(project: &TempDir, arguments: &str) -> (bool, String) {
    let output = Command::new(env!("CARGO"))
        .arg("--offline")
        .args(arguments.split(' '))
        // Kept between runs, to spare building the dependencies again.
        .env(
            "CARGO_TARGET_DIR",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("projects"),
        )
        .current_dir(project)
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.success(), printed)
}

#[test]
fn the_kit_brings_nothing_of_the_course() {
    let mine = project(
        "[dependencies]\nhidden-costs-kit = { KIT }",
        &[("src/lib.rs", "")],
    );
    let (has_succeeded, tree) = cargo(&mine, "tree --prefix=none --format={lib}");
    assert!(has_succeeded && tree.contains("hidden_costs_kit"), "{tree}");
    for library in [
        "hidden_costs",
        "hidden_costs_classes",
        "num_bigint",
        "unicode_segmentation",
    ] {
        assert!(!tree.lines().any(|line| line == library), "{tree}");
    }
}

/// It has one thread, as a notebook has.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
const ABORTING_PROGRAM: &str = r#"
use hidden_costs_kit::prelude::*;
use std::alloc::System;

#[global_allocator]
static MINE: Counting<System> = Counting::new(System);

fn complain(case: impl FnMut(&Vec<u8>)) {
    let error = compare().input("in", &vec![1]).case("it", case).run().unwrap_err();
    println!("{error}");
}

fn main() {
    println!("counted {}", allocations(|| black_box("a").to_uppercase()).unwrap().count);
    complain(|bytes| _ = black_box(bytes[5]));
    complain(|_| loop { println!("again") });
    complain(|_| loop { std::thread::sleep(std::time::Duration::from_millis(50)) });
    let mut calls = 0;
    complain(|bytes| {
        calls += 1;
        black_box(bytes[calls / 1_000_000 * 7]);
    });
}
"#;

#[test]
#[ignore = "builds the kit again; ./course test runs it"]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_program_may_have_its_own_allocator_and_abort_on_a_panic() {
    let manifest = "[dependencies]\nhidden-costs-kit = { KIT }\n[profile.release]\npanic = 'abort'";
    let mine = project(manifest, &[("src/main.rs", ABORTING_PROGRAM)]);
    let (has_succeeded, printed) = cargo(&mine, "run --quiet --release");
    let lines: Vec<&str> = printed.lines().collect();
    let expected = [
        "counted 1",
        "the index is 5",
        "an endless loop?",
        "an endless loop?",
        "the index is 7",
    ];
    assert!(
        has_succeeded && lines.len() == expected.len(),
        "{printed:.2000}"
    );
    for (line, expected) in lines.iter().zip(expected) {
        assert!(line.contains(expected), "{printed}");
    }
}

#[test]
#[ignore = "builds the kit again; ./course test runs it"]
fn the_manuals_recipe_asserts_a_count_and_leaves_other_tests_alone() {
    let manual = fs::read_to_string(format!("{KIT}/../../docs/kit.md")).unwrap();
    let section = manual.split_once("## A count as a test").unwrap().1;
    let block = |language: &str| {
        let start = section.split_once(&format!("```{language}\n")).unwrap().1;
        start.split_once("```").unwrap().0
    };
    let manifest = block("toml").replace("…/support-crate/kit", KIT);
    let library = |body: &str| {
        format!(
            "pub fn greet(name: &str) -> String {{ {body} }}\n\
             #[test] fn has_debug_checks() {{ assert!(cfg!(debug_assertions)) }}"
        )
    };
    let thrifty = library(r#"["Hello, ", name].concat()"#);
    let mine = project(
        &manifest,
        &[("src/lib.rs", &thrifty), ("tests/counts.rs", block("rust"))],
    );

    let (has_succeeded, printed) = cargo(&mine, "test --tests");
    assert!(
        has_succeeded && printed.contains("has_debug_checks ... ok"),
        "{printed}"
    );
    assert!(printed.contains("1 ignored"), "{printed}");
    let command = block("sh").trim().strip_prefix("cargo ").unwrap();
    let (has_succeeded, printed) = cargo(&mine, command);
    assert!(has_succeeded && printed.contains("1 passed"), "{printed}");

    let wasteful = library(r#"String::from("Hello, ") + &name.to_uppercase()"#);
    fs::write(mine.path().join("src/lib.rs"), wasteful).unwrap();
    let (has_succeeded, printed) = cargo(&mine, command);
    assert!(!has_succeeded && printed.contains("1 failed"), "{printed}");

    // The same project shows what the compiler says of results that cannot be compared.
    let unequatable = r#"
        use hidden_costs_kit::prelude::*;
        #[test]
        fn reading() {
            compare().input("in", "a").case("read", std::fs::read).run().unwrap();
        }"#;
    fs::write(mine.path().join("tests/counts.rs"), unequatable).unwrap();
    let (_, printed) = cargo(&mine, command);
    assert!(
        printed.contains("unwrap a `Result`") && printed.contains("agree_when"),
        "{printed}"
    );
}
