//! Moving AI grid maps: a header, then one character per cell.

use super::text::{self, error_at, quote};
use crate::values::error::{Error, Result};
use crate::values::scene::{Occupancy, check_size};

const FREE: &str = ".GS";
const BLOCKED: &str = "@OTW";

pub(super) fn parse(text: &str, notes: &mut Vec<String>) -> Result<Occupancy> {
    let mut lines = text::lines(text);
    let [width, height] = parse_header(&mut lines)?;
    let mut free = Vec::new();
    let mut first_stranger = None;
    for rows in 0..height {
        let Some((line, row)) = lines.next() else {
            return Err(Error::invalid(format!(
                "the map ends after {rows} rows, but its height is {height}"
            )));
        };
        let cells = row.chars().count();
        if cells != width as usize {
            return Err(error_at(line, format!("the row has {cells} cells, but the width is {width}")));
        }
        for cell in row.chars() {
            let is_free = FREE.contains(cell);
            if !is_free && !BLOCKED.contains(cell) {
                first_stranger.get_or_insert((line, cell));
            }
            free.push(is_free);
        }
    }
    if let Some((line, _)) = lines.next() {
        return Err(error_at(line, format!("the map has more rows than its height, {height}")));
    }
    if let Some((line, cell)) = first_stranger {
        notes.push(format!(
            "Unknown characters, such as {cell:?} on line {line}, are blocked: only '.', 'G' and 'S' are free."
        ));
    }
    Occupancy::new([width, height], free, None)
}

fn parse_header<'a>(lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<[u32; 2]> {
    let (mut width, mut height) = (None, None);
    for (line, content) in lines {
        let side = |word: &str| {
            word.parse::<u32>()
                .map_err(|_| error_at(line, format!("{} is not a number of cells", quote(word))))
        };
        let lower_case = text::without_comment(content).to_ascii_lowercase();
        match lower_case.split_whitespace().collect::<Vec<_>>()[..] {
            [] | ["type", ..] => {}
            ["width", cells] => width = Some(side(cells)?),
            ["height", cells] => height = Some(side(cells)?),
            ["map"] => {
                let missing = || error_at(line, "\"width\" and \"height\" must come before \"map\"");
                let size = width.zip(height).ok_or_else(missing)?.into();
                return check_size(size).map(|()| size);
            }
            _ => {
                let expected = "a Moving AI header has \"type\", \"height\", \"width\" and \"map\"";
                return Err(error_at(line, format!("{expected}, not {}", quote(content))));
            }
        }
    }
    Err(Error::invalid("there is no \"map\" line, so this is not a whole Moving AI map"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_ground_and_swamp_are_free() {
        let mut notes = Vec::new();
        let map = parse("type octile\nwidth 4\nHeight\t2\nmap\n.GS@ \n\nOTW#\n", &mut notes).unwrap();
        assert_eq!(map.size, [4, 2]);
        assert_eq!(map.free, [true, true, true, false, false, false, false, false]);
        assert!(notes[0].contains("'#' on line 7"), "{notes:?}");
    }

    #[test]
    fn a_map_must_match_its_header() {
        for (text, cause) in [
            ("height 2\nwidth 2\nmap\n..\n", "ends after 1 rows"),
            ("height 2\nwidth 2\nmap\n..\n.", "line 5: the row has 1 cells"),
            ("height 1\nwidth 2\nmap\n..\n..", "line 5: the map has more rows"),
            ("height 4000000000\nwidth 2\nmap\n", "each side must be"),
            ("height -1\n", "line 1: \"-1\" is not a number"),
            ("height 1\nmap\n.", "line 2: \"width\" and"),
            ("{\n\"classname\" \"worldspawn\"", "line 1: a Moving AI header"),
        ] {
            let message = parse(text, &mut Vec::new()).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
