use std::collections::HashMap;

use plotters::style::WHITE;

use super::axis::{Axis, Quantity};
use super::canvas::{self, Canvas, GRID, MARGIN, WIDTH};
use super::text::Style;
use super::{Drawing, Figure, Plot, distinct, marks};
use crate::Error;
use crate::measure::Estimate;
use crate::show::{Number, Table, Unit, one_line};

const GROUP: Style = Style {
    bold: true,
    ..Style::LABEL
};
const LABEL_WIDTH: f64 = 380.0;
const BAR_THICKNESS: f64 = 30.0;
const DOT_RADIUS: f64 = 11.0;
const GROUP_GAP: f64 = 22.0;

/// Builds a chart of horizontal bars, each labelled with its name and its value. On an axis that
/// does not start at zero a bar's length would mean nothing, so there each is drawn as a dot.
///
/// ```
/// # use hidden_costs_kit::prelude::*;
/// let figure = Bars::new("time per call", Unit::Nanoseconds)
///     .bar("long text", "count", 70e6)
///     .bar("long text", "nth", 7e3)
///     .title("Stopping early wins");
/// assert!(figure.to_png().starts_with(b"\x89PNG"));
/// ```
#[derive(Clone)]
#[must_use]
pub struct Bars {
    pub(super) quantity: Quantity,
    bars: Vec<Bar>,
    /// Names that take the first colours, in order, whether or not they have a bar.
    pub(super) first_names: Vec<String>,
}

#[derive(Clone)]
struct Bar {
    group: String,
    name: String,
    estimate: Estimate,
}

/// A group's label and its bars, with their labels wrapped.
struct Group<'b> {
    label: Vec<String>,
    rows: Vec<(&'b Bar, Vec<String>)>,
}

impl Bars {
    /// A chart of one quantity, with no bars yet.
    pub fn new(label: &str, unit: Unit) -> Self {
        Self {
            quantity: Quantity::new(label, unit),
            bars: Vec::new(),
            first_names: Vec::new(),
        }
    }

    /// Adds a bar to a group, which may be `""`. Bars of the same name share a colour.
    /// An [`Estimate`] is drawn with its interval.
    pub fn bar(mut self, group: &str, name: &str, value: impl Number) -> Self {
        self.bars.push(Bar {
            group: one_line(group),
            name: one_line(name),
            estimate: value.estimate(),
        });
        self
    }

    /// Adds a bar to a group for each name and value.
    pub fn bars(
        mut self,
        group: &str,
        bars: impl IntoIterator<Item = (impl AsRef<str>, impl Number)>,
    ) -> Self {
        for (name, value) in bars {
            self = self.bar(group, name.as_ref(), value);
        }
        self
    }

    /// Adds a bar to a group for each named input, from a closure that may use `?`.
    ///
    /// # Errors
    /// The first that `value` returns.
    pub fn sweep<I, N: Number>(
        mut self,
        group: &str,
        inputs: impl IntoIterator<Item = (impl AsRef<str>, I)>,
        mut value: impl FnMut(I) -> Result<N, Error>,
    ) -> Result<Self, Error> {
        for (name, input) in inputs {
            self = self.bar(group, name.as_ref(), value(input)?);
        }
        Ok(self)
    }

    /// Draws dots on a logarithmic axis, for values that differ by factors of a hundred or more.
    pub fn logarithmic(mut self) -> Self {
        self.quantity.logarithmic = true;
        self.zoomed()
    }

    /// Draws dots on an axis that covers only the values, so that a small difference shows.
    pub fn zoomed(mut self) -> Self {
        self.quantity.zoomed = true;
        self
    }

    /// Finishes the chart. A good title states its point.
    pub fn title(self, title: impl AsRef<str>) -> Figure {
        Figure::of(Plot::Bars(self)).title(title)
    }

    pub(super) fn group_by_suffix(&mut self) {
        let has_groups = distinct(self.bars.iter().map(|bar| &bar.group)).len() > 1;
        self.first_names.clear();
        for bar in &mut self.bars {
            if let Some((name, suffix)) = bar.name.rsplit_once(", ") {
                bar.group = if has_groups {
                    format!("{}, {suffix}", bar.group)
                } else {
                    suffix.to_owned()
                };
                bar.name = name.to_owned();
            }
        }
    }

    fn has_dots(&self) -> bool {
        self.quantity.zoomed
    }

    /// The room above the plot: a line for the label of each mark.
    fn marks_height(&self) -> f64 {
        self.quantity.drawable_marks().count() as f64 * Style::AXIS.line_height()
    }

    fn draw_marks(&self, canvas: &Canvas, x: impl Fn(f64) -> f64, (bottom, top): (f64, f64)) {
        let style = Style::AXIS.centred();
        for (row, (value, label)) in self.quantity.drawable_marks().enumerate() {
            let under_label = top + (row + 1) as f64 * style.line_height();
            marks::reference_line(canvas, (x(*value), under_label), (x(*value), bottom));
            let half = style.width(label) / 2.0;
            let centre = x(*value).min(WIDTH - MARGIN - half).max(MARGIN + half);
            canvas.text(label, (centre, under_label - 22.0), style);
        }
    }

    fn table(&self) -> Table {
        let value = |bar: &Bar| self.quantity.unit.format(bar.estimate.value);
        Table::new(["", "", &self.quantity.label]).rows(
            self.bars
                .iter()
                .map(|bar| [bar.group.clone(), bar.name.clone(), value(bar)]),
        )
    }

    fn axis(&self) -> Axis {
        // An interval's end may be off any scale, and the value must still be on it.
        let estimates = self.bars.iter().map(|bar| bar.estimate);
        let shown = estimates.flat_map(|Estimate { low, value, high }| [low, value, high]);
        self.quantity.fit(shown)
    }

    fn groups(&self) -> Vec<Group<'_>> {
        let mut rows: HashMap<&str, Vec<_>> = HashMap::new();
        for bar in &self.bars {
            let row = (bar, Style::LABEL.wrap(&bar.name, LABEL_WIDTH));
            rows.entry(&bar.group).or_default().push(row);
        }
        let group = |name: &str| Group {
            label: GROUP.wrap(name, LABEL_WIDTH),
            rows: rows.remove(name).unwrap_or_default(),
        };
        distinct(self.bars.iter().map(|bar| &bar.group))
            .into_iter()
            .map(group)
            .collect()
    }
}

impl Drawing for Bars {
    fn height(&self) -> f64 {
        let groups: f64 = self.groups().iter().map(Group::height).sum();
        self.marks_height() + groups + self.axis().height()
    }

    fn draw(&self, canvas: &Canvas, top: f64) {
        let groups = self.groups();
        let names = self.bars.iter().map(|bar| &bar.name);
        let names = distinct(self.first_names.iter().chain(names));
        let written = |bar: &Bar| self.quantity.unit.format(bar.estimate.value);
        let rows = groups.iter().flat_map(|group| &group.rows);
        let left = MARGIN
            + GROUP.widest(groups.iter().flat_map(|group| &group.label))
            + Style::LABEL.widest(rows.flat_map(|(_, label)| label))
            + 50.0;
        let values: Vec<String> = self.bars.iter().map(written).collect();
        let span = (
            left,
            WIDTH - MARGIN - Style::LABEL.widest(&values).clamp(50.0, 350.0) - 14.0,
        );
        let axis = self.axis();
        let bottom = top + self.height() - axis.height();
        let mut group_top = top + self.marks_height();
        let x = |value| axis.place(value, span);
        axis.draw_across(canvas, span, (bottom, group_top));
        if self.has_dots() {
            self.draw_marks(canvas, x, (bottom, top));
        }

        for group in &groups {
            let middle = group_top + group.height() / 2.0;
            canvas.lines_of_text(&group.label, (MARGIN, middle), GROUP);
            let mut row_top = middle - group.rows_height() / 2.0;
            for (bar, label) in &group.rows {
                let y = row_top + row_height(label) / 2.0;
                canvas.lines_of_text(label, (left - 14.0, y), Style::LABEL.right_aligned());
                let mut end = left;
                if self.has_dots() {
                    canvas.line((span.0, y), (span.1, y), 2.0, GRID);
                    end = span.1;
                }
                if self.quantity.can_draw(bar.estimate.value) {
                    let series = names.iter().position(|name| *name == bar.name).unwrap_or(0);
                    if self.has_dots() {
                        draw_dot(canvas, bar.estimate, y, series, x);
                    } else {
                        end = draw_bar(canvas, bar.estimate, y, series, x);
                    }
                }
                let value = written(bar);
                // Clears the gridlines from behind the value.
                let far_corner = (end + 16.0 + Style::LABEL.width(&value), y + 15.0);
                canvas.rectangle((end + 8.0, y - 15.0), far_corner, WHITE);
                canvas.text(&value, (end + 12.0, y), Style::LABEL);
                row_top += row_height(label);
            }
            group_top += group.height();
        }
        // Over bars, which would hide them, but under dots, which they would hide.
        if !self.has_dots() {
            self.draw_marks(canvas, x, (bottom, top));
        }
    }

    fn describe(&self) -> (&'static str, Table) {
        let kind = if self.has_dots() {
            "Dot chart"
        } else {
            "Bar chart"
        };
        (kind, self.quantity.describe_marks(self.table()))
    }
}

/// Returns where the bar and its interval end.
fn draw_bar(canvas: &Canvas, bar: Estimate, y: f64, series: usize, x: impl Fn(f64) -> f64) -> f64 {
    let half = BAR_THICKNESS / 2.0;
    // A sliver tells a tiny value from zero.
    let end = if bar.value > 0.0 {
        x(bar.value).max(x(0.0) + 2.0)
    } else {
        x(bar.value)
    };
    if bar.value != 0.0 {
        canvas.rectangle((x(0.0), y - half), (end, y + half), canvas::colour(series));
    }
    draw_interval(canvas, bar, y, &x);
    x(0.0).max(x(bar.value)).max(x(bar.high))
}

fn draw_dot(canvas: &Canvas, dot: Estimate, y: f64, series: usize, x: impl Fn(f64) -> f64) {
    draw_interval(canvas, dot, y, &x);
    canvas.dot((x(dot.value), y), DOT_RADIUS, canvas::colour(series));
}

fn draw_interval(canvas: &Canvas, estimate: Estimate, y: f64, x: impl Fn(f64) -> f64) {
    let Estimate { low, high, .. } = estimate;
    if low < high {
        let ink = Style::LABEL.colour;
        canvas.line((x(low), y), (x(high), y), 3.0, ink);
        for end in [x(low), x(high)] {
            canvas.line((end, y - 9.0), (end, y + 9.0), 3.0, ink);
        }
    }
}

fn row_height(label: &[String]) -> f64 {
    // A label of several lines needs a gap to tell it from its neighbours.
    Style::LABEL.height(label) + if label.len() > 1 { 16.0 } else { 2.0 }
}

impl Group<'_> {
    fn rows_height(&self) -> f64 {
        self.rows.iter().map(|(_, label)| row_height(label)).sum()
    }

    fn height(&self) -> f64 {
        self.rows_height().max(GROUP.height(&self.label)) + GROUP_GAP
    }
}

#[test]
fn the_axis_reaches_a_value_whose_interval_has_no_end() {
    let (low, value, high) = (2.0, 5.0, f64::INFINITY);
    let bars = Bars::new("gain", Unit::Ratio).bar("", "it", Estimate { low, value, high });
    assert!(bars.axis().place(value, (0.0, 1.0)) < 1.0);
}
