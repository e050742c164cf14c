//! Queries as a table, the way spreadsheets save one.

use super::QueryLine;
use super::text::{finite_number, quote};
use crate::error::{Error, Result};

/// The words for each end in a heading.
const ENDS: [&[&str]; 2] = [&["from", "start", "source", "s"], &["to", "goal", "end", "target", "g"]];

/// What the columns are.
pub(super) struct Table {
    separator: char,
    /// The columns of each end's numbers.
    ends: [Vec<usize>; 2],
    radius: Option<usize>,
    width: usize,
}

/// A comma is the separator only where nothing else is, since it may be a decimal mark.
pub(super) fn separator(line: &str) -> Option<char> {
    ['\t', ';', ','].into_iter().find(|&separator| cells(line, separator).len() > 1)
}

/// Whether a line starts with what a spreadsheet writes for a failed formula, which is no comment.
pub(super) fn is_error_cell(line: &str) -> bool {
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"]
        .iter()
        .any(|error| line.starts_with(error))
}

fn cells(line: &str, separator: char) -> Vec<&str> {
    let mut is_quoted = false;
    let splits = |character: char| {
        is_quoted ^= character == '"';
        character == separator && !is_quoted
    };
    line.split(splits).map(|cell| cell.trim().trim_matches('"').trim()).collect()
}

fn number(cell: &str) -> Result<f64> {
    if cell.is_empty() {
        return Err(Error::invalid("a coordinate is missing"));
    }
    finite_number(&cell.replace('−', "-").replacen(',', ".", 1))
        .map_err(|_| Error::invalid(format!("{} is not a finite number", quote(cell))))
}

impl Table {
    /// The table that a first line starts, and whether that line is its headings.
    pub fn new(line: &str, separator: char) -> Result<(Self, bool)> {
        let cells = cells(line, separator);
        let width = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if cells.iter().any(|cell| number(cell).is_ok()) {
            if !(4..=7).contains(&width) {
                return Err(Error::invalid(format!(
                    "with no headings, a row is a start, a goal and perhaps a radius: 4 to 7 numbers, not {width}"
                )));
            }
            let ends = [0, 1].map(|end| (end * (width / 2)..(end + 1) * (width / 2)).collect());
            return Ok((Self { separator, ends, radius: Some(width / 2 * 2), width: width | 1 }, false));
        }
        let names: Vec<String> =
            cells.iter().map(|cell| cell.to_lowercase().replace(['_', ' ', '.', '-'], "")).collect();
        let find = |wanted: &[String]| names.iter().position(|name| wanted.contains(name));
        let ends = [0, 1].map(|end| {
            let spellings = |axis: char| {
                let named =
                    ENDS[end].iter().flat_map(|word| [format!("{word}{axis}"), format!("{axis}{word}")]);
                named.chain([format!("{axis}{}", end + 1)]).collect::<Vec<String>>()
            };
            ['x', 'y', 'z'].into_iter().map_while(|axis| find(&spellings(axis))).collect::<Vec<usize>>()
        });
        if ends[0].len() < 2 || ends[0].len() != ends[1].len() {
            return Err(Error::invalid(
                "the headings must include from_x, from_y, to_x and to_y, and from_z and to_z or neither",
            ));
        }
        let radius = names.iter().position(|name| name == "r" || name.contains("radius"));
        Ok((Self { separator, ends, radius, width: cells.len() }, true))
    }

    /// A row's query, unless the row is blank.
    pub fn row(&self, line: usize, content: &str) -> Result<Option<QueryLine>> {
        let cells = cells(content, self.separator);
        if cells.iter().all(|cell| cell.is_empty()) {
            return Ok(None);
        }
        if cells.iter().skip(self.width).any(|cell| !cell.is_empty()) {
            return Err(Error::invalid(
                "this row has more cells than the first; with decimal commas, separate cells with semicolons",
            ));
        }
        let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
        let [from, to] = self
            .ends
            .each_ref()
            .map(|columns| columns.iter().map(|&column| number(cell(column))).collect::<Result<Vec<f64>>>());
        let radius = self.radius.map(cell).filter(|cell| !cell.is_empty()).map(number).transpose()?;
        QueryLine::new(&from?, &to?, radius, line).map(Some)
    }
}
