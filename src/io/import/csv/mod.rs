//! Queries as a table, the way spreadsheets and NumPy save one.

mod rows;

use self::rows::Row;
use super::QueryLine;
use super::text::{error_at, finite_number, quote};
use crate::values::error::{Error, Result};

/// The words for each end in a heading.
const ENDS: [&[&str]; 2] = [&["from", "start", "source", "s"], &["to", "goal", "end", "target", "g"]];
const RADIUS: [&str; 6] = ["radius", "r", "agentradius", "robotradius", "radiusm", "radiuspx"];

/// What a spreadsheet's user calls a row that adds up the others.
const TOTALS: [&str; 6] = ["total", "totals", "subtotal", "grandtotal", "sum", "average"];
/// The most lines of titles above a table.
const MAX_TITLES: usize = 20;

/// Where a table is in its file.
pub(super) struct TableStart {
    /// The lines above it that are neither blank nor comments.
    titles: Vec<usize>,
    line: usize,
    separator: char,
}

/// What the columns are.
struct Columns {
    /// The columns of each end's numbers.
    ends: [Vec<usize>; 2],
    radius: Option<usize>,
    width: usize,
}

/// A comma is the separator only where no tab or semicolon is, since it may be a decimal mark.
fn separator(line: &str) -> Option<char> {
    let splits = |&(separator, least): &(char, usize)| {
        // The line may stop inside a quoted cell.
        let closed = format!("{line}\"");
        let rows = rows::split(line, separator).or_else(|_| rows::split(&closed, separator));
        rows.is_ok_and(|rows| rows.iter().any(|row| row.cells.len() >= least))
    };
    [('\t', 2), (';', 2), (',', 2), (' ', 4)].into_iter().find(splits).map(|(separator, _)| separator)
}

/// Finds the headings, or else the first row of numbers. Failing both, the table starts at once.
pub(super) fn find_start<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Option<TableStart> {
    let lines: Vec<_> = lines.take(MAX_TITLES + 1).collect();
    // A line that stops inside a quoted cell has none, and is no title.
    let cells = |index: usize, separator: char| -> Option<Vec<&str>> {
        let cells = rows::split(lines[index].1, separator).ok()?.into_iter().flat_map(|row| row.cells);
        Some(cells.filter(|cell| !cell.is_empty()).collect())
    };
    let numbers = |cells: &[&str]| cells.iter().filter(|cell| number(cell).is_ok()).count();
    let start_at = |index: usize| {
        let &(line, content) = lines.get(index)?;
        let titles = lines[..index].iter().map(|&(line, _)| line).collect();
        Some(TableStart { titles, line, separator: separator(content)? })
    };
    let found = (0..lines.len()).find_map(|index| {
        let start = start_at(index)?;
        let row = cells(index, start.separator)?;
        let has_headings = find_ends(&names(&row)).is_some();
        // Above bare numbers, a long line may be headings that were not understood.
        let is_title = |above: Vec<&str>| match has_headings {
            true => numbers(&above) < 4,
            false => above.len() < 4 && numbers(&above[..above.len().min(1)]) == 0,
        };
        let is_under_titles = (0..index).all(|above| cells(above, start.separator).is_some_and(is_title));
        (has_headings || numbers(&row) >= 4).then(|| is_under_titles.then_some(start))
    });
    found.flatten().or_else(|| start_at(0))
}

pub(super) fn parse(text: &str, start: TableStart, notes: &mut Vec<String>) -> Result<Vec<QueryLine>> {
    let TableStart { titles, line: first_line, separator } = start;
    notes.extend(titles.iter().map(|line| format!("Line {line} was skipped as a title.")));
    let (comments, rows): (Vec<Row>, Vec<Row>) =
        rows::split(text, separator)?.into_iter().partition(|row| row.is_comment);
    let rows = &rows[rows.partition_point(|row| row.line < first_line)..];
    let Some(first) = rows.first() else { return Ok(Vec::new()) };
    let has_headings = !first.cells.iter().any(|cell| number(cell).is_ok());
    // NumPy writes its headings as a comment.
    let commented =
        || comments.iter().rfind(|row| row.line < first.line && find_ends(&names(&row.cells)).is_some());
    let headings = has_headings.then_some(first).or_else(commented);
    let columns = match headings {
        Some(row) => Columns::named(&row.cells).map_err(|cause| error_at(row.line, cause))?,
        None => Columns::counted(&first.cells).map_err(|cause| error_at(first.line, cause))?,
    };
    comments.iter().try_for_each(|row| columns.check_comment(row))?;
    if let Some(unit) = headings.and_then(|row| columns.numbers().find_map(|column| row.unit(column))) {
        notes.push(format!(
            "The headings give {} as a unit, but units are not applied: the numbers are read in the world's own.",
            quote(unit)
        ));
    }
    let (totals, rows): (Vec<&Row>, Vec<&Row>) =
        rows[has_headings.into()..].iter().partition(|row| is_total(row));
    notes.extend(totals.iter().map(|row| format!("Line {} was skipped as a total.", row.line)));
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

fn is_total(row: &Row) -> bool {
    let label = row.cells.iter().find(|cell| !cell.is_empty());
    label.is_some_and(|label| TOTALS.contains(&names(&[label.trim_end_matches(':')])[0].as_str()))
}

fn number(cell: &str) -> Result<f64> {
    if cell.is_empty() {
        return Err(Error::invalid("a coordinate is missing"));
    }
    finite_number(&cell.replace('−', "-").replacen(',', ".", 1))
        .map_err(|_| Error::invalid(format!("{} is not a finite number", quote(cell))))
}

/// Refuses a comma or point that may be there to group thousands.
fn check_marks<'a>(numbers: impl Iterator<Item = (usize, &'a str)> + Clone, separator: char) -> Result<()> {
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
        None if separator != ';' && with(',').all(|(_, cell)| may_group(cell)) => {
            "may hold thousands or decimals".into()
        }
        None => return Ok(()),
    };
    Err(error_at(
        line,
        format!("{} {doubt}; save the numbers with decimal points and no thousands separator", quote(comma)),
    ))
}

/// Headings without their case, punctuation and units.
fn names(headings: &[&str]) -> Vec<String> {
    let name = |heading: &&str| {
        heading
            .split(['(', '['])
            .next()
            .unwrap_or_default()
            .to_lowercase()
            .replace(['_', ' ', '.', '-', '#'], "")
    };
    headings.iter().map(name).collect()
}

fn find_ends(names: &[String]) -> Option<[Vec<usize>; 2]> {
    let ends = [0, 1].map(|end| {
        let column = |axis: char| {
            let named = ENDS[end].iter().flat_map(|word| [format!("{word}{axis}"), format!("{axis}{word}")]);
            let spellings: Vec<String> = named.chain([format!("{axis}{}", end + 1)]).collect();
            names.iter().position(|name| spellings.contains(name))
        };
        ['x', 'y', 'z'].into_iter().map_while(column).collect::<Vec<usize>>()
    });
    (ends[0].len() >= 2 && ends[0].len() == ends[1].len()).then_some(ends)
}

impl Columns {
    fn counted(cells: &[&str]) -> Result<Self> {
        let width = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if !(4..=7).contains(&width) {
            return Err(Error::invalid(format!(
                "with no headings, a row is a start, a goal and perhaps a radius: 4 to 7 numbers, not {width}"
            )));
        }
        let ends = [0, 1].map(|end| (end * (width / 2)..(end + 1) * (width / 2)).collect());
        Ok(Self { ends, radius: Some(width / 2 * 2), width: width | 1 })
    }

    fn named(headings: &[&str]) -> Result<Self> {
        let names = names(headings);
        let ends = find_ends(&names).ok_or_else(|| {
            Error::invalid(
                "the headings must include from_x, from_y, to_x and to_y, and from_z and to_z or neither",
            )
        })?;
        let radius = RADIUS.iter().find_map(|wanted| names.iter().position(|name| name == wanted));
        if let Some(other) = names.iter().position(|name| radius.is_none() && name.contains("radius")) {
            return Err(Error::invalid(format!(
                "{} may or may not be the agent's radius; name that column \"radius\", even if it is empty",
                quote(headings[other])
            )));
        }
        Ok(Self { ends, radius, width: headings.len() })
    }

    fn numbers(&self) -> impl Iterator<Item = usize> + Clone {
        self.ends.iter().flatten().copied().chain(self.radius)
    }

    /// Refuses a comment that may be a row whose name starts with the same mark.
    fn check_comment(&self, row: &Row) -> Result<()> {
        let is_name =
            row.cell(0).strip_prefix('#').is_some_and(|rest| !rest.is_empty() && !rest.starts_with(' '));
        if is_name
            && self.numbers().all(|column| column > 0)
            && self.numbers().any(|column| number(row.cell(column)).is_ok())
        {
            let cause =
                "may be a name or start a comment; put a name in quotes, or a space after a comment's #";
            return Err(error_at(row.line, format!("{} {cause}", quote(row.cell(0)))));
        }
        Ok(())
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
