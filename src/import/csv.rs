//! Queries as a table, the way spreadsheets and NumPy save one.

use super::QueryLine;
use super::text::{error_at, finite_number, is_comment, quote};
use crate::error::{Error, Result};

/// The words for each end in a heading.
const ENDS: [&[&str]; 2] = [&["from", "start", "source", "s"], &["to", "goal", "end", "target", "g"]];
const RADIUS: [&str; 4] = ["radius", "r", "agentradius", "robotradius"];
/// What a spreadsheet writes for a failed formula, which is no comment.
const ERROR_CELLS: [&str; 7] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

struct Row {
    line: usize,
    cells: Vec<String>,
}

/// What the columns are.
struct Columns {
    /// The columns of each end's numbers.
    ends: [Vec<usize>; 2],
    radius: Option<usize>,
    width: usize,
}

/// A comma is the separator only where no tab or semicolon is, since it may be a decimal mark.
pub(super) fn separator(line: &str) -> Option<u8> {
    let splits = |&(separator, least): &(u8, usize)| {
        rows(line, separator).is_ok_and(|rows| rows.iter().any(|row| row.cells.len() >= least))
    };
    [(b'\t', 2), (b';', 2), (b',', 2), (b' ', 4)].into_iter().find(splits).map(|(separator, _)| separator)
}

/// Reads the table that starts on a line of some text.
pub(super) fn parse(text: &str, first_line: usize, separator: u8) -> Result<Vec<QueryLine>> {
    let mut rows = rows(text, separator)?;
    rows.retain(|row| row.cells.iter().any(|cell| !cell.is_empty()));
    let (above, rows) = rows.split_at(rows.partition_point(|row| row.line < first_line));
    let Some(first) = rows.iter().find(|row| !row.is_comment()) else { return Ok(Vec::new()) };
    let has_headings = !first.cells.iter().any(|cell| number(cell).is_ok());
    // NumPy writes its headings as a comment.
    let commented = || {
        above.iter().rev().find_map(|row| {
            Columns::named(&row.cells[usize::from(separator == b' ' && row.cells[0] == "#")..]).ok()
        })
    };
    let columns = if has_headings {
        Columns::named(&first.cells)
    } else {
        commented().map_or_else(|| Columns::counted(&first.cells), Ok)
    };
    let columns = columns.map_err(|cause| error_at(first.line, cause))?;

    // A name in the first column may start as a comment does.
    let is_named = |row: &Row| columns.numbers().all(|column| column > 0) && columns.query(row).is_ok();
    let is_query =
        |row: &&Row| !(has_headings && row.line == first.line) && (!row.is_comment() || is_named(row));
    let rows: Vec<&Row> = rows.iter().filter(is_query).collect();
    let queries = rows
        .iter()
        .map(|row| columns.query(row).map_err(|cause| error_at(row.line, cause)))
        .collect::<Result<_>>()?;
    check_marks(
        rows.iter().flat_map(|row| columns.numbers().map(|column| (row.line, row.cell(column)))),
        separator,
    )?;
    Ok(queries)
}

fn rows(text: &str, separator: u8) -> Result<Vec<Row>> {
    let mut reader = ::csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut rows, mut record, mut next_line) = (Vec::new(), ::csv::StringRecord::new(), 1);
    loop {
        let start = reader.position().byte() as usize;
        if !reader.read_record(&mut record).map_err(|cause| error_at(next_line, cause))? {
            return Ok(rows);
        }
        let written = text.get(start..reader.position().byte() as usize).unwrap_or_default();
        let line = next_line + written.bytes().take_while(|&byte| byte == b'\n').count();
        next_line += written.matches('\n').count();
        // It would swallow the rows after it.
        if written.trim().contains('\n') && written.matches('"').count() % 2 == 1 {
            return Err(error_at(line, "a quote is never closed"));
        }
        let cells = record.iter().map(|cell| cell.trim().trim_matches('"').trim());
        rows.push(Row {
            line,
            cells: cells.filter(|cell| separator != b' ' || !cell.is_empty()).map(Into::into).collect(),
        });
    }
}

fn number(cell: &str) -> Result<f64> {
    if cell.is_empty() {
        return Err(Error::invalid("a coordinate is missing"));
    }
    finite_number(&cell.replace('−', "-").replacen(',', ".", 1))
        .map_err(|_| Error::invalid(format!("{} is not a finite number", quote(cell))))
}

/// Refuses a comma or point that may be there to group thousands.
fn check_marks<'a>(numbers: impl Iterator<Item = (usize, &'a str)> + Clone, separator: u8) -> Result<()> {
    let with = |mark: char| numbers.clone().filter(move |(_, cell)| cell.contains(mark));
    let Some((line, comma)) = with(',').next() else { return Ok(()) };
    let may_group = |cell: &str| {
        let parts = cell.trim_start_matches(['-', '−', '+']).split_once(',');
        parts.is_some_and(|(whole, rest)| {
            (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
        })
    };
    let doubt = match with('.').next() {
        Some((other, point)) => format!("has a comma, and {} on line {other} has a point", quote(point)),
        None if separator != b';' && with(',').all(|(_, cell)| may_group(cell)) => {
            "may hold thousands or decimals".into()
        }
        None => return Ok(()),
    };
    Err(error_at(
        line,
        format!("{} {doubt}; save the numbers with decimal points and no thousands separator", quote(comma)),
    ))
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn is_comment(&self) -> bool {
        is_comment(self.cell(0)) && !is_error_cell(self.cell(0))
    }
}

pub(super) fn is_error_cell(line: &str) -> bool {
    ERROR_CELLS.iter().any(|error| line.starts_with(error))
}

impl Columns {
    fn counted(cells: &[String]) -> Result<Self> {
        let width = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if !(4..=7).contains(&width) {
            return Err(Error::invalid(format!(
                "with no headings, a row is a start, a goal and perhaps a radius: 4 to 7 numbers, not {width}"
            )));
        }
        let ends = [0, 1].map(|end| (end * (width / 2)..(end + 1) * (width / 2)).collect());
        Ok(Self { ends, radius: Some(width / 2 * 2), width: width | 1 })
    }

    fn named(headings: &[String]) -> Result<Self> {
        let without_unit =
            |heading: &String| heading.split(['(', '[']).next().unwrap_or_default().to_lowercase();
        let names: Vec<String> = headings
            .iter()
            .map(|heading| without_unit(heading).replace(['_', ' ', '.', '-', '#'], ""))
            .collect();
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
        let radius = RADIUS.iter().find_map(|&name| find(&[name.into()]));
        if let Some(other) = names.iter().position(|name| radius.is_none() && name.contains("radius")) {
            return Err(Error::invalid(format!(
                "{} may or may not be the agent's radius; name that column \"radius\", even if it is empty",
                quote(&headings[other])
            )));
        }
        Ok(Self { ends, radius, width: headings.len() })
    }

    fn numbers(&self) -> impl Iterator<Item = usize> + Clone {
        self.ends.iter().flatten().copied().chain(self.radius)
    }

    fn query(&self, row: &Row) -> Result<QueryLine> {
        if row.cells.iter().skip(self.width).any(|cell| !cell.is_empty()) {
            return Err(Error::invalid(
                "this row has more cells than the first; with decimal commas, separate cells with semicolons",
            ));
        }
        let [from, to] = self.ends.each_ref().map(|columns| {
            columns.iter().map(|&column| number(row.cell(column))).collect::<Result<Vec<f64>>>()
        });
        let radius = self
            .radius
            .map(|column| row.cell(column))
            .filter(|cell| !cell.is_empty())
            .map(number)
            .transpose()?;
        QueryLine::new(&from?, &to?, radius, row.line)
    }
}
