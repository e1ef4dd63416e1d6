//! A first run on other people's machines: with their settings, behind a mirror, or from a pack.

mod toy_machine;

use std::fs;
use std::process::Command;

use toy_machine::{AS_MEANT, Machine, Registry, attempt, real_clone, real_tools, succeed};

const CLONE: &str = "home/clone";
const CACHE: &str = "home/.cache/hidden-costs";
const SETTINGS: &str = "home/.cargo/config.toml";

/// Each of these would break a build, or change it.
const OWN_WAYS: &str = r#"
[build]
rustc-wrapper = "no-such-wrapper"
target = "wasm32-unknown-unknown"
[target.'cfg(unix)']
rustflags = ["-Clink-arg=-fuse-ld=no-such-linker"]
[profile.dev]
debug-assertions = false
[env]
FROM_THE_USER = "1"
"#;

fn behind(mirror: &Registry) -> Machine {
    let machine = Machine::with_clone(CLONE, mirror);
    machine.write(SETTINGS, &mirror.as_mirror());
    machine
}

#[test]
#[ignore = "needs the tools"]
fn of_the_users_cargo_settings_only_the_mirror_is_used() {
    let mirror = Registry::start();
    for clone in [CLONE, "elsewhere/clone"] {
        let machine = Machine::with_clone(clone, &mirror);
        machine.write(SETTINGS, &(mirror.as_mirror() + OWN_WAYS));
        let said = succeed(
            machine
                .course(clone)
                .env("CARGO_BUILD_RUSTFLAGS", "--no-such-flag")
                .env("CARGO_PROFILE_DEV_DEBUG_ASSERTIONS", "false"),
        );
        assert_eq!(said.stdout, AS_MEANT);
        assert!(!mirror.take_requests().is_empty());

        assert_eq!(succeed(&mut machine.course(clone)).stderr, "");
        assert!(mirror.take_requests().is_empty());
    }
}

#[test]
#[ignore = "needs the tools"]
fn an_edited_command_is_built_again_until_that_works() {
    let machine = behind(&Registry::start());
    assert_eq!(succeed(&mut machine.course(CLONE)).stdout, AS_MEANT);
    let source = format!("{CLONE}/support-crate/main.rs");
    machine.write(&source, "fn main() { typo }");
    for _ in 0..2 {
        assert!(!attempt(&mut machine.course(CLONE)).succeeded);
    }
    machine.write(&source, r#"fn main() { print!("edited") }"#);
    assert_eq!(succeed(&mut machine.course(CLONE)).stdout, "edited");
}

#[test]
#[ignore = "needs the tools"]
fn a_proxy_is_used_and_its_password_is_not_stored() {
    let mirror = Registry::start();
    let proxy = mirror.another();
    let machine = Machine::with_clone(CLONE, &mirror);
    let settings = format!("include = [\"proxy.toml\"]\n{}", mirror.as_mirror());
    machine.write(SETTINGS, &settings);
    let setting = format!("http.proxy = \"http://ana:it's-secret@{}\"", proxy.address);
    machine.write("home/.cargo/proxy.toml", &setting);

    assert_eq!(succeed(&mut machine.course(CLONE)).stdout, AS_MEANT);
    assert!(mirror.take_requests().is_empty());
    let asked = format!("http://{}/config.json", mirror.address);
    assert!(proxy.take_requests().contains(&asked));
    let mut grep = machine.command("grep");
    grep.args(["-r", "s-secret"]);
    grep.args(["cargo", "logs"].map(|name| format!("{CACHE}/{name}")));
    assert_eq!(attempt(&mut grep).stdout, "");
}

#[test]
#[ignore = "needs the tools"]
fn micromamba_is_fetched_from_the_users_conda_mirror() {
    let rattler = r#"
import os
from unittest.mock import AsyncMock, Mock
Gateway, VirtualPackage, install = Mock(), Mock(), AsyncMock()
async def solve(channels, *_, **__): print(*channels, os.environ.get("HTTPS_PROXY"))
"#;
    let fetch = "import asyncio, get_micromamba as g; asyncio.run(g.install_micromamba('', ''))";
    for (condarc, expected) in [
        ("", "conda-forge None"),
        ("channel_alias: file:///m/", "file:///m/conda-forge None"),
        (
            "custom_channels: {conda-forge: 'file:///c'}",
            "file:///c/conda-forge None",
        ),
        (
            "mirrored_channels: {conda-forge: ['file:///m']}",
            "file:///m None",
        ),
        (
            "proxy_servers: {https: 'http://proxy'}",
            "conda-forge http://proxy",
        ),
    ] {
        let machine = Machine::bare();
        machine.write("rattler.py", rattler);
        machine.write("home/.condarc", condarc);
        let mut python = machine.command(real_tools().join("bin/python"));
        python.env(
            "PYTHONPATH",
            real_clone().join("support-crate/tool/scripts"),
        );
        let said = succeed(python.args(["-B", "-c", fetch]));
        assert_eq!(said.stdout.trim_end(), expected);
    }
}

/// Stripping is what can leave a library that macOS will not load.
#[test]
#[ignore = "needs the tools"]
fn nothing_is_stripped_on_macos() {
    let [linux, macos] = ["linux-gnu", "darwin25"].map(|system| {
        let machine = behind(&Registry::start());
        succeed(machine.course(CLONE).env("OSTYPE", system));
        let builds = machine.find(&format!("{CACHE}/clones"), "");
        let command = machine.path(&builds).join("tool/debug/course");
        command.metadata().unwrap().len()
    });
    assert!(macos > linux, "{macos} and {linux} bytes");
}

#[test]
#[ignore = "needs the tools"]
fn a_first_run_says_little_and_keeps_no_downloads() {
    let machine = behind(&Registry::start());
    let said = succeed(&mut machine.course(CLONE)).stderr;
    assert_eq!(said.lines().count(), 3, "{said}");
    assert!(!said.contains('\r'));
    assert!(
        machine
            .read(&format!("{CACHE}/logs/tools.log"))
            .contains("500")
    );
    assert!(!machine.path(CACHE).join("packages").exists());
}

#[test]
#[ignore = "needs the tools"]
fn a_step_that_fails_shows_its_end_and_names_its_log() {
    let machine = behind(&Registry::start());
    let installer = machine.read("bin/micromamba");
    machine.write(
        "bin/micromamba",
        "#!/bin/sh\nseq 500; echo No room >&2; exit 1",
    );
    let said = attempt(&mut machine.course(CLONE));
    assert!(!said.succeeded && said.stderr.lines().count() <= 40);
    let log = format!("{CACHE}/logs/tools.log");
    assert!(said.stderr.contains("No room") && said.stderr.contains(&log));
    assert_eq!(machine.read(&log).lines().count(), 501);

    machine.write("bin/micromamba", &installer);
    assert_eq!(succeed(&mut machine.course(CLONE)).stdout, AS_MEANT);
}

#[test]
#[ignore = "needs the tools"]
fn on_a_terminal_a_bar_follows_cargos_count() {
    let machine = behind(&Registry::start());
    // It holds the build part of the way, until the terminal has shown that.
    let waiting = r#"fn main() {
        let start = std::time::Instant::now();
        while !std::fs::exists("seen").unwrap() && start.elapsed().as_secs() < 120 {
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
    }"#;
    machine.write(&format!("{CLONE}/build.rs"), waiting);
    let terminal = r#"
import os, pty, re, sys
def read(terminal):
    shown = os.read(terminal, 1024)
    if re.search(rb"\[#+ +\] [1-9]\d%", shown):
        open("home/clone/seen", "w").close()
    return shown
pty.spawn(["bash", "home/clone/course"], read)
"#;
    let mut python = machine.command(real_tools().join("bin/python"));
    let shown = succeed(python.args(["-c", terminal]).env("TERM", "xterm")).stdout;
    assert!(machine.path(CLONE).join("seen").exists(), "{shown}");
    assert_eq!(shown.lines().count(), 4, "{shown}");
}

/// The real command, in a toy clone that has been set up. Its long builds are mocks.
fn real_command(machine: &Machine) -> Command {
    let tools = machine.find(CACHE, "tools-");
    fs::remove_file(machine.path(&tools).join("bin")).unwrap();
    let write =
        |folder: &str, name: &str, text: &str| machine.write(&format!("{folder}/{name}"), text);
    write(&tools, "bin/cargo", "#!/bin/sh\nseq 500");
    write(&tools, "bin/rustc", "#!/bin/sh\necho host");
    write(&tools, "lib/rustlib/host/lib/libstd.so", "");
    write(&tools, "lib/rustlib/src/rust/library/Cargo.toml", "");
    write(CACHE, "evcxr-0.22.0/bin/evcxr_jupyter", "the kernel");
    write(CACHE, "mdbook-0.5.2-reveal.js-5.2.1/ready", "");
    let installer = format!("{CACHE}/runtimes/micromamba-2.9.0");
    write(
        &installer,
        "bin/micromamba",
        &machine.read("bin/micromamba"),
    );
    write(&installer, "ready", "");
    for folder in ["support-crate", "support-crate/kit"] {
        for name in ["Cargo.toml", "build.rs", "src", "classes"] {
            write(&format!("{CLONE}/{folder}"), name, "");
        }
    }
    write(CLONE, "support-crate/tool/src/kernel/in_cell.rs", "");
    for arguments in [["init", "--quiet"], ["add", "."]] {
        let mut git = machine.command("git");
        succeed(git.args(["-C", CLONE]).args(arguments));
    }

    let builds = machine.find(&format!("{CACHE}/clones"), "");
    let mut command = machine.command(env!("CARGO_BIN_EXE_course"));
    for (name, folder) in [
        ("HIDDEN_COSTS_ROOT", CLONE),
        ("HIDDEN_COSTS_CACHE", CACHE),
        ("HIDDEN_COSTS_OWN_CACHE", CACHE),
        ("HIDDEN_COSTS_BUILDS", &builds),
        ("CONDA_PREFIX", &tools),
    ] {
        command.env(name, machine.path(folder));
    }
    command
}

#[test]
#[ignore = "needs the tools"]
fn a_pack_made_behind_a_mirror_sets_up_with_no_network() {
    let mirror = Registry::start();
    let teacher = behind(&mirror);
    succeed(&mut teacher.course(CLONE));
    let mut pack = real_command(&teacher);
    teacher.write(&format!("{CLONE}/workbook/private.txt"), "");
    pack.args(["pack", "pack.tar"]);
    let said = succeed(&mut pack).stderr;
    assert!(said.lines().count() < 10, "{said}");
    assert!(attempt(&mut pack).stderr.contains("pack.tar exists"));
    mirror.take_requests();

    // Their own mirror and proxy would show any use of the network.
    let (attendee, network) = (Machine::bare(), mirror.another());
    let proxy = format!("[http]\nproxy = \"{}\"", network.address);
    attendee.write(SETTINGS, &(network.as_mirror() + &proxy));
    succeed(
        attendee
            .command("tar")
            .arg("xf")
            .arg(teacher.path("pack.tar")),
    );
    assert!(!attendee.path("hidden-costs/workbook").exists());
    let platform = attendee.read("hidden-costs/.pack/platform");
    attendee.write("hidden-costs/.pack/platform", "Plan9 mips");
    let refusal = attempt(&mut attendee.course("hidden-costs")).stderr;
    assert!(refusal.contains("this pack is for Plan9 mips"), "{refusal}");
    attendee.write("hidden-costs/.pack/platform", &platform);

    let said = succeed(&mut attendee.command(attendee.path("hidden-costs/course")));
    assert_eq!(said.stdout, AS_MEANT);
    assert!(mirror.take_requests().is_empty() && network.take_requests().is_empty());
    let installed = attendee.read(&(attendee.find(CACHE, "tools-") + "/installed"));
    assert_eq!(installed, "mock/python.conda\nmock/jupyterlab.conda\n");
    let kernel = attendee.read(&format!("{CACHE}/evcxr-0.22.0/bin/evcxr_jupyter"));
    assert_eq!(kernel, "the kernel");
}

#[test]
#[ignore = "needs the tools"]
fn a_pack_is_refused_if_its_mirror_cannot_travel() {
    let teacher = behind(&Registry::start());
    succeed(&mut teacher.course(CLONE));
    let mut pack = real_command(&teacher);
    pack.args(["pack", "pack.tar"]);
    for (source, reason) in [
        ("directory = \"/vendor\"", "from a folder"),
        ("registry = \"file://ana:secret@localhost/\"", "has a login"),
    ] {
        let mirrors = format!("source.crates-io.replace-with = \"ours\"\nsource.ours.{source}");
        teacher.write(&format!("{CACHE}/cargo/config.toml"), &mirrors);
        assert!(attempt(&mut pack).stderr.contains(reason));
        assert!(!teacher.path("pack.tar").exists());
    }
}
