//! A page of the course, as a chapter for mdBook.

use anyhow::Result;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use serde_json::Value;

use super::outputs::{self, Output};
use super::site::Site;
use crate::book::{ANSWER, FOLDED};
use crate::notebook::{has_tag, text};
use crate::pages::Page;

const PREDICT: &str = "**Predict:**";
const PRINT_BUTTON: &str = "<button onclick=\"print()\">Print this page</button>";

pub fn of(site: &mut Site, page: &Page) -> Result<String> {
    let notebook = page.notebook(site.course)?;
    let mut chapter = Chapter::default();
    chapter.add(&banner(site, page)?);
    for (number, cell) in (1..).zip(notebook.cells()) {
        let source = text(&cell["source"]);
        if cell["cell_type"] == "code" {
            let mut shown = String::new();
            if let Some(output) = Output::of(cell) {
                shown = output.for_chapter(site, page, number)?;
            }
            chapter.add_code(cell, &shown);
        } else if has_tag(cell, ANSWER) {
            chapter.add_reason(&site.relink(page, &source)?);
        } else {
            chapter.add_prose(&site.relink(page, &source)?);
        }
    }
    chapter.close_answer();
    Ok(with_every_line_shown(&chapter.markdown))
}

/// In a block of `rust`, mdBook hides a line that starts with `# `, even inside a string. It
/// leaves `rs` alone, which its highlighter also knows.
fn with_every_line_shown(markdown: &str) -> String {
    let mut changed = String::new();
    let mut copied = 0;
    for (event, span) in Parser::new(markdown).into_offset_iter() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) = event
            && language.as_ref() == "rust"
            && let Some(offset) = markdown[span.clone()].find("rust")
        {
            changed += &markdown[copied..span.start + offset];
            changed += "rs";
            copied = span.start + offset + "rust".len();
        }
    }
    changed + &markdown[copied..]
}

fn banner(site: &mut Site, page: &Page) -> Result<String> {
    let Some(name) = page.notebook_name() else {
        return Ok(match page.0.ends_with("cheat-sheet.md") {
            true => format!("<p class=\"banner one-sheet\">{PRINT_BUTTON}</p>"),
            false => String::new(),
        });
    };
    let mut words = String::from(
        "This is a saved run. To edit it and measure your own machine, \
         [run the course](/README.md).",
    );
    let deck = Page::slides(name);
    if site.course.root.join(&deck.0).exists() {
        words += &format!(" To teach it, use the [slides](</{}>).", deck.0.display());
    }
    let words = site.relink(page, &words)?;
    Ok(format!(
        "<div class=\"banner\">\n\n{words} {PRINT_BUTTON}\n\n</div>"
    ))
}

/// Folds all that follows a Predict's code, up to the next heading or Predict.
#[derive(Default)]
struct Chapter {
    markdown: String,
    awaits_answer: bool,
    is_in_answer: bool,
}

impl Chapter {
    fn add(&mut self, block: &str) {
        self.markdown += block;
        self.markdown += "\n\n";
    }

    fn add_prose(&mut self, prose: &str) {
        let asks = prose.contains(PREDICT);
        let next_section = format!("\n{prose}").find("\n##");
        let (rest_of_answer, after) = match next_section {
            Some(start) => prose.split_at(start),
            None if asks => ("", prose),
            None => (prose, ""),
        };
        self.add(rest_of_answer);
        if !after.is_empty() {
            self.close_answer();
            self.add(after);
        }
        self.awaits_answer |= asks;
    }

    /// Prose that would give an answer away, even from a later section.
    fn add_reason(&mut self, prose: &str) {
        if self.is_in_answer {
            self.add(prose);
        } else {
            self.add(&format!(
                "<details class=\"answer\"><summary>The reason</summary>\n\n{prose}\n\n</details>"
            ));
        }
    }

    fn add_code(&mut self, cell: &Value, output: &str) {
        let code = outputs::fenced("rust", &text(&cell["source"]));
        if has_tag(cell, FOLDED) {
            self.add(&format!(
                "<details><summary>Code that you need not read</summary>\n\n{code}\n\n</details>"
            ));
        } else {
            self.add(&code);
        }
        if self.awaits_answer && !output.is_empty() {
            self.add(
                "<details class=\"answer\"><summary>Make your guess, then open this</summary>",
            );
            (self.awaits_answer, self.is_in_answer) = (false, true);
        }
        self.add(output);
    }

    fn close_answer(&mut self) {
        if self.is_in_answer {
            self.add("</details>");
        }
        self.is_in_answer = false;
    }
}

#[test]
fn an_answer_is_folded_up_to_the_next_section() {
    let mut chapter = Chapter::default();
    chapter.add_prose("**Predict:** which?");
    chapter.add_code(&serde_json::json!({ "source": "code" }), "result");
    chapter.add_prose("reason\n\n## Next");
    let (before, rest) = chapter.markdown.split_once("<details").unwrap();
    let (folded, after) = rest.split_once("</details>").unwrap();
    assert!(before.contains("code") && after.contains("## Next"));
    assert!(folded.contains("result") && folded.contains("reason"));
}

#[test]
fn only_a_fence_is_renamed() {
    let page = |language| format!("rust\n\n````{language}\n# a\n```rust\n````\n\n```sh\nrust\n```");
    assert_eq!(with_every_line_shown(&page("rust")), page("rs"));
}
