//! Cuts a table into rows and cells.
//!
//! The `csv` crate is not used because it misreads a quote that follows a space or lies in a comment.

use crate::io::import::text::{error_at, is_comment};
use crate::values::error::Result;

pub struct Row<'a> {
    pub line: usize,
    /// Trimmed, and without their quotes.
    pub cells: Vec<&'a str>,
    pub is_comment: bool,
    /// Between spaces, the units that stood apart, each with the column before it.
    loose_units: Vec<(usize, &'a str)>,
}

impl<'a> Row<'a> {
    pub fn cell(&self, column: usize) -> &'a str {
        self.cells.get(column).copied().unwrap_or_default()
    }

    /// What a heading has in brackets.
    pub fn unit(&self, column: usize) -> Option<&'a str> {
        let loose = self.loose_units.iter().find(|&&(before, _)| before == column);
        let heading = loose.map_or(self.cell(column), |&(_, unit)| unit);
        Some(heading.split_once(['(', '['])?.1.trim_end_matches([')', ']']))
    }
}

/// The rows that are not blank.
pub fn split(mut text: &str, separator: char) -> Result<Vec<Row<'_>>> {
    let (mut rows, mut line) = (Vec::new(), 1);
    while !text.is_empty() {
        let first_line = text.split('\n').next().unwrap_or(text);
        let is_comment = is_comment(first_line.trim_start());
        let (mut cells, length) = match cut_row(if is_comment { first_line } else { text }, separator) {
            Some(row) => row,
            None if is_comment => (Vec::new(), first_line.len()),
            None => return Err(error_at(line, "a quote is never closed")),
        };
        let mut loose_units = Vec::new();
        if separator == ' ' {
            // A comment's mark and a heading's unit stand apart, but are no columns.
            for cell in std::mem::take(&mut cells).into_iter().filter(|cell| !["", "#"].contains(cell)) {
                if cell.starts_with(['(', '[']) {
                    loose_units.push((cells.len().saturating_sub(1), cell));
                } else {
                    cells.push(cell);
                }
            }
        }
        if cells.iter().any(|cell| !cell.is_empty()) {
            rows.push(Row { line, cells, is_comment, loose_units });
        }
        line += text[..length].matches('\n').count() + 1;
        text = text.get(length + 1..).unwrap_or_default();
    }
    Ok(rows)
}

/// The cells of the first row, and its length without the line end. Nothing if a quote is left open.
fn cut_row(text: &str, separator: char) -> Option<(Vec<&str>, usize)> {
    let (mut cells, mut start) = (Vec::new(), 0);
    loop {
        let mut rest =
            text[start..].trim_start_matches(|blank| blank != separator && [' ', '\t'].contains(&blank));
        // A doubled quote is one quoted stretch straight after another.
        while let Some(quoted) = rest.strip_prefix('"') {
            rest = quoted.split_once('"')?.1;
        }
        let end = text.len() - rest.len() + rest.find([separator, '\n']).unwrap_or(rest.len());
        cells.push(text[start..end].trim().trim_matches('"').trim());
        if !text[end..].starts_with(separator) {
            return Some((cells, end));
        }
        start = end + 1;
    }
}
