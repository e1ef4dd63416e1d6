//! The unmodified `evcxr_jupyter`, on ports that only the relay knows.

use std::net::Ipv4Addr;
use std::process::{self, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use jupyter_zmq_client::{self as jupyter, ConnectionInfo, JupyterMessage};
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::time::timeout;

use super::build::{analysis, shims};
use super::client::{Outbox, message, on_each, outbox};
use super::folder::Folder;
use super::supervisor::Supervisor;
use crate::course::Course;

pub struct Engine {
    /// evcxr's process group.
    pub group: Pid,
    /// Replies and broadcasts alike.
    pub messages: UnboundedReceiver<JupyterMessage>,
    shell: Outbox,
    control: Outbox,
}

impl Engine {
    pub async fn start(course: &Course, supervisor: &mut Supervisor) -> Result<Self> {
        // Another program may take a port in the instant before evcxr binds it.
        for _ in 0..3 {
            let ports = choose_ports(&supervisor.folder).await?;
            let mut evcxr = spawn(course, &supervisor.folder)?;
            let group = evcxr.id().and_then(|id| Pid::from_raw(id as i32));
            let group = group.context("evcxr has no process")?;
            supervisor.watch(group)?;

            // Its first line, about its settings, comes once it has its ports and has built a cell.
            let stdout = evcxr.stdout.take().context("it was given a pipe")?;
            let mut lines = BufReader::new(stdout).lines();
            if lines.next_line().await?.is_none() {
                evcxr.wait().await?;
                continue;
            }
            tokio::spawn(async move { while let Ok(Some(_)) = lines.next_line().await {} });
            tokio::spawn(async move {
                // Jupyter then tells the user, and starts a new kernel.
                let status = evcxr.wait().await;
                process::exit(status.ok().and_then(|status| status.code()).unwrap_or(1))
            });
            return Self::connect(&ports, group).await;
        }
        bail!("evcxr did not start. The terminal that runs Jupyter shows why")
    }

    async fn connect(ports: &ConnectionInfo, group: Pid) -> Result<Self> {
        let identity = jupyter::peer_identity_for_session("relay")?;
        let shell = jupyter::create_client_shell_connection_with_identity(ports, "relay", identity);
        let (shell, replies) = shell.await?.split();
        let control = jupyter::create_client_control_connection(ports, "relay").await?;
        let broadcasts = jupyter::create_client_iopub_connection(ports, "", "relay").await?;

        let (inbox, messages) = unbounded_channel();
        let also_inbox = inbox.clone();
        on_each(replies, move |reply| drop(inbox.send(reply)));
        on_each(broadcasts, move |news| drop(also_inbox.send(news)));
        let mut engine = Self {
            group,
            messages,
            shell: outbox(shell),
            control: outbox(control),
        };
        // A subscription takes effect a little later, and what is broadcast until then is lost.
        loop {
            engine.send("kernel_info_request", json!({}));
            let patience = Duration::from_millis(200);
            while let Ok(Some(message)) = timeout(patience, engine.messages.recv()).await {
                if message.message_type() == "status" {
                    return Ok(engine);
                }
            }
        }
    }

    /// Returns the request's id.
    pub fn send(&self, kind: &str, content: Value) -> String {
        let request = message(kind, content, None);
        let id = request.header.msg_id.clone();
        self.shell.send(request).ok();
        id
    }

    /// Ends a build, or a cell with its children. evcxr ignores the signal, and so does the
    /// process that holds the variables, unless a cell is running in it.
    pub fn interrupt(&self) {
        kill_process_group(self.group, Signal::INT).ok();
    }

    /// For a cell that has a handler of its own for the signal.
    pub fn kill_cell(&self) {
        let request = message("interrupt_request", json!({}), None);
        self.control.send(request).ok();
    }
}

async fn choose_ports(folder: &Folder) -> Result<ConnectionInfo> {
    let ports = jupyter::peek_ports(Ipv4Addr::LOCALHOST.into(), 5).await?;
    let connection = json!({
        "ip": Ipv4Addr::LOCALHOST,
        "transport": "tcp",
        "shell_port": ports[0],
        "iopub_port": ports[1],
        "stdin_port": ports[2],
        "control_port": ports[3],
        "hb_port": ports[4],
        "key": uuid::Uuid::new_v4().to_string(),
        "signature_scheme": "hmac-sha256",
    });
    folder.save("connection.json", &connection)?;
    Ok(serde_json::from_value(connection)?)
}

fn spawn(course: &Course, folder: &Folder) -> Result<Child> {
    let scratch = folder.join("tmp");
    std::fs::create_dir_all(&scratch)?;
    let mut evcxr = Command::new(course.evcxr());
    evcxr
        .arg("--control_file")
        .arg(folder.join("connection.json"))
        .envs(analysis::environment(course, folder))
        .env("PATH", shims::search_path(course))
        .env("TMPDIR", scratch)
        .env("EVCXR_TMPDIR", &folder.0)
        .env("EVCXR_CONFIG_DIR", &folder.0)
        // evcxr reinstalls any kernel named `rust` that it finds here, or else in the user's list.
        .env("JUPYTER_PATH", course.jupyter_home())
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .process_group(0);
    // SAFETY: `signal` may be called between fork and exec.
    unsafe {
        evcxr.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_IGN);
            Ok(())
        });
    }
    evcxr.spawn().context("could not start evcxr")
}
