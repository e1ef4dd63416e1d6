//! One kernel's folder. evcxr builds in it, and the relay, the shims and the cell meet in it.

use std::env;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The crate that evcxr makes of the cells, as rustc names it.
pub const SOURCE: &str = "src/lib.rs";
/// `in_cell.rs`, built.
pub const AGENT: &str = "libevcxr_cell.rlib";
/// Named pipes, from the cell to the relay.
pub const STDOUT: &str = "stdout";
pub const STDERR: &str = "stderr";
/// Exists from when a cell has been built until evcxr replies.
pub const RUNNING: &str = "running";
/// What the agent has noted during this cell.
pub const EVENTS: &str = "events";
/// The definitions of the cell that was built last. The agent renames this to [`RAN`].
pub const BUILT: &str = "built.json";
pub const RAN: &str = "ran.json";
/// How cargo has just called rustc for the cells, and what else is needed to do so again.
pub const RUSTC_CALL: &str = "rustc-call.json";
pub const RECIPE: &str = "recipe.json";
/// Where rust-analyzer looks for std's sources. It searches all of the folder but `target`.
pub const STD: &str = "target/std";
/// The errors of the last build that failed.
pub const ERRORS: &str = "errors.json";
/// The crates that cells can name.
pub const PACKAGES: &str = "packages.json";
/// What the user has changed with `:opt` and `:build_env`.
pub const CHOICES: &str = "choices.json";
/// Whether the user has changed how evcxr shows a value.
pub const OWN_FORMAT: &str = "own-format.json";
/// Where the user wrote each item, and each statement of the running cell.
pub const ORIGINS: &str = "origins.json";
/// A folder of tables from lines of [`SOURCE`] to lines of cells, one for each build.
pub const CELL_LINES: &str = "cell-lines";
/// A folder of copies of the user's repositories, at the revisions that cells have asked for.
pub const REVISIONS: &str = "revisions";
/// The lock file as of the last cell that worked.
pub const KEPT_LOCK: &str = "kept.lock";
pub const LOCK: &str = "Cargo.lock";

#[derive(Clone)]
pub struct Folder(pub PathBuf);

impl Folder {
    /// The folder of the kernel that started this process.
    pub fn from_environment() -> Result<Self> {
        let path = env::var_os("EVCXR_TMPDIR").context("only a kernel runs this")?;
        Ok(Self(path.into()))
    }

    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.join(name)
    }

    /// A JSON file's contents, or the default if there is no such file yet.
    pub fn load<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        match fs::read(self.join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(T::default()),
            contents => Ok(serde_json::from_slice(&contents?)?),
        }
    }

    pub fn save(&self, name: &str, value: &impl Serialize) -> Result<()> {
        // An interrupt must not leave half a file.
        let draft = self.join(format!("{name}.draft"));
        fs::write(&draft, serde_json::to_vec(value)?)?;
        Ok(fs::rename(draft, self.join(name))?)
    }

    pub fn copy(&self, from: &str, to: &str) -> Result<()> {
        fs::copy(self.join(from), self.join(to))?;
        Ok(())
    }
}
