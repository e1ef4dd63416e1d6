//! The settings under which cells are built.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::course::Course;

/// evcxr always builds with the dev profile, so that profile is made a release one.
/// The last three repeat evcxr's own values: the template must match them to be reused.
pub const PROFILE: [(&str, &str); 8] = [
    ("CARGO_PROFILE_DEV_OPT_LEVEL", "3"),
    ("CARGO_PROFILE_DEV_DEBUG_ASSERTIONS", "false"),
    ("CARGO_PROFILE_DEV_OVERFLOW_CHECKS", "false"),
    ("CARGO_PROFILE_DEV_INCREMENTAL", "false"),
    ("CARGO_PROFILE_DEV_DEBUG", "false"),
    ("CARGO_PROFILE_DEV_CODEGEN_UNITS", "16"),
    ("CARGO_PROFILE_DEV_LTO", "false"),
    ("CARGO_PROFILE_DEV_RPATH", "true"),
];

/// The workspace's alignment flags. They replace evcxr's `-Cprefer-dynamic`, which hides std's
/// allocations from the counter.
pub fn rustflags() -> Vec<String> {
    let settings = include_str!("../../../../.cargo/config.toml");
    let settings: toml::Table = settings.parse().expect("cargo has read it");
    let flags = settings["build"]["rustflags"].clone().try_into();
    flags.expect("they are a list of strings")
}

/// Gives the code under test its source lines. Bare line tables would leave an inlined function
/// without its path, so that every `next` had the same name.
pub const LINE_TABLES: &str = "-Cdebuginfo=1";
/// The same for the course's own crate, as an option of cargo, which builds it into the template.
pub const COURSE_LINE_TABLES: &str = "--config=profile.dev.package.hidden-costs.debug=1";

/// The environment in which cargo builds both the template and every cell.
pub fn build_environment() -> impl Iterator<Item = (&'static str, String)> {
    // evcxr overrides plain RUSTFLAGS.
    PROFILE
        .into_iter()
        .map(|(name, value)| (name, value.to_owned()))
        .chain([("CARGO_ENCODED_RUSTFLAGS", rustflags().join("\x1f"))])
}

/// The support crate, as a line of a manifest.
pub fn dependency(course: &Course) -> String {
    // A JSON string is also a TOML string.
    format!(
        "hidden-costs = {{ path = {} }}",
        json!(course.support_crate())
    )
}

/// evcxr reads `evcxr.toml` beside the notebook, where this one setting cannot be overruled.
pub fn ensure_evcxr_builds_in_our_folder() -> Result<()> {
    let Ok(file) = fs::read_to_string("evcxr.toml") else {
        return Ok(());
    };
    let file: toml::Table = file.parse().context("could not read evcxr.toml")?;
    ensure!(
        file.get("evcxr")
            .and_then(|own| own.get("tmpdir"))
            .is_none(),
        "This kernel builds in a folder of its own. Remove `tmpdir` from the evcxr.toml beside \
         the notebook, and run the cell again."
    );
    Ok(())
}

/// What the relay runs before the user's first cell.
pub fn first_cell(course: &Course) -> String {
    [
        // evcxr prefers any mold that is installed.
        ":linker system",
        // An `evcxr.toml` can turn this off.
        ":preserve_vars_on_panic 1",
        &format!(":dep {}", dependency(course)),
        // Links the allocator into every cell, also those that never name the crate.
        "use hidden_costs as _;",
        // evcxr allows `?` only after one has failed to compile. If that first `?` is in a
        // cell's last expression, it also gives up on showing the value as a table or chart.
        "Ok::<(), &str>(())?;",
    ]
    .join("\n")
}
