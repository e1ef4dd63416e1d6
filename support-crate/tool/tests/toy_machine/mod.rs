//! A home folder with a clone in it, for trying the real bootstrap script in a second or two.
//!
//! The clone's command is a toy with one dependency. The installer is a mock, which links to the
//! tools that these tests run with.

mod registry;

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

pub use registry::Registry;

/// Like a real one, it is talkative, and keeps its downloads.
const INSTALLER: &str = r#"#!/bin/bash
set -e
seq 500
[[ $* =~ --prefix\ ([^ ]+) ]] && prefix=${BASH_REMATCH[1]}
[[ $* =~ --file\ ([^ ]+) ]] && list=${BASH_REMATCH[1]}
mkdir -p "$CONDA_PKGS_DIRS/host" "$prefix/conda-meta"
if [[ $* == *--offline* ]]; then
  for package in $(tail -n +2 "$list"); do cat "$package" >>"$prefix/installed"; done
elif [[ $list ]]; then
  for url in $(tail -n +2 "$list"); do echo "$url" >"$CONDA_PKGS_DIRS/host/${url##*/}"; done
fi
for name in jupyterlab python; do
  echo "{\"name\": \"$name\", \"fn\": \"$name.conda\", \"url\": \"mock/$name.conda\"}" >"$prefix/conda-meta/$name.json"
done
ln -s "$REAL_TOOLS/bin" "$REAL_TOOLS/etc" "$prefix"
"#;

const MANIFEST: &str = r#"
[package]
name = "course"
version = "0.1.0"
edition = "2024"
[[bin]]
name = "course"
path = "support-crate/main.rs"
[dependencies]
greeting = "1"
[profile.dev]
debug = false
[workspace]
"#;

const MAIN: &str = r#"
fn main() {
    let is_changed = !cfg!(debug_assertions) || option_env!("FROM_THE_USER").is_some();
    println!("{}, built {}", greeting::WORD, if is_changed { "otherwise" } else { "as meant" });
}
"#;
/// What the toy command prints when all is well.
pub const AS_MEANT: &str = "hello, built as meant\n";

pub fn real_clone() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn real_tools() -> PathBuf {
    let tools = env::var_os("CONDA_PREFIX");
    tools.expect("run by ./course test").into()
}

pub struct Machine(TempDir);

pub struct Said {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Machine {
    /// One with an empty home, and no installer.
    pub fn bare() -> Self {
        let machine = Self(TempDir::new().unwrap());
        fs::create_dir(machine.path("home")).unwrap();
        machine
    }

    pub fn with_clone(clone: &str, registry: &Registry) -> Self {
        let machine = Self::bare();
        let write = |name, text: &str| machine.write(&format!("{clone}/{name}"), text);
        write("course", include_str!("../../../../course"));
        write("environment.yml", "- python=3");
        write("Cargo.toml", MANIFEST);
        write("Cargo.lock", &registry.lock_file());
        write(".cargo/config.toml", "");
        write("support-crate/main.rs", MAIN);
        let tool = machine.path(clone).join("support-crate/tool");
        fs::create_dir_all(&tool).unwrap();
        let scripts = real_clone().join("support-crate/tool/scripts");
        symlink(scripts, tool.join("scripts")).unwrap();
        machine.write("bin/micromamba", INSTALLER);
        machine
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every file may be run.
    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// A program as this machine's user starts it, with none of the real user's variables.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let path = format!(
            "{}:{}",
            self.path("bin").display(),
            env::var("PATH").unwrap()
        );
        let mut command = Command::new(program.as_ref());
        command
            .env_clear()
            .env("PATH", path)
            .env("HOME", self.path("home"))
            .env("REAL_TOOLS", real_tools())
            .env("CARGO_NET_RETRY", "0")
            .current_dir(self.path(""));
        command
    }

    pub fn course(&self, clone: &str) -> Command {
        let mut bash = self.command("bash");
        bash.arg(self.path(clone).join("course"));
        bash
    }

    /// The one file or folder in `folder` whose name starts like that.
    pub fn find(&self, folder: &str, start: &str) -> String {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let name = names.find(|name| name.starts_with(start)).unwrap();
        format!("{folder}/{name}")
    }
}

pub fn attempt(command: &mut Command) -> Said {
    let output = command.output().unwrap();
    Said {
        succeeded: output.status.success(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

#[track_caller]
pub fn succeed(command: &mut Command) -> Said {
    let said = attempt(command);
    assert!(said.succeeded, "{}{}", said.stdout, said.stderr);
    said
}
