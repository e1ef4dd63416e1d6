//! The crate as other people's programs meet it: from an archive, and with features off.

use std::fs;
use std::path::Path;
use std::process::Command;

const PROGRAM: &str = r#"
use hidden_costs::prelude::*;

#[global_allocator]
static MINE: std::alloc::System = std::alloc::System;

fn main() -> Result<(), hidden_costs::Error> {
    let report = compare().input("text", "ありがとう").case("count", hidden_costs::kernels::length::count).run()?;
    println!("{report}{}", report.chart());
    println!("{}", allocations(|| 1).unwrap_err());
    Ok(())
}
"#;

/// Only the kit insists on being optimised.
const QUICK_BUILD: &str = "[profile.release.package]
'*'.opt-level = 0
hidden-costs-kit.opt-level = 2";

fn run(folder: &Path, program: &str, arguments: &str) -> String {
    let mut command = Command::new(program);
    // Kept between runs, to spare building the dependencies again.
    command.env(
        "CARGO_TARGET_DIR",
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside"),
    );
    let output = command
        .current_dir(folder)
        .args(arguments.split(' '))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_length_functions_need_no_plotting() {
    let tree = "tree --offline --edges=normal,build --no-default-features -p hidden-costs";
    let tree = run(Path::new("."), env!("CARGO"), tree);
    assert!(tree.contains("unicode-segmentation"));
    for heavy in ["plotters", "criterion", "iced-x86", "icu_segmenter"] {
        assert!(!tree.contains(heavy), "{tree}");
    }
}

#[test]
#[ignore = "builds the crate again; ./course test runs it"]
fn the_archives_work_in_a_program_with_its_own_allocator() {
    let package = "package --offline --no-verify --allow-dirty --workspace --exclude course";
    run(Path::new("."), env!("CARGO"), package);
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let [course, kit, classes] = ["hidden-costs", "hidden-costs-kit", "hidden-costs-classes"]
        .map(|name| format!("{name}-{}", env!("CARGO_PKG_VERSION")));
    for name in [&course, &kit, &classes] {
        let archive = format!(
            "{}/outside/package/{name}.crate",
            env!("CARGO_TARGET_TMPDIR")
        );
        // Without `m` the files are dated years ago, and cargo would reuse its last build.
        run(folder, "tar", &format!("xzmf {archive}"));
    }

    let manifest = format!(
        "[package]\nname = 'mine'\nedition = '2024'\n[[bin]]\nname = 'mine'\npath = 'main.rs'\n\
         [dependencies]\nhidden-costs = {{ path = '{course}', default-features = false, features = ['charts'] }}\n\
         [patch.crates-io]\nhidden-costs-kit.path = '{kit}'\n\
         hidden-costs-classes.path = '{classes}'\n{QUICK_BUILD}"
    );
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::write(folder.join("main.rs"), PROGRAM).unwrap();
    fs::copy("../Cargo.lock", folder.join("Cargo.lock")).unwrap();
    let printed = run(folder, env!("CARGO"), "run --offline --release");
    for part in [
        "text   count",
        " chart: ",
        "`allocator` feature, which is off",
    ] {
        assert!(printed.contains(part), "{printed}");
    }
    assert!(!printed.contains("EVCXR"), "{printed}");
}

#[test]
fn the_readme_gives_the_lines_that_the_kit_asks_for() {
    let readme = fs::read_to_string("../README.md").unwrap();
    assert!(readme.contains(include_str!("../kit/src/measure/stock_kernel.evcxr")));
}
