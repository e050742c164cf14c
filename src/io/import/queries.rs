//! Query files: JSON, CSV and Moving AI scenarios.

use std::path::Path;

use serde::de::IgnoredAny;

use super::csv;
use super::file;
use super::requests::{QueryLine, Request, RequestLine, check_is_object};
use super::text::{self, error_at};
use crate::values::error::{Error, Result};

/// Reads queries from JSON Lines, a JSON array, CSV or a Moving AI `.scen` file.
///
/// A JSON query looks like `{"from": [1.5, 2.5], "to": [40.5, 9.5], "radius": 0.8}`; the radius is
/// optional and other keys are ignored. CSV has the headings `from_x,from_y,to_x,to_y,radius`, or
/// just those numbers, with `from_z` and `to_z` where there are heights. A scenario's points are taken as written. A malformed line
/// is an error that names the line.
pub fn read_queries(path: impl AsRef<Path>) -> Result<Vec<QueryLine>> {
    read_queries_with_notes(path).map(|(queries, _)| queries)
}

/// As [`read_queries`], with sentences for the user on the rows and units that were left out.
pub fn read_queries_with_notes(path: impl AsRef<Path>) -> Result<(Vec<QueryLine>, Vec<String>)> {
    let (lines, notes) = read_requests(&path)?;
    let query = |RequestLine { request, line, .. }| match request {
        Ok(Request::Path(query)) => Ok(query),
        _ => Err(error_at(line, "it is an edit, which only `read_requests` reads").in_file(path.as_ref())),
    };
    Ok((lines.into_iter().map(query).collect::<Result<_>>()?, notes))
}

/// As [`read_queries_with_notes`], with ids and edits. A malformed edit does not fail the file: its line holds the error.
pub fn read_requests(path: impl AsRef<Path>) -> Result<(Vec<RequestLine>, Vec<String>)> {
    let (path, mut notes) = (path.as_ref(), Vec::new());
    let lines = parse(&file::read(path)?, file::has_extension(path, "scen"), &mut notes);
    Ok((lines.map_err(|error| error.in_file(path))?, notes))
}

pub(super) fn parse(bytes: &[u8], named_scenario: bool, notes: &mut Vec<String>) -> Result<Vec<RequestLine>> {
    let text = text::decode(bytes)?;
    let mut lines = text::lines(&text).filter(|(_, content)| !text::is_comment(content)).peekable();
    // A scenario that arrives through a pipe has no extension, only its header.
    let is_scenario = lines.next_if(|(_, content)| is_scenario_header(content)).is_some() || named_scenario;
    // Excel can name its separator on a line of its own.
    lines.next_if(|(_, content)| content.starts_with("sep="));
    let first = lines.peek().and_then(|(_, first)| first.chars().next());
    if !is_scenario && first == Some('[') {
        return parse_json_array(&text);
    }
    if let Some(start) = csv::find_start(lines.clone()).filter(|_| !is_scenario && first != Some('{')) {
        return Ok(csv::parse(&text, start, notes)?.into_iter().map(Into::into).collect());
    }
    let parse_line = |line, content| {
        if is_scenario {
            parse_scenario_line(line, content).map(Into::into)
        } else {
            RequestLine::from_json(line, content, false)
        }
    };
    lines.map(|(line, content)| parse_line(line, content).map_err(|cause| error_at(line, cause))).collect()
}

fn is_scenario_header(content: &str) -> bool {
    content.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("version"))
}

/// The items are cut out one by one, so that each knows its line.
fn parse_json_array(text: &str) -> Result<Vec<RequestLine>> {
    let kept: Vec<&str> =
        text.lines().map(|line| if text::is_comment(line.trim_start()) { "" } else { line }).collect();
    let json = kept.join("\n");
    serde_json::from_str::<Vec<IgnoredAny>>(&json)
        .map_err(|error| Error::invalid(format!("not a valid JSON array: {error}")))?;
    let (mut queries, mut rest, mut line, mut counted) = (Vec::new(), &json.trim_start()[1..], 1, 0);
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\n', ',']);
        if rest.starts_with(']') {
            return Ok(queries);
        }
        let start = json.len() - rest.len();
        (line, counted) = (line + json[counted..start].matches('\n').count(), start);
        check_is_object(rest).map_err(|cause| error_at(line, cause))?;
        let mut items = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        items.next();
        let item;
        (item, rest) = rest.split_at(items.byte_offset());
        queries.push(
            RequestLine::from_json(line, &item.replace('\n', " "), false)
                .map_err(|cause| error_at(line, cause))?,
        );
    }
}

fn parse_scenario_line(line: usize, content: &str) -> Result<QueryLine> {
    // The map's name may hold spaces, so columns count from the end. A number in the name's place
    // means that there are too many of them.
    match content.split_whitespace().collect::<Vec<_>>()[..] {
        [_bucket, .., name, width, height, from_x, from_y, to_x, to_y, _length]
            if name.parse::<f64>().is_err() =>
        {
            let [width, height, from_x, from_y, to_x, to_y] =
                [width, height, from_x, from_y, to_x, to_y].map(text::finite_number);
            width.and(height)?;
            Ok(QueryLine { from: [from_x?, from_y?].into(), to: [to_x?, to_y?].into(), radius: None, line })
        }
        _ => Err(Error::invalid(
            "a scenario has nine columns: bucket, map, width, height, start x, start y, goal x, goal y, length",
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(bytes: &[u8], named_scenario: bool) -> Result<Vec<QueryLine>> {
        super::parse(bytes, named_scenario, &mut Vec::new()).map(queries_in)
    }

    fn queries_in(lines: Vec<RequestLine>) -> Vec<QueryLine> {
        let query = |line: RequestLine| {
            if let Ok(Request::Path(query)) = line.request { query } else { panic!("{line:?}") }
        };
        lines.into_iter().map(query).collect()
    }

    #[test]
    fn json_lines_keep_their_line_numbers() {
        let text = br#"{"from": [1.5, 2], "to": [3, -4], "radius": 0.8, "shortest": null}

            # the roof
            {"to": [4, 5, 6], "from": [1, 2, 3]}"#;
        let flat = QueryLine { from: [1.5, 2.0].into(), to: [3.0, -4.0].into(), radius: Some(0.8), line: 1 };
        let tall =
            QueryLine { from: [1.0, 2.0, 3.0].into(), to: [4.0, 5.0, 6.0].into(), radius: None, line: 4 };
        assert_eq!(parse(text, false).unwrap(), [flat, tall]);
    }

    #[test]
    fn scenario_points_are_taken_as_written() {
        let expected = QueryLine { from: [1.0, 11.0].into(), to: [2.0, 12.0].into(), radius: None, line: 2 };
        for (text, named) in [
            ("version 1\n0\tmy maps/a 2.map\t49\t49\t1\t11\t2\t12\t1.4\n", true),
            ("version 1.0\n0 a.map 49 49 1 11 2 12 1.41", false),
            ("\n0 a.map 49 49 1 11 2 12 1.41", true),
        ] {
            assert_eq!(parse(text.as_bytes(), named).unwrap(), [expected], "{text}");
        }
    }

    #[test]
    fn a_table_reads_the_same_however_it_was_saved() {
        for text in [
            "from_x,from_y,to_x,to_y,radius\n1.5,-2,3,4,0.8\n5,6,7,8,",
            "# radius,from_x,from_y,to_x,to_y\n0.8,1.5,-2,3,4\n#1,1,1,1,1\n,5,6,7,8",
            "# to_x,to_y,from_x,from_y,r\n\n# first floor\n3,4,1.5,-2,0.8\n7,8,5,6",
            "# x2 y2 x1 y1 r\n3  4 1.5 -2 8e-1\n 7 8 5 6",
            "name,x1,y1,x2,y2,turn_radius,radius\n\"#1\",1.5,-2,3,4,5,0.8\n# old,1,1,1,1\n// old,1,1,1,1\nb,5,6,7,8,5",
            "note,x1 (m),y1 (m),x2 [m],y2 [m],r\n\"two\nlines\",1.5,-2,3,4,0.8\n36\" door,5,6,7,8",
            "{\"From\": [1.5, -2], \"To\": [3, 4], \"Radius\": 0.8}\n{\"from\": [5, 6], \"to\": [7, 8]}",
            "x1, y1, x2, y2, r, note\n \"1,5\", -2, 3, 4, \"0,8\", \"a, \"\"b\"\"\"\n5, 6, 7, 8",
            "# rooms,\"big\n1.5,-2,3,4,0.8\n# see,\"this\n5,6,7,8\n# end\"",
            "# radius_m,from_x,from_y,to_x,to_y\n0.8,1.5,-2,3,4\n,5,6,7,8",
            "x1 (m) y1 (m) x2 y2 cost (s) r\n1.5 -2 3 4 9 0.8\n5 6 7 8",
            "r,x1,y1,x2,y2,\"long\nheading\"\n0.8,1.5,-2,3,4\n,5,6,7,8",
            "1.5, -2, 3, 4, 0.8,,\n\n,,,,\n5, 6, 7, 8",
            "sep=;\nName;Goal X;Goal Y;Start X;Start Y;Radius (m)\n\"a;b\";3;4;1,5;-2;0,8\n;7;8;5;6",
            "\tx1\ty1\tx2\ty2\tr\n0\t1.5\t-2\t3\t4\t0.8\n\t5\t6\t7\t8",
            "\"1,5\",\"−2\",\"3\",\"4\",\"0,8\"\n5,6,7,8",
        ] {
            let queries = parse(text.as_bytes(), false).unwrap();
            let numbers: Vec<_> =
                queries.iter().map(|query| ([&*query.from, &*query.to].concat(), query.radius)).collect();
            assert_eq!(
                numbers,
                [(vec![1.5, -2.0, 3.0, 4.0], Some(0.8)), (vec![5.0, 6.0, 7.0, 8.0], None)],
                "{text}"
            );
        }
        assert_eq!(*parse(b"1,2,3,4,5,6", false).unwrap()[0].to, [4.0, 5.0, 6.0]);
    }

    #[test]
    fn a_malformed_line_is_named() {
        for (text, cause) in [
            ("\n{\"from\": [1, 2]}", "missing field `to`"),
            ("\n{\"from\": [1, 2] \"to\"", "at column 17"),
            ("\n{\"from\": [1], \"to\": [1, 2]}", "2 or 3 numbers"),
            ("\n{\"from\": [1, 2, 3], \"to\": [1, 2]}", "but \"to\" has 2"),
            ("\n{\"from\": [1, 1e999], \"to\": [1, 2]}", "out of range"),
            ("\n{\"from\": [1, 2], \"to\": [1, 2], \"radius\": -1}", "negative"),
            ("\n[[1, 2], [3, 4], 0]", "one line like"),
            ("\na,b,c,d", "from_x"),
            ("\na,b,c,d\n1,2,3,4", "from_x"),
            ("\n1,2,x\n1,2,3,4", "4 to 7"),
            ("[{\"from\": [1, 2], \"to\": [1, 2]},\n{\"from\":\n[1, 2]}]", "missing field `to`"),
            ("\n1,2,3", "4 to 7"),
            ("x1,y1,x2,y2\n1,5,2,3,4", "semicolons"),
            ("1,2,3,4\n#N/A,2,3,4", "finite"),
            ("1,2,3,4\n1,2,,4", "missing"),
            ("name,x1,y1,x2,y2\n#1,1,2,3,4", "a name or start a comment"),
            ("\n# goal_radius,x1,y1,x2,y2\n1,2,3,4,5", "may or may not"),
            ("1,2,3,4\n1,2,\"1,500\",4", "thousands or decimals"),
            ("1.040;2;3;4\n3,5;2;3;4", "\"1.040\" on line 1"),
            ("\nx1,y1,x2,y2,goal_radius", "\"goal_radius\" may or may not"),
            ("x1,y1,x2,y2,note\n1,2,3,4,\"open\n5,6,7,8,lost", "never closed"),
            ("1,2,3,4\n1,2,3,4,-1", "negative"),
            ("version 1\n0 a.map 49 49 1 11 2 12", "nine columns"),
            ("version 1\n0 a.map 49 49 1 11 2 12 1.4 7", "nine columns"),
            ("version 1\n0 my a.map 49 49 1 11 2 12", "not a number"),
            ("version 1\n0 a.map 49 49 1 nan 2 12 1.4", "finite"),
        ] {
            let message = parse(text.as_bytes(), false).unwrap_err().to_string();
            assert!(message.starts_with("line 2: ") && message.contains(cause), "{message}");
        }
    }

    #[test]
    fn a_json_array_keeps_the_line_of_each_item() {
        let text = "// doors\n[\n {\n  \"from\": [1, 2],\n  \"to\": [3, 4]\n }, {\"to\": [7, 8], \"from\": [5, 6], \"id\": \"]\"}\n]\n";
        let found: Vec<_> =
            parse(text.as_bytes(), false).unwrap().iter().map(|query| (query.to[0], query.line)).collect();
        assert_eq!(found, [(3.0, 3), (7.0, 6)]);
        assert_eq!(parse(b" [ ] ", false).unwrap(), []);
        assert!(
            parse(&text.as_bytes()[..40], false).unwrap_err().to_string().contains("not a valid JSON array")
        );
    }

    #[test]
    fn titles_totals_and_units_are_left_out_with_a_note() {
        for (text, note) in [
            ("Routes\nx1,y1,x2,y2\n1,2,3,4", "Line 1"),
            ("Routes, as of March 2031;;;\nMade by;A. N. Other;on;Monday\n\nx1;y1;x2;y2\n1;2;3;4", "Line 2"),
            ("All the routes of the night shift\n1,2,3,4", "Line 1"),
            ("name,x1,y1,x2,y2\ndock,1,2,3,4\nTotal,1,2,3,4", "Line 3"),
            ("x1,y1,x2,y2\n1,2,3,4\nGrand total:,2,3,4", "Line 3"),
            ("x1 (mm),y1 (mm),x2 [mm],y2 [mm]\n1,2,3,4", "\"mm\""),
            ("x1 (cm) y1 (cm) x2 (cm) y2 (cm)\n1 2 3 4", "\"cm\""),
            ("x1,y1,x2,y2,time (s)\n1,2,3,4,9", ""),
        ] {
            let mut notes = Vec::new();
            let queries = queries_in(super::parse(text.as_bytes(), false, &mut notes).unwrap());
            assert!(
                matches!(queries[..], [only] if *only.from == [1.0, 2.0] && *only.to == [3.0, 4.0]),
                "{text}"
            );
            assert!(
                notes.join(" ").contains(note) && notes.is_empty() == note.is_empty(),
                "{text}: {notes:?}"
            );
        }
    }
}
