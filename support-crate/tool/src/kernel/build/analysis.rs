//! What evcxr's built-in rust-analyzer gets to see.
//!
//! To keep a top-level `let` between cells, evcxr works out its type from the sources of std and
//! of every dependency. Reading them takes some seconds, so the parts that no such type
//! comes from are hidden. So is all the rest, until a `let` needs it, someone asks for help, or
//! the kernel has nothing to do. The compiler always sees everything.

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{cargo, shims};
use crate::course::Course;
use crate::kernel::folder::{Folder, PACKAGES, STD};
use crate::kernel::packages::Package;
use crate::step;
use crate::system::{copy_tree, replace, unless_done};

/// The support crate's dependencies whose types a cell can be handed.
const VISIBLE_DEPENDENCIES: [&str; 3] = ["hidden_costs_kit", "num_bigint", "unicode_segmentation"];

pub fn std_sources(course: &Course) -> PathBuf {
    course.tools.join("share/hidden-costs/library")
}

pub fn environment(course: &Course, folder: &Folder) -> [(&'static str, PathBuf); 2] {
    [
        ("RUST_SRC_PATH", folder.join(STD)),
        // rust-analyzer obeys this. evcxr's own builds do not.
        ("CARGO", shims::folder(course).join("cargo-for-analysis")),
    ]
}

/// Gives a new kernel an empty std. Without a `core` in it, rust-analyzer would find the real one.
pub fn hold_back(folder: &Folder) -> Result<()> {
    replace(&folder.join(STD).join("core/src/lib.rs"), "")
}

/// Shows std and the crates to rust-analyzer, from when it next reads the manifest.
pub fn reveal(course: &Course, folder: &Folder) -> Result<()> {
    fs::remove_dir_all(folder.join(STD))?;
    Ok(symlink(std_sources(course), folder.join(STD))?)
}

fn is_revealed(folder: &Folder) -> bool {
    folder.join(STD).is_symlink()
}

pub fn prepare(course: &Course) -> Result<()> {
    let sources = std_sources(course);
    let key = format!("without stdarch{}", course.mirrors());
    unless_done(&sources.with_extension("ready"), &key, || {
        // Processor intrinsics are two thirds of std's sources.
        let original = course.tools.join("lib/rustlib/src/rust/library");
        copy_tree(
            &original,
            &sources,
            |path| !path.ends_with("stdarch"),
            |_| false,
        )?;
        // std has dependencies too, and its manifest uses unstable features.
        let mut fetch = course.cargo();
        fetch
            .args(["fetch", "--locked", "--manifest-path"])
            .arg(sources.join("Cargo.toml"))
            .env("RUSTC_BOOTSTRAP", "1");
        step::logged(
            course,
            "std",
            "Downloading the crates that std uses",
            &fetch,
        )
    })
}

/// Runs cargo, but leaves the support crate's private dependencies out of `cargo metadata`.
pub fn cargo(course: &Course, arguments: &[String]) -> Result<()> {
    if arguments.first().is_none_or(|first| first != "metadata") {
        return Err(cargo::command(course)?.args(arguments).exec().into());
    }
    let finished = cargo::offline_if_possible(cargo::command(course)?.args(arguments))?;
    if !finished.status.success() {
        return cargo::exit_as(&finished);
    }
    let mut metadata: Value = serde_json::from_slice(&finished.stdout)?;
    let kit = id_of(&metadata, &course.support_crate().join("kit/Cargo.toml"));
    let in_kit = reachable(&metadata, kit.unwrap_or_default());
    for manifest in ["kit/Cargo.toml", "Cargo.toml"] {
        hide_private_dependencies(&mut metadata, &course.support_crate().join(manifest));
    }
    if let Ok(folder) = Folder::from_environment()
        && metadata["workspace_root"].as_str() == folder.0.to_str()
        && metadata["resolve"].is_object()
    {
        let mut packages = Vec::<Package>::deserialize(&metadata["packages"])?;
        for package in &mut packages {
            package.is_in_kit = in_kit.contains(&package.id.as_str().into());
        }
        folder.save(PACKAGES, &packages)?;
    }
    if let Ok(folder) = Folder::from_environment()
        && !is_revealed(&folder)
    {
        hide_sources(&mut metadata, &folder);
    }
    println!("{metadata}");
    Ok(())
}

/// Moves every package but the cells' to a folder that does not exist. rust-analyzer leaves out
/// a crate whose source it cannot find.
fn hide_sources(metadata: &mut Value, folder: &Folder) {
    let nowhere = folder.join("nowhere");
    for package in metadata["packages"].as_array_mut().into_iter().flatten() {
        if package["manifest_path"] != json!(folder.join("Cargo.toml")) {
            package["manifest_path"] = json!(nowhere.join("Cargo.toml"));
            for target in package["targets"].as_array_mut().into_iter().flatten() {
                target["src_path"] = json!(nowhere.join("lib.rs"));
            }
        }
    }
}

/// Does nothing unless the package with this manifest is in the resolved graph.
fn hide_private_dependencies(metadata: &mut Value, manifest: &Path) -> Option<()> {
    let ours = id_of(metadata, manifest)?;
    let nodes = metadata["resolve"]["nodes"].as_array_mut()?;
    let dependencies = nodes.iter_mut().find(|node| node["id"] == ours)?["deps"].as_array_mut()?;
    dependencies.retain(|edge| {
        VISIBLE_DEPENDENCIES
            .iter()
            .any(|name| edge["name"] == *name)
    });

    let visible = reachable(metadata, metadata["resolve"]["root"].clone());
    for list in ["/resolve/nodes", "/packages"] {
        let list = metadata.pointer_mut(list)?.as_array_mut()?;
        list.retain(|entry| visible.contains(&entry["id"]));
    }
    Some(())
}

fn id_of(metadata: &Value, manifest: &Path) -> Option<Value> {
    let is_it = |package: &&Value| package["manifest_path"].as_str() == manifest.to_str();
    Some(metadata["packages"].as_array()?.iter().find(is_it)?["id"].clone())
}

/// The ids of a package and of all that it depends on.
fn reachable(metadata: &Value, id: Value) -> HashSet<Value> {
    let nodes = metadata["resolve"]["nodes"].as_array();
    let (mut unvisited, mut found) = (vec![id], HashSet::new());
    while let Some(id) = unvisited.pop() {
        let node = nodes.into_iter().flatten().find(|node| node["id"] == id);
        if let Some(node) = node.filter(|_| found.insert(id)) {
            let edges = node["deps"].as_array().into_iter().flatten();
            unvisited.extend(edges.map(|edge| edge["pkg"].clone()));
        }
    }
    found
}
