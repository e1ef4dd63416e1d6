//! Runs the user's cells on evcxr, and says truly how each one went.

use std::{future, mem};

use anyhow::{Context, Result};
use jupyter_zmq_client::JupyterMessage;
use serde_json::json;

use super::build::{analysis, redefinition};
use super::cell::{self, Cell, Kind, Piece};
use super::client::Client;
use super::commands::{self, Choices, Command};
use super::diagnostic::{Diagnostic, FailedBuild, Span, quoted_after};
use super::engine::Engine;
use super::events::{self, Event};
use super::failure::{Failure, users_file};
use super::folder::{CHOICES, ERRORS, Folder, KEPT_LOCK, LOCK, ORIGINS, OWN_FORMAT, SOURCE};
use super::link::Link;
use super::output::{Output, Shown};
use super::packages::{self, Edits};
use super::places::{self, Place, Places};
use super::supervisor::Supervisor;
use super::variables::{OUTDATED, RETYPED, Variables};
use super::{settings, syntax, template};
use crate::course::Course;
use crate::notebook::text;

/// How evcxr says that the process with the variables has died.
const DIED: &str = "Subprocess terminated";
/// A cell that does nothing but make evcxr build, and check its variables.
const NOTHING: &str = "();";

type Outcome = Result<(), Failure>;

pub struct Session<'c> {
    course: &'c Course,
    client: Client,
    supervisor: Supervisor,
    link: Option<Link>,
    is_set_up: bool,
    places: Places,
    /// The calls, such as `thread_local!`, that make items.
    macro_calls: Vec<Piece>,
    edits: Edits,
    reloads: u32,
    is_analysing: bool,
    has_own_format: bool,
    shows_types: bool,
    variables: Variables,
}

impl<'c> Session<'c> {
    pub fn new(course: &'c Course, client: Client) -> Result<Self> {
        Ok(Self {
            course,
            client,
            supervisor: Supervisor::start(course)?,
            link: None,
            is_set_up: false,
            places: Places::default(),
            macro_calls: Vec::new(),
            edits: Edits::default(),
            reloads: 0,
            is_analysing: false,
            has_own_format: false,
            shows_types: false,
            variables: Variables::default(),
        })
    }

    fn folder(&self) -> &Folder {
        &self.supervisor.folder
    }

    fn link(&mut self) -> Result<&mut Link> {
        self.link.as_mut().context("the kernel has not started")
    }

    /// Does whatever is still missing before a cell can run.
    pub async fn start(&mut self) -> Outcome {
        if self.link.is_none() {
            settings::ensure_evcxr_builds_in_our_folder()?;
            let folder = self.folder().clone();
            template::refresh(self.course)
                .context("The kernel cannot start. Run ./course setup to see why")?
                .copy_to(&folder)
                .with_context(|| format!("could not fill {}", folder.0.display()))?;
            analysis::hold_back(&folder)?;
            self.link = Some(Link {
                client: self.client.clone(),
                output: Output::open(&folder)?,
                engine: Engine::start(self.course, &mut self.supervisor).await?,
                folder,
                cell: None,
            });
        }
        if !self.is_set_up {
            self.evaluate(&settings::first_cell(self.course)).await?;
            self.link()?.output.shown.clear();
            self.is_set_up = true;
            self.edits.take(&self.supervisor.folder)?;
        }
        Ok(())
    }

    /// evcxr, with its rust-analyzer up to date.
    pub async fn analyzer(&mut self) -> Option<&mut Link> {
        self.begin_analysing().await.ok()?;
        self.notice_edits().await.ok()?;
        self.link.as_mut()
    }

    /// Whether there is reading that rust-analyzer could do now, and spare a later cell.
    pub fn can_read_ahead(&self) -> bool {
        self.is_set_up && !self.is_analysing && !self.client.is_interrupted()
    }

    pub async fn read_ahead(&mut self) {
        if let Some(link) = self.analyzer().await {
            let question = json!({ "code": "std::", "cursor_pos": 5 });
            link.ask("complete_request", question).await;
        }
    }

    async fn begin_analysing(&mut self) -> Result<()> {
        if self.link.is_some() && !mem::replace(&mut self.is_analysing, true) {
            analysis::reveal(self.course, self.folder())?;
            self.have_crates_read_again().await?;
        }
        Ok(())
    }

    async fn have_crates_read_again(&mut self) -> Result<()> {
        // rust-analyzer reads crates again only if the manifest's text has changed. The level
        // is copied into that text, and the shim overrides it.
        self.reloads += 1;
        let command = format!(":opt 3 # edit {}", self.reloads);
        self.link()?.execute(&command).await;
        Ok(())
    }

    /// This never returns.
    pub async fn pass_on_late_output(&mut self) {
        match &mut self.link {
            Some(link) => link.pass_on_late_output().await,
            None => future::pending().await,
        }
    }

    /// Runs a cell, and returns its result, which even a cell that fails may have.
    pub async fn run(
        &mut self,
        request: &JupyterMessage,
        number: u32,
        cell: &str,
    ) -> (Shown, Outcome) {
        self.places.begin_cell(number, cell);
        let mut outcome = self.run_parts(request, cell).await;
        let shown = match &mut self.link {
            Some(link) => mem::take(&mut link.output.shown),
            None => Shown::new(),
        };
        if self.link.is_some()
            && let Err(error) = self.account_for_variables(&mut outcome).await
        {
            outcome = Err(error.into());
        }
        (shown, outcome)
    }

    async fn run_parts(&mut self, request: &JupyterMessage, cell: &str) -> Outcome {
        self.start().await?;
        self.link()?.cell = Some(request.clone());
        self.notice_edits().await?;
        let (commands, code) = cell::split_commands(cell);
        self.run_commands(&commands).await?;
        self.run_code(&code).await?;
        // evcxr checks variables only in a cell that has statements.
        if !self.variables.is_empty() && redefinition::is_unchecked(self.folder())? {
            self.evaluate(NOTHING).await?;
        }
        Ok(())
    }

    async fn notice_edits(&mut self) -> Result<()> {
        let edited = self.edits.take(&self.supervisor.folder)?;
        for package in &edited {
            packages::invalidate_edited(self.folder(), package)?;
        }
        if !edited.is_empty() {
            self.have_crates_read_again().await?;
        }
        Ok(())
    }

    async fn run_commands(&mut self, lines: &[&str]) -> Outcome {
        // Several `:dep` lines then take one build, and so do several settings.
        let mut for_engine = Vec::new();
        let mut choices: Choices = self.folder().load(CHOICES)?;
        let mut said = String::new();
        for line in lines {
            match commands::interpret(line, &choices)? {
                Command::Engine => {
                    // Several of the others, such as `:doc`, ask rust-analyzer.
                    if !line.starts_with(":dep") {
                        self.begin_analysing().await?;
                    }
                    for_engine.push(line.to_string());
                }
                Command::Revision(request) => {
                    let prepared = request.prepare(self.folder())?;
                    for_engine.push(prepared.command);
                    said += &format!("{}\n", prepared.acknowledgement);
                }
                Command::Choose(new, acknowledgement) => {
                    choices = new;
                    said += &format!("{acknowledgement}\n");
                }
                Command::Restart => {
                    self.pass_on_commands(&mem::take(&mut for_engine)).await?;
                    // After its own `:restart`, evcxr still expects to find the variables.
                    self.link()?.execute("std::process::exit(0);").await;
                    said += "Child process restarted\n";
                }
                Command::Clear => {
                    for_engine.push(":clear".to_owned());
                    self.pass_on_commands(&mem::take(&mut for_engine)).await?;
                    self.macro_calls.clear();
                    // That has also taken the course's crate.
                    self.is_set_up = false;
                    self.start().await?;
                }
                Command::Shell(command) => {
                    self.pass_on_commands(&mem::take(&mut for_engine)).await?;
                    let outcome = self.link()?.shell(command).await;
                    self.stop_if_interrupted()?;
                    outcome?;
                    self.notice_edits().await?;
                }
            }
        }
        self.choose(&choices).await?;
        self.link()?.print("stdout", &said);
        self.pass_on_commands(&for_engine).await
    }

    async fn pass_on_commands(&mut self, lines: &[String]) -> Outcome {
        if lines.is_empty() {
            return Ok(());
        }
        self.evaluate(&lines.join("\n")).await?;
        for line in lines {
            match line.split_once(' ').unwrap_or((line, "")) {
                (":fmt", format) => self.has_own_format = !["", "{:?}"].contains(&format.trim()),
                (":types", _) => self.shows_types = !self.shows_types,
                _ => {}
            }
        }
        self.folder()
            .save(OWN_FORMAT, &(self.has_own_format || self.shows_types))?;
        // A crate that has just been added is watched from now on.
        Ok(self.notice_edits().await?)
    }

    /// Builds the code under test with new settings, or else keeps the old ones.
    async fn choose(&mut self, new: &Choices) -> Outcome {
        let old: Choices = self.folder().load(CHOICES)?;
        if *new == old {
            return Ok(());
        }
        new.check_flags(self.course)?;
        self.replace_choices(&old, new)?;
        let outcome = self.evaluate(NOTHING).await;
        if outcome.is_err() {
            self.replace_choices(new, &old)?;
        }
        outcome
    }

    fn replace_choices(&self, old: &Choices, new: &Choices) -> Result<()> {
        if new.flags() != old.flags() {
            for package in packages::all(self.folder())? {
                if !package.is_in_kit {
                    packages::invalidate(self.folder(), &package.name)?;
                }
            }
        }
        self.folder().save(CHOICES, new)
    }

    async fn run_code(&mut self, code: &str) -> Outcome {
        let Ok(mut cell) = Cell::parse(code) else {
            self.check_syntax(code)?;
            // This is Rust that only the compiler knows.
            self.begin_analysing().await?;
            return self.evaluate(code).await;
        };
        if cell.needs_inference {
            self.begin_analysing().await?;
        }
        self.places.add(&cell.pieces);
        self.folder().save(ORIGINS, &self.places.origins())?;
        // Only the compiler knows what a macro makes, so each call is tried as an item first.
        let mut earlier_calls = self.macro_calls.clone();
        earlier_calls.retain(|call| cell.pieces.iter().all(|piece| piece.text != call.text));
        while cell.pieces.iter().any(|p| p.kind == Kind::MacroCall) {
            let items = cell.items_with_macro_calls(&earlier_calls);
            let Err(failure) = self.evaluate(&items).await else {
                earlier_calls.extend(cell.macro_calls().cloned());
                self.macro_calls = earlier_calls;
                return self.evaluate(&cell.statements()).await;
            };
            if !self.revise_calls(&mut cell, &mut earlier_calls)? {
                return Err(failure);
            }
        }
        self.evaluate(&cell.code()).await
    }

    /// Learns from a failed build: an earlier call that makes the same names has been replaced,
    /// and a call that is no item is a statement. Returns whether it learned anything.
    fn revise_calls(&self, cell: &mut Cell, earlier_calls: &mut Vec<Piece>) -> Result<bool> {
        let build: FailedBuild = self.folder().load(ERRORS)?;
        let is_blamed = |call: &Piece, is_of_kind: fn(&Diagnostic) -> bool| {
            let errors = build.errors.iter().filter(|e| is_of_kind(e));
            let mut spans = errors
                .flat_map(|e| &e.spans)
                .flat_map(Span::and_its_callers);
            spans.any(|span| {
                span.file_name == SOURCE
                    && places::copy_around(&build.source, &call.text, span.byte_start).is_some()
            })
        };
        let before = earlier_calls.len();
        earlier_calls.retain(|call| !is_blamed(call, Diagnostic::is_clash));
        if earlier_calls.len() < before {
            return Ok(true);
        }
        let mut has_learned = false;
        for piece in &mut cell.pieces {
            if piece.kind == Kind::MacroCall && is_blamed(piece, Diagnostic::may_be_syntax) {
                (piece.kind, has_learned) = (Kind::Statement, true);
            }
        }
        Ok(has_learned)
    }

    fn check_syntax(&self, code: &str) -> Outcome {
        let (errors, shift) = syntax::errors(self.course, code)?;
        let end = code.trim_end().len();
        let within = |offset: usize| offset.saturating_sub(shift).min(end);
        let locate = |span: &Span| {
            let range = within(span.byte_start)..within(span.byte_end);
            let text = self.places.running();
            (span.byte_end >= shift).then_some(Place { text, range })
        };
        let failures = errors.iter().map(|e| Failure::of_compiler(e, &locate));
        Failure::joined(failures.collect()).map_or(Ok(()), Err)
    }

    /// Has evcxr run `code`, and finds out what really happened.
    async fn evaluate(&mut self, code: &str) -> Outcome {
        if code.trim().is_empty() {
            return Ok(());
        }
        let folder = self.folder().clone();
        folder.save(ERRORS, &FailedBuild::default())?;
        events::take(&folder)?;
        self.stop_if_interrupted()?;
        let link = self.link()?;
        let answer = link.execute(code).await;
        link.output.shown.extend(answer.data);

        let is_built = answer.reply["status"] == "ok";
        if is_built {
            folder.copy(LOCK, KEPT_LOCK)?;
        } else {
            folder.copy(KEPT_LOCK, LOCK)?;
        }
        let death = answer.errors.iter().find(|error| error.contains(DIED));
        let ending = self.review(events::take(&folder)?, death.is_some());
        if let Some(death) = death {
            return Err(if self.client.is_interrupted() {
                self.variables.lose_all_to_interrupt()
            } else {
                self.variables.lose_all_to_crash(death)
            });
        }
        self.stop_if_interrupted()?;
        if is_built {
            ending
        } else {
            Err(self.explain(&answer.errors)?)
        }
    }

    fn stop_if_interrupted(&self) -> Outcome {
        let has_begun = self.link.as_ref().is_some_and(|link| link.cell.is_some());
        if has_begun && self.client.is_interrupted() {
            let message =
                "Interrupted. Nothing was lost, and the cells after this one did not run.";
            return Err(Failure::new("Interrupted", message.to_owned()));
        }
        Ok(())
    }

    /// Notes the variables that were dropped, and finds the panic or error that ended the cell.
    fn review(&mut self, events: Vec<Event>, has_died: bool) -> Outcome {
        let (mut panics, mut outcome) = (Vec::new(), Ok(()));
        for event in events {
            match event.kind.as_str() {
                "retyped" => self.variables.lose(event.text, RETYPED),
                "outdated" => self.variables.lose(event.text, OUTDATED),
                "panic" => panics.push(event),
                "error" => outcome = Err(event.to_failure("Error", self.folder(), &self.places)),
                _ => {
                    outcome = Err(match panics.pop() {
                        Some(panic) => panic.to_failure("Panic", self.folder(), &self.places),
                        None => event.to_failure("Panic", self.folder(), &self.places),
                    });
                }
            }
        }
        let fate = if has_died { "" } else { ", and was caught" };
        for panic in panics {
            let text = format!("A panic happened{fate}: {}\n", panic.text);
            self.link()?.print("stderr", &text);
        }
        outcome
    }

    /// Shows evcxr's errors, in rustc's own words where they come from rustc.
    fn explain(&self, messages: &[String]) -> Result<Failure> {
        let mut build: FailedBuild = self.folder().load(ERRORS)?;
        let mut errors = mem::take(&mut build.errors);
        let mut failures = Vec::new();
        for message in messages {
            let found = errors.iter().position(|error| {
                error.message == *message || error.children.iter().any(|c| c.message == *message)
            });
            let mut failure = match found {
                Some(index) => {
                    Failure::of_compiler(&errors.remove(index), &|span| self.locate(&build, span))
                }
                None => {
                    let binding =
                        quoted_after("variable ", message).and_then(|v| self.places.binding_of(v));
                    Failure::at(
                        "Error",
                        message.trim_start_matches("error: "),
                        binding.as_slice(),
                    )
                }
            };
            if message.starts_with("No such file") {
                let here = std::env::current_dir()?;
                failure.add(&format!("A relative path starts in {}.", here.display()));
            }
            if let Some(variable) = quoted_after("cannot find value ", message)
                && let Some(reminder) = self.variables.reminder(variable)
            {
                failure.add(&reminder);
            }
            failures.push(failure);
        }
        Failure::joined(failures).context("evcxr failed, and did not say why")
    }

    fn locate(&self, build: &FailedBuild, span: &Span) -> Option<Place> {
        let range = span.byte_start..span.byte_end;
        if span.file_name == SOURCE {
            return self.places.find(&build.source, range);
        }
        let text = users_file(&span.file_name)?;
        Some(Place { text, range })
    }

    /// Learns which variables there are now, and tells the user of those that were dropped.
    async fn account_for_variables(&mut self, outcome: &mut Outcome) -> Result<()> {
        let answer = self.link()?.execute(":vars").await;
        let list = text(&json!(answer.data)["text/plain"]);
        for notice in self.variables.update(&list) {
            match outcome {
                Ok(()) => self.link()?.print("stderr", &format!("{notice}\n")),
                Err(failure) => failure.add(&notice),
            }
        }
        Ok(())
    }
}
